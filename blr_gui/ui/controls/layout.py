"""Rows and columns of widgets."""

from collections.abc import Iterable

from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QVBoxLayout,
    QWidget,
)

from blr_gui.ui.controls.labels import Label

Part = QWidget | QLayout | str | None  # a string is a label, and None is a stretch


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
