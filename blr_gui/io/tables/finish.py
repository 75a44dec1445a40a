"""From parsed columns to the DataFrame, with an account of everything that is left out."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.parallel import in_parallel
from blr_gui.core.progress import report
from blr_gui.core.wording import SHOWN, counted, listed
from blr_gui.io.rounding import fine_times, large_numbers
from blr_gui.io.tables.breaks import RowRun, rows_per_block, tables_among
from blr_gui.io.tables.chunk import ParsedChunk, ParsedColumn
from blr_gui.io.tables.codes import find_codes
from blr_gui.io.tables.conventions import Clock, Convention, DateConvention, NumberConvention, Words
from blr_gui.io.tables.extents import TableBounds
from blr_gui.io.tables.findings import ImportLog, on_lines, quoted
from blr_gui.io.tables.header import unique_names
from blr_gui.io.tables.layout import Layout
from blr_gui.io.tables.numbers import AMOUNT, DASHES, is_rounded, parse_number
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.rows import CATEGORIES
from blr_gui.io.tables.settle import Verdict, is_one_word

DATE_NAME = re.compile(r"\b(?:date|datum|datetime|timestamp|fecha)\b", re.IGNORECASE)
NANOSECONDS = re.compile(r":\d\d[.,]\d{6}0*[1-9]")
IF_MISSING = "If that means missing, add it as a missing mark."
SERIAL_DAYS = (20_000, 60_000)  # 1954 to 2064
ROWS_AT_ONCE = 250_000  # of text, which pandas checks with the interpreter lock held


@dataclass
class Finisher:
    table: ParsedChunk
    layout: Layout
    options: ReadOptions
    findings: ImportLog
    has_codes: bool = False
    parts: Sequence[RowRun] = ()  # the tables, if any rows were left out

    def line(self, row: int) -> int:
        return self.layout.first_line + row + bisect_left(self.table.continued, row)

    def lines(self, rows: Array | Sequence[int]) -> str:
        return on_lines([self.line(int(row)) for row in rows[:SHOWN]], len(rows))

    def extents(self, last_line: int) -> list[TableBounds]:
        """Of the tables that the rows fell into. Those with no heading of their own share the header."""
        header = self.layout.header_line, (*self.layout.names,)
        if len(self.parts) < 2:
            return [TableBounds(self.layout.first_line, last_line, *header)]
        ends = ((self.line(rows.start), self.line(rows.stop) - 1, headed) for rows, headed in self.parts)
        return [
            TableBounds(first, last) if headed else TableBounds(first, last, *header)
            for first, last, headed in ends
        ]

    def frame(self, verdicts: Sequence[Verdict]) -> pd.DataFrame:
        gaps, ranges = zip(*in_parallel(survey, self.table.columns), strict=True)
        kept = self._kept_rows(gaps, verdicts)
        width = self._width(gaps)
        names = unique_names(self.layout.names, width)
        values = [column.values for column in self.table.columns[:width]]
        conventions = [verdict.convention for verdict in verdicts[:width]]
        for place, (name, cells) in enumerate(zip(names, self.layout.columns, strict=False)):
            report(1)
            self._account(quoted(name), self.table.columns[place], verdicts[place], gaps[place] & kept, kept)
            if isinstance(convention := conventions[place], NumberConvention):
                self._blank_out(quoted(name), values[place], convention, *ranges[place])
            self._account_for_marks(quoted(name), values[place], conventions[place], cells)
            if not gaps[place].all():
                self._account_for_digits(name, values[place], conventions[place], cells)
        self._place_times(values, names, conventions)
        rows = slice(None) if kept.all() else kept
        self.table.columns.clear()  # each array can go as soon as its rows are copied
        frame = pd.DataFrame({name: as_series(values.pop(0)[rows]) for name in names}, copy=False)
        for name, convention in zip(names, conventions, strict=True):
            if isinstance(convention, DateConvention) and convention.zone is not None:
                frame.attrs.setdefault("zones", {})[name] = convention.zone
        return frame

    def _width(self, gaps: Sequence[Array]) -> int:
        """Without the empty, unnamed columns that trailing delimiters make."""
        width = len(gaps)
        while width > 1 and not any(self.layout.names[width - 1 : width]) and gaps[width - 1].all():
            width -= 1
        return width

    def _kept_rows(self, gaps: Sequence[Array], verdicts: Sequence[Verdict]) -> Array:
        """All but the empty rows, and those with text where every value should be."""
        empty, valueless = np.ones((2, self.table.rows), bool)
        wordy = np.zeros(self.table.rows, bool)
        for column, gap, verdict in zip(self.table.columns, gaps, verdicts, strict=True):
            empty &= gap
            wordy[column.rejected] = True
            if not isinstance(verdict.convention, Words):
                valueless &= gap
        if sum(not isinstance(verdict.convention, Words) for verdict in verdicts) > 1:
            empty |= wordy & valueless
        else:  # a lone column of values has bad cells, not bad rows
            empty = (empty & ~wordy) | self._repeated_headers()
        if empty.all():
            raise InputError("No row of the table holds a value.")
        if empty.any():
            self._account_for_rows(np.flatnonzero(empty & ~wordy), np.flatnonzero(empty & wordy), ~empty)
        self._account_for_spare_cells()
        return ~empty

    def _repeated_headers(self) -> Array:
        repeated = np.zeros(self.table.rows, bool)
        for column in self.table.columns:
            repeated[[row for row, text in column.examples.items() if text in self.layout.headings]] = True
        return repeated

    def _account_for_rows(self, blank: Array, wordy: Array, kept: Array) -> None:
        notes, doubts, columns = self.findings.notes, self.findings.doubts, self.table.columns
        if len(blank):
            notes.append(f"Left out: {counted(len(blank), 'row')} without values ({self.lines(blank)}).")
        if len(wordy):
            notes.append(f"Left out: {counted(len(wordy), 'row')} of text ({self.lines(wordy)}).")
        strange = wordy[~self._repeated_headers()[wordy]]
        words = np.sum([np.isin(strange, column.rejected) for column in columns], axis=0)
        self.parts = tables_among([column.values for column in columns], kept, strange[words > 1])
        if len(strange) > 1 or (words > 1).any():
            doubts.append(
                f"Text interrupts the data ({self.lines(strange)}); the rows on both sides were read "
                "as one table."
            )
        if count := rows_per_block(columns[0].values, kept):
            doubts.append(
                f"The rows come in blocks of {count}, and only the first of each has a value in column 1. "
                "If a block is one reading, as of a plate, each column now mixes several series."
            )

    def _account_for_spare_cells(self) -> None:
        notes, doubts = self.findings.notes, self.findings.doubts
        if annotated := self.table.annotated:
            notes.append(f"Left out: remarks after the last column ({self.lines(annotated)}).")
        if overlong := self.table.overlong:
            doubts.append(
                f"More cells than columns on {self.lines(overlong)}; the first ones were kept, "
                "but they may be out of place."
            )

    def _account(self, name: str, column: ParsedColumn, verdict: Verdict, gap: Array, kept: Array) -> None:
        convention, notes = verdict.convention, self.findings.notes
        if str(convention) != str(NumberConvention()):
            notes.append(f"{name}: {convention}.")
        if verdict.doubt and not shows_order(column.values, verdict):
            self.findings.doubts.append(f"In {name}, {verdict.doubt}")
        rejected = column.rejected[kept[column.rejected]]
        gap[rejected] = False
        if len(rows := np.flatnonzero(gap)):
            notes.append(f"{name}: {counted(len(rows), 'row')} left out as missing ({self.lines(rows)}).")
        if len(rejected):
            self._account_for_rejected(name, column, rejected, convention)

    def _account_for_marks(self, name: str, values: Array, convention: Convention, cells: list[str]) -> None:
        """Those that elsewhere stand for a missing value. `cells` is a sample."""
        marks, notes = set(cells) - set(self.options.missing), self.findings.notes
        if isinstance(convention, Words) and (kept := sorted(marks & CATEGORIES)):
            notes.append(f"{name}: {', '.join(map(quoted, kept))} kept as a category. {IF_MISSING}")
        elif isinstance(convention, NumberConvention) and convention.amounts and (values == 0).any():
            lines = self.lines(np.flatnonzero(values == 0))
            notes.append(f"{name}: a dash was read as 0, as in accounts ({lines}). {IF_MISSING}")
            if marks & DASHES and not any(map(AMOUNT.search, cells)):
                self.findings.doubts.append(notes[-1])

    def _account_for_digits(self, name: str, values: Array, convention: Convention, cells: list[str]) -> None:
        """Where the sample of cells has more of them than the values can hold."""
        if len(set(cells)) < 2:
            return
        if isinstance(convention, DateConvention) and any(map(NANOSECONDS.search, cells)):
            rounding = fine_times(name, values)
        elif isinstance(convention, NumberConvention) and any(
            is_rounded(cell, convention.decimal) for cell in cells
        ):
            rounding = large_numbers(name, *extremes(values))
        else:
            return
        self.findings.notes.append(str(rounding))
        if rounding.matters:
            self.findings.doubts.append(str(rounding))

    def _account_for_rejected(
        self, name: str, column: ParsedColumn, rows: Array, convention: Convention
    ) -> None:
        shown = [row for row in rows[:SHOWN].tolist() if row in column.examples]
        cells = listed(
            [f"{quoted(column.examples[row])} on line {self.line(row)}" for row in shown], len(rows)
        )
        cause = f"{counted(len(rows), 'row')} left out as not a {convention.kind} ({cells})."
        self.findings.notes.append(f"{name}: {cause}")
        if len(rows) > max(2, len(column.values) / 10) and not is_one_word(column.examples.values()):
            self.findings.doubts.append(f"{name} was read as {convention}, with {cause}")

    def _blank_out(
        self, name: str, values: Array, convention: NumberConvention, low: float, high: float
    ) -> None:
        """Infinities, the user's own marks and codes become missing."""
        for mark in self.options.missing:
            values[values == parse_number(mark.strip(), convention.decimal)] = np.nan
            low, high = extremes(values)
        if np.isinf([low, high]).any():
            rows = np.flatnonzero(np.isinf(values))
            values[rows] = np.nan
            self.findings.notes.append(
                f"{name}: {counted(len(rows), 'row')} left out as infinite ({self.lines(rows)})."
            )
            low, high = extremes(values)
        if DATE_NAME.search(name) and SERIAL_DAYS[0] < low <= high < SERIAL_DAYS[1]:
            self.findings.doubts.append(
                f"{name} was read as numbers; they may be a spreadsheet's count of days. "
                "Set its kind to date if so."
            )
        for code in find_codes(values, low, high):
            rows = np.flatnonzero(values == code)
            self.has_codes |= len(rows) > 1
            if len(rows) > 1 and not self.options.keep_codes:
                values[rows] = np.nan
                fate = f"{counted(len(rows), 'row')} left out, because {code:.15g} is"
            else:
                fate = f"{code:.15g} is kept as a number, but may be"
            self.findings.notes.append(f"{name}: {fate} a code for a missing value ({self.lines(rows)}).")

    def _place_times(self, values: list[Array], names: list[str], conventions: list[Convention]) -> None:
        """Times of day join a column of days beside them. In a table without dates they run past midnight."""
        dates = [i for i in range(len(values)) if isinstance(conventions[i], DateConvention)]
        for i, hours in enumerate(values):
            if not isinstance(conventions[i], Clock) or ((hours < 0) | (hours > 24)).any():
                continue
            if beside := [k for k in dates if abs(k - i) == 1 and are_days(values[k])]:
                values[i] = values[beside[0]] + np.round(hours * 3.6e9).astype("timedelta64[us]")
                self.findings.notes.append(f"{quoted(names[i])}: joined to {quoted(names[beside[0]])}.")
            elif not dates and (midnights := midnights_in(hours)).any():
                hours[~np.isnan(hours)] += 24 * np.cumsum(midnights)
                self.findings.notes.append(f"{quoted(names[i])}: counted on past midnight.")


