"""Values that users type, in the units of an axis."""

import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLocale

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.project import Range

MOST_LINES = 50_000
DECIMAL_COMMA = re.compile(r"[-+−]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")  # one that can't be marking thousands


def decimal_mark() -> str:
    """The system's, which spreadsheets use on the clipboard."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def read_value(text: str, axis: Axis) -> float:
    from blr_gui.io.predictors import parse_value  # it brings pandas, which the window opens without

    if axis.kind == "number" and (decimal_mark() == "," or DECIMAL_COMMA.fullmatch(text.strip())):
        text = text.replace(",", ".")
    value = parse_value(text, axis)
    if axis.log and value <= 0:
        raise InputError(f"“{axis.name}” is on a log scale, so the value must be above 0.")
    return value


def read_error(text: str) -> float | None:
    """A standard deviation, or none if blank."""
    error = read_value(text, Axis("the error")) if text.strip() else None
    if error is not None and error <= 0:
        raise InputError("An error must be above 0.")
    return error


def read_range(low: str, high: str, axis: Axis, default: Range) -> Range | None:
    """An end left blank takes the default's, and no ends is no range."""
    if not (low or high):
        return None
    start, stop = (
        read_value(text, axis) if text else end for text, end in zip((low, high), default, strict=True)
    )
    if not start < stop:
        raise InputError("The range must end after it starts.")
    return start, stop


def read_rows(text: str, axes: Sequence[Axis]) -> Array:
    """(rows, axes) from a row on each line, as typed or pasted."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_LINES:
        raise InputError(f"That is more than {MOST_LINES:,} lines: import them from a file.")
    rows = [_cells(line, axes) for line in lines]
    rows = [[cell] for cells in rows for cell in cells] if len(axes) == 1 else rows
    values = np.full((len(rows), len(axes)), np.nan)
    for place, cells in enumerate(rows):
        if len(cells) != len(axes):
            raise InputError(f"Each line needs: {', '.join(axis.name for axis in axes)}.")
        values[place] = [read_value(cell, axis) for cell, axis in zip(cells, axes, strict=True)]
    return values


def _cells(line: str, axes: Sequence[Axis]) -> list[str]:
    """A comma between two digits may be a decimal mark, so it separates only where the count proves it."""
    if len(axes) > 1 and line.count(",") == len(axes) - 1 and not re.search(r"[\t;]|\d\s+[-\d]", line):
        return [cell.strip() for cell in line.split(",")]
    spaces = r"|\s+" if all(axis.kind == "number" for axis in axes) else ""
    separator = "\t" if "\t" in line else rf"\s*(?:;|,(?!\d)|(?<!\d),)\s*{spaces}"
    return [cell.strip() for cell in re.split(separator, line.strip()) if cell.strip()]
