import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from blr_gui.io.frames import to_table
from blr_gui.model.polynomials import Polynomial
from blr_gui.project import Project, Questions
from blr_gui.ui.controls.dialog import Dialog
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.drawer import PANELS
from blr_gui.ui.drawer.panels.summary import Prose
from tests.projects import project_of
from tests.ui.robot import LEFT, PLAIN, cells


@pytest.fixture
def line(robot):
    """Least squares on five points, whose answers are in any textbook: y = 0.04 + x."""
    project = project_of([1, 2, 3, 4, 5], [1.1, 1.9, 3.2, 3.9, 5.1])
    return robot.load(project.with_settings(bases=((Polynomial(1),),), alpha=0.0).with_display(level=0.95))


def cell(grid, row, column):
    return grid.visualRect(grid.table.index(row, column)).center()


def test_predict_answers_typed_x_and_copies_its_table(line):
    panel = line.panel("predict")
    QTest.keyClicks(panel.input, "3 9")
    line.type(panel.threshold, "3.04")
    line.press("Copy", panel.tools)
    table = pd.read_csv(io.StringIO(QApplication.clipboard().text()), sep="\t")
    assert table.iloc[0, :7].tolist() == pytest.approx(
        [3, 3.04, 2.4999, 3.5801, 2.8195, 3.2605, 0.5], abs=1e-4
    )
    assert table["Note"].fillna("").tolist() == ["", "far from data"]


def test_copied_numbers_have_the_systems_decimal_mark(line, monkeypatch):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("de_DE"))
    panel = line.panel("predict")
    QTest.keyClicks(panel.input, "1,125")
    line.settle().press("Copy", panel.tools)
    assert QApplication.clipboard().text().splitlines()[1].startswith("1,125\t1,16")
    line.press("Copy", line.panel("measure").tools)
    table = pd.read_csv(io.StringIO(QApplication.clipboard().text()), sep="\t", decimal=",", thousands=".")
    assert table["To"][0] == pytest.approx(1.1559, abs=1e-4)


def test_saved_predictions_are_marked_as_utf8(wave, naming, tmp_path):
    naming(tmp_path / "out.csv")
    wave.press("Save…", wave.panel("predict").tools)
    assert (tmp_path / "out.csv").read_bytes().decode().startswith("\ufeffx,Predicted,From (2σ)")


def test_predict_names_what_it_cannot_read(line):
    panel = line.panel("predict")
    QTest.keyClicks(panel.input, "3 four")
    line.settle()
    assert "“four” is not a number" in panel.message.text()
    assert not cells(panel.grid)


def test_predict_takes_a_new_table_and_effects_ranks_the_predictors(robot, naming, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((80, 2)), columns=["a", "b"])
    frame["y"] = frame.a + 10 * frame.b + random.normal(0, 0.01, 80)
    robot.load(Project(to_table(frame)).with_columns((0, 1), 2))
    name, ends, change = robot.panel("effects").grid.table.columns[:3]
    assert name.text(0) == "b"
    start, stop = map(float, ends.text(0).split(" → "))
    assert change.values[0] == pytest.approx(10 * (stop - start), rel=0.01)
    assert "Summary has a stricter test" in robot.panel("residuals").message.text()
    naming(tmp_path / "new.csv").write_text("B,other,A\n0.5,7,0.25\n0.1,7,0.5\n")
    panel = robot.panel("predict")
    assert f"{frame.a.mean():.6g}" in [each.text(0) for each in panel.grid.table.columns]
    robot.press("Import a table…")
    naming(tmp_path / "out.csv")
    robot.press("Save…", panel.tools)
    assert pd.read_csv(tmp_path / "out.csv")["Predicted"].tolist() == pytest.approx([5.25, 1.5], abs=0.02)


