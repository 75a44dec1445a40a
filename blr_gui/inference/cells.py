"""A summary of many rows that serves every basis which is smooth within a cell of x.

There a basis function is a polynomial to near rounding, so the QR triangle of [1 t … t⁵ y] in the cell's own
coordinate t stands for all the cell's rows.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyvander
from scipy.linalg import lapack

from blr_gui.core.arrays import Array, row_norms
from blr_gui.core.parallel import in_parallel
from blr_gui.inference.rows import Bundles, Points
from blr_gui.model.basis import Domain
from blr_gui.model.design import Design

CELLS = 480  # a multiple of the automatic splines' segments, so that their knots fall between cells
FEW_CELLS = 120  # for an equation, until it shows that it needs more
ORDER = 6  # the coefficients of the polynomial
NODES = np.cos(np.pi * (np.arange(ORDER) + 0.5) / ORDER)
FROM_NODES = np.linalg.inv(np.vander(NODES, increasing=True))
BETWEEN_NODES = np.array([0.0, 0.99])  # where interpolation is at its worst
GRADES = np.r_[6 * 2 ** -np.arange(0, 40, 0.25), 1e-100, 0]  # the edges of graded cells, in equal ones
BUNDLES_AT_ONCE = 680
SHORT = 4096  # points in a batch
LEAST_PIVOT = 1e-3  # of its column's sum of squares; a Cholesky factor then keeps about 12 digits


class Cells(NamedTuple):
    """A domain cut into equal parts. If `graded`, the first few give way to ever smaller ones, numbered on.

    Those follow a curve that is smooth only in the logarithm of x, as that of a dose is.
    """

    domain: Domain
    parts: int = CELLS
    graded: bool = False

    @property
    def width(self) -> float:
        return self.domain.width / self.parts

    def of(self, x: Array) -> Array:
        """Each x's cell, or the nearest. The nudge keeps x on an edge from flipping by rounding."""
        position = (x - self.domain.low) * (1 / self.width)
        near = np.flatnonzero(position < GRADES[0]) if self.graded else np.empty(0, np.intp)
        grade = np.searchsorted(-GRADES[1:-1], -position[near])
        position += 1e-3 * np.pi
        kind = np.min_scalar_type(self.parts + len(GRADES) * self.graded)
        cell = np.clip(position, 0, self.parts - 1, position).astype(kind)
        cell[near] = self.parts + grade
        return cell

    def spans(self, cell: Array) -> tuple[Array, Array]:
        """Where each of these cells starts, counted from the domain's low end, and its width."""
        grade = np.maximum(cell.astype(np.intp) - self.parts, -1)
        start = np.where(grade < 0, cell, GRADES[grade + 1])
        return start * self.width, np.where(grade < 0, 1, GRADES[grade] - start) * self.width

    def places(self, cell: Array, t: Array) -> Array:
        """(len(cell), len(t)): the x at coordinates t, from −1 to 1, of these cells."""
        start, width = self.spans(cell)
        return np.asarray(self.domain.low + (start[:, None] + (t + 1) / 2 * width[:, None]))


class CellTriangles(NamedTuple):
    """Of the cells that hold any points."""

    cell: Array
    r: Array  # (cells, ORDER + 1, ORDER + 1)
    points: Array


class CellSummary(NamedTuple):
    triangles: CellTriangles
    y_range: Array  # (2, cells)
    outside: Points  # the domain


def summarise(points: Points, cells: Cells) -> CellSummary:
    """The points keep their summaries of one domain, so an edit of other points costs them nothing."""
    domain, kept = cells.domain, points.summaries
    if (summary := kept.get(cells)) is None:
        inside, outside = points, points[:0]
        if points.totals.x_low[0] < domain.low or points.totals.x_high[0] > domain.high:
            within = (points.x[:, 0] >= domain.low) & (points.x[:, 0] <= domain.high)
            inside, outside = points[within], points[~within]
        if any(each.domain != domain for each in list(kept)):
            kept.clear()
        summary = kept[cells] = CellSummary(*_triangles(inside, cells), outside)
    return summary


