"""The parts of a model that the data settle before α and β have a say: shares and the shape of the noise."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.core.design import Design
from blr_gui.core.inference import Mixture, over_spread
from blr_gui.core.noise import NoiseShape, Scatter, fit_noise_shape, outlier_gain, unevenness
from blr_gui.core.posterior import Posterior
from blr_gui.core.prior import standard_prior
from blr_gui.core.sample import Sample
from blr_gui.core.shares import Shares, learn_shares
from blr_gui.core.summary import CELLS, Cells

WORTH_VARYING = 3.0  # nats
FEWEST_FOR_VARYING = 20
EXACT = 1e-6  # noise below this part of y's own spread is not told from none


@dataclass(frozen=True)
class Structure:
    design: Design
    shares: tuple[float, ...]
    noise: NoiseShape | None = None

    @classmethod
    def plain(cls, design: Design) -> "Structure":
        return cls(design, (1 / len(design.terms),) * len(design.terms))


@dataclass(frozen=True, eq=False)
class Trial:
    """A structure fitted under the standard prior with α and β integrated out, so that trials compare."""

    structure: Structure
    mixture: Mixture
    shares: Shares
    noise_cost: float = 0.0

    @property
    def log_evidence(self) -> float:
        return self.mixture.log_evidence - self.shares.cost - self.noise_cost

    @cached_property
    def posterior(self) -> Posterior:
        return self.mixture.posterior()


def attempt(
    sample: Sample,
    design: Design,
    noise: NoiseShape | None = None,
    noise_cost: float = 0.0,
    known_noise: float | None = None,
) -> Trial:
    """A trial of the design, under a noise shape that cost `noise_cost` nats to learn."""
    rows = sample.reduce(design, noise)
    shares = learn_shares(rows, design)
    mixture = over_spread(rows, standard_prior(design, shares.shares, sample.y_mean), known_noise)
    return Trial(Structure(design, shares.shares, noise), mixture, shares, noise_cost)


def with_varying_noise(sample: Sample, constant: Trial, forced: bool) -> Trial:
    """The trial again with noise that varies along x, if that is forced or the evidence calls for it."""
    design = constant.structure.design
    if constant.posterior.noise <= EXACT * sample.y_sd or not sample.y_sd:
        return constant
    if not forced and (sample.count < FEWEST_FOR_VARYING or _unevenness(sample, constant) < 2):
        return constant
    trial, prior = constant, standard_prior(design, constant.structure.shares, sample.y_mean)
    first = _scatter(sample, constant)
    for done in range(3):
        noise, cost = fit_noise_shape(_scatter(sample, trial) if done else first, design.terms[0].domain)
        mixture = over_spread(sample.reduce(design, noise), prior, None)
        before, trial = trial, Trial(replace(trial.structure, noise=noise), mixture, trial.shares, cost)
        if trial.log_evidence - before.log_evidence < (1 if done else 0):
            break
    # One wild point is an outlier to be shown, and no stretch of wider noise to hide it in.
    needed = max(WORTH_VARYING, outlier_gain(first))
    return trial if forced or trial.log_evidence > constant.log_evidence + needed else constant


def serial_correlation(sample: Sample, structure: Structure, posterior: Posterior) -> tuple[float, float]:
    """The correlation of each residual with the next along x, and that in standard errors."""
    design, noise = structure.design, structure.noise
    weights, total = _centred(sample, design, posterior), np.zeros((2, CELLS))
    for system in sample.systems(design):
        residuals = system.residuals(weights)[:, 0] / (noise.in_likelihood(system.site) if noise else 1)
        cell = Cells(design.terms[0].domain).of(system.site)
        total += [np.bincount(cell, residuals, CELLS), np.bincount(cell, minlength=CELLS)]
    if not sample.small:
        residuals = total[0][total[1] > 0] / np.sqrt(total[1][total[1] > 0])
    correlation = float(residuals[1:] @ residuals[:-1] / (residuals @ residuals + 1e-300))
    return correlation, correlation * float(np.sqrt(len(residuals)))


def _centred(sample: Sample, design: Design, posterior: Posterior) -> Array:
    weights = posterior.mean.copy()
    weights[0] -= sample.y_mean * design.intercept
    return weights


def _unevenness(sample: Sample, trial: Trial) -> float:
    """A quick look at the residuals, which spares most fits the search for a shape."""
    scatter = _scatter(sample, trial, leverage=False)
    return unevenness(scatter.points, scatter.squares)


def _scatter(sample: Sample, trial: Trial, leverage: bool = True) -> Scatter:
    design, noise, posterior = trial.structure.design, trial.structure.noise, trial.posterior
    weights, (count, freedom, squares) = _centred(sample, design, posterior), np.zeros((3, CELLS))
    for system in sample.systems(design):
        cell = Cells(design.terms[0].domain).of(system.site)
        count += np.bincount(cell, system.points, CELLS)
        squares += np.bincount(cell, row_norms(system.residuals(weights)) ** 2 + system.scatter, CELLS)
        if leverage:
            spread = row_norms((system.matrix[:, :-1] @ posterior.root).reshape(len(cell), -1))
            spent = (spread / posterior.noise / (noise.in_likelihood(system.site) if noise else 1)) ** 2
            freedom += np.bincount(cell, np.maximum(system.points - spent, 0.05), CELLS)
    return Scatter(count, freedom, squares)
