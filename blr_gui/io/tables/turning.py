"""A table whose x runs along its header is turned, so that each of its lines becomes a column."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.wording import counted, listed
from blr_gui.data.dates import YEARS, month_numbers
from blr_gui.io.frames import as_word
from blr_gui.io.tables import limits
from blr_gui.io.tables.block import SUMMARY
from blr_gui.io.tables.breaks import direction
from blr_gui.io.tables.findings import ImportLog, quoted
from blr_gui.io.tables.header import unique_names
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.rows import ANY_DIGIT, cell_kind
from blr_gui.io.tables.settle import habits_of, settle
from blr_gui.io.tables.suggest import hint_of

YEAR = re.compile(r"(?<![\d.])(?:1[89]|20)\d\d(?![\d.])")
FEWEST, FEWEST_NUMBERS = 3, 5  # values along the header; mere numbers say less than years or dates


class HeaderValues(NamedTuple):
    """The values of x that name some columns."""

    name: str
    columns: list[str]
    values: Array
    doubt: str = ""


def turned(
    frame: pd.DataFrame, headed: bool, options: ReadOptions, findings: ImportLog
) -> pd.DataFrame | None:
    """None if it is to stay as it is."""
    if options.turn is False or not (options.turn or _has_labelled_lines(frame)):
        return None
    numbers = [name for name in frame.columns if frame[name].dtype.kind == "f"]
    scale = _scale_of(numbers, options) if headed else None
    if not (options.turn or _runs_along(frame, scale, headed)):
        return None
    if not numbers:
        raise InputError("The table has no numbers, so it can't be turned.")
    limits.check(len(frame) + 1, limits.MAX_COLUMNS, "columns once it is turned")
    scale = scale or HeaderValues("Name", numbers, np.array(numbers, object))
    others = [name for name in frame.columns if name not in scale.columns]
    naming = _naming(frame[others])
    labels = [" ".join(map(as_word, cells)).strip() for cells in frame[naming].to_numpy(object)]
    x_name = others[0] if scale.name == "x" and others and _corner_is_x(frame) else scale.name
    x, *names = unique_names([x_name, *labels], len(frame) + 1)
    result = pd.DataFrame(frame[scale.columns].to_numpy().T, columns=names)
    if headed:
        result.insert(0, x, scale.values)
    findings.notes.append(f"Turned: each of {counted(len(frame), 'line')} became a column.")
    if dropped := [quoted(name) for name in others if name not in naming and frame[name].notna().any()]:
        findings.notes.append(f"Left out in turning: {listed(dropped)}.")
    if lost := [quoted(name) for name in numbers if quoted(name) in dropped and not SUMMARY.fullmatch(name)]:
        findings.doubts.append(
            f"The table was turned, since x runs along its header; that left out {listed(lost)}."
        )
    if scale.doubt:
        findings.doubts.append(f"In the header, {scale.doubt}")
    if not options.turn and scale.name == "x" and len(frame) > 1:
        findings.doubts.append(
            "The table was turned, because the numbers along its header look like x. "
            "If they name predictors, leave it as it is."
        )
    return result


def _has_labelled_lines(frame: pd.DataFrame) -> bool:
    """And no dates to serve as x."""
    kinds = {dtype.kind for dtype in frame.dtypes}
    return len(frame) < limits.MAX_COLUMNS and "O" in kinds and "M" not in kinds


def _runs_along(frame: pd.DataFrame, scale: HeaderValues | None, headed: bool) -> bool:
    kinds = [dtype.kind for dtype in frame.dtypes]
    if not headed:  # a few long lines, each with its name in front
        is_flat = len(kinds) > max(FEWEST_NUMBERS, 2 * len(frame)) and frame.iloc[:, 0].is_unique
        return is_flat and kinds == ["O"] + ["f"] * (len(kinds) - 1)
    if not scale or len(scale.columns) < FEWEST or 2 * len(scale.columns) <= kinds.count("f"):
        return False
    if scale.name == "Month":  # beside years, a line is a year and not a series
        others = frame.drop(columns=scale.columns).select_dtypes(float)
        return not any(values.between(*YEARS).all() for _, values in others.items())
    # Columns 1, 2, 3 are wells, items or replicates.
    counts = np.array_equal(scale.values, np.arange(len(scale.values)) + 1)
    return scale.name != "x" or _corner_is_x(frame) or (len(scale.columns) >= FEWEST_NUMBERS and not counts)


def _corner_is_x(frame: pd.DataFrame) -> bool:
    """As in “time, 0, 5, 10”, where the first name is of the header itself, and not of what lies under it."""
    return len(frame) == 1 or bool(hint_of(frame.columns[0]))


def _scale_of(names: Sequence[str], options: ReadOptions) -> HeaderValues | None:
    """From the commonest form of name: dates, numbers, months, or words with a year."""
    kinds = [cell_kind(name.translate(ANY_DIGIT)) for name in names]
    dates, numbers = ([name for name, own in zip(names, kinds, strict=True) if own == kind] for kind in "dn")
    months = [name for name in names if not re.search(r"\d", name) and month_numbers([name])[0] > 0]
    stems = [YEAR.sub("", name) for name in names if YEAR.search(name)]
    usual = max(dict.fromkeys(stems), key=stems.count, default=None)
    dated = [name for name in names if YEAR.search(name) and YEAR.sub("", name) == usual]
    if len(columns := max(dates, numbers, months, dated, key=len)) < 2:
        return None
    if columns is months:  # they count on past December
        values = month_numbers(months)
        in_turn = (np.diff(values) % 12 == 1).all()
        return HeaderValues("Month", months, values[0] + np.arange(len(months))) if in_turn else None
    cells = [YEAR.findall(name)[0] for name in dated] if columns is dated else columns
    verdict = settle(cells, habits_of([cells], ",", options))
    values = verdict.convention.convert(np.array(cells, object))
    are_years = values.dtype == float and np.isin(values, range(*YEARS)).all()
    name = "Date" if values.dtype.kind == "M" else "Year" if are_years else "x"
    return HeaderValues(name, columns, values, verdict.doubt) if direction(values) else None


def _naming(others: pd.DataFrame) -> list[str]:
    """The columns that name the lines: one that tells them all apart, or else the texts that differ."""
    texts = [name for name in others.columns if others[name].dtype.kind == "O" and others[name].notna().any()]
    whole = [
        name for name in texts or others.columns if others[name].is_unique and others[name].notna().all()
    ]
    varied = [name for name in texts if others[name].nunique(dropna=False) > 1]
    enough = next((n for n in range(1, len(varied)) if not others.duplicated(varied[:n]).any()), None)
    return whole[:1] or varied[:enough] or texts[:1]
