"""What each term adds to the curve, how much it matters, and the fit as a whole against the data."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from blr_gui.analysis.components import Component, find_components
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import Residuals, find_residuals
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Band, Bars, Dots, Lines, Mark
from blr_gui.figure.theme import tint
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Chart, Panel, need_points
from blr_gui.ui.session import Session
from blr_gui.ui.widgets import Caption, column, row

Result = tuple[list[Component], Residuals]


class Tab(Panel[Result]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: tuple[Fit, list[Component]] | None = None
        self.grid = Grid(
            "Terms", "The effect is how far a term moves y over the data (its sd). Click one to plot it."
        )
        self.grid.horizontalHeader().setMaximumSectionSize(215)
        self.grid.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a period is at the end of its name
        self.grid.selectionModel().currentRowChanged.connect(self._draw_component)
        self.component = Chart(session, "Component", "The chosen term's part of the curve, with its band.")
        self.agreement = Chart(
            session, "Predicted against observed", "A perfect fit would lie along the line."
        )
        caption = Caption("About the table")
        caption.show_value("The largest effect first. Click a term to plot it.")
        table = column(self.grid, row(caption, self.grid.copy_button()))
        parts = self.grid, self.component, self.agreement
        self.arrange(row(table, self.component, self.agreement, stretches=(11, 6, 5)), *parts)

    def job(self, fit: Fit) -> Callable[[], Result]:
        need_points(fit, 2)
        return lambda: (find_components(fit), find_residuals(fit, thinned=True))

    def present(self, fit: Fit, result: Result) -> None:
        components, theme = sorted(result[0], key=lambda each: -each.size[0]), self.session.theme
        self._shown = fit, components
        sizes = zip(("Effect", "From", "To"), np.array([each.size for each in components]).T, strict=True)
        self.grid.show_columns(
            [
                Column.of_text("Term", [each.name for each in components]),
                *(Column(title, values, digits=3) for title, values in sizes),
                Column("Prior sd", np.array([each.prior_sd for each in components]), digits=3),
            ]
        )
        if not self.grid.currentIndex().isValid():
            self.grid.selectRow(0)
        self._draw_component()
        rows, log = result[1].kept, fit.posterior.y_axis.log
        observed = rows.fitted + rows.residual
        ends = np.array([min(observed.min(), rows.fitted.min()), max(observed.max(), rows.fitted.max())])
        marks = [
            Dots(rows.fitted, observed, 3.5, colour=tint(theme.ink, 0.55)),
            Lines(ends, ends, colour=tint(theme.curve)),
        ]
        self.agreement.draw(Axis("Predicted", log=log), Axis("Observed", log=log), marks, ends, ends)

    def _draw_component(self, *_: object) -> None:
        if not self._shown or not self.grid.currentIndex().isValid():
            return
        (fit, components), hue = self._shown, self.session.theme.curve
        each = components[self.grid.currentIndex().row()]
        axis, lower, upper = (
            fit.posterior.x_axes[each.column],
            each.mean - each.margin,
            each.mean + each.margin,
        )
        marks: list[Mark] = (
            [Bars(each.x, lower, upper, colour=tint(hue)), Dots(each.x, each.mean, colour=tint(hue))]
            if axis.levels
            else [
                Band(each.x, lower, upper, colour=tint(hue, 0.28)),
                Lines(each.x, each.mean, 1.6, colour=tint(hue)),
            ]
        )
        framed = np.array([-0.5, len(axis.levels) - 0.5]) if axis.levels else each.x
        self.component.draw(
            axis,
            Axis(f"Effect on {fit.posterior.scale_name('y')}"),
            marks,
            framed,
            lower,
            upper,
        )
