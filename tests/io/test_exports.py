import ast
import json
import re
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import blr_gui
from blr_gui import InputError
from blr_gui.analysis.fit import analyse
from blr_gui.data.axis import Axis
from blr_gui.formula.expression import trace
from blr_gui.io.csv_text import csv_text
from blr_gui.io.export.equation import equation
from blr_gui.io.export.formats import FORMATS, export
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.tracing import PYTHON, SPREADSHEET
from blr_gui.io.questions.predictors import to_predictors
from blr_gui.io.tables.chunk import CORRECT_ROUNDING
from blr_gui.project import Source, View
from tests.io.pages import Page


def subject_of(result, view=None, source=None, **display):
    project = result._fit.project.with_display(**display)
    fit = analyse(replace(project, source=source or project.source))
    return Subject(fit.posterior, fit, view)


def table_of(subject, folder, content=None):
    export(subject, folder / "out.csv", content)
    return pd.read_csv(folder / "out.csv", **CORRECT_ROUNDING)


def test_the_python_module_predicts_with_numpy_alone(case, tmp_path):
    case.fit.export(path := tmp_path / "model.py")
    imports = [
        n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Import | ast.ImportFrom)
    ]
    assert list(map(ast.unparse, imports)) == ["import numpy as np"]
    predict = runpy.run_path(str(path))["predict"]
    for level in (None, 0.99):
        expected, predicted = case.fit.predict(case.x, level), pd.DataFrame(predict(case.x, level))
        pd.testing.assert_frame_equal(predicted, expected, rtol=1e-9, atol=1e-12)


def test_the_python_module_takes_single_values_text_dates_and_rows(cases, tmp_path):
    row = cases["several"].x[:1]
    for name, x, same in (
        ("flat", 2, 2),
        ("dates", "2031-05-06", "2031-05-06"),
        ("several", row.to_numpy()[0], row),
    ):
        cases[name].fit.export(path := tmp_path / f"{name}.py")
        predicted = runpy.run_path(str(path))["predict"](x)
        np.testing.assert_allclose(predicted["upper"], cases[name].fit.predict(same)["upper"])


def test_formulas_keep_the_order_of_operations():
    expression = trace(lambda x, k: -(x**2) - (k - x) / (k * x) + np.floor((-2) ** (k + 1)), x="A1", k="B1")
    assert SPREADSHEET.formula(expression) == "(-(A1^2))-(B1-A1)/(B1*A1)+INT((-2)^(B1+1))"
    assert PYTHON.steps(trace(lambda a: np.exp(a + 1) * (a + 1), a="a")) == (
        {"b": "a + 1"},
        ["np.exp(b) * b"],
    )


def evaluate(text, symbols):
    """Read an equation as a person would."""
    total, _, legend = text.replace("^", "**").partition("\n\nwhere\n")
    names = {"min": np.minimum, "max": np.maximum, "acos": np.arccos, "acosh": np.arccosh, "ln": np.log}
    names = vars(np) | names | {"asinh": np.arcsinh, "asin": np.arcsin} | symbols
    for head, result, steps in re.findall(r"  (f\d+\(.*?\)) = (.*)((?:\n    with .*)*)", legend):
        exec(f"def {head}:{steps.replace('with ', '')}\n    return {result}", names)
    left, right = re.sub(r"(x\d) is blank", r"blank_\1", total).split(" = ", 1)
    for x, usual in re.findall(r"a blank (x\d) counts elsewhere as (.*)", legend):
        names[f"blank_{x}"], names[x] = np.isnan(names[x]), np.nan_to_num(names[x], nan=float(usual))
    if scale := re.search("  x is (.*“x”.*)", legend):
        names["x"] = eval(scale[1].replace("“x”", "x"), names)
    names["f"] = eval(f"({right})", names)
    if mean := re.search(r"  the mean of y is (.*)((?:\n    with .*)*)", legend):
        exec(mean[2].replace("    with ", ""), names)
        return eval(mean[1], names)
    return np.exp(names["f"]) if left == "ln(y)" else names["f"]


