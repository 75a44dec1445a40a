"""A model in words."""

import math
from itertools import compress

from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import numeral, rounded, rounded_interval
from blr_gui.core.wording import counted, listed
from blr_gui.data.cadence import month_in_words
from blr_gui.data.units import YEAR
from blr_gui.model.equation import Constraint
from blr_gui.model.features import Turn
from blr_gui.model.response import Binary, Count, Fenced, Floored, Number, Scaled
from blr_gui.model.warp import Warp
from blr_gui.posterior.changes import sizes
from blr_gui.posterior.groups import Groups
from blr_gui.posterior.parameters import equation_of
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import unknown
from blr_gui.posterior.section import Section

EXACT = 1e-11  # of an estimate: a narrower interval is only the arithmetic's rounding


def noise_in_words(posterior: Posterior) -> str:
    response, noise = posterior.model.response, posterior.model.noise
    if isinstance(response, Count):
        return (
            f"negative binomial, dispersion {response.dispersion:.3g}" if response.dispersion else "Poisson"
        )
    if isinstance(response, Binary):
        return "Bernoulli"
    typical = "typically " if noise.shape or posterior.typical_error is not None else ""
    scale = posterior.scale_name()
    unit = "" if scale == posterior.y_axis.name else f" in {scale}"
    names = dict.fromkeys(
        posterior.x_axes[term.column].name for term in (noise.shape.terms if noise.shape else ())
    )
    along = listed(list(names), most=3) if posterior.design.tabular else "x"
    manner = f", varying with {along}" * bool(noise.shape) + ", correlated" * bool(noise.correlation)
    return f"{typical}{numeral(posterior.weights.noise)}{unit}{manner}"


def response_in_words(posterior: Posterior) -> str:
    """What y is taken to be, and how that is fitted."""
    response = posterior.model.response
    if isinstance(response, Number):
        return response.title.lower() + (
            f", stopped at 0 and {response.high:g}"
            if isinstance(response, Fenced)
            else ", stopped at zero" * isinstance(response, Floored)
        )
    return f"{response.title.lower()}, fitted as {response.link_of('y')}"


def warp_in_words(posterior: Posterior, warp: Warp) -> str:
    axis = posterior.x_axes[warp.column]
    name = f"ln({axis.name})" if axis.log else axis.name
    shifted = f"({name} {'−' if warp.centre > 0 else '+'} {abs(warp.centre):.6g})" if warp.centre else name
    return f"asinh({shifted} / {warp.scale:.6g})"


def estimate_in_words(
    estimate: float, lower: float, upper: float, level: float | None = None, sign: str = ""
) -> str:
    """With the digits that its interval warrants, and its level if that is given."""
    if upper - lower <= EXACT * abs(estimate):
        return numeral(estimate, 6 if lower == upper else 10, sign)
    centre, low, high = rounded_interval(estimate, lower, upper, sign)
    return f"{centre} ({f'{level_name(level)}: ' if level else ''}{low} to {high})"


def scatter_in_words(posterior: Posterior) -> str:
    """The noise's sd in the units of y, at a typical point. On a log scale it is a share of y."""
    noise, response = posterior.weights.noise, posterior.model.response
    if not isinstance(response, Scaled):
        return ""
    if posterior.y_axis.log:
        return f"±{numeral(100 * noise, 2)}%"
    if not isinstance(response, Number):
        f = posterior.predictive(posterior.extent.centre[None]).latent.f
        noise = float(response.unscale(f + noise)[0] - response.unscale(f - noise)[0]) / 2
    return f"±{rounded(noise, noise / 5)}"


def step_in_words(posterior: Posterior, x: float, digits: int = 6) -> str:
    """A time. In a series of whole months or years, it is named as one of those."""
    axis, cadence = posterior.x_axes[posterior.time], posterior.cadence
    if axis.dates and cadence and cadence.months:
        return month_in_words(x, cadence)
    return axis.in_words(x, 10 if axis.dates and digits > 4 else digits)


def changes_in_words(posterior: Posterior, level: float, placed: bool, named: bool = True) -> list[str]:
    """Those that the user placed, or else the steps that were found. The level may be left un-`named`."""
    section, texts = Section(posterior, posterior.time), []
    per, days = ("a year", YEAR) if posterior.domain(posterior.time).width > 2 * YEAR else ("a day", 1.0)
    per, days = (per, days) if section.axis.dates else (f"for each 1 of {section.axis.name}", 1.0)
    for basis, at, *size in sizes(section, level):
        turn = isinstance(basis, Turn)
        estimate, lower, upper = (each * (days if turn else 1) for each in size)
        amount = estimate_in_words(estimate, lower, upper, level if named else None, "+")
        what = f"the slope changes by {amount} {per}" if turn else f"the level changes by {amount}"
        texts += [f"At {section.axis.in_words(at)} {what}."] * (basis.placed == placed)
    return texts


