"""Other bases for the predictor that is shown, and the gallery's equations, scored beside the fit's own."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.fit import Fit, analyse
from blr_gui.analysis.grouping import build_groups, regrouped
from blr_gui.analysis.notices import Notice, Remedy
from blr_gui.analysis.residuals import find_residuals
from blr_gui.analysis.scoping import FEWEST_TO_LEARN
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.core.threads import one_blas_thread
from blr_gui.core.wording import listed
from blr_gui.inference.candidate import settled
from blr_gui.inference.pooling import MOST_CELLS
from blr_gui.model.bases import Bumps, Spline
from blr_gui.model.basis import Basis
from blr_gui.model.design import Design, Term
from blr_gui.model.equation import Equation
from blr_gui.model.gallery import GALLERY
from blr_gui.model.model import Model
from blr_gui.model.noise import Noise
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.spec import describe, format_spec, sum_in_words
from blr_gui.posterior.parameters import equation_of, unpinned
from blr_gui.project import Project
from blr_gui.search.proposers.bases import COARSE, FINE, POLYNOMIALS

OTHERS = (Polynomial(0), *map(Polynomial, (4, 5, 7, 9)), *map(Spline, (6, 10, 20)))
AS_WELL = 1.0  # nats of evidence, which are not worth a mention
AS_NEAR = 1.05  # times the error of predicting each point from the others, likewise
FEWEST_SUGGESTED, MOST_SUGGESTED = 6, 5000  # points, for which the gallery is tried unasked
IN_FULL = 2
MOST_TRAVEL = 2.5  # times its range, up and down. No curve of the gallery turns more than once
MOST_GROUPS = 12  # for which it is tried at all: each takes a search for every equation


class Rival(NamedTuple):
    bases: tuple[Basis, ...]  # none is the automatic curve
    size: int
    log_evidence: float
    loo_rmse: float
    loo_log_density: float
    current: bool

    @property
    def equation(self) -> Equation | None:
        return next((each for each in self.bases if isinstance(each, Equation)), None)

    def name(self, dates: bool) -> str:
        if self.equation:
            return f"Equation: {describe(self.equation, dates)}"
        if len(self.bases) == 1:
            return describe(self.bases[0], dates)
        return sum_in_words(self.bases, dates) or "Automatic curve"


@one_blas_thread
def compare_bases(fit: Fit) -> list[Rival]:
    """The best first, each with α and β given if the fit's are.

    Least squares has no evidence, and a given prior belongs to one basis, so there the standard one is used.
    """
    equation, groups = fit.model.design.equation, fit.posterior.groups
    if fit.whole and (fit.borrowed or (equation and equation.shared)):  # they have one basis, or are one fit
        fit = fit.whole
    elif groups and groups.mostly_apart and not equation:
        raise InputError("Groups that are fitted apart each have their own basis: choose one of them.")
    fit.require_points(FEWEST_TO_LEARN + 1)
    project = fit.project.with_settings(alpha=fit.project.settings.alpha or None, prior=None, first_rows=None)
    if own := project.settings.equation:
        rivals = [_rival(analyse(project, replace(fit, provisional=True)), (own,), True)]
        with suppress(InputError):
            rivals.append(_rival(analyse(project.with_bases(0, ()), fit), ()))
    else:
        rivals = _of_bases(project, fit)
    rivals += [_rival(each, each.project.settings.bases[0]) for each in _gallery(project, fit)]
    return sorted(rivals, key=lambda rival: (math.isnan(rival.log_evidence), -rival.log_evidence))


@one_blas_thread
def suggestions(fit: Fit) -> list[Notice]:
    """The best equation, if it does as well as the automatic curve and the data pin its parameters down."""
    project, settings, design, sample = fit.project, fit.project.settings, fit.model.design, fit.data.sample
    given = settings.prior, settings.alpha, settings.beta, settings.first_rows
    automatic = settings.bases == ((),) and all(each is None for each in given) and not project.source.drawn
    one_curve = not (design.tabular or design.level or design.seasonal or fit.grouping)
    curved = design.size > 2 or fit.model.warps
    if not (automatic and one_curve and curved and FEWEST_SUGGESTED <= sample.count <= MOST_SUGGESTED):
        return []

    def work() -> list[Notice]:
        mean = fit.section().at(np.linspace(sample.x_low[0], sample.x_high[0], 200)).mean
        if np.abs(np.diff(mean)).sum() > MOST_TRAVEL * np.ptp(mean):
            return []
        with suppress(InputError):
            best = (rival := analyse(project.with_equation(_likeliest(fit)), fit)).posterior
            plain = not (best.model.noise.correlation or best.set_aside > fit.posterior.set_aside)
            good = best.weights.log_evidence > fit.posterior.weights.log_evidence - AS_WELL
            if plain and good and not unpinned(best) and _predicts_as_well(rival, fit):
                return [_suggestion(equation_of(best).as_given)]
        return []

    return sample.remember("suggestions", settings, work, 1)


def _predicts_as_well(rival: Fit, fit: Fit) -> bool:
    """Varying noise can swallow a feature that the rival lacks, at little cost in evidence."""
    return find_residuals(rival).loo_rmse < AS_NEAR * find_residuals(fit).loo_rmse


def _likeliest(fit: Fit) -> Equation:
    """Of the gallery, with plain noise and the fit's outliers."""
    domain, noise = fit.posterior.domain(), Noise(outliers=fit.model.noise.outliers)

    def evidence(equation: Equation) -> float:
        design = Design((Term(equation.on(fit.data.x_axes[0], fit.data.y_axis, domain), domain),))
        with suppress(InputError):
            return settled(fit.data.sample, Model(design, noise=noise)).log_evidence
        return -math.inf

    return max(map(Equation, GALLERY), key=evidence)


