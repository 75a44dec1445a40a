"""The spellings of dates and times. Names are matched here, because strptime's follow the locale."""

import datetime
import math
import re
from collections.abc import Iterable

from blr_gui.data.dates import MONTHS
from blr_gui.io.tables.numbers import FOOTNOTE, LONGEST
from blr_gui.io.tables.zones import minutes_ahead

NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
ZONE_NAME = r"(?:z|utc|[a-z]{1,4}t|[a-z]+(?:/[a-z_]+){1,2})"
ZONE = rf"(?P<zone> ?{ZONE_NAME}? ?(?:[-+]\d\d?(?::?\d\d)?)?(?: \([a-z ]+\))?)"
SECONDS = r"(?P<S>\d\d?)(?:[.,:](?P<f>\d+))?"
HALF = r"(?: ?(?P<half>[ap])\.?m\.?)?"
MINUTES = rf"(?:[:.h時](?P<M>\d\d)分?(?:[:.']{SECONDS})?|(?= ?[ap]m))"
TIME = rf"(?:(?:t|[,_:]| -)? *(?<!\d)(?P<H>\d\d?){MINUTES}{HALF}{ZONE})?"
TIME_FIRST = rf"(?P<H>\d\d?):(?P<M>\d\d)(?::{SECONDS})?{HALF},? "
UNTIL = r"(?P<until>(?: (?:-|–|to) |/(?=\d{4}-))\d+[-/.]\d+[-/.]\d.*)?"  # a period stands for its start
YEAR, DAY = r"(?P<Y>\d{4}|\d\d)", r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
SPELLINGS = [
    re.compile(f"{WEEKDAY}{spelling}{UNTIL}{FOOTNOTE}?", re.IGNORECASE)
    for spelling in (
        rf"(?P<Y>\d{{4}})(?:[-/年]|\. ?)(?P<m>\d\d?)(?:[-/月]|\. ?)(?P<d>\d\d?)[日.]?{TIME}",
        rf"(?P<a>\d\d?)(?P<gap>[-/]|\. ?)(?P<b>\d\d?)(?P=gap){YEAR}{TIME}",
        rf"{TIME_FIRST}(?P<a>\d\d?)(?P<gap>[-/.])(?P<b>\d\d?)(?P=gap){YEAR}",
        rf"{TIME_FIRST}(?P<Y>\d{{4}})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        r"(?P<Y>(?:18|19|20)\d\d)(?P<m>\d\d)(?P<d>\d\d)"
        rf"(?:[t:_ -]?(?P<H>\d\d)(?::?(?P<M>\d\d)(?::?{SECONDS})?)?{ZONE})?",
        r"(?P<Y>[12]\d{3})(?:[-/m]|年(?=.*月)|-m)(?P<m>\d\d|\d(?=月)|(?<=/)\d)月?",
        r"(?P<Y>(?:18|19|20)\d\d)(?P<m>\d\d)",
        r"(?P<m>\d\d?)[-/](?P<Y>[12]\d{3})",
        r"(?P<Y>\d{4})-?w(?P<week>\d\d)",
        r"(?P<Y>\d{4})[- ]?q(?P<quarter>[1-4])",
        r"q(?P<quarter>[1-4])[-/ ](?P<Y>\d{4})",
        rf"{DAY}\.?[-/ ]?{NAME},?[-/ ]?{YEAR}{TIME}",
        rf"{NAME}[-/ ]+{DAY}(?:, ?|[-/ ]){YEAR}{TIME}",
        rf"{NAME} +{DAY}{TIME} (?P<Y>\d{{4}})",
        rf"{NAME}[-/ ]{YEAR}",
        rf"(?P<Y>\d{{4}})[-/ ]?{NAME}(?:[-/ ]{DAY}{TIME})?",
    )
]
CLOCK = re.compile(rf"(?P<H>\d{{1,7}}):(?P<M>[0-5]\d)(?::{SECONDS})?{HALF}z?", re.IGNORECASE)
STOPWATCH = re.compile(r"(?P<M>\d\d?):(?P<S>[0-5]\d)[.,](?P<f>\d+)")
SLOT = re.compile(r"(?<![:\d])(\d\d?:\d\d) ?-(\d\d?:\d\d)$")
ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

