"""A project with groups: whether they borrow strength or are fitted apart, and the posterior of each."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.choice import choose_model, hold_model
from blr_gui.analysis.conditioning import build_posterior, posterior_of
from blr_gui.analysis.gathering import Data
from blr_gui.analysis.responses import admits
from blr_gui.analysis.scoping import FEWEST_TO_LEARN, scope_of
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.inference.candidate import settled
from blr_gui.inference.pooling import Pooled, Premises, pool
from blr_gui.inference.student import StudentT
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.posterior.groups import Groups, Member
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import Project
from blr_gui.search.grouped import cleaned, shared_model, some_groups
from blr_gui.search.priors import LOG_PRIORS
from blr_gui.search.scope import Scope

SINGLES = 4  # the largest groups, which are searched on their own
FEWEST_FOR_SINGLE = 8  # points
MOST_APART = 200  # groups, unless that was asked for: each takes a search


class Grouping(NamedTuple):
    pooled: Pooled
    members: Mapping[str, Model]  # if they are fitted apart


def choose_grouping(project: Project, data: Data) -> Grouping:
    settings, scope, chosen = project.settings, scope_of(project, data), project.chosen
    if settings.prior or settings.first_rows is not None:
        raise InputError(
            "A prior of your own, and fitting the first points, need one curve: choose no group."
        )
    if data.sample.count < FEWEST_TO_LEARN:
        raise InputError(f"Groups need at least {FEWEST_TO_LEARN} points in all.")
    premises, apart = _premises(project, data), _apart(project, scope)
    known = chosen and chosen.serves(project) and tuple(chosen.members) in ((), data.labels)
    if chosen and known and admits(data, chosen.model.response):
        # It is the very fit that a slider took over from, if that is still at hand.
        pooled = data.sample.remember(
            "pooled", chosen.model, lambda: pool(data.sample, chosen.model, premises)
        )
        return Grouping(pooled, chosen.members)
    found = data.sample.remember("grouping", (scope, apart), lambda: _search(project, data, scope, apart))
    data.sample.remember("pooled", found.pooled.model, lambda: found.pooled)
    return found


def hold_grouping(project: Project, data: Data, before: Project, grouping: Grouping) -> Grouping:
    """During a drag the models and the likeness stand."""
    pooled, members = grouping
    if (project.table, project.settings.bases) == (before.table, before.settings.bases):
        return grouping
    model = hold_model(project, data, before, pooled.model)
    members = {
        label: hold_model(project, data.member(code), before, own)
        for code, (label, own) in enumerate(members.items())
    }
    return Grouping(pool(data.sample, model, _premises(project, data), pooled, held=True), members)


def regrouped(project: Project, data: Data, model: Model) -> Grouping:
    """Borrowing strength, with another model."""
    return Grouping(pool(data.sample, model, _premises(project, data)), {})


def build_groups(project: Project, data: Data, grouping: Grouping, checked: bool) -> Posterior:
    """The typical group's posterior, which holds the others."""
    (pooled, members), settings, axis = grouping, project.settings, data.groups
    assert axis
    model, scale = pooled.model, pooled.working.scaling.scale
    prior_sd = scale * settings.alpha**-0.5 if settings.alpha and settings.standardize else None
    typical, stretch = pooled.given(prior_sd, settings.beta and settings.beta**-0.5)
    evidence = typical.log_evidence + data.log_jacobian(data.sample)
    member = _borrowing(project, data, pooled, typical, stretch)
    if members:
        models = enumerate(tracked([*members.values()]))
        apart = [_fitted_apart(project, data, code, own, checked) for code, own in models]
        member, evidence = apart.__getitem__, sum(each.posterior.weights.log_evidence for each in apart)
    deviation = pooled.hierarchy.deviation * (typical.noise * math.sqrt(stretch))
    weights = replace(
        typical, dof=min(typical.dof, pooled.between_dof), log_evidence=evidence, deviation=deviation
    )
    if settings.flat or (settings.alpha and not settings.standardize):  # α is then the groups' own
        weights = replace(weights, prior_sd=scale * settings.alpha**-0.5 if settings.alpha else math.inf)
    column = project.variables.group
    numbers = column is not None and project.table.columns[column].kind == "number"
    whole = posterior_of(project, data, model, weights, scale, pooled.working.sample.typical_error)
    return replace(whole, groups=Groups(axis, numbers, bool(members), member))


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
        own = np.flatnonzero(np.isin(data.places(code), aside)) if len(aside) else aside
        model, scale = pooled.model.with_noise(outliers=Outliers.at(own)), rows.scaling.scale
        posterior = posterior_of(project, data.member(code), model, weights, scale, rows.sample.typical_error)
        return Member(posterior, shared)

    return member


