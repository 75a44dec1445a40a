"""Residuals, rival bases, components and the back-test, against actual refits and known truths."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from blr_gui import InputError
from blr_gui.analysis.backtest import HeldOut, backtest
from blr_gui.analysis.comparison import compare_bases
from blr_gui.analysis.components import find_components
from blr_gui.analysis.fit import analyse
from blr_gui.analysis.residuals import find_residuals
from blr_gui.model.polynomials import ContinuedPolynomial, Polynomial
from tests.projects import project_of, wave


def residuals_of(project, level=0.95):
    return find_residuals(analyse(project.with_display(level=level)))


@pytest.mark.parametrize(
    ("basis", "settings"),
    [
        ("gaussian:7", {"alpha": 0.5, "beta": 9.0, "standardize": False}),
        ("spline:30", {"alpha": 0.5, "standardize": False, "y_error": np.linspace(0.1, 0.6, 20)}),
        ("polynomial:3", {"alpha": 0.0}),
        ("polynomial:3", {"alpha": 0.0, "relative_errors": True, "y_error": np.linspace(1, 6, 20)}),
    ],
)
def test_leaving_one_out_agrees_with_refits(basis, settings):
    x, y = wave(20)
    project, errors = project_of(x, y, basis, domain=(0, 1), **settings), settings.get("y_error")
    bands = [
        analyse(project.with_table(project.table.excluding(row))).posterior.predict(
            x[row, None], 0.8, None if errors is None else errors[row]
        )
        for row in np.arange(20)[:, None]
    ]
    mean, sigma, low, high = (
        np.hstack([b[name] for b in bands]) for name in ("mean", "sigma", "lower", "upper")
    )
    found = residuals_of(project, 0.8)
    assert_allclose(found.kept.left_out, y - mean, rtol=1e-8)
    assert_allclose(found.kept.score, (y - mean) / sigma, rtol=1e-8)
    assert found.loo_rmse == pytest.approx(np.sqrt(np.mean((y - mean) ** 2)))
    assert found.loo_coverage == pytest.approx(np.mean((low <= y) & (y <= high)))


def test_with_learnt_hyperparameters_leaving_one_out_is_close_to_refits():
    x, y = wave(40)
    project = project_of(x, y, "spline:12", domain=(0, 1))
    refits = [analyse(project.with_table(project.table.excluding(row))) for row in np.arange(40)[:, None]]
    means = [fit.posterior.predict(x[row : row + 1, None])["mean"].item() for row, fit in enumerate(refits)]
    assert residuals_of(project).loo_rmse == pytest.approx(np.sqrt(np.mean((y - means) ** 2)), rel=0.03)


def test_scores_are_studentized_residuals():
    x, y = wave(20)
    expected = sm.OLS(y, np.vander(x, 4)).fit().get_influence().resid_studentized_external
    assert_allclose(residuals_of(project_of(x, y, "polynomial:3", alpha=0.0)).kept.score, expected)


@pytest.mark.parametrize("count", [30, 200, 12_000])
def test_an_outlier_is_named_by_its_row_in_the_table(count):
    x, y = wave(count)
    y[2], y[17] = np.nan, y[17] + 4
    assert residuals_of(project_of(x, y)).outliers.row.tolist() == [17]


def test_clean_data_seldom_have_a_suspect():
    assert sum(len(residuals_of(project_of(*wave(40, seed))).outliers.row) > 0 for seed in range(40)) <= 5


def test_a_few_points_on_a_smooth_curve_have_no_suspects():
    x, y = np.arange(10.0), np.array([420, 330, 260, 240, 300, 380, 450, 440, 360, 250.0])
    found = residuals_of(project_of(x, y))
    assert not len(found.outliers.row)
    assert found.loo_rmse < y.std()


def test_known_errors_do_not_bend_a_line_through_an_outlier():
    y = np.array([3, 101, 208, 298, 405, 580, 597, 706, 795, 903, 998]) / 1000
    project = project_of(np.arange(11.0), y, y_error=np.linspace(0.005, 0.009, 11))
    assert residuals_of(project).outliers.row.tolist() == [5]


def test_exact_data_have_no_suspects():
    x = np.linspace(0, 1, 30)
    assert not len(residuals_of(project_of(x, 2 * x + 1)).outliers.row)


def test_the_true_basis_wins_the_comparison():
    x, noise = wave(50)[0], np.random.default_rng(1).normal(0, 0.02, 50)
    project = project_of(x, 3 * x**2 - x + noise, "polynomial:1", noise="constant")
    candidates = compare_bases(analyse(project))
    assert candidates[0].bases == (ContinuedPolynomial(2),)
    assert [each.bases for each in candidates if each.current] == [(Polynomial(1),)]
    for candidate in candidates[::4]:
        adopted = project.with_bases(0, candidate.bases)
        assert candidate.log_evidence == pytest.approx(analyse(adopted).posterior.weights.log_evidence)
        assert candidate.loo_rmse == pytest.approx(residuals_of(adopted).loo_rmse)


@pytest.mark.parametrize(
    ("x", "y"), [([1], [2]), ([1, 2], [2, 5]), ([5, 5, 5, 5], [1, 2, 3, 4]), ([1, 2, 3, 4], [7, 7, 7, 7])]
)
@pytest.mark.parametrize("intercept", [True, False])
def test_diagnostics_of_degenerate_data_hold_no_nan(x, y, intercept):
    fit = analyse(project_of(x, y, intercept=intercept))
    assert all(np.isfinite(each[1:4]).all() for each in (compare_bases(fit) if len(x) > 3 else ()))
    assert all(np.isfinite([each.mean, each.margin]).all() for each in find_components(fit))


def test_components_recover_trend_and_season():
    x = np.linspace(0, 10, 300)
    y = 0.5 * x + 2 * np.sin(2 * np.pi * x) + np.random.default_rng(0).normal(0, 0.3, 300)
    trend, season = find_components(analyse(project_of(x, y, "polynomial:1+fourier:2:1")))
    for component, truth, change in (
        (trend, 0.5 * (trend.x - 5), 5),
        (season, 2 * np.sin(2 * np.pi * season.x), 4),
    ):
        assert (abs(component.mean - truth) <= 2 * component.margin).all()
        assert component.margin.max() < 0.12
        assert abs(component.effect.estimate) == pytest.approx(change, abs=0.15)


def test_a_backtest_is_a_fit_to_the_first_part_alone():
    x = np.arange(100.0)
    y = 0.1 * x + np.sin(2 * np.pi * x / 12) + np.random.default_rng(0).normal(0, 0.3, 100)
    order = np.random.default_rng(1).permutation(100)
    found = backtest(analyse(project_of(x[order], y[order])), HeldOut())
    band = analyse(project_of(x[:80], y[:80])).posterior.predict(x[80:, None])
    assert (found.cutoff, len(found.rows)) == (79, 20)
    assert found.rmse == pytest.approx(np.sqrt(np.mean((y[80:] - band["mean"]) ** 2)))
    assert found.naive == pytest.approx(
        {
            "the last cycle of 12": np.sqrt(np.mean((y[80:] - np.resize(y[68:80], 20)) ** 2)),
            "the last value": np.sqrt(np.mean((y[80:] - y[79]) ** 2)),
        }
    )
    assert found.coverage == np.mean((band["lower"] <= y[80:]) & (y[80:] <= band["upper"]))


def test_a_backtest_needs_points_to_learn_from():
    with pytest.raises(InputError, match="at least 6"):
        backtest(analyse(project_of([1, 2, 3], [1, 2, 4])), HeldOut())
