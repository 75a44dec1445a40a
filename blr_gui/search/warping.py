"""The warps that would spread some x more evenly."""

import math
from dataclasses import replace

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.warp import Warp

FEWEST_PLACES = 5
BUNCHED = 0.9  # Kolmogorov's statistic, which x drawn evenly at random seldom pass


def find_warps(x: Array, forced: bool) -> tuple[Warp, ...]:
    """About the lowest x, for dilutions and sampling times; and about the middle, for long tails."""
    x = np.unique(x)
    if len(x) < (2 if forced else FEWEST_PLACES):
        return ()
    low, middle, high = np.quantile(x, [0.25, 0.5, 0.75]).tolist()
    uneven, both = _unevenness(x), (Warp(float(x[0]), float(x[1] - x[0])), Warp(middle, high - low))
    warps = (replace(warp, evens=uneven - _unevenness(warp(x))) for warp in both)
    bunched = uneven * math.sqrt(len(x)) > BUNCHED
    return tuple(warp for warp in warps if forced or (bunched and warp.evens > uneven / 4))


def _unevenness(x: Array) -> float:
    """How far ascending x lie from even steps over their range, at most."""
    return float(np.abs((x - x[0]) / (x[-1] - x[0]) - np.linspace(0, 1, len(x))).max())
