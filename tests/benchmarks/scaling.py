"""From one million rows to ten: time, peak memory, and the longest that the window stalls."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

import blr_gui
from blr_gui.ui.state import edits
from tests.benchmarks.desk import curve, desk, longest_stall
from tests.benchmarks.harness import compare, seconds

FRAME = 1 / 60
MEGABYTE = 1e6

# The kernel's high-water mark of the process's own memory; Linux only.
PEAK = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
DOORS = {
    "API": "import blr_gui; t = blr_gui.read_table(path); blr_gui.fit(t.x, t.y).notices",
    "command line": "from blr_gui.cli import main; main(['fit', str(path)])",
    "window": "from tests.benchmarks.desk import desk\nwith desk() as robot: robot.open(path)",
}


WIDER = {  # the bytes in the columns, and the work
    "1M × 10": (88e6, "x = r.random((10**6, 10)); blr_gui.fit(x, np.sin(3 * x[:, 0]) + r.random(10**6))"),
    "10M in 100 groups": (
        240e6,
        "x, g = r.random(10**7), r.integers(100, size=10**7)\n"
        "[*blr_gui.fit(x, r.normal(x * g / 50), group=g).groups.values()]",
    ),
}


def peak_memory(code, path):
    command = [
        sys.executable,
        "-c",
        f"import pathlib, sys; path = pathlib.Path(sys.argv[1])\n{code}\n{PEAK}",
        str(path),
    ]
    return int(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()[-1]) * 1024


def stalls(path):
    with desk() as robot:
        window, session = robot.window, robot.session

        steps = {
            "open the CSV, fit and draw": partial(window.files.open, path),
            "show the table": partial(window.drawer.open, "data"),
            "exclude a point": partial(edits.exclude, session, np.array([5_000_000])),
            "delete a point": partial(edits.delete, session, np.array([77])),
            "undo": session.history.undo,
            "box-select half": lambda: robot.drag(
                (0, 3), (5, -2), modifier=Qt.KeyboardModifier.ShiftModifier
            ),
            "exclude them": lambda: edits.exclude(session, session.selection),
            "save": partial(window.files.write, path.with_suffix(".blr")),
            "open the project": partial(window.files.open, path.with_suffix(".blr")),
            "export a picture": partial(window.exports.export, path.with_suffix(".png")),
            "export the report": partial(window.exports.export, path.with_suffix(".html")),
        }
        for name, step in steps.items():
            stall, whole = longest_stall(robot, step)
            compare(f"10M rows, {name} ({whole:.2f} s): stall, beside 1/60 s", stall, FRAME, 6)


def run():
    small, large = curve(1_000_000), curve(10_000_000)
    for basis in ("spline:30", "auto"):
        times = [seconds(partial(blr_gui.fit, *data, basis=basis)) for data in (large, small)]
        compare(f"Fit of 10M rows, {basis}, beside 1M", *times, 12)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.csv"
        pd.DataFrame({"x": large[0].round(7), "y": large[1].round(5)}).to_csv(path, index=False)
        for door, code in DOORS.items() if sys.platform == "linux" else ():
            allowed = 300 + 4 * 16 * 10
            compare(
                f"Peak memory, 10M rows, {door}, beside 300 MB + 4 × columns",
                peak_memory(code, path) / MEGABYTE,
                allowed,
                1,
                "MB",
            )
        for name, (size, code) in WIDER.items() if sys.platform == "linux" else ():
            peak = peak_memory(f"import blr_gui, numpy as np; r = np.random.default_rng(0)\n{code}", path)
            compare(
                f"Peak memory, {name}, API, likewise", peak / MEGABYTE, 300 + 4 * size / MEGABYTE, 1, "MB"
            )
        stalls(path)
