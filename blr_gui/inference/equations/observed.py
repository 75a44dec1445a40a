"""A sample as a least-squares problem for any curve: the x at which to work it out, and how to weigh it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.inference.cells import Cells
from blr_gui.inference.rows import Bundles, Points, System
from blr_gui.inference.sample import Sample
from blr_gui.inference.sites import Sites
from blr_gui.inference.varying import sd_at
from blr_gui.model.model import Model
from blr_gui.model.noise import Correlation


@dataclass(frozen=True, eq=False)
class Observed:
    """The weighted sum of squares of a curve f is |target − whiten(f(x))|² + scatter."""

    parts: tuple[Bundles, ...]
    log_weight: float = 0.0  # what the noise's shape adds to the evidence
    correlation: Correlation | None = None
    cells: Cells | None = None  # within which errors are alike

    @classmethod
    def of(cls, sample: Sample, model: Model) -> Self:
        rows, noise = sample.rows(model.design), model.noise
        points = [each for each in rows if isinstance(each, Points)]
        parts = [each for each in rows if isinstance(each, Bundles)] + (
            [_singly(Points.joined(points))] if points else []
        )
        sds = [
            sd_at(noise.shape, each.nodes.mean(axis=1)[:, None]) if noise.shape else np.ones(len(each.count))
            for each in parts
        ]
        return cls(
            tuple(_scaled(each, sample.typical_error / sd) for each, sd in zip(parts, sds, strict=True)),
            -sum(float(each.count @ np.log(sd)) for each, sd in zip(parts, sds, strict=True)),
            noise.correlation if parts else None,
            sample.site_cells(model.design),
        )

    @cached_property
    def x(self) -> Array:
        return np.concatenate([np.empty(0), *(each.nodes.ravel() for each in self.parts)])

    @cached_property
    def mass(self) -> Array:
        """How many points each x stands for."""
        shares = (np.repeat(each.count / each.nodes.shape[1], each.nodes.shape[1]) for each in self.parts)
        return np.concatenate([np.empty(0), *shares])

    @property
    def scatter(self) -> float:
        white = 1 - self.correlation.share if self.correlation else 1
        return sum(float(each.scatter.sum()) for each in self.parts) / white

    @property
    def target(self) -> Array:
        return self._whitened_y[0][0]  # type: ignore[no-any-return]

    @property
    def log_volume(self) -> float:
        return self.log_weight + self._whitened_y[1]

    def whiten(self, values: Array) -> Array:
        """Along the last axis, which has a value for each x."""
        flat, mixed, start = values.reshape(math.prod(values.shape[:-1]), -1), [], 0
        for each in self.parts:
            own, start = flat[:, start : start + each.nodes.size], start + each.nodes.size
            if each.nodes.shape[1] == 1:
                mixed.append(own * each.mix.ravel())
            else:
                deep = each.mix @ own.T.reshape(*each.nodes.shape, -1)
                mixed.append(deep.reshape(each.nodes.size, -1).T)
        return self._joined(mixed or [flat])[0].reshape(*values.shape[:-1], -1)

    def thinned(self, most: int) -> "Observed":
        """Roughly the same problem: independent errors, and no more than this many means of neighbours."""
        if not self.parts:
            return self
        x = np.concatenate([each.nodes.mean(axis=1) for each in self.parts])
        root = np.concatenate([each.mix[:, 0].sum(axis=1) for each in self.parts])
        y, order = np.concatenate([each.y[:, 0] for each in self.parts]) / root, np.argsort(x)
        run = np.arange(len(x)) * min(most, len(x)) // len(x)
        weight, x, y = (np.bincount(run, (root**2 * each)[order]) for each in (1, x, y))
        low, high = self.x.min(), self.x.max()
        return Observed(
            (_singly(Points(np.clip(x / weight, low, high)[:, None], y / weight, np.sqrt(weight))),)
        )

    @cached_property
    def _whitened_y(self) -> tuple[Array, float]:
        return self._joined([each.y.reshape(1, -1) for each in self.parts] or [np.empty((1, 0))])

    def _joined(self, mixed: Sequence[Array]) -> tuple[Array, float]:
        """With any correlation taken out, and what that adds to the evidence."""
        if not self.correlation:
            return np.hstack(mixed) if mixed[1:] else mixed[0], 0.0
        sites, white = Sites(self.cells), 1 - self.correlation.share
        within = [
            sites.absorb(System(values.T, each.nodes.mean(axis=1), each.count, each.scatter))
            for values, each in zip(mixed, self.parts, strict=True)
        ]
        [between], [log_volume] = sites.whitened([self.correlation], sites.rows)
        rows = np.vstack([*within, between]).T / math.sqrt(white)
        return rows, float(log_volume - sites.points.sum() * math.log(white) / 2)


def _singly(points: Points) -> Bundles:
    weight = np.ones(len(points)) if points.weight is None else points.weight
    y = (weight * points.y)[:, None]
    return Bundles(points.x, weight[:, None, None], y, np.ones(len(points)), np.zeros(len(points)))


def _scaled(bundles: Bundles, factor: Array) -> Bundles:
    mix, y = bundles.mix * factor[:, None, None], bundles.y * factor[:, None]
    return replace(bundles, mix=mix, y=y, scatter=bundles.scatter * factor**2)
