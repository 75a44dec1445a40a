"""A pyqtgraph view that shows a list of marks in their frame."""

import html
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen, QResizeEvent

from blr_gui.data.axis import Axis
from blr_gui.figure.frame import GAP, MARGIN, TICK, Frame, Scale, keys_of
from blr_gui.figure.marks import Key, Mark
from blr_gui.figure.theme import LIGHT, Theme
from blr_gui.figure.viewport import Viewport


class Ruler(pg.AxisItem):  # type: ignore[misc]
    """An axis from 0 to 1, whatever the data's units."""

    picture: Any

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.setStyle(tickLength=TICK, tickTextOffset=4, textFillLimits=[(0, 1)], autoExpandTextSpace=False)
        self.enableAutoSIPrefix(False)
        self._titled: object = None

    def boundingRect(self) -> QRectF:
        """With room for the end labels."""
        room = (0, -12, 0, 12) if self.orientation == "left" else (-60, 0, 60, 0)
        return QRectF(QPointF(), self.size()).adjusted(*room)

    def show_scale(self, scale: Scale, box: QRectF, frame: Frame) -> None:
        theme, upright = frame.theme, self.orientation == "left"
        if self._titled != (scale.title, theme):
            self._titled = scale.title, theme
            self.setPen(QPen(QColor(theme.rule), 1))
            self.setTextPen(theme.muted)
            self.label.setFont(frame.font)
            self.setLabel(html.escape(scale.title), color=theme.ink)
            self.resizeEvent()  # centres it
        if upright:
            self.setWidth(box.width())
        else:
            self.setHeight(box.height())
        self.setGeometry(box)
        self.setTicks(
            [[(1 - at / box.height() if upright else at / box.width(), t) for at, t in scale.ticks]]
        )

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Not through pyqtgraph's QPicture, which a screen of another resolution stretches off the grid."""
        self.picture = self.picture or self.generateDrawSpecs(painter)
        if self.picture:
            painter.setClipRect(self.boundingRect())
            self.drawPicture(painter, *self.picture)


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """It places its parts itself: Qt's layouts act late, which would leave axes and marks a frame apart."""

    moved = Signal()  # the visible rectangle, or its size in pixels, has changed

    def __init__(self) -> None:
        super().__init__()
        self.x_axis, self.y_axis, self.theme = Axis("x"), Axis("y"), LIGHT
        self.marks: Sequence[Mark] = ()
        self._keys: list[Mark] = []
        self._bottom, self._left = Ruler("bottom"), Ruler("left")
        for ruler in (self._bottom, self._left):
            self.addItem(ruler)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.setBackground(LIGHT.paper)
        self.setInteractive(False)
        self.setOptimizationFlag(self.OptimizationFlag.DontAdjustForAntialiasing)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._arrange(Viewport((0, 1), (0, 1)))

    @property
    def view(self) -> Viewport:
        return self._frame.view

    @property
    def origin(self) -> QPointF:
        """The top left corner of the plotting area, in the widget."""
        return self._frame.origin

    def set_axes(self, x_axis: Axis, y_axis: Axis, theme: Theme) -> None:
        if (x_axis, y_axis, theme) != (self.x_axis, self.y_axis, self.theme):
            self.x_axis, self.y_axis, self.theme = x_axis, y_axis, theme
            self.setBackground(theme.paper)
            self._arrange(self.view)

    def look_at(self, view: Viewport) -> None:
        """Show this rectangle, at the plot's own size."""
        self._arrange(view)
        self.moved.emit()

    def show_marks(self, marks: Sequence[Mark], legend: bool = True) -> None:
        self.marks, keys = marks, keys_of(marks, legend)
        self.viewport().update(self._frame.area.translated(self.origin).toRect())
        if list(map(_look, keys)) != list(map(_look, self._keys)):
            self._keys, before = keys, self.view
            self._arrange(before)
            if self.view != before:
                self.moved.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:
            self.look_at(self.view)

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.save()
        try:
            painter.translate(self.origin)
            self._frame.paint_marks(painter, self.marks)
            if exposed.top() < self.origin.y() - GAP or self._frame.corners[0].y():
                self._frame.paint_legend(painter)
            self._frame.paint_names(painter)
        finally:
            painter.restore()

    def _arrange(self, view: Viewport) -> None:
        axes = self.x_axis, self.y_axis
        self._frame = frame = Frame(self.size(), self.font(), axes, view, self._keys, self.theme)
        area = frame.area.translated(frame.origin)
        below = QRectF(area.left(), area.bottom() + GAP, area.width(), frame.foot)
        self._bottom.show_scale(frame.bottom, below, frame)
        self._left.show_scale(
            frame.left, QRectF(MARGIN - GAP, area.top(), area.left() - MARGIN, area.height()), frame
        )
        self.viewport().update()


def _look(mark: Mark) -> object:
    return mark.label, mark.colour, isinstance(mark, Key) and (mark.group, mark.heading)
