"""The one dialog for every export, and Copy image."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QListWidget, QWidget

from blr_gui.core.errors import InputError
from blr_gui.io.export.formats import FORMATS, Format, export
from blr_gui.io.export.subject import Subject
from blr_gui.ui import preferences
from blr_gui.ui.dialog import Dialog
from blr_gui.ui.files import Files, choose_target
from blr_gui.ui.tasks import Lane
from blr_gui.ui.widgets import Label, explain, warn

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, grouped: bool) -> None:
        super().__init__(parent, "Export", "Export…")
        self.list, self.help = QListWidget(), Label(muted=True, wrap=True)
        self.list.setSpacing(2)
        explain(self.list, "Format", "What to export. Double-click to go on.")
        self.formats = [each for each in FORMATS if grouped or each.groups != "needed"]
        self.list.addItems([each.title for each in self.formats])
        self.list.currentRowChanged.connect(lambda: self.help.setText(self.format.help))
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(
            min(int(str(preferences.settings().value("format", 0))), self.list.count() - 1)
        )
        self.list.setMinimumSize(400, (self.list.sizeHintForRow(0) + 4) * self.list.count() + 8)
        self.help.setFixedHeight(3 * self.fontMetrics().height() + 4)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.arrange(self.list, self.help)

    @property
    def format(self) -> Format:
        return self.formats[self.list.currentRow()]


class Exports(QObject):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.files, self.session, self.window = files, files.session, files.window
        self.writing = Lane(self, writing=True)

    def choose(self) -> None:
        if self._ready():
            dialog = ExportDialog(self.window, self.session.project.variables.grouped)
            dialog.accepted.connect(lambda: self._name(dialog.format, dialog.list.currentRow()))
            dialog.open()

    def export(self, path: Path, content: str | None = None) -> None:
        view = self.session.view

        def work(fit: Fit) -> None:
            export(Subject(fit.posterior, fit, view), path, content)

        self._submit(work, lambda _: self.files.told.emit(f"Exported {path.name}."))

    def copy_image(self) -> None:
        view = self.session.view

        def work(fit: Fit) -> QImage:
            from blr_gui.figure.picture import render_image

            return render_image(fit.posterior, fit, view)

        def done(image: object) -> None:
            assert isinstance(image, QImage)
            QApplication.clipboard().setImage(image)
            self.files.told.emit("Copied the plot.")

        if self._ready():
            self._submit(work, done)

    def _ready(self) -> bool:
        if self.session.settled and not self.session.fit:
            warn(self.window, InputError(f"There is no fit to export. {self.session.problem}"))
            return False
        return True

    def _name(self, chosen: Format, index: int) -> None:
        preferences.settings().setValue("format", index)
        stem = f"{Path(self.files.title).stem}-{chosen.content or 'fit'}"
        if path := choose_target(self.window, "Export", stem, chosen.suffix, chosen.title):
            preferences.remember_folder(path)
            self.export(path, chosen.content)

    def _submit(self, work: Callable[[Fit], object], done: Callable[[object], None]) -> None:
        """It is the project's own fit that is exported, even while the screen still shows an older one."""
        project, latest = self.session.project, self.session.fit

        def fit_and_work() -> object:
            from blr_gui.analysis.fit import analyse

            return work(analyse(project, latest))

        self.writing.submit(fit_and_work, done, lambda error: warn(self.window, error), "Exporting")
