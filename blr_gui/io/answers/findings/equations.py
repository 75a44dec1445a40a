"""An equation, and its parameters wherever the data pin them all down."""

from collections.abc import Iterator

import numpy as np

from blr_gui.core.numerals import rounded
from blr_gui.core.wording import joined
from blr_gui.io.answers.findings.telling import DIFFERS, Teller, across
from blr_gui.io.answers.group_table import GroupTable, Measure
from blr_gui.posterior.groups import FEW_GROUPS
from blr_gui.posterior.parameters import (
    equation_of,
    in_common,
    parameters,
    quantity_names,
    unpinned,
    unpinned_by_group,
)
from blr_gui.posterior.words import estimate_in_words, origin_in_words

MOST_PARAMETERS = 6


def of_equation(teller: Teller) -> Iterator[str]:
    yield _equation(teller)
    if loose := unpinned(teller.posterior):
        yield f"The data don't settle {joined(loose)}, so its parameters can't be relied on."
    else:
        yield f"The fit gives {_parameters(teller)}."


def of_grouped_equation(teller: Teller, table: GroupTable) -> Iterator[str]:
    loose, names = unpinned_by_group(teller.posterior), table.groups.names
    settled = ~np.isin(range(len(names)), list(loose))
    shared = in_common(equation_of(teller.posterior))
    measures = [
        each._replace(values=np.where(settled, each.values, np.nan))
        for each in table.parameters()[: MOST_PARAMETERS * bool(settled.any())]
    ]
    if settled.sum() < FEW_GROUPS or table.paired:
        yield from (_of_parameter(teller, table, k, each, shared[k]) for k, each in enumerate(measures))
    else:
        yield f"The typical group has {_parameters(teller)}."
        if ranges := [_range(each) for k, each in enumerate(measures) if not shared[k]]:
            yield f"Over {settled.sum():,} groups, {joined(ranges, MOST_PARAMETERS)}."
    if lacking := [names[code] for code in loose]:
        yield f"The data don't settle the parameters of {joined(lacking) if settled.any() else 'any group'}."
    yield _equation(teller)


def _equation(teller: Teller) -> str:
    form, origin = equation_of(teller.posterior).form, origin_in_words(teller.posterior)
    named = "" if form.entry.title == "Formula" else f"“{form.entry.title}”: "
    x = origin or f"x is {teller.section.axis.name}"
    return f"The equation is {named}{teller.posterior.y_axis.name} = {form.text}, where {x}."


def _parameters(teller: Teller) -> str:
    found, names = parameters(teller.posterior, teller.level), quantity_names(teller.posterior)
    values = map(estimate_in_words, found["estimate"], found["lower"], found["upper"])
    return joined([f"{name} = {value}" for name, value in zip(names, values, strict=True)], MOST_PARAMETERS)


def _of_parameter(teller: Teller, table: GroupTable, place: int, measure: Measure, shared: bool) -> str:
    names, own, unknown = table.groups.names, measure.in_words(), np.isnan(measure.values[0])
    if shared or len(names) == 1:
        return f"In every group, {measure.name} is {own[unknown.argmin()]}."
    if table.paired and not unknown[list(table.pair)].any():
        (a, b), verb = table.pair, teller.moves(next(table.contrasts()).values[:, place], DIFFERS)
        return f"For {names[a]}, {measure.name} {verb}. It is {own[a]}, against {own[b]} for {names[b]}."
    return f"{measure.name} {across(measure, names)}."


def _range(measure: Measure) -> str:
    low, high = np.nanmin(measure.values[0]), np.nanmax(measure.values[0])
    return f"{measure.name} is from {rounded(low, high - low)} to {rounded(high, high - low)}"
