"""An immutable table, held in blocks so that an edit shares all but one block with the table before it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Self, TypeVar

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.wording import listed
from blr_gui.data.axis import Axis
from blr_gui.data.block import BLOCK_ROWS, EDITED_ROWS, MOST_NAMES, SHORT_BLOCK, Block
from blr_gui.data.changes import Changes, checksums
from blr_gui.data.shaping import Formulas, Shaping
from blr_gui.formula.columns import as_name, rewritten, uses

T = TypeVar("T")

FEW_LEVELS = 50


@dataclass(frozen=True, eq=False)
class Table:
    """Rows are numbered from 0. Methods that take `rows` want them in ascending order."""

    columns: tuple[Axis, ...] = (Axis("x"), Axis("y"))
    blocks: tuple[Block, ...] = ()
    changes: Changes = field(default_factory=Changes)
    shaping: Shaping = field(default_factory=Shaping)
    _categories: dict[int, Axis] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, columns: Sequence[Axis], values: Sequence[Array], excluded: Array | None = None) -> Self:
        flags = np.zeros(len(values[0]), bool) if excluded is None else excluded
        cuts = (slice(start, start + BLOCK_ROWS) for start in range(0, len(flags), BLOCK_ROWS))
        return cls(
            tuple(columns), tuple(Block(tuple(each[cut] for each in values), flags[cut]) for cut in cuts)
        )

    @cached_property
    def starts(self) -> list[int]:
        """The first row of each block, and then the number of rows."""
        return [0, *accumulate(map(len, self.blocks))]

    def __len__(self) -> int:
        return self.starts[-1]

    @cached_property
    def count_shown(self) -> int:
        return sum(block.count_shown for block in self.blocks)

    @cached_property
    def rows_shown(self) -> Array | None:
        """Those that pass the filters, if there are any."""
        if not self.shaping.filters:
            return None
        parts = (start + np.flatnonzero(b.shown) for start, b in self.numbered() if b.shown is not None)
        return np.concatenate([np.empty(0, np.intp), *parts])

    @property
    def names(self) -> list[str]:
        return [axis.name for axis in self.columns]

    @property
    def columns_read(self) -> int:
        """The others are computed."""
        return len(self.columns) - len(self.shaping.formulas)

    @property
    def tested(self) -> list[int]:
        """The columns that the filters look at."""
        return [self.find(name) for each in self.shaping.filters for name in uses(each, self.names)]

    @property
    def rows_read(self) -> int:
        return len(self) - self.changes.added + len(self.changes.deleted)

    @property
    def made_by_hand(self) -> Array:
        """The rows that were changed or added."""
        return np.array([*self.changes.changed, *range(len(self) - self.changes.added, len(self))], np.intp)

    def as_read(self, column: int) -> Array:
        """The column's checksums before anything was done by hand."""
        changes = self.changes
        sums = self._checksums(column, (block.values[column] for block in self.blocks))
        sums = sums[: len(self) - changes.added]
        for (row, place), first in changes.cells.items():
            if place == column:
                sums[row] = first
        if not len(changes.deleted):
            return sums
        return np.insert(sums, changes.deleted - np.arange(len(changes.deleted)), changes.remains[column])

    def numbered(self) -> Iterator[tuple[int, Block]]:
        return zip(self.starts, self.blocks, strict=False)

    def find(self, name: str) -> int:
        """A column by its header, ignoring case and outer spaces, or else by its 1-based position."""
        names, wanted = self.names, folded(name)
        if name in names:
            return names.index(name)
        if matches := [index for index, each in enumerate(names) if folded(each) == wanted]:
            return matches[0]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1
        raise no_column(name, names)

    def on_log_scale(self, column: int, *others: int) -> Axis:
        """If it or another on its scale holds a zero, the scale turns straight at the next value up."""
        least = [block.least(each) for block in self.blocks for each in (column, *others)]
        knee = min(value for _, value in least) if any(zero for zero, _ in least) else 0.0
        return replace(self.columns[column], log=True, knee=knee if knee < np.inf else 1.0)

    def as_categories(self, column: int) -> Axis:
        """With a level for each of the column's numbers or dates. `Axis.recode` gives their codes."""
        axis = self.columns[column]
        if axis.kind != "text" and column not in self._categories:
            values = np.unique(
                np.concatenate([np.empty(0), *(block.distinct(column) for block in self.blocks)])
            )
            self._categories[column] = Axis(
                axis.name, "text", axis.words(values[: MOST_NAMES + 1]), formula=axis.formula
            )
        return self._categories.get(column, axis)

    def as_shown(self, column: int) -> Axis:
        """With only the texts that pass the filters, if it has few."""
        axis = self.columns[column]
        if not (self.shaping.filters and 2 < len(axis.levels) <= FEW_LEVELS):
            return axis
        codes = {code for block in self.blocks for code in block.codes_shown(column)}
        return replace(axis, levels=tuple(level for code, level in enumerate(axis.levels) if code in codes))

    def column(self, index: int) -> Array:
        return np.concatenate([np.empty(0), *(block.values[index] for block in self.blocks)])

    def locate(self, row: int) -> tuple[Block, int]:
        index = int(np.searchsorted(self.starts, row, side="right")) - 1
        return self.blocks[index], row - self.starts[index]

    def take(self, rows: Array, column: int) -> Array:
        parts = (block.values[column][within] for block, within in self._split(rows))
        return np.concatenate([np.empty(0), *parts])

    def checksums(self, rows: Array, column: int) -> Array:
        return self._checksums(column, (block.values[column][within] for block, within in self._split(rows)))

    def with_cells(self, rows: int | Array, cells: Mapping[int, float]) -> Self:
        """Each of the rows gets these values."""
        self._require_read(cells)

        def change(block: Block, within: Array) -> Block:
            values = list(block.values[: self.columns_read])
            for column, value in cells.items():
                values[column] = values[column].copy()
                values[column][within] = value
            return Block(tuple(values), block.excluded)

        changes, rows = self.changes, np.atleast_1d(rows)
        read = rows[rows < len(self) - changes.added]
        for column, value in cells.items() if len(read) else ():
            after = checksums(self.columns[column], np.array([value])).item()
            changes = changes.with_cells(read, column, self.checksums(read, column), after)
        table = self._parted_around(rows.item()) if len(rows) == 1 else self
        return replace(table._changed(rows, change), changes=changes)._completed(table.blocks)

    def with_level(self, column: int, text: str) -> tuple[Self, float]:
        """The table with this text among a text column's values, and the number that stands for it."""
        levels = tuple(dict.fromkeys([*self.columns[column].levels, text]))
        columns = _with(self.columns, column, replace(self.columns[column], levels=levels))
        table = replace(self, columns=columns)._reshaped() if columns != self.columns else self
        return table, levels.index(text)

    def renamed(self, column: int, name: str) -> Self:
        """In the formulas too."""
        _require_free(name, [*self.names[:column], *self.names[column + 1 :]])
        before = self.columns[column].name
        names = {column: before} if column < self.columns_read else {}
        names = {c: n for c, n in {**names, **self.changes.names}.items() if (c, n) != (column, name)}
        columns = _with(self.columns, column, replace(self.columns[column], name=name))
        table = replace(self, columns=columns, changes=replace(self.changes, names=names))
        return table.shaped(*self.shaping_with({before: name}), len(columns))

    def shaping_with(self, names: Mapping[str, str]) -> tuple[Formulas, tuple[str, ...]]:
        """The formulas and the filters, with these other names for columns."""

        def anew(formula: str) -> str:
            return rewritten(
                formula, self.names, lambda name: as_name(names[name]) if name in names else None
            )

        formulas = tuple((names.get(name, name), anew(formula)) for name, formula in self.shaping.formulas)
        return formulas, tuple(map(anew, self.shaping.filters))

    def shaped(self, formulas: Formulas = (), filters: Sequence[str] = (), kept: int = 0) -> Self:
        """With these in place of its own. The first `kept` columns need not be computed again."""
        if not (formulas or filters or self.shaping):
            return self
        read, kept = self.columns[: self.columns_read], max(kept, self.columns_read)
        for place, (name, _) in enumerate(formulas):
            others = (*(axis.name for axis in read), *(each for each, _ in formulas[:place]))
            _require_free(folded(name), list(map(folded, others)))
        shaping = Shaping.of(read, formulas, filters)
        blocks = tuple(Block(block.values[:kept], block.excluded) for block in self.blocks)
        return replace(self, columns=(*read, *shaping.axes), blocks=blocks, shaping=shaping)._completed()

    def filtered(self, filters: Sequence[str]) -> Self:
        return self.shaped(self.shaping.formulas, filters, len(self.columns))

    def with_formula(self, name: str, formula: str, column: int | None = None) -> Self:
        """One more computed column, or another name and formula for this one."""
        table = self if column is None else self.renamed(column, name)
        column = len(self.columns) if column is None else column
        formulas = _with(table.shaping.formulas, column - self.columns_read, (name, formula.rstrip()))
        return table.shaped(formulas, table.shaping.filters, column)

    def without_column(self, column: int) -> Self:
        """A computed one."""
        name, shaping = self.columns[column].name, self.shaping
        users = [(f"“{each}” is computed", formula) for each, formula in shaping.formulas]
        for user, formula in (*users, *(("A filter is made", each) for each in shaping.filters)):
            if name in uses(formula, self.names):
                raise InputError(f"{user} from “{name}”, so it can't be removed.")
        return self.shaped(
            tuple(each for each in shaping.formulas if each[0] != name), shaping.filters, column
        )

    def sources(self, column: int) -> list[int]:
        """The columns that were read, from which this one comes."""
        names, formula = self.names[: self.columns_read], self.columns[column].formula
        return list(map(names.index, uses(formula, names))) if column >= len(names) else [column]

    def on_clock_of(self, column: int, other: Axis) -> Self:
        """With a column's times moved to the other axis's zone."""
        before = self.columns[column]
        if not (before.dates and other.dates) or before.zone == other.zone or other.any_zone:
            return self
        after = replace(before, zone=other.zone)
        blocks = (
            replace(block, values=_with(block.values, column, after.recode(block.values[column], before)))
            for block in self.blocks
        )
        return replace(self, columns=_with(self.columns, column, after), blocks=tuple(blocks))._reshaped()

    def appended(self, cells: Mapping[int, float]) -> Self:
        """One more row; the cells not given are missing."""
        self._require_read(cells)
        row = [np.array([cells.get(column, np.nan)], float) for column in range(self.columns_read)]
        blocks, last = list(self.blocks), Block(tuple(row), np.zeros(1, bool))
        if blocks and len(blocks[-1]) < SHORT_BLOCK:  # a longer block is left shared with the undo history
            tail = blocks.pop()
            last = Block(tuple(map(np.append, tail.values, row)), np.append(tail.excluded, False))
        changes = replace(self.changes, added=self.changes.added + 1)
        return replace(self, blocks=(*blocks, last), changes=changes)._completed(self.blocks)

    def without(self, rows: Array) -> Self:
        def change(block: Block, within: Array) -> Block:
            keep = np.ones(len(block), bool)
            keep[within] = False
            return block.only(keep)

        read = rows[: np.searchsorted(rows, len(self) - self.changes.added)]
        sums = [self.checksums(read, column) for column in range(self.columns_read)]
        changes = replace(self.changes.without(read, sums), added=self.changes.added - len(rows) + len(read))
        return replace(self._changed(rows, change), changes=changes)

    def excluding(self, rows: Array, excluded: bool = True) -> Self:
        def change(block: Block, within: Array) -> Block:
            flags = block.excluded.copy()
            flags[within] = excluded
            return replace(block, excluded=flags)

        return self._changed(rows, change)

    def including_all(self) -> Self:
        blocks = (replace(b, excluded=np.zeros(len(b), bool)) if b.excluded.any() else b for b in self.blocks)
        return replace(self, blocks=tuple(blocks))

    def _parted_around(self, row: int) -> Self:
        """The same rows, with this one in a short block, so that dragging it leaves the long ones alone."""
        block, within = self.locate(row)
        if len(block) <= SHORT_BLOCK:
            return self
        start, place = within - within % EDITED_ROWS, self.blocks.index(block)
        cuts = pairwise([0, start, start + EDITED_ROWS, len(block)])
        parts = filter(len, (block.only(slice(*cut)) for cut in cuts))
        return replace(self, blocks=(*self.blocks[:place], *parts, *self.blocks[place + 1 :]))

    def _require_read(self, columns: Iterable[int]) -> None:
        if computed := [self.columns[column].name for column in columns if column >= self.columns_read]:
            raise InputError(
                f"“{computed[0]}” is computed: change its formula, or the values that it comes from."
            )

    def _reshaped(self) -> Self:
        return self.shaped(self.shaping.formulas, self.shaping.filters)

    def _completed(self, done: Collection[Block] = ()) -> Self:
        """With the shaping applied to every block but those."""

        def numbers(start: int, stop: int) -> Array:
            return self.changes.as_read(np.arange(start, stop)) + 1.0

        if not self.shaping:
            return self
        stale = [
            (b, partial(numbers, start, start + len(b))) for start, b in self.numbered() if b not in done
        ]
        if not stale:
            return self
        fresh = iter(self.shaping.applied(stale, self.columns_read))
        return replace(self, blocks=tuple(block if block in done else next(fresh) for block in self.blocks))

    def _checksums(self, column: int, parts: Iterable[Array]) -> Array:
        """A block at a time, which stays in the processor's cache."""
        sums = (checksums(self.columns[column], part) for part in parts if len(part))
        return np.concatenate([np.empty(0, np.uint32), *sums])

    def _split(self, rows: Array) -> Iterator[tuple[Block, Array]]:
        cuts = np.searchsorted(rows, self.starts)
        for index, (start, block) in enumerate(self.numbered()):
            yield block, rows[cuts[index] : cuts[index + 1]] - start

    def _changed(self, rows: Array, change: Callable[[Block, Array], Block]) -> Self:
        blocks = (change(block, within) if len(within) else block for block, within in self._split(rows))
        return replace(self, blocks=tuple(block for block in blocks if len(block)))


def folded(name: str) -> str:
    """A column is found whatever its case and outer spaces."""
    return name.strip().casefold()


def no_column(name: str, names: Sequence[str]) -> InputError:
    return InputError(f"There is no column “{name}”. The columns are: {listed(names, most=20)}.")


def _require_free(name: str, others: Sequence[str]) -> None:
    if not name or name in others:
        raise InputError("A column needs a name that no other has.")


def _with(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])
