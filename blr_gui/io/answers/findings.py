"""What a fit has found, in a few sentences with intervals."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import rounded
from blr_gui.core.wording import joined, listed
from blr_gui.data.units import YEAR, length_in_words
from blr_gui.io.answers.columns import NUMBER, in_words
from blr_gui.io.answers.forecasts import Forecasts
from blr_gui.io.answers.measures import peak_pin, ranked_effects
from blr_gui.io.group_table import GroupTable, Measure
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.response import Number
from blr_gui.posterior.effects import Effect
from blr_gui.posterior.groups import FEW_GROUPS
from blr_gui.posterior.parameters import equation_of, in_common, parameters, quantity_names
from blr_gui.posterior.pin import Pin
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import bounded
from blr_gui.posterior.section import Section
from blr_gui.posterior.words import changes_in_words, estimate_in_words, origin_in_words
from blr_gui.project import Display, Questions

MOST_NAMED = 3  # predictors, changes or groups that get a clause of their own
MOST_PARAMETERS = 6
FRINGE, PROBES = 0.02, 200  # the share of the points at each end of x; the places looked at between
ROUNDING = 1e-12  # of the noise
# For a rise, a fall, and an interval that holds zero.
MOVES = "rises by", "falls by", "shows no clear change"
DIFFERS = "is higher by", "is lower by", "is not clearly different"


@dataclass
class Findings:
    section: Section
    display: Display
    fit: Fit | None = None
    sentences: list[str] = field(init=False)
    pins: list[Pin] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self.sentences = list(self._sentences())

    @classmethod
    def of(cls, fit: Fit) -> "Findings":
        return cls(fit.section(), fit.project.display, fit)

    @property
    def key(self) -> str:
        """To the brackets."""
        name, share = level_name(self.display.level), f"{self.display.level:.0%}"
        return f"In brackets, {name}{f' ({share})' * name.endswith('σ')} intervals."

    @property
    def posterior(self) -> Posterior:
        return self.section.posterior

    @property
    def _y(self) -> str:
        axis = self.posterior.y_axis
        if self.posterior.centre_name != "probability":
            return axis.name
        return f"the probability that {axis.name} is {axis.levels[-1] if axis.levels else 1}"

    def _moves(self, change: Iterable[float], verbs: tuple[str, str, str] = MOVES) -> str:
        """A change that is only the arithmetic's rounding is none."""
        estimate, lower, upper = change
        if verbs is MOVES and max(-lower, upper) <= ROUNDING * self.posterior.weights.noise:
            return "doesn't change"
        if _is_clear(change):
            return f"{verbs[int(estimate < 0)]} {estimate_in_words(*_as_size(change))}"
        return f"{verbs[2]}: {estimate_in_words(estimate, lower, upper, sign='+')}"

    def _sentences(self) -> Iterator[str]:
        posterior, series = self.posterior, self.posterior.is_series
        if not posterior.seen:
            yield "There are no points yet, so the plot shows the prior: what the curve might be."
        elif posterior.groups:
            yield from self._of_groups(series)
        elif posterior.design.equation:
            yield from self._of_equation()
        else:
            for placed in (True, False):
                yield from changes_in_words(posterior, self.display.level, placed, False)[-MOST_NAMED:]
            yield from self._of_predictors(series) if posterior.design.tabular else ()
            yield from self._of_curve(series) if series or not posterior.design.tabular else ()
            yield from self._of_seasons()
        if self.fit and posterior.count and (series or self.fit.project.horizon is not None):
            with suppress(InputError):  # the drivers' future is not known
                yield self._of_forecast(Forecasts.of(self.fit), self.fit.project.questions.period)

    def _of_curve(self, series: bool) -> Iterator[str]:
        posterior, level = self.posterior, self.display.level
        section = Section(posterior, posterior.time, self.section.held)
        axis, (low, high) = section.axis, section.axis.untransform(section.span).tolist()
        if axis.levels or not high > low:
            return
        if _is_straight(posterior):
            step, days = ("year", YEAR) if high - low > 2 * YEAR else ("day", 1.0)
            each, days = (f"each {step}", days) if axis.dates else (f"each 1 more of {axis.name}", 1.0)
            slope = days * np.array(bounded(section.slope(np.array([low]), level)))
            yield f"The fit is a straight line: for {each}, {self._y} {self._moves(slope)}."
            return
        if series or any(basis.repeats for basis in posterior.design.bases):
            yield self._of_rise(section, low, high, f"the trend of {self._y}")
            return
        yield from (turns := list(self._of_turns(section, low, high)))
        first, last = axis.transform(ends := self._bulk(section))
        x = axis.untransform(along := np.linspace(first, last, PROBES))
        extremes = np.sort(x[np.argsort(np.nan_to_num(section.at(along).mean))[[0, -1]]])
        clear = [
            pair
            for pair in ([ends] if turns else [ends, extremes])
            if _is_clear(bounded(section.rise(pair[0], pair[1], level)))
        ]
        if clear or not turns:
            start, stop = [*clear, ends][0].tolist()
            yield self._of_rise(section, start, stop, self._y)

    def _bulk(self, section: Section) -> Array:
        """The range of x less its outermost points, which say little of where the curve is."""
        ends = section.span
        if self.fit and self.posterior.count:
            x = self.fit.data.sample.pilot.whole.x[:, section.column]
            ends = np.quantile(x, [FRINGE, 1 - FRINGE], method="nearest")
        return section.axis.untransform(ends if ends[0] < ends[1] else section.span)

    def _of_rise(self, section: Section, start: float, stop: float, what: str) -> str:
        axis, rise = section.axis, bounded(section.rise(start, stop, self.display.level))
        first, last = axis.in_words(start, 4), axis.in_words(stop, 4)
        span = f"From {first} to {last}" if axis.dates else f"As {axis.name} goes from {first} to {last}"
        return f"{span}, {what} {self._moves(rise)}."

    def _of_turns(self, section: Section, low: float, high: float) -> Iterator[str]:
        """A peak or a trough that stands clear of both ends."""
        for name, word, sign in (("Peak", "highest", 1), ("Lowest", "lowest", -1)):
            peak = section.peak(self.display.level, sign < 0)
            rises = (section.rise(end, peak["x"].item(), self.display.level) for end in (low, high))
            if all(min(sign * each[key].item() for key in ("lower", "upper")) > 0 for each in rises):
                there = self.posterior.predict(section.user_rows(peak["x"]), self.display.level)
                height = estimate_in_words(
                    *(there[key].item() for key in ("mean", "curve_lower", "curve_upper"))
                )
                where = "{} ({} to {})".format(*in_words(section.axis, *bounded(peak, "x")))
                self.pins.append(peak_pin(peak, name))
                yield f"The curve is {word} at {section.axis.name} {where}, where {self._y} is {height}."

    def _of_seasons(self) -> Iterator[str]:
        posterior = self.posterior
        section = Section(posterior, posterior.time, self.section.held)
        for period in dict.fromkeys(posterior.design.periods(posterior.time)) if posterior.count else ():
            swing = estimate_in_words(*bounded(section.swing(period, self.display.level)))
            length = length_in_words(period, section.axis)
            yield f"A pattern repeats every {length}. Its last cycle spans {swing}."

    def _of_predictors(self, series: bool) -> Iterator[str]:
        posterior, axes = self.posterior, self.posterior.x_axes
        ranked = [each for each, _ in ranked_effects(posterior, self.display.level)]
        ranked = [e for e in ranked if e.start != e.stop and not (series and e.columns == (posterior.time,))]
        if len(ranked) > MOST_NAMED:
            names = [axes[each.columns[0]].name for each in ranked[:MOST_NAMED]]
            yield f"Of {len(ranked)} predictors, {joined(names)} matter most."
        yield from map(self._of_effect, ranked[:MOST_NAMED])
        if pairs := list(map(posterior.pair_name, posterior.design.pairs)):
            yield f"Some effects depend on each other: {listed(pairs, most=2)}."

    def _of_effect(self, effect: Effect) -> str:
        [column], [start], [stop], change = *effect[:3], effect.change
        axis, extent = self.posterior.x_axes[column], self.posterior.extent
        first, last = axis.in_words(start, 4), axis.in_words(stop, 4)
        if axis.levels or (start, stop) == (extent.low[column], extent.high[column]) == (0, 1):
            verb = self._moves(change, DIFFERS)
            return f"Where {axis.name} is {last} rather than {first}, {self._y} {verb}."
        return f"As {axis.name} goes from {first} to {last}, {self._y} {self._moves(change)}."

    def _of_equation(self) -> Iterator[str]:
        yield self._equation_in_words()
        yield f"The fit gives {self._parameters_in_words()}."

    def _parameters_in_words(self) -> str:
        found, names = parameters(self.posterior, self.display.level), quantity_names(self.posterior)
        values = map(estimate_in_words, found["estimate"], found["lower"], found["upper"])
        return joined(
            [f"{name} = {value}" for name, value in zip(names, values, strict=True)], MOST_PARAMETERS
        )

    def _equation_in_words(self) -> str:
        equation = equation_of(self.posterior)
        title, origin = equation.form.entry.title, origin_in_words(self.posterior)
        named = "" if title == "Formula" else f"“{title}”: "
        x = origin or f"x is {self.section.axis.name}"
        return f"The equation is {named}{self.posterior.y_axis.name} = {equation.form.text}, where {x}."

    def _of_groups(self, series: bool) -> Iterator[str]:
        questions = self.fit.project.questions if self.fit else Questions()
        table = GroupTable(self.section, self.display, questions, self.fit)
        if equation := self.posterior.design.equation:
            yield from self._of_parameters(table, in_common(equation).tolist())
            yield self._equation_in_words()
            return
        yield from self._of_predictors(series) if len(self.posterior.x_axes) > 1 else ()
        if table.paired:
            yield table.difference().in_words()
        if not (series or self.posterior.design.tabular or len(table.groups) < FEW_GROUPS):
            yield from (
                f"For the typical group: {each[0].lower()}{each[1:]}" for each in self._of_curve(False)
            )
        if not series:
            with suppress(InputError):  # the typed x can't be read
                where = f"Where {self.section.axis.name} is {self.section.axis.in_words(table.at[0], 7)}"
                yield f"{where}, {self._y} {_across(table.value(), _names(table))}."

    def _of_parameters(self, table: GroupTable, shared: list[bool]) -> Iterator[str]:
        names, measures = _names(table), table.parameters()[:MOST_PARAMETERS]
        if len(names) >= FEW_GROUPS and not table.paired:
            yield f"The typical group has {self._parameters_in_words()}."
            ranges = [_range_of(each) for each, common in zip(measures, shared, strict=False) if not common]
            yield from [f"Over the {len(names):,} groups, {joined(ranges, MOST_PARAMETERS)}."] * bool(ranges)
            return
        for place, measure in enumerate(measures):
            if shared[place] or len(names) == 1:
                yield f"In every group, {measure.name} is {measure.in_words()[0]}."
            elif table.paired:
                (a, b), own, change = table.pair, measure.in_words(), next(table.contrasts()).values[:, place]
                verb = self._moves(change, DIFFERS)
                each = f"It is {own[a]}, against {own[b]} for {names[b]}."
                yield f"For {names[a]}, {measure.name} {verb}. {each}"
            else:
                yield f"Across the groups, {measure.name} {_across(measure, names)}."

    def _of_forecast(self, forecasts: Forecasts, period: str) -> str:
        """The last step or, if totals were asked for, the last of those."""
        first, totalled = forecasts.each[0], period in forecasts.periods
        places, values = [], []
        for each in forecasts.each:
            names, columns = (
                each.totals(period)
                if totalled
                else ([each.axis.in_words(each.x[-1], 10 if each.axis.dates else 6)], each.predicted)
            )
            places.append(names[-1])
            values.append([columns[key][-1] for key in ("mean", "lower", "upper")])
        alike = [k for k, place in enumerate(places) if place == max(places, key=places.count)]
        measure = Measure("", "", NUMBER, np.array(values)[alike].T)
        groups = self.posterior.groups
        labels = [groups.name(groups.axis.levels.index(forecasts.labels[k])) for k in alike] if groups else []
        when = places[alike[0]] if first.axis.dates else f"{first.axis.name} {places[alike[0]]}"
        amount = _across(measure, labels) if labels else f"is {measure.in_words()[0]}"
        return f"For {when}, the forecast {'total ' * totalled}of {self._y} {amount}."


