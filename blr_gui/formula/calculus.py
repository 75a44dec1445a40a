"""Derivatives of expressions, and the names in which one is linear."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from blr_gui.formula.expression import Call, Expression, Symbol, names_in

# For each argument, the ufunc's slope, from its value f and its arguments.
SLOPES: dict[str, Callable[..., tuple[Any, ...]]] = {
    "add": lambda f, a, b: (1.0, 1.0),
    "subtract": lambda f, a, b: (1.0, -1.0),
    "negative": lambda f, a: (-1.0,),
    "multiply": lambda f, a, b: (b, a),
    "divide": lambda f, a, b: (1 / b, -f / b),
    "power": lambda f, a, b: (_slope_of_power(f, a, b), f * np.log(a)),
    "maximum": lambda f, a, b: ((1 + np.sign(a - b)) / 2, (1 - np.sign(a - b)) / 2),
    "minimum": lambda f, a, b: ((1 - np.sign(a - b)) / 2, (1 + np.sign(a - b)) / 2),
    "absolute": lambda f, a: (np.sign(a),),
    "exp": lambda f, a: (f,),
    "log": lambda f, a: (1 / a,),
    "log10": lambda f, a: (1 / math.log(10) / a,),
    "sqrt": lambda f, a: (0.5 / f,),
    "sin": lambda f, a: (np.cos(a),),
    "cos": lambda f, a: (-np.sin(a),),
    "tan": lambda f, a: (1 + f * f,),
    "sinh": lambda f, a: (np.cosh(a),),
    "cosh": lambda f, a: (np.sinh(a),),
    "tanh": lambda f, a: (1 - f * f,),
    "arcsin": lambda f, a: (1 / np.cos(f),),
    "arccos": lambda f, a: (-1 / np.sin(f),),
    "arctan": lambda f, a: (1 / (1 + a * a),),
    "arcsinh": lambda f, a: (1 / np.cosh(f),),
}


def derivative(expression: Expression, name: str) -> Expression:
    """By the chain rule."""
    if not isinstance(expression, Call):
        return float(expression == name)
    inner = [derivative(each, name) for each in expression.arguments]
    if all(each == 0 for each in inner):
        return 0.0
    slopes = SLOPES[expression.ufunc](*map(Symbol, (expression, *expression.arguments)))
    parts = [_product(slope, each) for slope, each in zip(slopes, inner, strict=True) if each != 0]
    return Call("add", tuple(parts)) if parts[1:] else parts[0]


def linear_names(expression: Expression, names: Iterable[str]) -> list[str]:
    """Those in which it is linear all together, taken in their order."""
    linear: list[str] = []
    for name in names:
        if not {name, *linear} & {*names_in(derivative(expression, name))}:
            linear.append(name)
    return linear


def _slope_of_power(f: Symbol, base: Symbol, exponent: Symbol) -> Any:
    if isinstance(power := exponent.expression, float):
        return power * (base if power == 2 else base ** (power - 1))
    return exponent * f / base


def _product(slope: Symbol | float, inner: Expression) -> Expression:
    outer = slope.expression if isinstance(slope, Symbol) else slope
    return outer if inner == 1 else inner if outer == 1 else Call("multiply", (outer, inner))
