from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from blr_gui import InputError
from blr_gui.data.axis import Axis
from blr_gui.data.table import Table


def in_blocks_of_four(count):
    with mock.patch("blr_gui.data.table.BLOCK_ROWS", 4):
        return Table.of([Axis("x"), Axis(" Mass ")], [np.arange(float(count)), np.zeros(count)])


@given(
    st.lists(st.tuples(st.sampled_from(["add", "move", "remove", "exclude"]), st.sets(st.integers(0, 12))))
)
def test_edits_do_what_they_do_to_a_list(edits):
    original = table = in_blocks_of_four(10)
    rows = [[float(row), False] for row in range(10)]
    for number, (edit, chosen) in enumerate(edits, 100):
        chosen = np.array(sorted(row for row in chosen if row < len(rows)), int)
        if edit == "add":
            table, rows = table.appended({0: number}), [*rows, [number, False]]
        elif edit == "move" and len(chosen):
            table, rows[chosen[0]][0] = table.with_cells(chosen[0], {0: number}), number
        elif edit == "remove":
            table, rows = table.without(chosen), [each for row, each in enumerate(rows) if row not in chosen]
        elif edit == "exclude":
            table = table.excluding(chosen)
            rows = [[value, excluded or row in chosen] for row, (value, excluded) in enumerate(rows)]
    assert len(table) == len(rows)
    assert table.column(0).tolist() == [value for value, _ in rows]
    assert table.take(np.arange(0, len(rows), 3), 0).tolist() == [value for value, _ in rows[::3]]
    assert [flag for block in table.blocks for flag in block.excluded] == [flag for _, flag in rows]
    assert not any(block.excluded.any() for block in table.including_all().blocks)
    assert_array_equal(original.column(0), np.arange(10))


def test_an_edit_shares_all_that_it_does_not_touch():
    before = in_blocks_of_four(12)
    after = before.with_cells(5, {0: -1})
    assert [new is old for new, old in zip(after.blocks, before.blocks, strict=True)] == [True, False, True]
    assert after.blocks[1].values[1] is before.blocks[1].values[1]


def test_cells_not_given_are_missing():
    assert_array_equal(Table().appended({0: 1}).column(1), [np.nan])


def test_a_column_is_found_by_header_or_position():
    table = in_blocks_of_four(1)
    assert [table.find(name) for name in ("x", "mass", " MASS", "2", "1")] == [0, 1, 1, 1, 0]
    with pytest.raises(InputError, match="The columns are: x"):
        table.find("3")


def test_a_new_category_gets_the_next_number():
    table = Table((Axis("soil", "text", ("clay", "sand")),))
    assert table.with_level(0, "sand")[1] == 1
    assert table.with_level(0, "loam")[1] == 2


EDITS = st.tuples(st.sampled_from(["add", "move", "remove"]), st.sets(st.integers(0, 12), min_size=1))


@given(st.lists(EDITS))
def test_a_table_counts_its_edits_and_knows_how_it_was_read(edits):
    original = table = in_blocks_of_four(10)
    rows = ["read"] * 10
    for number, (edit, chosen) in enumerate(edits, 100):
        chosen = np.array(sorted(row for row in chosen if row < len(rows)), int)
        if edit == "add":
            table, rows = table.appended({0: number}), [*rows, "added"]
        elif edit == "move" and len(chosen):
            table = table.with_cells(chosen[0], {0: number})
            rows[chosen[0]] = rows[chosen[0]].replace("read", "changed")
        elif edit == "remove":
            table, rows = table.without(chosen), [each for row, each in enumerate(rows) if row not in chosen]
    changes = table.changes
    assert (changes.added, len(changes.changed)) == (rows.count("added"), rows.count("changed"))
    assert len(changes.deleted) == 10 - rows.count("read") - rows.count("changed")
    assert_array_equal(table.as_read(0), original.as_read(0))


def test_a_cell_that_gets_its_value_back_is_not_changed():
    changed = in_blocks_of_four(3).with_cells(1, {0: 7})
    assert (str(changed.changes), str(changed.with_cells(1, {0: 1}).changes)) == ("1 row changed by hand", "")


def test_an_edit_in_a_long_block_leaves_the_rest_of_it_shared():
    values = np.arange(5000.0)
    table = Table.of([Axis("x"), Axis("y")], [values, values]).with_formula("twice", "2 * y")
    once = table.with_cells(2500, {1: -1.0})
    twice = once.with_cells(2500, {1: -2.0})
    assert np.array_equal(twice.column(2), 2 * np.where(values == 2500, -2, values))
    [changed] = set(twice.blocks) - set(once.blocks)
    assert len(changed) < 100
