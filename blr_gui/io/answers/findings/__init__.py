"""What a fit has found, in a few sentences with intervals."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.analysis.notices import assumes_noise
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.io.answers.columns import NUMBER
from blr_gui.io.answers.findings.curves import of_curve, of_seasons
from blr_gui.io.answers.findings.equations import of_equation
from blr_gui.io.answers.findings.groups import of_groups
from blr_gui.io.answers.findings.predictors import of_predictors
from blr_gui.io.answers.findings.telling import MOST_NAMED, Teller, across
from blr_gui.io.answers.forecasts import Forecasts
from blr_gui.io.answers.group_table import GroupTable, Measure
from blr_gui.posterior.pin import Pin
from blr_gui.posterior.section import Section
from blr_gui.posterior.words import changes_in_words
from blr_gui.project import Display, Questions


class Findings:
    def __init__(self, section: Section, display: Display, fit: Fit | None = None) -> None:
        self.display, self.fit, self.pins = display, fit, list[Pin]()
        self.sentences = list(self._sentences(Teller(section, display.level, fit, self.pins)))

    @classmethod
    def of(cls, fit: Fit) -> "Findings":
        return cls(fit.section(), fit.project.display, fit)

    @property
    def key(self) -> str:
        """To the brackets, if there are any."""
        name, share = level_name(self.display.level), f"{self.display.level:.0%}"
        bracketed = any(")" in each for each in self.sentences)
        return f"In brackets, {name}{f' ({share})' * name.endswith('σ')} intervals." * bracketed

    def _sentences(self, teller: Teller) -> Iterator[str]:
        posterior, fit = teller.posterior, self.fit
        if reason := _why_nothing(teller):
            yield reason
            return
        if posterior.groups:
            questions = fit.project.questions if fit else Questions()
            yield from of_groups(teller, GroupTable(teller.section, self.display, questions, fit))
        elif posterior.design.equation:
            yield from of_equation(teller)
        else:
            for placed in (True, False):
                yield from changes_in_words(posterior, teller.level, placed, False)[-MOST_NAMED:]
            yield from of_predictors(teller) if posterior.design.tabular else ()
            yield from of_curve(teller) if posterior.is_series or not posterior.design.tabular else ()
            yield from of_seasons(teller)
        if fit and posterior.count and (posterior.is_series or fit.project.horizon is not None):
            with suppress(InputError):  # the drivers' future is not known
                yield _of_forecast(teller, Forecasts.of(fit), fit.project.questions.period)


def _why_nothing(teller: Teller) -> str:
    """Where any interval would show only what was assumed."""
    posterior, fit = teller.posterior, teller.fit
    if not posterior.seen:
        return "There are no points yet, so the plot shows the prior: what the curve might be."
    if fit and assumes_noise(fit.project, posterior):
        return "There are too few points to tell the curve from the noise, so nothing is known for sure yet."
    if fit and (sample := fit.data.sample).count == posterior.seen > 1 and not sample.y_sd:
        y = posterior.y_axis.untransform(np.array(sample.y_low)).item()
        return f"In every row, {posterior.y_axis.name} is {posterior.y_axis.in_words(y, 10)}."
    return ""


def _of_forecast(teller: Teller, forecasts: Forecasts, period: str) -> str:
    """The last step or, if totals were asked for, the last of those."""
    first, totalled = forecasts.each[0], period in forecasts.periods
    places, values = [], []
    for each in forecasts.each:
        names, columns = each.totals(period) if totalled else ([each.end_in_words], each.predicted)
        places.append(names[-1])
        values.append([columns[key][-1] for key in ("mean", "lower", "upper")])
    alike = [k for k, place in enumerate(places) if place == max(places, key=places.count)]
    measure, groups = Measure("", "", NUMBER, np.array(values)[alike].T), teller.posterior.groups
    labels = [groups.name(groups.axis.levels.index(forecasts.labels[k])) for k in alike] if groups else []
    when = places[alike[0]] if first.axis.dates else f"{first.axis.name} {places[alike[0]]}"
    amount = across(measure, labels) if labels else f"is {measure.in_words()[0]}"
    return f"For {when}, the forecast {'total ' * totalled}of {teller.y} {amount}."
