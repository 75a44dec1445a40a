"""--column and --where, in a fit, a project, another file and a prediction."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import blr_gui
from blr_gui.io.stored.project_file import load_project

LINE = "--x inverse --y price --basis polynomial:1 --alpha 0"
SHAPED = """--column 'inverse = 1 / T' --column 'price=`net revenue` / units' --where 'city == "Waco"'"""


def sales(rows, seed):
    random = np.random.default_rng(seed)
    temperature, units = random.uniform(1, 9, rows).round(2), random.integers(1, 9, rows)
    city = np.resize(["Waco", "Tyler"], rows)
    price = np.where(city == "Waco", 3, 8) + 5 / temperature + random.normal(0, 0.1, rows)
    return pd.DataFrame({"city": city, "T": temperature, "units": units, "net revenue": price * units})


def least_squares(frame, city="Waco"):
    rows = frame[frame["city"] == city]
    return np.polyfit(1 / rows["T"], rows["net revenue"] / rows["units"], 1)[::-1]


def estimates():
    return blr_gui.load("fit.json").coefficients()["estimate"].to_numpy()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sales(30, 0).to_csv("a.csv", index=False)


def test_a_fit_is_of_the_computed_columns_in_the_rows_that_pass(blr):
    blr(f"fit a.csv {SHAPED} {LINE} --out fit.json --out fit.blr")
    assert estimates() == pytest.approx(least_squares(sales(30, 0)))
    blr("""fit fit.blr --where 'city != "Waco"' --out fit.json""")
    assert estimates() == pytest.approx(least_squares(sales(30, 0), "Tyler"))


def test_they_are_applied_to_another_file_with_its_columns_in_another_order(blr):
    blr(f"fit a.csv {SHAPED} {LINE} --out fit.blr")
    sales(40, 1).iloc[:, ::-1].rename(columns={"T": "t"}).to_csv("b.csv", index=False)
    blr("fit fit.blr --data b.csv --out fit.json --out again.blr")
    assert estimates() == pytest.approx(least_squares(sales(40, 1)))
    assert load_project(Path("again.blr"))[0].table.shaping.formulas[0] == ("inverse", "1 / t")


@pytest.mark.parametrize("column", ["city", "units"])
def test_a_file_that_lacks_what_they_need_is_refused(blr, column):
    blr(f"fit a.csv {SHAPED} {LINE} --out fit.blr")
    sales(40, 1).drop(columns=column).to_csv("b.csv", index=False)
    assert f"no column “{column}”" in blr("fit fit.blr --data b.csv", 2).err


def test_a_posterior_computes_its_predictor_from_a_raw_table(blr):
    blr(f"fit a.csv --column 'k = T + 0' {SHAPED.replace('1 / T', '1 / k')} {LINE} --out fit.json")
    printed, (intercept, slope) = blr("predict fit.json a.csv"), least_squares(sales(30, 0))
    expected = (intercept + slope / sales(30, 0)["T"]).to_numpy()
    assert pd.read_csv(io.StringIO(printed.out))["mean"].to_numpy() == pytest.approx(expected)
    assert "30 rows with a true y" in printed.err
    assert blr_gui.load("fit.json").predict(sales(30, 0))["mean"].to_numpy() == pytest.approx(expected)


def test_read_prints_the_shaped_table(blr):
    printed = pd.read_csv(io.StringIO(blr(f"read a.csv {SHAPED} --where 'units > 4'").out))
    expected = sales(30, 0).query("city == 'Waco' and units > 4")
    assert printed["inverse"].to_numpy() == pytest.approx(1 / expected["T"].to_numpy())


def test_the_reader_s_groups_give_way_to_named_columns_and_to_a_filter_that_leaves_one(blr):
    sales(30, 0).iloc[:, [0, 1, 3]].to_csv("b.csv", index=False)
    assert "2 by city" in blr("fit b.csv").out
    assert (
        "Groups" not in blr("fit b.csv --x T --y 3").out + blr("""fit b.csv --where 'city == "Waco"'""").out
    )


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--column '1 / T'", "NAME = FORMULA"),
        ("--column 'T = 2'", "no other has"),
        ("--column 'a = 1 / X'", "no column “X”"),
        ("--where 'T > 99'", "No row passes"),
    ],
)
def test_a_mistake_is_named(blr, option, cause):
    assert cause in blr(f"fit a.csv {option}", 2).err


def test_a_formula_outlasts_a_new_column_of_its_name(blr):
    blr(f"fit a.csv {SHAPED} {LINE} --out fit.blr")
    sales(30, 0).assign(price=1.5).to_csv("b.csv", index=False)
    assert "“price” is now “price (2)”" in blr("fit fit.blr --data b.csv --out fit.json").err
    assert estimates() == pytest.approx(least_squares(sales(30, 0)))


def test_row_numbers_are_not_begun_again_for_a_prediction(blr):
    blr("fit a.csv --column 'n = row()' --x n --y T --alpha 0 --out fit.json")
    assert "no column “n”" in blr("predict fit.json a.csv", 2).err


def test_a_date_from_parts_is_made_again_for_a_single_row(blr):
    Path("b.csv").write_text("year,month,v\n2020,1,0\n2020,2,31\n2020,3,60\n2020,4,91\n")
    Path("c.csv").write_text("year,month\n2021,1\n")
    blr("fit b.csv --basis polynomial:1 --beta 1 --alpha 0 --out fit.json")
    assert pd.read_csv(io.StringIO(blr("predict fit.json c.csv").out))["mean"][0] == pytest.approx(366)


def test_a_text_filtered_to_two_values_is_yes_or_no(blr):
    Path("b.csv").write_text("x,kind\n" + "".join(f"{row},{'abc'[row * row % 7 % 3]}\n" for row in range(40)))
    printed = blr("""fit b.csv --x x --y kind --where 'kind != "a"' --out fit.png --out fit.json""")
    assert 'kind != "a"' in printed.out
    assert blr_gui.load("fit.json").response == "binary"
