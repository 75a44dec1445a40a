"""A case for each of the search's log priors: it comes out right as it stands, and wrong without that prior.

A prior tips close calls only, so each seed gives a close call.
"""

import numpy as np
import pytest

import blr_gui
from blr_gui.model.response import Count, Number, Positive
from blr_gui.search.priors import LOG_PRIORS
from tests.search.simulated import chosen, error, months, noise, predictors, terms, uniform, walk, wave

CASES = {}


def needs(prior, seed, without=0.0):
    return lambda case: CASES.setdefault(prior, (case, seed, without))[0]


@pytest.mark.parametrize("prior", [name for name, nats in LOG_PRIORS.items() if nats])
def test_a_case_is_right_only_with_its_prior(prior, monkeypatch):
    case, seed, without = CASES[prior]
    assert case(seed)
    monkeypatch.setitem(LOG_PRIORS, prior, without)
    assert not case(seed)


@needs("weight", 2)
def two_doses_get_a_line(seed):
    x = np.repeat([1.0, 3.0], 6)
    return terms(x, x + noise(seed, 12)) == ["polynomial"]


@needs("all-round spline, on few points", 1)
def a_few_points_on_a_bend_get_the_spline(seed):
    x = np.linspace(0, 1, 8)
    return terms(x, np.tanh(3 * x) + 0.08 * noise(seed, 8) - 2) == ["spline"]


@needs("unwarped", 84)
def sizes_keep_in_proportion(seed):
    x = np.exp(7 * uniform(seed, 40))
    return "unwarped" in terms(x, -x * (1 + 0.3 * noise(seed, 40)))


@needs("level", 3)
def a_random_walk_wanders(seed):
    return "level" in terms(np.arange(60), walk(seed, 60))


@needs("ripples", 0)
def swings_that_keep_no_time_die_out_beyond_the_data(seed):
    swings = np.convolve(noise(seed, 230), np.hanning(31) * wave(31, 18), "valid")
    return "ripples" in terms(np.arange(200), swings + noise(seed + 1, 200))


@needs("series on dates", 8)
def a_slow_walk_on_dates_wanders(seed):
    return "level" in terms(months(40), 0.3 * walk(seed, 40) + noise(seed, 40))


@needs("season", 18)
def a_walk_by_month_has_no_season(seed):
    return not chosen(months(24), walk(seed, 24) + noise(seed, 24)).design.seasonal


@needs("walk", 9)
def a_growing_season_may_change(seed):
    return "walk" in terms(np.arange(72), np.linspace(2, 3.5, 72) * wave(72, 12) + noise(seed, 72))


@needs("found period", 0)
def lingering_errors_have_no_period(seed):
    return not chosen(np.arange(50), walk(seed, 50) + noise(seed, 50, 0.7)).design.seasonal


@needs("step", 157)
def a_line_has_no_step(seed):
    x = uniform(seed, 30)
    return "step" not in terms(x, 3 * x + noise(seed, 30))


@needs("peak", 156)
def a_line_has_no_peak(seed):
    x = uniform(seed, 30)
    return "peak" not in terms(x, 3 * x + noise(seed, 30))


@needs("feature in a series", 20)
def a_walk_on_dates_has_no_step_or_peak(seed):
    shocks = np.random.default_rng(seed).standard_t(5, 60)
    return not chosen(months(60), np.cumsum(shocks)).design.breaks


@needs("wild prior", 0)
def a_curve_keeps_near_a_few_exact_points(seed):
    x = np.array([0.141, 0.142, 0.779, 0.942, 0.963, 0.982, 0.988])
    return error(x, np.sin(15 * x) + 0.003 * noise(seed, 7), np.linspace(0.15, 0.95), 0) < 1.5


@needs("wild prior of a count", 0)
def a_run_of_zeros_does_not_make_a_rate_run_away(seed):
    x = uniform(seed, 15)
    y = np.random.default_rng(seed).poisson(40 * (x > 0.6))
    return error(x, y, x, 0, response="count") < 100


@needs("warp", 3)
def a_dilution_series_is_stretched(seed):
    x = 2.0 ** np.arange(9)
    return chosen(x, -x / (x + 30) + 0.05 * noise(seed, 9)).warps


@needs("line on uneven x", 0)
def a_line_on_bunched_x_stays_a_line(seed):
    x = 2.0 ** np.arange(9)
    return not chosen(x, x / 60 + noise(seed, 9)).warps


@needs("bend in a table", 49)
def a_plane_has_no_bend(seed):
    x = predictors(seed, 40, 2)
    return set(terms(x, x.sum(axis=1) + noise(seed, 40))) == {"polynomial"}


@needs("interaction", 8)
def two_causes_that_add_do_not_interact(seed):
    x = predictors(seed, 200, 2)
    return not chosen(x, x.sum(axis=1) + noise(seed, 200)).design.pairs


