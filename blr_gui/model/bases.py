"""The smooth bases."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.basis import MAX_WEIGHTS, Basis, Domain, Parameter, bell, clip, declare, ramp

CUBICS = (
    np.array([[1, -3, 3, -1], [4, 0, -6, 3], [1, 3, 3, -3], [0, 0, 0, 1]]) / 6
)  # the pieces of a B-spline


@dataclass(frozen=True)
class Gaussian(Basis):
    name, title = "gaussian", "Bell curves"
    technical = "Gaussian radial basis functions"
    help = "Evenly spaced bell curves, as in the textbook. They die out beyond the data."
    spacings_wide: ClassVar[float] = 1.0
    count: int = declare(9, Parameter("Detail", "How many functions span the data.", (1, MAX_WEIGHTS)))
    width: float | None = declare(None, Parameter("Width", "The width of each, in the units of x."))

    @property
    def size(self) -> int:
        return self.count

    def resolution(self, domain: Domain) -> float:
        return self.width or self.spacings_wide * domain.width / max(self.count - 1, 1)

    def constants(self, domain: Domain) -> dict[str, Any]:
        ends = (domain.low, domain.high) if self.count > 1 else (domain.middle, domain.middle)
        return {"centre": np.linspace(*ends, self.count), "width": self.resolution(domain)}

    @staticmethod
    def function(x: Any, centre: Any, width: Any) -> Any:
        return bell((x - centre) / width)


@dataclass(frozen=True)
class Sigmoid(Gaussian):
    name, title = "sigmoid", "S-shaped steps"
    technical = "logistic sigmoids"
    help = "Evenly spaced S-shaped steps. They level off beyond the data."
    spacings_wide = 0.5

    @staticmethod
    def function(x: Any, centre: Any, width: Any) -> Any:
        return 0.5 + 0.5 * np.tanh((x - centre) / (2 * width))


@dataclass(frozen=True)
class Bumps(Basis):
    """Bells as wide as their spacing, two more beyond each end, each continued along its tangent."""

    name, title = "bumps", "Smooth curve"
    technical = "Gaussian radial basis functions, continued linearly"
    help = "Bell curves that go on in a straight line beyond the data, so the band widens there."
    count: int = declare(9, Parameter("Detail", "How many bumps span the data.", (2, MAX_WEIGHTS)))

    @property
    def size(self) -> int:
        return self.count + 4

    def constants(self, domain: Domain) -> dict[str, Any]:
        width = domain.width / (self.count - 1)
        centre = domain.low + width * np.arange(-2, self.count + 2)
        # A curve keeps bending for a little way: turning straight at the last point misses the next one.
        margin = min(width / 2, domain.width / 10)
        return {"centre": centre, "width": width, "low": domain.low - margin, "high": domain.high + margin}

    @staticmethod
    def function(x: Any, centre: Any, width: Any, low: Any, high: Any) -> Any:
        inside = clip(x, low, high)
        u = (inside - centre) / width
        return bell(u) * (1 - u * ((x - inside) / width))


@dataclass(frozen=True)
class Ripples(Bumps):
    """Bells that die out, and a function at each end that grows as a random walk's sd does."""

    name, title = "ripples", "Irregular swings"
    technical = "Gaussian radial basis functions, continued beyond the data"
    help = "Bell curves for swings that keep no time. Beyond the data the curve settles and the band widens."

    @property
    def size(self) -> int:
        return self.count + 6

    def constants(self, domain: Domain) -> dict[str, Any]:
        bumps = super().constants(domain)
        centre, side = np.r_[bumps["centre"], domain.low, domain.high], np.r_[np.zeros(self.size - 2), -1, 1]
        return {"centre": centre, "width": bumps["width"], "side": side}

    @staticmethod
    def function(x: Any, centre: Any, width: Any, side: Any) -> Any:  # type: ignore[override]
        u = (x - centre) / width
        beyond = np.maximum(side * u, 0)
        return (1 - np.abs(side)) * bell(u) + beyond / (beyond + 1) ** 0.5


