"""What the canvas draws."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QFormLayout, QGridLayout

from blr_gui.core.levels import LEVELS, level_name
from blr_gui.project import Layer
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Counter, Entry, Switch, read_value
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import row
from blr_gui.ui.sidebar.group import MOST_LISTED, Group
from blr_gui.ui.state.session import Session

LAYERS: dict[Layer, tuple[str, str]] = {
    "points": ("Points", "The data."),
    "mean": ("Mean", "The best estimate of the curve."),
    "band": ("Observation band", "The outer band: where a new observation is expected to fall."),
    "curve_band": ("Curve band", "The inner band: where the true curve is expected to lie."),
    "samples": ("Samples", "Curves drawn at random from those that the data allow."),
    "basis": ("Basis", "The functions that the curve is a weighted sum of."),
    "beyond": ("Beyond data", "A shade where the fit goes beyond the data."),
    "answers": ("Answers", "Marks for your predictions and readings, and for a peak."),
    "legend": ("Legend", "The key above the plot."),
}


class DisplayGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Display")
        self.level = Choice(
            "Level",
            "The probability that the bands and every interval hold. 2σ is 95.45%.",
            lambda level: session.edit(self.project.with_display(level=level), "Change level"),
        )
        self.level.setMinimumContentsLength(3)
        self.samples = Counter(
            "Number of samples",
            "How many sample functions to draw.",
            lambda count: session.edit(self.project.with_display(samples=count), "Change samples"),
            0,
            100,
        )
        self.add("Level", row(self.level, "Samples", self.samples))
        self.layers = {key: Switch(*words, partial(self._switch, key)) for key, words in LAYERS.items()}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for index, switch in enumerate(self.layers.values()):
            grid.addWidget(switch, *divmod(index, 2))
        self.form.addRow(grid)

    def refresh(self) -> None:
        display = self.project.display
        self.level.offer((LEVELS | {level_name(display.level): display.level}).items())
        self.level.show_value(display.level)
        self.samples.show_value(display.samples)
        for key, switch in self.layers.items():
            switch.show_value(key not in display.hidden)

    def _switch(self, layer: Layer, shown: bool) -> None:
        self.session.edit(self.project.showing(layer, shown), "Switch layer")


class HeldGroup(Group):
    """With several predictors, the values at which the others are held."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Others held at")
        self.fields: dict[int, Entry | Choice] = {}
        self._built: object = None
        self.unlisted = Label(
            f"The first {MOST_LISTED} are listed. The rest are held at their centre.", True, True
        )
        self.form.addRow(self.unlisted)
        self.form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)

    def refresh(self) -> None:
        project, fit = self.project, self.session.fit
        self.setVisible(len(project.variables.x) > 1)
        self.reveal(self.unlisted, len(project.variables.x) > MOST_LISTED)
        if self._built != (project.x_axes, project.display.predictor):
            self._built = project.x_axes, project.display.predictor
            self._build()
        if fit and fit.project is project and self.fields:
            values = fit.section().user_rows(np.ones(1))[0]
            for index, field in self.fields.items():
                field.show_value(fit.posterior.x_axes[index].format(values[index], 5))

    def _build(self) -> None:
        for field in self.fields.values():
            label = self.form.labelForField(field)
            self.form.takeRow(field)
            for widget in (label, field):  # later, since one of them may be what asked for this
                widget.hide()
                widget.deleteLater()
        self.fields = {}
        for index, axis in enumerate(self.project.x_axes[:MOST_LISTED]):
            if index != self.project.display.predictor:
                help = f"The value of {axis.name} for the curve on the canvas."
                levels = [(level, level) for level in axis.levels]
                self.fields[index] = (
                    Choice(axis.name, help, partial(self._hold, index), levels)
                    if levels
                    else Entry(
                        axis.name,
                        f"{help} Blank is its mean, or the commoner of two values.",
                        partial(self._hold, index),
                    )
                )
                self.add(axis.name, self.fields[index])

    def _hold(self, index: int, text: str) -> None:
        held = {predictor: value for predictor, value in self.project.display.held if predictor != index}
        if text:
            held[index] = read_value(text, self.project.x_axes[index])
        self.session.edit(self.project.with_display(held=tuple(held.items())), "Hold predictor")
        self.refresh()
