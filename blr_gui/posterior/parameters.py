"""An equation's parameters and what is derived from them."""

from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array, scaled_row_norms
from blr_gui.core.errors import InputError
from blr_gui.formula.calculus import derivative
from blr_gui.formula.expression import Program, names_in
from blr_gui.model.equation import Equation
from blr_gui.posterior.lopsided import reaches
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns

LOOSE = 10.0  # times a parameter's likely size: an interval that reaches further doesn't pin it down
VANISHING = 1e-3  # of its upper end, for the lower end of one that is positive


class Quantities(NamedTuple):
    estimate: Array
    root: Array  # (quantities, any): of their covariance, by the tangent
    changes: tuple[Array, Array] | None  # (quantities, draws): each draw's to them, and to the tangent

    @property
    def sigma(self) -> Array:
        return scaled_row_norms(self.root)

    def columns(self, z: float) -> Columns:
        estimate, sigma = self.estimate, self.sigma
        below, above = reaches(*self.changes, sigma, z) if self.changes else (z * sigma, z * sigma)
        return {"estimate": estimate, "sigma": sigma, "lower": estimate - below, "upper": estimate + above}


def equation_of(posterior: Posterior) -> Equation:
    if not (equation := posterior.design.equation):
        raise InputError("Only an equation has parameters. A basis has coefficients.")
    return equation


def in_common(equation: Equation) -> Array:
    """Whether each quantity is the same in every group."""
    own = {*equation.free} - {*equation.shared}
    return np.array([own.isdisjoint(names_in(each)) for each in equation.form.quantities.values()])


def quantity_names(posterior: Posterior) -> list[str]:
    return list(equation_of(posterior).form.quantities)


@np.errstate(all="ignore")
def parameters(posterior: Posterior, level: float | None = None) -> Columns:
    """A row for each parameter, and then for each derived quantity."""
    equation = equation_of(posterior)
    columns = quantities_of(posterior)[0].columns(posterior.weights.multiplier(level))
    if posterior.groups and equation.shared:  # the typical group has these in common with every other
        places, own = in_common(equation), parameters(posterior.groups[0], level)
        for key, values in columns.items():
            values[places] = own[key][places]
    low, high = np.pad(
        equation.limits, ((0, 0), (0, len(equation.form.entry.derived))), constant_values=np.nan
    )
    return columns | {key: np.fmin(np.fmax(columns[key], low), high) for key in ("lower", "upper")}


def likely_sizes(posterior: Posterior, part: float = 1.0) -> Array:
    """Of the parameters, from the sizes of x and y."""
    domain = posterior.domain()
    f = posterior.model.matrix(np.array([[domain.low], [domain.high]]))[:, 0]
    return equation_of(posterior).sizes(domain, float(np.nan_to_num(f).mean()), posterior.y_scale, part)


@np.errstate(all="ignore")
def unpinned(posterior: Posterior) -> list[str]:
    """Those whose intervals reach far beyond any likely size, or leave even their order of magnitude open.

    Where there are fewer x than parameters, the intervals are only the broad prior's.
    """
    equation, extent = equation_of(posterior), posterior.extent
    if not posterior.count:
        return list(equation.free)
    own = [name for name in equation.free if not (name in equation.shared or equation.constraint(name).prior)]
    if (posterior.count if extent.low < extent.high else 1) < len(own):
        return own
    sizes = likely_sizes(posterior, 1 / LOOSE)
    estimate, sigma, lower, upper = (each[: len(sizes)] for each in parameters(posterior).values())
    nearest = np.abs(np.clip(0, lower, upper))
    loose = np.maximum(-lower, upper) > LOOSE * np.maximum(sizes, nearest)
    loose |= (2 * sigma > LOOSE * np.maximum(sizes, np.abs(estimate))) & np.isinf(equation.limits[1])
    loose |= equation.form.positive & (lower < VANISHING * upper)
    return [
        name
        for name, flagged in zip(equation.form.names, loose, strict=True)
        if flagged and name in equation.free
    ]


def unpinned_by_group(posterior: Posterior) -> dict[int, list[str]]:
    """For each group that has any, by its code. One curve is group 0."""
    return {
        code: names for code, own in enumerate(posterior.groups or [posterior]) if (names := unpinned(own))
    }


def estimates(posterior: Posterior, level: float | None = None) -> tuple[list[str], Columns]:
    """The names and the values that a table shows: an equation's parameters, or else the coefficients."""
    if posterior.design.equation:
        return quantity_names(posterior), parameters(posterior, level)
    return posterior.labels(), posterior.coefficients(level)


def quantities_of(posterior: Posterior) -> tuple[Quantities, Array]:
    """And their slopes in the weights."""
    equation, weights = equation_of(posterior), posterior.weights
    form, at, draws = equation.form, np.array(equation.at), weights.drawn()
    expressions = list(form.quantities.values())
    value = Program(expressions, form.names)
    slopes = Program(
        [derivative(each, name) for each in expressions for name in ("", *form.names)], form.names
    )
    gradient, estimate = np.reshape(slopes(*at), (len(expressions), -1)), np.array(value(*at))
    changes = None
    if draws:
        changes = np.array(value(*draws.values.T)) - estimate[:, None], gradient[:, 1:] @ draws.steps.T
    return Quantities(estimate, gradient @ weights.root, changes), gradient
