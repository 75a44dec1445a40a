"""The chart, and the sheet of values that it draws. Its bands follow the level."""

import math
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from blr_gui.core.arrays import Array
from blr_gui.data.units import YEAR
from blr_gui.io.export.facts import held_values
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.workbook.parameters import Parameters
from blr_gui.io.export.workbook.prediction import STEPS, band_formulas, latent_columns, x_format
from blr_gui.io.export.workbook.sheet import BLUE, FIRST_SAFE_DAY, SERIAL_OF_1970, Formula, Sheet

HEADER = 3
MOST_CURVE_POINTS, MOST_DATA_POINTS = 1000, 1000
LINES: dict[str, tuple[str, dict[str, Any]]] = {  # a bound with no name shares the legend entry before it
    "mean": ("Mean", {"color": BLUE, "width": 2}),
    "lower": ("New observation", {"color": "#E69F00", "width": 1, "dash_type": "dash"}),
    "upper": ("", {"color": "#E69F00", "width": 1, "dash_type": "dash"}),
    "curve_lower": ("Curve", {"color": "#56B4E9", "width": 1}),
    "curve_upper": ("", {"color": "#56B4E9", "width": 1}),
}
DATA = 2 + len(LINES) + len(STEPS)  # the column where the points begin
GRID = {"visible": True, "line": {"color": "#E6E6E6"}}
DOTS = {"type": "circle", "fill": {"color": "#7F7F7F"}, "border": {"none": True}}


def write_chart(sheet: Sheet, subject: Subject, parameters: Parameters) -> Any:
    """The chart, ready to be placed."""
    posterior, section = subject.posterior, subject.section
    rows, (data_x, data_y) = subject.curve_rows(MOST_CURVE_POINTS), _points(subject)
    curve_x, axis = rows[:, section.column], section.axis
    name, shown, x = axis.name, x_format(posterior, section.column), np.append(curve_x, data_x)
    if axis.dates and x.min() < FIRST_SAFE_DAY:
        name, shown, x = f"{name} (year)", "", 1970 + x / YEAR
    elif axis.dates:
        x = x + SERIAL_OF_1970
    curve_x, data_x = x[: len(rows)], x[len(rows) :]

    held = held_values(subject)
    sheet.heading("Curve", "The values in the chart" + (f", with {held}" if held else "") + ".")
    sheet.cells.set_column(0, DATA + 1, 17)
    sheet.put_row(HEADER, 0, [name, *LINES, *STEPS], "header")
    sheet.put_row(HEADER, DATA, [name, posterior.y_axis.name], "header")
    predicted, formulas = posterior.predict(rows, subject.level), band_formulas(posterior, parameters)
    for place, latent in enumerate(latent_columns(posterior, rows)):
        row = HEADER + 1 + place
        steps = [xl_rowcol_to_cell(row, 1 + len(LINES) + k) for k in range(3)]
        sheet.put(row, 0, axis.levels[place] if axis.levels else curve_x[place], shown=shown)
        sheet.put_row(
            row,
            1,
            [*(Formula(f"={formulas[key].format(*steps)}", predicted[key][place]) for key in LINES), *latent],
        )
    for row, point in enumerate(zip(data_x, data_y, strict=True), HEADER + 1):
        sheet.put(row, DATA, point[0], shown=shown)
        sheet.put(row, DATA + 1, point[1])

    chart = _chart(sheet, len(rows), len(data_x), categories=bool(axis.levels))
    x_axis = _axis(sheet, 0, log_x := axis.log and curve_x.min() > 0 and not axis.knee) | {
        "num_format": shown or "General"
    }
    x_axis |= {"num_font": {"rotation": -30}} if axis.dates else {}
    chart.set_x_axis(x_axis if axis.levels or log_x else x_axis | _limits(curve_x))
    y = np.concatenate([predicted["lower"], predicted["upper"], data_y])
    log_y = posterior.y_axis.log and y.max() > 10 * y.min() > 0  # a chart's log axis spans whole decades
    y_axis = _axis(sheet, DATA + 1, log_y) | {"major_gridlines": GRID}
    floor = {key: value for key, value in _limits(y).items() if key == "min" and value > 0}
    chart.set_y_axis(y_axis if log_y else y_axis | floor)  # the top is left free for other levels
    return chart


def _points(subject: Subject) -> tuple[Array, Array]:
    """An even selection of the fitted points, where they belong on the curve's axes."""
    posterior, axis = subject.posterior, subject.section.axis
    if not subject.fit or len(posterior.x_axes) > 1 or axis.levels or not posterior.count:
        return np.empty(0), np.empty(0)
    step, batches = -(-posterior.count // MOST_DATA_POINTS), subject.fit.data.sample.batches
    x = np.concatenate([points.x[::step, 0] for points in batches])
    y = np.concatenate([points.y[::step] for points in batches])
    return axis.untransform(x), posterior.y_axis.untransform(y)


def _chart(sheet: Sheet, curve_rows: int, data_rows: int, categories: bool) -> Any:
    def cells(column: int, count: int) -> list[Any]:
        return [sheet.name, HEADER + 1, column, HEADER + count, column]

    chart = sheet.book.add_chart(
        {"type": "line"} if categories else {"type": "scatter", "subtype": "straight"}
    )
    if data_rows:
        source = {"categories": cells(DATA, data_rows), "values": cells(DATA + 1, data_rows)}
        dots = DOTS | {"size": 5 if data_rows < 100 else 3 if data_rows < 400 else 2}
        chart.add_series(source | {"name": "Data", "line": {"none": True}, "marker": dots})
    for column, (key, (title, line)) in enumerate(LINES.items(), 1):
        dash = {"type": "long_dash", "size": 14, "fill": {"color": line["color"]}, "border": {"none": True}}
        look = {"line": {"none": True}, "marker": dash} if categories else {"line": line}
        source = {"categories": cells(0, curve_rows), "values": cells(column, curve_rows)}
        chart.add_series(source | look | {"name": title or key})
    unnamed = [place for place, (title, _) in enumerate(LINES.values(), min(data_rows, 1)) if not title]
    chart.set_legend({"position": "bottom", "delete_series": unnamed})
    chart.set_size({"width": 680, "height": 440})
    chart.set_chartarea({"border": {"color": "#D9D9D9"}})
    return chart


def _axis(sheet: Sheet, column: int, log: bool) -> dict[str, Any]:
    """Its title is a header's cell, since a title given as text might be taken for a formula."""
    look = {"label_position": "low", "crossing": "min", "line": {"color": "#A6A6A6"}}
    return look | {"name": [sheet.name, HEADER, column]} | ({"log_base": 10} if log else {})


def _limits(values: Array) -> dict[str, float]:
    """Round ends and ticks. Left to itself, a chart may start at zero and squash the curve."""
    low, high = float(values.min()), float(values.max())
    if not 0 < high - low < math.inf:
        return {}
    power = 10.0 ** math.floor(math.log10((high - low) / 10))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if high - low <= 10 * power * factor)
    return {"min": math.floor(low / step) * step, "max": math.ceil(high / step) * step, "major_unit": step}
