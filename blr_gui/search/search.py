"""The one search: start from the simplest model, and take the best proposal until none is better."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from heapq import nlargest

from blr_gui.core.progress import tracked
from blr_gui.inference.candidate import Candidate, settled
from blr_gui.inference.sample import Sample
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.model.response import Discrete, Positive
from blr_gui.search.priors import FEW_POINTS
from blr_gui.search.proposers import bases, correlation, features, outliers, scales, series, terms, varying
from blr_gui.search.scope import Scope
from blr_gui.search.trials import LINE, Trials

Proposer = Callable[[Trials, Candidate], Iterable[Candidate]]

CURVES: tuple[Proposer, ...] = (bases.smooth, series.wandering)
DEPARTURES: tuple[Proposer, ...] = (
    bases.finer,
    bases.about_proportion,
    scales.warps,
    scales.responses,
    outliers.outliers,
    features.features,
    correlation.correlation,
    varying.shape,
)
TABLES: tuple[Proposer, ...] = (
    series.wandering,
    terms.bends,
    scales.responses,
    terms.interactions,
    terms.interactions,
    outliers.outliers,
    features.features,
    varying.shape,
)
MOST_TURNS = 4  # that each proposer of a table has
LEAST_GAIN = 1e-4  # nats; above rounding
MOST_ROUNDS = 24
MOST_SETTLED = 3  # proposals in a round, for a discrete y
FEWEST_FOR_SCATTER = 7  # points, for their scatter to overrule their known errors
THROUGH_ALL = 0.75  # weights determined for each point, by a curve that all but passes through them
UNDERSTATED = 2.5  # times the known errors: scatter that shows them to be too small


def search(sample: Sample, scope: Scope) -> Candidate:
    """The sample must have three points or more, and x must vary."""
    if not sample.small:
        return _search_many(sample, scope)
    found = _climb(Trials(sample, scope))
    if not (scope.known_errors and sample.count < FEW_POINTS):
        return found
    # Among few points known errors count, unless only a curve through every point can meet them.
    known = _climb(Trials(sample, scope, sample.typical_error))
    interpolates = (
        sample.count >= FEWEST_FOR_SCATTER and known.mixture.effective_size > THROUGH_ALL * sample.count
    )
    return found if interpolates and found.weights.noise > UNDERSTATED * sample.typical_error else known


def _search_many(sample: Sample, scope: Scope) -> Candidate:
    """Each scale of x or y takes a pass over the rows, so a pilot settles those, and looks for outliers."""
    trials, [response, *others] = Trials(sample, scope), scope.responses
    scaled = not others and scope.warped is False and not isinstance(response, Discrete)
    if (
        scaled
        and not scope.table
        and (scope.robust is False or outliers.plainly_tame(trials.fit(_simplest(trials))))
    ):
        return _climb(trials)
    pilot = _climb(Trials(sample.pilot, replace(scope, correlated=False), whole=sample))
    scope = replace(scope, responses=(pilot.model.response,), warps=pilot.model.warps, warped=False)
    return (_extend if scope.table else _climb)(Trials(sample, scope), pilot)


def _extend(trials: Trials, pilot: Candidate) -> Candidate:
    """Each fit of a large table reads every row, so its pilot's terms stand, but for a series'."""
    wild = outliers.wild_points(trials, pilot) if pilot.model.noise.outliers else Outliers()
    best = trials.first(pilot.model.with_noise(outliers=wild))
    for proposer in (series.wandering, outliers.outliers):
        best = _improved(trials, best, [proposer]) or best
    return best


def _simplest(trials: Trials) -> Model:
    scope = trials.scope
    simplest = [each or (LINE,) for each in scope.bases]
    # Most positive series end on the square root, and starting there spares them a round.
    likely = (each for each in scope.responses if type(each) is Positive and trials.sample.y_low > 0)
    response = next(likely, scope.responses[0]) if trials.dated else scope.responses[0]
    model = Model(Design.of(simplest, scope.domains, extras=scope.extras), response, warps=scope.warps)
    return trials.laid_out(model, simplest)


def _climb(trials: Trials, pilot: Candidate | None = None) -> Candidate:
    """The curve comes first, since the other proposers read its residuals."""
    model = _simplest(trials)
    if pilot and isinstance(model.response, Discrete):
        model = pilot.model
    elif pilot and pilot.model.noise.outliers:
        model = model.with_noise(outliers=outliers.wild_points(trials, pilot))
    best = trials.first(model)
    if trials.scope.table:
        return scales.stopped(trials, _in_turns(trials, best))
    for proposer in (series.wandering, scales.responses, *CURVES) if trials.dated else CURVES:
        best = _improved(trials, best, [proposer]) or best
    for _ in range(MOST_ROUNDS):
        if best.exact or not (better := _improved(trials, best, CURVES + DEPARTURES)):
            break
        best = better
    return scales.stopped(trials, _improved(trials, best, [correlation.among_replicates]) or best)


def _in_turns(trials: Trials, best: Candidate) -> Candidate:
    """A table's fits are dear and its changes seldom rivals, so each gain is taken at once."""
    idle = 0
    for proposer in TABLES * MOST_TURNS:
        if best.exact or idle == len(TABLES):
            break
        better = _improved(trials, best, [proposer])
        best, idle = better or best, 0 if better else idle + 1
    return _improved(trials, best, [terms.fewer_interactions]) or best


def _improved(trials: Trials, best: Candidate, proposers: Iterable[Proposer]) -> Candidate | None:
    asked, score = trials.rank(best)
    needed, sample = (asked, score + LEAST_GAIN), trials.sample
    proposals = [each for proposer in tracked(list(proposers)) for each in proposer(trials, best)]
    # Many points on one predictor are reweighted only once: their curve is sure enough for rivals to share.
    reweighing = sample.small or sample.predictors > 1
    for proposal in nlargest(MOST_SETTLED, proposals, key=trials.rank):
        if reweighing and proposal.working.guess and trials.rank(proposal) > needed:
            proposal = settled(sample, proposal.model, proposal.working)
        if trials.rank(proposal) > needed:
            return proposal
    return None
