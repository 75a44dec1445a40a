"""The sum of new observations, whose errors go together since they share one curve.

The sum is nearly a linear function of the errors on the response's scale. Each observation is taken at its
mean given that function, so one quantile of it gives the sum's (after Kaas, Dhaene and Goovaerts, 2000).
This is exact for a plain y, and for a single observation.
"""

import math
from itertools import pairwise

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.model.noise import Correlation
from blr_gui.model.response import MASSES, NODES, Count, Discrete, Scaled, whole_quantile
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import SLICE, Columns, Predictive


def total(posterior: Posterior, x: Array, level: float | None = None) -> Columns:
    """x is (n, predictors) in the user's units. On a log y, `mean` is the sum's median."""
    if not len(x) or not np.isfinite(x).all():
        raise InputError("A total needs at least one x, and none may be missing.")
    here, response = posterior.predictive(posterior.transform(x)), posterior.model.response
    z = posterior.weights.multiplier(level) * np.array([0, -1, 1])
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(response, Discrete):
            mean, lower, upper = _of_whole_numbers(here, response, z)
        else:
            assert isinstance(response, Scaled)
            median, lower, upper = _of_scaled(posterior, here, response, z)
            mean = median if posterior.y_axis.log else here.mean.sum()
    return {"mean": np.array([mean]), "lower": np.array([lower]), "upper": np.array([upper])}


def _of_scaled(posterior: Posterior, here: Predictive, response: Scaled, z: Array) -> Array:
    def y(value: Array) -> Array:
        return posterior.y_axis.untransform(response.unscale(value))

    f, sd = here.latent.f, here.latent.total
    noise = here.weights.noise * here.model.relative_noise(here.x)
    gain = (y(f + sd) - y(f - sd)) / sd
    gain = gain / gain.max() + 1e-9 if gain.max() > 0 else np.ones(len(f))  # all may lie beyond a bound
    alike = _lingering(here.model.warped(here.x)[:, 0], gain * noise, here.model.noise.correlation)
    covariance = _shared(here, gain) + noise * alike
    along = covariance / np.sqrt(gain @ covariance)
    centre, own = f + z[:, None] * along, np.sqrt(np.maximum(sd**2 - along**2, 0))
    return np.asarray(np.average([y(centre + node * own).sum(axis=1) for node in NODES], 0, MASSES))


def _of_whole_numbers(here: Predictive, response: Discrete, z: Array) -> Array:
    """By their moments."""
    f, sigma, _ = here.latent
    gain, mean = response.curve_sigma(here.latent) / sigma, here.mean.sum()
    sd = np.sqrt(gain @ _shared(here, gain) + response.variance(f).sum())
    bounds = whole_quantile(mean, sd, z[1:]) if isinstance(response, Count) else np.round(mean + z[1:] * sd)
    return np.append(mean, np.clip(bounds, 0, response.high * len(f)))


def _shared(here: Predictive, gain: Array) -> Array:
    """The covariance of each f with Σ gain · f."""
    parts, root = [slice(start, start + SLICE) for start in range(0, len(gain), SLICE)], here.weights.root
    if here.weights.deviation is not None:  # a new group's is shared by all its observations
        root = np.hstack([root, here.weights.deviation])
    gradient = np.sum([gain[part] @ here.model.matrix(here.x[part]) for part in parts], axis=0)
    of_weights = root @ (gradient @ root)
    return np.concatenate([here.model.matrix(here.x[part]) @ of_weights for part in parts])


def _lingering(x: Array, values: Array, correlation: Correlation | None) -> Array:
    """The errors' correlation matrix times the values, by a pass in each direction."""
    if not correlation:
        return values
    others, ascending = np.zeros(len(x)), np.argsort(x, kind="stable")
    for order in (ascending, ascending[::-1]):
        carried = 0.0
        for this, that in pairwise(order):
            carried = (carried + values[this]) * math.exp(-abs(x[that] - x[this]) / correlation.length)
            others[that] += carried
    return np.asarray(values + correlation.share * others)
