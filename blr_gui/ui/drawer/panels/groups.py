"""One question put to every group, and the difference of two."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.threads import one_blas_thread
from blr_gui.figure.sketches import of_difference
from blr_gui.io.answers.columns import Answer, Column
from blr_gui.io.answers.group_table import GroupTable, Measure
from blr_gui.io.answers.groups import of_groups
from blr_gui.model.form import Form
from blr_gui.posterior.groups import Difference
from blr_gui.posterior.parameters import quantity_names
from blr_gui.project import Range
from blr_gui.project.picture import Ends
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Entry, read_value
from blr_gui.ui.controls.grid import Grid
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import column, row
from blr_gui.ui.controls.ranges import RangeEntry
from blr_gui.ui.drawer.chart import Chart
from blr_gui.ui.drawer.panel import Panel
from blr_gui.ui.state import edits
from blr_gui.ui.state.session import Session

Question = Callable[[GroupTable], Measure] | None  # or else every parameter of the equation


class Answers(NamedTuple):
    table: GroupTable
    answer: Answer
    difference: Difference | None
    contrasts: list[Measure]


class Tab(Panel[Answers]):
    of_all = ""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table: GroupTable | None = None
        self.at = self.question("group_at", Entry, "At x", "The x at which every group is asked.", "middle")
        self.reading = self.question("group_y", Entry, "At y", "The y whose x is wanted.", "y")
        self.limits = RangeEntry("Area", "A limit of the area.", self._limit, self._usual_limits)
        self.horizon = Entry("Forecast for", "The x or date to forecast.", self._forecast, "x or date")
        self._inputs: dict[Question, tuple[str, list[QWidget]]] = {
            GroupTable.value: ("y at", [self.at]),
            GroupTable.slope: ("Slope at", [self.at]),
            GroupTable.peak: ("Peak", []),
            GroupTable.area: ("Area", [self.limits]),
            GroupTable.x_from_y: ("x from y", [self.reading]),
            GroupTable.forecast: ("Forecast for", [self.horizon]),
        }
        self._form: Form | None = None
        self.asked = Choice("Question", "What to ask of every group.", lambda _: self.refresh())
        self._offer_questions(None)
        self.grid = Grid(
            "Groups", "Each group's answer, with its interval. Click a row to show that group alone."
        )
        self.grid.on_row_clicked(self._single_out)
        self.pair = [
            Choice(f"{nth} group", "A group to compare.", self._compare) for nth in ("First", "Second")
        ]
        self.chart = Chart(session, "Difference", "One group's curve less another's, with its band.")
        self.verdict = Label(wrap=True)
        self._entries = self.at, self.reading, self.limits, self.horizon
        controls = row(self.asked, *self._entries)
        self.offer_table(self.grid, "groups")
        self.contrasts = Grid("Contrasts", "Each parameter's difference and ratio, with their intervals.")
        pair = row("Difference", self.pair[0], "less", self.pair[1])
        right = column(pair, self.chart, self.contrasts, self.verdict)
        results = self.grid, self.chart, self.contrasts, self.verdict
        self.arrange(row(column(controls, self.grid), right, stretches=(1, 1)), *results)

    def job(self, fit: Fit) -> Callable[[], Answers]:
        if (form := equation.form if (equation := fit.model.design.equation) else None) is not self._form:
            self._offer_questions(form)
        table, question, display = GroupTable.of(fit), self.asked.value, fit.project.display
        for entry in self._entries:
            entry.setVisible(question is not None and entry in self._inputs[question][1])
        self.limits.show_value(display.limits, table.section.axis)
        self.horizon.show_value(
            "" if display.horizon is None else table.section.axis.format(display.horizon, 10)
        )
        self.chart.setVisible(bool(question))
        self.contrasts.setVisible(not question)
        for choice in self.pair:
            choice.offer(zip(fit.names, fit.data.labels, strict=True))

        @one_blas_thread
        def work() -> Answers:
            difference = table.difference() if len(table.groups) > 1 else None
            contrasts = list(table.contrasts()) if difference and not question else []
            try:
                answer = of_groups(table, [question(table)] if question else table.parameters())
            except InputError as error:
                answer = of_groups(table, [])._replace(remarks=[str(error)])
            return Answers(table, answer, difference, contrasts)

        return work

    def present(self, fit: Fit, result: Answers) -> None:
        self._table, answer, difference, contrasts = result
        self.say(*answer.remarks)
        self.grid.show_columns(answer.columns)
        worded = list(map(_in_one_column, contrasts))
        self.contrasts.show_columns(
            [Column.of_text("Parameter", quantity_names(fit.posterior)), *worded] if worded else []
        )
        self.verdict.setText(difference.in_words() if difference else "A difference needs two groups.")
        if difference:
            self.chart.draw(partial(of_difference, difference))
            for choice, code in zip(self.pair, difference.codes, strict=True):
                choice.show_value(fit.data.labels[code])
        else:
            self.chart.clear()

    def _offer_questions(self, form: Form | None) -> None:
        """An equation's parameters come first."""
        self._form, options = form, [(title, question) for question, (title, _) in self._inputs.items()]
        self.asked.offer([("Parameters", None), *options] if form else options)

    def _single_out(self, row: int) -> None:
        label = self.grid.table.columns[0].text(row)
        edits.single_out(self.session, None if label == self.session.project.display.group else label)

    def _compare(self, _: str) -> None:
        pair = tuple(choice.value for choice in self.pair)
        self.session.edit(self.session.project.with_display(pair=pair), "Compare groups")

    def _usual_limits(self) -> Range:
        return self._table.common if self._table else (0.0, 1.0)

    def _limit(self, ends: Ends) -> None:
        self.session.edit(self.session.project.with_display(limits=self.limits.filled(ends)), "Change area")

    def _forecast(self, text: str) -> None:
        project = self.session.project
        edits.forecast(self.session, read_value(text, project.x_axes[project.time]) if text else None)


def _in_one_column(contrast: Measure) -> Column:
    """Each with its interval in brackets."""
    in_full = ["{!r} ({!r} to {!r})".format(*each) for each in contrast.values.T.tolist()]
    return Column.of_text(contrast.title, in_full)._replace(shown=contrast.in_words().__getitem__)
