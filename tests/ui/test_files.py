import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import blr_gui
from blr_gui.core.progress import report
from blr_gui.io.export.formats import FORMATS
from blr_gui.io.opening.examples import EXAMPLES
from blr_gui.io.tables import reader
from blr_gui.ui.export.dialog import ExportDialog
from blr_gui.ui.files.import_dialog import ImportDialog
from blr_gui.ui.shell.faults import Faults
from tests.ui.robot import LEFT, PLAIN, RIGHT, Robot

ROOT = Path(__file__).parents[2]
TABLE = "time,level\n1,1.1\n2,1.9\n3,\n4,3.9\n5,5.1\n6,inf\n"


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "levels.csv"
    path.write_text(TABLE)
    return path


def test_a_file_opens_with_the_rows_left_out_counted(robot, naming, table):
    naming(table)
    robot.press("Open")
    assert robot.posterior.count == 4
    assert "2 rows left out" in robot.notices
    assert robot.window.windowTitle().startswith("levels.csv")
    robot.press("Draw")
    robot.click(3, 3)
    assert robot.posterior.count == 5
    assert table.read_text() == TABLE


def test_a_dropped_file_opens(robot, table):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(table))])
    details = Qt.DropAction.CopyAction, data, LEFT, PLAIN
    QApplication.sendEvent(robot.window, QDragEnterEvent(QPointF(600, 300), *details))
    QApplication.sendEvent(robot.window, QDropEvent(QPointF(600, 300), *details))
    assert robot.posterior.y_axis.name == "level"


