"""An unexpected exception is logged and shown in a dialog, and the window lives on."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from blr_gui import NAME
from blr_gui.ui.state.preferences import own_folder


class Faults(QObject):
    _raised = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.path = own_folder() / "errors.log"
        self.box = QMessageBox(QMessageBox.Icon.Critical, NAME, "", QMessageBox.StandardButton.Ok, window)
        self.box.setTextFormat(Qt.TextFormat.PlainText)
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._catch

    def _catch(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(self.path, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.handle(
                logging.makeLogRecord({"msg": "Unexpected error", "exc_info": (kind, error, trace)})
            )
            handler.close()
        self._raised.emit(
            "There is not enough memory for this" if kind is MemoryError else f"{kind.__name__}: {error}"
        )

    def _show(self, cause: str) -> None:
        """One dialog, however often a fault repeats."""
        if not self.box.isVisible():
            lines = "Something went wrong, but your work is still here.", cause[:300], f"Details: {self.path}"
            self.box.setText("\n\n".join(lines))
            self.box.open()
