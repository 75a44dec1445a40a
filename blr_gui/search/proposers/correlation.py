"""Errors that are like their neighbours'."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.inference.candidate import Candidate, serial_correlation
from blr_gui.inference.rows import triangle
from blr_gui.model.model import Model
from blr_gui.model.noise import Correlation
from blr_gui.search.priors import FEWEST_FOR_NOISE, LOG_PRIORS, wiggles_as_noise
from blr_gui.search.proposers.bases import POLYNOMIALS
from blr_gui.search.trials import LINE, Trials

DISTINCT = 0.9  # of the x; where more repeat, x is no time or place along which errors could linger
CHASING = 0.5  # weights determined, for each distinct x
MOST_UNPENALISED = 8  # weights
MOST_ALIKE = 0.84  # neighbouring residuals, for an automatic curve to leave them unfollowed
UNDERSTATED = 3.0  # over their number: by how much residuals understate the likeness of the errors
BRIEF, LONGEST = 0.2, 3.0  # of the span of x
WITHIN_SPAN = 0.5  # for an equation: longer errors are an unseen offset, and its level is a quoted parameter
CLEAR = 2.0  # standard errors
TOLERANCE = 0.15  # of a log variance


def correlation(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """About the best curve and about a line, since a curve that wiggles may be following the errors."""
    scope = trials.scope
    if scope.correlated is False or best.working.guess is not None:
        return
    if not scope.correlated and _repeats(trials):
        return
    if not scope.correlated and trials.dated and (level := best.model.design.level):
        # Where the level can follow every point, errors that linger would only draw the forecast back.
        if level.basis.size < trials.sample.count - 1:
            yield from _correlated(trials, best.model.with_noise(correlation=None))
        return
    independent = best.model.with_noise(correlation=None)
    yield trials.fit(independent)
    yield from _correlated(trials, independent)
    if scope.one_curve:
        line = trials.with_curve(independent, LINE)
        series = trials.series and not best.model.noise.correlation
        yield from _correlated(trials, line, _lead_by_wiggles(trials, best) if series else 0)


def among_replicates(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """A curve through the mean at nearly every x may be chasing an error that the points there share.

    It is asked last, since on the way to the best curve it would win too easily.
    """
    scope = trials.scope
    if not (scope.correlated is None and scope.one_curve and best.working.guess is None and _repeats(trials)):
        return
    if best.mixture.effective_size > CHASING * len(best.sites.x):
        plain = best.model.with_noise(shape=None)
        for basis in POLYNOMIALS:
            for each in _correlated(trials, trials.with_curve(plain, basis)):
                if (found := each.model.noise.correlation) and found.share < MOST_ALIKE:
                    yield each


def _repeats(trials: Trials) -> bool:
    pilot = trials.sample.pilot
    return len(np.unique(pilot.whole.x[:, 0])) < DISTINCT * pilot.count


def _lead_by_wiggles(trials: Trials, best: Candidate) -> float:
    """How far the best score would fall, were every curve charged for what correlated errors could do."""
    plain = (
        each for each in trials.fitted if not (each.model.noise.correlation or each.model.design.seasonal)
    )
    rivals = best, *plain
    charged = (
        trials.score(each) - wiggles_as_noise(each.model, each.mixture.effective_size, trials.sample.count)
        for each in rivals
    )
    return max(trials.score(best) - max(charged), 0)


def _correlated(trials: Trials, model: Model, log_prior: float = 0) -> Iterator[Candidate]:
    scope, plain = trials.scope, trials.fit(model)
    sites = plain.sites
    likeness, significance = serial_correlation(sites)
    # Errors that linger only within a cell of many points show as too much scatter among the cells.
    excess = (np.mean(sites.rows[:, -1] ** 2) / plain.weights.noise**2 - 1) * math.sqrt(len(sites.x) / 2)
    worth_a_look = min(math.sqrt(len(sites.x)) / 10, CLEAR)  # a few points hide much of their likeness
    suspect = len(sites.x) >= FEWEST_FOR_NOISE and (significance > worth_a_look or excess > CLEAR)
    too_alike = likeness > MOST_ALIKE - UNDERSTATED / len(sites.x)
    if scope.one_curve and (too_alike or model.warps or model.noise.shape):
        suspect = False  # errors that linger so long, or that also grow, could stand in for any curve
    if suspect or (scope.correlated and len(sites.x) > 3):
        key = plain.model, scope.one_curve
        found, gain = plain.working.sample.remember(
            "correlation", key, partial(_likeliest, plain, scope.one_curve)
        )
        if gain < 0 and not scope.correlated:
            return
        correlated = trials.fit(model.with_noise(correlation=found))
        if trials.rank(correlated) > trials.rank(plain):
            found = replace(found, log_prior=found.log_prior + log_prior)
            yield replace(correlated, model=correlated.model.with_noise(correlation=found))


def _likeliest(candidate: Candidate, automatic: bool) -> tuple[Correlation, float]:
    """One to stand for a grid of them: a likely one that leaves the trend as unsure as they all do.

    Beside it, the nats that the grid gains on independent errors.
    """
    sites = candidate.sites
    step, span, crowd = np.median(np.diff(sites.x)), np.ptp(sites.x), sites.points.mean()
    # Residuals as smooth as a curve are misfit, and a long memory would only drown the level in doubt.
    reach = WITHIN_SPAN if candidate.model.design.equation else LONGEST
    longest = max(span * (BRIEF if serial_correlation(sites)[0] > MOST_ALIKE else reach), step)
    doublings = 1.2 if candidate.working.sample.small else 2.0  # between lengths; cells hide the short ones
    length, ratio = (
        each.ravel()
        for each in np.meshgrid(
            np.geomspace(step / 2, longest, round(math.log2(2 * longest / step) / doublings) + 1),
            np.geomspace(0.7 / crowd, 99, 3 + round(2 * math.log(crowd))),  # of shared variance to own
        )
    )
    grid = list(map(Correlation, length.tolist(), (ratio / (1 + ratio)).tolist()))
    scores = _restricted(candidate, [Correlation(step, 0.0), *grid])
    independent, (log_likelihood, variance) = scores[0, 0], scores[:, 1:]
    mass = np.exp(log_likelihood - np.logaddexp.reduce(log_likelihood))
    mismatch = (np.log(variance / (mass @ variance)) / TOLERANCE) ** 2 / 2
    # Errors longer than the data are mostly an offset that nobody sees, and would only widen the bands.
    chosen = int(np.argmax(np.where(length <= span, log_likelihood - mismatch, -np.inf)))
    like_a_curve = np.add(length > BRIEF * span, ratio < ratio.max(), dtype=float)
    log_prior = automatic * LOG_PRIORS["correlation like a curve"] * like_a_curve
    total = np.logaddexp.reduce(log_likelihood + log_prior) - np.logaddexp.reduce(log_prior)
    return replace(grid[chosen], log_prior=float(total - log_likelihood[chosen])), float(total - independent)


def _restricted(candidate: Candidate, grid: list[Correlation]) -> Array:
    """(2, grid): the restricted log likelihood, and the variance of a slope.

    The trend that it allows for is the whole design where that is small, and else a line.
    """
    sites, weights = candidate.sites, candidate.weights
    count, residuals = sites.points.sum(), sites.rows[:, -1]
    trend = np.sqrt(sites.points)[:, None] * np.vander((sites.x - sites.x.mean()) / np.ptp(sites.x), 2, True)
    if len(weights.mean) <= min(MOST_UNPENALISED, len(sites.x) - 3):
        r = triangle(both := np.hstack([trend, sites.rows[:, :-1]]))
        trend = both[:, np.abs(r.diagonal()) > 1e-9 * np.linalg.norm(both, axis=0)]
    size, columns = trend.shape[1], np.column_stack([trend, residuals])
    within = max(weights.noise**2 * (count - weights.effective_size) - residuals @ residuals, 0)
    rows, log_volume = sites.whitened(grid, columns)
    sizes = np.abs(np.asarray(np.linalg.qr(rows, mode="r")).diagonal(axis1=1, axis2=2))
    squares = within * (count > len(columns)) + sizes[:, -1] ** 2 + 1e-300
    log_volume -= np.log(sizes[:, :-1]).sum(axis=1)
    return np.array([log_volume - (count - size) / 2 * np.log(squares), squares / sizes[:, 1] ** 2])
