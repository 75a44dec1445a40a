import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QGraphicsView

from blr_gui.figure.marks import Lines, Note
from blr_gui.figure.theme import DARK
from blr_gui.model.bases import Fourier
from tests.projects import project_of
from tests.ui.robot import RIGHT


def notes(robot):
    return " ".join(mark.text for mark in robot.canvas.marks if isinstance(mark, Note))


def mark(robot, label):
    return next(each for each in robot.canvas.marks if each.label == label)


def test_it_opens_on_the_prior_with_a_hint(robot):
    assert robot.window.findChild(QGraphicsView, "canvas") is robot.canvas
    assert "Click to add points" in notes(robot)
    red, _, blue = robot.colour(0.5, 0.4)
    assert blue > red + 30


def test_a_click_adds_a_point_where_it_was_made(robot):
    robot.click(3, 2)
    assert robot.points == pytest.approx(np.array([[3, 2]]), abs=0.02)
    assert robot.posterior.predict(np.array([[3.0]]))["mean"] == pytest.approx(2, abs=0.2)
    assert robot.colour(3, 2.04).max() < 130
    assert "fewer than 3 points" in robot.notices


def test_the_canvas_holds_still_during_the_first_clicks(robot):
    view = robot.canvas.view
    for x in (1, 3, 5, 7):
        robot.click(x, x / 3)
        assert robot.canvas.view == view


def test_a_drag_refits_at_every_move_and_is_one_step_to_undo(wave):
    before, fits = wave.points, []
    wave.drag(before[20], (before[20, 0], 3.5), lambda: fits.append(wave.session.fit))
    assert len({fit.posterior.weights.mean.tobytes() for fit in fits}) == 4
    assert len({fit.posterior.design for fit in fits}) == 1
    assert wave.points[20, 1] == pytest.approx(3.5, abs=0.03)
    assert not wave.session.fit.provisional
    wave.keys("Ctrl+Z")
    assert np.array_equal(wave.points, before)
    wave.keys("Ctrl+Shift+Z")
    assert wave.points[20, 1] == pytest.approx(3.5, abs=0.03)


def test_the_history_lets_go_of_a_closed_document(wave):
    wave.drag(wave.points[20], (5, 3))
    wave.drag(wave.points[10], (2, -3))
    table = weakref.ref(wave.session.project.table)
    wave.press("Undo")
    wave.load(project_of([1, 2, 3], [1, 2, 4]))
    gc.collect()
    assert table() is None


def test_sample_functions_glide_during_a_drag(wave):
    start, samples = wave.points[20], []
    wave.drag(start, start + np.array([0, 0.4]), lambda: samples.append(mark(wave, "Samples").y))
    assert 0 < np.abs(np.diff(samples, axis=0)).max() < 0.2


def test_right_click_and_delete_remove_points(wave):
    before = wave.points
    wave.click(*before[0], RIGHT)
    wave.click(*before[-1])
    wave.keys("Del")
    assert np.array_equal(wave.points, before[1:-1])


def test_panning_and_zooming_change_the_view_and_never_the_fit(robot):
    robot.click(3, 2)
    posterior = robot.posterior
    robot.drag((8, -4), (6, -4))
    assert robot.canvas.view.x == pytest.approx((2, 12), abs=0.03)
    robot.wheel(robot.pixel(7, 0), 2)
    assert np.ptp(robot.canvas.view.x) == pytest.approx(10 * 0.85**2)
    assert mark(robot, "Mean").x[[0, -1]] == pytest.approx(robot.canvas.view.x)
    assert robot.posterior is posterior


def test_the_wheel_over_an_axis_zooms_that_axis_alone(wave):
    view = wave.canvas.view
    wave.wheel(QPoint(20, 200), 1)
    assert wave.canvas.view.x == pytest.approx(view.x)
    assert np.ptp(wave.canvas.view.y) == pytest.approx(0.85 * np.ptp(view.y))


def test_fit_view_brings_the_points_back_and_clear_removes_them(wave):
    view = wave.canvas.view
    wave.wheel(wave.pixel(5, 0), 8)
    wave.press("Fit view")
    assert wave.canvas.view == view
    wave.press("Clear")
    assert wave.posterior.count == 0
    wave.press("Undo")
    assert wave.posterior.count == 40


def test_the_bands_are_painted_where_the_model_puts_them(wave):
    wave.press("Samples")
    wave.press("Points")
    at = {key: value.item() for key, value in wave.posterior.predict(np.array([[4.7]])).items()}
    inner, outer = (at["mean"] + at["curve_upper"]) / 2, (at["curve_upper"] + at["upper"]) / 2
    reds = [wave.colour(4.7, y)[0] for y in (at["mean"], inner, outer, at["upper"] + 0.3)]
    assert reds == sorted(set(reds))
    wave.press("Observation band")
    assert wave.colour(4.7, outer).min() > 235


def test_hovering_reads_out_the_mean(robot):
    robot.load(project_of([0, 1, 2, 3, 4], [1, 3.001, 5, 6.999, 9]))
    QTest.mouseMove(robot.canvas.viewport(), robot.pixel(1.5, 8))
    words = notes(robot).split()
    assert float(words[3]) == pytest.approx(2 * float(words[1]) + 1, abs=0.01)


