"""How an exported picture looks. What is left blank follows the plot."""

import re
from dataclasses import dataclass
from typing import Literal

from blr_gui.core.errors import InputError
from blr_gui.core.numerals import read_number

Palette = Literal["colour", "grey", "dark"]
LegendPlace = Literal["above", "right", "top left", "top right", "bottom left", "bottom right", "none"]
Ends = tuple[float | None, float | None]

SIDES, FONT_SIZES = (20, 1000), (4, 72)  # the limits, in mm and in points
MM_IN = {"mm": 1.0, "cm": 10.0, "in": 25.4}


@dataclass(frozen=True)
class Picture:
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: Ends = (None, None)  # in the user's units
    y_range: Ends = (None, None)
    size: tuple[float, float] = (203.2, 127.0)  # in mm
    font_size: float | None = None  # in points
    palette: Palette = "colour"
    colours: tuple[tuple[int, str], ...] = ()  # by its place, each curve's that is not the palette's
    grid: bool = True
    legend: LegendPlace = "above"

    def __post_init__(self) -> None:
        if not all(SIDES[0] <= side <= SIDES[1] for side in self.size):
            raise InputError("Each side of a picture must be from {} to {:,} mm.".format(*SIDES))
        if self.font_size is not None and not FONT_SIZES[0] <= self.font_size <= FONT_SIZES[1]:
            raise InputError("The font size must be from {} to {} points.".format(*FONT_SIZES))
        if not all(re.fullmatch("#[0-9a-fA-F]{6}", colour) for _, colour in self.colours):
            raise InputError("A colour must be written like #0072b2.")

    @property
    def points(self) -> float:
        """The font size. Unless it is given, it runs from 7 in a journal's column to 9.75 at eight inches."""
        return self.font_size or max(7 + 2.75 * (self.size[0] - 85) / (203.2 - 85), 6)


def parse_size(text: str) -> tuple[float, float]:
    """In mm, from such as 85x60mm or 8x5in."""
    side, unit = r"(\d+[.,]?\d*)\s*", f"({'|'.join(MM_IN)})?"
    if not (found := re.fullmatch(rf"{side}{unit}\s*[x×]\s*{side}{unit}", text.strip().lower())):
        raise InputError(f"“{text}” is not a size. Write the width and the height, as in 85x60mm.")
    width, first, height, second = found.groups()
    return read_number(width) * MM_IN[first or second or "mm"], read_number(height) * MM_IN[
        second or first or "mm"
    ]
