"""Priors on a design's weights."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, solve_triangular

from blr_gui.core.arrays import EPSILON, Array
from blr_gui.core.errors import InputError
from blr_gui.model.design import Design, Term
from blr_gui.model.wandering import Level

ASSUMED_NOISE = 0.2  # of y's scale, where too few points leave it unknown
SMALL_TERM = 30  # weights
EXACTLY = 1e-100  # the sd of a weight that is known
SPREAD_OUT = np.arange(256)[:, None] * (np.sqrt(5) - 1) / 2 % 1  # fills [0, 1] in step with no period


class Scaling(NamedTuple):
    """The level and the spread of y that a standardized prior is stated in."""

    level: float
    scale: float


class Prior(NamedTuple):
    """root (w − mean) ~ N(0, prior_sd² I), for a prior sd that is given or learnt.

    The root has a row for each direction that the prior speaks of, and is flat in the others.
    """

    root: Array
    mean: Array
    log_determinant: float

    @property
    def flat(self) -> int:
        return len(self.mean) - len(self.root)

    def scaled(self, prior_sd: float) -> "Prior":
        return Prior(
            self.root / prior_sd, self.mean, self.log_determinant - len(self.root) * np.log(prior_sd)
        )


def unit_penalty(term: Term, centred: bool) -> tuple[Array, float]:
    """The term's penalty, scaled to give prior curves of unit mean variance, and its log determinant."""
    return (_of_small_term if term.size <= SMALL_TERM else _of_large_term)(term, centred)


def _unit_penalty(term: Term, centred: bool) -> tuple[Array, float]:
    if term.by:
        (first, a), (second, b) = (unit_penalty(factor, centred) for factor in term.factors)
        return np.kron(first, second), len(second) * a + len(first) * b
    penalty = term.basis.penalty()
    if term.basis.local or not term.main:  # its prior is on its height, however little of the domain it takes
        return penalty, _log_determinant(penalty)
    if isinstance(term.basis, Level):  # its heights see to that, and its penalty is triangular
        return penalty, float(np.log(penalty.diagonal()).sum())
    values = term.basis.values(term.domain.low + term.domain.width * SPREAD_OUT[:, 0], term.domain)
    curves = _whitened((values - centred * values.mean(axis=1, keepdims=True)).T, penalty)
    penalty = penalty * max(np.sqrt(np.sum(curves**2) / len(SPREAD_OUT)), 1e-12)
    if centred and term.basis.spans_constant:  # the level is the intercept's, or it would blur every weight
        penalty += 1e4 * penalty.mean(axis=1, keepdims=True)
    return penalty, _log_determinant(penalty)


# A wide table has hundreds of small terms. As many large ones would hold on to gigabytes.
_of_small_term, _of_large_term = lru_cache(512)(_unit_penalty), lru_cache(48)(_unit_penalty)


def _log_determinant(matrix: Array) -> float:
    """Of its size. Unlike slogdet and lu_factor, LAPACK's own LU leaves the interpreter free meanwhile."""
    return float(np.log(np.abs(lapack.dgetrf(matrix)[0].diagonal())).sum()) if matrix.size else 0.0


def whitened_values(term: Term, x: Array) -> Array:
    """(n, size): the term's functions, for weights whose unit penalty is the identity."""
    return _whitened(term.values(x).T, unit_penalty(term, True)[0])


def whitened_blocks(r: Array, design: Design) -> list[Array]:
    """Each term's columns of these rows, for weights whose unit penalty is the identity."""
    return [
        _whitened(r[:, block], unit_penalty(term, design.intercept)[0]) for term, block in design.blocks()
    ]


def _whitened(columns: Array, penalty: Array) -> Array:
    diagonal = np.count_nonzero(penalty) == np.count_nonzero(penalty.diagonal())
    return np.asarray(columns / penalty.diagonal() if diagonal else columns @ np.linalg.inv(penalty))


