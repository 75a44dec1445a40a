"""The automatic model of a series: trend, drift and seasons."""

from blr_gui.data.units import YEAR
from blr_gui.inference.candidate import Candidate, fit_candidate
from blr_gui.inference.sample import Sample
from blr_gui.model.bases import Bend, Bumps, Drift, Fourier, Polynomial, Ripples, Spline, Swell
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Design
from blr_gui.search.periods import Spacing, find_periods, harmonics_of

WORTH_A_SEASON = 3.0  # nats, for the search that found the period
# Evidence judges the fit within the data, so a model that forecasts may trail a smooth curve by these nats.
DRIFT_ALLOWANCE, SEASON_ALLOWANCE = 3.0, 10.0
FEWEST_RIPPLES = 18  # where this many bumps win, y swings about a level, and its last tangent means nothing


def series_trial(
    sample: Sample, domain: Domain, along: Spacing, dates: bool, smooth: Candidate, rough: bool
) -> Candidate | None:
    """A model that goes on wandering beyond the data, where it should replace the best `smooth` curve."""
    basis, freedom = smooth.model.design.terms[0].basis, smooth.mixture.effective_size
    wanders = isinstance(basis, Spline) and basis.order == 1
    periods = find_periods(sample, along, dates, guess=freedom > max(5, sample.count / 6))
    seasons = [_season(period, along.step, domain) for period in periods]
    if dates and freedom > 4 and YEAR not in periods and 6 * along.step < YEAR < domain.width / 1.3:
        seasons.append([Fourier(1, YEAR)])  # too few cycles for a spectrum, but dates suggest it
    if not (seasons or rough or wanders):
        return None

    def candidate(bases: list[Basis]) -> Candidate:
        return fit_candidate(sample, Design.of([bases], [domain]))

    most = domain.width / along.step / (3 if seasons else 1)  # beside a season, finer steps gain nothing
    steps = next(n for n in (120, 60, 40, 24, 12, 6) if n <= max(6, most + 0.01))
    bases: list[Basis] = [Polynomial(1), Bend(), Drift(steps)]
    best, allowance = candidate(bases), DRIFT_ALLOWANCE
    for season in seasons:
        if (seasonal := candidate(bases + season)).log_evidence > best.log_evidence + WORTH_A_SEASON:
            best, bases, allowance = seasonal, bases + season, SEASON_ALLOWANCE
    if wanders or best.log_evidence > smooth.log_evidence - allowance:
        return best
    if allowance == SEASON_ALLOWANCE:  # a pure tone pays dearly for harmonics that it doesn't have
        tones = [Fourier(1, each.period) for each in bases if type(each) is Fourier]
        if (pure := candidate([*bases[:3], *tones])).log_evidence > smooth.log_evidence - allowance:
            return pure
    if isinstance(basis, Bumps) and basis.count >= FEWEST_RIPPLES:
        return candidate([Ripples(basis.count)])
    return None


def _season(period: float, step: float, domain: Domain) -> list[Basis]:
    """It takes more than two cycles to see a season change."""
    kinds = (Fourier, Swell) if domain.width > 2.51 * period else (Fourier,)
    return [kind(harmonics_of(period, step), period) for kind in kinds]
