"""Warnings and questions. None of them blocks."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QMessageBox,
    QWidget,
)

from blr_gui import NAME
from blr_gui.core.errors import InputError
from blr_gui.core.gravity import Gravity
from blr_gui.ui.state.tasks import Unexpected

Action = tuple[str, Callable[[], object]]
Button = QMessageBox.StandardButton


Answer = QMessageBox.StandardButton | tuple[str, QMessageBox.ButtonRole]


def warn(parent: QWidget, error: InputError, remedy: Action | None = None) -> None:
    """An unexpected fault is left to the exception hook."""
    if isinstance(error, Unexpected):
        return
    box = QMessageBox(QMessageBox.Icon.Warning, NAME, str(error), Button.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if remedy:  # before it opens: macOS ignores a button that is added later
        offered = box.addButton(remedy[0], QMessageBox.ButtonRole.ActionRole)
        box.finished.connect(lambda _: box.clickedButton() is offered and remedy[1]())
    box.open()


def ask(
    parent: QWidget, question: str, detail: str, answers: Iterable[tuple[Answer, Callable[[], object]]]
) -> None:
    """The first answer is the default, and Cancel does nothing."""
    box = QMessageBox(QMessageBox.Icon.Question, NAME, question, Button.Cancel, parent)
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


class NoticeLine(NamedTuple):
    """One line of the strip beneath the canvas."""

    text: str
    actions: Sequence[Action] = ()
    gravity: Gravity | None = Gravity.NOTE  # none for a hint
