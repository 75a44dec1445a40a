"""A fit as a PNG, SVG or PDF, with or without a display."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, QThread, QTimer
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from blr_gui.analysis.fit import Fit
from blr_gui.core.answers import Section
from blr_gui.core.model import Model
from blr_gui.core.progress import report
from blr_gui.figure.curves import draw_fit, draw_model, model_view, whole_view
from blr_gui.figure.marks import Mark
from blr_gui.figure.plot import Plot
from blr_gui.figure.points import scatter
from blr_gui.figure.theme import LIGHT
from blr_gui.figure.viewport import Viewport
from blr_gui.project import Display, View

T = TypeVar("T")

SIZE = QSize(768, 480)  # 8 by 5 inches
DPI = 96
PNG_DPI = 300


def render(suffix: str, model: Model, fit: Fit | None, view: View | None) -> bytes:
    """The file's bytes. It may be called from any thread."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        render_image(model, fit, view).save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        _paint(_svg(buffer) if suffix == ".svg" else _pdf(buffer), model, fit, view)
    return bytes(buffer.data().data())


def render_image(model: Model, fit: Fit | None, view: View | None) -> QImage:
    image = QImage(SIZE * (PNG_DPI / DPI), QImage.Format.Format_RGB32)
    _paint(image, model, fit, view)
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
    _application()
    writer = QPdfWriter(buffer)
    writer.setResolution(DPI)
    writer.setPageSize(
        QPageSize(QSizeF(SIZE) / DPI, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    return writer


def _paint(device: QPaintDevice, model: Model, fit: Fit | None, view: View | None) -> None:
    section, display = (fit.section(), fit.project.display) if fit else (Section(model), Display())
    ends = np.array([model.extent.low[0], model.extent.high[0]])
    shown = whole_view(fit.project, fit) if fit else model_view(section, display, ends, np.empty(0))
    shown = shown.with_view(view, section.axis, model.y_axis) if view else shown
    marks = _marks(section, fit, shown)

    def paint() -> None:
        plot = Plot()
        font = plot.font()
        font.setPixelSize(13)  # points would depend on the screen
        plot.setFont(font)
        plot.resize(SIZE)
        plot.set_axes(section.axis, model.y_axis, LIGHT)
        plot.look_at(shown)
        plot.show_marks(marks, "legend" not in display.hidden)
        with QPainter(device) as painter:
            page = QRectF(0, 0, device.width(), device.height())
            painter.fillRect(page, LIGHT.paper)
            painter.setFont(plot.font())
            plot.scene().render(painter, page, QRectF(plot.rect()))
        plot.close()
        plot.deleteLater()

    _on_gui_thread(paint)


def _marks(section: Section, fit: Fit | None, view: Viewport) -> list[Mark]:
    if fit is None:
        return draw_model(section, Display(), view, LIGHT).around(None)
    return draw_fit(fit, view, LIGHT).around(scatter(fit.project, fit, view, LIGHT))


def _application() -> QApplication:
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # Only on Linux can there be no display, and only there does the offscreen platform find fonts.
    return QApplication(["blr", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])


def _on_gui_thread(work: Callable[[], T]) -> T:
    """Widgets live on one thread. The wait can be cancelled, or closing the window would deadlock."""
    application = _application()
    if QThread.currentThread() is application.thread():
        return work()
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    QTimer.singleShot(0, application, run)
    try:
        while not wait([future], 0.02).done:
            report(0.5)
    finally:
        if not future.cancel():
            wait([future])
    return future.result()
