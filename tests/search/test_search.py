"""The default fit: what it chooses, what it ignores, and whether its band is honest."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import blr_gui
from tests.real import real_sets

KINDS = ["line", "wave", "funnel", "repeats", "series", "walk", "several"]


def data(kind, count, seed):
    rng = np.random.default_rng(seed)
    x, noise, k = rng.uniform(0, 1, count), rng.normal(0, 0.2, count), np.arange(float(count))
    if kind == "several":
        others = rng.normal(size=(count, 2))
        return np.c_[x, others], np.sin(6 * x) + others[:, 0] + noise
    return {
        "line": (x, 2 * x + noise),
        "wave": (x, np.sin(9 * x) + noise),
        "funnel": (x, x + noise * 20 ** (x - 0.5)),
        "repeats": (k % 6, np.sqrt(k % 6) + noise),
        "series": (k, 0.03 * k + np.sin(2 * np.pi * k / 12) + noise),
        "walk": (k, noise.cumsum()),
    }[kind]


def assert_same_picture(found, expected, tolerance):
    gap = (found - expected).abs().max(axis=1) / expected["sigma"]
    assert gap.max() < tolerance


samples = st.builds(data, st.sampled_from(KINDS), st.sampled_from([3, 5, 12, 30, 80]), st.integers(0, 999))
factors = st.floats(-12, 12).map(lambda power: 10**power)


@settings(max_examples=40)
@given(samples, factors, factors, st.floats(-1e4, 1e4), st.floats(-1e4, 1e4))
def test_units_origins_and_row_order_change_a_default_fit_only_by_rounding(sample, a, b, x_shift, y_shift):
    x, y = sample
    order, at = np.random.default_rng(0).permutation(len(y)), np.concatenate([x, 1.1 * x])
    a = a if x.ndim == 1 else np.array([a, 1, 1 / a])
    found = (
        blr_gui.fit(a * (x + x_shift)[order], b * (y + y_shift)[order], response="number").predict(
            a * (at + x_shift)
        )
        / b
    )
    found[[name for name in found if "sigma" not in name]] -= y_shift
    assert_same_picture(found, blr_gui.fit(x, y, response="number").predict(at), 1e-6)


@pytest.mark.parametrize("dtype", ["int16", "uint8", "int64", "float32", "Int64", "Float32", object])
def test_the_dtype_changes_nothing(dtype):
    x, y = np.arange(0, 240, 8), np.random.default_rng(0).integers(0, 40, 30) + np.arange(0, 210, 7)
    found = blr_gui.fit(pd.Series(x).astype(dtype), pd.Series(y).astype(dtype)).predict(x)
    assert_allclose(found, blr_gui.fit(x.astype(float), y.astype(float)).predict(x), rtol=1e-14)


@pytest.mark.parametrize(("count", "repeats"), [(3, 500), (5, 500), (10, 500), (30, 100), (100, 40)])
@pytest.mark.parametrize("basis", ["auto", "polynomial:3"])
def test_the_band_covers_95_in_100_new_points(count, repeats, basis):
    rng, covered = np.random.default_rng(count), []
    for repeat in range(repeats):
        truth = np.polynomial.Polynomial(rng.normal(size=1 + repeat % 4))
        x, at = rng.uniform(-1, 1, count), np.linspace(-1, 1, 30)
        posterior = blr_gui.fit(x, truth(x) + rng.normal(0, 0.3, count), basis=basis).posterior
        band = posterior.predict(at[:, None], 0.95)
        covered.append(np.diff(stats.norm.cdf([band["lower"], band["upper"]], truth(at), 0.3), axis=0))
    undetermined = basis == "polynomial:3" and count < 4  # more weights than points: the band errs wide
    assert 0.93 <= np.mean(covered) <= (0.985 if undetermined else 0.97)


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_a_clear_polynomial_is_chosen_as_one(degree):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 60)
    assert blr_gui.fit(x, x**degree + x + rng.normal(0, 0.01, 60)).basis == f"polynomial:{degree}"


def test_fine_detail_is_followed():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 1, 800)
    truth = np.sin(90 * x**2)
    fit = blr_gui.fit(x, truth + rng.normal(0, 0.1, 800))
    assert np.std(fit.predict(x)["mean"] - truth) < 0.05


def assert_widens(x, y):
    fit = blr_gui.fit(x, y, response="number", warp=False)
    distance = np.ptp(x) * np.r_[0, np.geomspace(0.003, 3, 30)]
    for at in (x.max() + distance, x.min() - distance):
        sigma = fit.predict(at)["curve_sigma"].to_numpy()
        ripple = 0.6 if "fourier" in fit.basis else 0.97
        assert (sigma >= ripple * np.maximum.accumulate(sigma)).all(), fit.basis
        assert sigma[-1] > 2 * sigma[0], fit.basis


@pytest.mark.parametrize("kind", KINDS[:-1])
@pytest.mark.parametrize("count", [2, 5, 30, 150])
def test_the_curve_band_widens_with_distance_from_the_data(kind, count):
    assert_widens(*data(kind, count, 0))


def test_the_curve_band_widens_beyond_real_data():
    for _, table in real_sets():
        if table.shape[1] == 2 and "Date" not in table:
            assert_widens(*table.to_numpy(float).T)


def test_of_several_predictors_only_those_that_bend_get_a_curve():
    specs = blr_gui.fit(*data("several", 200, 0)).basis.split(", ")
    assert ["spline" in spec for spec in specs] == [True, False, False]


def test_rescaling_one_predictor_changes_only_its_own_coefficients():
    x, y = data("several", 200, 0)
    before, after = (blr_gui.fit(x * [1, unit, 1], y).coefficients() for unit in (1, 1e9))
    after.loc["x2"] *= 1e9
    assert_allclose(after, before, rtol=1e-7, atol=1e-10)
