"""What a press, a drag and a release mean. Positions are pixels of a pane of the plot."""

from __future__ import annotations

from typing import Protocol

import numpy as np
from PySide6.QtCore import QPointF

from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Box, Dots, Mark
from blr_gui.figure.spots import NO_ROWS, Spots, rows_within
from blr_gui.figure.theme import tint
from blr_gui.figure.viewport import Viewport
from blr_gui.model.response import Discrete
from blr_gui.project import Project
from blr_gui.ui.state import edits
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

SLACK = 4  # pixels that a click may slip by


class Surface(Protocol):
    """What a gesture needs of the canvas."""

    session: Session
    selecting: Lane
    view: Viewport
    x_axis: Axis

    @property
    def alone(self) -> int | None: ...
    def group_at(self, at: QPointF) -> int | None: ...
    def look_at(self, view: Viewport) -> None: ...
    def compose(self) -> None: ...


class Gesture:
    def __init__(self, canvas: Surface, start: QPointF) -> None:
        self.canvas, self.session, self.start, self.now = canvas, canvas.session, start, start
        self.dragging = False

    def move(self, to: QPointF) -> None:
        if not self.dragging and (to - self.start).manhattanLength() > SLACK:
            self.dragging = True
            self.begin()
        if self.dragging:
            self.now = to
            self.drag()

    def release(self) -> None:
        if self.dragging:
            self.end()
        else:
            self.click()

    def click(self) -> None: ...
    def begin(self) -> None: ...
    def drag(self) -> None: ...
    def end(self) -> None: ...

    def marks(self) -> list[Mark]:
        return []

    def cells(self, x: float, y: float, group: int | None) -> dict[int, float]:
        """The table's values for a place in the plot."""
        project = self.session.project
        x, y = (
            project.x_axes[0].untransform(np.array(x)).item(),
            project.y_axis.untransform(np.array(y)).item(),
        )
        if self.session.fit and isinstance(response := self.session.fit.model.response, Discrete):
            y = min(max(round(y), response.low), response.high)
        return {project.variables.x[0]: x, edits.y_column(self.session, group): y}


class Pan(Gesture):
    def begin(self) -> None:
        self.view = self.canvas.view

    def drag(self) -> None:
        shift = self.now - self.start
        self.canvas.look_at(self.view.panned(shift.x(), shift.y()))


class AddOrPan(Pan):
    def click(self) -> None:
        if reason := edits.why_not_drawable(self.session):
            self.session.refused.emit(reason)
            return
        project, group = self.session.project, self.canvas.group_at(self.start)
        if project.variables.grouped and group is None:
            self.session.refused.emit("A new point needs a group: choose one in the legend, or under Groups.")
            return
        place = self.canvas.view.at(self.start.x(), self.start.y())
        cells = (
            self._passing(project)
            | self._typical_error(project)
            | self._membership(group)
            | self.cells(*place, group)
        )
        if not len(project.table):
            project = project.with_settings(frame=self.session.view)
        table = project.table.appended(cells)
        if table.count_shown == project.table.count_shown:
            self.session.refused.emit("A point there would be hidden by the filter.")
        else:
            self.session.edit(project.with_table(table), "Add point")

    def _passing(self, project: Project) -> dict[int, float]:
        """What the filters look at, as the last row that passes them has it."""
        table = project.table
        if table.rows_shown is None or not table.count_shown:
            return {}
        columns = (source for column in table.tested for source in table.sources(column))
        return {column: table.take(table.rows_shown[-1:], column).item() for column in columns}

    def _membership(self, group: int | None) -> dict[int, float]:
        """As the group's first row has it."""
        fit, column = self.session.fit, self.session.project.variables.group
        if not fit or group is None or column is None:
            return {}
        return {column: fit.project.table.take(fit.data.member(group).rows(np.zeros(1, int)), column).item()}

    def _typical_error(self, project: Project) -> dict[int, float]:
        if (column := project.variables.y_error) is None:
            return {}
        errors = np.concatenate([np.empty(0), *(block.values[column] for block in project.table.blocks[:1])])
        errors = errors[errors > 0]
        return {column: float(np.median(errors)) if len(errors) else 1.0}


class MovePoint(Gesture):
    def __init__(self, canvas: Surface, start: QPointF, spot: Spots) -> None:
        super().__init__(canvas, start)
        self.row, self.group, self.x = spot.row, spot.group.item(), spot.x.item()
        self.shares_x = edits.shares_row(self.session, spot)
        self.grip = QPointF(canvas.view.across(spot.x).item(), canvas.view.down(spot.y).item()) - start

    def click(self) -> None:
        self.session.select(self.row)

    def begin(self) -> None:
        self.session.begin_gesture()

    def drag(self) -> None:
        if reason := edits.why_not_drawable(self.session):
            self.session.refused.emit(reason)
            return
        project = self.session.project
        cells = self.cells(*self._place(), self.group)
        if self.shares_x:
            del cells[project.variables.x[0]]
        table = project.table.with_cells(self.row.item(), cells)
        if table.count_shown >= project.table.count_shown:  # it stops at the edge of a filter
            self.session.edit(project.with_table(table), "Move point")

    def end(self) -> None:
        self.session.end_gesture()

    def marks(self) -> list[Mark]:
        if not self.dragging or edits.why_not_drawable(self.session):
            return []
        x, y = np.array(self._place())[:, None]
        return [Dots(x, y, 13, hollow=True, colour=tint(self.session.theme.sample))]

    def _place(self) -> tuple[float, float]:
        x, y = self.canvas.view.at((self.now + self.grip).x(), (self.now + self.grip).y())
        return self.x if self.shares_x else x, y


class MoveLimit(Gesture):
    """One end of the area."""

    def __init__(self, canvas: Surface, start: QPointF, other: float) -> None:
        super().__init__(canvas, start)
        self.other = other

    def begin(self) -> None:
        self.session.begin_gesture()

    def drag(self) -> None:
        x = self.canvas.x_axis.untransform(np.array(self.canvas.view.at(self.now.x(), 0)[0])).item()
        limits = min(x, self.other), max(x, self.other)
        self.session.edit(self.session.project.with_display(limits=limits), "Move area limit")

    def end(self) -> None:
        self.session.end_gesture()


class Select(Gesture):
    def __init__(self, canvas: Surface, start: QPointF, spot: Spots | None, adding: bool) -> None:
        super().__init__(canvas, start)
        self.row = spot.row if spot else NO_ROWS
        self.kept = self.session.selection if adding else NO_ROWS

    def click(self) -> None:
        self.session.select(np.setxor1d(self.kept, self.row))

    def drag(self) -> None:
        self.canvas.compose()

    def end(self) -> None:
        session, project, fit, box = self.session, self.session.shown, self.session.fit, self._box()
        group = self.canvas.alone

        def work() -> np.ndarray:
            rows = rows_within(project, fit, box.x, box.y, group)
            return np.union1d(self.kept, rows) if len(self.kept) else rows

        def done(rows: np.ndarray) -> None:
            if session.project.table is project.table:
                session.select(rows)

        self.canvas.selecting.submit(work, done, lambda error: None, "Selecting", patience=0.04)

    def marks(self) -> list[Mark]:
        return [self._box()] if self.dragging else []

    def _box(self) -> Box:
        corners = [self.canvas.view.at(point.x(), point.y()) for point in (self.start, self.now)]
        (left, bottom), (right, top) = np.sort(corners, axis=0).tolist()
        return Box((left, right), (bottom, top), colour=tint(self.session.theme.sample, 0.2))
