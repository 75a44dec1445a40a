"""The terms that a predictor of a table may have."""

from functools import partial
from typing import NamedTuple

import numpy as np

from blr_gui.model.bases import Spline
from blr_gui.model.design import Term
from blr_gui.model.tabular import Blank, Category, Slope, Stretched
from blr_gui.search.trials import Trials
from blr_gui.search.warping import find_warps

LONG_TAIL = 0.12  # of the unevenness that a warp takes away; normal x seldom reach it


class Forms(NamedTuple):
    bends: list[Term]
    factors: list[Term]  # of interactions
    noise: list[Term]  # of its log variance


def forms_of(trials: Trials, column: int) -> Forms:
    return trials.remember("forms", column, partial(_forms, trials, column), trials.sample.predictors)


def _forms(trials: Trials, column: int) -> Forms:
    scope, x = trials.scope, trials.sample.pilot.whole.x[:, column]
    values, term = np.unique(x[~np.isnan(x)]), partial(Term, domain=scope.domains[column], column=column)
    blank = [term(Blank())] * (term(Blank()) in scope.extras)
    if len(values) < 2:
        return Forms([], [], blank)
    if categories := [term(basis) for basis in scope.bases[column] if isinstance(basis, Category)]:
        return Forms([], categories, categories)
    if len(values) == 2:
        return Forms([], [term(Slope())], [term(Slope()), *blank])
    warps = () if scope.warped is False else find_warps(values, forced=bool(scope.warped))
    warps = tuple(warp for warp in warps if scope.warped or warp.evens > LONG_TAIL)
    warp = max(warps, key=lambda warp: warp.evens, default=None)

    def spline(count: int, order: int = 2) -> Term:
        return term(Stretched(count, order, warp.centre, warp.scale) if warp else Spline(count, order))

    line = spline(4) if warp else term(Slope())  # a product of long tails runs away beyond the data
    return Forms([spline(20), spline(30, 1)], [line, spline(7)], [spline(6), *blank])
