"""Each term's own part of the curve, on the response's scale, measured from its mean over the data."""

from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array, row_norms
from blr_gui.core.threads import one_blas_thread

MOST_POINTS = 2000
CYCLES_SHOWN = 8


class Component(NamedTuple):
    name: str
    column: int
    x: Array
    mean: Array
    margin: Array
    size: tuple[float, float, float]  # the term's sd over the data: estimate, lower, upper
    prior_sd: float


@one_blas_thread
def find_components(fit: Fit) -> list[Component]:
    """The fit must have at least one point."""
    posterior, sample = fit.posterior, fit.data.sample
    weights, stride = posterior.weights, 1 + sample.count // MOST_POINTS
    at_data = fit.model.warped(np.concatenate([batch.x[::stride] for batch in sample.batches]))
    draws, level = weights.draw(200), fit.project.display.level
    components = []
    for (term, block), name, variance in zip(
        posterior.design.blocks(), posterior.term_names(), fit.model.variances, strict=True
    ):
        basis, domain, seen = term.basis, term.domain, term.values(at_data).T
        if posterior.x_axes[term.column].kind == "text":
            x = np.arange(float(basis.size))
        else:
            period = getattr(basis, "period", None) if basis.name == "fourier" else None
            x = np.linspace(
                max(domain.low, domain.high - CYCLES_SHOWN * (period or np.inf)), domain.high, 600
            )
            x = np.union1d(x, basis.breaks(domain))
        matrix, centred = basis.values(x, domain).T - seen.mean(axis=0), seen - seen.mean(axis=0)
        margin = weights.multiplier(level) * row_norms(matrix @ weights.root[block])
        sizes = (draws[:, block] @ centred.T).std(axis=1)
        middle, lower, upper = np.quantile(sizes, [0.5, (1 - level) / 2, (1 + level) / 2]).tolist()
        prior_sd = weights.prior_sd * (np.sqrt(variance) if fit.project.settings.standardize else 1)
        mean = matrix @ weights.mean[block]
        x = warp.inverse(x) if (warp := fit.model.warp(term.column)) else x
        components.append(Component(name, term.column, x, mean, margin, (middle, lower, upper), prior_sd))
    return components
