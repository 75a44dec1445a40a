"""Sorting a table's rows, and finding a value in them. Neither changes the table."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.data.axis import Axis, as_indices
from blr_gui.data.block import MOST_NAMES
from blr_gui.data.computing import period
from blr_gui.data.order import natural_order
from blr_gui.data.table import Table
from blr_gui.formula.parsing import FormulaError

DIGITS = 10  # to which the Data tab shows a number, and so to which one is found


def rows_in_order(table: Table, order: tuple[int, bool] | None) -> Array | None:
    """Those that are shown, with blanks last and ties as they were; None for all, as they stand."""
    rows = table.rows_shown
    if order is None:
        return rows
    column, downwards = order
    values = table.column(column) if rows is None else table.take(rows, column)
    if levels := table.columns[column].levels:
        ranked = natural_order(levels) if len(levels) <= MOST_NAMES else np.argsort(np.array(levels, object))
        values = np.append(np.argsort(ranked), np.nan)[as_indices(values)]
    places = np.argsort(-values if downwards else values, kind="stable")
    return places if rows is None else rows[places]


def cells_with(table: Table, rows: Array | None, text: str) -> tuple[Array, Array]:
    """The places among `rows` that hold this text, number or date, and the first such column of each."""
    first = np.full(len(table), -1, np.int16)
    for column, axis in tracked(list(enumerate(table.columns))[::-1]):
        with suppress(FormulaError):  # it is not this column's kind of value
            matches = _matching(axis, text)
            for start, block in table.numbered():
                first[start : start + len(block)][matches(block.values[column])] = column
    first = first if rows is None else first[rows]
    return np.flatnonzero(first >= 0), first[first >= 0]


def _matching(axis: Axis, text: str) -> Callable[[Array], Array]:
    if axis.kind == "text":
        holds = np.array([*(text.casefold() in level.casefold() for level in axis.levels), False])
        return lambda codes: holds[as_indices(codes)]
    start, stop = period(text.replace("−", "-"), axis)
    if stop > start:
        return lambda days: (days >= start) & (days < stop)
    margin = 0 if axis.dates or not np.isfinite(start) else abs(start) * 5 * 10**-DIGITS
    return lambda values: (values >= start - margin) & (values <= start + margin)
