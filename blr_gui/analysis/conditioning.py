"""From a structure and the hyperparameters, given or not, to the posterior."""

import math
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.choice import FEWEST_TO_LEARN
from blr_gui.analysis.data import Data
from blr_gui.core import inference
from blr_gui.core.bases import Polynomial
from blr_gui.core.basis import Domain
from blr_gui.core.errors import InputError
from blr_gui.core.model import Model
from blr_gui.core.posterior import Posterior
from blr_gui.core.prior import (
    earlier_prior,
    flat_prior,
    given_prior,
    standard_prior,
    textbook_prior,
    typical_size,
)
from blr_gui.core.sample import Reduced, Sample
from blr_gui.core.structure import FEWEST_FOR_VARYING, Structure
from blr_gui.project import GivenPrior, Project

ASSUMED_NOISE = 0.2  # of y's scale, where too few points leave it unknown
OTHER_NOISE = 6.0  # nats against a batch with noise of its own: 1 in 20, anywhere in 20 nats of variance
SUMMARY_TOLERANCE = 5e-4  # of the noise; it bounds the summary's effect on the mean, in the curve's sigmas


class Scaling(NamedTuple):
    """The level and the spread of y that a standardized prior is stated in."""

    level: float
    scale: float


def scale_y(project: Project, sample: Sample) -> Scaling:
    settings = project.settings
    level, scale = sample.y_mean, sample.y_sd
    if sample.count < FEWEST_TO_LEARN:
        drawn = settings.frame and not project.variables.log_y
        anchor = Domain.around(
            *(settings.frame.y if settings.frame and drawn else (sample.y_low, sample.y_high))
        )
        level, scale = (
            anchor.middle,
            anchor.width / (14 if drawn else 6),
        )  # a canvas should show the whole band
    if not settings.intercept:
        level, scale = 0.0, math.hypot(level, scale)
    return Scaling(level, scale or abs(level) or 1.0)


def build_model(
    project: Project, data: Data, structure: Structure, first_rows: int | None = None, checked: bool = True
) -> Model:
    """The model of the data or of their first rows. The scaling is that of them all.

    Unless `checked`, a summary of the rows is trusted, which serves for the frames of a drag.
    """
    settings, design = project.settings, structure.design
    whole, scaling = data.sample, scale_y(project, data.sample)
    sample = (
        whole if first_rows is None else whole.remember("head", first_rows, lambda: whole.head(first_rows))
    )
    for finer in count():  # until the summary is fine enough, or has given way to the rows
        posterior = _posterior(
            project, sample, sample.reduce(design, structure.noise, finer), structure, scaling
        )
        if not np.isfinite(posterior.root).all():
            raise InputError("The errors or the noise are too small beside y for floating point.")
        if not checked or _summary_serves(sample, structure, posterior, finer):
            break
    extent, y_scale = data.extent, scaling.scale if settings.standardize else 1.0
    if 0 < sample.count < whole.count:
        extent = extent._replace(low=np.array(sample.x_low), high=np.array(sample.x_high))
    error = None if project.variables.y_error is None else sample.typical_error
    if (earlier := settings.earlier) and earlier.count:
        low, high = np.minimum(extent.low, earlier.extent.low), np.maximum(extent.high, earlier.extent.high)
        extent = extent._replace(low=low, high=high) if whole.count else earlier.extent
        if error and earlier.typical_error:  # a typical point is one of both batches
            pooled = error * (earlier.typical_error / error) ** (earlier.seen / (earlier.seen + sample.count))
            posterior, error = replace(posterior, noise=posterior.noise * pooled / error), pooled
    return Model(
        data.x_axes, data.y_axis, design, posterior, structure.noise, extent, sample.count, y_scale, error
    )


def _summary_serves(sample: Sample, structure: Structure, posterior: Posterior, finer: int) -> bool:
    curves = np.column_stack([posterior.mean, posterior.root])
    curves[0] *= not structure.design.intercept  # a constant is summarised exactly, however large
    error = sample.summary_error(structure.design, structure.noise, curves, finer)
    return error <= SUMMARY_TOLERANCE * posterior.noise or not error


def _posterior(
    project: Project, sample: Sample, rows: Reduced, structure: Structure, y: Scaling
) -> Posterior:
    settings, design, few = project.settings, structure.design, sample.count < FEWEST_TO_LEARN
    noise = sample.typical_error if project.known_errors else settings.beta and settings.beta**-0.5
    if settings.flat:
        return _least_squares(sample, rows, structure, noise)
    if settings.earlier:
        return _updated(settings.earlier, project, sample, rows, noise, y)
    noise = noise or (ASSUMED_NOISE * y.scale if few else None)
    learnable = not few and sample.x_low != sample.x_high
    spread = settings.alpha and settings.alpha**-0.5
    if isinstance(settings.prior, GivenPrior):
        prior, spread = given_prior(design, settings.prior.mean, settings.prior.covariance), 1.0
    elif settings.standardize:
        prior = standard_prior(design, structure.shares, y.level, proper=few)
        if not spread and learnable:
            return inference.over_spread(rows, prior, noise).posterior()
        spread = y.scale * (spread or 1.0)
    else:
        prior = textbook_prior(design)
        if not spread:
            size = typical_size(design, prior)
            if learnable:
                mixture = inference.over_spread(
                    rows, prior.scaled(1 / size), noise, inference.WIDE_LOG_RATIOS
                )
                return replace(posterior := mixture.posterior(), spread=posterior.spread / size)
            spread = math.hypot(*y) / size
    if noise:
        return inference.condition(rows, prior, spread, noise)
    return inference.learn_noise(rows, prior, spread, y.scale)


def _updated(
    earlier: Model, project: Project, sample: Sample, rows: Reduced, noise: float | None, y: Scaling
) -> Posterior:
    """The earlier fit's noise stands, and is refined if it was learnt, until the points show another."""
    before = earlier.posterior
    prior, expected = earlier_prior(before.mean, before.root), before.noise
    if earlier.typical_error and project.variables.y_error is not None:
        expected *= sample.typical_error / earlier.typical_error
    learnt, few = math.isfinite(before.dof), sample.count < FEWEST_TO_LEARN
    if noise or (few and not learnt):
        return inference.condition(rows, prior, 1.0, noise or expected)
    pooled = inference.update(rows, prior, expected, before.dof) if learnt else None
    if pooled and few:
        return pooled
    own = inference.learn_noise(rows, prior, 1.0, y.scale)
    if not pooled:
        return own
    credible = own.noise > pooled.noise or sample.count >= FEWEST_FOR_VARYING  # a few may line up by luck
    return own if credible and own.log_evidence > pooled.log_evidence + OTHER_NOISE else pooled


def _least_squares(sample: Sample, rows: Reduced, structure: Structure, noise: float | None) -> Posterior:
    """The coefficients of high powers are small differences of the weights, and need every digit of them."""
    design = structure.design
    posterior = inference.least_squares(rows, flat_prior(design), noise)
    powers = all(isinstance(term.basis, Polynomial) and term.basis.degree > 3 for term in design.terms)
    if powers and sample.small and not structure.noise:
        return inference.refined(posterior, sample.precise_gradient(design, posterior.mean))
    return posterior
