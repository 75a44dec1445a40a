"""The checks of a fit that need its data."""

from typing import Any

import numpy as np
import pandas as pd

from blr_gui.analysis.accuracy import accuracy_of
from blr_gui.analysis.backtest import HeldOut, backtest
from blr_gui.analysis.comparison import compare_bases
from blr_gui.analysis.fit import Fit
from blr_gui.api.outputs import as_typed
from blr_gui.core.threads import one_blas_thread
from blr_gui.data.units import parse_length
from blr_gui.io.opening.options import number
from blr_gui.model.spec import format_spec


@one_blas_thread
def accuracy(fit: Fit) -> "pd.Series[Any]":
    found = accuracy_of(fit)
    figures = {"rmse": found.error, "r2": found.r2, "coverage": found.coverage}
    return pd.Series({"hidden": found.manner, "rows": len(found.errors), **figures})


def comparison(fit: Fit) -> pd.DataFrame:
    """`basis` and `equation` are what `fit` takes."""
    rivals, dates = compare_bases(fit), fit.section().axis.dates
    names = pd.Index([each.name(dates) for each in rivals], name="model")
    return pd.DataFrame(
        {
            "basis": [format_spec(r.bases, dates) if r.bases and not r.equation else "auto" for r in rivals],
            "equation": pd.Series([r.equation and r.equation.formula for r in rivals], names, object),
            "log_evidence": [each.log_evidence for each in rivals],
            "loo_rmse": [each.loo_rmse for each in rivals],
            "loo_log_density": [each.loo_log_density for each in rivals],
            "in_use": [each.current for each in rivals],
        },
        names,
    )


def back_test(fit: Fit, share: Any, length: Any) -> "pd.Series[Any]":
    axis = fit.posterior.x_axes[fit.posterior.time]
    length = None if length is None else parse_length(str(length), axis.dates)
    found = backtest(fit, HeldOut(number(share, "share"), length))
    return pd.Series(
        {
            "cutoff": pd.Series(as_typed(axis, np.array([found.cutoff])))[0],
            "rows": len(found.rows),
            "rmse": found.rmse,
            "coverage": found.coverage,
            "naive": found.best_naive,
            "naive_rmse": found.naive[found.best_naive],
        }
    )
