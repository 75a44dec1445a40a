"""A fitted model that stands alone: it predicts in the user's units without the data."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from blr_gui.core.arrays import Array, row_norms, scaled_row_norms
from blr_gui.core.errors import InputError
from blr_gui.data.axis import BLANK, Axis, time_among
from blr_gui.data.cadence import Cadence
from blr_gui.inference.solver import lower_root
from blr_gui.inference.student import StudentT
from blr_gui.model.bases import Unwarped
from blr_gui.model.basis import Domain
from blr_gui.model.design import Design, Term
from blr_gui.model.model import Model
from blr_gui.model.response import Binary
from blr_gui.model.spec import describe, format_spec
from blr_gui.model.tabular import Slope
from blr_gui.posterior.groups import Groups
from blr_gui.posterior.predictive import Columns, Predictive, stacked, unknown

STRIDES = np.linspace(-1, 1, 9)


class Extent(NamedTuple):
    """Where the data lie, in the model's units, with an entry for each predictor."""

    low: Array
    high: Array
    centre: Array  # the mean or, for text and for two values, the commonest
    covariance: Array
    quantiles: Array | None = None  # (quantiles, predictors) at even steps, if there are several

    def completed(self, whole: "Extent") -> "Extent":
        """A group's, with all the groups' values of any predictor that it lacks."""
        if self.quantiles is None or whole.quantiles is None:
            return self
        pairs = zip((*whole[:3], whole.quantiles), (*self[:3], self.quantiles), strict=True)
        low, high, centre, quantiles = (np.where(np.isnan(self.low), *pair) for pair in pairs)
        return Extent(low, high, centre, self.covariance, quantiles)