def _combined(parts: Sequence[CellTriangles]) -> CellTriangles:
    """With one triangle for each cell."""
    cell, place = np.unique(np.concatenate([part.cell for part in parts]), return_inverse=True)
    count = np.bincount(place, np.concatenate([part.points for part in parts]))
    r = np.concatenate([part.r for part in parts])
    return CellTriangles(cell, _merged(r, place) if len(place) > len(cell) else r, count)


def triangles_of(batches: Sequence[Points], cells: Cells) -> CellTriangles:
    """Those of the long batches are remembered together, since a drag changes only a short one."""

    def of(batches: Sequence[Points]) -> list[CellTriangles]:
        return [each.triangles for each in in_parallel(partial(summarise, cells=cells), batches)]

    long = [batch for batch in batches if len(batch) > SHORT]
    if not 1 < len(long) < len(batches):
        return _combined(of(batches))
    most = long[0].memory("together", (cells, *long[1:]), lambda: _combined(of(long)), 2)
    return _combined([most, *of([batch for batch in batches if len(batch) <= SHORT])])


def as_bundles(triangles: CellTriangles, cells: Cells, breaks: tuple[float, ...] = ()) -> list[Bundles]:
    """Rows that stand for their points, but for those in cells with a break."""
    cell, r, count = triangles
    smooth = ~np.isin(cell, cells.of(np.array(breaks)))
    cell, count, r = cell[smooth], count[smooth], r[smooth]
    r *= np.copysign(1, r[:, :1, :1])
    whole = (
        cells.places(cell, NODES),
        r[:, :ORDER, :ORDER] @ FROM_NODES,
        r[:, :ORDER, -1],
        count,
        r[:, -1, -1] ** 2,
    )
    starts = range(0, len(cell), BUNDLES_AT_ONCE)
    return [Bundles(*(each[start : start + BUNDLES_AT_ONCE] for each in whole)) for start in starts]


def pieces(batches: Sequence[Points], cells: Cells, breaks: tuple[float, ...]) -> Iterator[Points | Bundles]:
    """Rows that stand for the points of the cells with a break, cut at each break."""
    if not breaks:
        return
    broken, domain = np.zeros(cells.parts, bool), cells.domain
    broken[cells.of(np.array(breaks))] = True

    def near(batch: Points) -> Points:
        x = batch.x[:, 0]
        return batch[broken[cells.of(x)] & (x >= domain.low) & (x <= domain.high)]

    points = Points.joined(
        [batch.memory("near", (cells, breaks), partial(near, batch), 1) for batch in batches]
    )
    piece, bundles = np.searchsorted(breaks, points.x[:, 0]) * cells.parts + cells.of(points.x[:, 0]), []
    for each in np.unique(piece):
        part = points[piece == each]
        own = Cells(Domain(part.totals.x_low[0], part.totals.x_high[0]), 1)
        if own.width:
            bundles += as_bundles(summarise(part, own).triangles, own)
        else:
            yield part.merged()
    if bundles:
        yield Bundles(*map(np.concatenate, zip(*(vars(each).values() for each in bundles), strict=True)))


def interpolation_errors(bundles: Bundles, design: Design, sd: Array | float) -> Array:
    """(rows, weights): how far each cell's polynomial is from each basis function, weighted by its points."""
    middle = bundles.nodes.mean(axis=1, keepdims=True)
    between = middle + BETWEEN_NODES * (bundles.nodes[:, :1] - middle) / NODES[0]
    x = np.hstack([bundles.nodes, between])
    contrast = np.hstack([np.vander(BETWEEN_NODES, ORDER, True) @ FROM_NODES, -np.eye(len(BETWEEN_NODES))])
    errors = design.matrix(x.reshape(-1, 1)).T.reshape(design.size, *x.shape) @ contrast.T
    weighted: Array = errors * (row_norms(bundles.mix.sum(axis=2)) / sd)[:, None]
    return weighted.reshape(design.size, -1).T


