"""From reduced rows and a prior to the posterior, with whatever is not given integrated out.

The precision matrix is never formed. One pivoted QR of the rows stacked on the prior's root solves the
problem at a reference ratio of prior to noise variance; one SVD of its Q then serves every other ratio.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, lu

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.inference.prior import Prior
from blr_gui.inference.rows import triangle
from blr_gui.inference.sample import Reduced
from blr_gui.inference.student import StudentT

LOG_RATIOS = np.arange(-10, 32.1, 0.5)  # of prior variance to noise variance
WIDE_LOG_RATIOS = np.arange(-10, 64.1, 0.5)  # where the data did not set the prior's scale
NOISELESS = 24.0  # exact data have no most probable ratio, and are fitted this far beyond the grid
COLUMNS_AT_ONCE = 256  # SciPy holds the interpreter lock while it solves a triangular system


class AugmentedQR:
    """The pivoted QR of the data's rows on the prior's, sorted by size so that neither drowns the other."""

    def __init__(self, rows: Reduced, prior: Prior) -> None:
        self.rows, self.prior = rows, prior
        self.target = _target(rows, prior)
        qr = np.concatenate([rows.r[:, :-1], prior.root])
        size = qr.shape[1]
        if len(qr) < size:
            raise _undetermined(size)
        order = np.argsort(-np.abs(qr).max(axis=1), kind="stable")
        factored, self.pivots, reflectors, *_ = lapack.dgeqp3(qr[order], lwork=34 * (size + 1))
        if len(rows.r) < size and abs(factored[size - 1, size - 1]) < 1e-12 * abs(factored[0, 0]):
            # Order the rows by LU's pivots: sorting by size fails when there are fewer points than weights.
            order = np.argsort(lu(qr[:, self.pivots - 1], p_indices=True)[0])
            factored, self.pivots, reflectors, *_ = lapack.dgeqp3(qr[order], lwork=34 * (size + 1))
        q = np.empty_like(qr)
        q[order] = lapack.dorgqr(factored, reflectors, lwork=32 * size)[0]
        self.r, self.q_data, self.q_prior = factored[:size], q[: len(rows.r)], q[len(rows.r) :]
        self.pivot_sizes = np.abs(self.r.diagonal())
        self.freedom = rows.points - prior.flat

    @property
    def log_volume(self) -> float:
        return self.prior.log_determinant + self.rows.log_volume - float(np.log(self.pivot_sizes).sum())

    def solve(self) -> tuple[Array, float]:
        """At the reference ratio: the best coordinates, and the sum of squares that is left."""
        best = self.q_data.T @ self.target
        left = np.sum((self.target - self.q_data @ best) ** 2) + np.sum((self.q_prior @ best) ** 2)
        return best, float(left) + self.rows.scatter

    def unpivoted(self, columns: Array) -> Array:
        """From Q's coordinates to those of the weights."""
        weights = np.empty_like(columns)
        for start in range(0, columns.shape[1], COLUMNS_AT_ONCE):
            part = slice(start, start + COLUMNS_AT_ONCE)
            weights[self.pivots - 1, part] = lapack.dtrtrs(self.r, columns[:, part])[0]
        return weights

    def weights(self, best: Array, noise: float) -> tuple[Array, Array]:
        """The mean and triangular root of the weights, at the reference ratio."""
        both = self.unpivoted(np.column_stack([best, noise * np.eye(len(best))]))
        return self.prior.mean + both[:, 0], lower_root(both[:, 1:])


def lower_root(root: Array) -> Array:
    """The lower triangular root of the same covariance."""
    lower = triangle(root.T).T
    return np.asarray(lower * np.copysign(1, lower.diagonal()))


class Nodes(NamedTuple):
    """The fit at each of a grid of log ratios."""

    log_ratio: Array
    precision: Array  # (nodes, directions), in units of the noise's
    variance: Array  # of the noise
    log_mass: Array
    dof: float


