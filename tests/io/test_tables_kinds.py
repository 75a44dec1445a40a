"""Archives, scripts, several tables, dates in parts and turned tables. A slash between spaces parts lines."""

import bz2
import gzip
import lzma
import re
import zipfile
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from blr_gui.core.errors import InputError
from blr_gui.io.tables import limits, text, unpacking
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.patterns import pattern_of, read_dates
from blr_gui.io.tables.reader import read
from tests.io.test_tables_cases import mentions, paste
from tests.jobs import opened

PLAIN = b"x,y\n1,2.5\n3,4.5\n"


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["时间", "温度"], "gbk"),
        (["時間", "收盤價"], "big5"),
        (["시간", "온도"], "euc_kr"),
        (["Время", "Цена"], "cp1251"),
        (["Měsíc", "Počet"], "cp1250"),
        (["Ημερομηνία", "Τιμή"], "cp1253"),
        (["Sıcaklık", "Yağış"], "cp1254"),
        (["µV", "W/m²"], "cp1252"),
    ],
)
def test_names_in_other_scripts_are_decoded(tmp_path, names, encoding):
    (tmp_path / "t.csv").write_text(";".join(names) + "\n1,5;2\n2,5;3\n", encoding=encoding)
    assert list(read(tmp_path / "t.csv").frame) == names


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-32", "iso2022-jp", "utf-7"])
def test_any_encoding_can_be_given(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(text, "SAMPLE_BYTES", 2**14)
    (tmp_path / "t.csv").write_text("Цена,y\n" + "1.5,2.5\n" * 20_000, encoding=encoding)
    assert read(tmp_path / "t.csv", ReadOptions(encoding=encoding)).frame["Цена"].sum() == 30_000


@pytest.mark.parametrize("packer", [gzip, bz2, lzma])
def test_a_compressed_file_is_opened_whatever_its_name(tmp_path, packer):
    (tmp_path / "t.csv").write_bytes(packer.compress(PLAIN, 1))
    assert read(tmp_path / "t.csv").frame["y"].tolist() == [2.5, 4.5]


def test_an_archive_gives_its_largest_table_and_lists_the_others(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as archive:
        archive.writestr("../data/big.csv", PLAIN + b"5,6.5\n")
        archive.writestr("small.csv", PLAIN)
        archive.writestr("notes.pdf", b"%PDF-1.4" * 99)
        archive.writestr("__MACOSX/._small.csv", b"")
    assert read(path).members == ("../data/big.csv", "small.csv", "notes.pdf")
    assert (len(read(path).frame), mentions(read(path).doubts, "small.csv")) == (3, True)
    chosen = read(path, ReadOptions(member="small.csv"))
    assert (len(chosen.frame), chosen.doubts) == (2, ())
    with pytest.raises(InputError, match="is a PDF document"):
        read(path, ReadOptions(member="notes.pdf"))
    with pytest.raises(InputError, match="has no file “other”"):
        read(path, ReadOptions(member="other"))


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "PIECE", 2**10)
    monkeypatch.setattr(limits, "MAX_BYTES", 2**15)
    (tmp_path / "t.gz").write_bytes(gzip.compress(PLAIN * 10_000))
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "t.gz")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"PAR1\x15\x04", "Parquet"),
        (b"\x89HDF\r\n", "HDF5"),
        (b"SQLite format 3\0", "SQLite"),
        (gzip.compress(b"RDX3\nX\n", mtime=0), "R data"),
        (b'[\n{"x": 1, "y": 2},\n{"x": 2, "y": 3},\n{"x": 3, "y": 5}\n]', "JSON"),
        (b"[[1, 2],\n[2, 3],\n[3, 5],\n[4, 7]]", "JSON"),
        (b"<html><table>\n<tr><td>1</td><td>2</td></tr>\n</table></html>", "HTML"),
        (b"<a>\n<x>\n1\n2\n3\n</x>\n</a>", "XML"),
    ],
)
def test_a_format_that_is_not_read_is_refused_by_its_name(tmp_path, content, name):
    (tmp_path / "t.xls").write_bytes(content)
    with pytest.raises(InputError, match=f"is an? {name}"):
        read(tmp_path / "t.xls")


