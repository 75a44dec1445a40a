"""What a sheet says beyond its values, where calamine doesn't tell: hidden rows, merged cells, whole days."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from blr_gui.core.progress import report

Cell = tuple[int, int]  # row and column, from 0

HIDDEN_ROW = re.compile(rb"<(?:\w+:)?row ([^<>]*?\bhidden=.(?:1|true)[^<>]*)>")
ROW_NUMBER = re.compile(rb"\br=.(\d+)")
NUMBER_CELL = rb' r=.%s(\d+)["\'](?![^<>]*\bt=.[^n])[^<>]*(?<!/)>(?:<f[^<]*(?:</f>)?)?<(?:\w+:)?v>([^<]+)'
ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Markup:
    hidden: list[range] = field(default_factory=list)  # rows
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)  # top and bottom, in OpenDocument
    days: dict[Cell, float] = field(default_factory=dict)  # the numbers behind the cells of `clock_columns`


def read_markup(path: Path, sheet: str, clock_columns: Collection[int]) -> Markup:
    """A binary .xlsb has none that is read."""
    if not zipfile.is_zipfile(path):
        with suppress(Exception):  # xlrd fails in many ways on odd files, whose values calamine has read
            return _of_xls(path, sheet, clock_columns)
        return Markup()
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _of_ods(archive.read("content.xml"), sheet)
        member = _member_of(archive, sheet)
        return _of_xlsx(archive.read(member), clock_columns) if member else Markup()


def _of_xls(path: Path, name: str, clock_columns: Collection[int]) -> Markup:
    import xlrd  # here, so that reading a text file doesn't wait for it

    options = {"formatting_info": True, "on_demand": True, "ignore_workbook_corruption": True}
    with xlrd.open_workbook(file_contents=path.read_bytes(), logfile=io.StringIO(), **options) as book:
        sheet = book.sheet_by_name(name)
    days = {
        (row, column): cell.value
        for column in clock_columns
        for row, cell in enumerate(sheet.col(column))
        if isinstance(cell.value, float)
    }
    return Markup([range(row, row + 1) for row, info in sheet.rowinfo_map.items() if info.hidden], [], days)


def _member_of(archive: zipfile.ZipFile, sheet: str) -> str | None:
    members = {PurePosixPath(name).name.lower(): name for name in archive.namelist()}
    if not {"workbook.xml", "workbook.xml.rels"} <= members.keys():
        return None
    book, links = (
        ElementTree.XML(archive.read(members[name])) for name in ("workbook.xml", "workbook.xml.rels")
    )
    tabs = (tab for tab in book.iterfind(".//{*}sheet") if tab.get("name") == sheet)
    keys = [value for tab in tabs for name, value in tab.items() if name.endswith("}id")]
    targets = (PurePosixPath(link.get("Target", "")).name for link in links if link.get("Id") in keys)
    return members.get(next(targets, "").lower())


def _of_xlsx(xml: bytes, clock_columns: Collection[int]) -> Markup:
    """By patterns: parsing every cell again would take several times as long as reading them."""
    from xlsxwriter.utility import xl_col_to_name  # only for a workbook, like xlrd

    tags = HIDDEN_ROW.finditer(xml) if re.search(rb"hidden=.[1t]", xml) else ()
    lines = [int(found[1]) for tag in tags if (found := ROW_NUMBER.search(tag[1]))]
    days = {
        (int(found[1]) - 1, column): float(found[2])
        for column in clock_columns
        for found in re.finditer(NUMBER_CELL % xl_col_to_name(column).encode(), xml)
    }
    return Markup([range(line - 1, line) for line in lines], [], days)


def _of_ods(xml: bytes, sheet: str) -> Markup:
    markup, row = Markup(), 0
    for cells in _ods_rows(xml, sheet) if b":visibility=" in xml or b"-spanned=" in xml else ():
        rows, column = range(row, row + _count(cells, "rows-repeated")), 0
        if cells.get(f"{ODF}visibility", "visible") != "visible":
            markup.hidden.append(rows)
        for cell in cells:
            if (height := _count(cell, "rows-spanned")) > 1:
                markup.merged.append(((row, column), (row + height - 1, column)))
            column += _count(cell, "columns-repeated")
        row = rows.stop
    return markup


def _ods_rows(xml: bytes, sheet: str) -> Iterator[ElementTree.Element]:
    within = False
    for event, element in ElementTree.iterparse(io.BytesIO(xml), ("start", "end")):
        if element.tag == f"{ODF}table":
            within = element.get(f"{ODF}name") == sheet
        elif event == "end" and element.tag == f"{ODF}table-row":
            report(0)
            if within:
                yield element
            element.clear()


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{ODF}number-{what}", 1))
