"""How large a model's steps and changes of slope are, and the curve that would have been without them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.model.features import Change, Step, Turn
from blr_gui.posterior.predictive import Predictive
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
        here = section.at(place)
        if isinstance(basis, Turn):
            gain = (posterior.gain(here) / (basis.run(domain) * section.axis.stretch(place))).item()
            size, sigma = gain * weights.mean[k], abs(gain) * np.linalg.norm(weights.root[k])
        else:
            after, before = here.matrix[0], here.matrix[0] * (np.arange(len(weights.mean)) != k)
            (high, rise), (low, fall) = (_linearised(section, here, each) for each in (after, before))
            size, sigma = high - low, np.linalg.norm(rise - fall)
        margin = weights.multiplier(level) * sigma
        yield Size(
            basis, section.axis.untransform(place).item(), *map(float, (size, size - margin, size + margin))
        )


def _linearised(section: Section, here: Predictive, functions: Array) -> tuple[float, Array]:
    """y at these values of the basis functions, and how it moves with each of the weights' errors."""
    f, root = functions @ here.weights.mean, functions @ here.weights.root
    reach = np.linalg.norm(root) + 1e-6 * abs(f) + 1e-100
    low, middle, high = section.posterior.y(here, f + reach * np.array([-1, 0, 1]))
    return middle, root * (high - low) / (2 * reach)


def without_changes(predictive: Predictive) -> Array:
    """The mean, had none of the changes that the user placed happened."""
    placed = [block.start for term, block in predictive.model.design.blocks() if term.basis.placed]
    return predictive.curve(
        predictive.latent.f - predictive.matrix[:, placed] @ predictive.weights.mean[placed]
    )
