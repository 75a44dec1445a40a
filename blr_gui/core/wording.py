"""Phrases that messages share."""

import re
from collections.abc import Sequence

SHOWN = 5
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[object], total: int | None = None, most: int = SHOWN) -> str:
    """The first few of `total` items, which by default are all at hand."""
    shown = items[:most]
    more = (len(items) if total is None else total) - len(shown)
    return ", ".join(map(str, shown)) + (f" and {more:,} more" if more else "")


def joined(items: Sequence[str], most: int = SHOWN) -> str:
    """As `listed`, with “and” before the last."""
    if not 1 < len(items) <= most:
        return listed(items, most=most)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def printable(text: str) -> str:
    """With a space for each character that can't be drawn, or held in XML."""
    return UNPRINTABLE.sub(" ", text)