@pytest.mark.parametrize(
    ("name", "content"),
    [("empty.csv", b""), ("binary.csv", bytes(range(256)) * 9), ("no.csv", None), ("a.blr", b"x")],
)
def test_a_bad_file_gives_a_message_and_the_work_stays(wave, tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    fit = wave.session.fit
    wave.open(tmp_path / name)
    assert len(wave.showing(QMessageBox).text()) > 15
    assert wave.session.fit is fit
    assert wave.sidebar.isEnabled()


def test_an_ambiguous_file_opens_the_dialog_where_it_is_mended(robot, tmp_path):
    path = tmp_path / "dates.csv"
    path.write_text("day,y\n01/02/2021,1\n03/05/2021,2\n04/07/2021,4\n")
    robot.open(path)
    for order, first in (("month first", "2021-01-02"), ("day first", "2021-02-01")):
        dialog = robot.showing(ImportDialog)
        robot.choose(dialog.choices["day_first"], order)
        assert dialog.preview.table.columns[0].text(0) == first
        robot.press("Import", dialog)
        assert robot.posterior.x_axes[0].format(robot.posterior.extent.low[0]) == first
        robot.keys("Ctrl+I")


def test_pasted_cells_replace_the_data_and_undo_brings_it_back(wave):
    QApplication.clipboard().setText("dose\tsignal\n1\t2,5\n2\t4,5\n3\t6,25\n")
    wave.press("Paste")
    assert wave.points.tolist() == [[1, 2.5], [2, 4.5], [3, 6.25]]
    wave.press("Undo")
    assert wave.posterior.count == 40


def test_reload_keeps_the_model(robot, table):
    robot.open(table)
    robot.choose(robot.sidebar.basis.kind, "S-shaped steps")
    table.write_text("level,time\n" + "".join(f"{2 * k},{k}\n" for k in range(9)))
    robot.keys("F5")
    assert (robot.posterior.count, robot.posterior.spec(), robot.posterior.y_axis.name) == (
        9,
        "sigmoid:9",
        "level",
    )


def test_reload_keeps_the_exclusions_and_the_view(robot, table):
    robot.open(table)
    robot.click(4, 3.9)
    robot.press("Exclude")
    view = robot.canvas.view
    table.write_text(TABLE + "2.5,2.4\n")
    robot.keys("F5")
    assert (robot.posterior.count, robot.canvas.view[:2]) == (4, view[:2])


def test_an_undo_during_a_save_leaves_the_work_unsaved(wave, tmp_path):
    wave.click(5, 3)
    wave.window.files.write(tmp_path / "work.blr")
    wave.session.history.undo()
    assert wave.settle().window.isWindowModified()


def test_a_paste_is_never_saved_over_the_open_project_unasked(wave, naming, tmp_path):
    wave.window.files.write(tmp_path / "work.blr")
    before = wave.settle() and (tmp_path / "work.blr").read_bytes()
    QApplication.clipboard().setText(TABLE)
    wave.press("Paste")
    naming(tmp_path / "other.blr")
    wave.press("Save")
    assert (tmp_path / "work.blr").read_bytes() == before
    assert (tmp_path / "other.blr").exists()


def test_a_deleted_row_of_a_paste_is_not_in_the_saved_project(robot, tmp_path):
    QApplication.clipboard().setText("x\ty\n1\t2\n2\t4\n3\t7.7531\n")
    robot.press("Paste")
    robot.press("Draw")
    robot.click(3, 7.7531, RIGHT)
    robot.window.files.write(tmp_path / "work.blr")
    assert robot.posterior.count == 2
    saved = (tmp_path / "work.blr").read_bytes()
    assert b"7.7531" not in saved
    assert np.float64(7.7531).tobytes() not in saved


def test_every_export_that_was_asked_for_is_written_even_on_closing(wave, tmp_path):
    names = {"a.png", "b.html", "c.json"}
    for name in names:
        wave.window.exports.export(tmp_path / name)
    wave.window.close()
    assert names <= {path.name for path in tmp_path.iterdir()}


def test_loading_locks_the_sliders_shows_progress_and_can_be_cancelled(wave, table, monkeypatch):
    def endless(*_):
        while not threading.Event().wait(0.005):
            report(0.5)

    monkeypatch.setattr(reader, "read", endless)
    wave.window.files.open(table)
    assert not wave.sidebar.precisions.alpha.slider.isEnabled()
    assert not wave.window.commands["clear"].isEnabled()
    wave.wait(wave.window.status.progress.isVisible)
    assert wave.window.status.bar.value() == 50
    wave.press("Cancel")
    assert wave.sidebar.precisions.alpha.slider.isEnabled()
    assert wave.posterior.count == 40


def test_a_saved_project_reopens_as_it_was(wave, naming, tmp_path):
    wave.click(*wave.points[3])
    wave.press("Exclude")
    wave.press("Deselect")
    wave.choose(wave.sidebar.basis.kind, "Bell curves")
    wave.wheel(wave.pixel(5, 0), 1)
    assert wave.window.isWindowModified()
    naming(tmp_path / "work")
    wave.press("Save")
    assert not wave.window.isWindowModified()
    view, mean = wave.canvas.view, wave.posterior.weights.mean
    wave.keys("Ctrl+N")
    assert wave.posterior.count == 0
    wave.pick(wave.window.commands["recent"].menu(), str(tmp_path / "work.blr"))
    assert np.array_equal(wave.posterior.weights.mean, mean)
    assert (wave.posterior.count, wave.canvas.view[:2]) == (39, view[:2])


def test_unsaved_work_is_not_lost_unasked(robot, naming, tmp_path):
    robot.click(3, 2)
    robot.window.close()
    robot.press("Cancel", robot.showing(QMessageBox))
    naming(tmp_path / "missing" / "work.blr")
    robot.window.close()
    robot.press("Save", robot.showing(QMessageBox))
    robot.press("OK", robot.showing(QMessageBox))
    assert robot.window.isVisible()
    naming(tmp_path / "work.blr")
    robot.window.close()
    robot.press("Save", robot.showing(QMessageBox))
    assert not robot.window.isVisible()
    assert (tmp_path / "work.blr").exists()


def test_the_exported_posterior_predicts_what_the_window_shows(wave, naming, tmp_path):
    naming(tmp_path / "fit.json")
    wave.press("Export")
    QTest.keyClicks(wave.showing(ExportDialog).list, "Posterior (J")
    wave.press("Export…", wave.showing(ExportDialog))
    band = next(mark for mark in wave.canvas.marks if mark.label == "2σ new observation")
    assert blr_gui.load(tmp_path / "fit.json").predict(band.x)["upper"].to_numpy() == pytest.approx(
        band.upper
    )


def test_every_format_is_written_from_the_dialog(wave, naming, tmp_path):
    for index, each in enumerate(each for each in FORMATS if each.groups != "needed"):
        path = naming(tmp_path / f"{index}{each.suffix}")
        wave.keys("Ctrl+E")
        dialog = wave.choose_format(each.title)
        assert dialog.preview.shown
        wave.press("Export…", dialog)
        assert path.stat().st_size > 100
    wave.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().image().width() == 2400


def test_an_unwritable_target_gives_a_message(wave, tmp_path):
    wave.window.exports.export(tmp_path / "missing" / "fit.json")
    assert "fit.json" in wave.settle().showing(QMessageBox).text()


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_opens(robot, name):
    robot.pick(robot.window.commands.menus["E&xamples"], name)
    assert robot.posterior.count >= 20
    assert robot.session.project.source.credit in robot.window.status.summary.text


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_shown_and_logged_and_the_window_lives(wave, monkeypatch, own_folder):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    faults = Faults(wave.window)
    with monkeypatch.context() as patch:
        patch.setattr("blr_gui.analysis.fit.analyse", lambda *_: 1 / 0)
        wave.click(5, 3)
    assert "ZeroDivisionError" in faults.box.text()
    assert "Traceback" in (own_folder / "errors.log").read_text()
    wave.press("OK", faults.box)
    wave.click(6, 3)
    assert wave.posterior.count == 42


def test_the_layout_is_remembered(robot):
    robot.panel("weights")
    robot.window.close()
    later = Robot()
    later.window.reopen_panel()
    assert later.window.drawer.current == "weights"
    later.close()


CRASHING = """
import os, sys
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QApplication
from tests.ui.robot import Robot
QStandardPaths.writableLocation = lambda _: sys.argv[1]
application, robot = QApplication([]), Robot()
robot.click(3, 2)
robot.wait(robot.window.recovery.path.exists)
print("edited", flush=True)
input()
"""


def test_edits_come_back_after_the_process_is_killed(robot, own_folder):
    command = [sys.executable, "-c", CRASHING, str(own_folder.parent)]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline() == "edited\n"
        robot.window.recovery.offer()
        assert "recovered" not in robot.notices  # its window still lives
        process.kill()
    robot.window.recovery.offer()
    robot.press("Restore")
    assert robot.points == pytest.approx(np.array([[3, 2]]), abs=0.02)
    assert robot.window.isWindowModified()
    robot.window.close_unasked()
    assert not list(own_folder.glob("autosave/*"))


CLOSING = """
import sys
from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication
from pathlib import Path
from blr_gui.ui import app
from blr_gui.ui.window import Window
from blr_gui.ui.state import session
session.PATIENCE = 0
QStandardPaths.writableLocation = lambda _: sys.argv[2]
application, timer = QApplication([]), QTimer(interval=1)
def watch():
    window = next(each for each in application.topLevelWidgets() if isinstance(each, Window))
    if window.session.fit and window.session.fit.posterior.count and sys.argv[1] == "exporting":
        window.exports.writing.busy or window.exports.export(Path(sys.argv[2]) / "report.html")
    busy = window.files.loading.busy, window.session.project.source.path, window.exports.writing.busy
    if busy[["loading", "fitting", "exporting"].index(sys.argv[1])]:
        print(window.close())
timer.timeout.connect(watch)
timer.start()
sys.exit(app.main([sys.argv[3], "--x", "1", "--y", "2"]))
"""


@pytest.mark.parametrize("moment", ["loading", "fitting", "exporting"])
def test_closing_during_work_exits_cleanly(tmp_path, moment):
    np.savetxt(tmp_path / "big.csv", np.random.default_rng(0).random((100_000, 2)), "%.6f", ",")
    command = [sys.executable, "-c", CLOSING, moment, str(tmp_path), str(tmp_path / "big.csv")]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stdout.split()[0]) == (0, "True")
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.rglob("errors.log"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_it_points_to_the_command_line():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    done = subprocess.run(
        [sys.executable, "main.py"], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "blr fit" in done.stderr


def test_the_window_opens_without_pandas_or_scipy():
    code = "import sys, blr_gui.ui.launching; print({'pandas', 'scipy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
