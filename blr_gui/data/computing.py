"""From a formula over a table's columns to a function of a block's rows. A blank gives a blank."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis, as_indices, to_days
from blr_gui.data.dates import from_parts, month_numbers, part_of
from blr_gui.formula.columns import CALENDAR, COMPARISONS
from blr_gui.formula.expression import Call, Expression
from blr_gui.formula.parsing import FormulaError

NUMBER, DATE = Axis("the result"), Axis("the result", "date")
CONDITIONS = {*COMPARISONS.values(), "in", "and", "or", "not", "isblank"}
OPPOSITES = {"equal": "not_equal", "less": "greater_equal", "greater": "less_equal"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
WITH_DATES = {  # the kinds that go in, and the one that comes out
    ("add", "date", "number"): "date",
    ("add", "number", "date"): "date",
    ("subtract", "date", "number"): "date",
    ("subtract", "date", "date"): "number",
    ("minimum", "date", "date"): "date",
    ("maximum", "date", "date"): "date",
    ("floor", "date"): "date",
}


class ComputedRows(NamedTuple):
    values: Sequence[Array]  # one for each column
    numbers: Callable[[], Array]  # of the rows as they were read, from 1
    known: dict[object, Any]  # the choices that have been worked out for them


Function = Callable[[ComputedRows], Any]  # it gives an array, or one value for all the rows


class Value(NamedTuple):
    axis: Axis
    of: Function


@dataclass(frozen=True)
class Compiler:
    """A choice asks where its condition is true, and where false. So that nested ones don't double the work
    at each level, every part is compiled once and every choice worked out once.
    """

    columns: Sequence[Axis]
    _compiled: dict[int, tuple[Expression, Value]] = field(default_factory=dict, init=False)

    def value(self, part: Expression) -> Value:
        if id(part) not in self._compiled:  # the part is kept, so that no other can get its id
            self._compiled[id(part)] = part, self._value(part)
        return self._compiled[id(part)][1]

    def _value(self, part: Expression) -> Value:
        if isinstance(part, float):
            return Value(NUMBER, lambda rows: np.float64(part))
        if isinstance(part, str):
            place = [axis.name for axis in self.columns].index(part)
            return Value(self.columns[place], lambda rows: rows.values[place])
        name, arguments = part
        if (text := _text(part)) is not None:
            return Value(Axis(text, "text", (text,) * bool(text)), lambda rows: 0.0 if text else np.nan)
        if name == "row":
            return Value(NUMBER, lambda rows: rows.numbers())
        if name in CONDITIONS:
            return self._choice(part, self.value(1.0), self.value(0.0))
        if name == "if":
            return self._choice(arguments[0], *self._alike(arguments[1:]))
        if name in CALENDAR:
            dates = _required("date", self.value(arguments[0]), f"{name}() takes a date")
            return Value(NUMBER, lambda rows: part_of(name, dates.of(rows)))
        return self._date(arguments) if name == "date" else self._arithmetic(name, arguments)

    def test(self, part: Expression, truth: bool = True) -> Function:
        """In which rows a condition is true, or false. Where it rests on a blank it is neither."""
        if not (isinstance(part, Call) and part.ufunc in CONDITIONS):
            if (word := spelled(part)) is not None:
                raise FormulaError(f"“{word}” alone is no condition. For several values, write x in (1, 2).")
            _required("number", self.value(part), "a condition must compare it with something")
            return self.test(Call("not_equal", (part, 0.0)), truth)
        name, arguments = part
        if name == "not":
            return self.test(arguments[0], not truth)
        if name in ("and", "or"):
            first, second = (self.test(each, truth) for each in arguments)
            join = np.logical_and if (name == "and") == truth else np.logical_or
            return lambda rows: join(first(rows), second(rows))
        if name == "isblank":
            tested = self.value(arguments[0])
            return lambda rows: np.isnan(tested.of(rows)) == truth
        if name == "in":
            return self._among(self.value(arguments[0]), arguments[1:], truth)
        return self._comparison(name if truth else OPPOSITES[name], arguments)

    def _arithmetic(self, name: str, arguments: Sequence[Expression]) -> Value:
        values, axis = list(map(self.value, arguments)), NUMBER
        if name == "subtract" and {each.axis.kind for each in values} == {"date", "text"}:
            values = self._alike(arguments)  # the days since a date
        if not (kind := WITH_DATES.get((name, *(each.axis.kind for each in values)))):
            for each in values:
                _required("number", each, "this needs a number")
        elif kind == "date":
            axis = next(each.axis for each in values if each.axis.dates)
        function = _rounded if name == "round" else getattr(np, name)
        return Value(axis, lambda rows: function(*(each.of(rows) for each in values)))

    def _date(self, arguments: Sequence[Expression]) -> Value:
        parts = list(map(self.value, arguments))
        if parts[1:] and parts[1].axis.kind == "text":
            parts[1] = _looked_up(parts[1], NUMBER, [*month_numbers(parts[1].axis.levels), np.nan])
        for each in parts:
            _required("number", each, "date() takes a year, a month, a day, an hour, a minute and a second")
        return Value(DATE, lambda rows: from_parts(*(each.of(rows) for each in parts)))

    def _choice(self, condition: Expression, yes: Value, no: Value) -> Value:
        true, false = self.test(condition), self.test(condition, False)

        def chosen(rows: ComputedRows) -> Any:
            if true not in rows.known:
                holds = true(rows)
                rows.known[true] = np.where(holds, yes.of(rows), no.of(rows))
                np.copyto(rows.known[true], np.nan, where=~(holds | false(rows)))
            return rows.known[true]

        return Value(yes.axis if yes.axis.kind != "number" else NUMBER, chosen)

    def _among(self, tested: Value, options: Sequence[Expression], truth: bool) -> Function:
        """A blank is the empty text."""
        if None in (words := list(map(spelled, options))):
            raise FormulaError("After “in” come plain numbers, or texts in quotes.")
        if tested.axis.kind == "text":
            wanted = set(words)
            listed = np.array([level in wanted for level in (*tested.axis.levels, "")])
            if listed.sum() == 1 and "" not in wanted:  # the usual case, which needs no look-up
                code, compare = float(listed.argmax()), np.equal if truth else np.not_equal
                return lambda rows: compare(tested.of(rows), code)
            return _looked_up(tested, NUMBER, listed == truth).of
        periods = [period(word, tested.axis) for word in words if word]
        spans = [(start, stop) for start, stop in periods if stop > start]

        def among(rows: ComputedRows) -> Any:
            own = tested.of(rows)
            found = np.isin(own, [start for start, _ in periods]) | (np.isnan(own) & ("" in words))
            for start, stop in spans:
                found |= (own >= start) & (own < stop)
            return found == truth

        return among

    def _comparison(self, name: str, sides: Sequence[Expression]) -> Function:
        for side, other in (sides, sides[::-1]) if name in ("equal", "not_equal") else ():
            if spelled(other) == "" or (spelled(other) and self.value(side).axis.kind == "text"):
                return self._among(self.value(side), [other], name == "equal")
        left, right = self._alike(sides)
        left, right = _coarsened(left, sides[1]), _coarsened(right, sides[0])
        if name == "not_equal":  # which numpy's finds true of a blank
            return lambda rows: np.abs(left.of(rows) - right.of(rows)) > 0
        return lambda rows: getattr(np, name)(left.of(rows), right.of(rows))

    def _alike(self, sides: Sequence[Expression]) -> list[Value]:
        """Two values on one axis. One that is written out is read as the other's kind."""
        values = list(map(self.value, sides))
        for own, other in ((1, 0), (0, 1)):
            axis, word = values[other].axis, spelled(sides[own])
            if word is not None and axis.kind != values[own].axis.kind and (axis.kind != "text"):
                values[own] = _constant(axis, period(word, axis)[0])
        first, second = (each.axis for each in values)
        _required(first.kind, values[1], f"{_named(first)} holds {_plural(first)}")
        if first.kind != "text":
            return values
        places = {level: place for place, level in enumerate(sorted({*first.levels, *second.levels}))}
        both = replace(NUMBER, kind="text", levels=tuple(places))
        return [_looked_up(each, both, [*map(places.get, each.axis.levels), np.nan]) for each in values]


