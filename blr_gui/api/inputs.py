"""From the arguments of the API to a project, and to arrays."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.data.table import Table
from blr_gui.io.frames import aligned, index_of, split, to_column
from blr_gui.io.rounding import Rounding
from blr_gui.posterior.predictive import checked_errors
from blr_gui.project import Project, Settings, Source, Variables

Index: TypeAlias = "pd.Index[Any] | None"


class Given(NamedTuple):
    """The data of a call to `fit`."""

    project: Project
    rows: Index  # the index of any pandas objects among them
    labels: Any  # each row's group, as the user has it
    notices: list[str]  # about digits that were lost

    @classmethod
    def of(cls, x: Any, y: Any, y_error: Any, group: Any) -> "Given":
        index, xs, lost = index_of(x, y, y_error, group), split(x, "x"), list[Rounding]()
        if not xs:
            raise InputError("x has no columns.")
        ys = split(aligned(y, index, "y"), "y")
        columns = [to_column(values, name, lost=lost) for values, name in xs + ys]
        count = len(columns[-1][1])
        if y_error is not None:
            given = np.full(count, y_error) if np.ndim(y_error) == 0 else aligned(y_error, index, "y_error")
            columns.append(to_column(given, "y_error"))
        if group is not None:
            columns.append(to_column(group := aligned(group, index, "group"), "group"))
        for axis, values in columns:
            if len(values) != count:
                raise InputError(f"“{axis.name}” has {len(values):,} values, but y has {count:,}.")
        if coarse := [each for each in lost if each.matters]:
            raise InputError(str(coarse[0]))
        table, after = Table.of([axis for axis, _ in columns], [each for _, each in columns]), len(xs + ys)
        variables = Variables(tuple(range(len(xs))), len(xs), None if y_error is None else after)
        project = Project(table, variables, Settings(((),) * len(xs)), source=Source("Python")).with_groups(
            None if group is None else len(columns) - 1, tuple(range(len(xs) + 1, after))
        )
        return cls(project, index, group, list(map(str, lost)))


def numbers(values: Any, name: str) -> Array:
    axis, found = to_column(values, name)
    if axis.kind != "number" or not np.isfinite(found).all():
        raise InputError(f"{name} must be finite numbers.")
    return found


def for_each(values: Any, count: int, index: Index, name: str) -> Array:
    found = numbers(aligned(values, index, name), name)
    if len(found) not in (1, count):
        raise InputError(f"{name} must be one number, or one for each of the {count:,} rows.")
    return np.broadcast_to(found, count)


def errors(y_error: Any, count: int, index: Index) -> Array | None:
    return None if y_error is None else checked_errors(for_each(y_error, count, index, "y_error"))
