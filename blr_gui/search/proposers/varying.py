"""Noise that varies with x."""

from collections.abc import Iterator

import numpy as np

from blr_gui.core.arrays import row_norms
from blr_gui.inference.candidate import Candidate, centred
from blr_gui.inference.cells import CELLS, Cells
from blr_gui.inference.sample import Sample
from blr_gui.inference.varying import CellSquares, fit_noise_shape, sd_in_cells, unevenness
from blr_gui.model.noise import NoiseShape
from blr_gui.search.priors import FEWEST_FOR_NOISE, of_shape
from blr_gui.search.proposers.table_noise import table_shape
from blr_gui.search.trials import Trials

ROUNDS = 3
TIES = 5  # equal values, to show that y is rounded
UNEVEN = 2.0  # nats, by a quick look that spares most fits the search for a shape


def shape(trials: Trials, best: Candidate) -> Iterator[Candidate]:
    if trials.scope.varying is not False and best.working.guess is None:
        constant = trials.fit(best.model.with_noise(shape=None))
        yield from (constant, with_shape(trials, trials.fit(trials.unmixed(constant.model))))


def with_shape(trials: Trials, constant: Candidate) -> Candidate:
    """The better of this fit and the same with noise that varies along x."""
    return trials.remember("shaped", constant, lambda: _with_shape(trials, constant), 24)


def _with_shape(trials: Trials, constant: Candidate) -> Candidate:
    if constant.exact or not (trials.scope.varying or _uneven(trials, constant)):
        return constant
    fits = [constant]
    for _ in range(1 if trials.scope.table else ROUNDS):
        if not (shape := _learnt(trials, fits[-1])):
            break
        fits.append(trials.fit(constant.model.with_noise(shape=shape)))
        if fits[-1].log_evidence < fits[-2].log_evidence + 1:
            break
    return trials.best(fits)


def _learnt(trials: Trials, fit: Candidate) -> NoiseShape | None:
    if trials.scope.table:
        return table_shape(trials, fit, rounding(fit.working.sample))
    return fit_noise_shape(_scatter(fit), fit.model.design.terms[0].domain)


def _uneven(trials: Trials, candidate: Candidate) -> bool:
    if trials.scope.table:
        return trials.sample.count >= FEWEST_FOR_NOISE
    scatter = _scatter(candidate, leverage=False)
    needed = UNEVEN - of_shape(candidate.model)
    return scatter.points.sum() >= FEWEST_FOR_NOISE and unevenness(scatter.points, scatter.squares) >= needed


def _scatter(candidate: Candidate, leverage: bool = True) -> CellSquares:
    sample, model, weights = candidate.working.sample, candidate.model, candidate.weights
    mean, (count, freedom, squares) = centred(sample, model, weights), np.zeros((3, CELLS))
    for system in sample.systems(model.design):
        cell = Cells(model.design.terms[0].domain).of(system.site)
        count += np.bincount(cell, system.points, CELLS)
        squares += np.bincount(cell, row_norms(system.residuals(mean)) ** 2 + system.scatter, CELLS)
        if leverage:
            sigma = row_norms((system.matrix[:, :-1] @ weights.root).reshape(len(cell), -1))
            sd = weights.noise * (sd_in_cells(model.noise.shape)[cell] if model.noise.shape else 1)
            freedom += np.bincount(cell, np.maximum(system.points - (sigma / sd) ** 2, 0.05), CELLS)
    return CellSquares(count, freedom, squares + count * rounding(sample))


def rounding(sample: Sample) -> float:
    """Its variance."""
    return sample.remember("grain", (), lambda: _grain(sample)) ** 2 / 12


def _grain(sample: Sample) -> float:
    """The step to which y is rounded, at its commonest value. Ties are no sign of less noise than that."""
    values, counts = np.unique(sample.pilot.whole.y, return_counts=True)
    if len(values) < 2 or counts.max() < TIES:
        return 0.0
    return float(np.sort(np.abs(values - values[counts.argmax()]))[1])
