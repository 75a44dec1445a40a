"""Whether a point is likelier to be wild than to come from the noise, heavy tails and all."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import betaln

from blr_gui.core.arrays import Array
from blr_gui.inference.sample import Sample
from blr_gui.inference.working import TAME, WILD
from blr_gui.model.noise import Outliers
from blr_gui.search.priors import LOG_PRIORS

MAD = 0.6745  # the median of |z|
HEAVY = (4.0, 2.0)  # the degrees of freedom of noise with heavy tails
SCALES = np.geomspace(0.02, 1.25, 19)  # of the noise, over a fit's that outliers may have inflated
RATES = np.array([0.005, 0.02, 0.08, 0.25])


class Scores(NamedTuple):
    """Each point's residual from a fit to the others, in sigmas, and its density in those units if wild."""

    z: Array
    wild: Array


class Tails(NamedTuple):
    """The Student-t of the scores of points that aren't wild."""

    dof: float
    scale: float | Array

    def density(self, z: Array) -> Array:
        peak = math.exp(-betaln(0.5, self.dof / 2)) / math.sqrt(self.dof) / self.scale
        return np.asarray(peak * np.exp(-(self.dof + 1) / 2 * np.log1p((z / self.scale) ** 2 / self.dof)))


class Judge(NamedTuple):
    tails: Tails
    odds: float  # that any one point is wild
    least: float | Array  # sigmas: the odds alone would take tame points too, where outliers are common

    @classmethod
    def of(cls, scores: Scores, dof: float, odds: float, count: int) -> "Judge":
        """From the scores of some of `count` points."""
        tails = _tails(scores, dof)
        return cls(tails, odds, rare(count) * tails.scale)

    def wild(self, scores: Scores) -> Array:
        return np.asarray(
            (np.abs(scores.z) > self.least) & (self.odds * scores.wild > self.tails.density(scores.z))
        )


def rare(count: int) -> float:
    """Sigmas that this many normal points seldom reach, and an outlier among them must."""
    return math.sqrt(2 * math.log(count)) + 0.5


def _tails(scores: Scores, dof: float) -> Tails:
    """The likeliest, beside the likeliest rate of outliers. Heavy tails are noise, for the band to cover."""
    normal, size = Tails(min(dof, 1e3), 1.0), np.abs(scores.z)
    if size.max() < rare(len(size)) * min(np.median(size) / MAD, 1):
        return normal
    options = []
    for each, log_prior in [(normal.dof, 0.0), *((heavy, LOG_PRIORS["heavy tails"]) for heavy in HEAVY)]:
        tame, rates = Tails(each, SCALES[:, None]).density(scores.z), RATES[:, None, None]
        log_mass = np.log((1 - rates) * tame + rates * scores.wild).sum(axis=2)
        log_mass = (log_mass + (WILD * np.log(RATES) + TAME * np.log1p(-RATES))[:, None]).max(axis=0)
        options.append((log_mass.max() + log_prior, Tails(each, float(SCALES[log_mass.argmax()]))))
    return max(options)[1]


def credible(sample: Sample, wild: Outliers) -> bool:
    """Where they are many, or all the rest are one value, they are the data."""
    if len(wild) > min(0.15 * sample.count + 5, 0.35 * sample.count):
        return False
    return not sample.small or bool(np.ptp(np.delete(sample.whole.y, wild.places)))
