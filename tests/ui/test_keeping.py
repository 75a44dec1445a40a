"""Nothing that the analyst did is lost, and nothing changes unseen."""

import os
from functools import partial

import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from blr_gui.io.stored.project_file import load_project, save_project
from blr_gui.ui.controls.messages import NoticeLine
from blr_gui.ui.files.import_dialog import ImportDialog
from tests.projects import project_of
from tests.ui.robot import LEFT, PLAIN, RIGHT, Robot, cells

ROWS = ["2001,1.1", "2002,1.9", "2003,3.2", "2004,3.9", "2005,5.1"]


def write(path, rows):
    path.write_text("\n".join(["year,level", *rows]))
    return path


@pytest.fixture
def levels(robot, tmp_path):
    return robot.open(write(tmp_path / "levels.csv", ROWS))


def edit_by_hand(robot):
    robot.press("Draw")
    robot.click(2002.5, 4)
    robot.drag((2003, 3.2), (2003, 2))
    robot.click(2004, 3.9, RIGHT)


def start_typing(robot, text):
    """Into the second row's y, with no Enter."""
    grid = robot.panel("data").grid
    robot.wait(robot.window.isActiveWindow)
    QTest.mouseClick(grid.viewport(), LEFT, PLAIN, grid.visualRect(grid.table.index(1, 1)).center())
    QTest.keyClick(grid, Qt.Key.Key_F2)
    QTest.keyClicks(grid.findChildren(QLineEdit)[-1], text)


@pytest.mark.parametrize("pasted", [False, True])
def test_a_stray_click_drag_or_key_cannot_change_data_that_were_opened(levels, pasted):
    if pasted:
        levels.press("Draw")
        QApplication.clipboard().setText("\n".join(ROWS))
        levels.press("Paste")
    table = levels.session.project.table
    levels.click(2002.5, 4)
    levels.drag((2003, 3.2), (2003, 2))
    levels.keys("Esc")
    QTest.mouseMove(levels.canvas.viewport(), levels.pixel(2003, 3.2))
    levels.keys("Del")
    assert levels.session.project.table is table


def test_a_cleared_canvas_is_for_drawing_and_no_longer_names_the_file(levels, tmp_path):
    levels.press("Clear")
    levels.click(2002.5, 4)
    assert levels.posterior.count == 1
    assert "levels.csv" not in levels.window.windowTitle()
    assert "by hand" not in levels.window.status.summary.text
    levels.window.exports.export(tmp_path / "levels.csv")
    assert "came from" in levels.settle().showing(QMessageBox).text()


def test_edits_are_counted_in_the_status_bar_and_the_report(levels, tmp_path):
    edit_by_hand(levels)
    levels.window.exports.export(tmp_path / "report.html")
    counts = "1 row added, 1 row changed, 1 row deleted by hand"
    assert counts in levels.settle().window.status.summary.text
    assert f"levels.csv, with {counts}" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_reload_keeps_the_edits_shows_the_new_point_and_can_drop_them(levels, tmp_path):
    edit_by_hand(levels)
    before = levels.points.tolist()
    write(tmp_path / "levels.csv", ["2012,14", *ROWS])
    levels.keys("F5")
    assert levels.points.tolist() == [[2012, 14], *before]
    assert (levels.canvas.view.x[1] > 2012, levels.canvas.view.y[1] > 14) == (True, True)
    assert "1 new row. Kept: 1 edited cell, 1 added row, 1 deletion." in levels.notices
    levels.press("Drop my edits")
    assert levels.points[:, 1].tolist() == [14, 1.1, 1.9, 3.2, 3.9, 5.1]


def test_the_model_is_used_on_another_file_and_undo_goes_back(levels, naming, tmp_path):
    levels.choose(levels.sidebar.basis.kind, "S-shaped steps")
    levels.click(2003, 3.2)
    levels.press("Exclude")
    naming(write(tmp_path / "next.csv", [f"{2010 + k},{k * k}" for k in range(7)]))
    levels.pick(levels.window.commands.menus["&File"], "Use this model")
    assert (levels.posterior.count, levels.posterior.spec()) == (7, "sigmoid:9")
    assert "1 exclusion" in levels.window.notices.lines[0].text
    levels.press("Undo")
    assert (levels.posterior.count, "next.csv" in levels.notices) == (4, False)


