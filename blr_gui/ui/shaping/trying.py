"""A dialog that tries its change on the whole table while it is being made."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from blr_gui.core.errors import InputError
from blr_gui.formula.parsing import FormulaError
from blr_gui.project import Project
from blr_gui.ui.controls.dialog import Dialog
from blr_gui.ui.controls.formulas import Feedback, FormulaEditor
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

Outcome = tuple[Project, str]  # and what to say of it


class TryingDialog(Dialog):
    editor: FormulaEditor

    def __init__(self, session: Session, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent, title, verb)
        self.session, self.project, self.trying = session, session.project, Lane(self)
        self.verdict = Feedback()
        self._changed: Project | None = None
        self._accepting = False

    def attempt(self, change: Callable[[], Outcome] | str) -> None:
        """A text in the place of a change says what is still wanted."""
        self._changed, self._accepting = None, False
        self.editor.box.setExtraSelections([])
        if isinstance(change, str):
            self.trying.cancel()
            self._conclude(None, change)
        else:
            self.ok.setEnabled(True)
            self.trying.submit(change, lambda outcome: self._conclude(*outcome), self._refuse, patience=0.04)

    def preview(self, project: Project | None) -> None:
        """Show what the change does."""

    def accept(self) -> None:
        self._accepting = True
        if self._changed:
            self.session.edit(self._changed, self.windowTitle())
            super().accept()

    def _refuse(self, error: InputError) -> None:
        self._conclude(None, str(error), fault=True)
        if isinstance(error, FormulaError):
            self.editor.box.point_at(error.start, error.stop, self.session.theme.alert)

    def _conclude(self, project: Project | None, words: str, fault: bool = False) -> None:
        self._changed = project
        self.verdict.say(words, fault)
        self.ok.setEnabled(project is not None)
        self.preview(project)
        if self._accepting:
            self.accept()