def test_read_x_inverts_the_line(line):
    panel = line.panel("invert")
    QTest.keyClicks(panel.input, "3.04 20.04")
    line.settle()
    assert cells(panel.grid)["x"] == pytest.approx([3, 20])
    assert panel.grid.table.columns[-1].text(1) == "above the standards"


def test_the_area_follows_its_dragged_limit(line):
    panel = line.panel("measure")
    line.press("Area")
    line.drag((4, 1), (5, 1))
    estimates = panel.grid.table.columns[1]
    assert float(estimates.text(0, 17)) == pytest.approx(1)
    assert float(estimates.text(1, 17)) == pytest.approx(0.04 * 3 + (25 - 4) / 2, abs=0.05)


def test_weights_shows_the_coefficients_and_each_view(line):
    panel = line.panel("weights")
    assert cells(panel.grid)["Estimate"] == pytest.approx([0.04, 1])
    formula = panel.equation.toPlainText().split("=", 1)[1]
    assert eval(f"({formula})", {"x": 10}) == pytest.approx(10.04)
    line.choose(panel.view, "Correlation map")
    assert panel.map.marks[-1].image.pixelColor(0, 0).alphaF() == pytest.approx(3 / np.sqrt(11), abs=0.01)
    line.choose(panel.view, "Two weights")
    reach = np.sqrt(2 * 9.552) * 0.04899  # F(2, 3) at 95%, and the slope's standard error
    assert panel.contours.marks[0].y.max() == pytest.approx(1 + reach, abs=1e-3)


def test_residuals_reports_the_errors(line):
    x, y = line.points.T
    refits = [np.polyval(np.polyfit(np.delete(x, k), np.delete(y, k), 1), x[k]) for k in range(5)]
    figures = line.panel("residuals").grid.table.columns[1]
    assert float(figures.text(1, 17)) == pytest.approx(np.sqrt(np.mean((y - refits) ** 2)), rel=1e-3)


def test_compare_adopts_a_clicked_basis_and_pins_a_ghost(wave):
    panel, first = wave.panel("compare"), wave.posterior
    assert np.all(np.diff(cells(panel.grid)["Evidence"]) <= 0)
    wave.press("Pin this fit")
    name = panel.grid.table.columns[0].text(3)
    QTest.mouseClick(panel.grid.viewport(), LEFT, PLAIN, cell(panel.grid, 3, 0))
    assert wave.posterior.term_names() == [name]
    ghost = next(mark for mark in wave.canvas.marks if mark.label == "Pinned fit")
    assert ghost.y == pytest.approx(first.predict(ghost.x[:, None])["mean"])


def test_learning_feeds_the_points_in_and_the_band_shrinks(robot):
    robot.pick(robot.window.commands.menus["E&xamples"], "Quadratic")
    panel = robot.panel("learning")
    robot.press("Overlay the fits to the first")
    lessons = robot.session.fit.lessons
    widths = [posterior.predict(np.array([[3.5]]))["curve_sigma"].item() for posterior in lessons]
    assert [posterior.count for posterior in lessons] == [3, 5, 10, 20]
    assert widths == sorted(widths, reverse=True)
    robot.press("Play")
    robot.wait(lambda: robot.session.fit.posterior.count == 2)
    robot.press("Pause")
    assert robot.posterior.count == panel.slider.value() < 20
    robot.press("Fit all")
    assert robot.posterior.count == 20


def test_the_table_edits_cells_and_shares_its_selection_with_the_canvas(line):
    panel = line.panel("data")
    QTest.mouseClick(panel.grid.viewport(), LEFT, PLAIN, cell(panel.grid, 2, 1))
    assert line.session.selection.tolist() == [2]
    for text, stored in (("3.25", 3.25), ("three", 3.25)):
        QTest.keyClick(panel.grid, Qt.Key.Key_F2)
        editor = panel.grid.findChildren(QLineEdit)[-1]
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        assert line.settle().points[2, 1] == stored
    assert "not a number" in panel.message.text()
    line.click(*line.points[4])
    assert panel.sheet.data(panel.sheet.index(4, 0), Qt.ItemDataRole.BackgroundRole)
    line.press("Exclude", panel)
    assert line.posterior.count == 4