@dataclass(frozen=True)
class Spline(Basis):
    """Cubic B-splines on even knots, each continued along its tangent. The prior is a P-spline's."""

    name, title = "spline", "Flexible curve"
    technical = "a penalised cubic B-spline"
    help = "Smoothly joined cubic pieces. It follows almost any shape."
    spans_constant = True
    count: int = declare(20, Parameter("Detail", "How many functions span the data.", (4, MAX_WEIGHTS)))
    order: int = declare(2, Parameter("Stiffness", "1 resists changes of level, 2 of slope.", (1, 2)))

    @property
    def size(self) -> int:
        return self.count

    def resolution(self, domain: Domain) -> float:
        return domain.width / (self.count - 3)

    def constants(self, domain: Domain) -> dict[str, Any]:
        k = np.arange(-1.0, self.count - 1)
        return {"k": k, "spacing": self.resolution(domain), "low": domain.low, "high": domain.high}

    @staticmethod
    def function(x: Any, k: Any, spacing: Any, low: Any, high: Any) -> Any:
        inside = clip(x, low, high)
        u = (inside - low) / spacing - k
        outer, inner = np.maximum(2 - np.abs(u), 0), np.maximum(1 - np.abs(u), 0)
        tangent = np.sign(u) * (4 * inner**2 - outer**2) / 2
        return (outer**3 - 4 * inner**3) / 6 + tangent * (x - inside) / spacing

    def values(self, x: Array, domain: Domain) -> Array:
        """Only four functions are non-zero at any x."""
        segment, powers = self._pieces(x, domain)
        values, place = np.zeros(self.count * len(x)), segment * len(x) + np.arange(len(x))
        for k, piece in enumerate(CUBICS @ powers):
            values[k * len(x) :][place] = piece
        return values.reshape(self.count, len(x))

    def curve(self, x: Array, domain: Domain, weights: Array) -> Array:
        segment, powers = self._pieces(x, domain)
        cubics = CUBICS.T @ np.lib.stride_tricks.sliding_window_view(weights, 4).T
        return np.asarray(np.einsum("kn,kn->n", cubics.take(segment, axis=1), powers))

    def _pieces(self, x: Array, domain: Domain) -> tuple[Array, Array]:
        """Each x's segment, and the powers of its place there, continued along their tangents."""
        position = (x - domain.low) / (domain.width / (self.count - 3))
        inside = clip(position, 0, self.count - 3)
        segment = np.minimum(inside.astype(np.intp), self.count - 4)
        t, beyond = inside - segment, position - inside
        powers = [np.ones_like(t), t + beyond, t * (t + 2 * beyond), t * t * (t + 3 * beyond)]
        return segment, np.array(powers)

    def penalty(self) -> Array:
        """The level, the slope if stiff, and differences of the weights: each part of unit mean variance."""
        line = np.linspace(-1, 1, self.count)
        free = np.array([np.ones(self.count), line / line.std()])[: self.order] / self.count
        variance = self.count / 6 if self.order == 1 else self.count**3 / 420
        return np.vstack([free, np.sqrt(variance) * np.diff(np.eye(self.count), self.order, axis=0)])


