"""How a column spells its values. Each convention turns an array of text cells into values."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.io.tables.dates import ORDERS, parse_clock, parse_date, parse_stamp
from blr_gui.io.tables.numbers import parse_number
from blr_gui.io.tables.rows import bare

MOMENT = "datetime64[us]"
DATES_AT_ONCE = 4096  # pandas holds the interpreter lock while it parses them


@dataclass(frozen=True)
class Number:
    kind: ClassVar[str] = "number"
    decimal: str = "."
    grouped: bool = False  # thousands are marked with the other of . and ,
    unit: str = ""
    footnoted: bool = False

    def convert(self, cells: Array) -> Array:
        texts = (bare(str(cell)).removesuffix(self.unit).rstrip() for cell in cells)
        return np.fromiter((parse_number(text, self.decimal) for text in texts), float, len(cells))

    def __str__(self) -> str:
        details = (["decimal comma"] if self.decimal == "," else []) + (
            ["thousands separators"] if self.grouped else []
        )
        details += ["footnote marks ignored"] * self.footnoted
        return ", ".join(["numbers", *details, *([f"in {self.unit}"] if self.unit else [])])


@dataclass(frozen=True)
class Date:
    kind: ClassVar[str] = "date"
    order: str | None = None  # a key of ORDERS, where the spelling leaves it open
    format: str | None = None  # of most cells, for pandas
    zoned: bool = False
    is_iso: bool = False  # pandas reads these without making strings of them

    def convert(self, cells: Array) -> Array:
        values = np.full(len(cells), "NaT", MOMENT)
        for start in range(0, len(cells) if self.format else 0, DATES_AT_ONCE):
            part = slice(start, start + DATES_AT_ONCE)
            values[part] = pd.to_datetime(cells[part], format=self.format, errors="coerce", cache=False)
        for row in np.flatnonzero(np.isnat(values)):
            values[row] = parse_date(" ".join(bare(str(cells[row])).split()), self.order or "dmy")
        return values

    def __str__(self) -> str:
        order = f", {ORDERS[self.order]}" if self.order else ""
        return f"dates{order}{', as written, without their time zone' if self.zoned else ''}"


@dataclass(frozen=True)
class Stamp(Date):
    """Plain numbers that the user has declared to be dates."""

    def convert(self, cells: Array) -> Array:
        return np.array([parse_stamp(parse_number(bare(str(cell)), ".")) for cell in cells], MOMENT)

    def __str__(self) -> str:
        return "dates, from years, spreadsheet days or Unix time"


@dataclass(frozen=True)
class Clock:
    kind: ClassVar[str] = "date"

    def convert(self, cells: Array) -> Array:
        return np.fromiter((parse_clock(bare(str(cell))) for cell in cells), float, len(cells))

    def __str__(self) -> str:
        return "times, in hours"


@dataclass(frozen=True)
class Words:
    kind: ClassVar[str] = "text"

    def convert(self, cells: Array) -> Array:
        codes, distinct = pd.factorize(cells)
        return np.array([bare(cell) or np.nan for cell in distinct] + [np.nan], object)[codes]

    def __str__(self) -> str:
        return "text"


Convention = Number | Date | Clock | Words