@dataclass(frozen=True, eq=False)
class Posterior:
    """Its methods take x of shape (n, predictors) in the user's units, unless they say otherwise."""

    x_axes: tuple[Axis, ...]
    y_axis: Axis
    model: Model
    weights: StudentT
    extent: Extent
    count: int
    y_scale: float  # the unit in which α is stated
    typical_error: float | None  # the geometric mean of the points' errors, if they have any
    set_aside: int = 0  # how many of the `count` points are outliers
    cadence: Cadence | None = None  # of the time
    groups: Groups | None = None  # it is then the typical group's

    @property
    def time(self) -> int:
        return time_among(self.x_axes)

    @property
    def last(self) -> float:
        """The latest time that was fitted, in the user's units."""
        return float(self.x_axes[self.time].untransform(self.extent.high[self.time]))

    @property
    def design(self) -> Design:
        return self.model.design

    @property
    def alpha(self) -> float:
        return (self.y_scale / self.weights.prior_sd) ** 2

    @property
    def beta(self) -> float:
        return self.weights.noise**-2

    @property
    def title(self) -> str:
        return f"{self.y_axis.name} against {', '.join(axis.name for axis in self.x_axes)}"

    @property
    def is_series(self) -> bool:
        """Whether its level wanders, or that of any of its groups."""
        return any(each.design.level for each in self.groups or [self])

    @property
    def centre_name(self) -> str:
        """What `mean` is."""
        return (
            "median"
            if self.y_axis.log
            else "probability"
            if isinstance(self.model.response, Binary)
            else "mean"
        )

    @property
    def noun(self) -> str:
        """For one of the numbers that are fitted."""
        return "parameter" if self.design.equation else "weight"

    @property
    def linearised(self) -> "Posterior":
        """With the even bands of an equation's tangent."""
        return replace(self, weights=replace(self.weights, drawn=lambda: None))

    @property
    def seen(self) -> float:
        """About how many points lie behind it, those of earlier batches included."""
        return max(self.count, self.weights.dof if math.isfinite(self.weights.dof) else 0)

    @property
    def has_blanks(self) -> bool:
        """Whether rows with blank cells were fitted."""
        return bool(self.design.blanks) or any(BLANK in axis.levels for axis in self.x_axes)

    @property
    def of_new_group(self) -> "Posterior":
        """What is known of a group that has no points yet. With no groups, it is itself."""
        if self.weights.deviation is None:
            return self
        root = lower_root(np.hstack([self.weights.root, self.weights.deviation]))
        return replace(self, weights=replace(self.weights, root=root, deviation=None), groups=None)

    def by_group(self, codes: Array, x: Array, answer: Callable[["Posterior", Array], Columns]) -> Columns:
        """For each row of x, from its own group's posterior; from this one where its code is -1."""
        if not (self.groups and len(x)):
            return answer(self, x)
        order = np.argsort(codes, kind="stable")
        present, starts = np.unique(codes[order], return_index=True)
        parts = [
            answer(self.groups[code] if code >= 0 else self, x[places])
            for code, places in zip(present.tolist(), np.split(order, starts[1:]), strict=True)
        ]
        back = order.argsort()
        return {key: values[back] for key, values in stacked(parts).items()}

    def domain(self, column: int = 0) -> Domain:
        """Where the predictor's terms are laid out, before any warp."""
        domain = next(term.domain for term in self.design.terms if term.column == column)
        warp = self.model.warp(column)
        return Domain(*warp.inverse(np.array([domain.low, domain.high])).tolist()) if warp else domain

    def transform(self, x: Array) -> Array:
        if not any(axis.log for axis in self.x_axes):
            return x
        return np.column_stack(
            [axis.transform(values) for axis, values in zip(self.x_axes, x.T, strict=True)]
        )

    def predictive(self, x: Array, error: Array | None = None) -> Predictive:
        """x and any errors are in the plot's units. With no error given, a new point's is a typical one's."""
        if error is not None and self.typical_error:
            return Predictive(self.model, self.weights, x, relative_error=error / self.typical_error)
        return Predictive(self.model, self.weights, x, error)

    def predict(self, x: Array, level: float | None = None, y_error: Array | None = None) -> Columns:
        """On a log y, `mean` is the median, and a sigma is the median times the sigma of log y."""
        with np.errstate(over="ignore", invalid="ignore"):
            return in_user_units(self._observing(x, y_error).columns(level), self.y_axis)

    def exceedance(self, x: Array, threshold: float | Array, y_error: Array | None = None) -> Array:
        """The probability that a new observation lies above the threshold."""
        return self._observing(x, y_error).exceedance(self.y_axis.transform(np.atleast_1d(threshold)))

    def _observing(self, x: Array, y_error: Array | None) -> Predictive:
        x = self.transform(x)
        if y_error is not None and self.y_axis.log:
            y_error = y_error / self.y_axis.stretch(self.predictive(x).mean)
        return self.predictive(x, y_error)

    def y(self, predictive: Predictive, f: Array) -> Array:
        """The mean in the user's units, were the sum of the terms f."""
        return self.y_axis.untransform(predictive.curve(f))

    def gain(self, predictive: Predictive) -> Array:
        """The change of y, in the user's units, for a change in f."""
        return np.asarray(predictive.gain * self.y_axis.stretch(predictive.mean))

    def interval(self, mean: Array, gradient: Array, level: float | None) -> Columns:
        """Of quantities that move with the weights at these rates."""
        sigma = row_norms(gradient @ self.weights.root)
        margin = self.weights.multiplier(level) * sigma
        return {"mean": mean, "sigma": sigma, "lower": mean - margin, "upper": mean + margin}

    def summed(self, here: Predictive, shares: Array, level: float | None) -> Columns:
        """Σ shares × y over these rows: a difference, or a mean of differences.

        Its bounds are its extremes as the weights move, by the level's sigmas, in the direction that changes
        it most. That is exact on y's own scale, and on any other it keeps to what y can be.
        """
        f, root = here.latent.f, self.weights.root
        reach = here.latent.sigma + 1e-6 * np.abs(f) + 1e-100
        gain = (self.y(here, f + reach) - self.y(here, f - reach)) / (2 * reach)
        direction = (shares * gain) @ here.matrix @ root
        step = here.matrix @ (root @ (direction / (scaled_row_norms(direction[None]) + 1e-300)))
        sums = self.y(here, f + self.weights.multiplier(level) * np.outer(STRIDES, step)) @ shares
        return {
            "mean": sums[[len(STRIDES) // 2]],
            "lower": sums.min(keepdims=True),
            "upper": sums.max(keepdims=True),
        }

    def sample(self, x: Array, count: int, seed: int = 0) -> Array:
        """(count, n): posterior sample functions."""
        if count < 0 or seed < 0:
            raise InputError("The count and the seed of sample functions can't be negative.")
        return self.y_axis.untransform(self.predictive(self.transform(x)).draws(count, seed))

    def coefficients(self, level: float | None = None) -> Columns:
        change = self.model.to_user()
        estimate, root = change @ self.weights.mean, change @ self.weights.root
        sigma = scaled_row_norms(root)  # the squares of high powers' sigmas would underflow
        # A flat prior's reference level. An equation's first weight is its curve's.
        pinned = row_norms(self.weights.root[-len(estimate) :]) < 1e-90 * self.weights.noise
        estimate[pinned & (np.abs(estimate) < 1e-90 * self.weights.noise)], sigma[pinned] = 0, 0
        margin = self.weights.multiplier(level) * sigma
        return {"estimate": estimate, "sigma": sigma, "lower": estimate - margin, "upper": estimate + margin}

    def covariance(self) -> Array:
        root = self.model.to_user() @ self.weights.root
        with np.errstate(over="ignore", invalid="ignore"):  # a sigma may be in range and its square not
            return np.asarray(root @ root.T)

    def labels(self) -> list[str]:
        """A name for each coefficient."""
        labels = ["intercept"] if self.design.intercept else []
        for term in self.design.terms:
            labels += map(" × ".join, product(*map(self._labels, term.factors)))
        return labels

    def _labels(self, factor: Term) -> list[str]:
        axis, variable, basis = self.x_axes[factor.column], self.variable(factor.column), factor.basis
        if isinstance(basis, Slope) and (median := basis.usual(factor.domain) - factor.domain.origin):
            return [f"({variable} {'−' if median > 0 else '+'} {abs(median):.10g})"]
        if type(basis) in (Unwarped, Slope):
            return [variable.removeprefix("stretched ")]
        return [f"{axis.name} = {level}" for level in axis.levels] or basis.labels(variable)

    def scale_name(self, y: str | None = None) -> str:
        """The quantity that the terms add up to."""
        y = y or self.y_axis.name
        return f"ln({y})" if self.y_axis.log else self.model.response.link_of(y)

    def variable(self, column: int = 0) -> str:
        """The quantity whose powers a polynomial's coefficients multiply."""
        axis = self.x_axes[column]
        if axis.dates and not self.model.warp(column):
            return f"(days since {axis.format(self.domain(column).origin)})"
        name = f"ln({axis.name})" if axis.log else axis.name
        return f"stretched {name}" if self.model.warp(column) else name

    def spec(self, column: int = 0) -> str:
        return format_spec(self.design.by_predictor()[column], self.x_axes[column].dates)

    def term_names(self) -> list[str]:
        """Each term in words."""

        def name(factor: Term) -> str:
            axis = self.x_axes[factor.column]
            return f"{axis.name}: " * (len(self.x_axes) > 1) + describe(factor.basis, axis.dates)

        return [" × ".join(map(name, term.factors)) for term in self.design.terms]

    def pair_name(self, pair: tuple[int, ...]) -> str:
        return " × ".join(self.x_axes[column].name for column in pair)

    def predictor_correlation(self) -> tuple[Array, Array]:
        """Which predictors are numbers or dates that vary, and their correlation matrix."""
        covariance = self.extent.covariance
        varying = np.flatnonzero((covariance.diagonal() > 0) & [axis.kind != "text" for axis in self.x_axes])
        sd = np.sqrt(covariance.diagonal()[varying])
        return varying, covariance[np.ix_(varying, varying)] / np.outer(sd, sd)

    def far_from_data(self, x: Array) -> Array:
        """Whether each row has a value beyond or unlike the data's, or combines values as they never do."""
        x, extent = self.transform(x), self.extent
        far = np.asarray(((x < extent.low) | (x > extent.high) | unknown(self.design, x)).any(axis=1))
        varying, correlation = self.predictor_correlation()
        if len(varying) > 1:
            z = np.nan_to_num(x - extent.centre)[:, varying] / np.sqrt(extent.covariance.diagonal()[varying])
            distance = np.sum(z * np.linalg.solve(correlation + 1e-9 * np.eye(len(varying)), z.T).T, axis=1)
            far |= distance > 2 * special.chdtri(len(varying), 1e-3)
        return far


def in_user_units(columns: dict[str, Any], y_axis: Axis) -> dict[str, Any]:
    """A prediction from the plot's units. Exports trace it."""
    if not y_axis.log:
        return columns
    stretch = y_axis.stretch(columns["mean"])
    return {
        name: stretch * each if "sigma" in name else y_axis.from_log(each) for name, each in columns.items()
    }
