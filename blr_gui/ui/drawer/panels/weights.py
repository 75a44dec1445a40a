"""The coefficients in the user's units, the equation, and how the weights depend on each other."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QApplication, QStackedWidget

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.weights import Ellipse, correlations, ellipses, ridge_in_words
from blr_gui.core.arrays import Array
from blr_gui.figure.sketches import of_correlations, of_ellipses
from blr_gui.io.answers.columns import Column
from blr_gui.io.answers.measures import coefficient_columns
from blr_gui.io.export.equation import equation
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Switch, TextBox
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state.session import Session

VIEWS = ("Equation", "Correlation map", "Two weights")
HELP = "Each coefficient with its interval. Copy gives every digit."


class Weights(NamedTuple):
    columns: list[Column]
    detail: str | Array | tuple[Ellipse, Ellipse | None]  # for the view that is shown


class Tab(Panel[Weights]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = Grid("Coefficients", HELP)
        self.equation = TextBox("Equation", "The mean curve, with every digit.")
        self.map = Chart(session, "Correlation map", "Blue weights rise together; orange ones trade off.")
        self.contours = Chart(
            session, "Two weights", "The region that holds the chosen level, before and after the data."
        )
        self.pair = [
            Choice(f"{nth} weight", "A weight to plot.", lambda _: self.refresh())
            for nth in ("First", "Second")
        ]
        self.whole = Switch(
            "Whole prior", "Zoom out until the prior's contour is in view.", lambda _: self.refresh()
        )
        self.views = QStackedWidget()
        for view in (
            self.equation,
            self.map,
            holding(row(self.contours, holding(column(*self.pair, self.whole, None), 120))),
        ):
            self.views.addWidget(view)
        self.view = Choice(
            "View", "What to show beside the table.", self._switch, [(v, i) for i, v in enumerate(VIEWS)]
        )
        copy = button("Copy equation", "Copy the equation at full precision.", self._copy_equation)
        self.offer_table(self.grid, "coefficients")
        right = column(self.views, row(self.view, copy))
        self.arrange(
            row(self.grid, right, stretches=(6, 5)), self.grid, self.equation, self.map, self.contours
        )

    def job(self, fit: Fit) -> Callable[[], Weights]:
        labels, level, view = fit.posterior.labels(), fit.project.display.level, self.view.value
        for default, choice in enumerate(self.pair):
            before = choice.value
            choice.offer((label, index) for index, label in enumerate(labels))
            choice.show_value(min(default if before is None else before, len(labels) - 1))
        pair = self.pair[0].value, self.pair[1].value
        details = (
            lambda: equation(fit.posterior),
            lambda: correlations(fit.posterior),
            lambda: ellipses(fit, pair),
        )
        return lambda: Weights(coefficient_columns(fit.posterior, level), details[view]())

    def present(self, fit: Fit, result: Weights) -> None:
        columns, detail = result
        self.grid.show_columns(columns)
        explain(self.grid, "Coefficients", f"{HELP} {ridge_in_words(fit)}")
        if isinstance(detail, str):
            self.equation.setPlainText(detail)
        elif isinstance(detail, tuple):
            names, level = [choice.currentText() for choice in self.pair], fit.project.display.level
            self.contours.draw(partial(of_ellipses, names, *detail, level, self.whole.isChecked()))
        else:
            self.map.draw(partial(of_correlations, detail))

    def _switch(self, view: int) -> None:
        self.views.setCurrentIndex(view)
        self.refresh()

    def _copy_equation(self) -> None:
        if fit := self.session.focus:
            QApplication.clipboard().setText(equation(fit.posterior))
