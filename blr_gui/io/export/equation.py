"""The mean curve as plain text, at full precision."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from blr_gui.formula.expression import trace
from blr_gui.io.export.tracing import PLAIN, number, trace_scale
from blr_gui.model.bases import Unwarped
from blr_gui.model.design import Term
from blr_gui.model.equation import Equation
from blr_gui.model.features import Turn
from blr_gui.model.polynomials import ContinuedPolynomial, Polynomial
from blr_gui.model.tabular import Blank, Category, Slope
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.words import noise_in_words, origin_in_words, response_in_words

MOST_ON_ONE_LINE = 4


def equation(posterior: Posterior) -> str:
    """A sum with a summand for each coefficient, then what its symbols and functions stand for."""
    if own := posterior.design.equation:
        return "\n".join(_formula(posterior, own))
    factors = [""] if posterior.design.intercept else []
    definitions: list[str] = []
    for term in posterior.design.terms:
        factors += map("".join, product(*(_functions(posterior, each, definitions) for each in term.factors)))
    estimates = posterior.coefficients()["estimate"]
    summands = [
        f"{'-' if value < 0 else '+'} {number(abs(value))}{factor}"
        for value, factor in zip(estimates, factors, strict=False)
    ]
    summands[0] = number(estimates[0]) + factors[0]
    total = (" " if len(summands) <= MOST_ON_ONE_LINE and not definitions else "\n  ").join(summands)
    legend = [*_meanings(posterior), *definitions, *_limits(posterior)]
    return "\n".join([f"{posterior.scale_name('y')} = {total}", *(["\nwhere"] if legend else []), *legend])


def _formula(posterior: Posterior, own: Equation) -> Iterator[str]:
    yield f"y = {own.form.text}\n\nwhere"
    yield from (f"  {name} = {number(value)}" for name, value in zip(own.form.names, own.at, strict=True))
    for symbol, axis in {"y": posterior.y_axis, "x": posterior.x_axes[0]}.items():
        if symbol == "x" and (origin := origin_in_words(posterior)):
            yield f"  {_one_line(origin)}"
        elif axis.name != symbol:
            yield f"  {symbol} is {_one_line(axis.name)}"
    if posterior.model.response.name != "number":
        yield f"  y is {response_in_words(posterior)}"


def _functions(posterior: Posterior, term: Term, definitions: list[str]) -> list[str]:
    """What each of its coefficients multiplies. Any function that needs one is added to the definitions."""
    basis, x = term.basis, _symbol(posterior, term.column)
    if isinstance(basis, Polynomial):
        return _powers(posterior, term, term.domain.origin)
    if isinstance(basis, Slope):
        return _powers(posterior, term, basis.usual(term.domain))
    if type(basis) is Unwarped and (warp := posterior.model.warp(term.column)):
        return [f"*({number(warp.centre)} + {number(warp.scale)}*sinh({x}))"]
    if isinstance(basis, Turn):
        return [f"*max({x} - {number(basis.place(term.domain))}, 0)"]
    if isinstance(basis, Category):
        return [f"*({x} == {level!r})" for level in posterior.x_axes[term.column].levels]
    if isinstance(basis, Blank):
        return [f"*({x} is blank)"]
    calls, definition = _function(f"f{len(definitions) + 1}", x, term)
    definitions.append(definition)
    return calls


def _symbol(posterior: Posterior, column: int) -> str:
    return f"x{column + 1}" if len(posterior.x_axes) > 1 else "x"


def _zero(posterior: Posterior, column: int) -> float:
    """Where the symbol counts from: a polynomial's own origin, unless other bases share its predictor."""
    alone = all(
        isinstance(f.basis, Polynomial | Slope | Blank)
        for f in posterior.design.factors
        if f.column == column
    )
    return posterior.domain(column).origin if alone and posterior.x_axes[column].dates else 0.0


def _powers(posterior: Posterior, term: Term, origin: float) -> list[str]:
    x, shift = _symbol(posterior, term.column), origin - _zero(posterior, term.column)
    if shift:
        x = f"({x} {'-' if shift > 0 else '+'} {number(abs(shift))})"
    return [f"*{x}" + (f"^{k}" if k > 1 else "") for k in range(1, term.basis.size + 1)]


def _function(name: str, x: str, term: Term) -> tuple[list[str], str]:
    """A call for each of the term's weights, and the definition, whose arguments tell the calls apart."""
    constants = term.basis.constants(term.domain)
    varying = {key: value for key, value in constants.items() if np.ndim(value)}
    given = {key: key if key in varying else float(value) for key, value in constants.items()}
    steps, [result] = PLAIN.steps(trace(term.basis.function, x="x", **given))
    calls = [f"*{name}({', '.join([x, *map(number, row)])})" for row in zip(*varying.values(), strict=True)]
    lines = [f"  {name}({', '.join(['x', *varying])}) = {result}"]
    return calls, "\n".join(lines + [f"    with {step} = {formula}" for step, formula in steps.items()])


def _meanings(posterior: Posterior) -> Iterator[str]:
    if posterior.y_axis.name != "y":
        yield f"  y is {_one_line(posterior.y_axis.name)}"
    for column, axis in enumerate(posterior.x_axes):
        symbol, name = _symbol(posterior, column), _one_line(axis.name)
        if posterior.model.warp(column) or axis.knee:
            days = ", with dates in days since 1970-01-01" * axis.dates
            yield f"  {symbol} is {PLAIN.formula(trace_scale(posterior, column, f'“{name}”'))}{days}"
        elif axis.dates:
            yield f"  {symbol} is {name}, in days since {axis.format(_zero(posterior, column), 17)}"
        elif axis.log:
            yield f"  {symbol} is the natural logarithm of {'the data’s x' if name == symbol else name}"
        elif name != symbol:
            yield f"  {symbol} is {name}"


def _limits(posterior: Posterior) -> Iterator[str]:
    """Where the sum is not the whole story."""
    for term in posterior.design.terms:
        if isinstance(term.basis, Blank):
            usual = Slope().usual(term.domain) - _zero(posterior, term.column)
            yield f"  a blank {_symbol(posterior, term.column)} counts elsewhere as {number(usual)}"
        if isinstance(term.basis, ContinuedPolynomial):
            middle = term.domain.middle - _zero(posterior, term.column)
            low, high = (number(middle + side * term.basis.edge * term.domain.width / 2) for side in (-1, 1))
            yield f"  the powers go on along their tangent below {low} and above {high}"
    if (response := posterior.model.response).name != "number":
        steps, [mean] = PLAIN.steps(trace(response.mean, f="f", noise="sd"))
        yield f"  the mean of y is {mean}"
        yield from (f"    with {step} = {formula}" for step, formula in steps.items())
        yield "    where f is the sum" + f", and sd is the noise's: {noise_in_words(posterior)}" * (
            "sd" in mean + str(steps)
        )


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())
