"""The normal least-squares problem that stands for a model's own.

x is warped, y is scaled and outliers are left out. A count or a yes/no is replaced by the normal that
matches its likelihood near a guess at the curve, again and again until that guess is the fit.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from scipy.special import betaln

from blr_gui.core.arrays import Array
from blr_gui.core.parallel import in_parallel
from blr_gui.core.progress import tracked
from blr_gui.inference.prior import Scaling
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import Sample
from blr_gui.model.model import Model
from blr_gui.model.response import Discrete, Number, Scaled

T = TypeVar("T")

WILD, TAME = 1.0, 49.0  # the rate of outliers has a beta prior, as if 1 of 50 earlier points had been wild
KEPT = 2  # versions of a large batch, each as large as itself
NODES = 2**14  # at which a curve is worked out, for many points to be interpolated between
LONGEST_STEP = 2.0  # of the guess, in logs or log odds; Newton's method can overshoot
SURE = 25.0  # log odds, or a log rate below 1, past which a point's weight would vanish
MOST_PASSES = 60


@dataclass(frozen=True, eq=False)
class Working:
    sample: Sample
    log_jacobian: float  # what its evidence lacks of that of all the points, in y's own units
    guess: tuple[Array, ...] | None = None  # of f in each batch, if y is discrete; the noise is then 1
    constant: bool = False  # every discrete y is the same, so a flat intercept would have no mode

    @property
    def scaling(self) -> Scaling:
        if self.guess is not None:
            return Scaling(0.0, 1.0)
        return Scaling(self.sample.y_mean, self.sample.y_sd or abs(self.sample.y_mean) or 1.0)


def working(sample: Sample, model: Model) -> Working:
    """For a discrete y, at a guess from each point alone."""
    response, outliers = model.response, model.noise.outliers
    if isinstance(response, Discrete):
        return linearised(sample, model, tuple(response.guess(batch.y) for batch in sample.batches))
    assert isinstance(response, Scaled)
    if isinstance(response, Number) and not model.warps and not outliers:
        return Working(sample, 0.0)
    key = response, model.warps, outliers
    return sample.remember(
        "working", key, lambda: _scaled(sample, model, response), 12 if sample.small else KEPT
    )


def _scaled(sample: Sample, model: Model, response: Scaled) -> Working:
    limits = _interior(sample, response)

    def convert(batch: Points, wild: Array) -> tuple[Points, float]:
        tame = batch[np.delete(np.arange(len(batch)), wild)] if len(wild) else batch
        if isinstance(response, Number) and not model.warps:
            return tame, 0.0
        log_jacobian = float(response.log_jacobian(np.clip(tame.y, *limits)).sum())
        return Points(model.warped(tame.x), response.scale(tame.y), tame.weight, tame.group), log_jacobian

    places, batches, log_jacobian = model.noise.outliers.places, [], 0.0
    for start, batch in tracked(list(zip(sample.starts, sample.batches, strict=True))):
        wild = places[slice(*np.searchsorted(places, [start, start + len(batch)]))] - start
        key = response, model.warps, limits, wild.tobytes()
        points, own = batch.memory("scaled", key, partial(convert, batch, wild), KEPT)
        batches.append(points)
        log_jacobian += own + (log_wild_density(sample, batch.y[wild]).sum() if len(wild) else 0)
    scaled = Sample(batches, sample.predictors)
    if count := sample.count - scaled.count:
        log_jacobian += betaln(WILD + count, TAME + scaled.count) - betaln(WILD, TAME)
    return Working(scaled, float(log_jacobian))


def log_jacobians(sample: Sample, response: Scaled, y: Array) -> Array:
    """Of the response's scale, at some of the sample's y."""
    return response.log_jacobian(np.clip(y, *_interior(sample, response)))


def _interior(sample: Sample, response: Scaled) -> tuple[float, float]:
    """On a bound the Jacobian is infinite, so y counts there as half way to the nearest value inside."""
    low, high = response.low, response.high
    if low < sample.y_low and sample.y_high < high:
        return low, high

    def nearest(y: Array) -> tuple[float, float]:
        return y[y > low].min(initial=math.inf), y[y < high].max(initial=-math.inf)

    ends = [batch.memory("nearest", response, partial(nearest, batch.y)) for batch in sample.batches]
    lowest, highest = min((a for a, _ in ends), default=1.0), max((b for _, b in ends), default=0.0)
    return (low + min(lowest, high, 1e300)) / 2, (high + max(highest, low)) / 2


def log_wild_density(sample: Sample, y: Array) -> Array:
    """An outlier comes from a Cauchy distribution as wide as y."""
    low, middle, high = sample.remember(
        "deciles", (), lambda: np.quantile(sample.pilot.whole.y, [0.1, 0.5, 0.9])
    )
    width = (high - low) / 2 or sample.y_sd or 1.0
    return np.asarray(-2 * np.log(np.hypot(1, (y - middle) / width)) - np.log(np.pi * width))


def groups_curve(points: Points, model: Model, weights: Array) -> Array:
    """f at each point, from its group's row of the weights."""
    parts = (points[start : start + NODES] for start in range(0, len(points), NODES))
    return np.concatenate([np.einsum("np,np->n", model.matrix(p.x), weights[p.codes]) for p in parts])


