"""The things that a plot can hold. Each maps itself to pixels, so Qt never sees the data's own magnitudes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen, QPixmap, QPolygonF

from blr_gui.core.arrays import Array
from blr_gui.figure.viewport import Viewport
from blr_gui.project import Range

NO_PEN = Qt.PenStyle.NoPen
JAGGED = 12_000  # pixels up and down, past which an edge is too much for a smooth fill or a thick pen
SAG = 0.15  # pixels that an edge may stray from its curve
SHAPES = (  # the corners of a disc, a square, a triangle and a diamond that look equally large
    (),
    ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45)),
    ((0, -0.68), (0.62, 0.42), (-0.62, 0.42)),
    ((0, -0.64), (0.64, 0), (0, 0.64), (-0.64, 0)),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark(ABC):
    colour: QColor
    label: str = ""  # its entry in the legend, if it has one
    pane: int = 0

    @abstractmethod
    def paint(self, painter: QPainter, view: Viewport) -> None: ...

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        """Its symbol in the legend."""
        painter.fillRect(box, self.colour)


@dataclass(frozen=True, eq=False)
class Band(Mark):
    x: Array
    lower: Array
    upper: Array
    smooth: bool = True  # at its edges, which takes most of the time

    def paint(self, painter: QPainter, view: Viewport) -> None:
        x, lower, upper = view.across(self.x), view.down(self.lower), view.down(self.upper)
        if _jagged(lower, view) and _is_raster(painter):
            _fill_columns(painter, self.colour, x, lower, upper, view)
            return
        x, y = np.concatenate([x, x[::-1]]), np.concatenate([lower, upper[::-1]])
        corners = _corners(x, y) if self.smooth and _on_screen(painter) else slice(None)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.smooth)
        painter.setPen(NO_PEN)
        painter.setBrush(self.colour)
        painter.drawPolygon(_polygons(x[corners], y[None, corners])[0])


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    x: Array
    y: Array  # one curve, or one in each row
    width: float = 1.0
    dashed: bool = False

    def paint(self, painter: QPainter, view: Viewport) -> None:
        y = np.atleast_2d(view.down(self.y))
        pen, lines = self._pen(), _polygons(view.across(self.x), y)
        if len(y) and _jagged(y[0], view) and _is_raster(painter):
            pen.setWidth(0)
        elif _on_screen(painter) and not self.dashed:
            # Qt's stroker is about ten times slower than its hairlines, so a few of those make up the width.
            pen.setWidth(0)
            if shifts := _strands(self.width, painter.device().devicePixelRatioF()):
                lines = [line.translated(shift) for line in lines for shift in shifts]
        painter.setPen(pen)
        for line in lines:
            painter.drawPolyline(line)

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(self._pen())
        painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))

    def _pen(self) -> QPen:
        return QPen(self.colour, self.width, Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine)


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    x: Array
    y: Array
    size: float = 7.0
    hollow: bool = False
    shape: int = 0

    def paint(self, painter: QPainter, view: Viewport) -> None:
        known = ~np.isnan(self.x + self.y)  # a stamp at NaN would crash Qt
        if not known.any():
            return
        x, y = view.across(self.x[known]), view.down(self.y[known])
        if not _on_screen(painter):
            for centre in map(QPointF, x.tolist(), y.tolist()):
                _dot(painter, centre, self.colour, self.size, self.hollow, self.shape)
        else:
            ratio = painter.device().devicePixelRatioF()
            stamp = _stamp(self.colour.rgba(), self.size, self.hollow, self.shape, ratio)
            fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
            fragments.resize(len(x))
            fields = fragments.ndarray()
            fields[:] = 0, 0, 0, 0, stamp.width(), stamp.height(), 1 / ratio, 1 / ratio, 0, 1
            fields[:, 0], fields[:, 1] = x, y
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPixmapFragments(*fragments.drawargs(), stamp)  # type: ignore[call-arg]

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        _dot(painter, box.center(), self.colour, min(max(self.size, 6), 10), self.hollow)


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Upright segments, such as error bars."""

    x: Array
    lower: Array
    upper: Array
    width: float = 0  # a hairline

    def paint(self, painter: QPainter, view: Viewport) -> None:
        x, width = view.across(self.x).tolist(), self.width or (0 if _on_screen(painter) else 0.8)
        painter.setPen(QPen(self.colour, width, c=Qt.PenCapStyle.FlatCap))
        painter.drawLines(
            list(map(QLineF, x, view.down(self.lower).tolist(), x, view.down(self.upper).tolist()))
        )


