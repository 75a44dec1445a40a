"""The tabs beneath the canvas. A panel is built, and its module imported, when it is first opened."""

from importlib import import_module
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QScrollArea, QTabBar, QToolButton, QWidget

from blr_gui.ui.controls.buttons import icon_button
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.style import icon
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

TABS = {
    "Summary": "What was found, and can it be trusted?",
    "Data": "The table: edit cells, and exclude or include rows.",
    "Predict": "What is y here, next year, or for this table? What x gave this y?",
    "Effects": "What matters, by how much, and how do the groups differ?",
    "Check": "How well does it predict, and what else was tried?",
    "Learning": "Watch the band shrink as the points come in.",
}


class Question(NamedTuple):
    tab: str
    title: str = ""  # on its button, where a tab has several
    help: str = ""


# By the module in `panels`, which has a class `Tab`.
PANELS = {
    "summary": Question("Summary"),
    "data": Question("Data"),
    "predict": Question("Predict", "y from x", "y at any x, or for a whole table, with its intervals."),
    "forecast": Question("Predict", "Forecast", "The next steps beyond the data, and their totals."),
    "invert": Question(
        "Predict", "x from y", "The x that gave a measured y: calibration, or inverse prediction."
    ),
    "effects": Question("Effects", "What matters", "How much each predictor, interaction or term moves y."),
    "groups": Question("Effects", "Groups", "A row for each group, and how two of them differ."),
    "measure": Question("Effects", "Slope, area, peak", "The curve's derivative, integral and extremes."),
    "weights": Question("Effects", "Equation", "The formula, and its coefficients or parameters."),
    "residuals": Question("Check", "Residuals", "What the fit leaves unexplained, and suspected outliers."),
    "backtest": Question("Check", "Back-test", "How well the end of the data would have been forecast."),
    "compare": Question("Check", "Other models", "Other bases and equations, ranked by their evidence."),
    "learning": Question("Learning"),
}
TAB_LOOK = """
QTabBar::tab { padding: 7px 14px; border: none; border-bottom: 2px solid transparent; }
QTabBar::tab:hover, QTabBar::tab:focus { background: palette(button); }
"""
OPEN_TAB = "QTabBar::tab:selected { color: palette(highlight); border-color: palette(highlight); }"
QUESTION_LOOK = """
QToolButton { padding: 1px 8px; border: 1px solid palette(mid); border-radius: 10px; }
QToolButton:hover, QToolButton:focus { border-color: palette(highlight); }
QToolButton:checked { color: palette(base); background: palette(highlight); }
"""


class Drawer(QWidget):
    toggled = Signal()
    built = Signal(Lane)  # a worker of a panel that has just been made

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.panels: dict[str, Any] = {}
        self.current: str | None = None
        self._last: dict[str, str] = {}  # the panel that was last open in each tab, for this document
        self.first = "summary"  # the panel that a table opens with,
        self._welcome = True  # unless the user has folded the panels
        self._expecting = False  # the first fit of other data
        self.tabs = QTabBar(documentMode=True, expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Panels")
        for index, (title, help) in enumerate(TABS.items()):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(index, help)
        self.tabs.tabBarClicked.connect(self._clicked)
        self.tabs.currentChanged.connect(self._follow_tab)
        self.fold = icon_button("up", "Show or hide the panels", "Open or fold this panel.", self.toggle)
        self._asking = QButtonGroup(self)
        self.questions = {key: self._button(key) for key, question in PANELS.items() if question.title}
        self._questions = holding(row(*self.questions.values(), None))
        self._questions.setContentsMargins(8, 5, 8, 0)
        self.body = QScrollArea(widgetResizable=True)
        self.body.setFrameShape(QFrame.Shape.NoFrame)
        self.body.setMinimumHeight(130)
        self.body.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._stack, self._tools = column(), row()
        self.body.setWidget(holding(self._stack))
        # In a holder of its own, or its style sheet would cut the panels off from changes of palette.
        layout = column(holding(row(self.tabs, None, self._tools, self.fold)), self._questions, self.body)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.open(None)
        session.opened.connect(self._last.clear)
        session.sourced.connect(self._expect)
        session.fitted.connect(self._follow_fit)

    def open(self, key: str | None) -> None:
        """This panel, or none."""
        self.current, tab = key, PANELS[key].tab if key else None
        if key and key not in self.panels:
            self.panels[key] = panel = import_module(f"blr_gui.ui.drawer.panels.{key}").Tab(self.session)
            self._stack.addWidget(panel)
            self._tools.addWidget(panel.tools)
            for lane in panel.findChildren(Lane):
                self.built.emit(lane)
        for name, panel in sorted(self.panels.items(), key=lambda each: each[0] == key):
            panel.setVisible(name == key)
            panel.tools.setVisible(name == key)
        if tab:
            self.tabs.setCurrentIndex(list(TABS).index(tab))
        self._offer_questions()
        self.body.setVisible(bool(key))
        self.setMaximumHeight(2**20 if key else self.tabs.sizeHint().height())
        self.tabs.setStyleSheet(TAB_LOOK + OPEN_TAB if key else TAB_LOOK)
        self.fold.setIcon(icon("down" if key else "up"))
        self.toggled.emit()

    def toggle(self) -> None:
        self._welcome = not self.current
        self.open(None if self.current else self._first_of(self._tab))

    @property
    def _tab(self) -> str:
        return list(TABS)[self.tabs.currentIndex()]

    def _button(self, key: str) -> QToolButton:
        def ask() -> None:
            self._last[PANELS[key].tab] = key
            self.open(key)

        made = QToolButton()
        made.setText(PANELS[key].title)
        made.setCheckable(True)
        made.setStyleSheet(QUESTION_LOOK)
        explain(made, PANELS[key].title, PANELS[key].help)
        made.clicked.connect(ask)
        self._asking.addButton(made)
        return made

    def _offer_questions(self) -> None:
        tab = PANELS[self.current].tab if self.current else None
        for key, button in self.questions.items():
            suited = key != "groups" or key == self.current or self.session.project.variables.grouped
            button.setVisible(PANELS[key].tab == tab and suited)
        if self.current in self.questions:
            self.questions[self.current].setChecked(True)
        self._questions.setVisible(self.current in self.questions)

    def _first_of(self, tab: str) -> str:
        """The panel that was last chosen there, or else the one that suits the model and what was asked."""
        project, fit = self.session.project, self.session.fit
        series = fit and fit.parts[0].model.design.level
        suited = {
            "invert": project.questions.readings,
            "predict": project.questions.predict,
            "forecast": series,
            "groups": project.variables.grouped,
            "weights": project.settings.equation,
        }
        keys = [key for key in (*filter(suited.get, suited), *PANELS) if PANELS[key].tab == tab]
        return self._last.get(tab, keys[0])

    def _follow_tab(self) -> None:
        if not self.current or PANELS[self.current].tab != self._tab:
            self.open(self._first_of(self._tab))

    def _expect(self) -> None:
        self._expecting = True

    def _follow_fit(self) -> None:
        """The first fit of other data may open a panel."""
        project = self.session.project
        if self.current and not self.session.gesture:
            self._offer_questions()
        if self._expecting and self.session.shown is project:
            self._expecting, source = False, project.source
            if project.display.lessons:
                self.open("learning")
            elif self._welcome and not (self.current or source.drawn or source.truth):
                self.open(self.first)

    def _clicked(self, index: int) -> None:
        if index == self.tabs.currentIndex():
            self.toggle()
