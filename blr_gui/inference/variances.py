"""Variance components: how the terms of a design share the prior's variance."""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from blr_gui.core.arrays import Array
from blr_gui.core.progress import report
from blr_gui.inference.prior import whitened_blocks
from blr_gui.inference.sample import Reduced
from blr_gui.inference.solver import log_half_cauchy
from blr_gui.model.design import Design

ROUNDS = 60
LEAST_ASKED = 3.0  # the log ratio of an effect whose size is asked for


class Variances(NamedTuple):
    variances: tuple[float, ...]  # they sum to 1
    effective_sizes: tuple[float, ...]
    log_prior: float  # the mass of the values that they stand for


def learn_variances(rows: Reduced, design: Design, noise: float | None = None) -> Variances:
    """Each term's most probable ratio of variance to the noise's, by MacKay's fixed point."""
    count = len(design.terms)
    if count == 1 or rows.points < 3 or design.size == design.intercept:
        return Variances((1 / count,) * count, (math.nan,) * count, 0.0)
    r = rows.r[int(design.intercept) :]  # the first row is spent on the flat intercept
    blocks = whitened_blocks(r, design)
    owner = np.repeat(np.arange(count), [term.basis.size for term in design.terms])
    whitened = np.zeros((len(owner) + 1, len(owner) + 1), order="F")
    whitened[: len(r)] = np.column_stack([*blocks, r[:, -1]])
    log_ratio, last_step = np.full(count, 2.0), np.zeros(count)
    least = np.array([LEAST_ASKED if basis.placed else -20 for basis in design.bases])
    for done in range(ROUNDS):
        report(done / ROUNDS)
        weights, determined, squares = _solve(whitened, np.exp(log_ratio / 2)[owner])
        learnt = (squares + rows.scatter + rows.rounding) / (rows.points - design.intercept)
        variance = noise**2 if noise else learnt
        sizes = np.bincount(owner, determined, count)
        wanted = (np.bincount(owner, weights**2, count) / variance + 1) / (
            sizes + 2 / (1 + np.exp(-log_ratio))
        )
        step = np.log(wanted)
        step, last_step = step * np.where(step * last_step > 0, 1.8, 1.0), step
        before, log_ratio = log_ratio, np.clip(log_ratio + step, least, 32)
        if np.abs(log_ratio - before).max() < 0.02:
            break
    variances = np.exp(log_ratio) / np.exp(log_ratio).sum()
    mass = log_half_cauchy(log_ratio) + np.log(4 * np.pi / np.maximum(sizes, 1)) / 2
    log_prior = float(mass.sum() - mass[np.argmax(log_ratio)])
    return Variances(tuple(variances.tolist()), tuple(sizes.tolist()), log_prior)


def _solve(whitened: Array, sd: Array) -> tuple[Array, Array, float]:
    """Ridge regression: the weights over their prior sds, how far each is determined, and the misfit."""
    size = len(sd)
    prior = np.eye(size + 1, order="F")
    prior[-1, -1] = 0
    r = lapack.dtpqrt(0, min(16, size), prior, whitened * np.append(sd, 1), overwrite_a=True)[0]
    inverse = lapack.dtrtri(r[:size, :size])[0]
    return inverse @ r[:size, -1], 1 - np.square(inverse).sum(axis=1), float(r[-1, -1] ** 2)
