"""A sensible first choice of x and y."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from blr_gui.core.progress import tracked
from blr_gui.data.axis import ERROR_NAME

ROWS = 2000
COLUMNS = 200
COUNTER_NAME = re.compile(
    r"#|no\.?|nr\.?|n°|id|index|idx|row.*|record|obs|sample|pt|point|column \d+", re.IGNORECASE
)
CALENDAR_NAME = re.compile(
    r".*\b(?:year|month|day|hour|minute|date|time)\b.*|yy+|yr|mm|mo|dd|dy|doy|hh|hr", re.IGNORECASE
)


@dataclass(frozen=True)
class Traits:
    name: str
    is_date: bool
    is_filled: bool
    variety: float  # the share of distinct values
    is_varied: bool  # more than a flag
    is_monotone: bool
    is_counter: bool

    @property
    def is_axis(self) -> bool:
        return self.is_monotone and self.variety > 0.5


def suggest(frame: pd.DataFrame) -> tuple[str, str] | None:
    sample = frame.iloc[:: len(frame) // ROWS + 1, :COLUMNS]
    names = [name for name in sample if sample[name].dtype.kind in "fM" and sample[name].notna().any()]
    columns = [traits(str(name), sample[name], frame[name].iloc[:ROWS]) for name in tracked(names)]
    named = {column.name.lower(): column for column in columns}
    if "x" in named and "y" in named and not named["y"].is_date:
        return named["x"].name, named["y"].name
    if sum(not column.is_counter for column in columns) > 1:
        columns = [column for column in columns if not column.is_counter]
    for x in sorted(columns, key=merit_as_x, reverse=True):
        if others := [column for column in columns if column is not x and not column.is_date]:
            # A series has its reading next to its axis; a table of cases ends with its outcome.
            onwards = sorted(others, key=lambda column: columns.index(column) < columns.index(x))
            ordered = onwards if x.is_date or x.is_axis or CALENDAR_NAME.fullmatch(x.name) else others[::-1]
            return x.name, max(ordered, key=merit_as_y).name
    return None


def traits(name: str, spread: pd.Series, start: pd.Series) -> Traits:
    values = spread.dropna()
    is_date, distinct = values.dtype.kind == "M", values.nunique()
    counts = not is_date and start.iloc[0] in (0, 1) and bool((np.diff(start) == 1).all())
    return Traits(
        name=name,
        is_date=is_date,
        is_filled=2 * len(values) > len(spread),
        variety=distinct / len(values),
        is_varied=distinct > min(2, len(values) - 1),
        is_monotone=distinct > 1 and (values.is_monotonic_increasing or values.is_monotonic_decreasing),
        is_counter=counts and bool(COUNTER_NAME.fullmatch(name)),
    )


def merit_as_x(column: Traits) -> tuple[bool, ...]:
    return column.is_filled, column.is_varied, column.is_date, column.is_axis


def merit_as_y(column: Traits) -> tuple[bool, ...]:
    is_measured = not (CALENDAR_NAME.fullmatch(column.name) or ERROR_NAME.search(column.name))
    return column.is_filled, column.is_varied, is_measured, column.variety > 0.05, not column.is_monotone
