"""Where the table lies in its text, judged from samples of the two ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from blr_gui.core.errors import InputError
from blr_gui.core.wording import counted
from blr_gui.io.tables import doubts, limits
from blr_gui.io.tables.block import find_blocks, template_of, weight
from blr_gui.io.tables.findings import ImportLog, span
from blr_gui.io.tables.header import REACH, best_headers, header_cells
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.rows import Row, read_rows, values_in
from blr_gui.io.tables.text import Excerpt

SAMPLE_ROWS = 200
NO_TABLE = "The file holds no table of numbers or dates."


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header_line: int  # 0 for none
    names: list[str]  # as written
    headings: frozenset[str]  # every cell just above the data, to know a repeated header by
    first_line: int
    last_line: int | None  # None where the data runs on to the footer
    footer: int  # lines
    columns: list[list[str]]  # a sample of each column's cells


def find_layout(sample: Excerpt, delimiter: str, options: ReadOptions, findings: ImportLog) -> Layout:
    head = read_rows(sample.head, delimiter)
    tail = read_rows(sample.tail, delimiter, -len(sample.tail))  # numbered back from the end
    limits.check(max(len(row.profile) for row in head), limits.MAX_COLUMNS, "columns")
    data = find_data(head, tail, options)
    template = template_of(data) or "t" * max(len(row.profile) for row in data)
    first = options.first_line or data[0].line
    above = [row for row in head if row.line < first]
    headers = headers_among(above, template, options)
    header = headers[0] if headers else None
    names = header_cells(header, template) if header else []
    if header:
        names = aligned(names, header, data[0], template, findings)
    if header and options.header_line is None:
        findings.doubts += doubts.surplus_names(header.line, names, data)
        findings.doubts += doubts.rival_headers(headers)
    findings.doubts += doubts.short_rows(data, template)
    if header and options.first_line is None:
        findings.doubts += doubts.skipped_values(
            [row for row in above if row.line > header.line], template, first
        )
    if not header and options.first_line is None and options.header_line is None:
        if "t" in template and len(data) < min(3, len(above) + 2):  # prose that happens to hold a number
            raise InputError(NO_TABLE)
        findings.doubts += [*doubts.headless(data, template), *doubts.lost_header(above, template)]
    end = data[-1].last_line
    runs_on = not sample.whole and (end < 0 or end > len(sample.head) - REACH)
    return Layout(
        delimiter=delimiter,
        header_line=header.line if header else 0,
        names=names,
        headings=frozenset(cell for row in above[-REACH:] for cell in row.cells),
        first_line=first,
        last_line=options.last_line or (None if runs_on else end),
        footer=-end - 1 if end < 0 and not options.last_line else 0,
        columns=sample_columns(data, max(len(names), usual_width(data))),
    )


def find_data(head: list[Row], tail: list[Row], options: ReadOptions) -> list[Row]:
    start = options.first_line or (options.header_line or 0) + 1
    rows = [row for row in head if start <= row.line <= (options.last_line or row.line)]
    in_head = len(rows)
    if all(row.is_blank for row in rows):
        where = "" if start == 1 else f" from line {start} on"
        raise InputError(f"The file holds no data{where}.")
    if not options.last_line:
        rows += tail
    template = template_of(rows)
    blocks = [block for block in find_blocks(rows, template) if block.start < in_head] if template else []
    if not blocks:
        if options.first_line or options.header_line is not None:
            return [row for row in rows if not row.is_blank]
        raise InputError(NO_TABLE)
    if options.first_line:
        best = range(max(blocks, key=len).stop)
    else:
        best = max(blocks, key=lambda block: sum(weight(rows[i].profile) for i in block))
    if options.last_line:
        best = range(best.start, len(rows))
    elif options.header_line == 0 and not options.first_line:
        best = with_numeric_header(rows, best)
    return rows[best.start : best.stop]


def with_numeric_header(rows: Sequence[Row], block: range) -> range:
    """The block, and the row above it if that would pass for data once the user says there is no header."""
    passes = block.start > 0 and values_in(rows[block.start - 1].profile) > 0
    return range(block.start - passes, block.stop)


def headers_among(above: Sequence[Row], template: str, options: ReadOptions) -> list[Row]:
    """The one that was asked for, or those that fit best."""
    if options.header_line is None:
        return best_headers(above, template)
    return [row for row in above if row.line <= options.header_line <= row.last_line]


def aligned(names: list[str], header: Row, first: Row, template: str, findings: ImportLog) -> list[str]:
    """The names, moved right by one if the rows begin with labels that the header skips."""
    width = len(template.rstrip("_"))
    if not names or len(names) >= width:
        return names
    indent = len(header.text) - len(header.text.lstrip(" "))
    skips_first = template[0] == "t" or first.text.startswith('"1"') or indent >= first.cell_ends[0]
    if len(names) == width - 1 and skips_first:
        return ["", *names]
    findings.doubts.append(
        f"The header has {counted(len(names), 'name')} for {width} columns; they were given from the left."
    )
    return names


def usual_width(data: Sequence[Row]) -> int:
    """The most cells that a row has, apart from a rare row with more values than the others."""
    widths = Counter(len(row.profile) for row in data if not row.is_blank)
    usual = [width for width, count in widths.items() if count > max(1, widths.total() / 10)]
    return max(usual or widths, default=1)


def sample_columns(data: Sequence[Row], width: int) -> list[list[str]]:
    """Cells of the first rows, which show the steps, and of rows spread over the rest."""
    rows = [row for row in data if not row.is_blank]
    half = SAMPLE_ROWS // 2
    picked = [row.cells for row in rows[:half] + rows[half :: len(rows) // half + 1]]
    return [[cells[column] for cells in picked if column < len(cells)] for column in range(width)]


def describe(layout: Layout, last_line: int, lines_below: int) -> list[str]:
    header = f"line {layout.header_line}" if layout.header_line else "none"
    notes = [f"Header: {header}.", f"Data: {span(layout.first_line, last_line)}."]
    skipped = ((1, layout.header_line - 1), (layout.header_line + 1, layout.first_line - 1))
    if above := [span(first, last) for first, last in skipped if first <= last]:
        notes.append(f"Left out above the data: {' and '.join(above)}.")
    if lines_below:
        notes.append(f"Left out below the data: {span(last_line + 1, last_line + lines_below)}.")
    return notes
