"""The answers that stand on the plot for as long as their questions do."""

from contextlib import suppress
from dataclasses import replace

from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.io.answers.forecasts import Forecasts
from blr_gui.io.answers.predictions import MOST_PINS, asked_of, predictions
from blr_gui.io.answers.readings import readings
from blr_gui.posterior.pin import Pin


def standing_pins(fit: Fit) -> list[Pin]:
    """A question that can't be answered leaves no mark; its panel says why."""
    questions, pins = fit.project.questions, list[Pin]()
    with suppress(InputError):
        if 0 < len(questions.predict.strip().splitlines()) <= MOST_PINS:
            pins += predictions(fit, asked_of(fit)).pins
    with suppress(InputError):
        if first := questions.readings.strip("\n").splitlines()[:MOST_PINS]:
            few = replace(fit, project=fit.project.with_questions(readings="\n".join(first)))
            pins += readings(few).pins[:MOST_PINS]
    with suppress(InputError):
        if questions.drivers and fit.project.horizon is not None and not fit.grouping:
            pins += Forecasts.of(fit).steps().pins
    return pins
