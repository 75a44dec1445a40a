"""The curve, the weights, posterior draws, the scored rows or what is asked of the groups, as CSV."""

from typing import BinaryIO

import numpy as np

from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.io.answers.predictions import own_rows, predictions
from blr_gui.io.csv_text import named, write_csv
from blr_gui.io.export.subject import Subject
from blr_gui.io.frames import Column
from blr_gui.io.questions.labels import each_group
from blr_gui.posterior.parameters import estimates
from blr_gui.posterior.posterior import Posterior

DRAWS = 1000


def write_curve(subject: Subject, file: BinaryIO) -> None:
    rows = subject.curve_rows()

    def curve(posterior: Posterior, _: int) -> list[Column]:
        return [*zip(posterior.x_axes, rows.T, strict=True), *named(posterior.predict(rows, subject.level))]

    write_csv(each_group(subject.posterior, curve), file)


def write_weights(subject: Subject, file: BinaryIO) -> None:
    def weights(posterior: Posterior, _: int) -> list[Column]:
        labels, columns = estimates(posterior, subject.level)
        return [(Axis(posterior.noun, "text", tuple(labels)), np.arange(float(len(labels)))), *named(columns)]

    write_csv(each_group(subject.posterior, weights), file)


def write_scored(subject: Subject, file: BinaryIO) -> None:
    """The table's own rows and columns, and then what the model predicts for each."""
    if not subject.fit:
        raise InputError("A saved posterior holds no rows to score. Give it a table with blr predict.")
    columns = predictions(subject.fit, own_rows(subject.fit, subject.most_rows)).columns
    write_csv([(each.titled, each.values) for each in columns], file)


def write_groups(subject: Subject, file: BinaryIO) -> None:
    write_csv(subject.group_table.columns(), file)


def write_difference(subject: Subject, file: BinaryIO) -> None:
    difference = subject.group_table.difference()
    pair = Axis("difference", "text", (" − ".join(difference.names),)), np.zeros(len(difference.x))
    write_csv([pair, (difference.axis, difference.x), *named(difference.band)], file)


def write_draws(subject: Subject, file: BinaryIO) -> None:
    """A row for each draw, in the terms of the coefficients."""
    posterior = subject.posterior
    if drawn := posterior.weights.drawn():
        draws = drawn.values.T
    else:
        draws = posterior.model.to_user() @ posterior.weights.draw(DRAWS, subject.display.seed).T
    write_csv(list(zip(map(Axis, posterior.labels()), draws, strict=True)), file)
