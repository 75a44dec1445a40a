"""Forecasts, totals, drivers, placed changes and the back-test, by mouse and keys."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider, QToolButton

from blr_gui.io.frames import to_table
from blr_gui.io.stored.project_file import load_project, save_project
from blr_gui.project import Project, Source
from blr_gui.ui.drawer.drawer import PANELS
from tests.ui.robot import LEFT, cells

K = np.arange(120)
MONTHS = pd.date_range("2001", periods=120, freq="MS")
TRUTH = K / 4 + 3 * np.sin(K * np.pi / 6) - 10
NOISE = np.random.default_rng(0).normal(0, 0.2, 120)


def load(robot, count=96, **columns):
    table = to_table(pd.DataFrame({"month": MONTHS, **columns})[:count])
    robot.load(Project(table, source=Source("series")).with_columns(tuple(range(len(columns))), len(columns)))


def marks(robot):
    return {mark.label: mark for mark in robot.canvas.marks}


def test_a_forecast_is_a_table_and_the_view_makes_room_for_it(robot):
    load(robot, y=TRUTH + NOISE)
    panel = robot.panel("forecast")
    assert len(cells(panel.grid)["Forecast"]) == 12
    robot.press("Plot")
    robot.press("+ 1 year")
    assert panel.horizon.text() == "2010-12-01"
    assert cells(panel.grid)["Forecast"] == pytest.approx(TRUTH[96:], abs=0.6)
    assert robot.canvas.x_axis.format(robot.canvas.view.x[1]) > "2010-12"
    assert robot.canvas.view.y[1] > TRUTH.max()
    robot.choose(panel.period, "Totals by year")
    assert cells(panel.grid)["Total"] == pytest.approx(TRUTH[96:].reshape(2, 12).sum(axis=1), abs=5)
    assert panel.message.text().startswith("In all, to December 2010: ")


@pytest.mark.parametrize("typed", ["1\r0\r", "month,offer\r2009-02-01,0\r2009-01-01,1"])
def test_future_drivers_are_typed(robot, typed):
    load(robot, offer=(offer := K % 5 == 1) * 1.0, y=TRUTH + 8 * offer + NOISE)
    panel = robot.panel("forecast")
    assert "needs “offer” for 2009-01-01" in panel.message.text()
    for line in typed.split("\r"):
        QTest.keyClicks(panel.drivers, line)
        QTest.keyClick(panel.drivers, Qt.Key.Key_Return)
    robot.settle()
    assert cells(panel.grid)["Forecast"] == pytest.approx(TRUTH[96:98] + np.array([8, 0]), abs=0.5)


def test_the_last_twelve_months_are_back_tested(robot):
    load(robot, y=TRUTH + NOISE)
    panel = robot.panel("backtest")
    robot.choose(panel.held_out, "the last 12 months")
    assert panel.verdict.text().startswith("The model beats repeating")
    assert "for last year" in panel.verdict.text()
    assert "of 12 hidden points" in panel.verdict.text()


def test_a_change_is_placed_read_kept_and_removed(robot, tmp_path):
    load(robot, y=TRUTH + NOISE + 1.5 * (K >= 60))
    group = robot.sidebar.changes
    robot.press("Known changes")
    robot.type(group.place, "2006-01-01")
    assert group.sizes.labels[0].text().startswith("At 2006-01-01 the level changes by +1.")
    assert marks(robot)["Without the change"].y.ravel()[0] == pytest.approx(TRUTH[60], abs=0.4)
    save_project(robot.session.as_shown, None, tmp_path / "a.blr")
    robot.load(load_project(tmp_path / "a.blr")[0])
    robot.type(group.place, "2036-01-01")
    assert len(robot.session.project.settings.changes) == 1
    QTest.mouseClick(group.findChildren(QToolButton)[-1], LEFT)
    robot.settle()
    assert "Without the change" not in marks(robot)


def test_a_change_of_slope_is_placed_by_a_right_click(robot):
    load(robot, y=TRUTH + NOISE + 0.5 * np.maximum(K - 48, 0))
    robot.click((MONTHS[48] - pd.Timestamp(0)).days, 30, Qt.MouseButton.RightButton)
    robot.pick(robot.window.commands.context, "Place a change of slope")
    words = robot.sidebar.changes.sizes.labels[0].text().split()
    assert words[:6] == ["At", "2005-01-01", "the", "slope", "changes", "by"]
    assert float(words[6]) == pytest.approx(6, abs=0.3)
    size = robot.sidebar.changes.sizes.labels[0]
    robot.wait(lambda: size.visibleRegion().boundingRect() == size.rect(), seconds=2)


@pytest.mark.parametrize("slider", ["alpha_slider", "beta_slider"])
def test_a_slider_takes_over_a_series_without_a_jump(robot, slider):
    load(robot, y=TRUTH + 10 * NOISE)
    x = robot.posterior.extent.high - np.arange(-30, 900, 30.0)[:, None]
    before = robot.posterior.predict(x)
    robot.slide(robot.window.findChild(QSlider, slider), 1)
    assert (np.abs(robot.posterior.predict(x)["mean"] - before["mean"]) < before["curve_sigma"] / 3).all()


def test_every_panel_opens_on_a_series_with_a_driver_and_a_change(robot):
    load(robot, offer=(offer := K % 5 == 1) * 1.0, y=TRUTH + 8 * offer + NOISE)
    robot.press("Known changes")
    robot.type(robot.sidebar.changes.place, "2004-01-01")
    messages = {key: robot.panel(key).message.text() for key in PANELS.keys() - {"groups"}}
    assert {key for key, text in messages.items() if text} == {"forecast", "residuals"}
    assert [key for key in messages if robot.panel(key).refused] == ["forecast"]


def test_groups_that_are_before_and_after_become_a_predictor_at_a_click(robot):
    frame = pd.DataFrame({"month": MONTHS, "y": TRUTH + NOISE + 5 * (K >= 90), "law": 1.0 * (K >= 90)})
    robot.load(Project(to_table(frame), source=Source("series")).with_groups(2)).press("Make it a predictor")
    words = robot.panel("summary").found.toPlainText().split()
    assert " ".join(words[:11]) == "Where law is 1 rather than 0, y is higher by"
    assert float(words[11]) == pytest.approx(5, abs=0.3)
