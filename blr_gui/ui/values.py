"""Values that users type, in the units of an axis."""

from PySide6.QtCore import QLocale

from blr_gui.data.axis import Axis


def decimal_mark() -> str:
    """The system's, which spreadsheets use on the clipboard."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def read_value(text: str, axis: Axis) -> float:
    from blr_gui.io.typed import typed_value  # it brings pandas, which the window opens without

    return typed_value(text, axis, decimal_mark())
