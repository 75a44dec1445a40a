"""Residuals, and what leaving each point out would show, with α and β held as they are."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.data import Data
from blr_gui.core.arrays import Array
from blr_gui.core.model import Model
from blr_gui.core.rows import Points
from blr_gui.core.threads import one_blas_thread

MOST_KEPT = 5000
FALSE_ALARMS = 0.05  # the chance of suspecting any point of clean data


class Rows(NamedTuple):
    """In the model's units."""

    row: Array  # in the table
    x: Array  # (n, predictors)
    fitted: Array
    residual: Array
    left_out: Array  # the residual from a fit to all the other points
    sigma: Array  # of that fit's prediction

    @property
    def score(self) -> Array:
        """Student-t, or normal where the noise is given, if the model is right."""
        score: Array = self.left_out / self.sigma
        return score

    def only(self, chosen: Array | slice) -> "Rows":
        return Rows(*(each[chosen] for each in self))


@dataclass(frozen=True)
class Residuals:
    """The figures are over every point; `kept` is an even selection of a large table, for plots."""

    kept: Rows
    outliers: Rows
    rmse: float
    loo_rmse: float
    loo_coverage: float
    loo_log_density: float  # the mean per point, taking each prediction as normal


@one_blas_thread
def find_residuals(data: Data, model: Model, level: float, thinned: bool = False) -> Residuals:
    """Of the points that the model was fitted to, at least one. `thinned` looks only at those it keeps."""
    others = replace(model.posterior, dof=max(model.posterior.dof - 1, 1))
    inside, suspect = others.multiplier(level), others.multiplier(1 - FALSE_ALARMS / model.count)
    stride, remaining = math.ceil(model.count / MOST_KEPT), model.count
    kept, outliers, sums = [], [], np.zeros(5)
    for numbers, points in data.numbered():
        chosen = slice(0, max(remaining, 0), stride if thinned else 1)
        remaining -= len(points)
        rows = _rows(model, numbers[chosen], points[chosen])
        score = np.abs(rows.score)
        kept.append(rows.only(np.arange(0, len(score), 1 if thinned else stride)))
        outliers.append(rows.only(score > suspect))
        misfit = np.sum(score**2 / 2 + np.log(rows.sigma * math.sqrt(2 * math.pi)))
        errors = rows.residual @ rows.residual, rows.left_out @ rows.left_out
        sums += np.array([len(score), *errors, np.sum(score <= inside), misfit])
    shown, suspects = (Rows(*map(np.concatenate, zip(*parts, strict=True))) for parts in (kept, outliers))
    # Where all the points scatter more than their errors claim, none of them is the odd one out.
    scatter = max(1.0, float(np.median(np.abs(shown.score))) / others.multiplier(0.5))
    suspects = suspects.only(np.abs(suspects.score) > suspect * (scatter if math.isinf(others.dof) else 1))
    squares, loo_squares, coverage, misfit = sums[1:] / sums[0]
    return Residuals(shown, suspects, math.sqrt(squares), math.sqrt(loo_squares), coverage, -misfit)


def _rows(model: Model, numbers: Array, points: Points) -> Rows:
    fitted, curve_sigma = model.latent(points.x)
    noise = model.noise(points.x, None if points.weight is None else 1 / points.weight)
    residual, free = points.y - fitted, np.maximum(1 - (curve_sigma / noise) ** 2, 1e-6)
    sigma, dof = noise / np.sqrt(free), model.posterior.dof
    if 1 < dof < math.inf:  # without this point, the noise would have been estimated from the others
        sigma *= np.sqrt(np.maximum(dof - (residual / noise) ** 2 / free, 1e-3) / (dof - 1))
    return Rows(numbers, points.x, fitted, residual, residual / free, sigma)
