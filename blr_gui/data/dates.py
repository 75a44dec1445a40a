"""Dates from their parts, and parts from dates. A date is days since 1970."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from blr_gui.core.arrays import Array

MONTH_NAMES = (
    "january januar jänner janvier januari enero gennaio janeiro",
    "february februar février februari febrero febbraio fevereiro",
    "march märz mrz mars maart mrt marzo março",
    "april avril abril aprile",
    "may mai mei mayo maggio maio maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août augustus agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
YEARS = (1600, 2100)  # numbers that may be taken for years with no name to say so
NUMBERED_MONTH = re.compile(r"m?(\d\d?)[月월]?|q([1-4])")


@cache
def _month_starts() -> Array:
    """From January of the year 1. It is made when first wanted, and not as the window opens."""
    return np.arange("0001-01", "10000-02", dtype="datetime64[M]").astype("datetime64[D]").astype(np.int32)


def month_numbers(texts: Sequence[str]) -> Array:
    """From names such as Sept., M09 or Q3, where a quarter stands for its first month. Others are NaN."""

    def number(text: str) -> float:
        if found := NUMBERED_MONTH.fullmatch(text):
            return int(found[1] or 3 * int(found[2]) - 2)
        return MONTHS.get(text.removesuffix("."), np.nan)

    return np.array([number(text.strip().lower()) for text in texts], float)


def from_parts(
    year: Any, month: Any = None, day: Any = 1, hour: Any = 0, minute: Any = 0, second: Any = 0
) -> Any:
    """NaN where there is no such date. Without a month, the year may have a fraction.

    With January, the days run on through the year, so that a day of the year needs no function of its own.
    With one year for all the rows, the months run on into later years, so that they can number the rows.
    """
    starts = _month_starts()
    if month is not None and np.ndim(year) == 0 and np.ndim(month):
        year, month = np.where(month >= 1, year + (month - 1) // 12, np.nan), (month - 1) % 12 + 1
    first = 12 * (np.floor(year) - 1) + (0 if month is None else month - 1)
    valid = (first >= 0) & (first < len(starts) - 12)
    place = np.where(valid, first, 0).astype(np.intp)
    start = starts[place]
    if month is None:
        return np.where(valid, start + (year % 1) * (starts[place + 12] - start), np.nan)
    length = starts[place + np.where(month == 1, 12, 1)] - start
    valid = valid & (month >= 1) & (month <= 12) & (first == place) & (day >= 1) & (day < length + 1)
    valid = valid & (hour >= 0) & (hour <= 24) & (minute >= 0) & (minute <= 60)
    return np.where(valid, start + (day - 1) + (3600 * hour + 60 * minute + second) / 86400, np.nan)


def part_of(part: str, days: Any) -> Any:
    """The year, quarter, month, day, weekday (1 on Mondays) or hour."""
    starts = _month_starts()
    valid = (days >= starts[0]) & (days < starts[-1])
    seconds = np.round(np.where(valid, days, 0) * 86400e3).astype(np.int64) // 1000
    day = seconds // 86400
    if part in ("hour", "weekday"):
        return np.where(valid, seconds // 3600 % 24 if part == "hour" else (day + 3) % 7 + 1, np.nan)
    months = day.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) + 12 * 1969
    if part == "day":
        return np.where(valid, day - starts[months] + 1, np.nan)
    counted = months // 12 if part == "year" else months % 12 // (1 if part == "month" else 3)
    return np.where(valid, counted + 1, np.nan)
