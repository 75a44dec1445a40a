"""The sheet where x is typed, and the sheet that works out each of its rows."""

from collections.abc import Iterator

import numpy as np
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from blr_gui.analysis.forecast import USUAL_STEPS, next_x
from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.data.axis import Axis
from blr_gui.io.export.facts import group_facts
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.tracing import SPREADSHEET, number, trace_prediction, trace_scale
from blr_gui.io.export.workbook.parameters import Parameters
from blr_gui.io.export.workbook.sheet import (
    SERIAL_OF_1970,
    Formula,
    Sheet,
    as_cell,
    date_format,
    decimals_format,
)
from blr_gui.model.response import Scaled
from blr_gui.posterior.posterior import Posterior

LEVEL = 4, 1
HEADER = 6
EXAMPLES, SPARE_ROWS = 11, 10
FEWEST_ROWS, MOST_ROWS, MOST_FORMULAS = 20, 100, 6000
DAYS_IN_2000_YEARS = 730_485
STEPS = ("sum of terms", "its sigma", "noise")  # the working's columns between x and the basis functions


def write_prediction(
    front: Sheet, working: Sheet, subject: Subject, parameters: Parameters, label: str
) -> None:
    """`label` is the group's name, in a workbook of several."""
    posterior, own = subject.posterior, typed_rows(subject)
    examples = own if len(own) else _examples(subject)
    count = max(_room(posterior), len(examples) + SPARE_ROWS * bool(len(own)))
    rows = np.vstack([examples, np.full((count - len(examples), len(posterior.x_axes)), np.nan)])
    whose = [label] if label else [f"group {text}" for text in group_facts(subject).values()]
    whose = ["the typical group"] if posterior.groups else whose
    front.heading(" for ".join([f"Predict {posterior.y_axis.name}", *whose]), *_notes(posterior))
    _write_front(front, working, subject, parameters, rows)
    _write_working(working, front, posterior, parameters, rows)


def typed_rows(subject: Subject) -> Array:
    """The user's own x, if this sheet can answer for them all."""
    asked, posterior = subject.asked, subject.posterior
    if (
        not asked
        or asked.codes is not None
        or np.isnan(asked.rows).any()
        or len(asked.rows) > _room(posterior)
    ):
        return np.empty((0, len(posterior.x_axes)))
    return asked.rows


