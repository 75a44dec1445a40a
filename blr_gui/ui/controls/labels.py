"""Text that is only read, and the name and the tooltip that every control has."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QLabel,
    QSizePolicy,
    QWidget,
)

from blr_gui.ui.controls.style import MUTED


def explain(widget: QWidget, name: str, help: str) -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(f"<qt>{html.escape(help)}</qt>")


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
