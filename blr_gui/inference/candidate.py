"""A model fitted under the standard prior, with α and β integrated out, so that models compare."""

from dataclasses import dataclass, replace

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.inference.equations.fitting import EquationFit, EquationPremises, fit_equation
from blr_gui.inference.prior import standard_prior
from blr_gui.inference.sample import Sample
from blr_gui.inference.series import learn_series
from blr_gui.inference.sites import Sites
from blr_gui.inference.solver import Mixture, marginalise_ratio
from blr_gui.inference.student import StudentT
from blr_gui.inference.variances import SettledFit, Variances, learn_table, learn_variances
from blr_gui.inference.varying import weigh
from blr_gui.inference.working import Working, curve_at, restarted, reweighted, working
from blr_gui.model.model import Model
from blr_gui.model.response import Count, Discrete

EXACT = 1e-6  # noise below this part of y's own spread is not told from none


@dataclass(frozen=True, eq=False)
class Candidate:
    model: Model
    working: Working
    mixture: Mixture | SettledFit | EquationFit
    components: Variances

    @property
    def log_evidence(self) -> float:
        return self.mixture.log_evidence + self.working.log_jacobian

    @cached_property
    def weights(self) -> StudentT:
        return self.mixture.weights()

    @property
    def exact(self) -> bool:
        sample = self.working.sample
        return self.working.guess is None and (not sample.y_sd or self.mixture.noise <= EXACT * sample.y_sd)

    @cached_property
    def sites(self) -> Sites:
        """Along the first predictor, with each mean residual in place of y."""
        return residual_sites(self.working.sample, self.model, self.weights)


def fit_candidate(
    problem: Working, model: Model, noise: float | None = None, near: Model | None = None
) -> Candidate:
    """Its variance components are learnt, from those of any model `near` it; and the noise, unless given."""
    design, noise = model.design, noise if problem.guess is None else 1.0
    if design.equation:
        premises = EquationPremises(
            problem.scaling, noise and noise / problem.sample.typical_error, rough=True
        )
        found = fit_equation(problem.sample, model, premises)
        return Candidate(found.model, problem, found, Variances((1.0,), (found.effective_size,), 0.0))
    rows = problem.sample.reduce(design, model.noise, quick=design.intercept)
    if (design.level or (design.predictors > 1 and design.intercept)) and len(rows.r) > 2:
        learn = learn_series if design.level else learn_table
        fit = learn(rows, design, problem.scaling, noise, near or model)
        model = replace(model, variances=fit.components.variances, log_ratio=fit.log_ratio)
        return Candidate(model, problem, fit, fit.components)
    components = learn_variances(rows, model.design, None if problem.guess is None else 1.0)
    model = replace(model, variances=components.variances, log_ratio=None)
    mixture = marginalise_ratio(rows, standard_prior(model.design, model.variances, problem.scaling), noise)
    return Candidate(model, problem, mixture, components)


def settled(sample: Sample, model: Model, start: Working | None = None, dispersed: bool = True) -> Candidate:
    """With a discrete y reweighted until it agrees with the fit; if `dispersed`, a count's dispersion too."""
    if not start and isinstance(model.response, Discrete) and not sample.small:
        pilot = settled(sample.pilot, model, dispersed=dispersed)
        model, start = pilot.model, restarted(sample, pilot.model, pilot.weights.mean)

    def solve(problem: Working) -> tuple[Model, Array, Candidate]:
        nonlocal model
        candidate = fit_candidate(problem, model)
        model, mean = candidate.model, candidate.weights.mean
        if dispersed:
            model = with_dispersion(
                sample.pilot, model, mean, candidate.mixture.effective_size / sample.count
            )
        return model, mean, candidate

    return reweighted(sample, start or working(sample, model), solve, tolerance=0.05)


def with_dispersion(sample: Sample, model: Model, weights: Array, determined: float) -> Model:
    """A count's, by weighted moments; none where Poisson's scatter is within two errors.

    `determined` is the fit's effective size over its number of points.
    """
    if not isinstance(count := model.response, Count):
        return model
    mean, dispersion = count.mean(np.concatenate([*curve_at(sample, model, weights)])), count.dispersion
    excess = (sample.whole.y - mean) ** 2 / max(1 - determined, 0.1) - mean
    if excess.sum() <= 2 * np.sqrt(2 * mean @ mean):
        return replace(model, response=replace(count, dispersion=0.0))
    for _ in range(8):
        weight = (1 + dispersion * mean) ** -2
        dispersion = max(float(weight @ excess / (weight @ mean**2)), dispersion / 4)
    return replace(model, response=replace(count, dispersion=dispersion))


def centred(sample: Sample, model: Model, weights: StudentT) -> Array:
    """The mean weights, as they apply to the sample's rows, whose y is measured from its mean."""
    mean = weights.mean.copy()
    mean[0] -= sample.y_mean * model.design.intercept
    return mean


def residual_sites(sample: Sample, model: Model, weights: StudentT) -> Sites:
    sites = Sites(sample.site_cells(model.design))
    for system in sample.systems(model.design):
        sites.absorb(weigh(system, model.noise.shape))
    features = sites.rows[:, :-1]
    sites.rows = np.column_stack([features, sites.rows[:, -1] - features @ centred(sample, model, weights)])
    return sites


def serial_correlation(sites: Sites) -> tuple[float, float]:
    """The correlation of each residual with the next along x, and that in standard errors."""
    residuals = sites.rows[:, -1]
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals + 1e-300))
    return correlation, correlation * float(np.sqrt(len(residuals)))
