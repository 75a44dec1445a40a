"""A row for each group, as values."""

import numpy as np

from blr_gui.core.levels import level_name
from blr_gui.io.export.workbook.sheet import Sheet, as_cell, date_format
from blr_gui.io.group_table import GroupTable

HEADER = 4


def write_groups(sheet: Sheet, table: GroupTable) -> None:
    columns, measures = table.about(), list(table.measures())
    sheet.heading("Groups", f"These are values at the {level_name(table.display.level)} level.")
    for measure in measures:
        sheet.put(HEADER - 1, len(columns), measure.title, "label")
        columns += measure.columns
    sheet.cells.hide_gridlines(2)
    sheet.cells.freeze_panes(HEADER + 1, 1)
    sheet.cells.set_column(0, len(columns) - 1, 16)
    for column, (axis, values) in enumerate(columns):
        sheet.put(HEADER, column, axis.name, "header" if column else "header left")
        shown = date_format(float(np.ptp(table.spans))) if axis.dates else ""
        for row, value in enumerate(values.tolist(), HEADER + 1):
            sheet.put(
                row, column, as_cell(axis, value) if np.isfinite(value) else axis.format(value), shown=shown
            )
