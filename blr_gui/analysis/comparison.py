"""Other bases for the predictor that is shown, scored beside the fit's own."""

from typing import NamedTuple

from blr_gui.analysis.choice import FEWEST_TO_LEARN
from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import find_residuals
from blr_gui.core.progress import tracked
from blr_gui.core.threads import one_blas_thread
from blr_gui.inference.candidate import fit_candidate
from blr_gui.model.bases import Bumps, Polynomial, Spline
from blr_gui.model.basis import Basis
from blr_gui.model.design import Design, Term
from blr_gui.search.search import COARSE, FINE, POLYNOMIALS

OTHERS = (Polynomial(0), *map(Polynomial, (4, 5, 7, 9)), *map(Spline, (6, 10, 20)))


class Rival(NamedTuple):
    bases: tuple[Basis, ...]
    log_evidence: float
    loo_rmse: float
    loo_log_density: float
    current: bool


@one_blas_thread
def compare_bases(fit: Fit) -> list[Rival]:
    """The best first. All have the fit's shape of noise and the standard prior, with α and β learnt.

    There are none where the points are too few to learn from.
    """
    if fit.data.sample.count < FEWEST_TO_LEARN:
        return []
    column, design, sample = fit.project.display.predictor, fit.posterior.design, fit.data.sample
    project = fit.project.with_settings(
        alpha=None, beta=None, standardize=True, relative_errors=True, prior=None, first_rows=None
    )
    own = tuple(term.basis for term in design.terms if term.column == column)
    rest = [term for term in design.terms if term.column != column]
    bases = POLYNOMIALS + OTHERS + (() if rest else COARSE + FINE)
    sensible = [
        b for b in bases if b.size or design.intercept if not isinstance(b, Bumps) or b.count <= sample.count
    ]
    rivals = [] if fit.posterior.x_axes[column].kind == "text" else [(basis,) for basis in sensible]

    def score(bases: tuple[Basis, ...]) -> Rival:
        terms = sorted(
            [*rest, *(Term(b, fit.posterior.domain(column), column) for b in bases)], key=lambda t: t.column
        )
        rival = Design(tuple(terms), design.intercept)
        candidate = fit_candidate(sample, rival, fit.model.noise)
        refit = Fit(project, fit.data, candidate.model, build_posterior(project, fit.data, candidate.model))
        residuals = find_residuals(refit, thinned=True)
        return Rival(
            bases, candidate.log_evidence, residuals.loo_rmse, residuals.loo_log_density, bases == own
        )

    alternatives = [
        each for each in rivals if own != tuple(b if design.intercept else b.without_constant() for b in each)
    ]
    return sorted(map(score, tracked([own, *alternatives])), key=lambda candidate: -candidate.log_evidence)
