"""Slope, area and peak, each with its interval."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.data.axis import Axis
from blr_gui.figure.curves import grid
from blr_gui.figure.marks import Band, Dots, Lines
from blr_gui.figure.theme import tint
from blr_gui.posterior.predictive import Columns
from blr_gui.project import Range
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Chart, Panel
from blr_gui.ui.session import Session
from blr_gui.ui.values import read_range, read_value
from blr_gui.ui.widgets import Entry, Switch, column, row


class Measures(NamedTuple):
    along: Array
    slopes: Columns
    at: Array
    rows: dict[str, tuple[Columns, str, Axis]]  # the answer, the key of its estimate, and its axis


class Tab(Panel[Measures]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.at = self.question("slope_at", Entry, "Slope at x", "Where to take the slope.", "middle")
        self.area = Switch("Area", "Show two limits on the plot, which you can drag.", self._switch_area)
        self.limits = [
            Entry(f"Area {end}", "A limit of the area.", self._type_limits, end) for end in ("from", "to")
        ]
        self.grid = Grid("Measurements", "Each estimate with its interval.")
        self.chart = Chart(session, "Slope", "The curve's slope along x, with its band.")
        controls = row("Slope at", self.at, self.area, *self.limits, self.grid.copy_button())
        self.arrange(row(column(controls, self.grid), self.chart, stretches=(5, 3)), self.grid, self.chart)

    def job(self, fit: Fit) -> Callable[[], Measures]:
        section, display, domain = (
            fit.section(),
            fit.project.display,
            fit.posterior.domain(fit.project.display.predictor),
        )
        axis, level, number, extent = section.axis, display.level, Axis(""), fit.posterior.extent
        self.area.show_value(display.limits is not None)
        for entry, limit in zip(self.limits, display.limits or (np.nan, np.nan), strict=True):
            entry.show_value(axis.format(limit))
        typed = fit.project.questions.slope_at
        at = np.array([read_value(typed, axis)]) if typed else axis.untransform(np.array([domain.middle]))

        def work() -> Measures:
            along = grid(section, (domain.low, domain.high))
            per = " per day" if axis.dates else ""
            rows = {
                f"Slope{per} at {axis.format_near(at[0], domain.width / 1000)}": (
                    section.slope(at, level),
                    "mean",
                    number,
                )
            }
            if display.limits:
                rows["Area" + (" (y × days)" if axis.dates else "")] = (
                    section.area(*display.limits, level),
                    "mean",
                    number,
                )
            ends = axis.untransform(np.array([extent.low, extent.high])[:, section.column])
            for name, lowest in (("Peak", False), ("Lowest", True)):
                peak = section.peak(level, lowest)
                at_end = np.abs(peak["x"] - ends).min() <= 1e-6 * np.ptp(ends)
                rows[f"{name} (end of the data)" if at_end else f"{name} at"] = peak, "x", axis
            return Measures(along, section.slope(axis.untransform(along), level), at, rows)

        return work

    def present(self, fit: Fit, result: Measures) -> None:
        theme, axis = self.session.theme, fit.section().axis
        along, slopes, at, rows = result
        titles = ("Estimate", f"From ({level_name(fit.project.display.level)})", "To")
        step = np.ptp(along) / 1000
        cells = [
            [
                each.format_near(answer[k][0], step) if each.dates else each.format(answer[k][0])
                for k in (key, "lower", "upper")
            ]
            for answer, key, each in rows.values()
        ]
        columns = [
            Column.of_text(title, texts, right=True) for title, *texts in zip(titles, *cells, strict=True)
        ]
        self.grid.show_columns([Column.of_text("", list(rows)), *columns])
        marks = [
            Lines(along[[0, -1]], np.zeros(2), colour=tint(theme.muted)),
            Band(along, slopes["lower"], slopes["upper"], colour=tint(theme.curve, 0.28)),
            Lines(along, slopes["mean"], 1.6, colour=tint(theme.curve)),
            Dots(axis.transform(at), next(iter(rows.values()))[0]["mean"], colour=tint(theme.sample)),
        ]
        self.chart.draw(
            axis,
            Axis("Slope" + (" per day" if axis.dates else "")),
            marks,
            along,
            slopes["lower"],
            slopes["upper"],
        )

    def _middle_half(self) -> Range:
        project, fit = self.session.project, self.session.fit
        if not fit:
            return 1.0, 2.0
        domain = fit.posterior.domain(project.display.predictor)
        low, high = fit.section().axis.untransform(domain.low + domain.width * np.array([0.25, 0.75]))
        return float(low), float(high)

    def _switch_area(self, shown: bool) -> None:
        self._limit(self._middle_half() if shown else None)

    def _type_limits(self, _: str) -> None:
        project, texts = self.session.project, [entry.text().strip() for entry in self.limits]
        axis = project.x_axes[project.display.predictor]
        self._limit(read_range(texts[0], texts[1], axis, project.display.limits or self._middle_half()))

    def _limit(self, limits: Range | None) -> None:
        self.session.edit(self.session.project.with_display(limits=limits), "Change area")
