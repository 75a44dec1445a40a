"""The bases that tables need: for categories, blank cells, long tails and interactions."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.bases import Spline
from blr_gui.model.basis import MAX_WEIGHTS, Basis, Domain, Parameter, declare
from blr_gui.model.warp import Warp


@dataclass(frozen=True)
class Category(Basis):
    """An indicator for each value of a text column, whose x is the value's number."""

    name, title = "category", "Categories"
    technical = "a level for each category"
    help = "One level for each value of a text column."
    spans_constant = True
    count: int = declare(2, Parameter("Count", "How many values the column has.", (1, MAX_WEIGHTS)))

    @property
    def size(self) -> int:
        return self.count

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {"k": np.arange(float(self.count))}

    @staticmethod
    def function(x: Any, k: Any) -> Any:
        return np.maximum(1 - np.abs(np.floor(x + 0.5) - k), 0)

    def values(self, x: Array, domain: Domain) -> Array:
        return np.asarray(np.floor(x + 0.5) == np.arange(self.count)[:, None], float)

    def curve(self, x: Array, domain: Domain, weights: Array) -> Array:
        return np.asarray(np.r_[0, weights, 0].take(np.floor(x + 1.5).astype(np.intp), mode="clip"))

    def usual(self, domain: Domain) -> float:
        return -1.0  # none of them

    def resolution(self, domain: Domain) -> float:
        return 1e-3  # the functions jump


@dataclass(frozen=True)
class Blank(Basis):
    """An indicator that x is missing. The predictor's other terms then see its median."""

    name, title = "blank", "Blank cells"
    technical = "an indicator of missing values"
    help = "A level for the rows in which this predictor is missing."

    @property
    def size(self) -> int:
        return 1

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {"height": np.ones(1)}

    @staticmethod
    def function(x: Any, height: Any) -> Any:
        return np.isnan(x) * height

    def usual(self, domain: Domain) -> float:
        return math.nan

    def labels(self, x: str) -> list[str]:
        return [f"{x} is blank"]


@dataclass(frozen=True)
class Slope(Basis):
    """A line through zero at the median, so that a product of it leaves the other terms their meaning."""

    name, title = "slope", "Line"
    technical = "a linear term"
    help = "A straight line about the median, as one side of an interaction."

    @property
    def size(self) -> int:
        return 1

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {"median": self.usual(domain), "radius": np.array([domain.width / 2])}

    @staticmethod
    def function(x: Any, median: Any, radius: Any) -> Any:
        return (x - median) / radius

    def to_user(self, domain: Domain) -> Array:
        return np.array([[0], [2 / domain.width]])


@dataclass(frozen=True)
class Stretched(Spline):
    """A spline on a warp of its own, since the other terms of a table keep x as it is."""

    name, title = "stretched", "Flexible curve"
    technical = "a penalised cubic B-spline on an asinh scale"
    help = "A spline whose knots crowd together where x does."
    centre: float | None = declare(None, Parameter("Centre", "Where the knots are closest.", place=True))
    scale: float | None = declare(None, Parameter("Scale", "How far from there they stay close."))

    def warp(self, domain: Domain) -> Warp:
        return Warp(domain.low if self.centre is None else self.centre, self.scale or domain.width)

    def resolution(self, domain: Domain) -> float:
        """Where it is finest."""
        warp = self.warp(domain)
        return warp.scale * super().resolution(warp.of(domain))

    def constants(self, domain: Domain) -> dict[str, Any]:
        warp = self.warp(domain)
        return Spline(self.count).constants(warp.of(domain)) | {"centre": warp.centre, "scale": warp.scale}

    @staticmethod
    def function(x: Any, k: Any, spacing: Any, low: Any, high: Any, centre: Any = 0, scale: Any = 1) -> Any:
        return Spline.function(Warp(centre, scale)(x), k, spacing, low, high)

    def _pieces(self, x: Array, domain: Domain) -> tuple[Array, Array]:
        warp = self.warp(domain)
        return super()._pieces(warp(x), warp.of(domain))
