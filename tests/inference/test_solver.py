"""Posteriors against exact arithmetic, quadrature, NIST and statsmodels."""

import mpmath as mp
import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import blr_gui
from blr_gui import InputError
from tests.nist import ONE_PREDICTOR, nist_digits
from tests.projects import wave


def textbook(x, y, degree, alpha, beta, at):
    """The mean, the curve's sigma, a new point's sigma and the log evidence, to 250 digits."""
    with mp.workdps(250):
        phi = mp.matrix([[mp.mpf(float(value)) ** k for k in range(degree + 1)] for value in x])
        new = mp.matrix([[mp.mpf(float(value)) ** k for k in range(degree + 1)] for value in at])
        target, alpha, beta = mp.matrix([float(value) for value in y]), mp.mpf(alpha), mp.mpf(beta)
        precision = alpha * mp.eye(degree + 1) + beta * phi.T * phi
        covariance = precision**-1
        weights = beta * covariance * (phi.T * target)
        variance = [(new[row, :] * covariance * new[row, :].T)[0] for row in range(len(at))]
        misfit = beta * mp.norm(target - phi * weights) ** 2 + alpha * mp.norm(weights) ** 2
        volume = (degree + 1) * mp.log(alpha) + len(x) * mp.log(beta / 2 / mp.pi) - mp.log(mp.det(precision))
        columns = (
            list(new * weights),
            [mp.sqrt(v) for v in variance],
            [mp.sqrt(v + 1 / beta) for v in variance],
        )
        return *np.array(columns, float), float((volume - misfit) / 2)


def assert_textbook(x, y, degree, alpha, beta, at, tolerance):
    fit = blr_gui.fit(x, y, basis=f"polynomial:{degree}", alpha=alpha, beta=beta, standardize=False)
    mean, curve_sigma, sigma, evidence = textbook(x, y, degree, alpha, beta, at)
    predicted = fit.predict(at)
    assert_allclose(predicted["mean"], mean, rtol=tolerance)
    assert_allclose(predicted["curve_sigma"], curve_sigma, rtol=tolerance)
    assert_allclose(predicted["sigma"], sigma, rtol=tolerance)
    assert fit.log_evidence == pytest.approx(evidence, rel=tolerance)
    assert fit.dof == np.inf


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 10, 20])
def test_the_reference_examples_match_exact_arithmetic(count):
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, count)
    y = 1 - 0.5 * x + 0.3 * x**2 + rng.normal(0, 0.2, count)
    assert_textbook(x, y, 2, 0.1, 25, np.linspace(-4, 4, 9), 1e-10)
    assert_textbook(*wave(count), 3, 0.001, 5, np.linspace(-0.1, 1.1, 9), 1e-10)


@pytest.mark.parametrize("degree", [1, 3, 6, 9])
@pytest.mark.parametrize(("low", "high"), [(1960, 2020), (1.7e9, 1.7e9 + 86400), (400, 700), (4e-7, 7e-7)])
@pytest.mark.parametrize(("count", "alpha"), [(30, 1e-3), (4, 2.0)])
def test_the_textbook_prior_keeps_six_digits_on_raw_x(degree, low, high, count, alpha):
    t, y = wave(count)
    assert_textbook(low + (high - low) * t, 5 + y, degree, alpha, 10, np.linspace(low, high, 5), 1e-6)


@pytest.mark.parametrize("beta", [5, None])
def test_sample_functions_have_the_posteriors_spread(beta):
    fit, at = blr_gui.fit(*wave(8), basis="polynomial:3", beta=beta), np.linspace(-0.1, 1.1, 7)
    curves, predicted = fit.sample(at, 20_000), fit.predict(at)
    scores = (curves - predicted["mean"].to_numpy()) / predicted["curve_sigma"].to_numpy()
    assert max(stats.kstest(column, stats.t(fit.dof).cdf).statistic for column in scores.T) < 0.015


def test_sample_functions_glide_as_a_point_moves():
    x, y = wave(6)
    at = np.linspace(0, 1, 20)
    before, after = (blr_gui.fit(x, y + move * (x == x[0]), basis="spline:9") for move in (0, 1e-4))
    assert_allclose(before.sample(at, 5), after.sample(at, 5), atol=1e-2)


@pytest.mark.parametrize("name", [*ONE_PREDICTOR, "Longley"])
def test_least_squares_has_nists_certified_digits(shared, name):
    if name == "Wampler5" and np.finfo(np.longdouble).eps == np.finfo(float).eps:
        pytest.skip("its eighth digit needs a long double, which this platform lacks")
    assert min(nist_digits(shared / "nist" / f"{name}.dat")) >= {"Filip": 12, "Longley": 10}.get(name, 8)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("errors", ["none", "relative", "known"])
