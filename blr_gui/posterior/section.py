"""Questions about a model's curve along one predictor: slope, area, peak, and x from y."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.data.axis import Axis
from blr_gui.posterior.posterior import SLICE, Columns, Posterior

MOST_NODES = 200_000


@dataclass(frozen=True, eq=False)
class Section:
    """The model along one predictor, with the others at `held` (in the model's units) or their centre."""

    posterior: Posterior
    column: int = 0
    held: Array | None = None

    @property
    def axis(self) -> Axis:
        return self.posterior.x_axes[self.column]

    @property
    def resolution(self) -> float:
        terms = [term for term in self.posterior.design.terms if term.column == self.column]
        return min(term.basis.resolution(term.domain) for term in terms)

    def rows(self, along: Array) -> Array:
        """(n, predictors) in the model's units, from this predictor's values in the model's units."""
        rows = np.tile(self.posterior.extent.centre if self.held is None else self.held, (len(along), 1))
        rows[:, self.column] = along
        return rows

    def user_rows(self, x: Array) -> Array:
        """As `rows`, all in the user's units."""
        rows = self.rows(np.zeros(len(x)))
        rows = np.column_stack(
            [axis.untransform(each) for axis, each in zip(self.posterior.x_axes, rows.T, strict=True)]
        )
        rows[:, self.column] = x
        return rows

    def slope(self, x: Array, level: float | None = None) -> Columns:
        """dy/dx in the user's units; per day for dates. On a log y, linearised about the posterior's mean."""
        along, step, weights = self._continuous(x), 1e-4 * self.resolution, self.posterior.weights.mean
        after, before = along + step, along - step
        gradient = (self._matrix(after) - self._matrix(before)) / (after - before)[:, None]
        gradient /= x[:, None] if self.axis.log else 1
        mean = gradient @ weights
        if self.posterior.y_axis.log:
            matrix = self._matrix(along)
            y = np.exp(matrix @ weights)
            mean, gradient = y * mean, y[:, None] * (gradient + mean[:, None] * matrix)
        return self._interval(mean, gradient, level)

    def area(self, start: float, stop: float, level: float | None = None) -> Columns:
        """∫ y dx in the user's units; y·days for dates. On a log y, linearised about the posterior's mean."""
        along, widths = self._quadrature(*self._continuous(np.array([start, stop])))
        widths = widths * np.exp(along) if self.axis.log else widths
        mean, gradient = 0.0, np.zeros(self.posterior.design.size)
        for first in range(0, len(along), SLICE):
            matrix, width = self._matrix(along[first : first + SLICE]), widths[first : first + SLICE]
            y = self.posterior.y_axis.untransform(matrix @ self.posterior.weights.mean)
            mean += width @ y
            gradient += (width * y if self.posterior.y_axis.log else width) @ matrix
        return self._interval(np.array([mean]), gradient[None], level)

    def peak(self, level: float | None = None, lowest: bool = False) -> Columns:
        """Where the curve is highest within the data, with the place's interval among posterior draws."""
        low, high = self.posterior.extent.low[self.column], self.posterior.extent.high[self.column]
        self._continuous(np.ones(1))
        along, weights = self._grid(low, high, most=SLICE), self.posterior.weights
        curves = np.vstack([weights.mean, weights.draw(1000, 1)]) @ self._matrix(along).T
        places = _summits(along, -curves if lowest else curves)
        tail = weights.probability_below(np.array(-weights.multiplier(level)))
        places = np.r_[places[0], _around(places[0], np.quantile(places[1:], [tail, 1 - tail]))]
        x, lower, upper = self.axis.untransform(places[:, None])
        return {
            "x": x,
            "lower": lower,
            "upper": upper,
            "y": self.posterior.predict(self.user_rows(x))["mean"],
        }

    def invert(self, y: Array, level: float | None = None, y_error: Array | None = None) -> Columns:
        """Each x at which the curve equals a y, with the stretch around it whose band holds that y.

        The band is a new observation's, so the unknown's own noise counts. A stretch may have no end.
        `row` is the place in y of each solution's reading.
        """
        self._continuous(np.ones(1))
        domain, extent = self.posterior.domain(self.column), self.posterior.extent
        near = self._grid(domain.low - domain.width, domain.high + domain.width)
        far = domain.width * np.geomspace(0.01, 1e6, 200)
        grid = np.concatenate([near[0] - far[::-1], near, near[-1] + far])
        on_grid, multiplier = self.posterior.latent(self.rows(grid)), self.posterior.weights.multiplier(level)
        errors = [None] * len(y) if y_error is None else y_error / (y if self.posterior.y_axis.log else 1)
        targets = list(zip(range(len(y)), self.posterior.y_axis.transform(y), errors, strict=True))
        found = [
            (reading, *solution)
            for reading, target, error in tracked(targets)
            for solution in self._solutions(grid, on_grid, target, error, multiplier, (near[0], near[-1]))
        ]
        readings, x, lower, upper = np.reshape(found, (-1, 4)).T
        slack = 1e-9 * domain.width
        in_range = (x >= extent.low[self.column] - slack) & (x <= extent.high[self.column] + slack)
        x, lower, upper = self.axis.untransform(np.array([x, lower, upper]))
        row = readings.astype(np.intp)
        return {"row": row, "y": y[row], "x": x, "lower": lower, "upper": upper, "in_range": in_range}

    def _solutions(
        self,
        grid: Array,
        on_grid: tuple[Array, Array],
        target: float,
        error: float | None,
        multiplier: float,
        near: tuple[float, float],
    ) -> Array:
        """(solutions, 3): x and the ends of its stretch. Far from the data, only where there is none near."""

        def outside(along: Array, curve: tuple[Array, Array] | None = None) -> Array:
            mean, sigma = curve or self.posterior.latent(self.rows(along))
            noise = self.posterior.noise(
                self.rows(along), None if error is None else np.full(len(along), error)
            )
            return np.abs(mean - target) - multiplier * np.hypot(sigma, noise)

        above = on_grid[0] >= target
        crossing = np.flatnonzero(above[1:] != above[:-1])
        x = _root(
            lambda along: self.posterior.latent(self.rows(along))[0] - target,
            grid[crossing],
            grid[crossing + 1],
        )
        close = (x >= near[0]) & (x <= near[1])
        x = x[close] if close.any() else x[np.argsort(np.abs(x - np.mean(near)))[:1]]
        beyond = np.concatenate([[-np.inf], grid[outside(grid, on_grid) > 0], [np.inf]])
        place = np.searchsorted(beyond, x)
        ends, starts = np.concatenate([beyond[place - 1], beyond[place]]), np.tile(x, 2)
        bounded = np.isfinite(ends)
        inner = np.searchsorted(grid, ends[bounded]) + np.where(ends < starts, 1, -1)[bounded]
        last_inside = np.clip(grid[inner], *np.sort([starts[bounded], ends[bounded]], axis=0))
        ends[bounded] = _root(outside, last_inside, ends[bounded])
        return np.column_stack([x, *ends.reshape(2, -1)])

    def _continuous(self, x: Array) -> Array:
        if self.axis.kind == "text":
            raise InputError(f"“{self.axis.name}” holds categories, so there is no curve along it.")
        if not np.isfinite(x).all():
            raise InputError("x must be finite.")
        return self.axis.transform(x)

    def _matrix(self, along: Array) -> Array:
        return self.posterior.design.matrix(self.rows(along))

    def _grid(self, low: float, high: float, most: int = MOST_NODES) -> Array:
        return np.linspace(low, high, int(np.clip(4 * (high - low) / self.resolution, 601, most)))

    def _quadrature(self, start: float, stop: float) -> tuple[Array, Array]:
        """Gauss–Legendre nodes and signed widths, on panels that end at the knots of piecewise bases."""
        low, high = sorted([start, stop])
        origin, step = self.posterior.domain(self.column).low, max(self.resolution / 2, (high - low) / 25_000)
        knots = origin + step * np.arange(np.ceil((low - origin) / step), (high - origin) / step)
        edges = np.union1d(knots, np.linspace(low, high, 9))
        nodes, weights = np.polynomial.legendre.leggauss(8)
        half = np.diff(edges)[:, None] / 2
        along, widths = edges[:-1, None] + half * (nodes + 1), np.sign(stop - start) * half * weights
        return along.ravel(), widths.ravel()

    def _interval(self, mean: Array, gradient: Array, level: float | None) -> Columns:
        sigma = row_norms(gradient @ self.posterior.weights.root)
        margin = self.posterior.weights.multiplier(level) * sigma
        return {"mean": mean, "sigma": sigma, "lower": mean - margin, "upper": mean + margin}


def _root(function: Callable[[Array], Array], a: Array, b: Array) -> Array:
    """A change of sign between each a and b, found by cutting the bracket into 32, ten times over."""
    every, cuts = np.arange(len(a)), np.linspace(0, 1, 33)
    for _ in range(10):
        points = a[:, None] + (b - a)[:, None] * cuts
        points[:, -1] = b
        positive = function(points.ravel()).reshape(points.shape) >= 0
        change = np.argmax(positive[:, 1:] != positive[:, :1], axis=1)
        a, b = points[every, change], points[every, change + 1]
    return np.asarray((a + b) / 2)


def _around(estimate: float, bounds: Array) -> Array:
    """The mean curve's peak need not lie among the likely peaks of the draws."""
    return np.array([min(bounds[0], estimate), max(bounds[1], estimate)])


def _summits(along: Array, curves: Array) -> Array:
    """The place of each curve's maximum, refined by a parabola through the three nearest nodes."""
    every, top = np.arange(len(curves)), np.clip(curves.argmax(axis=1), 1, len(along) - 2)
    before, at, after = curves[every, top - 1], curves[every, top], curves[every, top + 1]
    shift = np.clip((after - before) / np.maximum(2 * (2 * at - before - after), 1e-200), -1, 1)
    places: Array = along[top] + shift * (along[1] - along[0])
    return places
