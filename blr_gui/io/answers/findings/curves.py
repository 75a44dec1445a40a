"""A curve's slope, its rise, its turns and its seasons."""

from collections.abc import Iterator

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.numerals import numeral
from blr_gui.data.units import YEAR, length_in_words
from blr_gui.io.answers.columns import in_words
from blr_gui.io.answers.findings.telling import Teller, is_clear
from blr_gui.io.answers.measures import peak_pin
from blr_gui.model.features import Change, Step
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.response import Number
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import SLICE, bounded
from blr_gui.posterior.words import estimate_in_words, step_in_words

FRINGE, PROBES = 0.02, 200  # the share of the points at each end of x; the places looked at between


def of_curve(teller: Teller) -> Iterator[str]:
    teller = teller.along(teller.posterior.time)
    posterior, section, level = teller.posterior, teller.section, teller.level
    axis, (low, high) = section.axis, section.axis.untransform(section.span).tolist()
    if axis.levels or not high > low:
        return
    if _is_straight(posterior):
        step, days = ("year", YEAR) if high - low > 2 * YEAR else ("day", 1.0)
        each, days = (f"each {step}", days) if axis.dates else (f"each 1 more of {axis.name}", 1.0)
        slope = days * np.array(bounded(section.slope(np.array([low]), level)))
        yield f"The fit is a straight line: for {each}, {teller.y} {teller.moves(slope)}."
        return
    if posterior.is_series or any(basis.repeats for basis in posterior.design.bases):
        yield _of_rise(teller, low, high, f"the trend of {teller.y}")
        return
    if (peaks := _count_peaks(teller)) > 1:
        yield f"The curve rises and falls repeatedly, with {peaks} clear peaks."
    yield from (turns := list(of_turns(teller)))
    first, last = axis.transform(ends := _bulk(teller))
    x = axis.untransform(along := np.linspace(first, last, PROBES))
    extremes = np.sort(x[np.argsort(np.nan_to_num(section.at(along).mean))[[0, -1]]])
    clear = [
        pair
        for pair in ([ends] if turns else [ends, extremes])
        if is_clear(bounded(section.rise(pair[0], pair[1], level)))
    ]
    if (clear or not turns) and not (turns and peaks > 1):  # the ends of a wave are anywhere in its swing
        start, stop = [*clear, ends][0].tolist()
        yield _of_rise(teller, start, stop, teller.y)


def of_turns(teller: Teller) -> Iterator[str]:
    """A peak or a trough that stands clear of both ends."""
    section, level = teller.section, teller.level
    ends = section.axis.untransform(section.span).tolist()
    for name, word, sign in (("Peak", "highest", 1), ("Lowest", "lowest", -1)):
        peak = section.peak(level, sign < 0)
        rises = (section.rise(end, peak["x"].item(), level) for end in ends)
        if all(min(sign * each[key].item() for key in ("lower", "upper")) > 0 for each in rises):
            there = teller.posterior.predict(section.user_rows(peak["x"]), level)
            height = estimate_in_words(*(there[key].item() for key in ("mean", "curve_lower", "curve_upper")))
            where = "{} ({} to {})".format(*in_words(section.axis, *bounded(peak, "x")))
            teller.pins.append(peak_pin(peak, name))
            yield f"The curve is {word} at {section.axis.name} {where}, where {teller.y} is {height}."


def of_seasons(teller: Teller) -> Iterator[str]:
    posterior, section = teller.posterior, teller.along(teller.posterior.time).section
    for period in dict.fromkeys(posterior.design.periods(posterior.time)) if posterior.count else ():
        swing = estimate_in_words(*bounded(section.swing(period, teller.level)))
        if section.axis.dates:
            often = f"every {length_in_words(period, section.axis)}"
        else:
            often = f"along {section.axis.name}, with a period of {numeral(period, 3)}"
        yield f"A pattern repeats {often}. From its low to its high, the last cycle spans {swing}."


def _of_rise(teller: Teller, start: float, stop: float, what: str) -> str:
    section, posterior = teller.section, teller.posterior
    rise = teller.moves(bounded(section.rise(start, stop, teller.level)))
    first, last = (step_in_words(posterior, each, 4) for each in (start, stop))
    span = (
        f"From {first} to {last}"
        if section.axis.dates
        else f"As {section.axis.name} goes from {first} to {last}"
    )
    changes = sum(isinstance(basis, Change | Step) for basis in posterior.design.bases)
    return (
        f"{span}, {what} {rise}{('', ', that change included', ', those changes included')[min(changes, 2)]}."
    )


def _count_peaks(teller: Teller) -> int:
    """Those whose band lies wholly above the bands of the troughs on both sides."""
    section, peaks, rising, best = teller.section, 0, False, np.inf
    lower, upper = section.at(section.grid(section.span[0], section.span[1], SLICE)).curve_band(teller.level)
    for low, high in zip(lower.tolist(), upper.tolist(), strict=True):
        if high < best if rising else low > best:
            peaks, rising, best = peaks + rising, not rising, high if rising else low
        best = max(best, low) if rising else min(best, high)
    return peaks


def _bulk(teller: Teller) -> Array:
    """The range of x less its outermost points, which say little of where the curve is."""
    section, ends = teller.section, teller.section.span
    if teller.fit and teller.posterior.count:
        x = teller.fit.data.sample.pilot.whole.x[:, section.column]
        ends = np.quantile(x, [FRINGE, 1 - FRINGE], method="nearest")
    return section.axis.untransform(ends if ends[0] < ends[1] else section.span)


def _is_straight(posterior: Posterior) -> bool:
    [first, *others], model = posterior.design.bases, posterior.model
    scaled = (
        model.warps
        or posterior.y_axis.log
        or posterior.x_axes[0].log
        or not isinstance(model.response, Number)
    )
    return isinstance(first, Polynomial) and first.degree == 1 and not (others or scaled)
