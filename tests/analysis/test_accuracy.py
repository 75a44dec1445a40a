import numpy as np
import pytest

from blr_gui.analysis.accuracy import accuracy_of
from blr_gui.analysis.fit import analyse
from blr_gui.analysis.learning import narrowing
from blr_gui.posterior.effects import importances
from tests.projects import grouped_project, project_of, trend, wave


def test_a_curve_is_scored_as_refits_without_each_point_would_score_it():
    x, y = wave(25)
    left_out = [np.polyval(np.polyfit(np.delete(x, k), np.delete(y, k), 3), x[k]) for k in range(25)]
    accuracy, squares = accuracy_of(analyse(project_of(x, y, "polynomial:3", alpha=0.0))), (y - left_out) ** 2
    assert (accuracy.error, accuracy.r2) == pytest.approx(
        (squares.mean() ** 0.5, 1 - squares.mean() / y.var())
    )


def test_the_levels_of_groups_earn_no_r2():
    random, group = np.random.default_rng(0), np.repeat(np.arange(4), 30)
    fit = analyse(grouped_project(random.random(120), 100 * group + random.normal(size=120), group))
    assert accuracy_of(fit).r2 == pytest.approx(0, abs=0.15)


def test_a_table_is_scored_on_rows_that_its_search_has_not_seen():
    random = np.random.default_rng(0)
    x = random.random((150, 3))
    accuracy = accuracy_of(analyse(project_of(x, x @ [4, 2, 0] + random.normal(0, 0.5, 150))))
    assert (accuracy.manner, len(accuracy.errors)) == ("folds", 150)
    assert (accuracy.error, accuracy.coverage) == pytest.approx((0.5, 0.95), abs=0.06)


def test_neighbours_with_like_errors_are_hidden_together():
    x, y = trend(400, 0.9, np.random.default_rng(0))
    accuracy = accuracy_of(analyse(project_of(x, y, "polynomial:1", correlated=True)))
    assert accuracy.manner == "runs"
    assert accuracy.error > np.std(y - np.polyval(np.polyfit(x, y, 1), x))


def test_a_series_is_scored_on_a_forecast_of_its_last_season():
    k = np.arange(144.0)
    y = 3 * np.sin(k * np.pi / 6) + np.random.default_rng(0).normal(0, 0.3, 144).cumsum()
    accuracy, earlier = accuracy_of(analyse(project_of(k, y))), analyse(project_of(k[:-12], y[:-12]))
    assert accuracy.errors == pytest.approx(y[-12:] - earlier.posterior.predict(k[-12:, None])["mean"])


def test_importance_is_each_predictors_share_of_the_variance_whatever_its_shape():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (600, 3))
    parts = np.array([x[:, 0], 4 * x[:, 1] ** 2, 0 * x[:, 2]])  # the second's quartiles give the same y
    project = project_of(x, parts.sum(axis=0) + random.normal(0, 0.1, 600)).with_display(undecided=True)
    fit = analyse(project)
    assert importances(fit.posterior) == pytest.approx(parts.var(axis=1) / parts.var(axis=1).sum(), abs=0.06)
    assert fit.leading.project.display.predictor == 1
    assert analyse(project.with_display(predictor=2), fit).leading.project.display.predictor == 2


@pytest.mark.parametrize("settings", [{}, {"alpha": 1.0, "beta": 10.0}, {"standardize": False}])
@pytest.mark.parametrize("basis", ["auto", "polynomial:5", "gaussian:9"])
def test_every_point_narrows_the_band_in_the_graph_of_learning(basis, settings):
    counts, widths = narrowing(analyse(project_of(*wave(14), basis, **settings)))
    assert (counts[0], counts[-1]) == (3, 14)
    assert (np.diff(widths) < 0).all()


def test_importance_does_not_depend_on_the_order_of_the_columns():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 3))
    y = x @ [1, 1.1, 0.9] + random.normal(0, 0.1, 200)
    forth, back = (
        importances(analyse(project_of(each, y, "polynomial:1")).posterior) for each in (x, x[:, ::-1])
    )
    assert forth == pytest.approx(back[::-1], abs=1e-3)
