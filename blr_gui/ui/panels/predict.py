"""y at any x: typed, pasted, or a whole table from a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QFileDialog

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.core.wording import counted
from blr_gui.data.axis import Axis
from blr_gui.figure.ticks import ticks
from blr_gui.io.labels import codes_in
from blr_gui.io.scoring import Asked, for_scoring, identifiers
from blr_gui.io.tables.options import AUTOMATIC
from blr_gui.io.tables.reader import Reading, read
from blr_gui.io.typed import headed_table
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns, unknown
from blr_gui.ui.files import TABLES
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import CONTROLS, Panel
from blr_gui.ui.preferences import last_folder
from blr_gui.ui.session import Session
from blr_gui.ui.values import read_error, read_rows, read_value
from blr_gui.ui.widgets import Entry, TextBox, button, column, holding, row, warn

Result = tuple[list[Column], list[str]]  # the table, and remarks on it


class Imported(NamedTuple):
    path: Path
    reading: Reading
    identifiers: dict[int, tuple[Axis, Array]]

    @classmethod
    def of(cls, path: Path, predictors: int) -> "Imported":
        reading = read(path, options := for_scoring(AUTOMATIC, predictors))
        return cls(path.resolve(), reading, identifiers(path, options, reading))


class Tab(Panel[Result]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._imported: Imported | None = None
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
        load = button("Import…", "Take x from a file, whose columns are matched by name.", self._choose)
        save = self.save_button(
            self.grid, "predictions", lambda: self._imported[:1] if self._imported else ()
        )
        controls = column(
            self.input,
            row("Threshold", self.threshold, "Error", self.error),
            row(load, self.grid.copy_button(), save),
        )
        self.arrange(row(holding(controls, CONTROLS + 50), self.grid), self.grid)
        for signal in (session.opened, self.input.textChanged):
            signal.connect(self._forget_file)

    def job(self, fit: Fit) -> Callable[[], Result]:
        posterior, asked = fit.posterior, fit.project.questions
        text, imported = asked.predict, None if asked.predict else self._imported
        names = ", ".join(axis.name for axis in posterior.x_axes)
        self.input.setPlaceholderText(
            f"From {imported.path.name}" if imported else f"Type or paste {names}: a row on each line"
        )
        limit = read_value(asked.threshold, posterior.y_axis) if asked.threshold else None
        error = read_error(asked.predict_error)

        def work() -> Result:
            frame = imported.reading.frame if imported else headed_table(text, posterior.x_axes[0])
            if frame is not None:
                whole = (fit.whole or fit).posterior
                fitted = posterior if codes_in(frame, whole) is None else whole
                asked = Asked.of(frame, fitted, imported.identifiers if imported else {})
            else:
                x = read_rows(text, posterior.x_axes)
                asked = Asked.at(x if len(x) else _across_the_data(fit), posterior)
            return _table(asked, fit.project.display.level, limit, error)

        return work

    def present(self, fit: Fit, result: Result) -> None:
        columns, remarks = result
        self.grid.show_columns(columns)
        doubts = self._imported.reading.doubts if self._imported else ()
        self.say(" ".join(filter(None, [*doubts, *remarks])) or self.message.text())

    def use_file(self, path: Path) -> None:
        def done(imported: Imported) -> None:
            self.input.clear()
            self._imported = imported
            self.refresh()

        predictors = len(self.session.project.variables.x)
        self.files.submit(lambda: Imported.of(path, predictors), done, partial(warn, self), "Reading")

    def _forget_file(self) -> None:
        self._imported = None

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Predict for a table", last_folder(), TABLES)[0]:
            self.use_file(Path(name))


def _across_the_data(fit: Fit) -> Array:
    """Something to see before anything is typed: round x over the data, or over the forecast."""
    section, extent = fit.section(), fit.posterior.extent
    domain = fit.posterior.domain(section.column)
    low, high = extent.low[section.column], extent.high[section.column]
    if (horizon := fit.project.display.horizon) is not None:
        low, high = sorted([high, section.axis.transform(np.array([horizon])).item()])
    along = [x for x, _ in ticks(section.axis, (low, high) if high > low else (domain.low, domain.high), 12)]
    return section.user_rows(section.axis.untransform(np.array(along)))


def _table(asked: Asked, level: float, threshold: float | None, sd: float | None) -> Result:
    posterior, new = asked.posterior, unknown(asked.posterior.design, asked.rows).any(axis=1)
    predicted, far, name = asked.predict(level, sd), asked.far, level_name(level)
    new |= asked.codes is not None and np.isnan(asked.codes)

    def chance(own: Posterior, x: Array) -> Columns:
        assert threshold is not None
        return {"above": own.exceedance(x, threshold, np.full(len(x), sd) if sd else None)}

    titles = {
        "mean": posterior.centre_name.capitalize(),
        "lower": f"New y from ({name})",
        "upper": "New y to",
        "curve_lower": "Curve from",
        "curve_upper": "Curve to",
    }
    inputs, others = (
        [Column(axis.name, v, axis, 10) for axis, v in each] for each in (asked.inputs, asked.others)
    )
    answers = [Column(title, predicted[key]) for key, title in titles.items()]
    if threshold is not None:
        answers.append(Column(f"P(y > {threshold:g})", asked.answer(chance)["above"], digits=3))
    notes = Axis("", "text", ("", "far from data", "new category or blank"))
    answers.append(Column("Note", np.where(new, 2.0, far), notes))
    score, beyond = asked.score(predicted), int(np.sum(far & ~new))
    remarks = [
        score.in_words(level) if score else "",
        f"{counted(beyond, 'row')} far from the data: the model's assumptions decide there." * bool(beyond),
        *asked.doubts,
    ]
    return (inputs + answers if len(inputs) < 3 else answers + inputs) + others, remarks
