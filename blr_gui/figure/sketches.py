"""Small plots of one part of a fit: a predictor's curve, a term's, or two predictors together."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import zoom

from blr_gui.analysis.components import Component
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.weights import Ellipse
from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.core.wording import printable
from blr_gui.data.axis import Axis
from blr_gui.figure.curves import grid
from blr_gui.figure.marks import Band, Bars, Box, Dots, Lines, Mark, Raster, Remark, image_of
from blr_gui.figure.theme import Theme, blend, tint
from blr_gui.figure.ticks import ticks
from blr_gui.figure.viewport import Viewport, padded
from blr_gui.posterior.groups import Difference
from blr_gui.posterior.predictive import Columns
from blr_gui.posterior.section import Section
from blr_gui.project import Range

NODES, FINER = 60, 8  # along each side of a contour plot; and the pixels between them
MOST_DOTS = 400
MOST_BANDS = 9


class Sketch(NamedTuple):
    x_axis: Axis
    y_axis: Axis
    marks: list[Mark]
    view: Viewport
    legend: bool = True

    @classmethod
    def around(
        cls, x_axis: Axis, y_axis: Axis, marks: Sequence[Mark], x: Array, *y: Array, margin: float = 0.05
    ) -> "Sketch":
        """Framed around these x and y."""
        return cls(x_axis, y_axis, list(marks), Viewport(padded(x, margin=margin), padded(*y, margin=margin)))


Sketcher = Callable[[Theme], Sketch]


def estimate_marks(
    axis: Axis, x: Array, mean: Array, lower: Array, upper: Array, hue: str, label: str = ""
) -> list[Mark]:
    """A curve on its band or, along categories and at a lone x, dots on their intervals."""
    if axis.levels or len(x) == 1:
        return [Bars(x, lower, upper, 2, colour=tint(hue, 0.7)), Dots(x, mean, colour=tint(hue), label=label)]
    return [Band(x, lower, upper, colour=tint(hue, 0.22)), Lines(x, mean, 1.6, colour=tint(hue), label=label)]


def of_component(fit: Fit, part: Component, theme: Theme) -> Sketch:
    axis, band = fit.posterior.x_axes[fit.posterior.time], (part.mean - part.margin, part.mean + part.margin)
    marks, name = estimate_marks(axis, part.x, part.mean, *band, theme.curve), fit.posterior.scale_name("y")
    return Sketch(axis, Axis(f"Part of {name}"), marks, Viewport(padded(part.x), padded(*band)))


def of_predictors(fit: Fit, columns: tuple[int, ...], theme: Theme) -> Sketch:
    """With the others held as they are on the canvas."""
    axes, held = (
        fit.posterior.x_axes,
        fit.section().rows(fit.posterior.extent.centre[[fit.section().column]])[0],
    )
    along, *others = sorted(columns, key=lambda column: -len(axes[column].levels) or -np.inf)
    section = Section(fit.posterior, along, held)
    if others and not axes[others[0]].levels:
        return _contours(fit, section, others[0], theme)
    names = axes[others[0]].levels[: len(theme.hues)] if others else ("",)
    x, marks, bands = grid(section, _range(fit, along), 200), list[Mark](), []
    for code, name in enumerate(names):
        here = replace(section, held=np.where(np.isin(np.arange(len(held)), others), code, held)).at(x)
        bands.append(band := here.curve_band(fit.project.display.level))
        aside = 0.4 * ((code + 0.5) / len(names) - 0.5) * bool(section.axis.levels)
        marks[:0] = estimate_marks(section.axis, x + aside, here.mean, *band, theme.hue(code), name)
    marks += [Remark(colour=tint(theme.muted), label=printable(axes[other].name)) for other in others]
    across = (-0.5, len(x) - 0.5) if section.axis.levels else padded(x)
    return Sketch(section.axis, fit.posterior.y_axis, marks, Viewport(across, padded(np.array(bands))))


def of_difference(difference: Difference, theme: Theme) -> Sketch:
    """Shaded where it is clear of zero."""
    axis, band = difference.axis, difference.band
    x, half = axis.transform(difference.x), 0.5 * bool(axis.levels)
    across = (x[0] - half, x[-1] + half) if axis.levels else padded(x, margin=0)
    clear = (axis.transform(each[[0, -1]]) for _, each in difference.stretches())
    marks = [
        *(Box((low - half, high + half), colour=tint(theme.sample, 0.11)) for low, high in clear),
        Lines(np.array(across), np.zeros(2), colour=tint(theme.ink)),
        *estimate_marks(axis, x, band["mean"], band["lower"], band["upper"], theme.curve),
    ]
    return Sketch(axis, Axis("Difference"), marks, Viewport(across, padded(np.zeros(1), *band.values())))


def of_slope(section: Section, along: Array, slopes: Columns, theme: Theme) -> Sketch:
    marks = [
        Lines(along[[0, -1]], np.zeros(2), colour=tint(theme.muted)),
        *estimate_marks(section.axis, along, slopes["mean"], slopes["lower"], slopes["upper"], theme.curve),
    ]
    y_axis = Axis("Slope" + " per day" * section.axis.dates)
    return Sketch.around(section.axis, y_axis, marks, along, slopes["lower"], slopes["upper"])


def of_correlations(correlation: Array, theme: Theme) -> Sketch:
    ends = np.array([0.5, len(correlation) + 0.5])
    hues = np.array([tint(hue).getRgb() for hue in (theme.sample, theme.curve)])
    rgba = hues[(correlation > 0).astype(int)]
    rgba[..., 3], limits = 255 * np.minimum(np.abs(correlation), 1), (ends[0], ends[1])
    marks = [
        Box((0, 0), colour=tint(theme.sample), label="Trade off"),
        Raster(image_of(rgba[::-1]), limits, limits, colour=tint(theme.curve), label="Rise together"),
    ]
    numbers = Axis("Weight", "text", ("", *map(str, range(1, len(correlation) + 1))))
    return Sketch.around(numbers, numbers, marks, ends, ends, margin=0)


def of_ellipses(
    names: Sequence[str], weights: Ellipse, prior: Ellipse | None, level: float, whole: bool, theme: Theme
) -> Sketch:
    """With the `whole` prior in view, or close on the posterior."""
    (x, y), centre = weights.outline, weights.centre
    marks: list[Mark] = [
        Lines(x, y, 2, colour=tint(theme.curve), label=f"Posterior, {level_name(level)}"),
        Dots(centre[:1], centre[1:], 5, colour=tint(theme.curve)),
    ]
    if prior:
        marks.insert(0, Lines(prior.outline[0], prior.outline[1], colour=tint(theme.sample), label="Prior"))
        x, y = np.hstack([weights.outline, prior.outline]) if whole else (x, y)
    return Sketch.around(Axis(names[0]), Axis(names[1]), marks, x, y, margin=0.05 if whole else 0.4)


def _range(fit: Fit, column: int) -> Range:
    domain = fit.posterior.domain(column)
    return domain.low, domain.high


def _contours(fit: Fit, section: Section, upward: int, theme: Theme) -> Sketch:
    """The mean in bands of colour, under the places of the points."""
    posterior, view = fit.posterior, Viewport(_range(fit, section.column), _range(fit, upward))
    rows = section.rows(np.tile(np.linspace(*view.x, NODES), NODES))
    rows[:, upward] = np.repeat(np.linspace(*view.y[::-1], NODES), NODES)
    mean = zoom(posterior.predictive(rows).mean.reshape(NODES, NODES), FINER, order=1, mode="nearest")
    edges = ticks(posterior.y_axis, padded(mean, margin=0), MOST_BANDS) or [(mean.min(), "")]
    colours = [blend(theme.paper, theme.curve, share) for share in np.linspace(0.06, 0.95, len(edges) + 1)]
    band = np.searchsorted([edge for edge, _ in edges], mean)
    pixels = np.array([each.getRgb() for each in colours])[band]
    pixels[1:, 1:][(band[1:, 1:] != band[:-1, 1:]) | (band[1:, 1:] != band[1:, :-1])] = tint(
        theme.paper
    ).getRgb()
    names = [f"{posterior.y_axis.name} < {edges[0][1]}", *(f"{text}+" for _, text in edges)]
    keys = [Box((0, 0), colour=colour, label=name) for colour, name in zip(colours, names, strict=True)]
    x = fit.data.sample.pilot.whole.x
    x = x[:: 1 + len(x) // MOST_DOTS, [section.column, upward]]
    across, up = x[~np.isnan(x).any(axis=1)].T
    dots = Dots(across, up, 2.5, colour=tint(theme.ink, 0.55))
    marks = [*keys[::-1], Raster(image_of(pixels), view.x, view.y, colour=colours[-1]), dots]
    return Sketch(section.axis, posterior.x_axes[upward], marks, view)
