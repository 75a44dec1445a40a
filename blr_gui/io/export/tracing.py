"""A basis or a prediction as a formula in another language, found by calling it with symbols."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count

from blr_gui.formula.expression import Call, Expression, Symbol, substituted
from blr_gui.model.equation import Equation
from blr_gui.model.response import Latent
from blr_gui.posterior.posterior import Posterior, in_user_units


def trace_prediction(
    posterior: Posterior, f: str, sigma: str, noise: str, z: str, tail: str
) -> dict[str, Expression]:
    """The columns of `predict`, from the variables that hold the arguments of `Response.columns`."""
    columns = posterior.model.response.columns(
        Latent(Symbol(f), Symbol(sigma), Symbol(noise)), Symbol(z), Symbol(tail)
    )
    return {name: each.expression for name, each in in_user_units(columns, posterior.y_axis).items()}


def trace_equation(equation: Equation, x: str, values: Iterable[str]) -> list[Expression]:
    """Its curve and its slopes, from variables for the formula's x and for each parameter."""
    names = equation.form.names
    meanings: dict[str, Expression] = dict(zip(("x", *names), (x, *values), strict=True))
    return [substituted(each, meanings) for each in equation.expressions(names)]


def trace_scale(posterior: Posterior, column: int, x: str) -> Expression:
    """From a predictor's numbers to the x that its terms see."""
    axis, warp = posterior.x_axes[column], posterior.model.warp(column)
    value: Symbol = axis.to_log(Symbol(x)) if axis.log else Symbol(x)
    return (warp(value) if warp else value).expression


def number(value: float) -> str:
    """In the fewest digits that give it back exactly."""
    return repr(float(value)).removesuffix(".0")


SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly each binds
OPERATORS = {
    "add": ("+", SUM),
    "subtract": ("-", SUM),
    "multiply": ("*", PRODUCT),
    "divide": ("/", PRODUCT),
    "power": ("^", POWER),
}


@dataclass(frozen=True)
class Language:
    functions: Mapping[str, str]  # the ufuncs whose names differ
    spell: Callable[[str], str] = str
    power: str = "^"
    space: str = " "

    def formula(self, expression: Expression, names: Mapping[Expression, str] | None = None) -> str:
        """One formula, in the order of operations that numpy followed. `names` stand in for parts of it."""
        return self._write(expression, names or {}, SUM)

    def steps(self, *expressions: Expression) -> tuple[dict[str, str], list[str]]:
        """A name and a formula for each part that is used more than once, and then each whole's formula."""
        seen: set[Expression] = set()
        uses = Counter(part for expression in expressions for part in _parts(expression, seen))
        unused = (name for name in chain("abcdghmpqrs", (f"t{n}" for n in count(1))) if name not in uses)
        names: dict[Expression, str] = {}
        steps = {}
        for part in (part for part, times in uses.items() if times > 1 and isinstance(part, Call)):
            steps[name := next(unused)] = self.formula(part, names)
            names[part] = name
        return steps, [self.formula(expression, names) for expression in expressions]

    def _write(self, expression: Expression, names: Mapping[Expression, str], least: int) -> str:
        """In brackets if it binds less tightly than `least`."""
        if expression in names or isinstance(expression, str):
            return names.get(expression) or str(expression)
        if not isinstance(expression, Call):
            return f"({number(expression)})" if expression < 0 and least > PRODUCT else number(expression)
        ufunc, arguments = expression
        if ufunc == "negative":  # languages disagree on how tightly a minus binds
            return f"(-{self._write(arguments[0], names, ATOM)})"
        if ufunc == "hypot" and "hypot" not in self.functions:
            ufunc, arguments = "sqrt", (Call("add", tuple(Call("square", (each,)) for each in arguments)),)
        if ufunc == "square":
            ufunc, arguments = "power", (*arguments, 2.0)
        if ufunc not in OPERATORS:
            listed = f",{self.space}".join(self._write(each, names, SUM) for each in arguments)
            return f"{self.spell(self.functions.get(ufunc, ufunc))}({listed})"
        sign, binding = OPERATORS[ufunc]
        sign = self.power if binding == POWER else f"{self.space}{sign}{self.space}"
        left = self._write(arguments[0], names, ATOM if binding == POWER else binding)
        text = left + sign + self._write(arguments[1], names, binding + 1)
        return f"({text})" if binding < least else text


def _parts(expression: Expression, seen: set[Expression]) -> Iterator[Expression]:
    """Each use of a part, inner parts first. A part that repeats is opened only once."""
    if isinstance(expression, Call) and expression not in seen:
        seen.add(expression)
        for argument in expression.arguments:
            yield from _parts(argument, seen)
    yield expression


_SHORT = {"absolute": "abs", "minimum": "min", "maximum": "max", "log": "ln"}
_SHORT |= {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}

PYTHON = Language({"absolute": "abs", "hypot": "hypot"}, "np.{}".format, power="**")
SPREADSHEET = Language(_SHORT | {"floor": "int", "isnan": "istext"}, str.upper, space="")
PLAIN = Language(_SHORT)
