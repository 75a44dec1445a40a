"""A project's model, and the work done on its rows, carried over to another reading or another file."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.wording import counted
from blr_gui.data.table import Table
from blr_gui.io.opening.matching import (
    UNMATCHED,
    match_columns,
    match_in_place,
    match_rows,
    match_run,
    unclaimed,
)
from blr_gui.io.tables.options import AUTOMATIC, ReadOptions
from blr_gui.project import Project, Source, View
from blr_gui.project.shaping import free_name, renumbered

Columns = Mapping[int, int]  # from the old table's to the new one's


class Carried(NamedTuple):
    project: Project
    view: View | None  # none where it would hide new points
    news: str  # what came, and what was kept
    losses: str  # what could not be kept, if anything


def options_for(source: Source, path: Path) -> ReadOptions:
    """A project's import settings for this file. Another file has its own extent, and its own format."""
    options = ReadOptions(**source.options)
    if source.path == str(path.resolve()):
        return options
    alike = Path(source.name).suffix.lower() == path.suffix.lower()
    return replace(options, first_line=None, last_line=None, member=None) if alike else AUTOMATIC


def carry(old: Project, view: View | None, new: Project, strict: bool) -> Carried:
    """A fitted column that `new` lacks is refused if `strict`, and otherwise gives way to its own choice."""
    plain, table = old.table.shaped(), new.table.shaped()
    columns = match_columns(plain, table)
    for before, after in columns.items():
        if plain.columns[before].zone is not None:
            table = table.on_clock_of(after, plain.columns[before])
    alike = {c: n for c, n in columns.items() if plain.columns[c].kind == table.columns[n].kind}
    if strict:
        _require_used(old, new, columns, alike)
    fitted = *old.variables.x, old.variables.y
    sources = [source for column in fitted for source in old.table.sources(column)]
    comparable = set(sources) <= alike.keys()
    if new.source.numbered and (lone := [before for before, after in alike.items() if after == 0]):
        found = match_run(plain, table, lone[0])
    else:
        found = match_rows(plain, table, alike, sources)
    if _same_lines(old.source, new.source):
        found = match_in_place(plain, table, alike, found)
    read, arrived = found[: old.table.rows_read], unclaimed(found, len(table))
    gone = int(np.count_nonzero(read == UNMATCHED))
    # Typed and drawn values belong to their data, and a few rows in common may be chance.
    same_data = 2 * (len(read) - gone) > min(len(read), len(table)) or same_reading(old.source, new.source)
    work = _Work(plain, table, found, alike)
    work.repeat(columns, with_values=same_data and comparable)
    shaped, columns, unshaped = shaped_alike(old.table, work.table, columns)
    new = new.with_table(shaped) if set(fitted) <= columns.keys() else _offering(new, shaped)
    project, swaps = _with_model(old, new, columns)
    if swaps or unshaped or not comparable or not _shows(view, project, shaped.changes.as_now(arrived)):
        view = None
    other = f"{new.source.name} takes the place of {old.source.name}, with {counted(len(table), 'row')}."
    news = [
        _comings(new.source, len(arrived), gone) if same_data or new.source.name == old.source.name else other
    ]
    names = ((old.table.columns[c].name, shaped.columns[columns[c]].name) for c in fitted if c in columns)
    news += [f"“{before}” is now “{after}”." for before, after in names if before != after]
    news += [f"Kept: {_tally(work.kept)}."] if work.kept else []
    losses = [f"Dropped, with no match in the file: {_tally(work.lost)}."] if work.lost else []
    return Carried(project.following(old), view, " ".join(news), " ".join([*unshaped, *swaps, *losses]))


def same_reading(old: Source, new: Source) -> bool:
    return old.origin == new.origin and ReadOptions(**old.options) == ReadOptions(**new.options)


