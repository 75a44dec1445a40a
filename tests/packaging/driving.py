"""Use a built program from outside, as a person would: a command line, or keys sent to a real window."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import xlsxwriter

from blr_gui.io.export.formats import FORMATS
from blr_gui.io.opening.examples import EXAMPLES

ROOT = Path(__file__).parents[2]
PATIENCE = 120  # seconds; only a failure waits this long

X = np.arange(30.0)
Y = 3 + 2 * X + np.random.default_rng(0).normal(0, 0.1, len(X))
STARTS = {".json": b"{", ".npz": b"PK", ".xlsx": b"PK", ".png": b"\x89PNG", ".pdf": b"%PDF", ".svg": b"<?xml"}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def run_bare(folder, *command):
    """With an empty environment, but for the little without which Windows starts no program."""
    kept = ("SYSTEMROOT", "TEMP", "USERPROFILE") if sys.platform == "win32" else ()
    return run(*command, cwd=folder, env={name: os.environ[name] for name in kept})


def poll(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)


def japanese_csv(folder):
    path = folder / "測定.csv"
    rows = "".join(f"{x},{y},{x % 2}\r\n" for x, y in np.c_[X, Y])
    path.write_bytes(f"温度,抵抗値,試料\r\n{rows}".encode("cp932"))
    return path


def workbook(folder):
    path = folder / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["温度", *X])
        sheet.write_column("B1", ["抵抗値", *Y])
        sheet.write_column("C1", ["試料", *X % 2])
    return path


def check_command_line(blr, table):
    """`blr` reads the table, writes every format, and predicts the line that made the data."""
    assert run_bare(table.parent, blr, "read", table).splitlines()[0] == "温度,抵抗値,試料"
    check_fit(blr, table, [each for each in FORMATS if each.groups != "needed"])
    check_fit(blr, table, FORMATS, "--group", "試料")
    check_fit(blr, table, [each for each in FORMATS if each.suffix == ".json"], "--equation", "a + b * x^c")


def check_fit(blr, table, formats, *model):
    folder = table.parent
    outputs = [folder / f"{each.content or 'fit'}{each.suffix}" for each in formats]
    options = [f"--{'report' if path.stem == 'report' else 'out'}={path.name}" for path in outputs]
    options += [f"--content={each.content}" for each in formats if each.suffix == ".csv"]
    run_bare(folder, blr, "fit", table, "--x", "温度", "--y", "抵抗値", *model, *options)
    for path in outputs:
        content = path.read_bytes()
        assert len(content) > 50, path.name
        assert content.startswith(STARTS.get(path.suffix, b"")), path.name
    assert json.loads((folder / "fit.json").read_bytes())
    header, row = run_bare(folder, blr, "predict", "fit.json", "--at", "10").splitlines()
    assert abs(float(row.split(",")[header.split(",").index("mean")]) - 23) < 0.2
    header, row, *_ = run_bare(folder, blr, "invert", "fit.json", "23").splitlines()
    assert abs(float(row.split(",")[header.split(",").index("x")]) - 10) < 0.2


class Window:
    def __init__(self, process, display):
        self.process, self.display = process, display

    def title(self):
        assert self.process.poll() is None, f"the program ended with {self.process.returncode}"
        return self._xdotool("getactivewindow", "getwindowname")

    def open_example(self, name):
        downs = ["Down"] * list(EXAMPLES).index(name)

        def opened():
            self._xdotool("key", "Escape", "Escape", "alt+x", *downs, "Return")
            return self._soon(lambda: self.title() == f"{name} – BLR Explorer", 10)

        poll(opened, f"the example {name}")

    def quit(self):
        def ended():
            self._xdotool("key", "ctrl+q")
            return self._soon(lambda: self.process.poll() is not None, 3)

        poll(ended, "the program to end")

    def _xdotool(self, *arguments):
        environment = {"PATH": os.environ["PATH"], "DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, timeout=30)
        return done.stdout.decode(errors="replace").strip()

    @staticmethod
    def _soon(condition, seconds):
        deadline = time.monotonic() + seconds
        while not (met := condition()) and time.monotonic() < deadline:
            time.sleep(0.1)
        return met


@contextmanager
def window(program, display, home, *arguments):
    """Open the window, and at the end quit it and check that nothing went wrong. Its files go to `home`."""
    environment = {"DISPLAY": display, "XDG_DATA_HOME": str(home)}
    output, errors = home / "output.txt", home / "blr-explorer" / "errors.log"
    with output.open("wb") as file:
        process = subprocess.Popen([program, *arguments], cwd=home, env=environment, stdout=file, stderr=file)
    try:
        opened = Window(process, display)
        poll(lambda: opened.title().endswith("BLR Explorer"), "the window")
        yield opened
        opened.quit()
    finally:
        process.kill()
        process.wait()
        said = output.read_text(errors="replace")
        print(said, errors.read_text(errors="replace") if errors.exists() else "")
    assert process.returncode == 0
    assert not errors.exists()
    assert "Traceback" not in said
    assert "qt.svg" not in said  # a missing icon
