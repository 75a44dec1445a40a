"""What the reader has to say about a file, and the wording that its remarks share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from blr_gui.core.wording import listed


@dataclass
class ImportLog:
    """`notes` become the import report; `doubts` are choices that the file left open."""

    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def copy(self) -> "ImportLog":
        return ImportLog([*self.notes], [*self.doubts])


def on_lines(lines: Sequence[int], total: int | None = None) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed(lines, total)}"


def span(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}–{last}"


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def capped(lines: Sequence[str], limit: int) -> tuple[str, ...]:
    rest = [f"… and {len(lines) - limit:,} more."] if len(lines) > limit else []
    return (*lines[:limit], *rest)
