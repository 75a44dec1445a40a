"""The whole block of data: parsed in chunks side by side, and again if late cells overturn a convention."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from blr_gui.core.errors import InputError
from blr_gui.core.parallel import WORKERS
from blr_gui.core.progress import report, tracked
from blr_gui.io.tables import limits
from blr_gui.io.tables.chunk import ChunkParser, ParsedChunk, ParsedColumn
from blr_gui.io.tables.conventions import Words
from blr_gui.io.tables.layout import SAMPLE_ROWS, Layout
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.rows import MISSING
from blr_gui.io.tables.settle import Habits, Verdict, habits_of, is_one_word, settle
from blr_gui.io.tables.text import TAIL_BYTES, Text, without_first_lines

T = TypeVar("T")

PREVIEW_LINES = 500
AT_ONCE_BYTES = 2**27


@dataclass(frozen=True)
class Body:
    text: Text
    layout: Layout
    options: ReadOptions
    preview: bool

    @property
    def missing(self) -> frozenset[str]:
        """The user's own marks."""
        return frozenset(mark.strip() for mark in self.options.missing)

    @property
    def _plain_file(self) -> Path | None:
        """The file, if it is all table, and small enough to be read without a chance to cancel."""
        layout, text = self.layout, self.text
        all_table = layout.first_line <= 2 and not (layout.last_line or layout.footer or self.preview)
        suits = all_table and text.encoding.startswith("utf-8") and text.size <= AT_ONCE_BYTES
        return text.content if suits and isinstance(text.content, Path) else None

    def read(self) -> tuple[ParsedChunk, list[Verdict]]:
        skipped = MISSING | self.missing
        samples = [[cell for cell in cells if cell not in skipped] for cells in self.layout.columns]
        habits = habits_of(samples, self.layout.delimiter, self.options)
        kinds = [dict(self.options.kinds).get(i) for i in range(len(samples))]
        verdicts = [settle(cells, habits, kind) for cells, kind in zip(tracked(samples), kinds, strict=True)]
        table = self._parse(verdicts)
        cases = zip(tracked(table.columns), verdicts, samples, kinds, strict=True)
        revised = [reconsider(*case, habits) for case in cases]
        if all(new.convention == old.convention for new, old in zip(revised, verdicts, strict=True)):
            return table, revised
        for i, column in enumerate(self._parse(revised).columns):
            if is_better(column, revised[i], table.columns[i], verdicts[i]):
                table.columns[i], verdicts[i] = column, revised[i]
        return table, verdicts

    def _parse(self, verdicts: Sequence[Verdict]) -> ParsedChunk:
        parser = ChunkParser(
            self.layout.delimiter, [verdict.convention for verdict in verdicts], self.missing
        )
        if (path := self._plain_file) and (table := parser.parse_file(path, self.layout.first_line - 1)):
            limits.check(table.rows, limits.MAX_ROWS, "rows")
            return table
        parts, rows = [], 0
        for part in parsed(parser, self._chunks()):
            parts.append(part)
            rows += part.rows
            limits.check(rows, limits.MAX_ROWS, "rows")
        if not parts:
            raise InputError(f"The file holds no data from line {self.layout.first_line} on.")
        return joined(parts)

    def _chunks(self) -> Iterator[tuple[bytes, float]]:
        first, last = self.layout.first_line, self.layout.last_line
        left = last - first + 1 if last else None
        if self.preview:
            left = min(left or PREVIEW_LINES, PREVIEW_LINES)
        for chunk, done in self.text.chunks(first - 1, self.layout.footer, TAIL_BYTES * self.preview):
            if left is not None:
                beyond, left = without_first_lines(chunk, left)
                chunk = chunk[: len(chunk) - len(beyond)]
            yield chunk, done
            if left == 0:
                return


def parsed(parser: ChunkParser, chunks: Iterable[tuple[bytes, float]]) -> Iterator[ParsedChunk]:
    """In order. pandas releases the interpreter lock while it parses, so threads share the work."""
    pool = ThreadPoolExecutor(WORKERS, "table")
    pending: deque[tuple[Future[ParsedChunk], float]] = deque()
    try:
        for chunk, done in chunks:
            pending.append((pool.submit(parser.parse, chunk), done))
            if len(pending) > WORKERS:
                yield awaited(*pending.popleft())
        while pending:
            yield awaited(*pending.popleft())
    finally:
        pool.shutdown(cancel_futures=True)


def awaited(future: Future[T], done: float) -> T:
    report(done)
    while wait([future], timeout=0.03).not_done:
        report(done)
    return future.result()


def joined(parts: list[ParsedChunk]) -> ParsedChunk:
    """Empties the parts as it goes, so that at most two columns are ever held twice."""
    placed = list(zip(parts, accumulate((part.rows for part in parts), initial=0), strict=False))
    with ThreadPoolExecutor(2, "table") as pool:
        futures = [
            pool.submit(joined_column, [(part.columns.pop(0), start) for part, start in placed])
            for _ in range(len(parts[0].columns))
        ]
        columns = [awaited(future, 1) for future in futures]
    return ParsedChunk(
        columns,
        [start + row for part, start in placed for row in part.continued],
        [start + row for part, start in placed for row in part.overlong],
        [start + row for part, start in placed for row in part.annotated],
        any(part.garbled for part in parts),
    )


def joined_column(pieces: Sequence[tuple[ParsedColumn, int]]) -> ParsedColumn:
    values = np.empty(sum(len(piece.values) for piece, _ in pieces), pieces[0][0].values.dtype)
    for piece, start in pieces:  # copying texts holds the interpreter, so it lets go in between
        values[start : start + len(piece.values)] = piece.values
    return ParsedColumn(
        values,
        np.concatenate([piece.rejected + start for piece, start in pieces]),
        {start + row: text for piece, start in pieces for row, text in piece.examples.items()},
    )


def reconsider(
    column: ParsedColumn, verdict: Verdict, sample: list[str], kind: str | None, habits: Habits
) -> Verdict:
    """The verdict in the light of the whole column, above all of the cells that it could not read."""
    if isinstance(verdict.convention, Words):
        sampled = column.values[:: len(column.values) // SAMPLE_ROWS + 1]
        cells = [cell for cell in sampled[pd.notna(sampled)] if cell not in MISSING]
        return settle(cells, habits, kind) if cells else verdict
    if not column.examples:
        return verdict
    examples = list(column.examples.values())
    examples = examples[:: len(examples) // 2000 + 1]
    if is_mostly_text(column) and not any(text[0] in "<>≤≥" for text in examples):
        revised = settle(examples, habits, kind)
        return revised if kind or revised.convention != verdict.convention else Verdict(Words())
    revised = settle(sample + examples, habits, verdict.convention.kind)
    return revised if revised.convention != verdict.convention else replace(verdict, doubt=revised.doubt)


def is_mostly_text(column: ParsedColumn) -> bool:
    values = int(np.count_nonzero(pd.notna(column.values)))
    return len(column.rejected) > values and not (values > 2 and is_one_word(column.examples.values()))


def is_better(new: ParsedColumn, revised: Verdict, old: ParsedColumn, verdict: Verdict) -> bool:
    if isinstance(verdict.convention, Words):
        return not is_mostly_text(new)
    return isinstance(revised.convention, Words) or len(new.rejected) < len(old.rejected)
