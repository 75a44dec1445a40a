"""Which predictors matter, and what each does."""

from collections.abc import Iterator
from itertools import takewhile

from blr_gui.core.numerals import numeral
from blr_gui.core.wording import joined, listed
from blr_gui.io.answers.findings.curves import of_turns
from blr_gui.io.answers.findings.telling import DIFFERS, MOST_NAMED, Teller, is_clear
from blr_gui.io.answers.measures import ranked_effects
from blr_gui.posterior.effects import Effect


def of_predictors(teller: Teller) -> Iterator[str]:
    """One is said to matter most only if its effect is clear, or it has a clear turn."""
    posterior = teller.posterior
    time = (posterior.time,) if posterior.is_series else ()
    ranked = [each for each, _ in ranked_effects(posterior, teller.level)]
    ranked = [each for each in ranked if each.start != each.stop and each.columns != time]
    turns = {each: _turns(teller, each) for each in ranked[:MOST_NAMED]}
    clear = takewhile(lambda each: is_clear(each.change) or turns[each], turns)
    if (names := [posterior.pair_name(each.columns) for each in clear]) and len(ranked) > MOST_NAMED:
        yield f"Of {len(ranked)} predictors, {joined(names)} matter{'s' * (len(names) == 1)} most."
    for effect, told in turns.items():
        yield from told or [_of_effect(teller, effect)]
    if pairs := list(map(posterior.pair_name, posterior.design.pairs)):
        yield f"Some effects depend on each other: {listed(pairs, most=2)}."


def _turns(teller: Teller, effect: Effect) -> list[str]:
    """A hump may end about where it began."""
    own = teller.along(effect.columns[0])
    return [] if is_clear(effect.change) or own.section.axis.levels else list(of_turns(own))


def _of_effect(teller: Teller, effect: Effect) -> str:
    [column], [start], [stop], posterior = *effect[:3], teller.posterior
    axis, extent = posterior.x_axes[column], posterior.extent
    first, last = axis.in_words(start, 4), axis.in_words(stop, 4)
    amounts = posterior.centre_name != "probability" and (
        posterior.y_axis.log or not posterior.model.response.low
    )
    share = ""
    if amounts and effect.before > 0 and is_clear(effect.change):
        share = f", or {numeral(100 * abs(effect.estimate) / effect.before, 2)}%"
    if axis.levels or (start, stop) == (extent.low[column], extent.high[column]) == (0, 1):
        verb = teller.moves(effect.change, DIFFERS)
        return f"Where {axis.name} is {last} rather than {first}, {teller.y} {verb}{share}."
    return f"As {axis.name} goes from {first} to {last}, {teller.y} {teller.moves(effect.change)}{share}."
