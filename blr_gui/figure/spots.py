"""Where the rows of a table are in the plot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.data.block import Block
from blr_gui.figure.layout import dodged
from blr_gui.figure.viewport import placed
from blr_gui.project import Project, Range

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit
    from blr_gui.posterior.posterior import Posterior

JITTER, GOLDEN = 0.22, (5**0.5 - 1) / 2
ENOUGH = 20_000  # rows, to frame a view
NO_ROWS = np.empty(0, np.intp)


class Spots(NamedTuple):
    """Rows of the table, and where they are in the plot. A row has a spot for each column of y."""

    row: Array
    x: Array
    y: Array
    group: Array  # -1 where a row's group has no fitted point

    def only(self, chosen: Array | slice) -> Spots:
        return Spots(*(each[chosen] for each in self))

    @classmethod
    def joined(cls, parts: list[Spots]) -> Spots:
        if len(parts) < 2:
            return parts[0] if parts else NO_SPOTS
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


NO_SPOTS = Spots(NO_ROWS, np.empty(0), np.empty(0), np.empty(0, np.int16))


def visible(project: Project, fit: Fit | None, x: Range, y: Range) -> Iterator[tuple[Spots, Array]]:
    """For each block and column of y, its points within the rectangle and whether each is to be fitted."""
    for start, block in tracked(list(project.table.numbered())):
        for layer, codes in _layers(project, fit, block) if block.count_shown else ():
            across, up = _positions(project, layer, fit, block, codes)
            inside = (across >= x[0]) & (across <= x[1]) & (up >= y[0]) & (up <= y[1]) & block.passes
            spots, wanted = (
                Spots(np.arange(start, start + len(block)), across, up, codes),
                layer.wanted(block),
            )
            if project.variables.y_error is not None:
                wanted &= layer.complete(block)
            yield (spots, wanted) if inside.all() else (spots.only(inside), wanted[inside])


def rows_within(project: Project, fit: Fit | None, x: Range, y: Range, group: int | None = None) -> Array:
    found = (s.row if group is None else s.row[s.group == group] for s, _ in visible(project, fit, x, y))
    rows = np.concatenate([NO_ROWS, *found])
    return np.unique(rows) if project.variables.beside else rows


def some_positions(project: Project, fit: Fit | None) -> Array:
    """(2, n): the x and y of an even selection of the points that are shown."""
    parts, singled = [np.empty((2, 0))], fit.singled if fit else None
    for block in (each.thinned(project.table.count_shown // ENOUGH) for each in project.table.blocks):
        for layer, codes in _layers(project, fit, block):
            places = np.array(_positions(project, layer, fit, block, codes))
            parts.append(places if singled is None else places[:, codes == singled])
    return np.hstack(parts)


def _layers(project: Project, fit: Fit | None, block: Block) -> Iterator[tuple[Project, Array]]:
    """The project of each column of y, with each row's group."""
    groups, column = fit.data.groups if fit else None, project.variables.group
    if not (fit and groups):
        yield project, np.zeros(len(block), np.int16)
    elif column is None:
        for code in range(len(groups.levels)):
            yield fit.data.of_group(project, code), np.full(len(block), code, np.int16)
    else:

        def codes() -> Array:
            found = groups.recode(block.values[column], project.table.columns[column], strict=False)
            return np.nan_to_num(found, nan=-1).astype(np.int16)

        yield project, block.memory("groups", (column, groups), codes, 1)


def _positions(
    project: Project, layer: Project, fit: Fit | None, block: Block, codes: Array
) -> tuple[Array, Array]:
    """In the plot's units, NaN where unknown. With several predictors, y is the partial residual."""
    variables, shown = layer.variables, project.display.predictor
    axes = fit.posterior.x_axes if fit else project.x_axes  # a fit may know fewer categories, or more
    x = [
        placed(axis.recode(block.values[column], project.table.columns[column], strict=False), axis)
        for column, axis in zip(variables.x, axes, strict=True)
    ]
    y = placed(block.values[variables.y], project.y_axis)
    if fit and fit.posterior.y_axis.levels:
        y = fit.posterior.y_axis.recode(y, project.table.columns[variables.y], strict=False)
    if fit and len(x) > 1 and not fit.follows_drivers:
        y = np.where(layer.complete(block), _adjusted(fit, np.array([*x, y]).T, codes), np.nan)
    if axes[shown].levels:  # spread out, so that they don't hide each other
        aside, share = dodged(fit, codes) if fit else (0, 1)
        return x[shown] + aside + share * JITTER * (2 * (np.arange(len(block)) * GOLDEN % 1) - 1), y
    return x[shown], y


def _adjusted(fit: Fit, points: Array, codes: Array) -> Array:
    """The y of each row [x y], had the predictors that aren't shown been at their held values."""
    section = fit.section()

    def adjusted(posterior: Posterior, points: Array) -> dict[str, Array]:
        model, x = posterior.model, points[:, :-1]
        own, held = (
            model.curve(each, posterior.weights.mean) for each in (x, section.rows(x[:, section.column]))
        )
        return {"y": model.response.moved(points[:, -1], own, held)}

    return fit.posterior.by_group(codes, np.where(np.isinf(points), np.nan, points), adjusted)["y"]