def _room(posterior: Posterior) -> int:
    return max(min(MOST_FORMULAS // posterior.design.size, MOST_ROWS), FEWEST_ROWS)


def band_formulas(posterior: Posterior, parameters: Parameters) -> dict[str, str]:
    """The columns of `predict`, with a field for each of the cells that hold STEPS."""
    columns = trace_prediction(posterior, "{0}", "{1}", "{2}", parameters.multiplier, parameters.tail)
    return {name: SPREADSHEET.formula(each) for name, each in columns.items()}


def latent_columns(posterior: Posterior, rows: Array) -> Array:
    """(n, 3): STEPS, at rows in the user's units."""
    return np.column_stack(posterior.predictive(posterior.transform(rows)).latent)


def x_format(posterior: Posterior, column: int) -> str:
    axis = posterior.x_axes[column]
    return date_format(posterior.domain(column).width) if axis.dates else "@" if axis.levels else ""


def _examples(subject: Subject) -> Array:
    """A few round values across the curve, or the next steps of a series."""
    section = subject.section
    if subject.posterior.design.level and section.column == subject.posterior.time:
        return section.user_rows(next_x(subject.posterior, USUAL_STEPS))
    rows = subject.curve_rows()
    if section.axis.kind == "text":
        return rows[:MOST_ROWS]
    x = rows[np.linspace(0, len(rows) - 1, EXAMPLES).astype(int), section.column]
    if not section.axis.dates:
        steps = (
            np.minimum(np.gradient(x), np.maximum(x, section.axis.knee))
            if section.axis.log
            else np.gradient(x)
        )
        decimals = 1 - np.floor(np.log10(np.abs(steps) + 1e-300)).astype(int)
        x = np.array(list(map(round, x.tolist(), decimals.tolist())))
    return section.user_rows(x)


def _notes(posterior: Posterior) -> tuple[str, str]:
    return (
        "Type in the shaded cells. For more rows, copy the last one down, here and on the Working sheet.",
        "lower, upper and sigma are for a new observation; the curve_ columns are for the curve itself."
        + " On this log scale, mean is the median." * posterior.y_axis.log
        + " The bands are linearised, so the program's may be more lopsided."
        * bool(posterior.design.equation),
    )


def _write_front(sheet: Sheet, working: Sheet, subject: Subject, parameters: Parameters, rows: Array) -> None:
    posterior, width = subject.posterior, rows.shape[1]
    predicted = posterior.predict(rows, subject.level)
    sheet.cells.repeat_rows(HEADER)
    sheet.cells.hide_gridlines(2)
    sheet.cells.set_column(0, width - 1, 19)
    sheet.cells.set_column(width, width + len(predicted) - 1, 13)
    sheet.put(LEVEL[0], 0, "Level", "label")
    sheet.put(*LEVEL, subject.level, "input", "0.00%")
    between = {"validate": "decimal", "criteria": "between", "minimum": 1e-6, "maximum": 1 - 1e-9}
    sheet.cells.data_validation(*LEVEL, *LEVEL, between | {"error_message": "Type a level such as 95%."})
    sheet.put_row(HEADER, 0, [*(axis.name for axis in posterior.x_axes), *predicted], "header")
    for column, span in parameters.levels.items():
        choices = {"validate": "list", "source": f"={span}"}
        sheet.cells.data_validation(HEADER + 1, column, HEADER + len(rows), column, choices)

    shown = decimals_format(float(np.nanmin(predicted["curve_sigma"]) + np.nanmin(predicted["sigma"]) / 10))
    formulas = band_formulas(posterior, parameters)
    for place, x in enumerate(rows):
        row, empty = HEADER + 1 + place, np.isnan(x[0])
        for column, axis in enumerate(posterior.x_axes):
            sheet.put(
                row, column, None if empty else as_cell(axis, x[column]), "input", x_format(posterior, column)
            )
        steps = [f"{working.prefix}{xl_rowcol_to_cell(row, width + k)}" for k in range(3)]
        for column, (name, values) in enumerate(predicted.items(), width):
            formula = Formula(
                f'=IF({steps[0]}="","",{formulas[name].format(*steps)})', "" if empty else values[place]
            )
            sheet.put(row, column, formula, "label" if name == "mean" else "", shown)


def _write_working(
    sheet: Sheet, front: Sheet, posterior: Posterior, parameters: Parameters, rows: Array
) -> None:
    functions = parameters.curve + parameters.noise_shape
    header = [*(axis.name for axis in posterior.x_axes), *STEPS, *(function.label for function in functions)]
    sheet.heading("Working", "Each row works out the same row of the Predict sheet, in the model's units.")
    sheet.cells.set_column(0, len(header) - 1, 14)
    sheet.put_row(HEADER, 0, header, "header")
    values = _working_values(posterior, rows[~np.isnan(rows[:, 0])])
    for place in tracked(range(len(rows))):
        row = HEADER + 1 + place
        cached = values[place] if place < len(values) else [""] * len(header)
        sheet.put_row(row, 0, map(Formula, _working_formulas(front, posterior, parameters, row), cached))


def _working_values(posterior: Posterior, rows: Array) -> Array:
    x = posterior.model.warped(posterior.transform(rows))
    columns = [x, latent_columns(posterior, rows), posterior.design.matrix(x)]
    if shape := posterior.model.noise.shape:
        columns.append(shape.matrix(x).T)
    return np.hstack(columns)


def _working_formulas(front: Sheet, posterior: Posterior, parameters: Parameters, row: int) -> Iterator[str]:
    """A formula in braces is an array formula."""
    width, size = len(posterior.x_axes), posterior.design.size
    x = [xl_rowcol_to_cell(row, column, col_abs=True) for column in range(width)]
    blanks, typed = posterior.design.blanks, f"COUNTA({front.prefix}{xl_range(row, 0, row, width - 1)})"
    optional = "".join(f"+ISBLANK({front.prefix}{x[column]})" for column in blanks)
    incomplete = f"OR({typed}=0,{typed}{optional}<{width})" if blanks else f"{typed}<{width}"
    for column, axis in enumerate(posterior.x_axes):
        value = _inward(axis, f"{front.prefix}{x[column]}", parameters.levels.get(column))
        value = SPREADSHEET.formula(trace_scale(posterior, column, f"({value})"))
        value = f'IF(ISBLANK({front.prefix}{x[column]}),"",{value})' if column in blanks else value
        yield f'{{=IF({incomplete},"",{value})}}' if axis.levels else f'=IF({incomplete},"",{value})'

    given, first = f'=IF(COUNT({xl_range(row, 0, row, width - 1)})=0,"",{{}})', width + len(STEPS)
    phi, noise = xl_range(row, first, row, first + size - 1), parameters.noise
    if shape := posterior.model.noise.shape:
        functions = xl_range(row, first + size, row, first + size + len(shape.weights) - 1)
        noise += f"*EXP((SUMPRODUCT({functions},{parameters.noise_weights})+{number(shape.level)})/2)"
    yield given.format(f"SUMPRODUCT({phi},{parameters.weights})")
    yield "{" + given.format(f"SQRT(SUMSQ(MMULT({phi},{parameters.root})))") + "}"
    noise = noise if isinstance(posterior.model.response, Scaled) else "0"
    with_group = "{" + given.format(f"SQRT(SUMSQ({noise},MMULT({phi},{parameters.deviation})))") + "}"
    yield with_group if parameters.deviation else given.format(noise)
    for function in parameters.curve + parameters.noise_shape:
        yield given.format(function.formula.format(x=x))


def _inward(axis: Axis, cell: str, levels: str | None) -> str:
    """From what was typed to a number."""
    if levels:  # MATCH alone would ignore case, and take * and ? for wildcards
        return f"MATCH(1,EXACT({levels},{cell})*1,0)-1"
    if axis.dates:  # a date before 1900 stays ISO text; the calendar repeats after 2,000 years
        day = (
            f"DATE(LEFT({cell},4)+2000,MID({cell},6,2),MID({cell},9,2))-{DAYS_IN_2000_YEARS + SERIAL_OF_1970}"
        )
        time = f"IF(LEN({cell})>10,TIMEVALUE(MID({cell},12,12)),0)"
        return f"IF(ISNUMBER({cell}),{cell}-{SERIAL_OF_1970},{day}+{time})"
    return f"{cell}*1"
