"""The kinds of thing that a project's y may be."""

import math
from functools import partial

import numpy as np

from blr_gui.analysis.gathering import Data
from blr_gui.core.errors import InputError
from blr_gui.inference.rows import Points
from blr_gui.model.response import (
    RESPONSES,
    Binary,
    Count,
    Discrete,
    Fenced,
    Floored,
    Number,
    Positive,
    Proportion,
    Response,
)
from blr_gui.project import Project

FEWEST_TO_SCALE = 5
LARGEST_COUNT = 50  # on average; larger whole numbers are served as well by their square root
NEARLY_ALL = 0.9  # values from 0 that come this near to 1, and no further, are bounded there too
WILDEST_COUNT = 5  # times the largest in a pilot; past it there are outliers, which a count can't have
LEAST_PART = 0.25  # of the whole; further below it, a proportion is like any positive number
RULES = {
    "positive": "must be 0 or more",
    "proportion": "must be from 0 to 1, or to 100 as percentages",
    "count": "must be whole numbers from 0",
    "binary": "must be 0 or 1",
}


def possible_responses(project: Project, data: Data, scaled: bool, plain: bool) -> tuple[Response, ...]:
    """One, unless the scale is left to the evidence. If `plain`, even 0 and 1 are just numbers."""
    sample, variables = data.sample, project.variables
    if asked := _asked(project, data):
        if not variables.log_y and not admits(data, asked):
            y, by = sample.whole.y, " by the prior" * bool(project.settings.earlier)
            raise InputError(
                f"y is taken as “{asked.title.lower()}”{by}, so the values of "
                f"“{data.y_axis.name}” {RULES[asked.name]}, but one is {y[~asked.admits(y)][0]:g}."
            )
        return (asked,)
    open_to_evidence = sample.y_sd and not variables.log_y and variables.y_error is None
    if open_to_evidence and not plain and admits(data, Binary()):
        return (Binary(),)
    if open_to_evidence and scaled and sample.count >= FEWEST_TO_SCALE:
        y = sample.pilot.whole.y
        counted = sample.y_mean <= LARGEST_COUNT and sample.y_high <= WILDEST_COUNT * (y.max() + 1)
        if counted and np.median(y) == 0 and admits(data, count := _of_kind("count", project, data)):
            return (count,)  # a density could be as high as it liked on so many ties
        likely = {
            "number": True,
            "positive": not NEARLY_ALL <= sample.y_high <= 1,
            "proportion": sample.y_high > LEAST_PART * _of_kind("proportion", project, data).high,
            "count": counted,
        }
        kinds = (_of_kind(name, project, data) for name, is_likely in likely.items() if is_likely)
        return tuple(each for each in kinds if admits(data, each))
    kept = project.kept and project.kept.response
    if kept and admits(data, kept):
        return (kept,)
    if project.beta_is_scaled:
        raise InputError("β was set on a scale that can't take these values of y: tick Auto beside β.")
    return (Number(),)


def _asked(project: Project, data: Data) -> Response | None:
    settings = project.settings
    if settings.earlier:
        before = settings.earlier.model.response
        # Bounds that only stopped a plain fit give way to points beyond them.
        if isinstance(before, Floored) and (settings.response == "number" or not admits(data, before)):
            return Number()
        if settings.response not in ("auto", before.name):
            raise InputError(f"The prior took y as “{before.title.lower()}”, and so must this fit.")
        return before
    if settings.response == "positive" and project.variables.log_y:
        return Number()  # a log scale sees to that
    if settings.response != "auto":
        return _of_kind(settings.response, project, data)
    return Binary() if data.y_axis.levels else None


def _of_kind(name: str, project: Project, data: Data) -> Response:
    """Past the data an automatic curve's square or exp goes on straight. A given basis keeps its own."""
    top, automatic = max(data.sample.y_high, 0) or 1.0, not all(project.settings.bases)
    if project.settings.equation and name in ("positive", "proportion"):  # its parameters keep y's units
        return Floored() if name == "positive" else Fenced(100.0 if top > 1 else 1.0)
    if name == "proportion":
        return Proportion(100.0 if top > 1 else 1.0)
    if automatic and name == "positive":
        return Positive(math.sqrt(2 * top))
    return Count(ceiling=math.log(top)) if automatic and name == "count" else RESPONSES[name]()


def admits(data: Data, response: Response) -> bool:
    def check(batch: Points) -> bool:
        return bool(response.admits(batch.y[:8]).all() and response.admits(batch.y).all())

    sample = data.sample
    if not response.admits(np.array([sample.y_low, sample.y_high])).all():
        return False
    return not isinstance(response, Discrete) or all(
        batch.memory("admits", response.name, partial(check, batch)) for batch in sample.batches
    )
