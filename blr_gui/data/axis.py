"""What a column's numbers mean, and the scale on which a model sees them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta, timezone
from typing import Any, Literal

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.numerals import as_place, numeral, rounded_interval

Kind = Literal["number", "date", "text"]

ERROR_NAME = re.compile(r"(?:\b|_|^y)(?:err(?:or)?|sd|se|std(?:ev)?|sigma|unc\w*)(?:\b|_)|±", re.IGNORECASE)
BLANK = "(blank)"  # the category of the rows that have none
MICROSECONDS_A_DAY = 86_400e6
DURATION = " (days)"  # ends the name of a column that was given as durations


@dataclass(frozen=True)
class Axis:
    """Values are floats: a date is days since 1970, and a text is its place in `levels`. NaN is missing.

    A yes/no y of text is a number, and keeps its two levels.
    """

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    log: bool = False
    zone: int | None = None  # minutes by which the dates' clock is ahead of UTC, if they came with a zone
    any_zone: bool = False  # it was fitted to times as they were written, whatever their zone
    knee: float = 0.0  # a log scale that holds a zero goes on along its tangent below this value
    formula: str = ""  # of a computed column, in terms of the columns that were read

    def __post_init__(self) -> None:
        if self.zone is not None and not (self.dates and abs(self.zone) < 24 * 60):
            raise InputError(f"“{self.name}” can't have a zone {self.zone} minutes from UTC.")
        if self.knee < 0:
            raise InputError(f"The log scale of “{self.name}” can't go on below 0.")

    @property
    def dates(self) -> bool:
        return self.kind == "date"

    @property
    def clock(self) -> timezone | None:
        return None if self.zone is None else timezone(timedelta(minutes=self.zone))

    @property
    def title(self) -> str:
        if self.levels and self.kind == "number":
            return f"{self.name} (probability of {self.levels[-1]})"
        return self.name + (" (log scale)" if self.log else f" ({self.clock})" if self.clock else "")

    def transform(self, values: Array) -> Array:
        """From the user's units to the model's."""
        if not self.log:
            return values
        if (refused := self.unplaced(values)).any():
            raise InputError(f"“{self.name}” is on a log scale, so it can't be {values[refused][0]:g}.")
        return np.asarray(self.to_log(values))

    def unplaced(self, values: Array) -> Array:
        """Which values a log scale has no place for."""
        return values < 0 if self.knee else values <= 0

    def to_log(self, values: Any) -> Any:
        """In ufuncs alone, like `from_log` and `stretch`, so that exports can trace them."""
        if not self.knee:
            return np.log(values)
        return np.log(np.maximum(values, self.knee)) + np.minimum(values / self.knee - 1, 0)

    def from_log(self, logs: Any) -> Any:
        if not self.knee:
            return np.exp(logs)
        return self.stretch(logs) * np.minimum(np.maximum(logs - (math.log(self.knee) - 1), 0), 1)

    def stretch(self, logs: Any) -> Any:
        """The user's units in one of the model's."""
        return np.exp(np.maximum(logs, math.log(self.knee)) if self.knee else logs) if self.log else 1.0

    def untransform(self, values: Array) -> Array:
        """From the model's units to the user's. A bound too large for a float is infinite."""
        with np.errstate(over="ignore"):
            return np.asarray(self.from_log(values)) if self.log else values

    def recode(self, values: Array, source: "Axis", strict: bool = True) -> Array:
        """Values of `source` as this axis holds them: times on its clock, and texts by its numbers.

        A text that it doesn't have is refused or, unless `strict`, missing. A blank may be one of its texts.
        """
        if self.kind == "text" != source.kind:
            distinct, codes = np.unique(values, return_inverse=True)
            names = Axis(source.name, "text", source.words(distinct[~np.isnan(distinct)]))
            return self.recode(np.where(np.isnan(values), np.nan, codes), names, strict)
        if source.zone is not None and source.zone != self.zone and not self.any_zone:
            if self.zone is None:
                raise InputError(
                    f"“{self.name}” was fitted to times without a zone, so a time with one can't be placed. "
                    "Give zones to both, or to neither."
                )
            return to_days(to_datetimes(values) + np.timedelta64(self.zone - source.zone, "m"))
        if source.levels == self.levels and BLANK not in self.levels:
            return values
        places = {level: place for place, level in enumerate(self.levels)}
        codes = as_indices(values)
        recoded: Array = np.array(
            [*(places.get(level, -1) for level in source.levels), places.get(BLANK, np.nan)]
        )[codes]
        if strict and (recoded < 0).any():
            unknown = source.levels[codes[recoded < 0][0]]
            raise InputError(f"The model has not seen “{unknown}” in “{self.name}”.")
        return np.where(recoded < 0, np.nan, recoded)

    def words(self, values: Array) -> tuple[str, ...]:
        """As the names of categories."""
        return tuple(self.format(value, 17) for value in (values + 0.0).tolist())

    def typed(self, values: Array) -> Array:
        """As numbers, datetimes or strings."""
        if self.kind == "text":
            return np.array([*self.levels, None], object)[as_indices(values)]
        return to_datetimes(values) if self.dates else values

    def format(self, value: float, digits: int = 6) -> str:
        """As it would be typed. With 17 digits, a number is written in full."""
        if not np.isfinite(value):
            return "" if np.isnan(value) else "−∞" if value < 0 else "∞"
        if self.kind == "text":
            return self.levels[min(max(round(value), 0), len(self.levels) - 1)]
        if self.dates:
            moment = to_datetimes(np.array(value if digits > 6 else np.round(value * 86400) / 86400))
            return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")
        if digits >= 17:
            return repr(float(value)).removesuffix(".0")
        return numeral(value, digits).replace(",", "").replace("−", "-")

    def in_words(self, value: float, digits: int = 6) -> str:
        """For a sentence or a table of answers, where it is never read back."""
        return as_place(numeral(value, digits)) if self.kind == "number" else self.format(value, digits)

    def interval_in_words(self, estimate: float, lower: float, upper: float) -> tuple[str, ...]:
        """A place along it, and its bounds."""
        if self.kind == "number":
            return tuple(map(as_place, rounded_interval(estimate, lower, upper)))
        return tuple(self.format_near(each, (upper - lower) / 4) for each in (estimate, lower, upper))

    def format_near(self, value: float, step: float) -> str:
        """With just the digits that tell apart values `step` apart in the model's units."""
        if self.kind == "text" or not (np.isfinite(value) and 0 < step < np.inf):
            return self.format(value)
        if self.dates:
            unit = next((days for days in (1, 1 / 1440, 1 / 86400) if step > days / 4), 1 / 86_400_000)
            return self.format(round(value / unit) * unit, 17)
        steps = 1 / step if self.log else abs(value) / step
        digits = min(int(np.log10(max(steps, 1))) + 2, 16)
        return self.in_words(float(f"{value:.{digits}g}"), max(digits, 7))


def as_indices(values: Array) -> Array:
    """A text column's values as indices. A blank is -1, which finds an entry put after the levels."""
    codes: Array = np.fmax(values, -1).astype(np.intp)
    return codes


def time_among(predictors: Sequence[Axis]) -> int:
    """The one along which a series runs: the first that holds dates, or else the first."""
    return next((place for place, axis in enumerate(predictors) if axis.dates), 0)


def to_days(datetimes: Array) -> Array:
    days: Array = (datetimes.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    return days


def to_datetimes(days: Array) -> Array:
    """To the microsecond from 1790 to 2149; further off, a count of days is sure only to ten of them."""
    days = np.where(known := np.abs(days) < 1e8, days, 0)  # on Windows, NaN as a duration raises a warning
    whole, tick = np.floor(days), np.where(np.abs(days) < 2**16, 1, 10)
    within = np.round((days - whole) * (MICROSECONDS_A_DAY / tick)) * tick
    midnight = np.datetime64(0, "us") + whole * np.timedelta64(1, "D")
    return np.where(known, midnight + within * np.timedelta64(1, "us"), np.datetime64("NaT", "us"))[()]
