"""From a project's settings to what the search is told, and what is refused."""

import math
from dataclasses import replace

import numpy as np

from blr_gui.analysis.gathering import Data
from blr_gui.analysis.responses import possible_responses
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.model.bases import Fourier, Unwarped
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Term
from blr_gui.model.equation import Equation
from blr_gui.model.features import Shift
from blr_gui.model.response import Discrete, Response
from blr_gui.model.tabular import Blank, Category, Slope
from blr_gui.model.warp import Warp
from blr_gui.project import Project
from blr_gui.search.periods import find_periods, spacing
from blr_gui.search.priors import FEW_POINTS
from blr_gui.search.scope import Scope
from blr_gui.search.trials import LINE

FEWEST_TO_LEARN = 3


def scope_of(project: Project, data: Data) -> Scope:
    """The textbook's model, least squares and a drawing get no automatic choice but the basis."""
    settings, first, single = project.settings, data.x_axes[0], len(data.x_axes) == 1
    textbook = settings.flat or not settings.standardize or settings.beta is not None or project.source.drawn
    errors, curve = project.variables.y_error is not None, single and first.kind != "text"
    own_basis = curve and not settings.bases[0] and not settings.earlier
    time, driven = data.x_axes[project.time], _driven(project, data)
    free, changes = own_basis and not textbook, _placed(project, data)
    table = not single and not all(settings.bases) and not settings.earlier and not textbook
    in_full = (own_basis or driven or (table and not any(settings.bases))) and not textbook
    responses = possible_responses(project, data, scaled=in_full and not errors, plain=textbook)
    _refuse_unsupported(project, responses[0], curve, driven)
    if settings.equation:
        _refuse_with_equation(project, responses[0], curve)
    # After least squares or a given β, two batches must equal one.
    before = settings.earlier.weights if settings.earlier else None
    exact = textbook or (before is not None and math.inf in (before.prior_sd, before.dof))
    automatic = {
        "warp": table or (free and not first.dates and not changes),
        "features": in_full,
        "interact": table,
        "robust": not exact and not isinstance(responses[0], Discrete),
        "correlated": curve and not (exact or errors),
        "varying": not (textbook or errors),
    }
    # Once β or the size is taken over from an automatic fit, that fit's choices stay in play.
    kept = project.kept.departures if project.kept else {}
    choices = {
        name: asked if asked is not None else None if automatic[name] or kept.get(name) else False
        for name, asked in settings.assumptions.items()
    }
    inherited = settings.earlier.model if settings.earlier else None if free or changes else project.kept
    warps = inherited.warps if inherited and (settings.earlier or settings.warp is not False) else ()
    bases, domains = given_bases(project, data, warps), lay_out(project, data)
    return Scope(
        bases,
        domains,
        project.time,
        time.dates,
        driven,
        changes,
        _extras(project, data, domains),
        settings.intercept,
        settings.flat,
        not settings.standardize,
        project.known_errors,
        responses,
        warps,
        warped=not (warps or settings.earlier) and choices["warp"],
        features=(own_basis or (driven and data.sample.small)) and choices["features"],
        interact=choices["interact"],
        robust=choices["robust"],
        correlated=choices["correlated"],
        varying=choices["varying"],
    )


def _driven(project: Project, data: Data) -> bool:
    """Whether several predictors are a series and its drivers: a row for each step of an automatic time."""
    settings, sample = project.settings, data.sample
    if (
        sample.predictors == 1
        or sample.count < FEW_POINTS
        or settings.bases[project.time]
        or settings.earlier
        or data.blanks[project.time]
        or data.groups
    ):
        return False
    return not data.x_axes[project.time].levels and spacing(sample.along(project.time)).regular


def _extras(project: Project, data: Data, domains: tuple[Domain, ...]) -> tuple[Term, ...]:
    """A term for each predictor's blank cells, and for each interaction that was asked for."""

    def factor(place: int) -> Term:
        levels = data.x_axes[place].levels
        return Term(Category(len(levels)) if levels else Slope(), domains[place], place)

    pairs = (sorted(map(project.variables.x.index, pair)) for pair in project.settings.interactions)
    blanks = (Term(Blank(), domains[place], place) for place in np.flatnonzero(data.blanks).tolist())
    return (*blanks, *(factor(a).times(factor(b)) for a, b in pairs))


def _placed(project: Project, data: Data) -> tuple[Basis, ...]:
    """The user's changes, on the model's scale of x."""
    axis, time, sample = data.x_axes[project.time], project.time, data.sample
    changes = []
    for change in project.settings.changes:
        assert change.at is not None
        at = np.nan if axis.levels or (axis.log and change.at <= 0) else axis.transform(np.array(change.at))
        if not sample.x_low[time] < at < sample.x_high[time] + isinstance(change, Shift) * math.ulp(at):
            raise InputError(
                f"The {change.title.lower()} at {axis.format(change.at)} needs points on both sides."
            )
        changes.append(replace(change, at=float(at)))
    return tuple(changes)


