"""Answers in bulk: x from many y, and predictions written for many rows."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import blr_gui
from tests.benchmarks.desk import curve
from tests.benchmarks.features import command
from tests.benchmarks.harness import compare, side_by_side


def inverting():
    random = np.random.default_rng(0)
    x, many = random.uniform(0, 10, 200), random.uniform(0, 10, 1_000_000)
    rising = 1 + 8 * x / (2 + x) + random.normal(0, 0.1, len(x))
    for name, y, options in (
        ("a straight line", rising, {"basis": "polynomial:1"}),
        ("an automatic curve", rising, {}),
        ("a wave", np.sin(x) + random.normal(0, 0.1, len(x)), {}),
        ("an equation", rising, {"equation": "dose-response"}),
    ):
        fit = blr_gui.fit(x, y, **options)
        readings = fit.predict(many[:5000])["mean"].to_numpy()
        times = side_by_side(partial(fit.invert, readings), partial(fit.predict, many), 3)
        compare(f"invert of 5,000, {name}, beside predict of a million", *times, 3)


def predicting(folder):
    x, y = curve(1_000_000)
    pd.DataFrame({"x": x.round(6)}).to_csv(asked := folder / "asked.csv", index=False)
    (fit := blr_gui.fit(x[:500], y[:500])).export(posterior := folder / "posterior.json")
    table = fit.predict(x.round(6)).assign(x=x.round(6))
    times = side_by_side(
        partial(command, "predict", posterior, asked),
        partial(table.to_csv, folder / "out.csv", index=False),
        1,
    )
    compare("blr predict of a million rows, beside pandas writing that table", *times, 0.5)


def run():
    inverting()
    with tempfile.TemporaryDirectory() as folder:
        predicting(Path(folder))
