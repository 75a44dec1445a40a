"""The calendar in ufuncs beside pandas', and the wandering terms beside their processes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from blr_gui.data.axis import to_days
from blr_gui.model.basis import Domain
from blr_gui.model.calendar import CalendarFourier, MonthDay, Weekend, date_of
from blr_gui.model.wandering import Level, Momentum

DATES = pd.date_range("1690", "2250")
DAYS, ANY = to_days(DATES.to_numpy()), Domain(0, 1)


def test_every_day_of_five_centuries_has_its_month_and_its_place_in_it():
    date = date_of(DAYS + 0.5)
    assert_array_equal(date.months, 12 * DATES.year + DATES.month - 3)
    assert_array_equal(date.day, DATES.day - 0.5)
    assert_array_equal(date.length, DATES.days_in_month)


def test_the_calendar_shapes_mark_the_right_days():
    days = MonthDay().values(DAYS[:2000], ANY)
    assert_array_equal(days[14], DATES[:2000].day == 15)
    assert_array_equal(days[-1], DATES[:2000].is_month_end)
    assert_allclose(Weekend().values(DAYS, ANY)[0], DATES.day_of_week > 4)


def test_a_month_has_the_same_season_in_every_year():
    marches = DAYS[(DATES.month == 3) & DATES.is_month_start]
    assert np.ptp(CalendarFourier(6).values(marches, ANY), axis=1).max() < 1e-9


@pytest.mark.parametrize("basis", [Level(60), Level(1000), Momentum(60, 4), Momentum(1000, 12)])
def test_a_forecast_spreads_as_the_process_does(basis):
    ahead, fine = np.array([1, 2, 3, 6, 12, 40, 200]), np.arange(0.025, 200, 0.05)
    values = basis.values(basis.steps + np.r_[0, ahead], Domain(0, basis.steps))
    changes = np.linalg.solve(basis.penalty().T, values[:, 1:] - values[:, :1])
    expected = ahead
    if isinstance(basis, Momentum):
        slopes = np.exp(-np.abs(fine[:, None] - fine) / basis.memory)
        expected = [slopes[: 20 * steps, : 20 * steps].sum() * 0.05**2 for steps in ahead]
    assert_allclose(
        basis.domain_variance * np.square(changes).sum(axis=0) / basis.caution**2, expected, rtol=0.17
    )
