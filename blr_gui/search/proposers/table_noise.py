"""The shape of a table's noise: its log variance is a sum of terms, fitted to the squared residuals."""

import math

import numpy as np

from blr_gui.core.arrays import Array, row_norms
from blr_gui.inference.candidate import Candidate
from blr_gui.inference.prior import Scaling, whitened_values
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import Sample
from blr_gui.inference.variances import learn_table
from blr_gui.inference.varying import DOUBT, sd_at
from blr_gui.model.design import Design, Term
from blr_gui.model.model import Model
from blr_gui.model.noise import NoiseShape
from blr_gui.search.forms import forms_of
from blr_gui.search.proposers.terms import leftover
from blr_gui.search.screening import gain
from blr_gui.search.trials import Trials

MOST_TERMS = 8
COST = 2.0  # nats for each term and each weight that it determines, since they were fitted to these residuals
PASSES = 4
LONGEST_STEP = 8.0  # that one point may ask of the log variance; an outlier would ask for thousands
SD = math.sqrt(2)  # of a squared standard normal


def table_shape(trials: Trials, fit: Candidate, least: float) -> NoiseShape | None:
    """A gamma regression, by reweighted least squares. `least` is the variance that rounding leaves."""
    left, before = leftover(trials, fit), fit.model.noise.shape
    free = np.maximum(1 - row_norms(left.doubt) ** 2, 0.05)
    squares = (left.residuals * (sd_at(before, left.x) if before else 1)) ** 2 / free
    squares += max(least / fit.weights.noise**2, 1e-4)
    squares /= squares.mean()
    terms = before.terms if before else _telling(trials, left.x, np.minimum(squares - 1, LONGEST_STEP))
    if not terms:
        return None
    model, log_variance = Model(Design(terms)), np.zeros(len(squares))
    for _ in range(PASSES):
        target = log_variance + np.minimum(squares * np.exp(-log_variance) - 1, LONGEST_STEP)
        rows = Sample([Points(left.x, target)], left.x.shape[1]).reduce(model.design)
        learnt = learn_table(rows, model.design, Scaling(0.0, 1.0), SD, model)
        model = Model(model.design, variances=learnt.components.variances, log_ratio=learnt.log_ratio)
        weights = learnt.weights().mean
        log_variance = model.design.curve(left.x, weights)
    margin, cost = (
        DOUBT * (learnt.effective_size - 1) / free.sum(),
        COST * (learnt.effective_size - 1 + len(terms)),
    )
    level = float(weights[0] - log_variance.mean() + margin)
    return NoiseShape(terms, tuple(weights[1:].tolist()), -cost, float(margin), level)


def _telling(trials: Trials, x: Array, excess: Array) -> tuple[Term, ...]:
    """The terms that, each alone, explain some of the excess of the squares."""

    def nats(term: Term) -> float:
        values = whitened_values(term, x) / SD
        values -= values.mean(axis=0)
        return gain(values.T @ values, excess @ values / SD)

    gains = {term: nats(term) for column in range(x.shape[1]) for term in forms_of(trials, column).noise}
    ranked, needed = sorted(gains, key=lambda term: -gains[term]), math.log(len(gains) or 1)
    taken = [term for term in ranked[:MOST_TERMS] if gains[term] > needed] or ranked[
        : bool(trials.scope.varying)
    ]
    return tuple(sorted(taken, key=lambda term: term.column))
