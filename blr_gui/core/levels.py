"""The probabilities that a band can hold, by name."""

import math

LEVELS = {f"{k}σ": math.erf(k / math.sqrt(2)) for k in (1, 2, 3)} | {"90%": 0.9, "95%": 0.95, "99%": 0.99}
TWO_SIGMA = LEVELS["2σ"]


def level_name(level: float) -> str:
    return next((name for name, value in LEVELS.items() if value == level), f"{100 * level:.4g}%")
