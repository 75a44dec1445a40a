"""From the arrays, Series and DataFrames of users to the float columns of a Table."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.data.axis import DURATION, Axis, to_days
from blr_gui.data.block import BLOCK_ROWS, MOST_NAMES
from blr_gui.data.order import natural_order
from blr_gui.data.table import Table
from blr_gui.io.rounding import Rounding, rounding_of

Column = tuple[Axis, Array]
Moments = tuple["pd.Series[Any]", "pd.Series[Any] | None"]  # as written and, if they have zones, in UTC

ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d|$)")
ZONE = re.compile(r"(?<=:\d\d)(\.\d+)? ?(?:Z|[-+]\d\d(?::?\d\d)?)$")
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


def to_table(frame: pd.DataFrame, copy: bool = False) -> Table:
    """Without `copy` the frame is the reader's, and the table shares its float columns."""
    columns = [to_column(values, name, copy) for values, name in tracked(split(frame, "x"))]
    return Table.of([axis for axis, _ in columns], [values for _, values in columns])


def computed_from(frame: pd.DataFrame, name: str, formula: str, copy: bool = False) -> Column:
    table = to_table(frame, copy).with_formula(name, formula)
    return table.columns[-1], table.column(-1)


def split(x: Any, name: str) -> list[tuple[Any, str]]:
    """The values and the name of each column."""
    if isinstance(x, pd.DataFrame):
        names = list(map(str, x.columns))
        if repeated := [each for each, count in Counter(names).items() if count > 1]:
            raise repeated_name(repeated[0])
        return [(values, str(label)) for label, values in x.items()]
    if _dimensions(x, name) != 2:
        return [(x, name)]
    columns = (x if np.ma.isMaskedArray(x) else np.asarray(x)).T
    return [(each, f"{name}{c + 1}" if len(columns) > 1 else name) for c, each in enumerate(columns)]


def repeated_name(name: str) -> InputError:
    return InputError(f"Several columns are named “{name}”: give each a name of its own.")


def to_column(
    values: Any, name: str, copy: bool = True, any_zone: bool = False, lost: list[Rounding] | None = None
) -> Column:
    """A Series keeps its own name. Zoned times are put on one clock or, with `any_zone`, left as written.

    Without `copy` the values are the reader's, which has already decided what is a date.
    Digits that a float can't hold are added to `lost`.
    """
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind in "fb":
        return Axis(name), values.astype(float, copy=copy)
    series = _series(values, name)
    name = name if series.name is None else str(series.name)
    kind = pd.api.types.infer_dtype(series)
    if kind in NUMBERS or not series.notna().any():
        floats = _floats(series, name, copy)
        if lost is not None and kind == "integer":
            lost += rounding_of(name, series.dropna().to_numpy())
        return Axis(name), floats
    if kind in {"timedelta64", "timedelta"}:
        return Axis(name + DURATION), (pd.to_timedelta(series) / pd.Timedelta(days=1)).to_numpy(float)
    if (copy or kind != "string") and (moments := _moments(series, kind, name)):
        written, instants = moments
        if lost is not None:
            lost += rounding_of(name, written.dropna().to_numpy())
        if instants is None or any_zone:
            zone = series.attrs.get("zones", {}).get(name)  # the reader's times are on one clock already
            return Axis(name, "date", zone=zone), to_days(written.to_numpy())
        return _on_one_clock(name, written.to_numpy(), instants.to_numpy())
    if kind not in {"string", "categorical"}:
        raise InputError(f"“{name}” must hold real numbers, dates or text, not {kind} values.")
    if kind == "categorical":
        codes, levels = pd.factorize(series, sort=True)
        return Axis(name, "text", tuple(map(as_word, levels.tolist()))), np.where(codes < 0, np.nan, codes)
    codes, words = _numbered(series)
    if len(words) > MOST_NAMES:
        return Axis(name, "text", words), np.where(codes < 0, np.nan, codes)
    order = natural_order(words)
    return Axis(name, "text", tuple(words[k] for k in order)), np.append(np.argsort(order), np.nan)[codes]


