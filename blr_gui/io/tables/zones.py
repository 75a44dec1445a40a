"""How far ahead of UTC a written time is."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache
from zoneinfo import ZoneInfo

OFFSET = re.compile(r"(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?")
# Those of zones that change their clocks, whose files mix two of them. CST is taken to be Chicago's.
ABBREVIATIONS = {
    name: round(60 * hours)
    for names, hours in {
        "AKST": -9,
        "PST AKDT": -8,
        "MST PDT": -7,
        "CST MDT": -6,
        "EST CDT": -5,
        "EDT": -4,
        "Z UTC UT GMT WET": 0,
        "BST CET WEST": 1,
        "CEST EET": 2,
        "EEST": 3,
        "JST KST": 9,
        "ACST": 9.5,
        "AEST": 10,
        "ACDT": 10.5,
        "AEDT": 11,
        "NZST": 12,
        "NZDT": 13,
    }.items()
    for name in names.split()
}


def minutes_ahead(zone: str, written: datetime.datetime) -> int | None:
    """None for no zone, and for one that is not known."""
    if not (clock := _clock(zone)):
        return None
    return round((clock.utcoffset(written) or datetime.timedelta()).total_seconds() / 60)


def unknown_among(zones: Iterable[str]) -> list[str]:
    """The zones that aren't known, if that leaves times on different clocks."""
    distinct = {zone.strip() for zone in zones} - {""}
    return sorted(zone for zone in distinct if not _clock(zone)) if len(distinct) > 1 else []


@lru_cache(maxsize=256)
def _clock(zone: str) -> datetime.tzinfo | None:
    try:
        if found := OFFSET.search(zone):
            ahead = datetime.timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
            return datetime.timezone(-ahead if found["sign"] == "-" else ahead)
        name = zone.partition("(")[0].strip()
        if "/" in name:
            return ZoneInfo(name)
        return datetime.timezone(datetime.timedelta(minutes=ABBREVIATIONS[name.upper()]))
    except (KeyError, ValueError, OSError):
        return None
