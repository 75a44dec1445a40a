"""The curve, the weights or posterior draws as CSV."""

from typing import BinaryIO

import numpy as np

from blr_gui.data.axis import Axis
from blr_gui.io.csv_text import named, write_csv
from blr_gui.io.export.subject import Subject

DRAWS = 1000


def write_curve(subject: Subject, file: BinaryIO) -> None:
    posterior, rows = subject.posterior, subject.curve_rows()
    write_csv(
        [*zip(posterior.x_axes, rows.T, strict=True), *named(posterior.predict(rows, subject.level))], file
    )


def write_weights(subject: Subject, file: BinaryIO) -> None:
    labels = tuple(subject.posterior.labels())
    names = Axis("weight", "text", labels), np.arange(float(len(labels)))
    write_csv([names, *named(subject.posterior.coefficients(subject.level))], file)


def write_draws(subject: Subject, file: BinaryIO) -> None:
    """A row for each draw, in the terms of the coefficients."""
    posterior = subject.posterior
    draws = posterior.model.to_user() @ posterior.weights.draw(DRAWS, subject.display.seed).T
    write_csv(list(zip(map(Axis, posterior.labels()), draws, strict=True)), file)
