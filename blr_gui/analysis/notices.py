"""What an analyst should know about a fit, in plain words."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from blr_gui.analysis.gathering import Data
from blr_gui.analysis.scoping import FEWEST_TO_LEARN
from blr_gui.core.gravity import Gravity
from blr_gui.core.wording import counted, listed
from blr_gui.data.axis import BLANK, ERROR_NAME
from blr_gui.inference.candidate import EXACT, fit_candidate, residual_sites, serial_correlation
from blr_gui.inference.working import Working, curve_at, working
from blr_gui.model.model import Model
from blr_gui.model.polynomials import ContinuedPolynomial
from blr_gui.model.response import Binary, Count, Discrete
from blr_gui.posterior.groups import Groups
from blr_gui.posterior.parameters import unpinned_by_group
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.words import changes_in_words
from blr_gui.project import SWITCHES, Project
from blr_gui.search.periods import spacing

MOST_STEPS = 3  # that a notice names: the latest
SURPRISING = 15.0  # nats, beyond what the least likely of the points should have

GRAVITIES = {  # the others are notes
    Gravity.GRAVE: {"unpinned", "exact", "separated", "overdispersed", "constant_x", "wild_counts"},
    Gravity.CAUTION: {
        *("structure", "new_level", "outliers", "collinear", "left_out", "unused_errors"),
        *("other_columns", "upgraded", "more_weights", "first_rows", "x_range", "before_and_after"),
    },
}


class Remedy(NamedTuple):
    label: str
    apply: Callable[[Project], Project]


class Notice(NamedTuple):
    name: str
    text: str
    remedy: Remedy | None = None

    @property
    def gravity(self) -> Gravity:
        return next((gravity for gravity, names in GRAVITIES.items() if self.name in names), Gravity.NOTE)


def find_notices(project: Project, data: Data, posterior: Posterior) -> Iterator[Notice]:
    yield from _about_rows(project, data, posterior)
    if (earlier := project.settings.earlier) and earlier.title.casefold() != posterior.title.casefold():
        yield Notice(
            "other_columns", f"The prior is a fit of {earlier.title}, taken here for {posterior.title}."
        )
    equation = posterior.design.equation
    fewest = max(len(equation.free) + 1, 2) if equation and not posterior.groups else FEWEST_TO_LEARN
    if equation and posterior.count >= (fewest if project.source.drawn else 1):
        yield from _about_parameters(posterior)
    if posterior.count < fewest:
        yield from _about_first_points(project, posterior, fewest)
    elif posterior.groups:
        if assumes_noise(project, posterior):
            yield Notice(
                "few_points", "No group has points enough to show the noise, so the bands assume it."
            )
        yield from _about_groups(posterior.groups)
        yield from _about_before_and_after(project, posterior.groups, posterior.time)
        yield from _about_outliers(posterior)
    elif project.settings.first_rows is None:
        yield from _about_fit(project, data, posterior)
        yield from _about_outliers(posterior)
        yield from _about_series(project, data, posterior)
        yield from _about_upgrade(project, posterior)
        yield from _about_predictors(posterior)
        yield from _about_unused_errors(project)


def assumes_noise(project: Project, posterior: Posterior) -> bool:
    """Whether the points were too few to show it, and nothing else gave it."""
    given = project.settings.beta is not None or project.known_errors or project.settings.earlier
    first = posterior.groups[0] if posterior.groups else posterior
    return not (given or isinstance(first.model.response, Discrete)) and math.isinf(first.weights.dof)


def _about_parameters(posterior: Posterior) -> Iterator[Notice]:
    groups, loose = posterior.groups, unpinned_by_group(posterior)
    if names := list(dict.fromkeys(name for each in loose.values() for name in each)):
        where = f" in {listed([f'“{groups.name(code)}”' for code in loose])}" if groups else ""
        cure = f"Add points over more of the curve, or fix or {'share' if groups else 'bound'} a parameter."
        yield Notice("unpinned", f"The data can't pin down {listed(names)}{where}. {cure}")


def _about_groups(groups: Groups) -> Iterator[Notice]:
    odd = groups.apart ^ {*range(len(groups))} if groups.mostly_apart else groups.apart
    names, one = listed([f"“{groups.name(code)}”" for code in sorted(odd)]), len(odd) == 1
    if odd and groups.mostly_apart:
        yield Notice("borrowing", f"{names} still borrow{'s' * one} strength from the other groups.")
    elif odd:
        text = f"The shared curves miss {names}, so {'it is' if one else 'they are'} fitted apart."
        yield Notice("odd_groups", text, Remedy("Borrow anyway", lambda p: p.with_settings(apart=False)))


def _about_before_and_after(project: Project, groups: Groups, time: int) -> Iterator[Notice]:
    if (column := project.variables.group) is None or len(groups) != 2 or project.settings.equation:
        return
    (_, first_ends), (second_starts, _) = sorted(
        (own.extent.low[time], own.extent.high[time]) for own in groups
    )
    if first_ends < second_starts and not groups[0].x_axes[time].levels:
        text = "One group ends before the other begins, so their curves can't be compared. "
        text += f"As a predictor, “{groups.axis.name}” would measure the change."
        remedy = Remedy(
            "Make it a predictor", lambda p: p.with_columns((*p.variables.x, column), p.variables.y)
        )
        yield Notice("before_and_after", text, remedy)


def _about_outliers(posterior: Posterior) -> Iterator[Notice]:
    if count := posterior.set_aside:
        text = "1 outlier is" if count == 1 else f"{count:,} outliers are"
        remedy = Remedy(
            "Fit it anyway" if count == 1 else "Fit them anyway",
            lambda project: project.with_settings(robust=False),
        )
        yield Notice(
            "outliers",
            f"{text} set aside: still in the data, but not fitted, and not within the bands.",
            remedy,
        )


def _about_series(project: Project, data: Data, posterior: Posterior) -> Iterator[Notice]:
    time, sample, model = posterior.time, data.sample, posterior.model
    axis, places = posterior.x_axes[time], model.noise.outliers.places
    if data.blanks[time] or not (
        axis.dates or model.design.level or (sample.small and spacing(sample.along(time)).regular)
    ):
        return
    if steps := changes_in_words(posterior, project.display.level, placed=False):
        yield Notice("steps", " ".join(steps[-MOST_STEPS:]))
    if len(places) and working(sample, model).sample.x_high[time] < (last := sample.x_high[time]):
        where = axis.format(axis.untransform(np.array(last)).item())
        text = f"The last point, at {where}, is set aside. It may be incomplete, or the start of a new level."
        yield Notice("new_level", f"{text} The forecast assumes that the series goes on as before.")


def _about_upgrade(project: Project, posterior: Posterior) -> Iterator[Notice]:
    model = posterior.model
    changes = {
        f"takes y as “{model.response.title.lower()}”": model.response.name != "number",
        "stretches x": model.departures["warp"],
        "has a step or a peak": model.departures["features"],
        "lets the series wander in new ways": model.design.level and not project.settings.bases[project.time],
        "lets predictors interact": model.design.pairs,
        "fits rows with blank cells": posterior.has_blanks,
        "sets outliers aside": model.noise.outliers,
        "allows for correlated errors": model.noise.correlation,
        "goes on straight beyond the data": any(type(b) is ContinuedPolynomial for b in model.design.bases),
    }
    if project.older and (made := [text for text, made in changes.items() if made]):
        text = f"This project is from version 1.0, and its fit has changed: it now {'; '.join(made)}."
        yield Notice("upgraded", text, Remedy("Assume as 1.0 did", _as_version_1))


def _as_version_1(project: Project) -> Project:
    plain = project.with_settings(response="number").assuming(**dict.fromkeys(SWITCHES, False))
    return replace(plain, older=False)


def _about_unused_errors(project: Project) -> Iterator[Notice]:
    """A column just after y, named like an error and positive, probably holds y's."""
    table, variables = project.table, project.variables
    column = variables.y + 1
    if variables.y_error is not None or column in variables.x or column == len(table.columns):
        return
    axis = table.columns[column]
    if axis.kind == "number" and ERROR_NAME.search(axis.name) and (table.blocks[0].values[column] > 0).all():
        remedy = Remedy("Use as errors", lambda project: project.with_errors(column))
        yield Notice("unused_errors", f"“{axis.name}” looks like the errors of y, and is not used.", remedy)


