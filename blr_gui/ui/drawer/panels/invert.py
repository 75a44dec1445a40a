"""x from a measured y, as in a calibration."""

from collections.abc import Callable
from functools import partial

from blr_gui.analysis.fit import Fit
from blr_gui.io.answers.columns import Answer
from blr_gui.io.answers.readings import readings
from blr_gui.ui.controls.fields import Entry, TextBox
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.drawer.panel import CONTROLS, Panel
from blr_gui.ui.state.session import Session


class Tab(Panel[Answer]):
    of_all = "The group named"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.input = self.question(
            "readings",
            TextBox,
            "Measured y",
            "Type or paste measured values of y. Those after a name, or under the same name, are replicates.",
        )
        self.error = self.question(
            "reading_error",
            Entry,
            "Error of the measurement",
            "The standard deviation of one measurement. Blank is that of a typical point of the data.",
            "typical",
        )
        self.grid = Grid(
            "Solutions",
            "Every x that gives each y. The detection limit is the least x that one reading tells from a "
            "blank, with a 5% risk of either mistake.",
        )
        self.offer_table(self.grid, "readings")
        controls = column(self.input, row("Error of one reading", self.error))
        self.arrange(row(holding(controls, CONTROLS), self.grid), self.grid)

    def job(self, fit: Fit) -> Callable[[], Answer]:
        hint = f"Type or paste the measured {fit.posterior.y_axis.name}, with any name and replicates:"
        hint += "\nA: 0.52 0.55"
        if names := (fit.whole or fit).names:
            hint += f"\nTo read it on its own group's curve:\n{names[-1]}, A: 0.52 0.55"
        self.input.setPlaceholderText(hint)
        return partial(readings, fit)

    def present(self, fit: Fit, answer: Answer) -> None:
        self.grid.show_answers(answer.columns)
        self.say(*answer.remarks)
