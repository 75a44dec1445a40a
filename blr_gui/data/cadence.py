"""How the x of a series follow one another, and the calendar's periods."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.axis import to_datetimes, to_days
from blr_gui.data.units import MONTH

MOST_STEPS = 100_000
MONTH_END = 31
PERIODS = {"month": 1, "quarter": 3, "year": 12}  # in months


@dataclass(frozen=True)
class Cadence:
    """`step` is in the units of x, or in days. Whole months keep to the calendar, and not to it."""

    step: float
    months: int = 0
    day: int = 1  # of those months, or their last if they are shorter
    closed: tuple[int, ...] = ()  # the days of the week that have no x, from Monday as 0

    def __post_init__(self) -> None:
        week = set(self.closed) < set(range(7)) and len(self.closed) < 7
        if not (self.step > 0 and 0 <= self.months < 1e6 and 1 <= self.day <= MONTH_END and week):
            raise InputError("The step of the series is out of range.")

    @classmethod
    def of(cls, x: Array, dates: bool) -> Self:
        """From two or more ascending x, which may have gaps."""
        gaps = np.diff(x)
        usual = float(np.quantile(gaps, 0.5, method="lower"))
        if not dates:  # they may be rounded, as decimal years are
            return cls(float(gaps[np.abs(gaps / usual - 1) < 0.25].mean()))
        months, days = round(usual / MONTH), _day_of_month(x)
        day = MONTH_END if np.mean(_day_of_month(x + 1) == 1) > 0.5 else int(np.median(days))
        drifts = np.mean(gaps == usual) > 0.8 and day != MONTH_END and np.ptp(days) > 0  # as 30 days do
        if (
            months
            and abs(usual / (months * MONTH) - 1) < 0.1
            and not drifts
            and (usual > 28 or len(gaps) < 3)
        ):
            return cls(months * MONTH, months, day)
        daily = usual < 1.01 and x[-1] - x[0] > 14 and np.mean(gaps < 1.01) > 0.7
        return cls(usual, closed=tuple(np.setdiff1d(range(7), _weekday(x)).tolist()) if daily else ())

    def after(self, last: float, count: int, dates: bool) -> Array:
        """The next x."""
        if not 1 <= count <= MOST_STEPS:
            raise InputError(f"A forecast has from 1 to {MOST_STEPS:,} steps, not {count:,}.")
        if not dates:
            return np.array([float(f"{x:.14g}") for x in last + self.step * np.arange(1, count + 1)])
        if self.months:
            months = month_of(np.array(last)) + self.months * np.arange(1, count + 1)
            return np.asarray(np.minimum(to_days(months) + self.day, to_days(months + 1)) - 1 + last % 1)
        tick = np.timedelta64(round(self.step * 86_400e5) * 10 or 1, "us")
        enough = count * 7 // (7 - len(self.closed)) + round(7 / self.step) if self.closed else count
        x = to_days(to_datetimes(np.array(last)) + tick * np.arange(1, enough + 1))
        return np.asarray(x[~np.isin(_weekday(x), self.closed)][:count])

    def count_to(self, last: float, end: float, dates: bool) -> int:
        """How many of the next x come no later than the end."""
        most = (end - last) / self.step + 2
        if most > MOST_STEPS:
            raise InputError(f"That is more than {MOST_STEPS:,} steps ahead: choose a nearer end.")
        return int(np.sum(self.after(last, max(int(most), 1), dates) <= end + self.step / 1000))


def month_of(days: Array) -> Array:
    return np.asarray(to_datetimes(days).astype("datetime64[M]"))


def period_start(days: Array, months: int) -> Array:
    """The first day of the month, quarter or year that each lies in."""
    return to_days((month_of(days).astype(int) // months * months).astype("datetime64[M]"))


def period_name(start: float, months: int) -> str:
    year, month = str(month_of(np.array(start))).rsplit("-", 1)
    return {1: f"{year}-{month}", 3: f"{year} Q{(int(month) + 2) // 3}", 12: year}[months]


def _day_of_month(days: Array) -> Array:
    return np.asarray(np.floor(days) - to_days(month_of(days)) + 1)


def _weekday(days: Array) -> Array:
    return np.asarray((np.floor(days).astype(int) + 3) % 7)
