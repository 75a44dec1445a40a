"""Whether x is a series, and the periods at which y repeats along it."""

from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.data.units import DAYS_IN, MONTH, YEAR
from blr_gui.inference.sample import Sample

MOST_BINS = 2**17
MOST_HARMONICS = 10
PADDING = 8
FEWEST_CYCLES = 1.8
CALENDAR = (YEAR, DAYS_IN["w"], DAYS_IN["d"], DAYS_IN["h"], MONTH)
COMMON_STEPS = (4, 7, 12, 24, 52, YEAR / 7, YEAR)  # quarters, days, months, hours or weeks, counted anyhow
MOST_SLIP = 0.021  # steps, over all the data, that tidying a period may cost
BINS_IN_A_CYCLE = 64.3  # more add nothing to a period's measurement but time
LOBE = 3.01 * PADDING  # how far a harmonic's power spreads along the spectrum
COMMON_COST = SUBHARMONIC_COST = 3.0  # nats, for a period being one of a few that are tried
GUESS_MARGIN = 20.0  # nats by which a guessed period may fall short
CERTAIN = 30.0  # a higher peak is no surer, and must not outvote the other harmonics
# Evenly spaced x would fall exactly on a round threshold, where rounding would decide. These are not round.
NUDGE = 0.003
ONE_STEP = 0.21  # the part by which a gap may differ from the median, as months do, and still be one step
MOSTLY_EVEN = 0.551  # of the gaps: weekdays alone, or a series with holes, still count as regular
MOSTLY_DISTINCT = 0.871  # of the x: where more repeat, they are replicates and not a series
LONGEST_GAP = 4.4  # steps; a longer one can't be counted surely, so it doesn't help to measure the step
STRENGTHS = np.array([0.3, 3, 30, 300])[:, None]  # of a harmonic over the background, equally likely


class Spacing(NamedTuple):
    step: float
    regular: bool  # most gaps are one step, and few x repeat
    first: Array  # the lowest x, in order


def spacing(sample: Sample) -> Spacing:
    return sample.remember("spacing", (), lambda: _spacing(sample))


