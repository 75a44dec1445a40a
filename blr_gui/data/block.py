"""A run of a table's rows, which remembers what has been worked out from it."""

from dataclasses import dataclass, field

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.memory import Memory

BLOCK_ROWS = 2**17
SHORT_BLOCK = 2**10  # rows that are cheap to copy at each edit
EDITED_ROWS = 32  # that are parted from a longer block, around the one that is edited
MOST_NAMES = 10_000


@dataclass(frozen=True, eq=False)
class Block:
    values: tuple[Array, ...]  # float64, one for each column
    excluded: Array
    shown: Array | None = None  # the rows that pass the table's filters, if it has any
    memory: Memory = field(default_factory=Memory, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.excluded)

    @property
    def passes(self) -> Array:
        return np.ones(len(self), bool) if self.shown is None else self.shown

    @property
    def included(self) -> Array:
        """The rows that are neither excluded nor filtered out."""
        return ~self.excluded & self.passes

    @property
    def count_shown(self) -> int:
        return len(self) if self.shown is None else int(np.count_nonzero(self.shown))

    def least(self, column: int) -> tuple[bool, float]:
        """Among the rows that are included: whether any is zero, and the least value above zero."""

        def find() -> tuple[bool, float]:
            values = self.values[column][self.included]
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

    def codes_shown(self, column: int) -> list[float]:
        """Of a text column with few levels."""

        def find() -> list[float]:
            values = self.values[column] if self.shown is None else self.values[column][self.shown]
            return list(np.flatnonzero(np.bincount(values[values >= 0].astype(np.intp))))

        return self.memory(f"codes of {column}", (), find)

    def thinned(self, skip: int) -> "Block":
        """Every row that is shown, but the `skip` that follow it."""
        every = slice(None, None, skip + 1)
        return self.only(every if self.shown is None else np.flatnonzero(self.shown)[every])

    def only(self, rows: Array | slice) -> "Block":
        shown = None if self.shown is None else self.shown[rows]
        return Block(tuple(values[rows] for values in self.values), self.excluded[rows], shown)
