"""A curve and its bands as a table that rises, from which a spreadsheet can read x."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.posterior.calibration import detection_limit
from blr_gui.posterior.section import Section

ROWS, NODES = 400, 4001
BEYOND = 0.25  # of the data's width, to each side


class Lookup(NamedTuple):
    """In the user's units."""

    table: Array  # x, the mean, and for each number of replicates the y of x's lower and upper bound
    standards: tuple[float, float]  # the range of the data's x
    limit: float  # of detection
    whole: bool  # the curve never turns within the data

    def read(self, y: float, column: int) -> float:
        """NaN beyond the table."""
        x, heights = self.table[:, 0], self.table[:, column]
        k = int(np.searchsorted(heights, y, "right")) - 1
        if not 0 <= k < ROWS - 1:
            return np.nan
        return float(x[k] + (y - heights[k]) * (x[k + 1] - x[k]) / (heights[k + 1] - heights[k]))


@np.errstate(all="ignore")
def lookup_of(section: Section, level: float, replicates: int, error: float | None) -> Lookup | None:
    """Along the stretch over which the curve moves most without turning. `error` is that of one reading."""
    low, high = section.span
    along = section.refined(np.linspace(low - BEYOND * (high - low), high + BEYOND * (high - low), NODES))
    mean, inside = section.at(along).mean, (along[1:] > low) & (along[:-1] < high)
    steps = np.nan_to_num(np.diff(mean), posinf=0, neginf=0)
    runs = np.cumsum(np.diff(np.sign(steps), prepend=0) != 0)
    moves = np.bincount(runs, np.abs(steps) * inside)
    if not moves.max() > 0:
        return None
    first, last = np.flatnonzero(runs == moves.argmax())[[0, -1]]
    along, mean = along[first : last + 2], mean[first : last + 2]
    length = np.append(0, np.cumsum(np.hypot(np.diff(along) / np.ptp(along), np.diff(mean) / np.ptp(mean))))
    rising = slice(None, None, int(np.sign(steps[first])))
    along = np.interp(np.linspace(0, length[-1], ROWS), length, along)[rising]
    here, y_axis = section.at(along), section.posterior.y_axis
    columns = [here.mean]
    for count in range(1, replicates + 1):
        own = (
            None
            if error is None
            else np.broadcast_to(error / np.sqrt(count) / y_axis.stretch(here.mean), ROWS)
        )
        observed = replace(here, relative_error=count**-0.5) if own is None else section.at(along, own)
        lower, upper = observed.telling_band(level)
        # Where a band flares and turns back, the stretch of x that holds a y ends at the nearest crossing.
        columns += [np.fmin.accumulate(upper[::-1])[::-1], np.fmax.accumulate(lower)][rising]
    table = np.column_stack([section.axis.untransform(along), y_axis.untransform(np.array(columns).T)])
    standards = section.axis.untransform(section.span).tolist()
    return Lookup(table, (standards[0], standards[1]), detection_limit(section), np.count_nonzero(moves) == 1)
