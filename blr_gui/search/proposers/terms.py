"""The terms of a table: a bend for a predictor, or an interaction of two."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.inference.candidate import Candidate
from blr_gui.inference.prior import whitened_values
from blr_gui.model.design import Design, Term
from blr_gui.search.forms import forms_of
from blr_gui.search.priors import FEW_POINTS, of_table
from blr_gui.search.screening import Leftover
from blr_gui.search.trials import Trials

MOST_WEIGHTS = 900  # past this the time is out of proportion, and the other predictors stay lines
LARGEST_PRODUCT = 300  # in weights
EXAMINED = 32  # interactions, after a rough look at all
AT_ONCE = 4  # interactions; several that stand for one another would all seem to gain


def bends(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    free = [column for column in _open(trials, best) if not trials.scope.bases[column]]
    offered = [term for column in free for term in forms_of(trials, column).bends]
    if new := [term for term in offered if term not in best.model.design.terms]:
        left = leftover(trials, best)
        yield from _taken(
            trials, best, {term: left.gain(whitened_values(term, left.x)) for term in tracked(new)}
        )


def interactions(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """Where they are not sought, those that were asked for may still bend."""
    design, sought = best.model.design, trials.scope.interact is not False
    factors = [term for column in _open(trials, best) for term in forms_of(trials, column).factors]
    if len(factors) < 2 or not (sought or (design.pairs and not all(trials.scope.bases))):
        return
    left, pairs, had = leftover(trials, best), {*design.pairs}, {*design.terms}
    values = [whitened_values(factor, left.x) for factor in factors]
    rough, gains = left.rough_gains(values), {}
    for a, b in zip(*np.unravel_index(np.argsort(-rough, axis=None), rough.shape), strict=True):
        term = factors[a].times(factors[b])
        wanted = term.column < factors[b].column and (sought or term.columns in pairs)
        if wanted and term.size <= LARGEST_PRODUCT and term not in had:
            gains[term] = left.gain(_products(values[a], values[b]))
        if len(gains) == EXAMINED:
            break
    yield from _taken(trials, best, gains, AT_ONCE)


def fewer_interactions(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    """Without those that later terms have left idle. None can have gained more than half its χ²."""
    design, scope, weights = best.model.design, trials.scope, best.weights

    def less(terms: Collection[Term]) -> Design:
        return replace(design, terms=tuple(term for term in design.terms if term not in terms))

    def idle(term: Term, block: slice) -> bool:
        z = np.linalg.lstsq(weights.root[block], weights.mean[block], rcond=None)[0]
        cost = of_table(less([term]), scope, trials.sample.count) - of_table(
            design, scope, trials.sample.count
        )
        return bool(z @ z / 2 < cost)

    found = ((term, block) for term, block in design.blocks() if term.by and term not in scope.extras)
    if terms := [term for term, block in found if idle(term, block)]:
        yield trials.fit(replace(best.model, design=less(terms), log_ratio=None), best)


def leftover(trials: Trials, candidate: Candidate) -> Leftover:
    return trials.remember("leftover", candidate, partial(Leftover, candidate), 1)


def _open(trials: Trials, best: Candidate) -> list[int]:
    """The predictors that may have more terms. A series has all that its time needs."""
    scope, sample = trials.scope, trials.sample
    if not (scope.table and scope.intercept and sample.small) or scope.flat or sample.count < FEW_POINTS:
        return []
    return [c for c in range(len(scope.bases)) if c != scope.time or not best.model.design.level]


def _products(first: Array, second: Array) -> Array:
    return (first[:, :, None] * second[:, None]).reshape(len(first), -1)


def _taken(
    trials: Trials, best: Candidate, gains: dict[Term, float], most: int | None = None
) -> Iterator[Candidate]:
    """As many of the best as are worth their prior, with one form of each; failing that, the very best."""
    design, forms = best.model.design, dict[tuple[int, ...], Term]()
    for term in sorted(gains, key=lambda term: -gains[term]):
        forms.setdefault(term.columns, term)
    terms = list(forms.values())[:most]
    sizes = accumulate(term.size for term in terms)
    terms = [term for term, size in zip(terms, sizes, strict=True) if design.size + size <= MOST_WEIGHTS]
    worth = np.cumsum([0.0, *map(gains.__getitem__, terms)])
    worth += [
        of_table(design.plus(terms[:count]), trials.scope, trials.sample.count) for count in range(len(worth))
    ]
    forced = bool(trials.scope.interact and most and terms and not design.pairs)
    if count := max(int(worth.argmax()), forced):
        for taken in dict.fromkeys([count, 1]):
            yield (
                fit := trials.fit(
                    replace(best.model, design=design.plus(terms[:taken]), log_ratio=None), best
                )
            )
            if trials.rank(fit) > trials.rank(best):
                return
