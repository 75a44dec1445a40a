"""The formulas of a table's computed columns, and the conditions on its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.parallel import in_parallel
from blr_gui.data.axis import Axis
from blr_gui.data.block import Block
from blr_gui.data.computing import Compiler, ComputedRows, Function
from blr_gui.formula.columns import MOST_CHARACTERS, parse_over, rewritten

MOST_FORMULAS = 200
Formulas = tuple[tuple[str, str], ...]  # a name and a formula for each computed column


@dataclass(frozen=True, eq=False)
class Shaping:
    """Computed columns come after those that were read, and each may use any before it."""

    formulas: Formulas = ()
    filters: tuple[str, ...] = ()  # a row is shown if it meets them all
    axes: tuple[Axis, ...] = ()
    functions: tuple[Function, ...] = ()
    tests: tuple[Function, ...] = ()

    @classmethod
    def of(cls, read: Sequence[Axis], formulas: Formulas, filters: Sequence[str]) -> Self:
        if max(len(formulas), len(filters)) > MOST_FORMULAS:
            raise InputError(f"A table can have {MOST_FORMULAS} computed columns, and as many filters.")
        columns, functions = list(read), []
        for name, formula in formulas:
            value = Compiler(columns).value(parse_over(formula, [axis.name for axis in columns]))
            columns.append(replace(value.axis, name=name, formula=_spelled_out(formula, columns)))
            functions.append(value.of)
        names = [axis.name for axis in columns]
        tests = tuple(Compiler(columns).test(parse_over(each, names)) for each in filters)
        return cls(formulas, tuple(filters), tuple(columns[len(read) :]), tuple(functions), tests)

    def __bool__(self) -> bool:
        return bool(self.formulas or self.filters)

    def applied(self, blocks: Sequence[tuple[Block, Callable[[], Array]]], read: int) -> list[Block]:
        """With the computed columns that they lack after the `read` ones, and their rows tested.

        Beside each block is what numbers its rows.
        """
        functions = self.functions[len(blocks[0][0].values) - read :]
        ends = list(accumulate((len(block) for block, _ in blocks), initial=0))
        columns = [np.empty(ends[-1]) for _ in functions]  # the system is slow to hand out many small arrays

        def work(place: int) -> Block:
            block, numbers = blocks[place]
            values = list(block.values)
            rows, shown = ComputedRows(values, numbers, {}), np.ones(len(block), bool)
            with np.errstate(all="ignore"):
                for function, column in zip(functions, columns, strict=True):
                    own = column[ends[place] : ends[place + 1]]
                    own[:] = function(rows)
                    values.append(own)
                for test in self.tests:
                    shown &= test(rows)
            return Block(tuple(values), block.excluded, shown if self.tests else None)

        return list(in_parallel(work, range(len(blocks))))


def _spelled_out(formula: str, columns: Sequence[Axis]) -> str:
    """In terms of the columns that were read, which is all that another file will have."""
    inner = {axis.name: f"({axis.formula})" for axis in columns if axis.formula}
    return rewritten(formula, [axis.name for axis in columns], inner.get)[: MOST_CHARACTERS + 1]
