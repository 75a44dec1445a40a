"""The Python door: small inputs that other tools get wrong, and every mix of options."""

import itertools
import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import blr_gui
from blr_gui import InputError

X, Y = np.arange(1.0, 6), np.array([1.1, 1.9, 3.2, 3.9, 5.1])
AT = np.linspace(0, 6, 13)


def test_years_give_the_same_picture_shifted():
    shifted = blr_gui.fit(X + 2000, Y).predict(AT + 2000)
    assert_allclose(shifted, blr_gui.fit(X, Y).predict(AT), rtol=1e-9)
    assert AT[shifted["sigma"].argmin()] == 3


@pytest.mark.parametrize("basis", ["auto", "polynomial:3"])
@pytest.mark.parametrize("c", [1e6, 1e-6])
def test_units_scale_the_bands_and_coefficients(basis, c):
    plain, tall, wide = (blr_gui.fit(x, y, basis=basis) for x, y in ((X, Y), (X, c * Y), (c * X, Y)))
    assert_allclose(tall.predict(AT), c * plain.predict(AT), rtol=1e-9)
    assert_allclose(tall.coefficients(), c * plain.coefficients(), rtol=1e-9)
    assert_allclose(wide.predict(c * AT), plain.predict(AT), rtol=1e-9)
    powers = c ** np.arange(len(plain.coefficients()))
    assert_allclose(wide.coefficients().mul(powers, axis=0), plain.coefficients(), rtol=1e-9)


def test_least_squares_intervals_count_the_intercepts_doubt():
    fit = blr_gui.fit(X, Y, basis="polynomial:1", alpha=0)
    assert_allclose(fit.coefficients(0.95).iloc[1][["lower", "upper"]], [0.8441, 1.1559], atol=5e-5)
    band = fit.predict(3, 0.95).iloc[0][["curve_lower", "curve_upper", "lower", "upper"]]
    assert_allclose(band, [2.8195, 3.2605, 2.4999, 3.5801], atol=5e-5)


def test_a_new_point_has_its_own_error():
    fit = blr_gui.fit(X, Y, basis="polynomial:1", alpha=0, y_error=[0.1, 0.1, 0.1, 1, 1])
    band = fit.predict([6, 6], y_error=[0.1, 1])[["mean", "curve_sigma", "sigma"]]
    assert_allclose(band, [[6.249, 0.279, 0.296], [6.249, 0.279, 1.038]], atol=5e-4)


def test_more_weights_than_points_keep_a_full_covariance():
    fit = blr_gui.fit([-1, 0, 1], [1, 0, 2], basis="polynomial:5", alpha=2, beta=25, standardize=False)
    phi = np.vander([-1, 0, 1], 6, increasing=True)
    assert_allclose(fit.covariance(), np.linalg.inv(2 * np.eye(6) + 25 * phi.T @ phi), atol=1e-13)


def test_constant_y_is_its_own_mean():
    fit = blr_gui.fit(X, [7] * 5)
    assert_allclose(fit.predict(AT)[["mean", "lower", "upper"]], 7)
    assert "noise can't be estimated" in fit.notices[0]


def test_one_distinct_x_gives_the_mean_there():
    fit = blr_gui.fit([5, 5, 5], [1, 2, 3])
    assert fit.predict(5)["mean"].item() == pytest.approx(2)
    assert "x doesn't vary" in fit.notices[0]


@pytest.mark.parametrize("basis", ["polynomial:2", "auto"])
def test_integer_timestamps_are_reproduced(basis):
    k = np.arange(6)
    x = 1_700_000_000 + 60 * k
    assert_allclose(blr_gui.fit(x, k**2, basis=basis).predict(x)["mean"], k**2, atol=1e-8)


def test_coefficients_are_in_the_users_units():
    fit = blr_gui.fit([10, 11, 12, 13], [21, 23, 25, 27], basis="polynomial:1")
    assert_allclose(fit.coefficients()["estimate"], [1, 2])


