"""A fit as a PNG, SVG or PDF, with or without a display."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPen
from PySide6.QtSvg import QSvgGenerator

from blr_gui.analysis.fit import Fit
from blr_gui.figure.application import application
from blr_gui.figure.curves import draw_posterior, posterior_view
from blr_gui.figure.frame import GAP, TICK, Frame, keys_of
from blr_gui.figure.layout import panes
from blr_gui.figure.marks import Key, Mark
from blr_gui.figure.points import scatter
from blr_gui.figure.scene import draw_scene, whole_view
from blr_gui.figure.theme import LIGHT
from blr_gui.figure.viewport import Viewport
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.section import Section
from blr_gui.project import Display, View

SIZE = QSize(768, 480)  # 8 by 5 inches
DPI = 96
PNG_DPI = 300


def render(suffix: str, posterior: Posterior, fit: Fit | None, view: View | None) -> bytes:
    """The file's bytes. It may be called from any thread."""
    application()  # before any other Qt object, whose thread Qt would take for the main one
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        render_image(posterior, fit, view).save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        _paint(_svg(buffer) if suffix == ".svg" else _pdf(buffer), posterior, fit, view)
    return bytes(buffer.data().data())


def render_image(posterior: Posterior, fit: Fit | None, view: View | None) -> QImage:
    image = QImage(SIZE * (PNG_DPI / DPI), QImage.Format.Format_RGB32)
    _paint(image, posterior, fit, view)
    image.setDotsPerMeterX(round(PNG_DPI / 0.0254))
    image.setDotsPerMeterY(round(PNG_DPI / 0.0254))
    return image


def _svg(buffer: QBuffer) -> QSvgGenerator:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, SVG Tiny, can't clip
    generator.setOutputDevice(buffer)
    generator.setSize(SIZE)
    generator.setViewBox(QRectF(0, 0, SIZE.width(), SIZE.height()))
    generator.setResolution(DPI)
    generator.setTitle("Bayesian linear regression")
    generator.setDescription("")
    return generator


def _pdf(buffer: QBuffer) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(DPI)
    writer.setPageSize(
        QPageSize(QSizeF(SIZE) / DPI, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    return writer


def _paint(device: QPaintDevice, posterior: Posterior, fit: Fit | None, view: View | None) -> None:
    if fit and fit.whole:  # a group keeps its colour
        fit = replace(
            fit.whole, project=fit.whole.project.with_display(group=fit.whole.data.labels[fit.code])
        )
    section, display = (fit.section(), fit.project.display) if fit else (Section(posterior), Display())
    ends = np.array([posterior.extent.low[0], posterior.extent.high[0]])
    shown = whole_view(fit.project, fit) if fit else posterior_view(section, display, ends, np.empty(0))
    shown = shown.with_view(view, section.axis, posterior.y_axis) if view else shown
    font = application().font()
    font.setPixelSize(13)  # points would depend on the screen

    def framed(marks: list[Mark]) -> Frame:
        keys = [
            k for k in keys_of(marks, "legend" not in display.hidden) if not (isinstance(k, Key) and k.faint)
        ]
        return Frame(SIZE, font, (section.axis, posterior.y_axis), shown, keys, LIGHT)

    if len(panes(fit)) > 1:  # what is drawn depends on the size of a pane
        shown = framed(draw_scene(fit, shown, LIGHT).drawing.around(None)).view
    frame = framed(marks := _marks(section, fit, shown))
    with QPainter(device) as painter:
        painter.scale(device.width() / SIZE.width(), device.height() / SIZE.height())
        painter.translate(frame.origin)
        painter.fillRect(frame.whole, LIGHT.paper)
        frame.paint_marks(painter, marks)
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
    painter.setPen(QPen(QColor(LIGHT.rule), 1))
    painter.drawLines(rules)
    painter.setPen(LIGHT.muted)
    for y, text in frame.left.ticks:
        frame.write(painter, left - 2 * TICK, y, text, anchor=1)
    for x, text in frame.bottom.ticks:
        frame.write(painter, x, bottom + TICK + 2 + line / 2, text)
    painter.setPen(LIGHT.ink)
    frame.write(painter, width / 2, whole.bottom() - TICK - line / 2, frame.bottom.title)
    painter.rotate(-90)
    frame.write(painter, -height / 2, whole.left() + TICK + line / 2, frame.left.title)


def _marks(section: Section, fit: Fit | None, view: Viewport) -> list[Mark]:
    if fit is None:
        return draw_posterior(section, Display(), view, LIGHT).around(None)
    return draw_scene(fit, view, LIGHT).drawing.around(scatter(fit.project, fit, view, LIGHT))
