"""Values that users type, in the units of an axis."""

from collections.abc import Sequence

from PySide6.QtCore import QLocale

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.project import Range


def decimal_mark() -> str:
    """The system's, which spreadsheets use on the clipboard."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def read_value(text: str, axis: Axis) -> float:
    from blr_gui.io.typed import typed_value  # it brings pandas, which the window opens without

    return typed_value(text, axis, decimal_mark())


def read_error(text: str) -> float | None:
    """A standard deviation, or none if blank."""
    error = read_value(text, Axis("the error")) if text.strip() else None
    if error is not None and error <= 0:
        raise InputError("An error must be above 0.")
    return error


def read_range(low: str, high: str, axis: Axis, default: Range) -> Range | None:
    """An end left blank takes the default's, and no ends is no range."""
    if not (low or high):
        return None
    start, stop = (
        read_value(text, axis) if text else end for text, end in zip((low, high), default, strict=True)
    )
    if not start < stop:
        raise InputError("The range must end after it starts.")
    return start, stop


def read_rows(text: str, axes: Sequence[Axis]) -> Array:
    from blr_gui.io.typed import typed_rows

    return typed_rows(text, axes, decimal_mark())
