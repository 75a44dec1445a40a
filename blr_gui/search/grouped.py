"""The search for a model that groups share, among a few smooth curves and those of single groups."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from blr_gui.core.arrays import row_norms
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.inference.cells import CELLS, Cells
from blr_gui.inference.pooling import MOST_CELLS, Pooled, PoolingPremises, pool
from blr_gui.inference.sample import SMALL, Sample
from blr_gui.inference.varying import CellSquares, fit_noise_shape, unevenness
from blr_gui.inference.working import curve_at
from blr_gui.model.bases import Fourier, Spline, Unwarped
from blr_gui.model.calendar import CalendarFourier
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.model.response import Number, Scaled
from blr_gui.search.misfits import wild_in_groups
from blr_gui.search.priors import FEWEST_FOR_NOISE, of_shared
from blr_gui.search.proposers.scales import bounds_for
from blr_gui.search.proposers.varying import UNEVEN, rounding
from blr_gui.search.scope import Scope
from blr_gui.search.trials import LINE, Trials
from blr_gui.search.wildness import credible

PILOT_GROUPS = 24
SMOOTH = [LINE, Spline(10)], [LINE, Spline(23)]
ROUNDS = 3


def some_groups(sample: Sample, codes: Sequence[int]) -> Sample:
    """Numbered afresh."""
    if list(codes) == list(range(1 + max(max(batch.by_group) for batch in sample.batches))):
        return sample
    parts = (batch[np.isin(batch.codes, codes)] for batch in sample.batches)
    numbered = (replace(each, group=np.searchsorted(codes, each.codes).astype(np.int16)) for each in parts)
    return Sample(numbered, sample.predictors)


def shared_model(sample: Sample, scope: Scope, premises: PoolingPremises, singles: Sequence[Model]) -> Model:
    """The best for a pilot of the groups, with no outliers. `singles` are some groups' own models."""
    codes = np.unique(np.linspace(0, premises.groups - 1, PILOT_GROUPS).astype(int)).tolist()
    pilot = some_groups(sample, codes)
    if not pilot.small:
        pilot = Sample([pilot.some(SMALL)], sample.predictors)
    trials, few = Trials(pilot, scope), premises._replace(groups=len(codes))
    design = Design.of([each or [LINE] for each in scope.bases], scope.domains, extras=scope.extras)
    start = trials.laid_out(Model(design, scope.responses[0], warps=scope.warps), design.by_predictor())
    if premises.groups * start.design.size**2 > MOST_CELLS:
        raise InputError(
            f"{premises.groups:,} groups of {start.design.size:,} weights are too many: "
            f"the limit on the groups times the weights squared is {MOST_CELLS:,}."
        )
    best = pool(pilot, start, few)
    # The evidence of many groups at the same few x is blind to the gaps, and would outweigh a warp's prior.
    warped = scope.warped or 2 * sum(bool(single.warps) for single in singles) > len(singles)

    def rank(fit: Pooled) -> tuple[bool, float]:
        return bool(warped and fit.model.warps), _score(fit)

    for proposer in (_curves, _scales, _curves):
        shape = best.model.noise.shape
        for model in tracked(list(proposer(trials, best.model, singles))):
            if premises.groups * model.design.size**2 <= MOST_CELLS and (model != best.model or not shape):
                fit = pool(pilot, model, few, best)
                best = max(best, _shaped(pilot, scope, few, fit) if proposer is _scales else fit, key=rank)
    best = _shaped(pilot, scope, few, best) if scope.varying and not best.model.noise.shape else best
    if best.model.noise.shape and not scope.varying:  # an outlier may have passed for noise that varies
        rivals = best.model, best.model.with_noise(shape=None)
        best = max((cleaned(pilot, scope, few, model) for model in rivals), key=_score)
    return _stopped(pilot, scope, best).with_noise(outliers=Outliers())


def cleaned(sample: Sample, scope: Scope, premises: PoolingPremises, model: Model) -> Pooled:
    """On these points, less their outliers. Each fit starts afresh, as that of a reopened project will."""
    plain = best = pool(sample, model, premises)
    for _ in range(ROUNDS if scope.robust is not False and isinstance(model.response, Scaled) else 0):
        wild = wild_in_groups(sample, best)
        if wild == best.model.noise.outliers or not credible(sample, wild):
            break
        best = pool(sample, model.with_noise(outliers=wild), premises)
    return max(plain, best, key=_score)


