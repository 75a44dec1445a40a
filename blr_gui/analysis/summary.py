"""A model in words."""

import math

from blr_gui.core.model import Model
from blr_gui.core.wording import counted


def noise_in_words(model: Model) -> str:
    typical = "typically " if model.noise_shape is not None or model.typical_error is not None else ""
    unit = f" in ln({model.y_axis.name})" if model.y_axis.log else ""
    return f"{typical}{model.posterior.noise:.4g}{unit}" + (
        ", varying with x" if model.noise_shape is not None else ""
    )


def headline(model: Model) -> str:
    """One line, for a status bar."""
    evidence = model.posterior.log_evidence
    parts = [
        counted(model.count, "point"),
        counted(model.design.size, "weight"),
        f"noise {noise_in_words(model)}",
    ]
    return " · ".join(
        parts + ([f"log evidence {evidence:,.1f}".replace("-", "−")] if math.isfinite(evidence) else [])
    )


def facts(model: Model) -> dict[str, str]:
    """Labelled lines, for a report."""
    posterior, y = model.posterior, model.y_axis
    flat = math.isinf(posterior.spread)
    return {
        "x": ", ".join(axis.title for axis in model.x_axes),
        "y": y.name + (" (log scale, so the centre line is the median)" if y.log else ""),
        "Points": f"{model.count:,}",
        "Basis": " + ".join(model.term_names()),
        "Weights": f"{model.design.size:,}, of which the data determine {posterior.effective_size:.1f}",
        "Prior": "flat (least squares)" if flat else f"α = {model.alpha:.4g}, spread {posterior.spread:.4g}",
        "Noise": f"β = {model.beta:.4g}, sd {noise_in_words(model)}",
        "Degrees of freedom": f"{posterior.dof:,.0f}"
        if math.isfinite(posterior.dof)
        else "infinite (noise given)",
        "Log evidence": f"{posterior.log_evidence:.2f}"
        if math.isfinite(posterior.log_evidence)
        else "undefined",
    }
