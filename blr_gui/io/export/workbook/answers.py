"""Sheets of the user's own answers, as values."""

import numpy as np

from blr_gui.core.levels import level_name
from blr_gui.core.progress import tracked
from blr_gui.io.answers.columns import Answer, Column
from blr_gui.io.answers.forecasts import Forecasts
from blr_gui.io.export.workbook.sheet import Sheet, as_cell, date_format, decimals_format

HEADER = 4
MOST_CELLS = 1_000_000


def write_answer(sheet: Sheet, title: str, answer: Answer, below: Answer | None = None) -> None:
    most = MOST_CELLS // len(answer.columns)
    cut = f"These are the first {most:,} of {answer.length:,} rows. Save the table as CSV for all of them."
    _head(sheet, title, " ".join(answer.remarks), cut * (answer.length > most))
    _write_table(sheet, HEADER, 0, answer, most)
    if below:
        _write_table(sheet, HEADER + answer.length + 2, 0, below, most)


def write_forecasts(sheet: Sheet, forecasts: Forecasts) -> None:
    """The steps, and beside them the totals, the longest periods first."""
    first, steps = forecasts.each[0], forecasts.steps()
    values = f"These are values, with {level_name(first.level)} intervals for what will be observed."
    most, row = MOST_CELLS // len(steps.columns), HEADER
    cut = f" The first {most:,} steps are listed." * (steps.length > most)
    _head(sheet, f"Forecast of {first.posterior.y_axis.name}", values + cut, " ".join(forecasts.remarks))
    _write_table(sheet, HEADER, 0, steps, most)
    for period in forecasts.periods[::-1]:
        _write_table(sheet, row, len(steps.columns) + 1, totals := forecasts.totals(period), most)
        row += totals.length + 2


def _head(sheet: Sheet, title: str, *notes: str) -> None:
    sheet.heading(title, *filter(None, notes))
    sheet.cells.hide_gridlines(2)
    sheet.keep_header(HEADER)


def _write_table(sheet: Sheet, top: int, left: int, answer: Answer, most: int) -> None:
    for place, column in enumerate(tracked(answer.columns), left):
        values, shown = column.values[:most], _format(column)
        texts = [column.title, *map(column.text, range(min(len(values), 200)))]
        sheet.widen(place, max(map(len, texts)) + 3)
        sheet.put(top, place, column.title, "header" if column.numeric else "header left indented")
        for row, value in enumerate(values.tolist(), top + 1):
            cell = as_cell(column.axis, value) if np.isfinite(value) else column.axis.format(value) or None
            sheet.put(row, place, cell, "" if column.numeric else "left indented", shown)


def _format(column: Column) -> str:
    """Every digit is in the cell, and those that are known are shown."""
    known = column.values[np.isfinite(column.values)]
    if column.axis.dates:
        return date_format(float(np.ptp(known)) if (known % 1).any() else np.inf)
    if column.margins is not None and len(margins := column.margins[np.isfinite(column.margins)]):
        return decimals_format(10 * float(np.median(margins)))
    grouped = len(known) and "," in column.text(int(np.nanargmax(np.abs(column.values))))
    return "#,##0" if grouped and column.numeric and not (known % 1).any() else ""
