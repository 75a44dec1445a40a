"""How the points scatter about the curve, beyond being independent and alike."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.bases import Spline
from blr_gui.model.basis import Domain, clip

SPLINE = Spline(10)


@dataclass(frozen=True)
class NoiseShape:
    """The noise's sd at x, over its geometric mean: the log variance is a spline, level beyond the data."""

    domain: Domain
    weights: tuple[float, ...]
    log_prior: float = field(default=0.0, compare=False)  # the mass of the shapes that it stands for
    margin: float = 0.0  # of the log variance, in the weights: a new point's allowance for doubt in the shape

    def at(self, x: Array) -> Array:
        inside = clip(x, self.domain.low, self.domain.high)
        return np.asarray(np.exp(np.array(self.weights) @ SPLINE.values(inside, self.domain) / 2))


@dataclass(frozen=True)
class Correlation:
    """Errors a distance d apart have the correlation share · exp(−d / length)."""

    length: float
    share: float
    log_prior: float = field(default=0.0, compare=False)  # the mass of the values that it stands for


@dataclass(frozen=True)
class Outliers:
    """Places among the fitted points, packed so that sets of them compare and hash."""

    packed: bytes = field(default=b"", repr=False)

    @classmethod
    def at(cls, places: Array) -> Self:
        return cls(places.astype("<i8").tobytes())

    @property
    def places(self) -> Array:
        """In ascending order."""
        return np.frombuffer(self.packed, "<i8")

    def __len__(self) -> int:
        return len(self.packed) // 8


@dataclass(frozen=True)
class Noise:
    """Its shape and its correlation are along the first predictor."""

    shape: NoiseShape | None = None
    correlation: Correlation | None = None
    outliers: Outliers = field(default_factory=Outliers)
