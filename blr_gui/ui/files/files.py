"""Opening, pasting, reloading and saving, without ever losing work unasked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from blr_gui.core.errors import InputError
from blr_gui.core.gravity import Gravity
from blr_gui.data.changes import Changes
from blr_gui.io import desktop
from blr_gui.io.atomic import stamp
from blr_gui.io.opening.reloading import Carried, carry, options_for, same_reading
from blr_gui.io.tables.options import AUTOMATIC, Pasted, ReadOptions
from blr_gui.project import PROJECT_SUFFIX, Project, View, adjusted, is_project_file, unchanged
from blr_gui.ui.controls.fields import finish_typing
from blr_gui.ui.controls.messages import Action, Button, NoticeLine, ask, warn
from blr_gui.ui.files.choosing import OPENABLE, TABLES, choose_target
from blr_gui.ui.files.importing import Import
from blr_gui.ui.state import preferences
from blr_gui.ui.state.session import BLANK_VIEW, Session, blank_project
from blr_gui.ui.state.tasks import Lane

Adjust = Callable[[Project], Project]
Role = QMessageBox.ButtonRole


class ChangedOnDisk(InputError):
    """Something else has written the project's file since this window read or wrote it."""


class Files(QObject):
    renamed = Signal()
    told = Signal(str)  # a passing word for the status bar
    noticed = Signal(str, object)  # a key, and a NoticeLine to show under it, or None

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session, self.window = session, window
        self.loading, self.saving = Lane(self), Lane(self, writing=True)
        self._saved: tuple[Path, str] | None = None  # the project file, and the origin of the data in it
        self._document = object()
        self._stamps: dict[Path, object] = {}  # of project files, as this window last read or wrote them

    @property
    def path(self) -> Path | None:
        """Of the project file; none once other data have been pasted in, so that Save asks for a name."""
        return (
            self._saved[0] if self._saved and self._saved[1] == self.session.project.source.origin else None
        )

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.session.project.source.name

    @property
    def source(self) -> Path | Pasted | None:
        """Where the table can be read from again."""
        source = self.session.project.source
        return Path(source.path) if source.path else Pasted(source.pasted) if source.pasted else None

    def new(self) -> None:
        self.when_safe(lambda: self.begin(blank_project(), BLANK_VIEW))

    def choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self.window, "Open", preferences.last_folder(), OPENABLE)
        if name:
            self.open(Path(name))

    def open(
        self, path: Path, options: ReadOptions = AUTOMATIC, adjust: Adjust = unchanged, ask: bool = True
    ) -> None:
        """`adjust` applies the command line's options. With `ask`, an ambiguous file opens the dialog."""

        def read_project() -> tuple[Project, View | None, object]:
            from blr_gui.io.stored.project_file import load_project

            before = stamp(path)
            return *adjusted(*load_project(path), adjust), before

        def opened_project(project: Project, view: View | None, before: object) -> None:
            self._stamps[path] = before
            opened(project, view)

        def opened(project: Project, view: View | None = None, doubts: tuple[str, ...] = ()) -> None:
            self.begin(project, view, path if is_project_file(path) else None)
            self._doubt(doubts)
            preferences.remember_file(path)

        def load() -> None:
            if is_project_file(path):
                self.loading.submit(read_project, lambda read: opened_project(*read), self._warn, "Opening")
            else:
                table = Import(
                    self.window, self.loading, path, adjust, lambda new, doubts: opened(new, None, doubts)
                )
                table.read(options, ask)

        self.when_safe(load)

    def open_example(self, build: Callable[[], tuple[Project, View | None]]) -> None:
        self.when_safe(
            lambda: self.loading.submit(build, lambda both: self.begin(*both), self._warn, "Opening")
        )

    def paste(self) -> None:
        """It replaces the table in a way that Undo takes back."""

        def arrive(project: Project, doubts: tuple[str, ...]) -> None:
            self.session.edit(replace(project, questions=self.session.project.questions), "Paste data")
            self._doubt(doubts)

        if (text := QApplication.clipboard().text()).strip():
            Import(self.window, self.loading, Pasted(text), unchanged, arrive).read(AUTOMATIC, ask=True)
        else:
            self._warn(InputError("The clipboard holds no text. Copy some cells of a spreadsheet first."))

    def reload(self, ask: bool = False, edits: bool = True) -> None:
        """The source read again under the same model; with `ask`, by way of the import dialog."""
        old = self.session.project
        if not edits:  # as if the table had been read as it now stands, so that the file's rows prevail
            old = old.with_table(replace(old.table, changes=Changes(names=old.table.changes.names)))
        if source := self.source:
            again = self._carrying(old, source, "Reload")
            (again.ask if ask else again.read)(ReadOptions(**old.source.options))

    def import_settings(self) -> None:
        self.reload(ask=True)

    def choose_another(self) -> None:
        title = "Use this model on another file"
        if name := QFileDialog.getOpenFileName(self.window, title, preferences.last_folder(), TABLES)[0]:
            old, path = self.session.project, Path(name)
            preferences.remember_folder(path)
            self._carrying(old, path, "Use another file").read(options_for(old.source, path), ask=True)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self.write(self.path, then, careful=True)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := choose_target(
            self.window, "Save project", Path(self.title).stem, PROJECT_SUFFIX, "BLR Explorer project"
        ):
            self.write(path, then)

    def register(self) -> None:
        self.saving.submit(desktop.register, self.told.emit, self._warn, "Registering")

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Go on once unsaved work is saved or given up."""
        finish_typing(self.window)
        if self.session.history.isClean():
            proceed()
            return
        detail = "They are saved as a project. Your data file is never changed."
        answers = {Button.Save: lambda: self.save(proceed), Button.Discard: proceed}
        ask(self.window, f"Save the changes to “{self.title}”?", detail, answers.items())

    def begin(self, project: Project, view: View | None = None, path: Path | None = None) -> None:
        self.loading.cancel()
        self._saved, self._document = (path, project.source.origin) if path else None, object()
        self.session.open(project, view)
        self.renamed.emit()

    def write(self, path: Path, then: Callable[[], object] = lambda: None, careful: bool = False) -> None:
        """If `careful`, it asks before replacing what something else has written."""
        project, view, document = self.session.project, self.session.view, self._document
        shown = self.session.as_shown

        def work() -> None:
            from blr_gui.io.stored.project_file import save_project

            # The stamps are kept on the worker, where one save has ended before the next is checked.
            if careful and stamp(path) not in (None, self._stamps.get(path)):
                raise ChangedOnDisk(f"“{path.name}” has changed on disk since it was opened or saved here.")
            save_project(shown, view, path)
            self._stamps[path] = stamp(path)

        def failed(error: InputError) -> None:
            if not isinstance(error, ChangedOnDisk) or self._document is not document:
                self._warn(error)
                return
            answers = [
                (("Save as…", Role.AcceptRole), lambda: self.save_as(then)),
                (("Replace", Role.DestructiveRole), lambda: self.write(path, then)),
            ]
            detail = "Another window may have saved it. Replacing it loses that work."
            ask(self.window, str(error), detail, answers)

        def done(_: None) -> None:
            preferences.remember_file(path)
            self.told.emit(f"Saved {path.name}.")
            if self._document is document:
                self._saved = path, project.source.origin
                self.renamed.emit()
                if self.session.project is project:
                    self.session.history.setClean()
                    then()
                else:  # edited while it was written, so no step of the history is known to be on disk
                    self.session.history.resetClean()

        self.saving.submit(work, done, failed, "Saving")

    def _carrying(self, old: Project, source: Path | Pasted, text: str) -> Import[Carried]:
        """An edit that puts the source's table under the old model."""
        view = self.session.view

        def arrive(carried: Carried, doubts: tuple[str, ...]) -> None:
            if not carried.view:
                self.session.reframe()
            self.session.edit(carried.project, text)
            self._doubt(doubts)
            drop = "Drop my edits", lambda: self.reload(edits=False)
            actions = [drop] if str(carried.project.table.changes) else []
            self._notice("carried", f"{carried.news} {carried.losses}".strip(), actions, bool(carried.losses))

        def keep_model(new: Project) -> Carried:
            """Where the user has chosen another file or another reading, other columns are to be expected."""
            return carry(old, view, new, strict=same_reading(old.source, new.source))

        return Import(self.window, self.loading, source, keep_model, arrive)

    def _doubt(self, doubts: tuple[str, ...]) -> None:
        if doubts:
            self._notice("doubts", " ".join(doubts), [("Import settings…", self.import_settings)], grave=True)

    def _notice(self, key: str, text: str, actions: Sequence[Action], grave: bool) -> None:
        dismiss = "Dismiss", lambda: self.noticed.emit(key, None)
        self.noticed.emit(
            key, NoticeLine(text, [*actions, dismiss], Gravity.GRAVE if grave else Gravity.NOTE)
        )

    def _warn(self, error: InputError) -> None:
        warn(self.window, error)
