"""Filters, computed columns, sorting, finding and picking a table, by mouse."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from blr_gui.ui.files.import_dialog import ImportDialog
from blr_gui.ui.shaping.column import ColumnDialog
from blr_gui.ui.shaping.filter import FilterDialog
from tests.ui.robot import LEFT, PLAIN

CITIES = ["Austin", "Tyler", "Waco"]


def sales(months=8):
    rows = [(city, 2020, month + 1) for city in CITIES for month in range(months)]
    frame = pd.DataFrame(rows, columns=["city", "when", "nth"])
    units = np.random.default_rng(0).uniform(10, 20, (12, 3))[:months].T.ravel().round(1)
    return frame.assign(units=units, revenue=(units * (frame["nth"] + 2)).round(2))


@pytest.fixture
def shop(robot, tmp_path):
    sales().to_csv(tmp_path / "sales.csv", index=False)
    robot.open(tmp_path / "sales.csv")
    return robot.load(robot.session.project.with_groups(None).with_columns((3,), 4))


def click_row(view, row, column=0):
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, view.visualRect(view.model().index(row, column)).center())


def keep(robot, *places):
    QTest.mouseClick(robot.sidebar.data.filter, LEFT)
    dialog = robot.settle().showing(FilterDialog)
    for place in places:
        click_row(dialog.ticks.list, place)
    robot.settle().press("Filter", dialog)


def heading(robot, column, entry):
    panel = robot.panel("data")
    header = panel.grid.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(column) + 15, 8))
    robot.wait(panel.menu.isVisible)
    robot.pick(panel.menu, entry)
    return panel


def shown(panel, column):
    values = panel.grid.table.columns[column].values
    return values.take(np.arange(len(values))).tolist()


def test_ticked_values_are_fitted_alone_until_undo(shop):
    keep(shop, 0, 2)
    assert shop.session.project.table.shaping.filters == ('city in ("Austin", "Waco")',)
    assert shop.posterior.count == 16
    assert shown(shop.panel("data"), 3) == sales().query("city != 'Tyler'")["units"].tolist()
    keep(shop, 0)
    assert shop.session.project.table.shaping.filters == ('city == "Waco"',)
    for count in (16, 24):
        shop.press("Undo")
        assert shop.posterior.count == count


def test_rows_that_are_filtered_out_are_neither_drawn_nor_deleted(shop):
    keep(shop, 2)
    hidden = sales().iloc[0]
    assert (
        shop.canvas._point_at(shop.pixel(hidden["units"], hidden["revenue"]) - shop.canvas.origin.toPoint())
        is None
    )
    shop.keys("Ctrl+A")
    shop.keys("Del")
    assert len(shop.session.project.table) == 16


def test_a_range_is_given_from_a_heading(shop):
    heading(shop, 4, "Filter")
    dialog = shop.showing(FilterDialog)
    QTest.keyClicks(dialog.ends[0], "60")
    QTest.keyClicks(dialog.ends[1], "120.5")
    shop.settle().press("Filter", dialog)
    assert shop.posterior.count == sales()["revenue"].between(60, 120.5).sum()


def test_a_formula_that_fails_says_why_and_changes_nothing(shop):
    shop.pick(shop.window.commands.menus["&Edit"], "Filter rows")
    dialog = shop.showing(FilterDialog)
    shop.choose(dialog.subject, "A formula")
    shop.type(dialog.editor.box, "city == Waco")
    assert "no column “Waco”" in dialog.verdict.text()
    assert not shop.session.history.canUndo()
    shop.type(dialog.editor.box, 'city == "Waco" and nth > 2')
    assert shop.posterior.count == 6


def test_a_filter_that_leaves_one_group_singles_it_out(shop):
    shop.choose(shop.sidebar.data.group, "city")
    keep(shop, 1)
    assert shop.session.project.display.group == "Tyler"
    keep(shop, 2)
    assert shop.session.project.display.group is None


def test_y_is_computed_by_mouse_and_again_on_reload(shop, tmp_path):
    shop.choose(shop.sidebar.data.y_column, "Compute")
    dialog = shop.showing(ColumnDialog)
    shop.pick(dialog.editor.columns.menu(), "revenue")
    shop.press("÷", dialog)
    shop.pick(dialog.editor.columns.menu(), "units")
    shop.press("Add", dialog)
    keep(shop, 2)
    sales(12).to_csv(tmp_path / "sales.csv", index=False)
    shop.keys("F5")
    assert (shop.posterior.y_axis.name, shop.posterior.count) == ("revenue / units", 12)
    assert shown(shop.panel("data"), -1) == pytest.approx(np.arange(12) + 3)


def test_a_date_is_made_from_chosen_parts(shop):
    shop.choose(shop.sidebar.data.x_column, "Compute")
    dialog = shop.showing(ColumnDialog)
    QTest.mouseClick(dialog.ways.tabBar(), LEFT, PLAIN, dialog.ways.tabBar().tabRect(1).center())
    shop.choose(dialog.parts["Year"], "when")
    shop.choose(dialog.parts["Month"], "nth")
    shop.press("Add", dialog)
    assert shop.posterior.x_axes[0].format(shop.posterior.extent.high[0]) == "2020-08-01"


@pytest.mark.parametrize(("step", "frequency"), [("month", "MS"), ("quarter", "3MS"), ("week", "7D")])
def test_rows_are_dated_from_a_first_date_and_a_step(shop, step, frequency):
    shop.choose(shop.sidebar.data.x_column, "Compute")
    dialog = shop.showing(ColumnDialog)
    QTest.mouseClick(dialog.ways.tabBar(), LEFT, PLAIN, dialog.ways.tabBar().tabRect(2).center())
    QTest.keyClicks(dialog.first, "1969-04")
    shop.choose(dialog.step, step)
    shop.press("Add", dialog)
    table = shop.session.project.table
    assert (
        table.columns[-1].typed(table.column(5)) == pd.date_range("1969-04", periods=24, freq=frequency)
    ).all()


def test_the_row_number_is_x_until_its_column_is_removed(shop):
    shop.choose(shop.sidebar.data.x_column, "Row number")
    assert (shop.posterior.extent.low[0], shop.posterior.extent.high[0]) == (1, 24)
    assert "in the model" in heading(shop, 5, "Remove").message.text()
    shop.choose(shop.sidebar.data.x_column, "units")
    assert len(heading(shop, 5, "Remove").grid.table.columns) == 5


def test_a_sorted_table_selects_and_edits_the_row_that_is_shown(shop):
    panel, top = heading(shop, 4, "Sort descending"), sales()["revenue"].idxmax()
    assert shown(panel, 4) == sorted(sales()["revenue"], reverse=True)
    click_row(panel.grid, 0, 3)
    assert shop.session.selection.tolist() == [top]
    QTest.keyClicks(panel.grid, "7")
    shop.type(panel.grid.focusWidget(), "77")
    assert shop.session.project.table.column(3)[top] == 77


def test_find_goes_from_match_to_match(shop):
    finder = shop.panel("data").finder
    QTest.keyClicks(finder.sought, "tyl")
    assert (shop.settle().session.selection.tolist(), finder.count.text()) == ([8], "1 of 8")
    QTest.mouseClick(finder.back, LEFT)
    assert shop.session.selection.tolist() == [15]


@pytest.fixture
def two_tables(robot, tmp_path):
    (tmp_path / "two.txt").write_text("t,y\n1,5\n2,7\n3,6\n\nf,g,h\n1,2,1\n2,5,2\n3,1,7\n4,1,3\n")
    return robot.open(tmp_path / "two.txt").showing(ImportDialog)


def test_a_table_is_picked_from_the_list_or_on_its_lines(robot, two_tables):
    robot.choose(two_tables.tables, "1")
    assert len(two_tables.preview.table.columns) == 2
    click_row(two_tables.raw, 7, 1)
    robot.pick(two_tables.raw.menu, "Read this table")
    robot.press("Import", two_tables)
    assert robot.session.project.table.names == ["f", "g", "h"]


def test_a_header_and_a_range_are_picked_on_the_lines(robot, two_tables):
    raw = two_tables.raw
    click_row(raw, 6, 1)
    robot.pick(raw.menu, "This is the header")
    robot.sweep(raw.viewport(), *(raw.visualRect(raw.model().index(row, 0)).center() for row in (8, 9)))
    robot.press("Import", two_tables)
    assert robot.session.project.table.names == ["1", "2", "1 (2)"]
    assert robot.points.tolist() == [[3, 1], [4, 1]]


@pytest.mark.parametrize("sorted_by", [3, None])
def test_typing_along_a_new_row_never_reaches_another(shop, sorted_by):
    keep(shop, 2)
    panel = heading(shop, sorted_by, "Sort ascending") if sorted_by else shop.panel("data")
    shop.press("Add row")
    for text in ("Waco", "2020", "9", "0.5", "7"):
        QTest.keyClicks(panel.grid.focusWidget(), text)
        QTest.keyClick(panel.grid.focusWidget(), Qt.Key.Key_Tab if text != "7" else Qt.Key.Key_Return)
        shop.settle()
    assert shop.session.project.table.column(4).tolist() == [*sales()["revenue"], 7]
    assert shop.posterior.count == 9


def test_a_drawn_point_passes_the_filter(shop):
    keep(shop, 2)
    shop.press("Draw")
    shop.click(15, 60)
    assert (shop.posterior.count, shown(shop.panel("data"), 0)[-1]) == (9, 2)


def test_a_picked_table_is_found_again_after_it_has_grown(robot, two_tables, tmp_path):
    robot.choose(two_tables.tables, "1")
    robot.press("Import", two_tables)
    path = tmp_path / "two.txt"
    path.write_text(path.read_text().replace("3,6\n", "3,6\n4,9\n5,8\n"))
    robot.keys("F5")
    assert robot.points[:, 1].tolist() == [5, 7, 6, 9, 8]
