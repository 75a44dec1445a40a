"""A model in JSON, as the posterior and the project files both hold it."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Annotated, Any

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    TypeAdapter,
)

from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis
from blr_gui.io.stored.documents import require
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Design, Term
from blr_gui.model.equation import Equation
from blr_gui.model.features import Change
from blr_gui.model.model import Model
from blr_gui.model.noise import SPLINE, Correlation, Noise, NoiseShape
from blr_gui.model.polynomials import ContinuedPolynomial
from blr_gui.model.response import RESPONSES, Fenced, Floored, Number, Response
from blr_gui.model.spec import BASES
from blr_gui.model.warp import Warp

KINDS = BASES | {Equation.name: Equation}
STOPPED = {kind.name: kind for kind in (Floored, Fenced)}


def model_fields(model: Model, x_axes: Sequence[Axis]) -> dict[str, Any]:
    """All but the outliers, which are rows."""
    noise = model.noise
    return {
        "response": _response_fields(model.response),
        "warps": [asdict(warp) for warp in model.warps],
        "intercept": model.design.intercept,
        "terms": [_term_fields(term, x_axes) for term in model.design.terms],
        "variances": list(model.variances),
        "log_ratio": model.log_ratio,
        "noise": {
            "shape": noise.shape and _shape_fields(noise.shape, x_axes),
            "correlation": noise.correlation and asdict(noise.correlation),
        },
    }


def plain(values: Any) -> Any:
    """Numbers as nested lists, with None for those that JSON has no name for."""
    array = np.asarray(values, float)
    return (
        array if np.isfinite(array).all() else np.where(np.isfinite(array), array, np.array(None))
    ).tolist()


def agree(given: Array, expected: Array, size: Array) -> bool:
    """To within the rounding of sums as large as `size`, wherever those are finite."""
    return bool(np.all((np.abs(given - expected) <= 1e-9 * size + 1e-300) | ~np.isfinite(size)))


def _shape_fields(shape: NoiseShape, x_axes: Sequence[Axis]) -> dict[str, Any]:
    fields = vars(shape) | {"terms": [_term_fields(term, x_axes) for term in shape.terms]}
    return fields | {"terms": [], "domain": asdict(shape.terms[0].domain)} if shape.along_curve else fields


def _term_fields(term: Term, x_axes: Sequence[Axis]) -> dict[str, Any]:
    axis = x_axes[term.column]
    return {
        "predictor": term.column,
        "basis": _basis_fields(term.basis),
        "domain": {name: float(value) for name, value in asdict(term.domain).items() if value is not None},
        "origin_date": axis.format(term.domain.origin, 17) if axis.dates else None,
        "constants": {name: plain(value) for name, value in term.basis.constants(term.domain).items()},
    } | ({"by": _term_fields(term.by, x_axes)} if term.by else {})


def _basis_fields(basis: Basis) -> dict[str, Any]:
    return {"name": basis.name, **asdict(basis)} | (
        {"continued": True} if type(basis) is ContinuedPolynomial else {}
    )


def _response_fields(response: Response) -> dict[str, Any]:
    return {"name": response.name, **asdict(response)} | (
        {"stopped": True} if isinstance(response, Floored) else {}
    )


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _basis(fields: Any) -> Basis:
    require(isinstance(fields, dict) and str(fields.get("name")) in KINDS, "the basis is not a known one")
    kind: type = ContinuedPolynomial if fields.get("continued") else KINDS[fields["name"]]
    basis: Basis = _adapter(kind).validate_python(fields)
    for name, each in basis.parameters().items():
        least, value = -math.inf if each.place else 0, getattr(basis, name)
        require(each.limits or value is None or least < value < math.inf, "a width or period is not above 0")
    return basis


def _change(fields: Any) -> Basis:
    basis = _basis(fields)
    require(isinstance(basis, Change) and basis.at is not None, "a change has no place")
    return basis


def _response(fields: Any) -> Response:
    require(isinstance(fields, dict) and str(fields.get("name")) in RESPONSES, "y is not of a known kind")
    kind: type = (RESPONSES | STOPPED if fields.get("stopped") else RESPONSES)[fields["name"]]
    response: Response = _adapter(kind).validate_python(fields)
    require(
        all(0 <= each < math.inf for each in asdict(response).values()), "the kind of y has a bad constant"
    )
    return response


SavedBasis = Annotated[Basis, PlainValidator(_basis), PlainSerializer(_basis_fields)]
SavedChange = Annotated[Change, PlainValidator(_change), PlainSerializer(_basis_fields)]
Vector = Annotated[list[float], Field(fail_fast=True)]


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class _Factor(Part):
    predictor: NonNegativeInt
    basis: SavedBasis
    domain: Domain
    constants: dict[str, float | Vector]

    def term(self, predictors: int) -> Term:
        require(self.predictor < predictors, "its terms don't match its predictors")
        require(0 < self.domain.width < math.inf, "a domain has no width")
        return Term(self.basis, self.domain, self.predictor)

    @np.errstate(all="ignore")
    def check(self, term: Term) -> None:
        for name, value in term.basis.constants(term.domain).items():
            given = np.array(self.constants.get(name, np.nan))
            same = given.shape == np.shape(value) and agree(given, value, np.abs(value).max(initial=0))
            require(same, f"the constant “{name}” doesn't belong to its {term.basis.name} basis")


class _Term(_Factor):
    by: _Factor | None = None

    def term(self, predictors: int) -> Term:
        term = super().term(predictors)
        return term.times(self.by.term(predictors)) if self.by else term


class _Shape(Part):
    terms: list[_Factor] = []
    domain: Domain | None = None  # in their place, for the one spline along a curve
    weights: tuple[float, ...]
    log_prior: float = 0.0
    margin: float = 0.0
    level: float = 0.0

    def shape(self, predictors: int) -> NoiseShape:
        terms = (Term(SPLINE, self.domain),) if self.domain else tuple(t.term(predictors) for t in self.terms)
        sizes = [term.size for term in terms if term.domain.width > 0]
        require(sizes and sum(sizes) == len(self.weights), "the noise has no shape")
        return NoiseShape(terms, self.weights, self.log_prior, self.margin, self.level)


class SavedNoise(Part):
    shape: _Shape | None
    correlation: Correlation | None = None


class SavedModel(Part):
    """Version 1 had no more than the terms and the shape of the noise."""

    response: Annotated[Response, PlainValidator(_response)] = Number()
    warps: tuple[Warp, ...] = ()
    intercept: bool
    terms: list[_Term]
    variances: tuple[Annotated[float, Field(gt=0)], ...] = ()
    log_ratio: Annotated[float, Field(gt=-200, lt=200)] | None = None
    noise: SavedNoise

    def model(self, predictors: int) -> Model:
        shape, correlation, columns = self.noise.shape, self.noise.correlation, set(range(predictors))
        terms = tuple(term.term(predictors) for term in self.terms)
        require(
            {term.column for term in terms if term.main} == columns, "its terms don't match its predictors"
        )
        sound = not correlation or (correlation.length > 0 and 0 < correlation.share < 1)
        require(sound, "the noise's correlation is out of range")
        require(all(warp.scale > 0 and warp.column in columns for warp in self.warps), "a warp has no scale")
        alone = len(terms) == 1 or not any(isinstance(term.basis, Equation) for term in terms)
        require(alone, "its equation has other terms beside it")
        design = Design(terms, self.intercept)
        for saved, term in zip(self.terms, design.terms, strict=True):
            saved.check(term)
        noise = Noise(shape.shape(predictors) if shape else None, correlation)
        return Model(design, self.response, noise, self.warps, self.variances, self.log_ratio)
