"""Which columns and rows of a new reading are those of a table that was read before."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.data.changes import MIXER
from blr_gui.data.table import Table, folded

UNMATCHED = -1
PROBES = 1000  # values that tell whether a column is the same under another name


def match_columns(old: Table, new: Table) -> dict[int, int]:
    """By the name as read, or as it is now. Where the file has renamed one, by its place and its values."""
    places = {folded(axis.name): column for column, axis in enumerate(new.columns)}
    now = {column: axis.name for column, axis in enumerate(old.columns)}
    found: dict[int, int] = {}
    for column, name in (*(now | dict(old.changes.names)).items(), *now.items()):
        if column not in found and (key := folded(name)) in places:
            found[column] = places.pop(key)
    free = (now.keys() - found.keys()) & set(places.values())
    return found | {column: column for column in tracked(sorted(free)) if _share_values(old, new, column)}


def match_rows(old: Table, new: Table, columns: Mapping[int, int], fitted: Sequence[int]) -> Array:
    """The row of `new`, or UNMATCHED, for each row as it was read, and then for each one made by hand.

    `columns` are those that compare. Rows match in them all or, failing that, in the `fitted` ones.
    """
    found = _unmatched(old)
    keys = dict.fromkeys([frozenset(columns), frozenset(fitted)]) if set(fitted) <= columns.keys() else {}
    for key in tracked(list(keys)):
        rows, others = np.flatnonzero(found == UNMATCHED), unclaimed(found, len(new))
        if not (len(rows) and len(others)):
            break
        before = _keys(_read_and_made(old, column) for column in key)
        after = _keys(new.as_read(columns[column]) for column in key)
        own, other = _pairs(before[rows], after[others])
        own, other = rows[own], others[other]
        found[own] = other
        if len(key) < len(columns):
            # Equal x and y may be chance. They name a row that alone has them, if it has kept a neighbour
            # or the other columns have changed throughout.
            alone = _is_unique(before[own], before[: old.rows_read]) & _is_unique(after[other], after)
            throughout = 2 * (len(new) - len(others)) < min(old.rows_read, len(new))
            sure = alone & (throughout | _keep_a_neighbour(found)[own])
            found[own[~sure & (own < old.rows_read)]] = UNMATCHED
    return found


def match_in_place(old: Table, new: Table, columns: Mapping[int, int], by_value: Array) -> Array:
    """For the same lines read in another way, unless the values show that the file has changed as well."""
    if old.rows_read != len(new):
        return by_value
    identical = (np.array_equal(old.as_read(own), new.as_read(other)) for own, other in columns.items())
    moved = ((by_value != UNMATCHED) & (by_value != np.arange(len(by_value)))).any()
    return by_value if moved and not any(identical) else _shifted(old, np.arange(len(new)), 0)


def match_run(old: Table, new: Table, column: int) -> Array:
    """For a lone column, whose values repeat: by where it overlaps itself, as it grows or rolls."""
    before, after = old.as_read(column), new.as_read(0)
    probe = min(32, (min(len(before), len(after)) + 1) // 2)
    down, up = (b.tobytes().find(a[:probe].tobytes()) // 4 for a, b in ((before, after), (after, before)))

    def agreeing(shift: int) -> Array:
        rows = np.arange(max(-shift, 0), min(len(before), len(after) - shift))
        same: Array = rows[before[rows] == after[rows + shift]]
        return same if 2 * len(same) > len(rows) else same[:0]

    shift = max((0, down, -up), key=lambda each: len(agreeing(each)))
    return _shifted(old, agreeing(shift), shift)


def unclaimed(found: Array, count: int) -> Array:
    """Those of the new table's `count` rows that no old one matches."""
    free = np.ones(count, bool)
    free[found[found != UNMATCHED]] = False
    return np.flatnonzero(free)


def _unmatched(old: Table) -> Array:
    return np.full(old.rows_read + len(old.made_by_hand), UNMATCHED)


def _shifted(old: Table, rows: Array, shift: int) -> Array:
    found = _unmatched(old)
    found[rows] = rows + shift
    return found


def _keep_a_neighbour(found: Array) -> Array:
    steps = np.pad((np.diff(found) == 1) & (found[:-1] != UNMATCHED), 1)
    either: Array = steps[:-1] | steps[1:]
    return either


def _share_values(old: Table, new: Table, column: int) -> bool:
    fewer, more = sorted((old.as_read(column), new.as_read(column)), key=len)
    probes = np.unique(fewer[:: len(fewer) // PROBES + 1])
    return 2 * len(np.unique(more[np.isin(more, probes)])) > len(probes)


def _read_and_made(table: Table, column: int) -> Array:
    return np.append(table.as_read(column), table.checksums(table.made_by_hand, column))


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
