"""Real files, read with no options."""

import csv

import numpy as np
import pandas as pd
import pytest

from blr_gui.io.tables.reader import read


def column(frame, key):
    return frame[key] if key in frame else frame.iloc[:, int(key) - 1]


@pytest.mark.parametrize("number", range(16))
def test_awkward_exports_are_read_as_expected(shared, number):
    with (shared / "tables" / "EXPECTED.tsv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file, delimiter="\t"))[number]
    reading = read(shared / "tables" / expected["file"])
    x, y = column(reading.frame, expected["x"]), column(reading.frame, expected["y"])
    x, y = x[x.notna() & y.notna()], y[x.notna() & y.notna()]
    value = pd.Timestamp if x.dtype.kind == "M" else float
    assert len(y) == int(expected["rows"])
    assert y.sum() == pytest.approx(float(expected["sum_y"]), rel=1e-12)
    assert (x.iloc[0], x.iloc[-1]) == (value(expected["first_x"]), value(expected["last_x"]))
    assert f"y=column {reading.frame.columns.get_loc(y.name) + 1}," in expected["notes"]
    assert f"{reading.options.first_line}-{reading.options.last_line}]" in expected["notes"]
    assert reading.doubts == ()


def test_clean_files_are_read_as_pandas_reads_them(shared):
    for path in sorted((shared / "curves").glob("*.csv")):
        reading = read(path)
        expected = pd.read_csv(path, parse_dates=["Date"] if "co2" in path.name else None)
        pd.testing.assert_frame_equal(reading.frame, expected, check_dtype=False, check_exact=True)
        assert reading.doubts == (), path.name
        assert reading.suggested, path.name


@pytest.mark.parametrize(
    ("name", "y"),
    [("concrete", "compressive_strength"), ("advertising", "sales"), ("supernova_union21", "mu")],
)
def test_a_table_of_cases_suggests_its_outcome(shared, name, y):
    assert read(shared / "curves" / f"{name}.csv").suggested[1] == y


def test_data_below_a_long_description_is_read_exactly(shared):
    for path in sorted((shared / "nist").glob("*.dat")):
        frame = read(path).frame
        np.testing.assert_array_equal(frame, np.loadtxt(path, skiprows=60), err_msg=path.name)
        assert frame.columns[0] == "y", path.name


@pytest.mark.parametrize(
    ("name", "x", "y"),
    [
        ("hobo_logger.csv", "Date Time", "Temp"),
        ("tektronix_tbs1072b.csv", "Column 4", "Column 5"),
        ("noaa_co2_mm_mlo.txt", "Date", "Column 4"),
        ("fred_dgs10.csv", "DATE", "DGS10"),
    ],
)
def test_the_first_x_and_y_are_sensible(shared, name, x, y):
    suggested = read(shared / "tables" / name).suggested
    assert suggested[0].startswith(x)
    assert suggested[1].startswith(y)
