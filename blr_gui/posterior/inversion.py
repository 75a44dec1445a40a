"""x from y: where a curve crosses a reading, and over what stretch its band holds that reading."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.posterior.predictive import Columns, Predictive
from blr_gui.posterior.section import Section

CELLS_AT_ONCE = 2**21  # readings times nodes of the grid
TINY, HUGE = 1e-300, 1e300


@np.errstate(all="ignore")  # far from the data
def invert(
    section: Section, y: Array, level: float | None, y_error: Array | None = None, counts: Array | None = None
) -> Columns:
    """A row for each x at which the curve equals a y. `row` is the place of that y.

    The band is a new observation's, so the reading's own noise counts; for a yes or no it is the curve's.
    A stretch may have no end. A y may be the mean of several replicates, whose `counts` are then given.
    """
    section.require_curve()
    y_axis, width = section.posterior.y_axis, section.posterior.domain(section.column).width
    heights, unit = y_axis.transform(y), np.ones(len(y))
    errors = unit if y_error is None else y_error / y_axis.stretch(heights)
    errors = errors / np.sqrt(unit if counts is None else counts)
    solver = Solver.of(section, level, relative=y_error is None)
    step = CELLS_AT_ONCE // len(solver.grid) + 1
    found = [np.empty((0, 4))]
    for start in tracked(range(0, len(y), step)):
        found.append(solver.solve(Readings(heights[start : start + step], errors[start : start + step])))
        found[-1][:, 0] += start
    readings, x, lower, upper = np.vstack(found).T
    in_range = (x >= section.span[0] - 1e-9 * width) & (x <= section.span[1] + 1e-9 * width)
    # Beside a solution within the data, one far outside with no end to its stretch says nothing.
    telling = in_range | np.isfinite(upper - lower) | ~np.isin(readings, readings[in_range])
    x, lower, upper = section.axis.untransform(np.array([x, lower, upper])[:, telling])
    row = readings[telling].astype(np.intp)
    return {"row": row, "y": y[row], "x": x, "lower": lower, "upper": upper, "in_range": in_range[telling]}


class Readings(NamedTuple):
    """In the plot's units."""

    y: Array
    error: Array


@dataclass(frozen=True)
class Solver:
    """A grid shows between which nodes each answer lies, and a root finder then refines them all at once."""

    section: Section
    level: float | None
    relative: bool  # the errors are multiples of the noise
    near: tuple[float, float]  # the data, and as much again on each side
    grid: Array
    on_grid: Predictive

    @classmethod
    def of(cls, section: Section, level: float | None, relative: bool) -> "Solver":
        domain = section.posterior.domain(section.column)
        near = section.grid(domain.low - domain.width, domain.high + domain.width)
        far = domain.width * np.geomspace(0.01, 1e6, 200)
        grid = np.union1d(np.r_[near[0] - far, near, near[-1] + far], _turns(section, near))
        return cls(section, level, relative, (near[0], near[-1]), grid, section.at(grid))

    def solve(self, readings: Readings) -> Array:
        """(solutions, 4): the place of the reading, x, and the ends of its stretch."""
        row, x = self._nearest(*self._crossings(readings.y))
        return np.column_stack([row, x, *self._stretches(readings, row, x)])

    def _crossings(self, y: Array) -> tuple[Array, Array]:
        def height(along: Array, y: Array) -> Array:
            mean = self.section.at(along).mean
            return _signed(mean - y, above(mean, y))

        def above(mean: Array, y: Array) -> Array:
            """A curve that rests on y's lower bound is read where it leaves it."""
            return np.asarray((mean > y) | ((mean == y) & (y != self.on_grid.model.response.low)))

        mean = self.on_grid.mean
        row, node = np.nonzero(np.diff(above(mean, y[:, None])))
        x = self._roots(height, self.grid[node], self.grid[node + 1], y[row])
        rise = np.abs(mean[node + 1] - mean[node])
        met = np.abs(self.section.at(x).mean - y[row]) <= 2 * rise  # not at a formula's pole, or its end
        return row[met], x[met]

    def _nearest(self, row: Array, x: Array) -> tuple[Array, Array]:
        """Those near the data or, for a reading that has none there, the nearest."""
        order = np.lexsort([np.abs(x - np.mean(self.near)), row])
        kept = (x >= self.near[0]) & (x <= self.near[1])
        kept[order[np.unique(row[order], return_index=True)[1]]] = True
        return row[kept], x[kept]

    def _stretches(self, readings: Readings, row: Array, x: Array) -> Array:
        """(2, solutions): from each x to the first node on either side whose band misses the reading."""

        def miss(along: Array, y: Array, error: Array) -> Array:
            lower, upper = self._band(self.section.at(along), error)
            gap = np.maximum(lower - y, y - upper)
            return _signed(gap, ~(gap <= 0))

        nodes, y = np.r_[-np.inf, self.grid, np.inf], readings.y[:, None]
        alike = (readings.error == readings.error[0]).all()
        lower, upper = self._band(self.on_grid, readings.error[: 1 if alike else None, None])
        missed = np.flatnonzero(
            np.pad(~((lower <= y) & (y <= upper)), ((0, 0), (1, 1)), constant_values=True)
        )
        after = np.searchsorted(missed, row * len(nodes) + np.searchsorted(nodes, x))
        left, right = missed[[after - 1, after]] % len(nodes)
        ends, inner = nodes[[left, right]], [np.minimum(nodes[left + 1], x), np.maximum(nodes[right - 1], x)]
        closed = np.isfinite(ends)
        own = np.array([row, row])[closed]
        edges = self._roots(miss, np.array(inner)[closed], ends[closed], readings.y[own], readings.error[own])
        ends[closed] = np.where(np.isnan(edges), np.array(inner)[closed], edges)  # the band misses its own x
        return np.asarray(ends)

    def _band(self, here: Predictive, error: Array) -> tuple[Array, Array]:
        if self.relative:
            return replace(here, relative_error=error).telling_band(self.level)
        return self.section.posterior.predictive(here.x, error).telling_band(self.level)

    def _roots(self, function: Callable[..., Array], a: Array, b: Array, *arguments: Array) -> Array:
        from scipy.optimize.elementwise import find_root  # it takes long to import

        tolerances: Any = {"xatol": 1e-16 * (self.near[1] - self.near[0]), "fatol": 0}
        bracket = np.minimum(a, b), np.maximum(a, b)
        return find_root(function, bracket, args=arguments, tolerances=tolerances).x if len(a) else a


def _turns(section: Section, grid: Array) -> Array:
    """The peaks and troughs between nodes, without which a reading near one would have no crossing."""
    from scipy.optimize.elementwise import find_minimum

    def depth(along: Array, sign: Array) -> Array:
        return np.asarray(sign * section.at(along).mean)

    rises = np.sign(np.diff(section.at(grid).mean))
    if not len(at := 1 + np.flatnonzero(rises[:-1] * rises[1:] < 0)):
        return np.empty(0)
    turns = find_minimum(depth, (grid[at - 1], grid[at], grid[at + 1]), args=(rises[at],), maxiter=20).x
    return np.asarray(turns[np.isfinite(turns)])


def _signed(gap: Array, positive: Array) -> Array:
    """Finite, with this sign, and never zero, so that a root is the edge of any flat stretch."""
    return np.asarray(np.where(positive, 1, -1) * np.clip(np.nan_to_num(np.abs(gap), nan=1), TINY, HUGE))
