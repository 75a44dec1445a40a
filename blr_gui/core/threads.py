"""Our factorisations are small, and a second BLAS thread makes them up to three times slower."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from threading import Lock
from typing import ParamSpec, TypeVar

import scipy.linalg  # noqa: F401  (the controller knows only the libraries that are loaded)
from threadpoolctl import ThreadpoolController

from blr_gui.core.progress import tracked

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")

WORKERS = min(os.cpu_count() or 1, 4)

_BLAS = ThreadpoolController().select(user_api="blas")
_LIMITING = Lock()


def one_blas_thread(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def limited(*args: P.args, **kwargs: P.kwargs) -> T:
        # The limit is the whole process's: a second caller would take the first's for the one to restore.
        if not _LIMITING.acquire(blocking=False):
            return function(*args, **kwargs)
        try:
            with _BLAS.limit(limits=1):
                return function(*args, **kwargs)
        finally:
            _LIMITING.release()

    return limited


def in_parallel(function: Callable[[Item], T], items: Sequence[Item]) -> Iterator[T]:
    """The results in order, for work that numpy does outside the interpreter's lock."""
    if len(items) < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(WORKERS) as pool:
        for start in tracked(range(0, len(items), 8 * WORKERS)):
            yield from pool.map(function, items[start : start + 8 * WORKERS])
