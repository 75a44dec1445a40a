"""Beyond the data: a row for each step up to a chosen x, or the totals of each month, quarter or year."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.forecast import cadence_of, last_in_period, next_x
from blr_gui.core.errors import InputError
from blr_gui.data.cadence import PERIODS
from blr_gui.data.units import MONTH, YEAR
from blr_gui.io.answers.columns import Answer
from blr_gui.io.answers.forecasts import Forecasts
from blr_gui.posterior.posterior import Posterior
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Entry, TextBox, read_value
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state import edits
from blr_gui.ui.state.session import Session

CALENDAR = {"hour": 1 / 24, "day": 1.0, "week": 7.0, "month": MONTH, "year": YEAR, "10 years": 10 * YEAR}
EACH_STEP = "Each step", ""

Result = tuple[Forecasts, Answer]


class Tab(Panel[Result]):
    of_all = "Each group"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lengths = [1.0, 10.0]
        self._end: float | None = None  # of the table
        self.horizon = Entry(
            "Forecast up to",
            "The last x or date to forecast. The plot makes room for it.",
            self._type_horizon,
        )
        self.steps = [
            button("+", "Forecast this much further.", partial(self._extend, index)) for index in range(2)
        ]
        self.plot = button("Plot", "Show the forecast on the plot, or only the data again.", self._toggle)
        self.period = Choice(
            "Rows",
            "A row for each step, or the totals of longer periods.",
            self._choose_period,
            [EACH_STEP],
        )
        self.drivers = self.question(
            "drivers", TextBox, "Future values", "Type or paste the other predictors, a step on each line."
        )
        self.grid = Grid("Forecast", "What to expect, with the interval for what will be observed.")
        controls = column(
            row("Up to", self.horizon),
            row(*self.steps, self.plot),
            row("Show", self.period),
            self.drivers,
            None,
        )
        controls.setStretchFactor(self.drivers, 100)
        self.offer_table(self.grid, "forecast")
        self.arrange(row(holding(controls, 300), self.grid), self.grid)

    def job(self, fit: Fit) -> Callable[[], Result]:
        self._show_controls(fit)
        period = fit.project.questions.period

        def work() -> Result:
            forecasts = Forecasts.of(fit)
            return forecasts, forecasts.totals(period) if period in forecasts.periods else forecasts.steps()

        return work

    def present(self, fit: Fit, result: Result) -> None:
        (forecasts, answer), period = result, fit.project.questions.period
        self.period.offer([EACH_STEP, *((f"Totals by {name}", name) for name in forecasts.periods)])
        self.period.show_value(period if period in forecasts.periods else "")
        self.horizon.setPlaceholderText(forecasts.each[0].axis.format(forecasts.end, 10))
        self._end = forecasts.end
        self.grid.show_answers(answer.columns)
        self.say(*answer.remarks)

    def _show_controls(self, fit: Fit) -> None:
        posterior, ahead = fit.posterior, fit.project.horizon
        axis = posterior.x_axes[posterior.time]
        others = ", ".join(each.name for each in posterior.x_axes if each is not axis)
        self.drivers.setVisible(bool(others))
        self.drivers.setPlaceholderText(f"Future {others}: a step on each line. Or add rows with a blank y.")
        for control in (self.horizon, self.period, self.plot, *self.steps):
            control.setEnabled(not axis.levels)
        self.horizon.show_value("" if ahead is None else axis.format(ahead, 10))
        self.plot.setText("Plot" if ahead is None else "Hide")
        offered = _lengths(posterior)
        self._lengths = list(offered.values())
        for step, name in zip(self.steps, offered, strict=True):
            step.setText(f"+ {name}" if name[0].isdigit() else f"+ 1 {name}")

    def _toggle(self) -> None:
        edits.forecast(self.session, self._end if self.session.project.display.horizon is None else None)

    def _type_horizon(self, text: str) -> None:
        project = self.session.project
        edits.forecast(self.session, read_value(text, project.x_axes[project.time]) if text else None)

    def _extend(self, index: int) -> None:
        """To a whole number of steps."""
        if not (fit := self.session.focus):
            return
        posterior, ahead = fit.posterior, self.session.project.horizon
        end = self._lengths[index] + (posterior.last if ahead is None else ahead)
        with suppress(InputError):  # the table says why there are too many
            cadence, dates = cadence_of(posterior), posterior.x_axes[posterior.time].dates
            steps = cadence.count_to(posterior.last, end + cadence.gap(end) / 2, dates)
            end = float(next_x(posterior, max(steps, 1))[-1])
        edits.forecast(self.session, self._filling(end, self.session.project.questions.period))

    def _choose_period(self, period: str) -> None:
        project, end = self.session.project.with_questions(period=period), self._end
        if end is not None and (filled := self._filling(end, period)) != end:
            project = edits.forecasting(project, filled)
        self.session.edit(project, "Total the forecast")

    def _filling(self, end: float, period: str) -> float:
        """The last step of its period, so that a total is whole; unless drivers set the end."""
        fit = self.session.focus
        if not (
            fit and period in PERIODS and len(fit.posterior.x_axes) == 1 and fit.posterior.x_axes[0].dates
        ):
            return end
        with suppress(InputError):
            return last_in_period(fit.parts[0].posterior, end, period)
        return end


def _lengths(posterior: Posterior) -> dict[str, float]:
    """Two round ones: the longest that are well within the span of the data, and hold a step."""
    axis, domain = posterior.x_axes[posterior.time], posterior.domain(posterior.time)
    width, step = (
        float(np.ptp(axis.untransform(np.array([domain.low, domain.high])))),
        cadence_of(posterior).step,
    )
    if not axis.dates:
        power = 10.0 ** math.floor(math.log10(width * 0.9))
        return {f"{length:g}": length for length in (power / 10, power)}
    names = [name for name, length in CALENDAR.items() if length > 0.9 * step] or list(CALENDAR)
    within = [name for name in names if CALENDAR[name] <= width / 2]
    last = max(list(CALENDAR).index((within[1:] or names[:2])[-1]), 1)
    return dict(list(CALENDAR.items())[last - 1 : last + 1])
