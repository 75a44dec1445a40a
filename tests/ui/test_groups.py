"""Groups and tables in the window."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from blr_gui.figure.marks import Dots, Key, Raster
from blr_gui.io.frames import to_table
from blr_gui.project import Project, Source
from blr_gui.ui.drawer.drawer import PANELS
from tests.ui.robot import LEFT, PLAIN, RIGHT, cells

X = np.linspace(0, 10, 21)
SLOPES = {"a": 0, "b": 1, "c": -1}


def opened(robot, frame, x=(0,), y=1):
    robot.load(replace(Project(to_table(frame)).with_columns(x, y), source=Source("runs.csv")))
    robot.press("Draw")
    return robot


def wide_table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {"x": X} | {name: slope * (X - 2) + rng.normal(0, 0.2, 21) for name, slope in SLOPES.items()}
    )


@pytest.fixture
def runs(robot):
    """Three lines that cross at x = 2."""
    opened(robot, wide_table().melt("x", var_name="run", value_name="y"), y=2)
    robot.choose(robot.sidebar.data.group, "run")
    return robot


def click_key(robot, label):
    [box] = [
        box for box, mark in robot.canvas._frame._legend if isinstance(mark, Key) and mark.group == label
    ]
    QTest.mouseClick(robot.canvas.viewport(), LEFT, PLAIN, box.center().toPoint())
    robot.settle()


def has_hue(robot, code):
    hue = QColor(robot.session.theme.hue(code)).getRgb()[:3]
    return (np.abs(robot.pixels()[int(robot.canvas.origin.y()) :] - hue).max(axis=2) < 30).sum() > 200


def last_row(robot):
    table = robot.session.project.table
    return [axis.typed(table.column(c)[-1:]).item() for c, axis in enumerate(table.columns)]


def test_each_group_has_a_colour_and_the_legend_singles_one_out(runs):
    assert [has_hue(runs, code) for code in range(3)] == [True, True, True]
    click_key(runs, "c")
    assert [has_hue(runs, code) for code in range(3)] == [False, False, True]
    assert cells(runs.panel("predict").grid)["Predicted"][-1] == pytest.approx(-8, abs=0.3)
    click_key(runs, "c")
    assert has_hue(runs, 0)


def test_a_drawn_point_joins_the_chosen_group_or_else_the_nearest(runs):
    runs.click(7.25, -4)
    assert last_row(runs)[1] == "c"
    click_key(runs, "b")
    runs.click(7.25, 0)
    assert last_row(runs)[:2] == [pytest.approx(7.25, abs=0.05), "b"]


def test_each_pane_takes_its_own_points(runs):
    runs.choose(runs.sidebar.grouping.shown, "All, side by side")
    corner = runs.canvas._frame.corners[2].toPoint()
    QTest.mouseClick(runs.canvas.viewport(), LEFT, PLAIN, runs.pixel(7.25, 5) + corner)
    assert last_row(runs.settle()) == [pytest.approx(7.25, abs=0.1), "c", pytest.approx(5, abs=0.2)]


def test_the_tab_asks_every_group_and_says_where_two_differ(runs, naming, tmp_path):
    tab = runs.panel("groups")
    runs.choose(tab.asked, "Slope at")
    runs.type(tab.at, "6")
    assert cells(tab.grid)["Slope at 6"] == pytest.approx([0, 1, -1], abs=0.06)
    runs.choose(tab.pair[0], "c")
    assert "“c” is clearly above “a” where x is from 0 to 1." in tab.verdict.text()
    assert "below “a” where x is from 2." in tab.verdict.text()
    path = naming(tmp_path / "slopes.csv")
    runs.press("Save…", tab.tools)
    assert pd.read_csv(path).run.tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("apart", [False, True])
def test_sliders_and_every_tab_work_with_groups(runs, apart):
    if apart:
        runs.press("Fit apart")
    assert runs.posterior.groups.mostly_apart == apart
    before = runs.posterior.groups[1].weights.noise
    runs.slide(runs.sidebar.precisions.beta.slider, -30)
    assert runs.posterior.groups[1].weights.noise > 2 * before
    click_key(runs, "b")
    assert [key for key in PANELS if runs.panel(key).refused] == ["learning"]


def test_a_slider_takes_over_from_the_shown_groups_own_value(runs):
    runs.press("Fit apart")
    click_key(runs, "b")
    assert runs.sidebar.precisions.alpha.value == runs.posterior.groups[1].alpha


def tick(robot, button, text):
    QTest.mouseClick(button, LEFT)
    [box] = [box for box in button.choices.findChildren(QCheckBox) if box.text() == text]
    QTest.mouseClick(box, LEFT, PLAIN, QPoint(16, box.height() // 2))
    button.choices.hide()


def test_a_point_of_one_column_is_edited_without_its_neighbours(robot):
    table = wide_table()
    opened(robot, table)
    tick(robot, robot.sidebar.data.more_y, "b")
    assert robot.posterior.groups.axis.levels == ("a", "b")
    robot.drag((8, table.b[16]), (8.3, 4))
    robot.click(9, table.b[18], RIGHT)
    edited = robot.session.project.table
    np.testing.assert_array_equal([edited.column(0), edited.column(1)], [X, table.a])
    np.testing.assert_allclose(edited.column(2)[[16, 18]], [4, np.nan], atol=0.1)
    click_key(robot, "b")
    robot.drag((-0.2, 7), (4.2, -2.4), modifier=Qt.KeyboardModifier.ShiftModifier)
    robot.press("Delete")
    assert [each.count for each in robot.posterior.groups] == [21, 11]


def test_groups_that_meet_at_one_x_differ_by_a_dot(robot):
    long = wide_table()[["x", "a", "b"]].melt("x", var_name="run", value_name="y")
    opened(robot, long[np.where(long.run == "a", long.x <= 5, long.x >= 5)], y=2)
    robot.choose(robot.sidebar.data.group, "run")
    chart = robot.panel("groups").chart
    chart.grab()
    [dot] = [mark for mark in chart.marks if isinstance(mark, Dots)]
    assert [*dot.x, *dot.y] == pytest.approx([5, 3], abs=0.4)


def test_compare_ranks_last_a_fit_that_has_no_evidence(robot):
    """The group of two points is too small for one of its own."""
    opened(robot, wide_table().melt("x", var_name="run", value_name="y")[:23], y=2)
    robot.choose(robot.sidebar.data.group, "run")
    robot.press("Fit apart")
    tab = robot.panel("compare")
    tab.chart.grab()
    assert tab.grid.table.columns[0].text(len(tab.grid.table.columns[0].values) - 1).startswith("●")


@pytest.fixture
def plane(robot):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"u": rng.uniform(size=200), "v": rng.uniform(size=200), "site": rng.choice([3, 10], 200)}
    )
    return opened(robot, frame.assign(y=frame.u - 2 * frame.v + rng.normal(0, 0.05, 200)), (0, 1, 2), 3)


def test_an_interaction_is_added_by_hand_and_shown_as_contours(plane):
    plane.sidebar.ensureWidgetVisible(plane.sidebar.interactions.join)
    QTest.mouseClick(plane.sidebar.interactions.join, LEFT)
    tab = plane.panel("effects")
    names = tab.grid.table.columns[0].axis.levels
    assert cells(tab.grid)["Change in y"][names.index("v")] == pytest.approx(-1, abs=0.15)
    QTest.mouseClick(
        tab.grid.viewport(), LEFT, PLAIN, QPoint(9, tab.grid.rowViewportPosition(names.index("u × v")) + 5)
    )
    assert any(isinstance(mark, Raster) for mark in tab.chart.marks)


def test_numbers_become_categories_in_their_own_order(plane):
    plane.choose(plane.sidebar.data.x_column, "site")
    plane.press("x is categories")
    assert plane.canvas.x_axis.levels == ("3", "10")


def test_a_row_with_a_blank_x_has_no_dot_among_the_residuals(robot):
    frame = wide_table().assign(x=np.where(X == 5, np.nan, X))
    chart = opened(robot, frame, (0, 1), 2).panel("residuals").along
    drawn = chart.grab().toImage()
    chart.show_marks([replace(m, x=m.x[m.x == m.x], y=m.y[m.x == m.x]) for m in chart.marks])
    assert chart.grab().toImage() == drawn


def test_an_imported_table_keeps_its_rows_and_columns_and_is_scored(plane, naming, tmp_path):
    naming(tmp_path / "new.csv").write_text("id,u,v,site,y\nA,0.5,0.5,3,-0.5\nB,,0.5,3,-0.5\n")
    tab = plane.panel("predict")
    plane.press("Import a table…", tab)
    assert cells(tab.grid)["Predicted"] == pytest.approx([-0.5, -0.5], abs=0.1)
    assert "id" in cells(tab.grid)
    assert "On 2 rows with a true y" in tab.message.text()
