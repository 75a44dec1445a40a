"""One chunk of lines as columns of values. pandas parses; only cells that it can't read are looked at."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.io.tables.conventions import (
    MOMENT,
    Convention,
    DateConvention,
    NumberConvention,
    Words,
    missing_marks,
)
from blr_gui.io.tables.numbers import OTHER_MARK
from blr_gui.io.tables.rows import COMMENT, bare, cell_kind, records, split
from blr_gui.io.tables.text import split_lines

# From 3.1 on, pandas always rounds correctly, and warns if it is asked to.
CORRECT_ROUNDING = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}
EXAMPLES = 100
COMMENT_LINE = re.compile(rf"\n{COMMENT}[^\r\n]*".encode())
# pandas drops a thousands separator wherever it stands, and would read 1.5 as 15.
STRAY = {mark: re.compile(rf"\{mark}(?:(?!\d{{3}}(?!\d))|(?<=\D0.))".encode()) for mark in ".,"}


@dataclass(frozen=True)
class ParsedColumn:
    values: Array
    rejected: Array = field(default_factory=lambda: np.empty(0, int))  # rows whose text is not a value
    examples: dict[int, str] = field(default_factory=dict)  # some of that text, by row


@dataclass(frozen=True)
class ParsedChunk:
    columns: list[ParsedColumn]
    continued: list[int]  # a row for each further line that it takes up
    overlong: list[int]  # rows with more cells than there are columns
    annotated: list[int]  # rows whose spare cells are only words after a last value
    garbled: bool  # some bytes were not text in the encoding

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)


@dataclass(frozen=True)
class ChunkParser:
    delimiter: str
    conventions: Sequence[Convention]
    missing: frozenset[str]  # the user's own marks

    def parse(self, chunk: bytes) -> ParsedChunk:
        """A row for every line, blank ones too, so that rows can be traced to lines."""
        # pandas would take the spare cells of a long first row for an index; a blank row goes first.
        chunk = self._without_comments(b"\n" + chunk.replace(b"\0", b""))
        continued: list[int] = []
        spare: dict[int, list[str]] = {}
        frame = self._read_regular(chunk)
        if frame is None:
            chunk, continued, spare = self._regularised(chunk)
            frame = self._read(chunk)
        columns = [
            self._column(on_clock(frame[i], each)[1:], each) for i, each in enumerate(self.conventions)
        ]
        annotated = [row for row, cells in spare.items() if self._is_remark(cells, columns, row)]
        overlong = sorted(spare.keys() - annotated)
        return ParsedChunk(
            columns, continued, overlong, annotated, b"\xef" in chunk and "\ufffd".encode() in chunk
        )

    def parse_file(self, path: Path, skipped: int) -> ParsedChunk | None:
        """A file of plain numbers in one go, which spares the copies; None if it holds anything else."""
        first, names = self.conventions[0], list(range(len(self.conventions)))
        if not isinstance(first, NumberConvention) or set(self.conventions) != {
            NumberConvention(first.decimal)
        }:
            return None
        # Quotes are left to the chunks, which count the lines in a quoted cell.
        settings = self._settings | {"decimal": first.decimal, "quoting": csv.QUOTE_NONE}
        read: Callable[..., Any] = partial(pd.read_csv, path, skiprows=skipped, dtype=float, **settings)
        try:
            frame = read(names=names) if read(nrows=1).shape[1] == len(names) else None
        except ValueError:
            return None
        return (
            None
            if frame is None
            else ParsedChunk([ParsedColumn(writable(frame[i].to_numpy())) for i in names], [], [], [], False)
        )

    @property
    def _settings(self) -> dict[str, Any]:
        return {
            "sep": r"\s+" if self.delimiter == " " else self.delimiter,
            "header": None,
            "compression": None,
            "na_values": {
                i: list(missing_marks(each, self.missing)) for i, each in enumerate(self.conventions)
            },
            "keep_default_na": False,
            "skip_blank_lines": False,
            **CORRECT_ROUNDING,
        }

    def _is_remark(self, spare: Sequence[str], columns: Sequence[ParsedColumn], row: int) -> bool:
        """Whether spare cells only follow the row; a delimiter within it would push a value among them."""
        ends_in_value = not isinstance(self.conventions[-1], Words) and row not in columns[-1].examples
        return ends_in_value and not any(cell_kind(cell) in "nd" for cell in spare)

    def _without_comments(self, chunk: bytes) -> bytes:
        could_be_labels = isinstance(self.conventions[0], Words)
        if could_be_labels or not any(start in chunk for start in (b"#", b"%", b"!", b"/")):
            return chunk
        return COMMENT_LINE.sub(b"\n", chunk)

    def _read_regular(self, chunk: bytes) -> pd.DataFrame | None:
        """None unless every line is one row that fits the columns."""
        try:
            frame = self._read(chunk)
        except pd.errors.ParserError:
            return None
        is_regular = b'"' not in chunk or len(frame) == chunk.count(b"\n") + (not chunk.endswith(b"\n"))
        return frame if is_regular else None

    def _regularised(self, chunk: bytes) -> tuple[bytes, list[int], dict[int, list[str]]]:
        width, text = len(self.conventions), io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL)
        continued, spare = [], {}
        for row, (start, stop, line) in enumerate(records(split_lines(chunk), self.delimiter), -1):
            cells = split(line, self.delimiter)
            writer.writerow(cells[:width])
            continued += [row] * (stop - start - 1)
            if any(cells[width:]):
                spare[row] = cells[width:]
        return text.getvalue().encode(), continued, spare

    def _read(self, chunk: bytes) -> pd.DataFrame:
        numbers = {i: each for i, each in enumerate(self.conventions) if isinstance(each, NumberConvention)}
        decimal = max(".,", key=[each.decimal for each in numbers.values()].count)
        native = {i for i, each in numbers.items() if each.decimal == decimal}
        group = OTHER_MARK[decimal]
        grouped = any(numbers[i].grouped for i in native) and not STRAY[group].search(chunk)
        iso = [
            i for i, each in enumerate(self.conventions) if isinstance(each, DateConvention) and each.is_iso
        ]
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(chunk),
            names=list(range(len(self.conventions))),
            dtype={i: object for i in range(len(self.conventions)) if i not in native and i not in iso},
            parse_dates=iso,
            date_format="ISO8601",
            decimal=decimal,
            thousands=group if grouped else None,
            skipinitialspace=True,
            low_memory=False,
            **self._settings,
        )
        return frame

    def _column(self, cells: Array, convention: Convention) -> ParsedColumn:
        if cells.dtype.kind == "M":
            return ParsedColumn(cells.astype(MOMENT, copy=False))
        if cells.dtype.kind in "fiu" and isinstance(convention, NumberConvention):
            return ParsedColumn(cells.astype(float, copy=False))
        if isinstance(convention, Words):
            return ParsedColumn(convention.convert(cells))
        filled, missing = np.flatnonzero(pd.notna(cells)), missing_marks(convention, self.missing)
        values = np.full(len(cells), None, MOMENT if isinstance(convention, DateConvention) else float)
        values[filled] = convention.convert(cells[filled])
        failed = ((row, bare(str(cells[row]))) for row in filled[np.isnan(values[filled])].tolist())
        texts = {row: text for row, text in failed if text not in missing}
        rows = list(texts)
        shown = rows[:EXAMPLES] + rows[EXAMPLES :: len(rows) // EXAMPLES + 1]
        return ParsedColumn(values, np.array(rows, int), {row: texts[row] for row in shown})


def writable(values: Array) -> Array:
    """pandas locks the arrays that it hands out, but these have no other owner."""
    values.flags.writeable = True
    return values


def on_clock(cells: pd.Series, convention: Convention) -> Array:
    """pandas has read ISO times with their zone if they all have the same."""
    if isinstance(cells.dtype, pd.DatetimeTZDtype):
        clock = convention.clock if isinstance(convention, DateConvention) else None
        cells = cells.dt.tz_convert(clock or cells.dt.tz).dt.tz_localize(None)
    return cells.to_numpy()
