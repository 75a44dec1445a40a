"""Groups under an equation: each has its own parameters, but for those that they share."""

import math
from dataclasses import replace

import numpy as np

from blr_gui.analysis.choice import choose_model
from blr_gui.analysis.conditioning import build_posterior, equation_premises, posterior_of, scale_y
from blr_gui.analysis.gathering import Data
from blr_gui.analysis.grouping import fitted_apart
from blr_gui.analysis.parting import naming
from blr_gui.analysis.scoping import scope_of
from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.inference.equations.fitting import (
    EquationFit,
    EquationPremises,
    fit_equation,
    fit_together,
    placed,
)
from blr_gui.inference.prior import Scaling
from blr_gui.inference.sample import Sample
from blr_gui.inference.solver import lower_root
from blr_gui.inference.working import Working, working
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.noise import Noise, Outliers
from blr_gui.posterior.groups import Groups, Member
from blr_gui.posterior.parameters import equation_of
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import Project


def choose_members(project: Project, data: Data) -> tuple[Model, list[Model]]:
    """The typical group's model, and each group's. All count x from the same origin."""
    scope, chosen = scope_of(project, data), project.chosen
    if chosen and chosen.serves(project) and chosen.members.keys() == {*data.labels}:
        return chosen.model, [chosen.members[label] for label in data.labels]
    design, models = Design.of(scope.bases, scope.domains), []
    assert design.equation
    for code in tracked(range(len(data.labels))):
        with naming(data, code):
            own = choose_model(data.of_group(project, code), data.member(code))
        models.append(placed(own, design.equation))
    responses = {model.response for model in models}
    return Model(design, responses.pop() if len(responses) == 1 else scope.responses[0]), models


def build_equation_groups(
    project: Project, data: Data, typical: Model, models: list[Model], provisional: bool
) -> Posterior:
    """The typical group's posterior, which holds the others."""
    assert data.groups
    large = [code for code, model in enumerate(models) if _stands_alone(data.member(code).sample, model)]
    if project.settings.equation and project.settings.equation.shared and models[1:]:
        members = _together(project, data, models, provisional)
    else:
        members = _apart(project, data, typical, models, large if models[1:] else [0], provisional)
    wild = [data.places(code)[model.noise.outliers.places] for code, model in enumerate(models)]
    noise = Noise(outliers=Outliers.at(np.sort(np.concatenate(wild))))
    whole = _whole(project, data, replace(typical, noise=noise), members[0], provisional)
    groups = Groups(data.groups, project.numbered_groups, frozenset(range(len(members))), members.__getitem__)
    found = _typical(
        whole, [groups[code] for code in large] if large[1:] else list(groups), members[0].shared
    )
    weights = replace(found.weights, log_evidence=sum(own.weights.log_evidence for own in groups))
    return replace(found, weights=weights, groups=groups)


def _apart(
    project: Project, data: Data, typical: Model, models: list[Model], large: list[int], provisional: bool
) -> list[Member]:
    """A group that is too small to show its noise, or how far x and y range, takes those from the rest."""
    alone = {
        code: fitted_apart(project, data, code, models[code], not provisional) for code in tracked(large)
    }
    others = [each.posterior for each in alone.values()]
    ratios = [each.weights.noise / (each.typical_error or 1) for each in others]
    noise, dof = _root_mean_square(ratios) if others else None, sum(each.weights.dof for each in others)

    def small(code: int, model: Model) -> Member:
        assert model.design.equation
        part, model = data.member(code), placed(replace(model, design=typical.design), model.design.equation)
        problem, y = working(part.sample, model), _scale_of_all(project, data, model)
        premises = equation_premises(project, problem.sample, y, provisional)
        with naming(data, code):
            fit = fit_equation(problem.sample, model, premises._replace(noise=premises.noise or noise))
        if others and not premises.noise:
            fit = replace(fit, student=replace(fit.student, dof=dof))
        return _member(project, part, problem, fit, y)

    return [alone.get(code) or small(code, model) for code, model in enumerate(models)]


