"""Other bases and equations, ranked; and a pinned fit to compare with by eye."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from blr_gui.analysis.comparison import Rival, compare_bases
from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.numerals import rounded
from blr_gui.figure.checks import of_rivals
from blr_gui.io.answers.columns import Column
from blr_gui.model.equation import Equation
from blr_gui.model.spec import describe, sum_in_words
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import Caption
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel, need_points
from blr_gui.ui.state.session import Session


class Tab(Panel[list[Rival]]):
    live, of_all = False, "All groups"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._candidates: list[Rival] = []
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
        sharing = fit.borrowed or ((equation := fit.model.design.equation) and equation.shared)
        fit = fit.whole if fit.whole and sharing else fit  # they have one basis, or are one fit
        if fit.posterior.groups and fit.posterior.groups.mostly_apart and not fit.model.design.equation:
            raise InputError("Groups that are fitted apart each have their own basis: choose one of them.")
        need_points(fit, 4)
        return lambda: compare_bases(fit)

    def present(self, fit: Fit, candidates: list[Rival]) -> None:
        self._candidates, dates = candidates, fit.section().axis.dates
        names = [
            ("● " if each.current else "")
            + (describe(each.bases[0], dates) if len(each.bases) == 1 else sum_in_words(each.bases, dates))
            + "Automatic curve" * (not each.bases)
            for each in candidates
        ]
        evidence, error, score = np.array([each[2:5] for each in candidates]).T

        def to_a_tenth(row: int) -> str:
            return rounded(evidence[row], 2)

        self.grid.show_columns(
            [
                Column.of_text("Model", names),
                Column(
                    "Evidence",
                    evidence,
                    shown=to_a_tenth,
                    help="The log marginal likelihood. Higher is better.",
                ),
                Column.of_figures("Error", error, 3, "The leave-one-out RMSE. Lower is better."),
                Column.of_figures("Score", score, 3, "The mean leave-one-out log density. Higher is better."),
            ]
        )
        self.grid.selectRow(next(row for row, each in enumerate(candidates) if each.current))
        self.chart.draw(partial(of_rivals, candidates))

    def _adopt(self, row: int) -> None:
        project, chosen = self.session.as_shown, self._candidates[row]
        if chosen.current:
            return
        if chosen.bases and isinstance(equation := chosen.bases[0], Equation):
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
