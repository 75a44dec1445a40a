"""From one million rows to ten: time and peak memory."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import blr_gui
from tests.benchmarks.desk import curve
from tests.benchmarks.harness import compare, seconds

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
