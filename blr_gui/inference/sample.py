"""All the points of a fit, reduced on demand to a small triangle for any design."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import EPSILON, Array
from blr_gui.core.lazy import cached_property
from blr_gui.core.memory import Memory
from blr_gui.core.parallel import in_parallel
from blr_gui.core.progress import tracked
from blr_gui.inference.cells import (
    CELLS,
    FEW_CELLS,
    Cells,
    as_bundles,
    interpolation_errors,
    pieces,
    summarise,
    triangles_of,
)
from blr_gui.inference.rows import Bundles, Points, System, triangle
from blr_gui.inference.sites import Sites
from blr_gui.inference.varying import weigh
from blr_gui.model.design import Design
from blr_gui.model.noise import Noise, NoiseShape

SMALL = 4096  # up to here every row is used as it is; also the length of a slice that suits the CPU's cache
PLAIN = Noise()
PILOT = 1000
SLICE_CELLS = 3_000_000  # of a table's Φ that a thread holds
RIDGE = 1e-13  # of each column's sum of squares
FINER = 4  # times as many cells at each step
FEWEST_IN_A_CELL = 16  # on average, or a summary saves too little


class Reduced(NamedTuple):
    """|y − centre − Φw|² = |r[:, -1] − r[:, :-1] w|² + scatter, over this many weighted `points`."""

    r: Array
    scatter: float
    points: int
    centre: float
    rounding: float  # a sum of squares this small is no more than the rounding of y
    log_volume: float = 0.0  # what weighing and whitening the rows add to the evidence


class Sample:
    """Batches of points. It remembers its last few results, so a new prior never reads the rows again."""

    def __init__(self, batches: Iterable[Points], predictors: int = 1, unit: float | None = None) -> None:
        """A point whose error is `unit` has weight 1; by default, a typical point does."""
        self.batches = tuple(batch for batch in batches if len(batch))
        self.predictors = predictors
        self.count = sum(map(len, self.batches))
        self.remember = Memory()
        parts = [(len(batch), batch.totals) for batch in self.batches]
        nowhere = [np.zeros(predictors)]
        self.x_low: list[float] = np.fmin.reduce([part.x_low for _, part in parts] or nowhere).tolist()
        self.x_high: list[float] = np.fmax.reduce([part.x_high for _, part in parts] or nowhere).tolist()
        self.y_low = min((part.y_low for _, part in parts), default=0.0)
        self.y_high = max((part.y_high for _, part in parts), default=0.0)
        self.y_mean = self.y_low + sum(n / self.count * (part.y_mean - self.y_low) for n, part in parts)
        squares = sum(part.y_squares + n * (part.y_mean - self.y_mean) ** 2 for n, part in parts)
        self.y_sd = math.sqrt(squares / max(self.count, 1))
        self.typical_error = unit or math.exp(-sum(part.log_weight / self.count for _, part in parts))

    @property
    def small(self) -> bool:
        return self.count <= SMALL

    @cached_property
    def whole(self) -> Points:
        """There must be some points."""
        return self.batches[0] if len(self.batches) == 1 else Points.joined(self.batches)

    @property
    def starts(self) -> list[int]:
        """The place of each batch's first point."""
        return [0, *accumulate(map(len, self.batches))][:-1]

    @cached_property
    def pilot(self) -> "Sample":
        """A small sample itself; of a large one, enough points at random to show what kind of data it is."""
        count = PILOT if self.predictors == 1 else SMALL
        return self if self.small else Sample([self.some(count)], self.predictors)

    def some(self, count: int) -> Points:
        """At random, and the same each time."""
        places = np.sort(np.random.default_rng(0).choice(self.count, count, replace=False))
        parts = np.split(places, np.searchsorted(places, self.starts[1:]))
        batches = zip(self.batches, parts, self.starts, strict=True)
        return Points.joined([batch[part - start] for batch, part, start in batches])

    def along(self, column: int) -> "Sample":
        """With this predictor alone."""
        if self.predictors == 1:
            return self
        batches = (Points(batch.x[:, [column]], batch.y, batch.weight) for batch in self.batches)
        return self.remember("along", column, lambda: Sample(batches))

    def head(self, count: int) -> "Sample":
        return Sample(
            (
                batch if start + len(batch) <= count else batch[: max(count - start, 0)]
                for batch, start in zip(self.batches, self.starts, strict=True)
            ),
            self.predictors,
        )

    def slices(self, length: int = SMALL) -> list[Points]:
        return [
            batch[start : start + length] for batch in self.batches for start in range(0, len(batch), length)
        ]

    def cells(self, design: Design, finer: int = 0) -> Cells | None:
        """The coarsest cells that suit the design, or `finer` ones; None where the rows serve better."""
        if self.small or self.predictors > 1:
            return None
        domain = design.terms[0].domain
        steps = max(math.ceil(math.log(domain.width / CELLS / (2 * design.resolution), FINER)), 0) + finer
        smooth = (equation := design.equation) and not equation.finer
        cells = Cells(domain, FEW_CELLS if smooth else CELLS * FINER**steps, graded=bool(equation))
        if not steps:
            return cells
        spans = (batch.totals.x_high[0] - batch.totals.x_low[0] for batch in self.batches)
        touched = sum(min(span, domain.width) / cells.width for span in spans)
        return cells if max(touched, cells.parts) * FEWEST_IN_A_CELL < self.count else None

    def rows(self, design: Design, finer: int = 0) -> Sequence[Points | Bundles]:
        """The points, summarised where that may serve this design."""
        if cells := self.cells(design, finer):
            return self._summary(cells, design.breaks)
        return self._merged if self.small else self.slices()

    def systems(self, design: Design, finer: int = 0) -> Iterable[System]:
        """Those rows, weighted."""
        rows, arguments = (
            self.rows(design, finer),
            (design, self.y_mean * design.intercept, self.typical_error),
        )
        if sum(each.y.size for each in rows) > SMALL + 1:
            return (each.system(*arguments) for each in tracked(rows))
        return self.remember("rows", (design, finer), lambda: [each.system(*arguments) for each in rows])

    def site_cells(self, design: Design) -> Cells | None:
        """Among many points, those in one of these cells count as one place."""
        return None if self.small else Cells(design.terms[0].domain)

    def reduce(self, design: Design, noise: Noise = PLAIN, finer: int = 0, quick: bool = False) -> Reduced:
        """The noise's outliers aren't among these points. If `quick`, a large table keeps half the digits."""
        quick = quick and self.predictors > 1 and not self.small
        key = design, noise.shape, noise.correlation, finer, quick
        reduce = (
            partial(self._by_products, design, noise) if quick else partial(self._by_qr, design, noise, finer)
        )
        return self.remember("reduced", key, reduce)

    def summary_error(
        self, design: Design, noise: NoiseShape | None, weights: Array, finer: int = 0
    ) -> float:
        """How far the summary of these curves (columns of weights) is from the truth, over all rows."""
        if not (cells := self.cells(design, finer)):
            return 0.0

        def errors() -> Iterator[Array]:
            summary = self._summary(cells, design.breaks)
            for bundles in tracked([g for g in summary if isinstance(g, Bundles) and g.nodes.shape[1] > 1]):
                sd = (
                    noise.at(bundles.nodes.mean(axis=1, keepdims=True)) if noise else 1
                ) / self.typical_error
                yield interpolation_errors(bundles, design, sd)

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
    def _merged(self) -> list[Points | Bundles]:
        return [self.whole.merged() if self.predictors == 1 else self.whole] if self.count else []

    def _summary(self, cells: Cells, breaks: tuple[float, ...]) -> list[Points | Bundles]:
        """A cell with a break in it gives way to its pieces."""

        def gather() -> list[Points | Bundles]:
            within = as_bundles(triangles_of(self.batches, cells), cells, breaks)
            outside = Sample(summarise(batch, cells).outside for batch in self.batches).slices()
            return [*within, *pieces(self.batches, cells, breaks), *outside]

        return self.remember("summary", (cells, breaks), gather)

    def _by_qr(self, design: Design, noise: Noise, finer: int) -> Reduced:
        scatter, log_volumes, sites = [], [], Sites(self.site_cells(design))

        def matrices() -> Iterator[Array]:
            for system in self.systems(design, finer):
                system = weigh(system, noise.shape)
                log_volumes.append(system.log_volume)
                scatter.append(float(system.scatter.sum()))
                yield sites.absorb(system) if noise.correlation else system.matrix

        r, white = _stacked(matrices(), design.size + 1), 1.0
        if noise.correlation and self.count:
            [rows], [log_volume] = sites.whitened([noise.correlation], sites.rows)
            white = 1 - noise.correlation.share
            r = triangle(np.vstack([r, rows])) / math.sqrt(white)
            log_volumes.append(log_volume - self.count * math.log(white) / 2)
        return self.reduced(design, r, sum(scatter) / white, float(sum(log_volumes)))

    def _by_products(self, design: Design, noise: Noise) -> Reduced:
        """Through ΦᵀΦ, in a quarter of the time. A trace of a ridge makes up for its rounding."""

        def products(points: Points) -> tuple[Array, float]:
            system = weigh(
                points.system(design, self.y_mean * design.intercept, self.typical_error), noise.shape
            )
            return system.matrix.T @ system.matrix, system.log_volume

        gram, log_volume = np.zeros((design.size + 1, design.size + 1)), 0.0
        for part, own in in_parallel(products, self.slices(SLICE_CELLS // max(design.size, 100))):
            gram, log_volume = gram + part, log_volume + own
        ridge = np.diag(RIDGE * gram.diagonal() + 1e-300)
        return self.reduced(design, np.linalg.cholesky(gram + ridge).T, 0.0, log_volume)

    def reduced(self, design: Design, r: Array, scatter: float, log_volume: float) -> Reduced:
        rounding = self.count * (EPSILON * (max(-self.y_low, self.y_high) or 1.0)) ** 2
        return Reduced(r, scatter, self.count, self.y_mean * design.intercept, rounding, log_volume)


def _stacked(matrices: Iterable[Array], columns: int) -> Array:
    """The triangle of all their rows, without ever holding more than one."""
    r = np.empty((0, columns))
    for matrix in matrices:
        part = triangle(matrix)
        r = triangle(np.vstack([r, part])) if len(r) else part
    return r
