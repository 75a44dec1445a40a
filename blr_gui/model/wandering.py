"""What wanders in a series: its level, its slope and its season. All go on wandering beyond the data."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.bases import Fourier
from blr_gui.model.basis import Basis, Domain, Parameter, declare, ramp

MOST_STEPS = 100_000
LONG = 400  # steps
REACH = 8  # times the domain's width, on each side
STEPS = Parameter("Steps", "How many steps span the data. More let it wander faster.", (1, MOST_STEPS), 240)


@dataclass(frozen=True)
class Level(Basis):
    """A random walk, as ramps between knots.

    In a long series the knots are several steps apart, but for the last few, on which a forecast rests.
    Beyond the data they grow further apart.
    """

    name, title = "level", "Wandering level"
    technical = "a random-walk level"
    help = "A level that takes a random step at each point, and goes on doing so beyond the data."
    most_ramps: ClassVar[int] = 128  # even ones, within the data
    growth: ClassVar[float] = 1.4  # of each ramp's length on the last one's, away from the end of the data
    caution: ClassVar[float] = 1.1  # real series stray this much further than their past suggests
    steps: int = declare(120, STEPS)

    @property
    def size(self) -> int:
        return len(_knots(self)) - 1

    @property
    def spacing(self) -> int:
        """In steps. A long series can't be followed point by point anyway, and fewer ramps are quicker."""
        return math.ceil(self.steps / self.most_ramps * (2 if self.steps > LONG else 1))

    @property
    def domain_variance(self) -> float:
        """Its variance about its own mean over the domain, for a step of variance 1."""
        return self.steps / 6

    def resolution(self, domain: Domain) -> float:
        return domain.width / self.steps

    def constants(self, domain: Domain) -> dict[str, Any]:
        knots, step = _knots(self), self.resolution(domain)
        rises = np.diff(knots)
        # Those before the data climb away from them, so that they are 0 within.
        before = knots[:-1] < -self.steps
        start, length = np.where(before, knots[1:], knots[:-1]), np.where(before, -rises, rises)
        height = np.sign(length) * np.sqrt(2 * self.semivariance(rises) / self.domain_variance)
        height[start >= 0] *= self.caution
        return {"start": domain.high + step * start, "length": step * length, "height": height}

    function = staticmethod(ramp)

    def semivariance(self, distance: Array) -> Array:
        """Half the variance of its change over this many steps."""
        return distance / 2


@dataclass(frozen=True)
class Momentum(Level):
    """The integral of a slope that wanders and decays (an Ornstein–Uhlenbeck process)."""

    name, title = "momentum", "Passing slope"
    technical = "a damped random slope"
    help = "Lets a recent rise or fall carry on for a while, and then die away."
    most_ramps, growth = 32, 2.0
    memory: int = declare(12, Parameter("Memory", "For how many steps a slope lasts.", (1, MOST_STEPS)))

    @property
    def domain_variance(self) -> float:
        """Near enough: between that of a line and that of a random walk."""
        return 1 / (12 / self.steps**2 + 3 / (self.memory * self.steps))

    def semivariance(self, distance: Array) -> Array:
        return np.asarray(self.memory * distance + self.memory**2 * np.expm1(-distance / self.memory))

    def penalty(self) -> Array:
        knots = _knots(self)
        covariance = -np.diff(np.diff(self.semivariance(np.abs(knots[:, None] - knots)), axis=0), axis=1)
        sd = np.sqrt(covariance.diagonal())
        return np.linalg.inv(np.linalg.cholesky(covariance / sd / sd[:, None] + 1e-9 * np.eye(len(sd))))


@lru_cache(maxsize=64)
def _knots(level: Level) -> Array:
    """In whole steps from the end of the domain, ascending."""
    steps, growth = level.steps, level.growth
    away = np.unique(np.floor(growth ** np.arange(math.log(REACH * steps, growth) + 1)))
    within = np.union1d(np.arange(0, steps, level.spacing), away[away < min(3 * level.spacing, steps)])
    before = steps + np.ceil(steps * np.array([0, 1 / REACH, 1, REACH]))
    return np.union1d(-np.append(within, before), away)


@dataclass(frozen=True)
class Walk(Fourier):
    """A random walk of each harmonic, on a few long ramps: seasons change slowly."""

    name, title = "walk", "Wandering season"
    technical = "a Fourier series with random-walk amplitudes"
    help = "Lets a repeating pattern change its size and shape at random. Add it to a season."
    knots: ClassVar[Array] = np.array([-1, -0.5, -0.18, 0, 0.3, 4])  # in widths of the domain, from its end

    @property
    def size(self) -> int:
        return 2 * self.harmonics * (len(self.knots) - 1)

    def constants(self, domain: Domain) -> dict[str, Any]:
        waves, ramps = self._waves.constants(domain), self._ramps(domain)
        return (
            waves
            | {name: np.tile(waves[name], len(self.knots) - 1) for name in ("k", "phase")}
            | {name: np.repeat(each, self._waves.size) for name, each in ramps.items()}
        )

    @staticmethod
    def function(  # type: ignore[override]
        x: Any, k: Any, phase: Any, period: Any, start: Any, length: Any, height: Any
    ) -> Any:
        return Fourier.function(x, k, phase, period) * ramp(x, start, length, height)

    def values(self, x: Array, domain: Domain) -> Array:
        products: Array = ramp(x[:, None], **self._ramps(domain)).T[:, None] * self._waves.values(x, domain)
        return products.reshape(self.size, len(x))

    def penalty(self) -> Array:
        return np.diag(np.tile(np.sqrt(self._waves.penalty().diagonal()), len(self.knots) - 1))

    def labels(self, x: str) -> list[str]:
        waves = self._waves.labels(x)
        return [f"change {part} in {wave}" for part in range(1, len(self.knots)) for wave in waves]

    @property
    def _waves(self) -> Fourier:
        return Fourier(self.harmonics, self.period)

    def _ramps(self, domain: Domain) -> dict[str, Array]:
        start, length = domain.high + domain.width * self.knots[:-1], np.diff(self.knots)
        return {"start": start, "length": domain.width * length, "height": np.sqrt(length)}
