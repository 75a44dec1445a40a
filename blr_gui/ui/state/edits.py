"""Edits of the data that the menus, the canvas and the panels share."""

from dataclasses import replace

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.table import Table
from blr_gui.figure.spots import Spots
from blr_gui.model.features import Change
from blr_gui.project import Project, Source
from blr_gui.ui.state.session import Session, blank_project


def delete(session: Session, rows: Array) -> None:
    if len(rows):
        session.edit(session.project.with_table(session.project.table.without(rows)), _named("Delete", rows))


def delete_point(session: Session, spot: Spots) -> None:
    """Its row stays if other columns of y have points in it."""
    if shares_row(session, spot):
        _blank(session, spot.row, spot.group.item())
    else:
        delete(session, spot.row)


def delete_selected(session: Session) -> None:
    """Where one column of y is shown alone, the points of the others stay."""
    fit = session.fit
    if fit and fit.project.variables.beside and fit.singled is not None:
        _blank(session, session.selection, fit.singled)
        session.select(session.selection[:0])
    else:
        delete(session, session.selection)


def _blank(session: Session, rows: Array, group: int) -> None:
    try:
        table = session.project.table.with_cells(rows, {y_column(session, group): np.nan})
    except InputError as error:
        session.refused.emit(str(error))
        return
    if len(rows):
        session.edit(session.project.with_table(table), _named("Delete", rows))


def shares_row(session: Session, spot: Spots) -> bool:
    project = session.project
    return (
        sum(np.isfinite(project.table.take(spot.row, column)).item() for column in project.variables.ys) > 1
    )


def y_column(session: Session, group: int | None) -> int:
    fit = session.fit
    wide = fit and fit.project.variables.beside and group is not None
    return fit.member(group or 0).project.variables.y if fit and wide else session.project.variables.y


def single_out(session: Session, label: str | None) -> None:
    session.edit(
        session.project.with_display(group=label), "Show all groups" if label is None else "Show one group"
    )


def forecast(session: Session, horizon: float | None) -> None:
    session.edit(forecasting(session.project, horizon), "Forecast")


def forecasting(project: Project, horizon: float | None) -> Project:
    if project.display.predictor != project.time:
        project = project.with_display(predictor=project.time, limits=None)
    return project.with_display(horizon=horizon)


def exclude(session: Session, rows: Array, excluded: bool = True) -> None:
    if len(rows):
        table = session.project.table.excluding(rows, excluded)
        session.edit(session.project.with_table(table), _named("Exclude" if excluded else "Include", rows))


def include_all(session: Session) -> None:
    project = session.project
    if project.variables.x_range or any(block.excluded.any() for block in project.table.blocks):
        session.edit(
            project.with_table(project.table.including_all()).with_variables(x_range=None), "Include all"
        )


def can_fit_range(session: Session) -> bool:
    """A range is of the first predictor, so that must be the one on the canvas."""
    project = session.project
    return len(session.selection) > 1 and project.display.predictor == 0 and project.x_axes[0].kind != "text"


def fit_selected_range(session: Session) -> None:
    project = session.project
    x = project.table.take(session.selection, project.variables.x[0])
    if len(x := x[x == x]):
        session.edit(project.with_variables(x_range=(float(x.min()), float(x.max()))), "Fit a range of x")


def place_change(session: Session, kind: type[Change], at: float) -> None:
    """It is refused at once if it couldn't be fitted."""
    from blr_gui.analysis.scoping import scope_of  # it brings scipy, which the window opens without

    project = session.project.with_changes([*session.project.settings.changes, kind(at)])
    if session.fit and session.settled:
        scope_of(project, session.fit.data)
    session.edit(project, f"Add {kind.title.lower()}")


def can_place_change(session: Session) -> bool:
    project = session.project
    along_time = project.display.predictor == project.time and not project.x_axes[project.time].levels
    return along_time and len(project.table) > 2


def place_change_near(session: Session, kind: type[Change], x: float) -> None:
    """At the nearest of the data's own x, from one in the plot's units."""
    if fit := session.fit:
        time = fit.posterior.time
        columns = (batch.x[:, time] for batch in fit.data.sample.batches)
        nearest = min(
            (each[np.abs(each - x).argmin()] for each in columns), key=lambda at: abs(at - x), default=x
        )
        place_change(session, kind, fit.posterior.x_axes[time].untransform(np.array(nearest)).item())


def clear(session: Session) -> None:
    """No points, on the canvas as it is. The model stays, unless it is one that can't be drawn on."""
    project = session.project
    source = Source(former=project.source.files)
    if why_not_drawable(session):
        session.edit(replace(blank_project(), source=source), "Clear")
    elif len(project.table):
        emptied = replace(project, table=Table(project.table.shaped().columns), source=source)
        emptied = (
            emptied.with_variables(x_range=None, categories=()).with_groups(None).with_display(order=None)
        )
        session.edit(emptied.with_settings(frame=session.view, first_rows=None, changes=()), "Clear")


def why_not_drawable(session: Session) -> str:
    """Why a place on the canvas doesn't make a row, if it doesn't."""
    project = session.project
    if len(project.variables.x) > 1:
        return (
            "With several predictors the points are adjusted for the others, so edit points in the Data tab."
        )
    if project.x_axes[0].kind == "text" or project.table.columns[project.variables.y].kind != "number":
        return "Categories can't be drawn on the canvas, so edit points in the Data tab."
    if computed := [c for c in project.variables.used if c >= project.table.columns_read]:
        return f"“{project.table.names[computed[0]]}” is computed, so edit points in the Data tab."
    if project.variables.x[0] == project.variables.y:
        return "x and y are the same column, so points can't be drawn."
    return ""


def _named(verb: str, rows: Array) -> str:
    return f"{verb} point" if len(rows) == 1 else f"{verb} {len(rows):,} points"
