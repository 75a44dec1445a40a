"""The mean row at each place along x. Correlated errors act on these alone, whatever the number of points."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from blr_gui.core.arrays import Array
from blr_gui.inference.cells import Cells
from blr_gui.inference.rows import System
from blr_gui.model.noise import Correlation


class Sites:
    """In order of x: each place, its number of points, and their mean row [Φ y] times that number's root.

    A place is a distinct x or, among many points, one of the `cells`.
    """

    def __init__(self, cells: Cells | None) -> None:
        self.cells = cells
        self.x: Array = np.empty(0)
        self.points: Array = np.empty(0)
        self.rows: Array = np.empty((0, 0))

    def absorb(self, system: System) -> Array:
        """Take in these rows, and give back what is left of them: the differences within each place."""
        width = system.matrix.shape[1]
        deep = system.matrix.reshape(len(system.site), -1, width)
        left = deep[:, 1:].reshape(-1, width)
        if not self.cells:  # a small sample is one system, with a row for each distinct x
            self.x, self.points, self.rows = system.site, system.points, deep[:, 0]
            return left
        site = self.cells.places(self.cells.of(system.site), np.zeros(1))[:, 0]
        self.x, place = np.unique(np.append(self.x, site), return_inverse=True)
        points, rows = (
            np.append(self.points, system.points),
            np.vstack([self.rows.reshape(-1, width), deep[:, 0]]),
        )
        self.points = np.bincount(place, points)
        part = np.sqrt(points / self.points[place])[:, None]
        self.rows = np.zeros((len(self.x), width))
        np.add.at(self.rows, place, part * rows)
        return np.vstack([left, (rows - part * self.rows[place])[np.bincount(place)[place] > 1]])

    def whitened(self, correlations: Sequence[Correlation], rows: Array) -> tuple[Array, Array]:
        """For each: the rows with independent errors, as large as a point's own part; and that log Jacobian.

        Less what each owes to the one before, the means have a tridiagonal covariance. Laid end to end, the
        correlations make one such system.
        """
        length, share = np.array([(each.length, each.share) for each in correlations]).T[:, :, None]
        memory, own, shared = np.exp(-np.diff(self.x) / length), 1 / self.points, share / (1 - share)
        means = rows * np.sqrt(own)[:, None]
        fresh = np.tile(means, (len(correlations), 1, 1))
        fresh[:, 1:] -= memory[:, :, None] * means[:-1]
        bands = np.zeros((2, len(correlations), len(own)))
        bands[0] = shared + own
        bands[0, :, 1:] += memory**2 * (own[:-1] - shared)
        bands[1, :, :-1] = -memory * own[:-1]
        root = lapack.dpbtrf(bands.reshape(2, -1), lower=1)[0]
        log_volume = -np.log(root[0].reshape(bands[0].shape) * np.sqrt(self.points)).sum(axis=1)
        return lapack.dtbtrs(root, fresh.reshape(-1, rows.shape[1]), uplo="L")[0].reshape(
            fresh.shape
        ), log_volume
