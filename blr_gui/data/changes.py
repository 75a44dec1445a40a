"""What was done to a table by hand since it was read, so that it can be counted and done again."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.wording import counted
from blr_gui.data.axis import Axis, as_indices

MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads like values apart


def checksums(axis: Axis, values: Array) -> Array:
    """32 bits for each value, by which a cell is known again without being kept. Projects store them."""
    if axis.kind == "text":
        codes = as_indices(values)
        sums, used = np.zeros(len(axis.levels) + 1, np.uint32), np.unique(codes[codes >= 0])
        sums[used] = [zlib.crc32(axis.levels[code].encode(errors="replace")) for code in used]
        return sums[codes]
    bits = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)  # one NaN, and one zero
    return (bits * MIXER >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Changes:
    added: int = 0  # they are the table's last rows
    cells: Mapping[tuple[int, int], int] = field(default_factory=dict)  # (row, column): its checksum as read
    deleted: Array = field(default_factory=lambda: np.empty(0, np.int64))  # their places as read, in order
    remains: tuple[Array, ...] = ()  # their checksums, for each column
    names: Mapping[int, str] = field(default_factory=dict)  # of the renamed columns, as read

    def __str__(self) -> str:
        """Such as “2 rows added, 1 row deleted by hand”; empty if no row was."""
        counts = {"added": self.added, "changed": len(self.changed), "deleted": len(self.deleted)}
        parts = [f"{counted(count, 'row')} {verb}" for verb, count in counts.items() if count]
        return f"{', '.join(parts)} by hand" if parts else ""

    @property
    def changed(self) -> list[int]:
        return sorted({row for row, _ in self.cells})

    def as_read(self, rows: Array) -> Array:
        """The places that these rows had before any was deleted."""
        return rows + np.searchsorted(self.deleted - np.arange(len(self.deleted)), rows, side="right")

    def as_now(self, places: Array) -> Array:
        """The rows that were read at these places, and have not been deleted."""
        return places - np.searchsorted(self.deleted, places)

    def with_cells(self, rows: Array, column: int, before: Array, after: int) -> Self:
        """From their checksums. A cell that gets its first value back is no longer changed."""
        cells = dict(self.cells)
        for row, present in zip(rows.tolist(), before.tolist(), strict=True):
            if cells.setdefault((row, column), present) == after:
                del cells[row, column]
        return replace(self, cells=cells)

    def without(self, rows: Array, sums: list[Array]) -> Self:
        """`rows` were read and not added; `sums` are their present checksums, for each column."""
        cells = {}
        for (row, column), first in self.cells.items():
            above = int(np.searchsorted(rows, row))
            if above < len(rows) and rows[above] == row:
                sums[column][above] = first
            else:
                cells[row - above, column] = first
        if not len(self.deleted):
            return replace(self, cells=cells, deleted=rows, remains=tuple(sums))
        places = self.as_read(rows)
        remains = (np.insert(old, places - rows, new) for old, new in zip(self.remains, sums, strict=True))
        deleted = np.insert(self.deleted, places - rows, places)
        return replace(self, cells=cells, deleted=deleted, remains=tuple(remains))
