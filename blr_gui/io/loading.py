"""From a file, and the model options that may come with it, to a Project."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from blr_gui.core.errors import InputError
from blr_gui.core.spec import parse_spec
from blr_gui.io.frames import to_table
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.reader import Reading
from blr_gui.project import Project, Source, Variables


def project_from(reading: Reading, source: Path | Pasted, options: ReadOptions) -> Project:
    """With the reader's first choice of x and y. A table of one column is set against its row numbers."""
    frame, suggested = reading.frame, reading.suggested
    if frame.shape[1] == 1:
        frame = frame.assign(**{"Row" if "Row" not in frame else "Row number": range(1, len(frame) + 1)})
        suggested = frame.columns[1], frame.columns[0]
    table = to_table(frame)
    x, y = map(table.find, suggested) if suggested else (0, 1)
    name, path = (source.name, str(source.resolve())) if isinstance(source, Path) else ("Pasted data", None)
    return Project(table, Variables((x,), y), source=Source(name, path, asdict(options), reading.report))


def with_specs(project: Project, specs: Sequence[str]) -> Project:
    """The basis as one spec for all the predictors, or one for each."""
    axes = project.x_axes
    if len(specs) not in (1, len(axes)):
        raise InputError(f"Give one basis, or one for each of the {len(axes)} predictors, not {len(specs)}.")
    every = zip(list(specs) * len(axes), axes, strict=False)
    return project.with_settings(bases=tuple(parse_spec(spec, axis.dates) for spec, axis in every))


def reloaded(old: Project, new: Project) -> Project:
    """The new data under the old model, its columns found again by name or, if only renamed, by place."""

    names = [{axis.name for axis in project.table.columns} for project in (old, new)]
    renamed = len(names[0]) == len(names[1]) and all(
        was.name == now.name or was.name not in names[1]
        for was, now in zip(old.table.columns, new.table.columns, strict=False)
    )

    def find(column: int) -> int:
        return column if renamed else new.table.find(old.table.columns[column].name)

    variables = old.variables
    errors = None if variables.y_error is None else find(variables.y_error)
    variables = replace(variables, x=tuple(map(find, variables.x)), y=find(variables.y), y_error=errors)
    return replace(old, table=new.table, variables=variables, source=new.source).with_display(held=())
