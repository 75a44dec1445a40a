"""Writing cells: numbers in full, text as text, formulas with their values, and one set of styles."""

import math
from collections.abc import Iterable
from typing import Any, BinaryIO, NamedTuple

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from blr_gui.data.axis import Axis

SERIAL_OF_1970 = 25_569
FIRST_SAFE_DAY = 61 - SERIAL_OF_1970  # 1 March 1900; spreadsheets disagree on the days before
BLUE = "#0072B2"

STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 15, "font_color": BLUE},
    "note": {"font_color": "#595959"},
    "label": {"bold": True},
    "header": {"bold": True, "bg_color": "#E3EEF6", "bottom": 1, "bottom_color": BLUE, "align": "right"},
    "left": {"align": "left"},
    "indented": {"indent": 1},
    "right": {"align": "right"},
    "wrapped": {"text_wrap": True},
    "top": {"valign": "top"},
    "input": {"bg_color": "#FFF8DC", "border": 1, "border_color": "#E0D8B8", "align": "right"},
}


class Formula(NamedTuple):
    text: str
    value: float | str  # what a program shows until it recalculates


class _InFull(float):
    """XlsxWriter formats numbers to 16 digits, and a float needs up to 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


class Book(xlsxwriter.Workbook):  # type: ignore[misc]
    def __init__(self, file: BinaryIO, most_rows: int) -> None:
        super().__init__(file, {"in_memory": True, "nan_inf_to_errors": True})
        self.most_rows = most_rows


class Sheet:
    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name, self.cells = book, name, book.add_worksheet(name)
        self._widths: dict[int, int] = {}
        self._formats: dict[tuple[str, str], Any] = {}

    @property
    def prefix(self) -> str:
        """Of its cells, in formulas on other sheets."""
        return f"{quote_sheetname(self.name)}!"

    def address(self, row: int, column: int) -> str:
        """A cell's fixed address, for formulas on other sheets."""
        return f"{self.prefix}{xl_rowcol_to_cell(row, column, True, True)}"

    def span(self, row: int, column: int, last_row: int, last_column: int) -> str:
        return f"{self.address(row, column)}:{xl_rowcol_to_cell(last_row, last_column, True, True)}"

    def put(self, row: int, column: int, value: Any, style: str = "", shown: str = "") -> None:
        """`style` names any of STYLES, and `shown` is a number format."""
        if row >= self.book.most_rows:
            return
        look = self._format(style, shown)
        if isinstance(value, Formula):
            cached = value.value
            if not isinstance(cached, str):
                cached = float(cached) if math.isfinite(cached) else "#NUM!"
            self.cells.write_formula(row, column, value.text, look, cached)
        elif isinstance(value, str):
            text = value.encode(errors="replace").decode()
            # XlsxWriter would take <r>…</r> for its own markup.
            self.cells.write_string(row, column, text + (" " if text.endswith("</r>") else ""), look)
        elif value is None or math.isnan(value):
            self.cells.write_blank(row, column, None, look)
        else:
            self.cells.write_number(row, column, _InFull(value), look)

    def put_row(self, row: int, column: int, values: Iterable[Any], style: str = "", shown: str = "") -> None:
        for place, value in enumerate(values if row < self.book.most_rows else (), column):
            self.put(row, place, value, style, shown)

    def widen(self, column: int, characters: int) -> None:
        self._widths[column] = min(max(characters, self._widths.get(column, 11)), 60)
        self.cells.set_column(column, column, self._widths[column])

    def keep_header(self, row: int, columns: int = 0) -> None:
        """In view as it scrolls, and on each printed page."""
        self.cells.freeze_panes(row + 1, columns)
        self.cells.repeat_rows(row)

    def heading(self, title: str, *notes: str) -> None:
        self.put(0, 0, title, "title")
        for row, note in enumerate(notes, 1):
            self.put(row, 0, note, "note")

    def _format(self, style: str, shown: str) -> Any:
        if (style, shown) not in self._formats:
            look = {key: value for name in style.split() for key, value in STYLES[name].items()}
            self._formats[style, shown] = self.book.add_format(look | {"num_format": shown or "General"})
        return self._formats[style, shown]


def as_cell(axis: Axis, value: float) -> float | str:
    """A value in the user's units, as it would be typed."""
    if axis.kind == "text" or (axis.dates and value < FIRST_SAFE_DAY):
        return axis.format(value, 17)
    return value + SERIAL_OF_1970 if axis.dates else value


def date_format(span: float) -> str:
    """For dates that cover this many days."""
    return "yyyy-mm-dd" if span >= 200 else "yyyy-mm-dd hh:mm" if span >= 0.2 else "yyyy-mm-dd hh:mm:ss"


def decimals_format(scale: float) -> str:
    """A number format that shows `scale` to three digits."""
    if not 1e-6 < scale < 1e9:
        return "0.00000E+00"
    return ("#,##0." + "0" * max(2 - math.floor(math.log10(scale)), 0)).rstrip(".")
