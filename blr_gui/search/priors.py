"""Every preference of the search, as a log prior in nats beside that of a plain line."""

import math
from collections.abc import Sequence

import numpy as np

from blr_gui.inference.candidate import Candidate
from blr_gui.inference.sample import Sample
from blr_gui.model.bases import Spline
from blr_gui.model.basis import Basis
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.noise import Noise, Outliers
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.response import Count, Floored, Number, Positive, Response
from blr_gui.model.warp import Warp
from blr_gui.search.scope import Scope

FEW_POINTS = 12  # below this there is no step or peak, and no series but on even dates
FEWEST_FOR_NOISE = 20  # points, to tell varying or correlated noise from the curve
ALL_ROUND = Spline(43, 2)

LOG_PRIORS = {
    # The curve
    "weight": -1e-3,  # each; it settles ties, which rounding would settle at random
    "all-round spline, on few points": 1.0,  # the best of many rivals is then often just lucky
    "unwarped": 3.0,  # sizes often keep in proportion, and then this line holds far beyond the data
    "level": 2.0,  # it forecasts, and the evidence judges only the fit within the data
    "ripples": 3.0,  # likewise
    "series on dates": 10.0,  # at even steps: a trend that has held so far seldom goes on holding
    "season": -1.0,  # each
    "walk": 1.0,  # seasons do change
    "found period": -5.5,  # for the search that found it, where the calendar didn't suggest it
    "step": -3.0,  # less ln n, since it could be at any point
    "peak": -4.0,  # likewise, and of any width
    "feature in a series": -2.0,  # on top of that: a level that has jumped once may jump again
    "wild prior": -0.005,  # times the prior's variance over y's: such a curve runs away between the points
    "wild prior of a count": -0.05,  # the same on a log scale, where zeros would pull it down without end
    "warp": 13.0,  # times how far it evens x, since the evidence can't see into the gaps
    "line on uneven x": 1.0,  # and the warp's due, since a line does nothing wild in the gaps either
    "bend in a table": -0.5,  # each, beside the cost of choosing among the predictors
    "interaction": -1.0,  # each, times ln(n / 40): among more points, fewer true ones are barely seen
    "choice of pairs": 0.6,  # times its cost: the pairs of related predictors stand for one another
    # Groups
    "shared term": -1.0,  # each, for its variances
    "a group apart": -12.0,  # each: its own search's choices are not charged for in its evidence
    # The response
    "number": 0.0,
    "binary": 0.0,
    "positive": -3.0,  # coefficients lose their units
    "positive series": 3.5,  # on top of that: a series has no coefficients to quote, and swings with its size
    "proportion": -3.5,  # small numbers need not be parts of a whole
    "percentage": -8.0,  # numbers below 100 seldom are
    "positive, stopped": -0.5,  # on y's own scale; against the points that were to be expected past the bound
    "proportion, stopped": -1.0,
    "percentage, stopped": -3.0,
    "count": -3.0,  # whole numbers are often just rounded
    # The noise
    "outliers": -3.0,  # any at all; their rate is in the evidence
    "outlier after another": 2.0,  # a fault tends to last; but a run that never ends may be the curve
    "heavy tails": -2.0,  # as the rival of outliers
    "varying noise": -2.0,
    "varying noise in a series": -5.0,  # on top of that: it would swallow the moves of the level
    "correlated noise": -1.0,
    "correlation like a curve": -2.5,  # beside an automatic curve: if it is long, and if white noise is added
    "wiggle as noise": 0.45,  # in a series, for each weight past the first few that a curve needs
    "wiggles as noise, at most": 100.0,  # over n, since among many points the evidence can tell
    "another batch's own noise": -6.0,  # 1 in 20, anywhere in 20 nats of variance
}
PLAIN_WEIGHTS = 4  # that a curve may need without wiggling


def log_prior(
    candidate: Candidate, sample: Sample, warps: Sequence[Warp], scope: Scope, dated: bool
) -> float:
    """`warps` are those on offer."""
    model, automatic = candidate.model, scope.one_curve
    total = LOG_PRIORS["weight"] * model.design.size + candidate.components.log_prior
    wild = "wild prior of a count" if isinstance(model.response, Count) else "wild prior"
    total += sum(of_basis(basis, sample.count) for basis in model.design.bases)
    total += (
        automatic * LOG_PRIORS[wild] * (candidate.mixture.prior_sd / candidate.working.scaling.scale) ** 2
    )
    if scope.table:
        total += of_table(model.design, scope, sample.count)
    if model.design.level:
        total += dated * LOG_PRIORS["series on dates"] + of_shape(model) * bool(model.noise.shape)
        total += dated * LOG_PRIORS["feature in a series"] * model.departures["features"]
        total += dated * (type(model.response) is Positive) * LOG_PRIORS["positive series"]
    return total + _of_warps(model, warps) + of_response(model.response) + _of_noise(model.noise, sample)


