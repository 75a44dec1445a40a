"""Lengths and places on x. A date axis counts in days, and its lengths have a unit, as in 7d or 1y."""

import math
import re

import numpy as np

from blr_gui.core.errors import InputError
from blr_gui.core.numerals import numeral, read_number
from blr_gui.data.axis import Axis, to_days

YEAR = 365.25
MONTH = YEAR / 12
DAYS_IN = {"y": YEAR, "mo": MONTH, "w": 7.0, "d": 1.0, "h": 1 / 24, "min": 1 / 1440, "s": 1 / 86400}


def parse_length(text: str, dates: bool, decimal: str = ".") -> float:
    text = text.strip()
    number, unit = text, ""
    if match := re.fullmatch(rf"(.*?)\s*({'|'.join(DAYS_IN)})", text.lower()):
        number, unit = match[1] or "1", match[2]
    if unit and not dates:
        raise InputError(
            f"“{text}” has a unit of time, but x holds no dates: give a number in the units of x."
        )
    length = read_number(number, decimal) * DAYS_IN.get(unit, 1.0)
    if not 0 < length < math.inf:
        example = f"a number above 0 and a unit ({', '.join(DAYS_IN)})" if dates else "a number above 0"
        raise InputError(f"“{text}” is not a width or period: give {example}.")
    return length


def format_length(length: float, dates: bool, digits: int = 15) -> str:
    """The length as `parse_length` reads it; for dates, in the largest unit that gives a whole number."""
    if not dates:
        return f"{length:.{digits}g}"
    whole = (unit for unit, days in DAYS_IN.items() if math.isclose(length / days, round(length / days)))
    unit = next(whole, "d")
    unit = "d" if length / DAYS_IN[unit] > 120 else unit
    return f"{length / DAYS_IN[unit]:.{digits}g}{unit}"


def length_in_words(length: float, axis: Axis) -> str:
    """As it follows “every”."""
    if not axis.dates:
        return f"{numeral(length, 3)} of {axis.name}"
    names = {"year": YEAR, "month": MONTH, "week": 7.0, "day": 1.0, "hour": 1 / 24, "minute": 1 / 1440}
    whole = (name for name, days in names.items() if math.isclose(length / days, round(length / days)))
    name = next(whole, "year" if length > 2 * YEAR else "day")
    return name if (count := numeral(length / names[name], 3)) == "1" else f"{count} {name}s"


def parse_place(text: str, dates: bool) -> float:
    """A number or, on dates, a day such as 2020-03-01 or the days since 1970."""
    try:
        dated = dates and re.fullmatch(r"\d{4}-\d\d(-\d\d)?", text.strip())
        place = float(to_days(np.array(text.strip(), "datetime64[D]"))) if dated else read_number(text)
    except ValueError:
        place = math.nan
    if not math.isfinite(place):
        raise InputError(
            f"“{text}” is not a place on x: give {'a date such as 2020-03-01' if dates else 'a number'}."
        )
    return place


def format_place(place: float, dates: bool, digits: int = 15) -> str:
    """With 15 digits, as `parse_place` reads it."""
    if dates and digits < 15:
        return Axis("", "date").format_near(place, 1 / 1440)
    return f"{place:.{max(digits, 6)}g}"
