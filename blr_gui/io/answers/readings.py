"""x for each sample whose y was measured, read from its own group's curve."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.numerals import numeral
from blr_gui.data.axis import Axis
from blr_gui.io.answers.columns import Answer, Column, estimates, interval_titles
from blr_gui.io.questions.typed import typed_error
from blr_gui.io.questions.unknowns import unknowns_by_group
from blr_gui.posterior.calibration import NOTES, Unknown, detection_limit, read_unknowns
from blr_gui.posterior.pin import Pin
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns, stacked
from blr_gui.posterior.section import Section
from blr_gui.project import Questions

INTERVAL = "Every x whose band holds the reading. It includes the measurement's own noise."
UNGROUPED = "A sample that names no group is read as if from a new one, which widens its interval."


class Specimen(NamedTuple):
    group: int | None  # none for the typical group, or where there are no groups
    unknown: Unknown


def samples_of(fit: Fit) -> list[Specimen]:
    """One that names no group is the fit's own."""
    return typed_samples((fit.whole or fit).posterior, fit.project.questions, fit.code if fit.whole else None)


def typed_samples(posterior: Posterior, questions: Questions, usual: int | None = None) -> list[Specimen]:
    typed = unknowns_by_group(questions.readings, posterior.y_axis, questions.decimal, posterior.groups)
    return [Specimen(usual if code is None else code, unknown) for code, unknown in typed]


def solve(section: Section, samples: Sequence[Specimen], level: float | None, error: float | None) -> Columns:
    """As `read_unknowns`, with each sample on its own group's curve."""
    parts = []
    for code in dict.fromkeys([sample.group for sample in samples] or [None]):
        places = np.flatnonzero([sample.group == code for sample in samples])
        found = read_unknowns(
            section.of_group(code), [samples[k].unknown for k in places.tolist()], level, error
        )
        parts.append(found | {"row": places[found["row"]]})
    found = stacked(parts)
    return {key: each[np.argsort(found["row"], kind="stable")] for key, each in found.items()}


def naming_columns(posterior: Posterior, samples: Sequence[Specimen]) -> list[Column]:
    """The names of the samples and of their groups, where they have any."""
    names = [each.unknown.name for each in samples]
    columns = [Column.of_text("Sample", names)] if any(names) else []
    if groups := posterior.groups:
        labels = ["typical" if each.group is None else groups.axis.levels[each.group] for each in samples]
        columns.append(Column.of_text(groups.axis.name, labels))
    return columns


def readings(fit: Fit) -> Answer:
    """A row for each solution, in the order of the samples."""
    section, samples, questions = (fit.whole or fit).section(), samples_of(fit), fit.project.questions
    axis, level = section.axis, fit.project.display.level
    found = solve(section, samples, level, typed_error(questions.reading_error, questions.decimal))
    rows, bounded = [samples[row] for row in found["row"]], [found[key] for key in ("x", "lower", "upper")]
    named = any(each.unknown.name for each in samples)
    columns = [
        *naming_columns(section.posterior, rows),
        Column.of_figures(fit.posterior.y_axis.name, found["y"], 6 if named else 10),
        *[Column.of_figures("Replicates", found["replicates"])] * named,
        *estimates(interval_titles(axis.name, level), bounded, axis, INTERVAL),
        Column("Note", found["note"].astype(float), Axis("", "text", NOTES)),
    ]
    pins = [
        Pin(x, y, sample.unknown.name, across=(lower, upper), group=sample.group)
        for sample, y, x, lower, upper in zip(rows, found["y"], *bounded, strict=True)
    ]
    curves = {sample.group for sample in samples}
    limits = [detection_limit(each) for each in [*map(section.of_group, curves)] or [fit.section()]]
    typical = bool(section.posterior.groups) and None in curves
    return Answer(columns, [*_limits_in_words(axis, limits), *[UNGROUPED] * typical], pins)


def _limits_in_words(axis: Axis, limits: list[float]) -> list[str]:
    known = list(dict.fromkeys(numeral(limit, 2) for limit in sorted(filter(np.isfinite, limits))))
    span = f"{known[0]} to {known[-1]}, by group" if known[1:] else "".join(known)
    return [f"Detection limit: {axis.name} {span}."] * bool(known)
