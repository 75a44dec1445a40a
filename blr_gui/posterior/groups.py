"""Each group's own posterior, and the difference of two."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.core.wording import listed
from blr_gui.data.axis import Axis
from blr_gui.posterior.predictive import SLICE, Columns

if TYPE_CHECKING:
    from blr_gui.posterior.posterior import Posterior


FEW_GROUPS = 5  # fewer say little of a typical one


class Member(NamedTuple):
    posterior: "Posterior"
    shared: Array | None = None  # the covariance of two groups' weights is one's of these times the other's


class Groups:
    """By their places among the axis's levels. Each is worked out when it is first wanted."""

    def __init__(
        self, axis: Axis, numbers: bool, apart: frozenset[int], member: Callable[[int], Member]
    ) -> None:
        """`numbers` is whether the labels were numbers. The groups that aren't `apart` borrow strength."""
        self.axis, self.numbers, self.apart, self.member = axis, numbers, apart, cache(member)

    def __len__(self) -> int:
        return len(self.axis.levels)

    def __getitem__(self, code: int) -> "Posterior":
        return self.member(code).posterior

    def __iter__(self) -> Iterator["Posterior"]:
        return map(self.__getitem__, tracked(range(len(self))))

    @property
    def mostly_apart(self) -> bool:
        return 2 * len(self.apart) > len(self)

    def name(self, code: int) -> str:
        """A label that is only a number says little without its column's name."""
        return f"{self.axis.name} " * self.numbers + self.axis.levels[code]

    @property
    def names(self) -> list[str]:
        return list(map(self.name, range(len(self))))

    def find(self, label: str) -> int:
        with suppress(ValueError):
            [label] = Axis("").words(np.array([float(label)])) if self.numbers else [label]
        if label not in self.axis.levels:
            raise InputError(
                f"There is no group “{label}”. The groups are: {listed(self.axis.levels, most=20)}."
            )
        return self.axis.levels.index(label)

    def difference(self, a: int, b: int, x: Array, level: float | None = None) -> Columns:
        """Group a's curve less group b's, in the user's units. On a scale of y, the band is linearised."""
        parts = [
            self._difference(a, b, x[start : start + SLICE]) for start in range(0, max(len(x), 1), SLICE)
        ]
        mean, variance = np.hstack(parts)
        sigma = np.sqrt(np.maximum(variance, 0) * (a != b))
        margin = max(self[code].weights.multiplier(level) for code in (a, b)) * sigma
        first, second = (self[code].model.response for code in (a, b))
        lower, upper = np.clip(
            [mean - margin, mean + margin], first.low - second.high, first.high - second.low
        )
        return {"mean": mean, "lower": lower, "upper": upper}

    def _difference(self, a: int, b: int, x: Array) -> Array:
        means, variances, shares = [], [], []
        for posterior, shared in map(self.member, (a, b)):
            here = posterior.predictive(posterior.transform(x))
            gain = posterior.gain(here)[:, None]
            means.append(posterior.y(here, here.latent.f))
            variances.append((gain[:, 0] * here.latent.sigma) ** 2)
            shares.append(gain * (0 if shared is None else here.matrix @ shared))
        return np.array([means[0] - means[1], sum(variances) - 2 * np.sum(shares[0] * shares[1], axis=1)])


class Difference(NamedTuple):
    codes: tuple[int, int]
    names: tuple[str, str]
    axis: Axis
    x: Array  # in the user's units
    band: Columns
    overlapping: bool  # the groups have these x in common

    def stretches(self) -> Iterator[tuple[int, Array]]:
        """The sign and the x of each run whose band lies wholly on one side of zero."""
        signs = (self.band["lower"] > 0).astype(int) - (self.band["upper"] < 0)
        signs *= self.overlapping
        for sign, places in groupby(range(len(signs)), lambda place: int(signs[place])):
            if sign:
                yield sign, self.x[list(places)]

    def in_words(self) -> str:
        a, b, x = *self.names, self.axis.name
        if not self.overlapping:
            return f"“{a}” and “{b}” have no x in common, so their difference rests on the model's form."
        stretches: dict[int, list[str]] = {}
        for sign, run in self.stretches():
            stretches.setdefault(sign, []).extend(self._places(run))
        if not stretches:
            return f"“{a}” and “{b}” are not clearly different at any {x}."
        sides = (
            f"{'above' if sign > 0 else 'below'} “{b}” where {x} is {listed(each)}"
            for sign, each in stretches.items()
        )
        return f"“{a}” is clearly {', and '.join(sides)}."

    def _places(self, x: Array) -> list[str]:
        axis = self.axis
        if axis.levels:
            return list(map(axis.format, x))
        step = np.ptp(axis.transform(self.x)) / 100
        low, high = (axis.format_near(each, step) for each in (x[0], x[-1]))
        return [low if low == high else f"from {low} to {high}"]
