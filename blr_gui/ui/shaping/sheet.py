"""The table as the Data tab has it: the rows that pass the filters, in the order asked for."""

import html
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.table import Table
from blr_gui.figure.theme import tint
from blr_gui.ui.controls.fields import read_value
from blr_gui.ui.controls.grid import Columns, Index, Role
from blr_gui.ui.state.session import Session


class Listing(NamedTuple):
    """A place is a line of the tab, and a row is one of the table."""

    table: Table
    rows: Array | None = None  # at each place; None if they are the same

    @property
    def length(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    def row(self, place: Any) -> Any:
        return place if self.rows is None else self.rows[place]

    def first_place(self, rows: Array) -> int:
        """Of any of these rows, or else the top."""
        return int(rows[0] if self.rows is None else np.isin(self.rows, rows, kind="table").argmax())


class ColumnCells:
    """One column of a listing, as a sequence."""

    def __init__(self, listing: Listing, column: int) -> None:
        self.listing, self.column = listing, column

    def __len__(self) -> int:
        return self.listing.length

    def __getitem__(self, place: int) -> float:
        block, within = self.listing.table.locate(self.listing.row(place))
        return float(block.values[self.column][within])

    def take(self, places: Array) -> Array:
        rows, back = np.unique(self.listing.row(places), return_inverse=True)
        return self.listing.table.take(rows, self.column)[back]


class EditableRows(Columns):
    def __init__(self, session: Session, refused: Callable[[str], None]) -> None:
        super().__init__()
        self.session, self.refused, self.listing = session, refused, Listing(Table())
        self.typed: Listing | None = None  # after the last edit here, which leaves every row in its place

    @property
    def current(self) -> bool:
        """It lags while a long table is being sorted."""
        return self.listing.table is self.session.project.table

    def flags(self, index: Index) -> Qt.ItemFlag:
        typed = index.column() < self.listing.table.columns_read
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if typed else super().flags(index)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        table = self.listing.table
        if orientation == Qt.Orientation.Vertical:
            listed = role == Role.DisplayRole and section < self.listing.length
            return int(self.listing.row(section)) + 1 if listed else None
        if role == Role.FontRole and section >= table.columns_read:
            font = QFont()
            font.setItalic(True)
            return font
        if role == Role.ToolTipRole and section >= table.columns_read:
            return f"<qt>= {html.escape(table.shaping.formulas[section - table.columns_read][1])}</qt>"
        return super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        theme, selection, row = self.session.theme, self.session.selection, self.listing.row(index.row())
        if role == Role.EditRole:
            return self.columns[index.column()].text(index.row(), 17)
        if role == Role.BackgroundRole and len(selection):
            nearest = selection.take(np.searchsorted(selection, row), mode="clip")
            return tint(theme.sample, 0.3) if nearest == row else None
        if role == Role.ForegroundRole:
            block, within = self.listing.table.locate(row)
            left_out = block.excluded[within] or (block.shown is not None and not block.shown[within])
            return tint(theme.muted, 0.55) if left_out else None
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        project, text, column = self.session.project, str(value).strip(), index.column()
        table, axis = project.table, project.table.columns[column]
        if text == self.data(index, Role.EditRole):
            return False
        try:
            if not self.current:
                raise InputError("The table was still being sorted, so the cell was not changed.")
            if text and axis.kind == "text":
                table, number = table.with_level(column, text)
            else:
                number = read_value(text, axis) if text else np.nan
            table = table.with_cells(int(self.listing.row(index.row())), {column: number})
        except InputError as error:
            self.refused(str(error))
            return False
        self.typed = Listing(table, self.listing.rows)
        self.session.edit(project.with_table(table), "Edit cell")
        return True

    def add_row(self) -> None:
        """At the foot, whatever the order and the filters."""
        project, rows = self.session.project, self.listing.rows
        table = project.table.appended({})
        self.typed = Listing(table, None if rows is None else np.append(rows, len(project.table)))
        self.session.edit(project.with_table(table), "Add row")
