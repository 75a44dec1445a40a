"""The next steps, their drivers and totals, placed changes, and the back-test."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import blr_gui
from blr_gui import InputError
from blr_gui.analysis.backtest import HeldOut, backtest
from blr_gui.analysis.fit import analyse
from blr_gui.inference.candidate import fit_candidate
from blr_gui.inference.working import working
from blr_gui.io.frames import to_table
from blr_gui.io.questions.forecasting import shown_forecast
from blr_gui.project import Project, Source
from tests.projects import trend

LINE = {"basis": "polynomial:1", "alpha": 0}
MONTHS = pd.date_range("2020", periods=60, freq="MS")


def project_from(table):
    project = Project(to_table(table), source=Source("sales"))
    return project.with_columns(tuple(range(table.shape[1] - 1)), table.shape[1] - 1)


@pytest.fixture(scope="module")
def sales():
    rng, k = np.random.default_rng(0), np.arange(60)
    price = rng.uniform(5, 15, 60)
    y = 200 + k + 20 * np.sin(np.pi * k / 6) - 6 * price + rng.normal(0, 2, 60)
    return pd.DataFrame({"month": MONTHS, "price": price, "sales": y})


@pytest.mark.parametrize(
    "step", ["MS", "ME", "QS", "QE", "YS", "YE", "2MS", "W", "4W", "30D", "D", "B", "h", "10min", "250ms"]
)
def test_a_forecast_keeps_the_datas_own_step(step, tmp_path):
    x = pd.date_range("2019-01-15", periods=55, freq=step, tz="Asia/Tokyo")
    fit = blr_gui.fit(x[:30].delete([4, 17]), np.arange(28.0) % 5, **LINE)
    fit.export(tmp_path / "fit.json")
    for each in (fit, blr_gui.load(tmp_path / "fit.json")):
        assert each.forecast(25).index.tolist() == x[30:].tolist()
    assert_allclose(fit.forecast(25, 0.9), fit.predict(x[30:], 0.9))


@pytest.mark.parametrize(
    ("x", "expected", "options"),
    [
        (np.arange(20) / 10, [2.0, 2.1], {}),
        (np.repeat(np.arange(1990, 2000), 2), [2000, 2001], {}),
        (2.0 ** np.arange(20), [2**20, 2**21], {"log_x": True}),
        (np.arange(1, 21), [21, 22], {"log_x": True}),
    ],
)
def test_numbers_go_on_at_their_step(x, expected, options):
    assert_allclose(blr_gui.fit(x, np.arange(20) % 3, **LINE, **options).forecast(2).index, expected, 1e-12)


@pytest.mark.parametrize(
    "step", ["MS", "B", *(pd.offsets.CDay(weekmask=each) for each in ("Sat Sun", "Mon Wed Fri"))]
)
@pytest.mark.parametrize("count", [22, 60])
def test_summer_time_and_closed_days_leave_the_dates_right(step, count):
    x = pd.date_range("2021-02-01", periods=count + 9, freq=step, tz="America/New_York")
    forecast = blr_gui.fit(x[:count], np.arange(count) % 3, **LINE).forecast(9)
    assert forecast.index.date.tolist() == x[count:].date.tolist()


@pytest.mark.parametrize("steps", [0, -1, 2.5, 10**9, "3"])
def test_impossible_steps_are_refused(steps):
    with pytest.raises(InputError, match="steps"):
        blr_gui.fit(np.arange(9), np.arange(9) % 3, **LINE).forecast(steps)


def test_drivers_come_from_blank_rows_or_from_a_table_in_any_form(sales):
    table = sales.assign(sales=sales.sales.where(sales.index < 54))
    fit, future = blr_gui.fit(table[["month", "price"]], table.sales), sales[54:]
    expected = fit.predict(future)["mean"]
    assert_allclose(expected, future.sales, atol=7)
    by_date = future.set_index("month")[::-1]
    for drivers in (
        None,
        future[::-1],
        by_date,
        by_date.price,
        by_date.to_period("M"),
        sales.rename(columns={"month": "when"}),
        future.price,
        {"price": list(future.price)},
    ):
        assert_allclose(fit.forecast(6, drivers=drivers)["mean"], expected)
    with pytest.raises(InputError, match="needs “price” for 2025-01-01"):
        fit.forecast(7)
    with pytest.raises(InputError, match="more than one row for 2024-07-01"):
        fit.forecast(2, drivers=pd.concat([future, future]))


def test_typed_years_are_not_taken_for_values_of_a_driver():
    x = pd.DataFrame({"year": np.arange(2000, 2010), "price": np.arange(10) % 3})
    fit = blr_gui.fit(x, x.year - 2000 + 10 * x.price, **LINE)
    for text in ("2011 2\n2010 1", "1\n2"):
        assert_allclose(fit.forecast(2, drivers=text)["mean"], [20, 31])


def test_a_lines_total_is_the_textbooks():
    x, y = trend(30, 0, np.random.default_rng(0))
    peer, later = sm.OLS(y, sm.add_constant(x)).fit(), np.arange(30.0, 42)
    total = peer.t_test(np.array([12, later.sum()]))
    margin = stats.t.ppf(0.975, 28) * np.sqrt(total.sd.item() ** 2 + 12 * peer.scale)
    expected = total.effect.item() + np.array([0, -margin, margin])
    assert_allclose(blr_gui.fit(x, y, **LINE).total(later, 0.95).iloc[0], expected)


@pytest.mark.parametrize(
    "options", [{"log_y": True}, {"response": "positive"}, {"response": "count"}, {"correlated": True}]
)
def test_a_total_has_the_quantiles_of_simulated_futures(options):
    rng, later = np.random.default_rng(0), np.arange(80.0, 92)
    x, y = trend(80, 0.6, rng)
    fit = blr_gui.fit(x, rng.poisson(20 * np.exp(y / 4)), basis="polynomial:1", noise="constant", **options)
    model, weights = fit.posterior.model, fit.posterior.weights
    f = weights.draw(40_000) @ model.matrix(later[:, None]).T
    if fit.response == "count":
        size = 1 / model.response.dispersion
        futures = rng.negative_binomial(size, size / (size + np.exp(f)))
    else:
        alike, covariance = model.noise.correlation, np.eye(12)
        if alike:
            covariance = np.maximum(
                covariance, alike.share * np.exp(-abs(later[:, None] - later) / alike.length)
            )
        f += weights.noise * rng.multivariate_normal(np.zeros(12), covariance, len(f))
        futures = fit.posterior.y_axis.untransform(model.response.unscale(f))
    expected = np.quantile(futures.sum(axis=1), [0.025, 0.975])
    assert_allclose(
        fit.total(later, 0.95)[["lower", "upper"]].iloc[0], expected, atol=0.04 * np.ptp(expected)
    )


def test_a_years_total_is_covered():
    covered, k = [], np.arange(60)
    for seed in range(80):
        rng = np.random.default_rng(seed)
        level = 200 + rng.normal() * k + rng.normal(0, rng.uniform(0, 3), 60).cumsum()
        y = level * (1 + 0.2 * np.sin(np.pi * k / 6)) + rng.normal(0, 5, 60)
        [total] = blr_gui.fit(MONTHS[:48], y[:48]).total(MONTHS[48:], 0.95).itertuples()
        covered.append(total.lower <= y[48:].sum() <= total.upper)
    assert np.mean(covered) >= 0.9


def test_a_periods_total_includes_what_is_observed_and_says_if_it_is_cut_short(sales):
    fit = analyse(project_from(sales[["month", "sales"]][:56]))
    forecast = shown_forecast(fit)
    names, totals = forecast.totals("year")
    assert names == ["2024", "2025, to 2025-08-01"]
    assert_allclose(totals["observed"], [sales.sales[48:56].sum(), 0])
    assert totals["mean"][0] == pytest.approx(sales.sales[48:56].sum() + forecast.predicted["mean"][:4].sum())
    assert forecast.totals("quarter").names[:2] == ["2024 Q3", "2024 Q4"]


@pytest.mark.parametrize("rows", [np.arange(5, 9), np.r_[0:3, 5:9], np.repeat(np.arange(9), 2)])
def test_a_year_with_missing_or_repeated_months_is_totalled_from_the_forecasts_start(sales, rows):
    names, totals = shown_forecast(analyse(project_from(sales[["month", "sales"]].iloc[rows]))).totals("year")
    assert (names[0], totals["observed"][0]) == ("2020, from 2020-10-01", 0)


def test_placed_changes_are_least_squares_where_that_is_asked_for():
    x, y = trend(40, 0, np.random.default_rng(0))
    peer = sm.OLS(y, np.column_stack([np.ones(40), x, x >= 12, np.maximum(x - 25, 0)])).fit()
    changes = blr_gui.fit(x, y, step_at=12, turn_at=[25], **LINE).changes(0.95)
    assert_allclose(changes["estimate"], peer.params[2:])
    assert_allclose(changes[["lower", "upper"]], peer.conf_int()[2:])


@pytest.mark.parametrize("size", [0, 12])
def test_the_interval_of_a_placed_step_is_honest(size):
    covered = []
    for rng in map(np.random.default_rng, range(40)):
        y = 100 + rng.normal(size=30).cumsum() + rng.normal(0, 3, 30) + size * (np.arange(30) >= 18)
        [step] = blr_gui.fit(MONTHS[:30], y, step_at=MONTHS[18], features=False).changes(0.95).itertuples()
        covered.append(step.lower < size < step.upper)
    assert np.mean(covered) >= 0.87


@pytest.mark.parametrize("log_y", [False, True])
def test_a_collapse_is_as_unsure_as_the_level_before_it(log_y):
    truth, covered = np.repeat([100, 10], [24, 12]), []
    for rng in map(np.random.default_rng, range(15)):
        fit = blr_gui.fit(MONTHS[:36], truth * rng.normal(1, 0.05, 36), step_at=MONTHS[24], log_y=log_y)
        covered += [step.lower < -90 < step.upper for step in fit.changes().itertuples()]
    assert np.mean(covered) > 0.85


def test_a_change_outside_the_data_is_refused():
    with pytest.raises(InputError, match="change of level at 2030-01-01 needs points on both sides"):
        blr_gui.fit(MONTHS, np.arange(60) % 7, step_at="2030-01-01")


def test_a_series_evidence_is_the_same_from_kernels_and_from_weights(sales):
    fit = analyse(project_from(sales))
    candidate = fit_candidate(working(fit.data.sample, fit.model), fit.model)
    assert candidate.log_evidence == pytest.approx(fit.posterior.weights.log_evidence, abs=1e-6)
    assert candidate.mixture.effective_size == pytest.approx(fit.posterior.weights.effective_size, abs=1e-6)


def test_a_backtest_of_twelve_months_knows_the_drivers(sales):
    test = backtest(analyse(project_from(sales[["price", "month", "sales"]])), HeldOut(length=365.25))
    y = sales.sales.to_numpy()
    assert len(test.rows) == 12
    assert test.naive["last year"] == pytest.approx(np.sqrt(np.mean((y[48:] - y[36:48]) ** 2)))
    assert test.rmse < 4
    assert test.verdict(0.95).startswith("The model beats repeating last year.")


def test_a_backtest_says_when_the_model_loses():
    table = pd.DataFrame({"month": MONTHS, "y": np.minimum(np.arange(60), 47) + np.arange(60) % 2 / 10})
    test = backtest(analyse(project_from(table)), HeldOut(length=365.25))
    assert test.verdict(0.95).startswith("The model loses to repeating the last value.")
