"""Each kind of y, beside a peer or a simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import integrate, stats

import blr_gui
from blr_gui import InputError
from blr_gui.model.response import Count, Latent

AT = np.linspace(0.5, 3.5, 5)


def observed(kind, count=400, seed=0):
    """x, y and the true mean as a function."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 4, count)
    truth, y = {
        "positive": (lambda x: (1.5 + x) ** 2 + 0.36, (1.5 + x + rng.normal(0, 0.6, count)) ** 2),
        "proportion": (
            lambda x: stats.logistic.cdf(2 * x - 4),
            rng.binomial(30, stats.logistic.cdf(2 * x - 4)) / 30,
        ),
        "count": (lambda x: np.exp(x - 1), rng.poisson(np.exp(x - 1))),
        "binary": (lambda x: stats.logistic.cdf(x - 2), rng.random(count) < stats.logistic.cdf(x - 2)),
    }[kind]
    return x, y, truth


@pytest.fixture(scope="module", params=["positive", "proportion", "count", "binary"])
def fitted(request):
    x, y, truth = observed(request.param, 1500)
    return request.param, blr_gui.fit(x, y), truth


def test_the_kind_is_found_and_the_mean_is_that_of_y(fitted):
    kind, fit, truth = fitted
    band = fit.predict(AT)
    assert fit.response == kind
    assert (np.abs(band["mean"] - truth(AT)) < 3.5 * band["curve_sigma"]).all()


def test_the_band_covers_new_points_and_agrees_with_exceedance(fitted):
    kind, fit, _ = fitted
    x, y, _ = observed(kind, 20_000, seed=1)
    band, middle = fit.predict(x, 0.95), np.median(1.0 * y)
    assert (
        0.93
        < np.mean((band["lower"] <= y) & (y <= band["upper"]))
        <= (1 if kind in ("count", "binary") else 0.98)
    )
    assert fit.exceedance(x, middle * 0.99).mean() == pytest.approx(np.mean(y > middle * 0.99), abs=0.02)


def test_samples_slopes_areas_and_readings_follow_the_mean(fitted):
    _, fit, _ = fitted
    band, grid = fit.predict(AT), np.linspace(0.5, 3.5, 601)
    mean, draws = fit.predict(grid)["mean"], fit.sample(grid, 2000)
    assert_allclose(draws[:, ::150].std(axis=0), band["curve_sigma"], rtol=0.15)
    slope, area = fit.slope(grid[[150, 300]]), fit.area(0.5, 3.5)
    assert_allclose(slope["mean"], np.gradient(mean, grid)[[150, 300]], rtol=1e-3)
    assert_allclose(slope["sigma"], np.gradient(draws, grid, axis=1)[:, [150, 300]].std(axis=0), rtol=0.15)
    assert area["mean"].item() == pytest.approx(integrate.simpson(mean, x=grid), rel=1e-6)
    assert area["sigma"].item() == pytest.approx(integrate.simpson(draws, x=grid).std(), rel=0.15)
    assert fit.invert(band["mean"][2]).query("in_range")["x"].item() == pytest.approx(AT[2])


@pytest.mark.parametrize("count", [300, 90_000])
@pytest.mark.parametrize(
    ("kind", "family"), [("binary", sm.families.Binomial), ("count", sm.families.Poisson)]
)
def test_with_the_flat_prior_a_discrete_y_gives_the_generalised_linear_model(kind, family, count):
    x, y, _ = observed(kind, count)
    fit = blr_gui.fit(x, y, basis="polynomial:2", alpha=0, response=kind)
    peer = sm.GLM(1.0 * y, np.vander(x, 3, increasing=True), family()).fit(tol=1e-12)
    assert_allclose(
        fit.coefficients()[["estimate", "sigma"]].T, [peer.params, peer.bse], rtol=1e-4, atol=1e-7
    )


def test_the_evidence_of_a_yes_or_no_is_near_its_integral():
    x, y, _ = observed("binary", 200)
    fit = blr_gui.fit(x, y, basis="polynomial:1", alpha=1, standardize=False, response="binary")
    a, b = (each.ravel() for each in np.meshgrid(np.arange(-5, 2, 0.04), np.arange(-1, 3, 0.02)))
    log_density = stats.bernoulli.logpmf(y[:, None], stats.logistic.cdf(a + b * x[:, None])).sum(axis=0)
    log_density += stats.norm.logpdf([a, b]).sum(axis=0)
    assert fit.log_evidence == pytest.approx(np.logaddexp.reduce(log_density) + np.log(0.04 * 0.02), abs=0.02)


def test_scattered_counts_are_negative_binomial():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 4, 2000)
    fit = blr_gui.fit(x, rng.negative_binomial(2, 2 / (2 + np.exp(x))))
    assert fit.posterior.model.response.dispersion == pytest.approx(0.5, rel=0.15)


