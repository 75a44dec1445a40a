"""All the points of a fit, reduced on demand to a small triangle for any design."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from blr_gui.core.arrays import EPSILON, Array
from blr_gui.core.progress import tracked
from blr_gui.inference.cells import CELLS, Cells, as_groups, interpolation_errors, summarise
from blr_gui.inference.noise import NoiseShape
from blr_gui.inference.rows import Groups, Points, System, triangle
from blr_gui.model.design import Design

T = TypeVar("T")

SMALL = 4096  # up to here every row is used as it is; also the length of a slice that suits the CPU's cache
REMEMBERED = 6
FINER = 4  # times as many cells at each step
FEWEST_IN_A_CELL = 16  # on average, or a summary saves too little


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
        self._memory: dict[str, dict[Hashable, Any]] = {}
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

    def remember(self, kind: str, key: Hashable, compute: Callable[[], T]) -> T:
        """compute(), or what it gave under this key if that is among the last few of its kind."""
        memory = self._memory.setdefault(kind, {})
        found = memory.pop(key, None)
        value: T = compute() if found is None else found
        memory[key] = value
        for stale in list(memory)[:-REMEMBERED]:
            memory.pop(stale, None)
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

    def cells(self, design: Design, finer: int = 0) -> Cells | None:
        """The coarsest cells that suit the design, or `finer` ones; None where the rows serve better."""
        if self.small or self.predictors > 1:
            return None
        domain = design.terms[0].domain
        steps = max(math.ceil(math.log(domain.width / CELLS / (2 * design.resolution), FINER)), 0) + finer
        if not steps:
            return Cells(domain)
        cells = Cells(domain, CELLS * FINER**steps)
        spans = (batch.totals.x_high[0] - batch.totals.x_low[0] for batch in self.batches)
        touched = sum(min(span, domain.width) / cells.width for span in spans)
        return cells if max(touched, cells.parts) * FEWEST_IN_A_CELL < self.count else None

    def systems(self, design: Design, finer: int = 0) -> Iterable[System]:
        """The weighted rows for this design, summarised where that may serve."""
        arguments = design, self.y_mean * design.intercept, self.typical_error
        if self.small:
            rows = self._merged
        elif cells := self.cells(design, finer):
            rows = self._summary(cells)
        else:
            return (points.system(*arguments) for points in self.slices())
        if sum(each.y.size for each in rows) > SMALL + 1:
            return (each.system(*arguments) for each in tracked(rows))
        return self.remember("rows", (design, finer), lambda: [each.system(*arguments) for each in rows])

    def reduce(self, design: Design, noise: NoiseShape | None = None, finer: int = 0) -> Reduced:
        return self.remember("reduced", (design, noise, finer), lambda: self._reduce(design, noise, finer))

    def summary_error(
        self, design: Design, noise: NoiseShape | None, weights: Array, finer: int = 0
    ) -> float:
        """How far the summary of these curves (columns of weights) is from the truth, over all rows."""
        if not (cells := self.cells(design, finer)):
            return 0.0

        def errors() -> Iterator[Array]:
            for groups in tracked([each for each in self._summary(cells) if isinstance(each, Groups)]):
                sd = (noise.at(groups.nodes.mean(axis=1)) if noise else 1) / self.typical_error
                yield interpolation_errors(groups, cells, design, sd)

        root = self.remember("errors", (design, noise, finer), lambda: _stacked(errors(), design.size))
        return float(np.linalg.norm(root @ weights))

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

    def _summary(self, cells: Cells) -> list[Points | Groups]:
        def gather() -> list[Points | Groups]:
            parts = [summarise(batch, cells) for batch in tracked(self.batches)]
            return [*as_groups(parts, cells), *Sample(part.outside for part in parts).slices()]

        return self.remember("summary", cells, gather)

    def _reduce(self, design: Design, noise: NoiseShape | None, finer: int) -> Reduced:
        scatter = []

        def matrices() -> Iterator[Array]:
            for system in self.systems(design, finer):
                system = noise.weigh(system) if noise else system
                scatter.append(float(system.scatter.sum()))
                yield system.matrix

        r = _stacked(matrices(), design.size + 1)
        rounding = self.count * (EPSILON * (max(-self.y_low, self.y_high) or 1.0)) ** 2
        return Reduced(r, sum(scatter), self.count, self.y_mean * design.intercept, rounding)


def _stacked(matrices: Iterable[Array], columns: int) -> Array:
    """The triangle of all their rows, without ever holding more than one."""
    r = np.empty((0, columns))
    for matrix in matrices:
        part = triangle(matrix)
        r = triangle(np.vstack([r, part])) if len(r) else part
    return r
