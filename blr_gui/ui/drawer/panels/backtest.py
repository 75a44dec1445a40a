"""How a forecast made without the end of the data would have fared."""

from collections.abc import Callable
from functools import partial

from blr_gui.analysis.backtest import Backtest, HeldOut, backtest, require_one_series
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.forecast import cadence_of
from blr_gui.data.units import MONTH, YEAR
from blr_gui.figure.checks import of_backtest
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state.session import Session

SHARES = [(f"the last {share:.0%}", HeldOut(share)) for share in (0.1, 0.2, 0.3, 0.5)]
LENGTHS = {
    "24 hours": 1.0,
    "7 days": 7.0,
    "4 weeks": 28.0,
    "3 months": 3 * MONTH,
    "12 months": YEAR,
    "2 years": 2 * YEAR,
    "5 years": 5 * YEAR,
}


class Tab(Panel[Backtest]):
    live, of_all = False, "Choose a group"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.verdict = Label(wrap=True)
        self.held_out = Choice(
            "Held out",
            "How much of the end of the data to hide from the fit.",
            lambda _: self.refresh(),
            SHARES,
        )
        self.held_out.show_value(HeldOut())
        self.chart = Chart(
            session, "Back-test", "A forecast made without the shaded points, beside those points."
        )
        controls = column(row("Hide and forecast", self.held_out), self.verdict, None)
        self.arrange(row(holding(controls, 320), self.chart), self.chart, self.verdict)

    def job(self, fit: Fit) -> Callable[[], Backtest]:
        require_one_series(fit)
        posterior, chosen = fit.posterior, self.held_out.value
        step, width = cadence_of(posterior).step, posterior.domain(posterior.time).width
        options = SHARES + [
            (f"the last {name}", HeldOut(length=length))
            for name, length in LENGTHS.items()
            if posterior.x_axes[posterior.time].dates and 1.5 * step < length < 0.6 * width
        ]
        self.held_out.offer(options)
        self.held_out.show_value(chosen if chosen in dict(options).values() else HeldOut())
        return partial(backtest, fit, self.held_out.value)

    def present(self, fit: Fit, test: Backtest) -> None:
        self.verdict.setText(test.verdict(fit.project.display.level))
        self.chart.draw(partial(of_backtest, fit, test))
