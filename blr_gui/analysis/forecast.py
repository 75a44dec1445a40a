"""What comes next: a row for each step, with the drivers' future values, and the totals of those rows."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array, nearest_places
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.progress import tracked
from blr_gui.core.wording import listed
from blr_gui.data.axis import Axis
from blr_gui.data.cadence import PERIODS, Cadence, period_name, period_start
from blr_gui.data.units import MONTH
from blr_gui.inference.rows import Points
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns, stacked
from blr_gui.posterior.totals import total
from blr_gui.posterior.words import estimate_in_words, step_in_words

USUAL_STEPS = 12
MOST_USUAL_STEPS = 366
MOST_PERIODS = 1200


class Totals(NamedTuple):
    names: list[str]
    columns: Columns  # `observed` is the part of each that is already in the data


@dataclass(frozen=True, eq=False)
class Forecast:
    posterior: Posterior
    rows: Array  # (steps, predictors), in the user's units
    level: float
    fit: Fit | None = None

    @property
    def axis(self) -> Axis:
        return self.posterior.x_axes[self.posterior.time]

    @property
    def x(self) -> Array:
        return self.rows[:, self.posterior.time]

    @cached_property
    def predicted(self) -> Columns:
        return self.posterior.predict(self.rows, self.level)

    @property
    def end_in_words(self) -> str:
        return step_in_words(self.posterior, self.x[-1])

    def in_words(self) -> str:
        whole = total(self.posterior, self.rows, self.level)
        amount = estimate_in_words(whole["mean"][0], whole["lower"][0], whole["upper"][0], self.level)
        return f"In all, to {self.end_in_words}: {amount}."

    @property
    def doubt(self) -> str:
        """About any drivers whose future values lie outside the data's."""
        posterior, x = self.posterior, self.posterior.transform(self.rows)
        outside: Array = np.asarray(((x < posterior.extent.low) | (x > posterior.extent.high)).any(axis=0))
        names = [f"“{axis.name}”" for axis in compress(posterior.x_axes, outside) if axis is not self.axis]
        return f"The future of {listed(names)} goes outside the range of the data." if names else ""

    @property
    def periods(self) -> list[str]:
        """Those of the calendar that hold several steps, and are not too many."""
        step, span = cadence_of(self.posterior).step, np.ptp(self.x)
        fits = (name for name, months in PERIODS.items() if 1.5 * step < months * MONTH > span / MOST_PERIODS)
        return list(fits) if self.axis.dates else []

    def totals(self, period: str) -> Totals:
        """The first includes what is observed of it, if no step is missing. One that is cut short says so."""
        months, posterior = PERIODS[period], self.posterior
        each = period_start(self.x, months)
        starts = np.unique(each)
        parts = [total(posterior, self.rows[each == start], self.level) for start in tracked(starts.tolist())]
        observed, names = np.zeros(len(starts)), [period_name(start, months) for start in starts]
        x, y = _since(self.fit, starts[0])
        if cadence_of(posterior).fills(np.append(np.sort(x), self.x[0]), starts[0]):
            observed[0] = y.sum()
        else:
            names[0] += f", from {self.axis.format(self.x[0])}"
        if period_start(cadence_of(posterior).after(self.x[-1], 1, dates=True), months) == starts[-1]:
            names[-1] += f", to {self.axis.format(self.x[-1])}"
        columns = {key: observed + values for key, values in stacked(parts).items()}
        return Totals(names, columns | {"observed": observed})


def cadence_of(posterior: Posterior) -> Cadence:
    """Where none was kept, that of even steps over the data."""
    time, extent = posterior.time, posterior.extent
    axis, low, high = posterior.x_axes[time], extent.low[time], extent.high[time]
    if axis.levels or not (high > low or posterior.cadence):
        raise InputError("A forecast needs a predictor of dates or numbers, with at least two values.")
    if posterior.cadence:
        return posterior.cadence
    ends = axis.untransform(np.array([low, high]))
    steps = max(posterior.count - 1, 1)
    months = round(np.ptp(ends) / steps / MONTH)
    if axis.dates and months and abs(np.ptp(ends) - steps * months * MONTH) < 4:
        return replace(Cadence.of(ends, axis), step=months * MONTH, months=months)
    return Cadence(float(np.ptp(ends) / steps))


def next_x(posterior: Posterior, steps: int) -> Array:
    return cadence_of(posterior).after(posterior.last, steps, posterior.x_axes[posterior.time].dates)


def steps_to(posterior: Posterior, horizon: float) -> int:
    axis = posterior.x_axes[posterior.time]
    if not (steps := cadence_of(posterior).count_to(posterior.last, horizon, axis.dates)):
        raise InputError(
            f"The first step of a forecast is {axis.format(next_x(posterior, 1)[0])}: go further."
        )
    return steps


def last_in_period(posterior: Posterior, x: float, period: str) -> float:
    """The last step of the month, quarter or year in which a date lies."""
    months = PERIODS[period]
    steps = next_x(posterior, steps_to(posterior, x + (months + 1) * MONTH))
    return float(steps[period_start(steps, months) <= x].max(initial=x))


def usual_steps(posterior: Posterior, drivers: Array) -> int:
    """As far as any drivers are known, or else a season."""
    return max(len(drivers), 1) if len(posterior.x_axes) > 1 else season_steps(posterior)


def season_steps(posterior: Posterior) -> int:
    """Of its longest season, and at least a dozen."""
    steps = (round(each / cadence_of(posterior).step) for each in posterior.design.periods(posterior.time))
    return max([USUAL_STEPS, *(each for each in steps if each <= MOST_USUAL_STEPS)])


def with_drivers(posterior: Posterior, x: Array, drivers: Array) -> Array:
    """(len(x), predictors). The drivers' rows are matched by their time or, if they have none, in order."""
    time = posterior.time
    rows, axis = np.full((len(x), len(posterior.x_axes)), np.nan), posterior.x_axes[time]
    if np.isnan(drivers[:, time]).all():
        rows[: len(drivers)] = drivers[: len(x)]
    else:
        nearest = nearest_places(x, drivers[:, time])
        near = np.abs(drivers[:, time] - x[nearest]) < cadence_of(posterior).gap(x[nearest]) / 2
        if np.bincount(nearest[near], minlength=1).max() > 1:
            twice = x[np.bincount(nearest[near]).argmax()]
            raise InputError(f"The future values have more than one row for {axis.format(twice)}.")
        rows[nearest[near]] = drivers[near]
    rows[:, time] = x
    if len(missing := np.argwhere(np.isnan(rows))):
        row = missing[0, 0]
        names = [f"“{posterior.x_axes[column].name}”" for column in missing[missing[:, 0] == row, 1]]
        raise InputError(
            f"The forecast needs {listed(names)} for {axis.format(x[row])}: "
            "give the future values as a table, or as rows of the data whose y is blank."
        )
    return rows


def _since(fit: Fit | None, start: float) -> tuple[Array, Array]:
    """The fitted dates and y from the start on."""
    if not (fit and fit.data.sample.count) or fit.grouping:
        return np.empty(0), np.empty(0)
    time, start = fit.posterior.time, start - cadence_of(fit.posterior).midnight / 2
    recent = Points.joined([batch[batch.x[:, time] >= start] for batch in fit.data.sample.batches])
    return recent.x[:, time], fit.posterior.y_axis.untransform(recent.y)