FIRST_SHORT_YEAR = 1969  # two digits stand for one of the hundred years from this one

Fields = dict[str, str | None]


def match_date(cell: str) -> re.Match[str] | None:
    """By its looks alone: the day may still be out of range."""
    for spelling in SPELLINGS if len(cell) <= LONGEST else ():
        if found := spelling.fullmatch(cell):
            name = found.groupdict().get("name")
            if name is None or name.lower() in MONTHS:
                return found
    return None


def roles(found: re.Match[str], order: str) -> dict[str, str]:
    """Which group holds the year, the month and the day."""
    if "a" not in found.re.groupindex:
        return {"y": "Y", "m": "m", "d": "d"}
    return dict(zip(order, "abY", strict=True))


def parse_date(cell: str, order: str, zone: int | None = None) -> datetime.datetime | None:
    """The moment as written, or on the clock of `zone`. `order` settles spellings such as 01/02/03."""
    if not (found := match_date(cell)):
        return None
    fields, group = found.groupdict(), roles(found, order)
    try:
        if week := fields.get("week"):
            return datetime.datetime.fromisocalendar(int(found["Y"]), int(week), 1)
        day = datetime.datetime(
            full_year(found[group["y"]]), month_of(fields, group["m"]), int(fields.get(group["d"]) or 1)
        )
        if (time := datetime.timedelta(seconds=seconds_of(fields))) > datetime.timedelta(days=1):
            return None
        if zone is not None and (ahead := minutes_ahead(fields.get("zone") or "", day + time)) is not None:
            time += datetime.timedelta(minutes=zone - ahead)
        return day + time
    except (ValueError, OverflowError):
        return None


def full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100


def month_of(fields: Fields, group: str) -> int:
    if name := fields.get("name"):
        return MONTHS[name.lower()]
    if quarter := fields.get("quarter"):
        return 3 * int(quarter) - 2
    return int(fields[group] or 0)


def seconds_of(fields: Fields) -> float:
    hours, minutes, seconds = (int(fields.get(name) or 0) for name in "HMS")
    if minutes > 59 or seconds > 60:
        raise ValueError("not a time")
    if half := fields.get("half"):
        hours = hours % 12 + (12 if half in "pP" else 0)
    return 3600 * hours + 60 * minutes + seconds + float(f"0.{fields.get('f') or 0}")


def parse_clock(cell: str) -> float:
    """A time of day or a duration in hours, or NaN."""
    sign, length = (-1, cell[1:]) if cell.startswith(("-", "−")) else (1, cell.removeprefix("+"))
    found = CLOCK.fullmatch(length) or STOPWATCH.fullmatch(length)
    try:
        return sign * seconds_of(found.groupdict()) / 3600 if found else math.nan
    except ValueError:
        return math.nan


def parse_stamp(number: float) -> datetime.datetime | None:
    """By its size: a year, a spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if 1 <= number < 3000:
        start, stop = (datetime.datetime(int(number) + years, 1, 1) for years in (0, 1))
        return start + (stop - start) * (number % 1)
    if 3000 <= number < 1e5:
        return datetime.datetime(1899, 12, 30) + datetime.timedelta(days=number)
    if 1e8 <= number < 1e13:
        return datetime.datetime(1970, 1, 1) + datetime.timedelta(
            0, number if number < 1e10 else number / 1e3
        )
    return None


def zone_of(cell: str) -> str:
    found = match_date(cell)
    return (found and found.groupdict().get("zone")) or ""


def are_slots(cells: Iterable[str]) -> bool:
    """Whether what follows the time, as in 08:00-09:00, is its end: another's start, or beyond any zone."""
    slots = [found.groups() for cell in cells if (found := SLOT.search(cell))]
    starts, ends = ({slot[side].zfill(5) for slot in slots} for side in (0, 1))
    return max(ends, default="") > "12:00" or 2 < len(starts) <= 2 * len(starts & ends)


def earliest_zone(cells: Iterable[str], order: str) -> int | None:
    """The minutes by which the earliest time with a zone is ahead of UTC."""
    written = ((parse_date(cell, order), zone) for cell in cells if (zone := zone_of(cell)))
    known = [(at, ahead) for at, zone in written if at and (ahead := minutes_ahead(zone, at)) is not None]
    return min(known)[1] if known else None
