"""Bases as text: `polynomial:2+fourier:3:1y+drift`. No bases at all is `auto`."""

import re
from collections.abc import Sequence
from typing import Any

from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.data.units import format_length, format_place, length_in_words, parse_length, parse_place
from blr_gui.model import bases, calendar, features, tabular, wandering
from blr_gui.model.basis import Basis, Parameter
from blr_gui.model.equation import Equation
from blr_gui.model.polynomials import Polynomial

# A new basis is a class and its place here.
BASES: dict[str, type[Basis]] = {
    basis.name: basis
    for basis in (
        *(Polynomial, bases.Spline, bases.Gaussian, bases.Bumps, bases.Ripples, bases.Sigmoid),
        *(bases.Fourier, bases.Swell, wandering.Walk),
        *(calendar.CalendarFourier, calendar.MonthDay, calendar.Weekend),
        *(wandering.Level, wandering.Momentum, bases.Drift, bases.Bend),
        *(bases.Unwarped, bases.Root),
        *(tabular.Category, tabular.Blank, tabular.Slope, tabular.Stretched),
        *(features.Peak, features.Step, features.Shift, features.Turn),
    )
}


def parse_spec(spec: str, dates: bool = False) -> tuple[Basis, ...]:
    spec = spec.strip().lower()
    if spec == "auto":
        return ()
    return tuple(_parse_basis(part.strip(), dates) for part in re.split(r"\+(?!\d)", spec))


def _parse_basis(text: str, dates: bool) -> Basis:
    name, *given = text.split(":")
    if name not in BASES:
        raise InputError(f"“{text}” is not a basis. Use auto alone, or a sum of: {', '.join(BASES)}.")
    parameters = BASES[name].parameters()
    usage = f"“{text}” should be written {':'.join([name, *map(str.upper, parameters)])}"
    if len(given) > len(parameters):
        raise InputError(f"{usage}.")
    values: dict[str, Any] = {}
    for (key, parameter), value in zip(parameters.items(), given, strict=False):
        if parameter.limits and not re.fullmatch(r"\s*-?\d{1,9}\s*", value):
            raise InputError(f"{usage}, with a whole number for {key.upper()}.")
        read = parse_place if parameter.place else parse_length
        values[key] = int(value) if parameter.limits else read(value, dates)
    return BASES[name](**values)


def format_spec(terms: Sequence[Basis], dates: bool = False) -> str:
    if terms and isinstance(terms[0], Equation):
        return terms[0].formula
    return "+".join(":".join([basis.name, *_values(basis, dates, 15).values()]) for basis in terms) or "auto"


def describe(basis: Basis, dates: bool = False) -> str:
    """The basis in words, such as “polynomial (degree 2)”."""
    if isinstance(basis, Equation):
        return basis.form.entry.title
    if isinstance(basis, Polynomial) and basis.degree < 2:
        return ("Constant", "Straight line")[basis.degree]
    details = ", ".join(f"{label} {value}" for label, value in _values(basis, dates, 4).items())
    return basis.title + f" ({details})" * bool(details)


def name_of(basis: Basis, dates: bool = False) -> str:
    """With no settings but those that tell it from its like: a season's period, or a step's place."""
    period, at = getattr(basis, "period", None), getattr(basis, "at", None)
    if isinstance(basis, Equation | Polynomial):
        return describe(basis, dates)
    if period and "period" in basis.parameters():
        every = length_in_words(period, Axis("x", "date" if dates else "number"))
        return f"{basis.title.removesuffix(' by month')} every {every}"
    return basis.title + ("" if at is None else f" at {format_place(at, dates, 6)}")


def sum_in_words(terms: Sequence[Basis], dates: bool = False) -> str:
    """The terms of a series' trend have one name."""
    series = any(isinstance(basis, wandering.Level) for basis in terms)
    trend = (Polynomial, wandering.Level, bases.Bend) if series else ()
    others = (basis for basis in terms if not isinstance(basis, trend))
    names = ["its changes" if isinstance(b, wandering.Walk) else name_of(b, dates) for b in others]
    return " + ".join(["Wandering trend"] * series + names)


def _values(basis: Basis, dates: bool, digits: int) -> dict[str, str]:
    def written(parameter: Parameter, value: float) -> str:
        write = format_place if parameter.place else format_length
        return str(value) if parameter.limits else write(value, dates, digits)

    return {
        parameter.label.lower(): written(parameter, value)
        for key, parameter in basis.parameters().items()
        if (value := getattr(basis, key)) is not None
    }