@pytest.mark.parametrize("dispersion", [1e-6, 0.1, 1.0])
def test_a_counts_bounds_are_close_to_the_exact_ones(dispersion):
    mean = np.geomspace(0.05, 500, 40)
    for probability in (0.025, 0.975):
        found = Count(dispersion).quantile(
            Latent(np.log(mean), 0, 0), stats.norm.ppf(probability), probability
        )
        exact = stats.nbinom.ppf(probability, 1 / dispersion, 1 / (1 + dispersion * mean))
        assert (np.abs(found - exact) <= 1 + 0.03 * mean).all()


def test_classes_that_do_not_overlap_give_a_finite_fit():
    x = np.arange(20.0)
    assert blr_gui.fit(x, x > 9.5).predict([0, 9.5, 19])["mean"].tolist() == pytest.approx(
        [0, 0.5, 1], abs=0.05
    )


def test_a_given_basis_keeps_the_scale_of_a_number_and_the_textbook_takes_even_0_and_1_as_numbers():
    assert blr_gui.fit(*observed("positive")[:2], basis="polynomial:2").response == "number"
    assert blr_gui.fit(*observed("binary")[:2], basis="polynomial:1").response == "binary"
    assert blr_gui.fit(*observed("binary")[:2], basis="polynomial:1", alpha=0).response == "number"


def test_an_update_keeps_the_kind_of_y():
    x, y, _ = observed("binary")
    first = blr_gui.fit(x[:300], y[:300], basis="polynomial:1")
    updated, pooled = blr_gui.fit(x[300:], y[300:], prior=first), blr_gui.fit(x, y, basis="polynomial:1")
    assert_allclose(updated.predict(AT)["mean"], pooled.predict(AT)["mean"], atol=0.005)


@pytest.mark.parametrize("options", [{"log_y": True}, {"response": "positive"}])
def test_the_evidence_is_of_y_in_its_own_units(options):
    x, y, _ = observed("positive", 50)
    scale, slope = (np.log(y), 1 / y) if "log_y" in options else (np.sqrt(y), 0.5 / np.sqrt(y))
    line = {"basis": "polynomial:1"}
    expected = blr_gui.fit(x, scale, **line).log_evidence + np.log(slope).sum()
    assert blr_gui.fit(x, y, **line, **options).log_evidence == pytest.approx(expected)
    assert blr_gui.fit(x, 1e6 * y, **line, **options).log_evidence == pytest.approx(
        expected - 50 * np.log(1e6)
    )


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([1, 2, -3, 4], {"response": "positive"}, "0 or more, but one is -3"),
        ([1, 2.5, 3, 4], {"response": "count"}, "whole numbers"),
        ([1, 2, 3, 400], {"response": "proportion"}, "from 0 to 1"),
        ([1, 2, 3, 4], {"response": "count", "beta": 2}, "can't go with β"),
        ([0, 1, 0, 1], {"correlated": True}, "can't go with correlated"),
        ([1, 2, 3, 4], {"response": "positive", "y_error": 1}, "a column of errors"),
        ([1, 2, 3, 4], {"response": "poisson"}, "must be one of"),
        ([1, 2, 3, 4], {"robust": "yes"}, "True, False or None"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_name(y, options, cause):
    with pytest.raises(InputError, match=cause):
        blr_gui.fit([1, 2, 3, 4], y, **options)


def test_log_axes_take_a_zero_and_stay_exact_above_it():
    x = np.array([0, 1, 2, 4, 8, 16.0])
    fit = blr_gui.fit(x, 3 * x, basis="polynomial:1", log_x=True, log_y=True, alpha=0, beta=100)
    assert_allclose(fit.coefficients()["estimate"], [np.log(3), 1])
    assert_allclose(fit.predict([0, 0.5, 5])["mean"], [0, 1.5, 15], atol=1e-9)
    assert fit.predict([0])["lower"].item() == 0


def test_bounds_that_only_stopped_a_plain_fit_give_way_in_an_update():
    x = np.linspace(0, 9, 90)
    y = np.maximum(x - 4, 0) + 0.5 + 0.45 * np.random.default_rng(2).normal(size=90).clip(-1.1, 1.1)
    first = blr_gui.fit(x, y)
    assert (first.response, blr_gui.fit([1], [-0.1], prior=first).response) == ("positive", "number")


def test_a_yes_or_no_of_text_is_updated_by_one_answer():
    x, y, _ = observed("binary")
    first = blr_gui.fit(x, np.where(y, "Yes", "No"))
    assert (
        blr_gui.fit([4], ["No"], prior=first).predict([4])["mean"].item() < first.predict([4])["mean"].item()
    )


def test_discrete_data_that_mislead_get_a_notice():
    x = np.arange(60.0)
    zeros, counts = blr_gui.fit(x, 0 * x, response="count"), blr_gui.fit(*observed("count")[:2])
    assert zeros.predict(x)["upper"].max() <= 2
    assert "same" in zeros.notices[0]
    assert "parts the two" in blr_gui.fit(x, x > 30).notices[0]
    assert "1 count far" in blr_gui.fit([3, 3.5, 4], [7, 900, 20], prior=counts).notices[0]
