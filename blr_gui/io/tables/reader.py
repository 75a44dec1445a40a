"""Read a table from a text file, a workbook or the clipboard."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.wording import counted
from blr_gui.io.access import cause_of
from blr_gui.io.tables import doubts, limits
from blr_gui.io.tables.assembly import Assembled, with_date
from blr_gui.io.tables.body import Body
from blr_gui.io.tables.conventions import DateConvention, NumberConvention
from blr_gui.io.tables.delimiter import choose_delimiter
from blr_gui.io.tables.extents import TableBounds, among_others, choice_among
from blr_gui.io.tables.findings import ImportLog, capped, on_lines, quoted
from blr_gui.io.tables.finish import Finisher
from blr_gui.io.tables.layout import Layout, describe, find_layout
from blr_gui.io.tables.options import AUTOMATIC, DELIMITERS, KINDS, NO_LINES, Pasted, ReadOptions
from blr_gui.io.tables.settle import Verdict
from blr_gui.io.tables.source import Opened, opened
from blr_gui.io.tables.suggest import Roles, suggest
from blr_gui.io.tables.text import Excerpt, Text
from blr_gui.io.tables.turning import turned
from blr_gui.io.tables.unpacking import markup_of, not_read
from blr_gui.io.tables.workbook import FIRST_ROWS


@dataclass(frozen=True)
class Reading:
    frame: pd.DataFrame  # numbers as float64, dates as naive datetime64, the rest as text
    options: ReadOptions  # the decisions as taken; None where none arose, or columns differ
    head: Sequence[str]  # the first lines as they are in the file
    doubts: tuple[str, ...]  # choices that the file left open
    report: tuple[str, ...]
    has_codes: bool  # whether `keep_codes` makes a difference
    assembled: Assembled | None  # the last column, if it is a date that was made from its parts
    tables: Sequence[TableBounds] = ()  # if the file holds several, and no lines were given
    sheets: tuple[str, ...] = ()
    members: tuple[str, ...] = ()  # the files of an archive

    @cached_property
    def suggested(self) -> Roles | None:
        return suggest(self.frame, *((made.name, made.parts) if (made := self.assembled) else ()))

    @property
    def own_columns(self) -> int:
        """How many of the first columns are the file's, as they stand in it."""
        return 0 if self.options.turn else self.frame.shape[1] - bool(self.assembled)


def read(source: Path | Pasted, options: ReadOptions = AUTOMATIC, preview: bool = False) -> Reading:
    """The table in `source`, or only its first rows for a `preview`. Bad input raises InputError."""
    check(options)
    findings = ImportLog()
    try:
        with opened(source, options, preview, findings) as found:
            reader = read_text if options.table is None else read_numbered
            reading = reader(found, found.options, preview, findings)
    except OSError as error:
        assert isinstance(source, Path)
        raise InputError(f"Can't read {source}: {cause_of(error, source)}.") from error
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
        opened(source, options, True, ImportLog()) as found,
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


def read_numbered(source: Opened, options: ReadOptions, preview: bool, findings: ImportLog) -> Reading:
    """Only the whole file shows which table is which. Any lines that are given still count."""
    first = read_text(source, replace(options, **NO_LINES, kinds=(), turn=False), False, findings.copy())
    if not 1 <= (number := options.table or 0) <= (count := len(first.tables) or 1):
        raise InputError(f"There is no table {number}: {source.name} holds {counted(count, 'table')}.")
    lines = first.tables[number - 1].lines if first.tables else {}
    check(
        options := replace(options, **{key: at for key, at in lines.items() if getattr(options, key) is None})
    )
    return replace(read_text(source, options, preview, findings), tables=first.tables)


