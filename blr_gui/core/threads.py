"""Our factorisations are small, and a second BLAS thread makes them up to three times slower."""

from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import ParamSpec, TypeVar

import scipy.linalg  # noqa: F401  (the controller knows only the libraries that are loaded)
from threadpoolctl import ThreadpoolController

P = ParamSpec("P")
T = TypeVar("T")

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
