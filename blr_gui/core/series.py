"""The automatic model of a series: trend, drift and seasons."""

from collections.abc import Sequence

from blr_gui.core.bases import Bend, Drift, Fourier, Polynomial, Spline, Swell
from blr_gui.core.basis import Basis, Domain
from blr_gui.core.design import Design, Term
from blr_gui.core.sample import Sample
from blr_gui.core.structure import Trial, attempt

MOST_HARMONICS = 6
WORTH_A_SEASON = 5.0  # nats, for the search that found the period


def series_trials(
    sample: Sample, domain: Domain, step: float, periods: Sequence[float], smooth: Trial, rough: bool
) -> list[Trial]:
    """A model that goes on wandering beyond the data, where it should replace the best `smooth` curve."""
    basis = smooth.structure.design.terms[0].basis
    wanders = isinstance(basis, Spline) and basis.order == 1
    if not (periods or rough or wanders):
        return []
    steps = next(count for count in (120, 60, 40, 24, 12, 6) if count <= max(6, domain.width / step))
    trend: list[Basis] = [Polynomial(1), Bend(), Drift(steps)]
    seasons = [season for period in periods for season in _season(period, step)]

    def trial(bases: Sequence[Basis]) -> Trial:
        return attempt(sample, Design(tuple(Term(basis, domain) for basis in bases)))

    plain = trial(trend)
    if seasons and (seasonal := trial(trend + seasons)).log_evidence > plain.log_evidence + WORTH_A_SEASON:
        return [seasonal] if seasonal.log_evidence > smooth.log_evidence - 10 else []
    return [plain] if wanders or plain.log_evidence > smooth.log_evidence - 3 else []


def _season(period: float, step: float) -> list[Basis]:
    harmonics = max(1, min(MOST_HARMONICS, int(period / step / 2 + 0.1)))
    return [Fourier(harmonics, period), Swell(harmonics, period)]
