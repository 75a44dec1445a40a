"""Whether x is a series, and the periods at which y repeats along it."""

from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.sample import Sample
from blr_gui.core.units import DAYS_IN, YEAR

MOST_BINS = 2**17
MOST_HARMONICS = 10
PADDING = 8
FEWEST_CYCLES = 1.8
CALENDAR = (YEAR, DAYS_IN["w"], DAYS_IN["d"], DAYS_IN["h"], YEAR / 12)
COMMON_STEPS = (4, 7, 12, 24)  # quarters, days, months and hours, however x counts them
CERTAIN = 30.0  # a higher peak is no surer, and must not outvote the other harmonics
STRENGTHS = np.array([0.3, 3, 30, 300])[:, None]  # of a harmonic over the background, equally likely


class Spacing(NamedTuple):
    step: float
    regular: bool  # most gaps are one step, and few x repeat
    first: Array  # the lowest x, in order


def spacing(sample: Sample) -> Spacing:
    x = np.concatenate([batch.x[:, 0] for batch in sample.batches])
    x.sort()
    stride, first = 1 + len(x) // MOST_BINS, x[:MOST_BINS].copy()
    all_gaps = x[1::stride] - x[:-1:stride]
    gaps = all_gaps[all_gaps > 0]
    if len(gaps) < 8:
        return Spacing(float(x[-1] - x[0]) / 8, False, first)
    steps = gaps / np.partition(gaps, len(gaps) // 2)[len(gaps) // 2]
    regular = np.mean(np.abs(steps - 1) < 0.21) > 0.551 and len(gaps) > 0.871 * len(all_gaps)
    counted = steps < 4.4
    return Spacing(float(gaps[counted].sum() / np.round(steps[counted] + 0.003).sum()), bool(regular), first)


def harmonics_of(period: float, step: float) -> int:
    """As many as points this far apart can show."""
    return max(1, min(MOST_HARMONICS, int(period / step / 2 + 0.1)))


def find_periods(sample: Sample, along: Spacing, dates: bool, guess: bool = False) -> tuple[float, ...]:
    """Up to two periods that stand out of the spectrum and fit twice into the data, the clearer first.

    With `guess`, the likeliest is given even if it doesn't stand out, as none can in a short spectrum.
    """
    width = sample.x_high[0] - sample.x_low[0]
    if sample.count < 8 or not sample.y_sd or width < 7.5 * along.step or not width:
        return ()
    spectrum = Periodogram(sample, max(along.step, width / MOST_BINS))
    common = [*(CALENDAR if dates else ()), *(steps * along.step for steps in COMMON_STEPS)]
    periods: list[float] = []
    while len(periods) < 2:
        # A period that had to be searched for must make up for all the others that might have been found.
        peak, search = spectrum.peak(), np.log(width / spectrum.bin_width) + 1
        costs = [(k * peak, search + 3 * (k > 1)) for k in range(1, 7)] if peak else []
        scores = [
            (spectrum.evidence(whole := _nearest_whole(period, along.step, width, dates)) - cost, whole)
            for period, cost in costs + [(period, 3.0) for period in common]
        ]
        score, best = max(scores, key=lambda scored: round(scored[0], 4))
        if score < (-20 if guess and not periods else 0):
            break
        periods.append(best if dates and best in CALENDAR else _tidy(best, along))
        spectrum.remove(best)
        common += [7 * best, YEAR / 7 * best, YEAR * best]  # if it is a day or a week
    return tuple(periods)


class Periodogram:
    """The power of y at each frequency, over what the frequencies around it would suggest."""

    def __init__(self, sample: Sample, bin_width: float) -> None:
        series = _whitened(_binned(sample, bin_width))
        self.bin_width, self.length = bin_width, PADDING * len(series) * bin_width
        self.longest = (len(series) + 1) * bin_width / FEWEST_CYCLES
        self.power = np.abs(np.fft.rfft(series, PADDING * len(series))) ** 2
        self.height = self.power / _background(self.power)
        self.height[: int(FEWEST_CYCLES * PADDING) - 1] = 0

    def peak(self) -> float | None:
        """The period of the highest peak, if noise would hardly make one as high."""
        top = int(np.argmax(self.height))
        if self.height[top] < np.log(len(self.power) / PADDING) + 2:
            return None
        start = top - PADDING // 2
        top = start + int(np.argmax(self.power[start : start + PADDING]))
        before, at, after = self.power.take([top - 1, top, top + 1], mode="clip")
        shift = (before - after) / (before - 2 * at + after) / 2 if at > max(before, after) else 0
        return float(self.length / (top + shift))

    def evidence(self, period: float) -> float:
        """The log Bayes factor for power at the period's harmonics."""
        if not 1.99 * self.bin_width < period < self.longest:
            return -np.inf
        places = np.arange(1, harmonics_of(period, self.bin_width) + 1) * self.length / period
        heights = np.minimum(self.height.take(np.round(places + 0.003).astype(np.intp), mode="clip"), CERTAIN)
        each = heights * STRENGTHS / (1 + STRENGTHS) - np.log((1 + STRENGTHS) * len(STRENGTHS))
        return float(np.logaddexp.reduce(each).sum())

    def remove(self, period: float) -> None:
        place = self.length / period
        harmonic = np.arange(len(self.height)) / place
        near = np.abs(harmonic - np.round(harmonic)) * place < 3.01 * PADDING
        self.height[near & (harmonic > 0.5)] = 1


def _binned(sample: Sample, bin_width: float) -> Array:
    """Mean y in even bins, with lines across the empty ones."""
    size = int((sample.x_high[0] - sample.x_low[0]) / bin_width + 0.503) + 1
    count, total = np.zeros((2, size))
    for batch in sample.batches:
        bins = ((batch.x[:, 0] - sample.x_low[0]) / bin_width + 0.503).astype(np.intp)
        count += np.bincount(bins, minlength=size)
        total += np.bincount(bins, (batch.y - sample.y_mean) / sample.y_sd, size)
    filled = np.flatnonzero(count)
    return np.interp(np.arange(size), filled, total[filled] / count[filled])


def _whitened(series: Array) -> Array:
    """Less a parabola and what each value owes to the last: a trend's power would bury the peaks."""
    parabola = np.vander(np.linspace(-1, 1, len(series)), 3)
    left = series - parabola @ np.linalg.solve(parabola.T @ parabola, parabola.T @ series)
    memory = max(left[1:] @ left[:-1] / (left @ left + 1e-20), 0)
    whitened: Array = left[1:] - memory * left[:-1]
    whitened -= whitened.mean()
    return whitened


def _background(power: Array) -> Array:
    """The mean power that noise alone would have at each frequency, from the medians of ever wider bands."""
    edges = [0, 5 * PADDING]
    while (edge := max(edges[-1] + 5 * PADDING, int(1.3 * edges[-1]))) < len(power):
        edges.append(edge)
    edges[-1] = len(power)
    bands = list(zip(edges, edges[2:] or edges[1:], strict=False))
    medians = np.log([np.median(power[start:end:2]) / np.log(2) + 1e-12 for start, end in bands])
    return np.asarray(np.exp(np.interp(np.arange(len(power)), np.mean(bands, axis=1), medians)))


def _nearest_whole(period: float, step: float, width: float, dates: bool) -> float:
    """A calendar period or a whole number of steps, if the data can hardly tell it from the period found."""
    whole = [(each, 0.4) for each in CALENDAR if dates] + [(max(round(period / step), 2) * step, 0.1)]
    return next((each for each, slip in whole if abs(width / each - width / period) < slip), period)


def _tidy(period: float, along: Spacing) -> float:
    """Twelve steps of rounded decimal years come to 1.000007, but most x are exactly 1 from another."""
    x = along.first
    later = np.searchsorted(x, x + period - 0.497 * along.step)
    spans = x[later[later < len(x)]] - x[later < len(x)]
    usual = float(np.quantile(spans, 0.5, method="lower")) if len(spans) else period
    slip = abs(usual - period) * (x[-1] - x[0]) / period
    return float(f"{usual if slip < 0.021 * along.step else period:.12g}")
