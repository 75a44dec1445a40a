"""The frame that the dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from blr_gui.ui.controls.layout import Part, column
from blr_gui.ui.state.tasks import Lane

Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    """With a `verb` it has that button and Cancel; without, only Close."""

    def __init__(self, parent: QWidget, title: str, verb: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel if verb else Button.Close)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        for button in self.buttons.buttons():
            button.setIcon(QIcon())
        if verb:
            self.ok = self.buttons.button(Button.Ok)
            self.ok.setText(verb)

    def arrange(self, *parts: Part, stretches: tuple[int, ...] = ()) -> None:
        layout = column(*parts, self.buttons, stretches=stretches)
        layout.setContentsMargins(12, 12, 12, 12)
        layout.setSpacing(8)
        self.setLayout(layout)

    def done(self, result: int) -> None:
        for lane in self.findChildren(Lane):
            lane.cancel()
            lane.close()
        super().done(result)
