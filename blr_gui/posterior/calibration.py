"""Unknown samples, read from a standard curve."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis
from blr_gui.model.response import Scaled
from blr_gui.posterior.inversion import invert
from blr_gui.posterior.predictive import Columns
from blr_gui.posterior.section import Section

SIDES, UNSOLVED = ("below the standards", "above the standards"), "no x gives this y"
NOTES = ("", "below the detection limit", *SIDES, *(f"{side}; {UNSOLVED}" for side in SIDES))
DETECTION = 0.9  # this band leaves 5% of false positives on one side, and of false negatives on the other
NEAR_BLANK = 0.5  # of the highest standard; where the lowest is above this, zero is no blank of theirs
TRACE = 40.0  # on a log scale, how far below the lowest standard an equation's blank is taken to be


class Unknown(NamedTuple):
    name: str
    replicates: tuple[float, ...]  # its measured y


def mean_readings(unknowns: Sequence[Unknown], axis: Axis) -> Array:
    """On a log scale of y, these are geometric means."""
    return np.array(
        [
            axis.untransform(axis.transform(np.array(values)).mean()) if values[1:] else values[0]
            for _, values in unknowns
        ]
    )


def read_unknowns(
    section: Section,
    unknowns: Sequence[Unknown],
    level: float | None,
    error: float | None = None,
) -> Columns:
    """A row for each solution, and for each sample that has none. `error` is that of one replicate.

    `row` is a place among the unknowns, and `note` one in NOTES.
    """
    y = mean_readings(unknowns, section.posterior.y_axis)
    counts = np.array([len(each.replicates) for each in unknowns], int)
    found = invert(section, y, level, None if error is None else np.full(len(y), error), counts)
    row = np.append(found["row"], np.setdiff1d(np.arange(len(y)), found["row"]))
    x, lower, upper, inside = (
        np.append(found[key], np.full(len(row) - len(found["row"]), np.nan))
        for key in ("x", "lower", "upper", "in_range")
    )
    ends = section.span
    first, last = section.posterior.y_axis.untransform(section.at(ends).mean)
    beyond, below = (y[row] - first) * (last - first) > 0, x < section.axis.untransform(ends[0])
    note = np.select(
        [np.isnan(x), x < detection_limit(section), inside == 1, below], [4 + beyond, 1, 0, 2], 3
    )
    columns = {"row": row, "replicates": counts[row], "y": y[row], "x": x, "lower": lower, "upper": upper}
    return {key: each[np.argsort(row, kind="stable")] for key, each in (columns | {"note": note}).items()}


def detection_limit(section: Section) -> float:
    """The least x that one reading tells from a blank 19 times in 20 (Hubaux and Vos, 1970), or NaN."""
    posterior, axis, ends = section.posterior, section.axis, section.span
    low, high = axis.untransform(ends).tolist()
    amounts = axis.kind == "number" and 0 <= low < NEAR_BLANK * high
    if not (amounts and isinstance(posterior.model.response, Scaled)):
        return math.nan
    zero = ends[0] - TRACE * bool(posterior.design.equation) if axis.log and not axis.knee else None
    here = section.at(np.append(axis.transform(np.zeros(1)) if zero is None else zero, ends[1]))
    critical = here.band(DETECTION)[int(here.mean[1] > here.mean[0])][:1]
    if not np.isfinite(critical).all():
        return math.nan
    found = invert(section, posterior.y_axis.untransform(critical), DETECTION)
    limits = found["upper"][found["x"] >= 0]
    return float(limits[0]) if len(limits) and limits[0] <= high else math.nan
