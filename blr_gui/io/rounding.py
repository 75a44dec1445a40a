"""Digits that a column of floats can't hold: of integers beyond 2⁵³, and of times below a microsecond."""

import math
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array

EXACT_INTEGERS = 2**53
FEWEST_STEPS = 1000  # across a column's range; with fewer, the rounding would show in a plot


class Rounding(NamedTuple):
    name: str
    dates: bool
    steps: float  # of the rounding, from the column's lowest value to its highest

    @property
    def matters(self) -> bool:
        return self.steps < FEWEST_STEPS

    def __str__(self) -> str:
        what, origin = ("a microsecond", "time") if self.dates else ("about 16 digits", "value")
        fact = f"“{self.name}” is rounded to {what}"
        if self.matters:
            return f"{fact}, which is too coarse for its range: subtract its first {origin} from it."
        return f"{fact}, which is under a thousandth of its range."


def large_numbers(name: str, low: float, high: float) -> Rounding:
    return Rounding(name, False, (high - low) / math.ulp(max(-low, high)))


def fine_times(name: str, moments: Array) -> Rounding:
    return Rounding(name, True, (np.nanmax(moments) - np.nanmin(moments)) / np.timedelta64(1, "us"))


def rounding_of(name: str, values: Array) -> list[Rounding]:
    """Of integers or datetimes with no gaps, if any of them loses a digit."""
    if values.dtype.kind == "M":
        return [fine_times(name, values)] if (values != values.astype("M8[us]")).any() else []
    large = values[(values > EXACT_INTEGERS) | (values < -EXACT_INTEGERS)]
    if all(float(each) == each for each in map(int, large)):
        return []
    return [large_numbers(name, int(values.min()), int(values.max()))]
