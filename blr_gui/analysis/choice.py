"""From a project's settings to its model: what is given, what is refused, and what the search decides."""

import math
from dataclasses import replace

from blr_gui.analysis.gathering import Data
from blr_gui.analysis.responses import admits, possible_responses
from blr_gui.core.errors import InputError
from blr_gui.model.bases import Bumps, Category, Fourier, Unwarped
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.model.response import Discrete, Response
from blr_gui.model.warp import Warp
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import GivenPrior, Project
from blr_gui.search.periods import find_periods, spacing
from blr_gui.search.scope import Scope
from blr_gui.search.search import search
from blr_gui.search.trials import LINE

FEWEST_TO_LEARN = 3


def choose_model(project: Project, data: Data) -> Model:
    """It depends on neither α nor the value of β, so their sliders reuse it."""
    settings, scope = project.settings, scope_of(project, data)
    if isinstance(settings.prior, GivenPrior) and not all(settings.bases):
        raise InputError("A prior's mean and covariance belong to one basis: name it, in place of auto.")
    if project.chosen and project.chosen.serves(project) and admits(data, project.chosen.model.response):
        return project.chosen.model
    return data.sample.remember("model", (scope, settings.earlier), lambda: _choose(project, data, scope))


def hold_model(project: Project, data: Data, before: Project, model: Model) -> Model:
    """During a drag the choices stand, so that the curve glides; only a basis that was edited changes."""
    if project.settings.bases == before.settings.bases:
        return model
    domains = tuple({term.column: term.domain for term in model.design.terms}.values())
    return replace(
        model, design=Design.of(_bases(project, data, model.warps), domains, project.settings.intercept)
    )


def scope_of(project: Project, data: Data) -> Scope:
    """The textbook's model, least squares and a drawing get no automatic choice but the basis.

    Once α, β or the size is taken over from an automatic fit, that fit's choices stay in play.
    """
    settings, variables, first = project.settings, project.variables, data.x_axes[0]
    kept = project.kept
    textbook = settings.flat or not settings.standardize or project.source.drawn
    before = settings.earlier.weights if settings.earlier else None
    exact_update = before is not None and math.inf in (before.prior_sd, before.dof)
    fixed = textbook or settings.beta is not None
    curve = len(variables.x) == 1 and first.kind != "text"
    free = curve and not fixed and not settings.bases[0] and not settings.earlier
    errors = variables.y_error is not None

    def choice(asked: bool | None, automatic: bool, in_effect: object) -> bool | None:
        return asked if asked is not None else None if automatic or in_effect else False

    responses = possible_responses(project, data, scaled=free and not errors, plain=fixed)
    normal = not isinstance(responses[0], Discrete)
    inherited = (
        settings.earlier.model if settings.earlier else None if free or settings.warp is False else kept
    )
    warps = inherited.warps if inherited else ()
    scope = Scope(
        _bases(project, data, warps),
        lay_out(project, data),
        first.dates,
        settings.intercept,
        settings.flat,
        project.known_errors,
        responses,
        warps=warps,
        warped=False if warps or settings.earlier else choice(settings.warp, free and not first.dates, False),
        features=curve
        and not settings.bases[0]
        and not settings.earlier
        and choice(settings.features, free, kept and kept.design.breaks),
        robust=choice(
            settings.robust,
            len(variables.x) == 1 and not (fixed or exact_update) and normal,
            kept and kept.noise.outliers,
        ),
        correlated=choice(
            settings.correlated,
            curve and not (fixed or errors or exact_update),
            kept and kept.noise.correlation,
        ),
        varying=choice(
            settings.assumptions["varying"], curve and not (fixed or errors), kept and kept.noise.shape
        ),
    )
    _refuse_unsupported(project, scope.responses[0], curve)
    return scope


def _refuse_unsupported(project: Project, response: Response, curve: bool) -> None:
    """Every combination that can't be fitted. Nothing that was asked for is dropped in silence."""
    settings, errors = project.settings, project.variables.y_error is not None
    beta, varying = settings.beta is not None, settings.noise == "varying"
    if project.known_errors and (beta or varying or settings.correlated):
        raise InputError(
            "The column of errors fixes the noise, so β and varying or correlated noise can't be set as well."
        )
    if not curve and (settings.warp or settings.correlated):
        asked = "Stretching x" if settings.warp else "Correlated noise"
        raise InputError(f"{asked} needs one predictor, of numbers or dates.")
    if settings.features and (not curve or settings.bases[0] or settings.earlier or settings.warp):
        raise InputError(
            "Steps and peaks are sought only for an automatic curve of one predictor, with x unstretched."
        )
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


def _choose(project: Project, data: Data, scope: Scope) -> Model:
    settings, sample = project.settings, data.sample
    learnable = sample.count >= FEWEST_TO_LEARN and sample.x_low != sample.x_high
    if earlier := settings.earlier:
        return _updated(earlier, data, scope, learnable)
    if learnable and (not all(scope.bases) or _open(scope)):
        return search(sample, scope).model
    simple = settings.flat or sample.predictors > 1 or sample.count >= FEWEST_TO_LEARN
    bases = [each or (LINE if simple else Bumps(6),) for each in scope.bases]
    return Model(Design.of(bases, scope.domains, settings.intercept), scope.responses[0])


def _open(scope: Scope) -> bool:
    """Whether anything is left to learn about given bases."""
    choices = scope.warped, scope.robust, scope.correlated, scope.varying
    shared = sum(map(len, scope.bases)) > 1 and not scope.flat
    return (
        shared
        or bool(scope.warps)
        or scope.responses[0].name == "count"
        or any(c is not False for c in choices)
    )


def _updated(earlier: Posterior, data: Data, scope: Scope, learnable: bool) -> Model:
    """The earlier fit's model, with this batch's outliers, and the noise of whichever batch is larger."""
    model = earlier.model.with_noise(outliers=Outliers())
    if not learnable:
        return model
    terms = model.design.terms
    bases = tuple(tuple(t.basis for t in terms if t.column == column) for column in range(len(scope.bases)))
    domains = tuple(map(earlier.domain, range(len(bases))))
    scope = replace(scope, bases=bases, domains=domains, intercept=model.design.intercept)
    own, noise = search(data.sample, scope).model.noise, model.noise
    smaller = data.sample.count <= earlier.seen
    return model.with_noise(
        outliers=own.outliers,
        shape=noise.shape if smaller and scope.varying in (None, bool(noise.shape)) else own.shape,
        correlation=noise.correlation if smaller and scope.correlated is None else own.correlation,
    )


def _bases(project: Project, data: Data, warps: tuple[Warp, ...]) -> tuple[tuple[Basis, ...], ...]:
    """As given, but with categories for text, and a period that was left out found from the data."""

    def complete(basis: Basis) -> Basis:
        if isinstance(basis, Category):
            raise InputError("Categories need a text column.")
        if isinstance(basis, Fourier) and basis.period is None and (periods := detect_periods(data)):
            return replace(basis, period=periods[0])
        return LINE if isinstance(basis, Unwarped) and not warps else basis

    return tuple(
        (Category(max(len(axis.levels), 1)),) if axis.kind == "text" else tuple(map(complete, bases))
        for axis, bases in zip(data.x_axes, project.settings.bases, strict=True)
    )
