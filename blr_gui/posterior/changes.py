"""How large a model's steps and changes of slope are, and the curve that would have been without them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.features import Change, Step, Turn
from blr_gui.posterior.predictive import Predictive, bounded
from blr_gui.posterior.section import Section


class Size(NamedTuple):
    """In the user's units. A change of slope is per unit of x, or per day."""

    basis: Change | Step
    at: float  # the first x that has all of it
    estimate: float
    lower: float
    upper: float


def sizes(section: Section, level: float | None = None) -> Iterator[Size]:
    """Along the section, in order. On a scale of y, each is measured where it happens."""
    posterior, weights = section.posterior, section.posterior.weights
    terms = [
        (term.basis.breaks(term.domain)[-1:], block.start, term.basis, term.domain)
        for term, block in posterior.design.blocks()
        if isinstance(term.basis, Change | Step) and term.column == section.column
    ]
    for place, k, basis, domain in sorted(terms, key=lambda each: each[:2]):
        place = np.array([basis.place(domain)]) if isinstance(basis, Change) else place
        here, own = section.at(place.repeat(2)), np.arange(len(weights.mean)) == k
        if isinstance(basis, Turn):
            gain = (posterior.gain(here) / (basis.run(domain) * section.axis.stretch(place)))[0]
            size = posterior.interval(gain * weights.mean[[k]], gain * own[None], level)
        else:
            size = section.change(here, here.matrix * [~own, np.ones_like(own)], level)
        yield Size(basis, section.axis.untransform(place).item(), *bounded(size))


def without_changes(predictive: Predictive) -> Array:
    """The mean, had none of the changes that the user placed happened."""
    placed = [block.start for term, block in predictive.model.design.blocks() if term.basis.placed]
    return predictive.curve(
        predictive.latent.f - predictive.matrix[:, placed] @ predictive.weights.mean[placed]
    )
