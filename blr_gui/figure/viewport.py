"""The visible rectangle of a plot, in the model's units: days for dates, and ln on a log axis."""

from typing import NamedTuple, Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis
from blr_gui.model.basis import Domain
from blr_gui.project import LARGEST, Range, View

FAR = 2e4  # pixels; Qt paints wrongly or slowly far beyond the screen


class Viewport(NamedTuple):
    x: Range
    y: Range
    width: float = 900  # in pixels
    height: float = 520

    def across(self, x: Array) -> Array:
        return _pixels(x, self.x[0], self.x[1], self.width)

    def down(self, y: Array) -> Array:
        return _pixels(y, self.y[1], self.y[0], self.height)

    def at(self, across: float, down: float) -> tuple[float, float]:
        (left, right), (bottom, top) = self.x, self.y
        return left + (right - left) * across / self.width, top + (bottom - top) * down / self.height

    def panned(self, across: float, down: float) -> Self:
        left, top = self.at(-across, -down)
        right, bottom = self.at(self.width - across, self.height - down)
        return self.moved((left, right), (bottom, top))

    def zoomed(self, across: float, down: float, x_factor: float, y_factor: float) -> Self:
        """About a pixel. A factor below 1 zooms in."""
        left, top = self.at(across * (1 - x_factor), down * (1 - y_factor))
        right, bottom = self.at(
            across + (self.width - across) * x_factor, down + (self.height - down) * y_factor
        )
        return self.moved((left, right), (bottom, top))

    def moved(self, x: Range, y: Range) -> Self:
        """Unless floating point can't follow."""
        return self._replace(x=x if _drawable(x) else self.x, y=y if _drawable(y) else self.y)

    def to_view(self, x_axis: Axis, y_axis: Axis) -> View:
        return View(_outward(self.x, x_axis), _outward(self.y, y_axis))

    def with_view(self, view: View, x_axis: Axis, y_axis: Axis) -> Self:
        (left, right), (bottom, top) = placed(np.array(view.x), x_axis), placed(np.array(view.y), y_axis)
        return self.moved((float(left), float(right)), (float(bottom), float(top)))


def placed(values: Array, axis: Axis) -> Array:
    """From the user's units to the plot's. What a log axis can't show is NaN."""
    return axis.transform(np.where(axis.unplaced(values), np.nan, values)) if axis.log else values


def padded(*values: Array, margin: float = 0.06) -> Range:
    """A range that holds all the finite values, with some room."""
    every = np.concatenate([np.ravel(each) for each in values])
    every = np.clip(every[np.isfinite(every)], -LARGEST, LARGEST)
    low, high = (float(every.min()), float(every.max())) if len(every) else (0.0, 0.0)
    domain = Domain.around(low, high if _drawable((low, high)) else low)
    return domain.low - margin * domain.width, domain.high + margin * domain.width


def _pixels(values: Array, start: float, end: float, size: float) -> Array:
    pixels: Array = np.minimum(np.maximum((values - start) * (size / (end - start)), -FAR), FAR)
    return pixels


def _drawable(limits: Range) -> bool:
    size = max(abs(limits[0]), abs(limits[1]))
    return limits[1] - limits[0] > max(1e-13 * size, 1 / LARGEST) and size < 10 * LARGEST


def _outward(limits: Range, axis: Axis) -> Range:
    low, high = axis.untransform(np.clip(limits, -200, 200) if axis.log else np.array(limits))
    return float(low), float(high)
