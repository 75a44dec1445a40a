"""Groups by the labels that users gave them, which may be numbers or dates; and tables that carry them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.data.table import folded
from blr_gui.io.frames import Column, to_column
from blr_gui.posterior.groups import Groups
from blr_gui.posterior.posterior import Posterior

T = TypeVar("T")


def codes_of(groups: Groups, labels: Any) -> np.ndarray:
    """NaN for a label that is no group's."""
    given, values = to_column(labels, "group")
    return groups.axis.recode(values, given, strict=False)


def codes_in(frame: pd.DataFrame, posterior: Posterior) -> np.ndarray | None:
    """Of its rows, if a column is named as the groups' was."""
    groups, names = posterior.groups, [folded(str(name)) for name in frame.columns]
    if not groups or folded(groups.axis.name) not in names:
        return None
    return codes_of(groups, frame.iloc[:, names.index(folded(groups.axis.name))])


def code_of(groups: Groups, label: Any) -> int:
    [code] = [np.nan] if isinstance(label, str | pd.Interval) else codes_of(groups, [label])
    return groups.find(str(label)) if np.isnan(code) else int(code)


def each_group(posterior: Posterior, table: Callable[[Posterior, int], list[Column]]) -> list[Column]:
    """The posterior's table or, if it has groups, each one's in turn beside its label."""
    if not posterior.groups:
        return table(posterior, 0)
    tables = [table(own, code) for code, own in enumerate(posterior.groups)]
    codes = np.repeat(np.arange(len(tables), dtype=float), [len(each[0][1]) for each in tables])
    return [(posterior.groups.axis, codes), *map(_joined, zip(*tables, strict=True))]


def _joined(parts: tuple[Column, ...]) -> Column:
    axis = replace(
        parts[0][0], levels=tuple(dict.fromkeys(level for each, _ in parts for level in each.levels))
    )
    return axis, np.concatenate([axis.recode(values, own) for own, values in parts])


class ByLabel(Mapping[Any, T], Generic[T]):
    def __init__(self, groups: Groups, given: "pd.Series[Any] | None", member: Callable[[int], T]) -> None:
        """`given` holds each label as the user has it, if that is known."""
        self._groups, self._given, self._member = groups, given, cache(member)

    def __len__(self) -> int:
        return len(self._groups)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._codes)

    def __getitem__(self, label: Any) -> T:
        try:
            return self._member(self._codes[label] if label in self._codes else code_of(self._groups, label))
        except InputError as error:
            raise KeyError(str(error)) from None

    def __repr__(self) -> str:
        return f"<the fits of {len(self):,} groups, by {self._groups.axis.name}>"

    @cached_property
    def _codes(self) -> dict[Any, int]:
        labels: list[Any] = list(self._groups.axis.levels)
        if self._given is not None:
            known = self._given.dropna()
            for label, code in zip(known.tolist(), codes_of(self._groups, known).tolist(), strict=True):
                if not np.isnan(code):
                    labels[int(code)] = label
        elif self._groups.numbers:
            labels = list(map(_number, labels))
        return {label: code for code, label in enumerate(labels)}


def _number(label: str) -> float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(label)
    return label