def _spacing(sample: Sample) -> Spacing:
    x = np.concatenate([batch.x[:, 0] for batch in sample.batches])
    x.sort()
    stride, first = 1 + len(x) // MOST_BINS, x[:MOST_BINS].copy()
    all_gaps = x[1::stride] - x[:-1:stride]
    gaps = all_gaps[all_gaps > 0]
    if len(gaps) < 4:
        return Spacing(float(x[-1] - x[0]) / 8, False, first)
    steps = gaps / np.partition(gaps, len(gaps) // 2)[len(gaps) // 2]
    even, distinct = np.mean(np.abs(steps - 1) < ONE_STEP), len(gaps) / len(all_gaps)
    counted = steps < LONGEST_GAP
    step = float(gaps[counted].sum() / _nearest(steps[counted]).sum())
    return Spacing(step, bool(even > MOSTLY_EVEN and distinct > MOSTLY_DISTINCT), first)


def _nearest(values: Array) -> Array:
    """The whole number nearest to each."""
    return np.floor(values + (0.5 + NUDGE)).astype(np.intp)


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
        costs = [(k * peak, search + SUBHARMONIC_COST * (k > 1)) for k in range(1, 7)] if peak else []
        costs += [(period, COMMON_COST) for period in common]
        scores = {period: round(spectrum.evidence(period) - cost, 4) for period, cost in costs}
        best = max(scores, key=scores.__getitem__)
        if scores[best] < (-GUESS_MARGIN if guess and not periods else 0):
            break
        best = _snapped(*spectrum.measure(spectrum.shortest(best)), width, common, along.step, dates)
        periods.append(best if dates and best in CALENDAR else _tidy(best, along))
        spectrum.remove(best)
        common += [7 * best, YEAR / 7 * best, YEAR * best]  # if it is a day or a week
    return tuple(periods)


class Periodogram:
    """The power of y at each frequency, over what the frequencies around it would suggest."""

    def __init__(self, sample: Sample, bin_width: float) -> None:
        self.series = _detrended(_binned(sample, bin_width))
        # Less what each value owes to the last, or the power of slow wandering would bury the peaks.
        series = self.series[1:] - _memory(self.series[1:], self.series[:-1]) * self.series[:-1]
        series -= series.mean()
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
        shown = (2 - NUDGE) * self.bin_width < period < self.longest
        return float(_log_odds(self._heights(period)).sum()) if shown else -np.inf

    def shortest(self, period: float) -> float:
        """A part of the period, if only that part's harmonics have power, or if it is a day of a week."""
        heights = self._heights(period)
        each = _log_odds(heights)
        for k in range(len(each), 1, -1):
            within = each[k - 1 :: k].sum()
            if within > 10 and (each.sum() < within or k == 7 == 1 + heights.argmax()):
                return period / k
        return period

    def measure(self, period: float) -> tuple[float, float]:
        """The period near this one whose harmonics fit best, and its standard error.

        By Gauss–Newton, with the residuals' serial correlation taken out at each step.
        """
        pooled = max(int(period / self.bin_width / BINS_IN_A_CYCLE), 1)
        series = self.series[: len(self.series) // pooled * pooled].reshape(-1, pooled).mean(axis=1)
        pairs, steps = np.column_stack([series[1:], series[:-1]]), period / (pooled * self.bin_width)
        k, span = np.arange(1, min(MOST_HARMONICS, int(steps / 2.05)) + 1), len(pairs) - 1
        spare = span - 2 * len(k) - 4
        if spare < 4 or not len(k):
            return period, period
        t, cycles = np.linspace(-0.5, 0.5, len(pairs)), span / steps
        phase = 2 * np.pi * np.outer(t, k)
        for _ in range(5):
            sin, cos = np.sin(cycles * phase), np.cos(cycles * phase)
            waves = np.hstack([sin, cos, np.vander(t, 3)])
            inverse = np.linalg.pinv(waves.T @ waves, hermitian=True)
            weights = inverse @ (waves.T @ pairs)
            left = pairs - waves @ weights
            whiten = np.array([1, -_memory(*left.T)])
            left, change = left @ whiten, np.hstack([phase * cos, -phase * sin]) @ (weights[:-3] @ whiten)
            change -= waves @ (inverse @ (change @ waves))
            information = change @ change + 1e-30
            cycles += (step := np.clip(change @ left / information, -0.2, 0.2))
            if step**2 * information < left @ left / spare:  # within a standard error
                break
        period = span * pooled * self.bin_width / cycles
        return float(period), float(period / cycles * np.sqrt(left @ left / spare / information))

    def remove(self, period: float) -> None:
        """Level its harmonics; not all, for those of a year cover the whole spectrum."""
        place = self.length / period
        harmonic = np.arange(len(self.height)) / place
        near = np.abs(harmonic - np.round(harmonic)) * place < LOBE
        self.height[near & (harmonic > 0.5 + NUDGE) & (harmonic < 4 * MOST_HARMONICS + 0.1)] = 1

    def _heights(self, period: float) -> Array:
        places = np.arange(1, harmonics_of(period, self.bin_width) + 1) * self.length / period
        return np.asarray(self.height.take(_nearest(places), mode="clip"))


def _log_odds(heights: Array) -> Array:
    """That each is a harmonic's and not the background's, whose heights are exponential with mean 1."""
    each = np.minimum(heights, CERTAIN) * STRENGTHS / (1 + STRENGTHS) - np.log(1 + STRENGTHS)
    return np.asarray(np.logaddexp.reduce(each) - np.log(len(STRENGTHS)))


def _binned(sample: Sample, bin_width: float) -> Array:
    """Mean y in even bins, with lines across the empty ones."""
    size = int((sample.x_high[0] - sample.x_low[0]) / bin_width + 0.5 + NUDGE) + 1
    count, total = np.zeros((2, size))
    for batch in sample.batches:
        bins = _nearest((batch.x[:, 0] - sample.x_low[0]) / bin_width)
        count += np.bincount(bins, minlength=size)
        total += np.bincount(bins, (batch.y - sample.y_mean) / sample.y_sd, size)
    filled = np.flatnonzero(count)
    return np.interp(np.arange(size), filled, total[filled] / count[filled])


def _detrended(series: Array) -> Array:
    parabola = np.vander(np.linspace(-1, 1, len(series)), 3)
    return np.asarray(series - parabola @ np.linalg.solve(parabola.T @ parabola, parabola.T @ series))


def _memory(values: Array, previous: Array) -> float:
    return float(np.clip(values @ previous / (previous @ previous + 1e-20), 0, 1))


def _background(power: Array) -> Array:
    """The mean power that noise alone would have at each frequency, from the medians of ever wider bands."""
    edges = [0, 5 * PADDING]
    while (edge := max(edges[-1] + 5 * PADDING, int(1.3 * edges[-1]))) < len(power):
        edges.append(edge)
    edges[-1] = len(power)
    bands = list(zip(edges, edges[2:] or edges[1:], strict=False))
    medians = np.log([np.median(power[start:end:2]) / np.log(2) + 1e-12 for start, end in bands])
    return np.asarray(np.exp(np.interp(np.arange(len(power)), np.mean(bands, axis=1), medians)))


def _snapped(
    period: float, error: float, width: float, common: list[float], step: float, dates: bool
) -> float:
    """A calendar period, a common one or a whole number of steps, if the data can hardly tell."""
    cycle = period**2 / width  # the change that would slip by one cycle over the data
    for choices, tolerance in (
        (CALENDAR if dates else (), max(0.4 * cycle, min(4 * error, cycle))),
        (common, max(min(20 * error, 0.12 * cycle), min(4 * error, cycle))),
        ([max(round(period / step), 2) * step], min(3 * error, cycle)),
    ):
        nearest = min(choices, key=lambda choice: abs(choice - period), default=np.inf)
        if abs(nearest - period) < tolerance:
            return nearest
    return period


def _tidy(period: float, along: Spacing) -> float:
    """Twelve steps of rounded decimal years come to 1.000007, but most x are exactly 1 from another."""
    x = along.first
    later = np.searchsorted(x, x + period - (0.5 - NUDGE) * along.step)
    spans = x[later[later < len(x)]] - x[later < len(x)]
    usual = float(np.quantile(spans, 0.5, method="lower")) if len(spans) else period
    slip = abs(usual - period) * (x[-1] - x[0]) / period
    return float(f"{usual if slip < MOST_SLIP * along.step else period:.12g}")
