"""The data as they are seen: dots while they are few, a density image when they are many."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.data.table import Block
from blr_gui.figure.marks import Bars, Dots, Mark, Raster, image_of
from blr_gui.figure.theme import Theme, tint
from blr_gui.figure.viewport import Viewport, placed
from blr_gui.project import Project, Range

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit

MOST_DOTS = 4000
MOST_BARS = 1000
MOST_LONE = 300
JITTER, GOLDEN = 0.22, (5**0.5 - 1) / 2
PIXELS_A_BIN = 2
NEIGHBOURHOOD = 6  # bins; a point alone in such a square gets a dot of its own
NO_ROWS = np.empty(0, np.intp)


class Spots(NamedTuple):
    """Rows of the table, and where they are in the plot."""

    row: Array
    x: Array
    y: Array

    def only(self, chosen: Array) -> Spots:
        return Spots(self.row[chosen], self.x[chosen], self.y[chosen])

    @classmethod
    def joined(cls, parts: list[Spots]) -> Spots:
        if len(parts) < 2:
            return parts[0] if parts else NO_SPOTS
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


NO_SPOTS = Spots(NO_ROWS, np.empty(0), np.empty(0))


@dataclass(frozen=True, eq=False)
class Scatter:
    """The marks for one view of one project, and the points that a click can reach."""

    project: Project
    marks: list[Mark]
    reachable: Spots
    dense: bool = False

    def nearest(self, view: Viewport, across: float, down: float, reach: float = 9) -> Spots | None:
        spots = self.reachable
        distance = (view.across(spots.x) - across) ** 2 + (view.down(spots.y) - down) ** 2
        return spots.only(distance.argmin(0, keepdims=True)) if (distance <= reach**2).any() else None


def positions(project: Project, fit: Fit | None, block: Block) -> tuple[Array, Array]:
    """In the plot's units, NaN where unknown. With several predictors, y is the partial residual."""
    variables, shown = project.variables, project.display.predictor
    axes = fit.posterior.x_axes if fit else project.x_axes  # a fit may know fewer categories, or more
    x = [
        placed(axis.recode(block.values[column], project.table.columns[column], strict=False), axis)
        for column, axis in zip(variables.x, axes, strict=True)
    ]
    y = placed(block.values[variables.y], project.y_axis)
    if fit and fit.posterior.y_axis.levels:
        y = fit.posterior.y_axis.recode(y, project.y_axis, strict=False)
    if fit and len(x) > 1:
        y = np.where(project.complete(block), y - _other_effects(fit, np.array(x).T), np.nan)
    if axes[shown].levels:  # spread out, so that they don't hide each other
        return x[shown] + JITTER * (2 * (np.arange(len(block)) * GOLDEN % 1) - 1), y
    return x[shown], y


def rows_within(project: Project, fit: Fit | None, x: Range, y: Range) -> Array:
    return np.concatenate([NO_ROWS, *(spots.row for spots, _ in _visible(project, fit, x, y))])


def scatter(
    project: Project,
    fit: Fit | None,
    view: Viewport,
    theme: Theme,
    selected: Array = NO_ROWS,
    suspects: Array = NO_ROWS,
) -> Scatter:
    """`selected` and `suspects` are rows, in ascending order."""
    fitted, hollow, chosen, suspect, aside = layers = [Layer(view) for _ in range(5)]
    unfed, outliers = _first_unfed(project, fit), fit.outliers if fit else NO_ROWS
    for spots, wanted in _visible(project, fit, view.x, view.y):
        wanted &= spots.row < unfed
        fitted.add(spots, wanted)
        hollow.add(spots, ~wanted)
        for layer, rows in ((chosen, selected), (suspect, suspects), (aside, outliers)):
            if len(rows) and len(spots.row):
                start, stop = np.searchsorted(rows, [spots.row[0], spots.row[-1] + 1])
                layer.add(spots, np.isin(spots.row, rows[start:stop]) & (wanted | (not hollow.dense)))
    count = fitted.count + hollow.count
    size, opacity = (7.0, 0.9) if count <= 150 else (5.0, 0.7) if count <= 1000 else (3.5, 0.6)
    label = "Partial residuals" if len(project.variables.x) > 1 else "Data"
    marks = [
        *_error_bars(project, fitted, theme),
        *hollow.marks(tint(theme.muted), size, "Not fitted" if hollow.count else "", hollow=True),
        *suspect.marks(
            tint(theme.alert), size + 8, "Suspected outlier" if suspect.count else "", hollow=True
        ),
        *aside.marks(tint(theme.alert), size + 8, "Outlier, set aside" if aside.count else "", hollow=True),
        *chosen.marks(tint(theme.sample, 0.9), size + 5),
        *fitted.marks(tint(theme.ink, opacity), size, label),
    ]
    marks += chosen.marks(tint(theme.sample), size) if fitted.dense else []
    return Scatter(
        project, marks, Spots.joined([layer.spots() for layer in layers[:2] if layer.count]), fitted.dense
    )