def test_dates_count_in_days():
    fit = blr_gui.fit(pd.date_range("2001-01-01", periods=3), [0, 1, 2], basis="polynomial:1")
    assert fit.predict("2001-01-04")["mean"].item() == pytest.approx(3, abs=1e-3)
    assert fit.slope("2001-01-02")["mean"].item() == pytest.approx(1, abs=1e-3)
    assert fit.coefficients().index[1] == "(days since 2001-01-01)"
    assert fit.invert(1)["x"].item().round("s") == pd.Timestamp("2001-01-02")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y_error": [1, 1, 0, 1, 1]}, "row 3 is 0"),
        ({"y_error": [1, -2, 1, 1, 1]}, "row 2 is -2"),
        ({"y_error": [1, 1, 1e-200, 1, 1]}, "row 3 is 1e-200"),
        ({"y": Y - 2, "log_y": True}, "row 1 is -0.9, row 2 is -0.1"),
        ({"x": X - 2, "log_x": True}, "row 1 is -1"),
        ({"y": Y[:4]}, "5 values, but y has 4"),
        ({"y": list("abcde")}, "text"),
        ({"y": Y + 1j}, "complex"),
        ({"y": Y * np.nan}, "No row"),
        ({"y": Y * 1e200}, "within"),
        ({"alpha": -1}, "α"),
        ({"alpha": np.nan}, "α"),
        ({"beta": 0}, "β"),
        ({"beta": "high"}, "must be a number"),
        ({"beta": 1, "y_error": 1}, "fixes the noise"),
        ({"noise": "loud"}, "loud"),
        ({"basis": "polynomial:0", "intercept": False}, "no weights"),
        ({"prior": ([0], [[1]])}, "name it"),
        ({"prior": 3}, "pair"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        blr_gui.fit(**{"x": X, "y": Y} | options)


def test_bad_questions_are_refused_with_their_cause():
    fit = blr_gui.fit(X, Y)
    with pytest.raises(InputError, match="probability"):
        fit.predict(1, level=95)
    with pytest.raises(InputError, match="row 2 is 0"):
        fit.predict([1, 2, 3], y_error=[1, 0, -1])
    with pytest.raises(InputError, match="one start"):
        fit.area([1, 2], 3)
    with pytest.raises(InputError, match="soon"):
        fit.predict("soon")


def test_rows_with_a_gap_are_left_out_and_counted():
    fit = blr_gui.fit([*X, np.nan, 7], [*Y, 1, np.inf])
    assert_allclose(fit.predict(AT), blr_gui.fit(X, Y).predict(AT))
    assert fit.notices == ["2 rows left out for a missing or infinite value."]
    assert fit.predict([np.nan, 1])["mean"].isna().tolist() == [True, False]
    assert np.isnan(fit.sample([np.nan, 1], 2)).tolist() == [[True, False]] * 2


def test_changing_an_input_afterwards_changes_no_fit():
    x, y = X.copy(), pd.Series(Y.copy())
    fit = blr_gui.fit(x, y)
    x[:], y[:] = 0, np.nan
    assert fit.notices == []


def test_log_axes_fit_the_logs_and_answer_in_the_users_units():
    at, bounds = AT[1:], ["mean", "lower", "upper", "curve_lower", "curve_upper"]
    fit = blr_gui.fit(X, Y, log_x=True, log_y=True, y_error=0.05 * Y)
    logs = blr_gui.fit(np.log(X), np.log(Y), y_error=0.05)
    assert_allclose(fit.predict(at)[bounds], np.exp(logs.predict(np.log(at))[bounds]))
    assert_allclose(fit.invert(3)[["x", "lower"]], np.exp(logs.invert(np.log(3))[["x", "lower"]]))


@pytest.fixture
def plots():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"dose": rng.uniform(0, 9, 60), "soil": rng.choice(["sand", "clay", "loam"], 60)})
    return table.assign(crop=table["dose"] + 3 * (table["soil"] == "loam") + rng.normal(0, 0.3, 60))


def test_categories_under_the_flat_prior_are_treatment_contrasts(plots):
    fit, peer = (
        blr_gui.fit(plots[["dose", "soil"]], plots["crop"], alpha=0),
        smf.ols("crop ~ dose + soil", plots).fit(),
    )
    assert_allclose(fit.predict(plots, 0.95)[["lower", "upper"]], peer.get_prediction().conf_int(obs=True))
    loam = fit.coefficients().loc["soil = loam"]
    assert_allclose(loam[["estimate", "sigma"]], [peer.params["soil[T.loam]"], peer.bse["soil[T.loam]"]])


def test_a_new_table_is_matched_by_name_and_category(plots):
    fit = blr_gui.fit(plots[["dose", "soil"]], plots["crop"])
    new = pd.DataFrame({"Soil": ["sand", "loam"], "other": 0, "dose": [4, 30]})
    assert_allclose(fit.predict(new)["mean"], [4, 33], atol=0.6)
    assert fit.far_from_data(new).tolist() == [False, True]
    assert fit.far_from_data(new.assign(Soil="peat")).all()


DEGENERATE = {
    "no points": ([], []),
    "one point": ([2], [3]),
    "two points": ([1, 2], [3, 5]),
    "one point twice": ([2, 2], [3, 3]),
    "one point thrice": ([2, 2, 2], [3, 3, 3]),
    "one x": ([5, 5, 5], [1, 2, 3]),
    "two x": ([1, 2] * 12, np.arange(1, 25)),
    "constant": (range(1, 25), [7] * 24),
    "zero": (range(24), [0] * 24),
    "exact line": (range(1, 25), range(3, 27)),
    "exact in part": (range(1, 31), [1] * 20 + [3, 1, 4, 1, 5, 9, 2, 6, 5, 3]),
    "alternating": (range(1, 25), [1, 2] * 12),
    "far outlier": ([*range(1, 24), 1e12], [*range(1, 24), 1e-3]),
    "tiny": (1e-90 * X, 1e-90 * Y),
    "huge": (1e90 * X, 1e90 * Y),
    "twin predictors": (np.c_[1:15, 1:15, [1] * 14], np.sqrt(np.arange(1, 15))),
}
OPTIONS = {
    "basis": [
        "auto",
        "polynomial:0",
        "polynomial:6",
        "gaussian:1",
        "sigmoid:4",
        "spline:8",
        "fourier:2+drift:5",
    ],
    "alpha": [None, 0, 1e-8, 1e8],
    "beta": [None, None, 4],
    "standardize": [True, False],
    "intercept": [True, False],
    "noise": ["auto", "constant", "varying"],
    "y_error": [None, None, 0.1],
    "relative_errors": [False, True],
    "log_x": [False, False, True],
    "log_y": [False, False, True],
}