def _numbered(texts: "pd.Series[Any]") -> tuple[Array, tuple[str, ...]]:
    """As `pd.factorize`, but in small steps. That, or one dict of millions, would stall the window."""
    codes, levels, shards = np.empty(len(texts), np.intp), list[str](), defaultdict[int, dict[str, int]](dict)

    def code(word: str) -> int:
        if (place := shards[hash(word) % 64].setdefault(word, len(levels))) == len(levels):
            levels.append(word)
        return place

    for start in tracked(range(0, len(texts), BLOCK_ROWS)):
        own, words = pd.factorize(texts.iloc[start : start + BLOCK_ROWS])
        codes[start : start + BLOCK_ROWS] = np.array([*map(code, words.tolist()), -1])[own]
    while shards:
        shards.popitem()
    return codes, tuple(levels)


def index_of(*inputs: Any) -> "pd.Index[Any] | None":
    """That of the first pandas object."""
    return next((each.index for each in inputs if isinstance(each, pd.Series | pd.DataFrame)), None)


def aligned(values: Any, index: "pd.Index[Any] | None", name: str) -> Any:
    """A pandas object with its rows in the order of `index`. Another length is for the caller to judge."""
    own = index_of(values)
    if index is None or own is None or len(own) != len(index) or own.equals(index):
        return values
    if not (own.is_unique and index.is_unique and own.nlevels == index.nlevels and own.isin(index).all()):
        raise InputError(
            f"The index of {name} doesn't match that of the other values, so their rows can't be paired. "
            "To pair them by position, pass .to_numpy()."
        )
    return values.reindex(index)


def _series(values: Any, name: str) -> "pd.Series[Any]":
    if (dimensions := _dimensions(values, name)) == 2 and np.shape(values)[1] == 1:
        return _series(split(values, name)[0][0], name)
    if dimensions > 1:
        raise InputError(f"{name} must be one column of values.")
    if isinstance(values, pd.Series):
        return values
    return pd.Series(values if dimensions else [values[()] if isinstance(values, np.ndarray) else values])


def _floats(series: "pd.Series[Any]", name: str, copy: bool) -> Array:
    try:
        return series.to_numpy(float, copy=copy, na_value=np.nan)
    except OverflowError:
        raise InputError(f"“{name}” holds a number too large for floating point.") from None


def _moments(series: "pd.Series[Any]", kind: str, name: str) -> Moments | None:
    """If every value is a date, or a date written year first."""
    if kind in {"datetime64", "datetime", "date", "period"}:
        with suppress(ValueError):  # pandas holds one zone to a column; several are read as text, below
            moments = series.dt.to_timestamp() if kind == "period" else pd.to_datetime(series)
            return moments.dt.tz_localize(None), moments.dt.tz_convert(None) if moments.dt.tz else None
    elif kind not in {"string", "mixed"}:
        return None
    texts = series.astype(str)
    known = texts.dropna()
    if not (ISO_DATE.match(known.iloc[0]) and known.str.match(ISO_DATE).all()):
        return None
    plain = texts.str.replace(ZONE, r"\1", regex=True)
    zoned = int((plain.dropna() != known).sum())
    written = pd.to_datetime(plain, format="ISO8601", errors="coerce")
    instants = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True) if zoned else written
    if min(written.count(), instants.count()) < len(known):
        return None
    if 0 < zoned < len(known):
        raise InputError(f"Some times in “{name}” have a zone and some don't: give it to all, or to none.")
    return written, instants.dt.tz_convert(None) if zoned else None


def _on_one_clock(name: str, written: Array, instants: Array) -> Column:
    """The clock is that of the earliest time, so that the order of the rows makes no difference."""
    first = np.nanargmin(to_days(instants))
    zone = round((written[first] - instants[first]) / np.timedelta64(1, "m"))
    return Axis(name, "date", zone=zone), to_days(instants + np.timedelta64(zone, "m"))


def as_word(level: Any) -> str:
    """A number as a model's categories spell it."""
    return Axis("").format(float(level), 17) if isinstance(level, float | np.floating) else str(level)


def _dimensions(values: Any, name: str) -> int:
    try:
        return int(np.ndim(values))
    except ValueError:
        raise InputError(f"{name} has rows of different lengths.") from None
