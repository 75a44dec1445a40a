"""A window to measure, and its stopwatches. It paints offscreen unless QT_QPA_PLATFORM says otherwise."""

import gc
import os
import statistics
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle

import numpy as np
from PySide6.QtCore import QPoint, QStandardPaths, Qt, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from blr_gui.ui.drawer.drawer import PANELS
from tests.ui.robot import LEFT, PLAIN, Robot

FRAMES = 60
SWEEP = [*range(0, 30, 3), *range(30, 0, -3)]


def curve(count, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, count)
    return x, np.sin(x) + 0.1 * x + random.normal(0, 0.2, count)


@contextmanager
def desk():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform complains at each change of size
    application = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        QStandardPaths.writableLocation = lambda _: folder
        robot = Robot()
        for key in PANELS:
            robot.panel(key)
        robot.window.drawer.toggle()  # folded by hand, they stay so
        gc.freeze()
        gc.disable()
        yield robot
        robot.close()
    application.quit()


def frame_time(robot, widget, start, average=statistics.median, pause=0.0):
    """From a move of the mouse, with its button down, until the new fit is painted."""
    QTest.mousePress(widget, LEFT, PLAIN, start)
    times, offsets = [], cycle(SWEEP)
    for _ in range(FRAMES + 5):
        target = start + QPoint(6 + next(offsets), 0)
        time.sleep(pause)
        begun = time.perf_counter()
        QTest.mouseMove(widget, target)
        robot.wait(lambda: robot.session.settled)
        painted()
        times.append(time.perf_counter() - begun)
    QTest.mouseRelease(widget, LEFT, PLAIN, start)
    robot.settle()
    return average(times[5:])


def painted():
    """A scene first learns what has changed, and then its view repaints."""
    QApplication.processEvents()
    QApplication.processEvents()


def slider_frame(robot, slider, **how):
    before = robot.session.project
    spent = frame_time(robot, slider, robot.handle(slider), **how)
    assert robot.session.project is not before
    robot.session.history.undo()
    robot.settle()
    return spent


def longest_stall(robot, work):
    """The longest that the main thread goes without turning its event loop, and the time for all the work."""
    ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    work()
    robot.settle()
    timer.stop()
    ticks.append(time.perf_counter())
    return float(np.diff(ticks).max()), ticks[-1] - ticks[0]
