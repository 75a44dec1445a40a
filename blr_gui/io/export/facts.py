"""A fit in words and small tables, for the terminal, the report and the workbook."""

import math
from dataclasses import replace

import numpy as np

from blr_gui import __version__
from blr_gui.core.levels import level_name
from blr_gui.core.wording import listed
from blr_gui.io.export.subject import Subject
from blr_gui.posterior.parameters import estimates, quantity_names
from blr_gui.posterior.words import changes_in_words, facts, groups_in_words
from blr_gui.project import Settings


def model_facts(subject: Subject) -> dict[str, str]:
    posterior = subject.posterior
    settings = subject.fit.project.settings if subject.fit else Settings()
    own = {"Prior": "given"} if settings.prior else {"Prior": "broad"} if settings.broad else {}
    spec = {"Spec": ", ".join(map(posterior.spec, range(len(posterior.x_axes))))}
    spec = {} if posterior.design.equation else spec
    return group_facts(subject) | facts(posterior) | own | _changes(subject) | spec


def group_facts(subject: Subject) -> dict[str, str]:
    """Which group's fit it is, if it is one's."""
    if not (subject.fit and subject.fit.whole and (groups := subject.fit.whole.posterior.groups)):
        return {}
    return {"Group": f"“{groups.axis.levels[subject.fit.code]}”, one of {groups_in_words(groups)}"}


def _changes(subject: Subject) -> dict[str, str]:
    words = " ".join(changes_in_words(subject.posterior, subject.level, placed=True))
    return {"Changes": words} if words else {}


def origin_facts(subject: Subject) -> dict[str, str]:
    """Where the data came from. A file's folder is left out, since exports are passed on."""
    known = {"Data": "not included: this is from a saved posterior"}
    if subject.fit:
        source, table = subject.fit.project.source, subject.fit.project.table
        excluded = sum(int(block.excluded.sum()) for block in table.blocks)
        rows = (
            f"{len(table):,} in the table, {subject.posterior.count:,} fitted, {excluded:,} excluded by hand"
        )
        known = source_facts(subject) | {"Credit": source.credit, "Rows": rows}
        if limits := subject.fit.project.variables.x_range:
            known["Range of x"] = " to ".join(map(subject.posterior.x_axes[0].format, limits))
    return {label: text for label, text in known.items() if text} | {
        "Made with": f"BLR Explorer {__version__}"
    }


def source_facts(subject: Subject) -> dict[str, str]:
    if not subject.fit:
        return {}
    project = subject.fit.project
    table = project.table
    computed = (table.columns[column] for column in project.variables.used if column >= table.columns_read)
    facts = {
        "Data": ", with ".join(filter(None, [project.source.name, str(table.changes)])),
        "Filter": "; ".join(table.shaping.filters),
        "Computed": "; ".join(f"{axis.name} = {axis.formula}" for axis in computed),
    }
    return {label: " ".join(text.split()) for label, text in facts.items() if text}


def held_values(subject: Subject, most: int = 1000) -> str:
    """Where the predictors that aren't shown are held. Empty for one predictor."""
    section = subject.section
    row = section.user_rows(np.zeros(1))[0]
    others = (each for each in enumerate(subject.posterior.x_axes) if each[0] != section.column)
    return listed([f"{axis.name} = {axis.in_words(row[column], 4)}" for column, axis in others], most=most)


def weight_rows(subject: Subject) -> list[list[str]]:
    """A header, and then each coefficient with its interval, rounded for reading."""
    (labels, columns), level = estimates(subject.posterior, subject.level), level_name(subject.level)
    rows = [
        [subject.posterior.noun.capitalize(), "Estimate", "Sigma", f"Lower ({level})", f"Upper ({level})"]
    ]
    for label, estimate, sigma, *bounds in zip(labels, *columns.values(), strict=True):
        digits = _digits(estimate, sigma)
        rows.append([label, f"{estimate:.{digits}g}", f"{sigma:.4g}", *(f"{b:.{digits}g}" for b in bounds)])
    return rows


def group_rows(subject: Subject, most: int) -> list[list[str]]:
    """A header, and then the answers of the first groups, each with its interval."""
    if not subject.posterior.groups:
        return []
    table = replace(subject.group_table, most=most)
    (names, codes), (_, counts), *_ = table.about()
    columns = [[names.name, *map(names.format, codes)], ["Points", *(f"{count:,.0f}" for count in counts)]]
    columns += [[each.title, *each.in_words()] for each in table.measures()]
    return list(map(list, zip(*columns, strict=True)))


def group_remarks(subject: Subject, most: int) -> list[str]:
    """What goes beneath those rows."""
    if not (groups := subject.posterior.groups):
        return []
    remarks = [f"In brackets, the {level_name(subject.level)} intervals."]
    remarks += [f"The table has the first {most} groups; the Groups CSV has all."] * (len(groups) > most)
    return remarks + ([subject.group_table.difference().in_words()] if subject.group_table.paired else [])


def contrast_rows(subject: Subject) -> list[list[str]]:
    """A header, and then each parameter's difference and ratio, if two groups are compared."""
    if not (subject.posterior.design.equation and subject.posterior.groups and subject.group_table.paired):
        return []
    table = subject.group_table
    columns = [["Parameter", *quantity_names(subject.posterior)]]
    columns += [[each.title, *each.in_words()] for each in table.contrasts()]
    return list(map(list, zip(*columns, strict=True)))


def _digits(estimate: float, sigma: float) -> int:
    """Six, or as many more as tell the bounds apart."""
    ratio = abs(estimate) / sigma if sigma > 0 else 0
    return min(int(math.log10(ratio)) + 3, 12) if 1e3 < ratio < math.inf else 6
