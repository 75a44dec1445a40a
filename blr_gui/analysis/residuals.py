"""Residuals, and what leaving each point out would show, with α and β held as they are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.levels import tail_of
from blr_gui.core.numerals import numeral
from blr_gui.core.progress import tracked
from blr_gui.core.threads import one_blas_thread
from blr_gui.core.wording import listed
from blr_gui.inference.rows import Points
from blr_gui.inference.student import StudentT
from blr_gui.inference.working import log_jacobians
from blr_gui.model.response import Discrete, Latent, Scaled
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import LARGEST, Project

MOST_KEPT = 5000
SWAY = 2.0  # a point's error when it is left out, over that when it is fitted
BLAME, FAR_OFF = 0.1, 4.0  # its part of all the squared errors, and its error over the usual
MANY = 2000  # points, which leave no doubt about α and β that matters here
FALSE_ALARMS = 0.05  # the chance of suspecting any point of clean data


class ResidualRows(NamedTuple):
    """In the plot's units."""

    row: Array  # in the table
    x: Array  # (n, predictors)
    fitted: Array
    residual: Array
    left_out: Array  # the residual from a fit to all the other points
    score: Array  # that, in sigmas on the response's scale: Student-t or normal, if the model is right
    log_density: Array  # of that fit's prediction, at the point
    covered: Array  # by that fit's band
    aside: Array  # as an outlier
    group: Array

    def only(self, chosen: Array | slice) -> "ResidualRows":
        return ResidualRows(*(each[chosen] for each in self))


@dataclass(frozen=True)
class Residuals:
    """The figures are over every fitted point; `kept` is an even selection of a large table, for plots."""

    kept: ResidualRows
    outliers: ResidualRows  # those set aside, and any others that are suspect
    rmse: float
    loo_rmse: float
    loo_coverage: float
    loo_log_density: float  # the mean per point, taking each prediction as normal on the response's scale
    blamed: Array  # rows so unlike the others in x that a few of them make up much of `loo_rmse`
    loo_rmse_of_rest: float

    def gap_in_words(self) -> str:
        rows = listed([f"{row + 1:,}" for row in self.blamed])
        return (
            f"{numeral(self.loo_rmse_of_rest, 3)} without row{'s' * (len(self.blamed) > 1)} {rows}"
            if rows
            else ""
        )


@one_blas_thread
def find_residuals(fit: Fit, thinned: bool = False) -> Residuals:
    """Of the points that the model was fitted to, at least one. `thinned` looks only at those it keeps."""
    posterior, others = fit.posterior, _of_others(fit.parts[0].posterior)
    suspect = others.multiplier(1 - FALSE_ALARMS / posterior.count) if fit.suspicious else math.inf
    stride = math.ceil(posterior.count / MOST_KEPT)
    kept, outliers, swaying, sums = [], [], [], np.zeros(5)
    for rows in _every_row(fit, stride if thinned else 1):
        score = np.abs(rows.score)
        kept.append(rows.only(np.arange(0, len(score), 1 if thinned else stride)))
        outliers.append(rows.only((score > suspect) | rows.aside))
        rows = rows.only(~rows.aside) if rows.aside.any() else rows
        swaying.append(rows.only(np.abs(rows.left_out) > SWAY * np.abs(rows.residual)))
        errors = rows.residual @ rows.residual, rows.left_out @ rows.left_out
        sums += np.array([len(rows.row), *errors, rows.covered.sum(), rows.log_density.sum()])
    shown, suspects, far = (
        ResidualRows(*map(np.concatenate, zip(*p, strict=True))) for p in (kept, outliers, swaying)
    )
    # Where all the points scatter more than their errors claim, none of them is the odd one out.
    scatter = max(1.0, float(np.median(np.abs(shown.score))) / others.multiplier(0.5))
    wild = np.abs(suspects.score) > suspect * (scatter if math.isinf(others.dof) else 1)
    suspects = suspects.only(wild | suspects.aside)
    squares, loo_squares, coverage, log_density = sums[1:] / sums[0]
    far = far.only(far.left_out**2 > max(BLAME * sums[2], FAR_OFF**2 * loo_squares))
    rest = math.sqrt(max(sums[2] - far.left_out @ far.left_out, 0) / (sums[0] - len(far.row)))
    return Residuals(
        shown, suspects, math.sqrt(squares), math.sqrt(loo_squares), coverage, log_density, far.row, rest
    )


