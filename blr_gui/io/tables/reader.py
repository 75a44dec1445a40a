"""Read a table from a text file, a workbook or the clipboard."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from blr_gui.core.errors import InputError
from blr_gui.core.wording import counted
from blr_gui.io.tables import doubts, limits
from blr_gui.io.tables.assembly import with_date
from blr_gui.io.tables.body import Body
from blr_gui.io.tables.conventions import Date, Number
from blr_gui.io.tables.delimiter import choose_delimiter
from blr_gui.io.tables.extents import Extent, among_others, choice_among
from blr_gui.io.tables.findings import Findings, capped, on_lines, quoted
from blr_gui.io.tables.finish import Finisher
from blr_gui.io.tables.layout import describe, find_layout
from blr_gui.io.tables.options import AUTOMATIC, DELIMITERS, KINDS, Pasted, ReadOptions
from blr_gui.io.tables.settle import Verdict
from blr_gui.io.tables.source import Opened, opened
from blr_gui.io.tables.suggest import Roles, suggest
from blr_gui.io.tables.text import Sample, Text
from blr_gui.io.tables.turning import turned
from blr_gui.io.tables.unpacking import refuse_markup
from blr_gui.io.tables.workbook import FIRST_ROWS


@dataclass(frozen=True)
class Reading:
    frame: pd.DataFrame  # numbers as float64, dates as naive datetime64, the rest as text
    options: ReadOptions  # the decisions as taken; None where none arose, or columns differ
    head: Sequence[str]  # the first lines as they are in the file
    doubts: tuple[str, ...]  # choices that the file left open
    report: tuple[str, ...]
    has_codes: bool  # whether `keep_codes` makes a difference
    suggested: Roles | None
    tables: Sequence[Extent] = ()  # if the file holds several, and no lines were given
    sheets: tuple[str, ...] = ()
    members: tuple[str, ...] = ()  # the files of an archive


def read(source: Path | Pasted, options: ReadOptions = AUTOMATIC, preview: bool = False) -> Reading:
    """The table in `source`, or only its first rows for a `preview`. Bad input raises InputError."""
    check(options)
    findings = Findings()
    try:
        with opened(source, options, preview, findings) as found:
            reading = read_text(found, found.options, preview, findings)
    except OSError as error:
        raise InputError(f"Can't read {source}: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise InputError(f"The file is not text in the encoding {options.encoding}.") from error
    # A sheet's preview stops short of its end.
    cut_short = preview and found.sheets and not options.last_line and len(reading.head) >= FIRST_ROWS
    taken = replace(reading.options, last_line=None) if cut_short else reading.options
    return replace(reading, options=taken, sheets=found.sheets, members=found.members)


def first_lines(source: Path | Pasted, options: ReadOptions) -> Sequence[str]:
    """As far as they can be had, also where no table is found in them."""
    with (
        suppress(InputError, OSError, UnicodeError, LookupError),
        opened(source, options, True, Findings()) as found,
    ):
        return found.text.sample().head
    return ()


def check(options: ReadOptions) -> None:
    for what, value, known in (
        ("delimiter", options.delimiter, tuple(DELIMITERS)),
        ("decimal mark", options.decimal, (".", ",")),
        *(("kind of column", kind, KINDS) for _, kind in options.kinds),
    ):
        if value is not None and value not in known:
            raise InputError(f"Unknown {what} {quoted(value)}; choose from {', '.join(map(quoted, known))}.")
    try:
        "".encode(options.encoding or "utf-8")
    except (LookupError, ValueError) as error:
        raise InputError(f"Unknown encoding {quoted(options.encoding or '')}.") from error
    header, first, last = options.header_line or 0, options.first_line, options.last_line
    if header < 0 or any(line is not None and line < 1 for line in (first, last)):
        raise InputError("Lines are counted from 1.")
    if any(line is not None and line <= header for line in (first, last)):
        raise InputError(f"The data must lie below the header on line {header}.")
    if first and last and last < first:
        raise InputError(f"The last line, {last}, comes before the first, {first}.")


def read_text(source: Opened, options: ReadOptions, preview: bool, findings: Findings) -> Reading:
    """The largest table. If that proves to be several, the longest of those is read instead."""
    text, own = source.text, findings.copy()
    sample = take_sample(text, options)
    if options.first_line is None and not source.sheets:
        refuse_markup(source.name, sample.head, sample.tail or sample.head)
    preview = preview and not sample.whole
    lines = sample.head[(options.first_line or 1) - 1 : options.last_line]
    delimiter = options.delimiter or choose_delimiter(lines, own)
    if options.sheet is None:
        own.notes.append(f"Delimiter: {delimiter}.")
    layout = find_layout(sample, DELIMITERS[delimiter], options, own)
    for column, _ in options.kinds:
        if not 0 <= column < len(layout.columns):
            raise InputError(f"There is no column {column + 1}: the table has {len(layout.columns)}.")
    table, verdicts = Body(text, layout, options, preview).read()
    finisher = Finisher(table, layout, options, own)
    last_line = finisher.line(table.rows) - 1
    if preview:
        last_line = layout.last_line or last_line
    below = len(sample.head) - last_line if sample.whole else layout.footer * (not preview)
    own.notes += describe(layout, last_line, max(below, 0))
    account_for_hidden(source.hidden, range(layout.first_line, last_line + 1), options, own)
    if table.garbled or any("\ufffd" in name for name in layout.names):
        own.doubts.append(f"The text was read as {text.encoding}, but some characters don't fit that.")
    if not options.kinds and not any(isinstance(verdict.convention, Date) for verdict in verdicts):
        own.doubts += doubts.unread_dates(layout.columns)
    frame = finisher.frame(verdicts)
    tables: list[Extent] = []
    if not options.last_line:
        parts = finisher.extents() or [
            Extent(layout.first_line, last_line, layout.header_line, (*layout.names,))
        ]
        tables = among_others(parts, text, sample, layout, options)
        starts = {each.first_line for each in parts}
        longest = max((each for each in tables if each.first_line in starts), key=len)
        if parts[1:]:
            findings.doubts.append(choice_among(tables, longest))
            alone = read_text(source, replace(options, **longest.lines), preview, findings)
            return replace(alone, tables=tables)
        own.doubts[:0] = [choice_among(tables, longest)] if tables[1:] else []
    taken = replace(
        with_conventions(options, verdicts),
        delimiter=delimiter,
        header_line=layout.header_line,
        hidden_rows=options.hidden_rows is not False if source.hidden else options.hidden_rows,
        first_line=layout.first_line,
        last_line=layout.last_line if preview else last_line,
    )
    across = turned(frame, bool(layout.header_line), options, own)
    frame = with_date(frame, own) if across is None else across
    own.notes.append(f"Read {counted(len(frame), 'row')} of {counted(frame.shape[1], 'column')}.")
    return Reading(
        frame=frame,
        options=replace(taken, turn=True if across is not None else options.turn),
        head=sample.head,
        doubts=capped(own.doubts, 10),
        report=capped(own.notes, 200),
        has_codes=finisher.has_codes,
        suggested=suggest(frame),
        tables=tables if tables[1:] else (),
    )


def account_for_hidden(hidden: Sequence[int], data: range, options: ReadOptions, findings: Findings) -> None:
    lines = hidden if options.hidden_rows is False else [line for line in hidden if line in data]
    if not lines:
        return
    rows = f"{counted(len(lines), 'row')} hidden or filtered out in the sheet ({on_lines(lines)})"
    findings.notes.append(f"{'Left out' if options.hidden_rows is False else 'Included'}: {rows}.")
    if options.hidden_rows is None:
        findings.doubts.append(f"The table includes {rows}; hidden rows can be left out.")


def take_sample(text: Text, options: ReadOptions) -> Sample:
    sample = text.sample(options.first_line or options.header_line or 1)
    if not any(line.strip() for line in sample.head):
        raise InputError("There is nothing to read: the input is empty.")
    # The estimate is rough; a table near the limit is refused once its rows have been counted.
    if not options.last_line:
        limits.check(sample.estimated_lines / 1.1, limits.MAX_ROWS, "rows")
    return sample


def with_conventions(options: ReadOptions, verdicts: Sequence[Verdict]) -> ReadOptions:
    conventions = [verdict.convention for verdict in verdicts]
    marks = {each.decimal for each in conventions if isinstance(each, Number)}
    orders = {each.order for each in conventions if isinstance(each, Date) and each.order}
    return replace(
        options,
        decimal=marks.pop() if len(marks) == 1 else options.decimal,
        day_first=True if orders == {"dmy"} else False if orders == {"mdy"} else options.day_first,
    )