class Spectrum:
    """Directions in which the data's precision and the prior's are both diagonal (a generalised SVD)."""

    def __init__(self, qr: AugmentedQR) -> None:
        self.qr = qr
        left, cosines, right = np.linalg.svd(qr.q_data)
        self.directions, target, seen = right.T, left.T @ qr.target, len(cosines)
        self.cosines, self.target = np.zeros((2, len(right)))
        self.cosines[:seen], self.target[:seen] = cosines, target[:seen]
        self.squared_sines = np.square(qr.q_prior @ self.directions).sum(axis=0)
        self.unexplained = qr.rows.scatter + float(target[seen:] @ target[seen:])

    @cached_property
    def curves(self) -> Array:
        """The weights of each direction."""
        return self.qr.unpivoted(self.directions)

    @property
    def exact(self) -> bool:
        """Whether a curve passes through every point, though there are more points than weights."""
        spare = self.qr.rows.points > len(self.directions)
        return spare and self.unexplained < 1e-20 * float(self.target @ self.target)

    def nodes(self, log_ratio: Array, variance: Array | None, log_prior: Array) -> Nodes:
        """With no `variance` for the noise, it is integrated out under p(σ²) ∝ 1/σ²."""
        qr, half = self.qr, self.qr.freedom / 2
        penalty = np.exp(-log_ratio)[:, None] * self.squared_sines
        precision = self.cosines**2 + penalty
        squares = (penalty / precision) @ self.target**2 + self.unexplained + qr.rows.rounding
        volume = qr.log_volume - (len(qr.prior.root) * log_ratio + np.log(precision).sum(axis=1)) / 2
        dof = qr.freedom if variance is None else math.inf
        if variance is None:
            variance, fit = squares / qr.freedom, math.lgamma(half) - half * np.log(np.pi * squares)
        else:
            fit = -half * np.log(2 * np.pi * variance) - squares / (2 * variance)
        return Nodes(log_ratio, precision, variance, volume + fit + log_prior, dof)


class Mixture:
    """The fits along a grid of ratios, weighted by their evidence."""

    def __init__(self, spectrum: Spectrum, nodes: Nodes) -> None:
        peak = nodes.log_mass.max()
        mass = np.exp(nodes.log_mass - peak)
        self.spectrum, self.nodes, self.mass = spectrum, nodes, mass / mass.sum()
        step = nodes.log_ratio[1] - nodes.log_ratio[0] if len(mass) > 1 else 1
        self.log_evidence = float(peak + math.log(mass.sum() * step))

    @cached_property
    def effective_size(self) -> float:
        return float(self.mass @ (1 / self.nodes.precision) @ self.spectrum.cosines**2)

    @property
    def noise(self) -> float:
        return math.sqrt(self.mass @ self.nodes.variance)

    @property
    def prior_sd(self) -> float:
        return self.noise * math.exp(self.mass @ self.nodes.log_ratio / 2)

    def weights(self, prior_sd: float | None = None) -> StudentT:
        """One Student-t: the mean of the means, and the mean of the scales plus the spread of the means.

        With a given `prior_sd` the grid runs over the noise, and the Student-t stands for that mixture.
        """
        spectrum, precision, variance = self.spectrum, self.nodes.precision, self.nodes.variance
        dof = self.nodes.dof
        if prior_sd is not None:
            variance, dof = 1 / (self.mass @ (1 / variance)), spectrum.qr.rows.points - 1
        means = spectrum.cosines * spectrum.target / precision
        mean, weighted = self.mass @ means, self.mass * variance
        within, counts = spectrum.curves * np.sqrt(weighted @ (1 / precision)), self.mass > 1e-30
        between = spectrum.curves @ ((means - mean).T * np.sqrt(self.mass))[:, counts]
        mean = spectrum.qr.prior.mean + spectrum.qr.unpivoted((spectrum.directions @ mean)[:, None])[:, 0]
        root = lower_root(np.hstack([within, between]))
        noise = math.sqrt(weighted.sum())
        prior_sd = prior_sd or self.prior_sd
        return StudentT(mean, root, dof, noise, prior_sd, self.log_evidence, self.effective_size)


