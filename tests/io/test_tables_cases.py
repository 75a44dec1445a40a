"""Small tables, each of a kind that is easy to get wrong. A slash between spaces separates lines."""

import locale

import numpy as np
import pandas as pd
import pytest

from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.reader import read

NAN = np.nan


def paste(text, **options):
    return read(Pasted(text.replace(" / ", "\n")), ReadOptions(**options))


def column_of(cells, **options):
    return paste("x|y / " + " / ".join(f"{row}|{cell}" for row, cell in enumerate(cells)), **options)


def mentions(lines, *words):
    return any(all(word in line for word in words) for line in lines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y / 1;0,512 / 2;1,25 / 3;2,750", {"x": [1, 2, 3], "y": [0.512, 1.25, 2.75]}),
        ("x,y / 1,2", {"x": [1], "y": [2]}),
        ("1,2", {"Column 1": [1], "Column 2": [2]}),
        ("v / 1.5 / oops / 3", {"v": [1.5, NAN, 3]}),
        ("1,5 2,5 / 3,5 4,5", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.5]}),
        ("sep=; / x;y / 1;2", {"x": [1], "y": [2]}),
        ("Title, with a comma / x,y / 1,2 / 3,4 / Total,6 /  / Source: us", {"x": [1, 3], "y": [2, 4]}),
        ("x,y / [s],[m] / 1,2 /  / # 7,8 / 3,4", {"x": [1, 3], "y": [2, 4]}),
        ("x,y / 1,2 / 3,4 / x,y / 5,6", {"x": [1, 3, 5], "y": [2, 4, 6]}),
        ("# made today / # x y / 1 2 / 3\t4", {"x": [1, 3], "y": [2, 4]}),
        ("Time (s)  Temp (C) / 1 2 / 3 4", {"Time (s)": [1, 3], "Temp (C)": [2, 4]}),
        ('"a\nb","c\nd" / 1,2 / 3,4', {"a b": [1, 3], "c d": [2, 4]}),
        ("a,A,,a, / 1,2,3,4,", {"a": [1], "A (2)": [2], "Column 3": [3], "a (3)": [4]}),
        ("x,e,y / 1,,2 / 3", {"x": [1, 3], "e": [NAN, NAN], "y": [2, NAN]}),
        ('x,y / 1,2 / 3,"4 / 5,6', {"x": [1, 3, 5], "y": [2, NAN, 6]}),
        ("x,y / <1,2 / 3,4 / 5,6", {"x": [NAN, 3, 5], "y": [2, 4, 6]}),
        ("n,v / A,1 / B,x / C,3 / D,4", {"n": list("ABCD"), "v": [1, NAN, 3, 4]}),
        ("Land,1960,1961 / A,1,2 / B,3,4", {"Land": ["A", "B"], "1960": [1, 3], "1961": [2, 4]}),
        ('"a" "b" / "1" 2 3 / "2" 4 5', {"Column 1": [1, 2], "a": [2, 4], "b": [3, 5]}),
        ("a<b and <i>c,=1+1 / 1,2", {"a<b and <i>c": [1], "=1+1": [2]}),
        ("t,y / 23:30,1 / 00:15,2", {"t": [23.5, 24.25], "y": [1, 2]}),
        ("t,y / 1990/91,1 / 1991/92,2", {"t": ["1990/91", "1991/92"], "y": [1, 2]}),
        ("Unit,nm / Points,2 / Data / 8,1 / 7,2", {"Column 1": [8, 7], "Column 2": [1, 2]}),
        ("a b / 1 2 / 3 4 unchecked / 5 6", {"a": [1, 3, 5], "b": [2, 4, 6]}),
        ("a  b  c / 1  2  3 / 4  5  6 / 7  8", {"a": [1, 4, 7], "b": [2, 5, 8], "c": [3, 6, NAN]}),
        ("    a  b  c\n1   2  3  4", {"Column 1": [1], "a": [2], "b": [3], "c": [4]}),
        ("% a, b / 1 2 / 3 4", {"a": [1, 3], "b": [2, 4]}),
        ("2 0=off / 1 2 / 3 4", {"Column 1": [1, 3], "Column 2": [2, 4]}),
        ("t,1,2 / s,V,V / 0,3,4 / 1,5,6", {"t": [0, 1], "1": [3, 5], "2": [4, 6]}),
        ("Probe,left / Depth,V / 1,2 / 3,4", {"Depth": [1, 3], "V": [2, 4]}),
        (
            "Low,1 / High,7 / Data / 1,2,4 / 4,5,7",
            {"Column 1": [1, 4], "Column 2": [2, 5], "Column 3": [4, 7]},
        ),
        ("t,y / 12:30,1 / 25:15:00,2", {"t": [12.5, 25.25], "y": [1, 2]}),
    ],
)
def test_the_table_is_found(text, expected):
    reading = paste(text)
    pd.testing.assert_frame_equal(reading.frame, pd.DataFrame(expected), check_dtype=False)
    assert reading.doubts == ()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12%", "$1,229.80"], [12, 1229.8]),
        (["1.234,5 €", "−2,5", "3,5-", "(4,5)"], [1234.5, -2.5, -3.5, -4.5]),
        (["1'234.5", "1\u202f234", "12,34,567", "1.5D+02", "１．５"], [1234.5, 1234, 1234567, 150, 1.5]),
        (["1,234.5", "1,5", "2,000.25"], [1234.5, NAN, 2000.25]),
        (["1.5*", "2#", "3"], [1.5, 2, 3]),
        (["1.5 CR", "2.5 DR"], [1.5, -2.5]),
        (["40.5 %RH", "41 %RH"], [40.5, 41]),
        (["1.5V", "2.25V"], [1.5, 2.25]),
        (["1", "9.9E+37", "2", "9.9E+37"], [1, NAN, 2, NAN]),
        (["21.5 °C", "22 °C"], [21.5, 22]),
        (["1", "NA", ".", "***", "?", "#N/A", "inf", "2"], [1, NAN, NAN, NAN, NAN, NAN, NAN, 2]),
        (["5", "-99.99", "6", "-99.99"], [5, NAN, 6, NAN]),
        (["5", "-999", "9999", "6", "-999", "9999"], [5, NAN, NAN, 6, NAN, NAN]),
        (["80", "99", "95", "99"], [80, 99, 95, 99]),
        (["1010", "999.9", "1011", "999.9"], [1010, 999.9, 1011, 999.9]),
        (["0.1234567890123456789", "8.41e-30"], [0.1234567890123456789, 8.41e-30]),
    ],
)
def test_numbers_are_read_in_their_spelling(cells, values):
    np.testing.assert_array_equal(column_of(cells).frame["y"], values)


