"""Between the arrays, Series and DataFrames of users and the float columns of a Table."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.axis import Axis, to_days
from blr_gui.core.errors import InputError
from blr_gui.core.model import Model
from blr_gui.core.progress import tracked
from blr_gui.table import Table

Column = tuple[Axis, Array]

ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d|$)")
ZONE = re.compile(r"(?<=:\d\d)(?:Z|[-+]\d\d:?\d\d)$")
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


def to_table(frame: pd.DataFrame) -> Table:
    """It shares the frame's float columns."""
    columns = [
        to_column(frame.iloc[:, c], str(frame.columns[c]), copy=False) for c in tracked(range(frame.shape[1]))
    ]
    return Table.of([axis for axis, _ in columns], [values for _, values in columns])


def to_columns(x: Any, name: str) -> list[Column]:
    """A column for each predictor."""
    if isinstance(x, pd.DataFrame):
        return [to_column(x.iloc[:, c], str(x.columns[c])) for c in range(x.shape[1])]
    if _dimensions(x, name) == 2:
        columns = np.asarray(x).T
        return [
            to_column(each, f"{name}{c + 1}" if len(columns) > 1 else name) for c, each in enumerate(columns)
        ]
    return [to_column(x, name)]


def to_column(values: Any, name: str, copy: bool = True) -> Column:
    """A Series keeps its own name. Dates are taken as written, whatever their zone.

    Without `copy` the values are the reader's, which has already decided what is a date.
    """
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind in "fiub":
        return Axis(name), values.astype(float, copy=copy)
    if (dimensions := _dimensions(values, name)) == 2 and np.shape(values)[1] == 1:
        return to_columns(values, name)[0]
    if dimensions > 1:
        raise InputError(f"{name} must be one column of values.")
    series = pd.Series(values if dimensions else [values[()] if isinstance(values, np.ndarray) else values])
    name = name if series.name is None else str(series.name)
    kind = pd.api.types.infer_dtype(series)
    if kind in NUMBERS or not series.notna().any():
        return Axis(name), series.to_numpy(float, copy=copy, na_value=np.nan)
    if kind in {"datetime64", "datetime", "date", "period"}:
        moments = series.dt.to_timestamp() if kind == "period" else pd.to_datetime(series)
        return Axis(name, "date"), to_days(moments.dt.tz_localize(None).to_numpy())
    if kind in {"timedelta64", "timedelta"}:
        return Axis(f"{name} (days)"), (pd.to_timedelta(series) / pd.Timedelta(days=1)).to_numpy(float)
    if copy and kind in {"string", "mixed"} and (days := _iso_days(series)) is not None:
        return Axis(name, "date"), days
    if kind not in {"string", "categorical"}:
        raise InputError(f"“{name}” must hold real numbers, dates or text, not {kind} values.")
    codes, levels = pd.factorize(series, sort=series.head(10_000).nunique() < 2000)
    return Axis(name, "text", tuple(_word(level) for level in levels)), np.where(codes < 0, np.nan, codes)


def to_predictors(x: Any, model: Model) -> Array:
    """(n, predictors) for a model's methods. A DataFrame's columns are matched by name."""
    if isinstance(x, dict):
        x = pd.DataFrame({name: np.atleast_1d(values) for name, values in x.items()})
    elif isinstance(x, pd.Series) and len(model.x_axes) > 1:  # one row
        x = pd.DataFrame([x]).infer_objects()
    if isinstance(x, pd.DataFrame) and (x.shape[1] > 1 or len(model.x_axes) > 1):
        x = x.iloc[:, _positions(x, model.x_axes)]
    columns = to_columns(x, "x")
    if len(columns) != len(model.x_axes):
        names = ", ".join(axis.name for axis in model.x_axes)
        raise InputError(f"The model needs a column for each of its predictors: {names}.")
    return np.column_stack(
        [_conform(*column, axis) for column, axis in zip(columns, model.x_axes, strict=True)]
    )


def parse_value(text: str, axis: Axis) -> float:
    """One typed value."""
    text = text.strip()
    try:
        if axis.kind == "text":
            return float(axis.levels.index(text))
        value = float(_days(text) if axis.dates else text.replace("−", "-"))
    except (ValueError, OverflowError):
        value = np.nan
    if not np.isfinite(value):
        wanted = {
            "number": "a number, such as 1.5",
            "date": "a date, such as 2030-01-31",
            "text": "a known category",
        }
        raise InputError(f"“{text}” is not {wanted[axis.kind]}, as “{axis.name}” needs.")
    return value


def _days(text: str) -> Array:
    """Year first only: the order of day and month is never guessed from one value."""
    moment = pd.to_datetime(text.replace("/", "-"), format="ISO8601").tz_localize(None)
    return to_days(np.array(moment.to_datetime64()))


def _iso_days(series: "pd.Series[Any]") -> Array | None:
    """If every value is a date written year first."""
    texts = series.dropna().astype(str)
    if not (ISO_DATE.match(texts.iloc[0]) and texts.str.match(ISO_DATE).all()):
        return None
    moments = pd.to_datetime(
        series.astype(str).str.replace(ZONE, "", regex=True), format="ISO8601", errors="coerce"
    )
    return to_days(moments.to_numpy()) if moments.count() == len(texts) else None


def _word(level: Any) -> str:
    """A number as `_conform` will spell it."""
    return Axis("").format(level, 17) if isinstance(level, float) else str(level)


def _dimensions(values: Any, name: str) -> int:
    try:
        return int(np.ndim(values))
    except ValueError:
        raise InputError(f"{name} has rows of different lengths.") from None


def _positions(frame: pd.DataFrame, axes: Sequence[Axis]) -> list[int]:
    headers = Table(tuple(Axis(str(name)) for name in frame.columns))
    return [headers.find(axis.name) for axis in axes]


def _conform(given: Axis, values: Array, axis: Axis) -> Array:
    if given.kind == axis.kind or np.isnan(values).all():
        return axis.recode(values, given) if axis.kind == "text" else values
    if given.kind == "text":
        parsed = np.array([*(parse_value(level, axis) for level in given.levels), np.nan])
        return parsed[np.nan_to_num(values, nan=-1).astype(np.intp)]
    if axis.kind == "text":
        return np.array(
            [np.nan if np.isnan(value) else parse_value(given.format(value, 17), axis) for value in values]
        )
    raise InputError(f"“{axis.name}” holds {axis.kind}s, but {given.kind}s were given.")