def _text(part: Expression) -> str | None:
    return str(part.arguments[0]) if isinstance(part, Call) and part.ufunc == "text" else None


def spelled(part: Expression) -> str | None:
    """A number or a text that is written out."""
    return NUMBER.format(part, 17) if isinstance(part, float) else _text(part)


def _constant(axis: Axis, value: float) -> Value:
    return Value(axis, lambda rows: np.float64(value))


def period(word: str, axis: Axis) -> tuple[float, float]:
    """The start and the end of a year, a month or a day. Any other value starts and ends at itself."""
    try:
        if not (axis.dates and word):
            return float(word or "nan"), float(word or "nan")
        if re.fullmatch(r"\d{4}(-\d\d(-\d\d([ T][\d:.]+)?)?)?", word):
            start = np.datetime64(word)
            first, last = to_days(np.array([start, start + (len(word) <= 10)])).tolist()
            return first, last
    except ValueError:
        pass
    wanted = 'a date such as "2030-01-31"' if axis.dates else "a number"
    raise FormulaError(f"“{word}” is not {wanted}, as {_named(axis)} needs.")


def _coarsened(value: Value, other: Expression) -> Value:
    """Beside a year, a month or a day that is written out, all dates within it count as equal to it."""
    if not (value.axis.dates and (word := spelled(other))):
        return value
    start, stop = period(word, value.axis)
    return Value(
        value.axis, lambda rows: np.where(((own := value.of(rows)) >= start) & (own < stop), start, own)
    )


def _looked_up(texts: Value, axis: Axis, table: Any) -> Value:
    """`table` has an entry for each level, and a last for blanks."""
    entries = np.array(table, bool if np.asarray(table).dtype == bool else float)
    return Value(axis, lambda rows: entries[as_indices(texts.of(rows))])


def _rounded(values: Any, digits: Any = 0) -> Any:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0 ** np.floor(digits)
    return np.trunc(values * scale + np.copysign(0.5, values)) / scale


def _required(kind: str, value: Value, reason: str) -> Value:
    if value.axis.kind != kind:
        named = _named(value.axis)
        hint = ' Write a date in quotes, as in "2030-01-31".' * (kind == "date" and value.axis == NUMBER)
        raise FormulaError(f"{named[0].upper()}{named[1:]} holds {_plural(value.axis)}, but {reason}.{hint}")
    return value


def _named(axis: Axis) -> str:
    return "a part of the formula" if axis.name == NUMBER.name else f"“{axis.name}”"


def _plural(axis: Axis) -> str:
    return "text" if axis.kind == "text" else f"{axis.kind}s"
