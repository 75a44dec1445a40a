import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsTextItem,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QToolBar,
    QWidget,
)

import blr_gui
from blr_gui.io.frames import to_table
from blr_gui.model.bases import Gaussian
from blr_gui.project import Project
from blr_gui.ui.drawer.drawer import PANELS
from blr_gui.ui.sidebar.basis_menu import TERMS, WHOLE
from blr_gui.ui.sidebar.prior_dialog import PriorDialog
from tests.projects import project_of

D = [1, 2, 3, 4, 5], [1.1, 1.9, 3.2, 3.9, 5.1]


@pytest.mark.parametrize("name", ["alpha_slider", "beta_slider", "size_slider"])
def test_every_slider_redraws_during_its_sweep_which_is_one_step(wave, name):
    automatic, pictures = wave.session.project, []
    wave.slide(wave.window.findChild(QSlider, name), 40, lambda: pictures.append(wave.pixels().tobytes()))
    assert len(set(pictures)) == 4
    assert wave.session.project.settings != automatic.settings
    wave.press("Undo")
    assert wave.session.project is automatic


def test_a_slider_takes_over_from_the_learnt_value(wave):
    beta, learnt = wave.sidebar.precisions.beta, wave.posterior.beta
    assert beta.auto.isChecked()
    QTest.keyClick(beta.slider, Qt.Key.Key_Right)
    assert not beta.auto.isChecked()
    assert 1 < wave.posterior.beta / learnt < 1.2


def test_typed_values_give_the_textbook_posterior(wave):
    sidebar = wave.sidebar
    wave.choose(sidebar.basis.kind, "Polynomial")
    wave.press("Advanced")
    wave.press("Standardize")
    wave.type(sidebar.precisions.alpha.entry, "1e-4")
    wave.type(sidebar.precisions.beta.entry, "12.3456789")
    x, y = wave.points.T
    matrix = np.vander(x, 4, increasing=True)
    expected = np.linalg.solve(1e-4 / 12.3456789 * np.eye(4) + matrix.T @ matrix, matrix.T @ y)
    assert wave.posterior.coefficients()["estimate"] == pytest.approx(expected, rel=1e-8)
    assert wave.session.project.settings.beta == 12.3456789


@pytest.mark.parametrize("text", ["many", "-1", "inf", "0"])
def test_a_bad_typed_value_changes_nothing(wave, text):
    entry, project = wave.sidebar.precisions.beta.entry, wave.session.project
    shown = entry.text()
    wave.type(entry, text)
    assert wave.session.project is project
    assert entry.text() == shown


def test_every_basis_can_be_chosen_and_drawn(wave):
    wave.press("Basis")
    whole, group = [offer for offers in WHOLE.values() for offer in offers], wave.sidebar.basis
    others = [o for offers in TERMS.values() for o in offers if o not in whole and not o.basis.dated]
    for offer in (*whole, *others):
        wave.choose(group.kind, offer.title if offer in whole else "Straight line")
        if offer in others:
            wave.pick(group.add_term.choices, offer.title)
            wave.choose(group.term, "Straight line")
            QTest.mouseClick(group.remove_term, Qt.MouseButton.LeftButton)
        assert [basis.name for basis in wave.posterior.design.bases] == [offer.basis.name]
        assert group.kind.currentText() == offer.title
        drawn = next(mark for mark in wave.canvas.marks if mark.label == "Basis functions")
        assert len(drawn.y) == min(wave.posterior.design.size - 1, 150)


def test_terms_are_added_edited_and_removed(wave):
    group = wave.sidebar.basis
    wave.choose(group.kind, "Polynomial")
    wave.pick(group.add_term.choices, "Season")
    wave.type(group.length, "6.25")
    assert wave.posterior.spec() == "polynomial:3+fourier:3:6.25"
    wave.choose(group.term, "Polynomial")
    QTest.mouseClick(group.remove_term, Qt.MouseButton.LeftButton)
    assert wave.posterior.spec() == "fourier:3:6.25"


