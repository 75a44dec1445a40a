"""A trend that goes on wandering beyond the data, with any seasons."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from blr_gui.data.units import MONTH, YEAR
from blr_gui.inference.candidate import Candidate
from blr_gui.inference.cells import CELLS
from blr_gui.model.bases import Bend, Bumps, Fourier, Ripples, Spline
from blr_gui.model.basis import Basis
from blr_gui.model.calendar import CalendarFourier, MonthDay, Weekend
from blr_gui.model.noise import Noise
from blr_gui.model.wandering import MOST_STEPS, Level, Momentum, Walk
from blr_gui.search.periods import Spacing, find_periods, harmonics_of
from blr_gui.search.priors import LOG_PRIORS
from blr_gui.search.proposers.bases import leaves_detail
from blr_gui.search.trials import LINE, Trials

CALENDAR = {1.0: 2.0, 7.0: 2.0, MONTH: 3.0, YEAR: 1.3}  # each period, and the cycles that it takes to see it
FEWEST_RIPPLES = 18  # where this many bumps win, y swings about a level, and its last tangent means nothing
CYCLES_TO_CHANGE = 2.51  # it takes more than two to see a season change
FEW_HARMONICS = 6  # those of a year of months
LONGEST_MEMORY = 12  # steps


class Season(NamedTuple):
    forms: list[list[Basis]]  # the best is taken
    log_prior: float


def wandering(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    if best.model.warps or not (along := trials.series):
        return
    basis, periods = trials.curve(best.model)[0], _periods(trials, best, along)
    rough = leaves_detail(best) if trials.scope.one_curve and not trials.dated else True
    start = best.model if best.model.design.level else trials.unmixed(best.model)

    def fit(*bases: Basis) -> Candidate:
        return trials.fit(trials.with_curve(start, *bases), best)

    if isinstance(basis, Bumps) and basis.count >= FEWEST_RIPPLES:
        yield fit(Ripples(basis.count))
    if rough or periods or isinstance(basis, Level) or (isinstance(basis, Spline) and basis.order == 1):
        trend = _trend(trials, along, periods)
        if trials.whole.small:
            seasons = _seasons(trials, trials.fit(start, best), trend, periods)
        else:  # the search of a pilot and that of all the points share them
            key = trials.scope.domains, periods, best.model.response, bool(best.model.noise.outliers)
            seasons = trials.whole.remember("seasons", key, partial(_on_pilot, trials, best, trend, periods))
        yield fit(*trend, *seasons)


def _trend(trials: Trials, along: Spacing, periods: tuple[float, ...]) -> list[Basis]:
    """Among many points a step is a cell of their summary."""
    most = MOST_STEPS if trials.whole.small else CELLS
    width = trials.scope.domains[trials.scope.time].width
    steps = min(max(round(width / along.step), 1), most)
    year = YEAR if trials.scope.dates else periods[0] if periods else width / 20
    return [
        LINE,
        Level(steps),
        Momentum(steps, min(max(round(year / along.step), 1), LONGEST_MEMORY)),
        Bend(),
    ]


def _seasons(
    trials: Trials, beside: Candidate, trend: list[Basis], periods: tuple[float, ...]
) -> list[Basis]:
    """Each in turn, if it gains. A pilot may miss what the spectrum of all the points has shown."""

    def score(*bases: Basis) -> float:
        model = trials.with_curve(beside.model, *trend, *bases)
        return trials.score(trials.fit(model, beside))

    taken: list[Basis] = []
    for forms, log_prior in _offered(trials, periods):
        form = max(forms, key=lambda form: score(*taken, *form))
        shown = periods and not (taken or trials.whole.small)
        if shown or score(*taken, *form) + log_prior > score(*taken):
            taken += form
    return taken


def _on_pilot(trials: Trials, best: Candidate, trend: list[Basis], periods: tuple[float, ...]) -> list[Basis]:
    """Each form would take a pass over many rows."""
    if not trials.sample.small:
        trials = Trials(trials.sample.pilot, trials.scope, whole=trials.sample)
        best = trials.first(replace(trials.with_curve(best.model, LINE), noise=Noise()))
    return _seasons(trials, best, trend, periods)


def _offered(trials: Trials, periods: tuple[float, ...]) -> Iterator[Season]:
    """The periods that were found, and then whatever the calendar suggests."""
    assert trials.series
    step, width = trials.series.step, trials.scope.domains[trials.scope.time].width
    calendar = [
        period
        for period, cycles in CALENDAR.items()
        if trials.scope.dates and 1.9 * step < period < width / cycles and (period != MONTH or step < 1.1)
    ]
    plain = not (periods or trials.whole.small)  # a long spectrum misses only what has too few cycles
    for period in dict.fromkeys([*periods, *(each for each in calendar if each == YEAR or not plain)]):
        harmonics = harmonics_of(period, step)
        monthly = period in calendar and step > 0.9 * MONTH
        season = (CalendarFourier if monthly else Fourier)(harmonics, period)
        changing = width > CYCLES_TO_CHANGE * period and trials.whole.small
        forms: list[list[Basis]] = [[season, Walk(min(harmonics, FEW_HARMONICS), period)]] if changing else []
        if not (changing and monthly):
            forms.append([season])
        if period not in calendar or harmonics > FEW_HARMONICS:
            forms.append([Fourier(1, period)])  # a pure tone would pay for harmonics
        if period == MONTH and period in calendar and trials.whole.small:
            forms = [[MonthDay()], *(forms if period in periods else [])]
        if period == 7 and {1.0, 7.0} <= {*calendar}:
            forms += [[Weekend(harmonics_of(1, step)), *each] for each in ([], [season])]
        yield Season(forms, LOG_PRIORS["found period"] * (period not in calendar))


def _periods(trials: Trials, best: Candidate, along: Spacing) -> tuple[float, ...]:
    """Those of the spectrum, or else the model's own. A pilot's are those of all the points."""
    own = tuple(b.period for b in best.model.design.bases if type(b) is Fourier and b.period)
    sample = (best.working.sample if trials.whole.small else trials.whole).along(trials.scope.time)
    dates, guess = trials.scope.dates, bool(best.mixture.effective_size > max(5, sample.count / 6))
    guess = guess and not trials.dated
    return (
        sample.remember("periods", (dates, guess), lambda: find_periods(sample, along, dates, guess)) or own
    )