@dataclass(frozen=True, eq=False)
class Box(Mark):
    """A filled rectangle; by default from the bottom of the plot to its top."""

    x: Range
    y: Range = (-np.inf, np.inf)

    def paint(self, painter: QPainter, view: Viewport) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(
            _rectangle(view, self.x, self.y) & QRectF(0, 0, view.width, view.height), self.colour
        )


@dataclass(frozen=True, eq=False)
class Raster(Mark):
    image: QImage
    x: Range
    y: Range

    def paint(self, painter: QPainter, view: Viewport) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(_rectangle(view, self.x, self.y), self.image)


@dataclass(frozen=True, eq=False)
class Tags(Mark):
    """Words beside some points, each on a card. One that would cover another is left out."""

    x: Array
    y: Array
    texts: Sequence[str]
    card: QColor

    def paint(self, painter: QPainter, view: Viewport) -> None:
        taken: list[QRectF] = []
        painter.setPen(self.colour)
        painter.setBrush(self.card)
        for x, y, text in zip(
            view.across(self.x).tolist(), view.down(self.y).tolist(), self.texts, strict=True
        ):
            box = painter.boundingRect(QRectF(x + 10, y + 4, 0, 0), Qt.TextFlag.TextSingleLine, text)
            box.moveRight(box.right() if box.right() < view.width else x - 10)
            box.moveBottom(box.bottom() if box.bottom() < view.height else y - 4)
            if text and not any(map(box.intersects, taken)):
                painter.setPen(NO_PEN)
                painter.drawRoundedRect(box.adjusted(-3, 0, 3, 0), 3, 3)
                painter.setPen(self.colour)
                painter.drawText(box, Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip, text)
                taken.append(box)


@dataclass(frozen=True, eq=False)
class Remark(Mark):
    """Words in the legend, with no symbol."""

    def paint(self, painter: QPainter, view: Viewport) -> None: ...


@dataclass(frozen=True, eq=False)
class Key(Mark):
    """A group's entry in the legend, or the heading of its pane. A click on it singles the group out."""

    group: str
    faint: bool = False  # another group is singled out
    heading: bool = False
    shape: int = 0

    def paint(self, painter: QPainter, view: Viewport) -> None: ...

    def paint_key(self, painter: QPainter, box: QRectF) -> None:
        painter.fillRect(QRectF(box.left(), box.center().y() - 1, box.width(), 2), self.colour)
        _dot(painter, box.center(), self.colour, 8, hollow=False, shape=self.shape)


@dataclass(frozen=True, eq=False)
class Note(Mark):
    """Plain text on a card, pinned to the plot's frame."""

    text: str
    card: QColor
    place: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter

    def paint(self, painter: QPainter, view: Viewport) -> None:
        flags = self.place | Qt.TextFlag.TextWordWrap
        box = painter.boundingRect(QRectF(18, 14, view.width - 36, view.height - 28), flags, self.text)
        painter.setPen(NO_PEN)
        painter.setBrush(self.card)
        painter.drawRoundedRect(box.adjusted(-10, -6, 10, 6), 5, 5)
        painter.setPen(self.colour)
        painter.drawText(box.adjusted(-1, 0, 1, 0), flags, self.text)


