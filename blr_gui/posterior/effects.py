"""How much y changes as a predictor goes from one value to another, averaged over the other predictors."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array, scaled_row_norms
from blr_gui.core.levels import tail_of
from blr_gui.core.progress import tracked
from blr_gui.data.axis import BLANK
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import bounded


class Effect(NamedTuple):
    """In the user's units. That of two predictors is how much the first's changes as the second does."""

    columns: tuple[int, ...]
    start: tuple[float, ...]
    stop: tuple[float, ...]
    estimate: float
    lower: float
    upper: float
    before: float = math.nan  # the mean of y at the start

    @property
    def change(self) -> tuple[float, float, float]:
        return self.estimate, self.lower, self.upper


def effects(posterior: Posterior, level: float | None = None, pairs: bool = False) -> list[Effect]:
    """Of each predictor and then, with `pairs`, of each two that interact."""
    rows, columns = _typical_rows(posterior), range(len(posterior.x_axes))
    ends = [_ends(posterior, rows, column) for column in columns]
    wanted = [(column,) for column in columns] + posterior.design.pairs * pairs
    return [_effect(posterior, rows, each, [ends[c] for c in each], level) for each in tracked(wanted)]


def importances(posterior: Posterior) -> Array:
    """Each predictor's share in the variance of the terms' sum, as it alone runs through its values."""
    rows, paired, sizes = _typical_rows(posterior), {c for pair in posterior.design.pairs for c in pair}, []
    for column in tracked(range(rows.shape[1])):
        others = rows if column in paired else rows[:1]
        f = posterior.model.curve(_moved(others, [column], rows[:, [column]]), posterior.weights.mean)
        f = np.nan_to_num(f).reshape(len(rows), -1)
        sizes.append(scaled_row_norms((f - f.mean(axis=0)).reshape(1, -1)).item() / len(others) ** 0.5)
    squares = (np.array(sizes) / (max(sizes) or 1)) ** 2
    return np.asarray(squares / (squares.sum() or 1))


def _typical_rows(posterior: Posterior) -> Array:
    """Each predictor's quantiles, paired at random. A posterior holds no rows of its data."""
    extent = posterior.extent
    if extent.quantiles is None:
        return extent.centre[None]
    return np.random.default_rng(0).permuted(extent.quantiles, axis=0)


def _ends(posterior: Posterior, rows: Array, column: int) -> Array:
    """The quartiles, or else the range. Of categories, the lowest and the highest fitted, in their order."""
    if levels := len(names := posterior.x_axes[column].levels):
        every = _moved(rows, [column], np.arange(levels)[:, None])
        f = posterior.model.curve(every, posterior.weights.mean).reshape(levels, -1).mean(axis=1)
        named = [code for code in np.argsort(f) if names[code] != BLANK or levels < 3]
        return np.sort([named[0], named[-1]]).astype(float)
    low, high = np.sort(rows[:, column])[[len(rows) // 4, -1 - len(rows) // 4]]
    extent = posterior.extent
    return np.array([low, high] if low < high else [extent.low[column], extent.high[column]])


def _moved(rows: Array, columns: Sequence[int], places: Array) -> Array:
    """A copy of the rows at each of these places."""
    every = np.tile(rows, (len(places), 1))
    every[:, columns] = np.repeat(places, len(rows), axis=0)
    return every


def _effect(
    posterior: Posterior, rows: Array, columns: tuple[int, ...], ends: list[Array], level: float | None
) -> Effect:
    here = posterior.predictive(_moved(rows, list(columns), np.array(list(product(*ends)))))
    shares = np.repeat(np.prod(list(product([-1, 1], repeat=len(columns))), axis=1), len(rows)) / len(rows)
    # The extremes of many categories lie apart by luck too, so the interval is widened for that choice.
    choices = max(1, *(len(posterior.x_axes[column].levels) - 1 for column in columns))
    level = 1 - 2 * tail_of(level) / choices
    before = float(posterior.y(here, here.latent.f)[: len(rows)].mean())
    start, stop = zip(
        *(posterior.x_axes[c].untransform(each).tolist() for c, each in zip(columns, ends, strict=True)),
        strict=True,
    )
    return Effect(columns, start, stop, *bounded(posterior.summed(here, shares, level)), before)
