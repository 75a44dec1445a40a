"""Other bases and equations, ranked; and a pinned fit to compare with by eye."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from blr_gui.analysis.comparison import Rival, compare_bases
from blr_gui.analysis.fit import Fit
from blr_gui.figure.checks import of_rivals
from blr_gui.io.answers.rivals import rival_columns
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import Caption
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state.session import Session


class Tab(Panel[list[Rival]]):
    live, of_all = False, "All groups"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rivals: list[Rival] = []
        self.grid = Grid("Other models", "The best first. Click a row to use it.")
        self.grid.horizontalHeader().setMaximumSectionSize(340)  # or the figures would be out of sight
        self.grid.on_row_clicked(self._adopt)
        self.chart = Chart(
            session, "Evidence against size", "Too few weights miss the shape; too many are penalised."
        )
        self.pin = button(
            "Pin this fit", "Keep this fit on the plot as a ghost, to compare others with.", self._pin
        )
        self.unpin = button("Unpin", "Remove the ghost.", lambda: self._pin(False))
        caption = Caption("About the table")
        caption.show_value("Click a row to use it.")
        table = column(self.grid, row(caption, self.pin, self.unpin))
        self.offer_table(self.grid, "models")
        self.arrange(row(table, self.chart, stretches=(4, 3)), self.grid, self.chart)

    def job(self, fit: Fit) -> Callable[[], list[Rival]]:
        self.unpin.setEnabled(fit.project.display.ghost is not None)
        return partial(compare_bases, fit)

    def present(self, fit: Fit, rivals: list[Rival]) -> None:
        self._rivals = rivals
        self.grid.show_columns(rival_columns(rivals, fit.section().axis.dates))
        self.grid.selectRow(next(row for row, each in enumerate(rivals) if each.current))
        self.chart.draw(partial(of_rivals, rivals))

    def _adopt(self, row: int) -> None:
        project, chosen = self.session.as_shown, self._rivals[row]
        if chosen.current:
            return
        if equation := chosen.equation:
            self.session.edit(project.with_equation(equation), "Choose equation")
        else:
            adopted = project.with_bases(project.display.predictor, chosen.bases)
            self.session.edit(
                replace(adopted, chosen=project.chosen if chosen.bases else None), "Choose basis"
            )

    def _pin(self, pinned: bool = True) -> None:
        fit = self.session.focus
        ghost = replace(fit.posterior, groups=None) if pinned and fit else None
        self.session.edit(
            self.session.project.with_display(ghost=ghost), "Pin fit" if pinned else "Unpin fit"
        )