def test_the_equation_gives_the_mean(case, case_name):
    posterior, text = case.fit.posterior, equation(case.fit.posterior)
    symbols = {"sd": posterior.weights.noise}
    if posterior.design.equation:  # its formula is of x and y as they stand
        text = text.replace("lambda", "height")
        symbols |= {name: float(value) for name, value in re.findall(r"  (\w+) = (.*)", text)}
        posterior = replace(posterior, x_axes=(replace(posterior.x_axes[0], log=False),))
    for column, (axis, x) in enumerate(
        zip(posterior.x_axes, to_predictors(case.x, posterior).T, strict=True), 1
    ):
        if axis.dates:
            x = (axis.typed(x) - np.datetime64(re.search("days since (.*)", text)[1])) / np.timedelta64(
                1, "D"
            )
        symbols["x"] = symbols[f"x{column}"] = (
            axis.typed(x) if axis.levels or axis.knee else axis.transform(x)
        )
    within = slice(1, -2) if case_name in ("wild", "zeros") else slice(None)  # before they go on straight
    with np.errstate(divide="ignore"):  # at a dose of zero
        found, mean = evaluate(text, symbols), case.fit.predict(case.x)["mean"].to_numpy()
    if case_name != "timestamps":  # their raw powers cancel, whatever the precision
        np.testing.assert_allclose(np.broadcast_to(found, mean.shape)[within], mean[within], rtol=1e-9)


def test_a_polynomial_is_written_in_the_users_units():
    x = pd.Series([10.0, 11, 12, 13], name="dose")
    text = equation(
        blr_gui.fit(x, (1 - 2 * x + 3 * x**2).rename("y"), basis="polynomial:2", alpha=0).posterior
    )
    numbers = re.fullmatch(r"y = (\S+) - (\S+)\*x \+ (\S+)\*x\^2\n\nwhere\n  x is dose", text).groups()
    assert list(map(float, numbers)) == pytest.approx([1, 2, 3])


def test_the_curve_has_both_bands_at_the_shown_level(line, tmp_path):
    curve = table_of(subject_of(line, level=0.95), tmp_path).set_index("x")
    bounds = curve.loc[3, ["curve_lower", "curve_upper", "lower", "upper"]]
    assert list(bounds) == pytest.approx([2.8195, 3.2605, 2.4999, 3.5801], abs=1e-4)


def test_the_curve_spans_the_view_or_the_data_up_to_the_horizon(line, tmp_path):
    subjects = Subject(line.posterior), subject_of(line, horizon=9.0), subject_of(line, View((-2, 3), (0, 1)))
    assert [list(table_of(each, tmp_path)["x"].iloc[[0, -1]]) for each in subjects] == [
        [1, 5],
        [1, 9],
        [-2, 3],
    ]


def test_the_curve_is_what_predict_gives_at_its_x(case, tmp_path):
    curve, width = table_of(Subject(case.fit.posterior), tmp_path), len(case.fit.posterior.x_axes)
    curve = curve.rename(columns=str.strip).map(lambda v: v.strip() if isinstance(v, str) else v)
    for label, fit in (case.fit.groups or {None: case.fit}).items():
        own = curve if label is None else curve[curve.iloc[:, 0] == label].iloc[:, 1:]
        assert len(own)
        np.testing.assert_allclose(
            own.iloc[:, width:], fit.predict(own.iloc[:, :width]), rtol=1e-9, atol=1e-12
        )


def test_other_predictors_are_held_as_shown(cases, tmp_path):
    curve = table_of(subject_of(cases["several"].fit, predictor=2, held=((0, 2.5),)), tmp_path)
    assert list(curve.iloc[:, 0]) == pytest.approx([2.5] * len(curve))
    assert curve["day"].is_unique


