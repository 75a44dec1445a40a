"""The forecast that a project asks for, of its one series or of each group, by steps and by periods."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.forecast import Forecast
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.core.wording import listed
from blr_gui.io.answers.columns import Answer, Column, estimates, interval_titles
from blr_gui.io.answers.predictions import pins_of, predicted_columns
from blr_gui.io.questions.forecasting import shown_forecast
from blr_gui.posterior.predictive import stacked

TOTAL = "Where the sum of the new observations will fall."


class Forecasts(NamedTuple):
    each: Sequence[Forecast]
    labels: Sequence[str] = ()  # of their groups
    label_name: str = ""
    refusals: Sequence[str] = ()  # about the groups that have none

    @classmethod
    def of(cls, fit: Fit) -> "Forecasts":
        """It is refused only if no group can answer."""
        found, refusals, groups = {}, {}, (fit.whole or fit).posterior.groups
        for part in tracked(fit.parts):
            try:
                found[part.label or ""] = shown_forecast(part)
            except InputError as error:
                refusals[part.label] = error
        if not found:
            raise next(iter(refusals.values()))
        if not groups:
            return cls(list(found.values()))
        lacking = [
            f"There is none for {listed(list(refusals))}. {error}" for error in list(refusals.values())[:1]
        ]
        return cls(list(found.values()), list(found), groups.axis.name, lacking)

    @property
    def end(self) -> float:
        return max(float(each.x[-1]) for each in self.each)

    @property
    def periods(self) -> list[str]:
        return [period for period in self.each[0].periods if all(period in e.periods for e in self.each)]

    @property
    def doubts(self) -> list[str]:
        return [*filter(None, dict.fromkeys(each.doubt for each in self.each)), *self.refusals]

    @property
    def remarks(self) -> list[str]:
        return self.doubts if self.each[1:] else [self.each[0].in_words(), *self.doubts]

    def steps(self) -> Answer:
        first, rows = self.each[0], np.vstack([each.rows for each in self.each])
        posterior, predicted = first.posterior, stacked([each.predicted for each in self.each])
        inputs = [Column.of_inputs(*each) for each in zip(posterior.x_axes, rows.T, strict=True)]
        columns = [
            *self._groups([len(each.x) for each in self.each]),
            inputs.pop(posterior.time),
            *inputs,
            *predicted_columns(posterior, predicted, first.level, "Forecast"),
        ]
        off_the_curve = inputs and not self.each[1:]  # which lacks the drivers' future
        return Answer(columns, self.remarks, pins_of(first.x, predicted) if off_the_curve else [])

    def totals(self, period: str) -> Answer:
        every = [each.totals(period) for each in tracked(self.each)]
        found = stacked([each.columns for each in every])
        titles = interval_titles("Total", self.each[0].level)
        columns = [
            *self._groups([len(each.names) for each in every]),
            Column.of_text(period.capitalize(), [name for each in every for name in each.names]),
            *[Column.of_figures("Already observed", found["observed"], 4)] * bool(found["observed"].any()),
            *estimates(titles, [found[key] for key in ("mean", "lower", "upper")], help=TOTAL),
        ]
        return Answer(columns, self.remarks)

    def _groups(self, counts: list[int]) -> list[Column]:
        if not self.labels:
            return []
        column = Column.of_text(self.label_name, self.labels)
        return [column._replace(values=np.repeat(column.values, counts))]