def are_days(moments: Array) -> bool:
    return not (moments > moments.astype("datetime64[D]")).any()


def midnights_in(hours: Array) -> Array:
    """Which of the known times begin a new day; none, unless the times otherwise only advance."""
    known = hours[~np.isnan(hours)]
    steps = np.diff(known, prepend=known[:1])
    return (steps < 0) & bool(((steps >= 0) | (steps < -12)).all())


def survey(column: ParsedColumn) -> tuple[Array, tuple[float, float]]:
    """Which values are missing, and the extremes of any numbers."""
    values = column.values
    if values.dtype == float and len(values):
        low, high = float(values.min()), float(values.max())
        return (
            (np.isnan(values), extremes(values))
            if np.isnan(low)
            else (np.zeros(len(values), bool), (low, high))
        )
    gaps = np.empty(len(values), bool)
    for start in range(0, len(values), ROWS_AT_ONCE):
        gaps[start : start + ROWS_AT_ONCE] = pd.isna(values[start : start + ROWS_AT_ONCE])
    return gaps, (np.nan, np.nan)


def extremes(values: Array) -> tuple[float, float]:
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))


def shows_order(values: Array, verdict: Verdict) -> bool:
    """Whether a day above 12, somewhere in the column, confirms that day and month were told apart."""
    if not isinstance(verdict.convention, DateConvention) or verdict.convention.order == "ymd":
        return False
    return bool((values - values.astype("datetime64[M]") >= np.timedelta64(12, "D")).any())


def as_series(values: Array) -> pd.Series:
    report(1)
    return pd.Series(values, dtype="str" if values.dtype == object else None, copy=False)
