"""Columns as clean CSV: commas, decimal points, ISO dates, and numbers that read back exactly."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import BinaryIO

import numpy as np
from pydantic_core import to_json

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.data.axis import Axis, to_datetimes
from blr_gui.posterior.predictive import Columns

CELLS_AT_ONCE = 2**17
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(
    columns: Sequence[tuple[Axis, Array]], delimiter: str = ",", decimal: str = "."
) -> Iterator[str]:
    """The header, and then the rows in pieces. A missing value is an empty cell."""
    yield delimiter.join(_cell(axis.name) for axis, _ in columns) + "\n"
    blank = '""' if len(columns) == 1 else ""  # an empty line would not count as a row
    writers = [_writer(axis, values, decimal) for axis, values in columns]
    step = CELLS_AT_ONCE // len(columns) + 1
    for start in tracked(range(0, len(columns[0][1]), step)):
        cells = []
        for write, (_, values) in zip(writers, columns, strict=True):
            part = values[start : start + step]
            missing = np.isnan(part)
            cells.append(write(np.where(missing, 0, part)))
            for row in np.flatnonzero(missing).tolist():
                cells[-1][row] = blank
        yield "\n".join(map(delimiter.join, zip(*cells, strict=True))) + "\n"


def write_csv(columns: Sequence[tuple[Axis, Array]], file: BinaryIO) -> None:
    for place, text in enumerate(csv_text(columns)):
        # Without a byte order mark, Excel reads UTF-8 in the computer's own code page.
        marked = place == 0 and not all(f"{axis.name}{axis.levels}".isascii() for axis, _ in columns)
        file.write(text.encode("utf-8-sig" if marked else "utf-8", "backslashreplace"))


def named(columns: Columns) -> list[tuple[Axis, Array]]:
    return [(Axis(name), values) for name, values in columns.items()]


def _writer(axis: Axis, values: Array, decimal: str) -> Callable[[Array], list[str]]:
    """One way of writing for the whole column, the shortest that loses nothing."""
    known = values[~np.isnan(values)]
    if axis.kind == "text":
        cell = cache(lambda code: _cell(axis.levels[code]) if axis.levels else "")
        return lambda part: list(map(cell, part.astype(np.intp).tolist()))
    if axis.dates:
        moments = to_datetimes(known)
        exact = (
            f"M8[{unit}]" for unit in ("D", "s", "ms") if (moments.astype(f"M8[{unit}]") == moments).all()
        )
        dtype = next(exact, "M8[us]")
        return lambda part: np.datetime_as_string(to_datetimes(part).astype(dtype)).tolist()
    whole = ((np.abs(known) < 1e15) & (known == np.rint(known))).all()
    return lambda part: _numerals(part.astype(np.int64) if whole else part, decimal)


def _numerals(values: Array, decimal: str) -> list[str]:
    """The fewest digits that give each back. pydantic's writer finds them several times faster than repr."""
    text = to_json(values.tolist())[1:-1].replace(b"Infinity", b"inf")
    return text.translate(bytes.maketrans(b",.", f" {decimal}".encode())).decode().split(" ")


def _cell(text: str) -> str:
    """A space keeps a spreadsheet from taking text for a formula, and our own reader drops it again."""
    text = (" " if text.startswith(FORMULA_STARTS) else "") + text
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',;"\t\r\n') else text
