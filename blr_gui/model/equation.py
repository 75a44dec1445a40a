"""An equation as a basis: its curve at some values of its parameters, and its slope in each of them.

The curve's weight is exactly 1, and the others are steps from those values. So whatever is asked of a
linear model can be asked of an equation, and is answered by its tangent.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.wording import listed
from blr_gui.data.axis import Axis
from blr_gui.formula.calculus import derivative, linear_names
from blr_gui.formula.expression import Expression, Program, Symbol, substituted
from blr_gui.model.basis import Basis, Domain, Parameter
from blr_gui.model.form import Form, form_of

PLAIN = Axis("")
FAR_FROM_ZERO = 3.0  # spans of x; from further off, a value at zero means nothing and may overflow
MOST_FINER = 3
LANDMARKS = 64
NEAR = np.geomspace(1e-9, 0.02, 120)  # parts of the domain, from its low end or from a peak


@dataclass(frozen=True)
class Constraint:
    """What the user says of one parameter."""

    name: str
    fixed: float | None = None
    low: float | None = None
    high: float | None = None
    prior: tuple[float, float] | None = None  # a normal's mean and sd
    shared: bool = False  # by all the groups

    def __post_init__(self) -> None:
        numbers = self.fixed, self.low, self.high, *(self.prior or ())
        if not all(abs(each) <= 1e100 for each in numbers if each is not None):
            raise InputError(f"The values given for {self.name} must be numbers within ±1e100.")
        if not self.limits[0] < self.limits[1]:
            raise InputError(f"The upper bound of {self.name} must be above its lower one.")
        if self.fixed is not None and not self.limits[0] <= self.fixed <= self.limits[1]:
            raise InputError(f"{self.name} can't be fixed at {self.fixed:g}, which is outside its bounds.")
        if self.prior and not self.prior[1] >= 1e-100:
            raise InputError(f"The prior of {self.name} needs an sd above 0.")

    @property
    def limits(self) -> tuple[float, float]:
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high


@dataclass(frozen=True)
class Equation(Basis):
    """The formula is of x and y in the user's units, whatever the scales of the axes."""

    name, title, help = "equation", "Equation", "A formula whose parameters have a meaning."

    formula: str  # or a name in the gallery
    constraints: tuple[Constraint, ...] = ()
    # The rest come with the data.
    axes: tuple[Axis, Axis] = (PLAIN, PLAIN)  # of x and y, without their names
    origin: float = 0.0  # from which the formula's x is counted
    at: tuple[float, ...] = ()  # the parameters' values
    finer: int = 0  # than usual, for a summary of many rows to follow it

    def __post_init__(self) -> None:
        names = self.form.names
        for each in self.constraints:
            if each.name not in names:
                raise InputError(
                    f"The equation has no parameter “{each.name}”. It has {listed(names, most=30)}."
                )
            highest = each.limits[1] if each.fixed is None else each.fixed
            if each.name in self.form.entry.positive and highest <= 0:
                raise InputError(f"{each.name} must be above 0.")
        if len(self.at) not in (0, len(names)) or not 0 <= self.finer <= MOST_FINER:
            raise InputError("The equation's values don't match its formula.")

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {}

    @property
    def form(self) -> Form:
        return form_of(self.formula)

    @property
    def size(self) -> int:
        return 1 + len(self.form.names)

    @property
    def as_given(self) -> "Equation":
        return Equation(self.formula, self.constraints)

    def constraint(self, name: str) -> Constraint:
        return next((each for each in self.constraints if each.name == name), Constraint(name))

    def constraining(self, name: str, **changes: Any) -> Self:
        every = {each.name: each for each in self.constraints} | {
            name: replace(self.constraint(name), **changes)
        }
        return replace(
            self, constraints=tuple(every[key] for key in sorted(every) if every[key] != Constraint(key))
        )

    def rewritten(self, formula: str) -> "Equation":
        """With what was said of the parameters that keep their names."""
        names = form_of(formula).names
        return Equation(formula, tuple(each for each in self.constraints if each.name in names))

    def without_values(self) -> "Equation":
        """For data in other units. What is shared stays so."""
        shared = (Constraint(each.name, shared=True) for each in self.constraints if each.shared)
        return Equation(self.formula, tuple(shared))

    def continued(self, given: "Equation") -> Self:
        """From its own values, under the constraints of another with the same formula."""
        pairs = zip(
            map(given.constraint, self.form.names), np.clip(self.at, *given.limits).tolist(), strict=True
        )
        at = tuple(value if each.fixed is None else each.fixed for each, value in pairs)
        return replace(self, constraints=given.constraints, at=at)

    def on(self, x: Axis, y: Axis, domain: Domain) -> Self:
        """For data on these axes."""
        low, high = x.untransform(np.array([domain.low, domain.high])).tolist()
        late = self.form.entry.clock and low > FAR_FROM_ZERO * (high - low)
        origin = domain.origin or late * float(f"{low:.12g}")
        first, second = (Axis("", log=axis.log, knee=axis.knee) for axis in (x, y))
        return replace(self, axes=(first, second), origin=origin)

    @cached_property
    def free(self) -> tuple[str, ...]:
        """Those that groups share come last."""
        free = (name for name in self.form.names if self.constraint(name).fixed is None)
        return tuple(sorted(free, key=lambda name: self.constraint(name).shared))

    @cached_property
    def shared(self) -> tuple[str, ...]:
        return tuple(name for name in self.free if self.constraint(name).shared)

    @cached_property
    def linear(self) -> tuple[str, ...]:
        """The free parameters that can be solved for exactly."""
        unbounded = (name for name in self.free if np.isinf(self.constraint(name).limits).all())
        return _linear(self._shape, tuple(unbounded))

    @cached_property
    def limits(self) -> Array:
        """(2, parameters)"""
        low, high = np.array([self.constraint(name).limits for name in self.form.names]).T
        return np.array([np.where(self.form.positive, np.maximum(low, 0), low), high])

    def places(self, names: Sequence[str]) -> Array:
        return np.array(list(map(self.form.names.index, names)), np.intp)

    def sizes(self, domain: Domain, level: float, scale: float, part: float = 1.0) -> Array:
        """The largest that each parameter is likely to be, for a y of this level and spread.

        The curve may change over anything from this `part` of x's span up to x's own size.
        """
        x = self.axes[0].untransform(np.array([domain.low, domain.high])) - self.origin
        y = self.axes[1].untransform(np.array([level - scale, level + scale]))
        height = float(np.clip(np.abs(y).max(), 1e-200, 1e200))
        return np.maximum(*(self.form.sizes.at(each, height) for each in (np.abs(x).max(), part * np.ptp(x))))

    def in_order(self, values: Array) -> Array:
        """As its form has them, unless the user has said which part is which."""
        entry = self.form.entry
        said = {
            each.name for each in self.constraints if replace(each, shared=False) != Constraint(each.name)
        }
        return values if said & {entry.mirrored}.union(*entry.ascending) else self.form.in_order(values)

    def formula_x(self, x: Any) -> Any:
        """From the model's x to the formula's, in ufuncs alone."""
        x = self.axes[0].from_log(x) if self.axes[0].log else x
        x = x - self.origin if self.origin else x
        return x * np.sqrt(np.sign(x)) if self.form.entry.amounts else x  # NaN below zero

    def expressions(self, slopes: Sequence[str]) -> list[Expression]:
        """The curve on the model's scale of y, and its slopes in these parameters, from the formula's x."""
        return _expressions(self._shape, tuple(slopes))

    def evaluate(self, x: Array, values: Array, slopes: tuple[str, ...] = ()) -> Array:
        """(curves, 1 + slopes, len(x)), from the formula's x and a row of values for each curve."""
        found = np.empty((len(values), 1 + len(slopes), len(x)))
        for place, each in enumerate(_program(self._shape, slopes)(x, *values.T[:, :, None])):
            found[:, place] = each
        if not np.isfinite(found).all():  # as at a dose of zero, where the slopes tend to 0
            found[:, 1:][~np.isfinite(found[:, 1:])] = 0
        return found

    @np.errstate(all="ignore")
    def values(self, x: Array, domain: Domain) -> Array:
        values = self.evaluate(self.formula_x(x), np.array([self.at]), self.form.names)[0]
        values[0, np.isinf(values[0])] = np.nan
        return np.asarray(values)

    @np.errstate(all="ignore")
    def curves(self, x: Array, values: Array) -> Array:
        """(curves, len(x)), from the model's x."""
        return self.evaluate(self.formula_x(x), values)[:, 0]

    def constants(self, domain: Domain) -> dict[str, Any]:
        return {}

    @staticmethod
    def function(x: Any) -> Any:
        raise NotImplementedError("Its functions differ in form, and exports take them from `expressions`.")

    def resolution(self, domain: Domain) -> float:
        return domain.width / 60 / 8.0**self.finer

    def landmarks(self, domain: Domain) -> Array:
        return _landmarks(self, domain)

    def to_user(self, domain: Domain) -> Array:
        """(parameters, size)"""
        return np.column_stack([self.at, np.eye(len(self.at))])

    def labels(self, x: str) -> list[str]:
        return list(self.form.names)

    def without_lengths(self) -> Self:
        return self

    @property
    def _shape(self) -> tuple[str, Axis]:
        return self.formula, self.axes[1]