@pytest.mark.parametrize(
    ("cells", "moments"),
    [
        (["01/02/2021", "02/02/2021", "13/02/2021"], ["2021-02-01", "2021-02-02", "2021-02-13"]),
        (["2/1/21 12:05 AM", "2/13/21 1:00 PM"], ["2021-02-01 00:05", "2021-02-13 13:00"]),
        (["01.02.2021 24:00", "02.02.2021"], ["2021-02-02", "2021-02-02"]),
        (["2021-01-01T10:00+01:00", "2021-06-01T10:00:00.5Z"], ["2021-01-01 10:00", "2021-06-01 11:00:00.5"]),
        (["2021-01-01T10:00+01:00", "2021-01-01T11:00+01:00"], ["2021-01-01 10:00", "2021-01-01 11:00"]),
        (["2021-01-01", "2021-02-30", "2021-03-01"], ["2021-01-01", None, "2021-03-01"]),
        (["1/13/2020 2 PM", "2020-01-14 10:00 Asia/Tokyo"], ["2020-01-13 14:00", "2020-01-14 10:00"]),
        (["1958-03", "1958-04"], ["1958-03-01", "1958-04-01"]),
        (["Jan 5, 2020", "6-Mar-20", "7. Oktober 2020"], ["2020-01-05", "2020-03-06", "2020-10-07"]),
        (["2020 Q2", "2020M05", "Jun 2020"], ["2020-04-01", "2020-05-01", "2020-06-01"]),
        (["2020Jan", "2020 Feb*", "2020-W02"], ["2020-01-01", "2020-02-01", "2020-01-06"]),
        (["10:30 13/01/2020", "11:00:05 2020-01-14"], ["2020-01-13 10:30", "2020-01-14 11:00:05"]),
        (
            ["2020/01/13 10:30'15", "Jan 14 2020 10:00 GMT+0100 (CET)"],
            ["2020-01-13 10:30:15", "2020-01-14 10:00"],
        ),
        (["20200131", "20200201"], ["2020-01-31", "2020-02-01"]),
        (["2020年1月5日", "2020年1月6日"], ["2020-01-05", "2020-01-06"]),
        (["13.01.2020 10:00 - 13.01.2020 11:00"] * 2, ["2020-01-13 10:00"] * 2),
    ],
)
def test_dates_are_read_in_their_spelling(cells, moments):
    reading = column_of(cells)
    assert reading.frame["y"].tolist() == [pd.Timestamp(moment) for moment in moments]
    assert reading.doubts == ()


