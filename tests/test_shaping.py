"""Computed columns and filters, beside pandas."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blr_gui.core.errors import InputError
from blr_gui.data import table as tables
from blr_gui.data.browsing import cells_with, rows_in_order
from blr_gui.data.conditions import Between, Ticks, recognised
from blr_gui.formula.columns import as_name
from blr_gui.io.frames import to_table

NAN = np.nan
FRAME = pd.DataFrame(
    {
        "city": ["Waco", "Tyler", None, "Waco", 'El "P"', "Tyler"],
        "Sale Price": [10.0, 20, 30, NAN, 50, 60],
        "units": [2.0, 4, 0, 1, 5, -3],
        "Sepal.Length": [1.0, 2, 3, 4, 5, 6],
        "when": pd.to_datetime(
            ["2004-12-31 23:00", "2005-01-01", "2005-12-31 18:30", "2006-01-01", None, "2008-02-29"],
            format="ISO8601",
        ),
        "year": [2020.0, 2020, 2021, 2021, 2021, NAN],
        "month": ["Feb", "September", "février", "M12", "Q3", "May"],
        "day": [29.0, 30, 29, 31, 1, 1],
    }
)
PRICE, UNITS, WHEN = FRAME["Sale Price"], FRAME["units"], FRAME["when"]


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_ROWS", 4)
    return to_table(FRAME)


def last(table):
    return table.columns[-1].typed(table.column(-1))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("`Sale Price` / units", PRICE / UNITS),
        ("1 / (UNITS + 273.15) - 2^-1", 1 / (UNITS + 273.15) - 0.5),
        ("Sepal.Length² * pi", FRAME["Sepal.Length"] ** 2 * np.pi),
        ("sqrt(units)", UNITS.where(UNITS >= 0) ** 0.5),
        ("7", [7] * 6),
        pytest.param("if(" * 20 + "units > 1" + ", 1, 0) > 0" * 20, UNITS > 1, id="nested"),
        ("row()", [1, 2, 3, 4, 5, 6]),
        ("round(units / 2)", [1, 2, 0, 1, 3, -2]),
        ("round(`Sale Price` / 3, 1)", (PRICE / 3).round(1)),
        ("`Sale Price` > 25", [0, 0, 1, NAN, 1, 1]),
        ("if(isblank(`Sale Price`), 0, `Sale Price`)", PRICE.fillna(0)),
        ('when - "2005-01-01"', (WHEN - pd.Timestamp("2005")) / pd.Timedelta(days=1)),
        *((f"{part}(when)", getattr(WHEN.dt, part)) for part in ("year", "quarter", "month", "day", "hour")),
        ("weekday(when)", WHEN.dt.day_of_week + 1),
    ],
)
def test_a_column_of_numbers_is_computed(table, formula, expected):
    np.testing.assert_allclose(last(table.with_formula("new", formula)), expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("date(year, month, day)", ["2020-02-29", "2020-09-30", None, "2021-12-31", "2021-07-01", None]),
        ("date(2020, 1, 60, 6, 30)", ["2020-02-29 06:30"] * 6),
        ("date(2020, 9 + row())", [f"{each}-01" for each in np.arange("2020-10", "2021-04", dtype="M8[M]")]),
        ("date(2020.5)", ["2020-07-02"] * 6),
        ("floor(when) + 1", WHEN.dt.normalize() + pd.Timedelta(days=1)),
    ],
)
def test_a_date_is_computed(table, formula, expected):
    assert pd.Series(last(table.with_formula("new", formula))).equals(pd.Series(expected, dtype="M8[us]"))


def test_a_label_is_computed(table):
    labels = last(table.with_formula("new", 'if(units > 1, city, "few")'))
    assert labels.tolist() == ["Waco", "Tyler", "few", "few", 'El "P"', "few"]


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ('city == "Waco" and units >= 2', [0]),
        ("city = 'Waco' OR units < 0", [0, 3, 5]),
        ("city != “Waco”", [1, 2, 4, 5]),
        ('city in ("Tyler", "El ""P""", "")', [1, 2, 4, 5]),
        ('city not in ("Tyler", "Nowhere")', [0, 2, 3, 4]),
        ('city < "U"', [1, 4, 5]),
        ("`Sale Price` != 20", [0, 2, 4, 5]),
        ("not `Sale Price` > 20", [0, 1]),
        ("`Sale Price` > 55 or units == 1", [3, 5]),
        ("not (`Sale Price` > 0 and units > 1)", [2, 3, 5]),
        ("1 < units <= 4", [0, 1]),
        ("units in (-3, 5)", [4, 5]),
        ('units == "4"', [1]),
        ("units", [0, 1, 3, 4, 5]),
        ("when == 2005", [1, 2]),
        ('when <= "2005-12-31"', [0, 1, 2]),
        ('when > "2005-12"', [3, 5]),
        ('when >= "2005-12-31 18:30"', [2, 3, 5]),
        ('when in ("2005", "2008-02")', [1, 2, 5]),
        ("=when - 2005-12-31 > 0", [2, 3, 5]),
        ("row() > 4", [4, 5]),
    ],
)
def test_a_filter_keeps_the_rows_of_which_it_is_true(table, condition, rows):
    assert table.filtered([condition]).rows_shown.tolist() == rows


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("Sale Price / 2", "no column “Sale”.*backticks"),
        ("city == Waco", "no column “Waco”.*quotes"),
        ('city == "Waco', "never closed"),
        ("city + 1", "“city” holds text"),
        ("city", "compare it"),
        ("when * 2", "“when” holds dates"),
        ("when >= 2005-1-1", "date in quotes"),
        ("units == 1 or 2", "alone is no condition"),
        ('when >= "01/02/2005"', "not a date"),
        ('units > "many"', "not a number"),
        ("year(units)", "takes a date"),
        ("if(units, 1)", "three values"),
        ("units in 3", "in brackets"),
        ("__import__('os')", "no function"),
        ("not " * 200 + "units", "too deeply"),
        ("1 < " * 200 + "units", "too deeply"),
    ],
)
def test_a_bad_formula_is_refused_with_its_cause(table, formula, cause):
    with pytest.raises(InputError, match=cause):
        table.filtered([formula])


