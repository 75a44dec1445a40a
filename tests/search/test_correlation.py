"""Errors that are like their neighbours'."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import blr_gui
from tests.projects import trend


def covariance(fit, x):
    found = fit.posterior.model.noise.correlation
    return found.share * np.exp(-np.abs(x - x[:, None]) / found.length) + (1 - found.share) * np.eye(len(x))


def test_least_squares_with_correlated_errors_is_generalised_least_squares():
    x, y = trend(60, 0.7, np.random.default_rng(0))
    x = np.round(x**1.2 / 3)  # uneven, with repeats
    fit = blr_gui.fit(x, y, basis="polynomial:2", alpha=0, correlated=True)
    peer = sm.GLS(y, np.vander(x, 3, increasing=True), covariance(fit, x)).fit()
    assert_allclose(fit.coefficients()[["estimate", "sigma"]].T, [peer.params, peer.bse], rtol=1e-8)


def test_the_evidence_is_the_density_of_a_correlated_normal():
    x, y = trend(40, 0.7, np.random.default_rng(0))
    fit = blr_gui.fit(x, y, basis="polynomial:1", alpha=2, beta=3, standardize=False, correlated=True)
    expected = stats.multivariate_normal(cov=(1 + np.outer(x, x)) / 2 + covariance(fit, x) / 3).logpdf(y)
    assert fit.log_evidence == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("count", "memory", "repeats"), [(30, 0.5, 500), (100, 0, 200), (100, 0.8, 200), (20_000, 0.8, 60)]
)
def test_a_slopes_interval_is_honest(count, memory, repeats):
    rng = np.random.default_rng(0)
    fits = (blr_gui.fit(*trend(count, memory, rng), basis="polynomial:1") for _ in range(repeats))
    _, _, lower, upper = np.array([fit.coefficients(0.95).iloc[1] for fit in fits]).T
    assert np.mean((lower < 3 / count) & (3 / count < upper)) >= 0.9 - np.sqrt(
        0.09 / repeats
    )  # less one error
    true_sd = np.sqrt(12 / count**3 * (1 + memory) / (1 - memory))
    assert np.median(upper - lower) / 3.92 < 1.8 * true_sd


def test_the_automatic_curve_does_not_follow_lingering_errors():
    rng, covered = np.random.default_rng(0), []
    for _ in range(20):
        x, y = trend(100, 0.8, rng)
        band = blr_gui.fit(x, y).predict(x, 0.95)
        covered.append((band["curve_lower"] < 0.03 * x) & (0.03 * x < band["curve_upper"]))
    assert np.mean(covered) > 0.85


def test_a_real_series_that_wanders_is_still_followed():
    x = np.arange(100.0)
    walk = np.random.default_rng(3).normal(size=100).cumsum()
    assert np.std(blr_gui.fit(x, walk).predict(x)["mean"] - walk) < 1


@pytest.mark.parametrize("seed", range(3))
def test_an_error_that_the_points_at_one_x_share_is_not_taken_for_the_curve(seed):
    rng = np.random.default_rng(seed)
    places = np.sort(rng.choice(120, 60, replace=False)) / 20
    x = places.repeat(8)
    fit = blr_gui.fit(x, x + rng.normal(0, 1.2, 60).repeat(8) + rng.normal(size=len(x)))
    assert np.abs(fit.predict(places)["mean"] - places).max() < 1
