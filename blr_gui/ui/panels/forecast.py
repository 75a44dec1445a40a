"""Beyond the data: a row for each step up to a chosen x, or the totals of each month, quarter or year."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.forecast import Forecast, cadence_of, next_x
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.data.units import MONTH, YEAR
from blr_gui.io.forecasting import shown_forecast
from blr_gui.posterior.posterior import Posterior
from blr_gui.ui import edits
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Panel, need_one_group
from blr_gui.ui.session import Session
from blr_gui.ui.values import read_value
from blr_gui.ui.widgets import Caption, Choice, Entry, TextBox, button, column, holding, row

CALENDAR = {"hour": 1 / 24, "day": 1.0, "week": 7.0, "month": MONTH, "year": YEAR, "10 years": 10 * YEAR}
EACH_STEP = "Each step", None

Result = tuple[Forecast, list[Column], str]


class Tab(Panel[Result]):
    of_all = "Choose a group"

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
            lambda _: self.refresh(),
            [EACH_STEP],
        )
        self.drivers = self.question(
            "drivers", TextBox, "Future values", "Type or paste the other predictors, a step on each line."
        )
        self.grid = Grid("Forecast", "What to expect, with the interval for what will be observed.")
        self.answer = Caption("The whole forecast", muted=False)
        controls = column(
            row("Up to", self.horizon),
            row(*self.steps, self.plot),
            row("Show", self.period),
            self.drivers,
            None,
        )
        controls.setStretchFactor(self.drivers, 100)
        table = column(self.grid, row(self.answer, self.grid.copy_button()))
        self.arrange(row(holding(controls, 300), table), self.grid, self.answer)

    def job(self, fit: Fit) -> Callable[[], Result]:
        self._show_controls(fit)
        need_one_group(fit)
        period = self.period.value

        def work() -> Result:
            forecast = shown_forecast(fit)
            columns = _totals(forecast, period) if period in forecast.periods else _steps(forecast)
            return forecast, columns, forecast.in_words()

        return work

    def present(self, fit: Fit, result: Result) -> None:
        forecast, columns, words = result
        period = self.period.value if self.period.value in forecast.periods else None
        self.period.offer([EACH_STEP, *((f"Totals by {name}", name) for name in forecast.periods)])
        self.period.show_value(period)
        self.horizon.setPlaceholderText(forecast.axis.format(forecast.x[-1], 10))
        self._end = float(forecast.x[-1])
        self.grid.show_columns(columns)
        self.answer.show_value(words)
        self.say(forecast.doubt)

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
        edits.forecast(self.session, end)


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


def _titles(forecast: Forecast, centre: str) -> dict[str, str]:
    return {"mean": centre, "lower": f"From ({level_name(forecast.level)})", "upper": "To"}


def _steps(forecast: Forecast) -> list[Column]:
    posterior = forecast.posterior
    inputs = [
        Column(a.name, values, a, 10) for a, values in zip(posterior.x_axes, forecast.rows.T, strict=True)
    ]
    titles = _titles(forecast, posterior.centre_name.capitalize())
    return [
        inputs.pop(posterior.time),
        *(Column(t, forecast.predicted[key]) for key, t in titles.items()),
        *inputs,
    ]


def _totals(forecast: Forecast, period: str) -> list[Column]:
    names, columns = forecast.totals(period)
    titles = _titles(forecast, "Total") | (
        {"observed": "Already observed"} if columns["observed"].any() else {}
    )
    totals = (Column(title, columns[key], digits=7) for key, title in titles.items())
    return [Column.of_text(period.capitalize(), names), *totals]
