"""The Python door."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.analysis.fit import analyse_rows
from blr_gui.api.inputs import Given
from blr_gui.api.result import EXPORTS, TABLES_READ, Result
from blr_gui.core.errors import InputError
from blr_gui.io.atomic import stamp
from blr_gui.io.opening.options import ModelOptions
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.reader import read
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import GivenPrior, NoiseMode, ResponseKind

__all__ = ["Result", "fit", "load", "read_table"]


def fit(
    x: Any,
    y: Any,
    *,
    basis: str | Sequence[str] = "auto",
    equation: str | None = None,
    fixed: Mapping[str, float] | None = None,
    bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
    priors: Mapping[str, tuple[float, float]] | None = None,
    shared: str | Sequence[str] = (),
    alpha: float | None = None,
    beta: float | None = None,
    standardize: bool = True,
    intercept: bool = True,
    noise: NoiseMode = "auto",
    response: ResponseKind = "auto",
    robust: bool | None = None,
    correlated: bool | None = None,
    warp: bool | None = None,
    features: bool | None = None,
    interact: bool | None = None,
    interactions: Sequence[tuple[str, str]] = (),
    categories: str | Sequence[str] = (),
    step_at: Any = (),
    turn_at: Any = (),
    group: Any = None,
    apart: bool | None = None,
    y_error: Any = None,
    relative_errors: bool = False,
    prior: Result | tuple[Any, Any] | None = None,
    log_x: bool | str | Sequence[str] = False,
    log_y: bool = False,
) -> Result:
    """Fit y against x, which is an array, a Series or, for several predictors, a DataFrame."""
    given = Given.of(x, y, y_error, group)
    by_name = isinstance(log_x, str) or np.ndim(log_x)
    switches = {"robust": robust, "correlated": correlated, "warp": warp, "features": features}
    switches |= {"interact": interact, "apart": apart, "relative_errors": bool(relative_errors)}
    options = ModelOptions(
        basis=basis,
        equation=equation,
        fixed=fixed,
        bounds=bounds,
        priors=priors,
        shared=shared,
        categories=categories,
        logged=log_x if by_name else (),
        interactions=interactions,
        step_at=step_at,
        turn_at=turn_at,
        prior=_prior(prior),
        response=response,
        alpha=alpha,
        beta=beta,
        noise=noise,
        switches=switches | {"standardize": bool(standardize), "intercept": bool(intercept)},
    )
    found = analyse_rows(options.applied(given.project.with_logs(not by_name and bool(log_x), bool(log_y))))
    return Result(found.posterior, found, given.notices, given.rows, given.labels)


def load(path: str | PathLike[str]) -> Result:
    """An exported .json posterior, ready to predict without the data."""
    from blr_gui.io.stored.posterior_file import read_posterior

    posterior, notices = read_posterior(Path(path))
    return Result(posterior, notices=notices)


def read_table(path: str | PathLike[str], **overrides: Any) -> pd.DataFrame:
    """The table in a text file or workbook. The overrides are the fields of ReadOptions.

    `attrs["report"]` says how it was read, and `attrs["doubts"]` what was ambiguous.
    Each doubt is also a warning.
    """
    if unknown := overrides.keys() - (known := [each.name for each in fields(ReadOptions)]):
        raise InputError(f"There is no override {unknown.pop()!r}; choose from {', '.join(known)}.")
    reading = read(Path(path), ReadOptions(**overrides))
    if stamp(Path(path)) not in EXPORTS:
        TABLES_READ.add(str(Path(path).resolve()))
    for doubt in reading.doubts:
        warnings.warn(doubt, stacklevel=2)
    reading.frame.attrs.update(report=reading.report, doubts=reading.doubts)
    return reading.frame


def _prior(prior: Result | tuple[Any, Any] | None) -> GivenPrior | Posterior | None:
    if prior is None or isinstance(prior, Result):
        return prior.posterior if prior else None
    try:
        mean, covariance = prior
        return GivenPrior(np.array(mean, float, ndmin=1), np.array(covariance, float, ndmin=2))
    except (TypeError, ValueError):
        raise InputError(
            "The prior must be an earlier fit, or a pair of arrays (mean, covariance)."
        ) from None
