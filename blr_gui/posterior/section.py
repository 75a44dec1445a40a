"""Questions about a model's curve along one predictor: slope, area and peak."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.levels import tail_of
from blr_gui.data.axis import Axis
from blr_gui.model.basis import Basis
from blr_gui.model.design import Term
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import SLICE, Columns, Predictive

MOST_NODES = 200_000
CYCLE = 840  # places in one; hours, weekdays and months all fall on them


@dataclass(frozen=True, eq=False)
class Section:
    """The model along one predictor, with the others at `held` (in the model's units) or their centre."""

    posterior: Posterior
    column: int = 0
    held: Array | None = None

    @classmethod
    def of_curve(cls, posterior: Posterior, question: str) -> "Section":
        """For a question that doesn't say where other predictors would be held."""
        if len(posterior.x_axes) > 1:
            raise InputError(f"{question} needs a model with one predictor.")
        return cls(posterior)

    @property
    def axis(self) -> Axis:
        return self.posterior.x_axes[self.column]

    @property
    def terms(self) -> list[Term]:
        """Those of the predictor's own curve."""
        return [term for term in self.posterior.design.terms if term.column == self.column and term.main]

    @property
    def span(self) -> Array:
        """Where the data begin and end, in the model's units."""
        return np.array(self.posterior.extent[:2])[:, self.column]

    @property
    def resolution(self) -> float:
        """The distance in warped x over which the curve changes much, apart from steps and peaks."""
        factors = self.posterior.design.factors
        return min(each.basis.resolution(each.domain) for each in factors if each.column == self.column)

    @property
    def landmarks(self) -> Array:
        """Where its steps and peaks are, or an equation moves most."""
        return self._unwarped(np.concatenate([term.basis.landmarks(term.domain) for term in self.terms]))

    def of_group(self, code: int | None) -> "Section":
        """With no code, it is itself: the typical group's, if there are groups."""
        groups = self.posterior.groups
        return replace(self, posterior=groups[code]) if groups and code is not None else self

    def warped(self, along: Array) -> Array:
        warp = self.posterior.model.warp(self.column)
        return np.asarray(warp(along)) if warp else along

    def _unwarped(self, warped: Array) -> Array:
        warp = self.posterior.model.warp(self.column)
        return warp.inverse(warped) if warp else warped

    def detail(self, low: float, high: float) -> float:
        """How many times the resolution fits between these."""
        return float(np.ptp(self.warped(np.array([low, high])))) / self.resolution

    def refined(self, even: Array) -> Array:
        """Ascending x, with more wherever a warp, a step or a peak needs them."""
        marks = self.landmarks
        more = marks[(marks > even[0]) & (marks < even[-1])]
        if self.posterior.model.warp(self.column):
            low, high = self.warped(even[[0, -1]])
            more = np.append(more, self._unwarped(np.linspace(low, high, len(even))[1:-1]))
        return np.union1d(even, more) if len(more) and even[0] < even[-1] else even

    def at(self, along: Array, error: Array | None = None) -> Predictive:
        return self.posterior.predictive(self.rows(along), error)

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
        """dy/dx in the user's units; per day for dates. On a scale of y, its band is linearised."""
        along, weights = self._continuous(x), self.posterior.weights.mean
        marks = np.unique(self.warped(self.landmarks))
        gaps = np.interp(self.warped(along), marks[1:], np.diff(marks)) if len(marks) > 1 else np.inf
        step = np.maximum(
            1e-4 * np.minimum(gaps, self.resolution), 64 * np.spacing(np.abs(self.warped(along)))
        )
        ends = [self._unwarped(self.warped(along) + side * step) for side in (1, -1)]
        here, after, before = map(self.at, (along, *ends))
        if (undefined := np.isnan(before.matrix[:, 0])).any():  # where a formula begins
            ends[1] = np.where(undefined, along, ends[1])
            before = self.at(ends[1])
        run = (ends[0] - ends[1]) * self.axis.stretch(along)
        # The change in f is taken weight by weight, or a large intercept would swamp it.
        rise, gain, f = after.matrix - before.matrix, self.posterior.gain(here), here.latent.f
        mean = gain * (rise @ weights) + (self.posterior.y(after, f) - self.posterior.y(before, f))
        gradient = (
            gain[:, None] * rise
            + (self.posterior.gain(after) - self.posterior.gain(before))[:, None] * here.matrix
        )
        return self.posterior.interval(mean / run, gradient / run[:, None], level)

    def rise(self, start: float, stop: float, level: float | None = None) -> Columns:
        """The change of y from one x to another, with any seasons left out."""
        here = self.at(self._continuous(np.array([start, stop])))
        return self.change(here, here.matrix * ~self._weights_of(lambda basis: basis.repeats), level)

    def swing(self, period: float, level: float | None = None) -> Columns:
        """From the lowest to the highest y of a season's last cycle, with all else at its mean over that."""
        own = self._weights_of(lambda basis: math.isclose(getattr(basis, "period", 0) or 0, period))
        along = self.span[1] - np.linspace(0, period, CYCLE, endpoint=False)
        matrix = self.at(along).matrix
        matrix = np.where(own, matrix, matrix.mean(axis=0))
        ends = np.argsort(matrix @ self.posterior.weights.mean)[[0, -1]]
        return self.change(self.at(along[ends]), matrix[ends], level)

    def _weights_of(self, wanted: Callable[[Basis], bool]) -> Array:
        chosen = np.zeros(self.posterior.design.size, bool)
        for term, block in self.posterior.design.blocks():
            chosen[block] = wanted(term.basis)
        return chosen

    def change(self, here: Predictive, matrix: Array, level: float | None) -> Columns:
        """Of y, between two rows of basis functions."""
        return self.posterior.summed(replace(here, known=matrix), np.array([-1.0, 1.0]), level)

    def area(self, start: float, stop: float, level: float | None = None) -> Columns:
        """∫ y dx in the user's units; y·days for dates. On a scale of y, its band is linearised."""
        along, widths = self._quadrature(*self._continuous(np.array([start, stop])))
        widths = widths * self.axis.stretch(along)
        mean, gradient = 0.0, np.zeros(self.posterior.design.size)
        for first in range(0, len(along), SLICE):
            here, width = self.at(along[first : first + SLICE]), widths[first : first + SLICE]
            mean += width @ self.posterior.y(here, here.latent.f)
            gradient += (width * self.posterior.gain(here)) @ here.matrix
        return self.posterior.interval(np.array([mean]), gradient[None], level)

    def peak(self, level: float | None = None, lowest: bool = False) -> Columns:
        """Where the curve is highest within the data, with the place's interval among posterior draws."""
        low, high = self.posterior.extent.low[self.column], self.posterior.extent.high[self.column]
        self.require_curve()
        along = self.grid(low, high, most=SLICE)
        here = self.at(along)
        curves = np.vstack([here.mean, here.draws(1000, 1)])
        places = _summits(along, -curves if lowest else curves)
        tail = tail_of(level)
        places = np.r_[places[0], _around(places[0], np.quantile(places[1:], [tail, 1 - tail]))]
        x, lower, upper = self.axis.untransform(places[:, None])
        return {
            "x": x,
            "lower": lower,
            "upper": upper,
            "y": self.posterior.predict(self.user_rows(x))["mean"],
        }

    def require_curve(self) -> None:
        if self.axis.kind == "text":
            raise InputError(f"“{self.axis.name}” holds categories, so there is no curve along it.")

    def _continuous(self, x: Array) -> Array:
        self.require_curve()
        if not np.isfinite(x).all():
            raise InputError("x must be finite.")
        return self.axis.transform(x)

    def grid(self, low: float, high: float, most: int = MOST_NODES) -> Array:
        return self.refined(np.linspace(low, high, int(np.clip(4 * self.detail(low, high), 601, most))))

    def _quadrature(self, start: float, stop: float) -> tuple[Array, Array]:
        """Gauss–Legendre nodes and signed widths, on panels that end at the knots of piecewise bases."""
        low, high = self.warped(ends := np.sort([start, stop])).tolist()
        origin, step = self.terms[0].domain.low, max(self.resolution / 2, (high - low) / 25_000)
        knots = origin + step * np.arange(np.ceil((low - origin) / step), (high - origin) / step)
        edges = np.union1d(self._unwarped(knots), self.refined(np.linspace(ends[0], ends[1], 33)))
        nodes, weights = np.polynomial.legendre.leggauss(8)
        half = np.diff(edges)[:, None] / 2
        along, widths = edges[:-1, None] + half * (nodes + 1), np.sign(stop - start) * half * weights
        return along.ravel(), widths.ravel()


def _around(estimate: float, bounds: Array) -> Array:
    """The mean curve's peak need not lie among the likely peaks of the draws."""
    return np.array([min(bounds[0], estimate), max(bounds[1], estimate)])


@np.errstate(over="ignore")  # where the parabola opens upwards, the shift is as far as it may be
def _summits(along: Array, curves: Array) -> Array:
    """The place of each curve's maximum, refined by a parabola through the three nearest nodes."""
    curves = np.nan_to_num(curves, nan=-1e150, posinf=1e150, neginf=-1e150)  # where a formula has no value
    every, top = np.arange(len(curves)), np.clip(curves.argmax(axis=1), 1, len(along) - 2)
    left, right = along[top] - along[top - 1], along[top + 1] - along[top]
    rise, fall = (curves[every, top] - curves[every, top + side] for side in (-1, 1))
    shift = (rise * right**2 - fall * left**2) / np.maximum(2 * (rise * right + fall * left), 1e-280)
    places: Array = along[top] + np.clip(shift, -left, right)
    return places
