"""How a column spells its values. Each convention turns an array of text cells into values."""

from dataclasses import dataclass
from datetime import timezone
from typing import ClassVar

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis
from blr_gui.io.tables.dates import ORDERS, parse_clock, parse_date, parse_stamp
from blr_gui.io.tables.numbers import DASHES, parse_number
from blr_gui.io.tables.patterns import read_dates
from blr_gui.io.tables.rows import CATEGORIES, MISSING, bare

MOMENT = "datetime64[us]"


@dataclass(frozen=True)
class NumberConvention:
    kind: ClassVar[str] = "number"
    decimal: str = "."
    grouped: bool = False  # thousands are marked with the other of . and ,
    unit: str = ""
    footnoted: bool = False
    amounts: bool = False  # as in accounts, where a dash is zero

    def convert(self, cells: Array) -> Array:
        texts = (bare(str(cell)).removesuffix(self.unit).rstrip() for cell in cells)
        zeros = DASHES if self.amounts else ()
        numbers = (0.0 if text in zeros else parse_number(text, self.decimal) for text in texts)
        return np.fromiter(numbers, float, len(cells))

    def __str__(self) -> str:
        details = (["decimal comma"] if self.decimal == "," else []) + (
            ["thousands separators"] if self.grouped else []
        )
        details += ["footnote marks ignored"] * self.footnoted
        return ", ".join(["numbers", *details, *([f"in {self.unit}"] if self.unit else [])])


@dataclass(frozen=True)
class DateConvention:
    kind: ClassVar[str] = "date"
    order: str | None = None  # a key of ORDERS, where the spelling leaves it open
    pattern: str | None = None  # of most cells
    zone: int | None = None  # minutes ahead of UTC of the clock that times with a zone are put on
    is_iso: bool = False  # pandas reads these without making strings of them

    @property
    def clock(self) -> timezone | None:
        return Axis("", "date", zone=self.zone).clock

    def convert(self, cells: Array) -> Array:
        values = read_dates(cells, self.pattern) if self.pattern else np.full(len(cells), "NaT", MOMENT)
        for row in np.flatnonzero(np.isnat(values)):
            values[row] = parse_date(" ".join(bare(str(cells[row])).split()), self.order or "dmy", self.zone)
        return values

    def __str__(self) -> str:
        order = f", {ORDERS[self.order]}" if self.order else ""
        return f"dates{order}{f', on the clock of {self.clock}' if self.clock else ''}"


@dataclass(frozen=True)
class Stamp(DateConvention):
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


Convention = NumberConvention | DateConvention | Clock | Words


def missing_marks(convention: Convention, own: frozenset[str]) -> frozenset[str]:
    """The user's `own`, and the usual ones less those that are values in such a column."""
    if isinstance(convention, Words):
        return MISSING - CATEGORIES | own
    return (
        MISSING - DASHES if isinstance(convention, NumberConvention) and convention.amounts else MISSING
    ) | own
