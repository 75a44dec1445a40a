"""The order in which people expect a column's categories."""

import re
from collections.abc import Sequence

MONTHS = "january february march april may june july august september october november december"
SCALES = (
    "monday tuesday wednesday thursday friday saturday sunday",
    MONTHS,
    "spring summer autumn fall winter",
    "none low medium med mid middle moderate high",
    "small medium large",
    "before pre during after post",
    "poor bad fair medium average good excellent",
)


def natural_order(texts: Sequence[str]) -> list[int]:
    """Their places: along a familiar scale, whose words may be cut short; or else “A2” before “a10”."""
    folded = [text.strip().casefold() for text in texts]
    for scale in map(str.split, SCALES):
        # One letter is a word only among several: F and M are not Friday and Monday.
        ranks = [
            next((k for k, word in enumerate(scale) if word.startswith(text)), -1) for text in folded[:13]
        ]
        lettered = min(map(len, folded), default=0) < 2 and sorted(folded) != ["h", "l", "m"]
        if -1 not in ranks and len({*ranks}) == len(texts) and not lettered:
            return sorted(range(len(texts)), key=ranks.__getitem__)
    return sorted(range(len(texts)), key=lambda place: (_parts(folded[place]), texts[place]))


def _parts(text: str) -> list[str | float]:
    """Text and numbers by turns."""
    parts = re.split(r"((?:^-)?\d+(?:\.\d+)?)", text)
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]
