"""A table to be predicted: its own columns, and how near the predictions come to any true y in it."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.levels import TWO_SIGMA, level_name
from blr_gui.core.numerals import numeral
from blr_gui.core.wording import counted
from blr_gui.data.table import folded
from blr_gui.io.frames import Column, split, to_column
from blr_gui.io.questions.labels import codes_in
from blr_gui.io.questions.predictors import places_in, to_predictors, with_computed
from blr_gui.io.tables.options import ReadOptions
from blr_gui.io.tables.reader import Reading, read
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns
from blr_gui.posterior.words import unknown_in_words

IDENTIFIER = re.compile(r"0\d+|\d{16,}")


class Score(NamedTuple):
    rmse: float
    mae: float
    r2: float
    coverage: float
    rows: int  # that have both a y and a prediction

    def in_words(self, level: float | None) -> str:
        return (
            f"On {counted(self.rows, 'row')} with a true y: typical error (RMSE) {numeral(self.rmse, 3)}, "
            f"mean error (MAE) {numeral(self.mae, 3)}, "
            f"R² {self.r2:.3f}; the {level_name(level or TWO_SIGMA)} band holds {self.coverage:.1%}."
        )


class Asked(NamedTuple):
    posterior: Posterior
    rows: Array  # for the model
    inputs: list[Column]  # as they were given
    others: list[Column]
    y: Array | None = None
    codes: Array | None = None  # of the rows' groups, if the table names them; NaN for a new group

    @classmethod
    def at(cls, rows: Array, posterior: Posterior) -> "Asked":
        return cls(posterior, rows, list(zip(posterior.x_axes, rows.T, strict=True)), [])

    @classmethod
    def of(cls, frame: pd.DataFrame, posterior: Posterior, written: Mapping[int, Column] = {}) -> "Asked":
        """A frame from the reader, and any of its `identifiers`."""
        named = [posterior.groups.axis] if posterior.groups else []
        frame = with_computed(frame, [*posterior.x_axes, posterior.y_axis, *named])
        rows, places = to_predictors(frame, posterior), places_in(frame, posterior.x_axes)
        given = [to_column(values, name, copy=False) for values, name in split(frame, "x")]
        inputs = [  # the model has no code for a new category
            (replace(given[place][0], name=axis.name), given[place][1]) if axis.levels else (axis, values)
            for axis, values, place in zip(posterior.x_axes, rows.T, places, strict=True)
        ]
        others, y = [place for place in range(len(given)) if place not in places], None
        for place in others:
            with suppress(InputError):  # it holds something else, and is only carried along
                is_y = folded(given[place][0].name) == folded(posterior.y_axis.name)
                y = true_y(frame.iloc[:, place], posterior) if is_y else y
        return cls(
            posterior,
            rows,
            inputs,
            [written.get(place, given[place]) for place in others],
            y,
            codes_in(frame, posterior),
        )

    def answer(self, question: Callable[[Posterior, Array], Columns]) -> Columns:
        """Each row's, from its own group's posterior."""
        if self.codes is None:
            return question(self.posterior, self.rows)
        return self.posterior.by_group(np.nan_to_num(self.codes, nan=-1).astype(int), self.rows, question)

    def predict(self, level: float | None, sd: float | None) -> Columns:
        """`sd` is the new points' own error."""
        return self.answer(lambda own, x: own.predict(x, level, None if sd is None else np.full(len(x), sd)))

    @property
    def far(self) -> Array:
        return self.answer(lambda own, x: {"far": own.far_from_data(x)})["far"]

    @property
    def doubts(self) -> list[str]:
        """About values and groups that the model has not seen."""
        new = 0 if self.codes is None else int(np.isnan(self.codes).sum())
        of_groups = f"A new group, in {counted(new, 'row')}, gets the typical group's curve and a wider band."
        return list(filter(None, [unknown_in_words(self.posterior, self.rows), of_groups * bool(new)]))

    def score(self, predicted: Columns) -> Score | None:
        scorable = self.y is not None and np.isfinite(self.y + predicted["mean"]).any()
        return score(predicted, self.y) if scorable and self.y is not None else None


def for_scoring(options: ReadOptions, predictors: int) -> ReadOptions:
    """With several predictors, years or numbers along a header are their names."""
    return replace(options, turn=bool(options.turn)) if predictors > 1 else options


def identifiers(source: Path, options: ReadOptions, reading: Reading) -> dict[int, Column]:
    """As text, the columns of whole numbers that a float would not give back: 007, or 19 digits."""
    frame = reading.frame.iloc[:, : reading.own_columns]
    numbers = ((place, each) for place, (_, each) in enumerate(frame.items()) if each.dtype.kind == "f")
    if not (whole := [place for place, each in numbers if not (each % 1 > 0).any() and each.notna().any()]):
        return {}
    again = read(
        source, replace(options, kinds=(*options.kinds, *((place, "text") for place in whole)))
    ).frame
    texts = ((place, again.get(frame.columns[place])) for place in whole if len(again) == len(frame))
    columns = {place: to_column(each, "x") for place, each in texts if each is not None}
    return {place: each for place, each in columns.items() if any(map(IDENTIFIER.fullmatch, each[0].levels))}


def true_y(values: Any, posterior: Posterior) -> Array:
    (given, y), axis = to_column(values, "y"), posterior.y_axis
    if given.levels and axis.levels:
        return axis.recode(y, given)
    if given.kind != "number":
        raise InputError(f"“{given.name}” must hold numbers, as “{axis.name}” did.")
    return y


def score(predicted: Columns, y: Array) -> Score:
    known = np.isfinite(y + predicted["mean"])
    if not known.any():
        raise InputError("No row has both a y and a prediction.")
    y, mean, lower, upper = (
        each[known] for each in (y, predicted["mean"], predicted["lower"], predicted["upper"])
    )
    squares = float(np.mean((y - mean) ** 2))
    r2 = 1 - squares / float(y.var()) if y.var() else np.nan
    return Score(
        squares**0.5, float(np.abs(y - mean).mean()), r2, float(np.mean((lower <= y) & (y <= upper))), len(y)
    )
