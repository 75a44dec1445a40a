"""x from a measured y, as in a calibration."""

from collections.abc import Callable

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.data.axis import Axis
from blr_gui.posterior.predictive import Columns
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import CONTROLS, Panel
from blr_gui.ui.session import Session
from blr_gui.ui.values import read_error, read_rows
from blr_gui.ui.widgets import Entry, TextBox, column, holding, row

MOST_READINGS = 2000
WHERE = Axis("", "text", ("outside the data", "", "no x gives this y"))


class Tab(Panel[Columns]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.input = self.question(
            "readings",
            TextBox,
            "Measured y",
            "Type or paste the measured values of y.",
            "Type or paste measured y, one on each line",
        )
        self.error = self.question(
            "reading_error",
            Entry,
            "Error of the measurement",
            "The standard deviation of these measurements. Blank is that of a typical point of the data.",
            "typical",
        )
        self.grid = Grid(
            "Solutions", "Every x that gives each y. The interval includes the measurement's own noise."
        )
        controls = column(self.input, row("Its error", self.error, self.grid.copy_button()))
        self.arrange(row(holding(controls, CONTROLS), self.grid), self.grid)

    def job(self, fit: Fit) -> Callable[[], Columns]:
        y = read_rows(fit.project.questions.readings, [fit.posterior.y_axis])[:, 0]
        error = read_error(fit.project.questions.reading_error)
        if len(y) > MOST_READINGS:
            raise InputError(f"Give at most {MOST_READINGS:,} values.")

        def work() -> Columns:
            found = fit.section().invert(
                y, fit.project.display.level, np.full(len(y), error) if error else None
            )
            unsolved = np.setdiff1d(y, found["y"])
            blanks = dict.fromkeys(found, unsolved * np.nan) | {
                "y": unsolved,
                "in_range": np.full(len(unsolved), 2.0),
            }
            return {key: np.append(values, blanks[key]) for key, values in found.items()}

        return work

    def present(self, fit: Fit, found: Columns) -> None:
        axis, level = fit.section().axis, level_name(fit.project.display.level)
        self.grid.show_columns(
            [
                Column(fit.posterior.y_axis.name, found["y"], digits=10),
                Column(axis.name, found["x"], axis),
                Column(f"From ({level})", found["lower"], axis),
                Column("To", found["upper"], axis),
                Column("Note", found["in_range"], WHERE),
            ]
        )