def _triangles(points: Points, cells: Cells) -> tuple[CellTriangles, Array]:
    """From the cells' moments, which is quick; by QR where that would lose digits."""
    cell = cells.of(points.x[:, 0])
    order = np.argsort(cell, kind="stable")
    cell = cell.take(order)
    starts = np.flatnonzero(np.r_[True, cell[1:] != cell[:-1]][: len(cell)])
    count = np.diff(starts, append=len(cell))
    t, y = points.x[:, 0].take(order), points.y.take(order)
    start, width = cells.spans(cell[starts])
    t -= cells.domain.low
    t -= np.repeat(start + width / 2, count)
    t *= np.repeat(2 / width, count)
    weight = np.ones(len(t)) if points.weight is None else points.weight.take(order)
    triangles = _from_moments(t, y, weight, starts, count)
    if (unsure := np.isnan(triangles[:, -1, -1])).any():
        rows = np.repeat(unsure, count)
        triangles[unsure] = _by_qr(t[rows], y[rows], weight[rows], count[unsure])
    y_range = np.array([np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)])
    return CellTriangles(cell[starts], triangles, count), y_range


@np.errstate(over="ignore", invalid="ignore")
def _from_moments(t: Array, y: Array, weight: Array, starts: Array, count: Array) -> Array:
    """Cholesky factors, ending in NaN where a cell has few distinct x or almost no scatter."""

    offset, k = y - np.repeat(y[starts], count), np.arange(ORDER)
    precision = weight * weight
    weighted = precision * offset
    gram = np.empty((ORDER + 1, ORDER + 1, len(starts)))
    gram[-1, -1] = np.add.reduceat(np.multiply(offset, weighted, out=offset), starts)
    gram[:-1, -1] = _moments(weighted, t, starts, ORDER)
    gram[:-1, :-1] = _moments(precision, t, starts, 2 * ORDER - 1)[k[:, None] + k]
    r = np.zeros_like(gram)
    for row in range(ORDER + 1):
        left = gram[row, row:] - np.einsum("kc,kjc->jc", r[:row, row], r[:row, row:])
        r[row, row:] = left / np.sqrt(np.where(left[0] > LEAST_PIVOT * gram[row, row], left[0], np.nan))
    r[0, -1] += y[starts] * r[0, 0]
    return np.ascontiguousarray(r.transpose(2, 0, 1))


def _moments(values: Array, t: Array, starts: Array, powers: int) -> Array:
    """(powers, cells): the sums of values × tᵏ. It overwrites `values`."""
    sums = [np.add.reduceat(values, starts)]
    for _ in range(1, powers):
        values *= t
        sums.append(np.add.reduceat(values, starts))
    return np.array(sums)


def _by_qr(t: Array, y: Array, weight: Array, count: Array) -> Array:
    columns = np.vstack([polyvander(t, ORDER - 1).T, y]) * weight
    triangles, ends = np.zeros((len(count), ORDER + 1, ORDER + 1)), np.cumsum(count).tolist()
    for triangle, start, end in zip(triangles, [0, *ends], ends, strict=False):
        triangle[: end - start] = lapack.dgeqrf(columns[:, start:end].T)[0][: ORDER + 1]
    return np.triu(triangles)


def _merged(triangles: Array, place: Array) -> Array:
    """One triangle for each place, from the stack of all those that share it."""
    order, sizes = np.argsort(place, kind="stable"), np.bincount(place)
    starts, merged = np.cumsum(sizes) - sizes, np.empty((len(sizes), ORDER + 1, ORDER + 1))
    for size in np.unique(sizes):
        stacks = triangles[order[starts[sizes == size, None] + np.arange(size)]]
        merged[sizes == size] = np.linalg.qr(stacks.reshape(len(stacks), -1, ORDER + 1), mode="r")
    return merged
