"""From a project's settings to the structure of its model: the terms, their shares, the noise's shape."""

import math
from dataclasses import replace

from blr_gui.analysis.gathering import Data
from blr_gui.core.errors import InputError
from blr_gui.inference.candidate import Model, fit_candidate, with_varying_noise
from blr_gui.model.bases import Bumps, Category, Fourier, Polynomial
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Design
from blr_gui.project import GivenPrior, Project
from blr_gui.search.periods import find_periods, spacing
from blr_gui.search.search import Search, choose_for_several

FEWEST_TO_LEARN = 3


def choose_model(project: Project, data: Data) -> Model:
    """It depends on neither α nor β, so their sliders reuse it."""
    settings = project.settings
    domains, varying = lay_out(project, data), _varying(project)
    key = (
        settings.bases,
        domains,
        varying,
        settings.intercept,
        settings.flat,
        settings.earlier,
        project.known_errors,
    )
    if isinstance(settings.prior, GivenPrior) and not all(settings.bases):
        raise InputError("A prior's mean and covariance belong to one basis: name it, in place of auto.")
    return data.sample.remember("structure", key, lambda: _choose(project, data, domains, varying))


def hold_model(project: Project, data: Data, before: Project, model: Model) -> Model:
    """During a drag the choices stand, so that the curve glides; only a basis that was edited changes."""
    noise = None if _varying(project) is False else model.noise
    if project.settings.bases == before.settings.bases:
        return replace(model, noise=noise)
    domains = tuple({term.column: term.domain for term in model.design.terms}.values())
    design = Design.of(_bases(project, data), domains, project.settings.intercept)
    same_terms = len(design.terms) == len(model.variances)
    return Model(design, model.variances if same_terms else Model.plain(design).variances, noise)


def lay_out(project: Project, data: Data) -> tuple[Domain, ...]:
    """Each predictor's domain. Dates are counted from the midnight before the first."""
    sample, settings, first = data.sample, project.settings, data.x_axes[0]
    ranges = list(zip(sample.x_low, sample.x_high, strict=True))
    given = settings.domain or (
        settings.frame.x if settings.frame and sample.count < FEWEST_TO_LEARN else None
    )
    if given and not (first.log and given[0] <= 0):
        ranges[0] = (math.log(given[0]), math.log(given[1])) if first.log else given
    return tuple(
        Domain(-0.5, len(axis.levels) - 0.5)
        if axis.kind == "text"
        else Domain.around(low, high, float(math.floor(low)) if axis.dates else 0.0)
        for axis, (low, high) in zip(data.x_axes, ranges, strict=True)
    )


def detect_periods(data: Data) -> tuple[float, ...]:
    """The periods in the data, if there is one predictor."""
    sample, dates = data.sample, data.x_axes[0].dates
    if sample.predictors > 1 or sample.count < FEWEST_TO_LEARN:
        return ()
    return sample.remember("periods", dates, lambda: find_periods(sample, spacing(sample), dates))


def _choose(project: Project, data: Data, domains: tuple[Domain, ...], varying: bool | None) -> Model:
    settings, sample, bases = project.settings, data.sample, _bases(project, data)
    learnable = sample.count >= FEWEST_TO_LEARN and sample.x_low != sample.x_high
    if earlier := settings.earlier:
        design = earlier.design
        # The larger batch knows the shape of the noise better.
        if sample.count <= earlier.seen and varying in (None, earlier.noise_shape is not None):
            return replace(Model.plain(design), noise=earlier.noise_shape)
    elif all(bases):
        design = Design.of(bases, domains, settings.intercept)
    elif not learnable:
        simple = settings.flat or sample.predictors > 1 or sample.count >= FEWEST_TO_LEARN
        fallback = Polynomial(1) if simple else Bumps(6)
        design = Design.of([each or (fallback,) for each in bases], domains, settings.intercept)
    elif sample.predictors > 1:
        design = choose_for_several(sample, bases, domains, settings.intercept, settings.flat)
    else:
        search = Search(
            sample, domains[0], data.x_axes[0].dates, settings.intercept, varying, project.known_errors
        )
        return (search.best_unpenalised() if settings.flat else search.best()).model
    if not learnable or (varying is False and (len(design.terms) == 1 or settings.flat)):
        return Model.plain(design)
    candidate = fit_candidate(sample, design)
    return (candidate if varying is False else with_varying_noise(sample, candidate, bool(varying))).model


def _bases(project: Project, data: Data) -> list[tuple[Basis, ...]]:
    """As given, but with categories for text, and a period that was left out found from the data."""

    def complete(basis: Basis) -> Basis:
        if isinstance(basis, Category):
            raise InputError("Categories need a text column.")
        if isinstance(basis, Fourier) and basis.period is None and (periods := detect_periods(data)):
            return replace(basis, period=periods[0])
        return basis

    return [
        (Category(max(len(axis.levels), 1)),) if axis.kind == "text" else tuple(map(complete, bases))
        for axis, bases in zip(data.x_axes, project.settings.bases, strict=True)
    ]


def _varying(project: Project) -> bool | None:
    """Whether the noise varies along the first predictor; None leaves it to the evidence."""
    settings, variables = project.settings, project.variables
    if project.known_errors and (settings.beta is not None or settings.noise == "varying"):
        raise InputError("The column of errors fixes the noise, so β and varying noise can't be set as well.")
    if settings.noise != "auto":
        return settings.noise == "varying"
    settled = (
        settings.beta is not None or settings.flat or variables.y_error is not None or len(variables.x) > 1
    )
    return False if settled or project.table.columns[variables.x[0]].kind == "text" else None
