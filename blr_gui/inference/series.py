"""The variance components of a series. They are many and its points are few, so each has a prior.

With more weights than rows, the terms are taken as kernels: the rows' covariance is I + Σ vⱼKⱼ times the
noise's variance. Newton's method finds the likeliest log vⱼ, and Laplace's integrates over them.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from blr_gui.core.arrays import Array
from blr_gui.core.progress import report
from blr_gui.inference.prior import Scaling, whitened_blocks
from blr_gui.inference.sample import Reduced
from blr_gui.inference.solver import log_density
from blr_gui.inference.variances import LEAST_ASKED, SettledFit, Variances, ratios_of
from blr_gui.model.design import Design, Term
from blr_gui.model.model import Model
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.wandering import Level, Momentum, Walk

# Normal priors on the log of a term's variance over the noise's: the centres, and then the sds, for yearly,
# quarterly and monthly or shorter steps. Those of the trend are for one step, and those of the rest for the
# whole domain. They were fitted to the odd-numbered M3 and Tourism series.
IN_A_YEAR = 1, 4, 12
BELIEFS = {
    "line": ((-2.0, -3.7, -3.5), (1.5, 1.0, 1.3)),
    "level": ((1.1, -1.8, -3.6), (1.4, 1.4, 1.3)),
    "momentum": ((-2.4, -3.7, -6.7), (1.5, 1.3, 1.3)),
    "bend": ((-11.0, -12.0, -12.5), (3.0, 3.0, 3.0)),
    "walk": ((-2.0, -2.5, -2.5), (2.0, 2.0, 2.0)),
    "other": ((1.0, 1.0, 1.0), (3.0, 3.0, 3.0)),
}
SHARED_SD = 1.0  # they err together, since the noise itself may be next to nothing
LARGEST = 1e13  # of a kernel's trace; beyond it the noise would be lost in rounding
ROUNDS = 40
LONGEST_STEP = 3.0
CONVERGED = 0.04  # nats still to gain, times two


class Evaluation(NamedTuple):
    """At some log variances."""

    logs: Array
    log_likelihood: float
    log_mass: float
    root: Array  # of the rows' covariance
    squares: float


def learn_series(
    rows: Reduced, design: Design, scaling: Scaling, noise: float | None, near: Model
) -> SettledFit:
    """It starts from any variances that the `near` model has learnt. An unknown noise is integrated out."""
    y, freedom = rows.r[1:, -1], rows.points - 1
    kernels = np.array([block @ block.T for block in whitened_blocks(rows.r[1:], design)])
    flat, count = kernels.reshape(len(kernels), -1), len(kernels)
    centre, sd, least = _beliefs(design, rows.r[0, 0] ** 2).T
    precision = np.linalg.inv(np.diag(sd**2) + SHARED_SD**2)
    highest = np.log(LARGEST / (kernels.trace(axis1=1, axis2=2) + 1))

    def evaluate(logs: Array) -> Evaluation:
        logs = np.minimum(logs, highest)
        covariance = ((least + np.exp(logs)) @ flat).reshape(kernels.shape[1:]) + np.eye(len(y))
        root = lapack.dpotrf(covariance.T, lower=1, overwrite_a=True)[0]
        squares = np.square(lapack.dtrtrs(root, y, lower=1)[0]).sum() + rows.scatter + rows.rounding
        fit = log_density(squares, freedom, noise) - np.log(root.diagonal()).sum()
        return Evaluation(logs, fit, fit - (logs - centre) @ precision @ (logs - centre) / 2, root, squares)

    start = ratios_of(near, design) - least
    best = evaluate(np.log(start, where=start > 0, out=centre.copy()))
    for done in range(ROUNDS):
        report(done / ROUNDS)
        inverse = lapack.dtrtri(best.root, lower=1)[0]
        inverse = inverse.T @ inverse
        weights, variance = inverse @ y, noise**2 if noise else best.squares / freedom
        pulls = np.exp(best.logs)[:, None] * (kernels @ weights)
        explained, traces = pulls @ weights, flat @ inverse.ravel()
        slope = (explained / variance - np.exp(best.logs) * traces) / 2 - precision @ (best.logs - centre)
        # The average information of Gilmour, Thompson and Cullis.
        information = pulls @ inverse @ pulls.T - (not noise) * np.outer(explained, explained) / best.squares
        curvature = information / (2 * variance) + precision
        free = (best.logs < highest) | (slope < 0)
        step = np.zeros(count)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        if step @ slope < CONVERGED:
            break
        step /= max(np.abs(step).max() / LONGEST_STEP, 1)
        shorter = (evaluate(best.logs + step / 2**halvings) for halvings in range(5))
        if not (better := next((each for each in shorter if each.log_mass > best.log_mass), None)):
            break
        best = better
    variances, volume = least + np.exp(best.logs), np.linalg.slogdet(np.linalg.solve(curvature, precision))[1]
    components = Variances(
        tuple((variances / variances.sum()).tolist()),
        tuple((variances * traces).tolist()),
        float(best.log_mass - best.log_likelihood + volume / 2),
    )
    evidence, log_ratio = best.log_likelihood, math.log(variances.sum())
    return SettledFit(
        rows, design, scaling, components, log_ratio, evidence, math.sqrt(variance), bool(noise)
    )


def _beliefs(design: Design, total_precision: float) -> Array:
    """(terms, 3): the centre and sd for each term's unit penalty, and the least variance that it has."""
    time = design.level
    assert time
    assert isinstance(time.basis, Level)
    steps = time.basis.steps
    in_a_year = max((basis.memory for basis in design.bases if isinstance(basis, Momentum)), default=1)

    def belief(name: str) -> Iterator[float]:
        return (float(np.interp(in_a_year, IN_A_YEAR, each)) for each in BELIEFS[name])

    def of(term: Term) -> tuple[float, float, float]:
        basis, along = term.basis, term.column == time.column
        name = "line" if basis == Polynomial(1) else basis.name
        variances = {"line": steps**2 / 12, "bend": steps**3 / 30}  # as a level's, for a step of variance 1
        if along and (variance := basis.domain_variance if isinstance(basis, Level) else variances.get(name)):
            centre, sd = belief(name)
            step_noise = (steps + 1) / total_precision  # a step may hold many points
            return centre + math.log(variance * step_noise), sd, 0.0
        centre, sd = belief("walk" if isinstance(basis, Walk) else "other")
        # An effect that is to be read needs room to be large, or its interval would shrink with it.
        return (
            centre,
            sd,
            math.exp(LEAST_ASKED) * (basis.placed or (basis.size == 1 and term.main and not along)),
        )

    return np.array(list(map(of, design.terms)))
