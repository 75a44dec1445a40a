"""An equation as a linear problem at its best values: the parameters' covariance, and the evidence."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.inference.equations.misfit import Misfit
from blr_gui.inference.rows import triangle
from blr_gui.inference.solver import LOG_RATIOS, log_density, log_half_cauchy

FLOOR = 1e-11  # of a slope's size: the least by which it is taken to differ from the others


class Tangent:
    """It is factored with each group's own parameters first."""

    def __init__(self, misfits: Sequence[Misfit], values: Array) -> None:
        equation = misfits[0].equation
        self.misfits, self.values, self.own = misfits, values, len(equation.free) - len(equation.shared)
        self.rows = [
            each.rows(own[None], equation.free)[0] for each, own in zip(misfits, values, strict=True)
        ]
        self.seen = [
            rows[:, : len(each.observed.target)] for each, rows in zip(misfits, self.rows, strict=True)
        ]
        scatter = sum(each.observed.scatter / each.noise**2 for each in misfits)
        self.squares = scatter + sum(
            float(rows[0] @ rows[0]) for rows in self.seen
        )  # of the points, in sigmas

    def _factors(self, slopes: Sequence[Array], unit: float) -> list[Array]:
        """A parameter that has lost all hold on the curve is left vague, and not infinite."""
        free, factors = self.misfits[0].equation.places(self.misfits[0].equation.free), []
        for each, misfit, values in zip(slopes, self.misfits, self.values, strict=True):
            floor = FLOOR * (
                np.abs(each).max(axis=1, initial=0) + unit / (np.abs(values) + misfit.sizes)[free]
            )
            factors.append(triangle(np.vstack([each.T, np.diag(floor)])) if len(free) else np.empty((0, 0)))
        if self.own < len(free):
            common = triangle(np.vstack([r[self.own :, self.own :] for r in factors]))
            for r in factors:
                r[self.own :, self.own :] = common
        return factors

    def _log_size(self, factors: Sequence[Array]) -> float:
        sizes = np.log(np.abs([r.diagonal() for r in factors]))
        return float(sizes[:, : self.own].sum() + sizes[0, self.own :].sum())

    @cached_property
    def factors(self) -> list[Array]:
        first = self.misfits[0]
        return self._factors([rows[1:] for rows in self.rows], first.y.scale / first.noise)

    @cached_property
    def roots(self) -> list[Array]:
        """Of each group's free parameters. Its last columns are what groups have in common."""
        return [solve_triangular(r, np.eye(len(r)), check_finite=False) for r in self.factors]

    @property
    def determined(self) -> float:
        """How many parameters the points settle, and not the priors."""
        return sum(
            float(np.square(rows[1:].T @ root).sum())
            for rows, root in zip(self.seen, self.roots, strict=True)
        )

    def log_evidence(self, count: int, dof: float) -> float:
        """By Laplace's method. Each way in which the curve can move has the prior of a normal as wide as y.

        That doesn't depend on how the formula is written. A parameter's own prior counts in its place.
        """
        first, priors = self.misfits[0], []
        width = first.prior_sd if first.prior_sd < math.inf else first.y.scale
        for misfit, values in zip(self.misfits, self.values, strict=True):
            equation, (x, weight), (places, _, sds) = misfit.equation, misfit.reference, misfit.priors
            said = equation.places(equation.free)[:, None] == places
            slopes = (
                equation.evaluate(equation.formula_x(x), values[None], equation.free)[0, 1:] * weight / width
            )
            priors.append(np.hstack([slopes * ~said.any(axis=1, keepdims=True), said / sds]))
        occam = self._log_size(self._factors(priors, 1.0)) - self._log_size(self.factors)
        beyond = sum(
            float(rows[0, seen.shape[1] :] @ rows[0, seen.shape[1] :])
            for rows, seen in zip(self.rows, self.seen, strict=True)
        )
        volume = sum(
            each.observed.log_volume - each.observed.mass.sum() * math.log(each.noise)
            for each in self.misfits
        )
        if math.isinf(dof):
            return occam + volume - beyond / 2 + log_density(self.squares, count, 1.0)
        rest = (count - dof) * math.log(2 * math.pi) / 2
        return occam + volume - beyond / 2 + log_density(max(self.squares, dof / 2), dof, None) - rest


def for_learning_alpha(directions: int, count: int, ratio: float) -> float:
    """What the evidence loses if the prior's width is unknown, as a basis's is, and not y's own spread.

    Without it a formula would outrank the same curve as a basis. `ratio` is y's spread over the noise.
    """
    given = min(2 * math.log(ratio), LOG_RATIOS[-1])
    widths, blur = np.exp(LOG_RATIOS) + 1 / count, math.exp(given) + 1 / count
    log_mass = -max(directions, 0) * np.log(widths / blur) / 2 - max(math.expm1(given), 0) / widths / 2
    step = LOG_RATIOS[1] - LOG_RATIOS[0]
    return float(np.logaddexp.reduce(log_mass + log_half_cauchy(LOG_RATIOS)) + math.log(step))
