"""A row for each group, and the contrasts of two groups' parameters."""

from collections.abc import Sequence

from blr_gui.io.answers.columns import Answer, Column, estimates, interval_titles
from blr_gui.io.answers.group_table import GroupTable, Measure
from blr_gui.posterior.parameters import quantity_names


def of_groups(table: GroupTable, measures: Sequence[Measure]) -> Answer:
    (names, codes), (_, counts), *spans = table.about()
    ends = zip(("First x", "Last x"), spans, strict=True)
    return Answer(
        [
            Column(names.name, codes, names),
            *_bounded(measures, table.display.level),
            Column.of_figures("Points", counts),
            *(Column.of_inputs(*span, 4)._replace(title=title) for title, span in ends),
        ]
    )


def of_contrasts(table: GroupTable) -> Answer:
    names = Column.of_text("Parameter", quantity_names(table.section.posterior))
    return Answer([names, *_bounded(list(table.contrasts()), table.display.level)])


def _bounded(measures: Sequence[Measure], level: float) -> list[Column]:
    """Among several parameters, each one's bounds bear its name."""
    columns = []
    for name, title, axis, values in measures:
        titles = (title, f"{title} from", f"{title} to") if name == title else interval_titles(title, level)
        columns += estimates(titles, values, axis, alike=True)
    return columns
