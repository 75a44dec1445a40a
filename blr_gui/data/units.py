"""Lengths along x. A date axis counts in days, and its lengths are written with a unit, as in 7d or 1y."""

import math
import re

from blr_gui.core.errors import InputError

YEAR = 365.25
DAYS_IN = {"y": YEAR, "mo": YEAR / 12, "w": 7.0, "d": 1.0, "h": 1 / 24, "min": 1 / 1440, "s": 1 / 86400}


def parse_length(text: str, dates: bool) -> float:
    text = text.strip()
    number, unit = text, ""
    if match := re.fullmatch(rf"(.*?)\s*({'|'.join(DAYS_IN)})", text.lower()):
        number, unit = match[1] or "1", match[2]
    if unit and not dates:
        raise InputError(
            f"“{text}” has a unit of time, but x holds no dates: give a number in the units of x."
        )
    try:
        length = float(number) * DAYS_IN.get(unit, 1.0)
    except ValueError:
        length = math.nan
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