def test_a_setting_that_cannot_be_fitted_is_explained_and_the_points_stay(wave):
    wave.press("Log y")
    assert wave.session.fit is None
    assert "0 or above" in wave.notices
    assert any(mark.label == "Data" and len(mark.x) for mark in wave.canvas.marks)
    wave.press("Undo", wave.window.notices)
    assert wave.posterior.count == 40


def test_the_flat_prior_gives_least_squares(robot):
    robot.load(project_of(*D))
    robot.choose(robot.sidebar.basis.kind, "Polynomial")
    robot.type(robot.sidebar.basis.count, "1")
    robot.press("Advanced")
    robot.press("Flat prior (least squares)")
    bounds = robot.posterior.coefficients(0.95)
    assert (bounds["lower"][1], bounds["upper"][1]) == pytest.approx((0.8441, 1.1559), abs=1e-4)


def test_the_prior_editor_can_fix_a_coefficient(robot):
    robot.load(project_of(*D))
    robot.press("Advanced")
    robot.press("Edit…")
    dialog = robot.showing(PriorDialog)
    for field, text in zip(dialog.fields[1], ("0.5", "0"), strict=True):
        field.selectAll()
        QTest.keyClicks(field, text)
    robot.press("Use this prior", dialog)
    assert robot.posterior.coefficients()["estimate"][1] == pytest.approx(0.5)


def test_an_exported_posterior_serves_as_the_prior(robot, naming, tmp_path):
    textbook = {"basis": "polynomial:1", "alpha": 1, "beta": 4, "standardize": False}
    blr_gui.fit(D[0][:2], D[1][:2], **textbook).export(naming(tmp_path / "first.json"))
    robot.load(project_of(D[0][2:], D[1][2:]).with_settings(beta=4))
    robot.press("Advanced")
    robot.press("From file…")
    matrix = np.vander(D[0], 2, increasing=True)
    assert robot.posterior.covariance() == pytest.approx(np.linalg.inv(np.eye(2) + 4 * matrix.T @ matrix))


def test_errors_draw_bars_and_a_notice_mends_those_that_are_too_small(robot):
    random = np.random.default_rng(0)
    x = random.random(60)
    robot.load(Project(to_table(pd.DataFrame({"x": x, "y": x + random.normal(0, 1, 60), "e": 0.1}))))
    robot.choose(robot.sidebar.data.errors, "e")
    bars = next(mark for mark in robot.canvas.marks if type(mark).__name__ == "Bars")
    assert bars.upper - bars.lower == pytest.approx(0.2)
    assert not robot.sidebar.precisions.beta.slider.isEnabled()
    robot.press("Treat errors as relative")
    assert robot.posterior.weights.noise == pytest.approx(1, abs=0.2)


def test_several_predictors_show_partial_residuals_at_held_values(robot):
    random = np.random.default_rng(0)
    a, b, kind = random.random(90), random.random(90), random.choice(["p", "q"], 90)
    y = 2 * a + 10 * b + 3 * (kind == "q") + random.normal(0, 0.01, 90)
    robot.load(Project(to_table(pd.DataFrame({"a": a, "y": y, "b": b, "kind": kind}))))
    robot.pick(robot.sidebar.data.more.choices, "All other columns")
    assert robot.canvas.x_axis.name == "b"  # which matters most
    robot.choose(robot.sidebar.data.x_column, "a")
    robot.type(robot.sidebar.held.fields[1], "0.5")
    robot.choose(robot.sidebar.held.fields[2], "q")
    robot.press("Fit view")
    dots = next(mark for mark in robot.canvas.marks if mark.label == "Data, adjusted for the others")
    assert dots.y == pytest.approx(2 * a + 8, abs=0.05)
    robot.click(0.1, 9.8)
    assert "several predictors" in robot.notices
    assert robot.posterior.count == 90
    robot.choose(robot.sidebar.data.x_column, "kind")
    assert robot.canvas.x_axis.levels == ("p", "q")


