"""The table itself, linked to the canvas. Only the rows in sight are ever looked at."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.table import Table
from blr_gui.figure.spots import NO_ROWS
from blr_gui.figure.theme import tint
from blr_gui.ui import edits
from blr_gui.ui.dialog import Dialog
from blr_gui.ui.grid import Column, Columns, Grid, Index, Role
from blr_gui.ui.panel import Panel
from blr_gui.ui.session import Session
from blr_gui.ui.values import read_value
from blr_gui.ui.widgets import TextBox, button, column, explain, row


class Cells:
    """One column of a table, as a sequence."""

    def __init__(self, table: Table, column: int) -> None:
        self.table, self.column = table, column

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, row: int) -> float:
        block, within = self.table.locate(row)
        return float(block.values[self.column][within])

    def take(self, rows: Array) -> Array:
        return self.table.take(rows, self.column)


class Sheet(Columns):
    def __init__(self, session: Session, refused: Callable[[str], None]) -> None:
        super().__init__()
        self.session, self.refused, self.shown = session, refused, session.project.table

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        theme, selection = self.session.theme, self.session.selection
        if role == Role.EditRole:
            return self.columns[index.column()].text(index.row(), 17)
        if role == Role.BackgroundRole and len(selection):
            nearest = selection.take(np.searchsorted(selection, index.row()), mode="clip")
            return tint(theme.sample, 0.3) if nearest == index.row() else None
        if role == Role.ForegroundRole:
            block, within = self.shown.locate(index.row())
            return tint(theme.muted, 0.55) if block.excluded[within] else None
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        project, text, place = self.session.project, str(value).strip(), index.column()
        table, axis = project.table, project.table.columns[place]
        if text == self.data(index, Role.EditRole):
            return False
        try:
            if text and axis.kind == "text":
                table, number = table.with_level(place, text)
            else:
                number = read_value(text, axis) if text else np.nan
        except InputError as error:
            self.refused(str(error))
            return False
        self.session.edit(project.with_table(table.with_cells(index.row(), {place: number})), "Edit cell")
        return True


class Tab(Panel[None]):
    of_all = ""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = Sheet(session, self.say)
        self.grid = Grid(
            "Data table", "Double-click a cell to edit it, or a heading to rename it.", self.sheet
        )
        self.grid.verticalHeader().show()
        self.grid.installEventFilter(self)
        self.grid.selectionModel().selectionChanged.connect(self._select)
        self.grid.horizontalHeader().sectionDoubleClicked.connect(self._ask_name)
        self.report = TextBox("Import report", "Where the data came from, and what was left out and why.")
        self._own = NO_ROWS
        buttons = (
            button(
                "Exclude",
                "Leave the selected rows out of the fit.",
                lambda: edits.exclude(session, session.selection),
            ),
            button(
                "Include",
                "Fit the selected rows again.",
                lambda: edits.exclude(session, session.selection, False),
            ),
            button("Include all", "Fit every row again.", lambda: edits.include_all(session)),
            button("Add row", "Add an empty row, to type into.", self._add_row),
            button("Delete", "Remove the selected rows.", lambda: edits.delete(session, session.selection)),
            self.grid.copy_button(),
        )
        pad = QGridLayout()
        for place, each in enumerate(buttons):
            pad.addWidget(each, *divmod(place, 3))
        self.arrange(row(self.grid, column(pad, self.report), stretches=(5, 2)))
        session.edited.connect(self._follow_table)
        session.marked.connect(self._follow_selection)

    def job(self, fit: Fit) -> Callable[[], None]:
        return lambda: None

    def present(self, fit: Fit, result: None) -> None:
        self._show()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """One value is pasted into the current cell. More than that is a table, which the window takes."""
        if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)):
            return False
        text, cell = QApplication.clipboard().text().strip(), self.grid.currentIndex()
        if "\n" in text or "\t" in text or not cell.isValid():
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.sheet.setData(cell, text)
        event.accept()
        return True

    def _follow_table(self) -> None:
        if self.isVisible() and not self.session.gesture:
            self._show()

    def _show(self) -> None:
        table, source = self.session.project.table, self.session.project.source
        scrolled, self.sheet.shown = self.grid.verticalScrollBar().value(), table
        self.grid.show_columns(
            [Column(axis.name, Cells(table, c), axis, 10) for c, axis in enumerate(table.columns)]
        )
        self.grid.verticalScrollBar().setValue(scrolled)
        origin = (
            "\n".join(filter(None, [source.path, source.credit, *source.report])) or "Drawn on the canvas."
        )
        if origin != self.report.toPlainText():
            self.report.setPlainText(origin)

    def _select(self) -> None:
        rows = self.grid.selected_rows()
        if len(rows) or self.session.selection is self._own:
            self._own = rows
            self.session.select(self._own)

    def _follow_selection(self) -> None:
        selection = self.session.selection
        if self.isVisible() and selection is not self._own:
            self.grid.clearSelection()
            self.grid.viewport().update()
            if len(selection):
                self.grid.scrollTo(self.sheet.index(int(selection[0]), 0))

    def _ask_name(self, place: int) -> None:
        name = self.session.project.table.columns[place].name
        dialog = Dialog(self, "Rename column", "Rename")
        field = QLineEdit(name)
        field.selectAll()
        explain(field, "Name", "The column's name, as the plot and the exports show it.")
        dialog.arrange(field)
        dialog.accepted.connect(lambda: self._rename(place, field.text().strip()))
        dialog.open()

    def _rename(self, place: int, name: str) -> None:
        project = self.session.project
        try:
            self.session.edit(project.with_table(project.table.renamed(place, name)), "Rename column")
        except InputError as error:
            self.say(str(error))

    def _add_row(self) -> None:
        project = self.session.project
        self.session.edit(project.with_table(project.table.appended({})), "Add row")
        last = self.sheet.index(len(project.table), 0)
        self.grid.scrollTo(last)
        self.grid.setCurrentIndex(last)
        self.grid.edit(last)
