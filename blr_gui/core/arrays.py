"""The array type, and what numpy has no quick name for."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

EPSILON = float(np.finfo(float).eps)


def row_norms(matrix: Array) -> Array:
    norms: Array = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return norms


def nearest_places(ascending: Array, values: Array) -> Array:
    return np.asarray(np.searchsorted((ascending[1:] + ascending[:-1]) / 2, values))


def scaled_row_norms(matrix: Array) -> Array:
    """The same, for rows whose squares would overflow or underflow."""
    largest = np.abs(matrix).max(axis=1) + np.finfo(float).tiny
    return np.asarray(largest * row_norms(matrix / largest[:, None]))
