"""The strip beneath the canvas: problems and notices in plain words, each with the action that mends it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QWidget

from blr_gui.core.gravity import Gravity
from blr_gui.figure.theme import blend
from blr_gui.project import Project
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.messages import NoticeLine
from blr_gui.ui.controls.style import ALERT, MUTED, icon
from blr_gui.ui.state import edits
from blr_gui.ui.state.session import CANCELLED, Session

if TYPE_CHECKING:
    from blr_gui.analysis.notices import Notice


MOST_LINES = 2  # while they are folded
SHARE = 0.17  # of the window, past which they scroll
WHOLE_ROWS = " Excluding a row leaves out all its columns of y."


class Notices(QScrollArea):
    """It is always a line high or more, so that the canvas doesn't jump during the first clicks."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.session = session
        self.lines: list[NoticeLine] = []
        self._posted: dict[str, NoticeLine] = {}
        self._of_fit: list[NoticeLine] = []
        self._suggested: list[NoticeLine] = []
        self._suggested_for: object = None  # they stay through a change of display
        self._rows: list[QWidget] = []
        self._in_rows: list[NoticeLine] = []
        self._hint, self._all, self._shown = "", False, object()
        self._column = column()
        self._column.setSpacing(0)
        self.setWidget(holding(self._column))
        self.setAccessibleName("Notices")
        session.fitted.connect(self._follow_fit)
        session.suggested.connect(self._suggest)
        session.marked.connect(self._rebuild)
        session.stepped.connect(self._rebuild)
        session.restyled.connect(lambda: self._rebuild(force=True))
        session.edited.connect(lambda: self.post("refusal", None))

    def hint(self, text: str) -> None:
        """Shown while there is nothing else to say."""
        self._hint = text
        self._rebuild()

    def post(self, key: str, line: NoticeLine | None) -> None:
        """A notice that is not about the fit. It stays until None is posted under its key."""
        if self._posted.pop(key, None) or line:
            self._posted |= {key: line} if line else {}
            self._rebuild()

    def _follow_fit(self) -> None:
        session, fit = self.session, self.session.fit
        if fit and fit.provisional:
            return
        shown = (
            each
            for each in (fit.notices if fit else ())
            if each.name != "no_points" or len(session.project.table)
        )
        self._of_fit = list(map(self._line, shown))
        self._suggested = self._suggested if fit and fit.posterior.weights is self._suggested_for else []
        self._rebuild()

    def _suggest(self, notices: "list[Notice]") -> None:
        if fit := self.session.fit:
            self._suggested, self._suggested_for = list(map(self._line, notices)), fit.posterior.weights
            self._rebuild()

    def _line(self, notice: "Notice") -> NoticeLine:
        remedy = notice.remedy
        actions = [(remedy.label, partial(self._apply, remedy.label, remedy.apply))] if remedy else []
        return NoticeLine(notice.text, actions, notice.gravity)

    def _of_problem(self) -> list[NoticeLine]:
        session = self.session
        if session.problem == CANCELLED:
            return [NoticeLine(CANCELLED, [("Fit again", session.refit)], Gravity.GRAVE)]
        actions = [("Undo", session.history.undo)] if session.history.canUndo() else []
        return [NoticeLine(session.problem, actions, Gravity.GRAVE)] if session.problem else []

    def _apply(self, label: str, change: Callable[[Project], Project]) -> None:
        self.session.edit(change(self.session.project), label)

    def _of_selection(self) -> list[NoticeLine]:
        session = self.session
        if not (count := len(session.selection)):
            return []
        actions = [
            ("Exclude", lambda: edits.exclude(session, session.selection)),
            ("Include", lambda: edits.exclude(session, session.selection, False)),
            ("Delete", lambda: edits.delete_selected(session)),
            ("Deselect", lambda: session.select(session.selection[:0])),
        ]
        if edits.can_fit_range(session):
            actions.insert(3, ("Fit only this x range", lambda: edits.fit_selected_range(session)))
        return [
            NoticeLine(f"{count:,} selected.{WHOLE_ROWS * bool(session.project.variables.beside)}", actions)
        ]

    def _of_suspects(self) -> list[NoticeLine]:
        session = self.session
        if not (count := len(session.suspects)):
            return []
        text = "1 point looks like an outlier" if count == 1 else f"{count:,} points look like outliers"
        exclude = (
            "Exclude it" if count == 1 else "Exclude them",
            lambda: edits.exclude(session, session.suspects),
        )
        return [NoticeLine(f"{text}, ringed on the plot and still fitted.", [exclude], Gravity.CAUTION)]

    def _rebuild(self, force: bool = False) -> None:
        """What is selected comes first, since it can't wait; then the gravest."""
        notices = [
            *self._of_problem(),
            *self._posted.values(),
            *self._of_suspects(),
            *self._of_fit,
            *self._suggested,
        ]
        self.lines = [*self._of_selection(), *sorted(notices, key=lambda line: -(line.gravity or 0))]
        self._all &= len(self.lines) > MOST_LINES
        lines = self.lines[: None if self._all else MOST_LINES] or [NoticeLine(self._hint, gravity=None)]
        if (more := len(self.lines) - MOST_LINES) > 0:
            fold = "Show fewer" if self._all else f"Show {more} more", self._fold
            lines[0] = lines[0]._replace(actions=[*lines[0].actions, fold])
        self._in_rows = lines
        words = [(line.text, line.gravity, [label for label, _ in line.actions]) for line in lines]
        if words != self._shown or force:
            self._shown = words
            for old in self._rows:
                old.hide()
                old.deleteLater()
            self._rows = [self._row(line, place) for place, line in enumerate(lines)]
            for new in self._rows:
                self._column.addWidget(new)
                new.show()
            self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        wanted = max(self._column.heightForWidth(self.width()), self._column.minimumSize().height())
        self.setFixedHeight(min(wanted, max(round(SHARE * self.window().height()), 3 * self._line_height)))

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 14

    def _fold(self) -> None:
        self._all = not self._all
        self._rebuild()

    def _act(self, place: int, choice: int) -> None:
        """A row stays while its words do, and the same words may by now be about something else."""
        self._in_rows[place].actions[choice][1]()

    def _row(self, line: NoticeLine, place: int) -> QWidget:
        grave = line.gravity == Gravity.GRAVE
        picture, text = QLabel(), Label(line.text, muted=line.gravity is None, wrap=True, bold=grave)
        if line.gravity is not None:
            picture.setPixmap((icon("warning", ALERT) if line.gravity else icon("info", MUTED)).pixmap(16))
        buttons = [
            button(label, f"{label}. {line.text}", partial(self._act, place, choice))
            for choice, (label, _) in enumerate(line.actions)
        ]
        layout = row(picture, text, *buttons, stretches=(0, 1))
        layout.setContentsMargins(10, 2, 8, 2)
        layout.addStrut(self._line_height - 2)
        made, theme = holding(layout), self.session.theme
        if grave:
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Window, blend(theme.panel, theme.alert, 0.2))
            made.setPalette(palette)
            made.setAutoFillBackground(True)
        return made
