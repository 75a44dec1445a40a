"""Which delimiter a text uses."""

import re
from collections import Counter
from collections.abc import Sequence

from blr_gui.core.progress import report
from blr_gui.io.tables.findings import ImportLog
from blr_gui.io.tables.numbers import is_number
from blr_gui.io.tables.options import DELIMITERS
from blr_gui.io.tables.rows import ANY_DIGIT, cell_kind, profile_of, split, values_in

# The rarer a character is inside cells, the more its presence means.
PRECEDENCE = ("tab", "semicolon", "pipe", "comma", "spaces")
DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
LINES = 300


def choose_delimiter(lines: Sequence[str], findings: ImportLog) -> str:
    declared = DECLARATION.fullmatch(lines[0]) if lines else None
    for name, character in DELIMITERS.items():
        if declared and declared[1] == character:
            return name
    filled = [line for line in lines if line.strip()]
    shapes = Counter(line.translate(ANY_DIGIT) for line in filled[:: len(filled) // LINES + 1])
    scores = {name: score(shapes, DELIMITERS[name]) for name in PRECEDENCE}
    best = next(name for name in PRECEDENCE if scores[name] >= 0.7 * max(scores.values()))
    if best in ("comma", "spaces") and is_one_column(filled, DELIMITERS[best], findings):
        return "semicolon"
    return best


def score(shapes: Counter[str], delimiter: str) -> float:
    """About the number of lines that the delimiter cuts into a table of values."""
    report(0)
    by_width: dict[int, float] = {}
    for shape, count in shapes.items():
        width = len(profile_of(shape, delimiter))
        by_width[width] = by_width.get(width, 0) + count * credit(shape, delimiter)
    # Any prose has spaces, so they count only where they give rows of one width.
    return max(by_width.values(), default=0) if delimiter == " " else sum(by_width.values())


def credit(line: str, delimiter: str) -> float:
    profile = profile_of(line, delimiter)
    if not values_in(profile):
        return 0
    if len(profile) == 1:
        return 0.3
    texts = (cell for cell, kind in zip(split(line, delimiter), profile, strict=True) if kind == "t")
    if "t" in profile and any(is_miscut(cell, delimiter) for cell in texts):
        return 0.4 if delimiter != " " else 0.2
    is_label_and_value = profile.rstrip("_") in ("tn", "td") or (delimiter == " " and profile.count("t") > 1)
    return 0.5 if is_label_and_value else 1


def is_miscut(cell: str, delimiter: str) -> bool:
    """Whether a text cell looks like several cells of another delimiter."""
    if re.search("[,;|]" if delimiter == " " else "[\t;|]", cell):
        return True
    return all(cell_kind(word) != "t" for word in cell.split())


def is_one_column(lines: Sequence[str], delimiter: str, findings: ImportLog) -> bool:
    """Whether lines such as 1,5 are single values: a heading of one cell says so."""
    heading, *body = lines[:LINES]
    if not body or not all(cell_kind(line.strip()) != "t" for line in body):
        return False
    if profile_of(heading, delimiter) != "t":
        return False
    if delimiter == "," and all(line.count(",") == 1 and is_number(line, ",") for line in body):
        findings.doubts.append(
            "The commas were taken as decimal marks in one column, because the heading has one name; "
            "they could also part two columns."
        )
    return True