def _stopped(sample: Sample, scope: Scope, fit: Pooled) -> Model:
    """At y's bounds, if a new group's points would be expected beyond them."""
    model, typical = fit.model, replace(fit.typical, dof=min(fit.typical.dof, fit.between_dof))
    if type(model.response) is not Number or not scope.responses[1:]:
        return model
    matrix, root = (
        model.matrix(x := sample.whole.x),
        np.hstack([typical.root, typical.noise * fit.deviation]),
    )
    sd = np.hypot(typical.noise * model.relative_noise(x), row_norms(matrix @ root))
    return replace(model, response=bounds_for(scope, typical, matrix @ typical.mean, sd))


def _score(fit: Pooled) -> float:
    return fit.log_evidence + of_shared(fit.model)


def _curves(trials: Trials, model: Model, singles: Sequence[Model]) -> Iterator[Model]:
    scope = trials.scope
    if scope.one_curve and not scope.flat:
        # A shape belongs to its warp, so once there is one the warp stays.
        for warps in [model.warps] if model.noise.shape or scope.warps else [(), *zip(trials.warps)]:
            for bases in ([LINE], *SMOOTH):
                yield trials.laid_out(replace(model, warps=warps), [bases])
    for single in [] if all(scope.bases) else dict.fromkeys(singles):
        design = single.design
        special = design.tabular or design.size > SMOOTH[-1][-1].size + 2 or design.seasonal or design.breaks
        if special and not (model.noise.shape and single.warps != model.warps):
            with suppress(InputError):  # it has too many weights
                yield _like(trials, model, single)


def _like(trials: Trials, model: Model, single: Model) -> Model:
    """With one group's terms. A series' wandering is too much to share, so only its seasons are."""
    every, time = single.design.by_predictor(), trials.scope.time
    every[time] = [basis for basis in every[time] if not basis.placed]
    if single.design.level:
        seasons = (basis for basis in every[time] if type(basis) in (Fourier, CalendarFourier))
        every[time] = [*SMOOTH[-1], *seasons]
    elif trials.scope.one_curve and not any(isinstance(b, Unwarped | type(LINE)) for b in every[time]):
        every[time].insert(0, LINE)
    products = [term for term in single.design.terms if term.by and term.columns not in model.design.pairs]
    return trials.laid_out(replace(model, design=model.design.plus(products), warps=single.warps), every)


def _scales(trials: Trials, model: Model, singles: Sequence[Model]) -> Iterator[Model]:
    for response in trials.scope.responses:
        yield trials.laid_out(replace(model, response=response), model.design.by_predictor())


def _shaped(sample: Sample, scope: Scope, premises: PoolingPremises, constant: Pooled) -> Pooled:
    """The better of this fit and the same with noise that varies along x."""
    if scope.varying is False or scope.table or constant.working.guess is not None:
        return constant
    fits, domain = [constant], constant.model.design.terms[0].domain
    for _ in range(ROUNDS):
        fit, rows = fits[-1], constant.working.sample
        points, (_, freedom) = rows.whole, fit.scatter
        cell = Cells(domain).of(points.x[:, 0])
        weight = 1 if points.weight is None else points.weight * rows.typical_error
        f = np.concatenate([*curve_at(sample, fit.model, fit.means)])
        squares = ((points.y - f) * weight / fit.likeness.scales.sd[points.codes]) ** 2 + rounding(rows)
        free = np.maximum(freedom / np.maximum(fit.hierarchy.points, 1), 0.05)[points.codes]
        scatter = CellSquares(*(np.bincount(cell, each, CELLS) for each in (None, free, squares)))
        uneven = rows.count >= FEWEST_FOR_NOISE and unevenness(scatter.points, scatter.squares) >= UNEVEN
        if not (squares.any() and (uneven or scope.varying)):
            break
        fits.append(pool(sample, fit.model.with_noise(shape=fit_noise_shape(scatter, domain)), premises, fit))
        if fits[-1].log_evidence < fit.log_evidence + 1:
            break
    return max(fits, key=lambda fit: (bool(scope.varying and fit.model.noise.shape), _score(fit)))
