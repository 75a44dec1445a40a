"""Curves that go on wandering beyond the data, with any seasons."""

from collections.abc import Iterator

from blr_gui.data.units import YEAR
from blr_gui.inference.candidate import Candidate
from blr_gui.model.bases import Bend, Bumps, Drift, Fourier, Ripples, Spline, Swell
from blr_gui.model.basis import Basis
from blr_gui.search.periods import Spacing, find_periods, harmonics_of
from blr_gui.search.priors import LOG_PRIORS, PLAIN_WEIGHTS
from blr_gui.search.proposers.bases import leaves_detail
from blr_gui.search.trials import LINE, Trials

FEWEST_RIPPLES = 18  # where this many bumps win, y swings about a level, and its last tangent means nothing
STEPS = (120, 60, 40, 24, 12, 6)  # of a drift; each divides the cells of a summary
CYCLES_TO_CHANGE = 2.51  # it takes more than two to see a season change


def wandering(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    if best.model.warps or not (along := trials.series):
        return
    basis, width = best.model.design.bases[0], trials.scope.domains[0].width
    periods = _periods(trials, best, along)

    def fit(*bases: Basis) -> Candidate:
        return trials.fit(trials.with_curve(trials.unmixed(best.model), *bases), best)

    if isinstance(basis, Bumps) and basis.count >= FEWEST_RIPPLES:
        yield fit(Ripples(basis.count))
    if not (periods or leaves_detail(best) or (isinstance(basis, Spline) and basis.order == 1)):
        return
    most = width / along.step / (3 if periods else 1)  # beside a season, finer steps gain nothing
    bases: list[Basis] = [LINE, Bend(), Drift(next(n for n in STEPS if n <= max(6, most + 0.01)))]
    yield (last := fit(*bases))
    for period in periods:
        season = Fourier(harmonics := harmonics_of(period, along.step), period)
        forms: list[list[Basis]] = [[Fourier(1, period)], [season]]  # a pure tone would pay for harmonics
        forms += [[season, Swell(harmonics, period)]] if width > CYCLES_TO_CHANGE * period else []
        form = max(forms, key=lambda form: trials.score(fit(*bases, *form)))
        if trials.score(seasonal := fit(*bases, *form)) + LOG_PRIORS["found period"] > trials.score(last):
            bases += form
            yield (last := seasonal)


def _periods(trials: Trials, best: Candidate, along: Spacing) -> tuple[float, ...]:
    """Those of the spectrum, or else the model's own."""
    own = tuple(b.period for b in best.model.design.bases if type(b) is Fourier and b.period)
    sample, dates, freedom = best.working.sample, trials.scope.dates, best.mixture.effective_size
    guess = bool(freedom > max(5, sample.count / 6))
    periods = sample.remember("periods", (dates, guess), lambda: find_periods(sample, along, dates, guess))
    spans_a_year = 6 * along.step < YEAR < trials.scope.domains[0].width / 1.3
    if dates and spans_a_year and freedom > PLAIN_WEIGHTS and YEAR not in periods:
        periods += (YEAR,)  # too few cycles for a spectrum, but dates suggest it
    return periods or own
