"""Which convention a column follows, judged from its cells."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from blr_gui.io.tables import dates
from blr_gui.io.tables.conventions import Clock, Convention, DateConvention, NumberConvention, Stamp, Words
from blr_gui.io.tables.numbers import (
    DASHES,
    OTHER_MARK,
    are_amounts,
    has_footnote,
    is_number,
    parse_number,
    unit_of,
)
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.patterns import pattern_of
from blr_gui.io.tables.rows import ANY_DIGIT, cell_kind
from blr_gui.io.tables.zones import unknown_among

COMPACT_DATE = re.compile(r"\d{6}(?:\d\d){0,4}")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]+(?:Z|[-+][\d:]+)?)?")
QUARTER = re.compile(r"q[1-4]", re.IGNORECASE)
AMERICAN = re.compile(r"[mM]$|^\d/\d/")  # AM and PM, and no zeros in front, go with the month first
LIKE_DIGITS = str.maketrans("23456789", "11111111")  # a leading 0 rules out thousands
MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Habits:
    """What the user, or the file as a whole, says where a column's own cells leave a choice."""

    decimal: str | None
    day_first: bool | None
    shown_decimal: str | None  # by columns that leave no choice
    shown_order: str | None
    delimiter: str
    dash_is_missing: bool


@dataclass(frozen=True)
class Verdict:
    convention: Convention
    doubt: str = ""


def habits_of(columns: Sequence[Sequence[str]], delimiter: str, options: ReadOptions) -> Habits:
    marks = {proven_decimal(cells) for cells in columns if kind_of(cells) == "number"} - {None}
    orders = [possible_orders(cells) for cells in columns if kind_of(cells) == "date"]
    shown = {order[0] for order in orders if len(order) == 1}
    return Habits(
        options.decimal,
        options.day_first,
        marks.pop() if len(marks) == 1 else None,
        shown.pop() if len(shown) == 1 else None,
        delimiter,
        any(mark.strip() in DASHES for mark in options.missing),
    )


def settle(cells: Sequence[str], habits: Habits, kind: str | None = None) -> Verdict:
    """`cells` holds no missing marks."""
    kind = kind or kind_of(cells)
    if kind == "number":
        return settle_number(cells, habits)
    if kind == "text":
        return Verdict(Words())
    if 2 * sum(not math.isnan(dates.parse_clock(cell)) for cell in cells[:50]) > len(cells[:50]):
        return Verdict(Clock())
    return settle_date(cells, habits)


def kind_of(cells: Sequence[str]) -> str:
    """A column is text only if most of its cells are."""
    if are_compact_dates(cells):
        return "date"
    unit = common_unit(cells)
    kinds = Counter(cell_kind(cell.removesuffix(unit).rstrip().translate(ANY_DIGIT)) for cell in cells)
    limits = sum(cell[0] in "<>≤≥" and is_number(cell[1:].strip()) for cell in cells) if kinds["n"] else 0
    if kinds["t"] - limits > kinds["n"] + kinds["d"] and not has_own_mark(cells):
        return "text"
    return "date" if kinds["d"] > kinds["n"] else "number"


def are_compact_dates(cells: Sequence[str]) -> bool:
    """Six digits are a year and a month only beyond twelve values, which could be serial numbers."""
    if not all(COMPACT_DATE.fullmatch(cell) and dates.parse_date(cell, "dmy") for cell in cells):
        return False
    return len(cells) > 1 and (min(map(len, cells)) > 6 or len(set(cells)) > 12)


def is_one_word(texts: Iterable[str]) -> bool:
    """Whether the cells that aren't values all say the same, as a file's own mark of a missing value does."""
    distinct = set(texts)
    return len(distinct) == 1 and not re.search(r"\d", distinct.pop())


def has_own_mark(cells: Sequence[str]) -> bool:
    distinct = set(cells)
    return len(distinct) > 3 and is_one_word(cell for cell in distinct if not is_number(cell))