def test_six_digits_are_months_only_if_they_pass_a_year():
    months = pd.date_range("2000-01", periods=13, freq="MS")
    assert column_of(months.strftime("%Y%m")).frame["y"].tolist() == months.tolist()
    assert column_of(months[:12].strftime("%Y%m")).frame["y"][0] == 200001


def test_one_repeated_word_among_numbers_is_a_missing_mark():
    reading = column_of(["off"] * 9 + ["1", "2", "3"])
    np.testing.assert_array_equal(reading.frame["y"], [NAN] * 9 + [1, 2, 3])
    assert mentions(reading.report, "9 rows left out", "“off” on line 2")
    assert reading.doubts == ()


def test_rows_whose_readings_all_failed_stay_in_the_table():
    rows = [f"2020 1 {day} " + ("X X X X" if day in (1, 5, 6, 12) else "1 2 3 4") for day in range(1, 13)]
    reading = paste("y m d a b c e / " + " / ".join(rows))
    assert reading.frame["d"].tolist() == list(range(1, 13))
    assert reading.doubts == ()


def test_ignored_marks_and_remarks_are_reported():
    reading = paste("a b / 1 2* / 3 4 unchecked / 5 6")
    assert mentions(reading.report, "“b”", "footnote marks")
    assert mentions(reading.report, "remarks", "line 3")


def test_lines_in_a_quoted_number_are_counted_in_a_plain_file(tmp_path):
    path = tmp_path / "plain.csv"
    rows = "1000.5,2000.5\n" * 30_000
    path.write_text(f'x,y\n{rows}1,"2\n"\n{rows}')
    assert read(path).options.last_line == 60_003


def test_the_first_reading_after_the_calendar_is_suggested():
    rows = (f"{2000 + i // 4},{i % 4 + 1},{i * 7 % 17},{i * 3 % 19}" for i in range(16))
    assert paste("yyyy,mm,heat,rain / " + " / ".join(rows)).suggested == ("Date", "heat", None)


def test_times_join_the_days_on_their_left():
    frame = paste("Date Time T / 2020-01-01 10:00 1.5 / 2020-01-02 11:30 2.5").frame
    assert frame["Time"].tolist() == [pd.Timestamp("2020-01-01 10:00"), pd.Timestamp("2020-01-02 11:30")]


def test_the_locale_does_not_matter(monkeypatch):
    german = locale.localeconv() | {"decimal_point": ",", "thousands_sep": "."}
    monkeypatch.setattr(locale, "localeconv", lambda: german)
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert paste("x,y / 1.5E1,0.125 / 2.5E1,0.250").frame.to_numpy().tolist() == [[15, 0.125], [25, 0.25]]


def test_empty_first_cells_do_not_make_a_header():
    reading = paste("1; / 2; / 3;30 / 4;40")
    assert reading.options.header_line == 0
    assert reading.frame.dropna().to_numpy().tolist() == [[3, 30], [4, 40]]
    assert mentions(reading.report, "2 rows left out", "lines 1, 2")


def test_bad_cells_are_reported_with_their_lines():
    reading = paste("x,y / 1,NaN / 2,20 / 3,<0.01 / 4,40 / 5,50")
    np.testing.assert_array_equal(reading.frame["y"], [NAN, 20, NAN, 40, 50])
    assert mentions(reading.report, "missing", "line 2")
    assert mentions(reading.report, "“<0.01” on line 4")


def test_line_numbers_allow_for_cells_of_several_lines():
    reading = paste('x,note,y / 1,"a\nb",2 /  / 2,c,bad / 3,d,4 / 4,e,5')
    assert mentions(reading.report, "“bad” on line 5")


