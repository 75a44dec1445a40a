"""Sets of points to set aside."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from blr_gui.core.arrays import Array, row_norms
from blr_gui.inference.candidate import Candidate
from blr_gui.inference.cells import summarise
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import SMALL, Sample
from blr_gui.inference.varying import sd_at
from blr_gui.inference.working import TAME, WILD, curve_at, log_jacobians, log_wild_density
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.model.response import Scaled
from blr_gui.search.proposers.varying import with_shape
from blr_gui.search.trials import HOPELESS, Trials
from blr_gui.search.wildness import MAD, Judge, Scores, credible, rare

FEWEST_POINTS = 8
FEWEST_BEATS = 5  # outliers at even intervals, to show a season
ON_THE_BEAT, MOSTLY = 0.11, 0.7  # within this part of the usual interval, and this share of them
ONE_SIDED = 0.9  # their share on one side of the curve
ROUNDS = 5
NEIGHBOURS = 3  # on each side, for a running median
FAR = 4.0  # sigmas from a median, to start as an outlier
SUSPECT = 3.0  # sigmas from the fit


def outliers(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """Outliers hide each other, and a free curve bends to them, so medians give other sets to start from."""
    sample, model = trials.sample, best.model
    if trials.scope.robust is False or best.working.guess is not None or sample.count < FEWEST_POINTS:
        return
    yield from _agreed(trials, best)
    if not sample.small or sample.predictors > 1:
        return
    own, medians = wild_points(trials, best), sample.remember("starts", (), lambda: _starts(sample))
    if trials.settled_on_series(model):  # medians take its season and its level for outliers
        far = np.abs(_scores(sample, best, sample.whole, _fitted(sample, model)).z) > SUSPECT
        medians = tuple(each for each in medians if far[each.places].any())
    for start in dict.fromkeys([own, *medians, Outliers()]):
        if start != model.noise.outliers and credible(sample, start):
            first = trials.best(trials.variants(model.with_noise(outliers=start, shape=None)))
            if trials.score(first) < trials.score(trials.fit(model.with_noise(shape=None))) - HOPELESS:
                continue
            for candidate in _agreed(trials, first) if start else [first]:
                yield with_shape(trials, candidate) if model.noise.shape else candidate


def _agreed(trials: Trials, candidate: Candidate) -> Iterator[Candidate]:
    """The fit whose outliers are the very points that it finds wild, if refitting soon comes to one.

    A point on the verge may go in and out for ever; then the better fit stands.
    """
    fits = [candidate]
    for _ in range(ROUNDS):
        wild = wild_points(trials, fits[-1])
        if again := [place for place, fit in enumerate(fits) if _alike(wild, fit.model.noise.outliers)]:
            agreed, along = trials.best(fits[again[-1] :]), trials.series
            yield from [] if along and _keep_time(trials.sample, agreed, along.step) else [agreed]
        if again or not credible(trials.sample, wild):
            return
        fits.append(trials.fit(candidate.model.with_noise(outliers=wild)))


def _alike(these: Outliers, those: Outliers) -> bool:
    """But for one in a thousand."""
    return (
        these == those
        or len(np.setxor1d(these.places, those.places, assume_unique=True)) <= len(those) / 1000
    )


def _keep_time(sample: Sample, candidate: Candidate, step: float) -> bool:
    """Whether its outliers come on one side at even intervals, like a monthly payment: a season."""
    model, places = candidate.model, candidate.model.noise.outliers.places
    if len(places) < FEWEST_BEATS or sample.predictors > 1:
        return False
    points = sample.whole[places]
    x = np.sort(points.x[:, 0])
    gaps = np.diff(x[np.diff(x, prepend=-np.inf) > 1.5 * step])
    if len(gaps) < FEWEST_BEATS - 1 or np.mean(np.abs(gaps / np.median(gaps) - 1) < ON_THE_BEAT) < MOSTLY:
        return False
    points = points[:SMALL]
    above = points.y > model.response.mean(model.matrix(points.x) @ candidate.weights.mean, 0.0)
    return bool(max(above.mean(), (~above).mean()) > ONE_SIDED)


def _starts(sample: Sample) -> tuple[Outliers, ...]:
    """The points far from the line of least median residual, and those far from a running median."""
    order = np.lexsort([sample.whole.y, sample.whole.x[:, 0]])
    x, y = sample.whole.x[order, 0], sample.whole.y[order]
    ends, judges = (np.unique(np.linspace(0, len(x) - 1, count).astype(int)) for count in (12, 101))
    a, b = (ends[each] for each in np.nonzero(x[ends, None] < x[ends]))
    slope = (y[b] - y[a]) / (x[b] - x[a])
    best = np.median(np.abs(y[judges, None] - y[a] - slope * (x[judges, None] - x[a])), axis=0).argmin()
    y = y - y[a[best]] - slope[best] * (x - x[a[best]])
    windows = sliding_window_view(np.pad(y, NEIGHBOURS, "reflect"), 2 * NEIGHBOURS + 1)
    from_line, from_others = np.abs(y), np.abs(y - np.median(np.delete(windows, NEIGHBOURS, axis=1), axis=1))
    line, median = (np.sort(order[each > FAR * np.median(each) / MAD]) for each in (from_line, from_others))
    return Outliers.at(line), Outliers.at(median)


def wild_points(trials: Trials, candidate: Candidate) -> Outliers:
    """By the odds of each. The fit may be to the sample's pilot."""
    return trials.remember("wild", candidate, lambda: _wild_points(trials.sample, candidate), 16)


