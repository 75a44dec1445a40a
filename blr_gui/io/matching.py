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
    found = np.full(old.rows_read + len(old.made_by_hand), UNMATCHED)
    keys = dict.fromkeys([frozenset(columns), frozenset(fitted)]) if set(fitted) <= columns.keys() else {}
    for key in tracked(list(keys)):
        rows, others = _left_over(found, len(new))
        if not (len(rows) and len(others)):
            break
        before, after = (
            _keys(_read_and_made(old, c) for c in key),
            _keys(new.as_read(columns[c]) for c in key),
        )
        own, other = _pairs(before[rows], after[others])
        own, other = rows[own], others[other]
        if len(key) < len(columns):
            # Equal x and y may be chance. They name a row if no other has them, and most rows left agree.
            alone = _is_unique(before[own], before[: old.rows_read]) & _is_unique(after[other], after)
            most = 2 * np.count_nonzero(alone) > min(int(np.searchsorted(rows, old.rows_read)), len(others))
            sure = (alone & most) | (own >= old.rows_read)
            own, other = own[sure], other[sure]
        found[own] = other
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


def _read_and_made(table: Table, column: int) -> Array:
    made = checksums(table.columns[column], table.take(table.made_by_hand, column))
    return np.append(table.as_read(column), made)


def _is_unique(keys: Array, among: Array) -> Array:
    among = np.sort(among)
    return ~np.isin(keys, among[1:][among[1:] == among[:-1]])


def _keys(columns: Iterable[Array]) -> Array:
    """64 bits for each row, from its cells' checksums."""
    keys = np.zeros(1, np.uint64)
    for sums in columns:
        keys = keys * MIXER + sums
    return keys


def _pairs(old: Array, new: Array) -> tuple[Array, Array]:
    """The places of equal keys. Of several alike, the first goes with the first, and so on."""
    shared = min(len(old), len(new))
    agree = np.append(old[:shared] == new[:shared], False)
    start = int(agree.argmin())  # so a file that only grew needs no sort
    own, other = (start + np.argsort(keys[start:], kind="stable") for keys in (old, new))
    old, new = old[own], new[other]
    place = np.searchsorted(new, old) + np.arange(len(old)) - np.searchsorted(old, old)
    paired = place < np.searchsorted(new, old, side="right")
    return np.append(np.arange(start), own[paired]), np.append(np.arange(start), other[place[paired]])
