"""The `blr-gui` command. Its options are checked before Qt is loaded."""

import argparse
import builtins
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from blr_gui import NAME, __version__
from blr_gui.core.errors import InputError
from blr_gui.io.opening.arguments import (
    Parser,
    add_file_options,
    add_model_options,
    add_shaping_options,
)

NO_DISPLAY = (
    "There is no display to open the window on. To fit without one, run: blr fit FILE --x COLUMN --y COLUMN"
)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        if (arguments := parser().parse_args(argv)).register:
            from blr_gui.io.desktop import register

            print(register())
            return 0
    except InputError as error:
        print(f"blr-gui: {error}", file=sys.stderr)
        return 2
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        print(NO_DISPLAY, file=sys.stderr)
        return 2
    gc.disable()  # its passes would be a tenth of the time that the imports take
    try:
        without_import_hook()
        from blr_gui.ui.launching import launch

        return launch(arguments, given=arguments != parser().parse_args([]))
    finally:
        gc.enable()


def without_import_hook() -> None:
    """PySide's, for `from __feature__`, reads each module that is imported. It is slow, and can fail."""
    import_module("PySide6.QtCore")
    builtins.__import__ = vars(builtins)["__orig_import__"]


def parser() -> argparse.ArgumentParser:
    options = Parser(prog="blr-gui", description=f"Open the {NAME} window.")
    options.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table, a workbook or a .blr project"
    )
    options.add_argument("--version", action="version", version=f"{NAME} {__version__}")
    registering = "let a double click open .blr files with this program, and exit"
    options.add_argument("--register", action="store_true", help=registering)
    add_model_options(options)
    add_shaping_options(options)
    add_file_options(options)
    return options
