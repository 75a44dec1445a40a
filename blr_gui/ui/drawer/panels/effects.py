"""How much each predictor, interaction and term moves y."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.components import find_components
from blr_gui.analysis.fit import Fit
from blr_gui.core.threads import one_blas_thread
from blr_gui.figure.sketches import Sketcher, of_component, of_predictors
from blr_gui.io.answers.measures import effect_columns, ranked_effects
from blr_gui.posterior.effects import Effect
from blr_gui.posterior.groups import FEW_GROUPS
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.layout import row
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state.session import Session

FEW = "So few groups say little of a typical one. Choose a group under For."


class Line(NamedTuple):
    name: str
    effect: Effect
    importance: float
    sketch: Sketcher


class Tab(Panel[list[Line]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lines: list[Line] = []
        self.grid = Grid(
            "Effects",
            "The change in y between the two values, averaged over the other predictors. For an interaction, "
            "how much the first predictor's effect changes as the second does. Click a row to plot it.",
        )
        self.grid.selectionModel().currentRowChanged.connect(self._draw)
        self.chart = Chart(session, "Effect", "The chosen row, with the other predictors held.")
        self.offer_table(self.grid, "effects")
        self.arrange(row(self.grid, self.chart, stretches=(3, 1)), self.grid, self.chart)

    def job(self, fit: Fit) -> Callable[[], list[Line]]:
        fit.require_points(2)
        return partial(_lines, fit)

    def present(self, fit: Fit, result: list[Line]) -> None:
        self._lines = result
        self.say(FEW * (0 < len(fit.names) < FEW_GROUPS))
        self.grid.show_columns(
            effect_columns(fit.posterior, fit.project.display.level, [e[:3] for e in result])
        )
        if not self.grid.currentIndex().isValid():
            self.grid.selectRow(0)
        self._draw()

    def _draw(self, *_: object) -> None:
        if self.grid.currentIndex().isValid():
            self.chart.draw(self._lines[self.grid.currentIndex().row()].sketch)


@one_blas_thread
def _lines(fit: Fit) -> list[Line]:
    posterior = fit.posterior
    whole = [
        Line(posterior.pair_name(each.columns), each, share, partial(of_predictors, fit, each.columns))
        for each, share in ranked_effects(posterior, fit.project.display.level, pairs=True)
    ]
    parts = [
        Line(each.name, each.effect, np.nan, partial(of_component, fit, each))
        for each in find_components(fit)
    ]
    return whole + sorted(parts * (len(parts) > 1), key=lambda line: -abs(line.effect.estimate))
