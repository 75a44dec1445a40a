"""The search's rules of when a proposal is made or allowed. Each seed gives a case that needs its rule."""

import numpy as np
import pandas as pd
import pytest

import blr_gui
from blr_gui.model.response import Fenced, Floored, Positive
from tests.search.simulated import chosen, days, error, months, noise, predictors, terms, uniform, walk, wave


def seeded(seed):
    return pytest.mark.parametrize("seed", [seed])


# Curves and scales


@seeded(0)
def test_a_bend_in_a_proportion_goes_on_in_proportion(seed):
    x = np.exp(7 * uniform(seed, 120))
    y = -x * (1 + 0.1 * noise(seed, 120)) - 15 * np.exp(-((np.log(x) - 2) ** 2))
    assert error(x, y, [5000], -5000) < 600


@seeded(10)
def test_no_fine_curve_imitates_the_noise_of_a_few_points(seed):
    x = uniform(seed, 10)
    assert "bumps" not in terms(x, noise(seed, 10))


@seeded(0)
def test_least_squares_is_offered_only_curves_that_the_points_settle(seed):
    x = np.r_[0.2 * uniform(seed, 40), 0.8 + 0.2 * uniform(seed + 1, 40)]
    assert error(x, np.sin(30 * x) + 0.1 * noise(seed, 80), x, np.sin(30 * x), alpha=0) < 1.5


@seeded(9)
def test_x_drawn_evenly_is_not_stretched(seed):
    x = np.random.default_rng(seed).normal(size=12)
    assert not chosen(x, np.sin(x) + 0.3 * noise(seed, 12)).warps


@seeded(0)
def test_a_series_with_a_late_start_is_not_stretched(seed):
    x = np.r_[np.arange(40), 80, 150, 300]
    assert not chosen(x, np.log1p(x) + 0.3 * noise(seed, 43)).warps


@seeded(0)
def test_a_line_that_comes_near_zero_is_stopped_there(seed):
    x = uniform(seed, 40)
    fit = blr_gui.fit(x, np.abs(300 * x + 20 * noise(seed, 40)))
    assert fit.predict([-0.5])["lower"][0] >= 0


@seeded(0)
def test_a_falling_series_is_not_forecast_below_zero(seed):
    x = np.arange(60)
    fit = blr_gui.fit(x, 500 - 0.1 * x**2 + 10 * noise(seed, 60))
    assert fit.predict([90])["lower"][0] >= 0


@seeded(0)
def test_what_is_asked_for_outranks_the_evidence(seed):
    x = uniform(seed, 40)
    assert chosen(x, 3 * x + noise(seed, 40), warp=True).warps


@seeded(0)
def test_small_known_errors_bend_the_curve_through_a_few_points(seed):
    x = np.linspace(0, 1, 6)
    truth = 3 * x + 0.3 * np.sin(9 * x)
    assert error(x, truth + 0.02 * noise(seed, 6), x, truth, y_error=np.full(6, 0.02)) < 0.1


@seeded(0)
def test_understated_errors_do_not_drag_the_curve_through_every_point(seed):
    x = np.linspace(0, 1, 10)
    assert terms(x, 20 * x + noise(seed, 10), y_error=np.full(10, 0.01)) == ["polynomial"]


# Noise


@seeded(32)
def test_what_replicates_agree_on_is_the_curve(seed):
    x, truth = np.repeat(np.arange(40), 4), np.repeat(1.5 * noise(seed + 1, 40, 0.7), 4)
    assert not chosen(x, truth + noise(seed, 160)).noise.correlation


@seeded(12)
def test_a_curve_with_growing_noise_is_not_left_to_lingering_errors(seed):
    x = np.linspace(0, 1, 60)
    assert not chosen(x, 2 * x * np.sin(20 * x) + (0.1 + 1.5 * x**2) * noise(seed, 60)).noise.correlation


@seeded(0)
def test_what_a_given_line_misses_does_not_drown_its_level(seed):
    x = np.linspace(0, 1, 100)
    y = 4 * x**2 + 0.05 * noise(seed, 100)
    assert chosen(x, y, basis="polynomial:1").noise.correlation.length < 0.25


