"""The coefficients in the user's units, the equation, and how the weights depend on each other."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QStackedWidget

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.weights import Ellipse, correlations, ellipses, ridge_in_words
from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Dots, Lines, Mark, Raster, image_of
from blr_gui.figure.theme import tint
from blr_gui.io.export.equation import equation
from blr_gui.posterior.parameters import estimates
from blr_gui.posterior.predictive import Columns
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Chart, Panel
from blr_gui.ui.session import Session
from blr_gui.ui.widgets import Caption, Choice, Switch, TextBox, button, column, holding, row

VIEWS = ("Equation", "Correlation map", "Two weights")


class Weights(NamedTuple):
    labels: list[str]
    coefficients: Columns
    detail: str | Array | tuple[Ellipse, Ellipse | None]  # for the view that is shown


class Tab(Panel[Weights]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = Grid(
            "Coefficients", "Each coefficient with its sigma and interval. Copy gives every digit."
        )
        self.ridge = Caption("Equivalent ridge penalty")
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
        left = column(self.grid, row(self.ridge, self.grid.copy_button()))
        right = column(self.views, row(self.view, copy))
        self.arrange(row(left, right, stretches=(6, 5)), self.grid, self.equation, self.map, self.contours)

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
        return lambda: Weights(*estimates(fit.posterior, level), details[view]())

    def present(self, fit: Fit, result: Weights) -> None:
        level, (labels, coefficients, detail) = level_name(fit.project.display.level), result
        titles = {"estimate": "Estimate", "sigma": "Sigma", "lower": f"From ({level})", "upper": "To"}
        numbers = (Column(title, coefficients[key]) for key, title in titles.items())
        self.grid.show_columns([Column.of_text(fit.posterior.noun.capitalize(), labels), *numbers])
        self.ridge.show_value(ridge_in_words(fit))
        if isinstance(detail, str):
            self.equation.setPlainText(detail)
        elif isinstance(detail, tuple):
            self._draw_contours(*detail, level)
        else:
            self._draw_map(detail)

    def _draw_map(self, correlation: Array) -> None:
        theme, ends = self.session.theme, np.array([0.5, len(correlation) + 0.5])
        hues = np.array([QColor(hue).getRgb() for hue in (theme.sample, theme.curve)])
        rgba = hues[(correlation > 0).astype(int)]
        rgba[..., 3] = 255 * np.minimum(np.abs(correlation), 1)
        limits = (ends[0], ends[1])
        marks: list[Mark] = [
            Raster(image_of(rgba[::-1]), limits, limits, colour=tint(theme.curve), label="Correlation +1")
        ]
        marks.insert(
            0, Raster(image_of(np.zeros((1, 1, 4))), limits, limits, colour=tint(theme.sample), label="−1")
        )
        numbers = Axis("Weight", "text", ("", *map(str, range(1, len(correlation) + 1))))
        self.map.draw(numbers, numbers, marks, ends, ends, margin=0)

    def _draw_contours(self, weights: Ellipse, prior: Ellipse | None, level: str) -> None:
        theme = self.session.theme
        (x, y), centre, whole = weights.outline, weights.centre, self.whole.isChecked()
        marks: list[Mark] = [
            Lines(x, y, 2, colour=tint(theme.curve), label=f"Posterior, {level}"),
            Dots(centre[:1], centre[1:], 5, colour=tint(theme.curve)),
        ]
        if prior:
            marks.insert(
                0, Lines(prior.outline[0], prior.outline[1], colour=tint(theme.sample), label="Prior")
            )
            x, y = np.hstack([weights.outline, prior.outline]) if whole else (x, y)
        first, second = (Axis(choice.currentText()) for choice in self.pair)
        self.contours.draw(first, second, marks, x, y, margin=0.05 if whole else 0.4)

    def _switch(self, view: int) -> None:
        self.views.setCurrentIndex(view)
        self.refresh()

    def _copy_equation(self) -> None:
        if fit := self.session.focus:
            QApplication.clipboard().setText(equation(fit.posterior))
