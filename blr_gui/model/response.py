"""How y arises from f, the sum of a model's terms.

Means, sigmas and quantiles are in numpy ufuncs alone, so that exports can trace them into their languages.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from blr_gui.core.arrays import Array
from blr_gui.model.basis import clip

NODES, MASSES = (each.tolist() for each in hermegauss(5))  # for a mean over normal noise
LARGEST_LOG = 230.0  # ln 1e100
MOST_SKEW = 6.0  # beyond it the cube-root approximation of a gamma distribution turns back on itself


class Latent(NamedTuple):
    """f at some x, the sigma of f, and the noise's sd on f's scale."""

    f: Any
    sigma: Any
    noise: Any

    @property
    def total(self) -> Any:
        return np.hypot(self.sigma, self.noise)


@dataclass(frozen=True)
class Response(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    link: ClassVar[str]  # what f is, with {y} for y's name
    low: ClassVar[float] = -math.inf

    @property
    def high(self) -> float:
        return math.inf

    def link_of(self, y: str) -> str:
        return self.link.format(y=y)

    def admits(self, y: Array) -> Array:
        """Which values are possible."""
        return (y >= self.low) & (y <= self.high)

    @abstractmethod
    def mean(self, f: Any, noise: Any) -> Any:
        """Of y, given f."""

    @abstractmethod
    def sigma(self, at: Latent) -> Any:
        """Of a new observation."""

    @abstractmethod
    def quantile(self, at: Latent, z: Any, probability: Any) -> Any:
        """Of a new observation. `z` is the same quantile of the weights' standard Student-t."""

    @abstractmethod
    def exceedance(self, at: Latent, y: Array, below: Callable[[Array], Array]) -> Array:
        """The probability that a new observation lies above y. `below` is that Student-t's cdf."""

    def moved(self, y: Array, f: Array, to: Array) -> Array:
        """What each y would have been with the same residual, had f been another."""
        return np.asarray(y + (self.mean(to, 0) - self.mean(f, 0)))

    def curve_sigma(self, at: Latent) -> Any:
        return (self.mean(at.f + at.sigma, at.noise) - self.mean(at.f - at.sigma, at.noise)) / 2

    def columns(self, at: Latent, z: Any, tail: Any) -> dict[str, Any]:
        """A prediction, whose bounds leave out a probability of `tail`, or `z` sigmas, on each side."""
        return {
            "mean": self.mean(at.f, at.noise),
            "lower": self.quantile(at, -z, tail),
            "upper": self.quantile(at, z, 1 - tail),
            "sigma": self.sigma(at),
            "curve_lower": self.mean(at.f - z * at.sigma, at.noise),
            "curve_upper": self.mean(at.f + z * at.sigma, at.noise),
            "curve_sigma": self.curve_sigma(at),
        }


@dataclass(frozen=True)
class Scaled(Response):
    """Normal noise on some scale of y. Whatever falls past the end of the scale is y's bound."""

    @abstractmethod
    def scale(self, y: Array) -> Array: ...

    @abstractmethod
    def unscale(self, value: Any) -> Any: ...

    @abstractmethod
    def log_jacobian(self, y: Array) -> Array:
        """ln d scale / dy, between the bounds."""

    def mean(self, f: Any, noise: Any) -> Any:
        parts = [
            mass / sum(MASSES) * self.unscale(f + node * noise)
            for node, mass in zip(NODES, MASSES, strict=True)
        ]
        return sum(parts[1:], parts[0])

    def moved(self, y: Array, f: Array, to: Array) -> Array:
        return np.asarray(self.unscale(self.scale(np.clip(y, self.low, self.high)) + (to - f)))

    def sigma(self, at: Latent) -> Any:
        return (self.unscale(at.f + at.total) - self.unscale(at.f - at.total)) / 2

    def quantile(self, at: Latent, z: Any, probability: Any) -> Any:
        return self.unscale(at.f + z * at.total)

    def exceedance(self, at: Latent, y: Array, below: Callable[[Array], Array]) -> Array:
        within = below((at.f - self.scale(np.clip(y, self.low, self.high))) / at.total)
        return np.where(y < self.low, 1 + 0 * within, within * (y < self.high))

    def scaled_error(self, at: Latent, error: Array) -> Array:
        """An sd in y's units, on f's scale."""
        ends = self.scale(np.clip(self.unscale(at.f) + np.array([-error, error]), self.low, self.high))
        return np.asarray((ends[1] - ends[0]) / 2)


