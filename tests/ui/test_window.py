"""The tabs, the Summary, the notices, the marks of answers, and two fingers."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from blr_gui.core.gravity import Gravity
from blr_gui.figure.marks import Bars, Tags
from blr_gui.ui.controls.messages import NoticeLine
from tests.jobs import saved
from tests.projects import grouped_project, project_of
from tests.ui.robot import LEFT, PLAIN, cells


def test_a_table_opens_on_its_summary_and_drawn_points_do_not(robot, tmp_path):
    drawer = robot.window.drawer
    assert list(map(drawer.tabs.tabText, range(drawer.tabs.count()))) == [
        *("Summary", "Data", "Predict", "Effects", "Check", "Learning")
    ]
    robot.click(2, 1)
    assert drawer.current is None
    robot.session.history.setClean()
    robot.open(saved(tmp_path, "cars"))
    robot.press("Copy", drawer.panels["summary"].tools)
    words = QApplication.clipboard().text()
    assert "As speed goes from 4 to 24, dist rises by " in words
    assert "R² is 0.6" in words  # a straight line's is 0.65
    QTest.mouseClick(drawer.fold, LEFT)
    assert robot.open(saved(tmp_path, "women")).window.drawer.current is None


def test_a_straight_line_is_in_the_menu_and_the_slider_goes_on_from_it(wave):
    group = wave.sidebar.basis
    wave.choose(group.kind, "Straight line")
    assert wave.posterior.spec() == "polynomial:1"
    QTest.keyClick(group.slider, Qt.Key.Key_Right)
    assert (wave.posterior.spec(), group.kind.currentText()) == ("polynomial:2", "Polynomial")


def test_numbers_are_shown_rounded_and_copied_in_full(robot):
    x = np.arange(30.0)
    panel = robot.load(project_of(x, 2e6 + 1e5 * x + 4e4 * np.cos(9 * x), "polynomial:1")).panel("predict")
    QTest.keyClicks(panel.input, "10")
    robot.settle().press("Copy", panel.tools)
    mean = robot.posterior.predict(np.array([[10.0]]))["mean"].item()
    assert panel.grid.table.columns[1].text(0) == f"{round(mean, -3):,.0f}"
    assert float(QApplication.clipboard().text().splitlines()[1].split("\t")[1]) == mean


def test_predictions_stay_marked_and_a_peak_is_while_it_is_told(wave):
    QTest.keyClicks(wave.panel("predict").input, "4")
    found = cells(wave.panel("predict").grid)
    wave.panel("measure")
    [bar] = [mark for mark in wave.canvas.marks if isinstance(mark, Bars)]
    assert [*bar.x, *bar.lower, *bar.upper] == pytest.approx([4, *found["From (2σ)"], *found["To"]])

    def tags():
        return {
            t: y for m in wave.canvas.marks if isinstance(m, Tags) for t, y in zip(m.texts, m.y, strict=True)
        }

    assert tags()["Peak"] == pytest.approx(3, abs=0.4)
    wave.panel("data")
    assert "Peak" not in tags()


def test_an_area_waits_for_its_end_when_its_start_is_typed_beyond_it(wave):
    start, end = wave.panel("measure").limits.ends
    wave.press("Area")
    wave.type(start, "8")
    assert start.text() == "8"
    wave.type(end, "9")
    assert wave.session.project.display.limits == (8, 9)


class Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def test_the_hint_of_predict_is_repainted_when_the_columns_change(wave):
    box, paints = wave.panel("predict").input, Paints()
    box.viewport().installEventFilter(paints)
    wave.choose(wave.sidebar.data.x_column, "y")
    wave.wait(lambda: paints.count, seconds=2)
    assert box.placeholderText().startswith("Type or paste y")


def test_many_notices_are_ranked_and_fold_without_moving_the_panels(wave):
    notices, tabs = wave.window.notices, wave.window.drawer.tabs
    wave.panel("data")
    for number in range(30):
        notices.post(
            str(number),
            NoticeLine(f"Note {number}.", gravity=Gravity.GRAVE if number == 17 else Gravity.NOTE),
        )
    assert wave.settle().notices.startswith("Note 17. Note 0.")
    folded, place = notices.height(), tabs.mapTo(wave.window, QPoint())
    grave, plain = wave.pixels(notices)[[2, folded - 3], 3]
    assert grave[0] - grave[2] > 20 > plain[0] - plain[2]
    wave.press("Show 28 more")
    assert folded < notices.height() < 130
    assert (tabs.mapTo(wave.window, QPoint()), wave.window.height()) == (place, 720)
    wave.press("Show fewer")
    assert notices.height() == folded


def test_totals_by_year_run_to_the_end_of_the_year_for_every_group(robot):
    months, level = pd.date_range("2010", periods=55, freq="MS"), np.repeat([10.0, 50.0], 55)
    y = level + np.tile(np.sin(np.arange(55) * np.pi / 6), 2) + np.random.default_rng(0).normal(0, 0.1, 110)
    panel = robot.load(grouped_project(np.tile(months, 2), y, level)).panel("forecast")
    robot.choose(panel.period, "Totals by year")
    assert panel.horizon.text() == "2015-12-01"
    assert cells(panel.grid)["Total"] == pytest.approx([120, 120, 600, 600], abs=1.5)


def scroll(robot, pixels, modifier=PLAIN):
    at, phase = QPointF(robot.pixel(5, 0)), Qt.ScrollPhase.ScrollUpdate
    event = QWheelEvent(at, at, pixels, 2 * pixels, Qt.MouseButton.NoButton, modifier, phase, False)
    QApplication.sendEvent(robot.canvas.viewport(), event)


def test_two_fingers_pan_by_their_own_pixels_and_zoom_with_ctrl(wave):
    before, width = wave.pixel(5, 0), np.ptp(wave.canvas.view.x)
    scroll(wave, QPoint(30, -12))
    assert wave.pixel(5, 0) - before == QPoint(30, -12)
    scroll(wave, QPoint(0, 60), Qt.KeyboardModifier.ControlModifier)
    assert np.ptp(wave.canvas.view.x) == pytest.approx(0.85 * width)


def test_a_pinch_zooms_about_the_fingers(wave):
    at, width, zoom = wave.pixel(7, 1), np.ptp(wave.canvas.view.x), Qt.NativeGestureType.ZoomNativeGesture
    device, place = QPointingDevice.primaryPointingDevice(), QPointF(at)
    event = QNativeGestureEvent(zoom, device, 2, place, place, place, 0.25, QPointF())
    QApplication.sendEvent(wave.canvas.viewport(), event)
    assert np.ptp(wave.canvas.view.x) == pytest.approx(width / 1.25)
    assert (wave.pixel(7, 1) - at).manhattanLength() <= 2


def test_a_pinch_on_a_touch_screen_zooms_and_adds_no_point(wave):
    wave.press("Draw")
    screen, viewport, width = QTest.createTouchDevice(), wave.canvas.viewport(), np.ptp(wave.canvas.view.x)
    at, fingers = wave.pixel(5, 0), QTest.touchEvent(wave.window.windowHandle(), screen, False)
    at = viewport.mapTo(wave.window, at)
    fingers.press(0, at - QPoint(40, 0)).press(1, at + QPoint(40, 0)).commit()
    for reach in range(45, 85, 5):
        fingers.move(0, at - QPoint(reach, 0)).move(1, at + QPoint(reach, 0)).commit()
    fingers.release(0, at - QPoint(80, 0)).release(1, at + QPoint(80, 0)).commit()
    assert np.ptp(wave.settle().canvas.view.x) == pytest.approx(width / 2, rel=0.2)
    assert wave.posterior.count == 40


def test_an_import_is_not_inspected_by_pyside(robot, tmp_path, monkeypatch):
    """As pydantic's do, this module acts when it is asked for a name that it lacks."""
    (tmp_path / "touchy.py").write_text(
        "asked = []\ndef __getattr__(name):\n    asked.append(name)\n    raise AttributeError(name)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert "__wrapped__" not in __import__("touchy").asked
