"""Opening, pasting, reloading and saving, without ever losing work unasked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from blr_gui.core.errors import InputError
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.project import Project, View
from blr_gui.ui import preferences
from blr_gui.ui.session import BLANK_VIEW, Session, blank_project
from blr_gui.ui.tasks import Lane
from blr_gui.ui.widgets import warn

if TYPE_CHECKING:
    from blr_gui.io.tables.reader import Reading

Button = QMessageBox.StandardButton
Adjust = Callable[[Project], Project]

OPENABLE = "Data and projects (*.csv *.tsv *.txt *.dat *.xlsx *.xls *.xlsb *.ods *.blr);;All files (*)"


class Files(QObject):
    renamed = Signal()
    told = Signal(str)  # a passing word for the status bar
    doubted = Signal(str)  # the reader's doubts about the table that has just come, or none

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session, self.window = session, window
        self.path: Path | None = None  # of the project file
        self.loading, self.saving = Lane(self), Lane(self)
        self._pasted: tuple[object, Pasted] | None = None

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.session.project.source.name

    @property
    def source(self) -> Path | Pasted | None:
        """Where the table can be read from again."""
        source = self.session.project.source
        if self._pasted and self._pasted[0] is source:
            return self._pasted[1]
        return Path(source.path) if source.path else None

    def new(self) -> None:
        self.when_safe(lambda: self.begin(blank_project(), BLANK_VIEW))

    def choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self.window, "Open", preferences.last_folder(), OPENABLE)
        if name:
            self.open(Path(name))

    def open(
        self, path: Path, options: ReadOptions | None = None, adjust: Adjust | None = None, ask: bool = True
    ) -> None:
        """`adjust` applies the command line's options. With `ask`, an ambiguous file opens the dialog."""

        def opened(project: Project, view: View | None = None) -> None:
            self.begin(project, view, path if path.suffix.lower() == ".blr" else None)
            preferences.remember_file(path)

        def read_project() -> tuple[Project, View | None]:
            from blr_gui.io.project_file import load_project

            project, view = load_project(path)
            changed = adjust(project) if adjust else project
            return changed, view if changed.variables == project.variables else None

        def load() -> None:
            if path.suffix.lower() == ".blr":
                self.loading.submit(read_project, lambda both: opened(*both), self._warn, "Opening")
            else:
                self._read(path, options or ReadOptions(), adjust, opened, ask)

        self.when_safe(load)

    def open_example(self, build: Callable[[], tuple[Project, View | None]]) -> None:
        self.when_safe(
            lambda: self.loading.submit(build, lambda both: self.begin(*both), self._warn, "Opening")
        )

    def paste(self) -> None:
        """It replaces the table as an edit, which Undo takes back."""
        text = QApplication.clipboard().text()
        if not text.strip():
            self._warn(InputError("The clipboard holds no text. Copy some cells of a spreadsheet first."))
            return
        self._read(
            Pasted(text), ReadOptions(), None, lambda project: self.session.edit(project, "Paste data"), True
        )

    def reload(self, options: ReadOptions | None = None) -> None:
        """The source read again, under the same model. It is an edit, so Undo brings the old table back."""
        old, source = self.session.project, self.source
        if source is None:
            return

        def keep_model(new: Project) -> Project:
            from blr_gui.io.loading import reloaded

            try:
                return reloaded(old, new)
            except InputError:
                if options is None:
                    raise
                return new  # other import settings have renamed the columns

        self._read(
            source,
            options or old_options(old),
            keep_model,
            lambda new: self.session.edit(new, "Reload"),
            False,
        )

    def import_settings(self) -> None:
        if source := self.source:
            self._ask(source, old_options(self.session.project), self.reload)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        if self.path:
            self._write(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] = lambda: None) -> None:
        if path := choose_target(
            self.window, "Save project", Path(self.title).stem, ".blr", "BLR Explorer project"
        ):
            self._write(path, then)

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
        self.path = path
        self.doubted.emit("")
        self.session.open(project, view)
        self.renamed.emit()

    def _read(
        self,
        source: Path | Pasted,
        options: ReadOptions,
        adjust: Adjust | None,
        arrive: Callable[[Project], None],
        ask: bool,
    ) -> None:
        def work() -> tuple[Reading, Project]:
            from blr_gui.io.loading import project_from
            from blr_gui.io.tables.reader import read

            reading = read(source, options)
            project = project_from(reading, source, options)
            return reading, adjust(project) if adjust else project

        def accept(project: Project, doubts: str) -> None:
            self._pasted = (project.source, source) if isinstance(source, Pasted) else self._pasted
            arrive(project)
            self.doubted.emit(doubts)
            self.renamed.emit()

        def again(chosen: ReadOptions) -> None:
            self._read(source, chosen, adjust, arrive, False)

        def done(result: tuple[Reading, Project]) -> None:
            reading, project = result
            if ask and reading.doubts:
                self._ask(
                    source,
                    options,
                    lambda chosen: accept(project, "") if chosen == options else again(chosen),
                    reading.doubts,
                )
            else:
                accept(project, " ".join(reading.doubts))

        def failed(error: InputError) -> None:
            box = self._warn(error)
            if isinstance(source, Pasted) or (source.is_file() and source.stat().st_size):
                mend = box.addButton("Import settings…", QMessageBox.ButtonRole.ActionRole)
                mend.clicked.connect(lambda: self._ask(source, options, again))

        self.loading.submit(work, done, failed, "Reading")

    def _ask(
        self,
        source: Path | Pasted,
        options: ReadOptions,
        chosen: Callable[[ReadOptions], None],
        doubts: tuple[str, ...] = (),
    ) -> None:
        from blr_gui.ui.import_dialog import ImportDialog

        dialog = ImportDialog(source, options, doubts, self.window)
        dialog.accepted.connect(lambda: chosen(dialog.options))
        dialog.open()

    def _write(self, path: Path, then: Callable[[], object]) -> None:
        project, view = self.session.project, self.session.view

        def work() -> None:
            from blr_gui.io.project_file import save_project

            save_project(project, view, path)

        def done(_: None) -> None:
            preferences.remember_file(path)
            self.told.emit(f"Saved {path.name}.")
            if self.session.project.source is project.source:
                self.path = path
                self.renamed.emit()
            if self.session.project is project:
                self.session.history.setClean()
                then()

        self.saving.submit(work, done, self._warn, "Saving", interrupt=False)

    def _warn(self, error: InputError) -> QMessageBox:
        return warn(self.window, error)


def old_options(project: Project) -> ReadOptions:
    """The overrides that the table was read with. A project file holds their tuples as lists."""
    options = ReadOptions(**project.source.options)
    return replace(
        options, missing=tuple(options.missing), kinds=tuple((c, kind) for c, kind in options.kinds)
    )


def choose_target(parent: QWidget, title: str, stem: str, suffix: str, kind: str) -> Path | None:
    """A file to write, which always has the suffix. Replacing one is confirmed, also once it is added."""
    suggestion = Path(preferences.last_folder()) / f"{stem}{suffix}"
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggestion), f"{kind} (*{suffix})")
    if not name or name.lower().endswith(suffix):
        return Path(name) if name else None
    path = Path(name + suffix)
    replacing = path.exists() and QMessageBox.question(parent, title, f"Replace {path.name}?") != Button.Yes
    return None if replacing else path