@pytest.mark.parametrize("rows", [2, 300])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [(["Temp °C", "Länge (µm)"], e) for e in ("cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le")]
    + [(["濃度", "吸光度"], "cp932")],
)
def test_names_are_decoded_as_typed(tmp_path, names, encoding, rows):
    path = tmp_path / "table.csv"
    path.write_text(",".join(names) + "\n" + "1.5,2.5\n" * rows, encoding=encoding)
    reading = read(path)
    assert list(reading.frame) == names
    assert mentions(reading.report, "Encoding", encoding)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("d,y / 01/02/2021,1 / 02/02/2021,2", "day first"),
        ("d,y / 01/01/2021,1 / 01/02/2021,2 / 02/01/2021,3 / 02/02/2021,4", "no day is above 12"),
        ("x;y / 1;1.234 / 2;2.345", "1234"),
        ("v / 1,5 / 2,25", "decimal marks"),
        ("x,y / 1,2 / 3,4 / 5,6 /  / a,b / 7,8 / 9,10", "lines 7–8"),
        ("x,y / 1,2 / 3,4,5 / 5,6 / 7,8", "line 3"),
        ("x,y / 1,5,2,5 / 2,5,3,5", "2 names for 4 columns"),
        ("x y z / 1 2 3 / 4   6 / 7 8 9", "Line 3"),
        ("0,1,2 / 0.5,0.25,0.1", "may name the columns"),
        ("x,y / 1,2 / 3,4 / 5,6 /  / Again / x,y / 7,8 / 9,10", "lines 8–9"),
        ("x,y / 1,2 / 3,a, b / 5,6 / 7,8", "line 3"),
        ("t,y / 1,1 / 2,2 / 3,3 / 2020-01,4 / 2020-02,5 / 2020-03,6 / 2020-04,7", "left out"),
        ("t,y / 2020 Q1,1 / 2020 Jan,2 / 2020 Feb,3 / 2020 Mar,4", "quarters are mixed"),
        ("t,y / 2020-01-13 at noon,1 / 2020-01-14 at dusk,2", "unknown spelling"),
        ("date,y / 44256,1 / 44257,2", "count of days"),
    ],
)
def test_an_ambiguous_table_raises_a_doubt(text, cause):
    assert mentions(paste(text).doubts, cause)


def test_conventions_can_be_overridden():
    assert column_of(["01/02/2021"], day_first=False).frame["y"][0] == pd.Timestamp("2021-01-02")
    assert column_of(["01/02/2021"], day_first=False).doubts == ()
    assert column_of(["1.234"], decimal=",").frame["y"][0] == 1234
    assert column_of(["007", "8"], kinds=((1, "text"),)).frame["y"].tolist() == ["007", "8"]
    assert column_of(["20200101", "20200102"], kinds=((1, "number"),)).frame["y"][0] == 20200101
    np.testing.assert_array_equal(
        column_of(["1", "-1.0", "M"], missing=("-1", "M")).frame["y"], [1, NAN, NAN]
    )


@pytest.mark.parametrize("cell", ["2021", "44197", "1609459200", "1609459200000"])
def test_numbers_can_be_declared_dates(cell):
    assert column_of([cell], kinds=((1, "date"),)).frame["y"][0] == pd.Timestamp("2021-01-01")


def test_codes_can_be_kept():
    cells = ["5", "-99.99", "6", "-99.99"]
    assert mentions(column_of(cells).report, "-99.99", "lines 3, 5")
    kept = column_of(cells, keep_codes=True)
    assert kept.has_codes
    assert kept.frame["y"].tolist() == [5, -99.99, 6, -99.99]


def test_the_layout_can_be_overridden():
    text = "x,y / 1,2 / 3,4 / 5,6 /  / a;b / 7;8 / 9;10 / 11;12"
    second = paste(text, delimiter="semicolon", header_line=6, first_line=7, last_line=8)
    assert second.frame.to_dict("list") == {"a": [7, 9], "b": [8, 10]}
    assert paste("1,2 / 3,4", header_line=1).frame.to_dict("list") == {"1": [3], "2": [4]}
    assert len(paste(",2 / 3,4 / 5,6", header_line=0).frame) == 3


def test_the_decisions_as_taken_give_the_same_table():
    source = Pasted("Title\nd;y\n[day];[m]\n13.01.2020;1,5\n14.01.2020;2,5\n\nNote")
    first = read(source)
    assert first.options == ReadOptions(None, "semicolon", None, 2, 4, 5, ",", True)
    pd.testing.assert_frame_equal(read(source, first.options).frame, first.frame)


@pytest.mark.parametrize("control", ["None", "NA", "-"])
@pytest.mark.parametrize("others", [["Low", "High"] * 3, ["Drug"]])
def test_a_control_group_is_a_category_whatever_its_name(control, others):
    groups = [control] * 3 + others + [control]
    text = "group,y / " + " / ".join(f"{group},{row}.5" for row, group in enumerate(groups))
    assert paste(text).frame["group"].tolist() == groups
    assert mentions(paste(text).report, f"“{control}” kept as a category")
    assert paste(text, missing=(control,)).frame["group"].count() == len(others)


