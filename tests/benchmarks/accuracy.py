"""Right digits, the coverage of the band, and cross-validated error beside scikit-learn."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel
from sklearn.linear_model import BayesianRidge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

import blr_gui
from tests.benchmarks.harness import SHARED, compare, verdict
from tests.nist import ONE_PREDICTOR, nist_digits
from tests.real import real_sets

TRUTHS = {
    "flat": lambda x, rng: 0 * x,
    "line": lambda x, rng: rng.normal(0, 2) * x,
    "cubic": lambda x, rng: np.polyval(rng.normal(size=4), x),
    "sine": lambda x, rng: np.sin(np.pi * x + rng.uniform(0, 2 * np.pi)),
    "step": lambda x, rng: np.tanh(6 * (x - rng.uniform(-0.5, 0.5))),
}
COUNTS = (3, 5, 10, 30, 100)
FOLDS = KFold(5, shuffle=True, random_state=0)
MOST_ROWS = 400  # the Gaussian process costs the cube of this


def run():
    digits()
    coverages()
    calibrations()
    curves()
    tables()


def digits():
    for name in [*ONE_PREDICTOR, "Longley"] if SHARED.is_dir() else []:
        found, wanted = (
            nist_digits(SHARED / "nist" / f"{name}.dat"),
            {"Filip": 12, "Longley": 10}.get(name, 8),
        )
        figure = f"{found[0]:.1f}, {found[1]:.1f}"
        verdict(f"NIST {name}: digits of coefficients, errors", figure, f"≥ {wanted}", min(found) >= wanted)


def coverage(truth, count, basis, repeats):
    """Of the 95% band, for new points drawn as the data were: x uniform, noise of sd 0.3."""
    rng, covered = np.random.default_rng(count), []
    for _ in range(repeats):
        x = rng.uniform(-1, 1, count + 50)
        y = truth(x, rng) + rng.normal(0, 0.3, len(x))
        band = blr_gui.fit(x[:count], y[:count], basis=basis).predict(x[count:], 0.95)
        covered.append(np.mean((band["lower"] <= y[count:]) & (y[count:] <= band["upper"])))
    return 100 * np.mean(covered)


def coverages():
    print(f"Coverage of the 95% band: on each truth ({', '.join(TRUTHS)}), and the mean")
    for basis in ("auto", "polynomial:3"):
        for count in COUNTS:
            each = [coverage(truth, count, basis, max(80, 3000 // count)) for truth in TRUTHS.values()]
            name = f"  {basis}, {count} points: {' '.join(f'{value:.1f}' for value in each)}"
            verdict(name, f"{np.mean(each):.1f}", "93–97", 93 <= np.mean(each) <= 97)


def calibrations(repeats=1000):
    """Eight standards with known errors on a curve of random bend, then one unknown read from its y."""
    for basis in ("auto", "polynomial:2"):
        rng, hits = np.random.default_rng(0), []
        for _ in range(repeats):
            x = np.r_[np.linspace(0, 10, 8), rng.uniform(0, 10)]
            y = 1 + 2 * x + rng.normal(0, 0.03) * x**2 + rng.normal(0, 0.2, 9)
            found = blr_gui.fit(x[:8], y[:8], basis=basis, y_error=0.2).invert(y[8], 0.95, 0.2)
            hits.append(100 * ((found["lower"] <= x[8]) & (x[8] <= found["upper"])).any())
        verdict(
            f"Coverage of the 95% interval for x, {basis}",
            f"{np.mean(hits):.1f}",
            "93–97",
            93 <= np.mean(hits) <= 97,
        )


def ours(x, y, new_x):
    fit = blr_gui.fit(x, y)
    band = fit.predict(new_x)
    return stats.t(fit.dof, band["mean"], band["sigma"]), band["mean"]


def gaussian_process(x, y, new_x):
    kernel = ConstantKernel() * RBF(0.5) + WhiteKernel(0.1)
    process = GaussianProcessRegressor(kernel, normalize_y=True)
    with warnings.catch_warnings(action="ignore"):
        process.fit((x - x.mean()) / x.std(), y)
    mean, sd = process.predict((new_x - x.mean()) / x.std(), return_std=True)
    return stats.norm(mean, sd), mean


def spline_pipeline(x, y, new_x):
    mean, sd = make_pipeline(SplineTransformer(), BayesianRidge()).fit(x, y).predict(new_x, return_std=True)
    return stats.norm(mean, sd), mean


def cross_validate(method, x, y):
    """The RMSE and the mean log predictive density."""
    errors, densities = np.empty((2, len(y)))
    for train, test in FOLDS.split(x):
        predicted, mean = method(x[train], y[train], x[test])
        errors[test], densities[test] = y[test] - mean, predicted.logpdf(y[test])
    return np.sqrt(np.mean(errors**2)), densities.mean()


def data_sets(several, most_rows=None):
    for name, table in real_sets():
        if (table.shape[1] > 2) == several:
            table = table.sample(min(len(table), most_rows or len(table)), random_state=0).sort_index()
            if "Date" in table:
                table["Date"] = (pd.to_datetime(table["Date"]) - pd.Timestamp(0)) / pd.Timedelta(days=1)
            yield name, table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy(float)


def curves():
    ratios, gains = [], []
    for name, x, y in data_sets(several=False, most_rows=MOST_ROWS):
        own, peer = cross_validate(ours, x, y), cross_validate(gaussian_process, x, y)
        ratios.append(own[0] / peer[0])
        gains.append(own[1] - peer[1])
        compare(f"{name}: RMSE beside a GP (log density {gains[-1]:+.3f})", own[0], peer[0], 2, unit="")
    compare("Geometric mean of RMSE over the GP's", stats.gmean(ratios), 1, 1, unit="")
    better = np.greater(gains, 0)
    verdict(
        "Sets with the better log density", f"{better.sum()} of {len(gains)}", "≥ ⅔", better.mean() >= 2 / 3
    )


def tables():
    for name, x, y in data_sets(several=True):
        own, peer = cross_validate(ours, x, y), cross_validate(spline_pipeline, x, y)
        compare(f"{name}: RMSE beside SplineTransformer + BayesianRidge", own[0], peer[0], 1, unit="")