def test_weights_and_draws_are_in_the_users_units(line, tmp_path):
    weights = table_of(subject_of(line, level=0.95), tmp_path, "weights").set_index("weight")
    assert list(weights.loc["x", ["estimate", "lower", "upper"]]) == pytest.approx(
        [1, 0.8441, 1.1559], abs=1e-4
    )
    draws = table_of(Subject(line.posterior), tmp_path, "draws")
    assert list(draws) == ["intercept", "x"]
    assert draws["x"].between(0.8441, 1.1559).mean() == pytest.approx(0.95, abs=0.025)


def test_csv_cells_are_exact_and_never_formulas():
    columns = [
        (Axis("=1+1"), np.array([0.1 + 0.2, np.nan])),
        (Axis("n"), np.array([1871.0, -2])),
        (Axis("t", "date"), np.array([1.5, np.nan])),
        (Axis("a,b", "text", ("@x", 'q"\n')), np.array([0.0, 1])),
    ]
    expected = ' =1+1,n,t,"a,b"\n0.30000000000000004,1871,1970-01-02T12:00:00, @x\n,-2,,"q""\n"\n'
    assert "".join(csv_text(columns)) == expected


def test_the_arrays_load_without_pickle(line, tmp_path):
    line.export(path := tmp_path / "fit.npz")
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    assert list(arrays["labels"]) == ["intercept", "x"]
    assert list(arrays["mean"]) == pytest.approx([0.04, 1])
    assert (arrays["covariance"][1, 1], arrays["dof"]) == pytest.approx((0.0024, 3))
    np.testing.assert_allclose(arrays["predicted_mean"], 0.04 + arrays["x"][:, 0])
    assert json.loads(str(arrays["description"]))["terms"][0]["basis"] == {"name": "polynomial", "degree": 1}


@pytest.mark.usefixtures("qapp")
def test_the_report_is_one_file_that_shows_text_as_typed(cases, tmp_path):
    source = Source("<b>.csv", report=("<u>line 3",), credit="<s>them")
    subject = replace(subject_of(cases["several"].fit, source=source), notices=("<script>mind",))
    export(subject, path := tmp_path / "report.html")
    page = Page(path)
    assert not page.tags & {"i", "b", "u", "s", "r", "script"}
    assert {link[:22] for link in page.links} == {"data:image/png;base64,"}
    for text in (
        "a<b and <i>c",
        "=1+1",
        "<b>.csv",
        "<u>line 3",
        "<s>them",
        "<script>mind",
        "cross-validation",
    ):
        assert text in page.text


@pytest.mark.usefixtures("qapp")
def test_the_report_names_an_outlier(tmp_path):
    x = np.arange(30.0)
    blr_gui.fit(x, np.where(x == 11, 77, x + np.cos(9 * x)), basis="polynomial:1", alpha=0).export(
        tmp_path / "r.html"
    )
    assert ["12", "11", "77"] in [row[:3] for row in Page(tmp_path / "r.html").rows]


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(
    "kind",
    [each for each in FORMATS if each.groups != "needed" and each.content != "scored"],
    ids=lambda kind: kind.title,
)
def test_every_format_is_written_without_data(kind, cases, tmp_path):
    starts = {".png": b"\x89PNG", ".pdf": b"%PDF", ".svg": b"<", ".xlsx": b"PK", ".npz": b"PK"}
    for subject in (Subject(cases["logs"].fit.posterior), subject_of(cases["empty"].fit)):
        export(subject, path := tmp_path / f"out{kind.suffix.upper()}", kind.content)
        assert path.stat().st_size > 100
        assert path.read_bytes().startswith(starts.get(kind.suffix, b""))


def test_the_source_and_unknown_formats_are_refused(line, tmp_path):
    (data := tmp_path / "data.csv").write_text("x,y")
    subject = subject_of(line, source=Source("data.csv", str(data)))
    for name, content, message in (
        ("data.csv", None, "data came from"),
        ("a.doc", None, r"one of .*\.json"),
        ("a.csv", "other", "curve, weights, draws"),
        ("a.json", "draws", "no choice"),
    ):
        with pytest.raises(InputError, match=message):
            export(subject, tmp_path / name, content)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x,y"]
