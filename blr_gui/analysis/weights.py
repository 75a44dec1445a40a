"""How the coefficients depend on each other, before and after the data."""

import math
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.conditioning import scale_y
from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array, row_norms
from blr_gui.inference.prior import standard_prior
from blr_gui.inference.working import working
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import GivenPrior

VAGUE = 1e3  # times the prior's spread: the sd that stands for a flat intercept, far beyond any view


class Ellipse(NamedTuple):
    centre: Array
    outline: Array  # (2, points)


def correlations(posterior: Posterior) -> Array:
    root = posterior.model.to_user() @ posterior.weights.root
    root /= np.abs(root).max(axis=1, keepdims=True) + math.ulp(0)  # or the squares could underflow
    root /= np.maximum(row_norms(root), 1)[:, None]
    return np.asarray(root @ root.T)


def ellipses(fit: Fit, pair: tuple[int, int]) -> tuple[Ellipse, Ellipse | None]:
    """Where two coefficients lie, at the display's level: under the posterior and any proper prior."""
    level, rows, weights = fit.project.display.level, list(pair), fit.posterior.weights
    change = fit.posterior.model.to_user()
    after = _ellipse(change[rows] @ weights.mean, change[rows] @ weights.root, weights.dof, level)
    if fit.project.settings.flat or fit.posterior.design.equation:
        return after, None
    mean, root = _prior(fit, change)
    return after, _ellipse(mean[rows], root[rows], math.inf, level)


def ridge_in_words(fit: Fit) -> str:
    """The mean minimises |y − Φw|² + λ|w|², with λ the noise's variance over the prior's."""
    settings, weights = fit.project.settings, fit.posterior.weights
    if fit.posterior.design.equation:
        return "An interval may reach further to one side."
    if settings.prior:
        return "With your own prior there is no one ridge penalty."
    basis = "standardized" if settings.standardize else "raw"
    return f"Ridge penalty λ = {(weights.noise / weights.prior_sd) ** 2:.4g} on the {basis} weights."


def _prior(fit: Fit, change: Array) -> tuple[Array, Array]:
    """The mean of the coefficients, and a root of their covariance."""
    settings, design, prior_sd = fit.project.settings, fit.posterior.design, fit.posterior.weights.prior_sd
    if isinstance(settings.prior, GivenPrior):
        variances, directions = np.linalg.eigh(settings.prior.covariance)
        return settings.prior.mean, directions * np.sqrt(np.maximum(variances, 0))
    if settings.prior:
        return change @ settings.prior.weights.mean, change @ settings.prior.weights.root
    if not settings.standardize:
        return np.zeros(design.size), prior_sd * np.eye(design.size)
    prior = standard_prior(
        design,
        fit.model.variances,
        scale_y(fit.project, fit.model, working(fit.data.sample, fit.model)),
        proper=True,
    )
    root = prior_sd * np.linalg.inv(prior.root)
    root[0] *= VAGUE if design.intercept and fit.posterior.count > 2 else 1
    return change @ prior.mean, change @ root


def _ellipse(centre: Array, root: Array, dof: float, level: float) -> Ellipse:
    """The squared radius is 2 F(2, dof) at the level, which has a closed form."""
    tail = -2 * math.log(1 - level)
    radius = math.sqrt(tail if math.isinf(dof) else dof * math.expm1(tail / dof))
    triangle = np.asarray(np.linalg.qr(np.pad(root.T, ((0, 1), (0, 0))), mode="r")).T
    turn = np.linspace(0, 2 * np.pi, 361)
    return Ellipse(centre, centre[:, None] + radius * triangle @ np.array([np.cos(turn), np.sin(turn)]))
