"""An equation's best parameters, its tangent there, and its evidence."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.inference.equations.descent import Descent
from blr_gui.inference.equations.drawing import draw
from blr_gui.inference.equations.misfit import Misfit
from blr_gui.inference.equations.observed import Observed
from blr_gui.inference.equations.starts import find_starts, never_finite
from blr_gui.inference.equations.tangent import Tangent, for_learning_alpha
from blr_gui.inference.prior import ASSUMED_NOISE, Scaling
from blr_gui.inference.rows import triangle
from blr_gui.inference.sample import Sample
from blr_gui.inference.solver import lower_root
from blr_gui.inference.student import Draws, StudentT
from blr_gui.model.design import Design
from blr_gui.model.equation import MOST_FINER, Equation
from blr_gui.model.model import Model

SUMMARY_TOLERANCE = 0.05  # of the noise, over all the rows; a smooth formula's error is far less
VALLEYS = 3  # that are followed down on the points themselves
STEPS, FEW_STEPS = 100, 12
TIED = 1e-5  # of a sum of squares; the earlier start then stands
PASSES = 8  # for the noise, which weighs the points against any prior


class EquationPremises(NamedTuple):
    y: Scaling
    noise: float | None = None  # its sd, if that is given, over the sample's typical error
    prior_sd: float | None = None  # of the curve about y's level; infinite for least squares
    provisional: bool = False  # it goes on from the model's values, with no search and few draws
    rough: bool = False  # it is only to be ranked, so the last digits don't matter


@dataclass(frozen=True, eq=False)
class EquationFit:
    """In the place of a Mixture."""

    model: Model
    student: StudentT
    shared: Array | None = None  # as a group's

    def weights(self) -> StudentT:
        return self.student

    @property
    def log_evidence(self) -> float:
        return self.student.log_evidence

    @property
    def noise(self) -> float:
        return self.student.noise

    @property
    def prior_sd(self) -> float:
        return self.student.prior_sd

    @property
    def effective_size(self) -> float:
        return self.student.effective_size


def fit_equation(sample: Sample, model: Model, premises: EquationPremises) -> EquationFit:
    """The model's outliers aren't among these points."""

    def work(model: Model) -> EquationFit:
        [fit] = fit_together([sample], [model], premises)
        weights, equation = fit.student, _equation(fit.model)
        if premises.provisional or equation.finer == MOST_FINER or sample.small:
            return fit
        curves = np.column_stack([weights.mean, weights.root])
        error = sample.summary_error(fit.model.design, model.noise.shape, curves)
        coarse = error > SUMMARY_TOLERANCE * weights.noise
        return work(placed(fit.model, replace(equation, finer=equation.finer + 1))) if coarse else fit

    if premises.provisional:
        return work(model)
    blank = placed(model, replace(_equation(model), at=(), finer=0))
    key = blank.design, model.noise.shape, model.noise.correlation, premises
    found = sample.remember("equation", key, partial(work, blank))
    return replace(found, model=replace(model, design=found.model.design))


@np.errstate(all="ignore")
def fit_together(
    samples: Sequence[Sample], models: Sequence[Model], premises: EquationPremises
) -> list[EquationFit]:
    """One curve; or several with one noise and their shared parameters, from the values that each has."""
    problem = _Problem(samples, models, premises)
    misfits = problem.misfits(problem.given or ASSUMED_NOISE * premises.y.scale / problem.unit)
    first, starts = _equation(models[0]), np.array([[_equation(model).at] for model in models])
    others = starts[0]
    if models[1:]:
        starts = _in_common(first, starts, premises.provisional)
    elif not first.at:
        key = replace(first, finer=0), misfits[0].domain, premises.y, misfits[0].anchored
        broad = misfits[0] if misfits[0].anchored else replace(misfits[0], prior_sd=math.inf)
        valleys, trials = samples[0].remember("values", key, partial(find_starts, broad))
        starts, others = valleys[None, :VALLEYS], np.vstack([valleys, trials])
    values, noise = _best(misfits, starts, premises, others), problem.given
    for _ in range(0 if noise else PASSES):
        before, noise = misfits[0].noise / samples[0].typical_error, problem.noise(misfits, values)
        misfits = problem.misfits(noise)
        if not problem.has_priors or abs(noise / before - 1) < 1e-3:
            break
        values = _best(misfits, values[:, None], premises, others)
    return problem.fits(misfits, values, None if first.at else others)


def placed(model: Model, equation: Equation) -> Model:
    return replace(model, design=Design((replace(model.design.terms[0], basis=equation),)))


def _equation(model: Model) -> Equation:
    assert model.design.equation
    return model.design.equation


def _in_common(equation: Equation, starts: Array, provisional: bool) -> Array:
    """Groups' own values, with the median of each that is shared; and then, with the median of all."""
    medians = np.broadcast_to(np.median(starts, axis=0), starts.shape)
    own = np.where(np.isin(equation.form.names, equation.shared), medians, starts)
    return own if provisional else np.concatenate([own, medians], axis=1)


