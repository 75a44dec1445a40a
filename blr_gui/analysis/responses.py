"""The kinds of thing that a project's y may be."""

import math
from functools import partial

import numpy as np

from blr_gui.analysis.gathering import Data
from blr_gui.core.errors import InputError
from blr_gui.inference.rows import Points
from blr_gui.model.response import RESPONSES, Binary, Count, Discrete, Number, Positive, Proportion, Response
from blr_gui.project import Project

FEWEST_TO_SCALE = 5
LARGEST_COUNT = 50  # on average; larger whole numbers are served as well by their square root
NEARLY_ALL = 0.9  # values from 0 that come this near to 1, and no further, are bounded there too
RULES = {
    "positive": "must be 0 or more",
    "proportion": "must be from 0 to 1, or to 100 as percentages",
    "count": "must be whole numbers from 0",
    "binary": "must be 0 or 1",
}


def possible_responses(project: Project, data: Data, scaled: bool, plain: bool) -> tuple[Response, ...]:
    """One, unless the scale is left to the evidence. If `plain`, even 0 and 1 are just numbers."""
    settings, sample, variables = project.settings, data.sample, project.variables
    percent = Proportion(100.0 if sample.y_high > 1 else 1.0)
    # An automatic rate goes on straight past the largest count; a given basis keeps the textbook's exp.
    top = max(sample.y_high, 0) or 1.0
    positive, count = (
        (Positive(), Count())
        if all(settings.bases)
        else (Positive(math.sqrt(2 * top)), Count(0.0, math.log(top)))
    )
    if settings.earlier:
        asked = settings.earlier.model.response
        if settings.response not in ("auto", asked.name):
            raise InputError(f"The prior took y as “{asked.title.lower()}”, and so must this fit.")
    elif settings.response == "positive" and variables.log_y:
        asked = Number()  # a log scale sees to that
    elif settings.response != "auto":
        asked = {"positive": positive, "proportion": percent, "count": count}.get(
            settings.response
        ) or RESPONSES[settings.response]()
    elif data.y_axis.levels:
        asked = Binary()
    else:
        as_given = variables.log_y or variables.y_error is not None
        if not (plain or as_given) and sample.y_sd and admits(data, Binary()):
            return (Binary(),)
        if scaled and not as_given and sample.count >= FEWEST_TO_SCALE and sample.y_sd:
            one_sided = not NEARLY_ALL <= sample.y_high <= 1
            kinds = Number(), *[positive] * one_sided, percent, *[count] * (sample.y_mean <= LARGEST_COUNT)
            return tuple(each for each in kinds if admits(data, each))
        kept = project.kept and project.kept.response
        return (kept,) if kept and admits(data, kept) else (Number(),)
    if not variables.log_y and not admits(data, asked):
        y, by = sample.whole.y, " by the prior" * bool(settings.earlier)
        raise InputError(
            f"y is taken as “{asked.title.lower()}”{by}, so the values of "
            f"“{data.y_axis.name}” {RULES[asked.name]}, but one is {y[~asked.admits(y)][0]:g}."
        )
    return (asked,)


def admits(data: Data, response: Response) -> bool:
    def check(batch: Points) -> bool:
        return bool(response.admits(batch.y[:8]).all() and response.admits(batch.y).all())

    sample = data.sample
    if not response.admits(np.array([sample.y_low, sample.y_high])).all():
        return False
    return not isinstance(response, Discrete) or all(
        batch.memory("admits", response.name, partial(check, batch)) for batch in sample.batches
    )
