"""The gallery of equations, and a formula of the user's own."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from blr_gui.core.errors import InputError
from blr_gui.core.wording import listed
from blr_gui.figure.marks import Lines
from blr_gui.figure.theme import Theme, tint
from blr_gui.figure.viewport import Viewport, padded
from blr_gui.formula.parsing import FormulaError
from blr_gui.model.equation import Equation
from blr_gui.model.form import form_of
from blr_gui.model.gallery import GALLERY, MOST_PEAKS, PEAK, entry_of, split_name
from blr_gui.ui.controls.dialog import Dialog
from blr_gui.ui.controls.fields import Counter
from blr_gui.ui.controls.formulas import Feedback, FormulaBox
from blr_gui.ui.controls.labels import explain
from blr_gui.ui.controls.layout import holding, row
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

PICTURE = QSize(104, 54)
ACROSS = 4
OWN = "Your own formula"
OWN_HELP = (
    "Write the predictor as x. Any other name is a parameter. There are + - * / ^, pi, exp, ln, log10, sqrt, "
    "abs, min, max, and sin, tanh and their kin. No starting values are needed."
)


class EquationDialog(Dialog):
    """It stays open until an equation has been fitted, so one that can't be leaves the picture as it was."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Choose an equation", "Fit")
        self.session, self.fitting = session, Lane(self)
        self.gallery = self._gallery()
        self.about, self.verdict = Feedback(), Feedback()
        self.formula = FormulaBox("Formula", OWN_HELP, self._typed)
        self.formula.setPlaceholderText("a * exp(-k * x) + c")
        self.formula.setFixedHeight(3 * self.fontMetrics().height() + 10)
        self.peaks = Counter("Peaks", "How many peaks there are.", lambda _: self._picked(), 1, MOST_PEAKS)
        self._peaks = holding(row("Peaks", self.peaks))
        about = row(self.about, self._peaks, stretches=(1, 0))
        self.arrange(self.gallery, about, row("y =", self.formula), self.verdict, stretches=(1,))
        self.gallery.currentRowChanged.connect(self._picked)
        self.gallery.itemClicked.connect(lambda _: self._name or self.formula.setFocus())
        self.gallery.itemDoubleClicked.connect(lambda _: self.ok.click())
        self._start_from(equation.formula if (equation := session.project.settings.equation) else "")

    @property
    def _name(self) -> str:
        """That of the picture which is selected, with any count. It is blank for the user's own."""
        name = [*GALLERY, ""][self.gallery.currentRow()]
        several = name and GALLERY[name].ascending == PEAK and self.peaks.value() > 1
        return f"{name}:{self.peaks.value()}" if several else name

    def accept(self) -> None:
        project, previous = self.session.project, self.session.fit

        def work() -> None:
            from blr_gui.analysis.fit import analyse  # on the worker, since it brings scipy

            analyse(chosen, previous)

        def done(_: None) -> None:
            self.session.edit(chosen, "Choose equation")
            self.done(self.DialogCode.Accepted)

        chosen = project.with_equation(self._equation())
        self.verdict.say("Fitting…")
        self.fitting.submit(work, done, lambda error: self.verdict.say(str(error), fault=True), "Fitting")

    def _equation(self) -> Equation:
        text, before = self._name or self.formula.toPlainText(), self.session.project.settings.equation
        return before.rewritten(text) if before else Equation(text)

    def _gallery(self) -> QListWidget:
        gallery = QListWidget()
        gallery.setViewMode(QListWidget.ViewMode.IconMode)
        gallery.setMovement(QListWidget.Movement.Static)
        explain(gallery, "Gallery", "Click an equation, or type your own below.")
        titles, metrics = (
            {name: entry.title for name, entry in GALLERY.items()} | {"": OWN},
            self.fontMetrics(),
        )
        width = max(map(metrics.horizontalAdvance, titles.values())) + 28
        tile = QSize(width, PICTURE.height() + metrics.height() + 20)
        gallery.setFrameShape(QListWidget.Shape.NoFrame)
        gallery.viewport().setAutoFillBackground(False)
        gallery.setIconSize(PICTURE)
        gallery.setGridSize(tile)
        gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        gallery.setMinimumSize(ACROSS * width + 20, -(-len(titles) // ACROSS) * tile.height() + 4)
        for name, title in titles.items():
            item = QListWidgetItem(
                _picture(name, self.session.theme, self.devicePixelRatioF()), title, gallery
            )
            item.setSizeHint(tile - QSize(6, 6))
        return gallery

    def _start_from(self, formula: str) -> None:
        name, count = split_name(formula)
        self.peaks.show_value(count)
        self.formula.show_value(formula)
        self.gallery.setCurrentRow([*GALLERY, name].index(name))
        (self.gallery if self._name else self.formula).setFocus()

    def _picked(self) -> None:
        name = self._name
        self._peaks.setVisible("peak" in name)
        self.about.setText(entry_of(name).help if name else OWN_HELP)
        if name:
            self.formula.show_value(entry_of(name).formula)
        self._check()

    def _typed(self, _: str) -> None:
        self.gallery.setCurrentRow(len(GALLERY))
        self._check()

    def _check(self) -> None:
        self.fitting.cancel()
        self.formula.setExtraSelections([])
        try:
            form = self._equation().form
        except InputError as error:
            self.verdict.say(str(error) * bool(self.formula.toPlainText().strip()), fault=True)
            self.ok.setEnabled(False)
            if isinstance(error, FormulaError):
                self.formula.point_at(error.start, error.stop, self.session.theme.alert)
        else:
            derived = f". It also gives {listed(list(form.entry.derived))}" * bool(form.entry.derived)
            self.verdict.say(f"Parameters: {listed(form.names, most=12)}{derived}.")
            self.ok.setEnabled(True)


def _picture(name: str, theme: Theme, ratio: float) -> QIcon:
    picture, icon = QPixmap(PICTURE * ratio), QIcon()
    picture.setDevicePixelRatio(ratio)
    picture.fill(QColor(theme.paper))
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.curve))
        if name:
            x = np.linspace(0, 1, 101)
            [y] = Equation(name).curves(x, np.array([form_of(name).entry.example], float))
            view = Viewport(padded(x, margin=0.08), padded(y, margin=0.16), PICTURE.width(), PICTURE.height())
            Lines(x, y, 2, colour=tint(theme.curve)).paint(painter, view)
        else:
            painter.drawText(0, 0, PICTURE.width(), PICTURE.height(), Qt.AlignmentFlag.AlignCenter, "y = …")
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        icon.addPixmap(picture, mode)
    return icon
