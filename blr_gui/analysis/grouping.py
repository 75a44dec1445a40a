"""A project with groups: their models, and each one's posterior."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from blr_gui.analysis.choice import hold_model
from blr_gui.analysis.conditioning import build_posterior, posterior_of
from blr_gui.analysis.gathering import Data
from blr_gui.analysis.parting import Grouping, asked_apart, naming, pool_rest, premises_of, search_groups
from blr_gui.analysis.responses import admits
from blr_gui.analysis.scoping import FEWEST_TO_LEARN, scope_of
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.inference.pooling import Pooled, pool
from blr_gui.inference.student import StudentT
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.posterior.groups import Groups, Member
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import Project


def refuse_with_groups(project: Project, data: Data) -> None:
    settings = project.settings
    if settings.prior or settings.first_rows is not None:
        raise InputError(
            "A prior of your own, and fitting the first points, need one curve: choose no group."
        )
    if data.sample.count < FEWEST_TO_LEARN:
        raise InputError(f"Groups need at least {FEWEST_TO_LEARN} points in all.")
    if settings.equation and settings.apart is False:
        raise InputError(
            "Under an equation, groups don't borrow strength. Let them share parameters instead."
        )


def choose_grouping(project: Project, data: Data) -> Grouping:
    scope, chosen = scope_of(project, data), project.chosen
    premises, apart = premises_of(project, data), asked_apart(project, data, scope)
    known = chosen and chosen.serves(project) and chosen.members.keys() <= {*data.labels}
    if chosen and known and admits(data, chosen.model.response):
        # It is the very fit that a slider took over from, if that is still at hand.
        pooled = data.sample.remember(
            "pooled", (chosen.model, premises), lambda: pool(data.sample, chosen.model, premises)
        )
        return Grouping(pooled, chosen.members)
    found = data.sample.remember(
        "grouping", (scope, apart), lambda: search_groups(project, data, scope, apart)
    )
    assert found.pooled
    data.sample.remember("pooled", (found.pooled.model, premises), lambda: found.pooled)
    return found


def hold_grouping(project: Project, data: Data, before: Project, grouping: Grouping) -> Grouping:
    """During a drag the models and the likeness stand."""
    pooled = grouping.pooled
    assert pooled
    if (project.table, project.settings.bases) == (before.table, before.settings.bases):
        return grouping
    model = hold_model(project, data, before, pooled.model)
    members = {
        data.labels[code]: hold_model(project, data.member(code), before, own)
        for code, own in grouping.by_code(data).items()
    }
    return Grouping(pool(data.sample, model, premises_of(project, data), pooled, provisional=True), members)


def regrouped(project: Project, data: Data, model: Model) -> Grouping:
    """Borrowing strength, with another model."""
    return Grouping(pool(data.sample, model, premises_of(project, data)), {})


def build_groups(project: Project, data: Data, grouping: Grouping, checked: bool) -> Posterior:
    """The typical group's posterior, which holds the others."""
    pooled, settings, axis = grouping.pooled, project.settings, data.groups
    assert axis
    assert pooled
    model, scale = pooled.model, pooled.working.scaling.scale
    typical, stretch = _given(project, pooled)
    evidence = typical.log_evidence + data.log_jacobian(data.sample)
    member = _borrowing(project, data, pooled, typical, stretch)
    models = tracked(list(grouping.by_code(data).items()))
    if apart := {code: fitted_apart(project, data, code, own, checked) for code, own in models}:
        evidence = sum(each.posterior.weights.log_evidence for each in apart.values())
        everyone = len(apart) == len(
            data.labels
        )  # or else it takes one more fit, which a drag can't wait for
        evidence += _evidence_of_rest(project, data, model, apart) if checked or everyone else math.nan
    deviation = pooled.deviation * (typical.noise * math.sqrt(stretch))
    weights = replace(
        typical, dof=min(typical.dof, pooled.between_dof), log_evidence=evidence, deviation=deviation
    )
    if settings.flat or (settings.alpha and not settings.standardize):  # α is then the groups' own
        weights = replace(weights, prior_sd=scale * settings.alpha**-0.5 if settings.alpha else math.inf)
    whole = posterior_of(project, data, model, weights, scale, pooled.working.sample.typical_error)
    return replace(
        whole,
        groups=Groups(
            axis, project.numbered_groups, frozenset(apart), lambda code: apart.get(code) or member(code)
        ),
    )


def _given(project: Project, pooled: Pooled) -> tuple[StudentT, float]:
    settings, scale = project.settings, pooled.working.scaling.scale
    prior_sd = scale * settings.alpha**-0.5 if settings.alpha and settings.standardize else None
    return pooled.given(prior_sd, settings.beta and settings.beta**-0.5)


def _evidence_of_rest(project: Project, data: Data, model: Model, apart: Collection[int]) -> float:
    if len(apart) == len(data.labels):
        return 0.0
    rest = pool_rest(project, data, model, apart)
    return _given(project, rest.pooled)[0].log_evidence + data.log_jacobian(rest.sample) if rest else math.nan


def _borrowing(
    project: Project, data: Data, pooled: Pooled, typical: StudentT, stretch: float
) -> Callable[[int], Member]:
    hierarchy, scales, rows = pooled.hierarchy, pooled.likeness.scales, pooled.working
    means, (_, freedom) = hierarchy.means(typical, stretch), hierarchy.scatter(typical, stretch)
    dofs = np.maximum(np.minimum(freedom.sum(), scales.dof + freedom), 1)
    aside = pooled.model.noise.outliers.places

    def member(code: int) -> Member:
        root, shared = hierarchy.roots(code, typical, stretch)
        dof, size = (
            math.inf if math.isinf(typical.dof) else dofs[code],
            hierarchy.points[code] - freedom[code],
        )
        noise = float(typical.noise * scales.sd[code])
        weights = StudentT(means[code], root, float(dof), noise, typical.prior_sd, math.nan, float(size))
        model, scale = pooled.model, rows.scaling.scale
        if len(aside):
            model = model.with_noise(outliers=Outliers.at(np.flatnonzero(np.isin(data.places(code), aside))))
        posterior = posterior_of(project, data.member(code), model, weights, scale, rows.sample.typical_error)
        cadence, extent = posterior.cadence or data.cadence, posterior.extent.completed(data.extent)
        return Member(replace(posterior, cadence=cadence, extent=extent), shared)

    return member


def fitted_apart(project: Project, data: Data, code: int, model: Model, checked: bool) -> Member:
    with naming(data, code):
        return Member(
            build_posterior(data.of_group(project, code), data.member(code), model, checked=checked)
        )
