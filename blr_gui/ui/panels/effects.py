"""How much each predictor, interaction and term moves y."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from blr_gui.analysis.components import find_components
from blr_gui.analysis.fit import Fit
from blr_gui.core.levels import level_name
from blr_gui.core.threads import one_blas_thread
from blr_gui.figure.sketches import Sketch, of_component, of_predictors
from blr_gui.figure.theme import Theme
from blr_gui.posterior.effects import Effect, effects
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Chart, Panel, need_points
from blr_gui.ui.session import Session
from blr_gui.ui.widgets import Caption, column, row


class Line(NamedTuple):
    name: str
    effect: Effect
    sketch: Callable[[Theme], Sketch]


class Tab(Panel[list[Line]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lines: list[Line] = []
        self.grid = Grid(
            "Effects",
            "The change in y between the two values, averaged over the other predictors. "
            "For an interaction, how much the first predictor's effect changes as the second does.",
        )
        self.grid.horizontalHeader().setMaximumSectionSize(190)
        self.grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a period is at the end of its name
        self.grid.selectionModel().currentRowChanged.connect(self._draw)
        self.chart = Chart(session, "Effect", "The chosen row, with the other predictors held.")
        caption = Caption("About the table")
        caption.show_value("Averaged over the other predictors. Click a row to plot it, with them held.")
        table = column(self.grid, row(caption, self.grid.copy_button()))
        self.arrange(row(table, self.chart, stretches=(4, 3)), self.grid, self.chart)

    def job(self, fit: Fit) -> Callable[[], list[Line]]:
        need_points(fit, 2)
        return partial(_lines, fit)

    def present(self, fit: Fit, result: list[Line]) -> None:
        self._lines, axes = result, fit.posterior.x_axes

        def place(columns: tuple[int, ...], values: tuple[float, ...]) -> str:
            return ", ".join(axes[c].format(value, 4) for c, value in zip(columns, values, strict=True))

        found, level = [line.effect for line in result], level_name(fit.project.display.level)
        sizes = zip(
            ("Change in y", f"Lower ({level})", "Upper"),
            np.array([each[3:] for each in found]).T,
            strict=True,
        )
        self.grid.show_columns(
            [
                Column.of_text("Effect of", [line.name for line in result]),
                Column.of_text("From", [place(each.columns, each.start) for each in found]),
                Column.of_text("To", [place(each.columns, each.stop) for each in found]),
                *(Column(title, values, digits=4) for title, values in sizes),
            ]
        )
        if not self.grid.currentIndex().isValid():
            self.grid.selectRow(0)
        self._draw()

    def _draw(self, *_: object) -> None:
        if self.grid.currentIndex().isValid():
            self.chart.show_sketch(self._lines[self.grid.currentIndex().row()].sketch(self.session.theme))


@one_blas_thread
def _lines(fit: Fit) -> list[Line]:
    posterior = fit.posterior
    whole = [
        Line(posterior.pair_name(each.columns), each, partial(of_predictors, fit, each.columns))
        for each in effects(posterior, fit.project.display.level, pairs=True)
    ]
    parts = [Line(each.name, each.effect, partial(of_component, fit, each)) for each in find_components(fit)]
    ranked = (
        sorted(lines, key=lambda line: -abs(line.effect.estimate))
        for lines in (whole, parts * (len(parts) > 1))
    )
    return [line for lines in ranked for line in lines]
