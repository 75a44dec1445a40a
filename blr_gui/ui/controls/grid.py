"""A read-only table of results that copies to the clipboard."""

import html
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QPushButton, QTableView

from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis
from blr_gui.io.answers.columns import Column
from blr_gui.io.csv_text import csv_text
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.state.preferences import decimal_mark
from blr_gui.ui.state.tasks import Lane

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
MOST_COPIED = 100_000  # rows
MOST_FITTED = 50  # columns at each end, whose widths fit their contents


def for_clipboard(columns: Sequence[Column], rows: Array, decimal: str) -> str:
    """A spreadsheet reads what is pasted by the system's decimal mark, and may take a point for thousands."""

    def axis(column: Column) -> Axis:
        if not (column.numeric and column.axis.levels):
            return column.titled
        texts = (text.replace(".", decimal) for text in column.axis.levels)
        return replace(column.titled, levels=tuple(texts))

    return "".join(csv_text([(axis(each), each.values.take(rows)) for each in columns], "\t", decimal))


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
            return self._inset(index.column()) + self.columns[index.column()].text(index.row())
        if role == Role.ToolTipRole and not self.columns[index.column()].numeric:
            text = self.columns[index.column()].text(index.row())
            return f"<qt>{html.escape(text)}</qt>" if text else None
        return self._alignment(index.column()) if role == Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        if role == Role.DisplayRole:
            return textwrap.indent(self.columns[section].title, self._inset(section))
        if role == Role.ToolTipRole and (help := self.columns[section].help):
            return f"<qt>{html.escape(help)}</qt>"
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def show(self, columns: Sequence[Column]) -> bool:
        """Whether the table's shape changed. If it didn't, the selection and the scroll position stay."""
        shapes = [[(each.title, len(each.values)) for each in table] for table in (columns, self.columns)]
        if shapes[0] == shapes[1]:
            self.columns = columns
            if self.rowCount():
                self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, len(columns) - 1))
            return False
        self.beginResetModel()
        self.columns = columns
        self.endResetModel()
        return True

    def _inset(self, column: int) -> str:
        """Text would touch the numbers to its left."""
        return "   " if column > 0 and not self.columns[column].numeric else ""

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if self.columns[column].numeric else LEFT


class Grid(QTableView):
    def __init__(self, name: str, help: str, model: Columns | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        explain(self, name, help)
        self.table, self._copying = model or Columns(), Lane(self)
        self.setModel(self.table)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.horizontalHeader().setMaximumSectionSize(520)
        copy = QAction("Copy", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(lambda: self.copy(self.selected_rows()))
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_columns(self, columns: Sequence[Column], refit: bool = False) -> bool:
        """Whether the shape has changed. While it stays, columns only widen, so a drag can't jiggle them."""
        reshaped = self.table.show(columns) or refit
        for index in sorted({*range(len(columns))[:MOST_FITTED], *range(len(columns))[-MOST_FITTED:]}):
            wanted = max(self.sizeHintForColumn(index), self.horizontalHeader().sectionSizeHint(index)) + 6
            if reshaped or (len(columns[0].values) < 100 and wanted > self.columnWidth(index)):
                self.setColumnWidth(index, wanted)
        return reshaped

    def show_answers(self, columns: Sequence[Column]) -> None:
        """They come last, so a table that is too wide starts at its right end."""
        if self.show_columns(columns):
            self.updateGeometries()
            hidden = self.horizontalScrollBar().maximum()
            self.horizontalScrollBar().setValue(hidden * (hidden > self.viewport().width() / 2))

    def selected_rows(self) -> Array:
        parts = self.selectionModel().selection()
        spans = [np.arange(parts.at(i).top(), parts.at(i).bottom() + 1) for i in range(parts.count())]
        return spans[0] if len(spans) == 1 else np.unique(np.concatenate([np.empty(0, int), *spans]))

    def copy(self, rows: Array | None = None) -> None:
        """These rows, or all."""
        rows = rows if rows is not None and len(rows) else np.arange(self.table.rowCount())
        if columns := self.table.columns:
            self._copying.submit(
                lambda: for_clipboard(columns, rows[:MOST_COPIED], decimal_mark()),
                QApplication.clipboard().setText,
                lambda error: None,
                "Copying",
                patience=0.04,
            )

    def copy_button(self) -> QPushButton:
        return button(
            "Copy", f"Copy the table (up to {MOST_COPIED:,} rows) for pasting into a spreadsheet.", self.copy
        )

    def on_row_clicked(self, clicked: Callable[[int], None]) -> None:
        for signal in (self.clicked, self.activated):
            signal.connect(lambda index: clicked(index.row()))

    def clear(self) -> None:
        self.show_columns([])
