"""The data as they are seen: dots while they are few, a density image when they are many."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QColor

from blr_gui.core.arrays import Array
from blr_gui.figure.layout import MOST_KEYS, panes
from blr_gui.figure.marks import Bars, Dots, Mark, Raster, image_of
from blr_gui.figure.spots import NO_ROWS, NO_SPOTS, Spots, visible
from blr_gui.figure.theme import Theme, tint
from blr_gui.figure.viewport import Viewport
from blr_gui.project import Project

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit

Look = tuple[str, int]  # the hue and the shape of a group's dots

MOST_DOTS = 4000
MOST_BARS = 1000
MOST_LONE = 300
REACH = 9  # pixels, of a click
PIXELS_A_BIN = 2
NEIGHBOURHOOD = 6  # bins; a point alone in such a square gets a dot of its own


@dataclass(frozen=True, eq=False)
class Scatter:
    """The marks for one view of one project, and the points that a click can reach."""

    project: Project
    marks: list[Mark]
    reachable: Spots
    dense: bool = False

    def nearest(self, view: Viewport, across: float, down: float, group: int | None) -> Spots | None:
        spots = self.reachable if group is None else self.reachable.only(self.reachable.group == group)
        distance = (view.across(spots.x) - across) ** 2 + (view.down(spots.y) - down) ** 2
        return spots.only(distance.argmin(0, keepdims=True)) if (distance <= REACH**2).any() else None


def scatter(
    project: Project,
    fit: Fit | None,
    view: Viewport,
    theme: Theme,
    selected: Array = NO_ROWS,
    suspects: Array = NO_ROWS,
) -> Scatter:
    """`selected` and `suspects` are rows, in ascending order."""
    count = len(fit.data.labels) if fit and fit.grouping else 0
    looks = [
        (theme.hue(code), theme.shape(code))
        for code in range(count if count <= MOST_KEYS else len(theme.hues))
    ]
    clouds = {group: Cloud(view, looks) for group in panes(fit)}
    unfed, outliers = _first_unfed(project, fit), [fit.outliers if fit else NO_ROWS]
    if fit and project.variables.beside:  # a row may be wild in one column alone
        outliers = [fit.member(code).outliers for code in range(len(fit.data.labels))]
    for spots, wanted in visible(project, fit, view.x, view.y):
        wanted &= spots.row < unfed
        aside = outliers[spots.group[0] if outliers[1:] and len(spots.row) else 0]
        for group, cloud in clouds.items():
            own = slice(None) if group is None else np.flatnonzero(spots.group == group)
            cloud.add(spots.only(own), wanted[own], selected, suspects, aside)
    crowd = max(cloud.fitted.count + cloud.hollow.count for cloud in clouds.values()) * len(clouds)
    adjusted = len(project.variables.x) > 1 and not (fit and fit.follows_drivers)
    marks = [
        replace(mark, pane=pane) if pane else mark
        for pane, cloud in enumerate(clouds.values())
        for mark in cloud.marks(project, theme, crowd, adjusted)
    ]
    layers = [layer for cloud in clouds.values() for layer in (cloud.fitted, cloud.hollow) if layer.count]
    dense = any(cloud.fitted.dense for cloud in clouds.values())
    return Scatter(project, marks, Spots.joined([layer.spots() for layer in layers]), dense)


class Cloud:
    """The points of one pane, by how they are drawn."""

    def __init__(self, view: Viewport, looks: Sequence[Look]) -> None:
        self.fitted = Layer(view, looks)
        self.hollow, self.chosen, self.suspect, self.aside = (Layer(view) for _ in range(4))

    def add(self, spots: Spots, wanted: Array, selected: Array, suspects: Array, outliers: Array) -> None:
        self.fitted.add(spots, wanted)
        self.hollow.add(spots, ~wanted)
        for layer, rows in ((self.chosen, selected), (self.suspect, suspects), (self.aside, outliers)):
            if len(rows) and len(spots.row):
                start, stop = np.searchsorted(rows, [spots.row[0], spots.row[-1] + 1])
                layer.add(spots, np.isin(spots.row, rows[start:stop]) & (wanted | (not self.hollow.dense)))

    def marks(self, project: Project, theme: Theme, crowd: int, adjusted: bool) -> list[Mark]:
        """The more points there are in sight, the smaller each is. `adjusted` ones are partial residuals."""
        size, opacity = (7.0, 0.9) if crowd <= 150 else (5.0, 0.7) if crowd <= 1000 else (3.5, 0.6)
        label = "Data, adjusted for the others" if adjusted else "" if self.fitted.looks else "Data"

        def rings(layer: Layer, colour: str, size: float, label: str) -> list[Mark]:
            return layer.marks(tint(colour), size, label if layer.count else "", hollow=True)

        return [
            *_error_bars(project, self.fitted, theme),
            *rings(self.hollow, theme.muted, size, "Not fitted"),
            *rings(self.suspect, theme.alert, size + 8, "Suspected outlier"),
            *rings(self.aside, theme.alert, size + 8, "Outlier, set aside"),
            *self.chosen.marks(tint(theme.sample, 0.9), size + 5),
            *self.fitted.marks(tint(theme.ink, opacity), size, label),
            *(self.chosen.marks(tint(theme.sample), size) if self.fitted.dense else []),
        ]


class Layer:
    """Gathers points one block at a time; past MOST_DOTS it keeps a count and one point for each bin."""

    def __init__(self, view: Viewport, looks: Sequence[Look] = ()) -> None:
        """With `looks`, each point has its group's, and each bin the mean of its points' hues."""
        self.view, self.looks, self.count = view, looks, 0
        self.parts: list[Spots] = []
        square = PIXELS_A_BIN * NEIGHBOURHOOD
        self.shape = (
            NEIGHBOURHOOD * int(view.height / square + 1),
            NEIGHBOURHOOD * int(view.width / square + 1),
        )
        self.counts, self.last, self._rgb_sums = NO_ROWS, NO_SPOTS, np.empty(0)

    @property
    def dense(self) -> bool:
        return self.count > MOST_DOTS

    def add(self, spots: Spots, chosen: Array) -> None:
        if count := int(np.count_nonzero(chosen)):
            self.parts.append(spots if count == len(chosen) else spots.only(chosen))
            self.count += count
        while self.dense and self.parts:
            self._bin(self.parts.pop())

    def spots(self) -> Spots:
        return self.last.only(self.counts > 0) if self.dense else Spots.joined(self.parts)

    def marks(self, colour: QColor, size: float, label: str = "", hollow: bool = False) -> list[Mark]:
        if not (self.count or label):
            return []
        if not self.dense:
            return self._dots(self.spots(), colour, size, label, hollow)
        counts = self.counts.reshape(self.shape)
        rgba = np.full((*self.shape, 4), [colour.red(), colour.green(), colour.blue(), 0], np.uint8)
        depth = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 8))
        rgba[..., 3] = (counts > 0) * (45 + 85 * depth) * (0.5 if hollow else 1)
        if self.looks:  # a hue needs more ink than black does
            rgba[..., :3] = (self._rgb_sums / np.maximum(self.counts, 1)).T.reshape(*self.shape, 3)
            rgba[..., 3] = rgba[..., 3] * 1.6
        lone = self._dots(self.last.only(self._lone(counts)), colour, size, label, hollow)
        return [Raster(image_of(rgba[::-1]), self.view.x, self.view.y, colour=colour), *lone]

    def _dots(self, spots: Spots, colour: QColor, size: float, label: str, hollow: bool) -> list[Mark]:
        if not self.looks:
            return [Dots(spots.x, spots.y, size, hollow, colour=colour, label=label)]
        parts = ((*look, spots.only(spots.group % len(self.looks) == k)) for k, look in enumerate(self.looks))
        return [
            Dots(NO_ROWS, NO_ROWS, size, colour=colour, label=label),
            *(
                Dots(own.x, own.y, size, shape=shape, colour=tint(hue, colour.alphaF()))
                for hue, shape, own in parts
                if len(own.x)
            ),
        ]

    def _bin(self, spots: Spots) -> None:
        height, width = self.shape
        if not len(self.counts):
            self.counts = np.zeros(height * width, np.intp)
            self.last = Spots(*(np.zeros(height * width, each.dtype) for each in spots))
            self._rgb_sums = np.zeros((3, height * width if self.looks else 0))
        (left, right), (bottom, top) = self.view.x, self.view.y
        bins = ((spots.y - bottom) * ((height - 1e-6) / (top - bottom))).astype(np.intp) * width
        bins += ((spots.x - left) * ((width - 1e-6) / (right - left))).astype(np.intp)
        counts = np.bincount(bins, minlength=height * width)
        new = np.flatnonzero((self.counts == 0).take(bins))
        for kept, values in zip(self.last, spots, strict=True):
            kept[bins[new]] = values[new]
        self.counts += counts
        if self.looks:
            rgb = np.array([QColor(hue).getRgb() for hue, _ in self.looks], float).T[:3]
            self._rgb_sums += [
                np.bincount(bins, each.take(spots.group, mode="wrap"), len(counts)) for each in rgb
            ]

    def _lone(self, counts: Array) -> Array:
        """The bins of the points with the fewest neighbours, near and far."""
        squares = counts.reshape(len(counts) // NEIGHBOURHOOD, NEIGHBOURHOOD, -1, NEIGHBOURHOOD).sum(
            axis=(1, 3)
        )
        around = np.lib.stride_tricks.sliding_window_view(np.pad(squares, 1), (3, 3)).sum(axis=(2, 3))
        down, across = np.nonzero(counts)
        crowd = around[down // NEIGHBOURHOOD, across // NEIGHBOURHOOD] / counts[down, across]
        loneliest = np.argsort(crowd, kind="stable")[: min(MOST_LONE, int(np.count_nonzero(crowd <= 4)))]
        bins: Array = down[loneliest] * counts.shape[1] + across[loneliest]
        return bins


def _first_unfed(project: Project, fit: Fit | None) -> int:
    """While the points are fed in one by one, the first row that is still to come."""
    remaining = project.settings.first_rows
    if fit and remaining is not None:
        for rows, _ in fit.data.numbered():
            if remaining < len(rows):
                return int(rows[remaining])
            remaining -= len(rows)
    return len(project.table)


def _error_bars(project: Project, layer: Layer, theme: Theme) -> list[Mark]:
    variables = project.variables
    if variables.y_error is None or layer.count > MOST_BARS:
        return []
    spots = layer.spots()
    error = project.table.take(spots.row, variables.y_error)
    error = error / project.y_axis.stretch(spots.y)
    return [Bars(spots.x, spots.y - error, spots.y + error, colour=tint(theme.ink, 0.5))]
