"""The main plot: it draws the session, and turns the mouse into gestures."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent

from blr_gui.core.levels import level_name
from blr_gui.core.wording import printable
from blr_gui.figure.curves import MOST_X, QUICK_PRODUCT, trace
from blr_gui.figure.layout import panes
from blr_gui.figure.marks import Bars, Dots, Mark, Note
from blr_gui.figure.pins import draw_pins
from blr_gui.figure.plot import Plot
from blr_gui.figure.points import MOST_DOTS, Scatter, scatter
from blr_gui.figure.scene import Scene, draw_scene, whole_view
from blr_gui.figure.spots import Spots
from blr_gui.figure.theme import tint
from blr_gui.figure.viewport import placed
from blr_gui.project import Project
from blr_gui.ui.canvas.fingers import NOTCH, pinched, scrolled
from blr_gui.ui.canvas.gestures import AddOrPan, Gesture, MoveLimit, MovePoint, Pan, Select
from blr_gui.ui.state import edits
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

Tool = Literal["draw", "select", "pan"]

HINT = "Click to add points, or drop a CSV file here.\nUntil then you see the prior: what the curve might be."
CURSORS = {
    "draw": Qt.CursorShape.CrossCursor,
    "select": Qt.CursorShape.ArrowCursor,
    "pan": Qt.CursorShape.OpenHandCursor,
}
NOTICES_HEIGHT = 100  # pixels; a larger change of height is a panel's opening
ARROWS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Canvas(Plot):
    menu_wanted = Signal(QPointF)
    tool_changed = Signal(str)

    _pointer: QPointF | None = None  # in its pane, while it is over the canvas
    _pane = 0

    menu_x = 0.0  # where the menu was last opened, in the plot's units

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tool: Tool = "draw"
        self.selecting, self._scattering, self._drawing = Lane(self), Lane(self), Lane(self)
        self._scene = draw_scene(None, self.view, session.theme)
        self._points: Scatter | None = None
        self._points_key: object = None
        self._gesture: Gesture | None = None
        self._framed: Project | None = None
        self._rest = QTimer(self, singleShot=True, interval=60)
        self._rest.timeout.connect(self._scatter_in_background)
        self.setObjectName("canvas")
        self.setAccessibleName("Plot of the data and the fit")
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.viewport().grabGesture(Qt.GestureType.PinchGesture)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(360, 200)
        self.moved.connect(self._draw)
        session.reframed.connect(self._forget)
        for signal in (session.fitted, session.restyled):
            signal.connect(self._follow)
        session.marked.connect(self._mark)
        session.pinned.connect(self.compose)
        self._follow()

    @property
    def sharpening(self) -> bool:
        """Whether the picture of a large table, or of a large model, is still to come."""
        return self._rest.isActive() or self._scattering.busy or self._drawing.busy

    def fit_view(self) -> None:
        self.look_at(whole_view(self.session.shown, self.session.fit))

    def zoom(self, factor: float) -> None:
        self.look_at(self.view.zoomed(self.view.width / 2, self.view.height / 2, factor, factor))

    def use(self, tool: Tool) -> None:
        self.tool = tool
        self.viewport().setCursor(CURSORS[tool])
        self.tool_changed.emit(tool)

    @property
    def alone(self) -> int | None:
        """The group that has the pointer's pane to itself, if one has."""
        groups = panes(self.session.fit)
        return groups[min(self._pane, len(groups) - 1)]

    def group_at(self, at: QPointF) -> int | None:
        """That one, or else the one whose curve is nearest."""
        return self._scene.nearest(self.view, at.x(), at.y()) if self.alone is None else self.alone

    def compose(self) -> None:
        """Put the cached layers together with what follows the pointer."""
        project, theme = self.session.shown, self.session.theme
        marks = self._scene.drawing.around(self._points)
        if fit := self.session.fit:
            marks += draw_pins(fit, self.session.pins_shown, self.view, theme)
        following = self._gesture.marks() if self._gesture else self._read_out()
        marks += [replace(mark, pane=self._pane) for mark in following]
        if not len(project.table):
            marks.append(Note(HINT, tint(theme.paper, 0.88), colour=tint(theme.ink)))
        self.show_marks(marks, "legend" not in project.display.hidden)

    def _forget(self) -> None:
        self._framed, self._gesture = None, None

    def _follow(self) -> None:
        """A new fit keeps the view, unless it is of other things."""
        session, project, before = self.session, self.session.shown, self._framed
        if not session.arriving:
            self._framed = project
        x_axes = session.fit.posterior.x_axes if session.fit else project.x_axes
        self.set_axes(x_axes[project.display.predictor], project.y_axis, session.theme)
        if session.arriving or (before and _subject(before) == _subject(project)):
            self._draw()
            return
        self._points, self._scene = None, draw_scene(None, self.view, session.theme)
        whole = whole_view(project, session.fit)
        self.look_at(
            whole.with_view(session.view, self.x_axis, self.y_axis) if session.view and not before else whole
        )

    def _mark(self) -> None:
        self._points_key = None
        self._draw()

    def _draw(self) -> None:
        session, project, fit = self.session, self.session.shown, self.session.fit
        if not session.arriving:
            session.view = self.view.to_view(self.x_axis, self.y_axis)
        self._draw_curves()
        several = len(project.variables.x) > 1
        rows = project.table, project.variables, project.settings.first_rows, len(session.suspects)
        groups = fit and (fit.model.noise.outliers, fit.data.groups, panes(fit), project.display.layout)
        key = rows, groups, self.view, session.theme, fit if several else None
        if key != self._points_key or not self._points:
            self._points_key = key
            if len(project.table) <= MOST_DOTS:
                self._rest.stop()
                self._scattering.cancel()
                self._points = scatter(
                    project, fit, self.view, session.theme, session.selection, session.suspects
                )
            else:
                self._rest.start(60 if self._points else 0)
        self.compose()

    def _draw_curves(self) -> None:
        """Those of many weights are worked out in the background, and the last ones stand until then."""

        def done(scene: Scene) -> None:
            self._scene = scene
            self.compose()

        fit = self.session.fit
        work = partial(draw_scene, fit, self.view, self.session.theme)
        if fit and MOST_X * fit.model.design.size**2 > QUICK_PRODUCT:
            self._drawing.submit(work, done, lambda error: None, interrupt=False)
        else:
            self._drawing.cancel()
            self._scene = work()

    def _scatter_in_background(self) -> None:
        session = self.session
        arguments = session.shown, session.fit, self.view, session.theme, session.selection, session.suspects

        def done(points: Scatter) -> None:
            self._points = points
            self.compose()

        self._scattering.submit(lambda: scatter(*arguments), done, lambda error: None)

    def _read_out(self) -> list[Mark]:
        fit, theme = self.session.fit, self.session.theme
        if not fit or not self._pointer or not self._inside(self._pointer):
            return []
        x = np.array([self.view.at(self._pointer.x(), 0)[0]])
        x = np.clip(np.round(x), 0, len(self.x_axis.levels) - 1) if self.x_axis.levels else x
        level, group = fit.project.display.level, self.group_at(self._pointer)
        mean, (lower, upper) = trace((fit if group is None else fit.member(group)).drawn, x, level)
        view, y_axis = self.view, self.y_axis
        at = self.x_axis.format_near(self.x_axis.untransform(x).item(), (view.x[1] - view.x[0]) / view.width)
        step = min((view.y[1] - view.y[0]) / view.height, (upper - lower).item() / 10 or np.inf)
        centre, low, high = (
            y_axis.format_near(y_axis.untransform(y).item(), step) for y in (mean, lower, upper)
        )
        name = fit.posterior.centre_name
        text = f"x {at}     {name} {centre}     {level_name(level)}  {low} to {high}"
        text = text if group is None else f"{printable(fit.names[group])}     {text}"
        hue = theme.curve if group is None else theme.hue(group)
        corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        return [
            Bars(x, lower, upper, colour=tint(hue)),
            Dots(x, mean, 6, colour=tint(hue)),
            Note(text, tint(theme.panel, 0.92), corner, colour=tint(theme.ink)),
        ]

    def _in_pane(self, position: QPointF) -> QPointF:
        """Which stays the same throughout a gesture."""
        at, frame = position - self.origin, self._frame
        self._pane = min(self._pane, len(frame.corners) - 1) if self._gesture else frame.pane_at(at)
        return QPointF(at - frame.corners[self._pane])

    def _inside(self, at: QPointF) -> bool:
        return 0 <= at.x() <= self.view.width and 0 <= at.y() <= self.view.height

    def _point_at(self, at: QPointF) -> Spots | None:
        """Not from a picture whose rows have been renumbered since."""
        points, project = self._points, self.session.project
        if (
            not points
            or len(points.project.table) != len(project.table)
            or "points" in project.display.hidden
        ):
            return None
        return points.nearest(self.view, at.x(), at.y(), self.alone)

    def _limit_opposite(self, at: QPointF) -> float | None:
        """If the pointer is on one limit of the area, the other."""
        if limits := self.session.project.display.limits:
            distance = np.abs(self.view.across(placed(np.array(limits), self.x_axis)) - at.x())
            return limits[1 - int(distance.argmin())] if distance.min() <= 5 else None
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, button = self._in_pane(event.position()), event.button()
        if self._gesture or self.session.arriving:
            return
        spot = self._point_at(at) if self._inside(at) else None
        if button == Qt.MouseButton.LeftButton and (key := self._frame.key_at(event.position())):
            edits.single_out(
                self.session, None if key.group == self.session.project.display.group else key.group
            )
        elif button == Qt.MouseButton.RightButton:
            if spot and self.tool == "draw":
                edits.delete_point(self.session, spot)
            else:
                self.menu_x = self.view.at(at.x(), at.y())[0]
                self.menu_wanted.emit(event.globalPosition())
        elif button != Qt.MouseButton.LeftButton or self.tool == "pan":
            self._gesture = Pan(self, at)
        elif (other := self._limit_opposite(at)) is not None:
            self._gesture = MoveLimit(self, at, other)
        elif self.tool == "select" or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._gesture = Select(self, at, spot, adding=bool(event.modifiers()))
        elif not self._inside(at):
            self._gesture = Pan(self, at)
        else:
            self._gesture = MovePoint(self, at, spot) if spot else AddOrPan(self, at)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = at = self._in_pane(event.position())
        if self._gesture:
            self._gesture.move(at)
            return
        cursor = CURSORS[self.tool]
        if self._frame.key_at(event.position()):
            cursor = Qt.CursorShape.PointingHandCursor
        elif self.tool != "pan" and self._limit_opposite(at) is not None:
            cursor = Qt.CursorShape.SplitHCursor
        elif self.tool == "draw" and self._points and not self._points.dense and self._point_at(at):
            cursor = Qt.CursorShape.SizeAllCursor
        self.viewport().setCursor(cursor)
        self.compose()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.release()
            self.compose()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if shift := scrolled(event):
            self.look_at(self.view.panned(shift.x(), shift.y()))
        else:
            self._zoom_at(self._in_pane(event.position()), 0.85 ** (event.angleDelta().y() / NOTCH))

    def viewportEvent(self, event: QEvent) -> bool:
        if not (pinch := pinched(event, self.viewport())):
            return bool(super().viewportEvent(event))
        at, factor = pinch
        if isinstance(self._gesture, Pan | Select):  # the first finger began it
            self._gesture = None
        self._zoom_at(self._in_pane(at), 1 / factor)
        return True

    def _zoom_at(self, at: QPointF, factor: float) -> None:
        """Over an axis, only that axis zooms."""
        x_factor, y_factor = (factor if at.x() >= 0 else 1), (factor if at.y() <= self.view.height else 1)
        self.look_at(self.view.zoomed(at.x(), at.y(), x_factor, y_factor))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """A notice that comes or goes must not move the plot under the pointer."""
        if (
            event
            and self._pointer
            and not self._frame.corners[1:]
            and event.oldSize().width() == event.size().width()
            and abs(event.size().height() - event.oldSize().height()) < NOTICES_HEIGHT
        ):
            taller = event.size().height() - event.oldSize().height()
            view = self.view
            self.look_at(view._replace(y=(view.at(0, max(view.height + taller, 1))[1], view.y[1])))
        super().resizeEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.compose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self.look_at(self.view.panned(40 * step[0], 40 * step[1]))
        else:
            event.ignore()

    def delete_points(self) -> None:
        """The selected ones or, while drawing with none selected, the one under the pointer."""
        spot = self._point_at(self._pointer) if self._pointer and self.tool == "draw" else None
        if self._gesture:
            return
        if spot and not len(self.session.selection):
            edits.delete_point(self.session, spot)
        else:
            edits.delete_selected(self.session)


def _subject(project: Project) -> object:
    """What the view depends on."""
    display, variables = project.display, project.variables
    axes = [(axis.kind, axis.log, axis.formula) for axis in (*project.x_axes, project.y_axis)]
    data = project.source.origin, project.table.shaping.filters
    groups = variables.grouped and (variables.group, display.group, display.layout == "typical")
    return axes, variables.x, variables.ys, groups, display.predictor, display.horizon, data
