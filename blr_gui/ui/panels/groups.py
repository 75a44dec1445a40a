"""One question put to every group, and the difference of two."""

from collections.abc import Callable
from typing import NamedTuple

from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.threads import one_blas_thread
from blr_gui.figure.sketches import of_difference
from blr_gui.io.frames import Column as Values
from blr_gui.io.group_table import GroupTable, Measure
from blr_gui.model.form import Form
from blr_gui.posterior.groups import Difference
from blr_gui.posterior.parameters import quantity_names
from blr_gui.ui import edits
from blr_gui.ui.grid import Column, Grid
from blr_gui.ui.panel import Chart, Panel
from blr_gui.ui.session import Session
from blr_gui.ui.values import read_range, read_value
from blr_gui.ui.widgets import Choice, Entry, Label, column, row

Question = Callable[[GroupTable], Measure] | None  # or else every parameter of the equation


class Answers(NamedTuple):
    table: GroupTable
    about: list[Values]
    measures: list[Measure] | InputError
    difference: Difference | None
    contrasts: list[Measure]


class Tab(Panel[Answers]):
    of_all = ""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table: GroupTable | None = None
        self.at = self.question("group_at", Entry, "At x", "The x at which every group is asked.", "middle")
        self.reading = self.question("group_y", Entry, "At y", "The y whose x is wanted.", "y")
        self.limits = [
            Entry(f"Area {end}", "A limit of the area.", self._limit, end) for end in ("from", "to")
        ]
        self.horizon = Entry("Forecast for", "The x or date to forecast.", self._forecast, "x or date")
        self._inputs: dict[Question, tuple[str, list[Entry]]] = {
            GroupTable.value: ("y at", [self.at]),
            GroupTable.slope: ("Slope at", [self.at]),
            GroupTable.peak: ("Peak", []),
            GroupTable.area: ("Area", self.limits),
            GroupTable.x_from_y: ("x from y", [self.reading]),
            GroupTable.forecast: ("Forecast for", [self.horizon]),
        }
        self._form: Form | None = None
        self.asked = Choice("Question", "What to ask of every group.", lambda _: self.refresh())
        self._offer_questions(None)
        self.grid = Grid(
            "Groups", "Each group's answer, with its interval. Click a row to show that group alone."
        )
        self.grid.horizontalHeader().setMaximumSectionSize(210)
        self.grid.on_row_clicked(self._single_out)
        self.pair = [
            Choice(f"{nth} group", "A group to compare.", self._compare) for nth in ("First", "Second")
        ]
        self.chart = Chart(session, "Difference", "One group's curve less another's, with its band.")
        self.verdict = Label(wrap=True)
        entries = self.at, self.reading, *self.limits, self.horizon
        controls = row(self.asked, *entries, self.grid.copy_button(), self.save_button(self.grid, "groups"))
        self.contrasts = Grid("Contrasts", "Each parameter's difference and ratio, with their intervals.")
        pair = row("Difference", self.pair[0], "less", self.pair[1])
        right = column(pair, self.chart, self.contrasts, self.verdict)
        results = self.grid, self.chart, self.contrasts, self.verdict
        self.arrange(row(column(controls, self.grid), right, stretches=(1, 1)), *results)

    def job(self, fit: Fit) -> Callable[[], Answers]:
        if (form := equation.form if (equation := fit.model.design.equation) else None) is not self._form:
            self._offer_questions(form)
        table, question, display = GroupTable.of(fit), self.asked.value, fit.project.display
        for entry in (self.at, self.reading, *self.limits, self.horizon):
            entry.setVisible(question is not None and entry in self._inputs[question][1])
        for entry, value in zip(
            (*self.limits, self.horizon), (*(display.limits or (None, None)), display.horizon), strict=True
        ):
            entry.show_value("" if value is None else table.section.axis.format(value, 10))
        self.chart.setVisible(bool(question))
        self.contrasts.setVisible(not question)
        for choice in self.pair:
            choice.offer(zip(fit.names, fit.data.labels, strict=True))

        @one_blas_thread
        def work() -> Answers:
            about, difference = table.about(), table.difference() if len(table.groups) > 1 else None
            contrasts = list(table.contrasts()) if difference and not question else []
            try:
                return Answers(
                    table, about, [question(table)] if question else table.parameters(), difference, contrasts
                )
            except InputError as error:
                return Answers(table, about, error, difference, contrasts)

        return work

    def present(self, fit: Fit, result: Answers) -> None:
        self._table, ((names, codes), (_, counts), *spans), measures, difference, contrasts = result
        columns = [Column(names.name, codes, names)]
        if isinstance(measures, InputError):
            self.say(str(measures))
        for measure in [] if isinstance(measures, InputError) else measures:
            titles = measure.title, f"From ({level_name(fit.project.display.level)})", "To"
            if measure.name == measure.title:  # a parameter, among others
                titles = measure.title, f"{measure.title} from", f"{measure.title} to"
            columns += [Column(*each, measure.axis, 5) for each in zip(titles, measure.values, strict=True)]
        worded = [Column.of_text(each.title, each.in_words(), right=True) for each in contrasts]
        self.contrasts.show_columns(
            [Column.of_text("Parameter", quantity_names(fit.posterior)), *worded] if worded else []
        )
        ends = zip(("First x", "Last x"), spans, strict=True)
        self.grid.show_columns(
            [
                *columns,
                Column("Points", counts, digits=10),
                *(Column(title, x, axis) for title, (axis, x) in ends),
            ]
        )
        self.verdict.setText(difference.in_words() if difference else "A difference needs two groups.")
        if difference:
            self.chart.show_sketch(of_difference(difference, self.session.theme))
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

    def _limit(self, _: str) -> None:
        if table := self._table:
            low, high = (entry.text().strip() for entry in self.limits)
            limits = read_range(low, high, table.section.axis, table.common)
            self.session.edit(self.session.project.with_display(limits=limits), "Change area")

    def _forecast(self, text: str) -> None:
        project = self.session.project
        edits.forecast(self.session, read_value(text, project.x_axes[project.time]) if text else None)
