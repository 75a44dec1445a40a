"""The tabs beneath the canvas. A panel is built, and its module imported, when it is first opened."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QTabBar, QWidget

from blr_gui.ui.session import Session
from blr_gui.ui.style import icon
from blr_gui.ui.tasks import Lane
from blr_gui.ui.widgets import column, holding, icon_button, row

# The module in `panels`, which has a class `Tab`; then the tab's title and tooltip.
PANELS = {
    "data": ("Data", "The table: edit cells, and exclude or include rows."),
    "groups": ("Groups", "A row for each group, and how two of them differ."),
    "predict": ("Predict", "y at any x, with its intervals."),
    "invert": ("Read x", "The x that gives a measured y, as in a calibration."),
    "measure": ("Measure", "Slope, area and peak."),
    "forecast": ("Forecast", "The next steps beyond the data, and their totals."),
    "backtest": ("Back-test", "How well the end of the data would have been forecast."),
    "weights": ("Weights", "The coefficients or parameters, and the equation."),
    "effects": ("Effects", "How much each predictor, interaction or term moves y."),
    "residuals": ("Residuals", "Checks of the fit, and suspected outliers."),
    "compare": ("Compare", "Other bases and equations, ranked."),
    "learning": ("Learning", "Watch the band shrink as the points come in."),
}
TABS = """
QTabBar::tab { padding: 6px 11px; border: none; border-bottom: 2px solid transparent; }
QTabBar::tab:hover, QTabBar::tab:focus { background: palette(button); }
"""
OPEN_TAB = "QTabBar::tab:selected { color: palette(highlight); border-color: palette(highlight); }"


class Drawer(QWidget):
    toggled = Signal()
    built = Signal(Lane)  # a worker of a panel that has just been made

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.panels: dict[str, Any] = {}
        self.tabs = QTabBar(documentMode=True, expanding=False, drawBase=False)
        self.tabs.setAccessibleName("Panels")
        for index, (title, help) in enumerate(PANELS.values()):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(index, help)
        self.tabs.tabBarClicked.connect(self._clicked)
        self.tabs.currentChanged.connect(lambda index: self.open(list(PANELS)[index]))
        self.fold = icon_button("up", "Show or hide the panels", "Open or fold this panel.", self.toggle)
        self.body = QScrollArea(widgetResizable=True)
        self.body.setFrameShape(QFrame.Shape.NoFrame)
        self.body.setMinimumHeight(150)
        self.body.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._stack = column()
        self.body.setWidget(holding(self._stack))
        # In a holder of its own, or its style sheet would cut the panels off from changes of palette.
        layout = column(holding(row(self.tabs, None, self.fold)), self.body)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.current: str | None = None
        self.open(None)
        session.opened.connect(self._offer_learning)

    def open(self, key: str | None) -> None:
        """This panel, or none."""
        self.current = key
        if key and key not in self.panels:
            self.panels[key] = import_module(f"blr_gui.ui.panels.{key}").Tab(self.session)
            self._stack.addWidget(self.panels[key])
            for lane in self.panels[key].findChildren(Lane):
                self.built.emit(lane)
        for name, panel in self.panels.items():
            panel.setVisible(name == key)
        if key:
            self.tabs.setCurrentIndex(list(PANELS).index(key))
        self.body.setVisible(bool(key))
        self.setMaximumHeight(2**20 if key else self.tabs.sizeHint().height())
        self.tabs.setStyleSheet(TABS + OPEN_TAB if key else TABS)
        self.fold.setIcon(icon("down" if key else "up"))
        self.toggled.emit()

    def toggle(self) -> None:
        self.open(None if self.current else list(PANELS)[self.tabs.currentIndex()])

    def _offer_learning(self) -> None:
        if self.session.project.display.lessons:
            self.open("learning")

    def _clicked(self, index: int) -> None:
        if index == self.tabs.currentIndex():
            self.toggle()