def test_the_sheet_with_the_numbers_comes_before_the_one_that_describes_them(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        about, data = book.add_worksheet("About"), book.add_worksheet("Data")
        for row in range(6):
            about.write_row(row, 0, ["Year", 2000 + row])
            data.write_row(row, 0, [2000 + row, row**2] if row else ["year", "value"])
    reading = read(tmp_path / "t.xlsx")
    assert (reading.options.sheet, reading.doubts) == ("Data", ())


@pytest.mark.parametrize(
    ("lines", "names", "rows"),
    [
        ("run,7,by,me,1.5 / nm,A / 1,2 / 3,4", ["nm", "A"], 2),
        ("SITE,4,5,x / DAYS,1 / 1,2,4 / 4,5,7", ["Column 1", "Column 2", "Column 3"], 2),
        ("20,3 / 1,2,4 / 4,5,7 / 7,8,1", ["Column 1", "Column 2", "Column 3"], 3),
        ('1,2 / "a  b c  d" / 1,2,4 / 4,5,7', ["a", "b c", "d"], 2),
        ("~A d v / 1 2 / 3 4", ["d", "v"], 2),
        ("* Probe 9 / # a note / *END* / 1 2 4 / 4 5 7", ["Column 1", "Column 2", "Column 3"], 2),
        ("Site,Lat,Lon / A,5.5,7.5 / t,u,w / 1,2,4 / 4,5,7", ["t", "u", "w"], 2),
        ("c,s / #DIV/0!,1 / 1.5,2 / 2.5,3", ["c", "s"], 3),
        ("t,y,a,b / 1,2,u, / 2,5,u,v / 3,1,u,v", ["t", "y", "a", "b"], 3),
        ("Land,1960,1961,Note / A,1.5,2,u / B,3,4.5,v", ["Land", "1960", "1961", "Note"], 2),
        ("Land,2019,2019,2020 / A,1.5,2,3 / B,3,4.5,1", ["Land", "2019", "2019 (2)", "2020"], 2),
        ("c,s / about 0.5,1 / 1.5,2 / 2.5,3 / 3.5,5", ["c", "s"], 4),
        ("t,y / 1,5 / 2,7 / 3,6 / t,y / 4,1 / 5,2 / 6,2", ["t", "y"], 6),
        ("t,y / 1,5 / 2,7 / 3,6 / restarted / 4,1 / 5,2 / 6,2", ["t", "y"], 6),
        ("id,t,y / 1,1,5 / 1,2,7 / 1,3,6 /  / 2,1,1 / 2,2,2 / 2,3,2", ["id", "t", "y"], 6),
    ],
)
def test_settings_are_neither_header_nor_row_and_a_pause_is_no_new_table(lines, names, rows):
    reading = paste(lines)
    assert (list(reading.frame), len(reading.frame), reading.doubts) == (names, rows, ())


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("900 7 / 1 2.5 / 2 2.1 / 3 2.7 / 4 2.2 / 5 2.9", "may hold settings"),
        ("Time of day Level (m) / 1 2 / 3 5", "No header was found"),
        ("type xy / title mine / 1 2 / 3 5", "line 1 fits as well"),
        (",2018,2019,note,2020,2021 / a,1,7,2,2,5 / b,4,5,3,1,1", "left out “note”"),
        ("t,a,b / 1,2,3 / 2,3,5 / 3,1,1 / 4,2,2 / u,v,w / 5,9,9", "Text interrupts"),
        ("a,b,c,d / 1,2 / 3,5", "4 names for 2 cells"),
        ("t,a / 0:00,1 / ,2 / , / 0:30,3 / ,4", "blocks of 2"),
        ("<a> / x,y / 1,2 / 3,4 / </a>", "XML"),
    ],
)
def test_what_may_be_misread_raises_a_doubt(lines, cause):
    assert mentions(paste(lines).doubts, cause)


@pytest.mark.parametrize(
    ("lines", "sums"),
    [
        ("t,y / 1,5 / 2,7 / 3,6 / t,y / 1,1 / 2,2 / 3,2", [18, 5]),
        ("1 5 / 2 7 / 3 6 /  / 1 1 / 2 2 / 3 2 /  / 1 3 / 2 3 / 3 4", [18, 5, 10]),
        ("t,y / 1,5 / 2,7 / 3,6 / Next / 1,1 / 2,2 / 3,2 / 4,4", [18, 9]),
        ("a,y / 1,5 / 2,7 / 3,6 / [More] / a,b,c,y / 1,2,4,1 / 2,5,7,2 / 3,1,1,2", [18, 5]),
        ("a;y / 1;5,5 / 2;7 / 3;6 /  / a,b,y / 1,2,1 / 2,5,2 / 3,1,2 / 4,1,3", [18.5, 8]),
    ],
)
def test_several_tables_are_listed_and_each_can_be_picked(lines, sums):
    reading = paste(lines)
    assert mentions(reading.doubts, f"holds {len(sums)} tables")
    assert reading.frame.iloc[:, -1].sum() in sums
    picked = [paste(lines, table=number + 1) for number in range(len(reading.tables))]
    assert [(each.frame.iloc[:, -1].sum(), each.doubts) for each in picked] == [(total, ()) for total in sums]


@pytest.mark.parametrize("second", ["t,y", "f,g", "f,g,h"])
@pytest.mark.parametrize("lengths", [(9000, 6000), (6000, 9000), (300, 9000), (9000, 20)])
def test_the_tables_of_a_long_file_are_listed(tmp_path, monkeypatch, second, lengths):
    monkeypatch.setattr(text, "SAMPLE_BYTES", 2**14)
    monkeypatch.setattr(text, "TAIL_BYTES", 2**12)
    rows = [f"{row}" + f",{row % 7}" * second.count(",") for row in range(lengths[1])]
    lines = ["t,y", *(f"{row},{row % 5}" for row in range(lengths[0])), second, *rows]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    reading = read(tmp_path / "t.csv")
    assert [len(each) for each in reading.tables] == list(lengths)
    assert len(reading.frame) in lengths