def test_the_flat_prior_prints_what_statsmodels_does(intercept, errors):
    x, y = wave(15)
    error = np.ones(15) if errors == "none" else 0.1 + x
    powers = np.vander(x, 4, increasing=True)[:, 1 - intercept :]
    peer = sm.WLS(y, powers, error**-2).fit(**{"cov_type": "fixed scale"} if errors == "known" else {})
    options = {} if errors == "none" else {"y_error": error, "relative_errors": errors == "relative"}
    fit = blr_gui.fit(x, y, basis="polynomial:3", alpha=0, intercept=intercept, **options)
    assert_allclose(fit.coefficients(0.95)[["lower", "upper"]], peer.conf_int(), rtol=1e-9)
    assert_allclose(fit.covariance(), peer.cov_params(), rtol=1e-9)
    band = peer.get_prediction(powers, weights=error**-2).conf_int(obs=True)
    found = fit.predict(x, 0.95, options.get("y_error"))
    assert_allclose(found[["lower", "upper"]], band, rtol=1e-9)
    assert np.isnan(fit.log_evidence)


@pytest.mark.parametrize(
    ("x", "basis"),
    [
        ([], "polynomial:1"),
        ([1, 2], "polynomial:1"),
        ([1, 2, 3], "polynomial:5"),
        ([5, 5, 5, 5], "polynomial:1"),
        ([1, 1, 2, 2, 1, 2], "polynomial:2"),
        ([*range(20), *range(200, 220)], "spline:12"),
        (range(20), "polynomial:1+polynomial:2"),
    ],
)
def test_the_flat_prior_refuses_weights_that_the_data_leave_open(x, basis):
    with pytest.raises(InputError, match="flat prior"):
        blr_gui.fit(np.array(x, float), np.sin(np.arange(len(x))), basis=basis, alpha=0)


def by_quadrature(x, y, at, alphas, betas, log_prior):
    """The curve's mean and variance and the log evidence of a raw parabola, summed over α and β."""
    phi, new = np.vander(x, 3), np.vander(at, 3)
    alphas, betas = (each.reshape(-1, 1, 1) for each in np.broadcast_arrays(alphas, betas))
    marginal = phi @ phi.T / alphas + np.eye(len(x)) / betas
    gain = new @ phi.T / alphas @ np.linalg.inv(marginal)
    means = gain @ y
    variances = np.einsum("nii->ni", new @ new.T / alphas - gain @ phi @ new.T / alphas)
    squares = np.linalg.inv(marginal) @ y @ y
    mass = np.exp(log_prior - (squares + np.linalg.slogdet(2 * np.pi * marginal)[1]) / 2)
    mean = mass @ means / mass.sum()
    return mean, mass @ (variances + (means - mean) ** 2) / mass.sum(), np.log(mass.sum())


def test_a_learnt_noise_under_a_given_alpha_agrees_with_quadrature():
    (x, y), at, log_beta = wave(25), np.linspace(0, 1, 5), np.arange(-4, 6, 0.02)
    fit = blr_gui.fit(x, y, basis="polynomial:2", alpha=0.5, standardize=False, noise="constant")
    mean, variance, evidence = by_quadrature(x, y, at, 0.5, np.exp(log_beta), np.log(0.02))
    assert (fit.dof, fit.alpha) == (24, pytest.approx(0.5))
    assert_allclose(fit.predict(at)["mean"], mean, rtol=1e-6)
    assert_allclose(fit.predict(at)["curve_sigma"] ** 2 * 24 / 22, variance, rtol=0.05)
    assert fit.log_evidence == pytest.approx(evidence, abs=1e-4)


def test_a_learnt_alpha_under_a_given_noise_agrees_with_quadrature():
    (x, y), at, log_ratio = wave(25), np.linspace(0, 1, 5), np.arange(-10, 20, 0.02)
    fit = blr_gui.fit(x, y, basis="polynomial:2", beta=10, standardize=False)
    typical = np.mean(np.vander(np.linspace(x.min(), x.max(), 999), 3) ** 2) * 3
    log_prior = stats.halfcauchy.logpdf(np.exp(log_ratio / 2)) + log_ratio / 2 + np.log(0.02 / 2)
    mean, variance, evidence = by_quadrature(x, y, at, 10 * typical * np.exp(-log_ratio), 10, log_prior)
    assert (fit.dof, fit.beta) == (np.inf, pytest.approx(10))
    assert_allclose(fit.predict(at)["mean"], mean, atol=1e-3)
    assert_allclose(fit.predict(at)["curve_sigma"] ** 2, variance, rtol=1e-3)
    assert fit.log_evidence == pytest.approx(evidence, abs=0.01)


