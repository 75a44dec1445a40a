"""Answers as pandas objects."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.api.inputs import Index
from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis
from blr_gui.posterior.predictive import Columns


def as_frame(columns: Columns, index: Index = None) -> pd.DataFrame:
    """From one block of floats, which is several times quicker than from a dict."""
    return pd.DataFrame(
        np.array(list(columns.values())).T, index, columns=_header(tuple(columns)).view(), copy=False
    )


def as_typed(axis: Axis, values: Array) -> Any:
    return pd.DatetimeIndex(axis.typed(values), tz=axis.clock) if axis.clock else axis.typed(values)


def with_index(values: Array, index: Index) -> "Array | pd.Series[Any]":
    return values if index is None else pd.Series(values, index)


@cache
def _header(names: tuple[str, ...]) -> "pd.Index[str]":
    return pd.Index(names)
