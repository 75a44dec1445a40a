"""Other bases, ranked; and a pinned fit to compare with by eye."""

from collections.abc import Callable
from itertools import cycle

import numpy as np

from blr_gui.analysis.comparison import Candidate, compare_bases
from blr_gui.analysis.fit import Fit
from blr_gui.core.axis import Axis
from blr_gui.core.spec import describe
from blr_gui.figure.marks import Dots, Lines, Mark
from blr_gui.figure.theme import tint
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Chart, Panel, need_points
from blr_gui.ui.session import Session
from blr_gui.ui.widgets import Caption, button, column, row

DEEPEST = 60  # nats below the best that the chart shows


class Tab(Panel[list[Candidate]]):
    live = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._candidates: list[Candidate] = []
        self.grid = Grid(
            "Candidate bases",
            "Higher evidence and lower leave-one-out error are better. Click one to use it.",
        )
        self.grid.horizontalHeader().setMaximumSectionSize(270)
        self.grid.on_row_clicked(self._adopt)
        self.chart = Chart(
            session, "Evidence against size", "Too few weights miss the shape; too many are penalised."
        )
        self.pin = button(
            "Pin this fit", "Keep this fit on the plot as a ghost, to compare others with.", self._pin
        )
        self.unpin = button("Unpin", "Remove the ghost.", lambda: self._pin(False))
        caption = Caption("About the table")
        caption.show_value("Click a basis to use it.")
        table = column(self.grid, row(caption, self.pin, self.unpin, self.grid.copy_button()))
        self.arrange(row(table, self.chart, stretches=(4, 3)), self.grid, self.chart)

    def job(self, fit: Fit) -> Callable[[], list[Candidate]]:
        self.unpin.setEnabled(fit.project.display.ghost is not None)
        need_points(fit, 4)
        return lambda: compare_bases(fit)

    def present(self, fit: Fit, candidates: list[Candidate]) -> None:
        self._candidates, theme, dates = candidates, self.session.theme, fit.section().axis.dates
        evidence = np.array([each.log_evidence for each in candidates])
        names = [
            "● " * each.current + " + ".join(describe(basis, dates) for basis in each.bases)
            for each in candidates
        ]
        self.grid.show_columns(
            [
                Column.of_text("Basis", names),
                Column("Log evidence", evidence, digits=5),
                Column("LOO RMSE", np.array([each.loo_rmse for each in candidates]), digits=4),
                Column("LOO score", np.array([each.loo_log_density for each in candidates]), digits=4),
            ]
        )
        self.grid.selectRow(next(row for row, each in enumerate(candidates) if each.current))
        size = np.log([1 + sum(basis.size for basis in each.bases) for each in candidates])
        family = np.array([each.bases[0].name if len(each.bases) == 1 else "sum" for each in candidates])
        marks: list[Mark] = []
        for name, hue in zip(
            sorted(set(family)), cycle([theme.curve, theme.sample, theme.truth, theme.ghost])
        ):
            order = np.flatnonzero(family == name)[np.argsort(size[family == name], kind="stable")]
            marks.append(Lines(size[order], evidence[order] - evidence[0], colour=tint(hue, 0.5)))
            marks.append(Dots(size[order], evidence[order] - evidence[0], 6, colour=tint(hue), label=name))
        behind = np.maximum(evidence - evidence[0], -DEEPEST)
        self.chart.draw(Axis("Weights", log=True), Axis("Evidence less best"), marks, size, behind)

    def _adopt(self, row: int) -> None:
        project, chosen = self.session.project, self._candidates[row]
        if not chosen.current:
            self.session.edit(project.with_bases(project.display.predictor, chosen.bases), "Choose basis")

    def _pin(self, pinned: bool = True) -> None:
        ghost = self.session.fit.model if pinned and self.session.fit else None
        self.session.edit(
            self.session.project.with_display(ghost=ghost), "Pin fit" if pinned else "Unpin fit"
        )
