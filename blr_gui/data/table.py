"""An immutable table, held in blocks so that an edit shares all but one block with the table before it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Self, TypeVar

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.memory import Memory
from blr_gui.core.wording import listed
from blr_gui.data.axis import Axis
from blr_gui.data.changes import Changes, checksums

T = TypeVar("T")

BLOCK_ROWS = 2**17
MOST_NAMES = 10_000


@dataclass(frozen=True, eq=False)
class Block:
    values: tuple[Array, ...]  # float64, one for each column
    excluded: Array
    memory: Memory = field(default_factory=Memory, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.excluded)

    def least(self, column: int) -> tuple[bool, float]:
        """Among the rows that aren't excluded: whether any is zero, and the least value above zero."""

        def find() -> tuple[bool, float]:
            values = self.values[column][~self.excluded]
            return bool((values == 0).any()), float(values[values > 0].min(initial=np.inf))

        return self.memory(f"least of {column}", (), find)

    def distinct(self, column: int) -> Array:
        """Its finite values, or enough of them to show that they are too many to be names."""
        values = self.values[column]
        return self.memory(
            f"distinct of {column}",
            (),
            lambda: np.unique(values[np.isfinite(values)])[: MOST_NAMES + 1].copy(),
        )

    def thinned(self, skip: int) -> "Block":
        """Every row but the `skip` that follow it."""
        return Block(tuple(values[:: skip + 1] for values in self.values), self.excluded[:: skip + 1])


@dataclass(frozen=True, eq=False)
class Table:
    """Rows are numbered from 0. Methods that take `rows` want them in ascending order."""

    columns: tuple[Axis, ...] = (Axis("x"), Axis("y"))
    blocks: tuple[Block, ...] = ()
    changes: Changes = field(default_factory=Changes)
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
        names, wanted = [column.name for column in self.columns], folded(name)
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
            self._categories[column] = Axis(axis.name, "text", axis.words(values[: MOST_NAMES + 1]))
        return self._categories.get(column, axis)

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

        def change(block: Block, within: Array) -> Block:
            values = list(block.values)
            for column, value in cells.items():
                values[column] = values[column].copy()
                values[column][within] = value
            return Block(tuple(values), block.excluded)

        changes, rows = self.changes, np.atleast_1d(rows)
        read = rows[rows < len(self) - changes.added]
        for column, value in cells.items() if len(read) else ():
            after = checksums(self.columns[column], np.array([value])).item()
            changes = changes.with_cells(read, column, self.checksums(read, column), after)
        return replace(self._changed(rows, change), changes=changes)

    def with_level(self, column: int, text: str) -> tuple[Self, float]:
        """The table with this text among a text column's values, and the number that stands for it."""
        levels = tuple(dict.fromkeys([*self.columns[column].levels, text]))
        columns = _with(self.columns, column, replace(self.columns[column], levels=levels))
        return replace(self, columns=columns), levels.index(text)

    def renamed(self, column: int, name: str) -> Self:
        if not name or any(each.name == name and index != column for index, each in enumerate(self.columns)):
            raise InputError("A column needs a name that no other has.")
        names = {column: self.columns[column].name, **self.changes.names}
        changes = replace(self.changes, names={c: n for c, n in names.items() if (c, n) != (column, name)})
        columns = _with(self.columns, column, replace(self.columns[column], name=name))
        return replace(self, columns=columns, changes=changes)

    def on_clock_of(self, column: int, other: Axis) -> Self:
        """With a column's times moved to the other axis's zone."""
        before = self.columns[column]
        if not (before.dates and other.dates) or before.zone == other.zone or other.any_zone:
            return self
        after = replace(before, zone=other.zone)
        blocks = (
            Block(_with(block.values, column, after.recode(block.values[column], before)), block.excluded)
            for block in self.blocks
        )
        return replace(self, columns=_with(self.columns, column, after), blocks=tuple(blocks))

    def appended(self, cells: Mapping[int, float]) -> Self:
        """One more row; the cells not given are missing."""
        row = [np.array([cells.get(column, np.nan)], float) for column in range(len(self.columns))]
        blocks, last = list(self.blocks), Block(tuple(row), np.zeros(1, bool))
        if blocks and len(blocks[-1]) < 1024:  # a longer block is left shared with the undo history
            tail = blocks.pop()
            last = Block(tuple(map(np.append, tail.values, row)), np.append(tail.excluded, False))
        changes = replace(self.changes, added=self.changes.added + 1)
        return replace(self, blocks=(*blocks, last), changes=changes)

    def without(self, rows: Array) -> Self:
        def change(block: Block, within: Array) -> Block:
            keep = np.ones(len(block), bool)
            keep[within] = False
            return Block(tuple(values[keep] for values in block.values), block.excluded[keep])

        read = rows[: np.searchsorted(rows, len(self) - self.changes.added)]
        sums = [self.checksums(read, column) for column in range(len(self.columns))]
        changes = replace(self.changes.without(read, sums), added=self.changes.added - len(rows) + len(read))
        return replace(self._changed(rows, change), changes=changes)

    def excluding(self, rows: Array, excluded: bool = True) -> Self:
        def change(block: Block, within: Array) -> Block:
            flags = block.excluded.copy()
            flags[within] = excluded
            return Block(block.values, flags)

        return self._changed(rows, change)

    def including_all(self) -> Self:
        blocks = (Block(b.values, np.zeros(len(b), bool)) if b.excluded.any() else b for b in self.blocks)
        return replace(self, blocks=tuple(blocks))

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


def _with(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])
