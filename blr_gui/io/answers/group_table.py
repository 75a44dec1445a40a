"""What is asked of every group at once: a table with a row for each, and the difference of two."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.forecast import next_x, usual_steps
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.progress import tracked
from blr_gui.data.axis import Axis
from blr_gui.io.answers.columns import NUMBER, in_words
from blr_gui.io.frames import Column
from blr_gui.io.questions.forecasting import shown_forecast
from blr_gui.io.questions.typed import typed_value
from blr_gui.posterior.contrasts import contrast
from blr_gui.posterior.groups import Difference, Groups
from blr_gui.posterior.inversion import invert
from blr_gui.posterior.parameters import parameters, quantity_names
from blr_gui.posterior.predictive import with_bounds
from blr_gui.posterior.section import Section
from blr_gui.posterior.words import step_in_words
from blr_gui.project import Display, Questions, Range

MOST_NODES = 2000  # along a difference


class Measure(NamedTuple):
    """One answer for each group or, in a contrast, for each parameter."""

    name: str
    title: str  # with the values that were asked about
    axis: Axis
    values: Array  # (3, groups): the estimate and its bounds; NaN where a group has no answer

    def in_words(self) -> list[str]:
        def written(estimate: float, lower: float, upper: float) -> str:
            if np.isnan(estimate):
                return "none"
            centre, low, high = in_words(self.axis, estimate, lower, upper)
            return centre if lower == upper else f"{centre} ({low} to {high})"

        return [written(*each) for each in self.values.T.tolist()]

    @property
    def columns(self) -> list[Column]:
        names = self.name, f"{self.name}_lower", f"{self.name}_upper"
        return [(replace(self.axis, name=name), each) for name, each in zip(names, self.values, strict=True)]


@dataclass(frozen=True, eq=False)
class GroupTable:
    """All along one section, with any other predictors held alike for every group."""

    section: Section
    display: Display
    questions: Questions
    fit: Fit | None = None
    most: int | None = None  # rows

    @classmethod
    def of(cls, fit: Fit) -> "GroupTable":
        return cls(fit.section(), fit.project.display, fit.project.questions, fit)

    @property
    def groups(self) -> Groups:
        if not self.section.posterior.groups:
            raise InputError("This fit has no groups. Choose a group column, or several columns of y.")
        return self.section.posterior.groups

    @cached_property
    def spans(self) -> Array:
        """(2, groups): where each group's points begin and end, in the user's units."""
        ends = np.array([each.extent[:2] for each in self.groups])[:, :, self.section.column]
        return self.section.axis.untransform(ends.T)

    def about(self) -> list[Column]:
        axis, counts = self.section.axis, np.array([self.groups[code].count for code in self._codes], float)
        spans = [
            (replace(axis, name=name), self.spans[k, : self.most]) for k, name in enumerate(("first", "last"))
        ]
        return [(self.groups.axis, np.arange(len(counts), dtype=float)), (Axis("points"), counts), *spans]

    def measures(self) -> Iterator[Measure]:
        """Those that have been asked for; and unasked, a curve's shape, parameters or a series' forecast."""
        series, curve = self.section.posterior.is_series, not self.section.axis.levels
        if equation := self.section.posterior.design.equation:
            yield from self.parameters()
        shape = not (equation or series)
        if shape or self.questions.group_at:
            yield from (self.value(), self.slope()) if curve else [self.value()]
        if curve and shape:
            yield self.peak()
        if curve and (shape or self.display.limits):
            yield self.area()
        if curve and self.questions.group_y:
            yield self.x_from_y()
        if self.display.horizon is not None or (series and len(self.section.posterior.x_axes) == 1):
            yield self.forecast()

    def columns(self) -> list[Column]:
        return [*self.about(), *(column for each in self.measures() for column in each.columns)]

    def parameters(self) -> list[Measure]:
        every = (parameters(self.groups[code], self.display.level) for code in tracked(self._codes))
        values = np.array([with_bounds(each, "estimate") for each in every]).T
        names = quantity_names(self.section.posterior)
        return [Measure(name, name, NUMBER, each) for name, each in zip(names, values, strict=True)]

    def contrasts(self) -> Iterator[Measure]:
        """The difference and the ratio of the pair, with an entry for each parameter."""
        a, b = self.pair
        for name, sign in {"difference": "−", "ratio": "/"}.items():
            found = contrast(self.groups, a, b, name == "ratio", self.display.level)
            title = f"{self.groups.name(a)} {sign} {self.groups.name(b)}"
            yield Measure(name, title, NUMBER, np.array(with_bounds(found, "estimate")))

    def value(self) -> Measure:
        rows, name = self.section.user_rows(self.at), self.section.posterior.centre_name.capitalize()

        def answer(own: Section, _: int) -> Iterable[Array]:
            predicted = own.posterior.predict(rows, self.display.level)
            return [predicted[key] for key in ("mean", "curve_lower", "curve_upper")]

        return self._measure("value", f"{name} at {self._written(self.at[0])}", answer)

    def slope(self) -> Measure:
        title = f"Slope{' per day' * self.section.axis.dates} at {self._written(self.at[0])}"
        return self._measure(
            "slope", title, lambda own, _: with_bounds(own.slope(self.at, self.display.level))
        )

    def peak(self) -> Measure:
        def answer(own: Section, code: int) -> Iterable[Array]:
            return with_bounds(own.peak(self.display.level), "x") if np.ptp(self.spans[:, code]) else ()

        return self._measure("peak", f"{self.section.axis.name} of the peak", answer, self.section.axis)

    def area(self) -> Measure:
        limits = self.display.limits or self.common
        title = "Area from {} to {}".format(*map(self._written, limits))
        return self._measure("area", title, lambda own, _: with_bounds(own.area(*limits, self.display.level)))

    def x_from_y(self) -> Measure:
        """The first solution within the group's data, or else the first."""
        y_axis, axis = self.section.posterior.y_axis, self.section.axis
        if not self.questions.group_y:
            raise InputError(f"Type the value of {y_axis.name} whose {axis.name} you want.")
        y = np.array([typed_value(self.questions.group_y, y_axis, self.questions.decimal)])

        def answer(own: Section, _: int) -> Iterable[Array]:
            found = invert(own, y, self.display.level)
            return (each[np.argsort(~found["in_range"], kind="stable")] for each in with_bounds(found, "x"))

        return self._measure("x", f"{axis.name} where {y_axis.name} is {y[0]:g}", answer, axis)

    def forecast(self) -> Measure:
        """A new observation at the horizon."""
        whole, horizon, level = self.section.posterior, self.display.horizon, self.display.level
        if horizon is None:
            horizon = float(next_x(whole, usual_steps(whole, np.empty(0)))[-1])

        def answer(own: Section, code: int) -> Iterable[Array]:
            if not self.fit or len(whole.x_axes) == 1:
                return with_bounds(own.posterior.predict(own.user_rows(np.array([horizon])), level))
            member = self.fit.member(code)
            asked = member.project.with_display(predictor=whole.time, horizon=horizon)
            return (
                each[-1:] for each in with_bounds(shown_forecast(replace(member, project=asked)).predicted)
            )

        return self._measure("forecast", f"Forecast for {step_in_words(whole, horizon)}", answer)

    @property
    def paired(self) -> bool:
        """Whether two groups are plainly the ones to compare."""
        return len(self.groups) == 2 or (len(self.groups) > 2 and bool(self.display.pair))

    @property
    def pair(self) -> tuple[int, int]:
        """The display's, or else the second group and the first."""
        groups, asked = self.groups, self.display.pair
        if len(groups) < 2:
            raise InputError("A difference needs two groups.")
        a, b = map(groups.find, asked) if asked and {*asked} <= {*groups.axis.levels} else (1, 0)
        return a, b

    def difference(self) -> Difference:
        """Of the pair's curves, over the x that both have."""
        groups, axis, (a, b), level = self.groups, self.section.axis, self.pair, self.display.level
        own = [self.section.of_group(code) for code in (a, b)]
        lows, highs = np.array([each.span for each in own]).T
        overlapping = bool(lows.max() <= highs.min())
        low, high = (lows.max(), highs.min()) if overlapping else (lows.min(), highs.max())
        if axis.levels:
            x = np.arange(low, high + 1)
        else:
            x = axis.untransform(np.union1d(*(each.grid(low, high, MOST_NODES) for each in own)))
        band, names = (
            groups.difference(a, b, self.section.user_rows(x), level),
            (groups.name(a), groups.name(b)),
        )
        return Difference((a, b), names, axis, x, band, overlapping)

    @property
    def _codes(self) -> range:
        return range(len(self.groups))[: self.most]

    @property
    def common(self) -> Range:
        """The x that most groups cover or, if there is none, that any does."""
        first, last = np.sort(self.spans).tolist()
        low, high = first[-1 - len(first) // 5], last[len(last) // 5]
        return (low, high) if low < high else (first[0], last[-1])

    @cached_property
    def at(self) -> Array:
        """As typed, or else a round value amid the groups' common x."""
        axis = self.section.axis
        if self.questions.group_at or axis.levels:
            return np.array(
                [typed_value(self.questions.group_at or axis.levels[0], axis, self.questions.decimal)]
            )
        low, high = axis.transform(np.array(self.common))
        middle = axis.untransform(np.array((low + high) / 2)).item()
        return np.array([typed_value(axis.format_near(middle, (high - low) / 4).replace(",", ""), axis)])

    def _written(self, x: float) -> str:
        return self.section.axis.in_words(x, 7)

    def _measure(
        self, name: str, title: str, answer: Callable[[Section, int], Iterable[Array]], axis: Axis = NUMBER
    ) -> Measure:
        """It is refused only if no group can answer."""
        values, refusals = np.full((3, len(self._codes)), np.nan), []
        for code in tracked(self._codes):
            try:
                found = np.array(list(answer(self.section.of_group(code), code)))
                values[:, code] = found[:, 0] if found.size else np.nan
            except InputError as error:
                refusals.append(error)
        if len(refusals) == len(self._codes):
            raise refusals[0]
        return Measure(name, title, axis, values)