def plainly_tame(candidate: Candidate) -> bool:
    """Whether the highest and lowest y in each cell of many points rule out any outlier, without a pass."""
    sample, model = candidate.working.sample, candidate.model
    cells = sample.cells(model.design)
    if not cells or model.noise.outliers or model.design.breaks or sample.batches[0].weight is not None:
        return False
    parts = [summarise(batch, cells) for batch in sample.batches]
    cell, place = np.unique(np.concatenate([part.triangles.cell for part in parts]), return_inverse=True)
    edges = cells.places(cell, np.array([-1, 1])).reshape(-1, 1)
    curve = (model.design.matrix(edges) @ candidate.weights.mean).reshape(-1, 2)[place]
    sd = candidate.weights.noise * (
        model.noise.shape.at(edges).reshape(-1, 2)[place] if model.noise.shape else 1
    )
    off = np.abs(np.hstack([part.y_range for part in parts])[:, :, None] - curve)
    return bool((off <= rare(sample.count) * sd).all()) and not any(len(part.outside) for part in parts)


def _wild_points(sample: Sample, candidate: Candidate) -> Outliers:
    if candidate.working.sample.count == sample.count and plainly_tame(candidate):
        return Outliers()
    model, aside = candidate.model, candidate.model.noise.outliers.places
    fitted = _fitted(sample, model)
    scores = _scores(sample, candidate, sample.pilot.whole, fitted)
    odds = (WILD + len(aside)) / (TAME + candidate.working.sample.count)
    judge = Judge.of(scores, candidate.weights.dof, odds, sample.count)
    if sample.small:
        return Outliers.at(
            np.flatnonzero(_unconfirmed(sample.whole.x, scores.z / judge.tails.scale, judge.wild(scores)))
        )
    assert isinstance(model.response, Scaled)
    found, curves = [], curve_at(sample, model, candidate.weights.mean)
    for start, batch, f in zip(sample.starts, sample.batches, curves, strict=True):
        far = np.abs(model.response.scale(batch.y) - f) > judge.least * _sd(candidate, batch)
        for places in np.array_split(np.flatnonzero(far), 1 + np.count_nonzero(far) // SMALL):
            found.append(start + places[judge.wild(_scores(sample, candidate, batch[places], fitted))])
    return Outliers.at(np.concatenate(found))


def _fitted(sample: Sample, model: Model) -> Array:
    """Which points have a say in the fit. One among very many has none."""
    return (
        np.bincount(model.noise.outliers.places, minlength=sample.count) == 0
        if sample.small
        else np.array(False)
    )


def _unconfirmed(x: Array, z: Array, wild: Array) -> Array:
    """Less any replicates that all agree with each other. There it is the curve that is wrong."""
    if np.count_nonzero(wild) < 2:
        return wild
    _, site, count = np.unique(x, axis=0, return_inverse=True, return_counts=True)
    astray = np.abs(z - (np.bincount(site, z) / count)[site]) > FAR
    confirmed = (count > 1) & (np.bincount(site, ~wild | astray) == 0)
    return np.asarray(wild & ~confirmed[site])


def _sd(candidate: Candidate, points: Points) -> Array | float:
    sd: Array | float = candidate.weights.noise
    if points.weight is not None:
        sd = sd / (candidate.working.sample.typical_error * points.weight)
    if shape := candidate.model.noise.shape:
        sd = sd * sd_at(shape, candidate.model.warped(points.x))
    return sd


def _scores(sample: Sample, candidate: Candidate, points: Points, fitted: Array) -> Scores:
    model, weights, sd = candidate.model, candidate.weights, _sd(candidate, points)
    response = model.response
    assert isinstance(response, Scaled)
    matrix = model.matrix(points.x)
    leverage = 0.0 if model.noise.correlation else (row_norms(matrix @ weights.root) / sd) ** 2
    free, residual = np.maximum(1 - leverage, 1e-6), response.scale(points.y) - matrix @ weights.mean
    sigma = sd * np.sqrt(np.where(fitted, 1 / free, 1 + leverage))
    log_jacobian = log_jacobians(sample, response, points.y)
    wild = np.exp(log_wild_density(sample, points.y) - log_jacobian + np.log(sigma))
    return Scores(np.where(fitted, residual / free, residual) / sigma, wild + 1e-300)