def _best(misfits: Sequence[Misfit], starts: Array, premises: EquationPremises, others: Array) -> Array:
    """(groups, parameters). One curve that has no value at any start tries the `others`."""
    descent, exact = Descent(misfits), not (premises.provisional or premises.rough)
    steps, least = (STEPS, 1e-15) if exact and misfits[1:] else (FEW_STEPS, 1e-6)
    values, cost = descent.descend(starts, steps, 0.0, 100 * least if premises.provisional else least)
    if not (np.isfinite(cost).any() or misfits[1:]):
        values, cost = descent.descend(others[None], STEPS, 0.0, 1e-6)
    if not np.isfinite(cost).any():
        raise never_finite(misfits[0], others)
    best = values[:, np.argmax(cost <= cost.min() * (1 + TIED))]
    if exact and not misfits[1:]:
        best = descent.descend(best[:, None], STEPS, 0.0, 1e-7)[0][:, 0]
        best = _polished(misfits[0], best[0])[None]
    return best if misfits[1:] else descent.equation.in_order(best)


def _polished(misfit: Misfit, values: Array) -> Array:
    """To the last digits, by MINPACK's Levenberg–Marquardt, which never squares the slopes."""
    from scipy.optimize import leastsq  # it takes long to import, and only equations need it

    equation, (low, high) = misfit.equation, misfit.equation.limits
    inside = {
        name
        for name, clear in zip(equation.form.names, (low < values) & (values < high), strict=True)
        if clear
    }
    names = tuple(name for name in equation.free if name in inside)
    places, trial = equation.places(names), values.copy()

    def rows(own: Array, slopes: tuple[str, ...] = ()) -> Array:
        trial[places] = own
        return np.asarray(
            np.clip(np.nan_to_num(misfit.rows(trial[None], slopes)[0], nan=1e100), -1e100, 1e100)
        )

    if not 0 < len(names) <= rows(values[places]).size:
        return values
    # Where slopes are nearly alike, SciPy reads a number beyond the last of them, so a fit would not repeat.
    # An idle parameter, with a row of its own, puts a zero there.
    found = leastsq(  # type: ignore[call-overload]  # the stubs deny that `rows` gives floats
        lambda own: np.append(rows(own[:-1])[0], 0.0), np.append(values[places], 0.0),
        Dfun=lambda own: np.pad(-rows(own[:-1], names)[1:], (0, 1)),
        full_output=True, col_deriv=True, ftol=1e-15, xtol=1e-15, maxfev=40 * len(names),
    )[0][:-1]  # fmt: skip
    # A sum of squares stops falling at half of the digits. Plain Newton steps give the rest.
    longest = 1e-5
    for _ in range(PASSES):
        r = triangle(rows(found, names)[::-1].T)
        with suppress(np.linalg.LinAlgError):
            step = solve_triangular(r[: len(names), :-1], r[: len(names), -1], check_finite=False)[::-1]
            if 1e-11 < (size := np.abs(step / found).max()) < longest:
                found, longest = found + step, size
                continue
        break
    trial[places] = found
    return trial if ((low <= trial) & (trial <= high)).all() else values


