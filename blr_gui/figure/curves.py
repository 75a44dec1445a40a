"""A fit as marks: bands, mean, sample functions and overlays, across whatever range is in view."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.core.wording import printable
from blr_gui.data.axis import Axis
from blr_gui.figure.marks import Band, Bars, Box, Dots, Lines, Mark
from blr_gui.figure.points import Scatter
from blr_gui.figure.theme import Theme, blend, tint
from blr_gui.figure.truths import TRUTHS
from blr_gui.figure.viewport import Viewport, padded, placed
from blr_gui.model.response import Binary
from blr_gui.project import Display, Layer, Range

if TYPE_CHECKING:
    from blr_gui.analysis.fit import Fit
    from blr_gui.posterior.posterior import Posterior
    from blr_gui.posterior.predictive import Predictive
    from blr_gui.posterior.section import Section

Along = tuple[Array, "Predictive"]  # some x, and what is expected there

MOST_BASIS_FUNCTIONS = 150
FEWEST_X, MOST_X = 200, 1800
QUICK_PRODUCT = 5 * 10**8  # multiplications that a frame has time for. A band takes weights² at each x


class Drawing(NamedTuple):
    """What lies beneath the points, and what above them."""

    beneath: Sequence[Mark] = ()
    above: Sequence[Mark] = ()

    def around(self, points: Scatter | None) -> list[Mark]:
        """A dense cloud would hide the bands, so it goes beneath them."""
        if points is None or "points" in points.project.display.hidden:
            return [*self.beneath, *self.above]
        return (
            [*points.marks, *self.beneath, *self.above]
            if points.dense
            else [*self.beneath, *points.marks, *self.above]
        )


def grid(section: Section, limits: Range, most: int = MOST_X, fewest: int = FEWEST_X) -> Array:
    """Enough x to show the finest feature, within what pixels can show."""
    low, high = limits
    if section.axis.kind == "text":
        return np.arange(float(len(section.axis.levels)))
    wanted = 2.5 * section.detail(low, high)
    x = np.linspace(low, high, int(np.clip(wanted, fewest, most)))
    if wanted > most:  # even steps could fall in with a fast cycle, and show a slow one that isn't there
        x[1:-1] += (x[1] - x[0]) * np.random.default_rng(0).uniform(-0.5, 0.5, len(x) - 2)
    return section.refined(x)


@np.errstate(over="ignore", invalid="ignore")  # a high power, far from the data
def trace(section: Section, x: Array, level: float) -> tuple[Array, Array]:
    """The mean, and the (2, n) bounds of a new observation; for a yes/no, those of its probability."""
    predictive = section.at(x)
    return predictive.mean, np.array(predictive.telling_band(level))


@np.errstate(over="ignore", invalid="ignore")
def draw_posterior(
    section: Section, display: Display, view: Viewport, theme: Theme, along: Along | None = None
) -> Drawing:
    posterior, hidden, level = section.posterior, display.hidden, level_name(display.level)
    if section.axis.levels:
        return _draw_categories(section, display, view, theme)
    x, predictive = along or (x := grid(section, view.x), section.at(x))
    binary = isinstance(posterior.model.response, Binary)
    beneath = beyond(section, display, theme)
    if "basis" not in hidden:
        beneath.append(_basis_functions(section, x, view, theme))
    if "band" not in hidden and not binary:
        label = f"{level} {_of_outer_band(posterior)}"
        beneath.append(Band(x, *predictive.band(display.level), colour=tint(theme.curve, 0.14), label=label))
    if "curve_band" not in hidden:
        colour, label = tint(theme.curve, 0.28), f"{level} curve"
        beneath.append(Band(x, *predictive.curve_band(display.level), colour=colour, label=label))
    if "samples" not in hidden and display.samples:
        samples = predictive.draws(display.samples, display.seed)
        beneath.append(
            Lines(
                x, samples, colour=tint(theme.sample, 0.85 if display.samples < 12 else 0.5), label="Samples"
            )
        )
    centre = Lines(x, predictive.mean, 2, colour=tint(theme.curve), label=_of_centre(posterior))
    return Drawing(beneath, [] if "mean" in hidden else [centre])


def beyond(section: Section, display: Display, theme: Theme) -> list[Mark]:
    """A shade on each side of the data."""
    if "beyond" in display.hidden or section.axis.levels or not section.posterior.count:
        return []
    (low, high), shade = section.span.tolist(), tint(theme.muted, 0.08)
    return [Box((-np.inf, low), colour=shade), Box((high, np.inf), colour=shade)]


def _of_centre(posterior: Posterior) -> str:
    return "Typical group" if posterior.groups else posterior.centre_name.capitalize()


def _of_outer_band(posterior: Posterior) -> str:
    return "new group" if posterior.groups else "new observation"


def _draw_categories(section: Section, display: Display, view: Viewport, theme: Theme) -> Drawing:
    """A dot for each, on its two intervals."""
    x, level, hue = grid(section, view.x), level_name(display.level), theme.curve
    here, width = section.at(x), min(max(0.6 * view.width / (view.x[1] - view.x[0]), 2), 60)
    name, samples = _of_centre(section.posterior), here.draws(display.samples, display.seed)
    outer = f"{level} {_of_outer_band(section.posterior)}"
    layers: dict[Layer, Mark] = {
        "band": Bars(x, *here.band(display.level), width, colour=tint(hue, 0.14), label=outer),
        "samples": Dots(
            np.tile(x + 0.08, len(samples)), samples.ravel(), 4, colour=tint(theme.sample), label="Samples"
        ),
        "curve_band": Bars(
            x, *here.curve_band(display.level), min(width, 4), colour=tint(hue, 0.75), label=f"{level} mean"
        ),
        "mean": Dots(x, here.mean, min(width + 3, 11), colour=tint(hue), label=name),
    }
    binary = isinstance(section.posterior.model.response, Binary)
    hidden = display.hidden | ({"band"} if binary else set()) | (set() if display.samples else {"samples"})
    shown = {layer: mark for layer, mark in layers.items() if layer not in hidden}
    return Drawing([shown.pop("band")] if "band" in shown else [], list(shown.values()))


@np.errstate(over="ignore", invalid="ignore")
def remembered(fit: Fit, section: Section, key: Hashable, places: Callable[[], Array]) -> Along:
    """A slider moves only the weights, so the x and the design matrix are remembered. `key` names the x."""

    def work() -> tuple[Array, Array]:
        return (x := places()), section.at(x).matrix

    model, display = section.posterior.model, fit.project.display
    same = key, model.design, model.warps, display.predictor, display.held
    x, matrix = fit.data.sample.remember("drawn", same, work, 1)
    return x, replace(section.at(x), known=matrix)


def draw_fit(fit: Fit, view: Viewport, theme: Theme, ink: str = "") -> Drawing:
    stride = 2 if fit.provisional else 1  # in motion, half the x will do
    limits = view.x, MOST_X // stride, FEWEST_X // stride
    along = remembered(fit, fit.drawn, limits, partial(grid, fit.drawn, *limits))
    beneath, above = draw_posterior(fit.drawn, fit.project.display, view, theme, along)
    above = [replace(mark, colour=tint(ink)) for mark in above] if ink else above
    return Drawing([*_lessons(fit, view, theme), *beneath], [*overlays(fit, view, theme), *above])


def posterior_view(section: Section, display: Display, x: Array, y: Array) -> Viewport:
    """A view of a model, and of any points at x and y."""
    horizon = np.empty(0) if display.horizon is None else placed(np.array([display.horizon]), section.axis)
    across = (
        (-0.5, len(section.axis.levels) - 0.5)
        if section.axis.levels
        else padded(x, horizon, margin=0.02 if len(horizon) else 0.04)
    )
    most = min(max(QUICK_PRODUCT // section.posterior.design.size**2, FEWEST_X), MOST_X)
    along = grid(section, across if len(horizon) else padded(x, margin=0), most)
    mean, band = trace(section, along, display.level)
    low, high = padded(y, mean if len(horizon) or not len(y) else y, margin=0.5)
    return Viewport(across, padded(y, np.clip(band, low, high), margin=0.05))


def _basis_functions(section: Section, x: Array, view: Viewport, theme: Theme) -> Mark:
    """Along the foot of the plot, each scaled to its largest value over the domain."""
    terms = section.terms
    values = np.vstack([term.basis.values(section.warped(x), term.domain) for term in terms])[
        :MOST_BASIS_FUNCTIONS
    ]
    within = (
        term.basis.values(np.linspace(term.domain.low, term.domain.high, 301), term.domain) for term in terms
    )
    reference = np.nan_to_num(np.vstack(list(within))[:MOST_BASIS_FUNCTIONS])
    own_units = 1 if section.posterior.design.equation else None
    values /= np.abs(reference).max(axis=own_units, initial=1e-300, keepdims=True)
    shape = (values + 1) / 2 if (reference < -1e-9).any() else values
    y = view.y[0] + (view.y[1] - view.y[0]) * (0.015 + 0.18 * shape)
    return Lines(x, y, colour=tint(theme.muted, 0.7), label="Basis functions")


def _lessons(fit: Fit, view: Viewport, theme: Theme) -> Iterator[Mark]:
    for index, posterior in enumerate(fit.lessons):
        section = fit.section(posterior)
        mean, band = trace(section, x := grid(section, view.x), fit.project.display.level)
        hues = (theme.ghost, theme.sample, theme.curve, theme.ink)
        colour = blend(hues[index % len(hues)], theme.muted, 0.35 * (index // len(hues) % 3)).name()
        yield Band(x, *band, colour=tint(colour, 0.06))
        yield Lines(x, band, colour=tint(colour, 0.55))
        yield Lines(x, mean, 1.6, colour=tint(colour), label=f"First {posterior.count:,}")


def _scales(posterior: Posterior) -> list[Axis]:
    return [replace(axis, name="") for axis in (*posterior.x_axes, posterior.y_axis)]


def _changes(section: Section, places: list[float], view: Viewport, theme: Theme) -> Iterator[Mark]:
    from blr_gui.posterior.changes import without_changes  # the fit has brought scipy by now

    for place in places:
        yield Lines(np.full(2, place), np.array(view.y), colour=tint(theme.ghost, 0.6))
    if (start := max(min(places), view.x[0])) < view.x[1] and not section.posterior.groups:
        x, label = grid(section, (start, view.x[1])), "Without the change" + "s" * (len(places) > 1)
        yield Lines(
            x, without_changes(section.at(x)), 1.6, dashed=True, colour=tint(theme.ghost), label=label
        )


def _with_drivers_held(section: Section, view: Viewport, theme: Theme) -> Mark:
    held, axes = section.user_rows(np.zeros(1))[0], section.posterior.x_axes
    values = [
        f"{axis.name} = {axis.in_words(held[k], 3)}" for k, axis in enumerate(axes) if k != section.column
    ]
    label = "With the drivers held" if values[1:] else printable(f"With {values[0]}")
    x = grid(section, view.x)
    return Lines(x, section.at(x).mean, 1.2, dashed=True, colour=tint(theme.ghost), label=label)


def overlays(fit: Fit, view: Viewport, theme: Theme) -> Iterator[Mark]:
    project, display, section = fit.project, fit.project.display, fit.section()
    if fit.follows_drivers and "mean" not in display.hidden:
        yield _with_drivers_held(section, view, theme)
    if (ghost := display.ghost) and _scales(ghost) == _scales(fit.posterior):
        pinned = fit.section(ghost)
        mean, band = trace(pinned, x := grid(pinned, view.x), display.level)
        yield Lines(x, band, colour=tint(theme.ghost, 0.7))
        yield Lines(x, mean, 2, colour=tint(theme.ghost), label="Pinned fit")
    if (truth := TRUTHS.get(project.source.truth or "")) and (project.variables.x, project.variables.y) == (
        (0,),
        1,
    ):
        x = np.linspace(*view.x, 200)
        with np.errstate(over="ignore", invalid="ignore"):
            y = placed(truth(section.axis.untransform(x)), project.y_axis)
        yield Lines(x, y, 1.6, dashed=True, colour=tint(theme.truth), label="True curve")
    if places := [t.basis.breaks(t.domain)[0] for t in section.terms if t.basis.placed]:
        yield from _changes(fit.drawn, places, view, theme)
    if display.horizon is not None:
        x = placed(np.full(2, display.horizon), section.axis)
        label = f"Forecast to {section.axis.format(display.horizon)}"
        yield Lines(x, np.array(view.y), dashed=True, colour=tint(theme.muted), label=label)
    if display.limits:
        low, high = placed(np.array(display.limits), section.axis)
        yield Box((low, high), colour=tint(theme.truth, 0.1), label="Area")
        for limit in (low, high):
            yield Lines(np.full(2, limit), np.array(view.y), 2, colour=tint(theme.truth))