def test_both_learnt_agree_with_quadrature():
    (x, y), at = wave(12), np.linspace(0, 1, 5)
    fit = blr_gui.fit(x, y, basis="polynomial:2", standardize=False, noise="constant")
    log_ratio, log_beta = (each.ravel() for each in np.mgrid[-10:16:0.25, -4:6:0.2])
    typical = np.mean(np.vander(np.linspace(x.min(), x.max(), 999), 3) ** 2) * 3
    log_prior = stats.halfcauchy.logpdf(np.exp(log_ratio / 2)) + log_ratio / 2 + np.log(0.25 * 0.2 / 2)
    alphas = typical * np.exp(log_beta - log_ratio)
    mean, variance, evidence = by_quadrature(x, y, at, alphas, np.exp(log_beta), log_prior)
    assert_allclose(fit.predict(at)["mean"], mean, atol=5e-3)
    assert_allclose(fit.predict(at)["curve_sigma"] ** 2 * fit.dof / (fit.dof - 2), variance, rtol=0.08)
    assert fit.log_evidence == pytest.approx(evidence, abs=0.02)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("taken", [["alpha"], ["beta"], ["alpha", "beta"]])
def test_taking_over_a_learnt_value_hardly_moves_the_fit(standardize, taken):
    (x, y), at = wave(200), np.linspace(0, 1, 9)
    options = {"basis": "gaussian:9", "standardize": standardize, "noise": "constant"}
    learnt = blr_gui.fit(x, 50 * y, **options)
    given = blr_gui.fit(x, 50 * y, **options, **{name: getattr(learnt, name) for name in taken})
    before, after = learnt.predict(at), given.predict(at)
    assert (abs(after["mean"] - before["mean"]) < 0.1 * before["curve_sigma"]).all()
    assert_allclose(after["sigma"], before["sigma"], rtol=0.02)


def test_a_general_prior_gives_the_textbook_posterior():
    x, y = wave(10)
    mean, root = np.array([1.0, -2, 0.5]), np.array([[2.0, 0, 0], [1, 0.5, 0], [-1, 0.3, 3]])
    fit = blr_gui.fit(x, y, basis="polynomial:2", beta=9, prior=(mean, root @ root.T))
    phi, precision = np.vander(x, 3, increasing=True), np.linalg.inv(root @ root.T)
    covariance = np.linalg.inv(precision + 9 * phi.T @ phi)
    assert_allclose(fit.covariance(), covariance, rtol=1e-10)
    assert_allclose(
        fit.coefficients()["estimate"], covariance @ (precision @ mean + 9 * phi.T @ y), rtol=1e-10
    )
    marginal = stats.multivariate_normal(phi @ mean, phi @ root @ root.T @ phi.T + np.eye(10) / 9)
    assert fit.log_evidence == pytest.approx(marginal.logpdf(y))


def test_a_prior_variance_of_zero_fixes_a_coefficient():
    x, y = wave(10)
    fit = blr_gui.fit(x, y, basis="polynomial:1", beta=9, prior=([2, 0], np.diag([0, 1e12])))
    assert_allclose(fit.coefficients()["estimate"], [2, x @ (y - 2) / (x @ x)])


@pytest.mark.parametrize(
    "covariance", [np.eye(3), [[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[-1, 0], [0, 1]], [[np.nan, 0], [0, 1]]]
)
def test_an_impossible_prior_is_refused(covariance):
    with pytest.raises(InputError, match="prior"):
        blr_gui.fit(*wave(10), basis="polynomial:1", prior=([0, 0], covariance))


@pytest.mark.parametrize("basis", ["polynomial:5", "gaussian:7", "spline:12", "fourier:2:9+polynomial:1"])
def test_two_batches_equal_one(basis):
    t, y = wave(40)
    x = 2000 + 20 * np.r_[0, 1, t[2:]]  # the first batch spans the domain
    options = {"basis": basis, "alpha": 0.1, "beta": 9, "standardize": False}
    whole, first = blr_gui.fit(x, y, **options), blr_gui.fit(x[:15], y[:15], **options)
    second = blr_gui.fit(x[15:], y[15:], beta=9, prior=first)
    assert_allclose(second.predict(x), whole.predict(x), rtol=1e-8, atol=1e-9)
    assert first.log_evidence + second.log_evidence == pytest.approx(whole.log_evidence)


def test_coefficients_and_covariance_serve_as_the_next_prior():
    x, y = wave(40)
    options = {"basis": "polynomial:3", "beta": 9}
    whole, first = (blr_gui.fit(x[:n], y[:n], alpha=0, **options) for n in (40, 15))
    prior = first.coefficients()["estimate"], first.covariance()
    assert_allclose(
        blr_gui.fit(x[15:], y[15:], prior=prior, **options).predict(x), whole.predict(x), rtol=1e-8
    )


def test_a_constant_is_fitted_with_no_word_from_lapack(capfd):
    fit = blr_gui.fit([1, 2, 3, 4], [1, 2, 4, 3], basis="polynomial:0")
    assert fit.predict([9])["mean"][0] == pytest.approx(2.5)
    assert capfd.readouterr() == ("", "")
