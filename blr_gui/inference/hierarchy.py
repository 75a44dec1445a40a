"""Groups whose weights are the typical group's, plus normal deviations of their own.

Each group's rows are reduced to a triangle R. With deviations of covariance D, over the noise's variance, the
triangle's errors have the covariance I + R D Rᵀ. Whitened by that and stacked, the triangles are an ordinary
problem in the typical weights. So the work is linear in the number of groups.
"""

from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.inference.rows import Points, triangle
from blr_gui.inference.sample import SMALL, Reduced, Sample
from blr_gui.inference.solver import lower_root
from blr_gui.inference.student import StudentT
from blr_gui.inference.varying import weigh
from blr_gui.model.design import Design
from blr_gui.model.model import Model
from blr_gui.model.noise import NoiseShape

MOST_KEPT = 32  # groups whose triangles each batch remembers, so that an edit reads only its own batch


class GroupTriangles(NamedTuple):
    """`Reduced` for each group, padded with rows of zeros to one height."""

    r: Array  # (groups, rows, weights + 1)
    points: Array
    log_volume: float

    def scaled(self, sd: Array) -> "GroupTriangles":
        """For groups whose noise has these sds, over the usual."""
        return GroupTriangles(
            self.r / sd[:, None, None], self.points, self.log_volume - float(self.points @ np.log(sd))
        )


def reduce_groups(sample: Sample, model: Model, count: int) -> GroupTriangles:
    """Of `count` groups, some of which may have no points."""
    design, shape, width = model.design, model.noise.shape, model.design.size + 1
    stacks, points, log_volume = dict[int, Array](), np.zeros(count), 0.0
    for batch in tracked(sample.batches):
        work = partial(_triangles, batch, design, shape)
        parts, own = batch.memory("triangles", (design, shape), work, 2) if count <= MOST_KEPT else work()
        points, log_volume = points + np.bincount(batch.codes, minlength=count), log_volume + own
        for code, part in parts.items():
            stacks[code] = triangle(np.vstack([stacks[code], part])) if code in stacks else part
    r = np.zeros((count, max(map(len, stacks.values()), default=1), width))
    for code, part in stacks.items():
        r[code, : len(part)] = sample.typical_error * part
    r[:, :, -1] -= sample.y_mean * design.intercept * r[:, :, 0]
    return GroupTriangles(r, points, log_volume)


def _triangles(batch: Points, design: Design, shape: NoiseShape | None) -> tuple[dict[int, Array], float]:
    order, stacks, log_volume = np.concatenate([*batch.by_group.values()]), dict[int, Array](), 0.0
    for start in range(0, len(order), SMALL):
        points = batch[order[start : start + SMALL]]
        system = weigh(points.system(design, 0.0, 1.0), shape)
        codes, starts = np.unique(points.codes, return_index=True)
        for code, rows in zip(codes.tolist(), np.split(system.matrix, starts[1:]), strict=True):
            stacks[code] = triangle(np.vstack([stacks[code], rows]) if code in stacks else rows)
        log_volume += system.log_volume
    return stacks, log_volume


class Hierarchy:
    """One SVD for each group, which then serves for deviations of any size: `stretch` multiplies D."""

    def __init__(self, sample: Sample, design: Design, triangles: GroupTriangles, deviation: Array) -> None:
        """`deviation` is a root of D."""
        self.deviation, self.points, self._reach = deviation, triangles.points, np.ones(len(triangles.points))
        self._empty = sample.reduced(design, np.empty(0), 0.0, triangles.log_volume)
        left, self._gains, self._right = np.linalg.svd(triangles.r[:, :, :-1] @ deviation)
        self._rows, self._seen = left.swapaxes(1, 2) @ triangles.r, self._gains.shape[1]

    def reaching(self, reach: Array) -> "Hierarchy":
        """With each group's D multiplied by its reach."""
        other = copy(self)
        other._reach = reach
        return other

    def misfits(self, typical: StudentT, reach: float) -> tuple[Array, Array]:
        """Each group's squared distance from the typical curve, and the log determinant of its covariance."""
        kept = self._kept(reach)
        return (kept * self._residuals(typical) ** 2).sum(axis=1), -np.log(kept).sum(axis=1)

    def rows(self, stretch: float = 1.0) -> Reduced:
        """The typical group's."""
        kept = self._kept(stretch)
        r = triangle((self._rows * np.sqrt(kept)[:, :, None]).reshape(-1, self._rows.shape[2]))
        return self._empty._replace(r=r, log_volume=self._empty.log_volume + float(np.log(kept).sum()) / 2)

    def scatter(self, typical: StudentT, stretch: float = 1.0) -> tuple[Array, Array]:
        """Each group's sum of squares about its own curve, and the degrees of freedom that are left."""
        kept = self._kept(stretch)
        leverage = np.square(self._rows[:, :, :-1] @ (typical.root / typical.noise)).sum(axis=2)
        freedom = self.points - np.sum(1 - kept + kept**2 * leverage, axis=1)
        return np.square(kept * self._residuals(typical)).sum(axis=1), np.maximum(freedom, 0)

    def means(self, typical: StudentT, stretch: float = 1.0) -> Array:
        """(groups, weights)."""
        unexplained = (self._kept(stretch) * self._residuals(typical))[:, : self._seen]
        pulls = (stretch * self._reach[:, None] * self._gains * unexplained)[:, None]
        return np.asarray(typical.mean + (pulls @ self._right[:, : self._seen])[:, 0] @ self.deviation.T)

    def roots(self, code: int, typical: StudentT, stretch: float = 1.0) -> tuple[Array, Array]:
        """Of one group's covariance; and of the part that is doubt in the typical curve, which all share."""
        gains, directions, seen = self._gains[code], self.deviation @ self._right[code].T, self._seen
        kept, stretch = np.ones(directions.shape[1]), stretch * self._reach[code]
        kept[:seen] = 1 / (1 + stretch * gains**2)
        pulls = (stretch * gains * kept[:seen])[:, None] * (self._rows[code, :seen, :-1] @ typical.root)
        shared = typical.root - directions[:, :seen] @ pulls
        return lower_root(np.hstack([typical.noise * directions * np.sqrt(stretch * kept), shared])), shared

    def _kept(self, stretch: float) -> Array:
        """The part of each rotated row's variance that is noise."""
        kept = np.ones(self._rows.shape[:2])
        kept[:, : self._seen] = 1 / (1 + stretch * self._reach[:, None] * self._gains**2)
        return kept

    def _residuals(self, typical: StudentT) -> Array:
        mean = typical.mean.copy()
        mean[0] -= self._empty.centre
        return np.asarray(self._rows[:, :, -1] - self._rows[:, :, :-1] @ mean)
