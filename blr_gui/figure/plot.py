"""A pyqtgraph plot that shows a list of marks, with a legend above it."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem

from blr_gui.core.arrays import Array
from blr_gui.core.axis import Axis
from blr_gui.figure.marks import Mark
from blr_gui.figure.theme import LIGHT, Theme
from blr_gui.figure.ticks import ticks
from blr_gui.figure.viewport import Viewport

KEY = 18  # the width of a symbol in the legend
LEGEND_LINE = 20
MARGIN = 8
GAP = 2  # between the marks and the axes, so that a new frame repaints only the marks


class Sheet(QGraphicsItem):
    """An item that covers a rectangle and paints in its pixels.

    Every item sets its own clip, because Qt's SVG generator carries the last one over to whatever follows.
    """

    def __init__(self) -> None:
        super().__init__()
        self.box = QRectF()

    def boundingRect(self) -> QRectF:
        return self.box

    def place(self, left: float, top: float, width: float, height: float) -> None:
        if self.box != QRectF(0, 0, width, height):
            self.prepareGeometryChange()
            self.box = QRectF(0, 0, width, height)
        self.setPos(left, top)


class Layers(Sheet):
    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self.view = Viewport((0, 1), (0, 1))
        self.grid: list[QLineF] = []
        self.grid_colour = QColor()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setClipRect(self.box)
        painter.setPen(QPen(self.grid_colour, 1))
        painter.drawLines(self.grid)
        for mark in self.marks:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            mark.paint(painter, self.view)


class Legend(Sheet):
    """It stands above the plot, where it hides no data, and its labels are plain text."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[tuple[QPointF, Mark]] = []
        self.ink = QColor()

    def arrange(self, marks: Sequence[Mark], left: float, width: float, metrics: QFontMetricsF) -> None:
        self.entries, x, y = [], 0.0, 0.0
        for mark in marks:
            length = KEY + 6 + metrics.horizontalAdvance(mark.label)
            x, y = (0.0, y + LEGEND_LINE) if x and x + length > width else (x, y)
            self.entries.append((QPointF(x, y), mark))
            x += length + 16
        self.place(left, MARGIN - 2, width, y + LEGEND_LINE if marks else 0)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setClipRect(self.box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for corner, mark in self.entries:
            mark.paint_key(painter, QRectF(corner.x() + 1, corner.y() + 4, KEY - 1, LEGEND_LINE - 8))
            painter.setPen(self.ink)
            text = QRectF(corner.x() + KEY + 6, corner.y(), self.box.width(), LEGEND_LINE)
            painter.drawText(text, Qt.AlignmentFlag.AlignVCenter, mark.label)


class Ruler(pg.AxisItem):  # type: ignore[misc]
    """An axis from 0 to 1, whatever the data's units."""

    picture: Any
    title = ""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.setStyle(tickLength=4, tickTextOffset=4, textFillLimits=[(0, 1)], autoExpandTextSpace=False)
        self.enableAutoSIPrefix(False)

    def boundingRect(self) -> QRectF:
        """With room for the end labels."""
        room = (0, -12, 0, 12) if self.orientation == "left" else (-60, 0, 60, 0)
        return QRectF(QPointF(), self.size()).adjusted(*room)

    def mark(self, box: QRectF, shares: Array, labels: Sequence[str]) -> None:
        self.setGeometry(box)
        self.setTicks([list(zip(shares.tolist(), labels, strict=True))])

    def entitle(self, axis: Axis, length: float, ink: str) -> None:
        """Shortened to fit the length, which drops “(log scale)” before any of the name."""
        metrics, full = QFontMetricsF(self.label.font()), f"{axis.name} (log scale)"
        title = full if axis.log and metrics.horizontalAdvance(full) < length else axis.name
        title = metrics.elidedText(title, Qt.TextElideMode.ElideRight, length)
        if title != self.title:
            self.title = title
            self.setLabel(html.escape(title), color=ink)
            self.resizeEvent()  # centres it

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Not through pyqtgraph's QPicture, which a device of another resolution stretches off the grid."""
        self.picture = self.picture or self.generateDrawSpecs(painter)
        if self.picture:
            painter.setClipRect(self.boundingRect())
            self.drawPicture(painter, *self.picture)


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """It places its parts itself: Qt's layouts act late, which would leave axes and marks a frame apart."""

    moved = Signal()  # the visible rectangle, or its size in pixels, has changed

    def __init__(self) -> None:
        super().__init__()
        self.x_axis, self.y_axis, self.theme = Axis(""), Axis(""), LIGHT
        self._layers, self._legend = Layers(), Legend()
        self._bottom, self._left = Ruler("bottom"), Ruler("left")
        self._keys: list[Mark] = []
        for item in (self._layers, self._legend, self._bottom, self._left):
            self.addItem(item)
        self.setInteractive(False)
        self.setOptimizationFlag(self.OptimizationFlag.DontAdjustForAntialiasing)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.set_axes(Axis("x"), Axis("y"), LIGHT)

    @property
    def view(self) -> Viewport:
        return self._layers.view

    @property
    def marks(self) -> Sequence[Mark]:
        return self._layers.marks

    @property
    def origin(self) -> QPointF:
        """The top left corner of the plotting area, in the widget."""
        return self._layers.pos()

    def set_axes(self, x_axis: Axis, y_axis: Axis, theme: Theme) -> None:
        if (x_axis, y_axis, theme) == (self.x_axis, self.y_axis, self.theme):
            return
        self.x_axis, self.y_axis, self.theme = x_axis, y_axis, theme
        self.setBackground(theme.paper)
        self._layers.grid_colour, self._legend.ink = QColor(theme.grid), QColor(theme.ink)
        for item in (self._bottom, self._left):
            item.setPen(QPen(QColor(theme.rule), 1))
            item.setTextPen(theme.muted)
            item.label.setFont(self.font())
            item.title = ""
        self._arrange()

    def look_at(self, view: Viewport) -> None:
        """Show this rectangle, at the plot's own size."""
        self._layers.view = view
        self._arrange()
        self.moved.emit()

    def show_marks(self, marks: Sequence[Mark], legend: bool = True) -> None:
        """Later marks lie on top, and come first in the legend."""
        self._layers.marks = marks
        self.viewport().update(self._layers.sceneBoundingRect().toRect())  # sooner than through the scene
        keys = [mark for mark in reversed(marks) if mark.label and legend]
        if [(key.label, key.colour) for key in keys] != [(key.label, key.colour) for key in self._keys]:
            self._keys, before = keys, self.view
            self._arrange()
            self._legend.update()
            if self.view != before:
                self.moved.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:
            self.look_at(self.view)

    def _arrange(self) -> None:
        metrics, view, width = QFontMetricsF(self.font()), self.view, self.width()
        line = math.ceil(metrics.height())
        self._legend.arrange(self._keys, 4 * line, width - 4 * line - MARGIN, metrics)
        top, bottom = MARGIN + 2 + self._legend.box.height(), 2 * line + 12
        height = max(self.height() - top - bottom - MARGIN / 2, 1)
        down = ticks(self.y_axis, view.y, height / (2.4 * line))
        widest = max([2 * line, *(math.ceil(metrics.horizontalAdvance(label)) for _, label in down)])
        left = MARGIN + line + widest + 14
        self._layers.view = view = view._replace(width=max(width - left - 2 * MARGIN, 1), height=height)
        across = ticks(self.x_axis, view.x, max(view.width / (5 * line), min(view.width / (2.6 * line), 6)))
        longest = max((metrics.horizontalAdvance(text) for _, text in across), default=0) + line / 2
        across = across[:: math.ceil(longest * len(across) / view.width) or 1]
        self._layers.place(left, top, view.width, height)
        xs, ys = view.across(np.array([x for x, _ in across])), view.down(np.array([y for y, _ in down]))
        self._layers.grid = [QLineF(x, 0, x, height) for x in xs] + [QLineF(0, y, view.width, y) for y in ys]
        self._layers.update()
        room = width - left - xs  # a label that would be cut off is left out
        labels = [
            text if metrics.horizontalAdvance(text) < 2 * r else ""
            for r, (_, text) in zip(room, across, strict=True)
        ]
        self._bottom.entitle(self.x_axis, view.width, self.theme.ink)
        self._left.entitle(self.y_axis, height + line, self.theme.ink)
        self._bottom.setHeight(bottom)
        self._left.setWidth(left - MARGIN)
        self._bottom.mark(QRectF(left, top + height + GAP, view.width, bottom), xs / view.width, labels)
        self._left.mark(
            QRectF(MARGIN - GAP, top, left - MARGIN, height), 1 - ys / height, [text for _, text in down]
        )
