"""From a table that has been read to a Project."""

from dataclasses import asdict, replace
from pathlib import Path

from blr_gui.io.frames import to_table
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.reader import Reading
from blr_gui.io.tables.suggest import Roles
from blr_gui.project import Project, Source
from blr_gui.project.shaping import with_row_numbers


def project_from(reading: Reading, source: Path | Pasted, options: ReadOptions) -> Project:
    """With the reader's first choice of x, y and groups. A table with no x is set against its row numbers."""
    frame, roles = reading.frame, reading.suggested
    if numbered := frame.shape[1] == 1:
        frame = frame.assign(**{"Row" if "Row" not in frame else "Row number": range(1, len(frame) + 1)})
        roles = Roles(frame.columns[1], frame.columns[0])
    table = to_table(frame.iloc[:, :-1] if (made := reading.assembled) else frame)
    table = table.with_formula(made.name, made.formula) if made else table
    x, y, group = (None if name is None else table.find(name) for name in roles) if roles else (0, 1, None)
    origin = (
        Source(source.name, str(source.resolve()))
        if isinstance(source, Path)
        else Source("Pasted data", pasted=source.text)
    )
    origin = replace(origin, options=asdict(options), report=reading.report, numbered=numbered)
    project = Project(table, source=origin)
    if x is None:
        project, x = with_row_numbers(project)
    return project.with_variables(x=(x,), y=y, group=group)