def _about_rows(project: Project, data: Data, posterior: Posterior) -> Iterator[Notice]:
    if data.incomplete:
        yield Notice(
            "left_out", f"{counted(data.incomplete, 'row')} left out for a missing or infinite value."
        )
    axes = zip(posterior.x_axes, data.blanks, strict=True)
    if names := [f"“{axis.name}”" for axis, blanks in axes if blanks or BLANK in axis.levels]:
        yield Notice("blanks", f"Rows with a blank in {listed(names)} are fitted, with a level of their own.")
    if posterior.count < data.sample.count:
        remedy = Remedy("Fit all", lambda project: project.with_settings(first_rows=None))
        yield Notice(
            "first_rows", f"Fitted to the first {posterior.count:,} of {data.sample.count:,} points.", remedy
        )
    if limits := project.variables.x_range:
        low, high = (posterior.x_axes[0].format(limit) for limit in limits)
        remedy = Remedy("Fit all x", lambda project: project.with_variables(x_range=None))
        yield Notice("x_range", f"Only “{posterior.x_axes[0].name}” from {low} to {high} is fitted.", remedy)


def _about_first_points(project: Project, posterior: Posterior, fewest: int) -> Iterator[Notice]:
    if not posterior.count:
        yield Notice("no_points", "There are no points, so this is the prior.")
    elif project.settings.beta is None and not project.known_errors and math.isinf(posterior.weights.dof):
        noise = "the earlier fit's" if project.settings.earlier else "an assumed"
        text = f"With fewer than {fewest} points the noise can't be estimated"
        yield Notice("few_points", f"{text}, so the band rests on {noise} noise.")


