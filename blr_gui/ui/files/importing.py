"""Reading a table off the main thread, with the import dialog where it is ambiguous or unreadable."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from blr_gui.core.errors import InputError
from blr_gui.io.access import is_readable
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.project import Project
from blr_gui.ui.controls.messages import warn
from blr_gui.ui.state.tasks import Lane

if TYPE_CHECKING:  # the window opens before pandas is imported
    from blr_gui.io.tables.extents import TableBounds

T = TypeVar("T")


@dataclass(frozen=True)
class Import(Generic[T]):
    """`adjust` runs on the worker. `arrive` gets its result, and any doubts that the user has not seen."""

    window: QWidget
    lane: Lane
    source: Path | Pasted
    adjust: Callable[[Project], T]
    arrive: Callable[[T, tuple[str, ...]], None]

    def read(self, options: ReadOptions, ask: bool = False) -> None:
        """With `ask`, an ambiguous table opens the dialog."""

        def work() -> tuple[T, tuple[str, ...], Sequence["TableBounds"]]:
            from blr_gui.io.opening.loading import project_from
            from blr_gui.io.tables.reader import read

            reading = read(self.source, options)
            return self.adjust(project_from(reading, self.source, options)), reading.doubts, reading.tables

        def done(result: tuple[T, tuple[str, ...], Sequence["TableBounds"]]) -> None:
            if ask and result[1]:
                self.ask(options, *result)
            else:
                self.arrive(*result[:2])

        self.lane.submit(work, done, lambda error: self._refuse(error, options), "Reading")

    def ask(
        self,
        options: ReadOptions,
        read: T | None = None,
        doubts: tuple[str, ...] = (),
        tables: Sequence["TableBounds"] = (),
    ) -> None:
        """`read` is the table under these options, if it has been read already."""
        from blr_gui.ui.files.import_dialog import ImportDialog

        def accepted() -> None:
            if read and dialog.options == options:
                self.arrive(read, ())
            else:
                self.read(dialog.options)

        dialog = ImportDialog(self.source, options, doubts, tables, self.window)
        dialog.accepted.connect(accepted)
        dialog.open()

    def _refuse(self, error: InputError, options: ReadOptions) -> None:
        mendable = isinstance(self.source, Pasted) or is_readable(self.source)
        warn(self.window, error, ("Import settings…", lambda: self.ask(options)) if mendable else None)
