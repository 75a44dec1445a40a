"""A model in words."""

import math

from blr_gui.core.wording import counted
from blr_gui.posterior.posterior import Posterior


def noise_in_words(posterior: Posterior) -> str:
    typical = "typically " if posterior.noise_shape is not None or posterior.typical_error is not None else ""
    unit = f" in ln({posterior.y_axis.name})" if posterior.y_axis.log else ""
    return f"{typical}{posterior.weights.noise:.4g}{unit}" + (
        ", varying with x" if posterior.noise_shape is not None else ""
    )


def headline(posterior: Posterior) -> str:
    """One line, for a status bar."""
    evidence = posterior.weights.log_evidence
    parts = [
        counted(posterior.count, "point"),
        counted(posterior.design.size, "weight"),
        f"noise {noise_in_words(posterior)}",
    ]
    return " · ".join(
        parts + ([f"log evidence {evidence:,.1f}".replace("-", "−")] if math.isfinite(evidence) else [])
    )


def facts(posterior: Posterior) -> dict[str, str]:
    """Labelled lines, for a report."""
    weights, y = posterior.weights, posterior.y_axis
    flat = math.isinf(weights.prior_sd)
    return {
        "x": ", ".join(axis.title for axis in posterior.x_axes),
        "y": y.name + (" (log scale, so the centre line is the median)" if y.log else ""),
        "Points": f"{posterior.count:,}",
        "Basis": " + ".join(posterior.term_names()),
        "Weights": f"{posterior.design.size:,}, of which the data determine {weights.effective_size:.1f}",
        "Prior": "flat (least squares)"
        if flat
        else f"α = {posterior.alpha:.4g}, spread {weights.prior_sd:.4g}",
        "Noise": f"β = {posterior.beta:.4g}, sd {noise_in_words(posterior)}",
        "Degrees of freedom": f"{weights.dof:,.0f}"
        if math.isfinite(weights.dof)
        else "infinite (noise given)",
        "Log evidence": f"{weights.log_evidence:.2f}" if math.isfinite(weights.log_evidence) else "undefined",
    }