def test_a_box_selects_points_which_stay_visible_once_excluded(wave):
    wave.press("Select")
    wave.drag((0, 4), (3, -4))
    inside = np.count_nonzero(wave.points[:, 0] < 3)
    wave.press("Exclude")
    assert wave.posterior.count == 40 - inside
    assert len(mark(wave, "Not fitted").x) == inside
    wave.press("Include")
    wave.press("Fit only this x range")
    assert wave.posterior.count == inside
    wave.press("Fit all x")
    assert wave.posterior.count == 40


def test_shift_selects_with_the_draw_tool(wave):
    wave.drag((5, 4), (10, -4), modifier=Qt.KeyboardModifier.ShiftModifier)
    assert np.array_equal(wave.session.selection, np.flatnonzero(wave.points[:, 0] > 5))


@pytest.mark.parametrize(("shift", "scale"), [(1.7e9, 1), (0, 1e-12), (0, 1e12)])
def test_the_picture_is_the_same_in_any_units(wave, shift, scale):
    def shades():
        painted, view, corner = wave.pixels(), wave.canvas.view, wave.canvas.origin
        across, down = np.meshgrid(*(np.linspace(5, size - 5, 60) for size in (view.width, view.height)))
        return painted[(corner.y() + down).astype(int), (corner.x() + across).astype(int), 0]

    before, (x, y) = shades(), wave.points.T
    wave.load(project_of(x * scale + shift, y * scale))
    assert np.mean(np.abs(shades() - before) > 30) < 0.02


def test_a_lone_outlier_among_many_points_is_visible_and_clickable(robot):
    random = np.random.default_rng(0)
    x, y = random.random(300_000), random.normal(size=300_000)
    x[200_000], y[200_000] = 0.5, 12
    robot.load(project_of(x, y))
    assert robot.colour(0.5, 12).max() < 160
    blocks = robot.session.project.table.blocks
    robot.click(0.5, 12, RIGHT)
    assert robot.posterior.count == 299_999
    assert robot.points[:, 1].max() < 6
    assert [a is b for a, b in zip(blocks, robot.session.project.table.blocks, strict=True)] == [
        True,
        False,
        True,
    ]


def test_a_cycle_too_fast_for_the_pixels_fills_its_envelope(robot):
    x = np.random.default_rng(0).random(300)
    project = project_of(x, np.sin(2 * np.pi * 1799 * x) + np.random.default_rng(1).normal(0, 0.05, 300))
    robot.load(project.with_bases(0, (Fourier(1, 1 / 1799),)).with_display(hidden=frozenset({"points"})))
    robot.canvas.look_at(robot.canvas.view._replace(x=(0, 1)))  # one cycle for each step of an even grid
    top, bottom = robot.pixel(0.1, 0.7), robot.pixel(0.9, -0.7)
    assert np.mean(robot.pixels()[top.y() : bottom.y(), top.x() : bottom.x(), 0] < 230) > 0.8


def test_an_outlier_is_marked_but_fitted_until_one_click_excludes_it(wave):
    wave.click(4.7, 3)
    wave.wait(lambda: "outlier" in wave.notices)
    assert wave.posterior.count == 41
    assert mark(wave, "Suspected outlier").x == pytest.approx([4.7], abs=0.02)
    wave.press("Exclude it")
    assert wave.posterior.count == 40


def test_the_sine_example_shows_its_true_curve_dashed(robot):
    robot.pick(robot.window.commands.menus["E&xamples"], "Sine")
    truth = mark(robot, "True curve")
    assert isinstance(truth, Lines)
    assert truth.dashed
    assert truth.y == pytest.approx(np.sin(2 * np.pi * truth.x))
    assert robot.canvas.view.x == pytest.approx((-0.1, 1.1))
    assert (robot.posterior.alpha, robot.posterior.beta, robot.posterior.count) == pytest.approx(
        (0.001, 5, 20)
    )
    assert len(mark(robot, "Samples").y) == 5
    assert mark(robot, "1σ curve")


def test_the_dark_theme_repaints_the_canvas_and_the_controls(wave):
    panel = wave.panel("learning")
    wave.pick(wave.window.commands["theme"].menu(), "Dark")
    assert wave.session.theme is DARK
    assert np.median(wave.pixels()) < 50
    assert np.median(wave.pixels(wave.sidebar)) < 60
    assert np.quantile(wave.pixels(panel), 0.9) < 100
    assert wave.pixels(wave.sidebar.data.header)[:, 25:].max() > 200


def test_in_the_dark_a_list_that_drops_down_is_dark_and_stands_out_from_the_sidebar(wave):
    wave.pick(wave.window.commands["theme"].menu(), "Dark")
    combo = wave.sidebar.basis.kind
    QTest.mouseClick(combo, Qt.MouseButton.LeftButton)
    ground = np.median(wave.pixels(combo.view()))
    combo.hidePopup()
    assert np.median(wave.pixels(wave.sidebar)) + 10 < ground < 80