def test_blanks_and_errors_among_categories_are_missing():
    assert column_of(["a", "#N/A", "", "NaN", "b"]).frame["y"].count() == 2


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([" $ 1,200.00 ", " $ -   ", " $ (30.00)"], [1200, 0, -30]),
        (["$5", "-", "$7"], [5, 0, 7]),
        (["12", "–", "(30)"], [12, 0, -30]),
        (["1.200,50 €", "- €", "3,00 €"], [1200.5, 0, 3]),
        (["$5", "-", "$0"], [5, NAN, 0]),
        (["1.5", "-", "2.5"], [1.5, NAN, 2.5]),
    ],
)
def test_a_dash_among_amounts_is_zero(cells, values):
    reading = column_of(cells)
    np.testing.assert_array_equal(reading.frame["y"], values)
    assert reading.doubts == ()


@pytest.mark.parametrize("cells", [["1,200,000", "-", "950"], ["1,200,000.00", " -   ", "950.00"]])
def test_a_dash_among_bare_thousands_is_zero_with_a_doubt(cells):
    assert column_of(cells).frame["y"].tolist() == [1_200_000, 0, 950]
    assert mentions(column_of(cells).doubts, "dash", "line 3")
    marked = column_of(cells, missing=("-",))
    assert (marked.frame["y"].count(), marked.doubts) == (2, ())


@pytest.mark.parametrize("hours", [range(23), range(5), [8, 14]])
def test_the_end_of_a_time_slot_is_no_zone(hours):
    reading = column_of([f"2024-01-13 {hour:02}:00-{hour + 1:02}:00" for hour in hours])
    assert reading.frame["y"].dt.hour.tolist() == list(hours)


def test_offsets_west_of_greenwich_are_no_time_slots():
    hours = pd.date_range("2021-03-14", periods=9, freq="h", tz="America/New_York")
    cells = [each.isoformat(" ", "minutes") for each in hours]
    assert column_of(cells).frame["y"].dt.hour.tolist() == list(range(9))


def test_durations_may_be_negative_or_long():
    cells = ["1:30", "-0:45", "−2:15:00", "+12006:00"]
    assert column_of(cells).frame["y"].tolist() == [1.5, -0.75, -2.25, 12006]


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%dT%H:%M:%S%z", "%d.%m.%Y %H:%M %z", "%Y-%m-%d %H:%M %Z", "%Y-%m-%d %H:%M Europe/Berlin"],
)
@pytest.mark.parametrize("step", [1, -1])
def test_times_whose_offsets_differ_are_put_on_one_clock(spelling, step):
    hours = pd.date_range("2021-03-27 23:00", periods=8, freq="h", tz="Europe/Berlin")
    reading = column_of(hours.strftime(spelling)[::step])
    assert reading.frame["y"].tolist()[::step] == list(pd.date_range("2021-03-27 23:00", periods=8, freq="h"))
    assert mentions(reading.report, "UTC+01:00")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["2021-03-01 10:00 IRST", "2021-06-01 10:00 IRDT"], "IRDT is not known"),
        ([f"{2**53 + k:,}" for k in range(9)], "too coarse"),
        ([f"1700000000.{k:09}" for k in range(51, 900, 100)], "too coarse"),
        ([str(2**60 + k) for k in range(1, 900, 100)], "too coarse"),
        ([f"2021-03-01 10:00:00.00000{k:04}" for k in range(1, 9000, 1000)], "too coarse"),
    ],
)
def test_what_cannot_be_held_raises_a_doubt(cells, cause):
    assert mentions(column_of(cells).doubts, cause)


def test_rounding_that_does_not_matter_is_only_reported():
    reading = column_of([str(2**60 + 10**9 * k + 1) for k in range(5)])
    assert mentions(reading.report, "rounded to about 16 digits")
    assert reading.doubts == ()


@pytest.mark.parametrize(
    "cell", ["1" * 100_000, "1" * 100_000 + "x", "0." + "1" * 200_000, "1 " * 50_000], ids=len
)
def test_a_huge_cell_spoils_only_itself(cell):
    values = column_of(["1", "2", cell, "4", "5"]).frame["y"]
    assert values.drop(2).tolist() == [1, 2, 4, 5]