@lru_cache(maxsize=128)
def _expressions(shape: tuple[str, Axis], slopes: tuple[str, ...]) -> list[Expression]:
    curve, y = form_of(shape[0]).expression, shape[1]
    curve = substituted(y.to_log(Symbol("y")).expression, {"y": curve}) if y.log else curve
    return [curve, *(derivative(curve, name) for name in slopes)]


@lru_cache(maxsize=128)
def _program(shape: tuple[str, Axis], slopes: tuple[str, ...]) -> Program:
    return Program(_expressions(shape, slopes), ("x", *form_of(shape[0]).names))


@lru_cache(maxsize=64)
def _linear(shape: tuple[str, Axis], among: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(linear_names(_expressions(shape, ())[0], among))


@lru_cache(maxsize=32)
@np.errstate(all="ignore")
def _landmarks(equation: Equation, domain: Domain) -> Array:
    """They are closest where the curve moves most, and near zero, where many a formula ends."""
    axis, places = equation.axes[0], np.compress(equation.form.sizes.places, equation.at) + equation.origin
    places = axis.to_log(places) if axis.log else places
    places = places[(places > domain.low) & (places < domain.high)]
    around = np.append(places, domain.low)[:, None] + domain.width * np.r_[-NEAR, NEAR]
    x = np.union1d(np.linspace(domain.low, domain.high, 500), np.clip(around, domain.low, domain.high))
    rise = np.abs(np.nan_to_num(np.diff(equation.curves(x, np.array([equation.at]))[0]), posinf=0, neginf=0))
    step = rise / (rise.sum() or 1) + np.diff(x) / domain.width / 8
    way = np.append(0, np.cumsum(step))
    zero = [] if axis.log else equation.origin + domain.width * np.append(0, NEAR[::-12])
    return np.union1d(np.interp(np.linspace(0, way[-1], LANDMARKS), way, x), np.append(places, zero))
