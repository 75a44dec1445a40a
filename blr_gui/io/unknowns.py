"""Samples' names and readings, as users type or paste them."""

import re

from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.io.typed import typed_rows
from blr_gui.posterior.calibration import Unknown

MOST_READINGS = 2000
NUMBER = r"[-+−]?[.,]?\d[\d.,]*(?:[eE][-+−]?\d+)?"
READINGS = re.compile(rf"(?:^|(?<=[\s,;]))(?:{NUMBER}(?:[\s;]+|$))++$")  # those that end a line
CELL_END = re.compile(r"\s*[\t:]\s*")


def typed_unknowns(text: str, axis: Axis, decimal: str = ".") -> list[Unknown]:
    """A line has a sample's name and its replicates, or readings with no name. Equal names are one sample.

    A first line of words is a header. Beneath one, a first column that is not y's holds the names.
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(re.findall(NUMBER, text)) > 2 * MOST_READINGS:
        raise InputError(f"Give at most {MOST_READINGS:,} values.")
    heads = CELL_END.split(lines[0]) if lines[1:] else []
    headed = bool(heads) and not (READINGS.match(heads[-1]) if heads[1:] else READINGS.search(heads[0]))
    with_names = headed and len(heads) > 1 and not heads[0].casefold().startswith(axis.name.casefold())
    samples: dict[str | tuple[int, int], list[float]] = {}
    for place, line in enumerate(lines[headed:]):
        name, readings = _split(line, with_names)
        readings = readings.replace(",", ";") if name and "." in readings else readings
        for k, value in enumerate(typed_rows(readings, [axis], decimal)[:, 0].tolist()):
            samples.setdefault(name or (place, k), []).append(value)
    return [Unknown(key if isinstance(key, str) else "", tuple(each)) for key, each in samples.items()]


def _split(line: str, with_names: bool) -> tuple[str, str]:
    """Any name, and the readings after it."""
    name, mark, rest = line.partition("\t") if "\t" in line else line.rpartition(":")
    if mark and (with_names or mark == ":" or not READINGS.match(name)):
        return name.strip(" :"), rest.strip()
    if not (found := READINGS.search(line)):
        return "", line  # which is then refused in the usual words
    name = line[: found.start()].strip(" ,;")
    if name and re.match(r"\d+(\s|[,;]\s*\d*[.\s]|;)", found[0]):
        raise InputError(f"In “{line[:40]}” it isn't clear where the name ends. Put a colon after it.")
    return name, found[0]
