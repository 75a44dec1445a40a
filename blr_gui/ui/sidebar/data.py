"""Which columns are fitted."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidgetAction

from blr_gui.ui.session import Session
from blr_gui.ui.sidebar.group import MOST_LISTED, Group
from blr_gui.ui.widgets import Choice, MenuButton, Switch, row


class DataGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Data")
        self.x_column = Choice("x column", "The column along the horizontal axis.", self._choose_x)
        self.y_column = Choice("y column", "The column to predict.", self._choose_y)
        self.errors = Choice(
            "Error column", "A column with each point's known standard deviation.", self._choose_errors
        )
        self.more = MenuButton("add", "More predictors", "Predict y from several columns.")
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
        self.x_title = self.add("x", row(self.x_column, self.more))
        self.add("y", self.y_column)
        self.add("Errors", self.errors)
        self.add("", self.relative)
        self.add("", self.named)
        self.add("", row(self.log_x, self.log_y, None))

    def refresh(self) -> None:
        project, variables = self.project, self.project.variables
        columns = list(enumerate(project.table.columns))
        several, predictors = len(variables.x) > 1, set(variables.x)
        self.x_column.offer((c.name, i) for i, c in columns if i in predictors or not several)
        self.y_column.offer(
            (c.name, i) for i, c in columns if c.kind == "number" or len(c.levels) == 2 or i == variables.y
        )
        others = [
            (c.name, i) for i, c in columns if c.kind == "number" and i not in predictors and i != variables.y
        ]
        self.errors.offer([("None", None), *others])
        self.x_column.show_value(variables.x[project.display.predictor])
        self.x_title.setText(f"x ({len(variables.x)})" if several else "x")
        self.y_column.show_value(variables.y)
        self.errors.show_value(variables.y_error)
        self.more.setEnabled(len(columns) > 2)
        self.reveal(self.errors, bool(others))
        self.reveal(self.relative, variables.y_error is not None)
        self.relative.show_value(project.settings.relative_errors)
        shown = variables.x[project.display.predictor]
        named, numbers = shown in variables.categories, project.table.columns[shown].kind == "number"
        self.named.show_value(named)
        self.reveal(self.named, named or (numbers and not project.source.drawn))
        self.log_x.show_value(variables.logged(shown) and (not several or (numbers and not named)))
        self.log_x.setEnabled(not several or (numbers and not named))
        self.log_y.show_value(variables.log_y)

    def _choose_x(self, chosen: int) -> None:
        """Among several predictors, this picks the one that is shown."""
        project, variables = self.project, self.project.variables
        if len(variables.x) > 1:
            shown = project.with_display(predictor=variables.x.index(chosen), limits=None, horizon=None)
            self.session.edit(shown, "Show predictor")
        else:
            swap = chosen == variables.y and project.x_axes[0].kind == "number"
            self.session.edit(
                project.with_columns((chosen,), variables.x[0] if swap else variables.y), "Choose x"
            )

    def _choose_y(self, chosen: int) -> None:
        variables = self.project.variables
        x = tuple(column for column in variables.x if column != chosen) or (variables.y,)
        self.session.edit(self.project.with_columns(x, chosen), "Choose y")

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

    def _candidates(self) -> list[int]:
        variables = self.project.variables
        return [
            c for c in range(len(self.project.table.columns)) if c not in (variables.y, variables.y_error)
        ]

    def _list_predictors(self) -> None:
        """Check boxes in place of checkable actions, so that the menu stays open while several are ticked."""
        self.menu.clear()
        self.menu.addAction("All other columns", self._use_all)
        self.menu.addAction("Only the one shown", lambda: self._use((self.x_column.value,)))
        self.menu.addSeparator()
        for column in self._candidates()[:MOST_LISTED]:
            box = QCheckBox(self.project.table.columns[column].name.replace("&", "&&"))
            box.setStyleSheet("padding: 4px 10px")
            box.setChecked(column in self.project.variables.x)
            box.clicked.connect(partial(self._toggle, box, column))
            action = QWidgetAction(self.menu)
            action.setDefaultWidget(box)
            self.menu.addAction(action)

    def _toggle(self, box: QCheckBox, column: int, *_: object) -> None:
        x = self.project.variables.x
        self._use((*x, column) if box.isChecked() else tuple(each for each in x if each != column) or x)
        box.setChecked(column in self.project.variables.x)

    def _use_all(self) -> None:
        """Names and notes, whose text hardly repeats, predict nothing."""
        table, x = self.project.table, self.project.variables.x
        useful = [c for c in self._candidates() if len(table.columns[c].levels) <= min(len(table) // 2, 50)]
        self._use(tuple(dict.fromkeys([*x, *useful])))

    def _use(self, x: tuple[int, ...]) -> None:
        self.session.edit(self.project.with_columns(x, self.project.variables.y), "Choose predictors")
