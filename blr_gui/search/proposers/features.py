"""A step or a narrow peak, wherever the residuals call for one most."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.inference.candidate import Candidate, fit_candidate
from blr_gui.inference.cells import CELLS, Cells
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import Sample
from blr_gui.inference.working import Working
from blr_gui.model.basis import Domain, bell
from blr_gui.model.design import Design
from blr_gui.model.features import Feature, Peak, Step
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.search.priors import FEW_POINTS, of_basis
from blr_gui.search.trials import LINE, Trials

FEWEST_POINTS = 3  # on each side of a step, or within a peak; fewer are outliers
WIDEST = 0.1  # of the places; a wider peak is for the smooth curve
BOX = 2.8  # the width of the box that is most like a bell, in its sigmas
WITHIN = 0.3  # of its height
ZOOMS = 5


class Found(NamedTuple):
    feature: Feature
    gain: float  # in log likelihood


def features(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """One more, or the last found again now that the curve has changed, or any one fewer."""
    model, sample = best.model, trials.sample
    if trials.scope.features is False or model.warps or sample.count < FEW_POINTS:
        return
    bases = model.design.bases
    fewer = [trials.laid_out(model, [[b for b in bases if b is not gone]]) for gone in bases if gone.local]
    yield from (trials.fit(each, best) for each in fewer)
    for start in [model, *fewer[-1:]]:
        plain = trials.fit(
            start.with_noise(shape=None, correlation=None, outliers=_lone(sample, model)), best
        )
        for find in (_step, _peak):
            found = _sharpened(plain, find)
            if found and found.gain + of_basis(found.feature, sample.count) / 2 > 2:
                added = trials.laid_out(plain.model, [[*start.design.bases, found.feature]])
                outliers = _beside(sample, model, found.feature)
                for each in dict.fromkeys([plain.model.noise.outliers, outliers]):
                    yield from trials.variants(added.with_noise(outliers=each), best)


def _lone(sample: Sample, model: Model) -> Outliers:
    """Less the runs of outliers, which may be features. Among many points some runs come by chance."""
    places = model.noise.outliers.places
    if not len(places):
        return model.noise.outliers
    x = sample.whole.x[:, 0]
    if not sample.small:
        cell = Cells(model.design.terms[0].domain).of(x)
        crowded = np.bincount(cell[places], minlength=CELLS) > np.bincount(cell, minlength=CELLS) / 2
        return Outliers.at(places[~crowded[cell[places]]])
    rank = np.searchsorted(np.sort(x), x[places])
    return Outliers.at(places[~(np.isin(rank - 1, rank) | np.isin(rank + 1, rank))])


def _beside(sample: Sample, model: Model, feature: Feature) -> Outliers:
    """Those that the feature doesn't reach."""
    places, (at, width) = model.noise.outliers.places, feature.placed(model.design.terms[0].domain)
    return Outliers.at(places[np.abs(sample.whole.x[places, 0] - at) > 4 * width] if len(places) else places)


class Residuals:
    """Tells what one more function would gain, from its sums with the residuals and with the design."""

    def __init__(self, candidate: Candidate) -> None:
        sites, weights = candidate.sites, candidate.weights
        self.x, self.points = sites.x, sites.points
        model = candidate.model
        root = np.abs(sites.rows[:, 0]) if model.design.intercept else np.sqrt(sites.points)
        columns = [root, sites.rows[:, -1] / weights.noise, sites.rows[:, :-1] @ weights.root / weights.noise]
        self.sums = root[:, None] * np.column_stack(columns)

    def gains(self, sums: Array, squares: Array) -> Array:
        """`sums` holds each function's products with `self.sums`, and `squares` its own weighted square."""
        unexplained = np.maximum(squares - np.square(sums[:, 2:]).sum(axis=1), 1e-6 * squares + 1e-300)
        return np.asarray(sums[:, 1] ** 2 / unexplained / 2)

    def of_runs(self, starts: Array, stops: Array) -> Array:
        """The gains of functions that are 1 on these runs of places; none for a run of too few points."""
        totals = np.cumsum(np.pad(np.column_stack([self.points, self.sums]), ((1, 0), (0, 0))), axis=0)
        runs = totals[stops] - totals[starts]
        enough = np.minimum(runs[:, 0], totals[-1, 0] - runs[:, 0]) >= FEWEST_POINTS
        return np.where(enough, self.gains(runs[:, 1:], runs[:, 1]), 0)


def _step(residuals: Residuals, least: int) -> Found:
    x = residuals.x
    gains = residuals.of_runs(np.zeros(len(x) - 1, int), np.arange(1, len(x)))
    before, after = x[int(gains.argmax()) :][:2].tolist()
    return Found(Step((before + after) / 2, after - before), float(gains.max()))


def _peak(residuals: Residuals, least: int) -> Found:
    """The best of all boxes, and then the best bell near it."""
    x = residuals.x
    sizes = np.unique(np.geomspace(least, max(WIDEST * len(x), least), 8).round().astype(int))
    starts = np.concatenate([np.arange(0, len(x) - size + 1, 1 + size // 4) for size in sizes])
    stops = np.concatenate([np.arange(size, len(x) + 1, 1 + size // 4) for size in sizes])
    box = int(residuals.of_runs(starts, stops).argmax())
    edges = np.interp([starts[box] - 0.5, stops[box] - 0.5], np.arange(len(x)), x)
    at, width, grid = edges.mean(), np.ptp(edges) / BOX, np.linspace(-1, 1, 7)
    narrowest, near = width * least / (stops[box] - starts[box]) / 1.5, np.abs(x - at) < 16 * width
    for reach in 0.7 / 3.0 ** np.arange(ZOOMS):
        ats, widths = np.meshgrid(
            at + reach * width * grid, np.maximum(width * np.exp(reach * grid), narrowest)
        )
        bells = bell((x[near] - ats.reshape(-1, 1)) / widths.reshape(-1, 1))
        gains = residuals.gains(bells @ residuals.sums[near], bells**2 @ residuals.sums[near, 0])
        gains *= (bells > WITHIN) @ residuals.points[near] >= FEWEST_POINTS
        at, width = ats.flat[gains.argmax()], widths.flat[gains.argmax()]
    return Found(Peak(float(at), float(width)), float(gains.max()))


def _sharpened(candidate: Candidate, find: Callable[[Residuals, int], Found]) -> Found | None:
    """Among many points a place is a whole cell, so a feature as narrow is sought again in its own cells."""
    sample, x = candidate.working.sample, candidate.sites.x
    if len(x) < FEW_POINTS:
        return None
    feature, gain = find(Residuals(candidate), FEWEST_POINTS if sample.small else 1)
    reach, (at, width) = 4 * float(np.diff(x).min()), feature.placed(candidate.model.design.terms[0].domain)
    if sample.small or width > reach or gain + of_basis(feature, sample.count) < 0:
        return Found(feature, gain)
    near = Sample([Points.joined([b[np.abs(b.x[:, 0] - at) <= reach + 2 * width] for b in sample.batches])])
    if not near.x_low < near.x_high or near.count == sample.count:
        return Found(feature, gain)
    line = Model(Design.of([[LINE]], [Domain(near.x_low[0], near.x_high[0])]))
    closer = _sharpened(fit_candidate(Working(near, 0.0), line), find)
    return Found(closer.feature if closer else feature, gain)
