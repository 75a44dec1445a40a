"""Answers as marks: a ring on the curve, with its interval and its name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from blr_gui.core.wording import printable
from blr_gui.data.axis import Axis
from blr_gui.figure.layout import panes
from blr_gui.figure.marks import Bars, Dots, Lines, Mark, Tags
from blr_gui.figure.theme import Theme, tint
from blr_gui.figure.viewport import Viewport, placed
from blr_gui.posterior.pin import Pin

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit

MOST_GUIDES, LONGEST_NAME = 8, 28
TANGENT = 0.07  # of the view's width, to each side


def draw_pins(fit: Fit, pins: Sequence[Pin], view: Viewport, theme: Theme) -> list[Mark]:
    """Each in its group's pane. That of a group which is not shown is left out."""
    if not pins or "answers" in fit.project.display.hidden:
        return []
    axes = fit.section().axis, fit.posterior.y_axis
    return [
        replace(mark, pane=pane)
        for pane, group in enumerate(panes(fit))
        if (
            own := [
                pin
                for pin in pins
                if group in (None, pin.group) or (pin.group is None and fit.singled == group)
            ]
        )
        for mark in _marks(own, *axes, view, theme)
    ]


@np.errstate(all="ignore")
def _marks(pins: Sequence[Pin], x_axis: Axis, y_axis: Axis, view: Viewport, theme: Theme) -> Iterator[Mark]:
    colour, count = tint(theme.ink), sum(pin.across is not None for pin in pins)
    xs = placed(np.array([pin.x for pin in pins]), x_axis)
    ys = placed(np.array([pin.y for pin in pins]), y_axis)
    for pin, x, y in zip(pins, xs, ys, strict=True):
        if pin.across and count <= MOST_GUIDES:
            guide = np.array([[view.x[0], x, x], [y, y, view.y[0]]])
            yield Lines(guide[0], guide[1], dashed=True, colour=tint(theme.ink, 0.45))
        if pin.across:
            ends = np.nan_to_num(placed(np.array(pin.across), x_axis), nan=view.x[0])
            yield Lines(np.clip(ends, *view.x), np.full(2, y), 2.4, colour=colour)
        if pin.upright:
            lower, upper = placed(np.array(pin.upright), y_axis)[:, None]
            yield Bars(np.array([x]), lower, upper, 2, colour=colour)
        if pin.slope is not None:
            run = TANGENT * np.ptp(view.x) * np.array([-1, 1])
            yield Lines(
                x + run, y + run * pin.slope * x_axis.stretch(x) / y_axis.stretch(y), 2, colour=colour
            )
    yield Dots(xs, ys, 8, colour=tint(theme.paper))
    yield Dots(xs, ys, 8, hollow=True, colour=colour)
    known = np.flatnonzero(np.isfinite(xs + ys))
    texts = [printable(pins[k].text[:LONGEST_NAME]) for k in known.tolist()]
    yield Tags(xs[known], ys[known], texts, tint(theme.paper, 0.8), colour=colour)
