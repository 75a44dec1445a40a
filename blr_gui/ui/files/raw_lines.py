"""A file's own lines, on which the header and the data are picked by mouse."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPoint, Qt
from PySide6.QtGui import QFontDatabase, QMouseEvent, QPalette
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from blr_gui.figure.theme import tint
from blr_gui.io.tables.extents import TableBounds
from blr_gui.io.tables.options import AUTOMATIC, ReadOptions
from blr_gui.ui.controls.grid import ROOT, Index, Role
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.style import MUTED

LONGEST = 300  # characters of a line that are shown
HELP = (
    "Click a line to make it the header, or the start or end of the data. Drag over lines to read just those."
)


class LineModel(QAbstractTableModel):
    """The first column says what a line is taken for."""

    def __init__(self, palette: QPalette) -> None:
        super().__init__()
        self.palette, self.taken = palette, AUTOMATIC
        self.lines: Sequence[str] = ()
        self.tables: Sequence[TableBounds] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return section + 1 if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line, taken = index.row() + 1, self.taken
        is_data = bool(taken.first_line) and (taken.first_line or 0) <= line <= (taken.last_line or line)
        part = "header" if line == taken.header_line else "data" if is_data else ""
        if role == Role.DisplayRole and index.column():
            return self.lines[line - 1][:LONGEST].expandtabs(12)
        if role == Role.DisplayRole:
            table = self.table_at(line)
            return part or (f"table {self.tables.index(table) + 1}" if table else "")
        if role == Role.BackgroundRole and part:
            return tint(self.palette.highlight().color().name(), 0.3 if part == "header" else 0.1)
        if role == Role.ForegroundRole and not (part and index.column()):
            return self.palette.color(MUTED)
        if role == Role.FontRole and index.column():
            return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        return None

    def table_at(self, line: int) -> TableBounds | None:
        return next((each for each in self.tables if each.first_line <= line <= each.last_line), None)


class RawLines(QTableView):
    def __init__(self, picked: Callable[..., None]) -> None:
        """`picked` gets the options that change, by name."""
        super().__init__(showGrid=False, wordWrap=False)
        explain(self, "The file's lines", HELP)
        self.lines, self._picked, self.menu = LineModel(self.palette()), picked, QMenu(self)
        self.setModel(self.lines)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height())
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        self.verticalHeader().setSectionsClickable(False)

    def show_lines(self, lines: Sequence[str], taken: ReadOptions, tables: Sequence[TableBounds]) -> None:
        model, scrolled = self.lines, self.verticalScrollBar().value()
        model.beginResetModel()
        model.lines, model.taken, model.tables = lines, taken, tables
        model.endResetModel()
        self.setColumnWidth(0, self.fontMetrics().horizontalAdvance("table 000") + 8)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        start, shown = taken.header_line or taken.first_line or 1, self.verticalScrollBar().pageStep()
        if not scrolled < start <= scrolled + shown and not self.underMouse():
            self.verticalScrollBar().setValue(start - 3)
        self.resizeColumnToContents(1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        spans = self.selectionModel().selection()
        if not spans.count():
            return
        first, last = spans.at(0).top() + 1, spans.at(0).bottom() + 1
        if first < last:
            self._picked(first_line=first, last_line=last)
        else:
            self._offer(first, event.globalPosition().toPoint())

    def _offer(self, line: int, at: QPoint) -> None:
        taken, table = self.lines.taken, self.lines.table_at(line)
        choices: dict[str, dict[str, int | None]] = {}
        if table and table.first_line != taken.first_line:
            choices["Read this table"] = {"table": self.lines.tables.index(table) + 1}
        if line == taken.header_line:
            choices["This is not a header"] = {"header_line": 0, "first_line": taken.first_line}
        else:
            choices["This is the header"] = {"header_line": line}
        choices["The data start here"] = {"first_line": line}
        choices["The data end here"] = {"last_line": line}
        self.menu.clear()
        for text, changes in choices.items():
            self.menu.addAction(text, partial(self._picked, **changes))
        self.menu.popup(at)
