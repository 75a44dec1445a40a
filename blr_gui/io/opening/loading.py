"""From a file, and the model options that may come with it, to a Project."""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from blr_gui.core.errors import InputError
from blr_gui.io.frames import to_table
from blr_gui.io.questions.predictors import on_axes
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.reader import Reading
from blr_gui.io.tables.suggest import Roles
from blr_gui.model.equation import Equation
from blr_gui.model.features import Shift, Turn
from blr_gui.model.spec import parse_spec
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


def with_specs(project: Project, specs: Sequence[str]) -> Project:
    """The basis as one spec for all the predictors, or one for each, which commas may separate."""
    axes, specs = project.x_axes, [part for spec in specs for part in re.split(r",(?!\d)", spec)]
    if len(specs) not in (1, len(axes)):
        raise InputError(f"Give one basis, or one for each of the {len(axes)} predictors, not {len(specs)}.")
    every = zip(list(specs) * len(axes), axes, strict=False)
    return project.with_settings(bases=tuple(parse_spec(spec, axis.dates) for spec, axis in every))


def with_formula(
    project: Project, formula: Any, fixed: Any, bounds: Any, priors: Any, shared: Any
) -> Project:
    """With any equation that is given, and more constraints on its parameters, each by name."""
    if not isinstance(formula, str | None):
        raise InputError(f"The equation must be text such as 'dose-response' or 'a * x^b', not {formula!r}.")
    try:
        said: list[tuple[str, dict[str, Any]]] = [
            *(
                (name, {"low": _end(low), "high": _end(high)})
                for name, (low, high) in dict(bounds or {}).items()
            ),
            *((name, {"fixed": float(value)}) for name, value in dict(fixed or {}).items()),
            *((name, {"prior": (float(mean), float(sd))}) for name, (mean, sd) in dict(priors or {}).items()),
            *((name, {"shared": True}) for name in ([shared] if isinstance(shared, str) else shared)),
        ]
    except (TypeError, ValueError):
        raise InputError(
            "By its name, a parameter is fixed at a number, bounded by a lowest and a highest, "
            "or given a prior's mean and sd."
        ) from None
    if formula is None and not said:
        return project
    if not (equation := project.settings.equation if formula is None else Equation(formula.strip())):
        raise InputError("Only an equation has parameters to fix, bound, share or give a prior.")
    for name, changes in said:
        equation = equation.constraining(str(name), **changes)
    return project.with_equation(equation)


def _end(value: Any) -> float | None:
    return None if value is None or math.isinf(float(value)) else float(value)


def with_roles(project: Project, categories: Any, logged: Any, interactions: Any) -> Project:
    """With more predictors that are categories, on a log scale, or in interactions. Each is given by name."""
    variables = project.variables

    def columns(names: Any) -> list[int]:
        found = [project.table.find(str(name)) for name in np.array(names, object, ndmin=1)]
        if others := [column for column in found if column not in variables.x]:
            raise InputError(f"“{project.table.columns[others[0]].name}” is not among the predictors.")
        return found

    if any(len({*pair}) != 2 or len(pair) != 2 for pair in map(columns, interactions)):
        raise InputError("An interaction is a pair of different predictors, as in [('a', 'b')].")
    project = project.with_categories([*variables.categories, *columns(categories)])
    if logs := columns(logged):
        project = project.with_logs(
            tuple(c for c in variables.x if c in logs or variables.logged(c)), variables.log_y
        )
    return project.with_interactions([*project.settings.interactions, *map(columns, interactions)])


def with_changes(project: Project, steps: Any, turns: Any) -> Project:
    """With more changes of level and of slope. Each is given as one place along the time, or several."""
    axis, changes = project.x_axes[project.time], list(project.settings.changes)
    for kind, places in ((Shift, steps), (Turn, turns)):
        if np.size(places):
            changes += map(kind, on_axes(places, [axis])[:, 0].tolist())
    return project.with_changes(changes)
