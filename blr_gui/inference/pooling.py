"""A model fitted to all the groups at once, with their likeness learnt."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.inference.candidate import with_dispersion
from blr_gui.inference.deviations import (
    Deviations,
    NoiseScales,
    Reaches,
    learn_noise_scales,
    learn_ratios,
    learn_reaches,
)
from blr_gui.inference.hierarchy import GroupTriangles, Hierarchy, reduce_groups
from blr_gui.inference.prior import Prior, standard_prior
from blr_gui.inference.sample import Sample
from blr_gui.inference.solver import at_ratio
from blr_gui.inference.student import StudentT
from blr_gui.inference.working import Working, reweighted, working
from blr_gui.model.model import Model

MOST_CELLS = 10_000_000  # groups times weights squared
TRUST = 4.0  # points' worth, in the usual noise, of a group that may have its own
PASSES = 3  # for the noise, where α is given

deviations_of = lru_cache(maxsize=4)(Deviations)


class Likeness(NamedTuple):
    log_ratios: Array
    scales: NoiseScales
    reaches: Reaches


class PoolingPremises(NamedTuple):
    """What a pooled fit takes as given."""

    groups: int
    noise: float | None = None  # its sd
    equal_noise: bool = False


@dataclass(frozen=True, eq=False)
class Pooled:
    model: Model
    working: Working
    hierarchy: Hierarchy
    likeness: Likeness
    noise: float | None

    @cached_property
    def typical(self) -> StudentT:
        return self.at(1.0, self.noise)

    @cached_property
    def scatter(self) -> tuple[Array, Array]:
        return self.hierarchy.scatter(self.typical)

    @cached_property
    def means(self) -> Array:
        return self.hierarchy.means(self.typical)

    @property
    def deviation(self) -> Array:
        """A root of a new group's covariance, over the noise's variance. It may be an odd one too."""
        return self.hierarchy.deviation * math.sqrt(self.likeness.reaches.factors.mean())

    @property
    def log_evidence(self) -> float:
        return self.typical.log_evidence

    def at(self, stretch: float, noise: float | None) -> StudentT:
        """The typical weights, with each prior variance over the noise's `stretch` times the learnt one."""
        log_ratio = float(np.logaddexp.reduce(self.likeness.log_ratios[: len(self.model.variances)]))
        weights = at_ratio(self.hierarchy.rows(stretch), self._prior, log_ratio + math.log(stretch), noise)
        more = self.working.log_jacobian + self.likeness.scales.log_prior + self.likeness.reaches.log_prior
        return replace(weights, log_evidence=weights.log_evidence + more)

    def given(self, prior_sd: float | None, noise: float | None) -> tuple[StudentT, float]:
        """The typical weights and the stretch. The deviations keep in proportion to the prior's sd."""
        learnt, noise = self.typical, self.noise or noise
        if not prior_sd and noise == self.noise:
            return learnt, 1.0
        sd, prior_sd = noise or learnt.noise, prior_sd or learnt.prior_sd
        for _ in range(1 if noise else PASSES):
            stretch = float(np.clip(prior_sd / learnt.prior_sd * learnt.noise / sd, 1e-30, 1e6)) ** 2
            weights = self.at(stretch, sd)
            if not noise:
                squares, freedom = (each.sum() for each in self.hierarchy.scatter(weights, stretch))
                sd = math.sqrt((squares + learnt.noise**2) / (freedom + 1))
        return replace(weights, dof=math.inf if noise else learnt.dof, prior_sd=prior_sd), stretch

    @cached_property
    def between_dof(self) -> float:
        """Satterthwaite's for the typical curve, whose doubt comes partly from the few groups."""
        root, within = self.typical.root / self.typical.noise, self.at(1e-12, 1.0).root
        r = self.hierarchy.rows(1e-12).r[:, :-1]
        share = 1 - np.square(r @ within).sum() / np.square(r @ root).sum()
        groups = max(int(np.count_nonzero(self.hierarchy.points)) - 1, 1)
        return float(groups / max(share**2, 1e-9))

    @cached_property
    def _prior(self) -> Prior:
        return standard_prior(self.model.design, self.model.variances, self.working.scaling)


def pool(
    sample: Sample,
    model: Model,
    premises: PoolingPremises,
    near: Pooled | None = None,
    provisional: bool = False,
) -> Pooled:
    """It starts from the likeness of a fit `near` it with as many terms, and keeps that if `provisional`."""
    count = len(deviations_of(model.design).least)
    known = near.likeness if near and len(near.likeness.log_ratios) == count else None

    def solve(problem: Working) -> tuple[Model, Array, Pooled]:
        nonlocal model, known
        given = premises if problem.guess is None else PoolingPremises(premises.groups, 1.0, equal_noise=True)
        triangles = reduce_groups(problem.sample, model, premises.groups)
        if provisional and known and len(known.scales.sd) == premises.groups:
            fit = _pooled(problem, model, triangles, known, given.noise)
        else:
            fit = _learnt(problem, model, triangles, given, known.log_ratios if known else None)
        known = fit.likeness
        if problem.guess is None:
            return model, np.empty(0), fit
        if not provisional:
            model = with_dispersion(sample.pilot, model, fit.means, 1 - fit.scatter[1].sum() / sample.count)
        return model, fit.means, fit

    return reweighted(sample, working(sample, model), solve, tolerance=0.1)


def _learnt(
    problem: Working, model: Model, triangles: GroupTriangles, premises: PoolingPremises, start: Array | None
) -> Pooled:
    ways, scales = deviations_of(model.design), NoiseScales(np.ones(premises.groups))

    def at(scales: NoiseScales, start: Array | None) -> Pooled:
        ratios = learn_ratios(triangles.scaled(scales.sd), ways, premises.noise, start)
        normal = Likeness(ratios, scales, Reaches(np.ones(premises.groups)))
        fit = _pooled(problem, model, triangles, normal, premises.noise)
        reaches = learn_reaches(fit.hierarchy, fit.typical, 1e6 if premises.equal_noise else TRUST)
        hierarchy = fit.hierarchy.reaching(reaches.factors)
        return replace(fit, hierarchy=hierarchy, likeness=normal._replace(reaches=reaches))

    fit = at(scales, start)
    for _ in range(0 if premises.equal_noise else 2):
        squares, freedom = fit.scatter
        if math.isinf((scales := learn_noise_scales(squares * scales.sd**2, freedom)).dof):
            break
        fit = at(scales, fit.likeness.log_ratios)
    return fit


def _pooled(
    problem: Working, model: Model, triangles: GroupTriangles, likeness: Likeness, noise: float | None
) -> Pooled:
    design, ratios = model.design, np.exp(likeness.log_ratios[: len(model.variances)])
    root = deviations_of(design).root(likeness.log_ratios)
    hierarchy = Hierarchy(problem.sample, design, triangles.scaled(likeness.scales.sd), root)
    model = replace(model, variances=tuple((ratios / ratios.sum()).tolist()), log_ratio=None)
    return Pooled(model, problem, hierarchy.reaching(likeness.reaches.factors), likeness, noise)