class _Work:
    """Does to the new table what was done by hand to the old, and counts what could be done."""

    def __init__(self, old: Table, table: Table, found: Array, alike: Columns) -> None:
        self.old, self.table, self.alike = old, table, alike
        self.deleted = found[old.changes.deleted]
        present = np.delete(found[: old.rows_read], old.changes.deleted)
        self.rows = np.pad(present, (0, old.changes.added), constant_values=UNMATCHED)  # for each of old's
        # The file may have caught up with a row that was changed or added.
        made = old.made_by_hand
        self.rows[made] = np.where(self.rows[made] == UNMATCHED, found[old.rows_read :], self.rows[made])
        self.kept: Counter[str] = Counter()
        self.lost: Counter[str] = Counter()

    def repeat(self, columns: Columns, with_values: bool) -> None:
        self._rename(columns)
        self._change(with_values)
        self._add(with_values)
        excluded = np.concatenate([np.empty(0, bool), *(block.excluded for block in self.old.blocks)])
        self.table = self.table.excluding(self._matched(self.rows[excluded], "exclusion"))
        self.table = self.table.without(self._matched(self.deleted, "deletion"))

    def _rename(self, columns: Columns) -> None:
        for column in self.old.changes.names:
            name = self.old.columns[column].name
            with suppress(KeyError, InputError):  # the column is gone, or its name is taken
                self.table = self.table.renamed(columns[column], name)
            self._count("column name", column in columns and self.table.columns[columns[column]].name == name)

    def _change(self, wanted: bool) -> None:
        for row, column in self.old.changes.cells:
            if self._count("edited cell", wanted and self.rows[row] != UNMATCHED and column in self.alike):
                cells = self._cells(row, [column])
                self.table = self.table.with_cells(int(self.rows[row]), cells)

    def _add(self, wanted: bool) -> None:
        for row in range(len(self.old) - self.old.changes.added, len(self.old)):
            if self.rows[row] == UNMATCHED and self._count("added row", wanted):
                cells, self.rows[row] = self._cells(row, list(self.alike)), len(self.table)
                self.table = self.table.appended(cells)

    def _cells(self, row: int, columns: list[int]) -> dict[int, float]:
        """An old row's values as the new table holds them. It learns any text that it lacks."""
        block, within = self.old.locate(row)
        cells = {}
        for column in columns:
            axis, value = self.old.columns[column], float(block.values[column][within])
            if axis.kind == "text" and not np.isnan(value):
                self.table, value = self.table.with_level(self.alike[column], axis.format(value))
            cells[self.alike[column]] = value
        return cells

    def _matched(self, rows: Array, what: str) -> Array:
        matched = np.sort(rows[rows != UNMATCHED])
        self.kept += Counter({what: len(matched)})
        self.lost += Counter({what: len(rows) - len(matched)})
        return matched

    def _count(self, what: str, kept: bool) -> bool:
        (self.kept if kept else self.lost)[what] += 1
        return kept


def shaped_alike(old: Table, table: Table, columns: Columns) -> tuple[Table, dict[int, int], list[str]]:
    """With the old table's computed columns and filters, their places, and a word on each that failed."""
    names = {name: free_name(name, table) for name, _ in old.shaping.formulas}  # the file may have taken one
    formulas, filters = old.shaping_with(names | {old.names[c]: table.names[n] for c, n in columns.items()})
    columns, failed = dict(columns), []
    for column, (name, formula) in enumerate(formulas, old.columns_read):
        try:
            table = table.with_formula(name, formula)
            columns[column] = len(table.columns) - 1
        except InputError:
            failed.append(f"“{name}” was dropped, since {formula} can't be computed from this file.")
    for condition in filters:
        try:
            table = table.filtered([*table.shaping.filters, condition])
        except InputError:
            failed.append(f"The filter {condition} was dropped, since it doesn't suit this file's columns.")
    return table, columns, failed


def _offering(new: Project, table: Table) -> Project:
    """On that table, with the new project's own x if the reader computed that."""
    if (x := new.variables.x[0]) < new.table.columns_read:
        return new.with_table(table)
    axis = new.table.columns[x]
    with suppress(InputError):  # a column that it comes from has been renamed
        table = table.with_formula(free_name(axis.name, table), axis.formula)
    return new.with_table(table).with_variables(x=(len(table.columns) - 1,))


