"""A sensible first choice of x, y and groups.

An experimenter arranges x: it rises, repeats or starts again, where a measurement just varies.
Counters, identifiers and codes are neither, and one that repeats may name the groups.
"""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.lazy import cached_property
from blr_gui.core.progress import tracked
from blr_gui.data.axis import ERROR_NAME

ROWS, COLUMNS = 2000, 200
MOST_GROUPS = 60
FEW_LABELS = 4  # a table with more is one of cases, unless a label and x name each row
FEW_CODES = 6


def _ending(words: str) -> re.Pattern[str]:
    """A name that is one of these words, or ends in one, apart from any unit."""
    return re.compile(rf"(?:.* )?(?:{words})(?: \d+)?")


COUNTER_NAME = _ending(
    "|no|nr|n°|num|number|index|idx|row ?\\w*|record|obs|sample|pt|point|scan|column|unnamed"
)
LABEL_NAME = _ending(
    "id|code|zip|fips|key|subject|patient|run|batch|lot|plate|well|rep|replicate|block|plot|group|site|station|"
    "flag|status|quality|qc|type|class|row ?names?|unnamed"
)
TIME_NAME = re.compile(
    r"(?:.* )?(?:years?|months?|weeks?|days?|hours?|minutes?|date|time|timestamp|age|cycle|zeit)(?: .*)?|"
    r"x|t|yy+|yr|mm|mo|dd|dy|doy|hh|hr"
)
DRIVER_NAME = re.compile(r"(?:.* )?(?:dose|conc\w*|wave\w*|freq\w*|depth|angle|dilution)(?: .*)?")
RESPONSE_NAME = _ending(
    "value|signal|response|result|intensity|abs|absorbance|transmittance|load|force|sales"
)


class Roles(NamedTuple):
    x: str | None  # None for the rows' numbers
    y: str
    group: str | None = None


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    name: str
    place: int
    sampled: "pd.Series[Any]"  # the first rows, and some from all over the rest
    start: "pd.Series[Any]"

    @cached_property
    def words(self) -> str:
        return words_of(self.name)

    @cached_property
    def counts(self) -> "pd.Series[int]":
        return self.sampled.value_counts()

    @cached_property
    def steps(self) -> Array:
        """The sign of the change from each row to the next."""
        codes = pd.factorize(self.start.dropna(), sort=True)[0]
        return np.sign(np.diff(codes))

    @property
    def kind(self) -> str:
        return self.sampled.dtype.kind

    @cached_property
    def is_filled(self) -> bool:
        return bool(2 * self.counts.sum() >= len(self.sampled))

    @cached_property
    def variety(self) -> float:
        return len(self.counts) / int(self.counts.sum())

    @property
    def is_varied(self) -> bool:
        """More than a flag."""
        return len(self.counts) > min(2, self.counts.sum() - 1)

    @cached_property
    def is_monotone(self) -> bool:
        values = self.sampled.dropna()
        return len(self.counts) > 1 and (values.is_monotonic_increasing or values.is_monotonic_decreasing)

    @property
    def is_axis(self) -> bool:
        return self.is_monotone and self.variety > 0.5

    @property
    def is_clock(self) -> bool:
        """It never turns back, over more rows or by evener steps than a measurement would manage."""
        steps = np.abs(np.diff(self.start.dropna())) if self.is_monotone else np.empty(0)
        return len(steps) > 30 or (len(steps) > 2 and bool(np.ptp(steps) < 0.02 * steps.max()))

    @cached_property
    def is_slow(self) -> bool:
        """It holds its value over runs of rows."""
        return len(self.steps) > 2 and np.mean(self.steps == 0) > 0.6

    @cached_property
    def is_design(self) -> bool:
        """A few values, each taken about as often as the others."""
        counts = self.counts.to_numpy()
        return bool(np.median(counts) > 1 and np.mean(np.abs(counts / np.median(counts) - 1) < 0.25) >= 0.75)

    @property
    def is_setting(self) -> bool:
        """It is set for a run of rows at a time, while something else is varied."""
        return self.is_slow and self.is_design

    @cached_property
    def is_arranged(self) -> bool:
        """Chance would move it either way as often."""
        moves = self.steps[self.steps != 0]
        swept = abs(moves.sum()) > max(len(moves) / 2, 2.5 * len(moves) ** 0.5)
        return self.is_monotone or bool(swept) or (self.is_design and self.variety <= 0.5)

    @cached_property
    def is_counter(self) -> bool:
        if self.kind != "f" or len(self.start) < 2 or (np.diff(self.start) != 1).any():
            return False
        unnamed = self.words.startswith("column") and not 0 <= self.start.iloc[0] <= 1
        return not unnamed and bool(COUNTER_NAME.fullmatch(self.words))

    @cached_property
    def is_label(self) -> bool:
        """Text; or whole numbers that are named as labels are, or that merely number some kinds or runs."""
        if self.kind != "f":
            return self.kind != "M"
        values = self.counts.index.to_numpy()
        if (values % 1).any() or self.hint:
            return False
        numbers_kinds = values.min() in (0, 1) and np.ptp(values) == len(values) - 1 and self.variety <= 0.5
        in_turn = self.is_monotone or (self.is_design and (self.is_slow or len(values) <= FEW_CODES))
        is_code = numbers_kinds and (in_turn or COUNTER_NAME.fullmatch(self.words))
        return bool(is_code or LABEL_NAME.fullmatch(self.words) or "#" in self.name)

    @cached_property
    def hint(self) -> int:
        return hint_of(self.name)


def words_of(name: str) -> str:
    """In lower case, with spaces between them, and without any unit."""
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"[(\[/].*", "", name))
    return " ".join(re.findall(r"[^\W_]+", plain)).lower()


