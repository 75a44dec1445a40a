"""Export and Copy image, for the project's fit."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from blr_gui.core.errors import InputError
from blr_gui.io.export.formats import HEADINGS, Format, export
from blr_gui.io.export.subject import Subject
from blr_gui.project import Layer, Picture
from blr_gui.ui.controls.fields import Switch
from blr_gui.ui.controls.messages import warn
from blr_gui.ui.files.choosing import choose_target
from blr_gui.ui.files.files import Files
from blr_gui.ui.state import preferences
from blr_gui.ui.state.tasks import Lane

if TYPE_CHECKING:
    from blr_gui.ui.export.picture_form import PictureForm

T = TypeVar("T")

LAYERS: dict[Layer, str] = {"samples": "Samples", "band": "Outer band"}


class Exports(QObject):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.files, self.session, self.window = files, files.session, files.window
        self.writing = Lane(self, writing=True)

    def choose(self) -> None:
        from blr_gui.ui.export.dialog import ExportDialog
        from blr_gui.ui.export.preview import preview_of

        def preview(chosen: Format, room: QSize) -> Callable[[], object]:
            return self._job(lambda subject: preview_of(subject, chosen, room))

        if self._ready():
            grouped = self.session.project.variables.grouped
            offered = {
                h: [f for f in each if grouped or f.groups != "needed"] for h, each in HEADINGS.items()
            }
            dialog = ExportDialog(self.window, offered, self._form(), preview)
            dialog.accepted.connect(lambda: self._name(dialog.format))
            dialog.open()

    def export(self, path: Path, content: str | None = None) -> None:
        work = self._job(lambda subject: export(subject, path, content))
        self.writing.submit(
            work, lambda _: self.files.told.emit(f"Exported {path.name}."), self._warn, "Exporting"
        )

    def copy_image(self) -> None:
        def work(subject: Subject) -> QImage:
            from blr_gui.figure.picture import render_image
            from blr_gui.io.export.as_picture import sketch_of

            return render_image(sketch_of(subject.focus, subject.picture), subject.picture)

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.files.told.emit("Copied the plot.")

        if self._ready():
            self.writing.submit(self._job(work), done, self._warn, "Copying")

    def _ready(self) -> bool:
        if self.session.settled and not self.session.fit:
            self._warn(InputError(f"There is no fit to export. {self.session.problem}"))
            return False
        return True

    def _warn(self, error: InputError) -> None:
        warn(self.window, error)

    def _form(self) -> PictureForm:
        """What is set in it is the project's at once, whether or not anything is exported."""
        from blr_gui.ui.export.picture_form import PictureForm

        session, project, fit = self.session, self.session.project, self.session.fit
        axes = project.x_axes[project.display.predictor], project.y_axis
        form = PictureForm(project.picture, axes, session.view, fit.names if fit else ())

        def keep(picture: Picture) -> None:
            session.edit(session.project.with_picture(**vars(picture)), "Change picture", typing=True)

        def switch(layer: Layer) -> Switch:
            def switched(shown: bool) -> None:
                session.edit(session.project.showing(layer, shown), "Switch layer")
                form.changed.emit(form.picture)

            made = Switch(LAYERS[layer], "As under Display, in the sidebar.", switched)
            made.show_value(layer not in project.display.hidden)
            return made

        form.changed.connect(keep)
        if not (fit and fit.focus.grouping):  # groups that are drawn together have none
            form.add_switch(switch("samples"), in_report=False)
        form.add_switch(switch("band"))
        return form

    def _name(self, chosen: Format) -> None:
        stem = f"{Path(self.files.title).stem}-{chosen.content or 'fit'}"
        if path := choose_target(self.window, "Export", stem, chosen.suffix, chosen.title):
            preferences.remember_folder(path)
            self.export(path, chosen.content)

    def _job(self, work: Callable[[Subject], T]) -> Callable[[], T]:
        """It is the project's own fit that is exported, even while the screen still shows an older one."""
        session = self.session
        project, latest, view, imported = session.project, session.fit, session.view, session.imported
        pins = session.panel_pins

        def fit_and_work() -> T:
            from blr_gui.analysis.fit import analyse

            fit = analyse(project, latest).leading
            own = pins if latest and fit.posterior is latest.posterior else ()
            return work(Subject(fit.posterior, fit, view, imported=imported, pins=own))

        return fit_and_work
