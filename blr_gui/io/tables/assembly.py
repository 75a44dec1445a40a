"""A date from columns of years, months, days and hours, where their names or their values make it plain."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.wording import counted
from blr_gui.data.axis import to_days
from blr_gui.data.dates import YEARS, from_parts, month_numbers
from blr_gui.formula.columns import as_name
from blr_gui.io.frames import computed_from
from blr_gui.io.tables.findings import ImportLog, quoted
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


class Assembled(NamedTuple):
    name: str
    formula: str
    parts: tuple[str, ...]


def with_date(frame: pd.DataFrame, findings: ImportLog) -> tuple[pd.DataFrame, Assembled | None]:
    """It is the last column, so that the others keep their positions. With no year, it is a number."""
    head = frame.iloc[:ROWS, :COLUMNS]
    parts = _by_names(head) or _by_values(head)
    measured = any(dtype.kind == "f" and name not in parts.values() for name, dtype in frame.dtypes.items())
    if not (parts and measured) or (first := head[next(iter(parts.values()))]).is_unique:
        return frame, None  # its first part is enough, and the others may be what was measured
    usual = {"year": "Date", "date": "Time", "month": "Day of year"}[next(iter(parts))]
    taken = {name.casefold() for name in frame.columns}
    name = next((each for each in (usual, "-".join(parts.values())) if each.casefold() not in taken), "")
    if not name or (usual == "Day of year" and (np.diff(_numbers(first, "month")) == -11).any()):
        return frame, None
    if usual == "Date" and first.isna().mean() >= 0.5:  # a year is often given only beside its first month
        frame = frame.assign(**{parts["year"]: frame[parts["year"]].ffill()})
        findings.notes.append(f"{quoted(parts['year'])}: blanks were filled from above.")
    made = Assembled(name, _formula(head, parts), (*parts.values(),))
    axis, values = computed_from(frame[list(made.parts)], name, made.formula)
    failed = f"; {counted(count, 'row')} had no such date" if (count := int(np.isnan(values).sum())) else ""
    findings.notes.append(f"{quoted(name)}: made from {', '.join(map(quoted, made.parts))}{failed}.")
    return frame.assign(**{name: axis.typed(values)}), made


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
                days = from_parts(*(_numbers(head[own], each) for each, own in parts.items()))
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
        low, high = YEARS if part == "year" else (low, high)
    elif part == "hour" and len(values) and (values % 100 < 60).all() and np.ptp(values) >= 100:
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


def _formula(head: pd.DataFrame, parts: Parts) -> str:
    terms = {part: as_name(name) for part, name in parts.items()}
    values = {part: _numbers(head[name], part) for part, name in parts.items()}
    if "hour" in parts and (values["hour"] >= 100).any():
        both = terms["hour"]
        terms |= {"hour": f"floor({both} / 100)", "minute": f"{both} - 100 * floor({both} / 100)"}
    if "year" in parts and (values["year"] < 100).any():
        terms["year"] = f"{terms['year']} + if({terms['year']} < 69, 2000, 1900)"
    if "quarter" in parts:
        is_number = head[parts["quarter"]].dtype.kind == "f"
        terms["month"] = f"3 * {terms['quarter']} - 2" if is_number else terms["quarter"]
    if "doy" in parts:
        terms |= {"month": "1", "day": terms["doy"]}
    if "date" in parts:
        shares = (("hour", 24), ("minute", 1440), ("second", 86400))
        return " + ".join([terms["date"], *(f"({terms[p]}) / {count}" for p, count in shares if p in terms)])
    if "week" in parts:  # the first is the one that holds 4 January
        fourth = f"date({terms['year']}, 1, 4)"
        return f"{fourth} - weekday({fourth}) + 7 * {terms['week']} - 6"
    rest = ", ".join(terms[part] for part in PLAIN[1:] if part in terms)
    if "year" in parts:
        return f"date({terms['year']}, {rest})"
    year = 2000 if ((values["month"] == 2) & (values["day"] == 29)).any() else 2001
    return f"date({year}, {rest}) - {year - 1}-12-31"