PIECES = [
    *'()+-^,<="`',
    " and ",
    "not ",
    " in ",
    "city",
    "when",
    "units",
    "2005",
    '"Waco"',
    '""',
    "if(",
    "date(",
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_formula_is_computed_or_refused(pieces):
    try:
        table = to_table(FRAME).with_formula("new", "".join(pieces))
    except InputError:
        return
    assert len(last(table)) == len(FRAME)


def test_edits_keep_computed_columns_and_filters_in_step(table):
    table = table.with_formula("twice", "2 * units").with_formula("n", "row()").filtered(["twice > 3"])
    table = table.with_cells(2, {2: 7.0}).without(np.array([0])).excluding(np.array([0])).appended({2: 9.0})
    assert table.column(-2).tolist() == [8, 14, 2, 10, -6, 18]
    assert table.column(-1).tolist() == [2, 3, 4, 5, 6, 7]
    assert table.rows_shown.tolist() == [0, 1, 3, 5]
    with pytest.raises(InputError, match="is computed"):
        table.with_cells(0, {8: 1.0})


@pytest.mark.parametrize("name", ["n", "a b", "x`y", "in", "2020", "m²", "pi", "year ", "é.1"])
def test_formulas_follow_a_renamed_column(table, name):
    table = table.with_formula("a", "units + 1").with_formula("b", "a * units").filtered(["b > units"])
    renamed = table.renamed(2, name).renamed(8, "first")
    assert renamed.shaping.formulas[1] == ("b", f"first * {as_name(name)}")
    assert last(renamed.with_cells(0, {2: 3.0}))[0] == 12


def test_a_column_that_is_used_is_not_removed(table):
    table = table.with_formula("a", "units + 1").with_formula("b", "a * 2").with_formula("c", "units")
    with pytest.raises(InputError, match="“b” is computed from “a”"):
        table.without_column(8)
    assert table.without_column(9).names[-2:] == ["a", "c"]
    assert last(table.without_column(9)).tolist() == UNITS.tolist()


@pytest.mark.parametrize(
    "condition",
    [
        Ticks("city", ('El "P"',)),
        Ticks("city", ("Waco", ""), False),
        Ticks("units", ("-3", "2")),
        Ticks("Sale Price", ("",), False),
        Ticks("Sale Price", ("10",), False),
        Between("Sale Price", "-1.5", "1e+30"),
        Between("when", high="2005-06"),
        Between("units", "0"),
    ],
)
def test_ticks_and_ranges_are_known_again_from_their_formulas(table, condition):
    formula = condition.formula(table.columns[table.find(condition.column)])
    assert recognised(formula, table.names) == condition
    assert table.filtered([formula]).count_shown


@pytest.mark.parametrize("downwards", [False, True])
@pytest.mark.parametrize("name", ["city", "Sale Price", "when"])
def test_rows_are_sorted_as_pandas_sorts_them(table, name, downwards):
    expected = FRAME[UNITS != 4].sort_values(name, ascending=not downwards, kind="stable").index
    assert rows_in_order(table.filtered(["units != 4"]), (table.find(name), downwards)).tolist() == [
        *expected
    ]


@pytest.mark.parametrize(
    ("text", "places", "columns"), [("wac", [0, 3], [0, 0]), ("50", [4], [1]), ("2005", [1, 2], [4, 4])]
)
def test_a_value_is_found(table, text, places, columns):
    assert [each.tolist() for each in cells_with(table, None, text)] == [places, columns]
