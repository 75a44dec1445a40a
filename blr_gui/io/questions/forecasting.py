"""A forecast as users ask for it: so many steps or up to a date, with the drivers as a table or as text."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.analysis.course import blank_rows
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.forecast import Forecast, next_x, steps_to, usual_steps, with_drivers
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.levels import TWO_SIGMA
from blr_gui.data.table import folded
from blr_gui.io.questions.predictors import as_rows, on_axes
from blr_gui.io.questions.typed import headed_table, typed_rows
from blr_gui.posterior.posterior import Posterior


def forecast(
    posterior: Posterior, fit: Fit | None, steps: int | None, level: float | None, drivers: Any = None
) -> Forecast:
    """With no `drivers`, they come from the fit's rows whose y is blank."""
    if drivers is not None and len(posterior.x_axes) == 1:
        raise InputError("This model has one predictor, so there are no drivers to give.")
    known = (
        blank_rows(fit.project if fit else None, posterior)
        if drivers is None
        else _future_values(drivers, posterior, fit.project.questions.decimal if fit else ".")
    )
    x = next_x(posterior, usual_steps(posterior, known) if steps is None else steps)
    return Forecast(posterior, with_drivers(posterior, x, known), TWO_SIGMA if level is None else level, fit)


def shown_forecast(fit: Fit) -> Forecast:
    """As the project asks for it."""
    posterior, project = fit.posterior, fit.project
    steps = None if project.horizon is None else steps_to(posterior, project.horizon)
    text = project.questions.drivers.strip() if len(posterior.x_axes) > 1 else ""
    return forecast(posterior, fit, steps, project.display.level, text or None)


def _future_values(drivers: Any, posterior: Posterior, decimal: str) -> Array:
    """(n, predictors), with the time missing if it wasn't given."""
    axes, time = posterior.x_axes, posterior.time
    others, drivers = axes[:time] + axes[time + 1 :], as_rows(drivers, posterior, one_row=len(axes) > 2)
    if isinstance(drivers, str) and (frame := headed_table(drivers, others[0])) is None:
        with suppress(InputError):
            return typed_rows(drivers, axes, decimal)
        return np.insert(typed_rows(drivers, others, decimal), time, np.nan, axis=1)
    drivers = frame if isinstance(drivers, str) else drivers
    if isinstance(drivers, pd.DataFrame) and folded(axes[time].name) in map(
        folded, map(str, drivers.columns)
    ):
        return on_axes(drivers, axes)
    return np.insert(on_axes(drivers, others), time, _dates_of(drivers, posterior), axis=1)


def _dates_of(drivers: Any, posterior: Posterior) -> Array | float:
    """From a table's index or a column under another name, if either holds dates."""
    axis, used = posterior.x_axes[posterior.time], [folded(each.name) for each in posterior.x_axes]
    if axis.dates and isinstance(drivers, pd.DataFrame | pd.Series):
        spare = (values for name, values in pd.DataFrame(drivers).items() if folded(str(name)) not in used)
        for values in (drivers.index, *spare):
            with suppress(InputError):
                if np.isfinite(dates := on_axes(values, [axis])[:, 0]).all():
                    return dates
    return np.nan