def assert_a_picture(x, y, **options):
    x = np.array(x, float)
    fit, at = blr_gui.fit(x, np.array(y, float), **options), x if len(x) else np.array([0.5, 1])
    band = fit.predict(at)
    assert not band.isna().any(axis=None)
    assert options.get("log_y") or np.isfinite(band).all(axis=None)
    assert (band["lower"] <= band["upper"]).all()
    assert not np.isnan(fit.sample(at, 2)).any()
    assert not np.isnan([fit.alpha, fit.beta, *fit.posterior.coefficients()["sigma"]]).any()
    assert all(fit.notices)


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_data_get_a_default_picture(name):
    assert_a_picture(*DEGENERATE[name])


@pytest.mark.parametrize("name", DEGENERATE)
def test_any_mix_of_options_gives_a_picture_or_a_reason(name):
    mixes = list(itertools.product(*OPTIONS.values()))
    for index in np.random.default_rng(len(name)).choice(len(mixes), 40):
        try:
            assert_a_picture(*DEGENERATE[name], **dict(zip(OPTIONS, mixes[index], strict=True)))
        except InputError:
            continue


def two_predictors(seed):
    random = np.random.default_rng(seed)
    x = pd.DataFrame(random.random((40, 2)), columns=["a", "b"])
    return x, 3 * x.a - x.b + random.normal(0, 0.01, 40)


def test_an_earlier_fit_finds_its_predictors_by_name():
    first, (x, y) = blr_gui.fit(*two_predictors(0), basis="polynomial:1"), two_predictors(1)
    both = blr_gui.fit(x[["b", "a"]], y, prior=first, beta=1e4)
    assert both.coefficients()["estimate"][["a", "b"]].tolist() == pytest.approx([3, -1], abs=0.02)


def test_one_row_may_be_a_series_or_a_dict():
    x, y = two_predictors(0)
    fit = blr_gui.fit(x, y.to_frame("y"))
    for row in (x.iloc[0], x.iloc[0].to_dict()):
        assert fit.predict(row)["mean"].item() == pytest.approx(y[0], abs=0.04)


def test_a_category_with_no_fitted_row_is_no_part_of_the_model():
    fit = blr_gui.fit(list("aabbcc"), [np.nan, np.nan, 1, 3, 6, 8], alpha=0)
    assert fit.coefficients()["estimate"].tolist() == [pytest.approx(2), 0, pytest.approx(5)]
    assert fit.far_from_data(["a", "b"]).tolist() == [True, False]


def test_dates_may_be_written_as_iso_text():
    fit = blr_gui.fit(["2001-01-01", "2001-01-02", "2001-01-03"], [0, 1, 2], basis="polynomial:1", alpha=0)
    at = ["2001-01-04", pd.Timestamp("2001-01-05")]
    assert fit.predict(at)["mean"].tolist() == pytest.approx([3, 4])


@pytest.mark.parametrize(
    "call",
    [
        lambda fit: fit.predict(1, level="0.9"),
        lambda fit: fit.sample([1], 2.5),
        lambda fit: fit.exceedance(1, "a"),
        lambda fit: blr_gui.fit([1, 2, 3], [1, 2, 4], basis=2),
        lambda fit: blr_gui.read_table("a.csv", sep=","),
    ],
)
def test_an_argument_of_the_wrong_type_is_bad_input(call):
    with pytest.raises(blr_gui.InputError):
        call(blr_gui.fit([1, 2, 3], [1, 2, 4]))


def test_reading_an_ambiguous_table_warns(tmp_path):
    (tmp_path / "a.csv").write_text("day,y\n01/02/2021,1\n03/05/2021,2\n04/07/2021,4\n")
    with pytest.warns(UserWarning, match="first"):
        blr_gui.read_table(tmp_path / "a.csv")


def test_the_exported_module_takes_zoned_dates_as_written(tmp_path):
    days = pd.Series(pd.date_range("2020-01-01", periods=9, tz="Asia/Tokyo"))
    blr_gui.fit(days, np.arange(9.0), basis="polynomial:1", alpha=0).export(tmp_path / "line.py")
    assert runpy.run_path(str(tmp_path / "line.py"))["predict"](days)["mean"] == pytest.approx(
        range(9), abs=1e-6
    )


def test_a_categorys_weight_is_as_sure_as_its_difference_from_the_others():
    kind = np.repeat(["a", "b"], 200)
    y = 50.0 * (kind == "b") + np.random.default_rng(0).normal(size=400)
    assert blr_gui.fit(kind, y).coefficients()["sigma"].tolist() == pytest.approx([1 / 20] * 3, rel=0.15)
