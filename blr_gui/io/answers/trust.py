"""How well a fit predicts, and what to be wary of, in words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from blr_gui.analysis.accuracy import Accuracy, accuracy_of
from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.gravity import Gravity
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import numeral
from blr_gui.core.wording import counted

UNLIKELY = 0.01  # the chance of so low a coverage, were the band right
WEAK = 0.05  # of R²
BEATEN = 1.25  # a forecast's error over that of repeating the past; one short stretch is often unlucky
SLACK = 0.03  # of coverage, which is not worth a word however many rows show it

MANNERS = {
    "each": "Predicting each row from the others",
    "folds": "Predicting each fifth of the rows from the rest",
    "runs": "Predicting runs of neighbouring rows from the others",
    "end": "Forecasting the last {rows} without seeing them",
}


class Caution(NamedTuple):
    text: str
    gravity: Gravity = Gravity.CAUTION


class Trust(NamedTuple):
    accuracy: Accuracy | None
    words: str
    cautions: list[Caution]  # the gravest first


def first_cautions(fit: Fit) -> list[Caution]:
    """Those that need no check."""
    return [*(Caution(each.text, each.gravity) for each in fit.notices if each.gravity), *_of_kind(fit)]


def trust_in(fit: Fit) -> Trust:
    cautions = first_cautions(fit)
    try:
        accuracy = accuracy_of(fit)
    except InputError as error:
        return Trust(None, str(error), cautions)
    cautions += _of_accuracy(fit, accuracy)
    return Trust(accuracy, _in_words(fit, accuracy), sorted(cautions, key=lambda each: -each.gravity))


def error_in_words(fit: Fit, error: float) -> str:
    """On a log scale of y, it is a share of y."""
    return f"{numeral(100 * error, 2)}%" if fit.posterior.y_axis.log else numeral(float(f"{error:.3g}"), 3)


def _in_words(fit: Fit, accuracy: Accuracy) -> str:
    manner = MANNERS[accuracy.manner].format(rows=counted(len(accuracy.errors), "row"))
    manner += ", outliers apart" * bool(len(fit.outliers))
    r2 = "undefined" if np.isnan(accuracy.r2) else _r2_in_words(accuracy.r2)
    r2 += " within the groups" * bool(fit.grouping)
    if fit.posterior.centre_name == "probability":
        right, usual = np.mean(np.abs(accuracy.errors) < 0.5), abs(accuracy.rows.y.mean() - 0.5) + 0.5
        guess = f"always giving the commoner answer gets {usual:.0%}"
        return f"{manner}, it gets {right:.0%} of them right, where {guess}. R² is {r2}."
    level, error = fit.project.display.level, error_in_words(fit, accuracy.error)
    band = (
        f"The {level_name(level)} band holds {accuracy.coverage:.0%} of them, where {level:.0%} is expected."
    )
    if accuracy.naive:
        beside = f"Repeating {accuracy.naive[0]} gives {error_in_words(fit, accuracy.naive[1])}."
    else:
        median = float(np.median(np.abs(accuracy.errors)))
        beside = f"Half of the errors are below {error_in_words(fit, median)}."
    return f"{manner}, R² is {r2} and the typical error is {error}. {beside} {band}"


def _r2_in_words(r2: float) -> str:
    """Near 1, with the digits that tell it from 1. How far it is below 0 says nothing more."""
    if r2 < 0:
        return "below 0"
    decimals = int(np.clip(1 - np.floor(np.log10(max(1 - r2, 1e-9))), 2, 5)) if r2 > 0.99 else 2
    return f"{r2:.{decimals}f}"


def _of_accuracy(fit: Fit, accuracy: Accuracy) -> Iterator[Caution]:
    """The errors of one forecast go together, so a band that misses several of them says little."""
    level, covered = fit.project.display.level, int(accuracy.rows.covered.sum())
    chance = special.bdtr(covered, len(accuracy.errors), level)
    if accuracy.coverage < level - SLACK and chance < UNLIKELY:
        gravity = Gravity.GRAVE if accuracy.manner in ("each", "folds") else Gravity.CAUTION
        yield Caution(
            "The band missed too many of the hidden rows, so the intervals may be too narrow.", gravity
        )
    if accuracy.naive and accuracy.error > BEATEN * accuracy.naive[1]:
        yield Caution(f"On the hidden rows, repeating {accuracy.naive[0]} did much better than the forecast.")
    if accuracy.r2 < WEAK and not accuracy.naive:
        whose, how = "each group's" if fit.grouping else "the", "no" if accuracy.r2 <= 0 else "little"
        yield Caution(f"The model predicts {how} better than {whose} average does.")


def _of_kind(fit: Fit) -> Iterator[Caution]:
    posterior, axis = fit.posterior, fit.section().axis
    if len(posterior.x_axes) > 1:
        text = (
            "An effect is an association in these rows. Something that is not in the model may be its cause."
        )
        yield Caution(text, Gravity.NOTE)
    elif posterior.is_series:
        yield Caution("A forecast assumes that the series goes on behaving as it has.", Gravity.NOTE)
    elif posterior.count > 1 and not axis.levels:
        low, high = (axis.in_words(end, 4) for end in axis.untransform(fit.section().span))
        text = f"The data cover {axis.name} from {low} to {high}. Beyond that, the model's form decides."
        yield Caution(text, Gravity.NOTE)