def curve_at(sample: Sample, model: Model, weights: Array) -> Iterator[Array]:
    """f at each batch's points. Among very many on one predictor it is interpolated, so nearly right.

    With groups, the weights have a row for each.
    """
    if weights.ndim == 2:
        yield from (groups_curve(batch, model, weights) for batch in tracked(sample.batches))
        return
    if sample.predictors > 1 or sample.count <= 4 * NODES or not sample.x_low < sample.x_high:
        for batch in tracked(sample.batches):
            rows = np.array_split(batch.x, math.ceil(len(batch) / (2 * NODES)))
            yield np.concatenate([*in_parallel(partial(model.curve, weights=weights), rows)])
        return
    low, high = model.warped(np.array([sample.x_low, sample.x_high]))[:, 0]
    nodes = np.linspace(low, high, NODES + 1)[:, None]
    curve = np.concatenate([model.design.matrix(part) @ weights for part in np.array_split(nodes, 4)])
    rise = np.diff(curve, append=curve[-1])
    for batch in tracked(sample.batches):
        position = (model.warped(batch.x)[:, 0] - low) * (NODES / (high - low))
        node = position.astype(np.intp)
        position -= node
        yield curve.take(node) + rise.take(node) * position


def linearised(sample: Sample, model: Model, guess: tuple[Array, ...]) -> Working:
    """Points whose normal likelihood has the slope and the curvature of a discrete y's, at this f."""
    response, batches, log_jacobian = model.response, [], 0.0
    assert isinstance(response, Discrete)
    for batch, f in tracked(list(zip(sample.batches, guess, strict=True))):
        sd, slope = np.sqrt(response.variance(f)), response.slope(f)
        score = (batch.y - response.mean(f, 0)) / sd
        batches.append(Points(model.warped(batch.x), f + score * sd / slope, slope / sd, batch.group))
        log_jacobian += np.sum(
            response.log_probability(batch.y, f) + score**2 / 2 + math.log(2 * math.pi) / 2
        )
    return Working(Sample(batches, sample.predictors, unit=1.0), float(log_jacobian), guess, not sample.y_sd)


def reweighted(
    sample: Sample, start: Working, solve: Callable[[Working], tuple[Model, Array, T]], tolerance: float
) -> T:
    """What `solve` gives, beside a model and its weights, once the curve moves under `tolerance` sigmas."""
    problem = start
    for _ in range(MOST_PASSES):
        model, weights, solved = solve(problem)
        if problem.guess is None:
            break
        parts = zip(curve_at(sample, model, weights), problem.guess, strict=True)
        steps = [np.clip(guessed(model, f) - old, -LONGEST_STEP, LONGEST_STEP) for f, old in parts]
        moved = sum(
            np.sum((step * b.weight) ** 2) for step, b in zip(steps, problem.sample.batches, strict=True)
        )
        if moved < tolerance**2:
            break
        problem = linearised(sample, model, tuple(map(np.add, problem.guess, steps)))
    return solved


def guessed(model: Model, f: Array) -> Array:
    return np.clip(f, -SURE, SURE if model.response.high < math.inf else None)


def restarted(sample: Sample, model: Model, weights: Array, other: Model | None = None) -> Working:
    """The working problem of `other`, or of the model itself, with this model's curve as its guess."""
    other = other or model
    if isinstance(model.response, Discrete) and type(other.response) is type(model.response):
        return linearised(sample, other, tuple(guessed(model, f) for f in curve_at(sample, model, weights)))
    return working(sample, other)
