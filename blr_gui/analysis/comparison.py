"""Other bases for the predictor that is shown, scored beside the fit's own."""

import math
from dataclasses import replace
from typing import NamedTuple

from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.grouping import build_groups, regrouped
from blr_gui.analysis.residuals import find_residuals
from blr_gui.analysis.scoping import FEWEST_TO_LEARN
from blr_gui.core.progress import tracked
from blr_gui.core.threads import one_blas_thread
from blr_gui.inference.candidate import settled
from blr_gui.inference.pooling import MOST_CELLS
from blr_gui.model.bases import Bumps, Spline
from blr_gui.model.basis import Basis
from blr_gui.model.design import Design, Term
from blr_gui.model.model import Model
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.spec import format_spec
from blr_gui.project import Project
from blr_gui.search.proposers.bases import COARSE, FINE, POLYNOMIALS

OTHERS = (Polynomial(0), *map(Polynomial, (4, 5, 7, 9)), *map(Spline, (6, 10, 20)))


class Rival(NamedTuple):
    bases: tuple[Basis, ...]
    log_evidence: float
    loo_rmse: float
    loo_log_density: float
    current: bool


@one_blas_thread
def compare_bases(fit: Fit) -> list[Rival]:
    """The best first. Each has the fit's scales, noise and outliers, and α and β given if the fit's are.

    Least squares has no evidence, and a given prior belongs to one basis, so there the standard one is used.
    There are no rivals where the points are too few to learn from.
    """
    if fit.data.sample.count < FEWEST_TO_LEARN:
        return []
    column, design, sample = fit.project.display.predictor, fit.model.design, fit.data.sample
    project = fit.project.with_settings(alpha=fit.project.settings.alpha or None, prior=None, first_rows=None)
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
        refit = _refitted(project, fit, model)
        residuals, log_evidence = find_residuals(refit, thinned=True), refit.posterior.weights.log_evidence
        return Rival(bases, log_evidence, residuals.loo_rmse, residuals.loo_log_density, bases == own)

    room = (MOST_CELLS / max(len(fit.data.labels), 1)) ** 0.5 - sum(term.size for term in rest)
    others = [each for each in rivals if format_spec(each) != format_spec(own) and each[0].size < room]
    scored = map(score, tracked([own, *others]))
    return sorted(scored, key=lambda rival: (math.isnan(rival.log_evidence), -rival.log_evidence))


def _refitted(project: Project, fit: Fit, model: Model) -> Fit:
    data, own = fit.data, model is fit.model
    if fit.grouping:
        grouping = fit.grouping if own else regrouped(project, data, model)
        return Fit(project, data, build_groups(project, data, grouping, True), grouping=grouping)
    return Fit(
        project, data, build_posterior(project, data, model if own else settled(data.sample, model).model)
    )
