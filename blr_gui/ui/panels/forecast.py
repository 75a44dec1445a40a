"""Beyond the data: the forecast up to a chosen x, and a back-test of how such forecasts have fared."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from blr_gui.analysis.backtest import Backtest, backtest
from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.data.units import YEAR
from blr_gui.figure.curves import grid, trace
from blr_gui.figure.marks import Band, Box, Dots, Lines
from blr_gui.figure.theme import tint
from blr_gui.ui.panel import Chart, Panel, need_points
from blr_gui.ui.session import Session
from blr_gui.ui.values import read_value
from blr_gui.ui.widgets import Choice, Entry, Label, button, column, holding, row

CALENDAR = {"hour": 1 / 24, "day": 1.0, "week": 7.0, "month": YEAR / 12, "year": YEAR, "10 years": 10 * YEAR}
MOST_POINTS = 1500


class Tab(Panel[Backtest]):
    live = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._steps = [1.0, 10.0]
        self.horizon = Entry(
            "Forecast up to", "The last x or date to forecast. Blank is none.", self._type_horizon
        )
        self.steps = [
            button("+", "Forecast this much further.", partial(self._extend, index)) for index in range(2)
        ]
        none = button("None", "Show only the data again.", lambda: self._forecast(None))
        self.answer, self.verdict = Label(wrap=True), Label(wrap=True)
        self.share = Choice(
            "Held out",
            "How much of the end of the data the back-test hides from the fit.",
            lambda _: self.refresh(),
            [(f"the last {share:.0%}", share) for share in (0.1, 0.2, 0.3, 0.5)],
        )
        self.share.show_value(0.2)
        self.chart = Chart(
            session, "Back-test", "A forecast made without the shaded points, beside those points."
        )
        controls = column(
            row(Label("Forecast to", bold=True), self.horizon),
            row(*self.steps, none),
            self.answer,
            row(Label("Back-test on", bold=True), self.share),
            self.verdict,
            None,
        )
        self.arrange(row(holding(controls, 340), self.chart), self.chart, self.verdict)

    def job(self, fit: Fit) -> Callable[[], Backtest]:
        usable = len(fit.posterior.x_axes) == 1 and fit.posterior.x_axes[0].kind != "text"
        for control in (self.horizon, self.share, *self.steps):
            control.setEnabled(usable)
        if not usable:
            self.horizon.show_value("")
            self.answer.clear()
            raise InputError(
                "A forecast needs one predictor, of numbers or dates. Use Predict for a new table."
            )
        self._show_forecast(fit)
        need_points(fit, 6)
        return partial(backtest, fit, self.share.value)

    def present(self, fit: Fit, test: Backtest) -> None:
        theme, level, sample = self.session.theme, fit.project.display.level, fit.data.sample
        self.verdict.setText(
            f"The {level_name(level)} band held {test.coverage:.0%} of {test.count:,} hidden points. "
            f"RMSE {test.rmse:.3g}, against {test.naive_rmse:.3g} for repeating the last value."
        )
        section = fit.section(test.posterior)
        cutoff, end = section.axis.transform(np.array([test.cutoff])).item(), sample.x_high[0]
        start = max(sample.x_low[0], cutoff - (end - cutoff))
        mean, band = trace(section, x := grid(section, (start, end)), level)
        seen = [batch[:: 1 + sample.count // MOST_POINTS] for batch in sample.batches]
        across, up = (
            np.concatenate([each.x[:, 0] for each in seen]),
            np.concatenate([each.y for each in seen]),
        )
        marks = [
            Box((cutoff, np.inf), colour=tint(theme.muted, 0.1)),
            Band(x, *band, colour=tint(theme.curve, 0.2)),
            Lines(x, mean, colour=tint(theme.curve)),
            Dots(across[across >= start], up[across >= start], 3.5, colour=tint(theme.ink, 0.8)),
        ]
        self.chart.draw(section.axis, fit.posterior.y_axis, marks, x, up[across >= start], *band)

    def _show_forecast(self, fit: Fit) -> None:
        axis, display = fit.posterior.x_axes[0], fit.project.display
        width = float(
            np.ptp(axis.untransform(np.array([fit.posterior.domain().low, fit.posterior.domain().high])))
        )
        power = 10.0 ** math.floor(math.log10(width * 0.9))
        steps = CALENDAR if axis.dates else {f"{step:g}": step for step in (power / 10, power)}
        offered = [item for item in steps.items() if item[1] <= width or item[1] <= 1][-2:]
        self._steps = [step for _, step in offered]
        for step, (name, _) in zip(self.steps, offered, strict=False):
            step.setText(f"+ {name}" if name[0].isdigit() else f"+ 1 {name}")
        self.horizon.show_value("" if display.horizon is None else axis.format(display.horizon, 10))
        self.horizon.setPlaceholderText("year-month-day" if axis.dates else "x")
        self.answer.setText("")
        if display.horizon is not None:
            end = fit.posterior.predict(np.array([[display.horizon]]), display.level)
            mean, lower, upper = (f"{end[key][0]:.5g}" for key in ("mean", "lower", "upper"))
            self.answer.setText(f"Expect {mean} ({level_name(display.level)}: {lower} to {upper}).")

    def _type_horizon(self, text: str) -> None:
        self._forecast(read_value(text, self.session.project.x_axes[0]) if text else None)

    def _extend(self, index: int) -> None:
        if fit := self.session.fit:
            axis, horizon, step = (
                fit.posterior.x_axes[0],
                self.session.project.display.horizon,
                self._steps[index],
            )
            further = step + (
                axis.untransform(fit.posterior.extent.high).item() if horizon is None else horizon
            )
            self._forecast(float(round(further)) if axis.dates and step > 7 else further)

    def _forecast(self, horizon: float | None) -> None:
        self.session.edit(self.session.project.with_display(horizon=horizon), "Forecast")
