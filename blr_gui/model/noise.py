"""How the points scatter about the curve, beyond being independent and alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.bases import Spline
from blr_gui.model.basis import clip
from blr_gui.model.design import Term

SPLINE = Spline(10)


@dataclass(frozen=True)
class NoiseShape:
    """The sd at x, over its geometric mean. The log variance is a sum of terms, level beyond the data."""

    terms: tuple[Term, ...]  # along a curve, SPLINE alone
    weights: tuple[float, ...]
    log_prior: float = field(default=0.0, compare=False)  # the mass of the shapes that it stands for
    margin: float = 0.0  # of the log variance, already added: a new point's allowance for doubt in the shape
    level: float = 0.0

    @property
    def along_curve(self) -> bool:
        return self.terms[0].basis == SPLINE

    def matrix(self, x: Array) -> Array:
        """(weights, n) from x of shape (n, predictors)."""
        return np.vstack([term.values(inside) for term, inside in self._within(x)])

    def at(self, x: Array) -> Array:
        weights = np.split(np.array(self.weights), np.cumsum([term.size for term in self.terms]))
        parts = (
            term.curve(inside, own) for (term, inside), own in zip(self._within(x), weights, strict=False)
        )
        return np.asarray(np.exp(sum(parts, self.level) / 2))

    def _within(self, x: Array) -> Iterator[tuple[Term, Array]]:
        for term in self.terms:
            yield Term(term.basis, term.domain), clip(x[:, [term.column]], term.domain.low, term.domain.high)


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
    """Its correlation is along the first predictor."""

    shape: NoiseShape | None = None
    correlation: Correlation | None = None
    outliers: Outliers = field(default_factory=Outliers)
