"""Everything that the user has chosen, frozen. An edit returns a new Project."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.wording import listed
from blr_gui.data.axis import Axis, time_among
from blr_gui.data.block import Block
from blr_gui.data.table import Table
from blr_gui.model.basis import Basis, without_units
from blr_gui.model.equation import Equation
from blr_gui.model.features import Change
from blr_gui.model.model import Model
from blr_gui.model.response import Number
from blr_gui.project.parts import (
    SWITCHES,
    Display,
    Layer,
    Questions,
    ResponseKind,
    Settings,
    Source,
    Variables,
    View,
)
from blr_gui.project.picture import Picture

if TYPE_CHECKING:  # the window opens before scipy is imported
    from blr_gui.posterior.posterior import Posterior

UNNAMED = re.compile(r"x\d*|y|Column \d+")  # what arrays, drawings and files without a header get


@dataclass(frozen=True, eq=False)
class Chosen:
    """The model that was on screen when a project was saved, or a slider took over, and what it was for."""

    model: Model
    table: Table
    variables: Variables
    settings: Settings
    members: Mapping[str, Model] = field(default_factory=dict)  # of groups that were fitted apart

    def serves(self, project: "Project") -> bool:
        """Whether nothing has changed since but α and β."""
        now, then = project.settings, self.settings
        same = replace(now, alpha=then.alpha, beta=then.beta, first_rows=then.first_rows) == then
        freed = then.beta is not None and now.beta is None
        return (
            same
            and now.flat == then.flat
            and not freed
            and (project.table, project.variables) == (self.table, self.variables)
        )


@dataclass(frozen=True)
class Project:
    table: Table = field(default_factory=Table)
    variables: Variables = field(default_factory=Variables)
    settings: Settings = field(default_factory=Settings)
    display: Display = field(default_factory=Display)
    source: Source = field(default_factory=Source)
    questions: Questions = field(default_factory=Questions)
    picture: Picture = field(default_factory=Picture)
    chosen: Chosen | None = None
    older: bool = False  # it was saved before there were choices to store

    @property
    def kept(self) -> Model | None:
        """The model whose choices outlast a given β or basis, which would otherwise switch them off."""
        chosen, settings = self.chosen, self.settings
        if not chosen or settings.flat or not settings.standardize:
            return None
        return (
            chosen.model
            if replace(chosen.variables, x_range=self.variables.x_range) == self.variables
            else None
        )

    @property
    def beta_is_scaled(self) -> bool:
        """Whether β was taken over on a scale of y that only the kept model holds in place."""
        kept, settings = self.kept, self.settings
        scaled = kept is not None and not isinstance(kept.response, Number)
        return scaled and settings.beta is not None and settings.response == "auto"

    def following(self, before: "Project") -> Self:
        """Less a β that has lost its scale in the change from `before`, and what was said of other axes."""
        lost = (
            before.beta_is_scaled and not self.beta_is_scaled and self.settings.beta == before.settings.beta
        )
        project = self.with_settings(beta=None) if lost else self
        if self.picture is before.picture and self.picture != Picture():
            for axis, now, then in zip("xy", self._plotted, before._plotted, strict=True):
                if now != then:
                    project = project.with_picture(**{f"{axis}_label": "", f"{axis}_range": (None, None)})
        return project

    @property
    def _plotted(self) -> tuple[str, str]:
        names = self.table.names
        return names[self.variables.x[self.display.predictor]], names[self.variables.y]

    def keeping(self, model: Model, members: Mapping[str, Model] | None = None) -> Self:
        return replace(self, chosen=Chosen(model, self.table, self.variables, self.settings, members or {}))

    def with_table(self, table: Table) -> Self:
        return replace(self, table=table)

    def with_variables(self, **changes: Any) -> Self:
        return replace(self, variables=replace(self.variables, **changes))

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def with_display(self, **changes: Any) -> Self:
        changes = ({"undecided": False} if "predictor" in changes else {}) | changes
        return replace(self, display=replace(self.display, **changes))

    def showing(self, layer: Layer, shown: bool) -> Self:
        hidden = self.display.hidden
        return self.with_display(hidden=hidden - {layer} if shown else hidden | {layer})

    def with_picture(self, **changes: Any) -> Self:
        return replace(self, picture=replace(self.picture, **changes))

    def with_questions(self, **changes: Any) -> Self:
        return replace(self, questions=replace(self.questions, **changes))

    def with_columns(self, x: tuple[int, ...], y: int) -> Self:
        """Other columns, less the settings that were in the old ones' units."""
        before, project = self.variables, self.with_variables(x=x, y=y)
        if (x, y) == (before.x, before.y):
            return self
        project = project.assuming(**dict.fromkeys(SWITCHES))  # they spoke of the old columns
        beside = tuple(column for column in before.beside if column not in (*x, y))
        project = project.with_groups(None if before.group in (*x, y) else before.group, beside)
        if x[0] != before.x[0]:
            project = project.with_variables(x_range=None).with_settings(domain=None)
        if y != before.y or before.y_error in x:
            project = project.with_variables(y_error=None).with_settings(beta=None, response="auto")
        if x[project.time] != before.x[self.time]:
            project = project.with_settings(changes=())
        if not isinstance(before.log_x, bool):
            project = project.with_variables(log_x=tuple(c for c in before.log_x if c in x) or False)
        project = project.with_interactions(pair for pair in self.settings.interactions if {*pair} <= {*x})
        kept = dict(zip(before.x, self.settings.bases, strict=True))
        if (equation := self.settings.equation) and (x[0], y) != (before.x[0], before.y):
            kept = {x[0]: (equation.without_values(),)}
        project = project.with_settings(bases=tuple(kept.get(c, ()) for c in x), prior=None, frame=None)
        return project.with_display(
            predictor=0, undecided=len(x) > 1, held=(), ghost=None, limits=None, horizon=None
        )

    def without_units(self) -> Self:
        """Less all that was stated in the units of x."""
        bases = tuple(map(without_units, self.settings.bases))
        project = self.with_variables(x_range=None, log_x=False)
        project = project.with_settings(bases=bases, changes=(), domain=None, frame=None, prior=None)
        return replace(project, chosen=None).with_display(held=(), ghost=None, limits=None, horizon=None)

    def with_groups(self, column: int | None, beside: tuple[int, ...] = ()) -> Self:
        """Less what belongs to one curve."""
        if column is not None and beside:
            raise InputError("Give either a group or several columns of y, not both.")
        if (column, beside) == (self.variables.group, self.variables.beside):
            return self
        project = self.with_variables(group=column, beside=beside)
        project = project.with_settings(prior=None, first_rows=None, apart=None)
        return project.with_display(group=None, pair=None, lessons=())

    def of_group(self, label: str, column: int) -> Self:
        """The project of one group, whose y is in this column."""
        only = None if self.variables.beside else label
        project = self.with_variables(y=column, beside=(), only=only)
        if not (self.chosen and self.kept and label in self.chosen.members):
            return replace(project, chosen=None)
        variables = replace(self.chosen.variables, y=column, beside=(), only=only)
        return replace(
            project, chosen=replace(self.chosen, model=self.chosen.members[label], variables=variables)
        )

    @property
    def layers(self) -> list[Self]:
        """One for each column of y."""
        ys = self.variables.ys
        return [self.with_variables(y=column, beside=()) for column in ys] if ys[1:] else [self]

    def assuming(self, **switches: Any) -> Self:
        if "varying" in switches:
            switches["noise"] = {None: "auto", True: "varying", False: "constant"}[switches.pop("varying")]
        return self.with_settings(**switches)

    def with_response(self, kind: ResponseKind) -> Self:
        """Less β, which was stated on the old scale."""
        return self.with_settings(response=kind, beta=None) if kind != self.settings.response else self

    def with_errors(self, column: int | None) -> Self:
        """Errors settle the noise."""
        return self.with_variables(y_error=column).with_settings(beta=None, noise="auto", correlated=None)

    def with_logs(self, log_x: bool | tuple[int, ...], log_y: bool) -> Self:
        """Other scales, less the settings that were stated on the old ones."""
        before, project = self.variables, self.with_variables(log_x=log_x or False, log_y=log_y)
        same = [project.variables.logged(column) == before.logged(column) for column in before.x]
        if all(same) and log_y == before.log_y:
            return self
        pairs = zip(self.settings.bases, same, strict=True)
        bases = tuple(each if kept else without_units(each) for each, kept in pairs)
        beta = self.settings.beta if log_y == before.log_y else None
        project = project.with_settings(bases=bases, beta=beta, prior=None)
        return project.with_display(held=(), limits=None, horizon=None)

    def with_categories(self, columns: Iterable[int]) -> Self:
        """Less the settings that took them for numbers."""
        before, columns = self.variables, tuple(sorted({*columns}))
        if not (changed := {*columns} ^ {*before.categories}):
            return self
        bases = tuple(
            () if c in changed else each for c, each in zip(before.x, self.settings.bases, strict=True)
        )
        project = self.with_variables(categories=columns).with_settings(bases=bases, prior=None)
        logged = tuple(column for column in before.x if before.logged(column) and column not in columns)
        project = project.with_variables(log_x=logged or False)
        if before.x[self.time] in changed:
            project = project.with_settings(changes=(), domain=None, frame=None).with_variables(x_range=None)
        return project.with_display(held=(), ghost=None, limits=None, horizon=None)

    def with_interactions(self, pairs: Iterable[Iterable[int]]) -> Self:
        """In order, and each once."""
        return self.with_settings(interactions=tuple(sorted({tuple(sorted(pair)) for pair in pairs})))

    def with_bases(self, predictor: int, bases: tuple[Basis, ...]) -> Self:
        """Another basis for one predictor. A prior on the old weights can't serve, nor the old choices."""
        every = tuple(bases if index == predictor else each for index, each in enumerate(self.settings.bases))
        features = None if bases and self.settings.features else self.settings.features  # they are terms now
        return replace(self.with_settings(bases=every, prior=None, features=features), chosen=None)

    def with_equation(self, equation: Equation) -> Self:
        """In the place of the first predictor's basis, less the choices that only a basis has."""
        project = self.with_bases(0, (equation,)).assuming(warp=None, features=None)
        return project.with_settings(standardize=True, intercept=True, apart=None)

    def with_changes(self, changes: Iterable[Change]) -> Self:
        """In order, and each once."""
        return self.with_settings(changes=tuple(sorted(set(changes), key=lambda each: (each.at, each.name))))

    def with_earlier(self, earlier: "Posterior") -> Self:
        """An earlier fit as the prior. It brings its scales, its clock and the order of its predictors."""
        before, project = self.variables, self
        columns = {self.table.columns[column].name.casefold(): column for column in before.x}
        if sorted(columns) == sorted(names := [axis.name.casefold() for axis in earlier.x_axes]):
            project = self.with_columns(tuple(map(columns.__getitem__, names)), before.y)
        fitted = project.variables.y, *project.variables.x
        for column, old in zip(fitted, (earlier.y_axis, *earlier.x_axes), strict=False):
            name = self.table.columns[column].name
            if name.casefold() != old.name.casefold() and not any(map(UNNAMED.fullmatch, (name, old.name))):
                raise InputError(
                    f"The prior was fitted to “{old.name}”, not “{name}”. "
                    "Choose that column or, if they are the same quantity, rename this one."
                )
            project = project.with_table(project.table.on_clock_of(column, old))
        axes = list(zip(project.variables.x, earlier.x_axes, strict=False))
        project = project.with_categories([*before.categories, *(c for c, old in axes if old.levels)])
        log_x = before.log_x or tuple(column for column, old in axes if old.log)
        project = project.with_logs(log_x, before.log_y or earlier.y_axis.log)
        return project.with_settings(prior=earlier.of_new_group)

    @property
    def x_axes(self) -> tuple[Axis, ...]:
        variables, earlier = self.variables, self.settings.earlier.x_axes if self.settings.earlier else ()
        return tuple(
            self.table.as_categories(column)
            if column in variables.categories
            else self._axis(column, variables.logged(column), earlier[place : place + 1])
            for place, column in enumerate(variables.x)
        )

    @property
    def time(self) -> int:
        return time_among(
            self.x_axes if self.variables.categories else [self.table.columns[c] for c in self.variables.x]
        )

    @property
    def horizon(self) -> float | None:
        """The end of the forecast, if one is asked for along the time."""
        return self.display.horizon if self.display.predictor == self.time else None

    @property
    def y_axis(self) -> Axis:
        """Text of two values is a number: 1 for the later of them."""
        earlier = (self.settings.earlier.y_axis,) if self.settings.earlier else ()
        axis, ys = self._axis(self.variables.y, self.variables.log_y, earlier), self.variables.ys
        axis = self.table.as_shown(ys[0]) if axis.levels else axis
        if ys[1:]:
            axis = self.table.on_log_scale(*ys) if axis.log else axis
            axis = replace(axis, name=listed([self.table.columns[column].name for column in ys], most=3))
        two = len(axis.levels) == 2 or (axis.levels and earlier and earlier[0].levels)
        return replace(axis, kind="number") if two else axis

    def _axis(self, column: int, log: bool, earlier: tuple[Axis, ...]) -> Axis:
        """An earlier fit's log scale stands."""
        axis = self.table.columns[column]
        if not (log and axis.kind == "number"):
            return axis
        return replace(axis, log=True, knee=earlier[0].knee) if earlier else self.table.on_log_scale(column)

    @property
    def numbered_groups(self) -> bool:
        """Whether the groups' labels are numbers."""
        column = self.variables.group
        return column is not None and self.table.columns[column].kind == "number"

    @property
    def known_errors(self) -> bool:
        return self.variables.y_error is not None and not self.settings.relative_errors

    @property
    def keeps_blanks(self) -> bool:
        """Whether a row is fitted though some predictors are blank. The textbook's models leave it out."""
        settings = self.settings
        own_prior = not (settings.flat or settings.prior) and settings.standardize
        return len(self.variables.x) > 1 and (
            own_prior or bool(settings.earlier and settings.earlier.has_blanks)
        )

    def complete(self, block: Block) -> Array:
        """Which rows have every value that the fit needs."""
        variables = self.variables
        complete: Array = np.isfinite(block.values[variables.y])
        needed = [variables.y_error] if variables.y_error is not None else []
        if self.keeps_blanks:
            known = (block.values[column] for column in variables.x)
            complete &= np.isfinite(reduce(np.fmax, map(np.abs, known)))
            needed += [column for column in [variables.x[self.time]] if self.table.columns[column].dates]
        for column in needed if self.keeps_blanks else (*needed, *variables.x):
            complete &= np.isfinite(block.values[column])
        return complete

    def in_group(self, block: Block) -> Array:
        """Which rows are those of the one group whose project this is, if it is one's."""
        column, label = self.variables.group, self.variables.only
        if column is None or label is None:
            return np.ones(len(block), bool)
        return np.asarray(
            Axis("", "text", (label,)).recode(block.values[column], self.table.columns[column], False) == 0
        )

    def wanted(self, block: Block) -> Array:
        """Which rows the user has not excluded, filtered out or left outside the range of x."""
        wanted: Array = block.included & self.in_group(block)
        if limits := self.variables.x_range:
            x = block.values[self.variables.x[0]]
            wanted &= ~((x < limits[0]) | (x > limits[1]))
        return wanted


def unchanged(project: Project) -> Project:
    return project


def adjusted(
    project: Project, view: View | None, adjust: Callable[[Project], Project]
) -> tuple[Project, View | None]:
    """The view is dropped if `adjust` changes the columns, their scales or the table's shaping."""
    after = adjust(project).following(project)
    same = (after.variables, after.table.shaping) == (project.variables, project.table.shaping)
    return after, view if same else None