def read_text(source: Opened, options: ReadOptions, preview: bool, known: ImportLog) -> Reading:
    """The largest table. If its values show it to be several, the longest of those is read instead."""
    text, findings = source.text, known.copy()
    sample = take_sample(text, options)
    preview = preview and not sample.whole
    layout = lay_out(source, sample, options, findings)
    table, verdicts = Body(text, layout, options, preview).read()
    finisher = Finisher(table, layout, options, findings)
    last_line = (preview and layout.last_line) or finisher.line(table.rows) - 1
    below = len(sample.head) - last_line if sample.whole else layout.footer * (not preview)
    findings.notes += describe(layout, last_line, max(below, 0))
    account_for_hidden(source.hidden, range(layout.first_line, last_line + 1), options, findings)
    if table.garbled or any("\ufffd" in name for name in layout.names):
        findings.doubts.append(f"The text was read as {text.encoding}, but some characters don't fit that.")
    if not options.kinds and not any(isinstance(verdict.convention, DateConvention) for verdict in verdicts):
        findings.doubts += doubts.unread_dates(layout.columns)
    frame, parts = finisher.frame(verdicts), finisher.extents(last_line)
    tables, longest = ([], None) if options.last_line else among_others(parts, text, sample, layout, options)
    if longest and parts[1:]:
        known.doubts.append(choice_among(tables, longest))
        return replace(read_text(source, replace(options, **longest.lines), preview, known), tables=tables)
    if longest:
        findings.doubts.insert(0, choice_among(tables, longest))
    across = turned(frame, bool(layout.header_line), options, findings)
    frame, made = with_date(frame, findings) if across is None else (across, None)
    findings.notes.append(f"Read {counted(len(frame), 'row')} of {counted(frame.shape[1], 'column')}.")
    taken = replace(
        with_conventions(options, verdicts),
        delimiter=next(name for name, mark in DELIMITERS.items() if mark == layout.delimiter),
        header_line=layout.header_line,
        hidden_rows=options.hidden_rows is not False if source.hidden else options.hidden_rows,
        first_line=layout.first_line,
        last_line=layout.last_line if preview else last_line,
        turn=options.turn if across is None else True,
    )
    remarks = capped(findings.doubts, 10), capped(findings.notes, 200)
    return Reading(frame, taken, sample.head, *remarks, finisher.has_codes, made, tables)


def lay_out(source: Opened, sample: Excerpt, options: ReadOptions, findings: ImportLog) -> Layout:
    """Markup is refused, unless its tags only wrap lines of plain columns."""
    markup = (
        None if options.first_line or source.sheets else markup_of(sample.head, sample.tail or sample.head)
    )
    lines = sample.head[(options.first_line or 1) - 1 : options.last_line]
    delimiter = options.delimiter or choose_delimiter(lines, findings)
    if options.sheet is None:
        findings.notes.append(f"Delimiter: {delimiter}.")
    try:
        layout = find_layout(sample, DELIMITERS[delimiter], options, findings)
    except InputError as error:
        raise not_read(source.name, markup) if markup else error from None
    if markup:
        if len(layout.columns) < 2 or re.search(r'[<>\[\]{}]|":', sample.head[layout.first_line - 1]):
            raise not_read(source.name, markup)
        findings.doubts.append(f"{source.name} is {markup}, in which only plain lines of values were read.")
    for column, _ in options.kinds:
        if not 0 <= column < len(layout.columns):
            raise InputError(f"There is no column {column + 1}: the table has {len(layout.columns)}.")
    return layout


def account_for_hidden(hidden: Sequence[int], data: range, options: ReadOptions, findings: ImportLog) -> None:
    lines = hidden if options.hidden_rows is False else [line for line in hidden if line in data]
    if not lines:
        return
    rows = f"{counted(len(lines), 'row')} hidden or filtered out in the sheet ({on_lines(lines)})"
    findings.notes.append(f"{'Left out' if options.hidden_rows is False else 'Included'}: {rows}.")
    if options.hidden_rows is None:
        findings.doubts.append(f"The table includes {rows}; hidden rows can be left out.")


def take_sample(text: Text, options: ReadOptions) -> Excerpt:
    sample = text.sample(options.first_line or options.header_line or 1)
    if not any(line.strip() for line in sample.head):
        raise InputError("There is nothing to read: the input is empty.")
    # The estimate is rough; a table near the limit is refused once its rows have been counted.
    if not options.last_line:
        limits.check(sample.estimated_lines / 1.1, limits.MAX_ROWS, "rows")
    return sample


def with_conventions(options: ReadOptions, verdicts: Sequence[Verdict]) -> ReadOptions:
    conventions = [verdict.convention for verdict in verdicts]
    marks = {each.decimal for each in conventions if isinstance(each, NumberConvention)}
    orders = {each.order for each in conventions if isinstance(each, DateConvention) and each.order}
    return replace(
        options,
        decimal=marks.pop() if len(marks) == 1 else options.decimal,
        day_first=True if orders == {"dmy"} else False if orders == {"mdy"} else options.day_first,
    )
