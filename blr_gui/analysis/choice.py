"""A project's model: the one that it stores, the one held during a drag, or the search's."""

from dataclasses import replace

from blr_gui.analysis.gathering import Data
from blr_gui.analysis.responses import admits
from blr_gui.analysis.scoping import FEWEST_TO_LEARN, given_bases, scope_of
from blr_gui.core.errors import InputError
from blr_gui.inference.equations.fitting import placed
from blr_gui.model.bases import Bumps
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import GivenPrior, Project
from blr_gui.search.scope import Scope
from blr_gui.search.search import search
from blr_gui.search.trials import LINE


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
    if (equation := project.settings.equation) and (old := model.design.equation):
        return placed(model, old.continued(equation))
    domains = tuple({term.column: term.domain for term in model.design.terms}.values())
    design = Design.of(given_bases(project, data, model.warps), domains, project.settings.intercept)
    kept = (
        term
        for term in model.design.terms
        if (term.basis.placed or not term.main) and term not in design.terms
    )
    log_ratio = model.log_ratio if design.level else None
    return replace(model, design=design.plus(kept), log_ratio=log_ratio)


def _choose(project: Project, data: Data, scope: Scope) -> Model:
    settings, sample = project.settings, data.sample
    learnable = sample.count >= FEWEST_TO_LEARN and sample.x_low != sample.x_high
    learnable &= not settings.equation or sample.count > len(settings.equation.free)
    if earlier := settings.earlier:
        return _updated(earlier, data, scope, learnable)
    if learnable and (not all(scope.bases) or _open(scope)):
        return search(sample, scope).model
    simple = settings.flat or sample.predictors > 1 or sample.count >= FEWEST_TO_LEARN
    bases = [each or (LINE if simple else Bumps(6),) for each in scope.bases]
    bases[scope.time] += scope.placed
    return Model(Design.of(bases, scope.domains, settings.intercept, scope.extras), scope.responses[0])


def _open(scope: Scope) -> bool:
    """Whether anything is left to learn about given bases."""
    choices = scope.warped, scope.interact, scope.robust, scope.correlated, scope.varying
    shared = sum(map(len, scope.bases)) + len(scope.placed) > 1 and not scope.flat
    return (
        shared
        or bool(scope.warps)
        or scope.responses[0].name == "count"
        or any(c is not False for c in choices)
    )


def _updated(earlier: Posterior, data: Data, scope: Scope, learnable: bool) -> Model:
    """The earlier fit's model, with this batch's outliers, and the noise of whichever batch is larger."""
    model = replace(earlier.model, response=scope.responses[0]).with_noise(outliers=Outliers())
    if not learnable:
        return model
    design = model.design
    bases, domains = (
        tuple(map(tuple, design.by_predictor())),
        tuple(map(earlier.domain, range(design.predictors))),
    )
    scope = replace(scope, bases=bases, domains=domains, extras=design.extras, intercept=design.intercept)
    own, noise = search(data.sample, scope).model.noise, model.noise
    smaller = data.sample.count <= earlier.seen
    return model.with_noise(
        outliers=own.outliers,
        shape=noise.shape if smaller and scope.varying in (None, bool(noise.shape)) else own.shape,
        correlation=noise.correlation if smaller and scope.correlated is None else own.correlation,
    )
