"""The Python door."""

import warnings
from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.analysis.fit import Fit, analyse
from blr_gui.core.answers import Section
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.model import Columns, Model
from blr_gui.io.frames import to_column, to_columns, to_predictors
from blr_gui.io.loading import with_specs
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.reader import read
from blr_gui.project import GivenPrior, NoiseMode, Project, Source, Variables
from blr_gui.table import Table


class Result:
    """A posterior, and the questions that it answers. `level` is a probability; by default that of 2σ."""

    def __init__(self, model: Model, fit: Fit | None = None, notices: Sequence[str] = ()) -> None:
        self.model, self._fit, self._notices = model, fit, notices

    def __repr__(self) -> str:
        return f"<fit of {self.model.y_axis.name} to {self.model.count:,} points: {self.basis}>"

    @property
    def basis(self) -> str:
        """The spec of the basis that was used; with several predictors, theirs with commas between."""
        return ", ".join(map(self.model.spec, range(len(self.model.x_axes))))

    @property
    def alpha(self) -> float:
        return self.model.alpha

    @property
    def beta(self) -> float:
        return self.model.beta

    @property
    def dof(self) -> float:
        return self.model.posterior.dof

    @property
    def log_evidence(self) -> float:
        """NaN under the flat prior, where it is undefined."""
        return self.model.posterior.log_evidence

    @property
    def notices(self) -> list[str]:
        return [notice.text for notice in self._fit.notices] if self._fit else list(self._notices)

    def predict(self, x: Any, level: float | None = None, y_error: Any = None) -> pd.DataFrame:
        """The mean, with intervals for the curve and for a new point, whose sd is `y_error` if given."""
        rows = to_predictors(x, self.model)
        return _frame(self.model.predict(rows, level, _errors(y_error, len(rows))))

    def exceedance(self, x: Any, threshold: float) -> Array:
        """The probability that a new observation at each x lies above the threshold."""
        return self.model.exceedance(to_predictors(x, self.model), _numbers(threshold, "threshold").item())

    def far_from_data(self, x: Any) -> Array:
        """Whether each x lies where the data don't."""
        return self.model.far_from_data(to_predictors(x, self.model))

    def sample(self, x: Any, count: int, seed: int = 0) -> Array:
        """(count, len(x)): posterior sample functions."""
        if not all(isinstance(each, int | np.integer) for each in (count, seed)):
            raise InputError("The count and the seed must be whole numbers.")
        return self.model.sample(to_predictors(x, self.model), count, seed)

    def coefficients(self, level: float | None = None) -> pd.DataFrame:
        return pd.DataFrame(self.model.coefficients(level), index=self.model.labels())

    def covariance(self) -> Array:
        """Of the coefficients; the scale matrix where `dof` is finite."""
        return self.model.covariance()

    def invert(self, y: Any, level: float | None = None, y_error: Any = None) -> pd.DataFrame:
        """A row for each x at which the curve equals a y."""
        section, values = self._section("Reading x from y"), _numbers(y, "y")
        return self._typed(section.invert(values, level, _errors(y_error, len(values))))

    def slope(self, x: Any, level: float | None = None) -> pd.DataFrame:
        return _frame(self._section("A slope").slope(to_predictors(x, self.model)[:, 0], level))

    def area(self, start: Any, stop: Any, level: float | None = None) -> pd.DataFrame:
        section = self._section("An area")
        low, high = (to_predictors(end, self.model) for end in (start, stop))
        if low.size != 1 or high.size != 1:
            raise InputError("An area needs one start and one stop.")
        return _frame(section.area(low.item(), high.item(), level))

    def peak(self, level: float | None = None, lowest: bool = False) -> pd.DataFrame:
        """Where the curve is highest, or lowest, within the data."""
        return self._typed(self._section("A peak").peak(level, lowest))

    def export(self, path: str | PathLike[str], content: str | None = None) -> None:
        """Write the format that the extension names. A .csv holds the `curve`, `weights` or `draws`."""
        from blr_gui.io.export.formats import export
        from blr_gui.io.export.subject import Subject

        export(Subject(self.model, self._fit, notices=tuple(self.notices)), Path(path), content)

    def _section(self, question: str) -> Section:
        if len(self.model.x_axes) > 1:
            raise InputError(f"{question} needs a model with one predictor.")
        return Section(self.model)

    def _typed(self, columns: Columns) -> pd.DataFrame:
        axis = self.model.x_axes[0]
        return pd.DataFrame(columns | {name: axis.typed(columns[name]) for name in ("x", "lower", "upper")})


