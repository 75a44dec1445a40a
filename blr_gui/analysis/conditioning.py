"""From a model and the hyperparameters, given or not, to the posterior."""

import math
from dataclasses import replace
from itertools import count

import numpy as np

from blr_gui.analysis.gathering import Data
from blr_gui.analysis.scoping import FEWEST_TO_LEARN
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.inference import solver
from blr_gui.inference.candidate import settled
from blr_gui.inference.equations.fitting import EquationPremises, fit_equation
from blr_gui.inference.prior import (
    ASSUMED_NOISE,
    Prior,
    Scaling,
    earlier_prior,
    flat_prior,
    given_prior,
    standard_prior,
    textbook_prior,
    typical_size,
)
from blr_gui.inference.sample import Reduced, Sample
from blr_gui.inference.student import StudentT
from blr_gui.inference.working import Working, reweighted, working
from blr_gui.model.basis import Domain
from blr_gui.model.model import Model
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.response import Discrete, Number
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import GivenPrior, Project
from blr_gui.search.priors import FEWEST_FOR_NOISE, LOG_PRIORS

SUMMARY_TOLERANCE = 5e-4  # of the noise; it bounds the summary's effect on the mean, in the curve's sigmas
CONVERGED = 1e-4  # sigmas, for the last step of a reweighted fit; many points converge quadratically


def scale_y(project: Project, model: Model, problem: Working) -> Scaling:
    settings, sample = project.settings, problem.sample
    level, scale = problem.scaling if problem.guess is not None else (sample.y_mean, sample.y_sd)
    if sample.count < FEWEST_TO_LEARN and problem.guess is None:
        drawn = settings.frame and not project.variables.log_y and isinstance(model.response, Number)
        anchor = Domain.around(
            *(settings.frame.y if settings.frame and drawn else (sample.y_low, sample.y_high))
        )
        # A canvas should show the whole band.
        level, scale = anchor.middle, anchor.width / (14 if drawn else 6)
    if not (settings.intercept or settings.equation):
        level, scale = 0.0, math.hypot(level, scale)
    return Scaling(level, scale or abs(level) or 1.0)


def build_posterior(
    project: Project, data: Data, model: Model, first_rows: int | None = None, checked: bool = True
) -> Posterior:
    """Given the data or their first rows. The scaling is that of them all.

    Unless `checked`, a summary of many rows is trusted, and so is their last reweighting. That serves for
    the frames of a drag.
    """
    settings, whole = project.settings, data.sample
    sample = (
        whole if first_rows is None else whole.remember("head", first_rows, lambda: whole.head(first_rows))
    )
    start = _start(sample, model, checked)
    scaling = scale_y(project, model, start if sample is whole else working(whole, model))

    quick = model.log_ratio is not None and settings.standardize and not settings.flat

    def solve(problem: Working) -> tuple[Model, Array, tuple[Working, StudentT]]:
        for finer in count():  # until the summary is fine enough, or has given way to the rows
            rows = problem.sample.reduce(model.design, model.noise, finer, quick)
            weights = _weights(project, problem, rows, model, scaling)
            if not np.isfinite(weights.root).all():
                raise InputError("The errors or the noise are too small beside y for floating point.")
            if not checked or _summary_serves(problem.sample, model, weights, finer):
                break
        return model, weights.mean, (problem, weights)

    tolerance = CONVERGED if sample.small else CONVERGED**0.5
    if model.design.equation:
        found = fit_equation(
            start.sample, model, equation_premises(project, start.sample, scaling, not checked)
        )
        problem, model, weights = start, found.model, found.student
    elif checked or sample.small:
        problem, weights = reweighted(sample, start, solve, tolerance)
    else:
        problem, weights = solve(start)[2]
    log_jacobian = problem.log_jacobian + data.log_jacobian(sample)
    weights = replace(weights, log_evidence=weights.log_evidence + log_jacobian)
    extent, y_scale = data.extent, scaling.scale if settings.standardize else 1.0
    if 0 < sample.count < whole.count:
        extent = extent._replace(low=np.array(sample.x_low), high=np.array(sample.x_high))
    error = None if project.variables.y_error is None else problem.sample.typical_error
    if (earlier := settings.earlier) and earlier.count:
        low, high = np.minimum(extent.low, earlier.extent.low), np.maximum(extent.high, earlier.extent.high)
        extent = extent._replace(low=low, high=high) if whole.count else earlier.extent
        if error and earlier.typical_error:  # a typical point is one of both batches
            pooled = error * (earlier.typical_error / error) ** (earlier.seen / (earlier.seen + sample.count))
            weights, error = replace(weights, noise=weights.noise * pooled / error), pooled
    set_aside = sample.count - problem.sample.count
    cadence = (earlier.cadence if earlier and earlier.seen > whole.count else None) or data.cadence
    return Posterior(
        data.x_axes, data.y_axis, model, weights, extent, sample.count, y_scale, error, set_aside, cadence
    )


def posterior_of(
    project: Project, data: Data, model: Model, weights: StudentT, y_scale: float, error: float
) -> Posterior:
    """Of all these data, from weights that were found elsewhere. `error` is that of a typical point."""
    typical = None if project.variables.y_error is None else error
    count, set_aside = data.sample.count, len(model.noise.outliers)
    return Posterior(
        data.x_axes,
        data.y_axis,
        model,
        weights,
        data.extent,
        count,
        y_scale,
        typical,
        set_aside,
        data.cadence,
    )


def equation_premises(project: Project, sample: Sample, y: Scaling, provisional: bool) -> EquationPremises:
    settings = project.settings
    noise = 1.0 if project.known_errors else settings.beta and settings.beta**-0.5 / sample.typical_error
    prior_sd = math.inf if settings.flat else settings.alpha and y.scale * settings.alpha**-0.5
    return EquationPremises(y, noise, prior_sd, provisional)


