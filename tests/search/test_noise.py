import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import blr_gui
from tests.real import PACKAGED, real_sets


def funnel(count, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 1, count)
    return x, np.sin(4 * x) + rng.normal(0, 0.05 * 10**x)


@pytest.mark.parametrize("name", ["mcycle", "lidar"])
def test_real_uneven_noise_is_found(request, name):
    if name not in PACKAGED:
        request.getfixturevalue("shared")
    x, y = dict(real_sets())[name].to_numpy().T
    sigma = blr_gui.fit(x, y).predict(x)["sigma"]
    assert sigma.max() > 4 * sigma.min()


def test_even_noise_is_rarely_taken_for_uneven():
    rng, varying = np.random.default_rng(0), 0
    for count in [25, 50, 100, 200] * 20:
        x = rng.uniform(0, 1, count)
        varying += (
            blr_gui.fit(x, np.sin(4 * x) + rng.normal(0, 0.2, count)).posterior.model.noise.shape is not None
        )
    assert varying <= 2


@pytest.mark.parametrize("count", [1000, 20_000])
def test_the_band_follows_the_true_noise(count):
    at = np.linspace(0.1, 0.9, 9)
    assert_allclose(blr_gui.fit(*funnel(count)).predict(at)["sigma"], 0.05 * 10**at, rtol=0.15)


@pytest.mark.parametrize(
    ("options", "varies"),
    [
        ({"noise": "constant"}, False),
        ({"beta": 4}, False),
        ({"alpha": 0}, False),
        ({"alpha": 1}, True),
        ({"beta": 4, "noise": "varying"}, True),
    ],
)
def test_the_settings_decide_whether_noise_may_vary(options, varies):
    assert (blr_gui.fit(*funnel(200), **options).posterior.model.noise.shape is not None) == varies


def test_a_new_point_with_no_error_given_has_the_geometric_mean_of_the_errors():
    fit = blr_gui.fit([1, 2, 3, 4], [1, 2, 3, 4.5], y_error=[0.1, 0.1, 0.4, 0.4])
    band = fit.predict(2.5).iloc[0]
    assert band["sigma"] == pytest.approx(np.hypot(band["curve_sigma"], 0.2))


def test_relative_errors_count_only_by_their_ratios():
    x, y = funnel(50)
    small, large = (blr_gui.fit(x, y, y_error=unit * 10**x, relative_errors=True) for unit in (1e-3, 50))
    assert_allclose(small.predict(x), large.predict(x), rtol=1e-8)
    assert_allclose(large.predict(1, y_error=500)["sigma"], 0.5, rtol=0.25)


def test_the_evidence_allows_for_a_shape_learnt_from_other_points():
    x, y = funnel(200)
    first = blr_gui.fit(x, y, basis="polynomial:1", alpha=1, beta=30, standardize=False, noise="varying")
    second = blr_gui.fit([0.95], [-0.5], prior=first, beta=30, noise="varying")
    [band], shape = first.predict([0.95]).itertuples(), first.posterior.model.noise.shape
    noise = np.sqrt(band.sigma**2 - band.curve_sigma**2) * np.exp(-shape.margin / 2)
    expected = stats.norm.logpdf(-0.5, band.mean, np.hypot(band.curve_sigma, noise))
    assert second.log_evidence == pytest.approx(expected, abs=0.01)


def test_a_chance_run_of_errors_does_not_blow_up_the_band():
    x = np.linspace(0, 10, 40)
    for noise in np.random.default_rng(0).normal(0, 0.5, (60, len(x))):
        fit = blr_gui.fit(x, 30 - (x - 4) ** 2 + noise, basis="polynomial:2")
        assert fit.predict(x)["sigma"].mean() < 2.3 * noise.std()