@seeded(4)
def test_an_equations_plateau_is_not_lost_in_long_errors(seed):
    x = np.linspace(0, 10, 40)
    fit = blr_gui.fit(x, 20 * np.exp(-x) + noise(seed, 40, 0.7), equation="exponential-decay")
    assert fit.parameters().loc["plateau", "sigma"] < 0.8


@seeded(7)
def test_a_curve_that_smooths_over_replicates_is_not_traded_for_shared_errors(seed):
    x, truth = np.repeat(np.arange(40), 2), np.repeat(1.5 * noise(seed + 1, 40, 0.7), 2)
    assert not chosen(x, truth + noise(seed, 80)).noise.correlation


@seeded(0)
def test_tight_replicates_are_followed_at_every_x(seed):
    x, truth = np.repeat(np.arange(24), 3), np.repeat(noise(seed + 1, 24, 0.7), 3)
    assert error(x, truth + 0.1 * noise(seed, 72), x, truth) < 0.6


@seeded(10)
def test_a_level_that_can_follow_every_point_has_no_lingering_errors(seed):
    assert not chosen(months(60), 0.2 * np.arange(60) + 3 * noise(seed, 60, 0.6)).noise.correlation


@seeded(65)
def test_a_dozen_points_cannot_show_noise_that_varies(seed):
    x = uniform(seed, 12)
    assert not chosen(x, 3 * x + noise(seed, 12)).noise.shape


# Outliers, steps and peaks


@seeded(13)
def test_none_of_five_points_is_an_outlier(seed):
    x = np.arange(5.0)
    assert not chosen(x, x + 0.05 * noise(seed, 5) + 8 * (x == 2)).noise.outliers


@seeded(1)
def test_a_point_within_the_reach_of_chance_is_kept(seed):
    x, z = uniform(seed, 200), np.clip(noise(seed, 200), -3.5, 3.5)
    z[::10] = 40
    assert len(chosen(x, 3 * x + z).noise.outliers) == 20


@seeded(0)
def test_spikes_at_even_intervals_are_not_outliers(seed):
    step = np.arange(150)
    assert not chosen(step, noise(seed, 150) + 12 * (step % 29 == 3)).noise.outliers


@seeded(12)
def test_a_seasons_high_month_is_not_an_outlier(seed):
    december = np.arange(36) % 12 == 11
    assert not chosen(months(36), 0.5 * walk(seed, 36) + noise(seed, 36) + 12 * december).noise.outliers


@seeded(2)
def test_two_high_points_at_the_end_are_not_a_step(seed):
    x = uniform(seed, 40)
    assert not chosen(x, 3 * x + noise(seed, 40) + 15 * (x >= x[-2])).design.breaks


@seeded(0)
def test_ten_points_are_too_few_for_a_step(seed):
    x = np.arange(10.0)
    assert "step" not in terms(x, 5 * (x > 4) + 0.3 * noise(seed, 10))


@seeded(0)
def test_a_curve_that_has_bent_to_a_peak_gives_it_up(seed):
    x = uniform(seed, 150)
    assert "peak" in terms(x, 6 * np.exp(-(((x - 0.5) / 0.06) ** 2)) + noise(seed, 150))


@seeded(37)
def test_a_peak_that_steps_have_made_idle_is_dropped(seed):
    x = uniform(seed, 60)
    y = 6 * (np.abs(x - 0.4) < 0.05) + 100 * (x > 0.69) + 100 * (x > 0.75) + noise(seed, 60)
    assert terms(x, y).count("peak") == 1


# Series


@seeded(0)
def test_monthly_values_follow_the_calendar(seed):
    assert "calendar_fourier" in terms(months(60), 5 * wave(60, 12) + noise(seed, 60))


@seeded(0)
def test_a_season_is_found_in_a_short_spectrum(seed):
    y = 5 * wave(39, 19) + 2 * wave(39, 9.5) + noise(seed, 39)
    assert chosen(np.arange(39), y).design.seasonal


