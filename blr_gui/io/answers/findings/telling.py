"""The phrases that findings share."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.wording import joined
from blr_gui.io.answers.group_table import Measure
from blr_gui.posterior.pin import Pin
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.section import Section
from blr_gui.posterior.words import estimate_in_words

MOST_NAMED = 3  # predictors, changes or groups that get a clause of their own
ROUNDING = 1e-12  # of the noise
# For a rise, a fall, and an interval that holds zero.
MOVES = "rises by", "falls by", "shows no clear change"
DIFFERS = "is higher by", "is lower by", "is not clearly different"


@dataclass(frozen=True)
class Teller:
    section: Section
    level: float
    fit: Fit | None
    pins: list[Pin] = field(default_factory=list)  # it adds one for each place that it tells of

    @property
    def posterior(self) -> Posterior:
        return self.section.posterior

    @property
    def y(self) -> str:
        axis = self.posterior.y_axis
        if self.posterior.centre_name != "probability":
            return axis.name
        return f"the probability that {axis.name} is {axis.levels[-1] if axis.levels else 1}"

    def along(self, column: int) -> "Teller":
        """Only the predictor that is shown has its places marked."""
        if column == self.section.column:
            return self
        return Teller(replace(self.section, column=column), self.level, self.fit)

    def of_group(self, own: Posterior) -> "Teller":
        return Teller(replace(self.section, posterior=own), self.level, None)

    def moves(self, change: Iterable[float], verbs: tuple[str, str, str] = MOVES) -> str:
        """A change that is only the arithmetic's rounding is none."""
        estimate, lower, upper = change
        if verbs is MOVES and max(-lower, upper) <= ROUNDING * self.posterior.weights.noise:
            return "doesn't change"
        if not is_clear(change):
            return f"{verbs[2]}: {estimate_in_words(estimate, lower, upper, sign='+')}"
        if estimate < 0:
            return f"{verbs[1]} {estimate_in_words(-estimate, -upper, -lower)}"
        return f"{verbs[0]} {estimate_in_words(estimate, lower, upper)}"


def is_clear(change: Iterable[float]) -> bool:
    _, lower, upper = change
    return lower > 0 or upper < 0


def across(measure: Measure, names: list[str]) -> str:
    """Each group's value or, of many, the least and the greatest. Some group must have one."""
    own = [f"{value} for {name}" for value, name in zip(measure.in_words(), names, strict=True)]
    known = np.flatnonzero(~np.isnan(measure.values[0]))
    if len(known) <= MOST_NAMED:
        return f"is {joined([own[code] for code in known])}"
    return f"runs from {own[np.nanargmin(measure.values[0])]} to {own[np.nanargmax(measure.values[0])]}"
