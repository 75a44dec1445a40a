"""From the start of the process to its painted window, beside bare pyqtgraph; then the first click."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.harness import compare

BARE = """
import os, time, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)
application, plot = pg.mkQApp(), Plot()
plot.resize(1280, 720)
plot.show()
application.exec()
"""
OURS = """
import os, time
from blr_gui.ui import app
times = []
def click(widget):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    times.append(time.time())
    QTest.mouseClick(widget.viewport(), Qt.MouseButton.LeftButton)
def painted(self):
    from PySide6.QtCore import QTimer
    if not times:
        times.append(time.time())
        QTimer.singleShot(700, lambda: click(self))  # about as soon as a hand gets there
    elif self.session.fit and self.session.fit.posterior.count:
        print(times[0], time.time() - times[1], flush=True)
        os._exit(0)
def watching(prepare=app.without_import_hook):
    prepare()
    from blr_gui.ui.canvas.canvas import Canvas
    Canvas.paintEvent = lambda self, event, paint=Canvas.paintEvent: paint(self, event) or painted(self)
app.without_import_hook = watching
app.main([])
"""


def start(code):
    with tempfile.TemporaryDirectory() as folder:
        environment = {"QT_QPA_PLATFORM": "offscreen"} | dict(os.environ) | {"XDG_DATA_HOME": folder}
        begun = time.time()
        done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True)
    shown, *click = map(float, done.stdout.split())
    return shown - begun, *click


def run():
    subprocess.run([sys.executable, "-m", "compileall", "-q", "blr_gui"], check=True)
    runs = [(*start(BARE), *start(OURS)) for _ in range(7)]
    bare, ours, click = map(statistics.median, zip(*runs, strict=True))
    compare("Start to painted window, beside bare pyqtgraph", ours, bare, 1.4)
    compare("First click to its painted fit, beside 1/60 s", click, 1 / 60, 6)