def test_another_type_for_x_keeps_the_model(levels):
    levels.choose(levels.sidebar.basis.kind, "S-shaped steps")
    levels.keys("Ctrl+I")
    levels.choose(levels.showing(ImportDialog).kind, "date")
    levels.press("Import", levels.showing(ImportDialog))
    assert (levels.posterior.x_axes[0].kind, levels.posterior.spec()) == ("date", "sigmoid:9")


def test_hidden_rows_are_left_out_from_the_dialog(robot, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for row in range(6):
            sheet.write_row(row, 0, [row, row**2])
        sheet.set_row(2, options={"hidden": True})
    dialog = robot.open(tmp_path / "book.xlsx").showing(ImportDialog)
    assert "hidden" in dialog.message.text()
    robot.choose(dialog.choices["hidden_rows"], "leave")
    robot.press("Import", dialog)
    assert robot.points[:, 0].tolist() == [0, 1, 3, 4, 5]


def test_save_takes_a_cell_that_is_being_typed(levels, naming, tmp_path):
    start_typing(levels, "7.5")
    naming(tmp_path / "work.blr")
    levels.press("Save")
    assert load_project(tmp_path / "work.blr")[0].table.column(1)[1] == 7.5


def test_closing_asks_about_a_cell_that_is_being_typed(levels):
    start_typing(levels, "7.5")
    assert not levels.window.close()
    assert (levels.points[1, 1], bool(levels.showing(QMessageBox))) == (7.5, True)


def test_typed_questions_are_saved_and_undone_as_one_step(levels, naming, tmp_path):
    QTest.keyClicks(levels.panel("predict").input, "2006 2007")
    panel = levels.panel("invert")
    QTest.keyClicks(panel.input, "2.5")
    panel.error.setFocus()
    QTest.keyClicks(panel.error, "0.5")
    naming(tmp_path / "work.blr")
    levels.press("Save")
    for _ in range(2):
        levels.press("Undo")
    assert (panel.input.toPlainText(), panel.error.text()) == ("", "")
    later = Robot().open(tmp_path / "work.blr")
    assert cells(later.panel("predict").grid)["year"].tolist() == [2006, 2007]
    assert cells(later.panel("invert").grid)["level"].tolist() == [2.5]
    assert later.panel("invert").error.text() == "0.5"
    assert not later.window.isWindowModified()
    later.close()


@pytest.mark.parametrize(("answer", "counts"), [("Cancel", [41]), ("Replace", [42]), ("Save as…", [42, 41])])
def test_a_second_window_asks_before_saving_over_the_first(wave, naming, tmp_path, answer, counts):
    naming(tmp_path / "work.blr")
    wave.press("Save")
    other = Robot().open(tmp_path / "work.blr")
    other.press("Draw")
    other.click(5, 3)
    other.press("Save")
    other.press("Save")
    assert not other.showing(QMessageBox)
    other.close()
    for x in (4, 6):
        wave.click(x, 3)
    naming(tmp_path / "mine.blr")
    wave.press("Save")
    wave.press(answer, wave.showing(QMessageBox))
    assert [len(load_project(path)[0].table) for path in sorted(tmp_path.glob("*.blr"))] == counts
    assert wave.window.isWindowModified() == (answer == "Cancel")


@pytest.mark.parametrize("first", ["Restore", "Discard"])
def test_each_autosave_is_offered_with_buttons_of_its_own(robot, own_folder, first):
    (own_folder / "autosave").mkdir(parents=True)
    for count in (3, 4):
        save_project(
            project_of(range(count), range(count)), None, path := own_folder / f"autosave/{count}.blr"
        )
        os.utime(path, (0, 1_700_000_000 + count))
    robot.window.recovery.offer()
    robot.press(first)
    robot.press("Restore")
    if first == "Restore":
        assert robot.posterior.count == 4
        robot.press("Discard", robot.showing(QMessageBox))
    assert robot.posterior.count == 3


def test_a_notice_with_the_same_words_acts_on_what_it_is_now_about(robot):
    acted = []
    for subject in ("first", "second"):
        robot.window.notices.post("key", NoticeLine("The same.", [("Act", partial(acted.append, subject))]))
    robot.press("Act")
    assert acted == ["second"]
