"""A fit in words and small tables, for the terminal, the report and the workbook."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from blr_gui import __version__
from blr_gui.analysis.comparison import suggestions
from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.numerals import rounded_interval
from blr_gui.core.wording import listed
from blr_gui.io.answers.measures import ranked_effects
from blr_gui.io.export.subject import Subject
from blr_gui.model.features import Change, Feature
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.tabular import Blank, Category, Slope
from blr_gui.posterior.parameters import estimates, quantity_names
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.words import changes_in_words, estimate_in_words, facts, groups_in_words
from blr_gui.project import Settings

MOST_PRINTED = 25  # weights, or groups
PLAIN = Polynomial, Category, Slope, Blank, Feature, Change


def model_facts(subject: Subject, forecast: bool = False) -> dict[str, str]:
    posterior = subject.posterior
    settings = subject.fit.project.settings if subject.fit else Settings()
    own = {"Prior": "given"} if settings.prior else {"Prior": "broad"} if settings.broad else {}
    spec = {"Spec": ", ".join(map(posterior.spec, range(len(posterior.x_axes))))}
    spec = {} if posterior.design.equation else spec
    ahead = _forecast(subject) if forecast else {}
    return group_facts(subject) | facts(posterior) | own | _changes(subject) | ahead | spec


def group_facts(subject: Subject) -> dict[str, str]:
    """Which group's fit it is, if it is one's."""
    if not (subject.fit and subject.fit.whole and (groups := subject.fit.whole.posterior.groups)):
        return {}
    return {"Group": f"“{groups.axis.levels[subject.fit.code]}”, one of {groups_in_words(groups)}"}


def _changes(subject: Subject) -> dict[str, str]:
    words = " ".join(changes_in_words(subject.posterior, subject.level, placed=True))
    return {"Changes": words} if words else {}


def _forecast(subject: Subject) -> dict[str, str]:
    """Groups' are in their table."""
    try:
        forecasts = None if subject.posterior.groups else subject.forecasts()
    except InputError as error:
        return {"Forecast": str(error)}
    if not forecasts:
        return {}
    [forecast] = forecasts.each
    mean, lower, upper = (forecast.predicted[key][-1] for key in ("mean", "lower", "upper"))
    last, where = (
        estimate_in_words(mean, lower, upper, subject.level),
        forecast.axis.format(forecast.x[-1], 10),
    )
    return {"Forecast": " ".join([f"{last} at {where}.", *forecasts.remarks])}


def origin_facts(subject: Subject) -> dict[str, str]:
    """Where the data came from. A file's folder is left out, since exports are passed on."""
    known = {"Data": "not included: this is from a saved posterior"}
    if subject.fit:
        source, table = subject.fit.project.source, subject.fit.project.table
        excluded = sum(int(block.excluded.sum()) for block in table.blocks)
        rows = (
            f"{len(table):,} in the table, {subject.posterior.count:,} fitted, {excluded:,} excluded by hand"
        )
        known = _source_facts(subject) | {"Credit": source.credit, "Rows": rows}
        if limits := subject.fit.project.variables.x_range:
            known["Range of x"] = " to ".join(map(subject.posterior.x_axes[0].format, limits))
    return {label: text for label, text in known.items() if text} | {
        "Made with": f"BLR Explorer {__version__}"
    }


def _source_facts(subject: Subject) -> dict[str, str]:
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


def effect_rows(subject: Subject) -> list[list[str]]:
    """A header, and then each predictor's effect, the largest first. A curve has none."""
    posterior, level = subject.posterior, level_name(subject.level)
    if not (posterior.design.tabular and posterior.count):
        return []
    rows = [["Effect of", "From", "To", f"Change in {posterior.y_axis.name}", f"Lower ({level})", "Upper"]]
    for each, _ in ranked_effects(posterior, subject.level):
        axis = posterior.x_axes[each.columns[0]]
        rows.append(
            [axis.name, *map(axis.in_words, each.start + each.stop), *rounded_interval(*each.change, "+")]
        )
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


def quotable(posterior: Posterior) -> list[int]:
    """The coefficients to show first: all of a few, else those that mean something one by one."""
    if equation := posterior.design.equation:  # groups have theirs in their own table
        return [] if posterior.groups else list(range(len(equation.form.quantities)))
    if posterior.design.size <= MOST_PRINTED and not posterior.groups:
        return list(range(posterior.design.size))
    plain = (
        block
        for term, block in posterior.design.blocks()
        if all(isinstance(each.basis, PLAIN) for each in term.factors)
    )
    return ([0] if posterior.design.intercept else []) + [
        k for block in plain for k in range(block.start, block.stop)
    ]


def summary(subject: Subject) -> str:
    source = _source_facts(subject)
    described = "\n".join(
        _aligned([list(each) for each in (source | model_facts(subject, forecast=True)).items()], "<")
    )
    (header, *rows), shown = weight_rows(subject), quotable(subject.posterior)
    weights = list(_aligned([header, *(rows[k] for k in shown)], ">")) if shown else []
    if (more := len(rows) - len(shown)) and not subject.posterior.design.equation:
        weights.append(f"{more:,} more are not shown; --out NAME.csv --content weights writes them all.")
    hints = [each.text for each in suggestions(subject.fit)] if subject.fit else []
    notices = "\n".join(f"Notice: {text}" for text in (*subject.all_notices, *hints))
    groups = [*_aligned(group_rows(subject, MOST_PRINTED), ">"), *group_remarks(subject, MOST_PRINTED)]
    tables = map(
        "\n".join, (groups, *(_aligned(each(subject), ">") for each in (contrast_rows, effect_rows)), weights)
    )
    return "\n\n".join(filter(None, [described, *tables, notices]))


def _aligned(rows: list[list[str]], side: str) -> Iterator[str]:
    """The first column to the left, the others to `side`."""
    rows = [["".join(c if c.isprintable() else " " for c in cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        cells = (f"{cell:{side}{width}}" for cell, width in zip(others, widths[1:], strict=True))
        yield "  ".join([first.ljust(widths[0]), *cells]).rstrip()
