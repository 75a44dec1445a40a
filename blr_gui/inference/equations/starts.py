"""The search for an equation's parameters, from nothing but its formula and the points."""

import math
from dataclasses import replace

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.wording import listed
from blr_gui.inference.equations.descent import Descent
from blr_gui.inference.equations.misfit import Misfit
from blr_gui.inference.prior import Scaling
from blr_gui.model.equation import PLAIN

MEANS, MOST_MEANS = 48, 400  # of neighbouring points that the search is made on, for each parameter
TRIALS, FOLLOWED, STEPS = 200, 5, 12  # in a round, for each parameter that isn't linear
MOST_COUNTED = 5  # of those parameters; any more add rounds, and don't lengthen them
MOST_ROUNDS = 40
SPREAD = 1.2  # the sd of a trial's logarithm about its likely size
KEPT = 48  # of the best trials, for draws to start from
ALIKE = 1e-3  # sums of squares that differ by less than this part are one minimum
BETWEEN = np.array([[0.236], [0.618]])  # parts of the way from a point to the next, in step with no alias
NIL = 1e-13  # a singular value, among slopes of unit size


@np.errstate(all="ignore")
def find_starts(misfit: Misfit) -> tuple[Array, Array]:
    """The bottoms of the valleys that were found, the deepest first; and some good trials. A row holds one.

    Some rounds try all the parameters at random. Those between draw again a few of the best fits' own,
    which moves a peak that was wasted to where one is missing.
    """
    rough, random = _rough(misfit), np.random.default_rng(0)
    equation, descent = rough.equation, Descent([rough])
    curved = equation.places(
        [name for name in equation.form.names if name in {*equation.free} - {*equation.linear}]
    )
    idle, effort = 0, min(len(curved), MOST_COUNTED)

    def follow(trials: Array) -> tuple[Array, Array, Array]:
        [trials], cost = descent.solved(trials[None])
        trials = trials[np.argsort(cost)[: np.isfinite(cost).sum()]]
        [ends], cost = descent.descend(
            trials[None, : FOLLOWED * effort + 1], STEPS * effort + 1, 0.0, ALIKE / 30
        )
        return trials[:KEPT], ends, cost

    first = _trials(rough, TRIALS * effort + 1, random, _heights(rough))
    good, ends, cost = follow(first)
    if not len(good):
        raise never_finite(rough, first)
    _require_identifiable(rough, good)
    one_valley = cost.max() < cost.min() * (1 + ALIKE)
    for _ in range(0 if one_valley else MOST_ROUNDS):
        ends, cost = _distinct(rough, ends, cost, curved)
        if idle >= 2 * (effort - 1) or not len(ends):
            break
        if idle % 2:
            trials = _trials(rough, len(first), random, _heights(rough))
        else:
            fresh = _trials(rough, len(first), random, _heights(rough, ends[0]))
            trials = _crossed(random.choice(ends[:3], len(first)), fresh, curved, random)
        _, more, lower = follow(trials)
        idle = 0 if lower.min(initial=math.inf) < cost[0] * (1 - ALIKE) else idle + 1
        ends, cost = np.vstack([ends, more]), np.append(cost, lower)
    valleys = _distinct(rough, ends, cost, curved)[0][:FOLLOWED]
    return equation.in_order(valleys if len(valleys) else good[:1]), equation.in_order(good)


def never_finite(misfit: Misfit, values: Array) -> InputError:
    """The refusal where none of these values serves."""
    equation = misfit.equation
    failing = ~np.isfinite(equation.evaluate(misfit.x, values)[:, 0])
    x = np.append(misfit.observed.x, misfit.reference[0] if misfit.anchored else [])
    x = equation.axes[0].untransform(x[failing.all(axis=0)])
    lacks = "is not above 0, as log y needs," if equation.axes[1].log else "has no finite value"
    where = "at any x" if len(x) == len(misfit.x) else f"at x = {x[0]:.6g}" if len(x) else "at some x"
    return InputError(f"The formula {lacks} {where}, whatever values are tried for its parameters.")


def _rough(misfit: Misfit) -> Misfit:
    """On fewer points, and on y's own scale, where more parameters are linear."""
    equation, (level, scale) = misfit.equation, misfit.y
    observed = misfit.observed.thinned(min(MEANS * len(equation.form.names), MOST_MEANS))
    if not (axis := equation.axes[1]).log:
        return replace(misfit, observed=observed)
    logs = [each.y / each.mix[:, 0] for each in observed.parts]
    parts = tuple(
        replace(each, mix=(mix := each.mix / axis.stretch(y)[:, None]), y=mix[:, 0] * axis.from_log(y))
        for each, y in zip(observed.parts, logs, strict=True)
    )
    plain, stretch = replace(equation, axes=(equation.axes[0], PLAIN)), float(axis.stretch(level))
    y = Scaling(float(axis.from_log(level)), stretch * scale)
    return replace(
        misfit,
        equation=plain,
        observed=replace(observed, parts=parts),
        y=y,
        prior_sd=misfit.prior_sd * stretch,
    )


def _heights(misfit: Misfit, values: Array | None = None) -> Array:
    """How far each point stands out: from the curve of these values, or else from the median."""
    if misfit.anchored:
        return np.ones(len(misfit.x))
    if values is not None:
        return np.asarray(misfit.rows(values[None], ())[0, 0, : len(misfit.x)])
    [points] = misfit.observed.parts
    return np.asarray((y := points.y[:, 0] / points.mix[:, 0, 0]) - np.median(y))


