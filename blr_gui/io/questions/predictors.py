"""The x at which users ask for a prediction, typed or given, in the terms of a model's axes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.numerals import read_number
from blr_gui.data.axis import DURATION, Axis, as_indices, to_days
from blr_gui.data.table import folded, no_column
from blr_gui.formula.columns import numbers_rows, uses
from blr_gui.formula.parsing import FormulaError
from blr_gui.io.frames import aligned, computed_from, index_of, repeated_name, split, to_column
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import UNNAMED


def as_rows(x: Any, posterior: Posterior, one_row: bool = True) -> Any:
    """A dict of columns, or a Series that holds one row, as a DataFrame. Anything else is left as it is."""
    if isinstance(x, pd.Series) and len(posterior.x_axes) > 1 and one_row:
        return pd.DataFrame([x]).infer_objects()
    if not isinstance(x, dict):
        return x
    index = index_of(*x.values())
    columns = {key: aligned(each, index, f"“{key}”") if np.ndim(each) else [each] for key, each in x.items()}
    if len({len(each) for each in columns.values()}) > 1:
        raise InputError("The columns of x have different lengths.")
    return pd.DataFrame(columns)


def to_predictors(x: Any, posterior: Posterior) -> Array:
    """(n, predictors) for a model's methods. A DataFrame's columns are matched by name."""
    x = as_rows(x, posterior)
    return on_axes(with_computed(x, posterior.x_axes) if isinstance(x, pd.DataFrame) else x, posterior.x_axes)


def with_computed(frame: pd.DataFrame, axes: Sequence[Axis]) -> pd.DataFrame:
    """With each of these computed columns that it lacks, and has the makings of."""
    names = list(map(str, frame.columns))
    for axis in axes:
        if not axis.formula or folded(axis.name) in map(folded, names):
            continue
        with suppress(FormulaError):
            if not numbers_rows(axis.formula, names):
                used = [names.index(name) for name in uses(axis.formula, names)] or [0]
                made, values = computed_from(frame.iloc[:, used], axis.name, axis.formula, copy=True)
                frame = frame.assign(**{axis.name: made.typed(values)})
    return frame


def on_axes(x: Any, axes: Sequence[Axis]) -> Array:
    if isinstance(x, pd.DataFrame):
        columns = [x.iloc[:, place] for place in places_in(x, axes)]
    else:
        columns = [values for values, _ in split(x, "x")]
    if len(columns) != len(axes):
        names = ", ".join(axis.name for axis in axes)
        raise InputError(f"The model needs a column for each of its predictors: {names}.")
    return np.column_stack([_conform(values, axis) for values, axis in zip(columns, axes, strict=True)])


def places_in(frame: pd.DataFrame, axes: Sequence[Axis]) -> list[int]:
    """Of the predictors among its columns."""
    lone = frame.shape[1] == len(axes) == 1 and not _are_named(frame, axes[0])
    return [0] if lone else list(_places(list(map(str, frame.columns)), axes))


def parse_value(text: str, axis: Axis, decimal: str = ".") -> float:
    """One typed value."""
    text = text.strip()
    try:
        if axis.kind == "text":
            return float(axis.levels.index(text))
        value = _days(text, axis) if axis.dates else read_number(text, decimal)
    except InputError:
        raise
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


def _days(text: str, axis: Axis) -> float:
    """Year first only: the order of day and month is never guessed from one value."""
    moment = pd.to_datetime(text.replace("/", "-"), format="ISO8601")
    if moment.tzinfo:
        return float(_conform([moment], axis).item())
    return float(to_days(np.array(moment.to_datetime64())))


def _are_named(frame: pd.DataFrame, axis: Axis) -> bool:
    """Whether both a lone column and the predictor have names that someone gave them."""
    names = axis.name, *map(str, frame.columns)
    return not (frame.columns.equals(pd.RangeIndex(1)) or any(map(UNNAMED.fullmatch, names)))


def _places(names: list[str], axes: Sequence[Axis]) -> Iterator[int]:
    """Of each predictor among the names: as it is spelled, or else ignoring case and outer spaces."""
    alike = defaultdict(list)
    for place, name in enumerate(names):
        alike[folded(name)].append(place)
    for axis in axes:
        wanted = folded(axis.name)
        found = alike[wanted] or alike[wanted.removesuffix(DURATION)]
        found = [place for place in found if names[place] == axis.name] or found
        if not found:
            raise no_column(axis.name, names)
        if len(found) > 1:
            raise repeated_name(axis.name)
        yield found[0]


def _conform(column: Any, axis: Axis) -> Array:
    given, values = to_column(column, "x", any_zone=axis.any_zone)
    if given.kind == axis.kind or axis.kind == "text":
        return axis.recode(values, given, strict=False)
    if np.isnan(values).all():
        return values
    if given.kind == "text":
        parsed = np.array([*(parse_value(level, axis) for level in given.levels), np.nan])
        return parsed[as_indices(values)]
    raise InputError(f"“{axis.name}” holds {axis.kind}s, but {given.kind}s were given.")
