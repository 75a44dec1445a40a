"""The layout of a plot, and its grid and legend. It needs no widget, so any thread can paint a picture."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from blr_gui.core.wording import printable
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Mark
from blr_gui.figure.theme import Theme
from blr_gui.figure.ticks import ticks
from blr_gui.figure.viewport import Viewport

KEY = 18  # the width of a symbol in the legend
LEGEND_LINE = 20
MARGIN = 8
GAP = 2  # between the marks and the axes, so that a new frame repaints only the marks
TICK = 4
SLANT = 50  # degrees, of the names of categories that have no room side by side


class Scale(NamedTuple):
    title: str
    ticks: list[tuple[float, str]]  # in pixels of the plotting area


class Frame:
    """Laid out for a size. It paints in pixels from the top left corner of the plotting area."""

    def __init__(
        self,
        size: QSize,
        font: QFont,
        axes: tuple[Axis, Axis],
        view: Viewport,
        keys: Sequence[Mark],
        theme: Theme,
    ) -> None:
        self.size, self.font, self.theme, self._metrics = size, font, theme, QFontMetricsF(font)
        self.line = line = math.ceil(self._metrics.height())
        self._legend = self._arrange_legend(keys, size.width() - 4 * line - MARGIN)
        top = MARGIN + 2 + (self._legend[-1][0].y() + LEGEND_LINE if keys else 0)
        names = [self._width(text) for _, text in ticks(axes[0], view.x, 0)] if axes[0].levels else []
        crowded = len(names) * (max(names, default=0) + line / 2) > size.width() - 6 * line
        depth = (
            min(math.ceil(max(names) * math.sin(math.radians(SLANT))), size.height() // 4) if crowded else 0
        )
        self.foot = 2 * line + 12 + depth  # the height of the bottom axis, with its labels and title
        height = max(size.height() - top - self.foot - MARGIN / 2, 1)
        down = [(y, printable(text)) for y, text in ticks(axes[1], view.y, height / (2.4 * line))]
        left = MARGIN + line + 14 + max([2 * line, *(math.ceil(self._width(text)) for _, text in down)])
        self.origin = QPointF(left, top)
        self.view = view._replace(width=max(size.width() - left - 2 * MARGIN, 1), height=height)
        ys = self.view.down(np.array([y for y, _ in down])).tolist()
        self.left = Scale(
            self._title(axes[1], height + line), [(y, t) for y, (_, t) in zip(ys, down, strict=True)]
        )
        self._slanted = self._names_across(axes[0], depth) if crowded else []
        across = [(x, "") for x, _ in self._slanted] or self._ticks_across(axes[0])
        self.bottom = Scale(self._title(axes[0], self.view.width), across)
        self._grid = [QLineF(x, 0, x, height) for x, _ in self.bottom.ticks]
        self._grid += [QLineF(0, y, self.view.width, y) for y in ys]

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, self.view.width, self.view.height)

    @property
    def whole(self) -> QRectF:
        return QRectF(-self.origin, self.size.toSizeF())

    def paint_marks(self, painter: QPainter, marks: Sequence[Mark]) -> None:
        painter.setClipRect(self.area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(QColor(self.theme.grid), 1))
        painter.drawLines(self._grid)
        for mark in marks:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            mark.paint(painter, self.view)

    def paint_legend(self, painter: QPainter) -> None:
        """It stands above the plot, where it hides no data."""
        painter.setClipRect(self.whole)  # Qt's SVG generator would carry the marks' clip over
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font)
        for place, mark in self._legend:
            corner = place + QPointF(4 * self.line, MARGIN - 2) - self.origin
            mark.paint_key(painter, QRectF(corner.x() + 1, corner.y() + 4, KEY - 1, LEGEND_LINE - 8))
            painter.setPen(self.theme.ink)
            self.write(painter, corner.x() + KEY + 6, corner.y() + LEGEND_LINE / 2, mark.label, anchor=0)

    def paint_names(self, painter: QPainter) -> None:
        """The categories that the bottom axis has no room to write level."""
        for x, text in self._slanted:
            painter.save()
            painter.setClipRect(self.whole)
            painter.setFont(self.font)
            painter.setPen(self.theme.muted)
            painter.translate(x, self.view.height + GAP + 2 * TICK)
            painter.rotate(-SLANT)
            self.write(painter, 0, 0, text, anchor=1)
            painter.restore()

    def write(self, painter: QPainter, x: float, y: float, text: str, anchor: float = 0.5) -> None:
        """Centred on y, with this share of its width to the left of x."""
        baseline = y + self._metrics.ascent() - self._metrics.height() / 2
        painter.drawText(QPointF(round(x - anchor * self._width(text)), round(baseline)), text)

    def _width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def _arrange_legend(self, keys: Sequence[Mark], width: float) -> list[tuple[QPointF, Mark]]:
        entries, x, y = [], 0.0, 0.0
        for mark in keys:
            length = KEY + 6 + self._width(mark.label)
            x, y = (0.0, y + LEGEND_LINE) if x and x + length > width else (x, y)
            entries.append((QPointF(x, y), mark))
            x += length + 16
        return entries

    def _ticks_across(self, axis: Axis) -> list[tuple[float, str]]:
        """As many as have room for their labels. A label that would be cut off is left out."""
        view, line = self.view, self.line
        found = ticks(axis, view.x, max(view.width / (5 * line), min(view.width / (2.6 * line), 6)))
        longest = max((self._width(text) for _, text in found), default=0) + line / 2
        found = found[:: math.ceil(longest * len(found) / view.width) or 1]
        xs, whole = view.across(np.array([x for x, _ in found])).tolist(), self.whole
        return [
            (x, printable(text) if self._width(text) < 2 * min(whole.right() - x, x - whole.left()) else "")
            for x, (_, text) in zip(xs, found, strict=True)
        ]

    def _names_across(self, axis: Axis, depth: float) -> list[tuple[float, str]]:
        """All, unless they would touch even at a slant."""
        found, length = ticks(axis, self.view.x, 0), depth / math.sin(math.radians(SLANT)) + 1
        found = found[:: math.ceil(self.line * len(found) / self.view.width)]
        return [
            (
                self.view.across(np.array(x)).item(),
                self._metrics.elidedText(printable(text), Qt.TextElideMode.ElideRight, length),
            )
            for x, text in found
        ]

    def _title(self, axis: Axis, length: float) -> str:
        """Shortened to fit the length, which drops the scale or the clock before any of the name."""
        title = axis.title if self._width(axis.title) < length else axis.name
        return self._metrics.elidedText(printable(title), Qt.TextElideMode.ElideRight, length)


def keys_of(marks: Sequence[Mark]) -> list[Mark]:
    """Later marks lie on top, and come first in the legend."""
    return [mark for mark in reversed(marks) if mark.label]