@dataclass(frozen=True)
class Number(Scaled):
    name, title, link = "number", "Any number", "{y}"

    def scale(self, y: Array) -> Array:
        return y

    def unscale(self, value: Any) -> Any:
        return value

    def log_jacobian(self, y: Array) -> Array:
        return np.zeros_like(y)

    def mean(self, f: Any, noise: Any) -> Any:
        return f

    def sigma(self, at: Latent) -> Any:
        return at.total

    def curve_sigma(self, at: Latent) -> Any:
        return at.sigma

    def scaled_error(self, at: Latent, error: Array) -> Array:
        return error


@dataclass(frozen=True)
class Positive(Scaled):
    """The square root takes zeros, and grows tamely beyond the data, as a logarithm would not."""

    name, title, link = "positive", "Never negative", "sqrt({y})"
    low = 0.0
    ceiling: float = 1e50  # a root past which the square goes on straight

    def scale(self, y: Array) -> Array:
        root = np.minimum(np.sqrt(y), self.ceiling)
        return np.asarray(root + np.maximum(y - self.ceiling**2, 0) / (2 * self.ceiling))

    def unscale(self, value: Any) -> Any:
        root = clip(value, 0, self.ceiling)
        return root * (2 * np.abs(value) - root)

    def log_jacobian(self, y: Array) -> Array:
        return np.asarray(-np.log(4 * np.minimum(y, self.ceiling**2)) / 2)


@dataclass(frozen=True)
class Proportion(Scaled):
    """The angle whose squared sine is the proportion: the square root's kin, with a bound at each end."""

    name, title, link = "proportion", "A proportion", "asin(sqrt({y}))"
    low = 0.0
    whole: float = 1.0  # 100 for percentages

    @property
    def high(self) -> float:
        return self.whole

    def link_of(self, y: str) -> str:
        return super().link_of(y if self.whole == 1 else f"{y} / {self.whole:g}")

    def scale(self, y: Array) -> Array:
        return np.asarray(np.arcsin(np.sqrt(y / self.whole)))

    def unscale(self, value: Any) -> Any:
        return self.whole * np.sin(clip(value, 0, np.pi / 2)) ** 2

    def mean(self, f: Any, noise: Any) -> Any:
        return np.minimum(super().mean(f, noise), self.whole)  # the masses sum to 1 only to rounding

    def log_jacobian(self, y: Array) -> Array:
        return np.asarray(-np.log(4 * y * (self.whole - y)) / 2)


@dataclass(frozen=True)
class Floored(Number):
    """y on its own scale, with the curve and the bands stopped at zero."""

    name, title = Positive.name, Positive.title
    low = 0.0

    def unscale(self, value: Any) -> Any:
        return np.maximum(value, 0)

    def mean(self, f: Any, noise: Any) -> Any:
        return self.unscale(f)


@dataclass(frozen=True)
class Fenced(Floored):
    """Stopped at the whole, too."""

    name, title = Proportion.name, Proportion.title
    whole: float = 1.0

    @property
    def high(self) -> float:
        return self.whole

    def unscale(self, value: Any) -> Any:
        return clip(value, 0, self.whole)


@dataclass(frozen=True)
class Discrete(Response):
    """Whole numbers, whose variance follows from their mean. The only noise on f's scale is a new group's."""

    low = 0.0

    def admits(self, y: Array) -> Array:
        return np.asarray(super().admits(y) & (y == np.floor(y)))

    @abstractmethod
    def slope(self, f: Array) -> Array:
        """d mean / df."""

    @abstractmethod
    def variance(self, f: Any) -> Any: ...

    @abstractmethod
    def guess(self, y: Array) -> Array:
        """f, from each y alone."""

    @abstractmethod
    def log_probability(self, y: Array, f: Array) -> Array: ...


