"""Where an axis is marked, and with what. Neighbouring labels always differ, in any units."""

import math

import numpy as np

from blr_gui.data.axis import Axis, to_datetimes, to_days
from blr_gui.data.units import YEAR
from blr_gui.project import Range

Ticks = list[tuple[float, str]]

# numpy's unit, its length in days, and the multiples that make a round step
CALENDAR = (
    ("ms", 1 / 86_400_000, (1, 2, 5, 10, 20, 50, 100, 200, 500)),
    ("s", 1 / 86_400, (1, 2, 5, 10, 15, 30)),
    ("m", 1 / 1440, (1, 2, 5, 10, 15, 30)),
    ("h", 1 / 24, (1, 2, 3, 6, 12)),
    ("D", 1.0, (1, 2, 7, 14)),
    ("M", YEAR / 12, (1, 2, 3, 6)),
)


def ticks(axis: Axis, limits: Range, most: float) -> Ticks:
    """About `most` ticks or fewer, or one for each category, placed in the plot's units."""
    low, high = limits
    most = max(most, 2.5)
    if axis.kind == "text":
        return [(float(k), _short(level)) for k, level in enumerate(axis.levels) if low <= k <= high]
    if axis.dates and max(-low, high) < 1e7:
        return _dates(low, high, most)
    if axis.knee:
        zero = math.log(axis.knee) - 1
        above = _logarithmic(low, high, most)
        clear = max(zero + 1 - 1e-9, zero + (high - low) / most / 2)
        return [(zero, "0")] * bool(low <= zero <= high) + [tick for tick in above if tick[0] >= clear]
    return _logarithmic(low, high, most) if axis.log else _linear(low, high, most)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)


def _linear(low: float, high: float, most: float) -> Ticks:
    size = max(abs(low), abs(high))
    digits = math.log10(size / (high - low) * most)
    step = _round_step((high - low) / most * max(1, digits / 7))  # long labels need more room
    place = math.floor(math.log10(step) + 1e-9)
    form = f",.{max(-place, 0)}f" if size >= 1e4 else f".{max(-place, 0)}f"
    if size < 1e-3 or (size >= 1e13 and place > 4) or size >= 1e15:
        form = f".{max(math.floor(math.log10(size)) - place, 0)}e"
    values = (k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(value, _tidy(format(value, form)) if value else "0") for value in values]


def _logarithmic(low: float, high: float, most: float) -> Ticks:
    first, last = (min(max(end / math.log(10), -300), 300) for end in (low, high))
    if last - first < 0.9:
        within = _linear(10**first, 10**last, most) if last > first else []
        return [(math.log(value), label) for value, label in within]
    factors = (1, 2, 5) if 3 * (last - first) < most * 1.2 else (1,)
    stride = math.ceil((last - first) / most)
    powers = range(max(math.floor(first / stride), -300 // stride + 1) * stride, math.ceil(last) + 1, stride)
    values = [factor * 10.0**power for power in powers for factor in factors]
    written = Axis("").in_words if first > -5 and last < 12 else lambda value: _tidy(f"{value:g}")
    return [(math.log(value), written(value)) for value in values if low <= math.log(value) <= high]


def _dates(low: float, high: float, most: float) -> Ticks:
    least = 1.25 * (high - low) / most
    steps = ((unit, count) for unit, days, counts in CALENDAR for count in counts if count * days >= least)
    unit, count = next(steps, ("Y", round(_round_step(max(least / YEAR / 1.25, 1)))))
    kind, shift = f"datetime64[{unit}]", 1970 * (unit == "Y")
    first, last = (to_datetimes(np.array([low, high])).astype(kind).astype(np.int64) + shift).tolist()
    moments = (np.arange(first // count * count, last + 1, count) - shift).astype(kind)
    shown = moments[(to_days(moments) >= low) & (to_days(moments) <= high)]
    labels = np.datetime_as_string(shown.astype("datetime64[m]") if unit == "h" else shown).tolist()
    # A time of day carries its date where that is new.
    days = [label.partition("T")[0] for label in labels]
    labels = [
        label.replace("T", " ") if day != before else label.partition("T")[2]
        for label, day, before in zip(labels, days, ["", *days], strict=False)
    ]
    return list(zip(to_days(shown).tolist(), labels, strict=True))


def _tidy(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")


def _short(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:14]}…{text[-9:]}"
