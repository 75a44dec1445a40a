"""What a posterior expects at some x. Every band, on the canvas or in an export, is asked of this."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.levels import tail_of
from blr_gui.core.progress import tracked
from blr_gui.inference.student import StudentT
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.response import Binary, Latent, Number, Scaled
from blr_gui.model.tabular import Category
from blr_gui.posterior.lopsided import band_table

Columns = dict[str, Array]
Band = tuple[Array, Array]

SLICE = 4096
PROBES = 32


def stacked(tables: Sequence[Columns]) -> Columns:
    """One beneath another."""
    return {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}


def with_bounds(columns: Columns, estimate: str = "mean") -> list[Array]:
    return [columns[key] for key in (estimate, "lower", "upper")]


def bounded(columns: Columns, estimate: str = "mean") -> tuple[float, float, float]:
    """Of the first row."""
    centre, lower, upper = (float(each[0]) for each in with_bounds(columns, estimate))
    return centre, lower, upper


def checked_errors(errors: Array) -> Array:
    """The standard deviations of new points."""
    if len(bad := np.flatnonzero(~((errors > 0) & (errors < np.inf)))):
        which = "this one" if (errors == errors[0]).all() else f"that of row {bad[0] + 1}"
        raise InputError(f"An error must be above 0, but {which} is {errors[bad[0]]:g}.")
    return errors


def unknown(design: Design, x: Array) -> Array:
    """Which cells of a table hold a new category, or a blank where the data had none."""
    cells = np.isnan(x) & design.tabular
    cells[:, design.blanks] = False
    return np.asarray(cells)


@dataclass(frozen=True, eq=False)
class Predictive:
    """All in the plot's units, which are logarithms on a log axis. It is NaN where a curve's x is missing."""

    model: Model
    weights: StudentT
    x: Array  # (n, predictors)
    error: Array | None = None  # a new point's sd, in place of the noise
    relative_error: Array | float = 1.0  # or as a multiple of the noise
    known: Array | None = None  # the design matrix, if it is at hand

    @cached_property
    def matrix(self) -> Array:
        return self._matrix(self.x) if self.known is None else self.known

    @cached_property
    def latent(self) -> Latent:
        starts = range(0, len(self.x), SLICE)
        matrices = (self._matrix(self.x[start : start + SLICE]) for start in tracked(starts))
        f, sigma, *apart = (
            self._moments(self.matrix) if len(starts) < 2 else np.hstack([*map(self._moments, matrices)])
        )
        if (lacking := unknown(self.model.design, self.x)).any():
            columns = np.flatnonzero(lacking.any(axis=0)).tolist()
            sigma = np.sqrt(sigma**2 + lacking[:, columns] @ np.array(list(map(self._ignorance, columns))))
        response = self.model.response
        if not isinstance(response, Scaled):
            if self.error is not None:
                raise InputError(
                    f"y is taken as “{response.title.lower()}”, so a new point has no error of its own."
                )
            return Latent(f, sigma, apart[0] if apart else np.zeros(len(f)))
        noise = self.weights.noise * self.relative_error * self.model.relative_noise(self.x)
        return Latent(f, sigma, np.hypot(noise, apart[0]) if apart else noise)

    @cached_property
    def _observed(self) -> Latent:
        """With a new point's own error as its noise."""
        latent, response = self.latent, self.model.response
        if self.error is None or not isinstance(response, Scaled):
            return latent
        noise = response.scaled_error(latent, self.error)
        if self.weights.deviation is not None:
            noise = np.hypot(noise, row_norms(self.matrix @ self.weights.deviation))
        return latent._replace(noise=noise)

    @cached_property
    def mean(self) -> Array:
        return self.curve(self.latent.f)

    def curve(self, f: Array) -> Array:
        """The mean of y, were the sum of the terms f."""
        return np.asarray(self.model.response.mean(f, self.latent.noise))

    @property
    def gain(self) -> Array:
        """d mean / df."""
        f, response = self.latent.f, self.model.response
        if isinstance(response, Number):
            return np.where((f > response.low) & (f < response.high), 1.0, 0.0)
        step = 1e-3 * (self.latent.total + 1e-6 * np.abs(f) + 1e-100)
        return np.asarray((self.curve(f + step) - self.curve(f - step)) / (2 * step))

    def band(self, level: float | None) -> Band:
        """Of a new observation."""
        z, tail, response = self.weights.multiplier(level), tail_of(level), self.model.response
        below, above = (self._observed._replace(sigma=sigma) for sigma in self._sigmas(level))
        return response.quantile(below, -z, tail), response.quantile(above, z, 1 - tail)

    def curve_band(self, level: float | None) -> Band:
        z, (below, above) = self.weights.multiplier(level), self._sigmas(level)
        return self.curve(self.latent.f - z * below), self.curve(self.latent.f + z * above)

    def telling_band(self, level: float | None) -> Band:
        """A new observation's, unless that is only ever 0 or 1."""
        return self.curve_band(level) if isinstance(self.model.response, Binary) else self.band(level)

    def columns(self, level: float | None) -> Columns:
        response, z, tail = self.model.response, self.weights.multiplier(level), tail_of(level)
        columns = response.columns(self.latent, z, tail)
        if self.error is not None:
            own = response.columns(self._observed, z, tail)
            columns |= {name: own[name] for name in ("lower", "upper", "sigma")}
        if self.weights.drawn():
            bounds = *self.band(level), *self.curve_band(level)
            columns |= zip(("lower", "upper", "curve_lower", "curve_upper"), bounds, strict=True)
        return columns

    def exceedance(self, y: Array) -> Array:
        """The probability that a new observation lies above y: one less the cdf."""
        at = self._observed._replace(sigma=np.where(y < self.latent.f, *self._sigmas(None)))
        return self.model.response.exceedance(at, y, self.weights.probability_below)

    def draws(self, count: int, seed: int = 0) -> Array:
        """(count, n): sample functions."""
        if (equation := self.model.design.equation) and (draws := self.weights.drawn()):
            return self.curve(equation.curves(self.x[:, 0], draws.some(count, seed)))
        return self.curve(self.weights.draw(count, seed) @ self.matrix.T)

    def _sigmas(self, level: float | None) -> Band:
        """Those that give the curve's band, below it and above. An equation's differ."""
        if not (draws := self.weights.drawn()):
            return self.latent.sigma, self.latent.sigma
        x, table = band_table(self.model, self.weights, draws, level)
        below, above = (np.exp(np.interp(self.x[:, 0], x, each)) for each in table)
        return below / (z := self.weights.multiplier(level)), above / z

    def _matrix(self, x: Array) -> Array:
        if np.isfinite(x).all():
            return self.model.matrix(x)
        design, flat = self.model.design, np.isinf(self.weights.prior_sd)
        optional = np.full(design.predictors, design.tabular and not flat)  # least squares needs every number
        optional[[term.column for term in design.terms if isinstance(term.basis, Category)]] = True
        known = (np.isfinite(x) | (np.isnan(x) & optional)).all(axis=1)
        matrix = np.full((len(x), self.model.design.size), np.nan)
        matrix[known] = self.model.matrix(x[known])
        return matrix

    def _ignorance(self, column: int) -> float:
        """The variance that f gains where this predictor's value is unknown: that of f over its values."""
        design = self.model.design
        term = next(term for term in design.terms if term.column == column)
        count = term.size if isinstance(term.basis, Category) else PROBES
        rows = np.full((count + 1, design.predictors), np.nan)
        rows[1:, column] = term.domain.low + term.domain.width * (np.arange(count) + 0.5) / count
        matrix = design.matrix(rows)
        change, doubt, *_ = self._moments(matrix[1:] - matrix[0])
        return float(np.mean(change**2 + doubt**2)) * (count + 1) / max(count - 1, 1)

    def _moments(self, matrix: Array) -> list[Array]:
        """f and its sigma; and for the typical group, the sd of a new group's f about it."""
        roots = [root for root in (self.weights.root, self.weights.deviation) if root is not None]
        return [matrix @ self.weights.mean, *(row_norms(matrix @ root) for root in roots)]
