"""Whether x is a series, and the periods at which y repeats along it."""

from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.sample import Sample
from blr_gui.core.units import DAYS_IN, YEAR

MOST_BINS = 2**17
PADDING = 8
CALENDAR = (YEAR, YEAR / 2, YEAR / 4, YEAR / 12, DAYS_IN["w"], DAYS_IN["d"], DAYS_IN["h"])


class Spacing(NamedTuple):
    step: float
    regular: bool  # most gaps are one step, and few x repeat


def spacing(sample: Sample) -> Spacing:
    x = np.concatenate([batch.x[:, 0] for batch in sample.batches])
    x.sort()
    stride = 1 + len(x) // MOST_BINS
    all_gaps = x[1::stride] - x[:-1:stride]
    gaps = all_gaps[all_gaps > 0]
    if len(gaps) < 8:
        return Spacing(float(x[-1] - x[0]) / 8, False)
    steps = gaps / np.median(gaps)
    single = np.abs(steps - 1) < 0.21
    regular = single.mean() > 0.55 and len(gaps) > 0.87 * len(all_gaps)
    counted = steps < 4.4
    return Spacing(float(gaps[counted].sum() / np.round(steps[counted] + 0.003).sum()), bool(regular))


def find_periods(sample: Sample, step: float, dates: bool) -> tuple[float, ...]:
    """Up to two periods that stand out of the spectrum and fit twice into the data, the stronger first."""
    width = sample.x_high[0] - sample.x_low[0]
    if sample.count < 8 or not width or not sample.y_sd:
        return ()
    bin_width = max(step, width / MOST_BINS)
    series = _detrended(sample, bin_width)
    if len(series) < 8:
        return ()
    power = np.abs(np.fft.rfft(series, PADDING * len(series))) ** 2
    height = power / _background(power)
    threshold = np.log(len(series)) + 3
    standing = np.where(height > threshold, power, 0)
    standing[: int(1.8 * PADDING)] = 0
    periods: list[float] = []
    while standing.any() and len(periods) < 2:
        peak = _fundamental(standing, power)
        periods.append(_rounded(PADDING * len(series) * bin_width / peak, step, width, dates))
        harmonic = np.arange(len(power)) / peak
        standing[(np.abs(harmonic - np.round(harmonic)) * peak < 3 * PADDING) & (harmonic > 0.5)] = 0
        standing[height < 2 * threshold] = 0
    return tuple(periods)


def _detrended(sample: Sample, bin_width: float) -> Array:
    """Mean y in even bins, less a parabola; 0 where a bin is empty."""
    size = int((sample.x_high[0] - sample.x_low[0]) / bin_width + 0.503) + 1
    count, total = np.zeros((2, size))
    for batch in sample.batches:
        bins = ((batch.x[:, 0] - sample.x_low[0]) / bin_width + 0.503).astype(np.intp)
        count += np.bincount(bins, minlength=size)
        total += np.bincount(bins, (batch.y - sample.y_mean) / sample.y_sd, size)
    filled = count > 0
    parabola = np.vander(np.linspace(-1, 1, size)[filled], 3)
    mean = total[filled] / count[filled]
    total[filled] = mean - parabola @ np.linalg.lstsq(parabola, mean)[0]
    return total


def _background(power: Array) -> Array:
    """The mean power that noise alone would have at each frequency, from the medians of ever wider bands."""
    edges = [0]
    while edges[-1] < len(power):
        edges.append(max(edges[-1] + 5 * PADDING, int(1.3 * edges[-1])))
    bands = [(start, min(end, len(power))) for start, end in zip(edges, edges[2:] or edges[1:], strict=False)]
    medians = np.log([np.median(power[start:end]) / np.log(2) + 1e-12 for start, end in bands])
    return np.exp(np.interp(np.arange(len(power)), np.mean(bands, axis=1), medians))


def _fundamental(standing: Array, power: Array) -> float:
    """The strongest peak's place or, if it is a harmonic, that of the peak it is a harmonic of."""
    top = int(np.argmax(standing))
    peak = float(top)
    if top < len(power) - 1 and power[top] > max(power[top - 1], power[top + 1]):
        before, at, after = power[top - 1 : top + 2]
        peak += (before - after) / (before - 2 * at + after) / 2
    lower = (
        k for k in (4, 3, 2) if peak - peak / k > 2 * PADDING and standing[round(peak / k)] > power[top] / 12
    )
    return peak / next(lower, 1)


def _rounded(period: float, step: float, width: float, dates: bool) -> float:
    """A calendar period or a whole number of steps, if the data can hardly tell it from the period found."""
    tidy = [*(CALENDAR if dates else ()), max(round(period / step), 2) * step]
    return next((each for each in tidy if abs(width / each - width / period) < 0.25), period)