def _start(sample: Sample, model: Model, checked: bool) -> Working:
    """Reweighting many rows is slow, so it starts from a pilot's fit."""
    if sample.small or not isinstance(model.response, Discrete):
        return working(sample, model)
    key = model if checked else (model.response, model.warps)
    start = sample.remember("start", key, lambda: settled(sample, model, dispersed=False).working, 2)
    return sample.remember("start", (model.response, model.warps), lambda: start, 2)


def _summary_serves(sample: Sample, model: Model, weights: StudentT, finer: int) -> bool:
    curves = np.column_stack([weights.mean, weights.root])
    curves[0] *= not model.design.intercept  # a constant is summarised exactly, however large
    error = sample.summary_error(model.design, model.noise.shape, curves, finer)
    return error <= SUMMARY_TOLERANCE * weights.noise or not error


def _weights(project: Project, problem: Working, rows: Reduced, model: Model, y: Scaling) -> StudentT:
    settings, sample, design = project.settings, problem.sample, model.design
    known = project.known_errors or problem.guess is not None
    noise = sample.typical_error if known else settings.beta and settings.beta**-0.5
    if settings.flat:
        return _least_squares(sample, rows, model, noise)
    if settings.earlier:
        return _updated(settings.earlier, project, sample, rows, noise, y)
    few = sample.count < FEWEST_TO_LEARN or problem.constant
    noise = noise or (ASSUMED_NOISE * y.scale if few else None)
    learnable = not few and sample.x_low != sample.x_high
    prior_sd = settings.alpha and settings.alpha**-0.5
    if isinstance(settings.prior, GivenPrior):
        prior, prior_sd = given_prior(design, settings.prior.mean, settings.prior.covariance), 1.0
    elif settings.standardize:
        if learnable and model.log_ratio is not None:
            return _of_settled(problem, rows, model, y, prior_sd and y.scale * prior_sd, noise)
        prior = standard_prior(design, model.variances, y, proper=few)
        if not prior_sd and learnable:
            return solver.marginalise_ratio(rows, prior, noise).weights()
        prior_sd = y.scale * (prior_sd or 1.0)
    else:
        prior = textbook_prior(design)
        if not prior_sd:
            size = typical_size(design, prior)
            if learnable:
                mixture = solver.marginalise_ratio(
                    rows, prior.scaled(1 / size), noise, solver.WIDE_LOG_RATIOS
                )
                return replace(weights := mixture.weights(), prior_sd=weights.prior_sd / size)
            prior_sd = math.hypot(*y) / size
    if noise:
        return solver.condition(rows, prior, prior_sd, noise)
    return solver.marginalise_noise(rows, prior, prior_sd, y.scale)


def _of_settled(
    problem: Working, rows: Reduced, model: Model, y: Scaling, prior_sd: float | None, noise: float | None
) -> StudentT:
    """The search has settled α beside the noise that it learnt, and another noise leaves α where it is.

    A series or a table has many weights, so its sliders share one decomposition.
    """
    key = model, y, rows.r[:, -1].tobytes()  # the rows may be of a finer summary
    unit = None if problem.guess is None else noise

    def prior() -> Prior:
        return standard_prior(model.design, model.variances, y)

    def settled() -> StudentT:
        assert model.log_ratio is not None
        weights = solver.at_ratio(rows, prior(), model.log_ratio, unit)
        if unit or model.design.level:
            return weights
        # Each of a table's variances was fitted to these points, which then scatter too little.
        return weights.widened(math.sqrt(1 + len(model.design.terms) / rows.points))

    if not prior_sd:
        learnt = problem.sample.remember("settled", key, settled, 1)
        if noise == unit:
            return learnt
        prior_sd = learnt.prior_sd
    spectrum = problem.sample.remember(
        "spectrum", key, lambda: solver.Spectrum(solver.AugmentedQR(rows, prior())), 1
    )
    if noise:
        return solver.at_noise(spectrum, prior_sd, noise)
    return solver.over_noise(spectrum, prior_sd, y.scale, 2 * math.log(prior_sd / y.scale))


def _updated(
    earlier: Posterior, project: Project, sample: Sample, rows: Reduced, noise: float | None, y: Scaling
) -> StudentT:
    """The earlier fit's noise stands, and is refined if it was learnt, until the points show another."""
    before = earlier.weights
    prior, expected = earlier_prior(before.mean, before.root), before.noise
    if earlier.typical_error and project.variables.y_error is not None:
        expected *= sample.typical_error / earlier.typical_error
    learnt, few = math.isfinite(before.dof), sample.count < FEWEST_TO_LEARN
    if noise or (few and not learnt):
        return solver.condition(rows, prior, 1.0, noise or expected)
    pooled = solver.update(rows, prior, expected, before.dof) if learnt else None
    if pooled and few:
        return pooled
    own = solver.marginalise_noise(rows, prior, 1.0, y.scale)
    if not pooled:
        return own
    credible = own.noise > pooled.noise or sample.count >= FEWEST_FOR_NOISE  # a few may line up by luck
    likelier = own.log_evidence + LOG_PRIORS["another batch's own noise"] > pooled.log_evidence
    return own if credible and likelier else pooled


def _least_squares(sample: Sample, rows: Reduced, model: Model, noise: float | None) -> StudentT:
    """The coefficients of high powers are small differences of the weights, and need every digit of them."""
    design = model.design
    weights = solver.least_squares(rows, flat_prior(design), noise)
    powers = all(isinstance(basis, Polynomial) and basis.degree > 3 for basis in design.bases)
    if powers and sample.small and not (model.noise.shape or model.noise.correlation):
        return solver.refined(weights, sample.precise_gradient(design, weights.mean))
    return weights
