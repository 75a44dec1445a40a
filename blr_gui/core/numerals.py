"""Numbers as people type them, and for people to read: with no more digits than are known."""

import math
import re

SMALLEST, LARGEST = 1e-6, 1e15  # between these, a number is written out
LOPSIDED = 20  # an interval's width over its reach below the estimate, past which the far end is ignored
DECIMAL_COMMA = re.compile(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))")  # one that can't be marking thousands


def read_number(text: str, decimal: str = ".") -> float:
    """NaN if it is none. A point is always a decimal mark; a comma is where it is the user's, or must be."""
    text = text.strip().replace("−", "-")
    try:
        return float(text.replace(",", ".") if decimal == "," or DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        return math.nan


def numeral(value: float, digits: int = 4, sign: str = "") -> str:
    """To this many significant digits, or to the nearest whole number if that is finer."""
    if not SMALLEST <= abs(value) < LARGEST:
        return _with_exponent(value, digits, sign)
    text = f"{value:{sign},.{max(digits - 1 - _magnitude(value), 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def rounded(value: float, width: float, sign: str = "") -> str:
    """To the second digit of its uncertainty, which is half of an interval's width."""
    if not (0 < width < math.inf and math.isfinite(value)):
        return numeral(value, 6 if width == 0 else 3, sign)
    size = max(abs(value), width)
    decimals = min(1 - _magnitude(width / 2 or width), 11 - _magnitude(size))
    if not SMALLEST <= size < LARGEST:
        return _with_exponent(value, max(decimals + 1 + _magnitude(value or width), 1), sign)
    return f"{round(value, decimals) + 0.0:{sign},.{max(decimals, 0)}f}".replace("-", "−")


def rounded_interval(
    estimate: float, lower: float, upper: float, sign: str = "", narrowest: float = 0
) -> tuple[str, str, str]:
    """A far end must not round the rest to nothing, as the upper end of a positive quantity could.

    In a column, it has the digits of the `narrowest` interval there, if that adds no more than one.
    """
    reaches = [reach for reach in (estimate - lower, upper - estimate) if reach > 0]
    near = min(upper - lower, LOPSIDED * min(reaches, default=0))
    widths = near, *(max(near, abs(end - estimate)) if reaches else 0 for end in (lower, upper))
    centre, low, high = (
        rounded(value, narrowest if narrowest < width < 10 * narrowest else width, sign)
        for value, width in zip((estimate, lower, upper), widths, strict=True)
    )
    return centre, low, high


def as_place(number: str) -> str:
    """A value of x, which may be a year or a wavelength: four digits stand together."""
    whole = number.lstrip("+−").partition(".")[0]
    return number.replace(",", "") if len(whole) == len("2,005") else number


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def _with_exponent(value: float, digits: int, sign: str) -> str:
    if not math.isfinite(value):
        return "" if math.isnan(value) else "−∞" if value < 0 else "∞"
    mantissa, _, exponent = f"{value + 0.0:{sign}.{digits}g}".partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")
