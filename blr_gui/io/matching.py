"""Which columns and rows of a new reading are those of a table that was read before."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from blr_gui.changes import MIXER, checksums
from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.table import Table

UNMATCHED = -1
PROBES = 1000  # values that tell whether a column is the same under another name


def match_columns(old: Table, new: Table) -> dict[int, int]:
    """By the name as read or, where the file has renamed one, by its place and its values."""
    places = {axis.name.strip().casefold(): column for column, axis in enumerate(new.columns)}
    names = (old.changes.names.get(column, axis.name) for column, axis in enumerate(old.columns))
    found = {c: places[key] for c, name in enumerate(names) if (key := name.strip().casefold()) in places}
    free = set(range(min(len(old.columns), len(new.columns)))) - found.keys() - set(found.values())
    return found | {column: column for column in tracked(sorted(free)) if _share_values(old, new, column)}


def match_rows(
    old: Table, new: Table, columns: Mapping[int, int], fitted: Sequence[int], in_place: bool
) -> Array:
    """The row of `new`, or UNMATCHED, for each row as it was read, and then for each one made by hand.

    `columns` are those that compare. With `in_place`, the rows are the same ones, read in another way.
    """
    found, made = np.full(old.rows_read + len(old.made_by_hand), UNMATCHED), old.made_by_hand
    if set(fitted) <= columns.keys():
        for key in dict.fromkeys([frozenset(columns), frozenset(fitted)]):
            before = _keys(
                np.append(old.as_read(c), checksums(old.columns[c], old.take(made, c))) for c in key
            )
            after = _keys(new.as_read(columns[c]) for c in key)
            rows, others = _left_over(found, len(new))
            own, other = _pairs(before[rows], after[others])
            # Equal x and y may be chance. They show a row's other cells to have changed only if most agree.
            candidates = min(int(np.searchsorted(rows, old.rows_read)), len(others))
            trusted = len(key) == len(columns) or 2 * len(own) > candidates
            kept = trusted | (rows[own] >= old.rows_read)
            found[rows[own[kept]]] = others[other[kept]]
    if in_place and old.rows_read == len(new):
        same = np.intersect1d(*_left_over(found, len(new)), assume_unique=True)
        found[same] = same
    return found


def unclaimed(found: Array, count: int) -> Array:
    """Those of the new table's `count` rows that no old one matches."""
    free = np.ones(count, bool)
    free[found[found != UNMATCHED]] = False
    return np.flatnonzero(free)


def _left_over(found: Array, count: int) -> tuple[Array, Array]:
    return np.flatnonzero(found == UNMATCHED), unclaimed(found, count)


def _share_values(old: Table, new: Table, column: int) -> bool:
    fewer, more = sorted((old.as_read(column), new.as_read(column)), key=len)
    probes = np.unique(fewer[:: len(fewer) // PROBES + 1])
    return 2 * len(np.unique(more[np.isin(more, probes)])) > len(probes)


def _keys(columns: Iterable[Array]) -> Array:
    """64 bits for each row, from its cells' checksums."""
    keys = np.zeros(1, np.uint64)
    for sums in columns:
        keys = keys * MIXER + sums
    return keys


def _pairs(old: Array, new: Array) -> tuple[Array, Array]:
    """The places of equal keys. Of several alike, the first goes with the first, and so on."""
    shared = min(len(old), len(new))
    start = int(
        np.append(old[:shared] == new[:shared], False).argmin()
    )  # a file that only grew needs no sort
    own, other = (start + np.argsort(keys[start:], kind="stable") for keys in (old, new))
    old, new = old[own], new[other]
    place = np.searchsorted(new, old) + np.arange(len(old)) - np.searchsorted(old, old)
    paired = place < np.searchsorted(new, old, side="right")
    return np.append(np.arange(start), own[paired]), np.append(np.arange(start), other[place[paired]])