@pytest.mark.parametrize(
    ("names", "spelling", "step"),
    [
        ("Year,Month,Day", "%Y,%m,%d", "D"),
        ("Jahr,Monat", "%Y,%B", "MS"),
        ("Day,Month,Year", "%d,%m,%Y", "D"),
        ("YY,MM,DD,hh,mm", "%y,%m,%d,%H,%M", "10min"),
        ("year,doy,hour", "%Y,%j,%H%M", "30min"),
        ("year,week", "%G,%V", "W-MON"),
        ("date,hr", "%Y-%m-%d,%H", "h"),
        ("Rok,Kuu", "%Y,%m", "MS"),
        ("", "%Y,%m", "MS"),
        ("", "%Y,%m,%d,%H", "h"),
        ("", "%Y,%j,%m,%d,%H,%M", "min"),
    ],
)
def test_a_date_is_made_from_its_parts_and_is_x(names, spelling, step):
    dates = pd.date_range("2020-12-30", periods=30, freq=step)
    rows = [f"{date:{spelling}},{row * 7 % 11}.5" for row, date in enumerate(dates)]
    reading = paste(" / ".join([f"{names},y"] * bool(names) + rows))
    assert reading.frame[reading.suggested.x].tolist() == dates.tolist()
    assert reading.frame.columns[-2] == reading.suggested.y


@pytest.mark.parametrize(
    "lines",
    [
        "year,doy,t / 1900,92,1.5 / 1901,105,2.5 / 1902,99,1.5",
        "year,lab,y / 2000,1,1.5 / 2000,2,2.5 / 2000,3,1.5 / 2000,4,3.5",
        "2000,7,1.5 / 2000,2,2.5 / 2001,11,1.5 / 2001,4,3.5",
    ],
)
def test_other_numbers_beside_years_make_no_date(lines):
    assert paste(lines).frame.shape[1] == 3


@pytest.mark.parametrize(
    ("header", "name", "x"),
    [
        (",2018,2019,2020", "Year", [2018, 2019, 2020]),
        ("Land,gdp_2010,gdp_2005,gdp_2000", "Year", [2010, 2005, 2000]),
        ("Item,Nov,Dec,Jan", "Month", [11, 12, 13]),
        ("Item,2020 Q3,2020 Q4,2021 Q1", "Date", pd.to_datetime(["2020-07", "2020-10", "2021-01"]).tolist()),
        ("time (h),0,5,10", "time (h)", [0, 5, 10]),
    ],
)
def test_a_table_whose_x_runs_along_the_header_is_turned(header, name, x):
    lines = f"{header} / a,1.5,7,2 / b,4,,3"
    expected = pd.DataFrame({name: x, "a": [1.5, 7, 2], "b": [4, np.nan, 3]})
    pd.testing.assert_frame_equal(paste(lines).frame, expected, check_dtype=False)
    assert paste(lines, turn=False).frame.shape == (2, 4)


@pytest.mark.parametrize(
    "lines", ["Year,Jan,Feb,Mar / 2000,1,7,2 / 2001,4,5,3", "Row,1,2,3,4,5 / A,1,7,2,5,5 / B,4,5,3,1,1"]
)
def test_other_wide_tables_are_turned_only_when_asked(lines):
    assert len(paste(lines).frame) == 2
    assert paste(lines, turn=True).frame.iloc[:3, 1].tolist() == [1, 7, 2]


def test_a_table_of_cases_opens_on_the_column_that_goes_most_closely_with_y(tmp_path):
    assert opened(tmp_path, "Boston", "MASS").x_axes[0].name == "lstat"
    assert opened(tmp_path, "ames", "modeldata").x_axes[0].name == "Gr_Liv_Area"


@pytest.mark.parametrize(
    "form", ["%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M %p", "%d/%m/%y %H:%M:%S.%f", "%Y/%m/%d", "%H:%M %d-%m-%Y"]
)
@pytest.mark.parametrize("padded", [True, False])
def test_dates_in_bulk_are_those_that_strptime_reads(form, padded):
    seconds = np.random.default_rng(0).uniform(0, 80 * 365 * 86400, 500)
    cells = [(datetime(1975, 1, 1) + timedelta(seconds=each)).strftime(form) for each in seconds]
    cells = cells if padded else [re.sub(r"(?<![\d:])(?<!:\d\d\.)0(?=\d[./:-])", "", each) for each in cells]
    pattern = pattern_of(cells[0], "mdy" if form.startswith("%m") else "dmy")
    spoilt = [cells[0] + "x", "", re.sub(r"\d", "9", cells[0])]
    found = read_dates(np.array(cells + spoilt, object), pattern).tolist()
    assert found[:500] == [datetime.strptime(each, form) for each in cells]
    assert found[500] is found[501] is found[502] is None