def image_of(rgba: Array) -> QImage:
    """From bytes of shape (height, width, 4), top row first."""
    height, width, _ = rgba.shape
    image = QImage(np.ascontiguousarray(rgba, np.uint8).data, width, height, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def _is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


def _on_screen(painter: QPainter) -> bool:
    """Exports take the slower, exact way."""
    return _is_raster(painter) and not isinstance(painter.device(), QImage)


def _jagged(y: Array, view: Viewport) -> bool:
    if len(y) * view.height <= JAGGED:
        return False
    within = np.minimum(np.maximum(y, 0), view.height)
    return bool(np.abs(within[1:] - within[:-1]).sum() > JAGGED)


def _fill_columns(
    painter: QPainter, colour: QColor, x: Array, lower: Array, upper: Array, view: Viewport
) -> None:
    """A band, one column of pixels at a time. As a polygon, hundreds of swings would take seconds."""
    width = 1 / painter.deviceTransform().m11()
    edges = np.arange(0, view.width + width, width)
    tops, bottoms = (np.clip(np.interp(edges, x, each), 0, view.height) for each in (upper, lower))
    tops, bottoms = np.minimum(tops[1:], tops[:-1]), np.maximum(bottoms[1:], bottoms[:-1])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    columns = pg.Qt.internals.PrimitiveArray(QRectF, 4)
    columns.resize(len(tops))
    columns.ndarray()[:] = np.column_stack([edges[:-1], tops, np.full(len(tops), width), bottoms - tops])
    painter.setPen(NO_PEN)
    painter.setBrush(colour)
    painter.drawRects(*columns.drawargs())


def _polygons(x: Array, ys: Array) -> list[QPolygonF]:
    """One for each row, less any points that overflowed."""
    whole = not np.isnan(ys.sum() + x.sum())
    kept = (slice(None) if whole else ~np.isnan(x + y) for y in ys)
    pairs = ((x[each], y[each]) for y, each in zip(ys, kept, strict=True))
    return [pg.functions.arrayToQPolygonF(x, y) if len(x) else QPolygonF() for x, y in pairs]


def _corners(x: Array, y: Array) -> Array:
    """The vertices to keep, closer where the outline bends: the time to fill it grows with their number."""
    bend = np.abs(y[2:] - 2 * y[1:-1] + y[:-2]) + np.abs(x[2:] - 2 * x[1:-1] + x[:-2])
    spent = np.floor(np.cumsum(np.fmin(np.sqrt(bend / (8 * SAG)), 1)))
    kept = np.ones(len(x), bool)
    kept[2:-1] = spent[1:] > spent[:-1]
    return kept


@lru_cache(maxsize=16)
def _strands(width: float, ratio: float) -> list[QPointF]:
    """Where to lay hairlines to make up a width, if one is too thin."""
    reach, count = (width - 1 / ratio) / 2, 4 if width * ratio < 3 else 8
    turns = np.linspace(0, 2 * np.pi, count * (width * ratio > 1.4), endpoint=False) + np.pi / 4
    return [QPointF(reach * np.cos(turn), reach * np.sin(turn)) for turn in turns]


def _rectangle(view: Viewport, x: Range, y: Range) -> QRectF:
    (left, right), (bottom, top) = view.across(np.array(x)).tolist(), view.down(np.array(y)).tolist()
    return QRectF(left, top, right - left, bottom - top).normalized()


def _dot(
    painter: QPainter, centre: QPointF, colour: QColor, size: float, hollow: bool, shape: int = 0
) -> None:
    painter.setPen(QPen(colour, 1.4) if hollow else QPen(NO_PEN))
    painter.setBrush(Qt.BrushStyle.NoBrush if hollow else colour)
    if corners := SHAPES[shape % len(SHAPES)]:
        painter.drawPolygon([centre + QPointF(*corner) * size for corner in corners])
    else:
        painter.drawEllipse(centre, size / 2, size / 2)


@lru_cache(maxsize=64)
def _stamp_image(rgba: int, size: float, hollow: bool, shape: int, ratio: float) -> QImage:
    side = round((size + 3) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        _dot(painter, QPointF(side, side) / (2 * ratio), QColor.fromRgba(rgba), size, hollow, shape)
    return image


def _stamp(rgba: int, size: float, hollow: bool, shape: int, ratio: float) -> QPixmap:
    return QPixmap.fromImage(_stamp_image(rgba, size, hollow, shape, ratio))
