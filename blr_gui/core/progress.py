"""How long work tells its caller how far it has come, and learns that it is no longer wanted."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """Raised by a listener to stop the work that reports to it."""


listener: ContextVar[Callable[[float], None]] = ContextVar("listener", default=lambda fraction: None)


def report(fraction: float) -> None:
    """Tell this thread's listener that `fraction` of the current step is done. It may raise Cancelled."""
    listener.get()(fraction)


def tracked(items: Sequence[T]) -> Iterator[T]:
    """The items, with a report before each."""
    for done, item in enumerate(items):
        report(done / len(items))
        yield item
