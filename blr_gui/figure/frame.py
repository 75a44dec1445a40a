"""The layout of a plot, and its grid and legend. It needs no widget, so any thread can paint a picture."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from blr_gui.core.wording import printable
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Key, Mark, Remark
from blr_gui.figure.theme import Theme, tint
from blr_gui.figure.ticks import ticks
from blr_gui.figure.viewport import Viewport
from blr_gui.project import Picture

KEY = 18  # the width of a symbol in the legend
LEGEND_LINE = 20
MARGIN = 8
GAP = 2  # between the marks and the axes, so that a new frame repaints only the marks
TICK = 4
GUTTER = 14  # between panes
PANE_SHAPE = 1.4  # the width over the height that suits a curve
SLANT = 50  # degrees, of the names of categories that have no room side by side
WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignHCenter
PLAIN = Picture()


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
        picture: Picture = PLAIN,
    ) -> None:
        self.picture = picture
        self.size, self.font, self.theme, self._metrics = size, font, theme, QFontMetricsF(font)
        self.line = line = math.ceil(self._metrics.height())
        headings = [key for key in keys if isinstance(key, Key) and key.heading]
        keys = [key for key in keys if key not in headings]
        self._heading = self._arrange_heading()
        above = keys if picture.legend == "above" else []
        self._legend = self._in_rows(above, size.width() - 4 * line - MARGIN, self._heading.bottom())
        top = (self._legend[-1][0] if self._legend else self._heading).bottom() + 4
        stacked = self._in_columns([] if above else keys, size.height() - top - 4 * line)
        card = reduce(QRectF.united, (box for box, _ in stacked), QRectF())
        beside = math.ceil(card.width()) + MARGIN if stacked and picture.legend == "right" else 0
        columns = _columns(len(headings), size)
        rows, head = math.ceil(len(headings) / columns) or 1, LEGEND_LINE if headings else 0
        names = [self._width(text) for _, text in ticks(axes[0], view.x, 0)] if axes[0].levels else []
        crowded = names and columns * len(names) * (max(names) + line / 2) > size.width() - 6 * line
        depth = (
            min(math.ceil(max(names) * math.sin(math.radians(SLANT))), size.height() // 4) if crowded else 0
        )
        self.foot = 2 * line + 12 + depth  # the height of the bottom axis, with its labels and title
        height = max((size.height() - top - self.foot - MARGIN / 2) // rows - head, 1)
        down = [
            (y, printable(text))
            for y, text in ticks(axes[1], view.y, max(height / (2.4 * line), 3 * bool(headings)))
        ]
        left = MARGIN + line + 14 + max([2 * line, *(math.ceil(self._width(text)) for _, text in down)])
        width = max((size.width() - left - beside - 2 * MARGIN + GUTTER) // columns - GUTTER, 1)
        self.origin, self.view = QPointF(left, top), view._replace(width=width, height=height)
        lefts, tops = np.arange(columns) * (width + GUTTER), np.arange(rows) * (height + head) + head
        self.area = QRectF(0, 0, lefts[-1] + width, tops[-1] + height)
        self.corners = [QPointF(x, y) for y in tops.tolist() for x in lefts.tolist()][: len(headings) or 1]
        self._card = self._place_card(card)
        self._legend += [(box.translated(self.origin + self._card.topLeft()), key) for box, key in stacked]
        self._legend += [
            (QRectF(0, -head, width, head).translated(self.origin + corner), key)
            for corner, key in zip(self.corners, headings, strict=False)
        ]
        ys = self.view.down(np.array([y for y, _ in down])).tolist()
        upward = [(top + y, text) for top in tops for y, (_, text) in zip(ys, down, strict=True)]
        self.left = Scale(self._title(axes[1], picture.y_label, self.area.height() + line), upward)
        slanted = self._names_across(axes[0], depth) if crowded else []
        across = [(x, "") for x, _ in slanted] or self._ticks_across(axes[0], columns > 1)
        self._slanted = [(left + x, text) for left in lefts for x, text in slanted]
        self.bottom = Scale(
            self._title(axes[0], picture.x_label, self.area.width()),
            [(at + x, t) for at in lefts for x, t in across],
        )
        self._grid = [QLineF(x, 0, x, height) for x, _ in across] + [QLineF(0, y, width, y) for y in ys]

    @property
    def whole(self) -> QRectF:
        return QRectF(-self.origin, self.size.toSizeF())

    def pane_at(self, at: QPointF) -> int:
        """The nearest to a place in the plotting area."""
        middle = QPointF(self.view.width, self.view.height) / 2
        return int(np.argmin([(corner + middle - at).manhattanLength() for corner in self.corners]))

    def key_at(self, at: QPointF) -> Key | None:
        """At a place in the whole."""
        return next((mark for box, mark in self._legend if isinstance(mark, Key) and box.contains(at)), None)

    def paint_marks(self, painter: QPainter, marks: Sequence[Mark]) -> None:
        box = QRectF(0, 0, self.view.width, self.view.height)
        for pane, corner in enumerate(self.corners):
            painter.translate(corner)
            painter.setClipRect(box)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(QColor(self.theme.grid), 1))
            painter.drawLines(self._grid * self.picture.grid)
            if self.corners[1:]:
                painter.setPen(QPen(QColor(self.theme.rule), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(box.adjusted(0.5, 0.5, -1, -1))
            for mark in (mark for mark in marks if mark.pane == pane):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                mark.paint(painter, self.view)
            painter.translate(-corner)

    def paint_legend(self, painter: QPainter) -> None:
        """And any title."""
        painter.setClipRect(self.whole)  # Qt's SVG generator would carry the marks' clip over
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.picture.title:
            painter.setFont(self._bold)
            painter.setPen(self.theme.ink)
            painter.drawText(self._heading.translated(-self.origin), WRAPPED, printable(self.picture.title))
        if not self._card.isEmpty():
            painter.fillRect(self._card.adjusted(-4, -1, 4, 1), tint(self.theme.paper, 0.85))
        painter.setFont(self.font)
        for place, mark in self._legend:
            box, indent = place.translated(-self.origin), _indent(mark)
            if indent:
                mark.paint_key(painter, QRectF(box.x() + 1, box.y() + 4, KEY - 1, LEGEND_LINE - 8))
            quiet = not indent or (isinstance(mark, Key) and mark.faint)
            painter.setPen(self.theme.muted if quiet else self.theme.ink)
            text = self._metrics.elidedText(
                mark.label, Qt.TextElideMode.ElideMiddle, box.width() - indent + 1
            )
            self.write(painter, box.x() + indent, box.center().y(), text, anchor=0)

    def paint_names(self, painter: QPainter) -> None:
        """The categories that the bottom axis has no room to write level."""
        for x, text in self._slanted:
            painter.save()
            painter.setClipRect(self.whole)
            painter.setFont(self.font)
            painter.setPen(self.theme.muted)
            painter.translate(x, self.area.height() + GAP + 2 * TICK)
            painter.rotate(-SLANT)
            self.write(painter, 0, 0, text, anchor=1)
            painter.restore()

    def write(self, painter: QPainter, x: float, y: float, text: str, anchor: float = 0.5) -> None:
        """Centred on y, with this share of its width to the left of x."""
        baseline = y + self._metrics.ascent() - self._metrics.height() / 2
        painter.drawText(QPointF(round(x - anchor * self._width(text)), round(baseline)), text)

    def _width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    @property
    def _bold(self) -> QFont:
        font = QFont(self.font)
        font.setBold(True)
        font.setPixelSize(round(1.15 * self.font.pixelSize()))
        return font

    def _arrange_heading(self) -> QRectF:
        box = QRectF(MARGIN, MARGIN - 2, self.size.width() - 2 * MARGIN, 0)
        if title := printable(self.picture.title):
            wrapped = QFontMetricsF(self._bold).boundingRect(box, WRAPPED, title)
            box.setHeight(min(math.ceil(wrapped.height()) + 4, self.size.height() // 3))
        return box

    def _in_columns(self, keys: Sequence[Mark], height: float) -> list[tuple[QRectF, Mark]]:
        entries, x, most = [], 0.0, max(int(height / LEGEND_LINE), 1)
        for start in range(0, len(keys), most):
            own = keys[start : start + most]
            width = max(_indent(mark) + self._width(mark.label) for mark in own)
            entries += [(QRectF(x, k * LEGEND_LINE, width, LEGEND_LINE), mark) for k, mark in enumerate(own)]
            x += width + 16
        return entries

    def _place_card(self, card: QRectF) -> QRectF:
        """A legend that is not above the plot stands beside it, or in a corner."""
        place, room = self.picture.legend, self.area.adjusted(MARGIN, MARGIN / 2, -MARGIN, -MARGIN / 2)
        if place == "right":
            return card.translated(self.area.right() + 1.5 * MARGIN, 0)
        x = room.left() if place.endswith("left") else room.right() - card.width()
        return card.translated(x, room.top() if place.startswith("top") else room.bottom() - card.height())

    def _in_rows(self, keys: Sequence[Mark], width: float, top: float) -> list[tuple[QRectF, Mark]]:
        entries, x, y = [], 0.0, 0.0
        for mark in keys:
            length = min(_indent(mark) + self._width(mark.label), width)
            x, y = (0.0, y + LEGEND_LINE) if x and x + length > width else (x, y)
            entries.append((QRectF(4 * self.line + x, top + y, length, LEGEND_LINE), mark))
            x += length + 16
        return entries

    def _ticks_across(self, axis: Axis, flanked: bool) -> list[tuple[float, str]]:
        """As many as have room for their labels. A label that would be cut off is left out."""
        view, line = self.view, self.line
        found = ticks(axis, view.x, max(view.width / (5 * line), min(view.width / (2.6 * line), 6)))
        longest = max((self._width(text) for _, text in found), default=0) + line / 2
        found = found[:: math.ceil(longest * len(found) / view.width) or 1]
        xs = view.across(np.array([x for x, _ in found])).tolist()
        whole = QRectF(2 - GUTTER / 2, 0, view.width + GUTTER - 4, 1) if flanked else self.whole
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

    def _title(self, axis: Axis, label: str, length: float) -> str:
        """Shortened to fit the length, which drops the scale or the clock before any of the name."""
        title = label or (axis.title if self._width(axis.title) < length else axis.name)
        return self._metrics.elidedText(printable(title), Qt.TextElideMode.ElideRight, length)


def keys_of(marks: Sequence[Mark], legend: bool) -> list[Mark]:
    """Later marks lie on top, and come first in the legend. Panes keep their headings without one."""
    keys: dict[object, Mark] = {}
    for mark in filter(attrgetter("label"), reversed(marks)):
        keys.setdefault(mark.group if isinstance(mark, Key) else (mark.label,), mark)
    return [key for key in keys.values() if legend or (isinstance(key, Key) and key.heading)]


def _indent(mark: Mark) -> int:
    return 0 if isinstance(mark, Remark) else KEY + 6


def _columns(panes: int, size: QSize) -> int:
    """As many as make the panes largest."""

    def scale(columns: int) -> float:
        return min(size.width() / columns / PANE_SHAPE, size.height() / math.ceil(panes / columns))

    return max(range(1, panes + 1), key=scale, default=1)