def _suggestion(equation: Equation) -> Notice:
    title, names = equation.form.entry.title, listed(equation.form.names)
    text = f"The equation “{title}” fits as well as this curve, and its parameters have a meaning: {names}."
    return Notice("equation", text, Remedy("Use it", lambda project: project.with_equation(equation)))


def _gallery(project: Project, fit: Fit) -> list[Fit]:
    """Each equation but the fit's own that suits these data.

    The best few are fitted just as if they had been chosen. The rest are spared the search of their noise.
    """
    own, groups, before = project.settings.equation, len(fit.data.labels), replace(fit, lessons=())
    sought = ("correlated", "varying") if fit.posterior.set_aside else ("correlated", "varying", "robust")
    plain = project.assuming(**{key: project.settings.assumptions[key] or False for key in sought})

    def fitted(base: Project, equations: list[Equation]) -> Iterator[Fit]:
        for equation in tracked(equations):
            with suppress(InputError):
                yield analyse(
                    base.with_equation(equation).following(project).with_display(lessons=()), before
                )

    others = (Equation(name) for name, entry in GALLERY.items() if not own or entry is not own.form.entry)
    suited = [each for each in others if fit.data.sample.count > len(each.free) * max(groups, 1)]
    ranked = sorted(
        fitted(plain, suited * (groups <= MOST_GROUPS)), key=lambda each: -each.posterior.weights.log_evidence
    )
    best = [equation_of(each.posterior).as_given for each in ranked[:IN_FULL]]
    return [*fitted(project, best), *ranked[IN_FULL:]]


def _rival(fit: Fit, bases: tuple[Basis, ...], current: bool = False) -> Rival:
    residuals, equation = find_residuals(fit, thinned=True), fit.model.design.equation
    size = len(equation.free) if equation else 1 + sum(term.size for term in fit.section().terms)
    evidence = fit.posterior.weights.log_evidence
    return Rival(bases, size, evidence, residuals.loo_rmse, residuals.loo_log_density, current)


def _of_bases(project: Project, fit: Fit) -> list[Rival]:
    """Each has the fit's scales, noise and outliers."""
    column, design, sample = fit.project.display.predictor, fit.model.design, fit.data.sample
    terms = fit.section().terms
    own, rest = tuple(term.basis for term in terms), [term for term in design.terms if term not in terms]
    bases = POLYNOMIALS + OTHERS + (() if rest else COARSE + FINE)
    sensible = [
        b for b in bases if b.size or design.intercept if not isinstance(b, Bumps) or b.count <= sample.count
    ]
    local = tuple(basis for basis in own if basis.local)
    rivals = [] if fit.posterior.x_axes[column].kind == "text" else [(basis, *local) for basis in sensible]

    def score(bases: tuple[Basis, ...]) -> Rival:
        model = fit.model
        if bases != own:
            every = Design((*rest, *(Term(b, terms[0].domain, column) for b in bases)), design.intercept)
            model = replace(model, design=every.plus([]))
        return _rival(_refitted(project, fit, model), bases, bases == own)

    room = (MOST_CELLS / max(len(fit.data.labels), 1)) ** 0.5 - sum(term.size for term in rest)
    others = [each for each in rivals if format_spec(each) != format_spec(own) and each[0].size < room]
    return list(map(score, tracked([own, *others])))


def _refitted(project: Project, fit: Fit, model: Model) -> Fit:
    data, own = fit.data, model is fit.model
    if fit.grouping:
        grouping = fit.grouping if own else regrouped(project, data, model)
        return Fit(project, data, build_groups(project, data, grouping, True), grouping=grouping)
    return Fit(
        project, data, build_posterior(project, data, model if own else settled(data.sample, model).model)
    )
