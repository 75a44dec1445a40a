"""Reading 2 million rows with no options, beside pandas.read_csv told the right settings."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from blr_gui.io.tables.reader import read
from tests.benchmarks.harness import compare, side_by_side

ROWS = 2_000_000
EUROPEAN = {"sep": ";", "decimal": ","}
CASES = {
    "clean": {},
    "European": EUROPEAN,
    "clean, with dates": {"date_format": "%Y-%m-%d %H:%M:%S"},
    "European, with dates": EUROPEAN | {"date_format": "%d.%m.%Y %H:%M:%S"},
    "American, with dates": {"date_format": "%m/%d/%Y %I:%M %p"},
}


def write_table(path, settings, rows=ROWS):
    random = np.random.default_rng(0)
    dated = "date_format" in settings
    x = pd.date_range("2020-01-01", periods=rows, freq="min") if dated else np.arange(rows) / 100
    y, z = random.normal(100, 30, (2, rows)).round(5)
    pd.DataFrame({"x": x, "y": y, "z": z}).to_csv(path, index=False, **settings)


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, settings in CASES.items():
            write_table(path, settings)
            dates = ["x"] if "date_format" in settings else None
            ours, peer = partial(read, path), partial(pd.read_csv, path, parse_dates=dates, **settings)
            pd.testing.assert_frame_equal(ours().frame, peer())
            compare(
                f"Read 2M rows, {name} / pandas.read_csv",
                *side_by_side(ours, peer, 3 if dates else 15),
                at_most=0.25 if dates else 1.2,
            )
