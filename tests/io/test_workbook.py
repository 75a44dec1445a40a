import re
import shutil
import subprocess
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import blr_gui

pytestmark = pytest.mark.xdist_group("workbooks")  # so that only one worker recalculates them

FIRST_ROW, FIRST_EMPTY_ROW = 8, 19


def sheet(path, name):
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)


def cell(address, value):
    if isinstance(value, pd.Timestamp):
        serial = (value - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
        value = serial if serial > 60 else str(value)
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{address}"><v>{float(value)!r}</v></c>'


def type_into(source, target, x):
    """A copy with x and a level of 90% typed in, and no cached value that could pass for a result."""
    typed = {"B5": 0.9}
    for row, values in enumerate(pd.DataFrame(x).itertuples(index=False), FIRST_EMPTY_ROW):
        typed |= {
            f"{letter}{row}": value for letter, value in zip("ABCD", values, strict=False) if pd.notna(value)
        }
    with zipfile.ZipFile(source) as before, zipfile.ZipFile(target, "w") as after:
        for name in before.namelist():
            xml = re.sub(r"</f><v>[^<]*</v>", "</f>", before.read(name).decode())
            for address, value in typed.items() if name.endswith("sheet1.xml") else ():
                old = re.search(rf'<c r="{address}"[^>]*?(/>|>.*?</c>)', xml)[0]
                xml = xml.replace(old, cell(address, value))
            after.writestr(name, xml)


@pytest.fixture(scope="module")
def books(cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    for name, case in cases.items():
        case.fit.export(folder / f"{name}.xlsx")
    return folder


@pytest.fixture(scope="module")
def recalculated(cases, books, tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    typed, done, profile = map(tmp_path_factory.mktemp, ("typed", "done", "profile"))
    for name, case in cases.items():
        type_into(books / f"{name}.xlsx", typed / f"{name}.xlsx", case.x)
    blr_gui.fit(pd.Series([1, 2, 3], name="=1+1"), [1, 3, 2]).export(typed / "cells.csv")
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "xlsx"]
    subprocess.run(
        [*command, "--outdir", done, *typed.iterdir()], check=True, capture_output=True, timeout=300
    )
    return done


def test_a_typed_x_gives_the_mean_and_both_bands(recalculated, case, case_name):
    linearised = blr_gui.Result(case.fit.posterior.linearised)
    expected, width = linearised.predict(case.x, level=0.9), len(case.fit.posterior.x_axes)
    rows = [row[width : width + 7] for row in sheet(recalculated / f"{case_name}.xlsx", "Predict")]
    assert rows[FIRST_ROW - 2] == list(expected)
    np.testing.assert_allclose(rows[FIRST_EMPTY_ROW - 1 :][: len(expected)], expected, rtol=1e-9, atol=1e-12)


def test_cached_values_are_those_of_a_recalculation(books, recalculated, case, case_name):
    width, paths = len(case.fit.posterior.x_axes), [f / f"{case_name}.xlsx" for f in (books, recalculated)]
    for name, columns in (("Working", slice(None)), ("Predict", slice(width, width + 7, 3))):
        before, after = ([row[columns] for row in sheet(path, name)[FIRST_ROW - 1 :][:6]] for path in paths)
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
    assert f"<td>2025</td><td>{year[0]:.7g}</td>" in (tmp_path / "fit.html").read_text(encoding="utf-8")
