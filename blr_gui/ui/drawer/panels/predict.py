"""y at any x: typed, pasted, or a whole table from a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from blr_gui.analysis.fit import Fit
from blr_gui.core.wording import listed
from blr_gui.io.answers.columns import Answer
from blr_gui.io.answers.predictions import Imported, across_the_data, asked_of, predictions
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.fields import Entry, TextBox
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.controls.messages import warn
from blr_gui.ui.drawer.panel import CONTROLS, Panel
from blr_gui.ui.files.choosing import TABLES
from blr_gui.ui.state.preferences import last_folder
from blr_gui.ui.state.session import Session


class Tab(Panel[Answer]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.input = self.question("predict", TextBox, "x values", "Type or paste x, a row on each line.")
        self.threshold = self.question(
            "threshold", Entry, "Threshold", "Also give the chance of a new y above this.", "optional"
        )
        self.error = self.question(
            "predict_error",
            Entry,
            "Error of a new point",
            "The standard deviation of the new observations. Blank is that of a typical point of the data.",
            "typical",
        )
        self.grid = Grid(
            "Predictions", "The mean, the interval for a new observation, and that for the curve."
        )
        self.load = button(
            "Import a table…", "Take x from a file, whose columns are matched by name.", self._choose
        )
        self.forget = button("Clear", "Stop predicting for the imported table.", self._forget_file)
        self.forget.hide()
        controls = column(
            self.input,
            row(self.load, self.forget, stretches=(1, 0)),
            row("Threshold", self.threshold, "Error", self.error),
        )
        self.offer_table(self.grid, "predictions")
        self.arrange(row(holding(controls, CONTROLS + 40), self.grid), self.grid)
        session.edited.connect(self._follow_typing)

    def job(self, fit: Fit) -> Callable[[], Answer]:
        imported, names = self.session.imported, listed([axis.name for axis in fit.posterior.x_axes])
        self.forget.setVisible(bool(imported))
        hint = f"Type or paste {names}: a row on each line"
        if groups := (fit.whole or fit).names:
            hint += f"\nFor one group, begin the line with its name, as in “{groups[-1]}:”"
        self.input.setPlaceholderText(f"From {imported.path.name}" if imported else hint)

        def work() -> Answer:
            asked = asked_of(fit, imported)
            answer = predictions(fit, asked if len(asked.rows) else across_the_data(fit))
            return answer._replace(remarks=[*(imported.reading.doubts if imported else ()), *answer.remarks])

        return work

    def present(self, fit: Fit, answer: Answer) -> None:
        self.grid.show_answers(answer.columns)
        self.say(*answer.remarks)

    def use_file(self, path: Path) -> None:
        def done(imported: Imported) -> None:
            self.input.clear()
            self.session.imported = imported
            self.refresh()

        predictors = len(self.session.project.variables.x)
        self.files.submit(lambda: Imported.of(path, predictors), done, partial(warn, self), "Reading")

    def _follow_typing(self) -> None:
        if self.session.project.questions.predict:
            self.session.imported = None

    def _forget_file(self) -> None:
        self.session.imported = None
        self.refresh()

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Predict for a table", last_folder(), TABLES)[0]:
            self.use_file(Path(name))
