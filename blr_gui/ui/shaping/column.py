"""A computed column: from a formula, a date from its parts, or dates for rows that have none."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QLineEdit, QTabWidget, QWidget

from blr_gui.core.errors import InputError
from blr_gui.core.wording import counted
from blr_gui.data.axis import Axis, to_datetimes
from blr_gui.data.table import Table
from blr_gui.formula.columns import as_name, uses
from blr_gui.io.answers.columns import Column
from blr_gui.project import Project, unchanged
from blr_gui.project.shaping import free_name, with_formula_at
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import read_value
from blr_gui.ui.controls.formulas import FormulaEditor
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import column as stacked
from blr_gui.ui.controls.layout import holding, row
from blr_gui.ui.shaping.trying import Outcome, TryingDialog
from blr_gui.ui.state.session import Session

PARTS = {"Year": "", "Month": "1", "Day": "1", "Hour": "0", "Minute": "0", "Second": "0"}  # if there is none
STEPS = {"month": (1, 0), "quarter": (3, 0), "year": (12, 0), "week": (0, 7), "day": (0, 1)}  # months, days
WANTED = "Type a formula, or click its parts.", "Choose the year first.", "Type the first row's date."
PREVIEW_ROWS = 100


class ColumnDialog(TryingDialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        column: int | None = None,
        then: Callable[[Project], Project] = unchanged,
    ) -> None:
        """Without a `column` it makes a new one. `then` may give that its place in the model."""
        new, table = column is None, session.project.table
        super().__init__(session, parent, *(("Add column", "Add") if new else ("Change column", "Change")))
        self.column, self._then = column, then
        name, formula = ("", "") if column is None else table.shaping.formulas[column - table.columns_read]
        self.name = QLineEdit("" if name == _usual_name(formula) else name)
        explain(self.name, "Name", "The column's name, as the plot and the exports show it.")
        self.editor = FormulaEditor(table.names[:column], "revenue / units", self._try)
        self.ways = QTabWidget()
        self.ways.setAccessibleName("Ways to make a column")
        pages = {
            "Formula": self.editor,
            "Date from parts": self._date_page(table),
            "Date the rows": self._steps_page(),
        }
        for title, page in pages.items():
            page.setContentsMargins(8, 8, 8, 8)
            self.ways.addTab(page, title)
        self.shown = Grid("Preview", "The first rows of the new column, beside those that it comes from.")
        self.arrange(self.ways, row("Name", self.name), self.shown, self.verdict, stretches=(0, 0, 1))
        self.resize(620, 460)
        self.editor.box.insertPlainText(formula)
        for changed in (self.name.textEdited, self.ways.currentChanged):
            changed.connect(self._try)
        self.editor.box.setFocus()
        self._try()

    def preview(self, project: Project | None) -> None:
        if not project:
            self.shown.clear()
            return
        table, place = project.table, self._place
        rows = np.arange(min(len(table), PREVIEW_ROWS)) if table.rows_shown is None else table.rows_shown
        sources = uses(table.shaping.formulas[place - table.columns_read][1], table.names)
        self.shown.show_columns(
            [
                Column(table.names[c], table.take(rows[:PREVIEW_ROWS], c), table.columns[c], 10)
                for c in (*map(table.find, sources), place)
            ]
        )

    @property
    def _place(self) -> int:
        return len(self.project.table.columns) if self.column is None else self.column

    def _date_page(self, table: Table) -> QWidget:
        grid, self.parts = QGridLayout(), {}
        for place, part in enumerate(PARTS):
            kinds = ("number", "text") if part == "Month" else ("number",)
            columns = [(axis.name, axis.name) for axis in table.columns[: self.column] if axis.kind in kinds]
            help = f"The column that holds the {part.lower()}."
            help += " With no month, it is the day of the year." * (part == "Day")
            self.parts[part] = Choice(part, help, self._write_date, [("None", None), *columns])
            grid.addWidget(Label(part), place // 3, 2 * (place % 3))
            grid.addWidget(self.parts[part], place // 3, 2 * (place % 3) + 1)
        return holding(grid)

    def _write_date(self, _: object) -> None:
        given = [choice.value for choice in self.parts.values()]
        values = [as_name(name) if name else usual for name, usual in zip(given, PARTS.values(), strict=True)]
        count = max((place + 1 for place, name in enumerate(given) if name), default=0)
        self.editor.box.setPlainText(f"date({', '.join(values[:count])})" if given[0] else "")

    def _steps_page(self) -> QWidget:
        self.first = QLineEdit(placeholderText="1969-01-01")
        explain(self.first, "First date", "The date of the file's first row.")
        self.first.textEdited.connect(self._write_steps)
        self.step = Choice(
            "Step", "The time from each row to the next.", self._write_steps, [(s, s) for s in STEPS]
        )
        return holding(stacked(row("The first row is", self.first, "and each row is one", self.step), None))

    def _write_steps(self, _: object) -> None:
        try:
            first = to_datetimes(np.array(read_value(self.first.text(), Axis("", "date")))).item()
            self.editor.box.setPlainText(_dating(first, self.step.value))
        except InputError:
            self.editor.box.clear()

    def _try(self) -> None:
        """A column that is given no name has its formula for one."""
        formula, table = self.editor.text, self.project.table
        usual, own = _usual_name(formula), table.names[self._place : self._place + 1]
        self.name.setPlaceholderText(usual if usual in ("", *own) else free_name(usual, table))
        name = self.name.text().strip() or self.name.placeholderText()
        wanted = WANTED[self.ways.currentIndex()]
        self.attempt(partial(self._change, name, formula) if formula.strip() else wanted)

    def _change(self, name: str, formula: str) -> Outcome:
        project = with_formula_at(self.project, name, formula, self.column)
        blocks, axis = project.table.blocks, project.table.columns[self._place]
        blank = sum(int(np.count_nonzero(~np.isfinite(b.values[self._place]) & b.passes)) for b in blocks)
        kind = "Text" if axis.kind == "text" else f"{axis.kind.title()}s"
        lacking = f"{blank:,} of {counted(project.table.count_shown, 'row')}"
        values = f"no value in {lacking}" if blank else "a value in every row"
        return self._then(project), f"{kind}, with {values}."


def _dating(first: datetime, step: str) -> str:
    months, days = STEPS[step]
    if days:
        return f"date({first.year}, {first.month}, {first.day}) + {days} * (row() - 1)"
    month = "row()" if (first.month, months) == (1, 1) else f"{first.month} + {months} * (row() - 1)"
    return f"date({first.year}, {month})"


def _usual_name(formula: str) -> str:
    return "Date" if formula.startswith("date(") else " ".join(formula.replace("`", "").split())[:60]
