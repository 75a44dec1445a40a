"""What is exported: a model, and as much as is known of its data and of how it is being looked at."""

import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.project import Display, Picture, Questions, Range, View

if TYPE_CHECKING:  # the window imports this before scipy is needed
    from blr_gui.analysis.fit import Fit
    from blr_gui.io.answers.columns import Answer
    from blr_gui.io.answers.forecasts import Forecasts
    from blr_gui.io.answers.group_table import GroupTable
    from blr_gui.io.answers.predictions import Imported
    from blr_gui.io.questions.scoring import Asked
    from blr_gui.posterior.pin import Pin
    from blr_gui.posterior.posterior import Posterior
    from blr_gui.posterior.section import Section

FEWEST_POINTS, MOST_POINTS = 201, 5001


@dataclass(frozen=True)
class Subject:
    posterior: "Posterior"
    fit: "Fit | None" = None
    view: View | None = None
    notices: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # files that the data may have come from, where the project doesn't know
    imported: "Imported | None" = None  # a table to predict for
    pins: tuple["Pin", ...] = ()  # those that the open panel has put on the plot
    look: Picture | None = None  # in place of the project's
    most_rows: int = sys.maxsize  # of a sheet or of the scored table; a preview needs only the first

    @property
    def focus(self) -> "Subject":
        """That of the group which the display singles out, if it does."""
        if not self.fit or self.fit.singled is None:
            return self
        return replace(self, posterior=self.fit.focus.posterior, fit=self.fit.focus)

    @property
    def group_table(self) -> "GroupTable":
        from blr_gui.io.answers.group_table import GroupTable

        return GroupTable.of(self.fit) if self.fit else GroupTable(self.section, self.display, Questions())

    @property
    def files(self) -> tuple[str, ...]:
        """Those that an export may not replace."""
        imported = [str(self.imported.path)] if self.imported else []
        return (*self.sources, *imported, *(self.fit.project.source.files if self.fit else ()))

    @property
    def all_notices(self) -> tuple[str, ...]:
        """Those given, or else the fit's own."""
        return self.notices or tuple(notice.text for notice in (self.fit.notices if self.fit else ()))

    @property
    def display(self) -> Display:
        return self.fit.project.display if self.fit else Display()

    @property
    def questions(self) -> Questions:
        return self.fit.project.questions if self.fit else Questions()

    @property
    def picture(self) -> Picture:
        return self.look or (self.fit.project.picture if self.fit else Picture())

    @property
    def level(self) -> float:
        return self.display.level

    @property
    def section(self) -> "Section":
        from blr_gui.posterior.section import Section

        return self.fit.section(self.posterior) if self.fit else Section(self.posterior)

    @property
    def x_range(self) -> Range:
        """Along the shown predictor, in the user's units: the view's, or the data's up to the horizon."""
        section, posterior = self.section, self.posterior
        if self.view and (not section.axis.log or not section.axis.unplaced(np.array(self.view.x)).any()):
            return self.view.x
        low, high = posterior.extent.low[section.column], posterior.extent.high[section.column]
        if not high > low:
            low, high = posterior.domain(section.column).low, posterior.domain(section.column).high
        low, high = section.axis.untransform(np.array([low, high])).tolist()
        horizon = low if self.display.horizon is None else self.display.horizon
        return min(low, horizon), max(high, horizon)

    @cached_property
    def asked(self) -> "Asked | None":
        """The rows that the user wants predicted, if there are any and they can be read."""
        from blr_gui.io.answers.predictions import asked_of

        with suppress(InputError):
            if self.fit and len((asked := asked_of(self.fit, self.imported)).rows):
                return asked
        return None

    def predictions(self) -> "Answer | None":
        """This and the next three are none if nothing is asked. A bad question raises InputError."""
        from blr_gui.io.answers.predictions import asked_of, predictions

        if not (self.fit and (self.imported or self.questions.predict.strip())):
            return None
        return predictions(self.fit, self.asked or asked_of(self.fit, self.imported))

    def readings(self) -> "Answer | None":
        from blr_gui.io.answers.readings import readings

        return readings(self.fit) if self.fit and self.questions.readings.strip() else None

    def measures(self) -> "Answer | None":
        """Groups' are in their own table."""
        from blr_gui.io.answers.measures import measures

        asked = (self.questions.slope_at or self.display.limits) and not self.posterior.groups
        return measures(self.fit) if self.fit and asked else None

    def forecasts(self) -> "Forecasts | None":
        """A series has them unasked, if any drivers' future is known."""
        from blr_gui.io.answers.forecasts import Forecasts
        from blr_gui.io.questions.forecasting import forecast

        posterior, asked = self.posterior, self.fit is not None and self.fit.project.horizon is not None
        with suppress(*[] if asked else [InputError]):
            if self.fit and (asked or posterior.is_series):
                return Forecasts.of(self.fit)
            if posterior.design.level and not posterior.groups:
                return Forecasts([forecast(posterior, None, None, None)])
        return None

    def curve_rows(self, most: int = MOST_POINTS) -> Array:
        """(n, predictors) in the user's units: enough rows to draw the curve, or one for each category."""
        section = self.section
        axis = section.axis
        if axis.kind == "text":
            return section.user_rows(np.arange(float(len(axis.levels))))
        low, high = axis.transform(np.array(self.x_range))
        count = int(np.clip(2 * section.detail(low, high), FEWEST_POINTS, most))
        x = axis.untransform(section.refined(np.linspace(low, high, count)))
        x[[0, -1]] = self.x_range
        if axis.dates:  # whole days or seconds where those are fine enough, so that x is exact as written
            step = (high - low) / count
            ticks = 1 if step >= 1 else 86_400 if step >= 1 / 86_400 else 86_400_000
            x = np.round(x * ticks) / ticks
        return section.user_rows(x)
