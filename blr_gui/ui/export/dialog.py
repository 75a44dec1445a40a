"""The dialog for every export: what to write, how it will look, and the choices for a picture."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from blr_gui.core.errors import InputError
from blr_gui.io.export.formats import HEADINGS, Format
from blr_gui.ui.controls.dialog import Button, Dialog
from blr_gui.ui.controls.fields import finish_typing
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.export.picture_form import PictureForm
from blr_gui.ui.export.preview import Preview
from blr_gui.ui.state import preferences
from blr_gui.ui.state.tasks import Lane

Previewer = Callable[[Format, QSize], Callable[[], object]]  # the work that makes one, for so many pixels

SIZE = QSize(1180, 760)


class ExportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        headings: Mapping[str, Sequence[Format]],
        form: PictureForm,
        previewer: Previewer,
    ) -> None:
        super().__init__(parent, "Export", "Export…")
        self.buttons.button(Button.Cancel).setText("Close")
        self.form, self.preview, self.help = form, Preview(), Label(muted=True, wrap=True)
        self._previewer, self.working = previewer, Lane(self)
        self._soon = QTimer(self, singleShot=True, interval=30)
        self._soon.timeout.connect(self._show_preview)
        self._formats: list[Format | None] = []
        self.list = self._list(headings)
        form.changed.connect(lambda _: self._soon.start())
        self.arrange(
            row(self.list, column(self.preview, self.help, stretches=(1, 0)), form, stretches=(0, 1, 0))
        )
        self.resize(SIZE.boundedTo(parent.size() - QSize(40, 40)))
        last = preferences.settings().value("export")
        self.list.currentRowChanged.connect(self._follow)
        self.list.setCurrentRow(next((k for k, f in enumerate(self._formats) if f and f.writer == last), 1))

    @property
    def format(self) -> Format:
        chosen = self._formats[self.list.currentRow()]
        assert chosen
        return chosen

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or self.working.busy

    def accept(self) -> None:
        finish_typing(self)
        preferences.settings().setValue("export", self.format.writer)
        super().accept()

    def reject(self) -> None:
        finish_typing(self)
        super().reject()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.form.isVisible():
            self._soon.start()

    def _list(self, headings: Mapping[str, Sequence[Format]]) -> QListWidget:
        made, bold = QListWidget(), self.font()
        bold.setBold(True)
        explain(made, "Format", "What to export. Double-click to go on.")
        for heading, formats in headings.items():
            item = QListWidgetItem(heading, made)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            item.setFont(bold)
            item.setForeground(self.palette().text())
            item.setTextAlignment(Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)
            item.setSizeHint(QSize(1, self.fontMetrics().height() + 10))
            made.addItems([each.title for each in formats])
            self._formats += [None, *formats]
        made.setSpacing(2)
        made.setFixedWidth(made.sizeHintForColumn(0) + 24)
        made.itemDoubleClicked.connect(self.accept)
        return made

    def _follow(self) -> None:
        self.help.setText(self.format.help)
        self.form.setVisible(self.format in (*HEADINGS["Picture"], *HEADINGS["Report"]))
        self.form.for_report(self.format in HEADINGS["Report"])
        self.preview.show_words("Preparing the preview…")
        self._soon.start()

    def _show_preview(self) -> None:
        def failed(error: InputError) -> None:
            self.preview.show_words(str(error))

        self.working.submit(
            self._previewer(self.format, self.preview.room), self.preview.show_value, failed, "Preview"
        )
