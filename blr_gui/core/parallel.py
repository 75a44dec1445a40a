"""Work on many blocks, shared among the cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from blr_gui.core.progress import tracked

T = TypeVar("T")
Item = TypeVar("Item")

WORKERS = min(os.cpu_count() or 1, 4)


def in_parallel(function: Callable[[Item], T], items: Sequence[Item]) -> Iterator[T]:
    """The results in order, for work that numpy does outside the interpreter's lock."""
    if len(items) < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        for start in tracked(range(0, len(items), 8 * WORKERS)):
            yield from pool.map(function, items[start : start + 8 * WORKERS])
