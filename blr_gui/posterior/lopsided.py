"""An equation's intervals from its draws, which need not be even about the estimate."""

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.inference.student import Draws, StudentT
from blr_gui.model.model import Model

WITHIN = np.union1d(np.linspace(0, 1, 49), np.geomspace(1e-6, 0.02, 12))  # parts of the domain
BEYOND = np.r_[np.geomspace(1e-3, 0.05, 5), np.linspace(0.1, 1, 10), np.geomspace(1.3, 1e6, 24)]
TINY, HUGE = 1e-300, 1e300


@np.errstate(all="ignore")
def reaches(drawn: Array, linear: Array, sigma: Array, z: float) -> Array:
    """(2, quantities): how far below and above its estimate each one's interval goes.

    `drawn` and `linear` are (quantities, draws): the change that each draw makes, and that it would make
    to the tangent. The latter's interval is known exactly, and the same ranks are taken among the former.
    That cancels most of the luck of the draws.
    """
    drawn = np.sort(np.clip(np.nan_to_num(drawn), -HUGE, HUGE))
    scores = np.sort(linear / sigma[:, None])
    scores[~np.isfinite(scores).all(axis=1)] = scores[np.isfinite(scores).all(axis=1).argmax()]

    def above(drawn: Array, scores: Array) -> Array:
        every, rank = np.arange(len(drawn)), np.clip((scores < z).sum(axis=1), 1, drawn.shape[1] - 1)
        (a, b), (low, high) = ((each[every, rank - 1], each[every, rank]) for each in (scores, drawn))
        return np.asarray(np.where(b < z, high * z / b, low + (high - low) * (z - a) / (b - a)))

    both = np.nan_to_num([above(-drawn[:, ::-1], -scores[:, ::-1]), above(drawn, scores)])
    return np.asarray(np.clip(both, 0, HUGE))


def band_table(model: Model, weights: StudentT, draws: Draws, level: float | None) -> tuple[Array, Array]:
    """Some x, and (2, len(x)): the logarithm of how far the curve's band reaches below and above it there.

    A band anywhere is interpolated in this, so it costs the same for any number of draws.
    """
    z = weights.multiplier(level)

    @np.errstate(all="ignore")
    def work() -> tuple[Array, Array]:
        equation, domain = model.design.equation, model.design.terms[0].domain
        assert equation
        x = domain.low + domain.width * np.r_[-BEYOND, WITHIN, 1 + BEYOND]
        x = np.union1d(x, equation.landmarks(domain))
        matrix = model.matrix(x[:, None])
        x, matrix = x[known := np.isfinite(matrix[:, 0])], matrix[known]
        drawn, sigma = equation.curves(x, draws.values).T - matrix[:, :1], row_norms(matrix @ weights.root)
        return x, np.log(reaches(drawn, matrix[:, 1:] @ draws.steps.T, sigma, z) + TINY)

    return draws.remember("band", z, work, 8)
