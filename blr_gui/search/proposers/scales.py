"""Other scales: a warp of x, or another kind of y."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.inference.candidate import Candidate, settled
from blr_gui.model.model import Model
from blr_gui.model.noise import Noise
from blr_gui.model.response import Discrete, Fenced, Floored, Number, Proportion, Response
from blr_gui.model.warp import Warp
from blr_gui.search.priors import of_response
from blr_gui.search.proposers.series import along_series
from blr_gui.search.proposers.varying import with_shape
from blr_gui.search.trials import HOPELESS, Trials

FEWEST_PLACES = 5
BUNCHED = 0.9  # Kolmogorov's statistic, which x drawn evenly at random seldom pass


def warps(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """About the lowest x, for dilutions and sampling times; and about the middle, for long tails."""
    scope, model = trials.scope, best.model
    if scope.warped is False or any(basis.local for basis in model.design.bases):
        return
    if not scope.warped and along_series(trials):
        return
    x = np.unique(trials.sample.whole.x[:, 0])
    if len(x) < (2 if scope.warped else FEWEST_PLACES):
        return
    low, middle, high = np.quantile(x, [0.25, 0.5, 0.75]).tolist()
    both = Warp(min(scope.domains[0].low, x[0].item()), (x[1] - x[0]).item()), Warp(middle, high - low)
    uneven = _unevenness(x)
    evened = [replace(warp, evens=uneven - _unevenness(warp(x))) for warp in both]
    bunched = uneven * math.sqrt(len(x)) > BUNCHED
    useful = [(warp,) for warp in evened if scope.warped or (bunched and warp.evens > uneven / 4)]
    for other in [(), *useful]:
        if other != model.warps:
            warped = replace(model, warps=other).with_noise(correlation=None)
            yield _refitted(trials, trials.laid_out(warped, [model.design.bases]), best)


def responses(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    for response in trials.scope.responses:
        if type(response) is type(best.model.response):
            continue
        model = replace(trials.unmixed(best.model), response=response)
        if isinstance(response, Discrete):
            first = settled(trials.sample, replace(model, noise=Noise()))
            yield from trials.variants(first.model, first)
        else:
            yield _refitted(trials, model, best)


def _refitted(trials: Trials, model: Model, best: Candidate) -> Candidate:
    """The noise's shape belongs to the old scales, so it is learnt again."""
    variants = list(trials.variants(model.with_noise(shape=None), best))
    if trials.scope.varying is False or variants[0].working.guess:
        return trials.best(variants)
    if (
        trials.score(trials.best(variants))
        < trials.score(trials.fit(best.model.with_noise(shape=None), best)) - HOPELESS
        and not model.warps
    ):
        return trials.best(variants)
    shaped = with_shape(trials, trials.best(variants))
    return trials.best(trials.variants(shaped.model)) if shaped.model.noise.shape else shaped


def _unevenness(x: Array) -> float:
    """How far ascending x lie from even steps over their range, at most."""
    return float(np.abs((x - x[0]) / (x[-1] - x[0]) - np.linspace(0, 1, len(x))).max())


def stopped(trials: Trials, best: Candidate) -> Candidate:
    """A plain fit stopped at y's bounds, if it would have put points beyond them and none are there."""
    model, weights, bounded = best.model, best.weights, trials.scope.responses[1:]
    if type(model.response) is not Number or not bounded:
        return best
    matrix = model.matrix(x := trials.sample.whole.x)
    noise = weights.noise * (model.noise.shape.at(model.warped(x)[:, 0]) if model.noise.shape else 1)
    f, sd = matrix @ weights.mean, np.hypot(noise, row_norms(matrix @ weights.root))

    def odds(response: Response) -> float:
        beyond = weights.probability_below(np.array([response.low - f, f - response.high]) / sd)
        return float(beyond.sum()) + of_response(response)

    fences = [Fenced(each.high) for each in bounded if isinstance(each, Proportion)]
    return replace(best, model=replace(model, response=max([Number(), Floored(), *fences], key=odds)))
