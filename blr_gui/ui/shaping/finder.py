"""Finding a text, a number or a date in the Data tab."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from blr_gui.core.arrays import Array
from blr_gui.data.browsing import cells_with
from blr_gui.ui.controls.buttons import icon_button
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import row
from blr_gui.ui.shaping.sheet import EditableRows
from blr_gui.ui.state.tasks import Lane


class Finder(QWidget):
    def __init__(self, grid: Grid, sheet: EditableRows) -> None:
        super().__init__()
        self.grid, self.sheet, self.finding = grid, sheet, Lane(self)
        self._found: tuple[Array, Array] | None = None
        self.sought, self.count = QLineEdit(placeholderText="Find"), Label(muted=True)
        explain(self.sought, "Find", "A part of a text, a number, or a date such as 2030-01. Enter goes on.")
        self.sought.textEdited.connect(self._start_over)
        self.sought.returnPressed.connect(lambda: self._go(1))
        self.back = icon_button("up", "Find the previous", "Go to the row before.", lambda: self._go(-1))
        self.on = icon_button("down", "Find the next", "Go to the next row.", lambda: self._go(1))
        self.setLayout(row(self.sought, self.count, self.back, self.on))

    def forget(self) -> None:
        self.finding.cancel()
        self._found = None
        self.count.clear()

    def _start_over(self) -> None:
        self.forget()
        self._go(0)

    def _go(self, step: int) -> None:
        """To the next row, the previous, or with no step the first."""
        if self._found:
            self._show(step, self._found)
        elif text := self.sought.text().strip():
            work = partial(cells_with, *self.sheet.listing, text)
            self.finding.submit(work, partial(self._show, step), lambda error: None, "Finding", 0.04)

    def _show(self, step: int, found: tuple[Array, Array]) -> None:
        self._found = places, columns = found
        if not len(places):
            self.count.setText("None")
            self.grid.clearSelection()
            return
        here = self.grid.currentIndex().row()
        at = (np.searchsorted(places, here + (step > 0)) - (step < 0)) % len(places) if step else 0
        cell = self.sheet.index(int(places[at]), int(columns[at]))
        self.grid.setCurrentIndex(cell)
        self.grid.scrollTo(cell, Grid.ScrollHint.PositionAtCenter)
        self.count.setText(f"{at + 1:,} of {len(places):,}")
