"""How the curve's uncertainty falls as the points come in."""

from contextlib import suppress

import numpy as np

from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import at_own_precisions
from blr_gui.analysis.scoping import FEWEST_TO_LEARN
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked

MOST_POINTS, MOST_STEPS, PROBES = 100_000, 16, 200


def narrowing(fit: Fit) -> Array:
    """(2, steps): numbers of points, and the root mean square of the curve's sigma over all the data's x.

    α and β are held at the whole fit's values, so that no point can widen a linear model's band. It starts
    at the third point, before which the intercept has another prior.
    """
    sample, project, widths = fit.data.sample, fit.project, []
    project = at_own_precisions(project, build_posterior(project, fit.data, fit.model))
    x = sample.pilot.whole.x[:: 1 + sample.pilot.count // PROBES]
    counts = np.unique(
        np.geomspace(FEWEST_TO_LEARN, min(sample.count, MOST_POINTS), MOST_STEPS).round().astype(int)
    )
    for count in tracked(counts.tolist()):
        with suppress(InputError):  # too few for the flat prior
            sigma = build_posterior(project, fit.data, fit.model, count).predictive(x).latent.sigma
            widths.append((count, max(float(np.sqrt(np.nanmean(sigma**2))), 1e-300)))
    return np.reshape(widths, (-1, 2)).T
