"""The values of a text column that has very many. In one JSON document they would stall the window."""

import json
import zipfile
from dataclasses import replace

from pydantic import TypeAdapter

from blr_gui.core.progress import tracked
from blr_gui.data.axis import Axis
from blr_gui.data.block import MOST_NAMES

TEXTS_IN_A_LINE = 50_000


def without_long_texts(axis: Axis) -> Axis:
    return replace(axis, levels=()) if len(axis.levels) > MOST_NAMES else axis


def write_long_texts(archive: zipfile.ZipFile, column: int, axis: Axis) -> None:
    if len(axis.levels) > MOST_NAMES:
        with archive.open(_name(column), "w", force_zip64=True) as member:
            for start in tracked(range(0, len(axis.levels), TEXTS_IN_A_LINE)):
                member.write(json.dumps(axis.levels[start : start + TEXTS_IN_A_LINE]).encode() + b"\n")


def with_long_texts(archive: zipfile.ZipFile, column: int, axis: Axis) -> Axis:
    if axis.kind != "text" or _name(column) not in archive.namelist():
        return axis
    levels, checker = list[str](), TypeAdapter(list[str])
    for line in tracked(archive.read(_name(column)).splitlines()):
        levels += checker.validate_python(json.loads(line))
    return replace(axis, levels=tuple(levels))


def _name(column: int) -> str:
    return f"columns/{column}.jsonl"