@needs("choice of pairs", 0)
def many_causes_that_add_do_not_interact(seed):
    x = predictors(seed, 60, 6)
    return not chosen(x, x.sum(axis=1) + noise(seed, 60)).design.pairs


@needs("shared term", 15)
def parallel_lines_share_a_line(seed):
    x, group = uniform(seed, 40), np.arange(40) % 4
    return terms(x, 3 * x + group + noise(seed, 40), group=group) == ["polynomial"]


@needs("a group apart", 0)
def groups_on_one_curve_stay_together(seed):
    x, group = uniform(seed, 24), np.arange(24) % 2
    fit = blr_gui.fit(x, np.sin(5 * x) * (1 + 2 * group) + 0.3 * noise(seed, 24), group=group)
    return not fit._fit.grouping.members


def kind(x, y):
    return type(chosen(x, y).response)


@needs("positive", 79)
def a_line_above_zero_keeps_its_units(seed):
    x = uniform(seed, 30)
    return kind(x, 200 + 30 * x + 8 * noise(seed, 30)) is Number


@needs("positive series", 2)
def a_series_that_swings_with_its_size_takes_the_root(seed):
    return kind(months(40), 300 * np.exp(0.08 * walk(seed, 40))) is Positive


@needs("proportion", 20)
def small_numbers_need_not_be_proportions(seed):
    x = uniform(seed, 30)
    return kind(x, 0.25 + 0.5 * x + 0.04 * noise(seed, 30)) is Number


@needs("percentage", 0)
def numbers_below_100_need_not_be_percentages(seed):
    x = uniform(seed, 30)
    return kind(x, 25 + 50 * x + 4 * noise(seed, 30)) is Number


@needs("positive, stopped", 152)
def a_line_far_above_zero_is_not_stopped_there(seed):
    x = uniform(seed, 30)
    return kind(x, 150 + 300 * x + 40 * noise(seed, 30)) is Number


@needs("proportion, stopped", 0)
def a_line_well_below_1_is_not_stopped_there(seed):
    return small_numbers_need_not_be_proportions(seed)


@needs("percentage, stopped", 0)
def a_line_well_below_100_is_not_stopped_there(seed):
    return numbers_below_100_need_not_be_percentages(seed)


@needs("count", 129)
def rounded_readings_are_not_counts(seed):
    x = uniform(seed, 30)
    return kind(x, np.round(20 + 10 * x + 5 * noise(seed, 30))) is not Count


@needs("outliers", 393)
def normal_points_are_all_kept(seed):
    x = uniform(seed, 15)
    return not chosen(x, 3 * x + noise(seed, 15)).noise.outliers


@needs("outlier after another", 1)
def a_fault_that_lasts_is_set_aside(seed):
    x, wrong = uniform(seed, 20), np.isin(np.arange(20), [8, 9])
    return chosen(x, 3 * x + noise(seed, 20) + 6 * wrong).noise.outliers.places.tolist() == [8, 9]


@needs("heavy tails", 0)
def a_few_strays_are_not_heavy_tails(seed):
    x, wrong = uniform(seed, 60), np.arange(60) % 20 == 10
    return len(chosen(x, 3 * x + noise(seed, 60) + 6 * wrong).noise.outliers) == 3


@needs("varying noise", 27)
def even_noise_stays_even(seed):
    x = uniform(seed, 30)
    return not chosen(x, 3 * x + noise(seed, 30)).noise.shape


@needs("varying noise in a series", 12)
def a_walk_has_even_noise(seed):
    shocks = np.random.default_rng(seed).standard_t(4, 80)
    return not chosen(months(80), np.cumsum(shocks) + noise(seed, 80)).noise.shape


@needs("correlated noise", 15)
def independent_errors_stay_independent(seed):
    x = np.arange(40)
    return not chosen(x, 0.1 * x + noise(seed, 40), basis="polynomial:1").noise.correlation


@needs("correlation like a curve", 21)
def a_slow_wave_is_a_curve(seed):
    x = uniform(seed, 80)
    return not chosen(x, 0.25 * walk(seed, 80) + noise(seed, 80)).noise.correlation


@needs("wiggle as noise", 1)
def lingering_errors_are_not_followed(seed):
    x = np.arange(40)
    return terms(x, 0.1 * x + noise(seed, 40, 0.7)) == ["polynomial"]


@needs("wiggles as noise, at most", 0, without=np.inf)
def among_many_points_a_wiggle_is_believed(seed):
    x = np.arange(150)
    return not chosen(x, np.sin((x / 24) ** 2) + 0.6 * noise(seed, 150)).noise.correlation


@needs("another batch's own noise", 10)
def a_second_batch_with_the_same_noise_pools_it(seed):
    x = uniform(seed, 40)
    y = 3 * x + noise(seed, 40)
    first = blr_gui.fit(x[::2], y[::2], basis="polynomial:1")
    return blr_gui.fit(x[1::2], y[1::2], prior=first).dof == first.dof + 20