def common_unit(cells: Sequence[str]) -> str:
    unit = unit_of(cells[len(cells) // 2]) if cells else ""
    is_common = unit and sum(unit_of(cell) == unit for cell in cells) >= 0.9 * len(cells)
    return unit if is_common and cell_kind(cells[len(cells) // 2]) == "t" else ""


def proven_decimal(cells: Sequence[str]) -> str | None:
    """The decimal mark under which more cells are numbers."""
    marked = Counter(cell.translate(LIKE_DIGITS) for cell in cells if "." in cell or "," in cell)
    point, comma = (sum(count for cell, count in marked.items() if is_number(cell, mark)) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def settle_number(cells: Sequence[str], habits: Habits) -> Verdict:
    unit = common_unit(cells)
    cells = [cell.removesuffix(unit).rstrip() for cell in cells]
    decimal, doubt = habits.decimal or proven_decimal(cells), ""
    if decimal is None:
        decimal, doubt = guess_decimal([cell for cell in cells if is_number(cell)], habits)
    grouped = any(OTHER_MARK[decimal] in cell and is_number(cell, decimal) for cell in cells)
    amounts = not habits.dash_is_missing and are_amounts(cells, decimal)
    return Verdict(NumberConvention(decimal, grouped, unit, any(map(has_footnote, cells)), amounts), doubt)


def guess_decimal(cells: Sequence[str], habits: Habits) -> tuple[str, str]:
    """The mark and a doubt, for whole numbers and those like 1,234 that can be read either way."""
    open_cells = [cell for cell in cells if "." in cell or "," in cell]
    if not open_cells:
        return habits.shown_decimal or ".", ""
    example = open_cells[0]
    mark = "." if "." in example else ","
    usual = habits.shown_decimal or {",": ".", ";": ","}.get(habits.delimiter)
    has_hundreds = any(abs(parse_number(cell, ".")) >= 100 for cell in cells if mark not in cell)
    if usual == mark or (usual is None and mark == "." and not has_hundreds):
        return mark, ""
    is_grouping = usual == "." or (has_hundreds and "," in (usual, mark))
    decimal = habits.shown_decimal or (OTHER_MARK[mark] if is_grouping else mark)
    if (has_hundreds and decimal == usual) or (habits.shown_decimal and len(open_cells) < len(cells)):
        return decimal, ""
    taken, other = (parse_number(example, each) for each in (decimal, OTHER_MARK[decimal]))
    return decimal, (
        f"{example} was read as {taken:g}, with a decimal {MARK_NAMES[decimal]}; "
        f"no value in the column rules out {other:g}."
    )


def open_dates(cells: Sequence[str]) -> list[str]:
    """The cells whose spelling doesn't tell the day from the month."""
    starts = (cell for cell in cells if not cell[:4].isdigit())
    return [cell for cell in starts if (found := dates.match_date(cell)) and "a" in found.re.groupindex]


def possible_orders(cells: Sequence[str]) -> list[str]:
    """The orders under which most cells are dates."""
    cells = open_dates(cells)
    valid = {order: sum(bool(dates.parse_date(cell, order)) for cell in cells) for order in dates.ORDERS}
    return [order for order in valid if valid[order] == max(valid.values())] if cells else []


def settle_date(cells: Sequence[str], habits: Habits) -> Verdict:
    if 2 * sum(map(bool, map(dates.match_date, cells[:50]))) < sum(map(is_number, cells[:50])):
        return Verdict(Stamp())
    order, doubt = choose_order(open_dates(cells), habits)
    if 0 < sum(bool(QUARTER.search(cell)) for cell in cells) < len(cells) - 2:
        doubt = "quarters are mixed with other periods, and all were read as one series."
    sampled = cells[:: len(cells) // 10 + 1]
    patterns = Counter(pattern_of(cell, order or "dmy") for cell in sampled)
    usual = patterns.most_common(1)[0][0] if patterns else None
    is_iso = bool(sampled) and all(map(ISO_DATE.fullmatch, sampled))
    zoned = cells if any(map(dates.zone_of, sampled)) and not dates.are_slots(cells) else ()
    if unknown := unknown_among(map(dates.zone_of, zoned)):
        doubt = f"the time zones differ, and {unknown[0]} is not known, so its times were taken as written."
    return Verdict(DateConvention(order, usual, dates.earliest_zone(zoned, order or "dmy"), is_iso), doubt)


def choose_order(cells: Sequence[str], habits: Habits) -> tuple[str | None, str]:
    if not cells:
        return None, ""
    if habits.day_first is not None:
        return "dmy" if habits.day_first else "mdy", ""
    orders = possible_orders(cells)
    usual = [order for order in orders if order != "ymd"]
    if usual and "ymd" in orders and 5 * travel(cells, "ymd") < min(travel(cells, o) for o in usual):
        return "ymd", f"{cells[0]} was read year first, because the dates then lie closest together."
    if len(usual) < 2:
        return (usual or orders)[0], ""
    if habits.shown_order in usual or re.match(r"\d+\.", cells[0]):  # nobody puts the month first with dots
        return habits.shown_order if habits.shown_order in usual else "dmy", ""
    if any(AMERICAN.search(cell) for cell in cells):
        usual.reverse()
    order = min(usual, key=lambda each: unevenness(cells, each))
    return (
        order,
        f"dates such as {cells[0]} were read {dates.ORDERS[order]}; no day is above 12 to confirm it.",
    )


def steps(cells: Sequence[str], order: str) -> list[float]:
    moments = filter(None, (dates.parse_date(cell, order) for cell in cells))
    return [abs((b - a).total_seconds()) for a, b in pairwise(moments) if a != b]


def travel(cells: Sequence[str], order: str) -> float:
    return sum(steps(cells, order))


def unevenness(cells: Sequence[str], order: str) -> int:
    """The longest step in units of the shortest: days and months are both even, a mix of them is not."""
    sizes = steps(cells, order) or [1]
    return round(max(sizes) / min(sizes))
