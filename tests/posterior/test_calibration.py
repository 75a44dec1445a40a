"""Unknown samples, against the textbook's formulas for a straight calibration line."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import blr_gui
from blr_gui.data.axis import Axis
from blr_gui.io.questions.unknowns import typed_unknowns

X = np.arange(1.0, 11)
Y = 0.2 + 0.5 * X + np.random.default_rng(0).normal(0, 0.03, 10)
LINE = stats.linregress(X, Y)


def edge(x, level, replicates=1):
    """Of the prediction band: the upper, or the lower for a level below a half."""
    sd = np.std(Y - LINE.intercept - LINE.slope * X, ddof=2)
    variance = 1 / replicates + 1 / 10 + (x - X.mean()) ** 2 / (10 * X.var())
    return LINE.intercept + LINE.slope * x + stats.t.ppf(level, 8) * sd * variance**0.5


@pytest.fixture(params=[{"basis": "polynomial:1"}, {"equation": "straight-line"}], ids=str)
def line(request):
    return blr_gui.fit(X, Y, alpha=0, **request.param)


def test_replicates_narrow_a_samples_interval(line):
    found = line.read_samples({"A": [2.0, 2.1, 2.2]}, 0.95).loc["A"]
    bounds = [optimize.brentq(lambda x, p=p: edge(x, p, 3) - 2.1, 0, 10) for p in (0.975, 0.025)]
    np.testing.assert_allclose(list(found[["replicates", "y", "lower", "upper"]]), [3, 2.1, *bounds])
    assert line.read_samples(pd.Series([2.0, 2.1, 2.2], ["A"] * 3), 0.95).loc["A"].equals(found)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_detection_limit_is_that_of_hubaux_and_vos(sign):
    expected = optimize.brentq(lambda x: edge(x, 0.05) - edge(0, 0.95), 0, 10)
    assert blr_gui.fit(X, sign * Y, equation="straight-line").detection_limit() == pytest.approx(expected)
    assert np.isnan(blr_gui.fit(X + 2000, Y, basis="polynomial:1").detection_limit())


def test_samples_outside_the_standards_are_flagged(line):
    notes = line.read_samples({"a": 0.22, "b": 0.6, "c": 3, "d": 9})["note"].tolist()
    assert notes == ["below the detection limit", "below the standards", "", "above the standards"]


def test_two_thousand_readings_are_the_most():
    assert len(typed_unknowns("0.5\n" * 2000, Axis("OD"))) == 2000
    with pytest.raises(blr_gui.InputError, match="at most 2,000"):
        typed_unknowns("0.5\n" * 2001, Axis("OD"))


def test_neither_a_pole_nor_the_end_of_a_formula_is_a_solution():
    fit = blr_gui.fit(X, 3 / (X + 1) + Y / 100, equation="a / (x + b)")
    assert fit.invert([1.0])["x"].tolist() == pytest.approx([2], abs=0.1)
    fit = blr_gui.fit(X, 1 + X / (X + 2) + Y / 100, equation="dose-response")
    assert fit.read_samples({"low": 0.5, "high": 5})["note"].tolist() == [
        f"{side} the standards; no x gives this y" for side in ("below", "above")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5 0.6\n0.5", [("", 0.5), ("", 0.6), ("", 0.5)]),
        ("A 0.5 0.6\nB: 7 8\nA 0.7", [("A", 0.5, 0.6, 0.7), ("B", 7, 8)]),
        ("patient 7\t0,5\t0,6\n12: 1e-3", [("patient 7", 0.5, 0.6), ("12", 0.001)]),
        ("S1,0.5,0.6\nS2; -0.1; 0.2", [("S1", 0.5, 0.6), ("S2", -0.1, 0.2)]),
        ("Sample\tOD 1\tOD 2\n1\t0.5\t0.6", [("1", 0.5, 0.6)]),
        ("OD\n0.5\n0.6", [("", 0.5), ("", 0.6)]),
        ("Sample\t1\t2\nA\t0.5\tNA\n\t0.6", [("A", 0.5, 0.6)]),
        ("id signal\n101 0.5", [("101", 0.5)]),
        ("S1,512,530", [("S1", 512, 530)]),
        ("1:10 dilution\t0.5", [("1:10 dilution", 0.5)]),
    ],
)
def test_names_and_replicates_are_read_as_typed(text, expected):
    assert [(name, *values) for name, values in typed_unknowns(text, Axis("OD"))] == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Sample 3 0.52", "colon"),
        ("A: 0.52, B: 1.2", "several samples"),
        ("A\t0.5\tOVER\nB\t0.6", "OVER"),
        ("0.5x\n0.6", "0.5x"),
        ("A\tB\n0.5\t0.9", "samples or replicates"),
    ],
)
def test_a_line_that_is_unclear_is_refused(text, words):
    with pytest.raises(blr_gui.InputError, match=words):
        typed_unknowns(text, Axis("OD"))