def marginalise_ratio(rows: Reduced, prior: Prior, noise: float | None, grid: Array = LOG_RATIOS) -> Mixture:
    """α is learnt, and β too unless the noise is given: the ratio of their sds has a half-Cauchy prior."""
    spectrum = Spectrum(AugmentedQR(rows, prior))
    variance = None if noise is None else np.full(len(grid), noise**2)
    mixture = Mixture(spectrum, spectrum.nodes(grid, variance, log_half_cauchy(grid)))
    if noise is None and spectrum.exact:
        limit = Mixture(spectrum, spectrum.nodes(NOISELESS + grid[-2:], None, np.zeros(2)))
        limit.log_evidence = mixture.log_evidence  # which must still compare with that of other designs
        return limit
    return mixture


def log_half_cauchy(log_ratio: Array) -> Array:
    """The log density of log(s²), where s is half-Cauchy."""
    return -np.logaddexp(log_ratio / 2, -log_ratio / 2) - math.log(math.pi)


def marginalise_noise(rows: Reduced, prior: Prior, prior_sd: float, y_scale: float) -> StudentT:
    """α is given and β learnt, under p(σ²) ∝ 1/σ²."""
    return over_noise(Spectrum(AugmentedQR(rows, prior.scaled(prior_sd / y_scale))), prior_sd, y_scale, 0.0)


def over_noise(spectrum: Spectrum, prior_sd: float, y_scale: float, shift: float) -> StudentT:
    """The same, where the spectrum's log ratio is `shift` when the noise is as large as y's scale."""
    could_interpolate = spectrum.qr.rows.points <= len(spectrum.directions)

    def at(log_ratio: Array) -> Nodes:
        # Where a curve can pass through every point, 1/σ² alone would put all its weight on no noise.
        log_prior = log_half_cauchy(2 * (log_ratio - 3)) + math.log(2) if could_interpolate else 0 * log_ratio
        return spectrum.nodes(log_ratio + shift, y_scale**2 * np.exp(-log_ratio), log_prior)

    nodes = at(np.arange(-60, 64.1, 1.0))
    for _ in range(6):  # many points make the peak narrower than the grid's step
        near = np.flatnonzero(nodes.log_mass >= nodes.log_mass.max() - 25)
        if near[-1] - near[0] > 24:
            break
        low, high = nodes.log_ratio.take([near[0] - 1, near[-1] + 1], mode="clip")
        nodes = at(np.linspace(low, high, 65) - shift)
    return Mixture(spectrum, nodes).weights(prior_sd)


def at_noise(spectrum: Spectrum, prior_sd: float, noise: float) -> StudentT:
    """As `condition`, for a spectrum at a ratio of 1."""
    log_ratio = np.full(1, 2 * math.log(prior_sd / noise))
    return Mixture(spectrum, spectrum.nodes(log_ratio, np.full(1, noise**2), np.zeros(1))).weights()


def condition(rows: Reduced, prior: Prior, prior_sd: float, noise: float) -> StudentT:
    """α and β are both given: the textbook's Gaussian posterior."""
    qr = AugmentedQR(rows, prior.scaled(prior_sd / noise))
    best, squares = qr.solve()
    evidence = qr.log_volume + log_density(squares, qr.freedom, noise)
    mean, root = qr.weights(best, noise)
    return StudentT(mean, root, math.inf, noise, prior_sd, evidence, float(np.sum(qr.q_data**2)))


