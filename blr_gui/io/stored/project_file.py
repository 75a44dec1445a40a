"""The .blr project file: an uncompressed zip of one JSON document and the table's raw columns."""

import json
import struct
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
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
from blr_gui.core.progress import report
from blr_gui.data.axis import Axis
from blr_gui.data.block import BLOCK_ROWS
from blr_gui.data.changes import Changes
from blr_gui.data.table import Table
from blr_gui.io.atomic import replacing
from blr_gui.io.stored.documents import MAX_DOCUMENT_BYTES, Damaged, DocumentKind, reading, require
from blr_gui.io.stored.locating import located, relative_path
from blr_gui.io.stored.long_texts import with_long_texts, without_long_texts, write_long_texts
from blr_gui.io.stored.model_file import SavedBasis, SavedChange, SavedModel, Vector, model_fields
from blr_gui.io.stored.posterior_file import Matrix, SavedPosterior, posterior_fields
from blr_gui.io.tables.limits import MAX_COLUMNS, check_size
from blr_gui.model.model import Model
from blr_gui.model.noise import Outliers
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import (
    Chosen,
    Display,
    GivenPrior,
    Picture,
    Project,
    Questions,
    Settings,
    Source,
    Variables,
    View,
)

PROJECT = DocumentKind("blr-project", 2, "project file")
DOCUMENT = "project.json"
MAX_BYTES = 2**35
MOST_SAMPLES = 10_000
GARBLED = zipfile.BadZipFile, EOFError, struct.error, UnicodeError, NotImplementedError, json.JSONDecodeError


def save_project(project: Project, view: View | None, path: Path) -> None:
    table, changes = project.table, project.table.changes
    saved = _Document.of(project, view, relative_path(project.source, path))
    document = PROJECT.encode(_to_json(saved.model_dump(warnings=False, exclude={"source": {"former"}})))
    check_size(len(document), MAX_DOCUMENT_BYTES, "The project's text")
    contents = [[block.values[column] for block in table.blocks] for column in range(table.columns_read)]
    contents += [[block.excluded for block in table.blocks]]
    contents += [[changes.deleted], list(changes.remains)] if len(changes.deleted) else []
    contents += [[project.chosen.model.noise.outliers.places]] if project.chosen else []
    members = _members(saved)
    with replacing(path, *project.source.files) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(DOCUMENT), document)
        for column, axis in enumerate(table.columns[: table.columns_read]):
            write_long_texts(archive, column, axis)
        for done, ((name, dtype, _), parts) in enumerate(zip(members, contents, strict=False)):
            with archive.open(name, "w", force_zip64=True) as member:
                for place, values in enumerate(parts):
                    report((done + place / len(parts)) / len(members))
                    member.write(np.ascontiguousarray(values, dtype).data.cast("B"))


def load_project(path: Path) -> tuple[Project, View | None]:
    with reading(path, MAX_BYTES), path.open("rb") as file:
        if file.read(2) != b"PK":
            raise PROJECT.foreign(path)
        try:
            with zipfile.ZipFile(file) as archive:
                document = _read_document(archive, path)
                document.columns = [with_long_texts(archive, *each) for each in enumerate(document.columns)]
                arrays = list(_read_members(archive, document))
        except GARBLED as error:
            raise Damaged("it is cut short or garbled") from error
        project = document.project(arrays)
        _check_references(project)
        project = document.chosen.restored(project, arrays[-1]) if document.chosen else project
    return replace(project, source=located(project.source, document.relative_path, path)), document.view


def _members(document: "_Document") -> list[tuple[str, str, int]]:
    """The name, numpy type and length of each: the columns, the exclusions, any deleted rows and outliers."""
    rows, width, deleted = document.rows, len(document.columns), document.changes.deleted
    members = [
        *((f"columns/{column}.f64", "<f8", rows) for column in range(width)),
        ("excluded.u8", "u1", rows),
    ]
    if deleted:
        members += [("deleted.i64", "<i8", deleted), ("deleted.u32", "<u4", deleted * width)]
    if document.chosen and document.chosen.outliers:
        members += [("outliers.i64", "<i8", document.chosen.outliers)]
    return members


def _read_document(archive: zipfile.ZipFile, path: Path) -> "_Document":
    if DOCUMENT not in archive.namelist():
        raise PROJECT.foreign(path)
    members = archive.infolist()
    plain = all(m.compress_type == zipfile.ZIP_STORED and not m.flag_bits & 1 for m in members)
    require(plain, "it has been compressed or encrypted")
    # So no file can ask for more memory than its own size.
    require(sum(member.file_size for member in members) <= path.stat().st_size, "it is cut short")
    check_size(archive.getinfo(DOCUMENT).file_size, MAX_DOCUMENT_BYTES, "The project's text")
    fields = PROJECT.decode(archive.read(DOCUMENT), path)
    return _Document.model_validate(fields | {"older": fields["version"] == 1})


