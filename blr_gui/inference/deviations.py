"""How far groups stray from the typical one: in their curves, and in their noise."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.special import gammaln, logsumexp

from blr_gui.core.arrays import Array
from blr_gui.core.progress import report
from blr_gui.inference.hierarchy import GroupTriangles, Hierarchy
from blr_gui.inference.prior import unit_penalty
from blr_gui.inference.student import StudentT
from blr_gui.inference.variances import LEAST_ASKED, RatioPrior
from blr_gui.model.design import Design

ROUNDS = 40
MOST_READ = 200  # groups, which show how all differ
LARGEST = 1e12  # of a deviation's variance over that of a group's mean; beyond it rounding hides the noise
POWER = 0.25  # of each deviation's half-Cauchy prior: they are several, and overlap
NOISE_DOFS = 2.0 ** np.arange(0, 8)[:, None]  # that are tried, for how alike the groups' noise is
UNEQUAL_NOISE = -2.0  # its log prior
REACHES = 3.0 ** np.arange(16)  # that are tried for a group's D, over the usual
ODD = 0.3  # the prior share of groups whose reach is above 1


class Deviations:
    """The ways in which a group may differ: in level, and in each term, freely or but for one end of x.

    So curves may be parallel, cross, fan out from a common start, or close in on a common end.
    """

    def __init__(self, design: Design) -> None:
        roots = [np.linalg.inv(unit_penalty(term, design.intercept)[0]) for term in design.terms]
        self.to_weights = block_diag(np.eye(int(design.intercept)), *roots)  # from whitened weights
        every = np.eye(design.size)
        self.terms = np.array([every[:, block].sum(axis=1) for _, block in design.blocks()])
        ways = [every[:, :1]] * design.intercept + [every[:, block] for _, block in design.blocks()]
        for (term, block), root in zip(design.blocks(), roots, strict=True):
            if design.intercept and not (design.tabular or term.basis.local or term.basis.seasonal):
                ends = term.basis.values(np.array([term.domain.low, term.domain.high]), term.domain).T @ root
                ways += [every[:, block] - np.outer(every[0], end) for end in ends]
        self.covariances = np.array([way @ way.T for way in ways])
        self.least = np.full(len(self.terms) + len(ways), -20.0)
        self.least[: len(self.terms)][[basis.placed for basis in design.bases]] = LEAST_ASKED

    def covariance(self, log_ratios: Array) -> Array:
        """D, for whitened weights. The ratios are the typical group's terms', and then those of the ways."""
        return np.tensordot(np.exp(log_ratios[len(self.terms) :]), self.covariances, 1)

    def root(self, log_ratios: Array) -> Array:
        variances, directions = np.linalg.eigh(self.covariance(log_ratios))
        return np.asarray(self.to_weights @ (directions * np.sqrt(np.maximum(variances, 0))))


def learn_ratios(
    triangles: GroupTriangles, ways: Deviations, noise: float | None, start: Array | None
) -> Array:
    """The most probable, by MacKay's fixed point, with all the weights integrated out."""
    read = np.random.default_rng(0).permutation(len(triangles.r))[:MOST_READ]
    r, points = triangles.r[read], triangles.points[read]
    r = np.concatenate([r[:, :, :-1] @ ways.to_weights, r[:, :, -1:]], axis=2)
    x, terms, free = r[:, :, :-1], len(ways.terms), 1 - ways.terms.sum(axis=0)
    freedom = max(points.sum() - free.sum(), 1)
    most = math.log(LARGEST / (np.square(x).sum(axis=(1, 2)).max() + 1))
    prior = RatioPrior(np.where(np.arange(len(ways.least)) < terms, 1.0, POWER))
    log_ratios, last = np.zeros(len(ways.least)) if start is None else np.minimum(start, most), 0 * ways.least
    for done in range(ROUNDS):
        report(done / ROUNDS)
        ratios = np.exp(log_ratios)
        errors = x @ ways.covariance(log_ratios) @ x.swapaxes(1, 2) + np.eye(r.shape[1])
        white = np.linalg.solve(np.linalg.cholesky(errors), r)
        products, precision = white[:, :, :-1].swapaxes(1, 2) @ white, 1 / ratios[:terms] @ ways.terms
        information, total = products[:, :, :-1], products.sum(axis=0)
        covariance = np.linalg.inv(total[:, :-1] + np.diag(precision + 1e-12 * free))
        mean = covariance @ total[:, -1]
        squares = np.square(white[:, :, -1] - white[:, :, :-1] @ mean).sum() + precision @ mean**2
        pulls = products[:, :, -1] - information @ mean
        seen = total[:, :-1] - (information @ covariance @ information).sum(axis=0)
        own = [ratios[terms:] * np.tensordot(ways.covariances, each) for each in (pulls.T @ pulls, seen)]
        variance = noise**2 if noise else squares / freedom + 1e-300
        explained = np.r_[ways.terms @ (precision * mean**2), own[0]] / variance
        sizes = np.maximum(np.r_[ways.terms @ (1 - precision * covariance.diagonal()), own[1]], 0)
        step, last = prior.step(log_ratios, explained, sizes, last)
        before, log_ratios = log_ratios, np.clip(log_ratios + step, ways.least, most)
        if np.abs(log_ratios - before).max() < 0.1:
            break
    return log_ratios


