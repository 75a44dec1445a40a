"""Other scales: a warp of x, or another kind of y."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.inference.candidate import Candidate, settled
from blr_gui.inference.sample import Sample
from blr_gui.inference.student import StudentT
from blr_gui.model.model import Model
from blr_gui.model.noise import Noise
from blr_gui.model.response import Discrete, Fenced, Floored, Number, Proportion, Response
from blr_gui.search.priors import of_response
from blr_gui.search.proposers.varying import with_shape
from blr_gui.search.scope import Scope
from blr_gui.search.trials import HOPELESS, LINE, Trials

AHEAD = 0.5  # of the span of a series
BIASED = 2.0  # standard errors


def warps(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    model = best.model
    if not trials.warps or model.design.breaks:
        return
    for other in [(), *((warp,) for warp in trials.warps)]:
        if other != model.warps:
            warped = replace(model, warps=other).with_noise(correlation=None)
            yield _refitted(trials, trials.laid_out(warped, model.design.by_predictor()), best)


def responses(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    for response in trials.scope.responses:
        if type(response) is type(best.model.response):
            continue
        model = replace(trials.unmixed(best.model), response=response)
        if isinstance(response, Discrete):
            first = settled(trials.sample, replace(model, noise=Noise()))
            yield from trials.variants(first.model, first)
        else:
            scaled = _refitted(trials, trials.laid_out(model, model.design.by_predictor()), best)
            if (
                isinstance(response, Number)
                or trials.rank(scaled) < trials.rank(best)
                or _unbiased(trials.sample, scaled)
            ):
                yield scaled


def _unbiased(sample: Sample, candidate: Candidate) -> bool:
    """Whether its mean is that of y. It isn't where the noise is far from normal, as among many zeros."""
    model, weights = candidate.model, candidate.weights
    points = sample.whole[np.delete(np.arange(sample.count), model.noise.outliers.places)]
    noise = weights.noise * model.relative_noise(points.x)
    errors = points.y - model.response.mean(model.curve(points.x, weights.mean), noise)
    return bool(abs(errors.sum()) <= BIASED * np.linalg.norm(errors))


def _refitted(trials: Trials, model: Model, best: Candidate) -> Candidate:
    """The noise's shape belongs to the old scales, so it is learnt again."""
    constant = trials.best(trials.variants(model.with_noise(shape=None), best))
    trails = trials.score(trials.fit(best.model.with_noise(shape=None), best)) - trials.score(constant)
    if trials.settled_on_series(model) and not model.noise.shape:
        return constant
    # A warp can earn its place by the noise's shape alone.
    if trials.scope.varying is False or constant.working.guess or (trails > HOPELESS and not model.warps):
        return constant
    shaped = with_shape(trials, constant)
    return trials.best(trials.variants(shaped.model)) if shaped.model.noise.shape else shaped


def stopped(trials: Trials, best: Candidate) -> Candidate:
    """A plain fit stopped at y's bounds, if it would have put points beyond them and none are there."""
    model, weights = best.model, best.weights
    if type(model.response) is not Number or not trials.scope.responses[1:]:
        return best
    x, time = trials.sample.whole.x, trials.scope.time
    if trials.series and trials.curve(model) != [LINE]:  # it will be asked for a forecast
        x = np.vstack([x, x + np.eye(x.shape[1])[time] * trials.scope.domains[time].width * AHEAD])
    matrix = model.matrix(x)
    f = matrix @ weights.mean
    sd = np.hypot(weights.noise * model.relative_noise(x), row_norms(matrix @ weights.root))
    return replace(best, model=replace(model, response=bounds_for(trials.scope, weights, f, sd)))


def bounds_for(scope: Scope, weights: StudentT, f: Array, sd: Array) -> Response:
    """For a plain fit that expects its points at f, with these sds."""

    def odds(response: Response) -> float:
        beyond = weights.probability_below(np.array([response.low - f, f - response.high]) / sd)
        return float(beyond.sum()) + of_response(response)

    fences = [Fenced(each.high) for each in scope.responses[1:] if isinstance(each, Proportion)]
    return max([Number(), Floored(), *fences], key=odds)
