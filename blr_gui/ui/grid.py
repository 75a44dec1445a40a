"""A read-only table of results that copies to the clipboard."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import IO, Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QPushButton, QTableView

from blr_gui.core.arrays import Array
from blr_gui.core.axis import Axis
from blr_gui.core.progress import tracked
from blr_gui.ui.widgets import button, explain

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
MOST_COPIED = 100_000  # rows


class Column(NamedTuple):
    """Text, or numbers on an axis. They are shown rounded and copied in full."""

    title: str
    values: Any  # a sequence or an array
    axis: Axis | None = Axis("")
    digits: int = 6
    right: bool = False  # for text that spells numbers

    @property
    def numeric(self) -> bool:
        return self.right or bool(self.axis and self.axis.kind != "text")

    def text(self, row: int, digits: int | None = None) -> str:
        value = self.values[row]
        return self.axis.format(value, digits or self.digits) if self.axis else str(value)


def write_cells(
    file: IO[bytes], columns: Sequence[Column], rows: Sequence[int] = (), delimiter: str = ","
) -> None:
    """These rows, or all. Text that a spreadsheet would take for a formula gets the apostrophe that stops it."""

    def safe(text: str) -> str:
        return "'" * text.startswith(("=", "+", "-", "@")) + text

    def cell(column: Column, row: int) -> str:
        return column.text(row, 17) if column.numeric else safe(column.text(row))

    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(safe(column.title) for column in columns)
    writer.writerows(
        [cell(column, row) for column in columns] for row in tracked(rows or range(len(columns[0].values)))
    )
    text.detach()


class Columns(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.columns[index.column()].text(index.row())
        return self._alignment(index.column()) if role == Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        if role == Role.DisplayRole:
            return self.columns[section].title
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def show(self, columns: Sequence[Column]) -> bool:
        """Whether the table's shape changed. If it didn't, the selection and the scroll position stay."""
        shapes = [[(each.title, len(each.values)) for each in table] for table in (columns, self.columns)]
        if shapes[0] == shapes[1]:
            self.columns = columns
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, len(columns) - 1))
            return False
        self.beginResetModel()
        self.columns = columns
        self.endResetModel()
        return True

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if self.columns[column].numeric else LEFT


class Grid(QTableView):
    def __init__(self, name: str, help: str, model: Columns | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        explain(self, name, help)
        self.table = model or Columns()
        self.setModel(self.table)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.horizontalHeader().setMaximumSectionSize(340)
        copy = QAction("Copy", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(lambda: self.copy(self.selected_rows()[:MOST_COPIED].tolist()))
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_columns(self, columns: Sequence[Column]) -> None:
        if self.table.show(columns):
            for index in range(min(len(columns), 60)):
                least = self.fontMetrics().horizontalAdvance("0" * (min(columns[index].digits, 6) + 3))
                wanted = max(self.sizeHintForColumn(index), self.horizontalHeader().sectionSizeHint(index))
                self.setColumnWidth(index, max(wanted + 10, least))

    def selected_rows(self) -> Array:
        parts = self.selectionModel().selection()
        spans = [np.arange(parts.at(i).top(), parts.at(i).bottom() + 1) for i in range(parts.count())]
        return spans[0] if len(spans) == 1 else np.unique(np.concatenate([np.empty(0, int), *spans]))

    def copy(self, rows: Sequence[int] = ()) -> None:
        """These rows, or all."""
        if self.table.columns:
            cells = io.BytesIO()
            write_cells(cells, self.table.columns, (rows or range(self.table.rowCount()))[:MOST_COPIED], "\t")
            QApplication.clipboard().setText(cells.getvalue().decode())

    def copy_button(self) -> QPushButton:
        return button(
            "Copy", f"Copy the table (up to {MOST_COPIED:,} rows) for pasting into a spreadsheet.", self.copy
        )

    def on_row_clicked(self, clicked: Callable[[int], None]) -> None:
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: clicked(index.row()))

    def clear(self) -> None:
        self.show_columns([])
