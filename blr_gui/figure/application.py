"""The Qt application that fonts need, for a picture made outside the window."""

import atexit
import sys
from threading import Event, Lock, Thread, current_thread, main_thread

from PySide6.QtWidgets import QApplication

_STARTING = Lock()


def application() -> QApplication:
    """The running one, or a new one. It may be called from any thread."""
    with _STARTING:
        if not QApplication.instance():
            (_start if current_thread() is main_thread() else _start_on_own_thread)()
    running = QApplication.instance()
    assert isinstance(running, QApplication)
    return running


def _start() -> QApplication:
    # Only on Linux can there be no display, and only there does the offscreen platform find fonts.
    return QApplication(["blr", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])


def _start_on_own_thread() -> None:
    """Qt crashes unless the thread that made it lives on to end it, and the caller's may not."""
    started, ending = Event(), Event()

    def own() -> None:
        made = _start()
        started.set()
        ending.wait()
        made.shutdown()

    owner = Thread(target=own, name="Qt", daemon=True)
    owner.start()
    started.wait()
    atexit.register(owner.join)
    atexit.register(ending.set)  # the last to be registered runs first
