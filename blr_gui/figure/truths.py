"""The curves that the made-up examples were drawn from, by the name that a project stores."""

from collections.abc import Callable

import numpy as np

from blr_gui.core.arrays import Array

TRUTHS: dict[str, Callable[[Array], Array]] = {
    "quadratic": lambda x: 1 - 0.5 * x + 0.3 * x**2,
    "sine": lambda x: np.sin(2 * np.pi * x),
}
