"""Checks of the fit: residuals along x, their distribution, and leave-one-out figures."""

from collections.abc import Callable

import numpy as np
from scipy import special

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import Residuals, find_residuals, outliers_in_words
from blr_gui.core.levels import level_name
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Dots, Lines
from blr_gui.figure.theme import tint
from blr_gui.figure.viewport import padded
from blr_gui.ui import edits
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import CONTROLS, Chart, Panel, need_points
from blr_gui.ui.session import Session
from blr_gui.ui.widgets import button, column, holding, row


class Tab(Panel[Residuals]):
    of_all = "All groups"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.along = Chart(session, "Residuals against x", "A good fit leaves no pattern here.")
        self.quantiles = Chart(session, "Q-Q plot", "If the noise is normal, the points follow the line.")
        self.agreement = Chart(
            session, "Predicted against observed", "A perfect fit would lie along the line."
        )
        self.grid = Grid("Figures", "Leave-one-out (LOO) figures predict each point from all the others.")
        self.grid.horizontalHeader().hide()
        self.exclude = button(
            "Exclude outliers",
            "Exclude the ringed points, whatever the model.",
            lambda: edits.exclude(session, session.ringed),
        )
        figures = holding(column(self.grid, row(self.exclude, self.grid.copy_button())), CONTROLS)
        charts = self.along, self.quantiles, self.agreement
        self.arrange(row(*charts, figures, stretches=(4, 3, 3, 0)), *charts, self.grid)

    @property
    def _excludable(self) -> bool:
        """A row with several columns of y holds tame points too."""
        return len(self.session.ringed) > 0 and not self.session.project.variables.beside

    def job(self, fit: Fit) -> Callable[[], Residuals]:
        self.exclude.setEnabled(self._excludable)
        need_points(fit, 3)
        return lambda: find_residuals(fit, thinned=fit.held)

    def present(self, fit: Fit, result: Residuals) -> None:
        theme, display, kept, outliers = self.session.theme, fit.project.display, result.kept, result.outliers
        if not fit.held and fit.suspicious:
            self.session.suspect(fit, np.unique(outliers.row))
        self.exclude.setEnabled(self._excludable)
        size, ink = (5.0, tint(theme.ink, 0.8)) if len(kept.row) < 400 else (3.0, tint(theme.ink, 0.5))
        x, ringed = kept.x[:, display.predictor], outliers.only(slice(500))
        marks = [
            Lines(np.array(padded(x, margin=0)), np.zeros(2), colour=tint(theme.curve)),
            Dots(x, kept.residual, size, colour=ink),
            Dots(ringed.x[:, display.predictor], ringed.residual, 11, hollow=True, colour=tint(theme.alert)),
        ]
        residual = Axis("Residual" + (" of log y" if fit.posterior.y_axis.log else ""))
        self.along.draw(fit.section().axis, residual, marks, x, kept.residual, ringed.residual, margin=0.07)
        scores = np.sort(kept.score)
        expected = special.ndtri((np.arange(len(scores)) + 0.5) / len(scores))
        marks = [
            Lines(expected, expected, colour=tint(theme.curve)),
            Dots(expected, scores, size, colour=ink),
        ]
        self.quantiles.draw(
            Axis("Normal quantile"), Axis("Residual in sigmas"), marks, expected, scores, expected
        )
        observed, log = kept.fitted + kept.residual, fit.posterior.y_axis.log
        ends = np.array(padded(observed, kept.fitted, margin=0))
        marks = [Lines(ends, ends, colour=tint(theme.curve)), Dots(kept.fitted, observed, size, colour=ink)]
        self.agreement.draw(Axis("Predicted", log=log), Axis("Observed", log=log), marks, ends, ends)
        if gap := result.gap_in_words():
            self.say(f"The leave-one-out error is {gap}, where x is unlike that of the other rows.")
        figures = {
            "RMSE": f"{result.rmse:.4g}",
            "LOO RMSE": f"{result.loo_rmse:.4g}",
            f"LOO {level_name(display.level)} coverage": f"{result.loo_coverage:.1%}",
            "Outliers": outliers_in_words(result, fit),
        }
        self.grid.show_columns(
            [
                Column.of_text("Figure", list(figures)),
                Column.of_text("Value", [*figures.values()], right=True),
            ]
        )
