"""The posterior as strict JSON that stands alone. docs/formats.md describes every field."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    PositiveFloat,
)

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.data.axis import Axis
from blr_gui.data.cadence import Cadence
from blr_gui.inference.student import Draws, StudentT
from blr_gui.io.stored.documents import MAX_DOCUMENT_BYTES, DocumentKind, reading, require
from blr_gui.io.stored.model_file import Part, SavedModel, SavedNoise, Vector, agree, model_fields, plain
from blr_gui.io.tables.limits import check_size
from blr_gui.model.model import Model
from blr_gui.posterior.groups import Groups, Member
from blr_gui.posterior.posterior import Extent, Posterior

POSTERIOR = DocumentKind("blr-posterior", 2, "posterior file")


def write_posterior(posterior: Posterior, notices: Sequence[str], file: BinaryIO) -> None:
    groups = {"groups": _group_fields(posterior.groups)} if posterior.groups else {}
    text = POSTERIOR.encode(posterior_fields(posterior) | groups | {"notices": list(notices)})
    check_size(len(text), MAX_DOCUMENT_BYTES, "The posterior's text")
    file.write(text)


def read_posterior(path: Path) -> tuple[Posterior, tuple[str, ...]]:
    """The model and its notices."""
    with reading(path, MAX_DOCUMENT_BYTES):
        document = POSTERIOR.decode(path.read_bytes(), path)
        saved = _File.model_validate(document)
        if document["version"] == 1:  # it doesn't say whether its times had a zone
            saved.x = tuple(replace(axis, any_zone=axis.dates) for axis in saved.x)
        return saved.posterior(), saved.notices


def posterior_fields(posterior: Posterior) -> dict[str, Any]:
    weights, model = posterior.weights, model_fields(posterior.model, posterior.x_axes)
    change = _to_user(posterior.model)
    with np.errstate(all="ignore"):
        estimate, covariance = change @ weights.mean, _outer_square(change @ weights.root)
    return {
        "x": [asdict(axis) for axis in posterior.x_axes],
        "y": asdict(posterior.y_axis),
        "dates": {"origin": "1970-01-01", "unit": "day"} if any(a.dates for a in posterior.x_axes) else None,
        "count": posterior.count,
        "set_aside": posterior.set_aside,
        "cadence": posterior.cadence and asdict(posterior.cadence),
        **model,
        "alpha": plain(posterior.alpha),
        "beta": plain(posterior.beta),
        "dof": plain(weights.dof),
        "log_evidence": plain(weights.log_evidence),
        "effective_size": plain(weights.effective_size),
        "y_scale": plain(posterior.y_scale),
        "prior_spread": plain(weights.prior_sd),
        "noise": {"sd": plain(weights.noise), **model["noise"], "typical_error": posterior.typical_error},
        "labels": posterior.labels(),
        "mean": plain(estimate),
        "covariance": plain(covariance),
        "weights": _weight_fields(weights),
        "extent": {
            name: plain(each) for name, each in posterior.extent._asdict().items() if each is not None
        },
    }


def _weight_fields(weights: StudentT) -> dict[str, Any]:
    fields = {"mean": weights.mean, "root": weights.root, "deviation": weights.deviation}
    fields |= {"draws": draws.values, "steps": draws.steps} if (draws := weights.drawn()) else {}
    return {name: plain(each) for name, each in fields.items() if each is not None}


def _group_fields(groups: Groups) -> dict[str, Any]:
    def fields(code: int) -> dict[str, Any]:
        posterior, shared = groups.member(code)
        own = {"label": groups.axis.levels[code], **posterior_fields(posterior)}
        return own | {"shared": None if shared is None else plain(shared)}

    members = list(map(fields, tracked(range(len(groups)))))
    return {
        "name": groups.axis.name,
        "formula": groups.axis.formula,
        "numbers": groups.numbers,
        "members": members,
    }


def _to_user(model: Model) -> Array:
    """NaN where high powers put the coefficients beyond floating point: such a model still predicts."""
    try:
        return model.to_user()
    except InputError:
        return np.full((model.design.size, model.design.size), np.nan)


def _outer_square(root: Array) -> Array:
    return root @ root.T


Matrix = Annotated[list[Vector], Field(fail_fast=True)]
VectorWithGaps = Annotated[list[float | None], Field(fail_fast=True)]


class _Dates(Part):
    origin: Literal["1970-01-01"]
    unit: Literal["day"]


class _Noise(SavedNoise):
    sd: PositiveFloat
    typical_error: PositiveFloat | None


class _Weights(Part):
    mean: Vector
    root: Matrix
    deviation: Matrix | None = None
    draws: Matrix = Field(default_factory=list)
    steps: Matrix = Field(default_factory=list)

    def drawn(self, model: Model) -> Draws | None:
        if not self.draws:
            return None
        widths = {len(row) for row in (*self.draws, *self.steps)}
        sound = len(self.draws) == len(self.steps) > 1 and widths == {model.design.size - 1}
        require(sound and model.design.equation, "its draws don't match its equation")
        return Draws(np.array(self.draws), np.array(self.steps))


class _Extent(Part):
    low: VectorWithGaps
    high: VectorWithGaps
    centre: VectorWithGaps
    covariance: list[VectorWithGaps]
    quantiles: Matrix = Field(default_factory=list)


class _Document(SavedModel):
    x: tuple[Axis, ...] = Field(min_length=1)
    y: Axis
    dates: _Dates | None
    count: NonNegativeInt
    set_aside: NonNegativeInt = 0
    cadence: Cadence | None = None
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

    def posterior(self) -> Posterior:
        require(self.y.kind == "number", "y is not a number column")
        require(all(bool(axis.levels) == (axis.kind == "text") for axis in self.x), "x has the wrong levels")
        model = self.model(len(self.x))
        require(not (equation := model.design.equation) or equation.at, "its equation has no values")
        size = model.design.size
        require(size == len(self.weights.mean), f"its terms have {size} weights, but weights.mean does not")
        draws, error = self.weights.drawn(model), self.noise.typical_error
        weights = replace(self._weights(size), drawn=lambda: draws)
        posterior = Posterior(
            self.x,
            self.y,
            model,
            weights,
            self._extent(),
            self.count,
            self.y_scale,
            error,
            self.set_aside,
            self.cadence,
        )
        with np.errstate(all="ignore"):
            self._check_coefficients(posterior)
        return posterior

    def _weights(self, size: int) -> StudentT:
        root, deviation = _square(self.weights.root, size, "weights.root"), self.weights.deviation
        require(not np.triu(root, 1).any(), "weights.root is not lower triangular")
        return StudentT(
            mean=np.array(self.weights.mean),
            root=root,
            dof=self.dof or math.inf,
            noise=self.noise.sd,
            prior_sd=self.prior_spread or math.inf,
            log_evidence=math.nan if self.log_evidence is None else self.log_evidence,
            effective_size=math.nan if self.effective_size is None else self.effective_size,
            deviation=None if deviation is None else _square(deviation, size, "weights.deviation"),
        )

    def _extent(self) -> Extent:
        extent, size = self.extent, len(self.x)
        vectors: list[Sequence[float | None]] = [extent.low, extent.high, extent.centre, *extent.quantiles]
        require(all(len(each) == size for each in vectors), "its extent doesn't match its predictors")
        low, high, centre = np.array(vectors[:3], float)
        quantiles = np.array(extent.quantiles) if extent.quantiles else None
        return Extent(low, high, centre, _square(extent.covariance, size, "extent.covariance"), quantiles)

    def _check_coefficients(self, posterior: Posterior) -> None:
        """The file holds the posterior twice, so a number changed in either form is noticed."""
        change, weights, root = _to_user(posterior.model), posterior.weights.mean, posterior.weights.root
        mean, covariance = np.array(self.mean, float), _square(self.covariance, len(change), "covariance")
        same = len(mean) == len(change) and agree(mean, change @ weights, np.abs(change) @ np.abs(weights))
        require(same, "mean disagrees with weights.mean")
        sd = np.abs(change) @ np.abs(root).sum(axis=1)
        same = agree(covariance, _outer_square(change @ root), np.outer(sd, sd))
        require(same, "covariance disagrees with weights.root")


class _Member(_Document):
    label: str
    shared: Matrix | None

    def member(self, typical: Posterior) -> Member:
        posterior, size = self.posterior(), typical.design.size
        require(posterior.x_axes == typical.x_axes, "a group has other predictors than the rest")
        forms = {each.design.equation and each.design.equation.formula for each in (posterior, typical)}
        require(len(forms) == 1, "a group has another equation than the rest")
        if self.shared is None:
            return Member(posterior)
        alike = posterior.design == typical.design or typical.design.equation
        require(alike, "a group that borrows strength has terms of its own")
        return Member(posterior, _square(self.shared, size, "a group's shared"))


class _Groups(Part):
    name: str
    formula: str = ""
    numbers: bool
    members: list[_Member] = Field(min_length=1, fail_fast=True)

    def groups(self, typical: Posterior) -> Groups:
        labels, members = (
            tuple(each.label for each in self.members),
            [m.member(typical) for m in self.members],
        )
        require(len({*labels}) == len(labels), "two groups have the same label")
        apart = frozenset(
            code for code, each in enumerate(members) if each.shared is None or typical.design.equation
        )
        return Groups(
            Axis(self.name, "text", labels, formula=self.formula), self.numbers, apart, members.__getitem__
        )


class _File(_Document):
    groups: _Groups | None = None
    notices: tuple[str, ...] = ()

    def posterior(self) -> Posterior:
        typical = super().posterior()
        return replace(typical, groups=self.groups.groups(typical)) if self.groups else typical


def _square(rows: Sequence[Sequence[float | None]], size: int, name: str) -> Array:
    require(len(rows) == size and all(len(row) == size for row in rows), f"{name} is not {size} by {size}")
    return np.array(rows, float)


SavedPosterior = Annotated[
    Posterior,
    PlainValidator(lambda fields: _Document.model_validate(fields).posterior()),
    PlainSerializer(posterior_fields),
]
