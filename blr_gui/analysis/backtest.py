"""A test of forecasting: choose and fit the model without the last of the data, then predict them."""

from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit, analyse
from blr_gui.core.errors import InputError
from blr_gui.posterior.posterior import Posterior


class Backtest(NamedTuple):
    """In the user's units."""

    posterior: Posterior
    cutoff: float
    count: int  # type: ignore[assignment]  # of the points held out; it hides tuple.count
    rmse: float
    naive_rmse: float  # of carrying the last value forward
    coverage: float


def backtest(fit: Fit, held_out: float = 0.2) -> Backtest:
    """Along the first predictor. `held_out` is a share of the points."""
    project, table = fit.project, fit.project.table
    rows = np.concatenate([np.empty(0, int), *(numbers for numbers, _ in fit.data.numbered())])
    x, y = table.take(rows, project.variables.x[0]), table.take(rows, project.variables.y)
    cutoff = float(np.quantile(x, 1 - held_out, method="lower")) if len(x) else 0.0
    later = x > cutoff
    if np.count_nonzero(~later) < 4 or not later.any():
        raise InputError("A back-test needs at least 4 points before the part that it holds out.")
    earlier = project.with_variables(x_range=(float(x.min()), cutoff)).with_settings(
        first_rows=None, domain=None
    )
    posterior = analyse(earlier.with_display(lessons=())).posterior
    error = None if project.variables.y_error is None else table.take(rows[later], project.variables.y_error)
    columns = [
        axis.recode(table.take(rows[later], column), table.columns[column])
        for column, axis in zip(project.variables.x, posterior.x_axes, strict=True)
    ]
    predicted, actual = posterior.predict(np.column_stack(columns), project.display.level, error), y[later]
    covered = (actual >= predicted["lower"]) & (actual <= predicted["upper"])
    rmse, naive = (
        np.sqrt(np.mean((actual - guess) ** 2)) for guess in (predicted["mean"], y[x == cutoff].mean())
    )
    return Backtest(posterior, cutoff, len(actual), float(rmse), float(naive), float(covered.mean()))