class Layer:
    """Gathers points one block at a time; past MOST_DOTS it keeps a count and one point for each bin."""

    def __init__(self, view: Viewport) -> None:
        self.view, self.count = view, 0
        self.parts: list[Spots] = []
        square = PIXELS_A_BIN * NEIGHBOURHOOD
        self.shape = (
            NEIGHBOURHOOD * int(view.height / square + 1),
            NEIGHBOURHOOD * int(view.width / square + 1),
        )
        self.counts, self.last = NO_ROWS, NO_SPOTS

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
            spots = self.spots()
            return [Dots(spots.x, spots.y, size, hollow, colour=colour, label=label)]
        counts = self.counts.reshape(self.shape)
        rgba = np.full((*self.shape, 4), [colour.red(), colour.green(), colour.blue(), 0], np.uint8)
        depth = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), 8))
        rgba[..., 3] = (counts > 0) * (45 + 85 * depth) * (0.5 if hollow else 1)
        lone = self.last.only(self._lone(counts))
        return [
            Raster(image_of(rgba[::-1]), self.view.x, self.view.y, colour=colour),
            Dots(lone.x, lone.y, size, hollow, colour=colour, label=label),
        ]

    def _bin(self, spots: Spots) -> None:
        height, width = self.shape
        if not len(self.counts):
            self.counts = np.zeros(height * width, np.intp)
            self.last = Spots(np.zeros_like(self.counts), *np.zeros((2, height * width)))
        (left, right), (bottom, top) = self.view.x, self.view.y
        bins = ((spots.y - bottom) * ((height - 1e-6) / (top - bottom))).astype(np.intp) * width
        bins += ((spots.x - left) * ((width - 1e-6) / (right - left))).astype(np.intp)
        counts = np.bincount(bins, minlength=height * width)
        new = np.flatnonzero((self.counts == 0).take(bins))
        for kept, values in zip(self.last, spots, strict=True):
            kept[bins[new]] = values[new]
        self.counts += counts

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


def _visible(project: Project, fit: Fit | None, x: Range, y: Range) -> Iterator[tuple[Spots, Array]]:
    """For each block, its points within the rectangle and whether each is to be fitted."""
    for start, block in tracked(list(project.table.numbered())):
        across, up = positions(project, fit, block)
        inside = (across >= x[0]) & (across <= x[1]) & (up >= y[0]) & (up <= y[1])
        spots, wanted = Spots(np.arange(start, start + len(block)), across, up), project.wanted(block)
        if project.variables.y_error is not None:
            wanted &= project.complete(block)
        yield (spots, wanted) if inside.all() else (spots.only(inside), wanted[inside])


def _other_effects(fit: Fit, x: Array) -> Array:
    """What the predictors that aren't shown add to the mean, beside their held values."""
    section, model, weights = fit.section(), fit.model, fit.posterior.weights
    x = np.where(np.isinf(x), np.nan, x)
    own, held = (model.curve(each, weights.mean) for each in (x, section.rows(x[:, section.column])))
    return np.asarray(model.response.mean(own, weights.noise) - model.response.mean(held, weights.noise))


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