def _refuse_unsupported(project: Project, response: Response, curve: bool, driven: bool) -> None:
    """Every combination that can't be fitted. Nothing that was asked for is dropped in silence."""
    settings, errors = project.settings, project.variables.y_error is not None
    beta, varying = settings.beta is not None, settings.noise == "varying"
    if project.known_errors and (beta or varying or settings.correlated):
        raise InputError(
            "The column of errors fixes the noise, so β and varying or correlated noise can't be set as well."
        )
    if settings.earlier and settings.earlier.design.equation:
        raise InputError("An equation's posterior can't be the prior. Give its parameters priors instead.")
    single = len(settings.bases) == 1
    if not curve and settings.correlated:
        raise InputError("Correlated noise needs one predictor, of numbers or dates.")
    if not curve and settings.warp and (single or all(settings.bases) or settings.flat):
        raise InputError("Stretching x needs one predictor of numbers or dates, or an automatic basis.")
    if settings.interact and (single or settings.flat or not settings.intercept):
        raise InputError(
            "Interactions are sought only among several predictors, with an intercept and α above 0."
        )
    if settings.earlier and (settings.interact or settings.interactions):
        raise InputError("The prior settles which predictors interact.")
    if (
        settings.features
        and not driven
        and (not curve or settings.bases[0] or settings.earlier or settings.warp)
    ):
        raise InputError(
            "Steps and peaks are sought only for an automatic curve or series, with x unstretched."
        )
    if settings.changes and (settings.warp or settings.prior):
        raise InputError("A change can't be placed where x is stretched, or a prior has settled the terms.")
    if settings.earlier and settings.warp not in (None, bool(settings.earlier.model.warps)):
        raise InputError("The prior settles whether x is stretched.")
    clashes = (
        {"log y": project.variables.log_y, "a column of errors": errors} if response.name != "number" else {}
    )
    if isinstance(response, Discrete):
        clashes |= {"β": beta, "varying noise": varying, "correlated noise": bool(settings.correlated)}
        clashes |= {"setting outliers aside": bool(settings.robust)}
    if clash := next((name for name, asked in clashes.items() if asked), None):
        raise InputError(f"y is taken as “{response.title.lower()}”, which can't go with {clash}.")


def _refuse_with_equation(project: Project, response: Response, curve: bool) -> None:
    settings = project.settings
    if not curve:
        raise InputError("An equation needs one predictor, of numbers or dates.")
    if isinstance(response, Discrete):
        raise InputError(
            f"y is taken as “{response.title.lower()}”, which can't go with an equation. "
            "Take y as any number to fit it all the same."
        )
    clashes = {
        "another term: write it into the formula": settings.bases[0][1:] or settings.changes,
        "a prior on weights: give its parameters priors instead": settings.prior,
        "stretching x": settings.warp,
        "the textbook's prior on raw weights": not (settings.standardize or settings.flat),
    }
    if clash := next((name for name, asked in clashes.items() if asked), None):
        raise InputError(f"An equation can't go with {clash}.")


def lay_out(project: Project, data: Data) -> tuple[Domain, ...]:
    """Each predictor's domain. Dates are counted from the midnight before the first."""
    sample, settings, first = data.sample, project.settings, data.x_axes[0]
    ranges = list(zip(sample.x_low, sample.x_high, strict=True))
    given = settings.domain or (
        settings.frame.x if settings.frame and sample.count < FEWEST_TO_LEARN else None
    )
    if given and not (first.log and given[0] <= 0):
        ranges[0] = (math.log(given[0]), math.log(given[1])) if first.log else given
    quantiles = data.extent.quantiles
    medians = [None] * len(ranges) if quantiles is None else quantiles[len(quantiles) // 2].tolist()
    return tuple(
        Domain(-0.5, len(axis.levels) - 0.5)
        if axis.kind == "text"
        else replace(Domain.around(low, high, float(math.floor(low)) if axis.dates else 0.0), median=median)
        for axis, (low, high), median in zip(data.x_axes, ranges, medians, strict=True)
    )


def detect_periods(data: Data) -> tuple[float, ...]:
    """The periods in the data, if there is one predictor."""
    sample, dates = data.sample, data.x_axes[0].dates
    if sample.predictors > 1 or sample.count < FEWEST_TO_LEARN:
        return ()
    return sample.remember("periods", dates, lambda: find_periods(sample, spacing(sample), dates))


def given_bases(project: Project, data: Data, warps: tuple[Warp, ...]) -> tuple[tuple[Basis, ...], ...]:
    """As given, but with categories for text, and a period that was left out found from the data."""

    def complete(basis: Basis, axis: Axis) -> Basis:
        if isinstance(basis, Category):
            raise InputError("Categories need a text column.")
        if isinstance(basis, Equation):
            return basis.on(axis, data.y_axis, lay_out(project, data)[0])
        if isinstance(basis, Blank):
            raise InputError("Blank cells get their own term, without being asked.")
        if basis.dated and not axis.dates:
            raise InputError(
                f"The {basis.name} basis follows the calendar, but “{axis.name}” holds no dates."
            )
        if (
            isinstance(basis, Fourier)
            and basis.period is None
            and not basis.dated
            and (periods := detect_periods(data))
        ):
            return replace(basis, period=periods[0])
        return LINE if isinstance(basis, Unwarped) and not (warps and project.settings.intercept) else basis

    return tuple(
        (Category(max(len(axis.levels), 1)),)
        if axis.kind == "text"
        else tuple(complete(basis, axis) for basis in bases)
        for axis, bases in zip(data.x_axes, project.settings.bases, strict=True)
    )
