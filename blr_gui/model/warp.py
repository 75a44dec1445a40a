"""A scale on which bunched or long-tailed x lie more evenly. Only the model sees it; the axes stay."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.basis import Domain


@dataclass(frozen=True)
class Warp:
    """Straight within `scale` of the centre, and logarithmic beyond."""

    centre: float
    scale: float
    column: int = 0
    evens: float = field(default=0.0, compare=False)  # how much of x's unevenness it takes away, 0 to 1

    def __call__(self, x: Any) -> Any:
        return np.arcsinh((x - self.centre) / self.scale)

    def inverse(self, warped: Array) -> Array:
        return np.asarray(self.centre + self.scale * np.sinh(warped))

    def of(self, domain: Domain) -> Domain:
        return Domain(float(self(domain.low)), float(self(domain.high)))
