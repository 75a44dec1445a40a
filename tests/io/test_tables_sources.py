"""Long files, workbooks, bad input and limits."""

import datetime
import gzip

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from blr_gui.core import progress
from blr_gui.core.errors import InputError
from blr_gui.io.tables import limits, text
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.reader import read

ROWS, LATE = 12_000, 9_000


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    """Writes a file of many chunks, whose row LATE lies in neither the head sample nor the tail."""
    monkeypatch.setattr(text, "CHUNK_BYTES", 2**14)
    monkeypatch.setattr(text, "SAMPLE_BYTES", 2**14)
    monkeypatch.setattr(text, "TAIL_BYTES", 2**12)

    def write(usual, late, after=None, encoding="utf-8", newline="\n"):
        cells = [usual] * LATE + [late] + [usual if after is None else after] * (ROWS - LATE - 1)
        lines = ["Title", "x;y", *(f"{row};{cell}" for row, cell in enumerate(cells)), "", "The end"]
        path = tmp_path / "long.csv"
        path.write_text("\n".join(lines), encoding=encoding, newline=newline)
        return path

    return write


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_a_late_bad_cell_is_reported_with_its_line(long_file, encoding, newline):
    reading = read(long_file("1,5", "oops", encoding=encoding, newline=newline))
    np.testing.assert_array_equal(reading.frame["x"], np.arange(ROWS))
    assert reading.frame["y"].sum() == 1.5 * (ROWS - 1)
    assert f"“oops” on line {LATE + 3}" in "".join(reading.report)
    assert (reading.options.last_line, reading.doubts) == (ROWS + 2, ())


@pytest.mark.parametrize(
    ("usual", "late", "first", "value"),
    [
        ("01/02/2021", "01/13/2021", pd.Timestamp("2021-01-02"), pd.Timestamp("2021-01-13")),
        ("01/02/2021", "13/02/2021", pd.Timestamp("2021-02-01"), pd.Timestamp("2021-02-13")),
        ("2021-01-02", "3 Jan 2021", pd.Timestamp("2021-01-02"), pd.Timestamp("2021-01-03")),
        ("7", "2,5", 7, 2.5),
        ("$7", "-", 7, 0),
        ("a", "None", "a", "None"),
        ("2021-01-02T10:00Z", "2021-01-02T13:00+02:00", *pd.to_datetime(["2021-01-02 10", "2021-01-02 11"])),
        ("1.234", "1.234,5", 1234, 1234.5),
        ("1.234,5", "1.5", 1234.5, np.nan),
        ("", "word", np.nan, "word"),
        ("a", '"two\nlines"', "a", "two lines"),
    ],
)
def test_one_late_cell_settles_the_whole_column(long_file, usual, late, first, value):
    reading = read(long_file(usual, late))
    np.testing.assert_equal(reading.frame["y"][[0, LATE]].tolist(), [first, value])
    assert (len(reading.frame), reading.doubts) == (ROWS, ())


def test_a_preview_reads_only_the_first_rows(long_file):
    reading = read(long_file("1,5", "2,5"), preview=True)
    assert 100 < len(reading.frame) < 1000
    assert reading.head[:2] == ["Title", "x;y"]
    assert reading.options.last_line is None


def test_lines_deep_in_a_file_can_be_picked(long_file):
    reading = read(long_file("1", "2"), ReadOptions(header_line=2, first_line=5003, last_line=9002))
    np.testing.assert_array_equal(reading.frame["x"], np.arange(5000, 9000))


def test_reading_can_be_cancelled(long_file):
    def cancel_halfway(fraction):
        if fraction > 0.5:
            raise progress.Cancelled

    token = progress.listener.set(cancel_halfway)
    try:
        with pytest.raises(progress.Cancelled):
            read(long_file("1", "2"))
    finally:
        progress.listener.reset(token)


@pytest.fixture
def workbook(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Empty")
        book.add_worksheet("About").write_row(0, 0, ["Version", 2])
        for name in ("First", "Second"):
            sheet = book.add_worksheet(name)
            sheet.write_row(2, 1, ["day", f"{name}\nvalue", "text"])
            for day in range(1, 7):
                sheet.write_row(2 + day, 1, [datetime.date(2020, 1, day), day + 0.125, f"{day},5"])
    return path


def test_the_first_sheet_with_a_table_is_read(workbook):
    reading = read(workbook)
    assert reading.sheets == ("Empty", "About", "First", "Second")
    assert list(reading.frame) == ["Column 1", "day", "First value", "text"]
    assert reading.frame.iloc[0, 1:].tolist() == [pd.Timestamp("2020-01-01"), 1.125, 1.5]
    assert (reading.options.sheet, reading.options.header_line) == ("First", 3)
    assert "“Second”" in reading.doubts[0]


@pytest.mark.parametrize("preview", [False, True])
def test_a_sheet_can_be_chosen(workbook, preview):
    reading = read(workbook, ReadOptions(sheet="Second"), preview)
    assert "Second value" in reading.frame
    assert reading.doubts == ()


def test_bad_workbooks_are_refused(workbook):
    with pytest.raises(InputError, match="no sheet “Third”"):
        read(workbook, ReadOptions(sheet="Third"))
    with pytest.raises(InputError, match="empty"):
        read(workbook, ReadOptions(sheet="Empty"))
    workbook.write_bytes(workbook.read_bytes()[:2000])
    with pytest.raises(InputError, match="damaged"):
        read(workbook)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"x,y\n", "no table"),
        (b"Dear all,\nwe met on 3 days.\nRegards", "no table"),
        (bytes(range(256)) * 4, "neither text nor a workbook"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0)[:-9], "damaged"),
    ],
)
def test_a_file_without_a_table_is_refused(tmp_path, content, cause):
    (tmp_path / "bad.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "bad.csv")


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "morse"}, "Unknown encoding"),
        ({"delimiter": "colon"}, "Unknown delimiter"),
        ({"decimal": ";"}, "Unknown decimal mark"),
        ({"kinds": ((0, "colour"),)}, "Unknown kind"),
        ({"kinds": ((5, "text"),)}, "no column 6"),
        ({"first_line": 0}, "from 1"),
        ({"first_line": 9}, "from line 9"),
        ({"first_line": 3, "last_line": 2}, "before the first"),
        ({"header_line": 2, "first_line": 2}, "below the header"),
    ],
)
def test_a_bad_override_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        read(Pasted("x,y\n1,2\n3,4"), ReadOptions(**options))


def test_a_wrong_encoding_is_doubted(tmp_path):
    (tmp_path / "table.csv").write_text("x,°C\n1,2\n", encoding="cp1252")
    assert "utf-8" in read(tmp_path / "table.csv", ReadOptions(encoding="utf-8")).doubts[0]


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_BYTES", 1000), ("MAX_ROWS", 1000), ("MAX_ROWS", ROWS - 1), ("MAX_COLUMNS", 1)]
)
def test_a_file_past_a_limit_is_refused(long_file, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit"):
        read(long_file("1", "2"))


@pytest.mark.parametrize(("limit", "value"), [("MAX_UNPACKED_BYTES", 10_000), ("MAX_SHEET_CELLS", 10)])
def test_a_workbook_past_a_limit_is_refused(workbook, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit"):
        read(workbook)
