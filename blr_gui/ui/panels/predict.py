"""y at any x: typed, pasted, or a whole table from a file."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.wording import counted
from blr_gui.data.axis import Axis
from blr_gui.figure.ticks import ticks
from blr_gui.io.atomic import replacing
from blr_gui.io.csv_text import write_csv
from blr_gui.io.scoring import Asked
from blr_gui.io.tables.reader import Reading, read
from blr_gui.io.typed import headed_table
from blr_gui.posterior.predictive import unknown
from blr_gui.posterior.words import unknown_in_words
from blr_gui.ui.files import TABLES, choose_target
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import CONTROLS, Panel
from blr_gui.ui.preferences import last_folder
from blr_gui.ui.session import Session
from blr_gui.ui.tasks import Lane
from blr_gui.ui.values import read_error, read_rows, read_value
from blr_gui.ui.widgets import Entry, TextBox, button, column, holding, row, warn

Result = tuple[list[Column], list[str]]  # the table, and remarks on it


class Tab(Panel[Result]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.files = Lane(self, writing=True)
        self._imported: tuple[Path, Reading] | None = None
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
        save = button("Save…", "Write the whole table as CSV.", self._save)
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
            f"From {imported[0].name}" if imported else f"Type or paste {names}: a row on each line"
        )
        limit = read_value(asked.threshold, posterior.y_axis) if asked.threshold else None
        error = read_error(asked.predict_error)

        def work() -> Result:
            frame = imported[1].frame if imported else headed_table(text, posterior.x_axes[0])
            if frame is not None:
                return _table(fit, Asked.of(frame, posterior), limit, error)
            x = read_rows(text, posterior.x_axes)
            return _table(fit, Asked.at(x if len(x) else _across_the_data(fit), posterior), limit, error)

        return work

    def present(self, fit: Fit, result: Result) -> None:
        columns, remarks = result
        self.grid.show_columns(columns)
        doubts = self._imported[1].doubts if self._imported else ()
        self.say(" ".join(filter(None, [*doubts, *remarks])))

    def use_file(self, path: Path) -> None:
        def done(reading: Reading) -> None:
            self.input.clear()
            self._imported = path.resolve(), reading
            self.refresh()

        self.files.submit(lambda: read(path), done, self._warn, "Reading")

    def _forget_file(self) -> None:
        self._imported = None

    def _choose(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "Predict for a table", last_folder(), TABLES)[0]:
            self.use_file(Path(name))

    def _save(self) -> None:
        columns, sources = self.grid.table.columns, self.session.project.source.files
        imported = self._imported[:1] if self._imported else ()

        def work(path: Path) -> None:
            with replacing(path, *sources, *imported) as file:
                write_csv([(each.titled, each.values) for each in columns], file)

        if columns and (path := choose_target(self, "Save predictions", "predictions", ".csv", "CSV")):
            self.files.submit(
                lambda: work(path), lambda _: self.say(f"Saved {path.name}."), self._warn, "Saving"
            )

    def _warn(self, error: InputError) -> None:
        warn(self, error)


def _across_the_data(fit: Fit) -> Array:
    """Something to see before anything is typed: round x over the data, or over the forecast."""
    section, extent = fit.section(), fit.posterior.extent
    domain = fit.posterior.domain(section.column)
    low, high = extent.low[section.column], extent.high[section.column]
    if (horizon := fit.project.display.horizon) is not None:
        low, high = sorted([high, section.axis.transform(np.array([horizon])).item()])
    along = [x for x, _ in ticks(section.axis, (low, high) if high > low else (domain.low, domain.high), 12)]
    return section.user_rows(section.axis.untransform(np.array(along)))


def _table(fit: Fit, asked: Asked, threshold: float | None, sd: float | None) -> Result:
    posterior, level, x = fit.posterior, fit.project.display.level, asked.rows
    error, new = np.full(len(x), sd) if sd else None, unknown(posterior.design, x).any(axis=1)
    predicted, far, name = posterior.predict(x, level, error), posterior.far_from_data(x), level_name(level)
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
        answers.append(Column(f"P(y > {threshold:g})", posterior.exceedance(x, threshold, error), digits=3))
    notes = Axis("", "text", ("", "far from data", "new category or blank"))
    answers.append(Column("Note", far.astype(float) + new, notes))
    score, beyond = asked.score(predicted), int(np.sum(far & ~new))
    remarks = [
        score.in_words(level) if score else "",
        f"{counted(beyond, 'row')} far from the data: the model's assumptions decide there." * bool(beyond),
        unknown_in_words(posterior, x),
    ]
    return (inputs + answers if len(inputs) < 3 else answers + inputs) + others, remarks
