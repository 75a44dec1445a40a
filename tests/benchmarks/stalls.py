"""The longest that the window stalls: at ten million rows, 2,000 weights, and millions of different texts."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from blr_gui.ui.state import edits
from tests.benchmarks.desk import curve, desk, longest_stall
from tests.benchmarks.harness import compare
from tests.projects import project_of

LONGEST = 0.1  # seconds


def saving_and_opening(window, path):
    return {
        "save": partial(window.files.write, path.with_suffix(".blr")),
        "open the project": partial(window.files.open, path.with_suffix(".blr")),
        "export a picture": partial(window.exports.export, path.with_suffix(".png")),
    }


def many_rows(robot, path):
    window, session, (x, y) = robot.window, robot.session, curve(10_000_000)
    pd.DataFrame({"x": x.round(7), "y": y.round(5)}).to_csv(path, index=False)
    return {
        "open the CSV, fit and draw": partial(window.files.open, path),
        "show the table": partial(window.drawer.open, "data"),
        "exclude a point": partial(edits.exclude, session, np.array([5_000_000])),
        "delete a point": partial(edits.delete, session, np.array([77])),
        "undo": session.history.undo,
        "box-select half": lambda: robot.drag((0, 3), (5, -2), modifier=Qt.KeyboardModifier.ShiftModifier),
        "exclude them": lambda: edits.exclude(session, session.selection),
        **saving_and_opening(window, path),
        "export the report": partial(window.exports.export, path.with_suffix(".html")),
    }


def many_weights(robot, path):
    project, slider = project_of(*curve(3000), "spline:1999"), robot.sidebar.precisions.alpha.slider
    return {
        "fit and draw": partial(robot.window.files.begin, project),
        "zoom": partial(robot.wheel, robot.canvas.rect().center(), 1),
        "move α": lambda: slider.setValue(slider.value() + 10),
        **saving_and_opening(robot.window, path),
    }


def many_texts(robot, path):
    x, y = curve(3_000_000)
    names = [f"row-{place:08x}" for place in np.random.default_rng(0).permutation(len(x))]
    pd.DataFrame({"name": names, "x": x.round(7), "y": y.round(5)}).to_csv(path, index=False)
    return {
        "open the CSV, fit and draw": partial(robot.window.files.open, path),
        "show the table": partial(robot.window.drawer.open, "data"),
        "delete a point": partial(edits.delete, robot.session, np.array([77])),
        **saving_and_opening(robot.window, path),
    }


CASES = {"10M rows": many_rows, "2,000 weights": many_weights, "3M texts": many_texts}


def run(cases=CASES):
    with desk() as robot, tempfile.TemporaryDirectory() as folder:
        for case in cases:
            robot.window.drawer.open(None)
            for name, step in CASES[case](robot, Path(folder) / "table.csv").items():
                stall, whole = longest_stall(robot, step)
                compare(f"{case}, {name} ({whole:.2f} s): stall, beside 0.1 s", stall, LONGEST, 1)