def _about_fit(project: Project, data: Data, posterior: Posterior) -> Iterator[Notice]:
    model, weights, settings = posterior.model, posterior.weights, project.settings
    if isinstance(model.response, Discrete):
        yield from _about_discrete(data, posterior, model.response)
        return
    problem = working(data.sample, model)
    sample = problem.sample
    constant = [
        axis.name
        for axis, low, high in zip(posterior.x_axes, sample.x_low, sample.x_high, strict=True)
        if low == high and not settings.earlier
    ]
    for name in constant:
        subject = "x" if name == "x" else f"x (“{name}”)"
        yield Notice("constant_x", f"{subject} doesn't vary, so the data say nothing about a slope along it.")
    if not sample.y_sd or weights.noise <= EXACT * sample.y_sd:
        if math.isfinite(weights.dof) and not settings.earlier:
            cause = "The curve passes through every point" if sample.y_sd else "Every y is the same"
            yield Notice(
                "exact", f"{cause}, so the noise can't be estimated and the band has next to no width."
            )
        return
    if posterior.design.size > posterior.count and all(settings.bases) and not settings.equation:
        text = f"There are more weights ({posterior.design.size}) than points ({posterior.count})"
        yield Notice("more_weights", f"{text}; the prior settles the rest.")
    if project.known_errors and (excess := _excess_scatter(problem, model)):
        text = f"The scatter is {excess:.3g} times what the errors claim, so the band is too narrow."
        remedy = Remedy(
            "Treat errors as relative", lambda project: project.with_settings(relative_errors=True)
        )
        yield Notice("overdispersed", text, remedy)
    if sample.predictors == 1 and not constant and posterior.x_axes[0].kind != "text":
        correlation, significance = serial_correlation(residual_sites(sample, model, weights))
        given = settings.bases[0] or settings.alpha is not None or settings.beta is not None
        if significance > 3 and correlation > 0.3 and (given or not model.noise.correlation):
            text = "Neighbouring residuals are alike: the curve misses some structure in the data."
            if model.noise.correlation:
                text = "Neighbouring residuals are alike. The bands allow for it, but a freer curve may fit."
            yield Notice("structure", text, Remedy("Fit automatically", _automatic) if given else None)


def _about_discrete(data: Data, posterior: Posterior, response: Discrete) -> Iterator[Notice]:
    sample = data.sample
    curves = zip(sample.batches, curve_at(sample, posterior.model, posterior.weights.mean), strict=True)
    surprise = -np.concatenate([response.log_probability(batch.y, f) for batch, f in curves])
    if not sample.y_sd:
        yield Notice("exact", "Every y is the same, so the curve rests on the prior.")
    elif isinstance(response, Binary) and surprise.max() < math.log(2):
        text = "The curve parts the two answers completely, so the data can't say how steep it is"
        yield Notice("separated", f"{text}, and its band is far too wide.")
    elif isinstance(response, Count) and (
        wild := int(np.sum(surprise > math.log(sample.count) + SURPRISING))
    ):
        text = f"The fit is pulled by {counted(wild, 'count')} far from the curve."
        yield Notice(
            "wild_counts", f"{text} Exclude such rows, or take y as never negative to have them set aside."
        )


def _automatic(project: Project) -> Project:
    return project.with_bases(0, ()).with_settings(alpha=None, beta=None)


def _excess_scatter(problem: Working, model: Model) -> float | None:
    """The noise learnt from the scatter over the noise claimed, if that is large and no accident."""
    sample = problem.sample
    learnt = sample.remember("scatter", model, lambda: fit_candidate(problem, model).weights)
    excess, freedom = learnt.noise / sample.typical_error, max(sample.count - learnt.effective_size, 1)
    return excess if excess > 1.5 and special.chdtrc(freedom, freedom * excess**2) < 1e-3 else None


def _about_predictors(posterior: Posterior) -> Iterator[Notice]:
    varying, correlation = posterior.predictor_correlation()
    if len(varying) > 1:
        inflation = np.linalg.inv(correlation + 1e-10 * np.eye(len(varying))).diagonal()
        if names := [f"“{posterior.x_axes[column].name}”" for column in varying[inflation > 10]]:
            text = f"The other predictors nearly determine {listed(names)}."
            yield Notice("collinear", f"{text} Predictions hold, but their separate effects are uncertain.")
