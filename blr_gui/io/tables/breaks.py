"""Where rows that look alike are several tables all the same: the values themselves show it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array

NEAR = 20  # rows that show how a column runs on one side of a gap
MOST_GAPS = 2000


class RowRun(NamedTuple):
    rows: range
    headed: bool  # by a heading that is not the first table's


def tables_among(columns: Sequence[Array], kept: Array, headings: Array) -> list[RowRun]:
    """A gap parts two tables if it holds one of the `headings`, or if x starts again after it."""
    runs = runs_of(kept)
    runs[-1] = range(runs[-1].start, len(kept) - int(kept[::-1].argmax()))
    tables = [RowRun(runs[0], False)]
    for before, after in pairwise(runs):
        headed = np.searchsorted(headings, before.stop) < np.searchsorted(headings, after.start)
        if (headed and len(after) > 1) or starts_again(columns, before, after):
            tables.append(RowRun(after, bool(headed)))
        else:
            tables[-1] = tables[-1]._replace(rows=range(tables[-1].rows.start, after.stop))
    return tables


def runs_of(kept: Array) -> list[range]:
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False))[: 2 * MOST_GAPS].tolist()
    return list(map(range, edges[::2], edges[1::2]))


def starts_again(columns: Sequence[Array], before: range, after: range) -> bool:
    """Whether the first column that moves steadily jumps back, with no label to tell the two sides apart."""
    sides = [(each[before[-NEAR:]], each[after[:NEAR]]) for each in columns[:NEAR]]
    if min(len(before), len(after)) < 3 or any(is_label(*pair) for pair in sides):
        return False
    for last, first in sides:
        if last.dtype != object and (way := direction(last)) and way == direction(first):
            return bool(first[0] < last[-1] if way > 0 else first[0] > last[-1])
    return False


def is_label(last: Array, first: Array) -> bool:
    return bool((last == last[0]).all() and (first == first[0]).all() and last[0] != first[0])


def direction(values: Array) -> int:
    return int((values[1:] > values[:-1]).all()) - int((values[1:] < values[:-1]).all())


def rows_per_block(first_column: Array, kept: Array) -> int:
    """If the rows come in like blocks, and only the first of each has a value in that column; or else 0."""
    runs = runs_of(kept)[:NEAR]
    blocked = len(runs) > 1 and len({len(run) for run in runs}) == 1 and len(runs[0]) > 1
    led = (pd.notna(first_column[run]).tolist() == [True] + [False] * (len(run) - 1) for run in runs)
    return len(runs[0]) if blocked and all(led) else 0