class Reaches(NamedTuple):
    factors: Array  # of each group's D
    log_prior: float = 0.0  # what the evidence at these very values overstates


def learn_reaches(hierarchy: Hierarchy, typical: StudentT, trust: float) -> Reaches:
    """Normal deviations would pull an odd group into line, so theirs have heavy tails.

    `trust` is the points' worth that a group puts in the usual noise, which is the other way to stray.
    """

    def log_likelihood(squares: Array, log_determinant: Array) -> Array:
        misfit = np.log1p(squares / typical.noise**2 / trust)
        return np.asarray(-(log_determinant + (trust + hierarchy.points) * misfit) / 2)

    tail = REACHES[1:] ** -0.5
    log_mass = np.array([log_likelihood(*hierarchy.misfits(typical, reach)) for reach in REACHES])
    log_mass += np.log(np.r_[1 - ODD, ODD * tail / tail.sum()])[:, None]
    evidence = logsumexp(log_mass, axis=0)
    factors = np.exp(np.log(REACHES) @ np.exp(log_mass - evidence))
    at_these = log_likelihood(*hierarchy.reaching(factors).misfits(typical, 1.0))
    return Reaches(factors, float(np.sum(evidence - at_these)))


class NoiseScales(NamedTuple):
    sd: Array  # each group's, over the usual
    dof: float = math.inf  # the points' worth of trust that each puts in the usual
    log_prior: float = 0.0  # what the evidence at these very values overstates


def learn_noise_scales(squares: Array, freedom: Array) -> NoiseScales:
    """The groups' variances share a scaled inverse χ² prior, as in Smyth's moderated t (2004)."""
    alike, told = NoiseScales(np.ones(len(squares))), freedom > 0.5
    if told.sum() < 2 or not squares[told].any():
        return alike
    squares = squares * freedom.sum() / squares.sum()
    logs = np.log(squares[told] / freedom[told] + 1e-12) + 1 / np.maximum(freedom[told], 1)
    usual = math.exp(np.average(logs, weights=np.minimum(freedom[told], 8)))
    prior, half = NOISE_DOFS / 2, freedom / 2
    fits = gammaln(prior + half) - gammaln(prior) + prior * np.log(prior * usual)
    evidence = np.sum(fits - (prior + half) * np.log(prior * usual + squares / 2), axis=1) + UNEQUAL_NOISE
    if evidence.max() < -half.sum():
        return alike
    dof = float(NOISE_DOFS[evidence.argmax(), 0])
    variances = (dof * usual + squares) / (dof + freedom)
    overstated = -np.sum(half * np.log(variances) + squares / variances / 2) - evidence.max()
    return NoiseScales(np.sqrt(variances / np.exp(np.log(variances).mean())), dof, -float(overstated))
