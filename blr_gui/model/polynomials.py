"""Powers of x, held as Chebyshev polynomials."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.polynomial.chebyshev import chebder, chebval, chebvander

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.model.basis import Basis, Domain, Parameter, clip, declare


def chebyshev(t: Any, k: Any) -> Any:
    """Tₖ(t) for any real t: one factor is the answer inside [−1, 1], the other outside."""
    return np.cos(k * np.arccos(clip(t, -1, 1))) * np.cosh(k * np.arccosh(np.maximum(np.abs(t), 1)))


def chebyshev_powers(degree: int, domain: Domain) -> Array:
    """Column k holds the coefficients of 1, x, x², … in Tₖ, with x counted from the domain's origin."""
    slope, shift = 2 / domain.width, -2 * (domain.middle - domain.origin) / domain.width
    times_t = shift * np.eye(degree + 1) + slope * np.eye(degree + 1, k=-1)
    powers = np.eye(degree + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        for k in range(1, degree + 1):
            step = times_t @ powers[:, k - 1]
            powers[:, k] = step if k == 1 else 2 * step - powers[:, k - 2]
    if not np.abs(powers).max() < 1e290:
        raise InputError("The coefficients of these powers of x are beyond floating point: lower the degree.")
    return powers


@dataclass(frozen=True)
class Polynomial(Basis):
    """Held as Chebyshev polynomials on the domain: raw powers of years or timestamps lose every digit."""

    name, title = "polynomial", "Polynomial"
    technical = "a polynomial"
    help = "A line, a parabola or a higher power of x. Its coefficients are easy to quote."
    degree: int = declare(3, Parameter("Degree", "The highest power of x: 1 is a line.", (0, 20), 15))

    @property
    def size(self) -> int:
        return self.degree

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {"middle": domain.middle, "radius": domain.width / 2, "k": np.arange(1.0, self.degree + 1)}

    @staticmethod
    def function(x: Any, middle: Any, radius: Any, k: Any) -> Any:
        return chebyshev((x - middle) / radius, k)

    def values(self, x: Array, domain: Domain) -> Array:
        return chebvander((x - domain.middle) / (domain.width / 2), self.degree).T[1:]

    def to_user(self, domain: Domain) -> Array:
        return chebyshev_powers(self.degree, domain)[:, 1:]

    def labels(self, x: str) -> list[str]:
        raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
        return [x + str(k).translate(raised) * (k > 1) for k in range(1, self.degree + 1)]

    def without_constant(self) -> Basis:
        return PolynomialThroughOrigin(self.degree)


@dataclass(frozen=True)
class PolynomialThroughOrigin(Polynomial):
    """x·Tₖ for k below the degree, scaled by the largest |x|."""

    def constants(self, domain: Domain) -> dict[str, Any]:
        reach = max(abs(domain.low - domain.origin), abs(domain.high - domain.origin))
        lower = {"k": np.arange(float(self.degree)), "origin": domain.origin, "reach": reach}
        return super().constants(domain) | lower

    @staticmethod
    def function(x: Any, middle: Any, radius: Any, k: Any, origin: Any = 0, reach: Any = 1) -> Any:
        return (x - origin) / reach * chebyshev((x - middle) / radius, k)

    def values(self, x: Array, domain: Domain) -> Array:
        lower = chebvander((x - domain.middle) / (domain.width / 2), self.degree).T[:-1]
        return lower * ((x - domain.origin) / float(self.constants(domain)["reach"]))

    def to_user(self, domain: Domain) -> Array:
        raised = np.roll(chebyshev_powers(self.degree, domain), 1, axis=0)[:, :-1]
        return raised / float(self.constants(domain)["reach"])


@dataclass(frozen=True)
class ContinuedPolynomial(Polynomial):
    """It bends for a tenth of the domain beyond each end, and then goes on along its tangent."""

    edge: ClassVar[float] = 1.2

    def constants(self, domain: Domain) -> dict[str, Any]:
        slopes = chebval([-self.edge, self.edge], chebder(np.eye(self.degree + 1)))[1:]
        return super().constants(domain) | {"edge": self.edge, "left": slopes[:, 0], "right": slopes[:, 1]}

    @staticmethod
    def function(
        x: Any, middle: Any, radius: Any, k: Any, edge: Any = 1, left: Any = 0, right: Any = 0
    ) -> Any:
        t = (x - middle) / radius
        beyond = left * np.minimum(t + edge, 0) + right * np.maximum(t - edge, 0)
        return chebyshev(clip(t, -edge, edge), k) + beyond

    def values(self, x: Array, domain: Domain) -> Array:
        t = (x - domain.middle) / (domain.width / 2)
        inside, powers = clip(t, -self.edge, self.edge), np.arange(1, self.degree + 1)[:, None]
        slope = powers * np.sinh(powers * np.arccosh(self.edge)) / np.sqrt(self.edge**2 - 1)
        beyond = slope * np.where(powers % 2, t - inside, np.abs(t - inside))
        return np.asarray(chebvander(inside, self.degree).T[1:] + beyond)
