"""All that a fit draws apart from its points: one curve, or groups overlaid, in panes or singled out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.core.wording import printable
from blr_gui.figure.curves import (
    FEWEST_X,
    Drawing,
    beyond,
    draw_fit,
    grid,
    overlays,
    posterior_view,
    remembered,
)
from blr_gui.figure.layout import MOST_KEYS, dodged, panes, shows_typical, with_curves
from blr_gui.figure.marks import Band, Bars, Box, Dots, Key, Lines, Mark, Remark
from blr_gui.figure.spots import some_positions
from blr_gui.figure.theme import Theme, tint
from blr_gui.figure.viewport import Viewport, padded, placed
from blr_gui.model.response import Binary
from blr_gui.project import Layer, Project

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit
    from blr_gui.posterior.section import Section

MOST_OUTER_BANDS = 4  # that can be told apart where they overlap
MOST_X = 600
LONGEST_LABEL = 28


class Scene(NamedTuple):
    drawing: Drawing
    curves: Mapping[int, tuple[Array, Array]]  # x and the mean of each group that is drawn among others

    def nearest(self, view: Viewport, across: float, down: float) -> int | None:
        """The group whose curve passes nearest to a pixel."""

        def distance(code: int) -> float:
            x, y = self.curves[code]
            return float(np.fmin.reduce(np.hypot(view.across(x) - across, view.down(y) - down)))

        return min(self.curves, key=distance, default=None)


def draw_scene(fit: Fit | None, view: Viewport, theme: Theme) -> Scene:
    if not (fit and fit.grouping):
        return Scene(draw_fit(fit, view, theme) if fit else Drawing(), {})
    if fit.singled is not None:
        beneath, above = draw_fit(fit.focus, view, replace(theme, curve=theme.hue(fit.singled)))
        return Scene(Drawing(beneath, [*above, *_keys(fit, theme)]), {})
    layers = {code: _layers(fit, code, view, theme) for code in with_curves(fit)}
    curves = {
        code: (mean.x, mean.y) for code, each in layers.items() if isinstance(mean := each["mean"], Lines)
    }

    def shown(*names: Layer) -> list[Mark]:
        wanted = (name for name in names if name not in fit.project.display.hidden)
        return [each[name] for name in wanted for each in layers.values() if name in each]

    if shows_typical(fit):
        beneath, above = _typical(fit, view, theme)
        return Scene(Drawing([*beneath, *shown("mean")], [*above, *_keys(fit, theme)]), curves)
    future = [] if fit.project.horizon is None else beyond(fit.section(), fit.project.display, theme)
    landmarks = [*future, *overlays(fit, view, theme)]
    others = [replace(mark, pane=pane) for pane in range(1, len(panes(fit))) for mark in landmarks]
    bands = shown("band", "curve_band")
    named = [_in_grey(mark, theme) for mark in {mark.label: mark for mark in bands}.values()]
    beneath = [*bands, *named]
    return Scene(Drawing(beneath, [*landmarks, *others, *shown("mean"), *_keys(fit, theme)]), curves)


def whole_view(project: Project, fit: Fit | None) -> Viewport:
    """The fitted points, the forecast, and as much of the band as leaves the points room."""
    display, frame = project.display, project.settings.frame
    axis = project.x_axes[display.predictor]
    if frame and (not fit or fit.data.sample.count < 3):
        return Viewport((0, 1), (0, 1)).with_view(frame, axis, project.y_axis)
    if fit and fit.data.sample.count and len(project.variables.x) == 1:
        sample = fit.focus.data.sample
        x, y = np.array([sample.x_low, sample.x_high]), np.array([sample.y_low, sample.y_high])
    else:
        x, y = some_positions(project, fit)
    if not fit:
        return Viewport(padded(x), padded(y))
    view = posterior_view(fit.focus.drawn, display, x, y)
    if not fit.focus.grouping or shows_typical(fit):
        return view
    sections = (fit.member(code).section() for code in with_curves(fit))
    ranges = [posterior_view(each, display, each.span, y).y for each in sections]
    return view._replace(y=padded(np.array(ranges), margin=0))


@np.errstate(over="ignore", invalid="ignore")
def _layers(fit: Fit, code: int, view: Viewport, theme: Theme) -> dict[Layer, Mark]:
    """One group's, over its own x and on to any horizon. Outer bands that overlap are only outlined."""
    assert fit.posterior.groups
    section, display = fit.section(fit.posterior.groups[code]), fit.project.display
    along = display.horizon, view, fit.provisional
    x, here = remembered(fit.member(code), section, along, partial(_grid, section, *along))
    hue, still = theme.hue(code), not fit.provisional
    alone, thin, level = panes(fit) != [None], shows_typical(fit), level_name(display.level)
    pane, colour, dots = code if alone else 0, tint(hue, 0.55 if thin else 1), bool(section.axis.levels)
    aside, share = dodged(fit, code) if dots else (0, 1)
    x, room = x + aside, min(max(0.6 * share * view.width / (view.x[1] - view.x[0]), 2), 40)
    mean = (
        Dots(x, here.mean, 5 if thin else 10, colour=colour)
        if dots
        else Lines(x, here.mean, 2 - thin, colour=colour)
    )
    layers: dict[Layer, Mark] = {"mean": mean}
    if not thin:
        bounds, label = here.curve_band(display.level), f"{level} {'mean' if dots else 'curve'}"
        layers["curve_band"] = (
            Bars(x, *bounds, min(room, 4), colour=tint(hue, 0.75), label=label)
            if dots
            else Band(x, *bounds, still, colour=tint(hue, 0.24), label=label)
        )
    legible = alone or (dots and not thin) or len(fit.data.labels) <= MOST_OUTER_BANDS
    if legible and not isinstance(section.posterior.model.response, Binary):
        bounds, label = here.band(display.level), f"{level} new observation"
        layers["band"] = (
            Bars(x, *bounds, room, colour=tint(hue, 0.12), label=label)
            if dots
            else Band(x, *bounds, still, colour=tint(hue, 0.12), label=label)
            if alone
            else Lines(x, np.array(bounds), dashed=True, colour=tint(hue, 0.8), label=label)
        )
    return {name: replace(mark, pane=pane) for name, mark in layers.items()} if pane else layers


