"""Periods, and forecasts by the default model."""

import numpy as np
import pandas as pd
import pytest

import blr_gui
from blr_gui.io.resources import RESOURCES
from tests.real import packaged


def periods(fit):
    bases = fit.posterior.design.bases
    return list(dict.fromkeys(basis.period for basis in bases if basis.seasonal))


def seasonal(count, steps, seed=0, trend=0.02):
    """A wandering level, a season that is no sinusoid, and noise."""
    rng, k = np.random.default_rng(seed), np.arange(count)
    level = 20 + trend * k + rng.normal(0, 0.05, count).cumsum()
    return level + np.exp(np.sin(2 * np.pi * k / steps + 1)) + rng.normal(0, 0.2, count)


@pytest.mark.parametrize(
    ("x", "steps", "period"),
    [
        (np.arange(120), 12, 12),
        (np.arange(20), 4, 4),
        (np.arange(30), 12, 12),
        (np.arange(150) * 0.1, 17, 1.7),
        (1949 + np.arange(144) / 12, 12, 1),
        (np.round(1949 + np.arange(144) / 12, 3), 12, 1),
        (pd.date_range("2001", periods=100, freq="MS"), 12, 365.25),
        (pd.date_range("2001", periods=40, freq="QE"), 4, 365.25),
        (pd.date_range("2001", periods=260, freq="W"), 365.25 / 7, 365.25),
        (pd.date_range("2001", periods=90, freq="D"), 7, 7),
        (pd.date_range("2001", periods=200, freq="h"), 24, 1),
    ],
)
def test_a_period_is_found_and_is_tidy(x, steps, period):
    assert periods(blr_gui.fit(x, seasonal(len(x), steps))) == [period]


def test_a_period_that_is_no_whole_number_of_steps_is_measured():
    assert periods(blr_gui.fit(np.arange(300), seasonal(300, 13.37))) == [pytest.approx(13.37, rel=2e-3)]


def test_a_faint_season_is_found_on_a_steep_trend_with_gaps():
    k = np.arange(240)
    kept = np.random.default_rng(0).random(240) > 0.1
    assert periods(blr_gui.fit(k[kept], (seasonal(240, 12) + 30 * np.exp(k / 80))[kept])) == [12]


def test_the_period_is_that_of_the_pattern_and_not_of_its_strongest_harmonic():
    phase = 2 * np.pi * np.arange(300) / 30
    y = 0.4 * np.sin(phase) + np.sin(3 * phase) + np.random.default_rng(0).normal(0, 0.2, 300)
    assert periods(blr_gui.fit(np.arange(300), y)) == [30]


def test_a_day_and_a_week_are_both_found():
    x = pd.date_range("2020", periods=24 * 28, freq="h")
    assert sorted(periods(blr_gui.fit(x, seasonal(len(x), 24) - 2 * (x.day_of_week > 4)))) == [1, 7]


def test_a_fourier_basis_with_no_period_takes_the_one_found():
    assert periods(blr_gui.fit(np.arange(100), seasonal(100, 9), basis="polynomial:1+fourier:2")) == [9]


def test_noise_and_random_walks_get_no_season():
    noises = np.random.default_rng(0).normal(size=(10, 100))
    assert not any(periods(blr_gui.fit(np.arange(100), y)) for y in [*noises, *noises.cumsum(axis=1)])


@pytest.mark.parametrize("memory", [0.8, 1])
def test_the_band_allows_for_serial_correlation(memory):
    covered, k = [], np.arange(150)
    for shocks in np.random.default_rng(0).normal(size=(20, 150)):
        y = np.convolve(shocks, memory**k)[:150] + 0.1 * k
        band = blr_gui.fit(k[:120], y[:120]).predict(k[120:], 0.95)
        covered.append((band["lower"] <= y[120:]) & (y[120:] <= band["upper"]))
    assert np.mean(covered) > 0.85


def test_real_series_are_forecast_better_than_by_their_last_value():
    covered, ratios = [], []
    co2 = pd.read_csv(RESOURCES / "examples" / "co2.csv", parse_dates=["date"]).dropna()
    for table in (co2, packaged("airpassengers"), packaged("sunspots")):
        x, y = (column.to_numpy() for _, column in table.items())
        cut = int(0.8 * len(x))
        band = blr_gui.fit(x[:cut], y[:cut]).predict(x[cut:], 0.95)
        covered.append(np.mean((band["lower"] <= y[cut:]) & (y[cut:] <= band["upper"])))
        ratios.append(np.linalg.norm(band["mean"] - y[cut:]) / np.linalg.norm(y[cut - 1] - y[cut:]))
    assert np.mean(covered) >= 0.85
    assert np.prod(ratios) ** (1 / 3) <= 0.7


@pytest.mark.parametrize("cycles", [3.3, 4.7, 8.2, 21.3])
def test_a_clean_tone_is_carried_forward(cycles):
    x = np.linspace(0, 1, 250)
    truth = np.sin(2 * np.pi * cycles * x + 1)
    fit = blr_gui.fit(x[:200], truth[:200] + np.random.default_rng(0).normal(0, 0.01, 200))
    assert abs(fit.predict(x)["mean"] - truth).max() < 0.03


def test_a_day_is_found_beside_a_year():
    hour = np.arange(20_000)
    y = np.sin(2 * np.pi * hour / 24) + 3 * np.sin(2 * np.pi * hour / 8766)
    y += np.random.default_rng(0).normal(0, 0.5, len(y))
    assert sorted(periods(blr_gui.fit(pd.date_range("2018", periods=len(y), freq="h"), y))) == [1, 365.25]


def test_a_spiky_pattern_keeps_its_whole_period():
    k = np.arange(720)
    y = 5.0 * (k % 24 == 8) + np.random.default_rng(0).normal(0, 0.1, 720)
    assert periods(blr_gui.fit(k, y)) == [24]
