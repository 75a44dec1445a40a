"""A test of forecasting: choose and fit the model without the last of the data, then predict them."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit, analyse
from blr_gui.analysis.forecast import cadence_of
from blr_gui.core.arrays import Array, nearest_places
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import numeral
from blr_gui.data.units import MONTH, YEAR, format_length
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import Project

SEASONS = {1.0: "the last day", 7.0: "last week", MONTH: "last month", YEAR: "last year"}


class HeldOut(NamedTuple):
    """The end of the data: a share of the points, or a length of x."""

    share: float = 0.2
    length: float | None = None


class Backtest(NamedTuple):
    """In the user's units."""

    posterior: Posterior
    cutoff: float
    rows: Array  # (held out, predictors)
    rmse: float
    naive: dict[str, float]  # the RMSE of repeating the last value, and the best of the last seasons
    coverage: float

    @property
    def best_naive(self) -> str:
        return min(self.naive, key=self.naive.__getitem__)

    def verdict(self, level: float) -> str:
        best = self.best_naive
        outcome = "beats" if self.rmse < self.naive[best] else "does no better than"
        if self.rmse > 1.01 * self.naive[best]:
            outcome = "loses to"
        rivals = " and ".join(f"{numeral(error, 3)} for {name}" for name, error in self.naive.items())
        return (
            f"The model {outcome} repeating {best}. "
            f"Its typical error is {numeral(self.rmse, 3)}, against {rivals}. "
            f"The {level_name(level)} band held {self.coverage:.0%} of {len(self.rows):,} hidden points."
        )


def require_one_series(fit: Fit) -> None:
    if fit.grouping:
        raise InputError("A back-test is of one group at a time: choose one.")
    fit.require_points(6)


def backtest(fit: Fit, held_out: HeldOut) -> Backtest:
    """Along the time. Any drivers are taken as known."""
    require_one_series(fit)
    if not 0 < held_out.share < 1:
        raise InputError("The share to hide must be between 0 and 1.")
    project, table, time = fit.project, fit.project.table, fit.posterior.time
    rows = np.concatenate([np.empty(0, int), *(numbers for numbers, _ in fit.data.numbered())])
    x, y = table.take(rows, project.variables.x[time]), table.take(rows, project.variables.y)
    if held_out.length:
        later = x > x.max() - held_out.length + cadence_of(fit.posterior).step / 2
    else:
        later = x > (np.quantile(x, 1 - held_out.share, method="lower") if len(x) else 0)
    if np.count_nonzero(~later) < 4 or not later.any():
        raise InputError("A back-test needs at least 4 points before the part that it holds out.")
    cutoff = float(x[~later].max())
    earlier = up_to(fit.whole.project if fit.whole and fit.borrowed else project, cutoff)
    posterior = _without(fit, earlier, rows[later], cutoff)
    error = None if project.variables.y_error is None else table.take(rows[later], project.variables.y_error)
    columns = zip(project.variables.x, posterior.x_axes, strict=True)
    hidden = np.column_stack(
        [axis.recode(table.take(rows[later], c), table.columns[c], strict=False) for c, axis in columns]
    )
    predicted, actual = posterior.predict(hidden, project.display.level, error), y[later]
    covered = (actual >= predicted["lower"]) & (actual <= predicted["upper"])

    def rmse(guess: Array) -> float:
        return math.sqrt(np.mean((actual - guess) ** 2))

    guesses = repetitions(fit.posterior, x[~later], y[~later], x[later])
    *seasons, last = ((name, rmse(guess)) for name, guess in guesses.items())
    naive = dict([*sorted(seasons, key=lambda each: each[1])[:1], last])
    return Backtest(posterior, cutoff, hidden, rmse(predicted["mean"]), naive, float(covered.mean()))


def repetitions(posterior: Posterior, x: Array, y: Array, later: Array) -> dict[str, Array]:
    """Forecasts that need no model, by what they repeat: each season that fits, and then the last value."""
    places, site, counts = np.unique(x, return_inverse=True, return_counts=True)
    means = np.bincount(site, y) / counts
    seasons = {
        name: _repeated(places, means, later, period)
        for period, name in _seasons(posterior).items()
        if period <= np.ptp(places) * (1 + 1 / len(places))
    }
    return seasons | {"the last value": np.full(len(later), means[-1])}


def up_to(project: Project, cutoff: float) -> Project:
    """Less the settings that know of later times."""
    known = tuple(each for each in project.settings.changes if (each.at or 0) < cutoff)
    return project.with_settings(first_rows=None, domain=None, changes=known).with_display(lessons=())


def _without(fit: Fit, project: Project, rows: Array, cutoff: float) -> Posterior:
    """A group that borrows strength may not borrow from the others' future."""
    if not (fit.whole and fit.borrowed):
        return analyse(replace(project, table=project.table.excluding(rows))).posterior
    later = np.flatnonzero(project.table.column(project.variables.x[fit.posterior.time]) > cutoff)
    groups = analyse(replace(project, table=project.table.excluding(later))).posterior.groups
    assert groups
    return groups[groups.find(fit.whole.data.labels[fit.code])]


def _seasons(posterior: Posterior) -> dict[float, str]:
    """The model's own and the calendar's, since a model that has missed a season should lose to it."""
    axis, step = posterior.x_axes[posterior.time], cadence_of(posterior).step
    own = posterior.design.periods(posterior.time)
    seasons = {period: f"the last cycle of {format_length(period, axis.dates, 4)}" for period in own}
    seasons |= SEASONS if axis.dates else {}
    return {period: name for period, name in seasons.items() if period > 1.5 * step and not axis.log}


def _repeated(x: Array, y: Array, later: Array, period: float) -> Array:
    """y at the x nearest to a whole number of periods before each later one."""
    slack = (x[-1] - x[-2]) / 2
    back = later - period * np.ceil((later - x[-1] - slack) / period)
    return np.asarray(y[nearest_places(x, back)])