def _read_members(archive: zipfile.ZipFile, document: "_Document") -> Iterator[Array]:
    members = _members(document)
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    for column, (name, dtype, rows) in enumerate(members):
        require(sizes.get(name) == rows * np.dtype(dtype).itemsize, f"{name} does not hold {rows:,} rows")
        values = np.empty(rows, dtype)
        with archive.open(name) as member:
            for start in range(0, rows, BLOCK_ROWS):
                report((column + start / rows) / len(members))
                part = values[start : start + BLOCK_ROWS]
                raw = member.read(part.nbytes)
                require(len(raw) == part.nbytes, f"{name} is cut short")
                part[:] = np.frombuffer(raw, dtype)
        yield values


def _check_references(project: Project) -> None:
    """Every number that points at a column, a predictor or a text value must find one."""
    table, variables, display = project.table, project.variables, project.display
    used = {*variables.used, *variables.categories, *(display.order or ())[:1]}
    require(variables.x and used <= set(range(len(table.columns))), "x or y is not among its columns")
    one_way = variables.only is None and not (variables.beside and variables.group is not None)
    require(one_way, "its groups are given in more than one way")
    require(len(project.settings.bases) == len(variables.x), "its bases don't match its predictors")
    pairs = project.settings.interactions
    require(
        all(a != b and {a, b} <= {*variables.x} for a, b in pairs), "an interaction is not of its predictors"
    )
    shown = {display.predictor, *(predictor for predictor, _ in display.held)}
    require(shown <= set(range(len(variables.x))), "it shows a predictor that it doesn't have")
    counts = display.samples, display.seed, project.settings.first_rows or 0, *display.lessons
    sensible = 0 < display.level < 1 and min(counts) >= 0 and display.samples <= MOST_SAMPLES
    require(sensible, "a display setting is out of range")


def _check_table(table: Table) -> None:
    for column, axis in enumerate(table.columns):
        for block in table.blocks if axis.kind == "text" else ():
            codes = block.values[column]
            require(not ((codes < 0) | (codes >= len(axis.levels))).any(), "a text column has unknown values")
    changes, columns = table.changes, range(len(table.columns))
    places = np.concatenate([[-1], changes.deleted, [table.rows_read]])
    kept = range(len(table) - changes.added)
    cells = all(row in kept and column in columns for row, column in changes.cells)
    sound = changes.added <= len(table) and cells and (np.diff(places) > 0).all()
    require(sound and all(column in columns for column in changes.names), "its edits don't match its rows")


def _to_json(value: Any) -> Any:
    """In JSON's types, with a number that is not finite as the text that pydantic reads back."""
    if isinstance(value, dict):
        return {key: _to_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple | frozenset):
        return [_to_json(each) for each in (sorted(value) if isinstance(value, frozenset) else value)]
    value = value.item() if isinstance(value, np.generic) else value
    return str(value) if isinstance(value, float) and value - value != 0 else value


def _to_tuples(value: Any) -> Any:
    return tuple(map(_to_tuples, value)) if isinstance(value, list) else value


class _GivenPrior(BaseModel):
    mean: Vector
    covariance: Matrix


def _prior(fields: Any) -> GivenPrior | Posterior:
    if isinstance(fields, dict) and "terms" in fields:
        return TypeAdapter[Posterior](SavedPosterior).validate_python(fields)
    given = _GivenPrior.model_validate(fields)
    require({len(row) for row in given.covariance} == {len(given.mean)}, "the covariance is not square")
    return GivenPrior(np.array(given.mean), np.array(given.covariance))


def _prior_fields(prior: GivenPrior | Posterior) -> dict[str, Any]:
    if isinstance(prior, Posterior):
        return posterior_fields(prior)
    return {"mean": prior.mean.tolist(), "covariance": prior.covariance.tolist()}


# These say how to store the fields that aren't plain. All the others are inherited, and need no listing.


@dataclass(frozen=True)
class _Settings(Settings):
    bases: tuple[tuple[SavedBasis, ...], ...] = ((),)
    changes: tuple[SavedChange, ...] = ()
    prior: (
        Annotated[GivenPrior | Posterior, PlainValidator(_prior), PlainSerializer(_prior_fields)] | None
    ) = None


@dataclass(frozen=True)
class _Display(Display):
    ghost: SavedPosterior | None = None


@dataclass(frozen=True)
class _Source(Source):
    options: dict[str, Annotated[Any, PlainValidator(_to_tuples)]] = field(default_factory=dict)