def _every_row(fit: Fit, stride: int) -> Iterator[ResidualRows]:
    """A point of a group is judged by that group's curve."""
    for part in tracked(fit.parts):
        fixed, remaining = _fixed(part), part.posterior.count
        for numbers, points in part.data.numbered():
            chosen = slice(0, max(remaining, 0), stride)
            remaining -= len(points)
            yield _rows(part, fixed, numbers[chosen], points[chosen])


def _of_others(posterior: Posterior) -> StudentT:
    """With the degrees of freedom of a fit to one point fewer."""
    return replace(posterior.weights, dof=max(posterior.weights.dof - 1, 1))


def _fixed(fit: Fit) -> Posterior:
    """The fit at its own α and β. Leaving a point out has a closed form for that, and none for a mixture."""
    project, posterior = fit.project, fit.posterior
    if project.settings.flat or posterior.count > MANY or fit.borrowed or posterior.design.equation:
        return posterior
    return build_posterior(
        at_own_precisions(project, posterior), fit.data, fit.model, project.settings.first_rows
    )


def at_own_precisions(project: Project, posterior: Posterior) -> Project:
    """With α and β given, at the values that were learnt."""
    alpha, beta = np.clip([posterior.alpha, posterior.beta], LARGEST**-2, LARGEST**2).tolist()
    known = project.known_errors or isinstance(posterior.model.response, Discrete)
    unchanged = project.settings.flat or project.settings.broad
    return project.with_settings(
        alpha=project.settings.alpha if unchanged else alpha, beta=None if known else beta
    )


def _rows(fit: Fit, fixed: Posterior, numbers: Array, points: Points) -> ResidualRows:
    """A discrete y is taken as normal near its fit. With correlated errors no point is left out."""
    posterior, response, level = fit.posterior, fit.model.response, fit.project.display.level
    error = None if points.weight is None else 1 / points.weight
    predictive = posterior.predictive(points.x, error)
    f, curve_sigma, noise = predictive.latent
    if fixed is not posterior:
        f, curve_sigma, _ = fixed.predictive(points.x).latent
    if isinstance(response, Scaled):
        residual, sd = response.scale(points.y) - f, noise
    else:
        assert isinstance(response, Discrete)
        residual, sd = np.array(
            [points.y - response.mean(f, 0), np.sqrt(response.variance(f))]
        ) / response.slope(f)
    aside = np.isin(numbers, fit.outliers)
    fitted = ~aside & (not fit.model.noise.correlation)
    free = np.where(fitted, np.maximum(1 - (curve_sigma / sd) ** 2, 1e-12), 1)
    without, dof = (
        Latent(f + residual - residual / free, curve_sigma / np.sqrt(free), noise),
        posterior.weights.dof,
    )
    sigma = np.hypot(without.sigma, sd)
    if 1 < dof < math.inf:  # without this point, the noise would have been estimated from the others
        sigma *= np.where(fitted, np.sqrt(np.maximum(dof - (residual / sd) ** 2 / free, 1e-3) / (dof - 1)), 1)
    score, z, tail = residual / free / sigma, _of_others(posterior).multiplier(level), tail_of(level)
    if isinstance(response, Scaled):
        log_jacobian = log_jacobians(fit.data.sample, response, points.y)
        log_density, covered = (
            log_jacobian - score**2 / 2 - np.log(sigma * math.sqrt(2 * math.pi)),
            np.abs(score) <= z,
        )
    else:
        log_density = response.log_probability(points.y, without.f)
        covered = (response.quantile(without, -z, tail) <= points.y) & (
            points.y <= response.quantile(without, z, 1 - tail)
        )
    left_out = points.y - predictive.curve(without.f)
    mean, group = predictive.mean, np.full(len(points), fit.code, np.int16)
    return ResidualRows(
        numbers, points.x, mean, points.y - mean, left_out, score, log_density, covered, aside, group
    )


def outliers_in_words(residuals: Residuals, fit: Fit) -> str:
    if not (count := len(residuals.outliers.row)):
        return "none" if fit.suspicious else "none set aside"
    return f"{fit.posterior.set_aside:,} set aside" if fit.posterior.set_aside else f"{count:,} suspected"