def of_table(design: Design, scope: Scope, count: int) -> float:
    """Each count of bends, or of interactions, is as likely as another. So among many, each is less so."""
    free = [column for column, given in enumerate(scope.bases) if not given]
    bends = [t.column for t in design.terms if t.main and isinstance(t.basis, Spline) and t.column in free]
    asked, products = (
        {term.columns for term in scope.extras if term.by},
        sum(bool(t.by) for t in design.terms),
    )
    pairs = _log_choices(math.comb(len(scope.bases), 2) - len(asked), len({*design.pairs} - asked))
    each = LOG_PRIORS["bend in a table"] * len(bends)
    each += LOG_PRIORS["interaction"] * products * max(math.log(count / 40), 0.5)
    return each - _log_choices(len(free), len({*bends})) - LOG_PRIORS["choice of pairs"] * pairs


def _log_choices(among: int, taken: int) -> float:
    """Past the half, one more is no likelier for there being fewer left."""
    return math.log(math.comb(among, min(taken, among // 2)))


def of_shared(model: Model) -> float:
    """Of a model that groups share."""
    noise, terms = model.noise, LOG_PRIORS["shared term"] * len(model.design.terms)
    total = terms + LOG_PRIORS["warp"] * sum(warp.evens for warp in model.warps) + of_response(model.response)
    total += LOG_PRIORS["weight"] * model.design.size + LOG_PRIORS["outliers"] * bool(noise.outliers)
    return total + (LOG_PRIORS["varying noise"] + noise.shape.log_prior if noise.shape else 0)


def of_shape(model: Model) -> float:
    """What varying noise would cost this model, beyond what it costs any."""
    return LOG_PRIORS["varying noise in a series"] * bool(model.design.level)


def _of_warps(model: Model, offered: Sequence[Warp]) -> float:
    line = model.design.bases == (Polynomial(1),) and type(model.response) is Number
    if offered and line and not (model.warps or model.noise.correlation):
        return LOG_PRIORS["warp"] * max(warp.evens for warp in offered) + LOG_PRIORS["line on uneven x"]
    return LOG_PRIORS["warp"] * sum(warp.evens for warp in model.warps)


def _of_noise(noise: Noise, sample: Sample) -> float:
    total = 0.0
    if noise.outliers:
        total += LOG_PRIORS["outliers"] + LOG_PRIORS["outlier after another"] * _followers(
            noise.outliers, sample
        )
    if noise.shape:
        total += LOG_PRIORS["varying noise"] + noise.shape.log_prior
    if noise.correlation:
        total += LOG_PRIORS["correlated noise"] + noise.correlation.log_prior
    return total


def _followers(outliers: Outliers, sample: Sample) -> int:
    """How many come next to the one before along x, in runs with tame points on both sides."""
    if len(outliers) < 2 or not sample.small or sample.predictors > 1:
        return 0
    x = sample.whole.x[:, 0]
    tame = np.sort(np.delete(x, outliers.places))
    gaps = np.searchsorted(tame, wild := np.setdiff1d(x[outliers.places], tame))
    inside = gaps[(wild > tame[0]) & (wild < tame[-1])]
    return len(inside) - len(np.unique(inside))


def of_basis(basis: Basis, count: int) -> float:
    if basis == ALL_ROUND and 3 < count < FEW_POINTS:
        return LOG_PRIORS["all-round spline, on few points"]
    usual = basis.seasonal * LOG_PRIORS["season"]
    return LOG_PRIORS.get(basis.name, usual) - basis.local * math.log(count)


def wiggles_as_noise(model: Model, effective_size: float, count: int) -> float:
    """Against a curve, where the rival is a line with correlated errors. In time, errors mostly linger.

    The evidence hardly tells the two apart. A level forecasts no better than such a line, so it is matched.
    """
    wiggles = LOG_PRIORS["wiggle as noise"] * max(effective_size - PLAIN_WEIGHTS, 0)
    forecasts = (
        0 if model.design.seasonal else sum(max(of_basis(basis, count), 0) for basis in model.design.bases)
    )
    return min(wiggles, LOG_PRIORS["wiggles as noise, at most"] / count) + forecasts


def of_response(response: Response) -> float:
    kind = "percentage" if 1 < response.high < math.inf else response.name
    return LOG_PRIORS[f"{kind}, stopped" if isinstance(response, Floored) else kind]
