"""What a fit of groups leaves: wild points, and groups whose curve it misses."""

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.inference.pooling import Pooled
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import SMALL, Sample
from blr_gui.inference.working import TAME, WILD, curve_at, log_jacobians, log_wild_density
from blr_gui.model.noise import Outliers
from blr_gui.model.response import Discrete, Scaled
from blr_gui.search.wildness import MAD, Judge, Scores, rare

ENOUGH = 500  # points of a group, to judge it by


def wild_in_groups(sample: Sample, fit: Pooled) -> Outliers:
    """Residuals are judged by their group's median size, or an outlier would pass for its noise."""
    model, response = fit.model, fit.model.response
    assert isinstance(response, Scaled)
    y, codes = (np.concatenate([getattr(batch, key) for batch in sample.batches]) for key in ("y", "codes"))
    z, sd = _residuals(sample, fit)
    free = np.clip(fit.scatter[1] / np.maximum(fit.hierarchy.points, 1), 0.05, 1)
    least = fit.typical.noise * fit.likeness.scales.sd.min() * np.sqrt(free)
    sizes = np.maximum(_typical_sizes(z, codes, len(free)), least)
    z /= sizes[codes]

    def scores(places: Array | slice) -> Scores:
        log_wild = log_wild_density(sample, y[places]) - log_jacobians(sample, response, y[places])
        return Scores(z[places], np.exp(log_wild) * sd[places] * sizes[codes[places]] + 1e-300)

    odds = (WILD + len(model.noise.outliers)) / (TAME + fit.working.sample.count)
    judge = Judge.of(scores(slice(None, None, 1 + len(z) // SMALL)), fit.typical.dof, odds, len(z))
    far = np.flatnonzero(np.abs(z) > judge.least)
    return Outliers.at(far[judge.wild(scores(far))])


def missed_groups(sample: Sample, fit: Pooled) -> list[int]:
    """Those whose neighbouring residuals along x are too alike for chance, the worst first."""
    count = len(fit.hierarchy.points)
    some = _some(sample.count, count)
    x = np.concatenate([batch.x[:, 0] for batch in sample.batches])[some]
    codes, z = (
        np.concatenate([batch.codes for batch in sample.batches])[some],
        _residuals(sample, fit)[0][some],
    )
    order = np.lexsort([x, codes])
    codes, z = codes[order], z[order]
    products = np.bincount(codes[1:], z[1:] * z[:-1] * (codes[1:] == codes[:-1]), count)
    squares, points = np.bincount(codes, z**2, count), np.bincount(codes, minlength=count)
    return _beyond_chance(products / (squares + 1e-300) * np.sqrt(points))


def noisy_groups(fit: Pooled) -> list[int]:
    """Those that scatter plainly more than most, as a curve that is missed would; the worst first."""
    squares, freedom = fit.scatter
    sd = fit.likeness.scales.sd * np.sqrt(squares / np.maximum(freedom, 1))
    return _beyond_chance((sd / (np.median(sd) + 1e-300) - 1) * np.sqrt(2 * freedom))


def _beyond_chance(sigmas: Array) -> list[int]:
    return [code for code in np.argsort(-sigmas).tolist() if sigmas[code] > rare(len(sigmas)) + 1]


def _residuals(sample: Sample, fit: Pooled) -> tuple[Array, Array]:
    """Each over its point's relative sd, and that sd."""
    model, response = fit.model, fit.model.response

    def of(batch: Points, f: Array) -> tuple[Array, Array]:
        if isinstance(response, Discrete):
            sd = np.sqrt(response.variance(f))
            return (batch.y - response.mean(f, 0)) / sd, sd
        assert isinstance(response, Scaled)
        own = 1 if batch.weight is None else batch.weight * sample.typical_error
        sd = np.ones(len(f)) * model.relative_noise(batch.x) / own
        return (response.scale(batch.y) - f) / sd, sd

    z, sd = zip(*map(of, sample.batches, curve_at(sample, model, fit.means)), strict=True)
    return np.concatenate(z), np.concatenate(sd)


def _some(points: int, groups: int) -> Array:
    """Their places, in no order: that of replicates in a file may follow their y."""
    return np.random.default_rng(0).choice(points, min(points, ENOUGH * groups), replace=False)


def _typical_sizes(z: Array, codes: Array, groups: int) -> Array:
    """Each group's sd, from the median of its |z|."""
    some = _some(len(z), groups)
    size, codes = np.abs(z[some]), codes[some]
    counts, order = np.bincount(codes, minlength=groups), np.lexsort([size, codes])
    return np.asarray(size[order].take(np.cumsum(counts) - (counts + 1) // 2, mode="clip") / MAD)
