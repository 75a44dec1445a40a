"""How much a notice matters."""

from enum import IntEnum


class Gravity(IntEnum):
    NOTE = 0  # it says what was done
    CAUTION = 1  # the results hold, with a proviso
    GRAVE = 2  # some results can't be trusted
