"""The parts of a model that the data settle before α and β have a say: shares and the shape of the noise."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.inference.cells import CELLS, Cells
from blr_gui.inference.noise import NoiseShape, Scatter, fit_noise_shape, outlier_gain, unevenness
from blr_gui.inference.prior import standard_prior
from blr_gui.inference.sample import Sample
from blr_gui.inference.solver import Mixture, marginalise_ratio
from blr_gui.inference.student import StudentT
from blr_gui.inference.variances import Variances, learn_variances
from blr_gui.model.design import Design

WORTH_VARYING = 3.0  # nats
FEWEST_FOR_VARYING = 20
EXACT = 1e-6  # noise below this part of y's own spread is not told from none


@dataclass(frozen=True)
class Model:
    design: Design
    variances: tuple[float, ...]
    noise: NoiseShape | None = None

    @classmethod
    def plain(cls, design: Design) -> "Model":
        return cls(design, (1 / len(design.terms),) * len(design.terms))


@dataclass(frozen=True, eq=False)
class Candidate:
    """A structure fitted under the standard prior with α and β integrated out, so that trials compare."""

    model: Model
    mixture: Mixture
    variances: Variances
    noise_cost: float = 0.0

    @property
    def log_evidence(self) -> float:
        return self.mixture.log_evidence - self.variances.cost - self.noise_cost

    @cached_property
    def weights(self) -> StudentT:
        return self.mixture.weights()


def fit_candidate(
    sample: Sample,
    design: Design,
    noise: NoiseShape | None = None,
    noise_cost: float = 0.0,
    known_noise: float | None = None,
) -> Candidate:
    """A trial of the design, under a noise shape that cost `noise_cost` nats to learn."""
    rows = sample.reduce(design, noise)
    variances = learn_variances(rows, design)
    mixture = marginalise_ratio(rows, standard_prior(design, variances.variances, sample.y_mean), known_noise)
    return Candidate(Model(design, variances.variances, noise), mixture, variances, noise_cost)


def with_varying_noise(sample: Sample, constant: Candidate, forced: bool) -> Candidate:
    """The trial again with noise that varies along x, if that is forced or the evidence calls for it."""
    design = constant.model.design
    if constant.weights.noise <= EXACT * sample.y_sd or not sample.y_sd:
        return constant
    if not forced and (sample.count < FEWEST_FOR_VARYING or _unevenness(sample, constant) < 2):
        return constant
    candidate, prior = constant, standard_prior(design, constant.model.variances, sample.y_mean)
    first = _scatter(sample, constant)
    for done in range(3):
        noise, cost = fit_noise_shape(_scatter(sample, candidate) if done else first, design.terms[0].domain)
        mixture = marginalise_ratio(sample.reduce(design, noise), prior, None)
        before, candidate = (
            candidate,
            Candidate(replace(candidate.model, noise=noise), mixture, candidate.variances, cost),
        )
        if candidate.log_evidence - before.log_evidence < (1 if done else 0):
            break
    # One wild point is an outlier to be shown, and no stretch of wider noise to hide it in.
    needed = max(WORTH_VARYING, outlier_gain(first))
    return candidate if forced or candidate.log_evidence > constant.log_evidence + needed else constant


def serial_correlation(sample: Sample, model: Model, weights: StudentT) -> tuple[float, float]:
    """The correlation of each residual with the next along x, and that in standard errors."""
    design, noise = model.design, model.noise
    mean, total = _centred(sample, design, weights), np.zeros((2, CELLS))
    for system in sample.systems(design):
        residuals = system.residuals(mean)[:, 0] / (noise.in_likelihood(system.site) if noise else 1)
        cell = Cells(design.terms[0].domain).of(system.site)
        total += [np.bincount(cell, residuals, CELLS), np.bincount(cell, minlength=CELLS)]
    if not sample.small:
        residuals = total[0][total[1] > 0] / np.sqrt(total[1][total[1] > 0])
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals + 1e-300))
    return correlation, correlation * float(np.sqrt(len(residuals)))


def _centred(sample: Sample, design: Design, weights: StudentT) -> Array:
    mean = weights.mean.copy()
    mean[0] -= sample.y_mean * design.intercept
    return mean


def _unevenness(sample: Sample, candidate: Candidate) -> float:
    """A quick look at the residuals, which spares most fits the search for a shape."""
    scatter = _scatter(sample, candidate, leverage=False)
    return unevenness(scatter.points, scatter.squares)


def _scatter(sample: Sample, candidate: Candidate, leverage: bool = True) -> Scatter:
    design, noise, weights = candidate.model.design, candidate.model.noise, candidate.weights
    mean, (count, freedom, squares) = _centred(sample, design, weights), np.zeros((3, CELLS))
    for system in sample.systems(design):
        cell = Cells(design.terms[0].domain).of(system.site)
        count += np.bincount(cell, system.points, CELLS)
        squares += np.bincount(cell, row_norms(system.residuals(mean)) ** 2 + system.scatter, CELLS)
        if leverage:
            prior_sd = row_norms((system.matrix[:, :-1] @ weights.root).reshape(len(cell), -1))
            spent = (prior_sd / weights.noise / (noise.in_likelihood(system.site) if noise else 1)) ** 2
            freedom += np.bincount(cell, np.maximum(system.points - spent, 0.05), CELLS)
    return Scatter(count, freedom, squares)
