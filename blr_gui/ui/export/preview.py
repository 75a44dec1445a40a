"""What an export will hold, made from the writer's own output: pictures, pages, cells or text."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase, QImage, QPixmap
from PySide6.QtWidgets import QLabel, QScrollArea, QStackedWidget, QTableWidget, QTableWidgetItem, QTabWidget
from python_calamine import CalamineWorkbook

from blr_gui.data.axis import Axis
from blr_gui.figure.picture import INCH, render_image
from blr_gui.figure.sketches import Sketch
from blr_gui.io.export.as_picture import sketch_of
from blr_gui.io.export.as_report import pages_of
from blr_gui.io.export.formats import HEADINGS, Format
from blr_gui.io.export.subject import Subject
from blr_gui.project import Picture
from blr_gui.ui.controls.fields import TextBox
from blr_gui.ui.controls.grid import LEFT, RIGHT
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import column, holding
from blr_gui.ui.controls.style import Role

MOST_PAGES, MOST_ROWS, MOST_COLUMNS, MOST_BYTES = 6, 60, 100, 60_000
MARGIN = 14  # pixels around a picture or a page


class Sheets(NamedTuple):
    cells: dict[str, list[list[Any]]]  # by the sheet's name
    opening: int = 0


class Full(Exception):
    """Enough of a file has been written."""


class Head(io.BytesIO):
    def write(self, data: Any) -> int:
        written = super().write(data[: MOST_BYTES - self.tell()])
        if self.tell() >= MOST_BYTES:
            raise Full
        return written


def preview_of(subject: Subject, chosen: Format, room: QSize) -> list[QImage] | Sheets | str:
    """On a worker. `room` is in the screen's own pixels."""
    if chosen in HEADINGS["Picture"]:
        return preview_of_sketch(sketch_of(subject.focus, subject.picture), subject.picture, room)
    if chosen in HEADINGS["Report"]:
        pages = pages_of(subject.focus)
        return [
            pages.image(page, min(room.width(), 2 * room.height())) for page in range(len(pages))[:MOST_PAGES]
        ]
    file = io.BytesIO() if chosen.suffix in (".xlsx", ".npz") else Head()
    with suppress(Full):
        chosen.write(replace(subject, most_rows=MOST_ROWS), file)
    file.seek(0)
    if chosen.suffix == ".xlsx":
        return _of_workbook(file)
    if chosen.suffix == ".npz":
        with np.load(file, allow_pickle=False) as arrays:
            rows = [[name, " × ".join(map(str, each.shape)) or "one value"] for name, each in arrays.items()]
        return Sheets({"": [["Array", "Shape"], *rows]})
    text = file.getvalue().decode("utf-8-sig", "ignore")
    if chosen.suffix != ".csv":
        return text
    rows = list(islice(csv.reader(io.StringIO(text)), MOST_ROWS + 1))
    return Sheets({"": rows[:-1] if file.getbuffer().nbytes >= MOST_BYTES and rows[1:] else rows})


def preview_of_sketch(sketch: Sketch, picture: Picture, room: QSize) -> list[QImage]:
    width, height = picture.size
    return [render_image(sketch, picture, INCH * min(room.width() / width, room.height() / height))]


def _of_workbook(file: io.BytesIO) -> Sheets:
    """A column with no heading is one of the hidden steps."""
    with zipfile.ZipFile(file) as archive:
        active = re.search(rb'activeTab="(\d+)"', archive.read("xl/workbook.xml"))
    file.seek(0)
    cells = {}
    with CalamineWorkbook.from_filelike(file) as book:
        for name in book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, nrows=MOST_ROWS
            )
            width = max(
                (k + 1 for row in rows[:10] for k, c in enumerate(row) if c and isinstance(c, str)), default=1
            )
            cells[name] = [row[:width] for row in rows]
    return Sheets(cells, int(active[1]) if active else 0)


class Preview(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.words, self.text = Label(muted=True, wrap=True), TextBox("Preview", "The start of the file.")
        self.words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.pages = QScrollArea(widgetResizable=True)
        self.pages.setBackgroundRole(Role.Mid)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sheets = QTabWidget(
            tabPosition=QTabWidget.TabPosition.South, tabBarAutoHide=True, documentMode=True
        )
        self.shown: object = None
        for view in (self.words, self.pages, self.sheets, self.text):
            self.addWidget(view)

    @property
    def room(self) -> QSize:
        inside = self.size() - QSize(2 * MARGIN + 20, 2 * MARGIN + 4)
        return inside.expandedTo(QSize(100, 100)) * self.devicePixelRatioF()

    def show_words(self, words: str) -> None:
        self.shown = None
        self.words.setText(words)
        self.setCurrentWidget(self.words)

    def show_value(self, shown: object) -> None:
        self.shown = shown
        if isinstance(shown, str):
            self.text.show_value(shown)
            self.setCurrentWidget(self.text)
        elif isinstance(shown, Sheets):
            self._show_sheets(shown)
        elif isinstance(shown, list):
            self._show_images(shown)

    def _show_images(self, images: list[QImage]) -> None:
        labels = [QLabel(alignment=Qt.AlignmentFlag.AlignCenter) for _ in images]
        for label, image in zip(labels, images, strict=True):
            image.setDevicePixelRatio(self.devicePixelRatioF())
            label.setPixmap(QPixmap.fromImage(image))
        layout, scrolled = column(*labels), self.pages.verticalScrollBar().value()
        layout.setContentsMargins(0, MARGIN, 0, MARGIN)
        layout.setSpacing(MARGIN)
        self.pages.setWidget(holding(layout))
        self.pages.verticalScrollBar().setValue(scrolled)
        self.setCurrentWidget(self.pages)

    def _show_sheets(self, sheets: Sheets) -> None:
        while old := self.sheets.widget(0):
            self.sheets.removeTab(0)
            old.deleteLater()
        for name, rows in sheets.cells.items():
            self.sheets.addTab(_table(rows), name)
        self.sheets.setCurrentIndex(sheets.opening)
        self.setCurrentWidget(self.sheets)


def _table(rows: list[list[Any]]) -> QTableWidget:
    """A line of words alone runs across the columns, as it does in a spreadsheet."""
    width = min(max(map(len, rows), default=1), MOST_COLUMNS)
    table, lines = QTableWidget(len(rows), width + 1), {}
    table.setWordWrap(False)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.horizontalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    for row, cells in enumerate(rows):
        if width > 1 and isinstance(cells[0], str) and cells[0] and not any(cells[1:]):
            lines[row] = cells[0]
            continue
        for place, cell in enumerate(cells[:width]):
            item = QTableWidgetItem(Axis("").in_words(cell, 4) if isinstance(cell, float) else str(cell))
            item.setTextAlignment(RIGHT if isinstance(cell, float) else LEFT)
            table.setItem(row, place, item)
    table.resizeColumnsToContents()
    table.horizontalHeader().setStretchLastSection(True)
    for row, words in lines.items():
        table.setItem(row, 0, QTableWidgetItem(words))
        table.setSpan(row, 0, 1, width + 1)
    return table
