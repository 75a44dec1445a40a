"""x for each sample whose y was measured, read from its own group's curve."""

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

INTERVAL = "Every x whose band holds the reading. It includes the measurement's own noise."
UNGROUPED = "A sample that names no group is read as if from a new one, which widens its interval."


class Sample(NamedTuple):
    group: int | None  # none for the typical group, or where there are no groups
    unknown: Unknown


def samples_of(fit: Fit, decimal: str) -> list[Sample]:
    """One that names no group is the fit's own."""
    groups, own = (fit.whole or fit).posterior.groups, fit.code if fit.whole else None
    typed = unknowns_by_group(fit.project.questions.readings, fit.posterior.y_axis, decimal, groups)
    return [Sample(own if code is None else code, unknown) for code, unknown in typed]


def readings(fit: Fit, decimal: str) -> Answer:
    """A row for each solution, in the order of the samples."""
    whole, samples, level = fit.whole or fit, samples_of(fit, decimal), fit.project.display.level
    error, axis = typed_error(fit.project.questions.reading_error, decimal), fit.section().axis
    parts, limits = [], []
    for code in dict.fromkeys([sample.group for sample in samples] or [fit.code if fit.whole else None]):
        section = (whole if code is None else whole.member(code)).section()
        places = np.flatnonzero([sample.group == code for sample in samples])
        limits.append(detection_limit(section))
        found = read_unknowns(section, [samples[place].unknown for place in places], limits[-1], level, error)
        parts.append(found | {"row": places[found["row"]]})
    found = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    found = {key: each[np.argsort(found["row"], kind="stable")] for key, each in found.items()}
    rows = [samples[row] for row in found["row"]]
    names, bounded = [each.unknown.name for each in rows], [found[key] for key in ("x", "lower", "upper")]
    columns = [Column.of_text("Sample", names)] * any(names)
    if groups := whole.posterior.groups:
        labels = ["typical" if each.group is None else groups.axis.levels[each.group] for each in rows]
        columns.append(Column.of_text(groups.axis.name, labels))
    columns += [
        Column.of_figures(fit.posterior.y_axis.name, found["y"], 6 if any(names) else 10),
        *[Column.of_figures("Replicates", found["replicates"])] * any(names),
        *estimates(interval_titles(axis.name, level), bounded, axis, INTERVAL),
        Column("Note", found["note"].astype(float), Axis("", "text", NOTES)),
    ]
    pins = [
        Pin(x, y, sample.unknown.name, across=(lower, upper), group=sample.group)
        for sample, y, x, lower, upper in zip(rows, found["y"], *bounded, strict=True)
    ]
    typical = bool(groups) and any(sample.group is None for sample in samples)
    return Answer(columns, [*_limits_in_words(axis, limits), *[UNGROUPED] * typical], pins)


def _limits_in_words(axis: Axis, limits: list[float]) -> list[str]:
    known = list(dict.fromkeys(numeral(limit, 2) for limit in sorted(filter(np.isfinite, limits))))
    span = f"{known[0]} to {known[-1]}, by group" if known[1:] else "".join(known)
    return [f"Detection limit: {axis.name} {span}."] * bool(known)