def _trials(misfit: Misfit, count: int, random: np.random.Generator, heights: Array) -> Array:
    """Each parameter at the size that its units suggest, for any length of x from its step to its span.

    One that is added to x is as often a place among the points, and likelier where they stand out.
    """
    equation, form, x = misfit.equation, misfit.equation.form, np.nan_to_num(misfit.x)
    shape, lengths = (
        (count, len(form.names)),
        np.abs(np.r_[x, np.median(np.diff(np.unique(x)) if np.ptp(x) else x)]),
    )
    lengths = np.log(lengths[lengths > 0] if lengths.any() else np.ones(1))
    length = np.exp(random.uniform(lengths.min(), lengths.max() + 1, shape))
    values = form.sizes.at(length, math.hypot(*misfit.y)) * np.exp(random.normal(0, SPREAD, shape))
    odds = (heights / (np.abs(heights).max() or 1)) ** 2 + 1e-9
    rows = random.choice(len(x), shape, p=(odds / odds.sum() + 1 / len(x)) / 2)
    places = x[rows] + random.uniform(-0.5, 0.5, shape) * (np.gradient(x)[rows] if len(x) > 1 else 1)
    values = np.where(
        form.sizes.places & (random.random(shape) < np.where(form.positive, 0.3, 0.7)), places, values
    )
    values = np.where(form.positive, np.abs(values), values * random.choice([1, 1, -1], shape))
    low, high = equation.limits
    within = np.where(np.isfinite(high - low), low + (high - low) * random.random(shape), np.nan)
    beside = np.where(np.isfinite(low), low + np.abs(values), high - np.abs(values))
    values = np.where((values < low) | (values > high), np.where(np.isnan(within), beside, within), values)
    values[:, equation.places(equation.linear)] = 0
    for place, mean, sd in zip(*misfit.priors, strict=True):
        values[::2, place] = np.clip(random.normal(mean, sd, count), low[place], high[place])[::2]
    for each in equation.constraints:
        if each.fixed is not None:
            values[:, form.names.index(each.name)] = each.fixed
    return values


def _crossed(best: Array, fresh: Array, curved: Array, random: np.random.Generator) -> Array:
    """Each row of `best`, with up to three fresh values that stand side by side in the formula."""
    changed = curved[(random.integers(len(curved), size=(len(best), 1)) + np.arange(3)) % len(curved)]
    changed = np.where(random.random(changed.shape) < [1, 0.7, 0.3], changed, changed[:, :1])
    np.put_along_axis(best, changed, np.take_along_axis(fresh, changed, axis=1), axis=1)
    return best


def _distinct(misfit: Misfit, values: Array, cost: Array, curved: Array) -> tuple[Array, Array]:
    """One for each depth of valley, the deepest first.

    Several values may fit alike. Those with the calmest curve between the points are kept, which rules out a
    wave's aliases; then those with the fewest negatives, and the smallest first ones, so that groups agree.
    """
    order = np.argsort(cost)[: np.isfinite(cost).sum()]
    values, cost = values[order], cost[order]
    new = np.diff(cost, prepend=-1) > ALIKE * cost
    sizes = np.round(4 * np.log(np.abs(values[:, curved])))
    x = np.sort(np.append(misfit.x, misfit.x[:-1] + np.diff(misfit.x) * BETWEEN))
    travel = np.round(4 * np.log(np.abs(np.diff(misfit.equation.evaluate(x, values)[:, 0])).sum(axis=1)))
    plainest = np.lexsort([*sizes.T[::-1], (values < 0).sum(axis=1), travel, np.cumsum(new)])
    return values[plainest[new]], cost[new]


def _require_identifiable(misfit: Misfit, trials: Array) -> None:
    """Refuse a formula in which some parameters can make up for others at every x, whatever their values.

    It is tried near the points, and also with everything of size 1, where rounding can't imitate that.
    """
    equation, random = misfit.equation, np.random.default_rng(0)
    names = tuple(name for name in equation.free if not equation.constraint(name).prior)
    if not names:
        return
    near, plain = trials[:: -1 - len(trials) // 6].copy(), random.uniform(0.5, 1.5, (6, trials.shape[1]))
    linear = equation.places(equation.linear)
    near[:, linear] += (misfit.sizes * plain)[: len(near), linear]
    plain = np.where(np.isin(equation.form.names, equation.free), plain, trials[0])
    x = random.random(4 * len(names))
    least, direction = math.inf, np.ones(len(names))
    for at, values in (
        (0.1 + 2 * x, plain),
        (equation.formula_x(misfit.domain.low + misfit.domain.width * x), near),
    ):
        found = equation.evaluate(at, values, names)
        slopes = found[:, 1:] * np.isfinite(found[:, :1])
        _, sizes, turns = np.linalg.svd(
            (slopes / (np.abs(slopes).max(axis=2, keepdims=True) + 1e-300)).swapaxes(1, 2), False
        )
        if sizes[:, -1].max() > NIL:
            return
        nil = sizes <= NIL
        if nil.sum(axis=1).min() < least:
            least, best = nil.sum(axis=1).min(), nil.sum(axis=1).argmin()
            direction = np.abs(turns[best, nil[best]]).max(axis=0)
    *others, last = (name for name, share in zip(names, direction, strict=True) if share > 1e-6)
    if not others:
        raise InputError(f"{last} is not identifiable: it has no effect on the curve. Take it out.")
    raise InputError(
        f"The parameters {listed(others, most=30)} and {last} are not identifiable: a change in one can be "
        "made up by the rest, so no data could tell them apart. Put a number in the place of one."
    )