def _stands_alone(sample: Sample, model: Model) -> bool:
    assert model.design.equation
    size = len(model.design.equation.free)
    return sample.count > size and len(np.unique(sample.pilot.whole.x)) >= size


def _root_mean_square(values: list[float]) -> float:
    return math.sqrt(np.mean(np.square(values)))


def _scale_of_all(project: Project, data: Data, model: Model) -> Scaling:
    return scale_y(project, model, working(data.sample, replace(model, noise=Noise())))


def _member(project: Project, part: Data, problem: Working, fit: EquationFit, y: Scaling) -> Member:
    evidence = fit.log_evidence + problem.log_jacobian + part.log_jacobian(part.sample)
    weights, error = replace(fit.student, log_evidence=evidence), problem.sample.typical_error
    return Member(posterior_of(project, part, fit.model, weights, y.scale, error), fit.shared)


def _together(project: Project, data: Data, models: list[Model], provisional: bool) -> list[Member]:
    """With one noise. It starts from each group's own best values."""
    parts = list(map(data.member, range(len(models))))
    problems = [working(part.sample, model) for part, model in zip(parts, models, strict=True)]
    y = _scale_of_all(project, data, models[0])
    for code, problem in tracked([] if provisional else list(enumerate(problems))):
        with naming(data, code):
            own = EquationPremises(problem.scaling if problem.sample.y_sd else y)
            models[code] = fit_equation(problem.sample, models[code], own).model
    samples = [each.sample for each in problems]
    fits = fit_together(samples, models, equation_premises(project, data.sample, y, provisional))
    return [_member(project, *each, y) for each in zip(parts, problems, fits, strict=True)]


def _whole(project: Project, data: Data, model: Model, member: Member, provisional: bool) -> Posterior:
    """One curve through all the points, with each shared parameter at the groups' value."""
    equation, own = model.design.equation, equation_of(member.posterior)
    assert equation
    fixed = equation
    for name in () if member.shared is None else own.shared:
        fixed = fixed.constraining(name, fixed=own.at[own.form.names.index(name)])
    start = equation.continued(fixed) if provisional else fixed
    whole = build_posterior(project, data, placed(model, start), checked=not provisional)
    found = replace(equation_of(whole), constraints=equation.constraints)
    return replace(whole, model=placed(whole.model, found))


def _typical(whole: Posterior, members: list[Posterior], shared: Array | None) -> Posterior:
    """It is as unsure as the groups' curves differ from it, and as the parameters that they share are."""
    count, noise = len(members), _root_mean_square([each.weights.noise for each in members])
    if count == 1:
        return replace(members[0], y_axis=whole.y_axis)
    deviation = np.column_stack([_step(whole, each) for each in members]) / math.sqrt(count - 1)
    root = np.hstack([whole.weights.root * (noise / whole.weights.noise), deviation / math.sqrt(count)])
    weights = replace(
        whole.weights,
        root=lower_root(root if shared is None else np.hstack([root, shared])),
        dof=count - 1,
        noise=noise,
        deviation=lower_root(np.hstack([deviation, 0 * root])),
        drawn=lambda: None,
    )
    return replace(whole, weights=weights)


@np.errstate(all="ignore")
def _step(whole: Posterior, member: Posterior) -> Array:
    """In the weights of the whole, that brings its tangent nearest to a group's curve at the group's x."""
    equation, low, high = whole.design.equation, member.extent.low, member.extent.high
    assert equation
    x = np.r_[np.clip(equation.landmarks(whole.domain()), low, high), low, high][:, None]
    own = [name for name in equation.free if name not in equation.shared]
    matrix, free = whole.model.matrix(x), 1 + equation.places(own)
    gap, slopes = np.nan_to_num(member.model.matrix(x)[:, 0] - matrix[:, 0]), matrix[:, free]
    step, size = np.zeros(equation.size), np.abs(slopes).max(axis=0, initial=0) + 1e-300
    step[free] = np.linalg.lstsq(slopes / size, gap, 1e-4)[0] / size
    return step