@dataclass(frozen=True, eq=False)
class _Problem:
    samples: Sequence[Sample]
    models: Sequence[Model]
    premises: EquationPremises

    @cached_property
    def observed(self) -> list[Observed]:
        return list(map(Observed.of, self.samples, self.models))

    @cached_property
    def equation(self) -> Equation:
        """One curve shares with no other."""
        equation = _equation(self.models[0])
        for name in equation.shared * (len(self.samples) == 1):
            equation = equation.constraining(name, shared=False)
        return equation

    @cached_property
    def count(self) -> int:
        return sum(each.count for each in self.samples)

    @property
    def unit(self) -> float:
        return self.samples[0].typical_error

    def _size(self, names: Sequence[str]) -> int:
        return sum(1 if name in self.equation.shared else len(self.samples) for name in names)

    @cached_property
    def unknowns(self) -> int:
        """The parameters that only the points can settle."""
        return self._size([name for name in self.equation.free if not self.equation.constraint(name).prior])

    @cached_property
    def prior_sd(self) -> float:
        """Where the points can't settle the parameters, a broad prior gives way to one as wide as y."""
        premises, places = self.premises, sum(len(each.x) for each in self.observed)
        few = places < self.unknowns or not self.count
        if premises.prior_sd == math.inf and (few or (self.count == self.unknowns and not premises.noise)):
            raise InputError(
                f"With the flat prior, these data can't determine {self.unknowns} parameters"
                f"{' and the noise too' * (not few)}: add points at other x, fix a parameter, "
                "or let α be automatic."
            )
        return premises.prior_sd or (premises.y.scale if few else math.inf)

    @property
    def given(self) -> float | None:
        assumed = (
            ASSUMED_NOISE * self.premises.y.scale / self.unit if self.count <= max(self.unknowns, 1) else None
        )
        return self.premises.noise or assumed

    @property
    def has_priors(self) -> bool:
        return self.prior_sd < math.inf or self.unknowns < self._size(self.equation.free)

    def misfits(self, noise: float) -> list[Misfit]:
        return [
            Misfit(
                self.equation,
                model.design.terms[0].domain,
                observed,
                self.premises.y,
                noise * sample.typical_error,
                self.prior_sd,
                len(self.samples),
            )
            for sample, model, observed in zip(self.samples, self.models, self.observed, strict=True)
        ]

    def noise(self, misfits: Sequence[Misfit], values: Array) -> float:
        """Over the typical error."""
        tangent = Tangent(misfits, values)
        determined = tangent.determined if self.has_priors else self.unknowns
        squares = tangent.squares * (misfits[0].noise / self.unit) ** 2
        least = 1e-16 * max(max(-each.y_low, each.y_high) or 1.0 for each in self.samples) / self.unit
        return max(math.sqrt(squares / max(self.count - determined, 1)), least)

    def fits(self, misfits: Sequence[Misfit], values: Array, starts: Array | None) -> list[EquationFit]:
        tangent, premises = Tangent(misfits, values), self.premises
        determined = tangent.determined if self.has_priors else self.unknowns
        dof = math.inf if self.given else max(self.count - determined, 1)
        evidence = math.nan if premises.prior_sd == math.inf else tangent.log_evidence(self.count, dof)
        if self.prior_sd == math.inf:
            evidence += for_learning_alpha(self.unknowns - 1, self.count, premises.y.scale / misfits[0].noise)
        drawn = cache(partial(draw, misfits, values, tangent.roots, dof, starts, premises.provisional))

        def own(group: int) -> Draws | None:
            return every[group] if (every := drawn()) else None

        fits, size = [], len(self.equation.free) - len(self.equation.shared)
        for group, (misfit, model, root) in enumerate(zip(misfits, self.models, tangent.roots, strict=True)):
            wide = np.zeros((values.shape[1] + 1,) * 2)
            wide[1 + self.equation.places(self.equation.free), : len(root)] = root
            mean, prior_sd = np.eye(len(wide))[0], premises.prior_sd or premises.y.scale
            shares = evidence / len(misfits) * bool(self.count), determined / len(misfits)
            weights = StudentT(
                mean, lower_root(wide), dof, misfit.noise, prior_sd, *shares, None, partial(own, group)
            )
            wide[:, :size] = 0
            equation = replace(_equation(model), at=tuple(values[group].tolist()))
            fits.append(EquationFit(placed(model, equation), weights, wide if misfits[1:] else None))
        return fits
