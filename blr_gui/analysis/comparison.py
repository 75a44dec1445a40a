"""Other bases for the predictor that is shown, scored beside the fit's own."""

from typing import NamedTuple

from blr_gui.analysis.choice import FEWEST_TO_LEARN
from blr_gui.analysis.conditioning import build_model
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import find_residuals
from blr_gui.core.bases import Bumps, Polynomial, Spline
from blr_gui.core.basis import Basis
from blr_gui.core.design import Design, Term
from blr_gui.core.progress import tracked
from blr_gui.core.selection import COARSE, FINE, POLYNOMIALS
from blr_gui.core.structure import attempt
from blr_gui.core.threads import one_blas_thread

OTHERS = (Polynomial(0), *map(Polynomial, (4, 5, 7, 9)), *map(Spline, (6, 10, 20)))


class Candidate(NamedTuple):
    bases: tuple[Basis, ...]
    log_evidence: float
    loo_rmse: float
    loo_log_density: float
    current: bool


@one_blas_thread
def compare_bases(fit: Fit) -> list[Candidate]:
    """The best first. All have the fit's shape of noise and the standard prior, with α and β learnt.

    There are none where the points are too few to learn from.
    """
    if fit.data.sample.count < FEWEST_TO_LEARN:
        return []
    column, design, sample = fit.project.display.predictor, fit.model.design, fit.data.sample
    project = fit.project.with_settings(
        alpha=None, beta=None, standardize=True, relative_errors=True, prior=None, first_rows=None
    )
    own = tuple(term.basis for term in design.terms if term.column == column)
    rest = [term for term in design.terms if term.column != column]
    bases = POLYNOMIALS + OTHERS + (() if rest else COARSE + FINE)
    sensible = [
        b for b in bases if b.size or design.intercept if not isinstance(b, Bumps) or b.count <= sample.count
    ]
    rivals = [] if fit.model.x_axes[column].kind == "text" else [(basis,) for basis in sensible]

    def score(bases: tuple[Basis, ...]) -> Candidate:
        terms = sorted(
            [*rest, *(Term(b, fit.model.domain(column), column) for b in bases)], key=lambda t: t.column
        )
        rival = Design(tuple(terms), design.intercept)
        trial = attempt(sample, rival, fit.structure.noise)
        refit = Fit(project, fit.data, trial.structure, build_model(project, fit.data, trial.structure))
        residuals = find_residuals(refit, thinned=True)
        return Candidate(
            bases, trial.log_evidence, residuals.loo_rmse, residuals.loo_log_density, bases == own
        )

    alternatives = [
        each for each in rivals if own != tuple(b if design.intercept else b.without_constant() for b in each)
    ]
    return sorted(map(score, tracked([own, *alternatives])), key=lambda candidate: -candidate.log_evidence)
