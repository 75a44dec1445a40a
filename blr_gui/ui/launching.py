"""Open the window, with any file that was named, and run it until it closes."""

import argparse
import gc
import signal
import sys
from importlib import import_module
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QLocale, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QPixmapCache
from PySide6.QtWidgets import QApplication

from blr_gui import NAME
from blr_gui.io.opening.arguments import (
    apply_model_options,
    apply_to_table,
    read_options,
)
from blr_gui.project import is_project_file
from blr_gui.ui.shell.faults import Faults
from blr_gui.ui.state.tasks import Lane
from blr_gui.ui.window import Window

SOON_NEEDED = ("blr_gui.io.opening.loading", "blr_gui.io.stored.project_file", "blr_gui.analysis.comparison")


class Application(QApplication):
    """macOS names a file that was double-clicked in an event, whether or not the program was running."""

    file_named = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_named.emit(Path(event.file()))
            return True
        return super().event(event)


def launch(arguments: argparse.Namespace, given: bool) -> int:
    """`given` is whether there are any arguments."""
    application = QApplication.instance() or Application(sys.argv[:1])
    configure()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    collector = GarbageCollector()  # on the main thread: a Qt object that a worker finalises can crash
    window = Window()
    Faults(window)
    window.lock(bool(arguments.file))
    if isinstance(application, Application):
        application.file_named.connect(window.files.open)
    window.show()
    QTimer.singleShot(0, window, lambda: _begin(window, arguments, given))
    status = application.exec()
    collector.timer.stop()
    return status


def configure() -> None:
    QApplication.setApplicationName(NAME)
    QApplication.setDesktopFileName("blr-explorer")
    QApplication.setStyle("Fusion")  # it follows the palette on every platform
    QPixmapCache.setCacheLimit(2048)  # KB; the style keeps a picture of every place that a slider has been
    QLocale.setDefault(QLocale.c())
    sys.setswitchinterval(0.0005)  # a frame takes the interpreter back from the workers many times


def _begin(window: Window, arguments: argparse.Namespace, given: bool) -> None:
    window.session.fitted.connect(lambda: _warm_up(window), Qt.ConnectionType.SingleShotConnection)
    if arguments.file:
        ask = not (arguments.x and arguments.y)
        apply = apply_model_options if is_project_file(arguments.file) else apply_to_table
        window.files.open(arguments.file, read_options(arguments), lambda p: apply(p, arguments), ask)
    elif given:
        project, view = window.session.project, window.session.view
        window.files.open_example(lambda: (apply_model_options(project, arguments), view))
    window.start()


def _warm_up(window: Window) -> None:
    """Import in the background what the first file or panel would otherwise wait for."""

    def done(_: object) -> None:
        gc.freeze()  # or each full collection would walk all those modules, and stall a frame
        window.reopen_panel()

    Lane(window).submit(lambda: [import_module(name) for name in SOON_NEEDED], done, lambda error: None)
