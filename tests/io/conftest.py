"""Fits of every kind, for the formats that must reproduce them."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pytest

import blr_gui
from blr_gui.model.spec import BASES

AWKWARD = ["=1+1", "a<b and <i>c", 'say """hi""",\n\'ok\' \\ {0} µ', "<r>x</r>"]
SPECS = {name: name for name in BASES if name not in ("category", "blank", "unwarped", "root")}
SPECS |= {"drift": "drift:12", "level": "level:12", "momentum": "momentum:12:3", "walk": "walk:1"}
NAMES = [*SPECS, "varying", "dates", "old_dates", "timestamps", "logs", "no_intercept", "textbook", "flat"]
NAMES += ["errors", "category", "several", "empty", "constant"]
AUTOMATIC = [
    "warped",
    "proportional",
    "positive",
    "floored",
    "percent",
    "count",
    "binary",
    "wild",
    "correlated",
    "sharp",
    "zeros",
    "series",
    "table",
    "groups",
    "counted_groups",
    "member",
]
EQUATIONS = ["dose", "logged_formula", "dated_decay", "sharing"]
NAMES += AUTOMATIC + EQUATIONS


class Case(NamedTuple):
    fit: blr_gui.Result
    x: Any  # where to predict, within the data and beyond


def automatic_case(name):
    """Each leads the search to a choice of its own."""
    rng = np.random.default_rng(2)
    x, noise, at = np.linspace(0, 9, 90), rng.normal(size=90), np.array([0, 0.1, 3.3, 4.45, 9, 11.5, 30])
    if name == "warped":
        x = np.exp(x - 6)
        return Case(blr_gui.fit(x, np.log(x) + 0.1 * noise), at)
    if name == "series":
        months = pd.date_range("2020", periods=30, freq="QE").to_numpy()
        y = (9 + x[:20] + np.arange(20) % 4 + 0.1 * noise[:20]) ** 2
        return Case(blr_gui.fit(months[:20], y, step_at="2022-03-31"), months[[0, 7, 8, 19, 20, 29]])
    if name == "table":
        frame = pd.DataFrame(
            {"u": rng.lognormal(size=300), "v": rng.normal(size=300), "w": rng.uniform(size=300)}
        )
        frame["kind"], sd = rng.choice(["a", "b", "c", None], 300), 0.03 * np.exp(2.5 * frame.w)
        y = np.log(frame.u) * (1 + (frame.kind == "a")) + frame.v * frame.w + sd * rng.normal(size=300)
        frame.loc[::9, ["u", "w"]] = np.nan
        fit = blr_gui.fit(frame, y, noise="varying")
        assert (fit.posterior.model.stretched, len(fit.interactions) > 1) == ([0], True)
        return Case(fit, frame[8:20].fillna({"kind": "(blank)"}).reset_index(drop=True))
    if name in ("groups", "counted_groups", "member"):
        codes = np.arange(90) % (5 if name == "counted_groups" else 4)
        y = (
            rng.poisson(np.exp(x / 4 + codes / 2))
            if name[0] == "c"
            else np.sin(x) + codes * x / 4 - 3 + noise / 5
        )
        fit = blr_gui.fit(x, y, group=pd.Series(np.take([*AWKWARD, "fifth"], codes), name=AWKWARD[1]))
        return Case(fit.groups[AWKWARD[2]] if name == "member" else fit, at)
    if name == "proportional":
        return Case(blr_gui.fit(np.exp(x), np.exp(x) * (2 + 0.1 * noise), response="number"), at)
    y, options = {
        "positive": ((0.3 + x + 0.3 * noise) ** 2, {}),
        "floored": (np.abs(np.maximum(x - 4, 0) + 0.5 + 0.45 * noise.clip(-1.1, 1.1)), {}),
        "percent": (100 * np.sin((x / 6 + 0.05 * noise).clip(0, 1.57)) ** 2, {"response": "proportion"}),
        "count": (rng.negative_binomial(4, 4 / (4 + np.exp(x / 2.5))), {}),
        "binary": (np.where(x + 2 * noise > 4, "yes", "no"), {}),
        "wild": (x**2 - 30 + noise + 90 * (np.arange(90) == 40), {}),
        "correlated": (x - 5 + np.convolve(noise, np.ones(5), "same"), {"basis": "polynomial:1"}),
        "sharp": (0.1 * noise + 3 * (x > 7) + 5 * np.exp(-30 * (x - 4.4) ** 2), {}),
        "zeros": (np.round(x * np.exp(0.2 * noise), 1), {"log_x": True, "log_y": True}),
    }[name]
    return Case(blr_gui.fit(x, y, **options), at)


def equation_case(name):
    rng, x = np.random.default_rng(3), np.tile([0, 0.1, 0.3, 1, 3, 10], 2)
    y, at = 3 - 2 * x / (1 + x) + rng.normal(0, 0.05, 12), np.array([0, 0.01, 0.7, 10, 30])
    if name == "dated_decay":
        x, at = (np.datetime64("2020-01-01") + (100 * each).astype("timedelta64[D]") for each in (x, at))
    options = {
        "dose": {"equation": "dose-response", "log_x": True},
        "logged_formula": {"equation": "np + lambda / (1 + (x / α)^p1)", "log_y": True, "fixed": {"p1": 1}},
        "dated_decay": {"equation": "exponential-decay", "bounds": {"plateau": (1.2, None)}},
        "sharing": {"equation": "dose-response", "group": np.repeat([1, 2], 6), "shared": ["top", "hill"]},
    }
    return Case(blr_gui.fit(x, y, **options[name]), at)


def make_case(name):
    if name in EQUATIONS:
        return equation_case(name)
    if name in AUTOMATIC:
        return automatic_case(name)
    rng = np.random.default_rng(1)
    x = np.sort(rng.uniform(1, 9, 60))
    y, at = 5 + np.sin(x) + rng.normal(size=60) * 0.03 * x, np.array([0.4, x[0], 3.3, 7, x[-1], 11.5])
    if name in SPECS and BASES[name].dated:
        when, at = (np.datetime64("2019-12-30") + (each * 2000).astype("timedelta64[h]") for each in (x, at))
        return Case(blr_gui.fit(when, y, basis=name, noise="constant"), at)
    if name in SPECS:
        return Case(blr_gui.fit(x, y, basis=SPECS[name], noise="constant"), at)
    if name in ("dates", "old_dates"):
        start = np.datetime64("2020-01-01T06:00" if name == "dates" else "1860-01-01T06:00", "s")
        when, at = (start + (each * 200).astype("timedelta64[D]") for each in (x, at))
        return Case(blr_gui.fit(when, y, basis="polynomial:2+fourier:2:1y+drift:8", noise="varying"), at)
    if name == "timestamps":
        return Case(blr_gui.fit(1.7e9 + x, y, basis="polynomial:3+gaussian:4"), 1.7e9 + at)
    if name in ("category", "several"):
        group = pd.Series(rng.choice([*AWKWARD, "a*", "A*"], 60), name=AWKWARD[0])
        if name == "category":
            return Case(
                blr_gui.fit(group, pd.Series(y, name=AWKWARD[2])), np.array([*AWKWARD[:3], "a*", "A*"])
            )
        frame = pd.DataFrame(
            {AWKWARD[2]: x, AWKWARD[0]: group, "day": pd.date_range("2021-01-01", periods=60)}
        )
        bases = ["spline:6", "auto", "polynomial:1"]
        fit = blr_gui.fit(frame, pd.Series(y, name=AWKWARD[1]), basis=bases, log_x=True)
        return Case(fit, frame[frame[AWKWARD[0]] != AWKWARD[3]][:6].reset_index(drop=True))
    if name == "empty":
        return Case(blr_gui.fit([], []), at)
    options = {
        "varying": {"basis": "spline:8", "noise": "varying"},
        "logs": {"basis": "polynomial:3", "log_x": True, "log_y": True, "noise": "varying"},
        "no_intercept": {"basis": "polynomial:3", "intercept": False},
        "textbook": {"basis": "polynomial:2", "alpha": 0.1, "beta": 25, "standardize": False},
        "flat": {"basis": "polynomial:1", "alpha": 0},
        "errors": {"basis": "sigmoid:5:0.7", "y_error": 0.03 * x},
        "constant": {"basis": "polynomial:0"},
    }
    return Case(blr_gui.fit(x, y, **options[name]), at)


@pytest.fixture(scope="session")
def cases():
    return {name: make_case(name) for name in NAMES}


@pytest.fixture(params=NAMES)
def case_name(request):
    return request.param


@pytest.fixture
def case(cases, case_name):
    return cases[case_name]


@pytest.fixture
def line():
    """Least squares through five points: y = 0.04 + x, and the slope's 95% interval is 0.8441 to 1.1559."""
    return blr_gui.fit([1, 2, 3, 4, 5], [1.1, 1.9, 3.2, 3.9, 5.1], basis="polynomial:1", alpha=0)
