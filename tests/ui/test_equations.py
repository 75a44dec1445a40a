from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from blr_gui.figure.marks import Tags
from blr_gui.io.opening.examples import dose_response, kinetics
from blr_gui.io.stored.project_file import load_project, save_project
from blr_gui.model.equation import Equation
from blr_gui.project import Source
from blr_gui.ui.drawer.drawer import PANELS
from blr_gui.ui.sidebar.equation_dialog import EquationDialog
from tests.assays import decay
from tests.projects import project_of
from tests.ui.robot import LEFT, PLAIN, cells


@pytest.fixture
def falling(robot):
    x = np.linspace(0, 8, 30)
    y = decay(x, 1, 3, 0.6) + np.random.default_rng(1).normal(0, 0.02, 30)
    return robot.load(replace(project_of(x, y), source=Source("decay.csv")))


def dialog_of(robot):
    robot.choose(robot.sidebar.basis.kind, "Equation…")
    return robot.showing(EquationDialog)


def values(robot):
    equation = robot.posterior.design.equation
    return dict(zip(equation.form.names, equation.at, strict=True))


def test_an_equation_is_picked_from_the_gallery(falling):
    dialog = dialog_of(falling)
    [item] = dialog.gallery.findItems("Exponential decay", Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(dialog.gallery.viewport(), LEFT, PLAIN, dialog.gallery.visualItemRect(item).center())
    falling.press("Fit", dialog)
    assert values(falling) == pytest.approx({"plateau": 1, "amplitude": 3, "rate": 0.6}, rel=0.02)
    assert "half_life = 1.1" in falling.sidebar.parameters.derived.text()
    falling.choose(falling.sidebar.basis.kind, "Polynomial")
    assert not falling.posterior.design.equation
    assert not falling.sidebar.parameters.isVisible()


def test_the_number_of_peaks_is_chosen_beside_the_gallery(robot):
    x = np.linspace(0, 10, 60)
    y = np.exp(-((x - 3) ** 2)) + 2 * np.exp(-((x - 7) ** 2)) + np.random.default_rng(1).normal(0, 0.02, 60)
    dialog = dialog_of(robot.load(project_of(x, y)))
    [item] = dialog.gallery.findItems("Gaussian peak", Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(dialog.gallery.viewport(), LEFT, PLAIN, dialog.gallery.visualItemRect(item).center())
    assert dialog.peaks.isVisible()
    QTest.keyClick(dialog.peaks, Qt.Key.Key_Up)
    robot.press("Fit", dialog)
    assert [values(robot)[name] for name in ("place1", "place2")] == pytest.approx([3, 7], abs=0.05)


def test_a_bad_formula_gets_its_cause_and_the_picture_stays(falling):
    fit, dialog = falling.session.fit, dialog_of(falling)
    QTest.keyClicks(dialog.formula, "a * expp(x)")
    assert "no function “expp”" in dialog.verdict.text()
    assert [each.cursor.selectedText() for each in dialog.formula.extraSelections()] == ["expp"]
    assert not dialog.ok.isEnabled()
    for formula, cause in {"a * b * x": "not identifiable", "a * ln(-1 - x)": "no finite value"}.items():
        falling.type(dialog.formula, formula)
        assert cause in dialog.verdict.text()
        assert falling.session.fit is fit
    falling.type(dialog.formula, "y = c + a / 2^(x / T)")
    assert not falling.showing(EquationDialog)
    assert values(falling)["T"] == pytest.approx(np.log(2) / 0.6, rel=0.02)


def test_a_mentioned_equation_is_one_click_away(falling):
    falling.wait(lambda: "Exponential decay" in falling.notices)
    falling.press("Use it")
    assert falling.session.project.settings.equation == Equation("exponential-decay")
    assert "Exponential decay" not in falling.notices


def test_the_comparison_leads_to_an_equation_and_back(falling):
    grid = falling.panel("compare").grid
    for name, equation in (
        ("Equation: Exponential decay", Equation("exponential-decay")),
        ("Automatic curve", None),
    ):
        index = grid.model().index(grid.table.columns[0].axis.levels.index(name), 0)
        grid.scrollTo(index)
        QTest.mouseClick(grid.viewport(), LEFT, PLAIN, grid.visualRect(index).center())
        assert falling.settle().session.project.settings.equation == equation


def test_parameters_are_fixed_bounded_and_given_priors_by_mouse_and_keys(robot):
    robot.load(dose_response()[0])
    boxes, seen = robot.sidebar.parameters.boxes, []
    robot.slide(boxes["EC50"].value.slider, 12, lambda: seen.append(values(robot)["EC50"]))
    assert 6 < seen[0] < seen[-1] == values(robot)["EC50"]
    assert boxes["EC50"].fixed.isChecked()
    robot.press("Fix", boxes["EC50"])
    robot.type(boxes["bottom"].value.entry, "0")
    robot.pick(boxes["hill"].more.choices, "Keep within")
    robot.type(boxes["hill"].high.entry, "0.9")
    robot.pick(boxes["top"].more.choices, "Give a prior")
    robot.type(boxes["top"].mean.entry, "2.5")
    robot.type(boxes["top"].sd.entry, "0.0001")
    found = values(robot)
    assert (found["bottom"], found["top"]) == pytest.approx((0, 2.5), abs=1e-3)
    assert found["hill"] <= 0.9


def test_the_curve_follows_clicks_and_drags_from_an_empty_canvas(robot):
    robot.load(robot.session.project.with_equation(Equation("a * x + b * x^2")))
    for x in (2, 4, 6, 8):
        robot.click(x, x / 2)
    slopes = []
    robot.drag((8, 4), (8, 0), lambda: slopes.append(values(robot)["b"]))
    assert (np.diff(slopes) < 0).all()
    x, y = robot.points.T
    np.testing.assert_allclose(
        list(values(robot).values()), np.linalg.lstsq(np.c_[x, x**2], y, rcond=None)[0]
    )


def test_groups_show_their_parameters_and_share_one(robot):
    panel = robot.load(kinetics()[0]).panel("groups")
    np.testing.assert_allclose(cells(panel.grid)["Km"], [1.2, 4.5], rtol=0.2)
    robot.pick(robot.sidebar.parameters.boxes["Vmax"].more.choices, "Share")
    assert np.ptp(cells(panel.grid)["Vmax"]) == 0
    _, difference, ratio = panel.contrasts.table.columns
    assert (difference.text(0), ratio.title) == ("0", "inhibitor / control")
    assert float(ratio.text(1).split()[0]) == pytest.approx(4.5 / 1.2, rel=0.15)


def test_named_samples_are_read_marked_and_saved(robot, tmp_path):
    panel = robot.load(dose_response()[0]).panel("invert")

    def marks():
        return [(*m.x, *m.y, *m.texts) for m in robot.canvas.marks if isinstance(m, Tags)]

    assert not marks()
    QTest.keyClicks(panel.input, "serum: 1.07 1.11")
    found = cells(robot.settle().panel("invert").grid)
    assert [*found["Replicates"], *found["dose (nM)"]] == pytest.approx([2, 6], rel=0.05)
    assert "Detection limit" in panel.message.text()
    robot.panel("summary")
    assert marks() == [(pytest.approx(np.log(6), abs=0.05), pytest.approx(1.09), "serum")]
    save_project(robot.session.as_shown, None, tmp_path / "assay.blr")
    assert load_project(tmp_path / "assay.blr")[0].questions.readings == "serum: 1.07 1.11"


def test_every_panel_answers_for_an_equation(robot):
    robot.load(dose_response()[0])
    assert [key for key in PANELS if key != "groups" and robot.panel(key).refused] == []
