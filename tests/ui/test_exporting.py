"""The export dialog and the panels' plots, by mouse and keys."""

from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog, QPushButton

from blr_gui.io.stored.project_file import load_project
from blr_gui.project import Picture
from blr_gui.ui.export.dialog import ExportDialog
from tests.ui.robot import LEFT


def words_in(path):
    return [text.text for text in ElementTree.parse(path).findall(".//{*}text")]


def test_a_picture_is_set_up_previewed_exported_and_kept(wave, naming, tmp_path):
    wave.press("Export")
    dialog = wave.choose_format("Drawing (SVG)")
    form, [before] = dialog.form, dialog.preview.shown
    wave.type(form.title, "Tides")
    wave.type(form.labels[1], "Height (m)")
    wave.type(form.ranges[0].ends[0], "20")  # beyond the plot's end, until that follows
    assert form.ranges[0].waiting.isVisible()
    wave.type(form.ranges[0].ends[1], "30")
    assert not form.ranges[0].waiting.isVisible()
    wave.choose(form.preset, "Journal column")
    wave.choose(form.legend, "None")
    wave.press("Grid", dialog)
    QTest.mouseClick(form.swatches[0], LEFT)
    (colours := wave.showing(QColorDialog)).setCurrentColor(QColor("#aa0000"))
    colours.accept()
    [after] = wave.settle().showing(ExportDialog).preview.shown
    assert (before.width() / before.height(), after.width() / after.height()) == pytest.approx(
        (1.6, 85 / 60), 0.01
    )
    path = naming(tmp_path / "tides.svg")
    wave.press("Export…", dialog)
    assert {"Tides", "Height (m)", "24"} <= {*words_in(path)}
    assert "Mean" not in words_in(path)
    assert 'stroke="#aa0000"' in path.read_text()
    wave.window.files.write(tmp_path / "tides.blr")
    wave.settle()
    kept = Picture(
        "Tides",
        "",
        "Height (m)",
        (20, 30),
        size=(85, 60),
        colours=((0, "#aa0000"),),
        grid=False,
        legend="none",
    )
    assert load_project(tmp_path / "tides.blr")[0].picture == kept


def test_labels_and_ranges_go_with_their_column(wave):
    wave.load(wave.session.project.with_picture(title="Tides", x_label="Hours", y_range=(0, 1)))
    wave.choose(wave.sidebar.data.x_column, "y")
    assert wave.session.project.picture == Picture("Tides")


def test_the_workbook_previews_the_sheet_that_it_opens_on(wave):
    QTest.keyClicks(wave.panel("predict").input, "2.25")
    wave.press("Export")
    sheets = wave.choose_format("Excel workbook").preview.sheets
    assert (sheets.tabText(sheets.currentIndex()), sheets.currentWidget().item(7, 0).text()) == (
        "Predict",
        "2.25",
    )


def test_a_panels_plot_is_copied_and_exported_on_white(wave, naming, tmp_path):
    wave.window.choose_theme("Dark")
    menu = next(
        each.menu() for each in wave.panel("residuals").tools.findChildren(QPushButton) if each.menu()
    )
    wave.pick(menu, "Copy “Predicted against observed”")
    assert QApplication.clipboard().image().pixelColor(3, 3) == QColor("white")
    wave.pick(menu, "Export “Residuals against x”")
    wave.type((dialog := wave.choose_format("Drawing (SVG)")).form.title, "What is left")
    path = naming(tmp_path / "left.svg")
    wave.press("Export…", dialog)
    assert {"What is left", "Residual"} <= {*words_in(path)}
    assert wave.session.project.picture == Picture()


@pytest.mark.parametrize(("panel", "marked"), [("summary", True), ("data", False)])
def test_a_picture_has_the_marks_that_the_plot_has(wave, naming, tmp_path, panel, marked):
    wave.panel(panel)
    wave.press("Export")
    dialog, path = wave.choose_format("Drawing (SVG)"), naming(tmp_path / "marked.svg")
    wave.press("Export…", dialog)
    assert ("Peak" in words_in(path)) == marked
