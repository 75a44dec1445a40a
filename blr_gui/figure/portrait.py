"""The canvas's plot of a fit, drawn afresh for a picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.figure.curves import draw_posterior, posterior_view
from blr_gui.figure.layout import panes
from blr_gui.figure.picture import frame_of, ranged, size_of
from blr_gui.figure.pins import draw_pins
from blr_gui.figure.points import scatter
from blr_gui.figure.scene import draw_scene, whole_view
from blr_gui.figure.sketches import Sketch
from blr_gui.figure.theme import theme_of
from blr_gui.figure.viewport import Viewport
from blr_gui.posterior.pin import Pin
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.section import Section
from blr_gui.project import Display, Picture, View


def of_fit(fit: Fit, view: View | None, pins: Sequence[Pin], picture: Picture) -> Sketch:
    if fit.whole:  # a group keeps its colour
        shown_alone = replace(fit.project.display, group=fit.label)
        fit = replace(fit.whole, project=replace(fit.whole.project, display=shown_alone))
    axes, theme = (fit.section().axis, fit.posterior.y_axis), theme_of(picture)
    shown, legend = whole_view(fit.project, fit), "legend" not in fit.project.display.hidden
    shown = _sized(ranged(shown.with_view(view, *axes) if view else shown, axes, picture), picture)
    if len(panes(fit)) > 1:  # what is drawn depends on the size of a pane
        shown = frame_of(
            Sketch(*axes, draw_scene(fit, shown, theme).drawing.around(None), shown, legend), picture
        ).view
    marks = draw_scene(fit, shown, theme).drawing.around(scatter(fit.project, fit, shown, theme))
    return Sketch(*axes, [*marks, *draw_pins(fit, pins, shown, theme)], shown, legend)


def of_posterior(posterior: Posterior, picture: Picture) -> Sketch:
    """Without its data."""
    section, ends = Section(posterior), np.array([posterior.extent.low[0], posterior.extent.high[0]])
    shown = _sized(posterior_view(section, Display(), ends, np.empty(0)), picture)
    marks = draw_posterior(section, Display(), shown, theme_of(picture)).around(None)
    return Sketch(section.axis, posterior.y_axis, marks, shown)


def _sized(view: Viewport, picture: Picture) -> Viewport:
    return view._replace(width=size_of(picture).width(), height=size_of(picture).height())
