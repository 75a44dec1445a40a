"""Residuals, and what leaving each point out would show, with α and β held as they are."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.threads import one_blas_thread
from blr_gui.inference.rows import Points
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import LARGEST

MOST_KEPT = 5000
MANY = 2000  # points, which leave no doubt about α and β that matters here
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
def find_residuals(fit: Fit, thinned: bool = False) -> Residuals:
    """Of the points that the model was fitted to, at least one. `thinned` looks only at those it keeps."""
    data, posterior, level, fixed = fit.data, fit.posterior, fit.project.display.level, _fixed(fit)
    others = replace(posterior.weights, dof=max(posterior.weights.dof - 1, 1))
    inside, suspect = others.multiplier(level), others.multiplier(1 - FALSE_ALARMS / posterior.count)
    stride, remaining = math.ceil(posterior.count / MOST_KEPT), posterior.count
    kept, outliers, sums = [], [], np.zeros(5)
    for numbers, points in data.numbered():
        chosen = slice(0, max(remaining, 0), stride if thinned else 1)
        remaining -= len(points)
        rows = _rows(posterior, fixed, numbers[chosen], points[chosen])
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


def _fixed(fit: Fit) -> Posterior:
    """The fit at its own α and β. Leaving a point out has a closed form for that, and none for a mixture."""
    project, posterior = fit.project, fit.posterior
    if project.settings.flat or posterior.count > MANY:
        return posterior
    alpha, beta = np.clip([posterior.alpha, posterior.beta], LARGEST**-2, LARGEST**2).tolist()
    project = project.with_settings(alpha=alpha, beta=None if project.known_errors else beta)
    return build_posterior(project, fit.data, fit.model, project.settings.first_rows)


def _rows(posterior: Posterior, fixed: Posterior, numbers: Array, points: Points) -> Rows:
    mean, curve_sigma = fixed.latent(points.x)
    fitted = mean if fixed is posterior else posterior.latent(points.x)[0]
    noise = posterior.noise(points.x, None if points.weight is None else 1 / points.weight)
    residual, free = points.y - mean, np.maximum(1 - (curve_sigma / noise) ** 2, 1e-12)
    sigma, dof = noise / np.sqrt(free), posterior.weights.dof
    if 1 < dof < math.inf:  # without this point, the noise would have been estimated from the others
        sigma *= np.sqrt(np.maximum(dof - (residual / noise) ** 2 / free, 1e-3) / (dof - 1))
    return Rows(numbers, points.x, fitted, points.y - fitted, residual / free, sigma)
