"""The curve, the weights or posterior draws as CSV."""

from typing import BinaryIO

import numpy as np

from blr_gui.core.axis import Axis
from blr_gui.io.csv_text import named, write_csv
from blr_gui.io.export.subject import Subject

DRAWS = 1000


def write_curve(subject: Subject, file: BinaryIO) -> None:
    model, rows = subject.model, subject.curve_rows()
    write_csv([*zip(model.x_axes, rows.T, strict=True), *named(model.predict(rows, subject.level))], file)


def write_weights(subject: Subject, file: BinaryIO) -> None:
    labels = tuple(subject.model.labels())
    names = Axis("weight", "text", labels), np.arange(float(len(labels)))
    write_csv([names, *named(subject.model.coefficients(subject.level))], file)


def write_draws(subject: Subject, file: BinaryIO) -> None:
    """A row for each draw, in the terms of the coefficients."""
    model = subject.model
    draws = model.design.to_user() @ model.posterior.draw(DRAWS, subject.display.seed).T
    write_csv(list(zip(map(Axis, model.labels()), draws, strict=True)), file)
