"""A panel's small plot, which can be copied or exported like the canvas's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QSizePolicy

from blr_gui.data.axis import Axis
from blr_gui.figure.picture import render, render_image
from blr_gui.figure.plot import Plot
from blr_gui.figure.sketches import Sketcher
from blr_gui.figure.theme import theme_of
from blr_gui.io.atomic import replacing
from blr_gui.io.export.formats import HEADINGS, Format
from blr_gui.project import Picture
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.messages import warn
from blr_gui.ui.export.dialog import ExportDialog
from blr_gui.ui.export.picture_form import PictureForm
from blr_gui.ui.export.preview import preview_of_sketch
from blr_gui.ui.files.choosing import choose_target
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane


class Chart(Plot):
    told = Signal(str)

    def __init__(self, session: Session, name: str, help: str) -> None:
        super().__init__()
        self.session, self.name, self._writing = session, name, Lane(self, writing=True)
        self.menu = QMenu(self)
        self.offer_in(self.menu, "plot")
        explain(self, name, help)
        self.setMinimumSize(170, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.clear()

    def sizeHint(self) -> QSize:
        return self.minimumSize()  # type: ignore[no-any-return]

    def clear(self) -> None:
        self.sketcher: Sketcher | None = None
        self.set_axes(Axis("", "text"), Axis("", "text"), self.session.theme)
        self.show_marks([])

    def draw(self, sketcher: Sketcher) -> None:
        self.sketcher, sketch = sketcher, sketcher(self.session.theme)
        self.set_axes(sketch.x_axis, sketch.y_axis, self.session.theme)
        self.show_marks(sketch.marks)
        self.look_at(sketch.view)

    def offer_in(self, menu: QMenu, name: str) -> None:
        menu.addAction(f"Copy {name}", self._copy)
        menu.addAction(f"Export {name}…", self._export)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.sketcher:
            self.menu.popup(event.globalPos())

    @property
    def _picture(self) -> Picture:
        """The project's size and style, without what is said of the canvas's axes."""
        own = self.session.project.picture
        return replace(Picture(), size=own.size, font_size=own.font_size, palette=own.palette, grid=own.grid)

    def _copy(self) -> None:
        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.told.emit("Copied the plot.")

        if sketcher := self.sketcher:
            picture = self._picture
            work = partial(render_image, sketcher(theme_of(picture)), picture)
            self._writing.submit(work, done, partial(warn, self), "Copying")

    def _export(self) -> None:
        if not (sketcher := self.sketcher):
            return
        form = PictureForm(
            self._picture, (self.x_axis, self.y_axis), self.view.to_view(self.x_axis, self.y_axis)
        )

        def preview(_: Format, room: QSize) -> Callable[[], object]:
            return partial(preview_of_sketch, sketcher(theme_of(form.picture)), form.picture, room)

        dialog = ExportDialog(self.window(), {"Picture": HEADINGS["Picture"]}, form, preview)
        dialog.accepted.connect(lambda: self._write(sketcher, form.picture, dialog.format))
        dialog.open()

    def _write(self, sketcher: Sketcher, picture: Picture, chosen: Format) -> None:
        def work() -> None:
            with replacing(path, *kept) as file:
                file.write(render(chosen.suffix, sketcher(theme_of(picture)), picture))

        kept, stem = self.session.project.source.files, self.name.lower().replace(" ", "-")
        if target := choose_target(self, "Export", stem, chosen.suffix, chosen.title):
            path = target
            self._writing.submit(
                work, lambda _: self.told.emit(f"Exported {path.name}."), partial(warn, self), "Exporting"
            )


def charts_button(charts: Sequence[Chart]) -> QPushButton:
    """Its menu offers those that are in sight."""
    made = QPushButton("Plot", autoDefault=False)
    explain(made, "Plot", "Copy or export this panel's plot.")
    made.setMenu(menu := QMenu(made))

    def fill() -> None:
        menu.clear()
        shown = [chart for chart in charts if chart.isVisible() and chart.sketcher]
        for chart in shown:
            menu.addSeparator()
            chart.offer_in(menu, f"“{chart.name}”" if shown[1:] else "plot")
        if not shown:
            menu.addAction("There is no plot here now").setEnabled(False)

    menu.aboutToShow.connect(fill)
    return made
