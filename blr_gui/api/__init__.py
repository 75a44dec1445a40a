"""The Python door."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.analysis.fit import analyse
from blr_gui.api.result import EXPORTS, TABLES_READ, Result
from blr_gui.core.errors import InputError
from blr_gui.data.table import Table
from blr_gui.io.atomic import stamp
from blr_gui.io.frames import aligned, index_of, split, to_column
from blr_gui.io.opening.loading import with_changes, with_formula, with_roles, with_specs
from blr_gui.io.rounding import Rounding
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.reader import read
from blr_gui.project import (
    GivenPrior,
    NoiseMode,
    Project,
    ResponseKind,
    Settings,
    Source,
    Variables,
)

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
    index, inputs = index_of(x, y, y_error, group), split(x, "x")
    if not (predictors := len(inputs)):
        raise InputError("x has no columns.")
    inputs += (ys := split(aligned(y, index, "y"), "y"))
    lost: list[Rounding] = []
    columns = [to_column(values, name, lost=lost) for values, name in inputs]
    count = len(columns[-1][1])
    if y_error is not None:
        given = np.full(count, y_error) if np.ndim(y_error) == 0 else aligned(y_error, index, "y_error")
        columns.append(to_column(given, "y_error"))
    if group is not None:
        if ys[1:]:
            raise InputError("Give either a group or several columns of y, not both.")
        columns.append(to_column(group := aligned(group, index, "group"), "group"))
    for axis, values in columns:
        if len(values) != count:
            raise InputError(f"“{axis.name}” has {len(values):,} values, but y has {count:,}.")
    if coarse := [each for each in lost if each.matters]:
        raise InputError(str(coarse[0]))
    table = Table.of([axis for axis, _ in columns], [values for _, values in columns])
    errors = None if y_error is None else len(inputs)
    logged = log_x if isinstance(log_x, str) or np.ndim(log_x) else ()
    variables = Variables(
        tuple(range(predictors)), predictors, errors, not np.size(logged) and bool(log_x), bool(log_y)
    )
    project = Project(table, variables, Settings(((),) * predictors), source=Source("Python"))
    project = project.with_groups(
        None if group is None else len(columns) - 1, tuple(range(predictors + 1, len(inputs)))
    )
    project = with_roles(project, categories, logged, interactions)
    project = with_specs(project, _specs(basis))
    if equation is not None and project.settings.bases != ((),) * predictors:
        raise InputError("Give either a basis or an equation, not both.")
    project = with_formula(project, equation, fixed, bounds, priors, shared)
    project = _with_prior(project, prior).with_settings(
        alpha=_number(alpha, "alpha"),
        beta=_number(beta, "beta"),
        standardize=bool(standardize),
        intercept=bool(intercept),
        noise=noise,
        response=response,
        robust=_choice(robust, "robust"),
        correlated=_choice(correlated, "correlated"),
        warp=_choice(warp, "warp"),
        features=_choice(features, "features"),
        interact=_choice(interact, "interact"),
        apart=_choice(apart, "apart"),
        relative_errors=bool(relative_errors),
    )
    result = analyse(with_changes(project, step_at, turn_at))
    if count and not result.posterior.count:
        raise InputError("No row has a finite value in every column.")
    return Result(result.posterior, result, list(map(str, lost)), index, group)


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


def _number(value: Any, name: str) -> float | None:
    try:
        return None if value is None else float(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, not {value!r}.") from None


def _choice(value: Any, name: str) -> bool | None:
    if value not in (None, True, False):
        raise InputError(f"{name} must be True, False or None, not {value!r}.")
    return None if value is None else bool(value)


def _specs(basis: Any) -> list[str]:
    specs = list(basis) if isinstance(basis, list | tuple) else [basis]
    if not all(isinstance(spec, str) for spec in specs):
        raise InputError(f"basis must be text such as 'auto' or 'polynomial:2', not {basis!r}.")
    return specs


def _with_prior(project: Project, prior: Result | tuple[Any, Any] | None) -> Project:
    if prior is None or isinstance(prior, Result):
        return project if prior is None else project.with_earlier(prior.posterior)
    try:
        mean, covariance = prior
        given = GivenPrior(np.array(mean, float, ndmin=1), np.array(covariance, float, ndmin=2))
    except (TypeError, ValueError):
        raise InputError(
            "The prior must be an earlier fit, or a pair of arrays (mean, covariance)."
        ) from None
    return project.with_settings(prior=given)
