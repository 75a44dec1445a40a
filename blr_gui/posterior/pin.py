"""An answer, as it is marked on the plot."""

from typing import NamedTuple


class Pin(NamedTuple):
    """In the user's units."""

    x: float
    y: float
    text: str = ""
    across: tuple[float, float] | None = None  # the interval of x, if x is the answer
    upright: tuple[float, float] | None = None  # or that of y
    slope: float | None = None  # of a tangent to draw
    group: int | None = None
