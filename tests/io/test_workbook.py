import re
import shutil
import subprocess
import zipfile
from datetime import date
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import blr_gui
from blr_gui.analysis.fit import analyse
from blr_gui.core.numerals import rounded_interval
from blr_gui.io.answers.readings import readings
from blr_gui.io.export.formats import export
from blr_gui.io.export.subject import Subject
from blr_gui.model.equation import Equation
from tests.io.pages import Page
from tests.jobs import opened
from tests.projects import project_of

pytestmark = pytest.mark.xdist_group("workbooks")  # so that only one worker recalculates them

FIRST_ROW, FIRST_EMPTY_ROW = 8, 19


def sheet(path, name):
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)


def live(path, name):
    """That sheet or, where each group has its own, the last of them."""
    with CalamineWorkbook.from_path(path) as book:
        return [each for each in book.sheet_names if re.match(rf"{name}\b", each)][-1]


def cell(address, value):
    if isinstance(value, pd.Timestamp):
        serial = (value - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
        value = serial if serial > 60 else str(value)
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{address}"><v>{float(value)!r}</v></c>'


def with_x(x):
    """And a level of 90%."""
    typed = {"B5": 0.9}
    for row, values in enumerate(pd.DataFrame(x).itertuples(index=False), FIRST_EMPTY_ROW):
        typed |= {
            f"{letter}{row}": value for letter, value in zip("ABCD", values, strict=False) if pd.notna(value)
        }
    return typed


def type_into(source, target, typed, sheet):
    """A copy with these cells typed in, and no cached value that could pass for a result."""
    with CalamineWorkbook.from_path(source) as book:
        place = book.sheet_names.index(sheet) + 1
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(target, "w") as after:
        for name in before.namelist():
            xml = re.sub(r"</f><v>[^<]*</v>", "</f>", before.read(name).decode())
            for address, value in typed.items() if name.endswith(f"sheet{place}.xml") else ():
                old = re.search(rf'<c r="{address}"[^>]*?(/>|>.*?</c>)', xml)[0]
                xml = xml.replace(old, cell(address, value))
            after.writestr(name, xml)


@pytest.fixture(scope="module")
def books(cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    for name, case in cases.items():
        case.fit.export(folder / f"{name}.xlsx")
    return folder


TYPED = {
    "runs": {"A9": "new", "B9": 10, "C9": 0.9, "E9": 0.94},
    "falling": {"A8": "new", "B8": 2.0, "C8": 2.1},
}


@pytest.fixture(scope="module")
def calibrations(books):
    """Each with the samples that its workbook was made with, and then the one that is typed into it."""
    x = np.linspace(0, 8, 30)
    falling = project_of(x, 1 + 3 * np.exp(-0.6 * x) + np.random.default_rng(1).normal(0, 0.05, 30))
    runs = opened(books, "DNase").with_equation(Equation("dose-response"))
    made = {
        "runs": (runs, "Run 3, A: 0.52 0.55\nRun 1, B: 1.2\nC: 1.0", "Run 10, new: 0.9 0.94"),
        "falling": (falling, "A: 3\nB: 1.5 1.6 1.4", "new: 2.0 2.1"),
    }
    for name, (project, own, _) in made.items():
        fit = analyse(project.with_questions(readings=own, predict="0.7\n3.5"))
        export(Subject(fit.posterior, fit), books / f"{name}.xlsx")
    return {
        name: project.with_questions(readings=f"{own}\n{new}") for name, (project, own, new) in made.items()
    }


@pytest.fixture(scope="module")
def recalculated(cases, calibrations, books, tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    typed, done, profile = map(tmp_path_factory.mktemp, ("typed", "done", "profile"))
    for name, case in cases.items():
        type_into(path := books / f"{name}.xlsx", typed / path.name, with_x(case.x), live(path, "Predict"))
    for name in calibrations:
        type_into(books / f"{name}.xlsx", typed / f"{name}.xlsx", TYPED[name], "Read x")
    blr_gui.fit(pd.Series([1, 2, 3], name="=1+1"), [1, 3, 2]).export(typed / "cells.csv")
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "xlsx"]
    subprocess.run(
        [*command, "--outdir", done, *typed.iterdir()], check=True, capture_output=True, timeout=300
    )
    return done


def test_a_typed_x_gives_the_mean_and_both_bands(recalculated, case, case_name):
    posterior, path = case.fit.posterior, recalculated / f"{case_name}.xlsx"
    *_, own = [posterior] if live(path, "Predict") == "Predict" else posterior.groups
    linearised = blr_gui.Result(own.linearised)
    expected, width = linearised.predict(case.x, level=0.9), len(case.fit.posterior.x_axes)
    rows = [row[width : width + 7] for row in sheet(path, live(path, "Predict"))]
    assert rows[FIRST_ROW - 2] == list(expected)
    slack = 1e-12 + 1e-9 * expected["sigma"].min()  # a bound may lie near zero
    np.testing.assert_allclose(rows[FIRST_EMPTY_ROW - 1 :][: len(expected)], expected, rtol=1e-9, atol=slack)


def test_cached_values_are_those_of_a_recalculation(books, recalculated, case, case_name):
    width, paths = len(case.fit.posterior.x_axes), [f / f"{case_name}.xlsx" for f in (books, recalculated)]
    for name, columns in (("Working", slice(None)), ("Predict", slice(width, width + 7, 3))):
        before, after = (
            [row[columns] for row in sheet(path, live(path, name))[FIRST_ROW - 1 :][:6]] for path in paths
        )
        np.testing.assert_allclose(before, after, rtol=1e-9, atol=1e-9)


def test_the_weights_and_the_chart_follow_the_level(recalculated, cases):
    fit, path = cases["flat"].fit, recalculated / "flat.xlsx"
    np.testing.assert_allclose([row[1:5] for row in sheet(path, "Weights")[4:]], fit.coefficients(0.9))
    np.testing.assert_allclose([row[1:3] for row in sheet(path, "Covariance")[4:]], fit.covariance())
    x, *lines = np.array([row[:4] for row in sheet(path, "Curve")[4:]]).T
    np.testing.assert_allclose(lines, fit.predict(x, 0.9)[["mean", "lower", "upper"]].T)


def test_an_equations_workbook_says_that_its_bands_are_linearised(books, cases):
    assert "linearised" in sheet(books / "dose.xlsx", "Predict")[2][0]
    found = [row[1:5] for row in sheet(books / "dose.xlsx", "Parameters")[4:]]
    np.testing.assert_allclose(found, cases["dose"].fit.parameters())


def test_users_text_stays_text(books, recalculated, cases):
    posterior = cases["several"].fit.posterior
    for folder in (books, recalculated):
        assert sheet(folder / "several.xlsx", "Predict")[6][:3] == [axis.name for axis in posterior.x_axes]
        assert [row[0].strip() for row in sheet(folder / "several.xlsx", "Weights")[4:]] == posterior.labels()
    assert sheet(recalculated / "cells.xlsx", "cells")[0][0].strip() == "=1+1"


def test_there_is_a_chart_with_the_data_and_the_bands(books):
    with zipfile.ZipFile(books / "dates.xlsx") as book:
        assert book.read("xl/charts/chart1.xml").count(b"<c:ser>") == 6


def test_a_model_too_large_for_a_workbook_is_refused(tmp_path):
    fit = blr_gui.fit([1, 2, 3], [1, 3, 2], basis="gaussian:1000", alpha=1, beta=1, standardize=False)
    with pytest.raises(blr_gui.InputError, match="at most 1,000 weights"):
        fit.export(tmp_path / "large.xlsx")


def test_a_series_brings_its_forecast_and_its_totals(cases, tmp_path):
    fit = cases["series"].fit
    for name in ("fit.xlsx", "fit.html"):
        fit.export(tmp_path / name)
    rows, forecast = sheet(tmp_path / "fit.xlsx", "Forecast")[5:], fit.forecast(12)
    assert [pd.Timestamp(row[0]) for row in rows[:12]] == forecast.index.tolist()
    np.testing.assert_allclose([row[1:4] for row in rows[:12]], forecast[["mean", "lower", "upper"]])
    year = fit.total(forecast.index[:4]).iloc[0].tolist()
    assert rows[0][5:9] == ["2025", *map(pytest.approx, year)]
    assert ["2025", *rounded_interval(*year)] in Page(tmp_path / "fit.html").rows


@pytest.mark.parametrize("name", TYPED)
def test_a_typed_y_gives_the_x_that_the_program_reads(books, recalculated, calibrations, name):
    expected = np.column_stack([each.values for each in readings(analyse(calibrations[name])).columns[-4:-1]])
    for folder, count in ((books, len(expected) - 1), (recalculated, len(expected))):
        header, *rows = sheet(folder / f"{name}.xlsx", "Read x")[4:]
        first = header.index("Mean reading") + 1
        np.testing.assert_allclose(
            [row[first : first + 3] for row in rows[:count]], expected[:count], rtol=2e-4
        )
        assert rows[count][first] == ""


def test_a_workbook_opens_on_the_users_own_values(books, calibrations):
    with zipfile.ZipFile(books / "runs.xlsx") as book:
        assert 'activeTab="1"' in book.read("xl/workbook.xml").decode()
    assert [row[0] for row in sheet(books / "runs.xlsx", "Read x")[5:9]] == ["A", "B", "C", ""]
    assert [row[0] for row in sheet(books / "runs.xlsx", "Predict")[7:]] == [0.7, 3.5]


@pytest.mark.parametrize("count", [2, 5])
def test_groups_of_series_get_their_own_formulas_while_they_are_few_and_never_a_typical_ones(tmp_path, count):
    months, level = pd.date_range("2010", periods=36, freq="MS"), np.repeat(100.0 * np.arange(count), 36)
    y = level + np.random.default_rng(0).normal(size=len(level))
    blr_gui.fit(np.tile(months, count), y, group=level).export(path := tmp_path / "fit.xlsx")
    with CalamineWorkbook.from_path(path) as book:
        names = [name for name in book.sheet_names if name.startswith("Predict")]
    firsts = [sheet(path, name)[FIRST_ROW - 1][:2] for name in names]
    expected = [[date(2013, 1, 1), pytest.approx(each, abs=2)] for each in (0, 100)]
    assert firsts == (expected if count == 2 else [])
    assert sheet(path, "Groups")[4][:2] == ["group", "Forecast for December 2013"]
