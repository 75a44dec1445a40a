import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from blr_gui.data.axis import Axis, to_days
from blr_gui.figure.ticks import ticks


def labels(axis, low, high):
    return [label for _, label in ticks(axis, (low, high), 8)]


@given(st.integers(-40, 40), st.floats(-1e11, 1e11), st.floats(1, 10))
def test_a_label_spells_its_place_in_any_units(power, start, length):
    low, high = start * 10.0**power, (start + length) * 10.0**power
    marked = ticks(Axis("x"), (low, high), 8)
    assert 1 <= len(marked) <= 9
    for place, label in marked:
        assert float(label.replace("−", "-").replace(",", "")) == pytest.approx(
            place, abs=(high - low) / 1000
        )


@pytest.mark.parametrize(
    ("start", "stop", "expected"),
    [
        ("1958-03-01", "2002-01-01", ["1960", "1970", "1980", "1990", "2000"]),
        ("2020-11-20", "2021-03-10", ["2020-12", "2021-01", "2021-02", "2021-03"]),
        ("2021-06-16T15:00", "2021-06-17T13:00", ["2021-06-16 18:00", "2021-06-17 00:00", "06:00", "12:00"]),
    ],
)
def test_dates_are_marked_on_the_calendar(start, stop, expected):
    assert labels(Axis("x", "date"), *to_days(np.array([start, stop], "datetime64[s]"))) == expected


def test_a_log_axis_is_labelled_in_the_users_units():
    assert labels(Axis("x", log=True), *np.log([0.05, 5000])) == ["0.1", "1", "10", "100", "1000"]


@given(st.floats(-1e5, 1e5), st.floats(1e-3, 1e5))
def test_a_log_axis_can_be_zoomed_beyond_what_floats_can_hold(low, length):
    assert all(
        low - 1e-6 <= place <= low + length + 1e-6
        for place, _ in ticks(Axis("x", log=True), (low, low + length), 8)
    )
