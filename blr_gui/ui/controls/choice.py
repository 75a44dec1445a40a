"""A drop-down list of values, which may have headings and tooltips."""

import html
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy

from blr_gui.ui.controls.labels import explain

HEADING = object()


class Option(NamedTuple):
    text: str
    value: Any
    help: str = ""

    @classmethod
    def heading(cls, text: str) -> "Option":
        return cls(text, HEADING)


Options = Iterable[Option | tuple[str, Any]]


class Choice(QComboBox):
    def __init__(self, name: str, help: str, chosen: Callable[[Any], None], options: Options = ()) -> None:
        super().__init__()
        explain(self, name, help)
        self._options: list[Option] = []
        self._offered: object = []
        self._items = QStandardItemModel(self)
        self.setModel(self._items)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(7)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(options)
        self.currentIndexChanged.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()].value if self.currentIndex() >= 0 else None

    def offer(self, options: Options) -> None:
        if (options := list(options)) != self._offered:
            self._offered, self._options = options, [Option(*each) for each in options]
            with QSignalBlocker(self):
                self.clear()
                self._items.invisibleRootItem().appendRows(list(map(self._item, self._options)))
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 40, 500))

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(next((i for i, each in enumerate(self._options) if each.value == value), -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change the model

    def _item(self, option: Option) -> QStandardItem:
        item = QStandardItem(option.text)
        if option.help:
            item.setToolTip(f"<qt>{html.escape(option.help)}</qt>")
        if option.value is HEADING:
            font = self.font()
            font.setBold(True)
            item.setFont(font)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
        return item
