"""Checks of the fit: residuals along x, their distribution, and leave-one-out figures."""

from collections.abc import Callable
from functools import partial

import numpy as np

from blr_gui.analysis.accuracy import needs_folds
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import Residuals, find_residuals, outliers_in_words
from blr_gui.core.levels import level_name
from blr_gui.figure.checks import of_agreement, of_quantiles, of_residuals
from blr_gui.io.answers.columns import NUMBER, Column
from blr_gui.io.answers.trust import error_in_words
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import CONTROLS, Panel
from blr_gui.ui.state import edits
from blr_gui.ui.state.session import Session


class Tab(Panel[Residuals]):
    of_all = "All groups"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.along = Chart(session, "Residuals against x", "A good fit leaves no pattern here.")
        self.quantiles = Chart(
            session, "Is the noise normal", "If it is, the points follow the line. This is a Q-Q plot."
        )
        self.agreement = Chart(
            session, "Predicted against observed", "A perfect fit would lie along the line."
        )
        self.grid = Grid(
            "Figures",
            "Root mean square errors: of the fit, and of predicting each point from all the others "
            "(leave-one-out); and the coverage of those predictions' band.",
        )
        self.grid.horizontalHeader().hide()
        self.exclude = button(
            "Exclude outliers",
            "Exclude the ringed points, whatever the model.",
            lambda: edits.exclude(session, session.ringed),
        )
        figures = holding(column(self.grid, self.exclude), CONTROLS)
        self.add_tool(self.grid.copy_button())
        charts = self.along, self.quantiles, self.agreement
        self.arrange(row(*charts, figures, stretches=(4, 3, 3, 0)), *charts, self.grid)

    @property
    def _excludable(self) -> bool:
        """A row with several columns of y holds tame points too."""
        return len(self.session.ringed) > 0 and not self.session.project.variables.beside

    def job(self, fit: Fit) -> Callable[[], Residuals]:
        self.exclude.setEnabled(self._excludable)
        fit.require_points(3)
        return lambda: find_residuals(fit, thinned=fit.provisional)

    def present(self, fit: Fit, result: Residuals) -> None:
        display, kept, y_axis = fit.project.display, result.kept, fit.posterior.y_axis
        if not fit.provisional and fit.suspicious:
            self.session.suspect(fit, np.unique(result.outliers.row))
        self.exclude.setEnabled(self._excludable)
        self.along.draw(partial(of_residuals, fit, result))
        self.quantiles.draw(partial(of_quantiles, result))
        self.agreement.draw(partial(of_agreement, y_axis, kept.fitted, kept.fitted + kept.residual))
        if gap := result.gap_in_words():
            self.say(f"The error when left out is {gap}, where x is unlike that of the other rows.")
        elif needs_folds(fit):
            self.say("These figures keep the terms that suit all the rows. Summary has a stricter test.")
        figures = {
            "Error of the fit": (result.rmse, error_in_words(fit, result.rmse)),
            "When left out": (result.loo_rmse, error_in_words(fit, result.loo_rmse)),
            f"In the {level_name(display.level)} band": (result.loo_coverage, f"{result.loo_coverage:.1%}"),
            "Outliers": (len(result.outliers.row), outliers_in_words(result, fit)),
        }
        values = Column.of_cells("Value", [(NUMBER, *each) for each in figures.values()])
        self.grid.show_columns([Column.of_text("Figure", list(figures)), values])
