"""What pandas and numpy objects mean: their index, names, masks, zones and digits."""

import json
import runpy
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import blr_gui
from blr_gui import InputError

LINE = {"basis": "polynomial:1", "alpha": 0}


@pytest.fixture
def shuffled():
    """y = 2a + 3b, nearly, in rows that were filtered and sorted."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 9, (40, 2)), columns=["a", "b"])
    frame["y"] = 2 * frame.a + 3 * frame.b + random.normal(0, 1e-3, 40)
    return frame[frame.a > 2].sort_values("b")


def module_of(fit, folder):
    fit.export(folder / "model.py")
    return runpy.run_path(str(folder / "model.py"))["predict"]


def test_answers_land_on_their_own_rows(shuffled):
    fit, x = blr_gui.fit(shuffled.a, shuffled.a**2, basis="polynomial:2"), shuffled.a.sort_values()
    placed = shuffled.assign(
        mean=fit.predict(x)["mean"],
        slope=fit.slope(x)["mean"],
        above=fit.exceedance(x, 25),
        far=fit.far_from_data(2 * x),
    )
    assert_allclose(placed["mean"], shuffled.a**2)
    assert_allclose(placed["slope"], 2 * shuffled.a, rtol=1e-5)
    assert ((placed["above"] > 0.5) == (shuffled.a > 5)).all()
    assert (placed["far"] == (2 * shuffled.a > shuffled.a.max())).all()


def test_an_integer_index_as_x_labels_its_answers():
    frame = pd.DataFrame({"y": [1.0, 2, 3, 4]})[::-1]
    placed = frame.assign(mean=blr_gui.fit(frame.index, frame.y, **LINE).predict(frame.index)["mean"])
    assert_allclose(placed["mean"], frame.y)


def test_a_lone_column_must_be_the_fitted_one_unless_it_has_no_name(shuffled):
    fit = blr_gui.fit(shuffled[["a"]], shuffled.a, **LINE)
    assert fit.predict(pd.DataFrame([3.0]))["mean"].item() == pytest.approx(3)
    with pytest.raises(InputError, match="no column “a”"):
        fit.predict(shuffled[["b"]])


def test_each_solution_has_the_label_of_its_reading():
    x = np.arange(-5.0, 6)
    with pytest.warns(UserWarning, match="No x gives"):
        found = blr_gui.fit(x, x**2, basis="polynomial:2").invert(pd.Series({"none": -1, "p": 4, "q": 9}))
    assert found.index.tolist() == ["p", "p", "q", "q"]
    assert_allclose(found["x"], [-2, 2, -3, 3])


def test_series_in_different_orders_are_paired_by_their_index(shuffled):
    errors = shuffled.a / 10
    straight = blr_gui.fit(shuffled[["a", "b"]], shuffled.y, y_error=errors, **LINE)
    mixed = blr_gui.fit(shuffled[["a", "b"]], shuffled.y.sort_index(), y_error=errors[::-1], **LINE)
    assert_allclose(mixed.coefficients()["estimate"], [0, 2, 3], atol=0.01)
    pd.testing.assert_frame_equal(
        mixed.predict({"a": shuffled.a, "b": shuffled.b.sort_index()}, y_error=errors.sort_values()),
        straight.predict(shuffled, y_error=errors.to_numpy()),
    )


@pytest.mark.parametrize("index", [[3, 4, 5, 6], [0, 0, 1, 2]])
def test_series_that_cannot_be_paired_are_refused(index):
    with pytest.raises(InputError, match="index of y"):
        blr_gui.fit(pd.Series([1, 2, 3, 4]), pd.Series([1, 2, 3, 5], index))


def test_each_row_may_have_its_own_threshold():
    fit = blr_gui.fit([1, 2, 3, 4, 5], [1.1, 1.9, 3.2, 3.9, 5.1], **LINE)
    assert_allclose(fit.exceedance([3, 3], [3.04, 3.5801]), [0.5, 0.025], atol=1e-4)
    with pytest.raises(InputError, match="one for each"):
        fit.exceedance([1, 2, 3], [1, 2])


def test_a_name_that_is_a_number_is_no_position(shuffled, tmp_path):
    x = shuffled[["a", "b"]].set_axis([1, 2], axis=1)
    fit = blr_gui.fit(x, shuffled.y, **LINE)
    assert_allclose(module_of(fit, tmp_path)(x[[2, 1]])["mean"], shuffled.y, atol=0.01)
    with pytest.raises(InputError, match="no column “2”"):
        fit.predict(x.set_axis([1, 7], axis=1))


def test_a_repeated_name_is_refused_where_it_matters(shuffled):
    with pytest.raises(InputError, match="named “a”"):
        blr_gui.fit(shuffled[["a", "b", "a"]], shuffled.y)
    fit = blr_gui.fit(shuffled[["a", "b"]], shuffled.y, **LINE)
    with pytest.raises(InputError, match="named “a”"):
        fit.predict(shuffled.set_axis(["a", "b", "a"], axis=1))
    assert_allclose(fit.predict(shuffled[["y", "b", "a", "y"]])["mean"], shuffled.y, atol=0.01)


def test_masked_values_are_missing(shuffled):
    x, y = np.ma.array(shuffled[["a", "b"]], copy=True), np.ma.array(shuffled[["y"]], copy=True)
    x[0, 1], y[1, 0] = 1e6, 1e6
    x, y = np.ma.masked_greater(x, 100), np.ma.masked_greater(y, 100)
    fit = blr_gui.fit(x, y, **LINE)
    assert_allclose(fit.coefficients()["estimate"], [0, 2, 3], atol=0.01)
    assert fit.predict(x[:2])["mean"].isna().tolist() == [True, False]


def test_a_fits_basis_gives_the_same_fit_again(shuffled):
    x = shuffled[["a", "b"]].assign(kind=np.where(shuffled.a > 5, "high", "low"))
    y = shuffled.y + 4 * np.sin(shuffled.b)
    fit = blr_gui.fit(x, y)
    assert_allclose(blr_gui.fit(x, y, basis=fit.basis).predict(x), fit.predict(x), atol=2e-4)


def test_durations_and_float_categories_predict_as_they_were_fitted(tmp_path):
    x = pd.DataFrame({"wait": pd.to_timedelta(np.arange(12), "h"), "dose": pd.Categorical([0.5, 1, 2] * 4)})
    y = np.arange(12) + np.tile([0, 5, 1], 4)
    fit = blr_gui.fit(x, y, **LINE)
    for predict in (fit.predict, module_of(fit, tmp_path)):
        assert_allclose(predict(x)["mean"], y, atol=1e-9)
    alone = module_of(blr_gui.fit(x.wait, np.arange(12), **LINE), tmp_path)
    assert_allclose(alone(x.wait)["mean"], np.arange(12), atol=1e-9)


HOURS = pd.Series(pd.date_range("2021-03-27 22:00", periods=12, freq="h", tz="Europe/Berlin"))  # into summer
SPELLINGS = {
    "series": HOURS,
    "another zone": HOURS.dt.tz_convert("America/St_Johns"),
    "texts": [each.isoformat() for each in HOURS],
    "utc texts": HOURS.dt.tz_convert("UTC").dt.strftime("%Y-%m-%dT%H:%M:%S.%fZ").tolist(),
    "mixed offsets": [datetime.fromisoformat(each.isoformat()) for each in HOURS],
}


@pytest.mark.parametrize("fitted", SPELLINGS)
def test_times_with_a_zone_are_instants(fitted, tmp_path):
    fit = blr_gui.fit(SPELLINGS[fitted], np.arange(12), **LINE)
    fit.export(tmp_path / "fit.json")
    for predict in (fit.predict, blr_gui.load(tmp_path / "fit.json").predict, module_of(fit, tmp_path)):
        for asked in SPELLINGS.values():
            assert_allclose(predict(asked)["mean"], np.arange(12), atol=1e-6)
    assert fit.invert(9)["x"].item().round("s") == HOURS[9]


def test_a_time_without_a_zone_is_on_the_clock_of_the_earliest():
    fit = blr_gui.fit(HOURS[::-1], np.arange(12)[::-1], **LINE)
    assert fit.predict("2021-03-27 23:00")["mean"].item() == pytest.approx(1)


def test_a_zone_is_refused_where_nothing_says_how_the_clocks_compare(tmp_path):
    fit = blr_gui.fit(HOURS.dt.tz_localize(None), np.arange(12), **LINE)
    for predict in (fit.predict, module_of(fit, tmp_path)):
        with pytest.raises(ValueError, match="without a zone"):
            predict(HOURS)
    with pytest.raises(InputError, match="some don't"):
        blr_gui.fit(["2021-01-01 10:00", "2021-01-01 11:00Z", "2021-01-01 12:00Z"], [1, 2, 3])


def test_a_version_1_posterior_takes_times_as_written(tmp_path):
    written, path = HOURS.dt.tz_localize(None), tmp_path / "fit.json"
    (fit := blr_gui.fit(written, np.arange(12), **LINE)).export(path)
    saved = json.loads(path.read_text(encoding="utf-8"))
    path.write_text(json.dumps(saved | {"version": 1, "x": [{"name": "x", "kind": "date"}]}))
    for predict in (blr_gui.load(path).predict, module_of(blr_gui.load(path), tmp_path)):
        assert_allclose(predict(HOURS)["mean"], fit.predict(written)["mean"])


def test_microseconds_come_back_whole():
    times = np.datetime64("2024-05-06T07:08:09.000001") + np.arange(9) * np.timedelta64(3, "us")
    fit = blr_gui.fit(times, np.arange(9), **LINE)
    assert fit.invert(4)["x"].item() == times[4]


@pytest.mark.parametrize(
    "x",
    [
        lambda steps: 1_700_000_000_000_000_001 + steps,
        lambda steps: [2**70 + 1000 * int(each) + 1 for each in steps],
        lambda steps: np.datetime64("2024-01-01", "ns") + 1 + steps,
    ],
    ids=["int64", "python", "nanoseconds"],
)
def test_lost_digits_are_named_and_refused_where_they_matter(x):
    y = [1.1, 1.9, 3.2, 3.9, 5.1]
    with pytest.raises(InputError, match="too coarse"):
        blr_gui.fit(x(100 * np.arange(5)), y)
    assert "is rounded" in blr_gui.fit(x(10**9 * np.arange(5)), y).notices[0]


def test_large_integers_that_floats_hold_pass_without_a_word():
    assert blr_gui.fit(2**60 + 256 * np.arange(5) * 10**6, [1.1, 1.9, 3.2, 3.9, 5.1]).notices == []