def fit(
    x: Any,
    y: Any,
    *,
    basis: str | Sequence[str] = "auto",
    alpha: float | None = None,
    beta: float | None = None,
    standardize: bool = True,
    intercept: bool = True,
    noise: NoiseMode = "auto",
    y_error: Any = None,
    relative_errors: bool = False,
    prior: Result | tuple[Any, Any] | None = None,
    log_x: bool = False,
    log_y: bool = False,
) -> Result:
    """Fit y against x, which is an array, a Series or, for several predictors, a DataFrame."""
    columns = [*to_columns(x, "x"), to_column(y, "y")]
    predictors, count = len(columns) - 1, len(columns[-1][1])
    if not predictors:
        raise InputError("x has no columns.")
    if y_error is not None:
        columns.append(to_column(np.full(count, y_error) if np.ndim(y_error) == 0 else y_error, "y_error"))
    for axis, values in columns:
        if len(values) != count:
            raise InputError(f"“{axis.name}” has {len(values):,} values, but y has {count:,}.")
    table = Table.of([axis for axis, _ in columns], [values for _, values in columns])
    errors = None if y_error is None else predictors + 1
    variables = Variables(tuple(range(predictors)), predictors, errors, bool(log_x), bool(log_y))
    project = with_specs(Project(table, variables, source=Source("Python")), _specs(basis))
    project = _with_prior(project, prior).with_settings(
        alpha=_number(alpha, "alpha"),
        beta=_number(beta, "beta"),
        standardize=bool(standardize),
        intercept=bool(intercept),
        noise=noise,
        relative_errors=bool(relative_errors),
    )
    result = analyse(project)
    if count and not result.model.count:
        raise InputError("No row has a finite value in every column.")
    return Result(result.model, result)


def load(path: str | PathLike[str]) -> Result:
    """An exported .json posterior, ready to predict without the data."""
    from blr_gui.io.posterior_file import read_posterior

    model, notices = read_posterior(Path(path))
    return Result(model, notices=notices)


def read_table(path: str | PathLike[str], **overrides: Any) -> pd.DataFrame:
    """The table in a text file or workbook. The overrides are the fields of ReadOptions.

    `attrs["report"]` says how it was read, and `attrs["doubts"]` what was ambiguous.
    Each doubt is also a warning.
    """
    if unknown := overrides.keys() - (known := [each.name for each in fields(ReadOptions)]):
        raise InputError(f"There is no override {unknown.pop()!r}; choose from {', '.join(known)}.")
    reading = read(Path(path), ReadOptions(**overrides))
    for doubt in reading.doubts:
        warnings.warn(doubt, stacklevel=2)
    reading.frame.attrs.update(report=reading.report, doubts=reading.doubts)
    return reading.frame


def _frame(columns: Columns) -> pd.DataFrame:
    """From one block of floats, which is several times quicker than from a dict."""
    return pd.DataFrame(
        np.array(list(columns.values())).T, columns=_header(tuple(columns)).view(), copy=False
    )


@cache
def _header(names: tuple[str, ...]) -> "pd.Index[str]":
    return pd.Index(names)


def _numbers(values: Any, name: str) -> Array:
    axis, numbers = to_column(values, name)
    if axis.kind != "number" or not np.isfinite(numbers).all():
        raise InputError(f"{name} must be finite numbers.")
    return numbers


def _errors(y_error: Any, count: int) -> Array | None:
    if y_error is None:
        return None
    errors = _numbers(y_error, "y_error")
    if len(errors) not in (1, count):
        raise InputError(f"y_error must be one number, or one for each of the {count:,} rows.")
    if len(bad := np.flatnonzero(errors <= 0)):
        raise InputError(f"y_error must be above 0, but row {bad[0] + 1} is {errors[bad[0]]:g}.")
    return np.broadcast_to(errors, count)


def _number(value: Any, name: str) -> float | None:
    try:
        return None if value is None else float(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, not {value!r}.") from None


def _specs(basis: Any) -> list[str]:
    specs = list(basis) if isinstance(basis, list | tuple) else [basis]
    if not all(isinstance(spec, str) for spec in specs):
        raise InputError(f"basis must be text such as 'auto' or 'polynomial:2', not {basis!r}.")
    return specs


def _with_prior(project: Project, prior: Result | tuple[Any, Any] | None) -> Project:
    if prior is None or isinstance(prior, Result):
        return project if prior is None else project.with_earlier(prior.model)
    try:
        mean, covariance = prior
        given = GivenPrior(np.array(mean, float, ndmin=1), np.array(covariance, float, ndmin=2))
    except (TypeError, ValueError):
        raise InputError(
            "The prior must be an earlier fit, or a pair of arrays (mean, covariance)."
        ) from None
    return project.with_settings(prior=given)
