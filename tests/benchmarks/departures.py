"""Simulations of correlated errors and of outliers, and what looking for them costs on clean data."""

import numpy as np

import blr_gui
from tests.benchmarks.harness import compare, verdict
from tests.projects import trend

AT = np.linspace(0.02, 0.98, 50)
TRUTHS = {
    "line": lambda x: 2 * x,
    "parabola": lambda x: 3 + 2 * x**2,
    "sine": lambda x: np.sin(2 * np.pi * x),
    "steep rise": lambda x: np.tanh(12 * x - 6),
}
TEXTBOOK = {"response": "number", "warp": False, "features": False, "robust": False, "correlated": False}


def correlated():
    for count in (30, 100):
        for memory in (0, 0.3, 0.5, 0.8):
            rng, slopes, curves = np.random.default_rng(1), [], []
            for repeat in range(1000):
                x, y = trend(count, memory, rng)
                slope = blr_gui.fit(x, y, basis="polynomial:1").coefficients(0.95).iloc[1]
                slopes.append(100 * (slope.lower < 3 / count < slope.upper))
                if repeat < 200:
                    band, line = blr_gui.fit(x, y).predict(x, 0.95), 3 * x / count
                    curves.append(100 * np.mean((band["curve_lower"] < line) & (line < band["curve_upper"])))
            name, slope, curve = (
                f"{count} points, errors correlated {memory}",
                np.mean(slopes),
                np.mean(curves),
            )
            verdict(f"{name}: a line's slope is covered", f"{slope:.1f}", "90–98", 90 <= slope <= 98)
            verdict(f"{name}: the automatic inner band", f"{curve:.1f}", "≥ 85", curve >= 85)


def error_and_width(truth, x, y, **options):
    band = blr_gui.fit(x, y, **options).predict(AT)
    return np.sqrt(np.mean((band["mean"] - truth(AT)) ** 2)), np.mean(
        band["curve_upper"] - band["curve_lower"]
    )


def outliers():
    """7% of the points are 10 to 40 sigmas off, two in three of them upwards."""
    for count, repeats in ((20, 40), (50, 20), (200, 10), (10_000, 4), (1_000_000, 1)):
        rng, wild, ratios = np.random.default_rng(count), int(0.07 * count), []
        for truth in TRUTHS.values():
            errors = []
            for _ in range(repeats):
                x = rng.uniform(0, 1, count)
                y = truth(x) + rng.normal(0, 0.3, count)
                off = np.pad(rng.uniform(3, 12, wild) * rng.choice([-1, 1, 1], wild), (0, count - wild))
                errors.append([error_and_width(truth, x, each)[0] for each in (y + off, y)])
            ratios.append(np.divide(*np.mean(errors, axis=0)))
        compare(f"{count:,} rows: error with outliers over that without", np.mean(ratios), 1, 1.25, unit="")


def clean():
    """Beside the same search with every departure switched off."""
    for count, even in ((12, False), (30, False), (100, False), (30, True), (100, True)):
        rng, ratios = np.random.default_rng(count), []
        for truth in TRUTHS.values():
            pairs = []
            for _ in range(60):
                x = np.linspace(0, 1, count) if even else rng.uniform(0, 1, count)
                y = truth(x) + rng.normal(0, 0.3, count)
                pairs.append([error_and_width(truth, x, y, **options) for options in ({}, TEXTBOOK)])
            ratios.append(np.divide(*np.mean(pairs, axis=0)))
        for what, ratio in zip(("error", "inner band"), np.mean(ratios, axis=0), strict=True):
            compare(f"Clean, {count} {'even' if even else 'random'} x: {what}", ratio, 1, 1.05, unit="")


def run():
    correlated()
    outliers()
    clean()
