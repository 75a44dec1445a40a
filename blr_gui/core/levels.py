"""The probabilities that a band can hold, by name."""

import math
from numbers import Real

from blr_gui.core.errors import InputError

LEVELS = {f"{k}σ": math.erf(k / math.sqrt(2)) for k in (1, 2, 3)} | {"90%": 0.9, "95%": 0.95, "99%": 0.99}
TWO_SIGMA = LEVELS["2σ"]


def level_name(level: float) -> str:
    return next((name for name, value in LEVELS.items() if value == level), f"{100 * level:.4g}%")


def tail_of(level: float | None) -> float:
    """The probability on each side of a band; by default, of 2σ."""
    level = TWO_SIGMA if level is None else level
    if not (isinstance(level, Real) and 0 < level < 1):
        raise InputError(f"The level must be a probability between 0 and 1, such as 0.95, not {level!r}.")
    return (1 - level) / 2
