"""Tables of answers. A value is shown rounded, and copied or saved in full."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import numeral, rounded_interval
from blr_gui.data.axis import Axis
from blr_gui.posterior.pin import Pin

NUMBER = Axis("")


class Column(NamedTuple):
    title: str
    values: Any  # an array, or anything with its `take`, length and indexing
    axis: Axis = NUMBER
    digits: int = 6
    shown: Callable[[int], str] | None = None  # a row's text, in place of its value as it would be typed
    help: str = ""
    margins: Array | None = None  # the uncertainty of each value

    @classmethod
    def of_text(cls, title: str, texts: Sequence[str]) -> "Column":
        return cls(title, np.arange(float(len(texts))), Axis(title, "text", tuple(texts)))

    @classmethod
    def of_inputs(cls, axis: Axis, values: Array, digits: int = 10) -> "Column":
        if axis.kind == "text":
            return cls(axis.name, values, axis)
        if len(values) > 1 and (values == values[0]).all():  # held, perhaps at a mean with endless digits
            digits = min(digits, 6)
        return cls(axis.name, values, axis, shown=lambda row: axis.in_words(values[row], digits))

    @classmethod
    def of_figures(cls, title: str, values: Any, digits: int = 3, help: str = "") -> "Column":
        values = np.asarray(values, float)
        return cls(title, values, shown=lambda row: numeral(values[row], digits), help=help)

    @classmethod
    def of_shares(cls, title: str, values: Array, help: str = "") -> "Column":
        return cls(title, values, shown=lambda row: f"{values[row]:.1%}".replace("nan%", ""), help=help)

    @classmethod
    def of_cells(cls, title: str, cells: Sequence[tuple[Axis, float, str]]) -> "Column":
        """Each with its own axis, value and text, as where dates stand among numbers."""
        column = cls.of_text(title, [axis.format(value, 17) for axis, value, _ in cells])
        return column._replace(shown=lambda row: cells[row][2])

    @property
    def numeric(self) -> bool:
        return self.axis.kind != "text" or self.shown is not None

    def text(self, row: int, digits: int | None = None) -> str:
        if self.shown and not digits:
            return self.shown(row)
        return self.axis.format(self.values[row], digits or self.digits)

    @property
    def titled(self) -> Axis:
        return replace(self.axis, name=self.title)


class Answer(NamedTuple):
    columns: Sequence[Column]
    remarks: Sequence[str] = ()
    pins: Sequence[Pin] = ()

    @property
    def length(self) -> int:
        return len(self.columns[0].values) if self.columns else 0


def interval_titles(estimate: str, level: float) -> tuple[str, str, str]:
    return estimate, f"From ({level_name(level)})", "To"


def in_words(axis: Axis, estimate: float, lower: float, upper: float) -> tuple[str, ...]:
    """An amount, or a place on an axis, and its bounds."""
    return (rounded_interval if axis is NUMBER else axis.interval_in_words)(estimate, lower, upper)


def estimates(
    titles: Sequence[str],
    values: Sequence[Array] | Array,
    axis: Axis = NUMBER,
    help: str = "",
    sign: str = "",
    alike: bool = False,
) -> list[Column]:
    """An estimate and its bounds, rounded to the interval's width. `alike` rows line up their digits."""
    with np.errstate(invalid="ignore"):
        widths = values[2] - values[1]
    narrowest = float(widths[widths > 0].min(initial=np.inf)) if alike else 0

    def column(place: int) -> Column:
        def shown(row: int) -> str:
            estimate, lower, upper = (float(each[row]) for each in values)
            if axis is NUMBER:
                return rounded_interval(estimate, lower, upper, sign, narrowest)[place]
            return axis.interval_in_words(estimate, lower, upper)[place]

        return Column(
            titles[place], values[place], axis, shown=shown, help=help * bool(place), margins=widths / 2
        )

    return list(map(column, range(3)))
