"""Controls that hold a value. Each reports what the user does, and not what `show_value` does."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolTip,
    QWidget,
)

from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.state.preferences import decimal_mark
from blr_gui.ui.state.session import Session


def finish_typing(window: QWidget) -> None:
    """A cell or a field takes its text when it loses the focus, which menus and toolbars never take."""
    if isinstance(field := window.focusWidget(), QLineEdit | QSpinBox):
        field.clearFocus()
        if field.isVisible():
            field.setFocus()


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


def read_value(text: str, axis: Axis) -> float:
    from blr_gui.io.questions.typed import typed_value  # it brings pandas, which the window opens without

    return typed_value(text, axis, decimal_mark())
