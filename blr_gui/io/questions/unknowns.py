"""Samples' names and readings, as users type or paste them."""

import re

from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.data.table import folded
from blr_gui.io.questions.typed import typed_rows, with_groups
from blr_gui.posterior.calibration import Unknown
from blr_gui.posterior.groups import Groups

MOST_READINGS = 2000
NUMBER = r"[-+−]?[.,]?\d[\d.,]*(?:[eE][-+−]?\d+)?"
READINGS = re.compile(rf"(?:^|(?<=[\s,;]))(?:{NUMBER}(?:[\s;]+|$))++$")  # those that end a line
NAMING = re.compile(r"(samples?|names?|id|wells?|labels?|unknowns?)\b", re.IGNORECASE)
MISSING = re.compile(r"(?<![^\s,;])(#?N/?A|NaN)(?![^\s,;])", re.IGNORECASE)


def typed_unknowns(text: str, axis: Axis, decimal: str = ".") -> list[Unknown]:
    """A line has a sample's name and its replicates, or readings with no name. Equal names are one sample."""
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    heads = _header(lines[0], axis) if lines[1:] else []
    with_names = bool(heads[1:] and NAMING.match(heads[0]))
    samples: dict[str | tuple[int, int], list[float]] = {}
    name, count = "", 0
    for place, line in enumerate(lines[bool(heads) :]):
        name, readings = (name, line) if line[0] == "\t" else _split(line.strip(), with_names)  # merged cells
        values = typed_rows(MISSING.sub("", readings), [axis], decimal)[:, 0].tolist()
        if (count := count + len(values)) > MOST_READINGS:
            raise InputError(f"Give at most {MOST_READINGS:,} values.")
        if heads and values[1:] and not name:
            raise InputError(
                "It isn't clear whether these columns are samples or replicates. "
                "Put each sample on a line of its own, with its name first."
            )
        for k, value in enumerate(values):
            samples.setdefault(name or (place, k), []).append(value)
    return [Unknown(key if isinstance(key, str) else "", tuple(each)) for key, each in samples.items()]


def unknowns_by_group(
    text: str, axis: Axis, decimal: str, groups: Groups | None
) -> list[tuple[int | None, Unknown]]:
    """A sample is a group's if its name begins with the group's, or a table has the groups' column."""
    unknowns = typed_unknowns(_with_groups_in_names(text, groups) if groups else text, axis, decimal)
    placed = zip(with_groups([each.name for each in unknowns], groups), unknowns, strict=True)
    return [(code, unknown._replace(name=name)) for (code, name), unknown in placed]


def _with_groups_in_names(text: str, groups: Groups) -> str:
    """As it is, unless it is a table whose header names the groups' column."""
    header, *lines = text.strip("\r\n").splitlines() or [""]
    separator = next((mark for mark in "\t;," if mark in header), "\t")
    heads = [folded(cell) for cell in header.split(separator)]
    if folded(groups.axis.name) not in heads or not heads[1:]:
        return text
    place, written = heads.index(folded(groups.axis.name)), []
    naming = next((k for k, head in enumerate(heads) if k != place and NAMING.match(head)), None)
    for number, line in enumerate(filter(str.strip, lines), 1):
        cells = dict(enumerate(cell.strip() for cell in line.split(separator)))
        group = groups.name(groups.find(cells.pop(place, "")))
        if naming is None and cells and not re.fullmatch(NUMBER, cells[min(cells)]):
            naming = min(cells)
        name = f"line {number}" if naming is None else cells.pop(naming, "")
        written.append("\t".join([f"{group}, {name}", *cells.values()]))
    return "\n".join(written)


def _header(line: str, axis: Axis) -> list[str]:
    """Its cells, if the line is one: it has no number, is y's name, or begins with a word like “sample”."""
    cells = re.split(r"\t" if "\t" in line else r"[\s,;:]+", line.strip())
    named = line.strip().casefold() == axis.name.casefold() or ("\t" in line and NAMING.fullmatch(cells[0]))
    return cells if named or not any(re.match(NUMBER, cell) for cell in cells) else []


def _split(line: str, with_names: bool) -> tuple[str, str]:
    """Any name, and the readings after it."""
    name, mark, rest = line.partition("\t") if "\t" in line else line.rpartition(":")
    if mark == ":" and re.search(rf":\s+{NUMBER}[\s,;]", name):
        raise InputError(f"“{line[:40]}” seems to hold several samples. Put each on a line of its own.")
    if mark and (with_names or mark == ":" or not READINGS.match(name)):
        return name.strip(" :"), rest
    line = MISSING.sub("", line).strip(" ,;")
    name, *after = re.split(r"\s*([,;\s])\s*", line, maxsplit=1)
    if after and (with_names or (after[0] != " " and not READINGS.match(name))):
        return name, after[1].replace(",", ";") if after[0] == "," else after[1]
    if not (found := READINGS.search(line)):
        return "", line  # which is then refused in the usual words
    name = line[: found.start()].strip(" ,;")
    if name and re.match(r"\d+(\s|[,;]\s*\d*[.\s]|;)", found[0]):
        raise InputError(f"In “{line[:40]}” it isn't clear where the name ends. Put a colon after it.")
    return name, found[0].replace(",", ";") if line[: found.start()].rstrip().endswith(",") else found[0]
