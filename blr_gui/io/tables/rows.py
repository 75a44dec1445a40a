"""Lines as rows of cells, and each row's profile: a letter a cell for what it looks like.

The letters are n (number), d (date or time), t (text), m (a mark of a missing value) and _ (empty).
"""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from blr_gui.core.progress import report
from blr_gui.io.tables.dates import match_date, parse_clock
from blr_gui.io.tables.numbers import is_number
from blr_gui.io.tables.text import CELL_LINES

MISSING_WORDS = (
    "NA N/A n.a. NaN -NaN null nil missing n.d. ND n/d <NA> NaT \\N #N/A #NV #DIV/0! #VALUE! #NUM! #REF! "
    "#NAME? #NULL! #WERT! -1.#IND 1.#QNAN . .. ... : - -- --- ---- – — − * ** *** **** ***** ? / // ///"
)
MISSING = frozenset(
    {"", "None"} | {spelling for w in MISSING_WORDS.split() for spelling in (w, w.lower(), w.upper())}
)
# Among words these are words too: a control group, North America, a genotype, a sign or a rating.
CATEGORIES = frozenset({"None", "NA", "na", "ND", "nd", "nil", "NIL", "null", "-", "--", "−"}) | {
    "*" * stars for stars in range(1, 6)
}
COMMENT = r"[ \t]*(?:#(?![A-Z/01]+[!?]|N/A|NV)|//(?!/)|%|!)"
IS_COMMENT = re.compile(COMMENT)
WORD = re.compile(r'"((?:[^"]|"")*)"(?=[ \t]|$)|([^ \t]+)')
ANY_DIGIT = str.maketrans("023456789", "111111111")
MASKED_MISSING = frozenset(mark.translate(ANY_DIGIT) for mark in MISSING)  # as profiles see #DIV/0!


@dataclass(frozen=True)
class Row:
    line: int  # of its start; a quoted cell may run on
    last_line: int
    text: str
    delimiter: str
    profile: str  # empty for a comment

    @property
    def cells(self) -> list[str]:
        return split(self.text, self.delimiter)

    @property
    def cell_ends(self) -> list[int]:
        """The positions at which cells end, where spaces part them."""
        return [found.end() for found in WORD.finditer(self.text)] or [len(self.text)]

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing but perhaps a comment."""
        return not self.profile.strip("_m")


def read_rows(lines: Sequence[str], delimiter: str, first_line: int = 1) -> list[Row]:
    rows = []
    for start, stop, text in records(lines, delimiter):
        if start % 50 == 0:
            report(0)
        # Rows that differ only in their digits look alike, so few of them need a look.
        profile = profile_of(text.translate(ANY_DIGIT), delimiter)
        rows.append(Row(first_line + start, first_line + stop - 1, text, delimiter, profile))
    return rows


def records(lines: Sequence[str], delimiter: str) -> Iterator[tuple[int, int, str]]:
    """Each row's range of lines, and its text. A quote that never closes is an ordinary character."""
    start = 0
    while start < len(lines):
        count = lines_in_row(lines[start : start + CELL_LINES], delimiter) if '"' in lines[start] else 1
        yield start, start + count, lines[start] if count == 1 else " ".join(lines[start : start + count])
        start += count


def lines_in_row(lines: Sequence[str], delimiter: str) -> int:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        next(reader)
    except csv.Error:
        return 1
    return reader.line_num


def split(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return [inside.replace('""', '"') or bare for inside, bare in WORD.findall(text)]
    cells = text.split(delimiter)
    if '"' in text and len(text) < csv.field_size_limit():
        unquoted = next(csv.reader([text + "\n"], delimiter=delimiter, skipinitialspace=True))
        cells = cells if unquoted[-1].endswith("\n") else unquoted
    return [bare(cell) for cell in cells]


def bare(cell: str) -> str:
    """Without padding, or the ="…" with which exports keep a spreadsheet from reformatting it."""
    cell = cell.strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


@lru_cache(maxsize=4096)
def profile_of(text: str, delimiter: str) -> str:
    profile = "".join(map(cell_kind, split(text, delimiter)))
    is_label = re.match(r"#\w", text) and delimiter != " " and "n" in profile[1:]
    return "" if IS_COMMENT.match(text) and not is_label else profile


@lru_cache(maxsize=4096)
def cell_kind(cell: str) -> str:
    if cell in MISSING or cell in MASKED_MISSING:
        return "m" if cell else "_"
    if len(cell) > 60:
        return "t"
    if is_number(cell):
        return "n"
    # With its digits masked, a compact date has lost its century.
    return "d" if match_date(re.sub("^1{8}", "20111111", cell)) or not math.isnan(parse_clock(cell)) else "t"


def values_in(profile: str) -> int:
    return profile.count("n") + profile.count("d")
