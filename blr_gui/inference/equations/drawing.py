"""Draws of an equation's parameters, by fitting again with the points and the priors jolted by their errors.

For a linear formula that is the posterior exactly. Otherwise it follows the formula's curvature, its bounds
and any other valley, and doesn't depend on how the formula is written (Kitanidis, 1995).
"""

from collections.abc import Sequence

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.core.threads import one_blas_thread
from blr_gui.inference.equations.descent import Descent
from blr_gui.inference.equations.misfit import Misfit
from blr_gui.inference.student import Draws, stretches

MOST, FEWEST = 1000, 128  # draws. Many points need few, since their tangent is nearly right
MOST_IN_DRAG, FEWEST_IN_DRAG = 96, 40
WORK, WORK_IN_DRAG = 60_000, 2_000  # draws times distinct x
PROBES, STRAIGHT = 8, 0.08  # the tangent serves if these draws of it are this near to the curve, in sigmas
ROUNDS, FEWEST_ROUNDS, ROUNDS_IN_DRAG = 40, 6, 2
CONVERGED = 1e-3  # of a squared sigma


@one_blas_thread
@np.errstate(all="ignore")
def draw(
    misfits: Sequence[Misfit],
    values: Array,
    roots: Sequence[Array],
    dof: float,
    starts: Array | None,
    provisional: bool,
) -> list[Draws] | None:
    """For each group, from its best values and its tangent's root. None if the tangent serves."""
    equation, places = misfits[0].equation, sum(len(each.x) for each in misfits)
    work, fewest, most = (WORK_IN_DRAG, FEWEST_IN_DRAG, MOST_IN_DRAG) if provisional else (WORK, FEWEST, MOST)
    count = np.clip(work // places, fewest, most)
    free, own = equation.places(equation.free), len(equation.free) - len(equation.shared)
    # The first few are the same however many there are, so that sample functions glide.
    stretch = stretches(np.random.default_rng(2).random((count, 1)), dof)
    normal = np.random.default_rng(0).standard_normal((count, len(misfits), len(free)))
    normal[:, :, own:] = normal[:, :1, own:]
    steps = np.array([stretch * normal[:, group] @ root.T for group, root in enumerate(roots)])
    linear = np.zeros((len(misfits), count, values.shape[1]))
    linear[:, :, free] = steps
    rows = [each.rows(best[None], equation.free)[0] for each, best in zip(misfits, values, strict=True)]
    if _straight(misfits, values, rows, linear, steps):
        return None
    jolts = _jolts(rows, roots, steps, stretch, own)
    descent = Descent(misfits, jolts, near=provisional)
    best = np.repeat(values[:, None], count, axis=1)
    first, cost = descent.solved(descent.moved(best, steps))
    unmoved = sum(row_norms(jolt + here[0]) ** 2 for jolt, here in zip(jolts, rows, strict=True))
    rounds = (
        ROUNDS_IN_DRAG if provisional else np.clip(ROUNDS * WORK // (count * places), FEWEST_ROUNDS, ROUNDS)
    )
    first = np.where((cost < unmoved)[:, None], first, best)
    found, cost = descent.descend(first, rounds, CONVERGED * (1 + 9 * provisional))
    if starts is not None:
        # Only a start that beats the finished refit is followed, which the same curve's mirror image can't.
        residuals = misfits[0].rows(starts, ())[:, 0]
        costs = row_norms(residuals) ** 2 + 2 * jolts[0] @ residuals.T + row_norms(jolts[0])[:, None] ** 2
        costs = np.nan_to_num(costs, nan=np.inf)
        if (better := costs.min(axis=1) < cost - CONVERGED).any():
            elsewhere = starts[None, costs[better].argmin(axis=1)]
            found[:, better] = Descent(misfits, [jolts[0][better]]).descend(elsewhere, rounds, CONVERGED)[0]
    return [
        Draws(each if misfits[1:] else equation.in_order(each), step)
        for each, step in zip(found, linear, strict=True)
    ]


def _straight(
    misfits: Sequence[Misfit], values: Array, rows: Sequence[Array], linear: Array, steps: Array
) -> bool:
    moved, (low, high) = values[:, None] + linear, misfits[0].equation.limits
    if not ((low <= moved) & (moved <= high)).all():
        return False
    return all(
        row_norms(misfit.rows(at[:PROBES], ())[:, 0] - here[0] + step[:PROBES] @ here[1:]).max() < STRAIGHT
        for misfit, at, here, step in zip(misfits, moved, rows, steps, strict=True)
    )


def _jolts(
    rows: Sequence[Array], roots: Sequence[Array], steps: Array, stretch: Array, own: int
) -> list[Array]:
    """(draws, rows) for each group: white errors, turned so as to move the tangent by these steps."""
    random = np.random.default_rng(1)
    errors = [stretch * random.standard_normal((len(stretch), each.shape[1])) for each in rows]
    axes = [each[1:].T @ root for each, root in zip(rows, roots, strict=True)]  # orthonormal, over all groups
    along = np.array([error @ each for error, each in zip(errors, axes, strict=True)])
    along[:, :, own:] = along[:, :, own:].sum(axis=0)
    return [
        error - shares @ each.T + step @ here[1:]
        for error, shares, each, step, here in zip(errors, along, axes, steps, rows, strict=True)
    ]
