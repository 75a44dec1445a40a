"""A date from columns of years, months, days and hours, where their names or their values make it plain."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.core.wording import counted
from blr_gui.data.axis import to_datetimes, to_days
from blr_gui.data.block import BLOCK_ROWS
from blr_gui.data.dates import from_parts, month_numbers, part_of
from blr_gui.io.tables.findings import Findings, quoted
from blr_gui.io.tables.finish import are_days
from blr_gui.io.tables.suggest import words_of

NAMES = {
    "year": "year|yr|yyyy|yy|jahr|jaar|ann[ée]e|año|ano|anno|år|rok|год|yıl|年|年份|년|연도",
    "month": "month|mon|mnth|mo|mm|monat|maand|mois|mes|mês|mese|månad|miesiąc|měsíc|месяц|ay|月|月份|월",
    "quarter": "quarter|qtr|quartal|trimestre|kwartaal",
    "week": "week|wk|woche|kw|semaine|semana",
    "day": "day|dy|da|dd|day of month|tag|dag|jour|día|dia|giorno|dzień|den|день|gün|日|일",
    "doy": "doy|j ?day|julian(?: day)?|day of (?:the )?year|yday",
    "hour": "hour|hr|hh|hhmm|stunde|uur|heure|hora|ora|час|saat|時|时|시",
    "minute": "minute|min|mn|mi|mm|minuto|minuut|分|분",
    "second": "second|sec|ss|sekunde|秒|초",
}
RANGES = {"year": (1000, 2200), "month": (1, 12), "quarter": (1, 4), "week": (1, 53), "day": (1, 31)}
RANGES |= {"doy": (1, 366), "hour": (0, 24), "minute": (0, 60), "second": (0, 60)}
NEXT = {"year": ("month", "doy", "week", "quarter"), "month": ("day",), "day": ("hour",), "doy": ("hour",)}
NEXT |= {"date": ("hour",), "hour": ("minute",), "minute": ("second",)}
PLAIN = ("year", "month", "day", "hour", "minute", "second")
ROWS, COLUMNS = 2000, 50

Parts = dict[str, str]  # from a part to the name of its column


def with_date(frame: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """It is the last column, so that the others keep their positions. With no year, it is a number."""
    head = frame.iloc[:ROWS, :COLUMNS]
    parts = _by_names(head) or _by_values(head)
    measured = any(dtype.kind == "f" and name not in parts.values() for name, dtype in frame.dtypes.items())
    if not (parts and measured) or head[next(iter(parts.values()))].is_unique:
        return frame  # its first part is enough, and the others may be what was measured
    days, taken = _days(frame, parts), {name.casefold() for name in frame.columns}
    usual = {"year": "Date", "date": "Time", "month": "Day of year"}[next(iter(parts))]
    name = next((each for each in (usual, "-".join(parts.values())) if each.casefold() not in taken), "")
    if not name or 2 * (lacking := int(np.isnan(days).sum())) > len(days):
        return frame
    failed = f"; {counted(lacking, 'row')} had no such date" * bool(lacking)
    findings.notes.append(f"{quoted(name)}: made from {', '.join(map(quoted, parts.values()))}{failed}.")
    dated = frame.assign(**{name: days + 1 if usual == "Day of year" else to_datetimes(days)})
    dated.attrs["assembled"] = name, tuple(parts.values())
    return dated


def _by_names(head: pd.DataFrame) -> Parts:
    """From a column of days, or else of years or months, as far as each part has a finer one."""

    def named(wanted: Sequence[str], taken: Parts) -> Iterator[tuple[str, str]]:
        for part, name in product(wanted, head.columns):
            is_named = name not in taken.values() and re.fullmatch(NAMES[part], words_of(name))
            if is_named and _fits(head[name], part, True):
                yield part, name

    dates = [name for name in head.columns if head[name].dtype.kind == "M"]
    if not all(are_days(head[name].to_numpy()) for name in dates):
        return {}
    parts = Parts()
    found = ("date", dates[0]) if dates else next(named(("year", "month"), parts), None)
    while found:
        parts[found[0]] = found[1]
        found = next(named(NEXT.get(found[0], ()), parts), None)
    return parts if len(parts) > 1 else {}


def _by_values(head: pd.DataFrame) -> Parts:
    """Years with the other parts beside them, as far as those tell more rows apart and keep them in order."""
    names, best, most = list(head.columns), Parts(), 0
    if any(head[name].dtype.kind == "M" for name in names):
        return best
    for start in (place for place, name in enumerate(names) if _fits(head[name], "year")):
        # A day of the year may come between them, or the year last.
        for rest in (names[start + 1 :], names[start + 2 :], names[:start][::-1][:2]):
            parts = {"year": names[start]}
            most = max(most, head[names[start]].nunique())
            for part, name in zip(PLAIN[1:], rest, strict=False):
                if not _fits(head[name], part):
                    break
                parts[part] = name
                days = _days(head, parts)
                if len(np.unique(days)) > most and _are_calendar(head, parts, days):
                    best, most = dict(parts), len(np.unique(days))
    return best


def _are_calendar(head: pd.DataFrame, parts: Parts, days: Array) -> bool:
    """Mere numbers from 1 to 12 must step like months, and have no name of their own or pass a new year."""
    months = head[parts["month"]]
    if months.dtype.kind != "f":
        return True
    steps = np.abs(np.diff(days))
    steps = steps[steps != 0]
    steady = len(steps) > 1 and np.mean(np.abs(steps / np.median(steps) - 1) < 0.15) > 0.75
    wraps = bool((months.diff().abs() == 11).any())
    return bool(steady and np.median(steps) < 32 and (wraps or parts["month"].startswith("Column ")))


def _fits(column: "pd.Series[Any]", part: str, named: bool = False) -> bool:
    """Whether it could be that part. A name vouches for years of two digits, and for times as 0930."""
    values, (low, high) = _numbers(column, part), RANGES[part]
    values = values[pd.notna(column).to_numpy()]
    if not named:
        low, high = (1600, 2100) if part == "year" else (low, high)
    elif part == "hour" and len(values) and (values % 100 < 60).all():
        high = 2400
    elif part == "year" and str(column.name).casefold().strip("#") == "yy":
        low = 0
    within = (values >= low) & (values <= high) & ((values % 1 == 0) | (part == "second"))
    return bool(len(values) and np.mean(within) > 0.9)


def _numbers(column: "pd.Series[Any]", part: str) -> Array:
    if column.dtype.kind == "f":
        return column.to_numpy()
    if column.dtype.kind == "M":
        return to_days(column.to_numpy())
    codes, texts = pd.factorize(column)
    months = np.append(month_numbers(list(texts)), np.nan)[codes]
    return months if part == "month" else (months + 2) // 3 if part == "quarter" else months * np.nan


def _days(frame: pd.DataFrame, parts: Parts) -> Array:
    values = {part: _numbers(frame[name], part) for part, name in parts.items()}
    if "year" in values:  # a statistical table gives a year only beside its first month
        year = pd.Series(values["year"])
        sparse = 2 * year.count() <= len(year) and year.notna().iloc[0]
        values["year"] = (year.ffill() if sparse else year).to_numpy()
    if "hour" in values and np.mean(values["hour"][:ROWS] > 24) > 0.1:
        values["hour"], values["minute"] = np.divmod(values["hour"], 100)
    starts = tracked(range(0, len(frame), BLOCK_ROWS))
    return np.concatenate([_joined({k: v[at : at + BLOCK_ROWS] for k, v in values.items()}) for at in starts])


def _joined(values: dict[str, Array]) -> Array:
    time = [values.get(part, 0) for part in ("hour", "minute", "second")]
    if "date" in values:
        return np.asarray(values["date"] + from_parts(1970, 1, 1, *time))
    year = values.get("year", np.array(1970))  # whose first day is 0
    year = year + np.select([year < 69, year < 100], [2000, 1900])
    if "week" in values:  # the first is the one that holds 4 January
        fourth = from_parts(year, 1, 4)
        return np.asarray(fourth - part_of("weekday", fourth) + 1 + 7 * (values["week"] - 1))
    month = 3 * values["quarter"] - 2 if "quarter" in values else values.get("month", 1)
    return np.asarray(from_parts(year, month, values.get("day", values.get("doy", 1)), *time))
