"""Damped Gauss–Newton steps for hundreds of problems at once, where SciPy's optimisers take one at a time.

After each step the linear parameters are solved for exactly (variable projection). Values have the shape
(groups, problems, parameters). Groups have only their shared parameters in common, and a Schur complement
keeps the work linear in their number.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.core.progress import report
from blr_gui.inference.equations.misfit import Misfit
from blr_gui.model.equation import Equation

RIDGE = 1e-14  # of each column's sum of squares
LONGEST_STEP = 2.0  # in the logarithm of a positive parameter
FIRST_DAMPING, EASED, STIFFENED = 1e-4, 0.1, 30.0


@dataclass(frozen=True, eq=False)
class Descent:
    misfits: Sequence[Misfit]  # one for each group
    jolts: Sequence[Array] | None = None  # (problems, rows) for each, added to its residuals
    near: bool = False  # the starts are so good that solving for the linear parameters isn't worth its time

    @property
    def equation(self) -> Equation:
        return self.misfits[0].equation

    @np.errstate(all="ignore")
    def descend(self, values: Array, rounds: int, gain: float, part: float = 0.0) -> tuple[Array, Array]:
        """The values and their sums of squares, once a step takes off less than `gain`, or that `part`."""
        free, active = self.equation.free, np.arange(values.shape[1])
        values = values.copy() if self.near else self.solved(values)[0]
        products, cost = self._products(values, free, active)
        damping = np.full(len(cost), FIRST_DAMPING)
        for done in range(rounds):
            report(done / rounds)
            ridge = self._ridge(values[:, active], products[:, active], cost[active], damping[active])
            step, hoped = self._step(products[:, active], free, ridge)
            hopeful = hoped > gain + part * cost[active]
            if not len(active := active[hopeful]):
                break
            trial = self.moved(values[:, active], step[:, hopeful])
            trial = trial if self.near else self.solved(trial, active)[0]
            new, lower = self._products(trial, free, active)
            short = np.isfinite(lower) & (lower > cost[active] - hoped[hopeful] / 2)
            if short.any() and not self.near:
                trial[:, short] = self._corrected(trial[:, short], new[:, short], lower[short])
                new[:, short], lower[short] = self._products(trial[:, short], free, active[short])
            fall = cost[active] - lower
            better, kept = fall > 0, active[fall > 0]
            values[:, kept], products[:, kept], cost[kept] = trial[:, better], new[:, better], lower[better]
            damping[active] *= np.where(better, EASED, STIFFENED)
            active = active[~better | (fall > gain + part * lower)]
        return values, cost

    @np.errstate(all="ignore")
    def solved(self, values: Array, problems: Array | slice = slice(None)) -> tuple[Array, Array]:
        """With the best linear parameters; and roughly, the sums of squares."""
        linear, values = self.equation.linear, values.copy()
        products, cost = self._products(values, linear, problems)
        step, hoped = self._step(products, linear, 0.0)
        values[:, :, self.equation.places(linear)] += step
        return values, cost - hoped

    @np.errstate(all="ignore")
    def moved(self, values: Array, step: Array) -> Array:
        """By a step in the free parameters, within their bounds. A positive one moves in its logarithm."""
        equation, change = self.equation, np.zeros_like(values)
        change[..., self._free] = step
        factor = np.exp(np.clip(change / values, -LONGEST_STEP, LONGEST_STEP))
        return np.clip(np.where(equation.form.positive, values * factor, values + change), *equation.limits)

    def _corrected(self, values: Array, products: Array, cost: Array) -> Array:
        """A straight step leaves the floor of a valley that bends. A well-damped one drops back onto it."""
        ridge = self._ridge(values, products, cost, np.full(len(cost), FIRST_DAMPING))
        return self.moved(values, self._step(products, self.equation.free, ridge)[0])

    @cached_property
    def _free(self) -> Array:
        return self.equation.places(self.equation.free)

    @cached_property
    def _curved(self) -> Array:
        return np.array([name not in self.equation.linear for name in self.equation.free], bool)

    def _products(
        self, values: Array, names: tuple[str, ...], problems: Array | slice
    ) -> tuple[Array, Array]:
        """And the sums of squares, which are infinite where anything is not finite."""
        products = np.array(
            [
                misfit.products(own, names, self.jolts[group][problems] if self.jolts else None)
                for group, (misfit, own) in enumerate(zip(self.misfits, values, strict=True))
            ]
        )
        sound = np.isfinite(products.sum(axis=(0, 2, 3)))
        products[:, ~sound] = np.eye(1 + len(names))
        return products, np.where(sound, products[:, :, 0, 0].sum(axis=0), np.inf)

    def _ridge(self, values: Array, products: Array, cost: Array, damping: Array) -> Array:
        """Marquardt's, and more where the curve has lost hold of a parameter. One at a bound stays."""
        free, equation = self._free, self.equation
        values, (low, high) = values[:, :, free], equation.limits[:, free]
        own, pull = products.diagonal(axis1=2, axis2=3)[:, :, 1:], products[:, :, 0, 1:].copy()
        if shared := len(equation.shared):
            pull[:, :, -shared:] = pull[:, :, -shared:].sum(axis=0)
        reach = np.abs(values) + (self.misfits[0].sizes * ~equation.form.positive)[free]
        ridge = damping[:, None] * (own + cost[:, None] / len(values) / reach**2) * self._curved
        blocked = np.where(pull > 0, values >= high, values <= low)
        return np.where(blocked, 1e30 * own, np.fmin(ridge, 1e300))

    def _step(self, products: Array, names: tuple[str, ...], ridge: Array | float) -> tuple[Array, Array]:
        """And about how much it would take off each sum of squares."""
        system, own = products[:, :, 1:].copy(), len({*names} - {*self.equation.shared})
        every = np.arange(len(names))
        system[:, :, every, every + 1] += ridge + RIDGE * system[:, :, every, every + 1] + 1e-300
        right, square = system[..., [0, *range(own + 1, len(names) + 1)]], system[..., 1 : own + 1]
        step = _solve(square[:, :, :own], right[:, :, :own])
        if own < len(names):
            left = (right[:, :, own:] - square[:, :, own:] @ step).sum(axis=0)
            common = _solve(left[..., 1:], left[..., :1])
            each = np.broadcast_to(common, (len(step), *common.shape))
            step = np.concatenate([step[..., :1] - step[..., 1:] @ common, each], axis=2)
        return step[..., 0], np.einsum("gnk,gnk->n", step[..., 0], products[:, :, 0, 1:])


def _solve(square: Array, right: Array) -> Array:
    """Scaled to a unit diagonal, so that no parameter's units matter."""
    scale = np.abs(square.diagonal(axis1=-2, axis2=-1))[..., None] ** -0.5
    unit = square * scale * scale.swapaxes(-1, -2) + RIDGE * np.eye(square.shape[-1])
    unit = unit if np.isfinite(unit).all() else np.nan_to_num(unit)
    return np.asarray(scale * np.linalg.solve(unit, right * scale))
