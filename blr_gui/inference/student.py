"""The one kind of answer: a multivariate Student-t over the weights, Gaussian where `dof` is infinite."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import special

from blr_gui.core.arrays import Array
from blr_gui.core.levels import tail_of
from blr_gui.core.memory import Memory


@dataclass(frozen=True, eq=False)
class Draws:
    """Of an equation's parameters, a row each."""

    values: Array
    steps: Array  # from the best values, that the same errors would give if the equation were its tangent
    remember: Memory = field(default_factory=Memory, init=False, repr=False)

    def some(self, count: int, seed: int) -> Array:
        """They repeat if there are too few."""
        return self.values.take(range(seed * count, (seed + 1) * count), axis=0, mode="wrap")


@dataclass(frozen=True, eq=False)
class StudentT:
    mean: Array
    root: Array  # of the scale matrix: lower triangular with a positive diagonal, so it varies continuously
    dof: float
    noise: float  # the sd of a typical point, on the response's scale
    prior_sd: float  # the prior's sd, as given or learnt; infinite for the flat prior
    log_evidence: float  # NaN for the flat prior
    effective_size: float  # how many weights the data determine
    deviation: Array | None = None  # of the typical group: a root of a new group's covariance about it
    drawn: Callable[[], Draws | None] = lambda: None  # an equation's, where its tangent is not enough

    def multiplier(self, level: float | None) -> float:
        """How many sigmas either side of the mean hold this probability."""
        tail = tail_of(level)
        return -float(special.ndtri(tail) if math.isinf(self.dof) else special.stdtrit(self.dof, tail))

    def probability_below(self, z: Array) -> Array:
        return np.asarray(special.ndtr(z) if math.isinf(self.dof) else special.stdtr(self.dof, z))

    def widened(self, factor: float) -> Self:
        return replace(
            self, root=factor * self.root, noise=factor * self.noise, prior_sd=factor * self.prior_sd
        )

    def draw(self, count: int, seed: int = 0) -> Array:
        """(count, weights). The same seed gives draws that glide as the posterior moves."""
        draws: Array = self.mean + _standard_draws(count, len(self.mean), self.dof, seed) @ self.root.T
        return draws


@lru_cache(maxsize=2)
def _standard_draws(count: int, size: int, dof: float, seed: int) -> Array:
    normal, uniform = np.random.default_rng(seed).spawn(2)
    draws: Array = stretches(uniform.random((count, 1)), dof) * normal.standard_normal((count, size))
    return draws


def stretches(uniform: Array, dof: float) -> Array:
    """What turns normal draws into a Student-t's."""
    return (
        np.ones_like(uniform) if math.isinf(dof) else np.asarray(np.sqrt(dof / special.chdtri(dof, uniform)))
    )