def _fitted_apart(project: Project, data: Data, code: int, model: Model, checked: bool) -> Member:
    with _naming(data, code):
        return Member(
            build_posterior(data.of_group(project, code), data.member(code), model, checked=checked)
        )


def _premises(project: Project, data: Data) -> Premises:
    noise = data.sample.typical_error if project.known_errors else None
    return Premises(len(data.labels), noise, bool(noise) or project.settings.noise == "constant")


def _apart(project: Project, scope: Scope) -> bool | None:
    """None leaves it to the evidence."""
    settings, kept = project.settings, project.chosen if project.kept else None
    own = {
        "Least squares": settings.flat,
        "The textbook's prior": not settings.standardize,
        "Correlated noise": settings.correlated,
        "Seeking steps and peaks": settings.features,
        "Noise that varies in a table": scope.table and scope.varying,
    }
    need = next((name for name, asked in own.items() if asked), None)
    if need and settings.apart is False:
        raise InputError(f"{need} needs the groups to be fitted apart.")
    if need or settings.apart is not None:
        return bool(need or settings.apart)
    return None if settings.beta is None else not kept or bool(kept.members)


def _search(project: Project, data: Data, scope: Scope, apart: bool | None) -> Grouping:
    sample, premises, labels = data.sample, _premises(project, data), data.labels

    def own(code: int) -> Model:
        with _naming(data, code):
            return choose_model(data.of_group(project, code), data.member(code))

    undecided = apart is None and len(labels) <= MOST_APART
    singles = {
        code: own(code) for code in tracked(_largest(data) if undecided or not all(scope.bases) else [])
    }
    shared = shared_model(sample, scope, premises, [*singles.values()])
    if not (apart or (undecided and _unlike(data, scope, premises, shared, singles))):
        return Grouping(cleaned(sample, scope, premises, shared), {})
    members = {labels[code]: singles.get(code) or own(code) for code in tracked(range(len(labels)))}
    wild = [data.places(code)[model.noise.outliers.places] for code, model in enumerate(members.values())]
    model = shared.with_noise(outliers=Outliers.at(np.sort(np.concatenate(wild))))
    return Grouping(pool(sample, model, premises), members)


def _largest(data: Data) -> list[int]:
    counts = np.bincount(np.concatenate([batch.codes for batch in data.sample.batches]))
    largest = np.argsort(-counts, kind="stable")[:SINGLES]
    return sorted(largest[counts[largest] >= FEWEST_FOR_SINGLE].tolist())


def _unlike(data: Data, scope: Scope, premises: Premises, shared: Model, singles: dict[int, Model]) -> bool:
    """Whether these groups are likelier on their own. Dated series are: only then do they forecast."""
    if scope.dates and any(model.design.level for model in singles.values()):
        return True
    if len(singles) < 2:
        return False
    alone = sum(settled(data.member(code).sample, model).log_evidence for code, model in singles.items())
    together = cleaned(
        some_groups(data.sample, [*singles]), scope, premises._replace(groups=len(singles)), shared
    )
    return alone + LOG_PRIORS["a group apart"] * len(singles) > together.log_evidence


@contextmanager
def _naming(data: Data, code: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In group “{data.labels[code]}”: {error}") from error
