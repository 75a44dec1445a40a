"""Work off the main thread."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from blr_gui.core import progress
from blr_gui.core.errors import InputError

T = TypeVar("T")


@dataclass(eq=False)
class Task:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[InputError], object]
    label: str
    cancelled: bool = False
    fraction: float = 0.0
    future: Future[Any] = field(default_factory=Future)

    def run(self) -> Any:
        progress.listener.set(self._listen)
        return self.work()

    def _listen(self, fraction: float) -> None:
        if self.cancelled:
            raise progress.Cancelled
        self.fraction = fraction


class Lane(QObject):
    """One worker, on which the newest request wins. Results arrive on the main thread, never out of order."""

    changed = Signal()  # it has become busy or idle
    _finished = Signal()

    def __init__(self, parent: QObject, writing: bool = False) -> None:
        """A `writing` lane drops nothing: its tasks run in turn."""
        super().__init__(parent)
        self.running: Task | None = None
        self.writing = writing
        self._waiting: deque[Task] = deque(maxlen=None if writing else 1)
        self._pool = ThreadPoolExecutor(1)
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or (self.running and not self.running.cancelled))

    def submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object],
        label: str = "",
        patience: float = 0.0,
        interrupt: bool = True,
    ) -> None:
        """A result that comes within `patience` seconds is delivered before this returns.

        Without `interrupt`, a running task finishes first, so a stream of requests still shows results.
        """
        if self._closed:
            return
        if self.running and interrupt and not self.writing:
            self.running.cancelled = True
        self._waiting.append(Task(work, done, failed, label))
        if not self.running:
            task = self._start()
            if patience and wait([task.future], patience).done:
                self._deliver()
                return
        self.changed.emit()

    def cancel(self) -> None:
        self._waiting.clear()
        if self.running:
            self.running.cancelled = True
            self.changed.emit()

    def close(self) -> None:
        """Wait for the running task, and drop its result."""
        self._closed = True
        self._pool.shutdown()
        self.cancel()

    def _start(self) -> Task:
        task = self._waiting.popleft()
        self.running, task.future = task, self._pool.submit(task.run)
        task.future.add_done_callback(lambda _: self._finished.emit())
        return task

    def _deliver(self) -> None:
        if not (task := self.running) or not task.future.done():
            return
        self.running = None
        if self._waiting:
            self._start()
        try:
            error = task.future.exception()
            if task.cancelled:
                return
            if error is None:
                task.done(task.future.result())
            elif isinstance(error, InputError):
                task.failed(error)
            else:  # its owner is told, so that it stops waiting; the exception hook then reports the fault
                task.failed(Unexpected(f"{task.label or 'This'} failed: {error or type(error).__name__}"))
                raise error
        finally:
            self.changed.emit()


class Unexpected(InputError):
    """Stands in for a fault that the exception hook is about to report."""
