"""The one owner of change: every edit comes in here, and every fit goes out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.figure.spots import NO_ROWS
from blr_gui.figure.theme import LIGHT, Theme
from blr_gui.project import Project, View
from blr_gui.ui.state.tasks import Lane

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit
    from blr_gui.io.answers.predictions import Imported
    from blr_gui.posterior.pin import Pin

PATIENCE = 0.04  # seconds that an edit waits for its fit, so that a quick one is drawn in the same frame
FEW_ROWS, FEW_WEIGHTS = 1000, 64
READABLE = 50  # ms
BETWEEN_ANSWERS = 150  # ms during a drag, which leaves the frames to the canvas
FEWEST_EXAMINED = 5
MOST_EXAMINED = 50_000  # rows; past this, outliers are sought only while the Residuals panel is open
CANCELLED = "The fit was cancelled."
BLANK_VIEW = View((0.0, 10.0), (-5.0, 5.0))


def blank_project() -> Project:
    return Project().with_settings(frame=BLANK_VIEW)


class Edit(QUndoCommand):
    def __init__(self, session: Session, after: Project, text: str) -> None:
        super().__init__(text)
        self.session, self.before, self.after, self.gesture = session, session.project, after, session.gesture

    def redo(self) -> None:
        self.session.become(self.after)

    def undo(self) -> None:
        self.session.become(self.before)


class Session(QObject):
    edited = Signal()  # the project has changed, and its fit is on the way
    fitted = Signal()  # there is a new fit, or a problem in its place
    reported = Signal()  # either of those; during a drag, only as often as numbers can be read
    opened = Signal()  # a different document has come
    sourced = Signal()  # the data are from another source, or another reading of it
    reframed = Signal()  # the next fit gets a view of its own
    marked = Signal()  # the selection or the suspected outliers have changed
    pinned = Signal()  # the answers that are marked on the plot have changed
    suggested = Signal(list)  # notices that took longer than their fit
    refused = Signal(str)  # why an edit was not made
    restyled = Signal()
    stepped = Signal()  # the history has moved, or been saved. Its own signals fire even as it is destroyed

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = self.shown = blank_project()  # `shown` is the project of `fit` or `problem`
        self.fit: Fit | None = None
        self.problem = ""
        self.view: View | None = BLANK_VIEW  # the one to open with, then the canvas's
        self.theme = LIGHT
        self.selection, self.suspects = NO_ROWS, NO_ROWS
        self.imported: Imported | None = None  # a table to predict for
        self.pins: dict[object, tuple[Fit, Sequence[Pin]]] = {}  # by whoever put them, with their fit
        self.gesture: object | None = None
        self.arriving = False  # a document's first fit is not yet drawn
        self.history = QUndoStack(self)
        for moved in (self.history.undoTextChanged, self.history.cleanChanged):
            moved.connect(self.stepped)
        self.fitting, self._examining, self._suggesting = Lane(self), Lane(self), Lane(self)
        self._pinning, self._settling = Lane(self), QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._mark_answers)
        self._reusable: Fit | None = None
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._examine)
        self._pause.timeout.connect(self._suggest)
        self._reading = QTimer(self, singleShot=True, interval=READABLE)
        self._reading.timeout.connect(self.reported)
        for signal in (self.edited, self.fitted):
            signal.connect(self._report)

    def edit(self, project: Project, text: str, typing: bool = False) -> None:
        """`text` names the step in the Edit menu. A run of `typing` is one step, as a gesture is."""
        project = project.following(self.project)
        if replace(project, chosen=None) == replace(self.project, chosen=None):
            return
        # Not by QUndoCommand.mergeWith: PySide never frees a command that was merged away.
        history = self.history
        open_ended = (self.gesture or typing) and not (history.isClean() or history.canRedo())
        last = history.command(history.index() - 1) if open_ended else None
        if isinstance(last, Edit) and (last.gesture, last.text()) == (self.gesture, text):
            last.after = project
            self.become(project)
        else:
            history.push(Edit(self, project, text))

    def begin_gesture(self) -> None:
        """Until it ends, edits are one step of the history, and keep the automatic choices."""
        self.gesture = object()

    def end_gesture(self) -> None:
        self.gesture = None
        self.reported.emit()
        if self.fitting.busy or (self.fit and self.fit.provisional):
            self.refit()

    def open(self, project: Project, view: View | None = None) -> None:
        """A different document, with no history."""
        self.history.clear()
        self.gesture, self._reusable, self.imported, self.pins = None, None, None, {}
        self.project, self.selection, self.suspects = project, NO_ROWS, NO_ROWS
        self.reframe(view)
        self.opened.emit()
        self.sourced.emit()
        self.become(project)

    def reframe(self, view: View | None = None) -> None:
        """Show the next fit in this view or, with none, in one that holds all its points."""
        self.view, self.arriving = view, True
        self.reframed.emit()

    def become(self, project: Project) -> None:
        """For the history alone; everything else goes through `edit`."""
        before, self.project = self.project, project
        rows = [
            (len(each.table), each.table.count_shown, each.table.shaping.filters)
            for each in (before, project)
        ]
        if rows[0] != rows[1] or project.source is not before.source:
            self.selection = NO_ROWS
        if project.table is not before.table or project.variables != before.variables:
            self.suspects = NO_ROWS
        if project.source is not before.source:
            self.sourced.emit()
        self.edited.emit()
        self.refit()

    def refit(self) -> None:
        project, hold = self.project, self.gesture is not None
        self._examining.cancel()
        self._suggesting.cancel()

        def work() -> Fit:
            from blr_gui.analysis.fit import analyse  # on the worker, since it brings scipy

            fit = analyse(project, self._reusable, hold).leading
            if not fit.provisional:
                _ = fit.notices  # they can take a pass over the rows, which is no work for the main thread
            return fit

        def failed(error: InputError) -> None:
            self._show(project, None, str(error))

        light = len(project.table) <= FEW_ROWS and self.fit and self.fit.posterior.design.size <= FEW_WEIGHTS
        if hold and light and not self.fitting.running:  # waking the worker would take longer than the fit
            try:
                self._show(project, work())
            except InputError as error:
                failed(error)
        else:
            self.fitting.submit(
                work, lambda fit: self._show(project, fit), failed, "Fitting", PATIENCE, not hold
            )

    def stop_fitting(self) -> None:
        if self.fitting.busy:
            self.fitting.cancel()
            self._show(self.project, None, CANCELLED)

    def select(self, rows: Array) -> None:
        self.selection = rows
        self.marked.emit()

    def suspect(self, fit: Fit, rows: Array) -> None:
        if fit.project is self.project and (len(rows) or len(self.suspects)):
            self.suspects = rows
            self.marked.emit()

    def pin(self, owner: object, fit: Fit | None, pins: Sequence[Pin] = ()) -> None:
        """In place of the owner's earlier ones."""
        if self.pins.pop(owner, None) or pins:
            self.pins |= {owner: (fit, pins)} if fit and pins else {}
            self.pinned.emit()

    @property
    def marking(self) -> bool:
        """Whether the marks of the user's answers are still to come."""
        return self._settling.isActive() or self._pinning.busy

    @property
    def panel_pins(self) -> tuple[Pin, ...]:
        """Those of the fit on the screen that go when their panel is closed."""
        own = (pins for owner, (fit, pins) in self.pins.items() if owner is not self and self._shows(fit))
        return tuple(pin for pins in own for pin in pins)

    def _shows(self, fit: Fit) -> bool:
        return self.fit is not None and (fit.whole or fit).posterior is self.fit.posterior

    @property
    def pins_shown(self) -> list[Pin]:
        """Those of an earlier fit stand until theirs come, unless it was of other axes."""

        def axes(fit: Fit) -> object:
            return fit.project.variables.x, fit.project.display.predictor, fit.posterior.y_axis

        shown = self.fit and axes(self.fit.focus)
        return [pin for fit, pins in self.pins.values() if axes(fit) == shown for pin in pins]

    def restyle(self, theme: Theme) -> None:
        self.theme = theme
        self.restyled.emit()

    @property
    def focus(self) -> Fit | None:
        """The fit of the group that is singled out, or else the whole."""
        return self.fit.focus if self.fit else None

    @property
    def ringed(self) -> Array:
        """The rows of the outliers, whether set aside or only suspected."""
        return self.fit.outliers if self.fit and self.settled and len(self.fit.outliers) else self.suspects

    @property
    def as_shown(self) -> Project:
        """The project with its fit's choices, so that saving it or taking over a slider changes nothing."""
        fit = self.fit
        return fit.keeping if fit and fit.project is self.project and not fit.provisional else self.project

    @property
    def settled(self) -> bool:
        """Whether the fit on screen is the project's own."""
        return self.shown is self.project and not self.fitting.busy

    def _show(self, project: Project, fit: Fit | None, problem: str = "") -> None:
        if fit and project is self.project:
            self.project = fit.project  # in which the predictor to show may have been decided
        self.shown = fit.project if fit else project
        self.fit, self.problem, self.arriving = fit, problem, False
        self._reusable = fit or self._reusable
        if not fit or fit.posterior.count < FEWEST_EXAMINED or not (fit.provisional or fit.suspicious):
            self.suspects = NO_ROWS
        self._pause.start()
        if not self._settling.isActive():
            self._settling.start(BETWEEN_ANSWERS if self.gesture else 0)
        self.fitted.emit()

    def _report(self) -> None:
        if not self.gesture:
            self.reported.emit()
        elif not self._reading.isActive():
            self._reading.start()

    def _mark_answers(self) -> None:
        fit, questions = self.focus, self.shown.questions
        if not (fit and (questions.predict or questions.readings or questions.drivers)):
            if self.pins or self._pinning.busy:
                self._pinning.cancel()
                self.pin(self, None)
            return

        def work() -> list[Pin]:
            from blr_gui.io.answers.pins import standing_pins

            return standing_pins(fit)

        self._pinning.submit(
            work, lambda pins: self.pin(self, fit, pins), lambda error: None, interrupt=False
        )

    def _suggest(self) -> None:
        if (fit := self.fit) and self.settled and not fit.provisional and fit.posterior.count:
            from blr_gui.analysis.comparison import suggestions

            self._suggesting.submit(lambda: suggestions(fit), self.suggested.emit, lambda error: None)

    def _examine(self) -> None:
        fit = self.fit
        examinable = (
            fit
            and not fit.provisional
            and self.settled
            and FEWEST_EXAMINED <= fit.posterior.count <= MOST_EXAMINED
        )
        if fit and examinable and fit.suspicious:
            from blr_gui.analysis.residuals import find_residuals

            self._examining.submit(
                lambda: find_residuals(fit),
                lambda residuals: self.suspect(fit, np.unique(residuals.outliers.row)),
                lambda error: None,
            )
