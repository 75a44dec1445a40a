"""Many dates that are spelled alike, read a character at a time across all of them.

pandas is quick only on ISO dates. With any other format it takes ten times as long.
"""

import re

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.data.dates import from_parts
from blr_gui.io.tables.dates import FIRST_SHORT_YEAR, match_date, roles, zone_of

DIGITS = {"Y": (4, 4), "y": (2, 2), "m": (1, 2), "d": (1, 2), "H": (1, 2), "M": (2, 2), "S": (1, 2)}
DIGITS |= {"f": (1, 6)}  # the fewest and the most of each field
LONGEST = 32  # characters


def pattern_of(cell: str, order: str) -> str | None:
    """Such as %d.%m.%Y %H:%M, if the cell has only digits, punctuation and any AM or PM."""
    found = match_date(cell)
    if not found or not re.fullmatch(r"[-\d/.,:T ]+([AaPp][Mm])?", cell) or zone_of(cell) or found["until"]:
        return None
    group = roles(found, order)
    year = "%Y" if len(found[group["y"]]) == 4 else "%y"
    codes = {group["y"]: year, group["m"]: "%m", group["d"]: "%d", "half": "%p"}
    codes |= {name: f"%{name}" for name in "HMSf"}
    present = [name for name in codes if found.groupdict().get(name)]
    for name in sorted(present, key=found.start, reverse=True):
        cell = cell[: found.start(name)] + codes[name] + cell[found.end(name) :]
    # Without punctuation, a cell that lacks a digit would fit too.
    return None if "%m%d" in cell else cell


def read_dates(cells: Array, pattern: str) -> Array:
    """NaT where a cell doesn't fit the pattern, or is no date."""
    fields, fits = _fields(cells, pattern)
    year = fields["Y"] if "Y" in fields else FIRST_SHORT_YEAR + (fields["y"] - FIRST_SHORT_YEAR) % 100
    day, (hour, minute, second, micro) = fields.get("d", 1), (fields.get(name, 0) for name in "HMSf")
    fits &= (day <= 31) & (hour < 24) & (minute < 60) & (second < 60)
    hour = hour % 12 + 12 * fields["p"] if "p" in fields else hour
    days = from_parts(year, fields["m"], day)
    fits &= ~np.isnan(days)
    seconds = 86_400 * np.where(fits, days, 0).astype(np.int64) + 3600 * hour + 60 * minute + second
    return np.where(fits, (1_000_000 * seconds + micro).astype("M8[us]"), np.datetime64("NaT", "us"))


def _fields(cells: Array, pattern: str) -> tuple[dict[str, Array], Array]:
    """The number in each field, and which cells fit. Each cell has its own cursor, since 1 may be 01."""
    text = np.append(cells.astype(f"U{LONGEST}").view(np.uint32), np.zeros(LONGEST, np.uint32))
    cursor, fields, fits = LONGEST * np.arange(len(cells)), {}, np.ones(len(cells), bool)
    for field, literal in re.findall("%(.)|(.)", pattern):
        if field in DIGITS:
            (fewest, most), start, value = DIGITS[field], cursor, np.zeros(len(cells), np.uint32)
            for _ in range(most):
                digit = text[cursor] - ord("0")  # unsigned, so any other character is above 9
                value, cursor = np.where(digit < 10, 10 * value + digit, value), cursor + (digit < 10)
            fits &= cursor - start >= fewest
            fields[field] = (
                value * 10 ** (most - (cursor - start)) if field == "f" else value.astype(np.int64)
            )
        else:
            fits &= np.isin(text[cursor], list(map(ord, literal or "AaPp")))
            fields |= {field: np.isin(text[cursor], list(b"Pp"))} if field else {}
            cursor = cursor + 1
    return fields, fits & (text[cursor] == 0)
