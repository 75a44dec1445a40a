"""A plot as a PNG, SVG or PDF of a given size, with or without a display."""

import math

import numpy as np
from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPen
from PySide6.QtSvg import QSvgGenerator

from blr_gui.core.errors import InputError
from blr_gui.core.wording import printable
from blr_gui.data.axis import Axis
from blr_gui.figure.application import application
from blr_gui.figure.frame import GAP, TICK, Frame, keys_of
from blr_gui.figure.marks import Key
from blr_gui.figure.sketches import Sketch
from blr_gui.figure.theme import theme_of
from blr_gui.figure.viewport import Viewport, placed
from blr_gui.project import Picture, Range
from blr_gui.project.picture import Ends

FONT = 13  # pixels. A plot is laid out for this font, and scaled as a whole to the one that is asked for
INCH = 25.4
NARROW = 102  # mm, up to which a PNG has twice the resolution
LEAST_ROOM = 40  # pixels, for the marks


def render(suffix: str, sketch: Sketch, picture: Picture) -> bytes:
    """The file's bytes. It may be called from any thread, once there is an application."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        render_image(sketch, picture).save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix == ".svg":
        _paint(_svg(buffer, picture), size_of(picture), sketch, picture)
    else:
        writer = _pdf(buffer, picture)
        _paint(writer, QSize(writer.width(), writer.height()), sketch, picture)
    return bytes(buffer.data().data())


def render_image(sketch: Sketch, picture: Picture, dpi: float = 0) -> QImage:
    """By default, fit for print."""
    dpi = dpi or (600 if picture.size[0] <= NARROW else 300)
    image = QImage(
        QSize(*(math.ceil(side / INCH * dpi - 1e-6) for side in picture.size)), QImage.Format.Format_RGB32
    )
    _paint(image, image.size(), sketch, picture)
    image.setDotsPerMeterX(math.ceil(1000 * dpi / INCH))
    image.setDotsPerMeterY(math.ceil(1000 * dpi / INCH))
    return image


def size_of(picture: Picture) -> QSize:
    """In the pixels of its layout."""
    return QSize(*(round(side / INCH * 72 / picture.points * FONT) for side in picture.size))


def ranged(view: Viewport, axes: tuple[Axis, Axis], picture: Picture) -> Viewport:
    """With the ends that were typed."""

    def limits(own: Range, typed: Ends, axis: Axis) -> Range:
        ends = placed(np.array(typed, float), axis)
        low, high = np.where(np.isnan(ends), own, ends).tolist()
        if not low < high:
            raise InputError(f"The picture's range of {axis.name} must end after it starts.")
        return low, high

    return view.moved(limits(view.x, picture.x_range, axes[0]), limits(view.y, picture.y_range, axes[1]))


def frame_of(sketch: Sketch, picture: Picture) -> Frame:
    font, axes = application().font(), (sketch.x_axis, sketch.y_axis)
    font.setPixelSize(FONT)
    legend = sketch.legend and picture.legend != "none"
    keys = [key for key in keys_of(sketch.marks, legend) if not (isinstance(key, Key) and key.faint)]
    view = ranged(sketch.view, axes, picture)
    frame = Frame(size_of(picture), font, axes, view, keys, theme_of(picture), picture)
    if min(frame.area.width(), frame.area.height()) < LEAST_ROOM:
        raise InputError("The words leave no room for the plot. Choose a larger size, or a smaller font.")
    return frame


def _svg(buffer: QBuffer, picture: Picture) -> QSvgGenerator:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, can't clip
    generator.setOutputDevice(buffer)
    generator.setResolution(round(100 * INCH))  # it states its size in mm, from whole pixels
    generator.setSize(QSize(*(round(100 * side) for side in picture.size)))
    generator.setViewBox(QRectF(0, 0, size_of(picture).width(), size_of(picture).height()))
    generator.setTitle(printable(picture.title) or "Bayesian linear regression")
    generator.setDescription("")
    return generator


def _pdf(buffer: QBuffer, picture: Picture) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(picture.title)
    writer.setPageSize(
        QPageSize(QSizeF(*picture.size), QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    return writer


def _paint(device: QPaintDevice, size: QSize, sketch: Sketch, picture: Picture) -> None:
    """`size` is the device's, in the units that it is painted in."""
    frame = frame_of(sketch, picture)
    with QPainter(device) as painter:
        painter.scale(size.width() / frame.size.width(), size.height() / frame.size.height())
        painter.translate(frame.origin)
        painter.fillRect(frame.whole, frame.theme.paper)
        frame.paint_marks(painter, sketch.marks)
        frame.paint_legend(painter)
        frame.paint_names(painter)
        _paint_rulers(painter, frame)


def _paint_rulers(painter: QPainter, frame: Frame) -> None:
    """As pyqtgraph's are on the screen. Those are widgets, which only the window's thread may touch."""
    width, height, whole, line = frame.area.width(), frame.area.height(), frame.whole, frame.line
    left, bottom = -GAP, height + GAP
    rules = [QLineF(left, 0, left, height), QLineF(0, bottom, width, bottom)]
    rules += [QLineF(left - TICK, y, left, y) for y, _ in frame.left.ticks]
    rules += [QLineF(x, bottom, x, bottom + TICK) for x, _ in frame.bottom.ticks]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(QColor(frame.theme.rule if frame.picture.grid else frame.theme.muted), 1))
    painter.drawLines(rules)
    painter.setPen(frame.theme.muted)
    for y, text in frame.left.ticks:
        frame.write(painter, left - 2 * TICK, y, text, anchor=1)
    for x, text in frame.bottom.ticks:
        frame.write(painter, x, bottom + TICK + 2 + line / 2, text)
    painter.setPen(frame.theme.ink)
    frame.write(painter, width / 2, whole.bottom() - TICK - line / 2, frame.bottom.title)
    painter.rotate(-90)
    frame.write(painter, -height / 2, whole.left() + TICK + line / 2, frame.left.title)
