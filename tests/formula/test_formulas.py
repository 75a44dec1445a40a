"""The language of formulas. Values are checked against Python's own arithmetic, and slopes against mpmath."""

import math

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blr_gui.formula.calculus import derivative, linear_names
from blr_gui.formula.expression import Program, names_in
from blr_gui.formula.parsing import FUNCTIONS, FormulaError, parse


def value(expression, **values):
    return Program([expression], list(values))(*values.values())[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -9),
        ("2^x^2", 512),
        ("2^-x", 0.125),
        ("x - 2 - 1", 0),
        ("12 / x / 2", 2),
        ("2 × x² − 1e1", 8),
        ("x ** 2 * [1 + {x}]", 36),
        ("LN(x) + Max(x, pi)", math.log(3) + math.pi),
    ],
)
def test_formulas_are_read_as_mathematicians_write_them(text, expected):
    assert value(parse(text), x=3.0) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "words", "culprit"),
    [
        ("a * (x + 1", "never closed", "("),
        ("a * x)", "no opening one", ")"),
        ("2 x", "operator is missing", "x"),
        ("a * * x", "missing before", "*"),
        ("a + ", "ends too soon", "+"),
        ("expp(x)", "no function", "expp"),
        ("0,5 * x", "decimals with a point", ","),
        ("max(x)", "two values", "max"),
        ("1e999 * x", "too large", "1e999"),
        ("__import__('os')", "no function", "__import__"),
        ("x.real", "can't have", "."),
    ],
)
def test_a_fault_is_named_and_pointed_at(text, words, culprit):
    with pytest.raises(FormulaError, match=words) as caught:
        parse(text)
    assert text[caught.value.start : caught.value.stop] == culprit


@pytest.mark.parametrize(
    ("text", "words"),
    [("x" + " " * 1000, "too long"), ("(" * 400 + "x" + ")" * 400, "deeply"), ("x" + "+x" * 400, "deeply")],
    ids=["long", "nested", "chained"],
)
def test_length_and_depth_have_limits(text, words):
    with pytest.raises(FormulaError, match=words):
        parse(text)


@given(st.text("ax12.e+-*/^(), ²", max_size=12))
def test_any_text_is_read_or_refused_with_a_place(text):
    try:
        expression = parse(text)
    except FormulaError as error:
        place = error.start, error.stop
    else:
        place = 0, 0
        assert isinstance(value(expression, **dict.fromkeys(names_in(expression), 1.0)), float)
    assert 0 <= place[0] <= place[1] <= len(text)


@pytest.mark.parametrize("name", [each for each in FUNCTIONS if not each.startswith("arc")])
def test_each_functions_slope_is_right(name):
    text = f"{name}(x^x / 2{', 1 - x' * (name in ('min', 'max'))}) * x"
    scope = vars(mpmath) | {"abs": abs, "min": min, "max": max}
    expected = mpmath.diff(lambda x: eval(text.replace("^", "**"), scope | {"x": x}), 0.7)
    assert value(derivative(parse(text), "x"), x=0.7) == pytest.approx(float(expected), rel=1e-12)


def test_parameters_are_linear_only_if_they_are_so_together():
    assert linear_names(parse("a * (x + b) * exp(-k * x) + c"), "abkc") == ["a", "c"]
