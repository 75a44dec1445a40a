import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from blr_gui.analysis.fit import analyse
from blr_gui.core.errors import InputError
from blr_gui.core.progress import Cancelled, listener
from blr_gui.data.axis import Axis
from blr_gui.data.block import BLOCK_ROWS
from blr_gui.data.table import Table
from blr_gui.io.frames import to_table
from blr_gui.io.stored.project_file import load_project, save_project
from blr_gui.model.spec import parse_spec
from blr_gui.project import Display, GivenPrior, Project, Questions, Settings, Source, Variables, View
from tests.projects import project_of

SAMPLES = Path(__file__).parent / "samples"
VIEW = View((0.5, 7.0), (-1.0, 6.0))
TABLE = Table.of(
    [Axis("x"), Axis("Länge (µm)"), Axis("day", "date"), Axis("=kind", "text", ("a", 'b"\n'))],
    np.array(
        [
            [1, 2, 3, 4, 5, 6],
            [1.1, 1.9, 3.2, 3.9, 5.1, 99],
            [0, 1.5, np.nan, 3, 4, 5],
            [0, 1, np.nan, 0, 1, 0],
        ]
    ),
    np.arange(6) == 5,
)
PROJECT = Project(
    TABLE,
    Variables(x_range=(0.0, 10.0)),
    Settings((parse_spec("polynomial:1"),), alpha=0.0, domain=(1.0, 5.0), frame=VIEW),
    Display(frozenset({"samples", "legend"}), 0.95, 7, 3, held=((0, 2.5),), lessons=(3, 5), horizon=8.0),
    Source("d.csv", "d.csv", {"kinds": ((2, "date"),), "missing": ("?",), "sheet": None}, ("Read 6 rows.",)),
)


@pytest.fixture
def saved(tmp_path):
    save_project(PROJECT, VIEW, path := tmp_path / "work.blr")
    return path


def assert_same(loaded, project):
    assert replace(loaded, table=project.table) == project
    assert loaded.table.columns == project.table.columns
    for column in range(len(project.table.columns)):
        np.testing.assert_array_equal(loaded.table.column(column), project.table.column(column))
        np.testing.assert_array_equal(loaded.table.as_read(column), project.table.as_read(column))
    assert str(loaded.table.changes) == str(project.table.changes)
    flags = [np.concatenate([[], *(block.excluded for block in p.table.blocks)]) for p in (loaded, project)]
    np.testing.assert_array_equal(*flags)


def round_trip(project, path):
    save_project(project, None, path)
    return load_project(path)[0]


def test_everything_comes_back(saved):
    project, view = load_project(saved)
    assert_same(project, PROJECT)
    assert isinstance(view, View)
    assert view == VIEW


def test_version_1_is_still_read():
    project, view = load_project(SAMPLES / "version-1.blr")
    unturned = replace(PROJECT.source, options=PROJECT.source.options | {"turn": False})
    assert_same(project.with_display(ghost=None), replace(PROJECT, source=unturned, older=True))
    assert view == VIEW
    for posterior in (analyse(project).posterior, project.display.ghost):
        assert posterior.coefficients()["estimate"] == pytest.approx([0.04, 1])


@pytest.mark.parametrize(
    "project",
    [
        Project(),
        PROJECT.with_bases(0, parse_spec("spline:7:1+gaussian:3:0.1+fourier:2+drift")),
        PROJECT.with_display(limits=(np.float64(1), np.inf), predictor=np.int64(0)),
        replace(PROJECT, source=Source("not utf-8 \udcff.csv")),
    ],
    ids=["empty", "terms", "numpy and infinity", "undecodable name"],
)
def test_unusual_projects_come_back(project, tmp_path):
    assert_same(round_trip(project, tmp_path / "a.blr"), project)


def test_an_edited_table_of_several_blocks_comes_back(tmp_path):
    values = np.random.default_rng(0).normal(size=(BLOCK_ROWS + 9, 2)).T
    table = Table.of(Table().columns, values).without(np.array([3])).excluding(np.array([BLOCK_ROWS + 1]))
    project = Project(
        table.appended({0: 1.0}).with_cells(5, {1: 0}), questions=Questions("1\n2", readings="3")
    )
    assert_same(round_trip(project, tmp_path / "a.blr"), project)


@pytest.mark.parametrize("earlier", [False, True])
def test_priors_give_the_same_fit(earlier, tmp_path):
    prior = (
        analyse(PROJECT).posterior
        if earlier
        else GivenPrior(np.array([1.0, 2]), np.array([[2, 1], [1, 3.0]]))
    )
    project = PROJECT.with_settings(prior=prior, beta=4.0)
    before, after = (analyse(each).posterior for each in (project, round_trip(project, tmp_path / "a.blr")))
    np.testing.assert_allclose(after.weights.mean, before.weights.mean, rtol=1e-14)


