"""What a basis is: a family of functions of x, the prior that suits it, and the parameters that shape it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError

MAX_WEIGHTS = 2000


def clip(value: Any, low: Any, high: Any) -> Any:
    return np.minimum(np.maximum(value, low), high)


def ramp(x: Any, start: Any, length: Any, height: Any) -> Any:
    return height * clip((x - start) / length, 0, 1)


def bell(u: Any) -> Any:
    """exp(−u²/2), levelled off at e⁻¹⁰⁰ because arithmetic near underflow is very slow."""
    return np.exp(-0.5 * np.minimum(u * u, 200))


@dataclass(frozen=True)
class Domain:
    """The stretch of x that a basis is laid out on. Powers of x are counted from `origin`."""

    low: float
    high: float
    origin: float = 0.0
    median: float | None = None  # of the data, where there are several predictors

    @classmethod
    def around(cls, low: float, high: float, origin: float = 0.0) -> Self:
        """From low to high, or ±1 where that has no width."""
        margin = 0.0 if high > low else max(1.0, abs(low) * 1e-9)
        return cls(float(low - margin), float(high + margin), origin)

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Parameter:
    """A whole number within `limits` or, with none, a length or a `place` on x that may be left automatic."""

    label: str
    help: str
    limits: tuple[int, int] | None = None
    slider_top: int = 60
    place: bool = False


def declare(default: int | None, parameter: Parameter) -> Any:
    """A dataclass field that the form, the spec parser and the files all learn of."""
    return field(default=default, metadata={"parameter": parameter})


@dataclass(frozen=True)
class Basis(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    technical: ClassVar[str]  # what a statistician calls it
    help: ClassVar[str]
    spans_constant: ClassVar[bool] = False  # the functions sum to 1, as the intercept's does
    local: ClassVar[bool] = False  # it acts at one place
    placed: ClassVar[bool] = False  # and the user chose that place
    seasonal: ClassVar[bool] = False  # it repeats, and has a `period`
    dated: ClassVar[bool] = False  # it follows the calendar

    @property
    def repeats(self) -> bool:
        """A season without a period is only a way to draw a curve."""
        return self.seasonal and getattr(self, "period", 0) is not None

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            if parameter.limits and not parameter.limits[0] <= getattr(self, name) <= parameter.limits[1]:
                low, high = parameter.limits
                raise InputError(f"The {name} of a {self.name} basis must be from {low} to {high:,}.")

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """In the order of the spec. The first is the basis's size, unless it is local."""
        return {each.name: each.metadata["parameter"] for each in fields(cls)}

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of functions."""

    @abstractmethod
    def constants(self, domain: Domain) -> dict[str, Any]:
        """The arguments of `function`: each a number, or an array with one entry per function."""

    @staticmethod
    @abstractmethod
    def function(x: Any, *args: Any, **constants: Any) -> Any:
        """φ(x), in numpy ufuncs alone, so that exports can trace it into their own languages."""

    def values(self, x: Array, domain: Domain) -> Array:
        """(size, len(x)): every function at every x. A basis may override it with a quicker equal."""
        values: Array = self.function(x[:, None], **self.constants(domain)).T
        return values

    def curve(self, x: Array, domain: Domain, weights: Array) -> Array:
        """The weighted sum of the functions. A basis may override it with a quicker equal."""
        return np.asarray(weights @ self.values(x, domain))

    def usual(self, domain: Domain) -> float:
        """The x that stands in for a missing one."""
        return domain.middle if domain.median is None else domain.median

    def resolution(self, domain: Domain) -> float:
        """The distance in x over which a function changes much."""
        return domain.width / max(self.size, 1)

    def breaks(self, domain: Domain) -> Array:
        """The x between which a local function is smooth."""
        return np.empty(0)

    def landmarks(self, domain: Domain) -> Array:
        """The x that a drawing of it needs, beside evenly spaced ones."""
        return self.breaks(domain)

    def penalty(self) -> Array:
        """(size, size): a root of the standardized prior's precision, up to a factor."""
        return np.eye(self.size)

    def to_user(self, domain: Domain) -> Array:
        """(1 + size, size): from weights to the intercept's share and the coefficients that users see."""
        return np.eye(self.size + 1, self.size, -1)

    def labels(self, x: str) -> list[str]:
        """A name for each coefficient."""
        return [f"{self.name} {k + 1} of {x}" for k in range(self.size)]

    def without_lengths(self) -> Self:
        """With its width or period left to be found."""
        lengths: dict[str, Any] = {name: None for name, each in self.parameters().items() if not each.limits}
        return replace(self, **lengths)

    def without_constant(self) -> "Basis":
        """The form to use in a model with no intercept."""
        return self


def without_units(bases: tuple[Basis, ...]) -> tuple[Basis, ...]:
    """Less what was stated in the units of x."""
    return tuple(basis.without_lengths() for basis in bases if not (basis.local or basis.dated))
