"""Equations: NIST's problems with no start, the coverage of intervals, and speed beside `curve_fit`."""

import statistics
from functools import partial

import numpy as np
from scipy.optimize import curve_fit

import blr_gui
from blr_gui.model.equation import Equation
from tests.assays import ASSAYS, coverage, decay, logistic, saturation
from tests.benchmarks.desk import desk, frame_time
from tests.benchmarks.harness import SHARED, compare, seconds, side_by_side, verdict
from tests.nist import nonlinear_digits, nonlinear_problem, nonlinear_problems
from tests.projects import project_of

RUNS = 500


def peak(x, baseline, height, place, width):
    return baseline + height * np.exp(-4 * np.log(2) * ((x - place) / width) ** 2)


CURVES = {
    "dose-response": (logistic, (0.1, 1.1, 3, 1.2)),
    "michaelis-menten": (saturation, (1, 2)),
    "exponential-decay": (decay, (0.2, 1, 0.5)),
    "gaussian-peak": (peak, (0.1, 1, 4, 2)),
}


def points(equation, count):
    (curve, truth), rng = CURVES[equation], np.random.default_rng(0)
    x = rng.uniform(0, 10, count)
    return x, curve(x, *truth) + rng.normal(0, 0.05, count)


def nist():
    folder, times, digits = SHARED / "nist-nonlinear", [], []
    for name, formula in nonlinear_problems(folder).items():
        x, y, *certified = nonlinear_problem(folder / f"{name}.dat")
        fit = partial(blr_gui.fit, x, y, equation=formula, alpha=0)
        times.append(seconds(fit))
        digits.append(nonlinear_digits(fit(), x, y, *certified))
    for what, least, target in zip(
        ("squares", "estimates", "errors"), np.min(digits, 0), (6, 6, 3), strict=True
    ):
        verdict(f"NIST: fewest right digits in the {what}", f"{least:.1f}", f"≥ {target}", least >= target)
    for what, spent, target in (("median", statistics.median(times), 0.25), ("longest", max(times), 3)):
        verdict(f"NIST: {what} time", f"{spent:.3f} s", f"≤ {target} s", spent <= target)


def many_rows():
    for equation, (curve, truth) in CURVES.items():
        for count, target in ((100_000, 3), (1_000_000, None)):
            x, y = points(equation, count)

            def ours(x=x, y=y, equation=equation):
                return blr_gui.fit(x, y, equation=equation).parameters()

            times = side_by_side(ours, partial(curve_fit, curve, x, y, truth))
            compare(f"{equation}, {count:,} rows; curve_fit from the truth", *times, target)


def drags():
    with desk() as robot:
        for equation in ("dose-response", "gaussian-peak"):
            x, y = points(equation, 50)
            robot.load(project_of(x, y).with_equation(Equation(equation)))
            robot.press("Draw")
            before = robot.session.project
            spent = frame_time(robot, robot.canvas.viewport(), robot.pixel(x[0], y[0]))
            assert robot.session.project.table is not before.table
            verdict(f"Drag a point among 50, {equation}", f"{spent * 1e3:.1f} ms", "≤ 16 ms", spent <= 0.016)


def intervals():
    for quantity in ASSAYS:
        for count, noise in ((8, 0.03), (8, 0.08), (24, 0.08)):
            share = coverage(quantity, count, noise, RUNS)
            name = f"95% interval of {quantity}, {count} points, noise {noise:.0%}"
            verdict(name, f"{share:.1%}", "92–98%", 0.92 <= share <= 0.98)


def run():
    for part in ([nist] if SHARED.is_dir() else []) + [many_rows, drags, intervals]:
        part()
