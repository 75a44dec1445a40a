"""Every feature through every door, at three sizes; and the frame time with each panel open."""

import contextlib
import io
import statistics
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import blr_gui
from blr_gui import cli
from blr_gui.io.export.formats import FORMATS
from blr_gui.io.opening.arguments import apply_to_table
from blr_gui.ui.app import parser
from blr_gui.ui.drawer.drawer import PANELS
from tests.benchmarks.desk import curve, desk, slider_frame
from tests.benchmarks.harness import compare, seconds
from tests.projects import project_of

UNGROUPED = [key for key in PANELS if key != "groups"]
SIZES = (100, 10_000, 1_000_000)
BASES = (
    "auto",
    "polynomial:5",
    "gaussian:12",
    "sigmoid:12",
    "fourier:4:7",
    "spline:20",
    "polynomial:1+drift",
)
MODELS = {basis: (["x"], "y", basis, None) for basis in BASES} | {
    "varying noise": (["x"], "uneven", "auto", None),
    "dates with a season": (["date"], "seasonal", "auto", None),
    "three predictors": (["x", "b", "kind"], "y", "auto", None),
    "three groups": (["x"], "y", "auto", "kind"),
}


def table(count):
    random, (x, y), steps = np.random.default_rng(1), curve(count), np.linspace(0, 8, count)
    return pd.DataFrame(
        {
            "x": x,
            "y": y,
            "uneven": np.sin(x) + random.normal(0, 0.05 + 0.1 * x),
            "decay": 1 + 3 * np.exp(-x / 2) + random.normal(0, 0.1, count),
            "b": random.random(count),
            "kind": random.choice(["p", "q", "r"], count),
            "date": (pd.Timestamp("2010-01-01") + pd.to_timedelta(steps * 365.25, "D")).round("s"),
            "seasonal": steps + np.sin(2 * np.pi * steps) + random.normal(0, 0.3, count),
        }
    )


def command(*words):
    with (
        contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        assert cli.main(list(map(str, words))) == 0


def jobs(robot, folder, count):
    """(name, work) for one size. The window and the command line read the file; the API has it in memory."""
    data, path, window = table(count), folder / "table.csv", robot.window
    data.round(dict.fromkeys(("x", "y", "uneven", "decay", "b", "seasonal"), 6)).to_csv(path, index=False)

    def settled(work):
        return lambda: (work(), robot.settle())

    for name, (x, y, basis, group) in reversed(MODELS.items()):
        options = [*(word for column in x for word in ("--x", column)), "--y", y, "--basis", basis]
        options += ["--group", group] if group else []
        adjust = partial(apply_to_table, args=parser().parse_args(options))
        yield f"fit {name}: API", partial(blr_gui.fit, data[x], data[y], basis=basis, group=data.get(group))
        yield f"fit {name}: command line", partial(command, "fit", path, *options)
        yield f"fit {name}: window", settled(partial(window.files.open, path, adjust=adjust, ask=False))
    fit, project = blr_gui.fit(data.x, data.y), folder / "project.blr"
    yield "predict every row: API", partial(fit.predict, data.x)
    for key in UNGROUPED:
        yield f"panel {key}: window", partial(robot.panel, key)
    window.drawer.open(None)
    yield "save project: window", settled(partial(window.files.write, project))
    yield "open project: window", settled(partial(window.files.open, project))
    for each in (each for each in FORMATS if each.groups != "needed"):
        target, name = folder / f"export{each.suffix}", f"export {each.suffix} {each.content or ''}".strip()
        out = ["--report" if each.content == "report" else "--out", target]
        out += ["--content", each.content] if each.suffix == ".csv" else []
        yield f"{name}: API", partial(fit.export, target, each.content)
        yield (
            f"{name}: command line",
            partial(command, "fit", project, *out),
        )
        yield f"{name}: window", settled(partial(window.exports.export, target, each.content))
    yield "predict every row: command line", partial(command, "predict", folder / "export.json", path)
    yield from questions(robot, data, path, project)


def questions(robot, data, path, project):
    """Those of the window are its panels. Each check has a fit of its own, which has remembered nothing."""
    posterior, readings = project.with_name("export.json"), np.linspace(0.9, 1.1, 1000)
    yield "1,000 readings: API", partial(blr_gui.load(posterior).invert, readings)
    yield "1,000 readings: command line", partial(command, "invert", posterior, *readings)
    for name, *words in (
        ("accuracy", "--accuracy"),
        ("compare", "--compare"),
        ("backtest", "--backtest", "20%"),
    ):
        yield f"{name}: API", getattr(blr_gui.fit(data.x, data.y), name)
        yield f"{name}: command line", partial(command, "fit", project, *words)

    series = blr_gui.fit(data.date, data.seasonal)
    series.export(posterior)
    yield "forecast 1,000 steps: API", partial(series.forecast, 1000)
    yield "forecast 1,000 steps: command line", partial(command, "predict", posterior, "--steps", 1000)

    options = ["--x", "x", "--y", "decay", "--equation", "exponential-decay"]
    adjust = partial(apply_to_table, args=parser().parse_args(options))
    yield "fit an equation: API", partial(blr_gui.fit, data.x, data.decay, equation=options[-1])
    yield "fit an equation: command line", partial(command, "fit", path, *options)
    yield (
        "fit an equation: window",
        lambda: (robot.window.files.open(path, adjust=adjust, ask=False), robot.settle()),
    )


def run():
    with desk() as robot, tempfile.TemporaryDirectory() as folder:
        times = {}
        for count in (SIZES[0], *SIZES):  # the first round pays for the imports
            for name, work in jobs(robot, Path(folder), count):
                times.setdefault(name, {})[count] = seconds(work, 1)
        print(f"{'Milliseconds at this many rows':45}", *(f"{count:10,}" for count in SIZES))
        for name, each in times.items():
            print(f"{name:45}", *(f"{1e3 * each[count]:10.0f}" for count in SIZES))
        for count in (SIZES[0], SIZES[-1]):
            robot.window.drawer.open(None)
            robot.load(project_of(*curve(count)))
            frame = partial(
                slider_frame,
                robot,
                robot.sidebar.precisions.alpha.slider,
                average=statistics.mean,
                pause=1 / 70,
            )
            for key in UNGROUPED:
                robot.window.drawer.open(None)
                closed = frame()
                robot.panel(key)
                compare(f"{count:,} rows: mean frame with the {key} panel, beside none", frame(), closed, 2)
