"""Slope, area and peak, each with its interval."""

from collections.abc import Callable
from functools import partial

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.figure.curves import grid
from blr_gui.figure.sketches import Sketcher, of_slope
from blr_gui.io.answers.columns import Answer
from blr_gui.io.answers.measures import measures
from blr_gui.project import Range
from blr_gui.project.picture import Ends
from blr_gui.ui.controls.fields import Entry, Switch
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.controls.ranges import RangeEntry
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state.session import Session


class Tab(Panel[tuple[Answer, Sketcher]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.at = self.question("slope_at", Entry, "Slope at x", "Where to take the slope.", "middle")
        self.area = Switch("Area", "Show two limits on the plot, which you can drag.", self._switch_area)
        self.limits = RangeEntry("Area", "A limit of the area.", self._type_limits, self._usual_limits)
        self.grid = Grid("Measurements", "Each estimate with its interval.")
        self.chart = Chart(session, "Slope", "The curve's slope along x, with its band.")
        controls = row("Slope at", self.at, self.area, self.limits, stretches=(0, 1, 0, 2))
        self.offer_table(self.grid, "measurements")
        self.arrange(row(column(controls, self.grid), self.chart, stretches=(5, 3)), self.grid, self.chart)

    def job(self, fit: Fit) -> Callable[[], tuple[Answer, Sketcher]]:
        section, display = fit.section(), fit.project.display
        self.area.show_value(display.limits is not None)
        self.limits.show_value(display.limits, section.axis)

        def work() -> tuple[Answer, Sketcher]:
            answer, domain = measures(fit), fit.posterior.domain(section.column)
            along = grid(section, (domain.low, domain.high))
            slopes = section.slope(section.axis.untransform(along), display.level)
            return answer, partial(of_slope, section, along, slopes)

        return work

    def present(self, fit: Fit, result: tuple[Answer, Sketcher]) -> None:
        answer, sketcher = result
        self.grid.show_columns(answer.columns)
        self.chart.draw(sketcher)
        self.session.pin(self, fit, answer.pins)

    def _usual_limits(self) -> Range:
        return self.session.project.display.limits or self._middle_half()

    def _middle_half(self) -> Range:
        project, fit = self.session.project, self.session.fit
        if not fit:
            return 1.0, 2.0
        domain = fit.posterior.domain(project.display.predictor)
        low, high = fit.section().axis.untransform(domain.low + domain.width * np.array([0.25, 0.75]))
        return float(low), float(high)

    def _switch_area(self, shown: bool) -> None:
        self._limit(self._middle_half() if shown else None)

    def _type_limits(self, ends: Ends) -> None:
        self._limit(self.limits.filled(ends))

    def _limit(self, limits: Range | None) -> None:
        self.session.edit(self.session.project.with_display(limits=limits), "Change area")
