"""What a column's numbers mean, and the scale on which a model sees them."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError

Kind = Literal["number", "date", "text"]

ERROR_NAME = re.compile(r"(?:\b|_|^y)(?:err(?:or)?|sd|se|std(?:ev)?|sigma|unc\w*)(?:\b|_)|±", re.IGNORECASE)
MICROSECONDS_A_DAY = 86_400e6


@dataclass(frozen=True)
class Axis:
    """Values are floats: a date is days since 1970, and a text is its place in `levels`. NaN is missing."""

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    log: bool = False

    @property
    def dates(self) -> bool:
        return self.kind == "date"

    def inward(self, values: Array) -> Array:
        """From the user's units to the model's."""
        if not self.log:
            return values
        if (values <= 0).any():
            raise InputError(f"“{self.name}” is on a log scale, so it can't be {values[values <= 0][0]:g}.")
        return np.log(values)

    def outward(self, values: Array) -> Array:
        """From the model's units to the user's. A bound too large for a float is infinite."""
        with np.errstate(over="ignore"):
            return np.exp(values) if self.log else values

    def recode(self, values: Array, source: "Axis", strict: bool = True) -> Array:
        """Text values numbered as `source` numbers them, renumbered for this axis.

        One that it doesn't have is refused or, unless `strict`, missing.
        """
        if source.levels == self.levels:
            return values
        places = {level: place for place, level in enumerate(self.levels)}
        codes = np.nan_to_num(values, nan=-1).astype(np.intp)
        recoded: Array = np.array([*(places.get(level, -1) for level in source.levels), np.nan])[codes]
        if strict and (recoded < 0).any():
            unknown = source.levels[codes[recoded < 0][0]]
            raise InputError(f"The model has not seen “{unknown}” in “{self.name}”.")
        return np.where(recoded < 0, np.nan, recoded)

    def typed(self, values: Array) -> Array:
        """As numbers, datetimes or strings."""
        if self.kind == "text":
            return np.array([*self.levels, None], object)[np.nan_to_num(values, nan=-1).astype(np.intp)]
        return to_datetimes(values) if self.dates else values

    def format(self, value: float, digits: int = 6) -> str:
        """For people to read. With 17 digits, a number is written in full."""
        if not np.isfinite(value):
            return "" if np.isnan(value) else "−∞" if value < 0 else "∞"
        if self.kind == "text":
            return self.levels[min(max(round(value), 0), len(self.levels) - 1)]
        if self.dates:
            moment = to_datetimes(np.array(value if digits > 6 else np.round(value * 86400) / 86400))
            return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")
        return repr(float(value)).removesuffix(".0") if digits >= 17 else f"{value:.{digits}g}"

    def format_near(self, value: float, step: float) -> str:
        """With just the digits that tell apart values `step` apart in the model's units."""
        if self.kind == "text" or not (np.isfinite(value) and 0 < step < np.inf):
            return self.format(value)
        if self.dates:
            unit = next((days for days in (1, 1 / 1440, 1 / 86400) if step > days / 4), 1 / 86_400_000)
            return self.format(round(value / unit) * unit, 17)
        steps = 1 / step if self.log else abs(value) / step
        digits = min(int(np.log10(max(steps, 1))) + 2, 16)
        return self.format(float(f"{value:.{digits}g}"), max(digits, 7)).replace("-", "−")


def to_days(datetimes: Array) -> Array:
    days: Array = (datetimes.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    return days


def to_datetimes(days: Array) -> Array:
    """To the nearest 10 µs, which is as fine as a count of days is sure to be."""
    ticks = np.round(np.where(np.abs(days) < 1e8, days, np.nan) * (MICROSECONDS_A_DAY / 10))
    datetimes: Array = np.datetime64(0, "us") + ticks * np.timedelta64(10, "us")
    return datetimes
