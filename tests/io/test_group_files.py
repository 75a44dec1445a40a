"""Groups through the command line, and in the files that it writes."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import blr_gui
from tests.projects import subjects

FIT = "fit long.csv --x x --y y --group run"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x, y, group, _ = subjects(3, "bends", 1)
    y[14] += 20
    table = pd.DataFrame({"x": x, "y": y, "run": group + 7})
    table.to_csv("long.csv", index=False)
    table.pivot(index="x", columns="run", values="y").add_prefix("run ").to_csv("wide.csv")
    return table


def printed(output):
    return pd.read_csv(io.StringIO(output.out))


@pytest.mark.parametrize("apart", [False, True])
def test_a_posterior_and_a_project_come_back_whole(blr, table, apart):
    blr(f"{FIT} --{'' if apart else 'no-'}apart --out p.blr --out a.json")
    blr("fit p.blr --out b.json")
    fit = blr_gui.fit(table.x, table.y, group=table.run, apart=apart)
    for loaded in map(blr_gui.load, ("a.json", "b.json")):
        assert list(loaded.groups) == [7, 8, 9]
        pd.testing.assert_frame_equal(loaded.predict([1, 12]), fit.predict([1, 12]))
        pd.testing.assert_frame_equal(loaded.difference(8, 9, [1, 12]), fit.difference(8, 9, [1, 12]))


def test_a_project_finds_its_group_column_in_another_file_or_says_so(blr, table):
    blr(f"{FIT} --out p.blr")
    table[["run", "y", "x"]].to_csv("moved.csv", index=False)
    assert "3 by run" in blr("fit p.blr --data moved.csv").out
    table[["x", "y"]].to_csv("bare.csv", index=False)
    assert "no column “run”" in blr("fit p.blr --data bare.csv", 2).err


def test_repeated_y_is_the_long_table_side_by_side(blr):
    blr(f"{FIT} --out long_fit.csv")
    blr("fit wide.csv --y 2 --y 3 --y 4 --out wide_fit.csv")
    long, wide = map(pd.read_csv, ("long_fit.csv", "wide_fit.csv"))
    assert wide.column.unique().tolist() == ["run 7", "run 8", "run 9"]
    pd.testing.assert_frame_equal(long.iloc[:, 1:], wide.iloc[:, 1:])


def test_each_row_is_predicted_by_its_own_group_and_a_new_one_by_the_typical(blr):
    blr(f"{FIT} --out p.json")
    Path("new.csv").write_text("run,x\n9,2\n55,2\n7,2\n")
    fit, output = blr_gui.load("p.json"), blr("predict p.json new.csv")
    expected = [each.predict(2).upper.item() for each in (fit.groups[9], fit, fit.groups[7])]
    assert printed(output).upper.tolist() == pytest.approx(expected)
    assert "A new group, in 1 row" in output.err
    assert printed(blr("predict p.json --at 2 --group 7")).upper.item() == pytest.approx(expected[2])
    assert printed(blr("predict p.json --steps 2")).run.tolist() == [7, 7, 8, 8, 9, 9]


def test_the_table_and_the_difference_are_exported(blr, table):
    files = "--out t.csv --content groups --out d.csv --content difference --out b.xlsx"
    summary = blr(f"{FIT} --at 3 --reading 1 --area 1 2 --difference 9 7 {files}").out
    fit, difference = blr_gui.fit(table.x, table.y, group=table.run), pd.read_csv("d.csv")
    expected = fit.group_table(at=3, y=1, area=(1, 2))
    np.testing.assert_allclose(pd.read_csv("t.csv", index_col=0), expected, atol=1e-9)
    np.testing.assert_allclose(difference.iloc[:, 2:], fit.difference(9, 7, difference.x), atol=1e-9)
    assert blr_gui.read_table("b.xlsx", sheet="Groups", header_line=5)["Mean at 3"].tolist() == pytest.approx(
        [*expected.value]
    )
    assert "Slope at 3" in summary
    assert "“run 9”" in summary


@pytest.mark.usefixtures("qapp")
def test_a_group_that_is_singled_out_is_what_is_exported(blr):
    blr(f"{FIT} --show 8 --out one.csv --out one.svg --out one.html --out all.json")
    blr(f"{FIT} --layout panels --out all.svg --out all.html")
    curve = pd.read_csv("one.csv")
    np.testing.assert_allclose(curve.iloc[:, 1:], blr_gui.load("all.json").groups[8].predict(curve.x))
    assert "“8”, one of 3" in Path("one.html").read_text(encoding="utf-8")
    assert "<h2>Groups</h2>" in Path("all.html").read_text(encoding="utf-8")
    assert all(f">run {run}<" in Path("all.svg").read_text(encoding="utf-8") for run in (7, 8, 9))


def test_a_damaged_group_is_refused(blr):
    blr(f"{FIT} --no-apart --out p.json")
    document = json.loads(Path("p.json").read_text(encoding="utf-8"))
    document["groups"]["members"][1]["shared"].pop()
    Path("p.json").write_text(json.dumps(document))
    assert "damaged" in blr("predict p.json --at 1", 2).err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit long.csv --x x --y y --show 3", "no groups"),
        (f"{FIT} --show 1", "The groups are: 7, 8"),
        ("fit long.csv --x x --y y --group x", "both a group"),
        ("fit wide.csv --y 2 --y 3 --group 4", "not both"),
    ],
)
def test_a_mistake_is_named(blr, line, cause):
    assert cause in blr(line, 2).err
