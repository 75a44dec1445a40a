"""Results go to standard output, and remarks to standard error."""

import sys
from collections.abc import Iterable
from contextlib import suppress


def show(pieces: Iterable[str]) -> None:
    for piece in pieces:
        print(piece, end="")


def tell(message: str) -> None:
    if sys.stderr:  # where it is closed, print would turn to standard output
        with suppress(OSError):
            print(*message.splitlines(), file=sys.stderr)
