"""What a term would add to a fit, read from its residuals without fitting again."""

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.inference.candidate import Candidate
from blr_gui.inference.varying import sd_at

RATIOS = np.exp(np.arange(-12.0, 12.0))[:, None]  # that are tried for a term's variance, over the noise's


class Leftover:
    """The points of a small sample, each weighted by 1 / its sd, and what a fit leaves of them."""

    def __init__(self, candidate: Candidate) -> None:
        sample, model, weights = candidate.working.sample, candidate.model, candidate.weights
        points = sample.whole
        self.x = points.x
        self.weight = np.ones(len(points)) if points.weight is None else sample.typical_error * points.weight
        if model.noise.shape:
            self.weight = self.weight / sd_at(model.noise.shape, points.x)
        matrix = model.design.matrix(points.x)
        self.residuals = (points.y - matrix @ weights.mean) * self.weight / weights.noise
        self.doubt = (
            matrix @ (weights.root / weights.noise) * self.weight[:, None]
        )  # a root of the hat matrix

    def gain(self, values: Array) -> float:
        """The nats of evidence from a term with these whitened values, (n, size), at its best variance."""
        values = values * self.weight[:, None]
        known = self.doubt.T @ values
        return gain(values.T @ values - known.T @ known, self.residuals @ values)

    def rough_gains(self, factors: list[Array]) -> Array:
        """(factors, factors): the same for each product, as if its functions were unrelated to all others."""
        precision = self.weight**2 / (self.weight @ self.weight)
        parts = [_principal(values - precision @ values) for values in factors]
        every, starts = np.hstack(parts), np.cumsum([0, *(part.shape[1] for part in parts[:-1])])
        pull = (every.T * (self.weight * self.residuals)) @ every
        squares = np.square(every * np.sqrt(self.weight)[:, None])
        information = squares.T @ squares
        gains = (_nats(ratio * information, ratio * pull**2) for ratio in RATIOS[::2, 0])
        by_pair = [np.add.reduceat(np.add.reduceat(each, starts), starts, 1) for each in gains]
        return np.asarray(np.max(by_pair, axis=0))


def gain(information: Array, pull: Array) -> float:
    sizes, directions = np.linalg.eigh(information)
    return float(_nats(RATIOS * np.maximum(sizes, 0), RATIOS * (pull @ directions) ** 2).sum(axis=1).max())


def _nats(information: Array, squared_pull: Array) -> Array:
    """The log Bayes factor of each of some independent weights, whose prior is the standard normal."""
    return np.asarray((squared_pull / (1 + information) - np.log1p(information)) / 2)


def _principal(values: Array) -> Array:
    """Its few largest components."""
    return np.asarray(values @ np.linalg.eigh(values.T @ values)[1][:, -8:])