def unknown_in_words(posterior: Posterior, x: Array) -> str:
    """About any rows with values that the model has not seen."""
    cells = unknown(posterior.design, x)
    names = listed([f"“{axis.name}”" for axis in compress(posterior.x_axes, cells.sum(axis=0))])
    rows = counted(int(cells.any(axis=1).sum()), "row")
    return f"A new category or a blank in {names} widens the band of {rows}." if names else ""


def groups_in_words(groups: Groups) -> str:
    apart, borrowing = len(groups.apart), len(groups) - len(groups.apart)
    manner = "fitted apart" if apart else "borrowing strength from each other"
    manner = f"{borrowing:,} borrowing strength and {apart:,} fitted apart" if apart and borrowing else manner
    if (equation := groups[0].design.equation if apart and not borrowing else None) and equation.shared:
        manner = f"sharing {listed(equation.shared)} and the noise"
    return f"{len(groups):,} by {groups.axis.name}, {manner}"


def origin_in_words(posterior: Posterior) -> str:
    """What an equation's x is, if it is not the predictor as it stands."""
    [axis], equation = posterior.x_axes, equation_of(posterior)
    if axis.dates:
        return f"x is in days since {axis.format(equation.origin, 17)}"
    return f"x is {axis.name} less {equation.origin:.12g}" if equation.origin else ""


def constraint_in_words(constraint: Constraint) -> str:
    values = {"fixed at": constraint.fixed, "at least": constraint.low, "at most": constraint.high}
    said = [f"{words} {value:.12g}" for words, value in values.items() if value is not None]
    said += ["given a prior of {:.12g} ± {:.12g}".format(*constraint.prior)] if constraint.prior else []
    return f"{constraint.name} is {' and '.join(said)}" if said else ""


def _form_facts(posterior: Posterior) -> dict[str, str]:
    size, determined = posterior.design.size, posterior.weights.effective_size
    if not (equation := posterior.design.equation):
        return {
            "Basis": " + ".join(posterior.term_names()),
            "Weights": f"{size:,}, of which the data determine {determined:.1f}",
        }
    entry, said = equation.form.entry, map(constraint_in_words, equation.constraints)
    return {
        "Equation": "; ".join(
            filter(None, [f"{entry.title}: {equation.form.text}", origin_in_words(posterior)])
        ),
        "Parameters": "; ".join(filter(None, [f"{len(equation.free)} free", *said])),
    }


def choices(posterior: Posterior) -> dict[str, str]:
    """Each way in which the model departs from the textbook's."""
    model, groups = posterior.model, posterior.groups
    words = {
        "Groups": f"{groups_in_words(groups)}. This model is the typical group's." if groups else "",
        "y is taken as": response_in_words(posterior) if model.response.name != "number" else "",
        "Stretched x": ", ".join(warp_in_words(posterior, warp) for warp in model.warps)
        + ", ".join(posterior.x_axes[column].name for column in model.stretched),
        "Interactions": ", ".join(map(posterior.pair_name, model.design.pairs)),
        "Outliers": f"{posterior.set_aside:,} set aside" if posterior.set_aside else "",
    }
    return {label: text for label, text in words.items() if text}


def headline(posterior: Posterior) -> str:
    """One line, for a status bar."""
    evidence = posterior.weights.log_evidence
    parts = [
        counted(posterior.count, "point")
        + f" ({posterior.set_aside:,} set aside)" * bool(posterior.set_aside),
        counted(len(posterior.groups), "group") if posterior.groups else "",
        f"scatter {scatter}" if (scatter := scatter_in_words(posterior)) else "",
        f"evidence {evidence:,.1f}".replace("-", "−") if math.isfinite(evidence) else "",
    ]
    return " · ".join(filter(None, parts))


def facts(posterior: Posterior) -> dict[str, str]:
    """Labelled lines, for a report."""
    weights, y = posterior.weights, posterior.y_axis
    flat = math.isinf(weights.prior_sd)
    return {
        "x": ", ".join(axis.title for axis in posterior.x_axes),
        "y": f"{y.name} (log scale, so the centre line is the median)" if y.log else y.title,
        "Points": f"{posterior.count:,}",
        **choices(posterior),
        **_form_facts(posterior),
        "Prior": "flat (least squares)"
        if flat
        else f"α = {numeral(posterior.alpha)}, spread {numeral(weights.prior_sd)}",
        "Noise": f"β = {numeral(posterior.beta)}, sd " * isinstance(posterior.model.response, Scaled)
        + noise_in_words(posterior),
        "Degrees of freedom": f"{weights.dof:,.0f}"
        if math.isfinite(weights.dof)
        else "infinite (noise given)",
        "Log evidence": f"{weights.log_evidence:.2f}" if math.isfinite(weights.log_evidence) else "undefined",
    }
