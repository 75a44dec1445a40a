"""The slope, the area and the peak of a curve, and the effects of its predictors."""

from collections.abc import Sequence

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.io.answers.columns import NUMBER, Answer, Column, estimates, in_words, interval_titles
from blr_gui.io.questions.typed import typed_value
from blr_gui.posterior import parameters
from blr_gui.posterior.effects import Effect, effects, importances
from blr_gui.posterior.groups import FEW_GROUPS
from blr_gui.posterior.pin import Pin
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns, bounded

CREDIBLE = "The credible interval."
IMPORTANCE = "Its share in the variation of the fitted values, as it alone runs through its values."


def measures(fit: Fit) -> Answer:
    section, display, typed = fit.section(), fit.project.display, fit.project.questions.slope_at
    axis, level, domain = section.axis, display.level, fit.posterior.domain(section.column)
    at = (
        np.array([typed_value(typed, axis, fit.project.questions.decimal)])
        if typed
        else axis.untransform(np.array([domain.middle]))
    )
    slope, height = section.slope(at, level), fit.posterior.predict(section.user_rows(at))["mean"].item()
    name = f"Slope{' per day' * axis.dates} at {axis.format_near(at[0], domain.width / 1000)}"
    rows, pins = {name: (NUMBER, bounded(slope))}, [Pin(at.item(), height, slope=slope["mean"].item())]
    if display.limits:
        rows["Area" + " (y × days)" * axis.dates] = NUMBER, bounded(section.area(*display.limits, level))
    ends = axis.untransform(section.span)
    for name, lowest in (("Peak", False), ("Lowest", True)):
        peak = section.peak(level, lowest)
        at_end = np.abs(peak["x"] - ends).min() <= 1e-6 * np.ptp(ends)
        rows[f"{name} (end of the data)" if at_end else f"{name} at"] = axis, bounded(peak, "x")
        pins += [] if at_end else [peak_pin(peak, name)]
    columns = [
        Column.of_cells(title, [(a, each[k], in_words(a, *each)[k]) for a, each in rows.values()])
        for k, title in enumerate(interval_titles("Estimate", level))
    ]
    return Answer([Column.of_text("", list(rows)), *columns], pins=pins)


def peak_pin(peak: Columns, name: str) -> Pin:
    x, lower, upper = bounded(peak, "x")
    return Pin(x, peak["y"].item(), name, across=(lower, upper))


def for_effects(posterior: Posterior) -> tuple[str, Posterior]:
    """Itself, with no name; or the largest of a few groups, since they leave the typical one's wide open."""
    if not (groups := posterior.groups) or len(groups) >= FEW_GROUPS:
        return "", posterior
    code = int(np.argmax([own.count for own in groups]))
    return groups.name(code), groups[code]


def ranked_effects(posterior: Posterior, level: float, pairs: bool = False) -> list[tuple[Effect, float]]:
    """Each predictor's with its importance, the most important first; then any interactions', by size."""
    found, shares = effects(posterior, level, pairs), importances(posterior).tolist()
    own = sorted(zip(found, shares, strict=False), key=lambda each: -each[1])
    return own + [(each, np.nan) for each in sorted(found[len(own) :], key=lambda each: -abs(each.estimate))]


def effects_table(posterior: Posterior, level: float) -> tuple[str, Answer]:
    """With its title, which names the group if it is one's."""
    whom, own = for_effects(posterior)
    rows = [(own.pair_name(each.columns), each, share) for each, share in ranked_effects(own, level)]
    return f"Effects for {whom}" if whom else "Effects", Answer(effect_columns(own, level, rows))


def effect_columns(
    posterior: Posterior, level: float, rows: Sequence[tuple[str, Effect, float]]
) -> list[Column]:
    """From the name, the effect and the importance of each."""
    names, found, shares = zip(*rows, strict=True)
    axes = posterior.x_axes

    def between(each: Effect) -> str:
        ends = zip(each.columns, each.start, each.stop, strict=True)
        return "; ".join(f"{axes[c].in_words(a, 4)} → {axes[c].in_words(b, 4)}" for c, a, b in ends)

    titles = interval_titles("Change in y", level)
    return [
        Column.of_text("Effect of", names),
        Column.of_text("As it goes", list(map(between, found))),
        *estimates(titles, np.array([each.change for each in found]).T, help=CREDIBLE, sign="+"),
        *[Column.of_shares("Importance", np.array(shares), IMPORTANCE)] * (len(axes) > 1),
    ]


def coefficient_columns(posterior: Posterior, level: float) -> list[Column]:
    """An equation's parameters, or else the weights."""
    labels, found = parameters.estimates(posterior, level)
    values: list[Array] = [found[key] for key in ("estimate", "lower", "upper")]
    sigma = Column.of_figures(
        "Uncertainty", found["sigma"], 2, "The posterior's standard deviation, or sigma."
    )
    estimate, *bounds = estimates(interval_titles("Estimate", level), values, help=CREDIBLE)
    return [Column.of_text(posterior.noun.capitalize(), labels), estimate, sigma, *bounds]
