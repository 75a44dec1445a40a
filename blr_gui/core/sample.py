"""All the points of a fit, reduced on demand to a small triangle for any design."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from blr_gui.core.arrays import EPSILON, Array, row_norms
from blr_gui.core.basis import Domain
from blr_gui.core.design import Design
from blr_gui.core.noise import NoiseShape
from blr_gui.core.progress import tracked
from blr_gui.core.rows import CELLS, FROM_NODES, ORDER, Groups, Points, System, triangle

T = TypeVar("T")

SMALL = 4096  # up to here every row is used as it is; also the length of a slice that suits the CPU's cache
REMEMBERED = 12
BETWEEN_NODES = np.array([0.0, 0.99])  # where interpolation within a cell is at its worst


class Reduced(NamedTuple):
    """|y − centre − Φw|² = |r[:, -1] − r[:, :-1] w|² + scatter, over this many weighted `points`."""

    r: Array
    scatter: float
    points: int
    centre: float
    rounding: float  # a sum of squares this small is no more than the rounding of y


class Sample:
    """Batches of points. It remembers its last few results, so a new prior never reads the rows again."""

    def __init__(self, batches: Iterable[Points], predictors: int = 1) -> None:
        self.batches = tuple(batch for batch in batches if len(batch))
        self.predictors = predictors
        self.count = sum(map(len, self.batches))
        self._memory: dict[Hashable, Any] = {}
        parts = [(len(batch), batch.totals) for batch in self.batches]
        columns = range(predictors)
        self.x_low = [min((float(part.x_low[c]) for _, part in parts), default=0.0) for c in columns]
        self.x_high = [max((float(part.x_high[c]) for _, part in parts), default=0.0) for c in columns]
        self.y_low = min((part.y_low for _, part in parts), default=0.0)
        self.y_high = max((part.y_high for _, part in parts), default=0.0)
        self.y_mean = self.y_low + sum(n / self.count * (part.y_mean - self.y_low) for n, part in parts)
        squares = sum(part.y_squares + n * (part.y_mean - self.y_mean) ** 2 for n, part in parts)
        self.y_sd = math.sqrt(squares / max(self.count, 1))
        self.typical_error = math.exp(-sum(part.log_weight / self.count for _, part in parts))

    @property
    def small(self) -> bool:
        return self.count <= SMALL

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """compute(), or what it gave when last asked for under this key."""
        value: T = self._memory.pop(key) if key in self._memory else compute()
        self._memory[key] = value
        for stale in list(self._memory)[:-REMEMBERED]:
            self._memory.pop(stale, None)
        return value

    def head(self, count: int) -> "Sample":
        starts = np.cumsum([0, *map(len, self.batches)])
        return Sample(
            (
                batch if start + len(batch) <= count else batch[: max(count - start, 0)]
                for batch, start in zip(self.batches, starts, strict=False)
            ),
            self.predictors,
        )

    def slices(self) -> Iterator[Points]:
        starts = [(batch, start) for batch in self.batches for start in range(0, len(batch), SMALL)]
        return (batch[start : start + SMALL] for batch, start in tracked(starts))

    def summarises(self, design: Design) -> bool:
        """Whether to try the cells' summary in place of the rows."""
        if self.small or self.predictors > 1:
            return False
        return design.resolution > 0.5 * design.terms[0].domain.width / CELLS

    def systems(self, design: Design, exact: bool = False) -> Iterable[System]:
        """The weighted rows for this design: summarised where that may serve, unless `exact`."""
        arguments = design, self.y_mean * design.intercept, self.typical_error
        if self.small:
            rows = self._merged
        elif self.summarises(design) and not exact:
            rows = self._cells(design.terms[0].domain)
        else:
            return (points.system(*arguments) for points in self.slices())
        if sum(each.y.size for each in rows) > 2 * SMALL:
            return (each.system(*arguments) for each in tracked(rows))
        return self.remember(("rows", design), lambda: [each.system(*arguments) for each in rows])

    def reduce(self, design: Design, noise: NoiseShape | None = None, exact: bool = False) -> Reduced:
        exact = exact or not self.summarises(design)
        return self.remember(("r", design, noise, exact), lambda: self._reduce(design, noise, exact))

    def summary_error(self, design: Design, noise: NoiseShape | None, weights: Array) -> float:
        """How far the summary of these curves (columns of weights) is from the truth, over all rows."""
        errors = self.remember(("errors", design, noise), lambda: self._interpolation_errors(design, noise))
        return float(np.linalg.norm(errors @ weights))

    def precise_gradient(self, design: Design, weights: Array) -> Array:
        """Φᵀ(y − Φw) over the weighted rows, in the longest float that the machine has."""
        gradient = np.zeros(design.size, np.longdouble)
        for batch in self.batches:
            matrix = design.matrix(batch.x.astype(np.longdouble))
            precision = 1 if batch.weight is None else (batch.weight * self.typical_error) ** 2
            gradient += (precision * (batch.y - matrix @ weights)) @ matrix
        return gradient.astype(float)

    @cached_property
    def _merged(self) -> list[Points | Groups]:
        batches = list(self.batches)
        if len(batches) > 1:
            weights = [batch.weight for batch in batches if batch.weight is not None]
            x, y = np.concatenate([b.x for b in batches]), np.concatenate([b.y for b in batches])
            batches = [Points(x, y, np.concatenate(weights) if weights else None)]
        return [batch.merged() if self.predictors == 1 else batch for batch in batches]

    def _cells(self, domain: Domain) -> list[Points | Groups]:
        def gather() -> list[Points | Groups]:
            parts = [batch.summary(domain) for batch in tracked(self.batches)]
            count = np.sum([part.points for part in parts], axis=0)
            triangles = np.concatenate([part.triangles for part in parts], axis=1)
            cells = [Groups.from_cells(triangles, count, domain)] if count.any() else []
            return [*cells, *Sample(part.outside for part in parts).slices()]

        return self.remember(("cells", domain), gather)

    def _reduce(self, design: Design, noise: NoiseShape | None, exact: bool) -> Reduced:
        r, scatter = np.empty((0, design.size + 1)), 0.0
        for system in self.systems(design, exact):
            system = noise.weigh(system) if noise else system
            part = triangle(system.matrix)
            r = triangle(np.vstack([r, part])) if len(r) else part
            scatter += float(system.scatter.sum())
        rounding = self.count * (EPSILON * (max(-self.y_low, self.y_high) or 1.0)) ** 2
        return Reduced(r, scatter, self.count, self.y_mean * design.intercept, rounding)

    def _interpolation_errors(self, design: Design, noise: NoiseShape | None) -> Array:
        domain = design.terms[0].domain
        cells = self._cells(domain)[0]
        if not isinstance(cells, Groups):
            return np.zeros((1, design.size))
        site = cells.nodes.mean(axis=1)
        x = np.hstack([cells.nodes, site[:, None] + BETWEEN_NODES * domain.width / (2 * CELLS)])
        contrast = np.hstack(
            [np.vander(BETWEEN_NODES, ORDER, True) @ FROM_NODES, -np.eye(len(BETWEEN_NODES))]
        )
        errors = design.matrix(x.reshape(-1, 1)).T.reshape(design.size, *x.shape) @ contrast.T
        weight = row_norms(cells.mix.sum(axis=2)) * self.typical_error / (noise.at(site) if noise else 1)
        weighted: Array = (errors * weight[:, None]).reshape(design.size, -1).T
        return weighted
