import math

import pytest

from blr_gui.core.numerals import numeral, rounded_interval
from blr_gui.data.axis import Axis
from blr_gui.figure.ticks import ticks


@pytest.mark.parametrize(
    ("interval", "words"),
    [
        ((212.684, 197.2, 229.9), "213 197 230"),
        ((180_796.06, 151_234.0, 212_987.0), "181,000 151,000 213,000"),
        ((2.5e9 + 17, 2.4e9, 2.6e9), "2,500,000,000 2,400,000,000 2,600,000,000"),
        ((-0.016412, -0.04612, 0.01391), "−0.016 −0.046 0.014"),
        ((-0.0001, -1.5, 1.5), "0.0 −1.5 1.5"),
        ((0.1234, 0.1, 5678.9), "0.12 0.10 5,700"),  # a far end doesn't round the rest away
        ((3.0, 1.234, math.inf), "3 1 ∞"),
        ((1.5, 1.5, 1.5), "1.5 1.5 1.5"),
        ((3.14159e-12, 3.1e-12, 3.2e-12), "3.142e-12 3.1e-12 3.2e-12"),
    ],
)
def test_an_estimate_has_the_digits_that_its_interval_warrants(interval, words):
    assert " ".join(rounded_interval(*interval)) == words.replace("e-", "e−")


def test_money_and_counts_have_no_exponent_and_years_no_comma():
    assert [numeral(value) for value in (6740.2, 12_345_678, 0.000133, 0)] == [
        "6,740",
        "12,345,678",
        "0.000133",
        "0",
    ]
    assert [Axis("x").in_words(value) for value in (2005, 215_000)] == ["2005", "215,000"]
    assert Axis("x").format(1_234_567.8) == "1234568"
    assert [text for _, text in ticks(Axis("y"), (0, 4.1e7), 3)] == ["0", "20,000,000", "40,000,000"]


def test_a_row_takes_at_most_one_more_digit_to_line_up_with_a_narrower_one():
    assert rounded_interval(372.512, 371.4, 373.6, narrowest=1.8) == ("372.51", "371.40", "373.60")
    assert rounded_interval(372.512, 350.0, 395.0, narrowest=1.8) == ("373", "350", "395")
