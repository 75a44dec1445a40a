"""The posterior as strict JSON that stands alone. docs/formats.md describes every field."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    PositiveFloat,
    TypeAdapter,
)

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.inference.noise import SPLINE, NoiseShape
from blr_gui.inference.student import StudentT
from blr_gui.io.documents import MAX_DOCUMENT_BYTES, DocumentKind, reading, require
from blr_gui.model.bases import BASES
from blr_gui.model.basis import Basis, Domain
from blr_gui.model.design import Design, Term
from blr_gui.posterior.posterior import Extent, Posterior

POSTERIOR = DocumentKind("blr-posterior", 2, "posterior file")


def write_posterior(posterior: Posterior, notices: Sequence[str], file: BinaryIO) -> None:
    file.write(POSTERIOR.encode(posterior_fields(posterior) | {"notices": list(notices)}))


def read_posterior(path: Path) -> tuple[Posterior, tuple[str, ...]]:
    """The model and its notices."""
    with reading(path, MAX_DOCUMENT_BYTES):
        document = POSTERIOR.decode(path.read_bytes(), path)
        saved = _Document.model_validate(document)
        if document["version"] == 1:  # it doesn't say whether its times had a zone
            saved.x = tuple(replace(axis, any_zone=axis.dates) for axis in saved.x)
        return saved.posterior(), saved.notices


def posterior_fields(posterior: Posterior) -> dict[str, Any]:
    weights, shape = posterior.weights, posterior.noise_shape
    change = _to_user(posterior.design)
    with np.errstate(all="ignore"):
        estimate, covariance = change @ weights.mean, _outer_square(change @ weights.root)
    return {
        "x": [asdict(axis) for axis in posterior.x_axes],
        "y": asdict(posterior.y_axis),
        "dates": {"origin": "1970-01-01", "unit": "day"} if any(a.dates for a in posterior.x_axes) else None,
        "count": posterior.count,
        "intercept": posterior.design.intercept,
        "terms": [_term_fields(term, posterior.x_axes[term.column]) for term in posterior.design.terms],
        "alpha": _plain(posterior.alpha),
        "beta": _plain(posterior.beta),
        "dof": _plain(weights.dof),
        "log_evidence": _plain(weights.log_evidence),
        "effective_size": _plain(weights.effective_size),
        "y_scale": _plain(posterior.y_scale),
        "prior_spread": _plain(weights.prior_sd),
        "noise": {
            "sd": _plain(weights.noise),
            "shape": shape and {"domain": asdict(shape.domain), "weights": list(shape.weights)},
            "typical_error": posterior.typical_error,
        },
        "labels": posterior.labels(),
        "mean": _plain(estimate),
        "covariance": _plain(covariance),
        "weights": {"mean": _plain(weights.mean), "root": _plain(weights.root)},
        "extent": {name: _plain(values) for name, values in posterior.extent._asdict().items()},
    }


def _to_user(design: Design) -> Array:
    """NaN where high powers put the coefficients beyond floating point: such a model still predicts."""
    try:
        return design.to_user()
    except InputError:
        return np.full((design.size, design.size), np.nan)


def _outer_square(root: Array) -> Array:
    return root @ root.T


def _term_fields(term: Term, axis: Axis) -> dict[str, Any]:
    return {
        "predictor": term.column,
        "basis": _basis_fields(term.basis),
        "domain": {name: float(value) for name, value in asdict(term.domain).items()},
        "origin_date": axis.format(term.domain.origin, 17) if axis.dates else None,
        "constants": {name: _plain(value) for name, value in term.basis.constants(term.domain).items()},
    }


def _plain(values: Any) -> Any:
    """Numbers as nested lists, with None for those that JSON has no name for."""
    array = np.asarray(values, float)
    return (
        array if np.isfinite(array).all() else np.where(np.isfinite(array), array, np.array(None))
    ).tolist()


def _basis_fields(basis: Basis) -> dict[str, Any]:
    return {"name": basis.name, **asdict(basis)}


@cache
def _basis_adapter(name: str) -> TypeAdapter[Basis]:
    return TypeAdapter(BASES[name])


def _basis(fields: Any) -> Basis:
    require(isinstance(fields, dict) and str(fields.get("name")) in BASES, "the basis is not a known one")
    basis = _basis_adapter(fields["name"]).validate_python(fields)
    lengths = [getattr(basis, name) for name, each in basis.parameters().items() if not each.limits]
    require(all(each is None or 0 < each < math.inf for each in lengths), "a width or period is not above 0")
    return basis


SavedBasis = Annotated[Basis, PlainValidator(_basis), PlainSerializer(_basis_fields)]
Vector = Annotated[list[float], Field(fail_fast=True)]
Matrix = Annotated[list[Vector], Field(fail_fast=True)]
VectorWithGaps = Annotated[list[float | None], Field(fail_fast=True)]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class _Dates(_Part):
    origin: Literal["1970-01-01"]
    unit: Literal["day"]


class _Term(_Part):
    predictor: NonNegativeInt
    basis: SavedBasis
    domain: Domain
    constants: dict[str, float | Vector]


class _Noise(_Part):
    sd: PositiveFloat
    shape: NoiseShape | None
    typical_error: PositiveFloat | None


class _Weights(_Part):
    mean: Vector
    root: Matrix


class _Extent(_Part):
    low: VectorWithGaps
    high: VectorWithGaps
    centre: VectorWithGaps
    covariance: list[VectorWithGaps]


class _Document(_Part):
    x: tuple[Axis, ...] = Field(min_length=1)
    y: Axis
    dates: _Dates | None
    count: NonNegativeInt
    intercept: bool
    terms: list[_Term]
    dof: PositiveFloat | None
    log_evidence: float | None
    effective_size: NonNegativeFloat | None
    y_scale: PositiveFloat
    prior_spread: PositiveFloat | None
    noise: _Noise
    mean: VectorWithGaps
    covariance: Annotated[list[VectorWithGaps], Field(fail_fast=True)]
    weights: _Weights
    extent: _Extent
    notices: tuple[str, ...] = ()

    def posterior(self) -> Posterior:
        require(self.y.kind == "number", "y is not a number column")
        require(all(bool(axis.levels) == (axis.kind == "text") for axis in self.x), "x has the wrong levels")
        design, shape = self._design(), self.noise.shape
        if shape:
            require(len(shape.weights) == SPLINE.size and shape.domain.width > 0, "the noise has no shape")
        posterior = Posterior(
            self.x,
            self.y,
            design,
            self._weights(design.size),
            shape,
            self._extent(),
            self.count,
            self.y_scale,
            self.noise.typical_error,
        )
        with np.errstate(all="ignore"):
            self._check_constants(design)
            self._check_coefficients(posterior)
        return posterior

    def _design(self) -> Design:
        used = {term.predictor for term in self.terms}
        require(used == set(range(len(self.x))), "its terms don't match its predictors")
        require(all(0 < term.domain.width < math.inf for term in self.terms), "a domain has no width")
        size = self.intercept + sum(term.basis.size for term in self.terms)
        require(
            size == len(self.weights.mean) > 0, f"its terms have {size} weights, but weights.mean does not"
        )
        return Design(tuple(Term(t.basis, t.domain, t.predictor) for t in self.terms), self.intercept)

    def _weights(self, size: int) -> StudentT:
        root = _square(self.weights.root, size, "weights.root")
        require(not np.triu(root, 1).any(), "weights.root is not lower triangular")
        return StudentT(
            mean=np.array(self.weights.mean),
            root=root,
            dof=self.dof or math.inf,
            noise=self.noise.sd,
            prior_sd=self.prior_spread or math.inf,
            log_evidence=math.nan if self.log_evidence is None else self.log_evidence,
            effective_size=math.nan if self.effective_size is None else self.effective_size,
        )

    def _extent(self) -> Extent:
        extent, size = self.extent, len(self.x)
        vectors = extent.low, extent.high, extent.centre
        require(all(len(each) == size for each in vectors), "its extent doesn't match its predictors")
        low, high, centre = np.array(vectors, float)
        return Extent(low, high, centre, _square(extent.covariance, size, "extent.covariance"))

    def _check_constants(self, design: Design) -> None:
        for saved, term in zip(self.terms, design.terms, strict=True):
            for name, value in term.basis.constants(term.domain).items():
                given = np.array(saved.constants.get(name, np.nan))
                same = given.shape == np.shape(value) and _agree(given, value, np.abs(value).max(initial=0))
                require(same, f"the constant “{name}” doesn't belong to its {term.basis.name} basis")

    def _check_coefficients(self, posterior: Posterior) -> None:
        """The file holds the posterior twice, so a number changed in either form is noticed."""
        change, weights, root = _to_user(posterior.design), posterior.weights.mean, posterior.weights.root
        mean, covariance = np.array(self.mean, float), _square(self.covariance, len(change), "covariance")
        same = len(mean) == len(change) and _agree(mean, change @ weights, np.abs(change) @ np.abs(weights))
        require(same, "mean disagrees with weights.mean")
        sd = np.abs(change) @ np.abs(root).sum(axis=1)
        same = _agree(covariance, _outer_square(change @ root), np.outer(sd, sd))
        require(same, "covariance disagrees with weights.root")


def _square(rows: Sequence[Sequence[float | None]], size: int, name: str) -> Array:
    require(len(rows) == size and all(len(row) == size for row in rows), f"{name} is not {size} by {size}")
    return np.array(rows, float)


def _agree(given: Array, expected: Array, size: Array) -> bool:
    """To within the rounding of sums as large as `size`, wherever those are finite."""
    return bool(np.all((np.abs(given - expected) <= 1e-9 * size + 1e-300) | ~np.isfinite(size)))


SavedPosterior = Annotated[
    Posterior,
    PlainValidator(lambda fields: _Document.model_validate(fields).posterior()),
    PlainSerializer(posterior_fields),
]
