"""Opening a workbook, and choosing its sheet."""

import zipfile
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from blr_gui.core.errors import InputError
from blr_gui.core.progress import report
from blr_gui.core.wording import listed
from blr_gui.io.tables import limits, spelling
from blr_gui.io.tables.block import weight
from blr_gui.io.tables.findings import quoted
from blr_gui.io.tables.markup import read_markup
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.rows import cell_kind

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
DAMAGE = (CalamineError, ParseError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
TABLE, FULL = 5, 50  # the merit of a sheet that holds a table at all, and of one as good as any
FIRST_ROWS = 5000


@dataclass(frozen=True)
class SheetText:
    name: str
    names: tuple[str, ...]
    text: bytes
    rival: str | None  # another sheet that holds a table, where none was asked for
    hidden: list[int]  # the lines of rows that are hidden or filtered out, and not empty


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in SIGNATURES


def read_sheet(path: Path, options: ReadOptions, preview: bool) -> SheetText:
    """A sheet can only be unpacked whole, so the live preview remembers the last one."""
    try:
        check_unpacked_size(path)
        wanted = path, options.sheet, options.hidden_rows is not False
        return remembered(*wanted, path.stat().st_mtime_ns) if preview else load(*wanted)
    except DAMAGE as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path.name} is damaged, locked or not a workbook: {cause}.") from error


@lru_cache(maxsize=1)
def remembered(path: Path, name: str | None, with_hidden: bool, modified: int) -> SheetText:
    return load(path, name, with_hidden, FIRST_ROWS)


def check_unpacked_size(path: Path) -> None:
    limits.check_size(path.stat().st_size, limits.MAX_UNPACKED_BYTES, "The workbook")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check_size(size, limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook")


def load(path: Path, name: str | None, with_hidden: bool, most_rows: int | None = None) -> SheetText:
    with_merged = knows_merged(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        names = tuple(tab.name for tab in tabs)
        if not names or name not in (None, *names):
            known = listed([quoted(each) for each in names]) or "none"
            raise InputError(f"{path.name} has no sheet {quoted(name or '')}; it has {known}.")
        visible = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
        sheet, rival = choose(book, [name] if name else visible or list(names), with_merged)
    clocks = spelling.clock_columns(spelling.rows_of(sheet, FIRST_ROWS))
    markup = read_markup(path, sheet.name, clocks)
    rows = spelling.with_whole_days(spelling.rows_of(sheet, most_rows), markup.days, clocks)
    merged = sheet.merged_cell_ranges if with_merged else markup.merged
    lines = spelling.as_text(spelling.with_merged_filled(rows, merged)).splitlines(keepends=True)
    hidden = sorted(row for rows in markup.hidden for row in rows[: len(lines)] if row < len(lines))
    hidden = [row for row in hidden if lines[row].strip(b'\t\n"')]
    for row in () if with_hidden else hidden:
        lines[row] = b"\n"
    return SheetText(sheet.name, names, b"".join(lines), rival, [row + 1 for row in hidden])


def knows_merged(path: Path) -> bool:
    """Whether calamine can tell the merged cells, as it can in all but OpenDocument files."""
    return not (zipfile.is_zipfile(path) and zipfile.Path(path, "content.xml").exists())


def choose(book: CalamineWorkbook, names: list[str], merged: bool) -> tuple[CalamineSheet, str | None]:
    """The first sheet that is full of numbers, or else the fullest; and another that holds a table."""
    best, merits = None, dict[str, float]()
    for name in names:
        report(0)
        most = max(merits.values(), default=-1)
        try:
            sheet = sheet_of(book, name, merged)
        except InputError:
            if most < TABLE:
                raise
            continue  # another sheet's size is no reason to refuse this one
        merits[name] = min(merit(sheet), FULL)
        best = sheet if merits[name] > most else best
        if FULL in merits.values() and sum(each >= TABLE for each in merits.values()) > 1:
            break
    assert best is not None
    least = min(TABLE, merits.pop(best.name))
    return best, next((name for name, each in merits.items() if each >= least and each), None)


def sheet_of(book: CalamineWorkbook, name: str, merged: bool) -> CalamineSheet:
    """A sheet is held as the rectangle around its values, so one far away makes it huge."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
        cells = (sheet.total_height + 1) * (sheet.total_width + 1)
    except CalamineError as error:
        if "limit" not in str(error):
            raise
        cells = limits.MAX_SHEET_CELLS + 1
    limits.check(cells, limits.MAX_SHEET_CELLS, f"cells up to the last value of the sheet {quoted(name)}")
    return sheet


def merit(sheet: CalamineSheet) -> float:
    """About the number of its values. Those beside labels count for less, as a cover's do."""
    rows = (row[-sheet.width :][:50] for row in spelling.rows_of(sheet, 200))
    return sum(weight("".join(cell_kind(spelling.spelled(cell)) for cell in row)) for row in rows)
