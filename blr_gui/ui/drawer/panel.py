"""What the panels share: they do nothing while hidden, and work out their results off the main thread."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.io.atomic import replacing
from blr_gui.io.csv_text import write_csv
from blr_gui.posterior.groups import FEW_GROUPS
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Entry, TextBox
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.messages import warn
from blr_gui.ui.drawer.chart import Chart, charts_button
from blr_gui.ui.files.choosing import choose_target
from blr_gui.ui.state import edits
from blr_gui.ui.state.preferences import decimal_mark
from blr_gui.ui.state.session import BETWEEN_ANSWERS, Session
from blr_gui.ui.state.tasks import Lane

T = TypeVar("T")
Field = TypeVar("Field", Entry, TextBox)

FEW_WORDS = "So few groups say little of a typical one. Choose a group for its own answers."
CONTROLS = 250  # the width of a panel's column of controls


class Panel(QWidget, Generic[T]):
    live = True  # whether it follows a drag, or waits for its end
    of_all = (
        "The typical group"  # what it answers for while no group is singled out; blank if it ignores that
    )

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.working, self.files = session, Lane(self), Lane(self, writing=True)
        self.message = Label(wrap=True)
        self.group = Choice("Group", "The group that this answers for.", partial(edits.single_out, session))
        self.group.setFixedWidth(CONTROLS - 90)
        self._scope = holding(row("For", self.group))
        self._tools = row(self._scope)
        self.tools = holding(self._tools)  # the drawer shows them beside the tabs
        self.results: Sequence[QWidget] = ()
        self.refused = False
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

    def arrange(self, layout: QLayout, *results: QWidget) -> None:
        """`results` are emptied while there are none to show. Any charts among them can be exported."""
        self.results = results
        whole = column(layout, self.message, stretches=(1, 0))
        whole.setContentsMargins(8, 6, 8, 6)
        self.setLayout(whole)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.message.hide()
        self._scope.hide()
        if charts := [each for each in results if isinstance(each, Chart)]:
            self.add_tool(charts_button(charts))
        for chart in charts:
            chart.told.connect(self.say)

    def add_tool(self, tool: QWidget) -> None:
        self._tools.addWidget(tool)

    def offer_table(self, grid: Grid, name: str) -> None:
        """To be copied or saved."""

        def save() -> None:
            columns, imported = grid.table.columns, self.session.imported
            kept = (*self.session.project.source.files, *([str(imported.path)] if imported else ()))

            def work(path: Path) -> None:
                with replacing(path, *kept) as file:
                    write_csv([(each.titled, each.values) for each in columns], file)

            if columns and (path := choose_target(self, f"Save {name}", name, ".csv", "CSV")):
                done = f"Saved {path.name}."
                self.files.submit(lambda: work(path), lambda _: self.say(done), partial(warn, self), "Saving")

        self.add_tool(grid.copy_button())
        self.add_tool(button("Save…", "Write the whole table as CSV, with every digit.", save))

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self.working.busy

    def refresh(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start(BETWEEN_ANSWERS if self.session.gesture else 0)

    def question(self, key: str, kind: type[Field], name: str, help: str, blank: str = "") -> Field:
        """A field for one of the project's Questions, so that what is typed is saved and can be undone."""

        def typed(text: str) -> None:
            project = self.session.project.with_questions(**{key: text}, decimal=decimal_mark())
            self.session.edit(project, f"Type {name.lower()}", typing=True)

        self._fields[key] = field = kind(name, help, typed)
        field.setPlaceholderText(blank)
        field.show_value(getattr(self.session.project.questions, key))
        return field

    def say(self, *remarks: str) -> None:
        self.message.setText(text := " ".join(filter(None, remarks)))
        self.message.setVisible(bool(text))

    def hasHeightForWidth(self) -> bool:
        return False  # or a wrapped label would make the drawer scroll to the tables' preferred height

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self.working.cancel()
        self.session.pin(self, None)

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
        if fit and fit.provisional and not self.live:
            self.working.cancel()
            self.session.pin(self, None)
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
                job, lambda result: self._done(fit, result), self._refuse, "Working", 0, not fit.provisional
            )

    def _done(self, fit: Fit, result: T) -> None:
        few = self.of_all == Panel.of_all and 0 < len(fit.data.labels) < FEW_GROUPS
        self.refused = False
        self.say()
        self.present(fit, result)
        self.say(self.message.text(), FEW_WORDS * few)

    def _refuse(self, error: InputError) -> None:
        self.refused = True
        self.say(str(error))
        self.session.pin(self, None)
        for widget in self.results:
            widget.clear()  # type: ignore[attr-defined]