def _in_grey(band: Mark, theme: Theme) -> Mark:
    """Only its entry in the legend."""
    colour = tint(theme.muted, band.colour.alphaF())
    if isinstance(band, Lines):
        return Lines(np.empty(0), np.empty(0), dashed=True, colour=colour, label=band.label)
    return Box((0, 0), colour=colour, label=band.label)


def _grid(section: Section, horizon: float | None, view: Viewport, moving: bool) -> Array:
    """An equation goes on across the view. A group whose x doesn't vary otherwise gets a short dash."""
    ends = np.append(section.span, placed(np.array([] if horizon is None else [horizon]), section.axis))
    slack = 0 if np.ptp(ends) else 8 * (view.x[1] - view.x[0]) / view.width
    low, high = max(ends.min() - slack, view.x[0]), min(ends.max() + slack, view.x[1])
    limits = (low, high) if low < high else (ends.min() - slack, ends.max() + slack)
    limits = view.x if section.posterior.design.equation else limits
    return grid(section, limits, MOST_X, int(min(view.width / (10 if moving else 4) + 30, FEWEST_X)))


def _typical(fit: Fit, view: Viewport, theme: Theme) -> Drawing:
    """In ink, since the hues are the groups'. Among their curves, samples would pass for more of them."""
    display = fit.project.display
    hidden = display.hidden | ({"samples"} if with_curves(fit) else set())
    plain = replace(fit, project=fit.project.with_display(hidden=hidden))
    return draw_fit(plain, view, replace(theme, curve=theme.muted, sample=theme.muted), theme.ink)


def _keys(fit: Fit, theme: Theme) -> Iterator[Mark]:
    """The last first, as the legend takes them."""
    labels, titled = fit.data.labels, fit.singled is None and panes(fit) != [None]
    drawn, names = len(with_curves(fit)), fit.names if titled else labels
    if fit.singled is None and 0 < drawn < len(labels):
        yield Remark(colour=tint(theme.muted), label=f"Curves for {drawn} of {len(labels):,} groups")
    few = range(len(labels)) if len(labels) <= MOST_KEYS else [] if fit.singled is None else [fit.singled]
    for code in reversed(with_curves(fit) if titled else few):
        name, faint = names[code], fit.singled not in (None, code)
        text = name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 9]}…{name[-8:]}"
        colour = tint(theme.hue(code), 0.3 if faint else 1)
        yield Key(labels[code], faint, titled, theme.shape(code), colour=colour, label=printable(text))
    if fit.posterior.groups and few and not (titled or fit.project.variables.beside):
        yield Remark(
            colour=tint(theme.muted), label=printable(fit.posterior.groups.axis.name[:LONGEST_LABEL])
        )
