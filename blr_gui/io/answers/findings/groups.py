"""How the groups differ."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from blr_gui.core.errors import InputError
from blr_gui.io.answers.findings.curves import of_curve
from blr_gui.io.answers.findings.equations import of_grouped_equation
from blr_gui.io.answers.findings.predictors import of_predictors
from blr_gui.io.answers.findings.telling import Teller, across
from blr_gui.io.answers.group_table import GroupTable
from blr_gui.io.answers.measures import for_effects
from blr_gui.posterior.groups import FEW_GROUPS


def of_groups(teller: Teller, table: GroupTable) -> Iterator[str]:
    posterior = teller.posterior
    if posterior.design.equation:
        yield from of_grouped_equation(teller, table)
        return
    if len(posterior.x_axes) > 1:
        whom, own = for_effects(posterior)
        told = of_predictors(teller.of_group(own))
        for place, each in enumerate(told):
            yield _about(whom if place else f"{whom}, the largest group", each) if whom else each
    if table.paired:
        yield table.difference().in_words()
    if posterior.is_series:
        return
    if len(table.groups) >= FEW_GROUPS and not posterior.design.tabular:
        yield from (_about("the typical group", each) for each in of_curve(teller))
    with suppress(InputError):  # the typed x can't be read
        yield from _at_one_x(teller, table)


def _at_one_x(teller: Teller, table: GroupTable) -> Iterator[str]:
    """Of the groups whose points reach it. A few groups that don't all do so are told of one by one."""
    axis, names, [at], (first, last) = teller.section.axis, table.groups.names, table.at, table.spans
    reached = (first <= at) & (at <= last)
    if not reached.all() and len(names) < FEW_GROUPS and not teller.posterior.design.tabular:
        for name, own in zip(names, table.groups, strict=True):
            yield from (_about(name, each) for each in list(of_curve(teller.of_group(own)))[-1:])
    elif reached.sum() > 1:
        value = table.value()
        told = across(value._replace(values=np.where(reached, value.values, np.nan)), names)
        yield f"Where {axis.name} is {axis.in_words(at, 7)}, {teller.y} {told}."


def _about(whom: str, sentence: str) -> str:
    return f"For {whom}, {sentence[0].lower()}{sentence[1:]}"
