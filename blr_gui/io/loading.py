"""From a file, and the model options that may come with it, to a Project."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np

from blr_gui.core.errors import InputError
from blr_gui.core.spec import parse_spec
from blr_gui.io.frames import to_table
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.reader import Reading
from blr_gui.project import Project, Source, Variables
from blr_gui.table import Table


def project_from(reading: Reading, source: Path | Pasted, options: ReadOptions) -> Project:
    """With the reader's first choice of x and y. A table of one column is set against its row numbers."""
    frame, suggested = reading.frame, reading.suggested
    if frame.shape[1] == 1:
        frame = frame.assign(**{"Row" if "Row" not in frame else "Row number": range(1, len(frame) + 1)})
        suggested = frame.columns[1], frame.columns[0]
    table = to_table(frame)
    x, y = map(table.find, suggested) if suggested else (0, 1)
    origin = (
        Source(source.name, str(source.resolve()))
        if isinstance(source, Path)
        else Source("Pasted data", pasted=source.text)
    )
    return Project(
        table, Variables((x,), y), source=replace(origin, options=asdict(options), report=reading.report)
    )


def with_specs(project: Project, specs: Sequence[str]) -> Project:
    """The basis as one spec for all the predictors, or one for each, which commas may separate."""
    axes, specs = project.x_axes, [part for spec in specs for part in re.split(r",(?!\d)", spec)]
    if len(specs) not in (1, len(axes)):
        raise InputError(f"Give one basis, or one for each of the {len(axes)} predictors, not {len(specs)}.")
    every = zip(list(specs) * len(axes), axes, strict=False)
    return project.with_settings(bases=tuple(parse_spec(spec, axis.dates) for spec, axis in every))


def reloaded(old: Project, new: Project) -> Project:
    """The new data under the old model. Rows that were excluded stay so, where they are as they were."""
    variables, find = old.variables, partial(_same_column, old.table, new.table)
    errors = None if variables.y_error is None else find(variables.y_error)
    variables = replace(variables, x=tuple(map(find, variables.x)), y=find(variables.y), y_error=errors)
    rows = np.flatnonzero(
        np.concatenate([[], *(block.excluded for block in old.table.blocks)])[: len(new.table)]
    )
    same = old.table.take(rows, old.variables.y) == new.table.take(rows, variables.y)
    table = new.table.excluding(rows[same])
    return replace(old, table=table, variables=variables, source=new.source).with_display(held=())


def _same_column(old: Table, new: Table, column: int) -> int:
    """By name or, if columns were only renamed, by place."""
    names, pairs = {axis.name for axis in new.columns}, zip(old.columns, new.columns, strict=False)
    in_place = len(old.columns) == len(new.columns) and all(
        a.name == b.name or a.name not in names for a, b in pairs
    )
    found = column if in_place else new.find(old.columns[column].name)
    if new.columns[found].kind != old.columns[column].kind:
        raise InputError(
            f"“{new.columns[found].name}” now holds another kind of value, so the model can't be kept."
        )
    return found
