"""Variance components: how the terms of a design share the prior's variance."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from blr_gui.core.arrays import Array
from blr_gui.core.progress import report
from blr_gui.inference.prior import Scaling, standard_prior, whitened_blocks
from blr_gui.inference.rows import triangle
from blr_gui.inference.sample import Reduced
from blr_gui.inference.solver import at_ratio, log_density, log_half_cauchy
from blr_gui.inference.student import StudentT
from blr_gui.model.design import Design
from blr_gui.model.model import Model

ROUNDS = 60
LEAST_ASKED = 3.0  # the log ratio of an effect whose size is asked for
TABLE_POWER = 2.0  # the power of a table's half-Cauchy priors: of many terms, some look nil by luck


class Variances(NamedTuple):
    variances: tuple[float, ...]  # they sum to 1
    effective_sizes: tuple[float, ...]
    log_prior: float  # the mass of the values that they stand for


@dataclass(frozen=True, eq=False)
class SettledFit:
    """At each term's likeliest variance, in the place of a Mixture, for which the design is too large."""

    rows: Reduced
    design: Design
    scaling: Scaling
    components: Variances
    log_ratio: float  # of all the terms' variance to the noise's
    log_likelihood: float  # of the rows past the intercept's
    noise: float
    known_noise: bool

    @property
    def log_evidence(self) -> float:
        flat_intercept = math.sqrt(2 * math.pi) * self.scaling.scale * abs(self.rows.r[0, 0])
        return self.log_likelihood + self.rows.log_volume - math.log(flat_intercept)

    @property
    def effective_size(self) -> float:
        return 1 + sum(self.components.effective_sizes)

    @property
    def prior_sd(self) -> float:
        return self.noise * math.exp(self.log_ratio / 2)

    def weights(self) -> StudentT:
        prior = standard_prior(self.design, self.components.variances, self.scaling)
        return at_ratio(self.rows, prior, self.log_ratio, self.noise if self.known_noise else None)


class RatioPrior(NamedTuple):
    """The prior of each log ratio: a half-Cauchy's on the sds, about this centre and to this power."""

    power: float | Array = 1.0
    centre: float = 0.0

    def step(self, log_ratios: Array, explained: Array, sizes: Array, last: Array) -> tuple[Array, Array]:
        """MacKay's, lengthened where it goes on as the `last` went; and as it was."""
        step = np.log(
            (explained + self.power) / (sizes + 2 * self.power / (1 + np.exp(self.centre - log_ratios)))
        )
        return step * np.where(step * last > 0, 1.8, 1.0), step


class Ridge(NamedTuple):
    """The fit at some ratios of the terms' variances to the noise's."""

    log_ratios: Array
    effective_sizes: Array
    squares: float
    log_determinant: float


def learn_variances(rows: Reduced, design: Design, noise: float | None = None) -> Variances:
    """Their shares alone. Their sum is left to be integrated out."""
    count = len(design.terms)
    if count == 1 or rows.points < 3 or design.size == design.intercept:
        return Variances((1 / count,) * count, (math.nan,) * count, 0.0)
    fit = _fixed_point(rows, design, noise, np.full(count, 2.0), RatioPrior(), tolerance=0.02)
    mass = log_half_cauchy(fit.log_ratios) + np.log(4 * np.pi / np.maximum(fit.effective_sizes, 1)) / 2
    return _shares(fit, float(mass.sum() - mass[np.argmax(fit.log_ratios)]))


def learn_table(
    rows: Reduced, design: Design, scaling: Scaling, noise: float | None, near: Model
) -> SettledFit:
    """It starts from any variances that the `near` model has learnt. The search charges for each term."""
    # Beside a typical point's noise, which for a count or a yes/no is not 1.
    prior = RatioPrior(TABLE_POWER, math.log(rows.points / rows.r[0, 0] ** 2) if noise else 0.0)
    start = np.nan_to_num(np.log(ratios_of(near, design)), nan=prior.centre - 1)
    fit, freedom = (
        _fixed_point(rows, design, noise, start, prior, tolerance=0.1),
        rows.points - 1,
    )
    log_likelihood = log_density(fit.squares, freedom, noise) - fit.log_determinant
    log_ratio, learnt = float(np.logaddexp.reduce(fit.log_ratios)), math.sqrt(fit.squares / freedom)
    return SettledFit(
        rows, design, scaling, _shares(fit, 0.0), log_ratio, log_likelihood, noise or learnt, bool(noise)
    )


def ratios_of(model: Model, design: Design) -> Array:
    """For each of the design's terms, the ratio that the model has settled on, or NaN."""
    ratio = math.nan if model.log_ratio is None else math.exp(model.log_ratio)
    known = dict(zip(model.design.terms, ratio * np.array(model.variances), strict=True))
    return np.array([known.get(term, math.nan) for term in design.terms])


def _shares(fit: Ridge, log_prior: float) -> Variances:
    ratios = np.exp(fit.log_ratios)
    return Variances(tuple((ratios / ratios.sum()).tolist()), tuple(fit.effective_sizes.tolist()), log_prior)


def _fixed_point(
    rows: Reduced, design: Design, noise: float | None, log_ratios: Array, prior: RatioPrior, tolerance: float
) -> Ridge:
    """MacKay's, for the most probable ratios."""
    r, count = rows.r[int(design.intercept) :], len(design.terms)  # the first row is the flat intercept's
    owner = np.repeat(np.arange(count), [term.size for term in design.terms])
    whitened = np.asfortranarray(triangle(np.column_stack([*whitened_blocks(r, design), r[:, -1]])))
    least, last_step = np.array([LEAST_ASKED if b.placed else -20 for b in design.bases]), np.zeros(count)
    for done in range(ROUNDS):
        report(done / ROUNDS)
        weights, determined, squares, log_determinant = _solve(whitened, np.exp(log_ratios / 2)[owner])
        squares, sizes = squares + rows.scatter + rows.rounding, np.bincount(owner, determined, count)
        fit = Ridge(log_ratios, sizes, squares, log_determinant)
        variance = noise**2 if noise else squares / (rows.points - design.intercept)
        explained = np.bincount(owner, weights**2, count) / variance
        step, last_step = prior.step(log_ratios, explained, sizes, last_step)
        log_ratios = np.clip(log_ratios + step, least, 32)
        if np.abs(log_ratios - fit.log_ratios).max() < tolerance:
            break
    return fit


def _solve(whitened: Array, sd: Array) -> tuple[Array, Array, float, float]:
    """Ridge: the weights over their prior sds, how far each is determined, the misfit, and ln |R|."""
    size = len(sd)
    prior = np.eye(size + 1, order="F")
    prior[-1, -1] = 0
    scaled = whitened * np.append(sd, 1)
    r = lapack.dtpqrt(len(scaled), min(16, size), prior, scaled, overwrite_a=True, overwrite_b=True)[0]
    inverse = lapack.dtrtri(r[:size, :size])[0]
    log_determinant = float(np.log(np.abs(r.diagonal()[:size])).sum())
    determined = 1 - np.einsum("ij,ij->i", inverse, inverse)
    return inverse @ r[:size, -1], determined, float(r[-1, -1] ** 2), log_determinant
