"""What a fit of groups leaves: wild points, and groups whose curve it misses."""

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.progress import tracked
from blr_gui.inference.pooling import Pooled
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import SMALL, Sample
from blr_gui.inference.working import TAME, WILD, groups_curve, log_jacobians, log_wild_density
from blr_gui.model.noise import Outliers
from blr_gui.model.response import Discrete, Scaled
from blr_gui.search.wildness import MAD, Judge, Scores, rare

ENOUGH = 500  # points of a group, to judge it by
MOST_JUDGED = 1_000_000  # points of all the groups


def wild_in_groups(sample: Sample, fit: Pooled) -> Outliers:
    """Residuals are judged by their group's median size, or an outlier would pass for its noise."""
    response, some = fit.model.response, _some(sample, fit)
    assert isinstance(response, Scaled)
    free = np.clip(fit.scatter[1] / np.maximum(fit.hierarchy.points, 1), 0.05, 1)
    least = fit.typical.noise * fit.likeness.scales.sd.min() * np.sqrt(free)
    sizes = np.maximum(_median_sizes(_residuals(sample, fit, some)[0], some.codes, len(free)), least)

    def scores(points: Points) -> Scores:
        (z, sd), size = _residuals(sample, fit, points), sizes[points.codes]
        log_wild = log_wild_density(sample, points.y) - log_jacobians(sample, response, points.y)
        return Scores(z / size, np.exp(log_wild) * sd * size + 1e-300)

    def wild(batch: Points) -> Array:
        far = np.flatnonzero(np.abs(_residuals(sample, fit, batch)[0]) > judge.least * sizes[batch.codes])
        return far[judge.wild(scores(batch[far]))] if len(far) else far

    odds = (WILD + len(fit.model.noise.outliers)) / (TAME + fit.working.sample.count)
    judge = Judge.of(scores(some[:SMALL]), fit.typical.dof, odds, sample.count)
    batches = zip(sample.starts, tracked(sample.batches), strict=True)
    return Outliers.at(np.concatenate([start + wild(batch) for start, batch in batches]))


def missed_groups(sample: Sample, fit: Pooled) -> list[int]:
    """Those whose neighbouring residuals along x are too alike for chance, the worst first."""
    count, some = len(fit.hierarchy.points), _some(sample, fit)
    order = np.lexsort([some.x[:, 0], some.codes])
    codes, z = some.codes[order], _residuals(sample, fit, some)[0][order]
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


def _residuals(sample: Sample, fit: Pooled, points: Points) -> tuple[Array, Array]:
    """Each over its point's relative sd, and that sd."""
    response, f = fit.model.response, groups_curve(points, fit.model, fit.means)
    if isinstance(response, Discrete):
        sd = np.sqrt(response.variance(f))
        return (points.y - response.mean(f, 0)) / sd, sd
    assert isinstance(response, Scaled)
    own = 1 if points.weight is None else points.weight * sample.typical_error
    sd = fit.model.relative_noise(points.x) / own
    return (response.scale(points.y) - f) / sd, sd


def _some(sample: Sample, fit: Pooled) -> Points:
    """Enough of each group, however small, and in no order: that of replicates may follow their y."""
    counts, random = fit.hierarchy.points, np.random.default_rng(0)
    shares = min(ENOUGH, MOST_JUDGED / len(counts)) / np.maximum(counts, 1)
    some = Points.joined([batch[random.random(len(batch)) < shares[batch.codes]] for batch in sample.batches])
    return some[random.permutation(len(some))]


def _median_sizes(z: Array, codes: Array, groups: int) -> Array:
    """Each group's sd, from the median of its |z|."""
    counts, order = np.bincount(codes, minlength=groups), np.lexsort([np.abs(z), codes])
    return np.asarray(np.abs(z[order.take(np.cumsum(counts) - (counts + 1) // 2, mode="clip")]) / MAD)
