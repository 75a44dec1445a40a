"""Simulated experiments whose true parameters are known."""

import numpy as np

import blr_gui


def logistic(x, bottom, top, middle, hill):
    return bottom + (top - bottom) * x**hill / (x**hill + middle**hill)


def saturation(x, most, half):
    return most * x / (half + x)


def decay(x, plateau, amplitude, rate):
    return plateau + amplitude * np.exp(-rate * x)


# The equation, the quantity, which is 1 in each; the x for a count of points; and the curve.
ASSAYS = {
    "EC50": (
        "dose-response",
        lambda n: np.r_[0, np.geomspace(0.03, 30, n - 1)],
        lambda x: logistic(x, 0.1, 1.1, 1, 1.2),
    ),
    "Km": ("michaelis-menten", lambda n: np.geomspace(0.15, 10, n), lambda x: saturation(x, 1, 1)),
    "half_life": ("exponential-decay", lambda n: np.linspace(0, 5, n), lambda x: decay(x, 0.2, 1, np.log(2))),
}


def coverage(quantity, count, noise, runs):
    """How often the 95% interval holds the truth, with new units of x and y in each run."""
    (equation, design, curve), rng, hits = ASSAYS[quantity], np.random.default_rng([count, runs]), 0
    for _ in range(runs):
        x, (unit, y_unit) = design(count), 10 ** rng.uniform(-9, 6, 2)
        fit = blr_gui.fit(x * unit, y_unit * (curve(x) + rng.normal(0, noise, count)), equation=equation)
        found = fit.parameters(0.95).loc[quantity]
        hits += found["lower"] <= unit <= found["upper"]
    return hits / runs
