"""Shapes that follow the calendar. x is days since 1970."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.data.units import MONTH, YEAR
from blr_gui.model.bases import Fourier
from blr_gui.model.basis import MAX_WEIGHTS, Basis, Domain, Parameter, declare

EARLY = 1e-4  # days by which a day is taken to begin early, so that midnight itself is never on a jump
LAST_DAYS = 3


class Date(NamedTuple):
    months: Any  # whole ones since March of the year 0
    day: Any  # from 0, with its fraction
    length: Any  # of the month


def date_of(x: Any) -> Date:
    """In ufuncs alone. Years are counted from March, which puts the leap day last."""
    days = x + 719_468
    julian = days + _skipped(days)
    year = np.floor((np.floor(julian) + 0.75) / YEAR)
    new_year = np.floor(YEAR * year)
    month = np.floor((np.floor(julian - new_year) + 0.5) / 30.6)
    first = np.floor(30.6 * month + 0.5)
    year_length = np.floor(YEAR * year + YEAR) - new_year - (_skipped(days + 31) - _skipped(days))
    end = np.minimum(np.floor(30.6 * month + 31.1), year_length)
    return Date(12 * year + month, julian - new_year - first, end - first)


def _skipped(days: Any) -> Any:
    """The leap days that centuries have gone without."""
    return np.floor(0.75 * np.floor((np.floor(days) + 0.75) / 36_524.25) + 0.75)


@dataclass(frozen=True)
class CalendarFourier(Fourier):
    """Time is counted in calendar months, so a month's value is the same in every year, leap or not."""

    name, title = "calendar_fourier", "Season by month"
    technical = "a Fourier series in the calendar month"
    help = "Sines and cosines of the calendar month, for monthly or quarterly values."
    dated = True

    def cycle(self, domain: Domain) -> float:
        return self.period or YEAR

    @staticmethod
    def function(x: Any, k: Any, phase: Any, period: Any) -> Any:
        date = date_of(x)
        return np.sin(2 * np.pi * (k * ((date.months + date.day / date.length) * MONTH / period) + phase))


@dataclass(frozen=True)
class MonthDay(Basis):
    """An indicator for each day of the month, and for the last few counted from its end."""

    name, title = "monthday", "Day of the month"
    technical = "a level for each day of the month"
    help = "A level for each day of the month, as for a rent day or a month's end."
    dated, seasonal, period = True, True, MONTH

    @property
    def size(self) -> int:
        return 31 + LAST_DAYS

    def resolution(self, domain: Domain) -> float:
        return 0.5

    def constants(self, domain: Domain) -> dict[str, Any]:
        day = np.r_[0:31, -LAST_DAYS:0].astype(float)
        return {"day": day, "backwards": np.where(day < 0, 1.0, 0.0)}

    @staticmethod
    def function(x: Any, day: Any, backwards: Any) -> Any:
        date = date_of(x + EARLY)
        return np.maximum(1 - np.abs(np.floor(date.day) - backwards * date.length - day), 0)

    def labels(self, x: str) -> list[str]:
        ends = [f"day {k} from the month's end" for k in range(LAST_DAYS, 0, -1)]
        return [f"day {k} of the month" for k in range(1, 32)] + ends


@dataclass(frozen=True)
class Weekend(Basis):
    """A constant and the harmonics of a day, on Saturdays and Sundays alone."""

    name, title = "weekend", "Weekend profile"
    technical = "a daily Fourier series for weekends"
    help = "Lets the daily pattern differ on Saturdays and Sundays. Add it to a season of one day."
    dated, seasonal, period = True, True, 7.0
    harmonics: int = declare(3, Parameter("Detail", "The number of harmonics.", (1, MAX_WEIGHTS // 2), 30))

    @property
    def size(self) -> int:
        return 1 + 2 * self.harmonics

    def resolution(self, domain: Domain) -> float:
        return 1 / (2 * np.pi * self.harmonics)

    def constants(self, domain: Domain) -> dict[str, Any]:
        index = np.arange(1, self.size + 1)
        return {"k": index // 2 * 1.0, "phase": index % 2 / 4}

    @staticmethod
    def function(x: Any, k: Any, phase: Any) -> Any:
        weeks = (x + (3 + EARLY)) / 7  # since a Monday
        return np.floor((weeks - np.floor(weeks)) * 1.4) * np.sin(2 * np.pi * (k * (x - np.floor(x)) + phase))

    def penalty(self) -> Array:
        return np.diag(np.maximum(np.arange(1, self.size + 1) // 2, 1.0))

    def labels(self, x: str) -> list[str]:
        return ["weekend", *(f"weekend {label}" for label in Fourier(self.harmonics).labels(x))]
