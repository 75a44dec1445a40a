"""Each term's part of a curve or a series, on the response's scale, measured from its mean over the data."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array, row_norms
from blr_gui.model.design import Term
from blr_gui.model.spec import name_of
from blr_gui.posterior.effects import Effect

CYCLES_SHOWN = 8


class Component(NamedTuple):
    name: str
    x: Array
    mean: Array
    margin: Array
    effect: Effect  # between its lowest and its highest places, at y's usual level


def find_components(fit: Fit) -> Iterator[Component]:
    """The fit must have at least one point. A table has none, unless it is a series with drivers."""
    posterior, design, level = fit.posterior, fit.model.design, fit.project.display.level
    if design.tabular and not design.level:
        return
    weights, time, points = posterior.weights, posterior.time, fit.data.sample.pilot.whole
    gain = posterior.gain(posterior.predictive(points.x)).mean()
    for term, block in design.blocks():
        if term.main and term.column == time:
            x, seen = _shown(term), term.values(fit.model.warped(points.x)).mean(axis=1)
            matrix = term.basis.values(x, term.domain).T - seen
            mean, root = matrix @ weights.mean[block], matrix @ weights.root[block]
            x = warp.inverse(x) if (warp := fit.model.warp(time)) else x
            a, b = np.sort([mean.argmin(), mean.argmax()])
            change, z = gain * (mean[b] - mean[a]), weights.multiplier(level)
            margin = z * gain * np.linalg.norm(root[b] - root[a])
            start, stop = posterior.x_axes[time].untransform(x[[a, b]]).tolist()
            effect = Effect((time,), (start,), (stop,), change, change - margin, change + margin)
            name = name_of(term.basis, posterior.x_axes[time].dates)
            yield Component(name, x, mean, z * row_norms(root), effect)


def _shown(term: Term) -> Array:
    basis, domain = term.basis, term.domain
    period = getattr(basis, "period", None) if basis.name == "fourier" else None
    start = max(domain.low, domain.high - CYCLES_SHOWN * (period or np.inf))
    return np.union1d(np.linspace(start, domain.high, 600), basis.breaks(domain))
