"""The tables in a file that holds several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from blr_gui.core.wording import listed
from blr_gui.io.tables.block import find_blocks, template_of
from blr_gui.io.tables.delimiter import choose_delimiter
from blr_gui.io.tables.findings import ImportLog, span
from blr_gui.io.tables.header import REACH, find_header, header_cells
from blr_gui.io.tables.layout import Layout
from blr_gui.io.tables.options import DELIMITERS, ReadOptions
from blr_gui.io.tables.rows import Row, read_rows, values_in
from blr_gui.io.tables.text import Excerpt, Text

SHAPES = 8  # how many times over the lines that are left are searched for a table of another shape


@dataclass(frozen=True)
class TableBounds:
    first_line: int
    last_line: int
    header_line: int | None = None  # None leaves it to be found
    names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.last_line - self.first_line + 1

    def __str__(self) -> str:
        return span(self.first_line, self.last_line)

    def moved(self, lines: int) -> "TableBounds":
        header = self.header_line and self.header_line + lines
        return TableBounds(self.first_line + lines, self.last_line + lines, header, self.names)

    @property
    def lines(self) -> dict[str, Any]:
        """The options that pick it."""
        return {"header_line": self.header_line, "first_line": self.first_line, "last_line": self.last_line}


def among_others(
    parts: Sequence[TableBounds], text: Text, sample: Excerpt, layout: Layout, options: ReadOptions
) -> tuple[list[TableBounds], TableBounds | None]:
    """With the tables that the sample shows above and below; and the longest part. Nothing for one table."""
    is_automatic = options.first_line is None and options.header_line is None
    above = sample.head[: (layout.header_line or layout.first_line) - 1] if is_automatic else []
    end = layout.last_line or len(sample.head)
    below = list(tables_in(sample.head[end:], end + 1, True))
    footer = sample.tail[len(sample.tail) - layout.footer :] if layout.last_line is None else sample.tail
    if last := list(tables_in(footer, 1, True)):
        start = text.count_lines() - len(footer)
        last = [each.moved(start) for each in last]
        is_cut = last[0].first_line == start + 1  # it is the end of one that starts further up
        if is_cut and layout.last_line is None and parts[1:]:
            parts = [*parts[:-1], replace(parts[-1], last_line=last.pop(0).last_line)]
        elif is_cut and below and below[-1].last_line == len(sample.head):
            below[-1] = replace(below[-1], last_line=last.pop(0).last_line)
    tables = [*tables_in(above, 1, False), *parts, *below, *last]
    return (tables, max(parts, key=len)) if tables[1:] else ([], None)


def tables_in(
    lines: Sequence[str], first_line: int, below: bool, shapes: int = SHAPES
) -> Iterator[TableBounds]:
    """Among lines left out `below` the data, or above. Each may have a delimiter of its own."""
    if not shapes or sum(bool(line.strip()) for line in lines) < 2:
        return
    rows = read_rows(lines, DELIMITERS[choose_delimiter(lines, ImportLog())], first_line)
    template = template_of(rows)
    blocks = find_blocks(rows, template) if template else []
    edges = [0, *(edge for block in blocks for edge in (block.start, block.stop)), len(rows)]
    for place, (start, stop) in enumerate(pairwise(edges) if blocks else ()):
        own = rows[start:stop]
        if place % 2:
            header = find_header(rows[max(start - REACH, edges[place - 1]) : start], template)
            if is_table([row for row in own if not row.is_blank], header, template, below):
                names = header_cells(header, template) if header else []
                yield TableBounds(own[0].line, own[-1].last_line, header.line if header else 0, (*names,))
        elif own:
            rest = lines[own[0].line - first_line : own[-1].last_line - first_line + 1]
            yield from tables_in(rest, own[0].line, below, shapes - 1)


def is_table(data: Sequence[Row], header: Row | None, template: str, below: bool) -> bool:
    """Settings, which stand above the data, have a label in front and no header. Prose has more words."""
    is_prose = data[0].delimiter == " " and template.count("t") >= values_in(template)
    if is_prose or values_in(template) < 2:
        return not is_prose and len(data) > REACH and (template == "n" or (below and bool(header)))
    if template.lstrip("_")[0] == "t":
        return len(data) > 2 and (below or (bool(header) and data[0].delimiter != " "))
    if data[0].delimiter == " " and "t" in template:
        return len(data) > 2 and (below or bool(header))
    return len(data) > (1 if below or header else 2)


def choice_among(tables: Sequence[TableBounds], read: TableBounds) -> str:
    others = listed([str(each).removeprefix("lines ") for each in tables if each != read])
    return (
        f"The file holds {len(tables):,} tables, and table {tables.index(read) + 1} was read, on {read}. "
        f"Left out: lines {others}."
    )
