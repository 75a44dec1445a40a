"""Which columns are fitted."""

import numpy as np

from blr_gui.data.table import Table
from blr_gui.project import Project
from blr_gui.project.shaping import row_numbers_in, with_filters, with_row_numbers
from blr_gui.ui.controls.buttons import Removables, TickMenu, button
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Switch
from blr_gui.ui.controls.layout import row
from blr_gui.ui.shaping.opening import ask_column, ask_filter
from blr_gui.ui.sidebar.group import MOST_LISTED, Group
from blr_gui.ui.state.session import Session

BESIDE = -1  # in place of a column, where y is several
ROWS, COMPUTED = -2, -3  # and where there is none yet
LONGEST = 70  # characters of a filter that are shown


class DataGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Data")
        self.x_column = Choice("x column", "The column along the horizontal axis.", self._choose_x)
        self.y_column = Choice("y column", "The column to predict.", self._choose_y)
        self.errors = Choice(
            "Error column", "A column with each point's known standard deviation.", self._choose_errors
        )
        self.group = Choice("Group column", "Fit a curve for each value of this column.", self._choose_group)
        self.more_y = TickMenu(
            "More columns of y",
            "Fit a curve for each of several columns.",
            lambda: self.project.variables.ys,
            self._respond,
        )
        self.more_y.choices.aboutToShow.connect(self._list_responses)
        self.more = TickMenu(
            "More predictors", "Predict y from several columns.", lambda: self.project.variables.x, self._use
        )
        self.menu = self.more.choices
        self.menu.aboutToShow.connect(self._list_predictors)
        self.relative = Switch(
            "Relative weights",
            "Trust only how the errors compare, and learn their overall size from the scatter.",
            self._weigh,
        )
        self.log_x = Switch("Log x", "Fit against the logarithm of the x that is shown.", self._log)
        self.log_y = Switch(
            "Log y",
            "Fit the logarithm of y. The centre line is then the median.",
            self._log,
        )
        self.named = Switch(
            "x is categories", "Take the numbers of the x that is shown as mere names.", self._name
        )
        self.filter = button(
            "Filter…",
            "Keep only the rows with some values, or in a range.",
            lambda: ask_filter(session, self),
        )
        self.filters = Removables(
            "filter", self._unfilter, lambda place: ask_filter(session, self, edited=place)
        )
        self.x_title = self.add("x", row(self.x_column, self.more))
        self.y_title = self.add("y", row(self.y_column, self.more_y))
        self.add("Group", self.group)
        self.add("Errors", self.errors)
        self.add("Rows", self.filter)
        self.add("", self.filters)
        self.add("", self.relative)
        self.add("", self.named)
        self.add("", row(self.log_x, self.log_y, None))

    def refresh(self) -> None:
        project, variables = self.project, self.project.variables
        columns = list(enumerate(project.table.columns))
        several, predictors = len(variables.x) > 1, set(variables.x)
        table, read = project.table, not project.source.drawn
        computed = [("Compute a column…", COMPUTED)] * read
        numbered = [("Row number", ROWS)] * (
            read and not project.source.numbered and row_numbers_in(table) is None
        )
        xs = [(c.name, i) for i, c in columns if i in predictors or not several]
        self.x_column.offer(xs if several else xs + numbered + computed)
        ys = [
            (c.name, i)
            for i, c in columns
            if c.kind == "number" or len(table.as_shown(i).levels) == 2 or i == variables.y
        ]
        self.y_column.offer([(project.y_axis.name, BESIDE)] * bool(variables.beside) + ys + computed)
        spare = [(c, i) for i, c in columns if i not in predictors and i not in variables.ys]
        others = [(c.name, i) for c, i in spare if c.kind == "number" and i != variables.group]
        beside = [("The columns of y", BESIDE)] * bool(variables.beside)
        self.group.offer(
            [("None", None), *beside, *((c.name, i) for c, i in spare if i != variables.y_error)]
        )
        self.group.show_value(BESIDE if beside else variables.group)
        self.reveal(self.group, len(columns) > 2)
        self.y_title.setText(f"y ({len(variables.ys)})" if beside else "y")
        self.errors.offer([("None", None), *others])
        self.x_column.show_value(variables.x[project.display.predictor])
        self.x_title.setText(f"x ({len(variables.x)})" if several else "x")
        self.y_column.show_value(BESIDE if beside else variables.y)
        self.errors.show_value(variables.y_error)
        for more in (self.more, self.more_y):
            more.setEnabled(len(columns) > 2)
        filters = [each if len(each) <= LONGEST else f"{each[:LONGEST]}…" for each in table.shaping.filters]
        self.filter.setText(f"{table.count_shown:,} of {len(table):,}…" if filters else "Filter…")
        self.filters.show_value(filters)
        self.reveal(self.filter, read or bool(filters))
        self.reveal(self.filters, bool(filters))
        self.reveal(self.errors, bool(others))
        self.reveal(self.relative, variables.y_error is not None)
        self.relative.show_value(project.settings.relative_errors)
        shown = variables.x[project.display.predictor]
        named, numbers = shown in variables.categories, project.table.columns[shown].kind == "number"
        self.named.show_value(named)
        self.reveal(self.named, named or (numbers and not project.source.drawn))
        self.log_x.show_value(variables.logged(shown) and (not several or (numbers and not named)))
        self.log_x.setEnabled((numbers and not named) or self.log_x.isChecked())
        self.log_y.show_value(variables.log_y)

    def _choose_x(self, chosen: int) -> None:
        """Among several predictors, this picks the one that is shown."""
        project, variables = self.project, self.project.variables
        if len(variables.x) > 1:
            shown = project.with_display(predictor=variables.x.index(chosen), limits=None, horizon=None)
            self.session.edit(shown, "Show predictor")
        elif chosen == COMPUTED:
            self.refresh()
            ask_column(self.session, self, then=lambda new: _with_x(new, len(new.table.columns) - 1))
        else:
            project, chosen = with_row_numbers(project) if chosen == ROWS else (project, chosen)
            self.session.edit(_with_x(project, chosen), "Choose x")

    def _choose_y(self, chosen: int) -> None:
        if chosen == COMPUTED:
            self.refresh()
            ask_column(self.session, self, then=lambda new: _with_y(new, len(new.table.columns) - 1))
        elif chosen != BESIDE:
            self.session.edit(_with_y(self.project, chosen), "Choose y")

    def _unfilter(self, place: int) -> None:
        others = [each for k, each in enumerate(self.project.table.shaping.filters) if k != place]
        self.session.edit(with_filters(self.project, others), "Remove filter")

    def _choose_errors(self, chosen: int | None) -> None:
        self.session.edit(self.project.with_errors(chosen), "Choose errors")

    def _weigh(self, relative: bool) -> None:
        project = self.project.with_errors(self.project.variables.y_error)
        self.session.edit(project.with_settings(relative_errors=relative), "Relative weights")

    def _log(self, _: bool) -> None:
        project, on = self.project, self.log_x.isChecked()
        axes = enumerate(zip(project.variables.x, project.x_axes, strict=True))
        logged = tuple(
            c for place, (c, axis) in axes if (on if place == project.display.predictor else axis.log)
        )
        several = len(project.variables.x) > 1
        self.session.edit(project.with_logs(logged if several else on, self.log_y.isChecked()), "Log scale")

    def _name(self, _: bool) -> None:
        project, variables = self.project, self.project.variables
        changed = {*variables.categories} ^ {variables.x[project.display.predictor]}
        self.session.edit(project.with_categories(changed), "Take as categories")

    def _choose_group(self, chosen: int | None) -> None:
        if chosen != BESIDE:
            self.session.edit(self.project.with_groups(chosen), "Choose groups")

    def _candidates(self) -> list[int]:
        """For predictors."""
        variables = self.project.variables
        taken = *variables.ys, variables.y_error
        return [column for column in range(len(self.project.table.columns)) if column not in taken]

    def _list_predictors(self) -> None:
        self.menu.clear()
        self.menu.addAction("All other columns", self._use_all)
        self.menu.addAction("Only the one shown", lambda: self._use((self.x_column.value,)))
        self.menu.addSeparator()
        for column in self._candidates()[:MOST_LISTED]:
            self.more.add_box(self.project.table.columns[column].name, column)

    def _list_responses(self) -> None:
        variables, columns, menu = self.project.variables, self.project.table.columns, self.more_y.choices
        taken = *variables.x, variables.y_error
        numbers = tuple(c for c, axis in enumerate(columns) if axis.kind == "number" and c not in taken)
        menu.clear()
        menu.addAction("All other columns of numbers", lambda: self._respond(numbers or variables.ys))
        menu.addSeparator()
        for column in numbers[:MOST_LISTED]:
            self.more_y.add_box(columns[column].name, column)

    def _respond(self, ys: tuple[int, ...]) -> None:
        project = self.project.with_columns(self.project.variables.x, ys[0])
        self.session.edit(
            project.with_groups(None if ys[1:] else project.variables.group, ys[1:]), "Choose y"
        )

    def _use_all(self) -> None:
        """Names and notes, whose text hardly repeats, predict nothing. Nor do the numbers of the rows."""
        table, x = self.project.table, self.project.variables.x
        spare = (column for column in self._candidates() if column != self.project.variables.group)
        useful = [c for c in spare if len(table.columns[c].levels) <= min(len(table) // 2, 50)]
        useful = [c for c in useful if not _counts_rows(table, c)]
        self._use(tuple(dict.fromkeys([*x, *useful])))

    def _use(self, x: tuple[int, ...]) -> None:
        self.session.edit(self.project.with_columns(x, self.project.variables.y), "Choose predictors")


def _counts_rows(table: Table, column: int) -> bool:
    first = table.blocks[0].values[column] if table.blocks else np.empty(0)
    return (
        len(first) > 2
        and first[0] in (0, 1)
        and not table.columns[column].levels
        and (np.diff(first) == 1).all()
    )


def _with_x(project: Project, column: int) -> Project:
    swap = column == project.variables.y and project.x_axes[0].kind == "number"
    return project.with_columns((column,), project.variables.x[0] if swap else project.variables.y)


def _with_y(project: Project, column: int) -> Project:
    x = tuple(each for each in project.variables.x if each != column) or (project.variables.y,)
    project = project.with_columns(x, column)
    return project.with_groups(project.variables.group)
