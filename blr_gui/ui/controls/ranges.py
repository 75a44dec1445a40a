"""Two fields for the ends of a range."""

import math
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from blr_gui.data.axis import Axis
from blr_gui.project import Range
from blr_gui.project.picture import Ends
from blr_gui.ui.controls.fields import Entry, read_value
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.controls.style import ALERT

WAITING = "It must end after it starts."


class RangeEntry(QWidget):
    """An end that is typed beyond the other stays in its field, and waits for the other to follow."""

    def __init__(
        self, name: str, help: str, typed: Callable[[Ends], object], usual: Callable[[], Range]
    ) -> None:
        """`usual` gives the ends that blank fields stand for."""
        super().__init__()
        self._typed, self._usual, self._axis = typed, usual, Axis("")
        self._shown: object = None
        self.ends = [Entry(f"{name} {end}", help, self._read, end) for end in ("from", "to")]
        self.waiting = Label(WAITING, wrap=True)
        self.waiting.setForegroundRole(ALERT)
        self.setLayout(column(row(*self.ends), self.waiting))
        self.waiting.hide()

    def show_value(self, ends: Ends | None, axis: Axis) -> None:
        if (ends, axis) != self._shown:
            self._shown, self._axis = (ends, axis), axis
            for entry, end in zip(self.ends, ends or (None, None), strict=True):
                entry.show_value(axis.format(math.nan if end is None else end, 10))
            self.waiting.hide()
            self.setEnabled(axis.kind != "text")

    def filled(self, ends: Ends) -> Range | None:
        """With the usual end for a blank one. Two blanks are no range."""
        low, high = (usual if end is None else end for end, usual in zip(ends, self._usual(), strict=True))
        return None if ends == (None, None) else (low, high)

    def _read(self, _: str) -> None:
        low, high = (read_value(text, self._axis) if (text := e.text().strip()) else None for e in self.ends)
        backwards = (whole := self.filled((low, high))) is not None and not whole[0] < whole[1]
        self.waiting.setVisible(backwards)
        if not backwards:
            self._typed((low, high))
