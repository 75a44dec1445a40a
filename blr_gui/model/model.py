"""A model is a value: a response, terms, and the noise. α and β are left to be given or learnt."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.bases import Unwarped
from blr_gui.model.design import Design
from blr_gui.model.noise import Noise
from blr_gui.model.response import Number, Response
from blr_gui.model.tabular import Stretched
from blr_gui.model.warp import Warp


@dataclass(frozen=True)
class Model:
    """Its terms and its noise are laid out on warped x."""

    design: Design
    response: Response = field(default_factory=Number)
    noise: Noise = field(default_factory=Noise)
    warps: tuple[Warp, ...] = ()
    variances: tuple[float, ...] = ()  # each term's part of the prior's; by default, equal parts
    log_ratio: float | None = None  # of the prior's variance to the noise's, where the search settled it

    def __post_init__(self) -> None:
        if len(self.variances) != (count := len(self.design.terms)):
            object.__setattr__(self, "variances", (1 / count,) * count)

    @property
    def departures(self) -> dict[str, int]:
        """How many it has of each thing that the textbook's model lacks."""
        return {
            "warp": len(self.warps) + len(self.stretched),
            "interact": len(self.design.pairs),
            "features": sum(basis.local and not basis.placed for basis in self.design.bases),
            "robust": len(self.noise.outliers),
            "varying": bool(self.noise.shape),
            "correlated": bool(self.noise.correlation),
        }

    @property
    def stretched(self) -> list[int]:
        """The predictors of a table that have a stretched term."""
        return sorted(
            {factor.column for factor in self.design.factors if isinstance(factor.basis, Stretched)}
        )

    def with_noise(self, **changes: Any) -> Self:
        return replace(self, noise=replace(self.noise, **changes))

    def warp(self, column: int = 0) -> Warp | None:
        return next((warp for warp in self.warps if warp.column == column), None)

    def warped(self, x: Array) -> Array:
        """x has shape (n, predictors)."""
        x = x.astype(float) if self.warps else x
        for warp in self.warps:
            x[:, warp.column] = warp(x[:, warp.column])
        return x

    def relative_noise(self, x: Array) -> Array:
        """A new point's sd at x, over a typical point's."""
        shape = self.noise.shape
        return shape.at(self.warped(x)) if shape else np.ones(len(x))

    def to_user(self) -> Array:
        """(size, size): from weights to the coefficients that users see. A line's slope is in x itself."""
        change = self.design.to_user()
        for term, block in self.design.blocks():
            if type(term.basis) is Unwarped and (warp := self.warp(term.column)):
                slope = 1 / (warp.scale * term.basis.constants(term.domain)["reach"])
                change[block, block], change[0, block] = slope, -warp.centre * slope
        return change

    def matrix(self, x: Array) -> Array:
        return self.design.matrix(self.warped(x))

    def curve(self, x: Array, weights: Array) -> Array:
        """f, the sum of the terms."""
        return self.design.curve(self.warped(x), weights)
