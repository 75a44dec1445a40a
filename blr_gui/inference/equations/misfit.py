"""How far an equation is from its points and its priors, for many values of its parameters at once."""

import math
from dataclasses import dataclass

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.inference.equations.observed import Observed
from blr_gui.inference.prior import Scaling
from blr_gui.model.basis import Domain
from blr_gui.model.equation import Equation

AT_ONCE = 150_000  # numbers, which suits the CPU's cache
ANCHORS = (np.arange(40) + 0.5) / 40  # parts of the domain, where the prior holds a curve with few points


@dataclass(frozen=True, eq=False)
class Misfit:
    """Its rows are in sigmas: the points', then any that hold the curve level, then the priors'."""

    equation: Equation
    domain: Domain
    observed: Observed
    y: Scaling
    noise: float
    prior_sd: float = math.inf  # of the curve about y's level
    groups: int = 1  # each has this part of a shared parameter's prior

    @property
    def sparse(self) -> bool:
        """Whether there are fewer distinct x than parameters that they must settle."""
        return len(self.observed.x) < len(self.equation.free) - len(self.priors[0]) * (self.groups == 1)

    @cached_property
    def reference(self) -> tuple[Array, Array]:
        """The x over which a curve's size is measured, and the root of the weight of each."""
        if not self.anchored:
            return self.observed.x, np.sqrt(self.observed.mass / self.observed.mass.sum())
        x = self.domain.low + self.domain.width * ANCHORS
        with np.errstate(all="ignore"):  # the domain of a few points may reach where the formula has no value
            defined = ~np.isnan(self.equation.evaluate(self.equation.formula_x(x), self.sizes[None])[0, 0])
        x = x[defined] if defined.any() else x
        return x, np.full(len(x), len(x) ** -0.5)

    @property
    def anchored(self) -> bool:
        return not len(self.observed.x) or (self.sparse and self.prior_sd < math.inf)

    @cached_property
    def x(self) -> Array:
        """The formula's."""
        x = np.append(self.observed.x, self.reference[0]) if self.anchored else self.observed.x
        with np.errstate(invalid="ignore"):
            return np.asarray(self.equation.formula_x(x))

    @cached_property
    def priors(self) -> tuple[Array, Array, Array]:
        """The places, means and sds of the parameters that have one."""
        equation = self.equation
        given = [
            (
                equation.form.names.index(each.name),
                each.prior[0],
                each.prior[1] * self.groups ** (each.shared / 2),
            )
            for each in equation.constraints
            if each.prior and each.fixed is None
        ]
        places, means, sds = np.reshape(given, (-1, 3)).T
        return places.astype(np.intp), means, sds

    @cached_property
    def sizes(self) -> Array:
        """Of each parameter, roughly."""
        return self.equation.sizes(self.domain, self.y.level, self.y.scale)

    def rows(self, values: Array, slopes: tuple[str, ...]) -> Array:
        """(len(values), 1 + slopes, rows): the residuals, and then the curve's slope in these parameters."""
        found, observed = self.equation.evaluate(self.x, values, slopes), self.observed
        rows = observed.whiten(found[:, :, : len(observed.x)])
        rows[:, 0] = observed.target - rows[:, 0]
        rows *= 1 / self.noise
        parts, (places, means, sds) = [rows], self.priors
        if self.prior_sd < math.inf:
            level = found[:, :, -len(self.reference[0]) :].copy()
            level[:, 0] = self.y.level - level[:, 0]
            parts.append(level * (self.reference[1] / self.prior_sd))
        if len(places):
            own = np.zeros((len(values), 1 + len(slopes), len(places)))
            own[:, 0], own[:, 1:] = means - values[:, places], self.equation.places(slopes)[:, None] == places
            parts.append(own / sds)
        return np.concatenate(parts, axis=2) if parts[1:] else rows

    def products(self, values: Array, slopes: tuple[str, ...], jolts: Array | None = None) -> Array:
        """(len(values), 1 + slopes, 1 + slopes): those of the rows. `jolts` are added to the residuals."""
        products = np.empty((len(values), 1 + len(slopes), 1 + len(slopes)))
        length = max(AT_ONCE // (len(self.x) * (2 + len(slopes))), 1)
        for part in (slice(start, start + length) for start in range(0, len(values), length)):
            rows = self.rows(values[part], slopes)
            if jolts is not None:
                rows[:, 0] += jolts[part]
            products[part] = rows @ rows.transpose(0, 2, 1)
        return products
