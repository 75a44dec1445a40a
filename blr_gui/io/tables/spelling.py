"""A sheet's cells as tab-separated text, a line for each row, so that one reader serves both."""

import csv
import datetime
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from python_calamine import CalamineSheet

from blr_gui.core.progress import report
from blr_gui.io.tables.markup import Cell

Rows = Iterator[list[Any]]

ISO_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S")  # OpenDocument's, outside 0 to 24 h
FIRST_DATE = datetime.date(1900, 3, 1)
LAST_EPOCH = 1904


def rows_of(sheet: CalamineSheet, most: int | None) -> Rows:
    """From the cell A1."""
    for done, row in enumerate(islice(sheet.iter_rows(), most) if sheet.start else ()):
        if done % 100 == 0:
            report(done / (sheet.total_height + 1))
        yield [""] * (sheet.total_width + 1 - len(row)) + row


def clock_columns(rows: Rows) -> list[int]:
    """Those that hold times of day, or only the first dates of the calendar, as hours past 24 appear."""
    columns = []
    for column, cells in enumerate(zip_longest(*rows)):
        dates = [cell.toordinal() for cell in cells if isinstance(cell, datetime.date)]
        if datetime.time in map(type, cells) or (dates and max(dates) < FIRST_DATE.toordinal()):
            columns.append(column)
    return columns


def with_whole_days(rows: Rows, days: dict[Cell, float], columns: Sequence[int]) -> Rows:
    """A format such as h:mm hides the days and the sign of a duration, and calamine follows the format."""
    for row, cells in enumerate(rows):
        for column in columns:
            cell, length = cells[column], days.get((row, column))
            early = isinstance(cell, datetime.date) and cell.year <= LAST_EPOCH
            if length is not None and (early or isinstance(cell, datetime.time)):
                cells[column] = datetime.timedelta(days=length)
        yield cells


def with_merged_filled(rows: Rows, merged: Iterable[tuple[Cell, Cell]]) -> Rows:
    """A merged cell's value goes to each of its rows, but for one that is only the foot of a tall row."""
    starting = defaultdict(list)
    for (top, left), (bottom, _) in merged:
        starting[top].append((bottom, left))
    spanning: list[tuple[int, int, Any]] = []
    for row, cells in enumerate(rows):
        spanning = [each for each in spanning if each[0] >= row]
        if spanning and any(cell != "" for cell in cells):
            for _, left, value in spanning:
                cells[left] = value
        spanning += [
            (bottom, left, cells[left]) for bottom, left in starting.get(row, ()) if left < len(cells)
        ]
        yield cells


def as_text(rows: Iterable[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(map(spelled, row) for row in rows)
    return text.getvalue().encode()


def spelled(cell: object) -> str:
    if isinstance(cell, float):
        # A fourth decimal keeps a true 1.234 from being taken for a thousand and more.
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    if isinstance(cell, str) and (found := ISO_DURATION.fullmatch(cell)):
        length = datetime.timedelta(hours=int(found[2]), minutes=int(found[3]), seconds=float(found[4]))
        cell = -length if found[1] else length
    if isinstance(cell, datetime.timedelta):
        minutes, milliseconds = divmod(round(1000 * abs(cell.total_seconds())), 60_000)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
    return " ".join(str(cell).split())
