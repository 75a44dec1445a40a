"""Other bases and equations, ranked; and a pinned fit to compare with by eye."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from blr_gui.analysis.comparison import Rival, compare_bases
from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Dots, Lines, Mark
from blr_gui.figure.theme import tint
from blr_gui.model.equation import Equation
from blr_gui.model.spec import describe
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Chart, Panel, need_points
from blr_gui.ui.session import Session
from blr_gui.ui.widgets import Caption, button, column, row

DEEPEST = 60  # nats below the best that the chart shows at least


class Tab(Panel[list[Rival]]):
    live, of_all = False, "All groups"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._candidates: list[Rival] = []
        self.grid = Grid(
            "Candidate bases",
            "Log evidence, as in the status bar; then leave-one-out error and log density.",
        )
        self.grid.horizontalHeader().setMaximumSectionSize(250)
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
        table = column(self.grid, row(caption, self.pin, self.unpin, self.grid.copy_button()))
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
        self._candidates, theme, dates = candidates, self.session.theme, fit.section().axis.dates
        behind = np.array([each.log_evidence - candidates[0].log_evidence for each in candidates])
        own = next(row for row, each in enumerate(candidates) if each.current)
        names = [
            ("● " if each.current else "")
            + (" + ".join(describe(basis, dates) for basis in each.bases) or "Automatic curve")
            for each in candidates
        ]
        self.grid.show_columns(
            [
                Column.of_text("Basis", names),
                Column("Evidence", np.array([each.log_evidence for each in candidates]).round(1), digits=10),
                Column("LOO RMSE", np.array([each.loo_rmse for each in candidates]), digits=4),
                Column("LOO score", np.array([each.loo_log_density for each in candidates]), digits=4),
            ]
        )
        self.grid.selectRow(own)
        size = np.log([max(each.size, 1) for each in candidates])
        family = np.array(
            ["+".join(basis.name for basis in each.bases) or "automatic" for each in candidates]
        )
        marks: list[Mark] = []
        for name, hue in {"polynomial": theme.sample, "spline": theme.truth, "bumps": theme.curve}.items():
            order = np.flatnonzero(family == name)[np.argsort(size[family == name], kind="stable")]
            if len(order):
                marks.append(Lines(size[order], behind[order], colour=tint(hue, 0.5)))
                marks.append(Dots(size[order], behind[order], 6, colour=tint(hue), label=name))
        for name, hue in {Equation.name: theme.ghost, "automatic": theme.curve}.items():
            if (found := family == name).any():
                marks.append(Dots(size[found], behind[found], 6, colour=tint(hue), label=name))
        marks.append(
            Dots(size[[own]], behind[[own]], 12, hollow=True, colour=tint(theme.ink), label="in use")
        )
        deepest = min(-DEEPEST, 3 * behind[:6].min())
        self.chart.draw(
            Axis("Weights", log=True), Axis("Behind the best"), marks, size, np.maximum(behind, deepest)
        )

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
