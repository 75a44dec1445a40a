"""Codes such as −99.99 that stand for a missing value."""

import re

import numpy as np

from blr_gui.core.arrays import Array

NINES = re.compile(r"-?(?:99+(?:\.9+|\.0)|9\.9+e\+\d+)|-9\.99+")


def find_codes(values: Array, low: float, high: float) -> list[float]:
    """The all-nines values that lie far outside the rest of a column, whose extremes are given."""
    suspects: list[float] = []
    while ends := {end for end in (low, high) if NINES.fullmatch(repr(end))}:
        suspects += ends
        rest = ~np.isin(values, suspects)
        low = float(np.fmin.reduce(values, where=rest, initial=np.inf))
        high = float(np.fmax.reduce(values, where=rest, initial=-np.inf))
    return sorted(code for code in suspects if is_far(code, low, high))


def is_far(code: float, low: float, high: float) -> bool:
    """A high value needs the wider gap: 99 and 999 are also ordinary scores and prices."""
    if low > high:  # the column holds nothing else
        return code <= -99
    if code < 0:
        return low >= 0 or (code < 2 * low and low - code > min(high - low, -2 * low))
    return code > 2 * abs(high) and code - high > (3 if code < 999 else 1) * (high - low)
