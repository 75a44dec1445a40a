"""An earlier fit as the prior. The reference is one fit to both batches."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import blr_gui
from blr_gui import InputError

AT = np.array([1.0, 5, 9])
LINE = {"basis": "polynomial:1", "alpha": 0}


def batch(count, noise=47.0):
    random = np.random.default_rng(count)
    x = random.uniform(0, 10, count)
    return x, 450 + 10 * x + (noise(x) if callable(noise) else noise) * random.normal(size=count)


@pytest.mark.parametrize("more", [0, 1, 2, 3, 300])
@pytest.mark.parametrize("relative", [False, True])
def test_two_batches_of_least_squares_equal_one(more, relative):
    x, y = batch(20 + more)

    def fit(rows, **options):
        errors = {"y_error": (1 + x)[rows], "relative_errors": True} if relative else {"noise": "constant"}
        return blr_gui.fit(x[rows], y[rows], **errors, **options)

    updated, pooled = fit(slice(20, None), prior=fit(slice(20), **LINE)), fit(slice(None), **LINE)
    assert updated.dof == pooled.dof
    assert_allclose(updated.predict(AT), pooled.predict(AT), rtol=1e-9)


def test_one_more_point_keeps_the_noise_of_an_automatic_fit():
    x, y = batch(501)
    y[-1] = 560
    updated = blr_gui.fit(x[-1:], y[-1:], prior=blr_gui.fit(x[:-1], y[:-1]))
    assert_allclose(updated.predict(AT), blr_gui.fit(x, y).predict(AT), rtol=0.01)
    assert updated.notices == []


def test_the_evidence_of_one_more_point_is_its_predictive_density():
    first = blr_gui.fit(*batch(8), **LINE)
    mean, sigma = first.predict(4).iloc[0][["mean", "sigma"]]
    density = stats.t.logpdf(560, first.dof, mean, sigma)
    assert blr_gui.fit([4], [560], prior=first).log_evidence == pytest.approx(density)


@pytest.mark.parametrize("more", [1, 30])
def test_a_smaller_batch_keeps_the_shape_of_the_noise(more):
    def noise(x):
        return np.exp(x / 2.5)

    first = blr_gui.fit(*batch(500, noise))
    assert_allclose(blr_gui.fit(*batch(more, noise), prior=first).predict(AT)["sigma"], noise(AT), rtol=0.25)


def test_noise_that_was_given_stands_for_one_more_point():
    updated = blr_gui.fit([4], [560], prior=blr_gui.fit(*batch(50), beta=47**-2))
    assert updated.beta == pytest.approx(47**-2)
    assert "earlier fit's noise" in updated.notices[0]


def test_a_prior_from_other_columns_is_refused_or_named():
    x, y = batch(20)
    table = pd.DataFrame({"dose": x, "age": x**2, "day": -x, "size": y, "mass": y})
    first = blr_gui.fit(table[["dose", "age"]], table["size"], **LINE)
    for columns, response, other in ((["dose", "day"], "size", "day"), (["dose", "age"], "mass", "mass")):
        with pytest.raises(InputError, match=f"not “{other}”"):
            blr_gui.fit(table[columns], table[response], prior=first)
    unnamed = blr_gui.fit(table[["dose", "age"]].to_numpy(), y, prior=first)
    assert "size against dose, age" in unnamed.notices[0]


def test_a_batch_in_another_zone_is_put_on_the_priors_clock():
    times = pd.date_range("2021-01-01", periods=12, freq="h", tz="Asia/Tokyo")
    y = np.arange(12) + np.random.default_rng(0).normal(0, 0.1, 12)
    updated = blr_gui.fit(times[6:].tz_convert("UTC"), y[6:], prior=blr_gui.fit(times[:6], y[:6], **LINE))
    assert_allclose(updated.predict(times), blr_gui.fit(times, y, **LINE).predict(times), rtol=1e-6)


def test_a_batch_with_plainly_other_noise_gets_its_own():
    updated = blr_gui.fit(*batch(50, 10.0), prior=blr_gui.fit(*batch(500, 1.0), **LINE))
    assert updated.beta**-0.5 == pytest.approx(10, rel=0.2)


def test_an_update_may_have_one_point_of_each_category():
    x, y = batch(22)
    table = pd.DataFrame({"dose": x, "kind": ["a", "b"] * 11})
    updated = blr_gui.fit(table[20:], y[20:], prior=blr_gui.fit(table[:20], y[:20], **LINE))
    assert_allclose(updated.predict(table), blr_gui.fit(table, y, **LINE).predict(table))
