"""Fits through the API, beside scikit-learn with its feature step."""

import warnings
from functools import partial

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import BayesianRidge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, SplineTransformer

import blr_gui
from tests.benchmarks.desk import curve
from tests.benchmarks.harness import compare, seconds, side_by_side


def ridge(features, x, y):
    return make_pipeline(features, BayesianRidge()).fit(x.reshape(len(x), -1), y)


def bumps(x):
    return np.exp(-0.5 * ((x - np.linspace(0, 10, 30)) / (10 / 29)) ** 2)


def small():
    x, y = curve(50)

    def peer():
        powers = PolynomialFeatures(3, include_bias=False).fit_transform(x[:, None])
        BayesianRidge().fit(powers, y).predict(powers, return_std=True)

    ours = seconds(lambda: blr_gui.fit(x, y, basis="polynomial:3").predict(x), 300)
    compare("50 rows, cubic: fit and predict, beside BayesianRidge", ours, seconds(peer, 300), 1)
    plain = partial(blr_gui.fit, x, y, basis="polynomial:3", robust=False, correlated=False, noise="constant")
    ours = seconds(lambda: plain().predict(x), 300)
    compare("The same with the peer's model: no outliers, and plain noise", ours, seconds(peer, 300))
    kernel = kernels.ConstantKernel() * kernels.RBF() + kernels.WhiteKernel()
    process, even = GaussianProcessRegressor(kernel, normalize_y=True), np.linspace(0, 10, 200)
    samples = [curve(200, seed) for seed in range(5)]
    seasons = [(even, y - np.sin(x) - 0.1 * x + np.sin(3 * even)) for x, y in samples]
    for name, sets, target in (("automatic", samples, 0.5), ("a series with a season", seasons, None)):
        times = [
            side_by_side(partial(blr_gui.fit, x, y), partial(process.fit, x[:, None], y)) for x, y in sets
        ]
        compare(f"200 rows, {name}, beside a Gaussian process", *np.mean(times, axis=0), target)


def large():
    x, y = curve(1_000_000)
    for basis, features, target in (
        ("polynomial:9", PolynomialFeatures(9, include_bias=False), 1 / 5),
        ("gaussian:30", FunctionTransformer(bumps), 1 / 25),
        ("spline:30", SplineTransformer(28), 1 / 25),
    ):
        ours, peer = side_by_side(partial(blr_gui.fit, x, y, basis=basis), partial(ridge, features, x, y))
        compare(f"1,000,000 rows, {basis}, beside BayesianRidge", ours, peer, target)
    compare(
        "1,000,000 rows, automatic, beside its one spline", seconds(lambda: blr_gui.fit(x, y)), peer, 1 / 5
    )
    wild = 10 * (np.random.default_rng(1).random(len(x)) < 0.07)
    for name, each in (("7% outliers", y + wild), ("a step", y + 3 * (x > 4.3)), ("yes or no", y > 0.5)):
        compare(f"The same, with {name}", seconds(partial(blr_gui.fit, x, each), 1), peer)
    even = np.linspace(0, 10, len(x))
    y = y - np.sin(x) - 0.1 * x + np.sin(even)
    compare("The same, evenly spaced", seconds(lambda: blr_gui.fit(even, y)), peer, 1 / 5)


def wide():
    random = np.random.default_rng(0)
    x = random.random((100_000, 10))
    y = np.sin(3 * x).sum(axis=1) + random.normal(0, 0.3, len(x))
    peer = seconds(lambda: ridge(SplineTransformer(), x, y))
    ours = seconds(lambda: blr_gui.fit(x, y, basis="spline:7"))
    compare("10 predictors, 100,000 rows, splines, beside BayesianRidge", ours, peer, 0.5)


def run():
    warnings.simplefilter("ignore")
    small()
    large()
    wide()
