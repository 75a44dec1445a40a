"""A step, a pulse or a narrow peak, wherever the residuals call for one most."""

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
WIDEST = 0.25  # of the places; a wider peak is for the smooth curve
BOX = 2.8  # the width of the box that is most like a bell, in its sigmas
WITHIN = 0.3  # of its height
ZOOMS = 5
BENT = 10  # weights that the data determine
PROMISING = 2.0  # nats, after half the log prior: a curve that wiggles has taken part of the gain already


class Found(NamedTuple):
    features: tuple[Feature, ...]
    gain: float  # in log likelihood


def features(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """One more, or the last found again now that the curve has changed, or any one fewer."""
    model, sample = best.model, trials.sample
    if trials.scope.features is False or model.warps:
        return
    bases = trials.curve(model)
    found = [basis for basis in bases if isinstance(basis, Feature)]
    fewer = [trials.with_terms(model, [b for b in bases if b is not gone]) for gone in found]
    yield from (trials.fit(each, best) for each in fewer)
    lone, starts = _lone(sample.along(trials.scope.time), model), [model, *fewer[-1:]]
    # A curve that has bent to a feature leaves only its edges in the residuals.
    bent = sample.small and best.mixture.effective_size > BENT  # many points would pay for any finer basis
    if not (model.design.seasonal or trials.settled_on_series(model)) and (
        bent or lone != model.noise.outliers
    ):
        starts += [trials.with_curve(start, LINE) for start in starts]
    for start in starts:
        yield from _added(trials, best, start.with_noise(shape=None, correlation=None, outliers=lone))


def _added(trials: Trials, best: Candidate, start: Model) -> Iterator[Candidate]:
    sample, bases = trials.sample.along(trials.scope.time), trials.curve(start)
    for found in _sharpened(trials.fit(start, best), trials.scope.time, _step, _peak, _pulse):
        prior = sum(of_basis(feature, sample.count) for feature in found.features)
        needed = -prior if trials.settled_on_series(start) else PROMISING - prior / 2
        if found.gain > needed:
            added = trials.with_terms(start, [*bases, *found.features])
            for outliers in dict.fromkeys(
                [start.noise.outliers, _beside(sample, best.model, found.features)]
            ):
                yield from trials.variants(added.with_noise(outliers=outliers), best)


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


def _beside(sample: Sample, model: Model, features: tuple[Feature, ...]) -> Outliers:
    """Those that the features don't reach."""
    if not len(places := model.noise.outliers.places):
        return model.noise.outliers
    x, reach = sample.whole.x[places, 0], [each.breaks(model.design.terms[0].domain) for each in features]
    return Outliers.at(places[(x < reach[0][0]) | (x > reach[-1][-1])])


class ResidualSums:
    """Tells what one more function would gain, from its sums with the residuals and with the design."""

    def __init__(self, candidate: Candidate, column: int) -> None:
        sites, weights, sample = candidate.sites, candidate.weights, candidate.working.sample
        x = sites.x if sample.predictors == 1 else sample.whole.x[:, column]
        order = np.argsort(x)
        self.x, self.points = x[order], sites.points[order]
        model = candidate.model
        root = np.abs(sites.rows[:, 0]) if model.design.intercept else np.sqrt(sites.points)
        columns = [root, sites.rows[:, -1] / weights.noise, sites.rows[:, :-1] @ weights.root / weights.noise]
        self.sums = (root[:, None] * np.column_stack(columns))[order]
        self._totals = np.cumsum(np.pad(np.column_stack([self.points, self.sums]), ((1, 0), (0, 0))), axis=0)

    def gains(self, sums: Array, squares: Array) -> Array:
        """`sums` holds each function's products with `self.sums`, and `squares` its own weighted square."""
        unexplained = np.maximum(squares - np.square(sums[:, 2:]).sum(axis=1), 1e-6 * squares + 1e-300)
        return np.asarray(sums[:, 1] ** 2 / unexplained / 2)

    def of_runs(self, starts: Array, stops: Array) -> Array:
        """The gains of functions that are 1 on these runs of places; none for a run of too few points."""
        totals = self._totals
        runs = totals[stops] - totals[starts]
        enough = np.minimum(runs[:, 0], totals[-1, 0] - runs[:, 0]) >= FEWEST_POINTS
        return np.where(enough, self.gains(runs[:, 1:], runs[:, 1]), 0)


def _step(residuals: ResidualSums, least: int) -> Found:
    x = residuals.x
    gains = residuals.of_runs(np.zeros(len(x) - 1, int), np.arange(1, len(x)))
    return Found((_step_before(x, int(gains.argmax()) + 1),), float(gains.max()))


def _step_before(x: Array, place: int) -> Step:
    return Step(float(x[place - 1] + x[place]) / 2, float(x[place] - x[place - 1]))


def _box(residuals: ResidualSums, least: int) -> tuple[int, int]:
    """The start and the stop of about the best run of places."""
    count = len(residuals.x)
    sizes = np.unique(np.geomspace(least, max(WIDEST * count, least), 8).round().astype(int))
    starts = np.concatenate([np.arange(0, count - size + 1, 1 + size // 4) for size in sizes])
    stops = np.concatenate([np.arange(size, count + 1, 1 + size // 4) for size in sizes])
    best = int(residuals.of_runs(starts, stops).argmax())
    return int(starts[best]), int(stops[best])


def _pulse(residuals: ResidualSums, least: int) -> Found:
    """A step and a step back, neither of which would gain much alone."""
    x, (start, stop) = residuals.x, _box(residuals, least)
    for _ in range(2):
        starts = np.arange(1, max(stop, 2))
        start = int(starts[residuals.of_runs(starts, np.full(len(starts), stop)).argmax()])
        stops = np.arange(min(start + 1, len(x) - 1), len(x))
        gains = residuals.of_runs(np.full(len(stops), start), stops)
        stop = int(stops[gains.argmax()])
    return Found((_step_before(x, start), _step_before(x, stop)), float(gains.max()))


def _peak(residuals: ResidualSums, least: int) -> Found:
    """The best bell near the best box."""
    x, (start, stop) = residuals.x, _box(residuals, least)
    edges = np.interp([start - 0.5, stop - 0.5], np.arange(len(x)), x)
    at, width, grid = edges.mean(), np.ptp(edges) / BOX, np.linspace(-1, 1, 7)
    narrowest, near = width * least / (stop - start) / 1.5, np.abs(x - at) < 16 * width
    for reach in 0.7 / 3.0 ** np.arange(ZOOMS):
        ats, widths = np.meshgrid(
            at + reach * width * grid, np.maximum(width * np.exp(reach * grid), narrowest)
        )
        bells = bell((x[near] - ats.reshape(-1, 1)) / widths.reshape(-1, 1))
        gains = residuals.gains(bells @ residuals.sums[near], bells**2 @ residuals.sums[near, 0])
        gains *= (bells > WITHIN) @ residuals.points[near] >= FEWEST_POINTS
        at, width = ats.flat[gains.argmax()], widths.flat[gains.argmax()]
    return Found((Peak(float(at), float(width)),), float(gains.max()))


def _sharpened(
    candidate: Candidate, column: int, *finders: Callable[[ResidualSums, int], Found]
) -> Iterator[Found]:
    """Among many points a place is a whole cell, so a feature as narrow is sought again in its own cells."""
    sample = candidate.working.sample
    if len(candidate.sites.x) < FEW_POINTS:
        return
    residuals = ResidualSums(candidate, column)
    for find in finders:
        found = find(residuals, FEWEST_POINTS if sample.small else 1)
        if not sample.small and found.gain + of_basis(found.features[0], sample.count) >= 0:
            found = found._replace(features=tuple(_closer(candidate, feature) for feature in found.features))
        yield found


def _closer(candidate: Candidate, feature: Feature) -> Feature:
    sample, reach = candidate.working.sample, 4 * float(np.diff(candidate.sites.x).min())
    at, width = feature.place(candidate.model.design.terms[0].domain)
    if width > reach:
        return feature
    near = Sample([Points.joined([b[np.abs(b.x[:, 0] - at) <= reach + 2 * width] for b in sample.batches])])
    if not near.x_low < near.x_high or near.count == sample.count:
        return feature
    line = Model(Design.of([[LINE]], [Domain(near.x_low[0], near.x_high[0])]))
    found = _sharpened(
        fit_candidate(Working(near, 0.0), line), 0, _peak if isinstance(feature, Peak) else _step
    )
    return next((each.features[0] for each in found), feature)
