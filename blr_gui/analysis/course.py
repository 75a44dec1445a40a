"""A series along its time, with its drivers at the values that they had, or are known to take."""

from dataclasses import dataclass, field

import numpy as np

from blr_gui.core.arrays import Array, nearest_places
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.section import Section
from blr_gui.project import Project

MOST_CORNERS = 2000


@dataclass(frozen=True, eq=False)
class Course(Section):
    """Beyond the rows that are known, the drivers stay as they last were."""

    known: Array = field(kw_only=True)  # (n, predictors) in the model's units, in the order of time

    def rows(self, along: Array) -> Array:
        times = self.known[:, self.column]
        rows: Array = self.known[nearest_places(times, along)]
        for column, axis in enumerate(self.posterior.x_axes):
            if not axis.levels:
                between = np.interp(along, times, self.known[:, column])
                rows[:, column] = np.where(np.isnan(between), rows[:, column], between)
        rows[:, self.column] = along
        return rows

    def refined(self, even: Array) -> Array:
        times = self.known[slice(*np.searchsorted(self.known[:, self.column], even[[0, -1]])), self.column]
        return np.union1d(super().refined(even), times[:: 1 + len(times) // MOST_CORNERS])


def blank_rows(project: Project | None, posterior: Posterior) -> Array:
    """(n, predictors): the rows after the fitted ones that have every predictor, and no y."""
    found = [np.empty((0, len(posterior.x_axes)))]
    if not project or len(posterior.x_axes) == 1:
        return found[0]
    table, variables, time = project.table, project.variables, posterior.time
    for block in table.blocks:
        later = (
            posterior.x_axes[time].transform(block.values[variables.x[time]]) > posterior.extent.high[time]
        )
        blank = later & np.isnan(block.values[variables.y]) & block.included & project.in_group(block)
        columns = zip(variables.x, posterior.x_axes, strict=True)
        found.append(
            np.column_stack(
                [axis.recode(block.values[c][blank], table.columns[c], False) for c, axis in columns]
            )
        )
    rows = np.vstack(found)
    return np.asarray(rows[np.isfinite(rows).all(axis=1)])