class _Changes(BaseModel):
    added: NonNegativeInt = 0
    cells: list[tuple[int, int, Annotated[int, Field(ge=0, lt=2**32)]]] = []
    deleted: NonNegativeInt = 0
    names: list[tuple[int, str]] = []

    @classmethod
    def of(cls, changes: Changes) -> "_Changes":
        cells = [(*cell, first) for cell, first in changes.cells.items()]
        names = list(changes.names.items())
        return cls(added=changes.added, cells=cells, deleted=len(changes.deleted), names=names)

    def changes(self, deleted: Sequence[Array]) -> Changes:
        cells = {(row, column): first for row, column, first in self.cells}
        changes = Changes(self.added, cells, names=dict(self.names))
        if not self.deleted:
            return changes
        return replace(changes, deleted=deleted[0], remains=tuple(deleted[1].reshape(-1, self.deleted)))


class _Member(BaseModel):
    """A group that was fitted apart."""

    model: dict[str, Any]
    outliers: list[Annotated[int, Field(ge=0, lt=2**62)]]


def _restored(fields: dict[str, Any], outliers: Array, project: Project) -> Model:
    require((np.diff(outliers, prepend=-1) > 0).all(), "its outliers are out of order")
    model = SavedModel.model_validate(fields).model(len(project.variables.x))
    return model.with_noise(outliers=Outliers.at(outliers))


class _Chosen(BaseModel):
    model: dict[str, Any]
    outliers: NonNegativeInt
    current: bool  # or else the data or the settings have changed since it was chosen
    members: dict[str, _Member] = {}

    @classmethod
    def of(cls, project: Project) -> "_Chosen | None":
        chosen = project.chosen
        if not chosen or not (chosen.serves(project) or project.kept):
            return None
        model, outliers = model_fields(chosen.model, project.x_axes), len(chosen.model.noise.outliers)
        members = {
            label: _Member(
                model=model_fields(own, project.x_axes), outliers=own.noise.outliers.places.tolist()
            )
            for label, own in chosen.members.items()
        }
        return cls(model=model, outliers=outliers, current=chosen.serves(project), members=members)

    def restored(self, project: Project, places: Array) -> Project:
        model = _restored(self.model, places if self.outliers else np.empty(0, int), project)
        members = {
            label: _restored(own.model, np.array(own.outliers, int), project)
            for label, own in self.members.items()
        }
        table = project.table if self.current else Table()
        return replace(project, chosen=Chosen(model, table, project.variables, project.settings, members))


class _Document(BaseModel):
    model_config = ConfigDict(defer_build=True)

    rows: int = Field(ge=0)
    columns: Sequence[Axis] = Field(min_length=1, max_length=MAX_COLUMNS + 1)
    variables: Variables
    settings: _Settings
    display: _Display
    source: _Source
    view: View | None
    relative_path: str | None = None
    changes: _Changes = _Changes()
    computed: tuple[tuple[str, str], ...] = ()  # names and formulas
    filters: tuple[str, ...] = ()
    questions: Questions = Questions()
    picture: Picture = Picture()
    chosen: _Chosen | None = None
    older: bool = Field(False, exclude=True)

    @classmethod
    def of(cls, project: Project, view: View | None, relative_path: str | None) -> "_Document":
        return cls.model_construct(
            rows=len(project.table),
            columns=tuple(map(without_long_texts, project.table.columns[: project.table.columns_read])),
            computed=project.table.shaping.formulas,
            filters=project.table.shaping.filters,
            variables=project.variables,
            settings=_Settings(**vars(project.settings)),
            display=_Display(**vars(project.display)),
            source=_Source(**vars(replace(project.source, pasted=None))),  # it still holds deleted rows
            view=view,
            relative_path=relative_path,
            changes=_Changes.of(project.table.changes),
            questions=project.questions,
            picture=project.picture,
            chosen=_Chosen.of(project),
        )

    def _migrated(self, axis: Axis) -> Axis:
        """Version 1 dropped the zones of a file's times, and said so only in its report."""
        dropped = axis.dates and any(line.endswith("without their time zone.") for line in self.source.report)
        return replace(axis, any_zone=True) if dropped else axis

    def project(self, arrays: Sequence[Array]) -> Project:
        width = len(self.columns)
        table = Table.of(list(map(self._migrated, self.columns)), arrays[:width], arrays[width] != 0)
        table = replace(table, changes=self.changes.changes(arrays[width + 1 :]))
        _check_table(table)
        settings, display = Settings(**vars(self.settings)), Display(**vars(self.display))
        source = Source(**vars(self.source))
        if self.older and source.path:  # version 1 turned no table, and Reload must find the same columns
            source = replace(source, options=source.options | {"turn": False})
        return Project(
            table.shaped(self.computed, self.filters),
            self.variables,
            settings,
            display,
            source,
            self.questions,
            self.picture,
            older=self.older,
        )
