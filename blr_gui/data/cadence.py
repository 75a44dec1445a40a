"""How the x of a series follow one another, and the calendar's periods."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis, to_datetimes, to_days
from blr_gui.data.order import MONTHS
from blr_gui.data.units import MONTH

MOST_STEPS = 100_000
MONTH_END = 31
HOUR = 1 / 24
PERIODS = {"month": 1, "quarter": 3, "year": 12}  # in months


@dataclass(frozen=True)
class Cadence:
    """In the user's units. Whole months keep to the calendar, and their `step` is only an average."""

    step: float
    months: int = 0
    day: int = 1  # of those months, or their last if they are shorter
    closed: tuple[int, ...] = ()  # the days of the week that have no x, from Monday as 0
    midnight: bool = False  # the x are midnights, which summer time moves by an hour on the model's clock
    geometric: bool = False  # the step is of ln x

    def __post_init__(self) -> None:
        week = set(self.closed) < set(range(7)) and len(self.closed) < 7
        if not (self.step > 0 and 0 <= self.months < 1e6 and 1 <= self.day <= MONTH_END and week):
            raise InputError("The step of the series is out of range.")

    @classmethod
    def of(cls, x: Array, axis: Axis) -> Self:
        """From two or more ascending x, which may have gaps."""
        if not axis.dates:
            geometric = axis.log and x[0] > 0 and _unevenness(np.log(x)) < _unevenness(x)
            gaps = np.diff(np.log(x) if geometric else x)
            near = np.abs(gaps / _usual(gaps) - 1) < 0.25  # they may be rounded, as decimal years are
            return cls(float(gaps[near].mean()), geometric=bool(geometric))
        off = x - np.round(x)
        midnight = bool(np.diff(x).min() > 0.9 and np.ptp(off) > HOUR / 2 and np.abs(off).max() < 1.01 * HOUR)
        x = np.round(x) if midnight else x
        return replace(cls._monthly(x) or cls._weekly(x) or cls(_usual(np.diff(x))), midnight=midnight)

    @classmethod
    def _monthly(cls, x: Array) -> Self | None:
        gaps, days = np.diff(x), _day_of_month(x)
        usual, ends = _usual(gaps), np.mean(_day_of_month(x + 1) == 1) > 0.5
        months = round(usual / MONTH)
        drifts = np.mean(gaps == usual) > 0.8 and np.ptp(days) > 0 and not ends  # as every 28 or 30 days do
        if not months or abs(usual / (months * MONTH) - 1) > 0.1 or drifts:
            return None
        return cls(months * MONTH, months, MONTH_END if ends else int(np.median(days)))

    @classmethod
    def _weekly(cls, x: Array) -> Self | None:
        """If some days of the week are all but empty, and the others all but full."""
        usual, span, counts = _usual(np.diff(x)), x[-1] - x[0], np.bincount(_weekday(x), minlength=7)
        step, closed = min(usual, 1.0), np.flatnonzero(counts <= counts.max() / 10)
        seen = span >= 13 or (span >= 7 and set(closed) <= {5, 6})  # one missing Thursday proves nothing
        full = len(x) * step > 0.7 * span * (1 - len(closed) / 7)
        return (
            cls(step, closed=tuple(closed.tolist())) if usual < 7 and len(closed) and seen and full else None
        )

    def after(self, last: float, count: int, dates: bool) -> Array:
        """The next x."""
        if not 1 <= count <= MOST_STEPS:
            raise InputError(f"A forecast has from 1 to {MOST_STEPS:,} steps, not {count:,}.")
        if not dates:
            ahead = self.step * np.arange(1, count + 1)
            with np.errstate(over="ignore"):
                x = last * np.exp(ahead) if self.geometric else last + ahead
            return np.array([float(f"{each:.14g}") for each in x])
        last = round(last) if self.midnight else last
        if self.months:
            months = month_of(np.array(last)) + self.months * np.arange(1, count + 1)
            return np.asarray(np.minimum(to_days(months) + self.day, to_days(months + 1)) - 1 + last % 1)
        tick = np.timedelta64(round(self.step * 86_400e5) * 10 or 1, "us")
        enough = count * 7 // (7 - len(self.closed)) + round(7 / self.step) if self.closed else count
        x = to_days(to_datetimes(np.array(last)) + tick * np.arange(1, enough + 1))
        return np.asarray(x[~np.isin(_weekday(x), self.closed)][:count])

    def gap(self, x: Any) -> Any:
        """About how far apart the steps are, near these x."""
        return x * -np.expm1(-self.step) if self.geometric else self.step

    def count_to(self, last: float, end: float, dates: bool) -> int:
        """How many of the next x come no later than the end."""
        most = (np.log(max(end, last) / last) if self.geometric else end - last) / self.step + 2
        if most > MOST_STEPS:
            raise InputError(f"That is more than {MOST_STEPS:,} steps ahead: choose a nearer end.")
        return int(np.sum(self.after(last, max(int(most), 1), dates) <= end + self.gap(end) / 1000))

    def fills(self, x: Array, start: float) -> bool:
        """Whether these ascending dates are each of its steps from the start on, once."""
        x = np.round(x) if self.midnight else x
        if self.months:
            late = (month_of(x[:1]) - month_of(np.array(start))).astype(int).item() >= self.months
        else:
            late = x[0] - start >= self.step + len(self.closed)
        return not late and bool(
            (np.abs(self.after(x[0], len(x), dates=True)[:-1] - x[1:]) < self.step / 2).all()
        )


def _usual(gaps: Array) -> float:
    return float(np.sort(gaps)[(len(gaps) - 1) // 2])


def _unevenness(x: Array) -> float:
    return float(np.median(np.abs(np.log(np.diff(x) / _usual(np.diff(x))))))


def month_of(days: Array) -> Array:
    return np.asarray(to_datetimes(days).astype("datetime64[M]"))


def period_start(days: Array, months: int) -> Array:
    """The first day of the month, quarter or year that each lies in."""
    return to_days((month_of(days).astype(int) // months * months).astype("datetime64[M]"))


def period_name(start: float, months: int) -> str:
    year, month = str(month_of(np.array(start))).rsplit("-", 1)
    return {1: f"{year}-{month}", 3: f"{year} Q{(int(month) + 2) // 3}", 12: year}[months]


def month_in_words(day: float, cadence: Cadence) -> str:
    """The year alone, where the steps are years that begin in January."""
    year, month = period_name(day, 1).rsplit("-", 1)
    return (
        year
        if month == "01" and not cadence.months % 12
        else f"{MONTHS.split()[int(month) - 1].title()} {year}"
    )


def _day_of_month(days: Array) -> Array:
    return np.asarray(np.floor(days) - to_days(month_of(days)) + 1)


def _weekday(days: Array) -> Array:
    return np.asarray((np.floor(days).astype(int) + 3) % 7)
