"""An equation, and those of its parameters that the data pin down."""

from collections.abc import Iterator

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.numerals import rounded
from blr_gui.core.wording import joined
from blr_gui.io.answers.findings.telling import DIFFERS, Teller, across
from blr_gui.io.group_table import GroupTable, Measure
from blr_gui.posterior.groups import FEW_GROUPS
from blr_gui.posterior.parameters import equation_of, in_common, parameters, pinned, quantity_names
from blr_gui.posterior.words import estimate_in_words, origin_in_words

MOST_PARAMETERS = 6


def of_equation(teller: Teller) -> Iterator[str]:
    yield _equation(teller)
    yield _parameters(teller, "The fit gives", pinned(teller.posterior))


def of_grouped_equation(teller: Teller, table: GroupTable) -> Iterator[str]:
    known = np.array(list(map(pinned, table.groups))).T
    measures = [
        each._replace(values=np.where(own, each.values, np.nan))
        for each, own in zip(table.parameters()[:MOST_PARAMETERS], known, strict=False)
    ]
    shared, count = in_common(equation_of(teller.posterior)), len(table.groups)
    if count < FEW_GROUPS or table.paired:
        yield from (_of_parameter(teller, table, k, each, shared[k]) for k, each in enumerate(measures))
    else:
        yield _parameters(teller, "The typical group has", np.asarray(known.any(axis=1)))
        if ranges := [_range(each) for k, each in enumerate(measures) if known[k].any() and not shared[k]]:
            yield f"Over the {count:,} groups, {joined(ranges, MOST_PARAMETERS)}."
    yield _equation(teller)


def _equation(teller: Teller) -> str:
    form, origin = equation_of(teller.posterior).form, origin_in_words(teller.posterior)
    named = "" if form.entry.title == "Formula" else f"“{form.entry.title}”: "
    x = origin or f"x is {teller.section.axis.name}"
    return f"The equation is {named}{teller.posterior.y_axis.name} = {form.text}, where {x}."


def _parameters(teller: Teller, lead: str, known: Array) -> str:
    found, names = parameters(teller.posterior, teller.level), quantity_names(teller.posterior)
    values = map(estimate_in_words, found["estimate"], found["lower"], found["upper"])
    told = [f"{name} = {value}" for name, value, own in zip(names, values, known, strict=True) if own]
    return f"{lead} {joined(told, MOST_PARAMETERS)}." if told else "The data settle none of its parameters."


def _of_parameter(teller: Teller, table: GroupTable, place: int, measure: Measure, shared: bool) -> str:
    names, own, unknown = table.groups.names, measure.in_words(), np.isnan(measure.values[0])
    if unknown.all():
        return f"The data settle {measure.name} in none of the groups."
    if shared or len(names) == 1:
        return f"In every group, {measure.name} is {own[unknown.argmin()]}."
    if table.paired and not unknown[list(table.pair)].any():
        (a, b), verb = table.pair, teller.moves(next(table.contrasts()).values[:, place], DIFFERS)
        return f"For {names[a]}, {measure.name} {verb}. It is {own[a]}, against {own[b]} for {names[b]}."
    lacking = joined([names[code] for code in np.flatnonzero(unknown)])
    return f"{measure.name} {across(measure, names)}{f', and not settled for {lacking}' * bool(lacking)}."


def _range(measure: Measure) -> str:
    low, high = np.nanmin(measure.values[0]), np.nanmax(measure.values[0])
    return f"{measure.name} is from {rounded(low, high - low)} to {rounded(high, high - low)}"
