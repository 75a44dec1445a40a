"""Opening, pasting, reloading and saving, without ever losing work unasked."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from blr_gui.core.errors import InputError
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.project import PROJECT_SUFFIX, Project, View, is_project_file, unchanged
from blr_gui.ui import preferences
from blr_gui.ui.importing import Adjust, Import
from blr_gui.ui.session import BLANK_VIEW, Session, blank_project
from blr_gui.ui.tasks import Lane
from blr_gui.ui.widgets import warn

Button = QMessageBox.StandardButton
AUTOMATIC = ReadOptions()

OPENABLE = "All files (*);;Text tables (*.csv *.tsv *.txt);;Workbooks (*.xlsx *.xls *.ods);;Projects (*.blr)"


class Files(QObject):
    renamed = Signal()
    told = Signal(str)  # a passing word for the status bar
    doubted = Signal(str)  # the reader's doubts about the table that has just come, or none

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session, self.window = session, window
        self.loading, self.saving = Lane(self), Lane(self, writing=True)
        self._saved: tuple[Path, str] | None = None  # the project file, and the origin of the data in it
        self._document = object()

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

        def read_project() -> tuple[Project, View | None]:
            from blr_gui.io.project_file import load_project

            return load_project(path, adjust)

        def opened(project: Project, view: View | None = None, doubts: tuple[str, ...] = ()) -> None:
            self.begin(project, view, path if is_project_file(path) else None)
            self.doubted.emit(" ".join(doubts))
            preferences.remember_file(path)

        def load() -> None:
            if is_project_file(path):
                self.loading.submit(read_project, lambda both: opened(*both), self._warn, "Opening")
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
        if (text := QApplication.clipboard().text()).strip():
            self._as_edit(Pasted(text), unchanged, "Paste data").read(AUTOMATIC, ask=True)
        else:
            self._warn(InputError("The clipboard holds no text. Copy some cells of a spreadsheet first."))

    def reload(self, ask: bool = False) -> None:
        """The source read again under the same model; with `ask`, by way of the import dialog."""
        old = self.session.project

        def keep_model(new: Project) -> Project:
            from blr_gui.io.loading import reloaded

            try:
                return reloaded(old, new)
            except InputError:
                if not ask:
                    raise
                return new  # other import settings have made other columns

        if source := self.source:
            again = self._as_edit(source, keep_model, "Reload")
            (again.ask if ask else again.read)(ReadOptions(**old.source.options))

    def import_settings(self) -> None:
        self.reload(ask=True)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self.write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := choose_target(
            self.window, "Save project", Path(self.title).stem, PROJECT_SUFFIX, "BLR Explorer project"
        ):
            self.write(path, then)

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Go on once unsaved work is saved or given up."""
        if self.session.history.isClean():
            proceed()
            return
        buttons = Button.Save | Button.Discard | Button.Cancel
        question = f"Save the changes to “{self.title}”?"
        box = QMessageBox(QMessageBox.Icon.Question, preferences.NAME, question, buttons, self.window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText("They are saved as a project. Your data file is never changed.")
        box.setDefaultButton(Button.Save)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        answers = {Button.Save.value: lambda: self.save(proceed), Button.Discard.value: proceed}
        box.finished.connect(lambda answer: answers.get(answer, lambda: None)())
        box.open()

    def begin(self, project: Project, view: View | None = None, path: Path | None = None) -> None:
        self.loading.cancel()
        self._saved, self._document = (path, project.source.origin) if path else None, object()
        self.doubted.emit("")
        self.session.open(project, view)
        self.renamed.emit()

    def _as_edit(self, source: Path | Pasted, adjust: Adjust, text: str) -> Import:
        """It replaces the table in a way that Undo takes back."""

        def arrive(project: Project, doubts: tuple[str, ...]) -> None:
            self.session.edit(project, text)
            self.doubted.emit(" ".join(doubts))

        return Import(self.window, self.loading, source, adjust, arrive)

    def write(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        project, view, document = self.session.project, self.session.view, self._document

        def work() -> None:
            from blr_gui.io.project_file import save_project

            save_project(project, view, path)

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

        self.saving.submit(work, done, self._warn, "Saving")

    def _warn(self, error: InputError) -> QMessageBox:
        return warn(self.window, error)


def choose_target(parent: QWidget, title: str, stem: str, suffix: str, kind: str) -> Path | None:
    """A file to write, which always has the suffix. Replacing one is confirmed, also once it is added."""
    suggestion = Path(preferences.last_folder()) / f"{stem}{suffix}"
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggestion), f"{kind} (*{suffix})")
    if not name or name.lower().endswith(suffix):
        return Path(name) if name else None
    path = Path(name + suffix)
    replacing = path.exists() and QMessageBox.question(parent, title, f"Replace {path.name}?") != Button.Yes
    return None if replacing else path