def hint_of(name: str) -> int:
    """How strongly it says x."""
    return 2 if TIME_NAME.fullmatch(words_of(name)) else 1 if DRIVER_NAME.fullmatch(words_of(name)) else 0


def suggest(frame: pd.DataFrame, made: str | None = None, parts: tuple[str, ...] = ()) -> Roles | None:
    """`made` names a date that was made from these `parts`."""
    rows = np.union1d(np.arange(min(len(frame), ROWS)), np.linspace(0, len(frame) - 1, ROWS).astype(int))
    names = list(dict.fromkeys([*frame.columns[:COLUMNS], *filter(None, [made])]))
    sampled = frame.iloc[rows][names]
    every = (
        ColumnProfile(name, place, sampled[name], sampled[name][:ROWS])
        for place, name in enumerate(tracked(names))
    )
    columns = [each for each in every if len(each.counts) and each.name not in parts]
    values = [each for each in columns if each.kind in "fM"]
    named = {each.name.lower(): each for each in values}
    if "x" in named and "y" in named and named["y"].kind == "f":
        x, y = named["x"], named["y"]
        return Roles(x.name, y.name, _group(x, y, columns))
    plain = [each for each in values if not (each.is_label or each.is_counter)]
    lacks_x = not frame.columns[0].startswith("Column") and sampled.iloc[:, 0].isna().all()
    if lacks_x and plain and not any(each.kind == "M" or each.hint for each in plain):
        return Roles(None, plain[0].name)
    factors = [each for each in columns if each.is_label and each.variety <= 0.5 and len(each.counts) > 1]
    numbers = [each for each in values if not each.is_counter]
    leads = [each for each in plain if each.kind == "M" or each.hint or (each.is_axis and not each.place)]
    for xs, ys in ((plain, plain), (leads, numbers), (factors, plain), (values, plain), (values, values)):
        for x in sorted(xs, key=lambda each: _merit_as_x(each, made), reverse=True):
            if others := [each for each in ys if each is not x and each.kind == "f"]:
                # A series has its reading next to its axis; a table of cases ends with its outcome.
                onwards = sorted(others, key=lambda each: each.place < x.place)
                is_series = x.kind == "M" or x.is_axis or (x.is_arranged and x.hint > 1)
                y = max(onwards if is_series else others[::-1], key=_merit_as_y)
                group = _group(x, y, columns)
                return Roles((x if group else _telling(x, y, plain, len(factors))).name, y.name, group)
    return Roles(None, values[0].name) if values and values[0].kind == "f" else None


def _telling(x: ColumnProfile, y: ColumnProfile, plain: list[ColumnProfile], labels: int) -> ColumnProfile:
    """In a table of cases no column is the axis, so x is the one that goes most closely with y."""
    measured = (
        each for each in plain if each.kind == "f" and each.is_filled and not ERROR_NAME.search(each.name)
    )
    rivals, planned = [x, *(each for each in measured if each not in (x, y))], x.is_arranged or x.hint
    if x.kind != "f" or x.is_axis or x.is_label or (planned and labels <= FEW_LABELS) or len(rivals) < 3:
        return x
    ranks = pd.concat([each.sampled for each in (y, *rivals)], axis=1).rank().fillna(0).to_numpy()
    ranks = np.where(ranks, ranks - ranks.sum(axis=0) / np.count_nonzero(ranks, axis=0), 0)
    return rivals[
        np.argmax(np.abs(ranks[:, 0] @ ranks[:, 1:]) / (np.linalg.norm(ranks[:, 1:], axis=0) + 1e-9))
    ]


def _merit_as_x(column: ColumnProfile, made: str | None) -> tuple[float, ...]:
    arranged = column.is_arranged
    return (
        column.is_filled,
        column.is_varied,
        column.name == made,
        column.kind == "M",
        arranged,
        2 if column.hint and column.is_axis else column.hint * arranged,
        arranged and not column.is_setting,
        column.is_axis or (arranged and column.is_design),
        len(column.counts) * column.is_label,
    )


def _merit_as_y(column: ColumnProfile) -> tuple[bool, ...]:
    is_measured = not (column.hint > 1 or column.words in ("n", "total") or ERROR_NAME.search(column.name))
    is_free = not (column.is_slow or (column.is_design and column.variety <= 0.5))
    return (
        column.is_filled,
        column.is_varied,
        is_measured,
        is_free,
        bool(RESPONSE_NAME.fullmatch(column.words)),
        column.variety > 0.05,
        not column.is_clock,
    )


def _group(x: ColumnProfile, y: ColumnProfile, columns: list[ColumnProfile]) -> str | None:
    """The finest label whose groups each cover a good part of x."""
    if x.is_axis or (x.kind == "M" and x.variety > 0.9):  # it is one series
        return None
    others = [each for each in columns if each not in (x, y) and len(each.counts) > 1 and each.variety < 1]
    labels, fitting = [each for each in others if each.is_label], []
    for label in labels or [each for each in others if each.is_setting and x.is_arranged]:
        if not (label.is_filled and len(label.counts) <= MOST_GROUPS and label.counts.median() >= 3):
            continue
        ranks = x.sampled.rank(method="dense")
        ends = ranks.groupby(label.sampled).agg(["min", "max"])
        covers = (ends["max"] - ends["min"]).median() >= (ranks.max() - 1) / 3
        is_key = not pd.concat([label.sampled, x.sampled], axis=1).duplicated().any() and x.variety <= 0.5
        if covers and (is_key or len(labels) <= (FEW_LABELS if x.is_arranged or x.kind == "M" else 1)):
            fitting.append(label)
    return max(fitting, key=lambda each: len(each.counts)).name if fitting else None
