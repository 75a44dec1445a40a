"""One condition on the rows: ticked values, a range, or a formula."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.data.computing import period
from blr_gui.data.conditions import Between, Ticks, recognised
from blr_gui.data.order import natural_order
from blr_gui.data.table import Table
from blr_gui.project.shaping import with_filters
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import read_value
from blr_gui.ui.controls.formulas import FormulaEditor
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import column, holding, row
from blr_gui.ui.shaping.ticks import TickList
from blr_gui.ui.shaping.trying import Outcome, TryingDialog
from blr_gui.ui.state.session import Session
from blr_gui.ui.state.tasks import Lane

VALUES, RANGE, FORMULA = range(3)  # the pages
FEW = 12  # numbers that are quicker ticked than given a range


class Survey(NamedTuple):
    values: tuple[str, ...]  # to tick
    ends: tuple[str, ...]

    @classmethod
    def of(cls, table: Table, place: int, ticking: bool) -> "Survey":
        axis, values = table.columns[place], table.column(place)
        if ticking:
            return cls(table.as_categories(place).levels + ("",) * bool(np.isnan(values).any()), ())
        finite = values[np.isfinite(values)]
        return cls((), tuple(axis.format(end(finite), 10) for end in (np.min, np.max) if len(finite)))


class FilterDialog(TryingDialog):
    def __init__(
        self, session: Session, parent: QWidget, about: int | None = None, edited: int | None = None
    ) -> None:
        """It opens on the column that it is `about`, or on the filter that is `edited`."""
        super().__init__(session, parent, "Filter rows", "Filter")
        self.table = table = self.project.table
        self._known = [recognised(each, table.names) for each in table.shaping.filters]
        self._edited = self._replaced = edited
        self._surveying = Lane(self)
        subjects = [*((name, place) for place, name in enumerate(table.names)), ("A formula", None)]
        self.subject = Choice("Filter by", "The column that decides, or a formula.", self._begin, subjects)
        ways = [("Tick values", VALUES), ("Give a range", RANGE)]
        self.way = Choice("Way to filter", "How the numbers are picked.", self._turn_to, ways)
        self.ticks = TickList(self._try)
        self.ends = [self._end(name) for name in ("From", "To")]
        self.editor = FormulaEditor(table.names, 'city == "Waco" and year >= 2005', self._try)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.ticks)
        both = Label("Both ends count. Leave one blank to keep that side open.", muted=True, wrap=True)
        self.pages.addWidget(holding(column(row("From", self.ends[0], "to", self.ends[1]), both, None)))
        self.pages.addWidget(holding(column(self.editor, None)))
        head = row("Filter by", self.subject, self.way, stretches=(0, 3, 2))
        self.arrange(head, self.pages, self.verdict, stretches=(0, 1))
        self.resize(560, 400)
        if edited is not None:
            self.editor.box.show_value(table.shaping.filters[edited])
            about = table.find(known.column) if (known := self._known[edited]) else None
        elif about is None:
            about = next(
                (c for c, axis in enumerate(table.columns) if axis.levels), self.project.variables.x[0]
            )
        self.subject.show_value(about)
        self._begin(about)

    def _end(self, name: str) -> QLineEdit:
        end = QLineEdit()
        explain(end, name, "A number, or a date such as 2030, 2030-01 or 2030-01-31.")
        end.textEdited.connect(self._try)
        return end

    def _begin(self, place: int | None) -> None:
        """From the filter that the column has, if it has one."""
        axis = None if place is None else self.table.columns[place]
        own = (k for k, each in enumerate(self._known) if each and axis and each.column == axis.name)
        self._replaced = next(own, None) if self._edited is None else self._edited
        known = None if self._replaced is None else self._known[self._replaced]
        known = known if known and axis and known.column == axis.name else None
        self.ticks.start_from(*(known[1:] if isinstance(known, Ticks) else ((), True)))
        for end, text in zip(self.ends, known[1:] if isinstance(known, Between) else ("", ""), strict=True):
            end.setText(text)
        self.way.setVisible(bool(axis and axis.kind == "number"))
        if place is None or axis is None:
            self._turn_to(FORMULA)
        elif known:
            self._turn_to(VALUES if isinstance(known, Ticks) else RANGE)
        else:
            sampled = self.table.take(np.arange(0, len(self.table), len(self.table) // 2000 + 1), place)
            few = axis.kind == "number" and len(np.unique(sampled)) <= min(FEW, len(sampled) / 2)
            self._turn_to(VALUES if few or axis.kind == "text" else RANGE)

    def _turn_to(self, page: int) -> None:
        self.pages.setCurrentIndex(page)
        self.way.show_value(page)
        (self.ticks.search, self.ends[0], self.editor.box)[page].setFocus()
        if page != FORMULA:
            survey = partial(Survey.of, self.table, self.subject.value, page == VALUES)
            self._surveying.submit(survey, self._offer, lambda error: None, patience=0.04)
        self._try()

    def _offer(self, survey: Survey) -> None:
        self.ticks.offer(survey.values)
        for end, text in zip(self.ends, survey.ends or ("", ""), strict=True):
            end.setPlaceholderText(text)

    def _try(self) -> None:
        try:
            formula = self._formula()
        except InputError as error:
            self.attempt(str(error))
            return
        page = self.pages.currentIndex()
        wanted = (
            "Tick the values to keep.",
            "Give either end, or both.",
            "Type a condition, or click its parts.",
        )
        everything = not self.ticks.kept if page == VALUES else self._replaced is not None
        self.attempt(partial(self._change, formula) if formula.strip() or everything else wanted[page])

    def _formula(self) -> str:
        if (page := self.pages.currentIndex()) == FORMULA:
            return self.editor.text
        axis = self.table.columns[self.subject.value]
        if page == RANGE:
            low, high = (self._word(end.text().strip()) for end in self.ends)
            return Between(axis.name, low, high).formula(axis) if low or high else ""
        words = list(self.ticks.words)
        ticks = Ticks(axis.name, tuple(words[place] for place in natural_order(words)), self.ticks.kept)
        return ticks.formula(axis) if words else ""

    def _word(self, text: str) -> str:
        """A year or a month stays one, so that a range takes in the whole of it."""
        axis: Axis = self.table.columns[self.subject.value]
        with suppress(InputError):
            if not text or (axis.dates and period(text, axis)):
                return text
        return axis.format(read_value(text, axis), 17)

    def _change(self, formula: str) -> Outcome:
        filters = list(self.table.shaping.filters)
        place = len(filters) if self._replaced is None else self._replaced
        filters[place : place + 1] = [formula] if formula else []
        project = with_filters(self.project, filters)
        table = project.table
        if len(table) and not table.count_shown:
            raise InputError("No row passes" + (" this and the other filters." if filters[1:] else "."))
        return project, f"{table.count_shown:,} of {len(table):,} rows are kept."
