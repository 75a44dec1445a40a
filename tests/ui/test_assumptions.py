"""The automatic choices in the window: shown, overruled, and taken over without a jump."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from blr_gui.project import Source
from tests.projects import project_of
from tests.ui.robot import cells

AT = np.geomspace(0.1, 90, 12)[:, None]


@pytest.fixture
def assay(robot):
    """A dilution series of a positive quantity, with one wild point."""
    rng, x = np.random.default_rng(0), np.repeat(np.geomspace(0.1, 100, 12), 5)
    y = (0.6 + 6 / (1 + 3 / x) + rng.normal(0, 0.15, 60)) ** 2 + 35 * (np.arange(60) == 12)
    return robot.load(replace(project_of(x, y), source=Source("assay.csv")))


def switched_on(robot):
    return [switch.text() for switch in robot.sidebar.assumptions.switches.values() if switch.isChecked()]


def test_each_choice_is_shown_in_words(assay):
    assert switched_on(assay) == ["Stretch x where it is bunched", "Set outliers aside (1)"]
    assert assay.sidebar.assumptions.chosen.text() == "Chosen: never negative"
    [ring] = (mark for mark in assay.canvas.marks if mark.label == "Outlier, set aside")
    assert [ring.x.item(), ring.y.item()] == assay.points[12].tolist()


def test_one_click_fits_the_outliers_after_all_and_they_never_left_the_data(assay):
    assert "1 outlier is set aside" in assay.notices
    assay.press("Fit it anyway")
    assert (assay.posterior.set_aside, len(assay.points)) == (0, 60)
    assert not any("outliers" in text for text in switched_on(assay))
    assay.press("Automatic", assay.sidebar.assumptions)
    assert assay.posterior.set_aside == 1


def test_each_switch_overrules_the_evidence(assay):
    assay.press("Stretch x where it is bunched")
    assay.press("Neighbouring errors are alike")
    assay.choose(assay.sidebar.assumptions.response, "Any number")
    model = assay.posterior.model
    assert (model.warps, model.response.name, bool(model.noise.correlation)) == ((), "number", True)


@pytest.mark.parametrize("slider", ["alpha_slider", "beta_slider", "size_slider"])
@pytest.mark.parametrize("by_key", [False, True])
def test_a_slider_takes_over_from_the_picture_on_screen(assay, slider, by_key):
    before, choices = assay.posterior.predict(AT), switched_on(assay)
    slider = assay.window.findChild(type(assay.sidebar.basis.slider), slider)
    if by_key:
        QTest.keyClick(slider, Qt.Key.Key_Right)
    else:
        assay.slide(slider, 3)
    settings, after = assay.settle().session.project.settings, assay.posterior.predict(AT)
    assert settings.alpha or settings.beta or settings.bases[0]
    assert (switched_on(assay), assay.posterior.model.response.name) == (choices, "positive")
    assert (np.abs(after["mean"] - before["mean"]) < before["curve_sigma"]).all()
    assert_allclose(after["sigma"], before["sigma"], rtol=0.35)


def test_choices_taken_over_outlast_an_edit_and_a_save(assay, naming, tmp_path):
    assay.slide(assay.sidebar.precisions.beta.slider, 3)
    assay.press("Draw")
    assay.click(60, 40)
    before = assay.posterior
    assert (before.count, before.set_aside, before.model.response.name) == (61, 1, "positive")
    path = naming(tmp_path / "assay.blr")
    assay.keys("Ctrl+S")
    assert_allclose(assay.open(path).posterior.predict(AT)["upper"], before.predict(AT)["upper"], rtol=1e-12)


def test_a_basis_chosen_afresh_is_in_the_units_of_the_data(assay):
    assay.choose(assay.sidebar.basis.kind, "Polynomial")
    assert (assay.posterior.model.warps, assay.posterior.model.response.name) == ((), "number")


def test_a_drawn_curve_follows_even_a_far_click(robot):
    for x in range(1, 10):
        robot.click(x, 1 + 0.1 * (x % 2))
    robot.click(5.5, 4.5)
    assert switched_on(robot) == []
    assert robot.posterior.predict(np.array([[5.5]]))["mean"].item() > 1.3


def test_the_comparison_and_the_status_bar_show_one_evidence(assay):
    table, evidence = cells(assay.panel("compare").grid), assay.posterior.weights.log_evidence
    assert pytest.approx(evidence) in table["Evidence"].tolist()
    assert f"{evidence:.1f}".replace("-", "−") in assay.window.statusBar().summary.text


def test_text_of_two_values_can_be_y(robot, tmp_path):
    rows = "".join(f"{k},{k % 7},{'Yes' if k + 9 * (k % 3) > 30 else 'No'}\n" for k in range(45))
    (tmp_path / "loans.csv").write_text("debt,branch,default\n" + rows)
    robot.open(tmp_path / "loans.csv").choose(robot.sidebar.data.y_column, "default")
    assert robot.canvas.y_axis.title == "default (probability of Yes)"
    assert not robot.sidebar.precisions.beta.slider.isEnabled()


@pytest.mark.parametrize("change", ["log x", "basis"])
def test_a_beta_that_was_taken_over_goes_with_its_scale(assay, change):
    assay.slide(assay.sidebar.precisions.beta.slider, 3)
    assay.press("Log x") if change == "log x" else assay.choose(assay.sidebar.basis.kind, "Flexible curve")
    assert assay.session.project.settings.beta is None


def test_a_dragged_count_stays_whole(robot):
    x = np.arange(60.0)
    robot.load(
        replace(project_of(x, np.random.default_rng(0).poisson(np.exp(x / 30 - 1))), source=Source("n.csv"))
    )
    robot.press("Draw")
    robot.drag(robot.points[30], (30, 2.2))
    assert (robot.points[30, 1], robot.posterior.model.response.name) == (2, "count")
