"""A column's values, each with a tick."""

from collections.abc import Callable, Sequence
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from blr_gui.data.axis import BLANK
from blr_gui.data.block import MOST_NAMES
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.layout import column, row


class TickList(QWidget):
    """`words` are the values that are ticked or, after All, those that are not: new ones then pass too."""

    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__()
        self.words, self.kept, self._changed = set[str](), True, changed
        self._values: Sequence[str] = ()
        self._listed: list[str] = []
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        explain(self.search, "Search the values", "List only the values that hold this text.")
        self.search.textChanged.connect(self._list)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(2)
        self.list.setPalette(QApplication.palette(QCheckBox()))  # whose outlines show in the dark
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        explain(self.list, "Values", "Tick the values whose rows are kept.")
        self.list.itemClicked.connect(self._toggle)  # anywhere on its line, not only on its box
        self.list.itemDoubleClicked.connect(self._toggle)
        QShortcut("Space", self.list, self._toggle, context=Qt.ShortcutContext.WidgetShortcut)
        every = button("All", "Tick every value that is listed.", lambda: self._tick_all(True))
        none = button("None", "Untick every value that is listed.", lambda: self._tick_all(False))
        self.setLayout(column(row(self.search, every, none), self.list))

    def start_from(self, words: Sequence[str], kept: bool) -> None:
        self.words, self.kept = set(words), kept
        self.offer(())
        self.search.clear()

    def offer(self, values: Sequence[str]) -> None:
        self._values = values
        self._list()

    def _list(self) -> None:
        sought = self.search.text().strip().casefold()
        self._listed = list(islice((v for v in self._values if sought in v.casefold()), MOST_NAMES))
        self.list.clear()
        for value in self._listed:
            QListWidgetItem(value or BLANK, self.list).setFlags(Qt.ItemFlag.ItemIsEnabled)
        self._show_ticks()

    def _show_ticks(self) -> None:
        for place, value in enumerate(self._listed):
            ticked = (value in self.words) == self.kept
            self.list.item(place).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _toggle(self, *_: object) -> None:
        if (place := self.list.currentRow()) >= 0:
            self._become(self.words ^ {self._listed[place]})

    def _tick_all(self, ticked: bool) -> None:
        if self.search.text().strip():
            self._become(
                self.words | {*self._listed} if ticked == self.kept else self.words - {*self._listed}
            )
        else:
            self.kept = not ticked
            self._become(set())

    def _become(self, words: set[str]) -> None:
        self.words = words
        self._show_ticks()
        self._changed()
