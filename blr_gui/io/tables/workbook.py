"""A workbook's sheet as tab-separated text, a line for each row, so that one reader serves both."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from blr_gui.core.errors import InputError
from blr_gui.core.progress import report
from blr_gui.core.wording import listed
from blr_gui.io.tables import limits
from blr_gui.io.tables.findings import quoted
from blr_gui.io.tables.rows import cell_kind

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DIMENSION = re.compile(rb'<dimension ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
TABLE_ROWS = 5  # a sheet with fewer rows of values is probably a cover


@dataclass(frozen=True)
class Sheet:
    name: str
    names: tuple[str, ...]
    text: bytes
    rival: str | None  # another sheet that holds a table, where none was asked for


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in SIGNATURES


def read_sheet(path: Path, name: str | None, preview: bool) -> Sheet:
    """A sheet can only be unpacked whole, so the live preview remembers the last one."""
    try:
        check_unpacked_size(path)
        return remembered(path, name, path.stat().st_mtime_ns) if preview else load(path, name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path.name} is damaged, locked or not a workbook: {cause}.") from error


@lru_cache(maxsize=1)
def remembered(path: Path, name: str | None, modified: int) -> Sheet:
    return load(path, name, most_rows=5000)


def check_unpacked_size(path: Path) -> None:
    limits.check_size(path.stat().st_size, limits.MAX_UNPACKED_BYTES, "The workbook")
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check_size(size, limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook")
        for name in archive.namelist():
            with archive.open(name) as member:
                limits.check(declared_cells(member.read(4096)), limits.MAX_SHEET_CELLS, "cells in a sheet")


def declared_cells(xml: bytes) -> int:
    """A sheet is held as a full rectangle, so one stray cell far away can exhaust the memory."""
    if not (found := DIMENSION.search(xml)):
        return 0
    left, right = (sum((c - 64) * 26**i for i, c in enumerate(reversed(found[k]))) for k in (1, 3))
    return (right - left + 1) * (int(found[4]) - int(found[2]) + 1)


def load(path: Path, name: str | None, most_rows: int | None = None) -> Sheet:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        names = tuple(tab.name for tab in tabs)
        if not names or name not in (None, *names):
            known = listed([quoted(each) for each in names]) or "none"
            raise InputError(f"{path.name} has no sheet {quoted(name or '')}; it has {known}.")
        visible = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
        sheet, rival = choose(book, [name] if name else visible or list(names))
        return Sheet(sheet.name, names, as_text(sheet, most_rows), rival)


def choose(book: CalamineWorkbook, names: list[str]) -> tuple[CalamineSheet, str | None]:
    """The first sheet that holds a table, and the name of the next that does as well."""
    best, most, rival = None, -1, None
    for name in names:
        report(0)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = min(rows_of_values(sheet), TABLE_ROWS)
        if rows > most:
            best, most, rival = sheet, rows, None
        elif rows == most > 0:
            rival = name
        if rival and most == TABLE_ROWS:
            break
    assert best is not None
    return best, rival


def rows_of_values(sheet: CalamineSheet) -> int:
    rows = islice(sheet.iter_rows(), 200) if sheet.start else ()
    return sum(any(cell_kind(spelled(cell)) in "nd" for cell in row[:50]) for row in rows)


def as_text(sheet: CalamineSheet, most_rows: int | None) -> bytes:
    if sheet.start is None:
        return b""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for done, row in enumerate(islice(sheet.iter_rows(), most_rows)):
        if done % 100 == 0:
            report(done / (sheet.total_height + 1))
        writer.writerow([""] * (sheet.total_width + 1 - len(row)) + [spelled(cell) for cell in row])
    return text.getvalue().encode()


def spelled(cell: object) -> str:
    if isinstance(cell, float):
        # A fourth decimal keeps a true 1.234 from being taken for a thousand and more.
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return " ".join(str(cell).split())