def test_one_pasted_value_goes_into_the_current_cell(line):
    grid = line.panel("data").grid
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, cell(grid, 1, 1))
    QApplication.clipboard().setText("7.5\n")
    QTest.keySequence(grid, "Ctrl+V")
    assert line.settle().points[:, 1].tolist() == [1.1, 7.5, 3.2, 3.9, 5.1]


def test_predict_takes_the_error_of_a_new_point(robot):
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [1.1, 1.9, 3.2, 3.9, 5.1], "e": [0.1, 0.1, 0.1, 1, 1]})
    project = Project(to_table(frame)).with_variables(y_error=2).with_bases(0, (Polynomial(1),))
    panel = robot.load(project.with_settings(alpha=0.0)).panel("predict")
    QTest.keyClicks(panel.input, "6")
    robot.type(panel.error, "1")
    assert cells(panel.grid)["To"] == pytest.approx([6.249 + 2 * 1.038], abs=0.002)


def test_a_column_is_renamed_from_its_heading(line):
    header = line.panel("data").grid.horizontalHeader()
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(header.viewport(), LEFT, PLAIN, QPoint(header.sectionSize(0) // 2, 8))
    dialog = line.showing(Dialog)
    QTest.keyClicks(dialog.findChild(QLineEdit), "dose")
    line.press("Rename", dialog)
    assert line.canvas.x_axis.name == line.posterior.x_axes[0].name == "dose"


@pytest.mark.parametrize("text", ["1,5\n2", "x\tother\n1.5\t7\n2\t8", "1.5, 2", "1.5;2"])
def test_predict_reads_x_as_it_is_typed_or_pasted(line, text):
    panel = line.panel("predict")
    QApplication.clipboard().setText(text)
    QTest.keySequence(panel.input, "Ctrl+V")
    line.settle()
    assert cells(panel.grid)["x"].tolist() == [1.5, 2]


def test_a_hidden_panel_does_no_work(wave, monkeypatch):
    panel = wave.panel("residuals")
    wave.panel("predict")
    jobs = []
    monkeypatch.setattr(panel, "job", jobs.append)
    wave.click(5, 0)
    assert jobs == []


AWKWARD = {
    "no points": project_of([], []),
    "one point": project_of([1], [2]),
    "one x": project_of([5] * 7, range(7)),
    "one y": project_of(range(7), [7] * 7),
    "no fit": project_of(range(7), range(-1, 6)).with_variables(log_y=True),
    "logs": project_of(np.arange(1, 9), np.arange(1, 9) ** 2.0 + 1).with_variables(log_x=True, log_y=True),
    "categories": Project(to_table(pd.DataFrame({"kind": list("aabbccc"), "y": np.arange(7.0)}))),
}


def is_filled(result):
    if isinstance(result, Grid):
        return result.table.rowCount() > 0
    if isinstance(result, Prose):
        return bool(result.toPlainText())
    return bool(result.marks) if isinstance(result, Chart) else False


def test_every_panel_fills_its_results_and_empties_them_without_a_fit(wave):
    for project, filled in ((wave.session.project, True), (AWKWARD["no fit"], False)):
        wave.load(replace(project, questions=Questions(readings="1")))
        for key in PANELS.keys() - {"data", "groups"}:
            assert any(map(is_filled, wave.panel(key).results)) == filled, key


@pytest.mark.parametrize("name", AWKWARD)
def test_every_panel_shows_something_or_says_why_not(robot, name):
    robot.load(replace(AWKWARD[name], questions=Questions(readings="3")))
    for key in PANELS.keys() - {"groups"}:
        panel = robot.panel(key)
        assert key == "data" or any(map(is_filled, panel.results)) or panel.message.text(), key
        assert robot.pixels(robot.window).std() > 10
