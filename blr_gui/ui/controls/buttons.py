"""Buttons, and the menus and lists that are made of them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QMenu,
    QPushButton,
    QToolButton,
    QWidget,
    QWidgetAction,
)

from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.style import icon


def button(text: str, help: str, clicked: Callable[[], object]) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    explain(made, text, help)
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(picture: str, name: str, help: str, clicked: Callable[[], object]) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setIcon(icon(picture))
    explain(made, name, help)
    made.clicked.connect(lambda: clicked())
    return made


class MenuButton(QToolButton):
    """An icon that drops a menu, without the arrow that would crowd it."""

    def __init__(self, picture: str, name: str, help: str) -> None:
        super().__init__(autoRaise=True)
        self.setIcon(icon(picture))
        explain(self, name, help)
        self.choices = QMenu(self, toolTipsVisible=True)
        self.clicked.connect(lambda: self.choices.popup(self.mapToGlobal(self.rect().bottomLeft())))


class TickMenu(MenuButton):
    """Check boxes in place of checkable actions, so that the menu stays open while several are ticked."""

    def __init__(
        self,
        name: str,
        help: str,
        ticked: Callable[[], Sequence[int]],
        chosen: Callable[[tuple[int, ...]], None],
    ) -> None:
        """At least one stays ticked."""
        super().__init__("add", name, help)
        self._ticked, self._chosen = ticked, chosen

    def add_box(self, text: str, value: int) -> None:
        box = QCheckBox(text.replace("&", "&&"))
        box.setStyleSheet("padding: 4px 10px")
        box.setChecked(value in self._ticked())
        box.clicked.connect(partial(self._toggle, box, value))
        action = QWidgetAction(self.choices)
        action.setDefaultWidget(box)
        self.choices.addAction(action)

    def _toggle(self, box: QCheckBox, value: int, *_: object) -> None:
        before = tuple(self._ticked())
        self._chosen(
            (*before, value) if box.isChecked() else tuple(v for v in before if v != value) or before
        )
        box.setChecked(value in self._ticked())


class Removables(QWidget):
    """Lines of text, each with a button that reports its place."""

    def __init__(
        self, noun: str, removed: Callable[[int], None], edited: Callable[[int], None] | None = None
    ) -> None:
        super().__init__()
        self._edited = edited
        self.labels: list[Label] = []
        self._rows: list[QWidget] = []
        self.count, self._noun, self._removed, self._list = 0, noun, removed, column()
        self.setLayout(self._list)

    def show_value(self, texts: Sequence[str]) -> None:
        for place in range(len(self.labels), len(texts)):
            name, removed = f"Remove this {self._noun}", partial(self._removed, place)
            self.labels.append(Label(wrap=True))
            buttons = [icon_button("remove", name, f"{name}.", removed)]
            if self._edited:
                name = f"Change this {self._noun}"
                buttons.insert(0, icon_button("edit", name, f"{name}.", partial(self._edited, place)))
            self._rows.append(holding(row(self.labels[-1], *buttons, stretches=(1,))))
            self._list.addWidget(self._rows[-1])
        for place, label in enumerate(self.labels):
            label.setText(texts[place] if place < len(texts) else "")
            self._rows[place].setHidden(place >= len(texts))
        self.count = len(texts)
