"""What happens at one place: the steps and narrow peaks that are found, and the changes that are placed."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.basis import Basis, Domain, Parameter, bell, clip, declare


@dataclass(frozen=True)
class Feature(Basis):
    """Something at one place, too sharp for the other terms."""

    local = True
    usual_width: ClassVar[float]  # of the domain
    at: float | None = declare(None, Parameter("At", "Where it is.", place=True))
    width: float | None = declare(None, Parameter("Width", "In the units of x."))

    def place(self, domain: Domain) -> tuple[float, float]:
        return domain.middle if self.at is None else self.at, self.width or self.usual_width * domain.width


@dataclass(frozen=True)
class Peak(Feature):
    """A bell; changes that move or widen it, so that its place and width stay in doubt; and slow wings."""

    name, title = "peak", "Peak"
    technical = "a narrow peak"
    help = "A narrow peak or dip."
    usual_width = 0.05

    @property
    def size(self) -> int:
        return 4

    def constants(self, domain: Domain) -> dict[str, Any]:
        at, width = self.place(domain)
        return {"at": at, "width": width} | dict(
            zip(("height", "shift", "widen", "wings"), np.eye(4), strict=True)
        )

    @staticmethod
    def function(x: Any, at: Any, width: Any, height: Any, shift: Any, widen: Any, wings: Any) -> Any:
        u = (x - at) / width
        near = clip(u, -15, 15)
        return bell(near) * (height + near * (shift + near * widen)) + wings / (1 + u * u)

    def breaks(self, domain: Domain) -> Array:
        at, width = self.place(domain)
        return np.linspace(at - 6 * width, at + 6 * width, 49)

    def penalty(self) -> Array:
        return np.diag([1.0, 5, 5, 2])

    def labels(self, x: str) -> list[str]:
        return [f"peak {part} in {x}" for part in ("height", "shift", "widening", "wings")]


@dataclass(frozen=True)
class Step(Feature):
    """It climbs across the gap between two points, since it may lie anywhere in that gap."""

    name, title = "step", "Step"
    technical = "a step"
    help = "A sudden change of level."
    usual_width = 0.001

    @property
    def size(self) -> int:
        return 1

    def constants(self, domain: Domain) -> dict[str, Any]:
        at, width = self.place(domain)
        return {"at": np.array([at]), "width": width}

    @staticmethod
    def function(x: Any, at: Any, width: Any) -> Any:
        return clip((x - at) / width + 0.5, 0, 1)

    def breaks(self, domain: Domain) -> Array:
        at, width = self.place(domain)
        return np.array([at - width / 2, at + width / 2])

    def labels(self, x: str) -> list[str]:
        return [f"step in {x}"]


@dataclass(frozen=True)
class Change(Basis):
    """Something known to have happened, whose size is asked for. It is 0 before its place."""

    local = placed = True
    at: float | None = declare(None, Parameter("At", "The first x or date that it affects.", place=True))

    @property
    def size(self) -> int:
        return 1

    def place(self, domain: Domain) -> float:
        return domain.middle if self.at is None else self.at

    def labels(self, x: str) -> list[str]:
        return [self.title.lower()]


@dataclass(frozen=True)
class Shift(Change):
    name, title = "shift", "Change of level"
    technical = "a given change of level"
    help = "A step, at a place that you name."

    def constants(self, domain: Domain) -> dict[str, Any]:
        """It is over just before its place, so that a point there has all of it, however it was rounded."""
        width = max(1e-8 * domain.width, 1e-14 * abs(self.place(domain)))
        return {"at": np.array([self.place(domain) - width]), "width": width}

    function = staticmethod(Step.function)

    def breaks(self, domain: Domain) -> Array:
        at, width = self.constants(domain).values()
        return np.asarray(at + np.array([-0.5, 0.5]) * width)


@dataclass(frozen=True)
class Turn(Change):
    name, title = "turn", "Change of slope"
    technical = "a given change of slope"
    help = "A sudden change of slope, at a place that you name."

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {"at": self.breaks(domain), "run": self.run(domain)}

    def run(self, domain: Domain) -> float:
        """The distance over which it climbs by 1: to the domain's nearer end, where the data can see it."""
        at = self.place(domain)
        return max(min(at - domain.low, domain.high - at), domain.width / 100)

    @staticmethod
    def function(x: Any, at: Any, run: Any) -> Any:
        return np.maximum(x - at, 0) / run

    def breaks(self, domain: Domain) -> Array:
        return np.array([self.place(domain)])

    def to_user(self, domain: Domain) -> Array:
        return super().to_user(domain) / self.run(domain)
