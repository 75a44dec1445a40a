"""Autosave, and recovery after a crash. A lock beside each autosave tells whether its window still lives."""

import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from blr_gui.core.errors import InputError
from blr_gui.core.gravity import Gravity
from blr_gui.core.wording import counted
from blr_gui.project import Project, View
from blr_gui.ui.controls.messages import NoticeLine, warn
from blr_gui.ui.files.files import Files
from blr_gui.ui.state.preferences import own_folder
from blr_gui.ui.state.tasks import Lane

DELAY = 1000  # ms after an edit
ROWS_A_MILLISECOND = 500  # a large table waits longer, since each autosave writes it whole


class Recovery(QObject):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.files, self.session = files, files.session
        self.folder = own_folder() / "autosave"
        self.path = self.folder / f"{uuid.uuid4().hex}.blr"
        self.writing = Lane(self)
        self._restored: Path | None = None
        self._locks: dict[Path, QLockFile] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._autosave)
        self.session.edited.connect(self._schedule)
        self.session.stepped.connect(self._schedule)

    def offer(self) -> None:
        """The newest autosave that no living window owns, if there is one."""
        orphans = []
        for path in set(self.folder.glob("*.blr")) - {self.path, self._restored}:
            with suppress(OSError):  # its own window may remove it at any moment
                orphans += [(path.stat().st_mtime, path)] if self._lock(path) else []
        if not orphans:
            self.files.noticed.emit("recovery", None)
            return
        moment, newest = max(orphans)
        text = f"Unsaved work from {datetime.fromtimestamp(moment):%Y-%m-%d %H:%M} was recovered."
        text += f" {counted(len(orphans) - 1, 'older autosave')} will be offered next." * (len(orphans) > 1)
        actions = [("Restore", lambda: self._restore(newest)), ("Discard", lambda: self._discard(newest))]
        self.files.noticed.emit("recovery", NoticeLine(text, actions, Gravity.GRAVE))

    def close(self) -> None:
        """The work has been saved or given up. Autosaves that were offered and ignored stay for next time."""
        self._timer.stop()
        self.writing.close()
        self._remove_own()
        for lock in self._locks.values():
            lock.unlock()

    def _lock(self, path: Path) -> bool:
        if path not in self._locks:
            lock = QLockFile(str(path.with_suffix(".lock")))
            lock.setStaleLockTime(0)  # stale only once its process is gone, never by age
            if not lock.tryLock(0):
                return False
            self._locks[path] = lock
        return True

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(DELAY + len(self.session.project.table) // ROWS_A_MILLISECOND)

    def _autosave(self) -> None:
        if self.writing.running or self.session.gesture:
            self._schedule()
        elif self.session.history.isClean():
            self._remove_own()
        else:
            project, view, restored = self.session.as_shown, self.session.view, self._restored
            with suppress(OSError):  # the write will say why
                self.folder.mkdir(parents=True, exist_ok=True)
            self._lock(self.path)
            self.writing.submit(
                lambda: self._write(project, view), lambda _: self._written(restored), self._failed
            )

    def _write(self, project: Project, view: View | None) -> None:
        from blr_gui.io.stored.project_file import save_project

        save_project(project, view, self.path)

    def _written(self, restored: Path | None) -> None:
        """`restored` is the autosave whose work this one holds; another may have been restored since."""
        self.files.noticed.emit("autosave", None)
        self._remove(restored)

    def _failed(self, error: InputError) -> None:
        self.files.noticed.emit(
            "autosave", NoticeLine(f"Autosave is failing. {error}", gravity=Gravity.GRAVE)
        )

    def _restore(self, path: Path) -> None:
        def load() -> tuple[Project, View | None]:
            from blr_gui.io.stored.project_file import load_project

            return load_project(path)

        def done(both: tuple[Project, View | None]) -> None:
            self.files.begin(*both)
            self.session.history.resetClean()
            self._restored = path  # it stays until this window has an autosave of its own
            self.offer()

        files = self.files
        files.when_safe(
            lambda: files.loading.submit(load, done, lambda error: warn(files.window, error), "Opening")
        )

    def _discard(self, path: Path) -> None:
        self._remove(path)
        self.offer()

    def _remove_own(self) -> None:
        self._remove(self.path)
        self._remove(self._restored)

    def _remove(self, path: Path | None) -> None:
        if path:
            with suppress(OSError):
                path.unlink()
            if lock := self._locks.pop(path, None):
                lock.unlock()
