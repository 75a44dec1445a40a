"""Read a table from a text file, a workbook or the clipboard."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from blr_gui.core.errors import InputError
from blr_gui.core.wording import counted
from blr_gui.io.tables import doubts, limits
from blr_gui.io.tables.body import Body
from blr_gui.io.tables.conventions import Date, Number
from blr_gui.io.tables.delimiter import choose_delimiter
from blr_gui.io.tables.findings import Findings, capped, on_lines, quoted
from blr_gui.io.tables.finish import Finisher
from blr_gui.io.tables.layout import describe, find_layout
from blr_gui.io.tables.options import AUTOMATIC, DELIMITERS, KINDS, Pasted, ReadOptions
from blr_gui.io.tables.settle import Verdict
from blr_gui.io.tables.suggest import suggest
from blr_gui.io.tables.text import Sample, Text, detect_encoding
from blr_gui.io.tables.workbook import Sheet, is_workbook, read_sheet

HEAD_SHOWN = 200


@dataclass(frozen=True)
class Reading:
    frame: pd.DataFrame  # numbers as float64, dates as naive datetime64, the rest as text
    options: ReadOptions  # the decisions as taken; None where none arose, or columns differ
    sheets: tuple[str, ...]
    head: tuple[str, ...]  # the first lines as they are in the file
    doubts: tuple[str, ...]  # choices that the file left open
    report: tuple[str, ...]
    has_codes: bool  # whether `keep_codes` makes a difference
    suggested: tuple[str, str] | None  # x and y


def read(source: Path | Pasted, options: ReadOptions = AUTOMATIC, preview: bool = False) -> Reading:
    """The table in `source`, or only its first rows for a `preview`. Bad input raises InputError."""
    check(options)
    findings = Findings()
    try:
        text, options, sheet = open_source(source, options, preview, findings)
        reading = read_text(text, options, preview, findings, sheet.hidden if sheet else ())
    except OSError as error:
        raise InputError(f"Can't read {source}: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise InputError(f"The file is not text in the encoding {options.encoding}.") from error
    sheets = sheet.names if sheet else ()
    # A sheet's preview stops short of its end.
    last_line = None if preview and sheets and not options.last_line else reading.options.last_line
    return replace(reading, sheets=sheets, options=replace(reading.options, last_line=last_line))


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


def open_source(
    source: Path | Pasted, options: ReadOptions, preview: bool, findings: Findings
) -> tuple[Text, ReadOptions, Sheet | None]:
    """The text, the options with what the source has settled, and the sheet that it is from."""
    if isinstance(source, Pasted):
        return Text(source.text.encode(errors="replace")), replace(options, encoding=None, sheet=None), None
    check_file(source)
    if not is_workbook(source):
        if options.sheet is not None:
            raise InputError(f"{source.name} is not a workbook, so it has no sheet {quoted(options.sheet)}.")
        encoding = options.encoding or detect_encoding(source)
        findings.notes.append(f"Encoding: {encoding}.")
        return Text(source, encoding), replace(options, encoding=encoding), None
    sheet = read_sheet(source, options, preview)
    findings.notes.append(f"Sheet: {sheet.name}.")
    if sheet.rival:
        findings.doubts.append(
            f"The sheet {quoted(sheet.name)} was read, because it comes first; "
            f"{quoted(sheet.rival)} also holds a table."
        )
    return Text(sheet.text), replace(options, encoding=None, delimiter="tab", sheet=sheet.name), sheet


def check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_file():
        raise InputError(f"{path} is {'a folder, not a' if path.is_dir() else 'not an ordinary'} file.")
    limits.check_size(path.stat().st_size, limits.MAX_BYTES, path.name)


def read_text(
    text: Text, options: ReadOptions, preview: bool, findings: Findings, hidden: Sequence[int]
) -> Reading:
    sample = take_sample(text, options)
    lines = sample.head[(options.first_line or 1) - 1 : options.last_line]
    delimiter = options.delimiter or choose_delimiter(lines, findings)
    if options.sheet is None:
        findings.notes.append(f"Delimiter: {delimiter}.")
    layout = find_layout(sample, DELIMITERS[delimiter], options, findings)
    for column, _ in options.kinds:
        if not 0 <= column < len(layout.columns):
            raise InputError(f"There is no column {column + 1}: the table has {len(layout.columns)}.")
    table, verdicts = Body(text, layout, options, preview).read()
    finisher = Finisher(table, layout, options, findings)
    last_line = finisher.line(table.rows) - 1
    if preview:
        last_line = layout.last_line or last_line
    below = len(sample.head) - last_line if sample.whole else layout.footer * (not preview)
    findings.notes += describe(layout, last_line, max(below, 0))
    account_for_hidden(hidden, range(layout.first_line, last_line + 1), options, findings)
    if table.garbled or any("\ufffd" in name for name in layout.names):
        findings.doubts.append(f"The text was read as {text.encoding}, but some characters don't fit that.")
    if not options.kinds and not any(isinstance(verdict.convention, Date) for verdict in verdicts):
        findings.doubts += doubts.unread_dates(layout.columns)
    frame = finisher.frame(verdicts)
    findings.notes.append(f"Read {counted(len(frame), 'row')} of {counted(frame.shape[1], 'column')}.")
    taken = replace(
        with_conventions(options, verdicts),
        delimiter=delimiter,
        header_line=layout.header_line,
        hidden_rows=options.hidden_rows is not False if hidden else options.hidden_rows,
        first_line=layout.first_line,
        last_line=layout.last_line if preview else last_line,
    )
    return Reading(
        frame=frame,
        options=taken,
        sheets=(),
        head=tuple(sample.head[:HEAD_SHOWN]),
        doubts=capped(findings.doubts, 10),
        report=capped(findings.notes, 200),
        has_codes=finisher.has_codes,
        suggested=suggest(frame),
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