@dataclass(frozen=True)
class Fourier(Basis):
    name, title = "fourier", "Season"
    technical = "a Fourier series"
    help = "Sines and cosines: a pattern that repeats."
    seasonal = True
    harmonics: int = declare(3, Parameter("Detail", "The number of harmonics.", (1, MAX_WEIGHTS // 2), 30))
    period: float | None = declare(None, Parameter("Period", "The length of one cycle, in the units of x."))

    @property
    def size(self) -> int:
        return 2 * self.harmonics

    def cycle(self, domain: Domain) -> float:
        """With no period, one longer than the domain, so that its two ends need not meet."""
        return self.period or 1.5 * domain.width

    def resolution(self, domain: Domain) -> float:
        return self.cycle(domain) / (2 * np.pi * self.harmonics)

    def constants(self, domain: Domain) -> dict[str, Any]:
        index = np.arange(self.size)
        return {"k": index // 2 + 1.0, "phase": index % 2 / 4, "period": self.cycle(domain)}

    @staticmethod
    def function(x: Any, k: Any, phase: Any, period: Any) -> Any:
        cycles = x / period
        return np.sin(2 * np.pi * (k * (cycles - np.floor(cycles)) + phase))

    def penalty(self) -> Array:
        return np.diag(np.arange(self.size) // 2 + 1.0)

    def labels(self, x: str) -> list[str]:
        return [f"{wave} {k + 1} of {x}" for k in range(self.harmonics) for wave in ("sin", "cos")]


@dataclass(frozen=True)
class Swell(Fourier):
    name, title = "swell", "Changing season"
    technical = "a Fourier series with linearly changing amplitudes"
    help = "Lets a repeating pattern grow, fade or shift steadily. Add it to a season."

    def constants(self, domain: Domain) -> dict[str, Any]:
        return super().constants(domain) | {"middle": domain.middle, "width": domain.width}

    @staticmethod
    def function(x: Any, k: Any, phase: Any, period: Any, middle: Any = 0, width: Any = 1) -> Any:
        return Fourier.function(x, k, phase, period) * ((x - middle) / width)

    def labels(self, x: str) -> list[str]:
        return [f"change in {label}" for label in super().labels(x)]


@dataclass(frozen=True)
class Drift(Basis):
    """A random walk as ramps. Those beyond the data double in length, and their prior widens the band."""

    name, title = "drift", "Drifting level"
    technical = "a piecewise linear random walk"
    help = "A level that wanders at random, and goes on wandering beyond the data."
    caution: ClassVar[float] = 1.3  # real series stray this much further than their past suggests
    steps: int = declare(120, Parameter("Steps", "How many steps span the data.", (1, MAX_WEIGHTS), 240))

    @property
    def size(self) -> int:
        return self.steps + 2 * self._beyond

    @property
    def _beyond(self) -> int:
        """Enough ramps on each side to reach eight times the domain's width."""
        return (8 * self.steps).bit_length()

    def resolution(self, domain: Domain) -> float:
        return domain.width / self.steps

    def constants(self, domain: Domain) -> dict[str, Any]:
        step = self.resolution(domain)
        doubling = step * 2.0 ** np.arange(self._beyond)
        within = domain.low + step * np.arange(self.steps)
        start = np.concatenate([within, domain.high + (doubling - step), domain.low - (doubling - step)])
        length = np.concatenate([np.full(self.steps, step), doubling, -doubling])
        height = self._height(np.abs(length) / domain.width)
        height[self.steps :] *= self.caution
        return {"start": start, "length": length, "height": height}

    def _height(self, length: Array) -> Array:
        return np.sqrt(length)

    function = staticmethod(ramp)


@dataclass(frozen=True)
class Bend(Drift):
    """The integral of Drift's ramps."""

    name, title = "bend", "Drifting slope"
    technical = "an integrated random walk"
    help = "A slope that wanders at random, and goes on wandering beyond the data."
    steps: int = declare(12, Parameter("Steps", "How many steps span the data.", (1, MAX_WEIGHTS)))

    def _height(self, length: Array) -> Array:
        return length**1.5

    @staticmethod
    def function(x: Any, start: Any, length: Any, height: Any) -> Any:
        u = (x - start) / length
        return height * (clip(u, 0, 1) ** 2 / 2 + np.maximum(u - 1, 0))


@dataclass(frozen=True)
class Unwarped(Basis):
    """A straight line in x itself, on a warped x: sizes often keep in proportion over many decades."""

    name, title = "unwarped", "Straight line"
    technical = "a linear term"
    help = "A line in x, where the other terms and the noise see x stretched."

    @property
    def size(self) -> int:
        return 1

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {"reach": np.sinh([max(-domain.low, domain.high)])}

    @staticmethod
    def function(x: Any, reach: Any) -> Any:
        return np.sinh(x) / reach


@dataclass(frozen=True)
class Root(Unwarped):
    """Its counterpart where the square root of y is fitted."""

    name, title = "root", "Square root"
    technical = "a square-root term"
    help = "About the square root of x, where the other terms and the noise see x stretched."

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {"reach": np.exp([domain.high / 2])}

    @staticmethod
    def function(x: Any, reach: Any) -> Any:
        return np.exp(x / 2) / reach
