"""The automatic model of a series: trend, drift and seasons."""

from collections.abc import Sequence

from blr_gui.core.bases import Bend, Bumps, Drift, Fourier, Polynomial, Ripples, Spline, Swell
from blr_gui.core.basis import Basis, Domain
from blr_gui.core.design import Design, Term
from blr_gui.core.periods import Spacing, find_periods, harmonics_of
from blr_gui.core.sample import Sample
from blr_gui.core.structure import Trial, attempt
from blr_gui.core.units import YEAR

WORTH_A_SEASON = 3.0  # nats, for the search that found the period
WORTH_A_FORECAST = 3.0, 10.0  # the nats by which a series model may trail a smooth curve: plain, seasonal
FEWEST_RIPPLES = 18  # where this many bumps win, y swings about a level, and its last tangent means nothing


def series_trial(
    sample: Sample, domain: Domain, along: Spacing, dates: bool, smooth: Trial, rough: bool
) -> Trial | None:
    """A model that goes on wandering beyond the data, where it should replace the best `smooth` curve."""
    basis = smooth.structure.design.terms[0].basis
    wanders = isinstance(basis, Spline) and basis.order == 1
    strained = smooth.mixture.effective_size > max(5, sample.count / 6)
    periods = find_periods(sample, along, dates, guess=strained)
    if not (periods or rough or wanders):
        return None

    def trial(bases: Sequence[Basis]) -> Trial:
        return attempt(sample, Design(tuple(Term(basis, domain) for basis in bases)))

    steps = next(n for n in (120, 60, 40, 24, 12, 6) if n <= max(6, domain.width / along.step + 0.01))
    bases: list[Basis] = [Polynomial(1), Bend(), Drift(steps)]
    best = plain = trial(bases)
    likely = dates and YEAR not in periods and 3 * along.step < YEAR < domain.width / 1.3
    for period in (*periods, *[YEAR] * likely):
        kinds = (Fourier, Swell) if domain.width > 2.51 * period else (Fourier,)
        season = [kind(harmonics_of(period, along.step), period) for kind in kinds]
        if (seasonal := trial(bases + season)).log_evidence > best.log_evidence + WORTH_A_SEASON:
            best, bases = seasonal, bases + season
    if wanders or best.log_evidence > smooth.log_evidence - WORTH_A_FORECAST[best is not plain]:
        return best
    if isinstance(basis, Bumps) and basis.count >= FEWEST_RIPPLES:
        return trial([Ripples(basis.count)])
    return None
