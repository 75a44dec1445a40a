"""How large a formula's parameters are likely to be, by a kind of dimensional analysis.

What is added together is of one size, and what goes into exp or sin is of size 1. In logarithms these are
linear equations, which are solved by least squares.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.formula.expression import Call, Expression, names_in

SUMS = "add", "subtract", "minimum", "maximum"
FAINTLY = 1e-3  # the weight of the guess that a parameter is like x, which settles what nothing else does


class Sizes(NamedTuple):
    powers: Array  # (parameters, 3): each one's log size is this times (ln x's size, ln y's size, 1)
    places: Array  # whether each is added to x itself, or taken from it

    def at(self, x: float | Array, y: float) -> Array:
        """x may be an array with a column for each parameter."""
        of_x, of_y, constant = self.powers.T
        return np.asarray(np.exp(np.clip(of_x * np.log(x) + of_y * math.log(y) + constant, -300, 300)))


def sizes_of(expression: Expression, parameters: Sequence[str]) -> Sizes:
    count = len(parameters)
    *units, x, y, one = np.eye(count + 3)
    known, zeros = (
        dict(zip(parameters, units, strict=True)) | {"x": x},
        [FAINTLY * (each - x) for each in units],
    )
    places = np.zeros(count, bool)

    def size(part: Expression) -> Array:
        if not isinstance(part, Call):
            return known[part] if isinstance(part, str) else one * math.log(abs(part) or 1)
        sizes = list(map(size, part.arguments))
        first, last, power = sizes[0], sizes[-1], part.arguments[-1]
        if part.ufunc in SUMS:
            if 0 in part.arguments:
                return np.asarray(first + last)
            zeros.append(first - last)
            places[:] |= [np.array_equal(first + last, x + each) for each in units]
            return np.asarray((first + last) / 2)
        if part.ufunc == "power" and isinstance(power, float):
            return np.asarray(np.clip(power, -20, 20) * first)
        if factors := {"multiply": (1, 1), "divide": (1, -1), "sqrt": (0.5,)}.get(part.ufunc):
            return np.asarray(np.dot(factors, sizes))
        if part.ufunc in ("negative", "absolute"):
            return first
        zeros.extend([] if part.ufunc.startswith("log") else [last])
        return np.asarray(first * (part.ufunc == "power" and bool(names_in(part.arguments[0]))))

    zeros.append(size(expression) - y)
    rows = np.array(zeros)
    return Sizes(np.linalg.lstsq(rows[:, :count], -rows[:, count:], rcond=None)[0], places)
