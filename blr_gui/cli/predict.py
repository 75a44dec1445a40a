"""`blr predict`."""

from argparse import Namespace

import numpy as np
import pandas as pd

from blr_gui.cli.read import read_aloud
from blr_gui.cli.terminal import show, tell
from blr_gui.core.errors import InputError
from blr_gui.core.wording import SHOWN, listed
from blr_gui.io.csv_text import csv_text, named
from blr_gui.io.frames import Column
from blr_gui.io.opening.arguments import (
    read_options,
)
from blr_gui.io.questions.forecasting import forecast
from blr_gui.io.questions.labels import codes_in, each_group
from blr_gui.io.questions.scoring import Asked, for_scoring, identifiers
from blr_gui.io.questions.typed import typed_error, typed_rows
from blr_gui.io.stored.posterior_file import read_posterior
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.reader import Reading
from blr_gui.posterior.posterior import Posterior


def run(args: Namespace) -> None:
    if (args.at is None) == (args.file is None and args.steps is None):
        raise InputError("Say where to predict, with either --at X or a FILE, or with --steps N.")

    posterior = read_posterior(args.posterior)[0]
    if args.group is not None:
        if not posterior.groups:
            raise InputError(f"{args.posterior.name} has no groups.")
        posterior = posterior.groups[posterior.groups.find(args.group)]
    options = for_scoring(read_options(args), len(posterior.x_axes))
    reading = read_aloud(args.file, options) if args.file else None
    if args.steps is None:
        show(csv_text(_predictions(args, posterior, reading, options)))
    else:
        show(csv_text(_forecasts(args, posterior, reading.frame if reading else None)))


def _predictions(
    args: Namespace, posterior: Posterior, reading: Reading | None, options: ReadOptions
) -> list[Column]:

    if reading is None:
        asked = Asked.at(typed_rows("\n".join(args.at), posterior.x_axes), posterior)
    else:
        spare = reading.frame.shape[1] > len(posterior.x_axes)
        asked = Asked.of(reading.frame, posterior, identifiers(args.file, options, reading) if spare else {})
    predicted = asked.predict(args.level, typed_error(args.y_error))
    if len(far := np.flatnonzero(asked.far)):
        numbers = listed((far[:SHOWN] + 1).tolist(), len(far))
        subject = f"Row {numbers} lies" if len(far) == 1 else f"Rows {numbers} lie"
        tell(f"Warning: {subject} beyond the data, where a prediction rests on the model's form.")
    for doubt in asked.doubts:
        tell(f"Warning: {doubt}")
    if score := asked.score(predicted):
        tell(score.in_words(args.level))
    return [*asked.inputs, *named(predicted), *asked.others]


def _forecasts(args: Namespace, posterior: Posterior, frame: pd.DataFrame | None) -> list[Column]:
    """Of each group, from the rows of the drivers that name it, or from them all."""

    codes = None if frame is None else codes_in(frame, posterior)

    def table(own: Posterior, code: int) -> list[Column]:
        drivers = frame if frame is None or codes is None else frame[codes == code]
        asked = Asked.at(forecast(own, None, args.steps, args.level, drivers).rows, own)
        return [*asked.inputs, *named(asked.predict(args.level, typed_error(args.y_error)))]

    return each_group(posterior, table)