@dataclass(frozen=True)
class Count(Discrete):
    """Negative binomial about exp f, or Poisson with no dispersion. Past `ceiling` exp goes on straight."""

    name, title, link = "count", "A count", "ln({y})"
    dispersion: float = 0.0
    ceiling: float = LARGEST_LOG

    def mean(self, f: Any, noise: Any = 0) -> Any:
        return self.slope(f) * (1 + np.maximum(f - self.ceiling, 0))

    def slope(self, f: Any) -> Any:
        return np.exp(clip(f, -LARGEST_LOG, self.ceiling))

    def variance(self, f: Any) -> Any:
        mean = self.mean(f)
        return mean * (1 + self.dispersion * mean)

    def guess(self, y: Array) -> Array:
        return np.asarray(np.log(y + 0.5))

    def log_probability(self, y: Array, f: Array) -> Array:
        from scipy.special import betaln, gammaln  # the window opens without scipy

        mean, d = self.mean(f), self.dispersion
        if not d:
            return np.asarray(y * np.log(mean) - mean - gammaln(y + 1))
        ways = -betaln(1 / d, y + 1) - np.log(y + 1 / d)
        return np.asarray(ways + y * np.log(d * mean) - (y + 1 / d) * np.log1p(d * mean))

    def sigma(self, at: Latent) -> Any:
        return np.hypot(self.variance(at.f) ** 0.5, self.curve_sigma(at._replace(sigma=at.total)))

    def quantile(self, at: Latent, z: Any, probability: Any) -> Any:
        return whole_quantile(self.mean(at.f), self.sigma(at), z)

    def exceedance(self, at: Latent, y: Array, below: Callable[[Array], Array]) -> Array:
        mean, sd = self.mean(at.f), self.sigma(at)
        skew = _skew(mean, sd)
        z = (np.cbrt(1 + skew / 2 * (np.floor(y) + 0.5 - mean) / sd) - 1) * 6 / skew + skew / 6
        return np.where(y < 0, 1 + 0 * z, below(-z))


def whole_quantile(mean: Any, sd: Any, z: Any) -> Any:
    """A count's, from the shifted gamma with its first three moments, after Wilson and Hilferty."""
    skew = _skew(mean, sd)
    standard = 2 / skew * ((1 - skew**2 / 36 + z * skew / 6) ** 3 - 1)
    return np.maximum(np.floor(mean + sd * standard + 0.5), 0)


def _skew(mean: Any, sd: Any) -> Any:
    return clip(2 * sd / mean - 1 / sd, 1e-6, MOST_SKEW)


@dataclass(frozen=True)
class Binary(Discrete):
    name, title, link = "binary", "Yes or no", "logit({y})"

    @property
    def high(self) -> float:
        return 1.0

    def mean(self, f: Any, noise: Any = 0) -> Any:
        return 1 / (1 + np.exp(-clip(f, -LARGEST_LOG, LARGEST_LOG)))

    def slope(self, f: Any) -> Any:
        return self.mean(f) * self.mean(-f)

    def variance(self, f: Any) -> Any:
        return self.slope(f)

    def guess(self, y: Array) -> Array:
        return np.where(y, 1.0, -1.0)

    def log_probability(self, y: Array, f: Array) -> Array:
        return np.asarray(-np.logaddexp(0, (1 - 2 * y) * f))

    def sigma(self, at: Latent) -> Any:
        return self.variance(at.f) ** 0.5

    def quantile(self, at: Latent, z: Any, probability: Any) -> Any:
        return np.floor(self.mean(at.f) + probability)

    def exceedance(self, at: Latent, y: Array, below: Callable[[Array], Array]) -> Array:
        return np.asarray(np.maximum(self.mean(at.f) * (y < 1), y < 0))


RESPONSES: dict[str, type[Response]] = {
    kind.name: kind for kind in (Number, Positive, Proportion, Count, Binary)
}
