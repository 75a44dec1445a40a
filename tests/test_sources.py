"""The file that the data came from is found again, and is never written over."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import blr_gui
from blr_gui import cli
from blr_gui.io.stored.project_file import load_project, save_project

TABLE = "x,y\n1,1.1\n2,1.9\n3,30\n4,3.9\n5,5.1\n"


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A project with its outlier excluded, and its data in a folder beside it."""
    monkeypatch.chdir(tmp_path)
    Path("study/raw").mkdir(parents=True)
    Path("study/raw/data.csv").write_text(TABLE)
    path = Path("study/work.blr")
    assert not cli.main(
        ["fit", "study/raw/data.csv", "--basis", "polynomial:1", "--alpha", "0", "--out", str(path)]
    )
    project, view = load_project(path)
    save_project(project.with_table(project.table.excluding(np.array([2]))), view, path)
    return path


def as_version_1(path, **changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["project.json"]) | {"version": 1} | changes
    del document["relative_path"]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(document)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_the_source_is_protected_after_its_folder_is_moved_or_copied(study, move, version, capsys):
    if version == 1:
        as_version_1(study)
    move("study", "elsewhere")
    for source in Path().glob("*/raw/data.csv"):
        assert cli.main(["fit", "elsewhere/work.blr", "--out", str(source)]) == 2
        assert "the file that the data came from" in capsys.readouterr().err
        assert source.read_text() == TABLE
    found = "study" if (move, version) == (shutil.copytree, 1) else "elsewhere"
    assert load_project(Path("elsewhere/work.blr"))[0].source.path == str(
        Path(found, "raw/data.csv").resolve()
    )


def test_zoned_files_are_predicted_as_instants_or_by_version_1_as_written(study, capsys):
    for name, first, zone in (("utc", 0, "Z"), ("tokyo", 9, "+09:00")):
        Path(f"{name}.csv").write_text(
            "t,y\n" + "".join(f"2021-01-01T{first + k:02}:00{zone},{k}\n" for k in range(5))
        )

    def first_mean(source):
        assert not cli.main(["fit", source, "--basis", "polynomial:1", "--out", "t.json", "--out", "t.blr"])
        capsys.readouterr()
        assert not cli.main(["predict", "t.json", "tokyo.csv"])
        return float(capsys.readouterr().out.splitlines()[1].split(",")[1])

    assert first_mean("utc.csv") == pytest.approx(0, abs=1e-6)
    report = ["“t”: dates, as written, without their time zone."]
    as_version_1(
        Path("t.blr"), columns=[{"name": "t", "kind": "date"}, {"name": "y"}], source={"report": report}
    )
    assert first_mean("t.blr") == pytest.approx(9)


def test_a_project_moved_alone_keeps_its_source(study):
    shutil.move(study, "alone.blr")
    assert load_project(Path("alone.blr"))[0].source.path == str(Path("study/raw/data.csv").resolve())


def test_saving_never_looks_at_the_source(study, monkeypatch):
    project, view = load_project(study)
    looked = []
    for name in ("stat", "lstat"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, real=real, **how: looked.append(path) or real(path, **how))
    save_project(project, view, study)
    assert looked
    assert not [path for path in looked if "raw" in Path(path).parts]


def test_the_api_never_exports_over_a_table_that_it_read(study):
    table = blr_gui.read_table("study/raw/data.csv")
    fit = blr_gui.fit(table["x"].to_numpy(), np.log(table["y"].to_numpy()))
    with pytest.raises(blr_gui.InputError, match="came from"):
        fit.export("study/../study/raw/data.csv")
    fit.export("curve.csv")
    blr_gui.read_table("curve.csv")
    blr_gui.fit(table["x"], table["y"]).export("curve.csv")
    assert Path("study/raw/data.csv").read_text() == TABLE


def test_a_projects_model_and_exclusions_are_fitted_to_other_data(study, capsys):
    Path("new.csv").write_text("y,x\n6.2,6\n5.1,5\n3.9,4\n30,3\n1.9,2\n")
    assert not cli.main(["fit", str(study), "--data", "new.csv", "--out", "new.json"])
    line = np.polyfit([6, 5, 4, 2], [6.2, 5.1, 3.9, 1.9], 1)[::-1]
    assert blr_gui.load("new.json").coefficients()["estimate"].tolist() == pytest.approx(line)
    assert "1 new row, and lacks 1 of the earlier rows. Kept: 1 exclusion." in capsys.readouterr().err
    for source in ("new.csv", "study/raw/data.csv"):
        assert cli.main(["fit", str(study), "--data", "new.csv", "--out", source]) == 2


def test_other_data_must_have_the_columns_or_be_told_them(study, capsys):
    Path("new.csv").write_text("a,b,c\n10,7,1\n20,8,3\n30,9,4\n")
    assert cli.main(["fit", str(study), "--data", "new.csv"]) == 2
    assert "no column “x”" in capsys.readouterr().err
    assert not cli.main(["fit", str(study), "--data", "new.csv", "--x", "b", "--y", "c", "--out", "new.json"])
    assert blr_gui.load("new.json").coefficients()["estimate"]["b"] == pytest.approx(1.5)
    assert cli.main(["fit", "new.csv", "--data", "new.csv"]) == 2
