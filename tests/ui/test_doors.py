"""The window, the command line and the API give one answer to one question."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QLocale
from PySide6.QtTest import QTest

import blr_gui
from tests.ui.robot import cells


@pytest.fixture
def doors(robot, blr, tmp_path, monkeypatch):
    """A hump, opened in the window, fitted through the API, and exported by the command line."""
    monkeypatch.chdir(tmp_path)
    x = np.linspace(0, 10, 40)
    y = 30 - (x - 4) ** 2 + np.random.default_rng(0).normal(0, 0.5, 40)
    pd.DataFrame({"x": x, "y": y}).to_csv("hump.csv", index=False)
    blr("fit hump.csv --out hump.json")
    table = blr_gui.read_table("hump.csv")
    return robot.open(tmp_path / "hump.csv"), blr_gui.fit(table.x, table.y)


def test_the_findings_and_the_accuracy_are_the_same(doors, blr):
    robot, fit = doors
    panel, printed = robot.panel("summary"), blr("fit hump.csv --accuracy").out
    assert re.search(r"highest at x (3.9|4.0)", fit.findings()[0])
    assert all(each in printed and each in panel.found.toPlainText() for each in fit.findings())
    assert panel.accuracy.toPlainText() in printed
    assert f"holds {fit.accuracy()['coverage']:.0%}" in printed
    assert fit.accuracy()["rmse"] == pytest.approx(0.5, rel=0.3)


def test_a_reading_with_no_solution_keeps_its_row_and_its_note(doors, blr):
    robot, fit = doors
    QTest.keyClicks((panel := robot.panel("invert")).input, "26 50")
    robot.settle()
    printed, given = pd.read_csv(io.StringIO(blr("invert hump.json 26 50").out)), fit.read_samples([26, 50])
    for found in (cells(panel.grid), printed, given):
        assert_allclose(found["x"], [2, 6, np.nan], atol=0.1)
    note = panel.grid.table.columns[-1].text(2)
    assert "no x gives this y" in note == printed.note[2] == given.note[1]
    assert note in blr("fit hump.csv --reading 50").out


def test_other_models_are_ranked_alike_and_can_be_fitted_by_name(doors, blr):
    robot, fit = doors
    table, shown = fit.compare(), cells(robot.panel("compare").grid)
    assert_allclose(table.log_evidence, shown["Evidence"])
    lines = blr("fit hump.csv --compare").out.partition("Other models\n")[2].splitlines()[1:]
    assert all(name in line for name, line in zip(table.index, lines, strict=True))
    [own], best = table[table.in_use].itertuples(), next(table.dropna().itertuples())
    assert own.log_evidence == pytest.approx(fit.log_evidence)
    data = blr_gui.read_table("hump.csv")
    again = blr_gui.fit(data.x, data.y, basis=best.basis, equation=best.equation)
    assert again.log_evidence == pytest.approx(best.log_evidence)


def test_a_back_test_is_the_same(doors, blr):
    robot, fit = doors
    verdict, found = robot.panel("backtest").verdict.text(), fit.backtest(0.2)
    assert verdict in blr("fit hump.csv --backtest 20%").out
    assert (found["rows"], found["naive"], fit.backtest(length=2)["rows"]) == (8, "the last value", 8)
    assert f"{found['rmse']:.3g}" in verdict
    with pytest.raises(blr_gui.InputError, match="needs the data"):
        blr_gui.load("hump.json").backtest()


@pytest.mark.parametrize("typed", ["−2,5", "-2.5", " -25e-1"])
def test_a_typed_number_is_read_alike(doors, blr, typed):
    robot, fit = doors
    (panel := robot.panel("predict")).input.setPlainText(typed)
    robot.settle()
    printed = pd.read_csv(io.StringIO(blr(f"predict hump.json --at '{typed}'").out))
    for found in (cells(panel.grid)["Predicted"], printed["mean"], fit.predict([typed])["mean"]):
        assert_allclose(found, fit.predict([-2.5])["mean"])


def test_a_project_keeps_the_decimal_mark_of_its_questions(doors, blr, monkeypatch, tmp_path):
    robot, _ = doors
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("de_DE"))
    QTest.keyClicks(robot.panel("predict").input, "1,125")
    robot.settle().window.files.write(tmp_path / "hump.blr")
    robot.settle()
    assert "\n1.125 " in blr("fit hump.blr").out


def test_the_api_sets_a_pictures_title_and_size(doors, tmp_path):
    doors[1].export("hump.svg", title="A hump", size="85x60mm")
    text = (tmp_path / "hump.svg").read_text(encoding="utf-8")
    assert 'width="85mm" height="60mm"' in text
    assert "A hump" in text
