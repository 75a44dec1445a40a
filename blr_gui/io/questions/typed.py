"""Values and tables that users type or paste, in the units of some axes."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.io.questions.predictors import parse_value
from blr_gui.io.tables.options import Pasted
from blr_gui.io.tables.reader import read
from blr_gui.posterior.groups import Groups
from blr_gui.posterior.predictive import checked_errors

MOST_LINES = 50_000


def typed_value(text: str, axis: Axis, decimal: str = ".") -> float:
    """One that has a place on the axis's scale."""
    value = parse_value(text, axis, decimal)
    axis.transform(np.array([value]))  # which refuses it if not
    return value


def typed_error(text: str, decimal: str = ".") -> float | None:
    """A standard deviation, or none if blank."""
    if not text.strip():
        return None
    return float(checked_errors(np.array([typed_value(text, Axis("the error"), decimal)]))[0])


def headed_table(text: str, axis: Axis) -> pd.DataFrame | None:
    """The text as a table, if its first line names this axis."""
    first, _, rest = text.strip().partition("\n")
    headed = rest and re.search(rf"(?<!\w){re.escape(axis.name)}(?!\w)", first, re.IGNORECASE)
    return read(Pasted(text)).frame if headed else None


def lines_of(text: str) -> list[str]:
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > MOST_LINES:
        raise InputError(f"That is more than {MOST_LINES:,} lines: import them from a file.")
    return lines


def typed_rows(text: str, axes: Sequence[Axis], decimal: str = ".") -> Array:
    """(rows, axes) from a row on each line, as typed or pasted. A category that is new is missing."""
    rows = [_cells(line, axes) for line in lines_of(text)]
    rows = [[cell] for cells in rows for cell in cells] if len(axes) == 1 else rows
    values = np.full((len(rows), len(axes)), np.nan)
    for place, cells in enumerate(rows):
        if len(cells) != len(axes):
            raise InputError(f"Each row needs {len(axes)} values: {', '.join(axis.name for axis in axes)}.")
        values[place] = [
            np.nan if axis.levels and cell not in axis.levels else typed_value(cell, axis, decimal)
            for cell, axis in zip(cells, axes, strict=True)
        ]
    return values


def with_groups(texts: Sequence[str], groups: Groups | None) -> list[tuple[int | None, str]]:
    """The group whose name each text begins with, if any, and the rest of the text."""
    if not groups:
        return [(None, text) for text in texts]
    exact = {name: code for code, name in enumerate(groups.names)}
    codes = {name.lower(): code for name, code in exact.items()}
    names = "|".join(map(re.escape, sorted(codes, key=len, reverse=True)))
    known = re.compile(rf"({names})(?:[\s,;:/]+|$)", re.IGNORECASE)

    def placed(text: str) -> tuple[int | None, str]:
        if (found := known.match(text)) and found[1].lower() in codes:
            return exact.get(found[1], codes[found[1].lower()]), text[found.end() :]
        if groups.numbers and (
            other := re.match(rf"{re.escape(groups.axis.name)} (\d+)", text, re.IGNORECASE)
        ):
            groups.find(other[1])  # which refuses it, and lists those that there are
        return None, text

    return list(map(placed, texts))


def _cells(line: str, axes: Sequence[Axis]) -> list[str]:
    """A comma between two digits may be a decimal mark, so it separates only where the count proves it."""
    if len(axes) == 1 and line.strip() in axes[0].levels:
        return [line.strip()]
    if len(axes) > 1 and line.count(",") == len(axes) - 1 and not re.search(r"[\t;]|\d\s+[-\d]", line):
        return [cell.strip() for cell in line.split(",")]
    spaces = r"|\s+" if all(axis.kind == "number" for axis in axes) else ""
    separator = "\t" if "\t" in line else rf"\s*(?:;|,(?!\d)|(?<!\d),)\s*{spaces}"
    return [cell.strip() for cell in re.split(separator, line.strip()) if cell.strip()]
