"""A titled form that shows the session and edits it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLayout, QToolButton, QWidget

from blr_gui.project import Project
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import column
from blr_gui.ui.controls.style import icon
from blr_gui.ui.state.session import Session

LABEL_WIDTH = 66
MOST_LISTED = 200  # columns with a control each; Qt takes quadratic time to lay controls out


class Group(QWidget):
    def __init__(self, session: Session, title: str, folded: bool = False) -> None:
        super().__init__()
        self.session, self._body = session, QWidget()
        self.header = QToolButton(autoRaise=True)
        self.header.setText(title)
        self.header.setCheckable(True)
        self.header.setChecked(not folded)
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.setStyleSheet(
            "QToolButton { border: none; font-weight: bold; } :focus { text-decoration: underline; }"
        )
        self.header.toggled.connect(self._unfold)
        explain(self.header, title, f"Show or hide the {title.lower()} settings.")
        self.form = QFormLayout(self._body, horizontalSpacing=6, verticalSpacing=5)
        self.form.setContentsMargins(4, 0, 0, 4)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLayout(column(self.header, self._body))
        self._unfold(not folded)
        session.reported.connect(self.refresh)

    @property
    def project(self) -> Project:
        return self.session.project

    def refresh(self) -> None:
        """Show the session's state."""

    def add(self, label: str, field: QWidget | QLayout) -> Label:
        title = Label(label)
        title.setMinimumWidth(LABEL_WIDTH)
        self.form.addRow(title, field)
        return title

    def reveal(self, field: QWidget | QLayout, visible: bool) -> None:
        if self.form.isRowVisible(field) != visible:
            self.form.setRowVisible(field, visible)

    def _unfold(self, unfolded: bool) -> None:
        self.header.setIcon(icon("down" if unfolded else "right"))
        self._body.setHidden(not unfolded)
