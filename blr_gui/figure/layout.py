"""Which of a fit's groups are drawn, and in which pane of the plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.figure.theme import LIGHT

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit

MOST_PANES = 60
MOST_CURVES = 100
MOST_KEYS = 20
DODGE = 0.7  # of the distance between categories, which the groups share


def panes(fit: Fit | None) -> list[int | None]:
    """The group of each, or None for one that holds them all."""
    if not (fit and fit.grouping):
        return [None]
    if fit.singled is None and fit.project.display.layout == "panels":
        return list(range(min(len(fit.data.labels), MOST_PANES)))
    return [fit.singled]


def shows_typical(fit: Fit) -> bool:
    """It stands for groups that are too many to have a colour each."""
    return panes(fit) == [None] and (
        fit.project.display.layout == "typical" or len(fit.data.labels) > len(LIGHT.hues)
    )


def with_curves(fit: Fit) -> list[int]:
    """Of very many groups, an even selection."""
    if panes(fit) != [None]:
        return [code for code in panes(fit) if code is not None]
    count = 0 if fit.project.display.layout == "typical" else len(fit.data.labels)
    return [int(code) for code in np.linspace(0, count - 1, min(count, MOST_CURVES)).round()]


def dodged(fit: Fit, codes: Array | int) -> tuple[Array | float, float]:
    """How far to the side of its category each group stands, and its share of the room."""
    if not fit.grouping or panes(fit) != [None] or shows_typical(fit):
        return 0.0, 1.0
    count = len(fit.data.labels)
    return DODGE * ((codes + 0.5) / count - 0.5), 1 / count