def _is_straight(posterior: Posterior) -> bool:
    [first, *others], model = posterior.design.bases, posterior.model
    scaled = (
        model.warps
        or posterior.y_axis.log
        or posterior.x_axes[0].log
        or not isinstance(model.response, Number)
    )
    return isinstance(first, Polynomial) and first.degree == 1 and not (others or scaled)


def _names(table: GroupTable) -> list[str]:
    return list(map(table.groups.name, range(len(table.groups))))


def _is_clear(change: Iterable[float]) -> bool:
    _, lower, upper = change
    return lower > 0 or upper < 0


def _as_size(change: Iterable[float]) -> tuple[float, float, float]:
    estimate, lower, upper = change
    return (estimate, lower, upper) if estimate >= 0 else (-estimate, -upper, -lower)


def _range_of(measure: Measure) -> str:
    low, high = np.nanmin(measure.values[0]), np.nanmax(measure.values[0])
    return f"{measure.name} is from {rounded(low, high - low)} to {rounded(high, high - low)}"


def _across(measure: Measure, names: list[str]) -> str:
    """Each group's value or, of many, the least and the greatest."""
    own = [f"{value} for {name}" for value, name in zip(measure.in_words(), names, strict=True)]
    if len(own) <= MOST_NAMED:
        return f"is {joined(own)}"
    order = np.argsort(measure.values[0])[: max(np.isfinite(measure.values[0]).sum(), 1)]
    return f"runs from {own[order[0]]} to {own[order[-1]]}"
