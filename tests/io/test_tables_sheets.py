"""What a sheet means beyond its values, in each format that LibreOffice can save it in."""

import datetime
import shutil
import subprocess

import pytest
import xlsxwriter

from blr_gui.core.errors import InputError
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.reader import read

HOURS = [6, 23.5, 24, 30, 1500.25, -1.5, -30, 2]


@pytest.fixture(scope="module", params=["xlsx", "ods", "xls"])
def book(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    with xlsxwriter.Workbook(path := folder / "book.xlsx") as book:
        book.add_worksheet("Notes").set_row(3, options={"hidden": True})
        sheet = book.add_worksheet("Runs")
        sheet.merge_range(0, 0, 0, 5, "A title across the table")
        sheet.write_row(1, 0, ["group", "dose", "y", "elapsed", "clock", "month"])
        for top, group in ((2, "control"), (6, "treated")):
            sheet.merge_range(top, 0, top + 3, 0, group)
            sheet.merge_range(top, 1, top + 3, 1, "")
            sheet.write(top, 1, top / 4)
        sheet.write_column(2, 2, range(8))
        for column, shown in ((3, "[h]:mm"), (4, "h:mm")):
            sheet.write_column(
                2, column, [each / 24 for each in HOURS], book.add_format({"num_format": shown})
            )
        months = [datetime.date(1900, month, 1) for month in range(3, 11)]
        sheet.write_column(2, 5, months, book.add_format({"num_format": "yyyy-mm-dd"}))
        for row in (4, 5, 40):
            sheet.set_row(row, options={"hidden": True})
    if request.param != "xlsx":
        if not shutil.which("soffice"):
            pytest.skip("LibreOffice, which writes this format, is not installed")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", request.param, path.name]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return path.with_suffix(f".{request.param}")


def test_a_merged_cell_belongs_to_each_of_its_rows(book):
    frame = read(book).frame
    assert frame["group"].tolist() == ["control"] * 4 + ["treated"] * 4
    assert frame["dose"].tolist() == [0.5] * 4 + [1.5] * 4


def test_durations_keep_their_days_and_their_sign(book):
    frame = read(book).frame
    assert frame["elapsed"].tolist() == frame["clock"].tolist() == HOURS
    assert frame["month"].dt.month.tolist() == list(range(3, 11))


def test_hidden_rows_are_named_and_can_be_left_out(book):
    [doubt] = read(book).doubts
    assert "2 rows hidden or filtered out in the sheet (lines 5, 6)" in doubt
    for wanted, y in ((True, list(range(8))), (False, [0, 1, 4, 5, 6, 7])):
        reading = read(book, ReadOptions(hidden_rows=wanted))
        assert (reading.frame["y"].tolist(), reading.doubts) == (y, ())


@pytest.mark.parametrize(("sheet", "value"), [(0, None), (1, None), (1, "stray")])
def test_a_far_cell_refuses_only_the_sheet_in_which_it_has_a_value(tmp_path, sheet, value):
    with xlsxwriter.Workbook(path := tmp_path / "far.xlsx") as book:
        sheets = book.add_worksheet(), book.add_worksheet()
        for row in range(50):
            sheets[0].write_row(row, 0, [row, row**2])
        sheets[1].write(0, 0, "Notes")
        sheets[sheet].write("XFD1048576", value, book.add_format({"bold": True}))
    assert read(path).frame.shape == (50, 2)
    if value:
        with pytest.raises(InputError, match="“Sheet2”, which is the limit"):
            read(path, ReadOptions(sheet="Sheet2"))


def test_cells_merged_only_to_be_large_count_once(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "large.xlsx") as book:
        sheet = book.add_worksheet()
        for row, values in enumerate([("load", "strain"), (1, 2), (2, 5), (3, 7)]):
            for column, value in enumerate(values):
                sheet.merge_range(2 * row, 2 * column, 2 * row + 1, 2 * column + 1, "")
                sheet.write(2 * row, 2 * column, value)
    assert read(path).frame.dropna(axis=1).to_dict("list") == {"load": [1, 2, 3], "strain": [2, 5, 7]}
