"""From a Project to a Fit: reuse, holding during a drag, the first clicks, lessons and notices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from blr_gui.analysis.fit import analyse
from blr_gui.core.progress import Cancelled, listener
from blr_gui.inference.rows import Points
from blr_gui.model.bases import Spline
from blr_gui.model.polynomials import Polynomial
from blr_gui.posterior.words import facts, headline
from blr_gui.project import View
from tests.projects import project_of, wave

AT = np.linspace(-0.1, 1.1, 13)[:, None]
FRAME = View((0, 10), (-30, 30))


def assert_same(posterior, expected):
    for name, column in posterior.predict(AT).items():
        assert_allclose(column, expected.predict(AT)[name], rtol=1e-7, atol=1e-9)


def names(project):
    return [notice.name for notice in analyse(project).notices]


EDITS = [
    lambda p: p.with_settings(alpha=3.0),
    lambda p: p.with_settings(beta=7.0),
    lambda p: p.with_table(p.table.with_cells(3, {1: 4.0})),
    lambda p: p.with_bases(0, (Spline(9),)),
    lambda p: p.with_table(p.table.appended({0: 1.05, 1: 0.0})),
    lambda p: p.with_settings(beta=None, noise="varying"),
    lambda p: p.with_table(p.table.excluding(np.array([0, 5]))),
    lambda p: p.with_settings(intercept=False),
    lambda p: p.with_variables(x_range=(0.1, 0.9)),
    lambda p: p.with_settings(standardize=False),
    lambda p: p.with_settings(first_rows=10),
]


@pytest.mark.parametrize("count", [40, 6000])
def test_a_fit_does_not_depend_on_the_edits_that_led_to_it(count):
    fit = analyse(project_of(*wave(count)))
    for edit in EDITS:
        project = edit(fit.project)
        fit = analyse(project, analyse(project, fit, hold=True))
        assert not fit.provisional
        assert_same(fit.posterior, analyse(project).posterior)


def test_a_change_of_display_refits_nothing():
    fit = analyse(project_of(*wave(30)))
    project = fit.project.with_display(level=0.9)
    assert (analyse(project, fit).posterior, analyse(project, fit).project) == (fit.posterior, project)


def test_sliders_never_read_the_rows_again(monkeypatch):
    fit = analyse(project_of(*wave(6000), "spline:12"))
    monkeypatch.delattr(Points, "system")
    monkeypatch.delattr("blr_gui.inference.cells._triangles")
    for project in (fit.project.with_settings(alpha=2.0, beta=5.0), fit.project.with_bases(0, (Spline(30),))):
        assert analyse(project, fit, hold=True).posterior.count == 6000


def test_the_choice_is_held_during_a_drag_and_made_again_on_release():
    x = np.linspace(0, 1, 9)
    fit = analyse(project_of(x, x + 0.01 * (-1) ** np.arange(9)))
    bent = fit.project.with_table(project_of(x, np.sin(5 * x)).table)
    dragged = analyse(bent, fit, hold=True)
    assert dragged.posterior.design == fit.posterior.design != analyse(bent, dragged).posterior.design
    assert_same(dragged.posterior, analyse(bent.with_bases(0, (Polynomial(1),))).posterior)


def test_a_held_fit_survives_a_change_of_basis():
    fit = analyse(project_of(*wave(30), "polynomial:1+fourier:2:1"))
    project = fit.project.with_bases(0, (Spline(8),))
    assert_same(analyse(project, fit, hold=True).posterior, analyse(project).posterior)


def test_with_no_points_the_prior_fills_the_frame():
    band = analyse(project_of([], [], frame=FRAME)).posterior.predict(np.linspace(0, 10, 11)[:, None])
    assert_allclose(band["mean"], 0)
    assert ((band["upper"] > 15) & (band["upper"] < 45)).all()


@pytest.mark.parametrize("count", [1, 2])
def test_the_first_clicks_pinch_the_band(count):
    x, y = np.array([2.0, 5])[:count], np.array([10.0, -5])[:count]
    posterior = analyse(project_of(x, y, frame=FRAME)).posterior
    near, far = posterior.predict(x[:, None]), posterior.predict(np.array([[10.0]]))
    assert_allclose(near["mean"], y, atol=1.5)
    assert near["curve_sigma"].max() < far["curve_sigma"].item() / 3


def test_lessons_are_the_fits_to_the_first_points():
    (x, y), settings = wave(20), {"alpha": 0.1, "beta": 25.0, "standardize": False}
    fit = analyse(project_of(x, y, "polynomial:2", **settings).with_display(lessons=(3, 5, 10, 20, 50)))
    for lesson, count in zip(fit.lessons, (3, 5, 10, 20), strict=True):
        assert_same(lesson, analyse(project_of(x[:count], y[:count], "polynomial:2", **settings)).posterior)


def test_a_listener_can_cancel_a_fit():
    def cancel(fraction):
        raise Cancelled

    token = listener.set(cancel)
    with pytest.raises(Cancelled):
        analyse(project_of(*wave(30)))
    listener.reset(token)


X, Y = wave(80)


@pytest.mark.parametrize(
    ("project", "expected"),
    [
        (project_of(X, Y), []),
        (project_of(X, Y, y_error=[0.3] * 80), []),
        (project_of([], []), ["no_points"]),
        (project_of([1, 2], [1, 3]), ["few_points"]),
        (project_of(X, 2 * X), ["exact"]),
        (project_of([5, 5, 5], [1, 2, 3]), ["constant_x"]),
        (project_of(X[:5], Y[:5], "spline:9"), ["more_weights"]),
        (project_of(np.c_[X, X + 0.01 * Y[::-1]], Y), ["collinear"]),
    ],
)
def test_notices_name_what_is_amiss_and_nothing_else(project, expected):
    assert names(project) == expected


@pytest.mark.parametrize(
    ("project", "name"),
    [
        (project_of(X, Y, "polynomial:1"), "structure"),
        (project_of(*wave(6000), "polynomial:2"), "structure"),
        (project_of(X, Y, y_error=[0.03] * 80), "overdispersed"),
        (project_of(X, Y, first_rows=9), "first_rows"),
        (project_of(X, Y).with_variables(x_range=(0.2, 0.8)), "x_range"),
    ],
)
def test_a_remedy_mends_its_notice(project, name):
    notice = next(notice for notice in analyse(project).notices if notice.name == name)
    assert name not in names(notice.remedy.apply(project))


def test_a_model_is_put_in_words():
    posterior = analyse(
        project_of([1, 2, 3, 4, 5], [1.1, 1.9, 3.2, 3.9, 5.1], "polynomial:1", alpha=0.0)
    ).posterior
    assert headline(posterior) == "5 points · scatter ±0.155"
    assert facts(posterior).items() >= {"Prior": "flat (least squares)", "Degrees of freedom": "3"}.items()
