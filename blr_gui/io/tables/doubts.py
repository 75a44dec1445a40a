"""Signs that a block of data was found wrongly. Each check yields a sentence for the user, or nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from blr_gui.io.tables.block import weight
from blr_gui.io.tables.findings import quoted, span
from blr_gui.io.tables.numbers import parse_number
from blr_gui.io.tables.rows import Row, values_in

LIKE_A_DATE = re.compile(r"(?<![\d.])(?:\d{4}|\d\d?)([-/.])(?:\d\d?|[^\W\d]{3})\1(?:\d{4}|\d\d)(?!\.?\d)")


def other_tables(rows: Sequence[Row], best: range, blocks: Sequence[range]) -> Iterator[str]:
    before = [rows[block.start] for block in blocks if block.stop <= best.start and len(block) >= 3]
    after = [rows[block.start] for block in blocks if block.start >= best.stop and len(block) >= 2]
    unlike = [row for row in rows[best.stop :] if weight(row.profile) > 1]
    above = [row for row in rows[: best.start] if not row.is_blank][-3:]
    if len(above) == 3 and all(values_in(row.profile) > 1 and "t" not in row.profile for row in above):
        before += above
    if others := before + after + (unlike if len(unlike) >= 3 else []):
        where = f"at line {others[0].line}" if others[0].line > 0 else "near the end"
        yield (
            f"The table that starts at line {rows[best.start].line} was read, because it is the largest; "
            f"more values {where} were left out."
        )


def short_rows(data: Sequence[Row], template: str) -> Iterator[str]:
    short = [row for row in data if row.delimiter == " " and 0 < len(row.profile) < len(template)]
    # Padded columns show a row that merely stops early.
    full = next((row.cell_ends for row in data if len(row.profile) == len(template) and "  " in row.text), [])
    if short := [row for row in short if row.cell_ends != full[: len(row.profile)]]:
        where = f"Line {short[0].line}" if short[0].line > 0 else "A line near the end"
        yield (
            f"{where} has fewer cells than the others, and spaces don't show which are empty; "
            "its cells were placed from the left."
        )


def skipped_values(under_header: Sequence[Row], first_line: int) -> Iterator[str]:
    skipped = [row.line for row in under_header if values_in(row.profile)]
    if len(skipped) > 2:
        yield (
            f"The data was taken to start at line {first_line}; the values on "
            f"{span(skipped[0], skipped[-1])} were left out, because they are of another kind."
        )


def headless(data: Sequence[Row], template: str) -> Iterator[str]:
    if data[0].delimiter == " " and template.count("t") >= values_in(template):
        yield "The lines were cut at spaces, but they hold as many words as values."
    if len(data) > 1 and is_scale(data[0]) and not is_scale(data[1]):
        yield f"Line {data[0].line} was read as data, but its evenly spaced numbers may name the columns."


def unread_dates(columns: Sequence[Sequence[str]]) -> Iterator[str]:
    """For a table in which no column was read as dates."""
    for position, cells in enumerate(columns, 1):
        alike = [cell for cell in cells if len(cell) < 40 and LIKE_A_DATE.search(cell)]
        if 2 * len(alike) > len(cells):
            example = quoted(alike[0])
            yield f"Column {position} was read as text; {example} may be a date in an unknown spelling."


def is_scale(row: Row) -> bool:
    """Whether the row is like 0, 1, 2 or 400, 405, 410."""
    steps = {round(b - a, 9) for a, b in pairwise(parse_number(cell, ".") for cell in row.cells)}
    return len(row.cells) > 2 and len(steps) == 1 and steps.pop() > 0
