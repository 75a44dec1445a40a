"""Computed columns come and go, and the model follows."""

from collections.abc import Sequence
from dataclasses import replace

from blr_gui.core.errors import InputError
from blr_gui.data.table import Table
from blr_gui.project.project import Project

ROW_NUMBER = "row()"


def with_formula_at(project: Project, name: str, formula: str, column: int | None = None) -> Project:
    """Less the settings that were in the units of a column whose formula has changed."""
    before, table = project.table, project.table.with_formula(name, formula, column)
    changed = {
        c
        for c, (old, new) in enumerate(zip(before.columns, table.columns, strict=False))
        if old.formula != new.formula
    }
    project, variables = project.with_table(table), project.variables
    if changed & {*variables.x}:
        project = project.without_units()
    if changed & {*variables.ys}:
        project = replace(project, chosen=None).with_settings(beta=None, prior=None, frame=None)
        project = project.with_display(ghost=None)
    return project


def with_filters(project: Project, filters: Sequence[str]) -> Project:
    """A group that is left alone is singled out, for as long as it is alone."""
    before, after = lone_group(project), project.with_table(project.table.filtered(filters))
    singled = None if project.display.group == before else project.display.group
    return after.with_display(group=lone_group(after) or singled)


def lone_group(project: Project) -> str | None:
    table, column = project.table, project.variables.group
    if column is None or table.rows_shown is None or not table.count_shown:
        return None
    values = table.take(table.rows_shown, column)
    return table.columns[column].words(values[:1])[0] if (values == values[0]).all() else None


def with_row_numbers(project: Project) -> tuple[Project, int]:
    """And the column that holds them."""
    table = project.table
    if (column := row_numbers_in(table)) is not None:
        return project, column
    return project.with_table(table.with_formula(free_name("Row", table), ROW_NUMBER)), len(table.columns)


def row_numbers_in(table: Table) -> int | None:
    return next((column for column, axis in enumerate(table.columns) if axis.formula == ROW_NUMBER), None)


def free_name(stem: str, table: Table) -> str:
    taken = {name.casefold() for name in table.names}
    names = (stem, *(f"{stem} ({copy})" for copy in range(2, len(taken) + 2)))
    return next(name for name in names if name.casefold() not in taken)


def without_column(project: Project, column: int) -> Project:
    """A computed one that the model doesn't use."""
    if column in project.variables.used:
        raise InputError(f"“{project.table.names[column]}” is in the model: choose another column first.")
    places = {old: old - (old > column) for old in range(len(project.table.columns)) if old != column}
    return renumbered(project.with_table(project.table.without_column(column)), places)


def renumbered(project: Project, places: dict[int, int]) -> Project:
    """With each column that it refers to in its new place. One that has none is no longer referred to."""
    before, order, logged = project.variables, project.display.order, project.variables.log_x

    def kept(columns: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(places[column] for column in columns if column in places)

    variables = replace(
        before,
        x=kept(before.x),
        y=places[before.y],
        y_error=None if before.y_error is None else places.get(before.y_error),
        group=None if before.group is None else places.get(before.group),
        beside=kept(before.beside),
        log_x=logged if isinstance(logged, bool) else kept(logged),
        categories=tuple(sorted(kept(before.categories))),
    )
    chosen = replace(project.chosen, variables=variables) if project.chosen and project.kept else None
    project = replace(project, variables=variables, chosen=chosen)
    project = project.with_interactions(map(kept, project.settings.interactions))
    return project.with_display(order=(places[order[0]], order[1]) if order and order[0] in places else None)
