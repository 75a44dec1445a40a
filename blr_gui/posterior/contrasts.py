"""How an equation's parameters differ between two groups."""

from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.posterior.groups import Groups, Member
from blr_gui.posterior.parameters import parameters, quantities_of
from blr_gui.posterior.predictive import Columns


@np.errstate(all="ignore")
def contrast(groups: Groups, a: int, b: int, ratio: bool = False, level: float | None = None) -> Columns:
    """Of each quantity: group a's less group b's or, as a `ratio`, over it.

    The interval is put together from theirs, and keeps their lopsidedness (Zou and Donner, 2008). For
    even ones it is the usual interval of a difference, and Fieller's of a ratio.
    """
    first, second = (parameters(groups[code], level) for code in (a, b))
    r = np.ones(len(first["sigma"])) if a == b else _correlation(groups.member(a), groups.member(b))
    alike = (r > 1 - 1e-9) & (first["estimate"] == second["estimate"])
    estimate, *bounds = (_ratio if ratio else _difference)(_Interval.of(first), _Interval.of(second), r)
    lower, upper = np.where(alike, estimate, bounds)
    return {"estimate": estimate, "lower": lower, "upper": upper}


class _Interval(NamedTuple):
    estimate: Array
    below: Array
    above: Array

    @classmethod
    def of(cls, columns: Columns) -> "_Interval":
        estimate = columns["estimate"]
        return cls(estimate, estimate - columns["lower"], columns["upper"] - estimate)

    @property
    def size(self) -> "_Interval":
        """Turned round where the estimate is negative."""
        return _Interval(np.abs(self.estimate), *np.where(self.estimate < 0, self[:0:-1], self[1:]))


def _difference(a: _Interval, b: _Interval, r: Array) -> list[Array]:
    def reach(p: Array, q: Array) -> Array:
        return np.asarray(np.hypot(p - r * q, np.sqrt(1 - r**2) * q))

    estimate = a.estimate - b.estimate
    return [estimate, estimate - reach(a.below, b.above), estimate + reach(a.above, b.below)]


def _ratio(a: _Interval, b: _Interval, r: Array) -> list[Array]:
    """Each bound R solves (a − R b)² = p² − 2 r R p q + R² q², where p and q are the reaches to that side."""
    sign, a, b = np.where((a.estimate < 0) == (b.estimate < 0), 1, -1), a.size, b.size

    def quadratic(p: Array, q: Array) -> tuple[Array, Array, Array]:
        square, constant = b.estimate**2 - q**2, a.estimate**2 - p**2
        half = a.estimate * b.estimate - sign * r * p * q
        return square, half + np.sqrt(np.maximum(half**2 - square * constant, 0)), constant

    _, under, constant = quadratic(a.below, np.where(a.below < a.estimate, b.above, b.below))
    square, over, _ = quadratic(a.above, b.below)
    bounds = np.where(
        square > 0, [constant / np.where(under, under, 1), over / square], [[-np.inf], [np.inf]]
    )
    return [sign * a.estimate / b.estimate, *np.sort(sign * bounds, axis=0)]


def _correlation(a: Member, b: Member) -> Array:
    """Of each quantity in one group with the same in another, through the parameters that they share."""

    def shares(member: Member) -> Array:
        quantities, gradient = quantities_of(member.posterior)
        common = gradient @ (0 * gradient.T if member.shared is None else member.shared)
        return np.asarray(np.nan_to_num(common / quantities.sigma[:, None]))

    return np.asarray(np.clip(np.sum(shares(a) * shares(b), axis=1), -1, 1))
