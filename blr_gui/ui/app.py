"""Start the window."""

import argparse
import builtins
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtWidgets import QApplication

from blr_gui import __version__
from blr_gui.core.errors import InputError
from blr_gui.io.opening.arguments import (
    Parser,
    add_file_options,
    add_model_options,
    add_shaping_options,
    apply_model_options,
    apply_to_table,
    read_options,
)
from blr_gui.project import is_project_file
from blr_gui.ui.shell.faults import Faults
from blr_gui.ui.state.preferences import NAME
from blr_gui.ui.state.tasks import Lane
from blr_gui.ui.window import Window

NO_DISPLAY = (
    "There is no display to open the window on. To fit without one, run: blr fit FILE --x COLUMN --y COLUMN"
)
SOON_NEEDED = ("blr_gui.io.opening.loading", "blr_gui.io.stored.project_file", "blr_gui.analysis.comparison")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parser().parse_args(argv)
    except InputError as error:
        print(f"blr-gui: {error}", file=sys.stderr)
        return 2
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        print(NO_DISPLAY, file=sys.stderr)
        return 2
    application = QApplication.instance() or QApplication(sys.argv[:1])
    configure()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    collector = GarbageCollector()  # on the main thread: a Qt object that a worker finalises can crash
    window = Window()
    Faults(window)
    window.lock(bool(arguments.file))
    window.show()
    QTimer.singleShot(0, window, lambda: _begin(window, arguments))
    status = application.exec()
    collector.timer.stop()
    gc.enable()
    return status


def configure() -> None:
    QApplication.setApplicationName(NAME)
    QApplication.setDesktopFileName("blr-explorer")
    QApplication.setStyle("Fusion")  # it follows the palette on every platform
    QLocale.setDefault(QLocale.c())
    sys.setswitchinterval(0.0005)  # a frame takes the interpreter back from the workers many times
    # PySide's hook for `from __feature__` inspects each module as it is imported, which can break pydantic's.
    builtins.__import__ = vars(builtins)["__orig_import__"]


def parser() -> argparse.ArgumentParser:
    options = Parser(prog="blr-gui", description=f"Open the {NAME} window.")
    options.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table, a workbook or a .blr project"
    )
    options.add_argument("--version", action="version", version=f"{NAME} {__version__}")
    add_model_options(options)
    add_shaping_options(options)
    add_file_options(options)
    return options


def _begin(window: Window, arguments: argparse.Namespace) -> None:
    window.session.fitted.connect(lambda: _warm_up(window), Qt.ConnectionType.SingleShotConnection)
    if arguments.file:
        ask = not (arguments.x and arguments.y)
        apply = apply_model_options if is_project_file(arguments.file) else apply_to_table
        window.files.open(arguments.file, read_options(arguments), lambda p: apply(p, arguments), ask)
    elif arguments != parser().parse_args([]):
        project, view = window.session.project, window.session.view
        window.files.open_example(lambda: (apply_model_options(project, arguments), view))
    window.start()


def _warm_up(window: Window) -> None:
    """Import in the background what the first file or panel would otherwise wait for."""

    def done(_: object) -> None:
        gc.freeze()  # or each full collection would walk all those modules, and stall a frame
        window.reopen_panel()

    Lane(window).submit(lambda: [import_module(name) for name in SOON_NEEDED], done, lambda error: None)
