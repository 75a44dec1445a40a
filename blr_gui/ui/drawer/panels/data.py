"""The table itself, linked to the canvas. Only the rows in sight are ever looked at."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit, QMenu

from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.data.browsing import DIGITS, rows_in_order
from blr_gui.figure.spots import NO_ROWS
from blr_gui.io.answers.columns import Column
from blr_gui.project.shaping import without_column
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.dialog import Dialog
from blr_gui.ui.controls.fields import TextBox
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.shaping.finder import Finder
from blr_gui.ui.shaping.opening import ask_column, ask_filter
from blr_gui.ui.shaping.sheet import ColumnCells, EditableRows, Listing
from blr_gui.ui.state import edits
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane


class Tab(Panel[None]):
    of_all = ""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = EditableRows(session, self.say)
        self.grid = Grid(
            "Data table",
            "Double-click a cell to edit it. Click a heading to sort, filter or rename.",
            self.sheet,
        )
        self.grid.verticalHeader().show()
        self.grid.installEventFilter(self)
        self.grid.selectionModel().selectionChanged.connect(self._select)
        self._connect_headings()
        self.menu, self.finder, self.sorting = QMenu(self), Finder(self.grid, self.sheet), Lane(self)
        self._order: tuple[int, bool] | None = None  # of the rows that are listed
        self._asked: object = None  # the table and the order, whose listing may be on its way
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
        shaping = row(
            button("Filter…", "Keep only some of the rows.", lambda: ask_filter(session, self)),
            button("Add column…", "Compute a column from the others.", lambda: ask_column(session, self)),
        )
        self.arrange(
            row(
                self.grid,
                column(self.finder, shaping, pad, self.report, stretches=(0, 0, 0, 1)),
                stretches=(5, 2),
            )
        )
        session.edited.connect(self._follow_table)
        session.marked.connect(self._follow_selection)

    def _connect_headings(self) -> None:
        """A click's menu waits a moment, in case it is the first half of a double click."""
        header, self._clicked = self.grid.horizontalHeader(), 0
        self._waiting = QTimer(self, singleShot=True, interval=300)
        self._waiting.timeout.connect(lambda: self._offer(self._clicked))
        header.sectionPressed.connect(self._note_click)
        header.sectionClicked.connect(self._show_order)
        header.sectionDoubleClicked.connect(self._ask_name)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(lambda at: self._offer(header.logicalIndexAt(at)))

    def _note_click(self, place: int) -> None:
        self._clicked = place
        self._waiting.start()

    def job(self, fit: Fit) -> Callable[[], None]:
        return lambda: None

    def present(self, fit: Fit, result: None) -> None:
        self._show(afresh=not (self.sheet.current or self.sorting.busy))  # a sort may have been cancelled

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

    def _show(self, afresh: bool = False) -> None:
        table, order, typed = self.session.project.table, self.session.project.display.order, self.sheet.typed

        def listing() -> Listing:
            return Listing(table, rows_in_order(table, order))

        self.sheet.typed = None
        if typed and typed.table is table:
            self._asked = table, order
            self.sorting.cancel()
            self._list(order, typed)
        elif afresh or self._asked != (table, order):
            self._asked = table, order
            self.sorting.submit(listing, partial(self._list, order), self._refuse, "Sorting", 0.1)
        self._show_origin()

    def _list(self, order: tuple[int, bool] | None, listing: Listing) -> None:
        before, resorted = self.sheet.listing, order != self._order
        scrolled = 0 if resorted else self.grid.verticalScrollBar().value()
        if before.rows is not listing.rows:  # its highlight and its cursor would be left on other rows
            self._own = NO_ROWS
            self.grid.selectionModel().clear()
        self.sheet.listing, self._order = listing, order
        columns = [
            Column(a.name, ColumnCells(listing, c), a, DIGITS) for c, a in enumerate(listing.table.columns)
        ]
        self.grid.verticalScrollBar().setValue(scrolled)
        self.grid.show_columns(columns, refit=resorted)
        self.grid.verticalScrollBar().setValue(scrolled)
        self.grid.verticalHeader().viewport().update()
        if listing.table.names[:-1] == before.table.names:  # a column has been added
            self.grid.scrollTo(self.sheet.index(max(self.grid.rowAt(0), 0), len(columns) - 1))
        self._show_order()
        self.finder.forget()

    def _show_order(self) -> None:
        """Also after a click, on which a header moves its arrow by itself."""
        column, downwards = self._order or (-1, False)
        self.grid.horizontalHeader().setSortIndicatorShown(bool(self._order))
        self.grid.horizontalHeader().setSortIndicator(column, list(Qt.SortOrder)[downwards])

    def _show_origin(self) -> None:
        source = self.session.project.source
        origin = (
            "\n".join(filter(None, [source.path, source.credit, *source.report])) or "Drawn on the canvas."
        )
        if origin != self.report.toPlainText():
            self.report.setPlainText(origin)

    def _select(self) -> None:
        rows = np.sort(self.sheet.listing.row(self.grid.selected_rows()))
        if self.sheet.current and (len(rows) or self.session.selection is self._own):
            self._own = rows
            self.session.select(self._own)

    def _follow_selection(self) -> None:
        selection = self.session.selection
        if self.isVisible() and selection is not self._own:
            self.grid.clearSelection()
            self.grid.viewport().update()
            if len(selection) and self.sheet.listing.length:
                self.grid.scrollTo(self.sheet.index(self.sheet.listing.first_place(selection), 0))

    def _offer(self, place: int) -> None:
        """What can be done with a column."""
        project, header = self.session.project, self.grid.horizontalHeader()
        if place < 0 or not self.sheet.current:
            return
        self.menu.clear()
        self.menu.addAction("Sort ascending", partial(self._sort, (place, False)))
        self.menu.addAction("Sort descending", partial(self._sort, (place, True)))
        if project.display.order:
            self.menu.addAction("Back to the file's order", partial(self._sort, None))
        self.menu.addSeparator()
        self.menu.addAction("Filter…", partial(ask_filter, self.session, self, place))
        self.menu.addAction("Rename…", partial(self._ask_name, place))
        if place >= project.table.columns_read:
            self.menu.addAction("Change the formula…", partial(ask_column, self.session, self, place))
            self.menu.addAction("Remove", partial(self._remove, place))
        self.menu.popup(header.mapToGlobal(QPoint(header.sectionViewportPosition(place), header.height())))

    def _sort(self, order: tuple[int, bool] | None) -> None:
        if order == self._order:  # rows may have been typed out of order
            self._show(afresh=True)
        self.session.edit(self.session.project.with_display(order=order), "Sort rows")

    def _remove(self, place: int) -> None:
        try:
            self.session.edit(without_column(self.session.project, place), "Remove column")
        except InputError as error:
            self.say(str(error))

    def _ask_name(self, place: int) -> None:
        self._waiting.stop()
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
        if self.sheet.current:
            self.sheet.add_row()
            last = self.sheet.index(self.sheet.rowCount() - 1, 0)
            self.grid.scrollTo(last)
            self.grid.setCurrentIndex(last)
            self.grid.edit(last)