@seeded(1)
def test_a_faint_season_that_only_many_points_show_is_kept(seed):
    assert chosen(np.arange(20_000), 0.08 * wave(20_000, 50) + noise(seed, 20_000)).design.seasonal


@seeded(0)
def test_two_periods_that_no_calendar_suggests_are_found(seed):
    y = 3 * wave(2000, 11) + 2 * wave(2000, 83) + noise(seed, 2000)
    assert set(np.round(chosen(np.arange(2000), y).design.periods(0))) == {11, 83}


@seeded(3)
def test_replicates_are_not_a_series(seed):
    x = np.repeat(np.arange(30), 3)
    assert "level" not in terms(x, np.repeat(walk(seed, 30), 3) + 0.5 * noise(seed, 90))


@seeded(0)
def test_uneven_numbers_are_not_a_series(seed):
    assert "level" not in terms(uniform(seed, 80), walk(seed, 80))


# Tables


@seeded(0)
def test_an_interaction_that_stood_in_for_another_is_dropped(seed):
    x = predictors(seed, 200, 3)
    x["x2"] = x["x1"] + 0.3 * x["x2"]
    assert chosen(x, x["x0"] * x["x1"] + noise(seed, 200)).design.pairs == [(0, 1)]


@seeded(0)
def test_a_long_tailed_predictor_is_stretched(seed):
    x = np.exp(2 * predictors(seed, 200, 2))
    assert chosen(x, np.log(x["x0"]) + 0.3 * noise(seed, 200)).stretched == [0]


@seeded(0)
def test_ten_rows_are_too_few_for_a_bend(seed):
    x = predictors(seed, 10, 2)
    assert set(terms(x, -(x["x0"] ** 2) + 0.05 * noise(seed, 10))) == {"polynomial"}


def test_a_wide_table_stops_gaining_terms(monkeypatch):
    monkeypatch.setattr("blr_gui.search.proposers.terms.MOST_WEIGHTS", 50)
    x = predictors(0, 300, 6)
    assert 20 < chosen(x, np.cos(2 * x).sum(axis=1) + 0.2 * noise(0, 300)).design.size <= 50


@seeded(0)
def test_a_tables_y_takes_its_own_scale(seed):
    x = predictors(seed, 200, 2)
    assert isinstance(chosen(x, (8 + x.sum(axis=1) + 0.5 * noise(seed, 200)) ** 2).response, Positive)


@seeded(0)
def test_a_step_is_found_beside_a_driver(seed):
    x = pd.DataFrame({"day": days(100), "driver": noise(seed + 1, 100)})
    assert "step" in terms(x, 2 * x["driver"] + 10 * (np.arange(100) >= 60) + noise(seed, 100))


# Groups


@seeded(0)
def test_a_new_groups_band_is_stopped_at_zero(seed):
    x, group = uniform(seed, 60), np.arange(60) % 6
    y = np.abs(30 + 100 * x + 60 * group + 10 * noise(seed, 60))
    assert isinstance(chosen(x, y, group=group).response, Floored | Fenced | Positive)


@seeded(0)
def test_groups_share_a_season_that_each_shows(seed):
    x, group = np.tile(np.arange(60), 3), np.repeat(np.arange(3), 60)
    assert chosen(x, 5 * wave(180, 6) + group + noise(seed, 180), group=group).design.seasonal


@seeded(1)
def test_many_groups_at_the_same_doses_keep_the_stretch_that_each_needs(seed):
    x, group = np.tile(3.0 ** np.arange(8), 24), np.arange(192) // 16
    y = -x / (x + 650) * (1 + 0.2 * noise(seed + 1, 12)[group]) + 0.05 * noise(seed, 192)
    assert chosen(x, y, group=group).warps


@seeded(0)
def test_series_in_groups_each_wander_on_their_own(seed):
    y, group = np.r_[walk(seed, 40), walk(seed + 1, 40)], np.repeat(["a", "b"], 40)
    fit = blr_gui.fit(np.tile(months(40), 2), y, group=group)
    assert all(each.posterior.design.level for each in fit.groups.values())
