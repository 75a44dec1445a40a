"""What the panels share: they do nothing while hidden, and work out their results off the main thread."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QPushButton, QSizePolicy, QWidget

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Mark
from blr_gui.figure.plot import Plot
from blr_gui.figure.sketches import Sketch
from blr_gui.figure.viewport import Viewport, padded
from blr_gui.io.atomic import replacing
from blr_gui.io.csv_text import write_csv
from blr_gui.project import Project
from blr_gui.ui import edits
from blr_gui.ui.files import choose_target
from blr_gui.ui.grid import Grid
from blr_gui.ui.session import Session
from blr_gui.ui.tasks import Lane
from blr_gui.ui.widgets import Choice, Entry, Label, TextBox, button, column, explain, holding, row, warn

T = TypeVar("T")
Field = TypeVar("Field", Entry, TextBox)

INTERVAL = 150  # ms between refreshes during a drag, which leaves the frames to the canvas
FEW_GROUPS = 5
CONTROLS = 250  # the width of a panel's column of controls


class Panel(QWidget, Generic[T]):
    live = True  # whether it follows a drag, or waits for its end
    of_all = (
        "The typical group"  # what it answers for while no group is singled out; blank if it ignores that
    )

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.working, self.files = session, Lane(self), Lane(self, writing=True)
        self.message = Label(muted=True, wrap=True)
        self.group = Choice("Group", "The group that this answers for.", partial(edits.single_out, session))
        self.group.setFixedWidth(CONTROLS - 60)
        self._scope = holding(row("For", self.group))
        self.results: Sequence[QWidget] = ()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start)
        for signal in (session.fitted, session.restyled):
            signal.connect(self.refresh)
        self._fields: dict[str, Entry | TextBox] = {}
        self._questions = session.project.questions
        session.edited.connect(self._show_questions)

    def job(self, fit: Fit) -> Callable[[], T]:
        """Read the controls now, and return the work to do. Either may raise InputError."""
        raise NotImplementedError

    def present(self, fit: Fit, result: T) -> None:
        raise NotImplementedError

    def marking(self, project: Project) -> Project:
        """With anything on the plot that follows from what has just been typed."""
        return project

    def arrange(self, layout: QLayout, *results: QWidget) -> None:
        """`results` are emptied while there are none to show."""
        self.results = results
        head = row(self._scope, self.message, stretches=(0, 1))
        whole = column(head, layout, stretches=(0, 1))
        whole.setContentsMargins(8, 6, 8, 6)
        self.setLayout(whole)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.message.hide()
        self._scope.hide()
        self._scope.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        head.setAlignment(self._scope, Qt.AlignmentFlag.AlignLeft)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self.working.busy

    def refresh(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start(INTERVAL if self.session.gesture else 0)

    def question(self, key: str, kind: type[Field], name: str, help: str, blank: str = "") -> Field:
        """A field for one of the project's Questions, so that what is typed is saved and can be undone."""

        def typed(text: str) -> None:
            project = self.session.project
            project = replace(project, questions=replace(project.questions, **{key: text}))
            self.session.edit(self.marking(project), f"Type {name.lower()}", typing=True)

        self._fields[key] = field = kind(name, help, typed)
        field.setPlaceholderText(blank)
        field.show_value(getattr(self.session.project.questions, key))
        return field

    def save_button(
        self, grid: Grid, name: str, sources: Callable[[], Sequence[Path]] = tuple
    ) -> QPushButton:
        """`sources` are files, besides the project's, that may not be written over."""

        def save() -> None:
            columns, kept = grid.table.columns, (*self.session.project.source.files, *map(str, sources()))

            def work(path: Path) -> None:
                with replacing(path, *kept) as file:
                    write_csv([(each.titled, each.values) for each in columns], file)

            if columns and (path := choose_target(self, f"Save {name}", name, ".csv", "CSV")):
                done = f"Saved {path.name}."
                self.files.submit(lambda: work(path), lambda _: self.say(done), partial(warn, self), "Saving")

        return button("Save…", "Write the whole table as CSV.", save)

    def say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def hasHeightForWidth(self) -> bool:
        return False  # or a wrapped label would make the drawer scroll to the tables' preferred height

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self.working.cancel()

    def _show_questions(self) -> None:
        if (questions := self.session.project.questions) is not self._questions:
            self._questions = questions
            for key, field in self._fields.items():
                field.show_value(getattr(questions, key))

    def _show_scope(self) -> None:
        fit = self.session.fit
        labels = fit.data.labels if fit and self.of_all else ()
        self._scope.setVisible(bool(labels))
        self.group.offer([(self.of_all, None), *zip(fit.names if fit else (), labels, strict=False)])
        self.group.show_value(label if (label := self.session.shown.display.group) in labels else None)

    def _start(self) -> None:
        fit = self.session.focus if self.of_all else self.session.fit
        if fit and fit.held and not self.live:
            return
        self._show_scope()
        try:
            if not fit:
                raise InputError("There is no fit.")
            job = self.job(fit)
        except InputError as error:
            self.working.cancel()
            self._refuse(error)
        else:
            self.working.submit(
                job, lambda result: self._done(fit, result), self._refuse, "Working", 0, not fit.held
            )

    def _done(self, fit: Fit, result: T) -> None:
        few = self.of_all == Panel.of_all and 0 < len(fit.data.labels) < FEW_GROUPS
        self.say("So few groups say little of a typical one. Choose a group for its own answers." * few)
        self.present(fit, result)

    def _refuse(self, error: InputError) -> None:
        self.say(str(error))
        for widget in self.results:
            widget.clear()  # type: ignore[attr-defined]


class Chart(Plot):
    """A small plot that frames itself."""

    def __init__(self, session: Session, name: str, help: str) -> None:
        super().__init__()
        self.session = session
        explain(self, name, help)
        self.setMinimumSize(170, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.clear()

    def sizeHint(self) -> QSize:
        return self.minimumSize()  # type: ignore[no-any-return]

    def clear(self) -> None:
        self.set_axes(Axis("", "text"), Axis("", "text"), self.session.theme)
        self.show_marks([])

    def draw(
        self, x_axis: Axis, y_axis: Axis, marks: Sequence[Mark], x: Array, *y: Array, margin: float = 0.05
    ) -> None:
        """Framed around these x and y."""
        view = Viewport(padded(x, margin=margin), padded(*y, margin=margin))
        self.show_sketch(Sketch(x_axis, y_axis, list(marks), view))

    def show_sketch(self, sketch: Sketch) -> None:
        self.set_axes(sketch.x_axis, sketch.y_axis, self.session.theme)
        self.show_marks(sketch.marks)
        self.look_at(sketch.view)


def need_points(fit: Fit, count: int) -> None:
    if fit.posterior.count < count:
        raise InputError(f"This needs at least {count} points.")


def need_one_group(fit: Fit) -> None:
    if fit.grouping:
        raise InputError("This is for one group at a time. The Groups tab has a forecast for each.")
