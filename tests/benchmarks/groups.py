"""Groups: how often their bands hold the truth in simulations, and their speed."""

import numpy as np
from sklearn.linear_model import BayesianRidge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer

import blr_gui
from tests.benchmarks.desk import desk, slider_frame
from tests.benchmarks.harness import compare, side_by_side, verdict
from tests.projects import DEVIATIONS, grouped_project, subjects

SEEDS, ROWS = 150, 100
FEATURES = {"polynomial:3": PolynomialFeatures(3), "spline:10": SplineTransformer(8)}


def coverage(count, deviation, seed):
    """Of the typical curve, a new subject's point, one subject's curve and the difference of two."""
    x, y, group, curves = subjects(count, deviation, seed)
    fit, at = blr_gui.fit(x, y, group=group), np.linspace(0, 10, 21)
    typical, new, first, second = (curves[key](at) for key in ("typical", "new", 0, 1))
    whole, own, difference = (
        fit.predict(at, 0.95),
        fit.groups[0].predict(at, 0.95),
        fit.difference(0, 1, at, 0.95),
    )
    new = new + np.random.default_rng(seed).normal(0, 0.3, len(at))
    bands = (
        (whole.curve_lower, typical, whole.curve_upper),
        (whole.lower, new, whole.upper),
        (own.curve_lower, first, own.curve_upper),
        (difference.lower, first - second, difference.upper),
    )
    return [100 * np.mean((lower <= truth) & (truth <= upper)) for lower, truth, upper in bands]


def covers_shift(shift, seed):
    """Each group has 8 points with noise of sd 0.3, so the difference of two means has an sd of 0.15."""
    x, group = np.tile(np.linspace(0, 1, 8), 20), np.arange(20).repeat(8)
    y = np.random.default_rng(seed).normal(x + shift * (group == 0), 0.3)
    band = blr_gui.fit(x, y, group=group).difference(0, 1, 0.5, 0.95)
    return band.lower.item() < shift < band.upper.item()


def many(count):
    random = np.random.default_rng(0)
    x, group = random.uniform(0, 10, (count, ROWS)), np.arange(count).repeat(ROWS)
    level, slope = random.normal(size=(2, count, 1))
    return x, np.sin(x / 2) + level + 0.1 * slope * x + random.normal(0, 0.3, x.shape), group


def fit_all(basis, x, y, group):
    """With each group's own posterior, which is otherwise worked out only when it is wanted."""
    return [*blr_gui.fit(x.ravel(), y.ravel(), group=group, basis=basis).groups.values()]


def time_many(basis, features):
    def loop(x, y, _):
        return [
            make_pipeline(features, BayesianRidge()).fit(*own) for own in zip(x[:, :, None], y, strict=True)
        ]

    thousand, more = many(1000), many(8000)
    ours, peer = side_by_side(lambda: fit_all(basis, *thousand), lambda: loop(*thousand), 3)
    compare(f"1,000 groups, {basis}, beside a loop of BayesianRidge", ours, peer, 0.5)
    larger, ours = side_by_side(lambda: fit_all(basis, *more), lambda: fit_all(basis, *thousand), 3)
    compare("8,000 groups, beside 8 times our 1,000", larger, 8 * ours, 1.2)


def run():
    for deviation in DEVIATIONS:
        for count in (5, 10):
            typical, *others = np.mean([coverage(count, deviation, seed) for seed in range(SEEDS)], axis=0)
            name = "{} subjects, {} (new {:.0f}, own {:.0f}, difference {:.0f})".format(
                count, deviation, *others
            )
            verdict(name, f"{typical:.1f}", "90–98", 90 <= typical <= 98)
    for shift in (0.6, 1, 3):
        covered = 100 * np.mean([covers_shift(shift, seed) for seed in range(SEEDS)])
        compare(f"One of 20 like groups is shifted by {shift}: coverage of that", covered, 95, unit="%")
    for basis, features in FEATURES.items():
        time_many(basis, features)
    with desk() as robot:

        def frame(count, layout, slider):
            x, y, group = many(count)
            project = grouped_project(x.ravel(), y.ravel(), group).with_display(layout=layout)
            robot.load(project if count > 1 else project.with_groups(None))
            return slider_frame(robot, getattr(robot.sidebar.precisions, slider).slider)

        for layout in ("overlaid", "panels"):
            for slider in ("alpha", "beta"):
                ten, one = np.median(
                    [[frame(count, layout, slider) for count in (10, 1)] for _ in range(5)], axis=0
                )
                compare(f"Ten groups, {layout}: {slider} slider, beside one curve", ten, one, 3)