def at_ratio(rows: Reduced, prior: Prior, log_ratio: float, noise: float | None) -> StudentT:
    """The ratio of the prior's variance to the noise's is settled. It is moderate, so needs no pivots."""
    size, prior, freedom = len(prior.mean), prior.scaled(math.exp(log_ratio / 2)), rows.points - prior.flat
    stack = np.zeros((len(rows.r) + len(prior.root) + 1, size + 1), order="F")
    # With the weights in reverse, the inverse of R is their lower triangular root.
    stack[:-1, :size] = np.vstack([rows.r[:, :-1], prior.root])[:, ::-1]
    stack[: len(rows.r), -1] = _target(rows, prior)
    r = triangle(stack)
    root, squares = (
        lapack.dtrtri(r[:size, :size])[0][::-1, ::-1],
        r[-1, -1] ** 2 + rows.scatter + rows.rounding,
    )
    mean, root = prior.mean + root @ r[size - 1 :: -1, -1], root * np.sign(root.diagonal())
    volume = prior.log_determinant + rows.log_volume + float(np.log(root.diagonal()).sum())
    evidence, dof = volume + log_density(squares, freedom, noise), math.inf if noise else freedom
    determined, noise = float(np.square(rows.r[:, :-1] @ root).sum()), noise or math.sqrt(squares / freedom)
    return StudentT(mean, noise * root, dof, noise, noise * math.exp(log_ratio / 2), evidence, determined)


def log_density(squares: float, freedom: float, noise: float | None) -> float:
    """Of white residuals with this sum of squares. With no `noise`, that is integrated out."""
    if noise:
        return -freedom / 2 * math.log(2 * math.pi * noise**2) - squares / (2 * noise**2)
    return math.lgamma(freedom / 2) - freedom / 2 * math.log(math.pi * squares)


def _target(rows: Reduced, prior: Prior) -> Array:
    """y less the prior's mean curve."""
    offset = prior.mean.copy()
    offset[0] -= rows.centre
    return np.asarray(rows.r[:, -1] - rows.r[:, :-1] @ offset)


def update(rows: Reduced, prior: Prior, noise: float, dof: float) -> StudentT:
    """The conjugate update of a Student-t posterior whose noise was learnt with `dof` degrees of freedom.

    Given σ, the prior's sd is σ / noise times its own, and dof · noise² / σ² is χ² with `dof`.
    """
    qr = AugmentedQR(rows, prior.scaled(1 / noise))
    best, squares = qr.solve()
    before, total = dof * noise**2, dof + rows.points
    evidence = (
        qr.log_volume
        + math.lgamma(total / 2)
        - math.lgamma(dof / 2)
        - rows.points / 2 * math.log(math.pi * (before + squares))
        - dof / 2 * math.log1p(squares / before)
    )
    noise = math.sqrt((before + squares) / total)
    mean, root = qr.weights(best, noise)
    return StudentT(mean, root, total, noise, 1.0, evidence, float(np.sum(qr.q_data**2)))


def least_squares(rows: Reduced, prior: Prior, noise: float | None) -> StudentT:
    """The flat prior."""
    qr = AugmentedQR(rows, prior)
    if qr.freedom < 0 or qr.pivot_sizes.min() <= 1e-12 * np.abs(rows.r[:, :-1]).max():
        raise _undetermined(prior.flat)
    if noise is None and qr.freedom == 0:
        raise InputError(
            f"With the flat prior, {rows.points} points can't determine {prior.flat} weights "
            "and the noise too: add points, use a smaller basis, or give the noise."
        )
    best, squares = qr.solve()
    dof = qr.freedom if noise is None else math.inf
    noise = noise or math.sqrt(max(squares, rows.rounding * 1e-6) / dof)
    mean, root = qr.weights(best, noise)
    return StudentT(mean, root, dof, noise, math.inf, math.nan, prior.flat)


def refined(weights: StudentT, gradient: Array) -> StudentT:
    """One Newton step on least squares, from Φᵀ(y − Φw) in higher precision than the QR had."""
    root = weights.root / weights.noise
    return replace(weights, mean=weights.mean + root @ (root.T @ gradient))


def _undetermined(weights: int) -> InputError:
    return InputError(
        f"With the flat prior, these data can't determine all {weights} weights: "
        "add points at other x, use a smaller basis, or let α be automatic."
    )
