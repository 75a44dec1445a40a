"""Signs that a block of data was found wrongly. Each check yields a sentence for the user, or nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from blr_gui.io.tables.block import fits, is_scale, is_solid
from blr_gui.io.tables.findings import quoted, span
from blr_gui.io.tables.numbers import parse_number
from blr_gui.io.tables.rows import Row, values_in

LIKE_A_DATE = re.compile(r"(?<![\d.])(?:\d{4}|\d\d?)([-/.])(?:\d\d?|[^\W\d]{3})\1(?:\d{4}|\d\d)(?!\.?\d)")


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


def rival_headers(rows: Sequence[Row]) -> Iterator[str]:
    """Between spaces, any line with the right number of words will fit. Of comments, the last is meant."""
    if rows[1:] and rows[0].delimiter == " " and rows[0].profile and rows[0].cells != rows[1].cells:
        yield f"Line {rows[0].line} was taken as the header, but line {rows[1].line} fits as well."


def lost_header(above: Sequence[Row], template: str) -> Iterator[str]:
    near = [row for row in above if not row.is_blank][-2:]
    worded = [row for row in near if not values_in(row.profile) and len(row.profile) != len(template)]
    worded = [row for row in worded if row.profile.count("t") > max(1, len(template) / 2)]
    if worded:
        yield (
            f"No header was found. Line {worded[-1].line} may be meant as one, "
            f"but its {len(worded[-1].profile)} cells don't match the {len(template)} columns."
        )


def surplus_names(line: int, names: Sequence[str], data: Sequence[Row]) -> Iterator[str]:
    width = max(len(row.profile) for row in data)
    if sum(map(bool, names[width:])) > 1:
        yield f"Line {line} was taken as the header, but it has {len(names)} names for {width} cells of data."


def skipped_values(under_header: Sequence[Row], template: str, first_line: int) -> Iterator[str]:
    skipped = [row.line for row in under_header if values_in(row.profile)]
    if len(skipped) > 2 or any(
        fits(row.profile, template) and is_solid(row, template) for row in under_header
    ):
        yield (
            f"The data was taken to start at line {first_line}; the values on "
            f"{span(skipped[0], skipped[-1])} were left out, because they are of another kind."
        )


def headless(data: Sequence[Row], template: str) -> Iterator[str]:
    if data[0].delimiter == " " and template.count("t") >= values_in(template):
        yield "The lines were cut at spaces, but they hold as many words as values."
    if len(data) > 1 and "t" not in template and is_scale(data[0]) and not is_scale(data[1]):
        yield f"Line {data[0].line} was read as data, but its orderly numbers may name the columns."
    else:
        yield from odd_first_row(data)


def odd_first_row(data: Sequence[Row]) -> Iterator[str]:
    """Settings with as many numbers as the data are far from where a steady column would have them."""
    rows = [[parse_number(cell, ".") for cell in row.cells] for row in data[:12] if not row.is_blank]
    for first, *rest in zip(*rows, strict=False) if len(rows) > 5 else ():
        steps = [b - a for a, b in pairwise(rest)]
        is_steady = all(abs(each - steps[0]) < 0.02 * abs(steps[0]) for each in steps)
        if is_steady and abs(rest[0] - first) > 10 * abs(steps[0]):
            yield f"Line {data[0].line} was read as data, but it is unlike the rest, and may hold settings."
            return


def unread_dates(columns: Sequence[Sequence[str]]) -> Iterator[str]:
    """For a table in which no column was read as dates."""
    for position, cells in enumerate(columns, 1):
        alike = [cell for cell in cells if len(cell) < 40 and LIKE_A_DATE.search(cell)]
        if 2 * len(alike) > len(cells):
            example = quoted(alike[0])
            yield f"Column {position} was read as text; {example} may be a date in an unknown spelling."
