"""Small controls. Each has a tooltip and an accessible name, and reports only what the user does."""

import html
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from blr_gui.core.errors import InputError
from blr_gui.ui.session import Session
from blr_gui.ui.style import MUTED, icon
from blr_gui.ui.tasks import Unexpected

Button = QMessageBox.StandardButton
Answer = QMessageBox.StandardButton | tuple[str, QMessageBox.ButtonRole]
Part = QWidget | QLayout | str | None  # a string is a label, and None is a stretch


def explain(widget: QWidget, name: str, help: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(f"<qt>{html.escape(help)}</qt>")


def warn(parent: QWidget, error: InputError) -> QMessageBox:
    """It doesn't block. An unexpected fault is left to the exception hook."""
    box = QMessageBox(QMessageBox.Icon.Warning, "BLR Explorer", str(error), Button.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if not isinstance(error, Unexpected):
        box.open()
    return box


def ask(
    parent: QWidget, question: str, detail: str, answers: Iterable[tuple[Answer, Callable[[], object]]]
) -> None:
    """It doesn't block. The first answer is the default, and Cancel does nothing."""
    box = QMessageBox(QMessageBox.Icon.Question, "BLR Explorer", question, Button.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions: dict[Any, Callable[[], object]] = {
        box.addButton(answer) if isinstance(answer, Button) else box.addButton(*answer): action
        for answer, action in answers
    }
    box.setDefaultButton(next(iter(actions)))
    box.finished.connect(lambda _: actions.get(box.clickedButton(), lambda: None)())
    box.open()


def finish_typing(window: QWidget) -> None:
    """A cell or a field takes its text when it loses the focus, which menus and toolbars never take."""
    if isinstance(field := window.focusWidget(), QLineEdit | QSpinBox):
        field.clearFocus()
        if field.isVisible():
            field.setFocus()


class Label(QLabel):
    """Plain text, whatever it holds."""

    def __init__(self, text: str = "", muted: bool = False, wrap: bool = False, bold: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        if muted:
            self.setForegroundRole(MUTED)
        if wrap:
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            policy = self.sizePolicy()
            policy.setHeightForWidth(True)
            self.setSizePolicy(policy)
        if bold:
            font = self.font()
            font.setBold(True)
            self.setFont(font)


class Caption(QWidget):
    """One line of text that changes often. Unlike a label's, its changes never lay the window out again."""

    def __init__(self, name: str, muted: bool = True) -> None:
        super().__init__()
        self.text = ""
        self.setAccessibleName(name)
        self.setForegroundRole(MUTED if muted else self.foregroundRole())
        self.setMinimumHeight(self.fontMetrics().height() + 4)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Minimum)

    def show_value(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.update()

    def clear(self) -> None:
        self.show_value("")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(
                self.rect(),
                Qt.AlignmentFlag.AlignVCenter,
                self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, self.width()),
            )


class Switch(QCheckBox):
    def __init__(self, text: str, help: str, switched: Callable[[bool], None]) -> None:
        super().__init__(text)
        explain(self, text, help)
        self.toggled.connect(switched)

    def show_value(self, value: bool) -> None:
        with QSignalBlocker(self):
            self.setChecked(value)


class Entry(QLineEdit):
    """Typed text, reported only if it was changed, so that a rounded value is never written back."""

    def __init__(self, name: str, help: str, typed: Callable[[str], None], placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        explain(self, name, help)
        self._typed, self._shown = typed, ""
        self.editingFinished.connect(self._finish)

    def show_value(self, text: str) -> None:
        self._shown = text
        if text != self.text() and not (self.hasFocus() and self.isModified()):
            self.setText(text)
            self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typing = self.isModified()
        super().keyPressEvent(event)
        if typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # it ends the typing, and not the dialog too

    def _finish(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        try:
            self._typed(self.text().strip())
        except InputError as error:
            self.setText(self._shown)
            QToolTip.showText(
                self.mapToGlobal(self.rect().bottomLeft()), f"<qt>{html.escape(str(error))}</qt>", self
            )


class TextBox(QPlainTextEdit):
    """Several lines, to type or to paste. Without `changed` it is read-only."""

    def __init__(self, name: str, help: str, changed: Callable[[str], None] | None = None) -> None:
        super().__init__(readOnly=changed is None, tabChangesFocus=True)
        explain(self, name, help)
        self.setMinimumHeight(3 * self.fontMetrics().height())
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        if changed:
            self.textChanged.connect(lambda: changed(self.toPlainText()))

    def show_value(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def setPlaceholderText(self, text: str) -> None:
        super().setPlaceholderText(text)
        self.viewport().update()  # Qt repaints when a hint comes or goes, but not when it changes


class Counter(QSpinBox):
    def __init__(self, name: str, help: str, changed: Callable[[int], None], low: int, high: int) -> None:
        super().__init__(minimum=low, maximum=high)
        self.setKeyboardTracking(False)
        explain(self, name, help)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(changed)

    def show_value(self, value: int, limits: tuple[int, int] | None = None) -> None:
        with QSignalBlocker(self):
            if limits and limits != (self.minimum(), self.maximum()):
                self.setRange(*limits)
            if value != self.value():
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    """One sweep is one gesture."""

    def __init__(self, name: str, help: str, session: Session, moved: Callable[[int], None]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        explain(self, name, help)
        self.valueChanged.connect(moved)
        self.sliderPressed.connect(session.begin_gesture)
        self.sliderReleased.connect(session.end_gesture)

    def show_value(self, value: int, limits: tuple[int, int] | None = None) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setRange(*(limits or (self.minimum(), self.maximum())))
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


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


def row(*parts: Part, stretches: tuple[int, ...] = ()) -> QBoxLayout:
    return _box(QHBoxLayout(), parts, stretches)


def column(*parts: Part, stretches: tuple[int, ...] = ()) -> QBoxLayout:
    return _box(QVBoxLayout(), parts, stretches)


def holding(layout: QLayout, width: int | None = None) -> QWidget:
    holder = QWidget()
    holder.setLayout(layout)
    if width:
        holder.setFixedWidth(width)
    return holder


def _box(layout: QBoxLayout, parts: Iterable[Part], stretches: tuple[int, ...]) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(Label(part) if isinstance(part, str) else part)
    for index, stretch in enumerate(stretches):
        layout.setStretch(index, stretch)
    return layout