def _require_used(old: Project, new: Project, columns: Columns, alike: Columns) -> None:
    table = old.table
    for column in (source for each in (*old.variables.used, *table.tested) for source in table.sources(each)):
        if column not in alike:
            name = old.table.changes.names.get(column, old.table.columns[column].name)
            fault = "has another kind of value in" if column in columns else "has no column"
            raise InputError(f"{new.source.name} {fault} “{name}”, which the model needs.")


def _same_lines(old: Source, new: Source) -> bool:
    """Whether it is the same sheet of the same file, with only its values read in another way."""
    extents = [
        [each.options.get(key) for key in ("member", "sheet", "table", "turn", "first_line", "last_line")]
        for each in (old, new)
    ]
    return old.origin == new.origin and extents[0] == extents[1] and not same_reading(old, new)


def _with_model(old: Project, new: Project, columns: Columns) -> tuple[Project, list[str]]:
    """The old settings on the new table, and a sentence for each that had to give way."""
    before, table = old.variables, new.table
    kept = tuple(column for column in before.x if column in columns) or before.x[:1]
    project = old.with_columns(kept, before.y)
    gone = [c for c in before.x if c not in kept]
    gone += [c for c in (*before.beside, before.group) if c is not None and c not in columns]
    words = [f"“{old.table.columns[c].name}” is gone." for c in gone]
    if before.y_error is not None and before.y_error not in columns:
        words.append(f"The errors in “{old.table.columns[before.y_error].name}” are gone.")
    fitted = {column: columns[column] for column in (*kept, before.y) if column in columns}
    for column, suggested in ((kept[0], new.variables.x[0]), (before.y, new.variables.y)):
        if column not in fitted:
            offered = (suggested, *new.variables.x, new.variables.y)
            fitted[column] = next((each for each in offered if each not in fitted.values()), suggested)
            names = table.columns[fitted[column]].name, old.table.columns[column].name
            words.append("“{}” is fitted in place of “{}”.".format(*names))
    spare = {column: place for column, place in columns.items() if place not in fitted.values()}
    project = replace(project, table=table, source=replace(new.source, former=old.source.files))
    project = renumbered(
        replace(project, chosen=old.chosen if old.kept and not words else None), spare | fitted
    )
    axes = [(old.table.columns[column], table.columns[fitted[column]]) for column in kept]
    if other := next((after for before, after in axes if before.kind != after.kind), None):
        bare = project.without_units()
        dropped = (
            [f"Settings in the old units of “{other.name}” were dropped."]
            if bare != replace(project, chosen=None)
            else []
        )
        return bare, words + dropped
    then, now = old.x_axes, project.x_axes
    held = ((p, now[p].recode(np.array([v]), then[p], False).item()) for p, v in project.display.held)
    return project.with_display(held=tuple((p, v) for p, v in held if not np.isnan(v))), words


def _shows(view: View | None, project: Project, rows: Array) -> bool:
    """Whether the rows are in view. Where a place on the canvas is not plainly x and y, only none are."""
    (x, *others), ys = project.variables.x, project.variables.ys
    if not view or others or project.x_axes[0].kind == "text":
        return not len(rows)
    if (shown := project.table.rows_shown) is not None:
        rows = np.intersect1d(rows, shown, assume_unique=True)
    places = project.table.take(rows, x), np.concatenate([project.table.take(rows, y) for y in ys])
    return not any(((at < low) | (at > high)).any() for at, (low, high) in zip(places, view, strict=True))


def _comings(source: Source, new: int, gone: int) -> str:
    lacks = f", and lacks {gone:,} of the earlier rows" if gone else ""
    return f"{source.name} has {counted(new, 'new row') if new else 'no new rows'}{lacks}."


def _tally(counts: Counter[str]) -> str:
    return ", ".join(counted(count, what) for what, count in counts.items())
