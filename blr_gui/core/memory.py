"""The last few results of each kind of slow work."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memory:
    def __init__(self) -> None:
        self._kinds: dict[str, dict[Hashable, Any]] = {}

    def __call__(self, kind: str, key: Hashable, compute: Callable[[], T], most: int = 6) -> T:
        """compute(), or what it gave under this key if that is among the last `most` of its kind."""
        kept = self._kinds.setdefault(kind, {})
        found = kept.pop(key, None)
        value: T = compute() if found is None else found
        kept[key] = value
        for stale in list(kept)[:-most]:
            kept.pop(stale, None)
        return value
