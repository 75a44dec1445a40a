"""Smooth curves, from a line to one of fine detail."""

from collections.abc import Iterator, Sequence

from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.inference.candidate import Candidate, serial_correlation
from blr_gui.inference.prior import flat_prior
from blr_gui.inference.solver import least_squares
from blr_gui.model.bases import Bumps, Spline
from blr_gui.model.basis import Basis
from blr_gui.model.polynomials import ContinuedPolynomial, Polynomial
from blr_gui.search.priors import ALL_ROUND
from blr_gui.search.trials import LINE, Trials, proportional

POLYNOMIALS = (LINE, ContinuedPolynomial(2), ContinuedPolynomial(3))
COARSE = (*map(Bumps, (3, 5, 8, 12, 18, 27)), ALL_ROUND, Spline(43, 1))
FINE = (*map(Bumps, (40, 60, 90, 128)), Spline(123, 2), Spline(123, 1))
UNPENALISED = (*map(Polynomial, (1, 2, 3)), *map(Spline, (6, 9, 13, 19)))
MOST_COARSE = 16  # weights determined; past this the finer bases have a chance


def smooth(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    if trials.settled_on_series(best.model):
        return _curves(trials, best, [ALL_ROUND])  # if that can't win, no smooth curve will
    if not trials.scope.flat:
        return _curves(trials, best, POLYNOMIALS + COARSE + proportional(best.model))
    few = [basis for basis in UNPENALISED if basis.size <= max(3, trials.sample.count // 3)]
    return filter(_determined, _curves(trials, best, few))


def about_proportion(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """On a warp, a curve about y in proportion to x, which then holds beyond the data."""
    if trials.scope.one_curve and not trials.scope.flat and (line := proportional(best.model)):
        yield trials.fit(trials.with_curve(best.model, ALL_ROUND, *line), best)


def finer(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """Most samples are spared these, and they cost the most."""
    wanted = trials.scope.one_curve and not trials.scope.flat and not trials.settled_on_series(best.model)
    return _curves(trials, best, FINE if wanted and leaves_detail(best) else ())


def leaves_detail(candidate: Candidate) -> bool:
    return candidate.mixture.effective_size > MOST_COARSE or serial_correlation(candidate.sites)[1] > 2


def _curves(trials: Trials, best: Candidate, bases: Sequence[Basis]) -> Iterator[Candidate]:
    if trials.scope.one_curve and not best.model.design.seasonal:
        for basis in tracked([basis for basis in bases if _in_reach(basis, best.working.sample.count)]):
            yield trials.fit(trials.with_curve(trials.unmixed(best.model), basis), best)


def _in_reach(basis: Basis, count: int) -> bool:
    """A polynomial through every point, or bumps closer than the points, would imitate the noise."""
    if isinstance(basis, Polynomial):
        return basis.degree <= count - 2
    return not isinstance(basis, Bumps) or basis.count <= max(3, count * 2 // 3)


def _determined(candidate: Candidate) -> bool:
    try:
        least_squares(
            candidate.working.sample.reduce(candidate.model.design, candidate.model.noise),
            flat_prior(candidate.model.design),
            None,
        )
    except InputError:
        return False
    return True