def standard_prior(design: Design, variances: Sequence[float], y: Scaling, proper: bool = False) -> Prior:
    """The terms' variances sum to 1. Unless `proper`, the intercept is flat.

    A flat prior has no height of its own. That of a normal as wide as y makes the evidence a density of all
    the points, so that fits on different scales of y compare, whatever its units.
    """
    root, mean, log_determinant = np.eye(design.size), np.zeros(design.size), 0.0
    for (term, block), variance in zip(design.blocks(), variances, strict=True):
        penalty, log_size = unit_penalty(term, design.intercept)
        root[block, block] = penalty / np.sqrt(variance)
        log_determinant += log_size - term.size * np.log(variance) / 2
    mean[0], flat = y.level * design.intercept, int(design.intercept and not proper)
    return Prior(root[flat:], mean, log_determinant - flat * np.log(np.sqrt(2 * np.pi) * y.scale))


def textbook_prior(design: Design) -> Prior:
    """N(0, I) on the coefficients that users see, such as those of raw powers of x."""
    change = _usable(design.to_user())
    return Prior(change, np.zeros(design.size), float(np.log(np.abs(change.diagonal())).sum()))


def typical_size(design: Design, prior: Prior) -> float:
    """The root mean square, over the domain, of curves from a textbook prior."""
    domains = {term.column: term.domain for term in design.terms}
    x = np.hstack([domains[c].low + domains[c].width * SPREAD_OUT for c in range(len(domains))])
    curves = solve_triangular(prior.root, design.matrix(x).T, trans="T")
    largest = np.abs(curves).max()
    return float(largest * np.sqrt(np.sum((curves / largest) ** 2) / len(x)))


def flat_prior(design: Design) -> Prior:
    """Least squares. Where a term repeats the constant, its first weight is held at 0, as R does."""
    firsts = [block.start + k for term, block in design.blocks() for k in _firsts(term)]
    pinned = firsts if design.intercept else firsts[1:]
    return Prior(np.eye(design.size)[pinned] / EXACTLY, np.zeros(design.size), np.nan)


def _firsts(term: Term) -> list[int]:
    """Its weights that belong to the first function of a factor that repeats the constant."""
    places = np.indices([factor.size for factor in term.factors]).reshape(len(term.factors), -1)
    repeats = [factor.basis.spans_constant for factor in term.factors]
    return np.flatnonzero((places[repeats] == 0).any(axis=0)).tolist()


def given_prior(design: Design, mean: Array, covariance: Array) -> Prior:
    """N(mean, covariance) on the coefficients that users see."""
    size = design.size
    if mean.shape != (size,) or covariance.shape != (size, size):
        raise InputError(
            f"The model has {size} weights, so the prior needs {size} means and a {size}×{size} covariance."
        )
    if not (np.isfinite(mean).all() and np.isfinite(covariance).all()) or (covariance.diagonal() < 0).any():
        raise InputError("The prior's mean and covariance must be finite, with no negative variance.")
    sd = np.maximum(np.sqrt(covariance.diagonal()), EXACTLY)
    correlation = covariance / sd / sd[:, None]
    np.fill_diagonal(correlation, 1)
    variances = np.linalg.eigvalsh(correlation)
    if variances[0] < -1e-8 or np.abs(correlation - correlation.T).max() > 1e-8:
        raise InputError("The prior's covariance must be symmetric and positive semi-definite.")
    floor = size * max(-variances[0], EPSILON) * (variances[0] < size * EPSILON)  # for a singular one
    whiten = solve_triangular(
        np.linalg.cholesky(correlation + floor * np.eye(size)), np.diag(1 / sd), lower=True
    )
    raw = textbook_prior(design)
    log_determinant = raw.log_determinant + float(np.log(whiten.diagonal()).sum())
    return Prior(whiten @ raw.root, solve_triangular(raw.root, mean), log_determinant)


def earlier_prior(mean: Array, root: Array) -> Prior:
    """An earlier posterior, from its mean and the lower triangular root of its covariance."""
    sd = np.maximum(root.diagonal(), EXACTLY)
    inverse = solve_triangular(np.tril(root, -1) + np.diag(sd), np.eye(len(mean)), lower=True)
    return Prior(inverse, mean, float(-np.log(sd).sum()))


def _usable(change: Array) -> Array:
    sizes = np.abs(change.diagonal())
    if not (np.isfinite(change).all() and sizes.min() > 1e-150 and sizes.max() < 1e150):
        raise InputError(
            "Raw powers of x this high are beyond floating point: lower the degree, or standardize."
        )
    return change