def rewrite(path, changes=None, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["project.json"] = json.dumps(json.loads(members["project.json"]) | (changes or {}))
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3}, "newer"),
        ({"format": "other"}, "not a project"),
        ({"rows": 10**15}, "does not hold"),
        ({"variables": {"y": 9}}, "not among its columns"),
        ({"variables": {"x": [0, 2]}}, "bases"),
        ({"settings": {"beta": -1}}, "β must be"),
        ({"settings": {"prior": {"mean": [1], "covariance": [[1, 2]]}}}, "square"),
        ({"display": {"level": 2}}, "out of range"),
        ({"display": {"predictor": 1}}, "predictor"),
        ({"changes": {"added": 7}}, "edits"),
        ({"changes": {"cells": [[6, 0, 1]]}}, "edits"),
        ({"changes": {"deleted": 1}}, "does not hold"),
        ({"display": {"ghost": 3}}, "ghost"),
        ({"columns": [{"name": "a", "kind": "text"}] * 4}, "unknown values"),
    ],
)
def test_a_changed_file_is_refused_in_one_line(saved, changes, message):
    rewrite(saved, changes)
    with pytest.raises(InputError, match=rf"^work\.blr .*{message}[^\n]*$"):
        load_project(saved)


def test_a_compressed_file_is_not_unpacked(saved):
    rewrite(saved, compression=zipfile.ZIP_DEFLATED)
    with pytest.raises(InputError, match="compressed"):
        load_project(saved)


def test_a_cut_or_a_flipped_byte_is_refused_or_harmless(saved):
    whole = saved.read_bytes()
    for place in range(0, len(whole), 7):
        saved.write_bytes(whole[:place])
        with pytest.raises(InputError):
            load_project(saved)
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0xA5]) + whole[place + 1 :])
        try:
            loaded = load_project(saved)[0]
        except InputError:
            continue
        assert_same(loaded, PROJECT)


def test_cancelling_leaves_the_old_file(saved):
    def cancel(fraction):
        if fraction > 0.5:
            raise Cancelled

    token = listener.set(cancel)
    with pytest.raises(Cancelled):
        save_project(PROJECT.with_display(seed=9), None, saved)
    listener.reset(token)
    assert list(saved.parent.iterdir()) == [saved]
    assert_same(load_project(saved)[0], PROJECT)


SAVE = """
import sys, pathlib, numpy
from blr_gui.core.progress import listener
from blr_gui.io.stored.project_file import save_project
from blr_gui.data.table import Table
from blr_gui.project import Project
{}
save_project(Project(Table.of(Table().columns, numpy.ones((2, 300_000)))), None, pathlib.Path(sys.argv[1]))
"""


def saving(path, preparation):
    command = [sys.executable, "-c", SAVE.format(preparation), str(path)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes)


def test_a_process_killed_during_a_save_leaves_the_old_file(saved):
    with saving(saved, "listener.set(lambda done: done > 0.4 and input('halfway\\n'))") as process:
        assert process.stdout.readline() == "halfway\n"
        process.kill()
    assert_same(load_project(saved)[0], PROJECT)


def test_a_disk_that_fills_gives_a_message_and_loses_nothing(saved):
    pytest.importorskip("resource")
    with saving(
        saved, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    ) as process:
        assert "InputError: Can't write" in process.stderr.read().splitlines()[-1]
    assert list(saved.parent.iterdir()) == [saved]
    assert_same(load_project(saved)[0], PROJECT)


def dirty():
    """Squares with two wild points, from a file."""
    x = np.linspace(0, 9, 60)
    y = (0.3 + x + np.random.default_rng(0).normal(0, 0.2, 60)) ** 2 + 400 * np.isin(np.arange(60), [7, 33])
    return replace(project_of(x, y), source=Source("dirty.csv"))


def test_the_choices_are_stored_and_no_search_is_run_again(tmp_path, monkeypatch):
    fit, at = analyse(dirty()), np.linspace(0, 12, 7)[:, None]
    save_project(fit.project.keeping(fit.model), None, tmp_path / "work.blr")
    monkeypatch.delattr("blr_gui.analysis.choice.search")
    again = analyse(load_project(tmp_path / "work.blr")[0])
    assert (again.model.response.name, again.outliers.tolist()) == ("positive", [7, 33])
    for name, column in fit.posterior.predict(at).items():
        np.testing.assert_array_equal(again.posterior.predict(at)[name], column)


def test_stored_choices_give_way_to_an_edit():
    fit = analyse(dirty())
    project = fit.project.keeping(fit.model)
    assert analyse(project.with_table(project.table.without(np.array([7])))).outliers.tolist() == [32]


def test_a_version_1_project_says_how_its_fit_has_changed():
    older = replace(dirty(), older=True)
    [notice] = (each for each in analyse(older).notices if each.name == "upgraded")
    assert "sets outliers aside" in notice.text
    assert not analyse(notice.remedy.apply(older)).posterior.set_aside
    assert "upgraded" not in [
        each.name for each in analyse(load_project(SAMPLES / "version-1.blr")[0]).notices
    ]


def test_very_many_texts_are_stored_beside_the_document_and_come_back(tmp_path):
    names = [f"é\n{place}" for place in range(140_000, 0, -1)] * 2 + [None]
    table = to_table(pd.DataFrame({"x": 1.0, "y": 2.0, "name": names}))
    save_project(Project(table), None, path := tmp_path / "many.blr")
    again = load_project(path)[0].table
    assert again.columns[2].typed(again.column(2)).tolist() == names
    with zipfile.ZipFile(path) as archive:
        assert archive.getinfo("project.json").file_size < 10_000
