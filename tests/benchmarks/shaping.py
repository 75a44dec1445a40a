"""Computed columns and filters on ten million rows, beside numpy and pandas on whole columns."""

from functools import partial

import numpy as np
import pandas as pd

from blr_gui.data.axis import Axis
from blr_gui.data.browsing import rows_in_order
from blr_gui.data.table import Table
from tests.benchmarks.harness import compare, side_by_side

ROWS = 10_000_000


def run():
    random = np.random.default_rng(0)
    a, b = random.uniform(1, 9, (2, ROWS))
    city, year, month = (
        random.integers(*ends, size=ROWS).astype(float) for ends in ((46,), (2000, 2020), (1, 13))
    )
    axes = [Axis("city", "text", tuple(f"c{k}" for k in range(46))), *map(Axis, ("a", "b", "year", "month"))]
    table = Table.of(axes, [city, a, b, year, month])
    for formula, peer in {
        "a / b": lambda: a / b,
        "ln(a) - 1 / (b + 273.15)": lambda: np.log(a) - 1 / (b + 273.15),
        "if(a > b, a, 0)": lambda: np.where(a > b, a, 0),
        "date(year, month)": lambda: (12 * year + month - 23641).astype(int).astype("M8[M]").astype("M8[D]"),
    }.items():
        ours = partial(table.with_formula, "new", formula)
        np.testing.assert_array_equal(ours().column(-1), peer().astype(float))
        compare(f"Compute {formula}, 10M rows / numpy", *side_by_side(ours, peer, 7), at_most=1.25)
    ours = partial(table.filtered, ['city == "c7" and year >= 2005'])
    timings = side_by_side(ours, lambda: (city == 7) & (year >= 2005), 7)
    compare("Filter 10M rows / numpy", *timings, at_most=1.25)
    timings = side_by_side(
        partial(rows_in_order, table, (1, False)), partial(pd.Series(a).sort_values, kind="stable"), 2
    )
    compare("Sort 10M rows / pandas", *timings, at_most=1.25)
