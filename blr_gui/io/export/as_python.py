"""A Python module that predicts with numpy alone. Users' text enters it only as literals, through repr."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import numpy as np

from blr_gui import __version__
from blr_gui.core.levels import LEVELS
from blr_gui.data.axis import DURATION
from blr_gui.formula.expression import Symbol, trace
from blr_gui.inference.student import Draws
from blr_gui.io.export.facts import group_facts
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.tracing import PYTHON, number, trace_equation, trace_prediction, trace_scale
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Term
from blr_gui.model.equation import Equation
from blr_gui.model.response import Scaled
from blr_gui.posterior.lopsided import band_table
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.words import facts

HEAD = '''\
"""A Bayesian linear regression, exported by BLR Explorer {version}. It needs numpy alone.

Call predict(x). ABOUT, below the functions, describes the fit.
"""

import numpy as np'''

PREDICT = '''\
def predict(x, level=None):
    """A dict of arrays: mean; lower, upper and sigma for a new observation; and the same for the curve.

    x is {x}.
    level is the probability within the bounds: a key of MULTIPLIERS, by default LEVEL.{log_note}
    """
    x = to_numbers(x)
    phi = design_matrix(x)
    f, sigma, noise_sd = phi @ WEIGHTS, np.linalg.norm(phi @ ROOT, axis=1), {noise}
    level = LEVEL if level is None else level
    z, tail = MULTIPLIERS[level], (1 - level) / 2{lopsided}
    {columns}'''

LOPSIDED = """
    below, above = (np.exp(np.interp(x[:, 0], BAND_X, each)) / z for each in BAND[level])"""

EQUATION = '''\
@np.errstate(all="ignore")
def equation(x):
    """The curve, and its slope in each parameter."""
    {steps}
    curve, *slopes = np.broadcast_arrays(
        {functions}
        x,
    )[:-1]
    return np.hstack([curve, *np.nan_to_num(slopes, posinf=0, neginf=0)])'''

LOG_NOTE = "\n    The model is of ln y, so mean is the median, and a sigma is the median times that of ln y."

NUMBERS = '''\
def numbers(values):
    """Durations count in days."""
    values = np.asarray(values)
    if values.dtype.kind == "m" or any(hasattr(each, "total_seconds") for each in values[:1]):
        return values.astype("timedelta64[us]") / np.timedelta64(1, "D")
    return values.astype(float)'''

DAYS = '''\
def days(dates, zone):
    """Days since 1970 on the model's clock. `zone` is its minutes ahead of UTC, None, or "as written"."""
    if np.asarray(dates).dtype.kind in "iuf":
        raise ValueError("Give dates, such as '2030-01-31', not numbers.")
    if np.asarray(dates).dtype.kind != "M":
        dates = [on_clock(each, zone) for each in dates]
    return (np.asarray(dates, "datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")


def on_clock(date, zone):
    text = date.replace("Z", "+00:00") if isinstance(date, str) else ""
    if ":" in text[:-6] and text[-6] in "+-":
        written, ahead = text[:-6], 60 * int(text[-6:-3]) + int(text[-6] + text[-2:])
    elif getattr(date, "tzinfo", None):
        written, ahead = date.replace(tzinfo=None), date.utcoffset().total_seconds() / 60
    else:
        return np.datetime64(date, "us")
    if zone is None:
        raise ValueError("The model was fitted to times without a zone, so give these without one.")
    shift = 0 if zone == "as written" else round(60 * (zone - ahead))
    return np.datetime64(written, "us") + np.timedelta64(shift, "s")'''

CODES = '''\
def codes(values, categories):
    """The place of each value among the categories, where 2.0 is written 2."""
    words = [
        repr(float(each)).removesuffix(".0") if isinstance(each, (float, np.floating)) else str(each)
        for each in values
    ]
    words = ["(blank)" if word in {"nan", "None", "<NA>", ""} - set(categories) else word for word in words]
    if unknown := set(words) - set(categories):
        raise ValueError(f"The model has not seen the category {unknown.pop()!r}.")
    return [categories.index(word) for word in words]'''

CONVERSIONS = {"number": NUMBERS, "date": DAYS, "text": CODES}

NOISE = '''\
def noise(x):
    """The sd of a new observation about the curve. It is level beyond the data."""
    functions = np.hstack([
        {functions}
    ])
    return NOISE * np.exp((NOISE_LEVEL + functions @ NOISE_WEIGHTS) / 2)'''

TIMES = '''\
def times(first, second):
    """Each column of the first times each of the second."""
    return (first[:, :, None] * second[:, None]).reshape(len(first), -1)'''

WANTED = {
    "number": "a number or a sequence of numbers",
    "date": "a date or a sequence of dates: ISO text, datetimes or datetime64",
    "text": "one of CATEGORIES[0], or a sequence of them",
    "several": "a dict or a DataFrame with the columns PREDICTORS, or rows in that order",
}


def write(subject: Subject, file: BinaryIO) -> None:
    posterior = subject.posterior
    parts = [HEAD.format(version=__version__), *_functions(posterior), "\n".join(_data(subject))]
    file.write(("\n\n\n".join(parts) + "\n").encode())


def _functions(posterior: Posterior) -> Iterator[str]:
    yield _predict(posterior)
    yield "\n    ".join(_to_numbers(posterior))
    yield from dict.fromkeys(CONVERSIONS[axis.kind] for axis in posterior.x_axes)
    yield "\n    ".join(_design_matrix(posterior))
    shaping = shape.terms if (shape := posterior.model.noise.shape) else ()
    if shaping:
        calls = (
            f"{_call(posterior, term, f'NOISE_{k}', clipped=True)}," for k, term in enumerate(shaping, 1)
        )
        yield NOISE.format(functions="\n        ".join(calls))
    yield from [TIMES] * bool(posterior.design.pairs)
    for factor in {each.basis.name: each for each in (*shaping, *posterior.design.factors)}.values():
        basis = factor.basis
        yield _equation(basis) if isinstance(basis, Equation) else _basis_function(basis, factor.domain)


def _call(posterior: Posterior, factor: Term, constants: str, clipped: bool = False) -> str:
    x, domain = f"x[:, [{factor.column}]]", factor.domain
    if factor.main and factor.column in posterior.design.blanks:
        x = f"np.nan_to_num({x}, nan={number(factor.basis.usual(domain))})"
    x = f"np.clip({x}, {number(domain.low)}, {number(domain.high)})" if clipped else x
    return (
        f"equation({x})" if isinstance(factor.basis, Equation) else f"{factor.basis.name}({x}, **{constants})"
    )


def _predict(posterior: Posterior) -> str:
    columns = trace_prediction(posterior, "f", "sigma", "noise_sd", "z", "tail")
    lopsided = bool(posterior.weights.drawn())
    for bound, sigma in {"lower": "below", "upper": "above"}.items() if lopsided else ():
        own = trace_prediction(posterior, "f", sigma, "noise_sd", "z", "tail")
        columns |= {name: own[name] for name in (bound, f"curve_{bound}")}
    steps, formulas = PYTHON.steps(*columns.values())
    lines = [f"{name} = {formula}" for name, formula in steps.items()]
    lines += [
        "return {",
        *(f'    "{name}": {each},' for name, each in zip(columns, formulas, strict=True)),
        "}",
    ]
    noise = "noise(x)" if posterior.model.noise.shape else "NOISE"
    noise = noise if isinstance(posterior.model.response, Scaled) else "0"
    if posterior.weights.deviation is not None:
        noise = f"np.hypot({noise}, np.linalg.norm(phi @ DEVIATION, axis=1))"
    return PREDICT.format(
        x=WANTED["several" if len(posterior.x_axes) > 1 else posterior.x_axes[0].kind],
        log_note=LOG_NOTE if posterior.y_axis.log else "",
        noise=noise,
        lopsided=LOPSIDED * lopsided,
        columns="\n    ".join(lines),
    )


def _to_numbers(posterior: Posterior) -> Iterator[str]:
    yield "def to_numbers(x):"
    yield '"""A row for each point and a column for each predictor, in the units of the model."""'
    yield 'if hasattr(x, "columns") or isinstance(x, dict):'
    yield "    given = {str(name): x[name] for name in x}"
    if any(axis.name.endswith(DURATION) for axis in posterior.x_axes):
        yield f"    given = {{name + {DURATION!r}: values for name, values in given.items()}} | given"
    yield "    x = [np.ravel(given[name]) for name in PREDICTORS]"
    yield "else:"
    yield "    x = np.array(x, object, ndmin=2).T" if len(posterior.x_axes) > 1 else "    x = [np.ravel(x)]"
    yield "return np.column_stack(["
    for column, axis in enumerate(posterior.x_axes):
        zone = "as written" if axis.any_zone else axis.zone
        value = {
            "number": f"numbers(x[{column}])",
            "date": f"days(x[{column}], {zone!r})",
            "text": f"codes(x[{column}], CATEGORIES[{column}])",
        }[axis.kind]
        yield f"    {PYTHON.formula(trace_scale(posterior, column, value))},"
    yield "])"


def _design_matrix(posterior: Posterior) -> Iterator[str]:
    yield "def design_matrix(x):"
    yield '"""A row for each point and a column for each weight."""'
    yield "return np.hstack(["
    if posterior.design.intercept:
        yield "    np.ones((len(x), 1)),"
    names = {factor: f"TERM_{place}" for place, factor in enumerate(posterior.design.factors, 1)}
    for term in posterior.design.terms:
        calls = ", ".join(_call(posterior, factor, names[factor]) for factor in term.factors)
        yield f"    times({calls})," if term.by else f"    {calls},"
    yield "])"


def _basis_function(basis: Basis, domain: Domain) -> str:
    names = ["x", *basis.constants(domain)]
    steps, [result] = PYTHON.steps(trace(basis.function, **{name: name for name in names}))
    body = [f"{name} = {formula}" for name, formula in steps.items()]
    return "\n    ".join([f"def {basis.name}({', '.join(names)}):", *body, f"return {result}"])


def _equation(equation: Equation) -> str:
    """Its parameters are numbered, since a user's name for one may mean something else in Python."""
    names = [f"p{k}" for k in range(1, equation.size)]
    steps, functions = PYTHON.steps(*trace_equation(equation, "x", names))
    lines = [f"[{', '.join(names)}] = np.array(list(PARAMETERS.values()))"]
    lines += [f"x = {x}"] if (x := PYTHON.formula(equation.formula_x(Symbol("x")).expression)) != "x" else []
    lines += [f"{name} = {formula}" for name, formula in steps.items()]
    return EQUATION.format(
        steps="\n    ".join(lines), functions="\n        ".join(f"{each}," for each in functions)
    )


def _bands(posterior: Posterior, draws: Draws, levels: list[float]) -> Iterator[str]:
    tables = {level: band_table(posterior.model, posterior.weights, draws, level) for level in levels}
    both = {level: f"({_list(below)}, {_list(above)})" for level, (_, (below, above)) in tables.items()}
    yield "\n# For each level, the logarithm of how far the curve's band reaches below and above, at these x."
    yield f"BAND_X = {_list(tables[levels[0]][0])}"
    yield f"BAND = {_dictionary(both)}"


def _data(subject: Subject) -> Iterator[str]:
    posterior = subject.posterior
    weights, size = posterior.weights, posterior.design.size
    about = group_facts(subject) | facts(posterior)
    yield f"ABOUT = {_dictionary({key: repr(text) for key, text in about.items()})}"
    yield f"PREDICTORS = {[axis.name for axis in posterior.x_axes]!r}"
    if categories := {
        column: repr(axis.levels) for column, axis in enumerate(posterior.x_axes) if axis.levels
    }:
        yield f"CATEGORIES = {_dictionary(categories)}"
    yield f"LEVEL = {number(subject.level)}"
    levels = sorted({*LEVELS.values(), float(subject.level)})
    yield f"MULTIPLIERS = {_dictionary({level: number(weights.multiplier(level)) for level in levels})}"
    yield f"NOISE = {number(weights.noise)}"
    if shape := posterior.model.noise.shape:
        yield from (f"NOISE_{k} = {_constants(t.basis, t.domain)}" for k, t in enumerate(shape.terms, 1))
        yield f"NOISE_LEVEL = {number(shape.level)}"
        yield f"NOISE_WEIGHTS = np.array({_list(shape.weights)})"
    if equation := posterior.design.equation:
        values = dict(zip(equation.form.names, map(repr, equation.at), strict=True))
        yield f"PARAMETERS = {_dictionary(values)}"
    for place, term in enumerate(() if equation else posterior.design.factors, 1):
        yield f"TERM_{place} = {_constants(term.basis, term.domain)}"
    yield "\n# The weights' mean, and a lower triangular root of their covariance or scale matrix."
    yield f"WEIGHTS = np.array({_list(weights.mean)})"
    yield f"ROOT = np.zeros(({size}, {size}))"
    yield f"ROOT[np.tril_indices({size})] = {_list(weights.root[np.tril_indices(size)])}"
    if weights.deviation is not None:
        yield "\n# Those are the typical group's. This is a root of a new group's covariance about them."
        yield f"DEVIATION = np.reshape({_list(weights.deviation.ravel())}, ({size}, {size}))"
    if draws := weights.drawn():
        yield from _bands(posterior, draws, levels)


def _constants(basis: Basis, domain: Domain) -> str:
    constants = basis.constants(domain).items()
    return _dictionary(
        {key: f"np.array({_list(v)})" if np.ndim(v) else repr(float(v)) for key, v in constants}
    )


def _dictionary(sources: Mapping[Any, str]) -> str:
    lines = "".join(f"{key!r}: {source},\n" for key, source in sources.items())
    return "{\n" + textwrap.indent(lines, "    ") + "}"


def _list(values: Any) -> str:
    numbers = list(map(repr, np.asarray(values, float).tolist()))
    each = 100 // (max(map(len, numbers), default=0) + 2)
    lines = [", ".join(numbers[start : start + each]) for start in range(0, len(numbers), each)]
    return f"[{''.join(lines)}]" if len(lines) < 2 else "[\n    " + ",\n    ".join(lines) + ",\n]"
