"""`blr read`."""

from argparse import Namespace
from pathlib import Path

from blr_gui.cli.terminal import show, tell
from blr_gui.io.csv_text import csv_text
from blr_gui.io.frames import to_table
from blr_gui.io.opening.arguments import (
    read_options,
    with_shaping,
)
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.reader import Reading, read
from blr_gui.project import Project


def run(args: Namespace) -> None:

    reading = read_aloud(args.file, read_options(args))
    for line in reading.report:
        tell(line)
    table = with_shaping(Project(to_table(reading.frame)), args).table
    rows = slice(None) if table.rows_shown is None else table.rows_shown
    show(csv_text([(axis, table.column(column)[rows]) for column, axis in enumerate(table.columns)]))


def read_aloud(path: Path, options: ReadOptions) -> Reading:
    """With a warning of each doubt."""

    reading = read(path, options)
    for doubt in reading.doubts:
        tell(f"Warning: {doubt}")
    return reading
