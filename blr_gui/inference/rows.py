"""Observations, and shorter lists of rows that stand for them in any least-squares problem."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.core.memory import Memory
from blr_gui.model.design import Design


def triangle(matrix: Array) -> Array:
    """R of the QR factorisation, with no more rows than the matrix has."""
    rows = min(matrix.shape)
    factored = lapack.dgeqrf(matrix, lwork=32 * matrix.shape[1])[0] if rows else matrix
    return factored[:rows] * _upper(rows, matrix.shape[1])


@lru_cache(maxsize=32)
def _upper(rows: int, columns: int) -> Array:
    return ~np.tri(rows, columns, -1, dtype=bool)


class System(NamedTuple):
    """Weighted rows [Φ y] in bundles of equal size, each of which stands for some `points` near `site`."""

    matrix: Array  # (bundles × rows in a bundle, weights + 1)
    site: Array
    points: Array
    scatter: Array  # the sum of squares within each bundle that no curve can explain
    x: Array | None = None  # of a table's points
    log_volume: float = 0.0  # what weighing them by the noise's shape adds to the evidence

    @property
    def depth(self) -> int:
        return len(self.matrix) // len(self.site)

    def residuals(self, weights: Array) -> Array:
        """(bundles, depth). The first column is the bundle's mean residual, times the root of its weight."""
        residuals: Array = self.matrix[:, -1] - self.matrix[:, :-1] @ weights
        return residuals.reshape(len(self.site), -1)


@dataclass(frozen=True, eq=False)
class Bundles:
    """Bundles of points, each replaced by a few mixtures of the basis at its nodes."""

    nodes: Array  # (bundles, depth)
    mix: Array  # (bundles, depth, depth)
    y: Array  # (bundles, depth)
    count: Array
    scatter: Array

    def system(self, design: Design, centre: float, unit: float) -> System:
        at_nodes = design.matrix(self.nodes.reshape(-1, 1), spare=1)
        at_nodes[:, -1] = -centre
        matrix = (unit * self.mix) @ at_nodes.reshape(*self.nodes.shape, -1)
        matrix[:, :, -1] += unit * self.y
        rows = matrix.reshape(self.nodes.size, -1)
        return System(rows, self.nodes.mean(axis=1), self.count, unit**2 * self.scatter)


class Statistics(NamedTuple):
    """What a fit needs to know of some points before it chooses a basis."""

    x_low: Array
    x_high: Array
    y_low: float
    y_high: float
    y_mean: float
    y_squares: float  # about the mean
    log_weight: float


@dataclass(frozen=True, eq=False)
class Points:
    """Observations: x (n, predictors), y (n,), and 1 / error if errors are given. A table's x may be NaN."""

    x: Array
    y: Array
    weight: Array | None = None
    group: Array | None = None  # each one's number
    summaries: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    memory: Memory = field(default_factory=Memory, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, rows: slice | Array) -> "Points":
        weight, group = (None if each is None else each[rows] for each in (self.weight, self.group))
        return Points(self.x[rows], self.y[rows], weight, group)

    @classmethod
    def joined(cls, parts: Sequence["Points"]) -> "Points":
        weights = [part.weight for part in parts if part.weight is not None]
        groups = [part.group for part in parts if part.group is not None]
        x, y = np.concatenate([part.x for part in parts]), np.concatenate([part.y for part in parts])
        return cls(x, y, *(np.concatenate(each) if each else None for each in (weights, groups)))

    @property
    def codes(self) -> Array:
        """Of the groups, which it must have."""
        assert self.group is not None
        return self.group

    @cached_property
    def by_group(self) -> dict[int, Array]:
        """The places of each group's points."""
        order = np.argsort(self.codes, kind="stable").astype(np.int32)
        codes, starts = np.unique(self.codes[order], return_index=True)
        return dict(zip(codes.tolist(), np.split(order, starts[1:]), strict=False))

    @cached_property
    def totals(self) -> Statistics:
        low, high = float(self.y.min()), float(self.y.max())
        mean = min(max(float(self.y.sum()) / len(self), low), high)
        centred = self.y - mean
        log_weight = 0.0 if self.weight is None else float(np.log(self.weight).sum())
        x_low, x_high = np.fmin.reduce(self.x), np.fmax.reduce(self.x)
        return Statistics(x_low, x_high, low, high, mean, float(centred @ centred), log_weight)

    def system(self, design: Design, centre: float, unit: float) -> System:
        """[Φ, y − centre], weighted so that a point whose error is `unit` has weight 1."""
        matrix = design.matrix(self.x, spare=1)
        matrix[:, -1] = self.y - centre
        if self.weight is not None:
            matrix *= unit * self.weight[:, None]
        table = self.x if self.x.shape[1] > 1 else None
        return System(matrix, self.x[:, 0], np.ones(len(self)), np.zeros(len(self)), table)

    def merged(self) -> "Points | Bundles":
        """In order of x, with equal x as one row: rounding would make their copies look like information."""
        points = self[np.argsort(self.x[:, 0])]
        x = points.x[:, 0]
        if (x[1:] > x[:-1]).all():
            return points
        sites, bundle, count = np.unique(x, return_inverse=True, return_counts=True)
        weight = np.ones(len(x)) if points.weight is None else points.weight**2
        total = np.bincount(bundle, weight)
        mean = np.bincount(bundle, weight * points.y) / total
        scatter = np.bincount(bundle, weight * (points.y - mean[bundle]) ** 2)
        root = np.sqrt(total)
        return Bundles(sites[:, None], root[:, None, None], (root * mean)[:, None], count, scatter)
