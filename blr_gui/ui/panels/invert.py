"""x from a measured y, as in a calibration."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.data.axis import Axis
from blr_gui.io.unknowns import typed_unknowns
from blr_gui.posterior.calibration import NOTES, Unknown, detection_limit, mean_readings, read_unknowns
from blr_gui.posterior.predictive import Columns
from blr_gui.project import Project
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import CONTROLS, Panel
from blr_gui.ui.session import Session
from blr_gui.ui.values import decimal_mark, read_error
from blr_gui.ui.widgets import Caption, Entry, TextBox, column, explain, holding, row

MOST_MARKED = 100
LIMIT_HELP = "The least x that one reading tells from a blank, with a 5% risk of either mistake."


class Readings(NamedTuple):
    unknowns: list[Unknown]
    found: Columns
    limit: float  # of detection


class Tab(Panel[Readings]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.input = self.question(
            "readings",
            TextBox,
            "Measured y",
            "Type or paste measured values of y. Those after a name, or under the same name, are replicates.",
            "Measured y, one on each line, or a name and its replicates, as in  A: 0.52 0.55",
        )
        self.error = self.question(
            "reading_error",
            Entry,
            "Error of the measurement",
            "The standard deviation of one measurement. Blank is that of a typical point of the data.",
            "typical",
        )
        self.grid = Grid(
            "Solutions", "Every x that gives each y. The interval includes the measurement's own noise."
        )
        self.limit = Caption("Detection limit")
        explain(self.limit, "Detection limit", LIMIT_HELP)
        controls = column(self.input, row("Its error", self.error))
        foot = row(self.limit, self.grid.copy_button(), self.save_button(self.grid, "readings"))
        self.arrange(row(holding(controls, CONTROLS), column(self.grid, foot)), self.grid, self.limit)

    def marking(self, project: Project) -> Project:
        try:
            unknowns = typed_unknowns(project.questions.readings, project.y_axis, decimal_mark())[
                :MOST_MARKED
            ]
        except InputError:
            unknowns = []
        names, y = (each.name for each in unknowns), mean_readings(unknowns, project.y_axis).tolist()
        return project.with_display(readings=tuple(zip(names, y, strict=True)))

    def job(self, fit: Fit) -> Callable[[], Readings]:
        section, questions, level = fit.section(), fit.project.questions, fit.project.display.level
        unknowns = typed_unknowns(questions.readings, fit.posterior.y_axis, decimal_mark())
        error = read_error(questions.reading_error)

        def work() -> Readings:
            limit = detection_limit(section)
            return Readings(unknowns, read_unknowns(section, unknowns, limit, level, error), limit)

        return work

    def present(self, fit: Fit, result: Readings) -> None:
        axis, level, (unknowns, found, limit) = (
            fit.section().axis,
            level_name(fit.project.display.level),
            result,
        )
        names = [unknowns[row].name for row in found["row"]]
        samples = [Column.of_text("Sample", names), Column("Replicates", found["replicates"].astype(float))]
        self.grid.show_columns(
            [
                *(samples if any(names) else []),
                Column(fit.posterior.y_axis.name, found["y"], digits=6 if any(names) else 10),
                Column(axis.name, found["x"], axis),
                Column(f"From ({level})", found["lower"], axis),
                Column("To", found["upper"], axis),
                Column("Note", found["note"].astype(float), Axis("", "text", NOTES)),
            ]
        )
        self.limit.show_value(
            "" if np.isnan(limit) else f"Detection limit: {axis.name} {axis.format(limit, 3)}"
        )
