"""The automatic basis: candidates, tried and ranked by their evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.inference.candidate import Candidate, fit_candidate, serial_correlation, with_varying_noise
from blr_gui.inference.prior import flat_prior
from blr_gui.inference.sample import Sample
from blr_gui.inference.solver import least_squares
from blr_gui.model.bases import Bumps, Polynomial, Spline
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Design
from blr_gui.search.periods import spacing
from blr_gui.search.series import series_trial

POLYNOMIALS = tuple(Polynomial(degree) for degree in (1, 2, 3))
ALL_ROUND = Spline(43, 2)
COARSE = (*map(Bumps, (3, 5, 8, 12, 18, 27)), ALL_ROUND, Spline(43, 1))
FINE = (*map(Bumps, (40, 60, 90, 128)), Spline(123, 2), Spline(123, 1))
UNPENALISED = (*POLYNOMIALS, *map(Spline, (6, 9, 13, 19)))
FEW_POINTS = 12
FEWEST_FOR_SCATTER = 7


@dataclass(frozen=True)
class Search:
    """One predictor's search for a basis."""

    sample: Sample
    domain: Domain
    dates: bool = False
    intercept: bool = True
    varying: bool | None = None  # whether the noise varies; by default the evidence decides
    known_errors: bool = False

    def design(self, *bases: Basis) -> Design:
        return Design.of([bases], [self.domain], self.intercept)

    def rank(self, bases: Sequence[Basis]) -> list[Candidate]:
        """Among few points known errors count, unless only a curve through every point can meet them."""

        def ranked(noise: float | None) -> list[Candidate]:
            return _ranked(
                fit_candidate(self.sample, self.design(b), known_noise=noise) for b in tracked(bases)
            )

        candidates, claimed, count = ranked(None), self.sample.typical_error, self.sample.count
        if not (candidates and self.known_errors and count < FEW_POINTS):
            return candidates
        known = ranked(claimed)
        interpolates = count >= FEWEST_FOR_SCATTER and known[0].mixture.effective_size > 0.75 * count
        return candidates if interpolates and candidates[0].weights.noise > 2.5 * claimed else known

    def best(self) -> Candidate:
        sample = self.sample
        candidates = self.rank([basis for basis in POLYNOMIALS + COARSE if self._in_reach(basis)])
        rough = self._leaves_detail(candidates[0])
        if rough:
            candidates = _ranked(candidates + self.rank([basis for basis in FINE if self._in_reach(basis)]))
        if self.intercept and sample.count >= FEW_POINTS:
            along = spacing(sample)
            if along.regular or self.dates:
                series = series_trial(sample, self.domain, along, self.dates, candidates[0], rough)
                candidates = [series] if series else candidates
        return self._with_noise(candidates)

    def best_unpenalised(self) -> Candidate:
        """The best of the few bases that least squares can be trusted with."""
        candidates = self.rank([b for b in UNPENALISED if b.size <= max(3, self.sample.count // 3)])
        determined = (
            candidate for candidate in candidates if _determined(self.sample, candidate.model.design)
        )
        return self._with_noise([next(determined, candidates[0])])

    def _in_reach(self, basis: Basis) -> bool:
        """A polynomial through every point, or bumps closer than the points, would imitate the noise."""
        if isinstance(basis, Polynomial):
            return basis.degree <= self.sample.count - 2
        return not isinstance(basis, Bumps) or basis.count <= max(3, self.sample.count * 2 // 3)

    def _leaves_detail(self, candidate: Candidate) -> bool:
        """Whether finer bases have a chance. Most samples are spared them, and they cost the most."""
        if candidate.mixture.effective_size > 16:
            return True
        return serial_correlation(self.sample, candidate.model, candidate.weights)[1] > 2

    def _with_noise(self, candidates: list[Candidate]) -> Candidate:
        """The best trial's noise shape, if it earns one, and then the runners-up again under that shape."""
        if self.varying is False:
            return candidates[0]
        best = with_varying_noise(self.sample, candidates[0], forced=bool(self.varying))
        if best.model.noise is None:
            return best
        others = (
            fit_candidate(self.sample, candidate.model.design, best.model.noise, best.noise_cost)
            for candidate in candidates[1:4]
        )
        return _ranked([best, *others])[0]


def choose_for_several(
    sample: Sample, given: Sequence[Sequence[Basis]], domains: Sequence[Domain], intercept: bool, flat: bool
) -> Design:
    """The given bases and, for each predictor with none, a spline where it bends and a line where not."""
    line, curve = Polynomial(1), Spline(min(23, max(6, sample.count // 8)))
    if flat or sample.count < FEW_POINTS:
        return Design.of([bases or [line] for bases in given], domains, intercept)
    both = Design.of([bases or [line, curve] for bases in given], domains, intercept)
    sizes = fit_candidate(sample, both).variances.effective_sizes
    bent = {
        term.column
        for term, size in zip(both.terms, sizes, strict=True)
        if term.basis == curve and size > 1.8
    }
    return Design.of(
        [bases or [curve if column in bent else line] for column, bases in enumerate(given)],
        domains,
        intercept,
    )


def _ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The best first. A hair's charge for size settles ties, which rounding would settle at random."""

    def merit(candidate: Candidate) -> float:
        design, count = candidate.model.design, candidate.mixture.spectrum.qr.rows.points
        # With a handful of points the winner is often just lucky, and its band too narrow.
        head_start = 3 < count < FEW_POINTS and design.terms[0].basis == ALL_ROUND
        return candidate.log_evidence + 1.0 * head_start - 1e-3 * design.size

    return sorted(candidates, key=merit, reverse=True)


def _determined(sample: Sample, design: Design) -> bool:
    try:
        least_squares(sample.reduce(design), flat_prior(design), None)
    except InputError:
        return False
    return True
