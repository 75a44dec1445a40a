"""A formula as a tree of numpy's ufuncs. Nothing but those is ever called."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin


class Call(NamedTuple):
    ufunc: str
    arguments: tuple["Expression", ...]


Expression: TypeAlias = Call | str | float  # a text is a variable's name


class Symbol(NDArrayOperatorsMixin):
    """It records the ufuncs and the operators that are applied to it."""

    def __init__(self, expression: Expression) -> None:
        self.expression = expression

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any) -> "Symbol":
        arguments = (each.expression if isinstance(each, Symbol) else float(each) for each in inputs)
        return Symbol(Call(ufunc.__name__, tuple(arguments)))


def trace(function: Callable[..., Any], **arguments: str | float) -> Expression:
    """What the function computes from these arguments, each a variable's name or a number."""
    result: Symbol = function(**{name: Symbol(value) for name, value in arguments.items()})
    return result.expression


def names_in(expression: Expression) -> list[str]:
    """In the order of their first use."""
    if isinstance(expression, Call):
        return list(dict.fromkeys(name for each in expression.arguments for name in names_in(each)))
    return [expression] if isinstance(expression, str) else []


def substituted(expression: Expression, meanings: dict[str, Expression]) -> Expression:
    if isinstance(expression, Call):
        return Call(expression.ufunc, tuple([substituted(each, meanings) for each in expression.arguments]))
    return meanings.get(expression, expression) if isinstance(expression, str) else expression


class Program:
    """Some expressions as one list of steps, in which any part that they share is worked out once."""

    def __init__(self, expressions: Sequence[Expression], names: Sequence[str]) -> None:
        self._slots: dict[Any, int] = {name: slot for slot, name in enumerate(names)}
        self._steps: list[tuple[Callable[..., Any], tuple[int, ...]]] = []
        self._seen: dict[int, int] = {}  # by identity, since hashing a tree takes as long as walking it
        self._results = list(map(self._slot, expressions))

    def __call__(self, *values: Any) -> list[Any]:
        """From a number or an array for each name. Where there is no value it quietly gives NaN."""
        slots = list(values)
        with np.errstate(all="ignore"):
            for function, arguments in self._steps:
                slots.append(function(*[slots[each] for each in arguments]))
        return [slots[each] for each in self._results]

    def _slot(self, part: Expression) -> int:
        if id(part) not in self._seen:
            key = (part.ufunc, tuple(map(self._slot, part.arguments))) if isinstance(part, Call) else part
            if key not in self._slots:
                self._slots[key] = len(self._slots)
                self._steps.append(
                    (getattr(np, key[0]), key[1]) if isinstance(key, tuple) else (np.float64(key).item, ())
                )
            self._seen[id(part)] = self._slots[key]
        return self._seen[id(part)]