def test_categories_are_drawn_at_their_own_level_when_the_model_knows_fewer(robot):
    project = Project(to_table(pd.DataFrame({"kind": list("aabbcc"), "y": [0, 0.1, 10, 10.1, 20, 20.1]})))
    robot.load(project.with_table(project.table.excluding(np.array([0, 1]))))
    dots = next(mark for mark in robot.canvas.marks if mark.label == "Data")
    assert [robot.canvas.x_axis.format(x) for x in dots.x] == list("bbcc")
    assert robot.posterior.predict(dots.x[:, None])["mean"] == pytest.approx(dots.y, abs=0.1)


def test_settings_in_old_units_go_with_their_column_or_scale(robot):
    project = Project(to_table(pd.DataFrame({"x": D[0], "y": D[1], "e": 0.1, "other": D[0]})))
    robot.load(project.with_variables(y_error=2).with_bases(0, (Gaussian(3, 5.0),)))
    robot.choose(robot.sidebar.data.y_column, "other")
    robot.press("Log x")
    assert (robot.posterior.typical_error, robot.posterior.spec()) == (None, "gaussian:3")


def test_a_log_scale_can_follow_a_linear_view_that_reached_far_below_zero(robot):
    robot.load(project_of([1, 2, 3, 4], [1, 100, 20_000, 900_000]))
    robot.press("Log y")
    assert robot.canvas.view.y[0] < 0 < np.log(900_000) < robot.canvas.view.y[1] < 30


def test_a_column_of_errors_is_offered(robot):
    robot.load(Project(to_table(pd.DataFrame({"x": D[0], "y": D[1], "Error": 0.2}))))
    robot.press("Use as errors")
    assert robot.posterior.weights.noise == pytest.approx(0.2)


def test_column_names_are_shown_as_typed(robot):
    robot.load(Project(to_table(pd.DataFrame({"a<b and <i>c": D[0], "=1+1": D[1]}))))
    titles = {item.toPlainText() for item in robot.canvas.items() if isinstance(item, QGraphicsTextItem)}
    assert {title.strip() for title in titles} == {"a<b and <i>c", "=1+1"}


def test_every_control_has_a_name_and_a_tooltip_and_the_window_fits_a_small_screen(wave):
    for key in PANELS:
        wave.panel(key)
        assert (wave.window.width(), wave.window.height()) == (1280, 720)
        assert not wave.window.drawer.body.horizontalScrollBar().maximum()
        assert not wave.window.drawer.body.verticalScrollBar().maximum()
    kinds = (
        QAbstractButton,
        QAbstractItemView,
        QAbstractSpinBox,
        QComboBox,
        QLineEdit,
        QPlainTextEdit,
        QSlider,
    )
    composite = (*kinds, QTabBar, QToolBar, QHeaderView)

    def part_of_another(widget):
        return widget.parent() and (
            isinstance(widget.parent(), composite) or part_of_another(widget.parent())
        )

    widgets = wave.window.centralWidget().findChildren(QWidget)
    controls = [each for each in widgets if isinstance(each, kinds) and not part_of_another(each)]
    assert len(controls) > 80
    assert [each for each in controls if not (each.toolTip() and each.accessibleName())] == []


def test_thousands_of_predictors_get_a_bounded_number_of_controls(robot):
    robot.load(Project(to_table(pd.DataFrame(np.random.default_rng(0).random((9, 2500))))))
    robot.pick(robot.sidebar.data.menu, "All other columns")
    assert len(robot.session.project.variables.x) == 2499
    assert len(robot.sidebar.held.fields) < 200
    assert robot.sidebar.held.unlisted.isVisible()
    assert "limit is 2,000" in robot.notices
