"""The forecast and its totals, as values."""

import numpy as np

from blr_gui.analysis.forecast import Forecast
from blr_gui.core.levels import level_name
from blr_gui.core.progress import tracked
from blr_gui.io.export.workbook.prediction import x_format
from blr_gui.io.export.workbook.sheet import Sheet, as_cell, decimals_format

HEADER = 4
KEYS = "mean", "lower", "upper"


def write_forecast(sheet: Sheet, forecast: Forecast) -> None:
    posterior, predicted, width = forecast.posterior, forecast.predicted, forecast.rows.shape[1]
    sheet.heading(
        f"Forecast of {posterior.y_axis.name}",
        forecast.in_words(),
        f"These are values at the {level_name(forecast.level)} level. For others, use the Predict sheet.",
    )
    sheet.cells.hide_gridlines(2)
    sheet.cells.freeze_panes(HEADER + 1, 0)
    sheet.cells.set_column(0, width + 9, 14)
    sheet.cells.set_column(0, width - 1, 19)
    shown = decimals_format(float(np.median(predicted["sigma"])))
    sheet.put_row(HEADER, 0, [*(axis.name for axis in posterior.x_axes), *KEYS], "header")
    for place in tracked(range(len(forecast.rows))):
        row = HEADER + 1 + place
        for column, axis in enumerate(posterior.x_axes):
            sheet.put(
                row, column, as_cell(axis, forecast.rows[place, column]), "", x_format(posterior, column)
            )
        sheet.put_row(row, width, [predicted[key][place] for key in KEYS], "", shown)
    row, left = HEADER, width + len(KEYS) + 1
    sheet.cells.set_column(left, left, 24)
    for period in forecast.periods[::-1]:
        names, columns = forecast.totals(period)
        sheet.put(row, left, period, "header left")
        sheet.put_row(row, left + 1, ["total", "lower", "upper", "observed"], "header")
        for place, name in enumerate(names):
            sheet.put_row(
                row + 1 + place, left, [name, *(each[place] for each in columns.values())], "", shown
            )
        row += len(names) + 2
