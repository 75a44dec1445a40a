"""The groups of controls, in one scrolling column."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QScrollArea

from blr_gui.ui.controls.layout import column, holding
from blr_gui.ui.sidebar.advanced import AdvancedGroup
from blr_gui.ui.sidebar.assumptions import AssumptionGroup
from blr_gui.ui.sidebar.basis import BasisGroup
from blr_gui.ui.sidebar.changes import ChangeGroup
from blr_gui.ui.sidebar.data import DataGroup
from blr_gui.ui.sidebar.display import DisplayGroup, HeldGroup
from blr_gui.ui.sidebar.grouping import GroupingGroup
from blr_gui.ui.sidebar.interactions import InteractionGroup
from blr_gui.ui.sidebar.parameters import ParameterGroup
from blr_gui.ui.sidebar.precisions import PrecisionGroup
from blr_gui.ui.state.session import Session


class Sidebar(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.data, self.basis, self.precisions = (
            DataGroup(session),
            BasisGroup(session),
            PrecisionGroup(session),
        )
        self.held, self.display, self.advanced = (
            HeldGroup(session),
            DisplayGroup(session),
            AdvancedGroup(session),
        )
        self.parameters = ParameterGroup(session)
        self.assumptions = AssumptionGroup(session)
        self.interactions = InteractionGroup(session)
        self.grouping = GroupingGroup(session)
        self.changes = ChangeGroup(session)
        groups = (
            self.data,
            self.grouping,
            self.basis,
            self.parameters,
            self.precisions,
            self.assumptions,
            self.interactions,
            self.changes,
            self.held,
            self.display,
            self.advanced,
        )
        self.of_model = groups[1:]
        layout = column(*groups, None)
        layout.setContentsMargins(6, 6, 10, 6)
        self.setWidget(holding(layout))
        self.setAccessibleName("Settings")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(max(300, 19 * self.fontMetrics().height()))
        self._laid_out = QTimer(self, singleShot=True, interval=50)  # a new row has no place until then
        self._laid_out.timeout.connect(self._show_changes)
        self.changes.grown.connect(self._laid_out.start)
        for group in groups:
            group.refresh()

    def _show_changes(self) -> None:
        self.ensureWidgetVisible(self.changes)
