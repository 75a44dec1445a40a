"""A project's work carried to another reading. Rows are known by their values, wherever they stand."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blr_gui import InputError
from blr_gui.data.axis import Axis
from blr_gui.data.table import Table
from blr_gui.io.opening.loading import project_from
from blr_gui.io.opening.reloading import carry
from blr_gui.io.stored.project_file import load_project, save_project
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.reader import read
from blr_gui.model.spec import parse_spec
from blr_gui.project import Project, Source, View


def reading(header, rows, name="data.csv", **options):
    text = Pasted("\n".join([header, *rows]))
    project = project_from(read(text, ReadOptions(**options)), text, ReadOptions(**options))
    return replace(project, source=replace(project.source, name=name, path=f"/data/{name}", pasted=None))


def rows_of(project):
    """Each as it would be written, with ! if it is excluded."""
    table = project.table
    columns = [map(axis.format, table.column(c)) for c, axis in enumerate(table.columns)]
    flags = np.concatenate([block.excluded for block in table.blocks])
    return [",".join(cells) + "!" * bool(flag) for *cells, flag in zip(*columns, flags, strict=True)]


def worked(project):
    """The second row excluded, the third changed, the fourth deleted, and one added."""
    x, y = project.variables.x[0], project.variables.y
    table = project.table.excluding(np.array([1])).with_cells(2, {y: 7}).without(np.array([3]))
    return project.with_table(table.appended({x: 2.5, y: 9}).renamed(y, "level"))


TIED = [f"{x},5" for x in range(1, 7)]


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (TIED, "1,5 2,5! 3,7 5,5 6,5 2.5,9"),
        (["0,5", *TIED], "0,5 1,5 2,5! 3,7 5,5 6,5 2.5,9"),
        ([*TIED[1:], "7,5"], "2,5! 3,7 5,5 6,5 7,5 2.5,9"),
        (TIED[::-1], "6,5 5,5 3,7 2,5! 1,5 2.5,9"),
        (["1,5", "2,5", "2.5,9", "3,7", "4,5", "5,5"], "1,5 2,5! 2.5,9 3,7 5,5"),
    ],
    ids=["same", "grown at the top", "rolled", "re-sorted", "caught up"],
)
def test_work_follows_its_rows(rows, expected, saved, tmp_path):
    old = worked(reading("x,y", TIED))
    if saved:
        save_project(old, None, tmp_path / "work.blr")
        old = load_project(tmp_path / "work.blr")[0]
    for _ in range(2):
        old, _, _, losses = carry(old, None, reading("x,y", rows), strict=True)
        assert (rows_of(old), old.y_axis.name, losses) == (expected.split(), "level", "")


def test_work_whose_rows_are_gone_is_named_and_lands_on_no_other():
    carried = carry(worked(reading("x,y", TIED)), None, reading("x,y", [*TIED[4:], "7,5", "8,5"]), True)
    assert rows_of(carried.project) == ["5,5", "6,5", "7,5", "8,5", "2.5,9"]
    assert "2 new rows, and lacks 4" in carried.news
    assert "1 edited cell, 1 exclusion, 1 deletion" in carried.losses


def test_a_point_added_to_one_days_data_stays_out_of_anothers():
    carried = carry(
        worked(reading("x,y", TIED)), None, reading("x,y", ["1,3", "2,4", "3,5"], "next.csv"), True
    )
    assert rows_of(carried.project) == ["1,3", "2,4", "3,5"]
    assert "1 edited cell, 1 added row" in carried.losses
    assert carried.project.source.files == ("/data/next.csv", "/data/data.csv")


def test_rows_are_found_when_a_counter_is_renumbered_and_columns_come_and_go():
    old = worked(reading("no,x,y,note", [f"{n},{row},a" for n, row in enumerate(TIED)]))
    new = reading("Y,extra,no,x", [f"5,1,{n},{x}" for n, x in enumerate(range(6, 0, -1))])
    project = carry(old, None, new, strict=True).project
    assert rows_of(project) == ["5,1,0,6", "5,1,1,5", "7,1,3,3", "5,1,4,2!", "5,1,5,1", "9,,,2.5"]
    assert (project.variables.x, project.variables.y) == ((3,), 0)


def test_twins_in_x_and_y_are_told_apart_by_their_other_cells():
    old = reading("who,x,y", ["ann,1,5", "bob,1,5", "cy,2,6", "di,3,7"])
    old = old.with_table(old.table.excluding(np.array([1])))
    for rows, excluded in ((["bob,1,5", "al,1,5", "ann,1,5"], ["bob,1,5!"]), (["ann,1,5", "ed,1,5"], [])):
        project = carry(old, None, reading("who,x,y", rows), True).project
        assert [row for row in rows_of(project) if "!" in row] == excluded


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2), st.booleans()), min_size=1), st.randoms())
def test_a_shuffled_file_has_the_same_rows_excluded(rows, random):
    def project(rows):
        x, y, excluded = np.array(rows, float).T
        return Project(Table.of([Axis("x"), Axis("y")], [x, y], excluded > 0), source=Source("a.csv"))

    shuffled = project([(x, y, False) for x, y, _ in random.sample(rows, len(rows))])
    assert sorted(rows_of(carry(project(rows), None, shuffled, True).project)) == sorted(
        rows_of(project(rows))
    )


def test_texts_are_carried_by_their_words_and_not_their_numbers():
    old = (
        reading("kind,x,y", ["b,1,1", "c,2,3", "c,3,4"]).with_columns((1, 0), 2).with_display(held=((1, 1),))
    )
    table, code = old.table.with_level(0, "z")
    new = reading("kind,x,y", ["a,0,0", "b,1,1", "c,2,3", "c,3,4"])
    project = carry(old.with_table(table.with_cells(0, {0: code})), None, new, True).project
    assert rows_of(project) == ["a,0,0", "z,1,1", "c,2,3", "c,3,4"]
    assert project.x_axes[1].format(project.display.held[0][1]) == "c"


def test_times_stay_on_their_clock_as_a_file_rolls_into_summer():
    rows = ["2021-03-28T01:00+01:00,1", "2021-03-28T03:00+02:00,2", "2021-03-28T04:00+02:00,3"]
    old = reading("t,y", rows)
    old = old.with_table(old.table.excluding(np.array([1])))
    project = carry(old, None, reading("t,y", rows[1:]), True).project
    assert rows_of(project) == ["2021-03-28 02:00,2!", "2021-03-28 03:00,3"]


def test_a_note_added_to_a_row_leaves_it_excluded():
    old = reading("x,y,note", ["1,2,ok", "2,9,ok", "3,4,ok"])
    old = old.with_table(old.table.excluding(np.array([1])))
    project = carry(old, None, reading("x,y,note", ["2,9,spilt", "3,4,ok", "4,5,ok"]), True).project
    assert rows_of(project)[0] == "2,9,spilt!"


def test_a_newcomer_with_the_x_and_y_of_a_row_that_rolled_off_is_not_excluded():
    old = reading("who,x,y", ["ann,1,5", "bob,2,6", "cy,3,7"])
    old = old.with_table(old.table.excluding(np.array([0])))
    carried = carry(old, None, reading("who,x,y", ["bob,2,6", "cy,3,7", "di,1,5"]), True)
    assert "1 exclusion" in carried.losses


@pytest.mark.parametrize(
    ("values", "row"), [("345557891", 3), ("5345557895", 4), ("5557895", 1), ("91827364", None)]
)
def test_a_lone_column_is_followed_as_it_grows_or_rolls(values, row):
    old = reading("y", list("34555789"))
    project = carry(
        old.with_table(old.table.excluding(np.array([3]))), None, reading("y", values), True
    ).project
    assert [place for place, each in enumerate(rows_of(project)) if "!" in each] == [row] * (row is not None)


def test_swapping_day_and_month_leaves_an_exclusion_on_its_line():
    rows = ["02/01/2020,5", "01/02/2020,5", "03/03/2020,6"]
    old = reading("day,y", rows, day_first=True)
    old = old.with_table(old.table.excluding(np.array([0])))
    assert (
        rows_of(carry(old, None, reading("day,y", rows, day_first=False), False).project)[0]
        == "2020-02-01,5!"
    )


def test_a_column_may_be_renamed_to_meet_the_next_file():
    old = reading("t,v", TIED)
    old = old.with_table(old.table.renamed(1, "volts"))
    assert carry(old, None, reading("t,temp,volts", ["1,20,3", "2,21,4"]), True).project.variables.y == 2


def test_a_column_that_the_file_renamed_is_known_by_its_values():
    old = reading("x,y", ["1,2", "2,4", "3,7"])
    assert "“y” is now “mass”" in carry(old, None, reading("x,mass", ["1,2", "2,4", "4,8"]), True).news
    with pytest.raises(InputError, match="no column “y”"):
        carry(old, None, reading("x,mass", ["1,30", "2,50"]), strict=True)


def test_the_model_goes_to_other_columns_where_that_was_asked_for():
    old = reading("x,y", TIED).with_bases(0, parse_spec("spline:7")).with_settings(alpha=2.0, beta=3.0)
    carried = carry(old, None, reading("a,b", ["10,1", "20,2"], "other.csv"), strict=False)
    assert carried.project.settings == old.settings
    assert "“a” is fitted in place of “x”" in carried.losses


@pytest.mark.parametrize(
    ("options", "second"), [({"decimal": ","}, "2002,2500!"), ({"kinds": ((0, "date"),)}, "2002-01-01,2.5!")]
)
def test_another_import_setting_keeps_the_model_and_the_exclusions(options, second):
    rows = [f"{2001 + k};{k + 1}.500" for k in range(5)]
    old = reading("year;y", rows, decimal=".").with_bases(0, parse_spec("spline:7")).with_settings(alpha=2.0)
    old = old.with_table(old.table.excluding(np.array([1])))
    carried = carry(old, None, reading("year;y", rows, **{"decimal": "."} | options), strict=False)
    assert (rows_of(carried.project)[1], carried.project.settings, carried.losses) == (
        second,
        old.settings,
        "",
    )


def test_settings_in_units_that_x_no_longer_has_are_dropped_and_named():
    rows = [f"{2001 + k},{k}" for k in range(5)]
    old = reading("year,y", rows).with_variables(x_range=(2001.0, 2003.0))
    carried = carry(old, None, reading("year,y", rows, kinds=((0, "date"),)), strict=False)
    assert carried.project.variables.x_range is None
    assert "old units of “year”" in carried.losses


@pytest.mark.parametrize(("row", "stays"), [("2.5,5.5", True), ("9,5", False), ("2,50", False)])
def test_the_view_stays_only_if_it_shows_the_new_points(row, stays):
    view = View((1.5, 3.5), (0, 10))
    assert carry(reading("x,y", TIED), view, reading("x,y", [*TIED, row]), True).view == (
        view if stays else None
    )


def test_other_data_are_announced_by_their_name_only_if_that_differs():
    old, rows = reading("x,y", TIED), ["7,1", "8,2", "9,3"]
    renamed, reread = reading("x,y", rows, "next.csv"), reading("x,y", rows, delimiter="comma")
    assert carry(old, None, renamed, True).news.startswith(
        "next.csv takes the place of data.csv, with 3 rows"
    )
    assert carry(old, None, reread, True).news.startswith("data.csv has 3 new rows, and lacks 6")
