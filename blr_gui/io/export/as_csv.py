"""The curve, the weights or posterior draws as CSV."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.axis import Axis
from blr_gui.io.csv_text import csv_text, named
from blr_gui.io.export.subject import Subject

DRAWS = 1000


def write_curve(subject: Subject, file: BinaryIO) -> None:
    model, rows = subject.model, subject.curve_rows()
    _write([*zip(model.x_axes, rows.T, strict=True), *named(model.predict(rows, subject.level))], file)


def write_weights(subject: Subject, file: BinaryIO) -> None:
    labels = tuple(subject.model.labels())
    names = Axis("weight", "text", labels), np.arange(float(len(labels)))
    _write([names, *named(subject.model.coefficients(subject.level))], file)


def write_draws(subject: Subject, file: BinaryIO) -> None:
    """A row for each draw, in the terms of the coefficients."""
    model = subject.model
    draws = model.design.to_user() @ model.posterior.draw(DRAWS, subject.display.seed).T
    _write(list(zip(map(Axis, model.labels()), draws, strict=True)), file)


def _write(columns: Sequence[tuple[Axis, Array]], file: BinaryIO) -> None:
    for place, text in enumerate(csv_text(columns)):
        # Without a byte order mark, Excel reads UTF-8 in the computer's own code page.
        marked = place == 0 and not all(f"{axis.name}{axis.levels}".isascii() for axis, _ in columns)
        file.write(text.encode("utf-8-sig" if marked else "utf-8", "backslashreplace"))
