"""Noise that varies with x: weighing rows by its shape, and learning that shape."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.inference.cells import CELLS, Cells
from blr_gui.inference.rows import System
from blr_gui.model.basis import Domain
from blr_gui.model.design import Term
from blr_gui.model.noise import SPLINE, NoiseShape

STIFFNESSES = (0.1, 0.5, 2.5, 12.5)  # the precisions tried for the step from one weight to the next
DOUBT = 4.0  # of log variance for each weight learnt from each point: about what a Student-t would add
DEPTH = 14.0  # the log variance falls at most this far, or a few exact points would take all the weight


@cache
def _spline_at_cells() -> Array:
    unit = Domain(0.0, 1.0)
    return SPLINE.values(Cells(unit).places(np.arange(CELLS), np.zeros(1))[:, 0], unit).T


@lru_cache(maxsize=8)
def sd_in_cells(shape: NoiseShape) -> Array:
    """The likelihood takes it as level within a cell, so that a summary is weighted as its rows are."""
    return np.asarray(np.exp(_spline_at_cells() @ (np.array(shape.weights) - shape.margin) / 2))


def sd_at(shape: NoiseShape, x: Array) -> Array:
    """Of fitted points, at x of shape (n, predictors)."""
    if not shape.along_curve:
        return np.asarray(shape.at(x) / np.exp(shape.margin / 2))
    return np.asarray(sd_in_cells(shape)[Cells(shape.terms[0].domain).of(x[:, 0])])


def weigh(system: System, shape: NoiseShape | None) -> System:
    if not shape:
        return system
    sd = sd_at(shape, system.site[:, None] if system.x is None else system.x)
    matrix = system.matrix / np.repeat(sd, system.depth)[:, None]
    # The shape's geometric mean is 1 only over the points that it was learnt from.
    return system._replace(
        matrix=matrix, scatter=system.scatter / sd**2, log_volume=-float(system.points @ np.log(sd))
    )


class CellSquares(NamedTuple):
    """For each cell: its points, the degrees of freedom that the curve leaves them, and their squares."""

    points: Array
    freedom: Array
    squares: Array


def fit_noise_shape(scatter: CellSquares, domain: Domain) -> NoiseShape:
    """The shape with the most evidence, and its prior mass by Laplace's approximation."""
    used = scatter.points > 0
    spline, freedom = _spline_at_cells()[used], scatter.freedom[used]
    squares = scatter.squares[used] * (freedom.sum() / scatter.squares.sum()) + freedom * np.exp(-DEPTH)
    information = spline.T @ (freedom[:, None] / 2 * spline)
    steps = np.diff(np.eye(SPLINE.size), axis=0)
    penalties = np.multiply.outer(STIFFNESSES, steps.T @ steps)
    weights = np.zeros((len(STIFFNESSES), SPLINE.size))
    for _ in range(50):  # Newton's method, for all the stiffnesses at once
        ratio = squares * np.exp(-weights @ spline.T)
        gradient = (ratio - freedom) @ spline / 2 - np.einsum("sij,sj->si", penalties, weights)
        curvature = spline.T @ (ratio[:, :, None] / 2 * spline) + penalties
        step = np.linalg.solve(curvature, gradient[:, :, None])[:, :, 0]
        size = np.abs(step).max(axis=1, keepdims=True)
        weights += step / np.maximum(size / 2, 1)
        if size.max() < 1e-2:
            break
    log_variance = weights @ spline.T
    misfit = (log_variance @ freedom + np.exp(-log_variance) @ squares) / 2
    volume = np.linalg.slogdet(information + penalties)[1] - np.log(freedom.sum() / 2)
    volume -= len(steps) * np.log(STIFFNESSES)
    cost = (np.einsum("si,sij,sj->s", weights, penalties, weights) + volume) / 2
    best = int(np.argmin(misfit + cost))
    level = log_variance[best] @ scatter.points[used] / scatter.points.sum()
    learnt = np.trace(np.linalg.solve(information + penalties[best], information)) - 1
    margin = float(DOUBT * learnt / freedom.sum())
    shape = tuple((weights[best] - level + margin).tolist())
    return NoiseShape((Term(SPLINE, domain),), shape, -float(cost[best]), margin)


def unevenness(count: Array, squares: Array) -> float:
    """The nats gained by giving each of a few runs of neighbours a variance of its own, beyond luck."""
    total = float(count.sum())
    runs = 4 if total < 100 else 8
    run = ((np.cumsum(count) - count / 2) * (runs / total)).astype(np.intp)
    count, squares = np.bincount(run, count), np.bincount(run, squares)
    variance = (squares + 1e-300) / np.maximum(count, 1)
    return float(total * np.log(squares.sum() / total + 1e-300) - count @ np.log(variance)) / 2 - runs / 2
