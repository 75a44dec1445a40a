"""Projects open by a double click, and a file that Excel holds is said to be held."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import blr_gui
from blr_gui.io import desktop

windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux desktop's folders")


@linux
def test_the_desktop_entry_names_the_program_and_the_type_of_a_project(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/my $5 apps/100%/blr-explorer")
    desktop.register()
    entry = (tmp_path / "applications" / "blr-explorer.desktop").read_text(encoding="utf-8")
    assert r'Exec="/my \\$5 apps/100%%/blr-explorer" %f' in entry
    assert "MimeType=application/x-blr-project;" in entry
    if shutil.which("update-mime-database"):
        assert "application/x-blr-project:*.blr" in (tmp_path / "mime" / "globs2").read_text(encoding="utf-8")


@windows
def test_the_association_is_the_users_own(monkeypatch):
    import winreg

    written = {}
    monkeypatch.setattr(winreg, "SetValue", lambda root, key, _, value: written.update({(root, key): value}))
    desktop.register()
    kind = written[winreg.HKEY_CURRENT_USER, r"Software\Classes\.blr"]
    command = written[winreg.HKEY_CURRENT_USER, rf"Software\Classes\{kind}\shell\open\command"]
    assert command.endswith('pythonw.exe" -m blr_gui.ui "%1"')


NAMED_BY_EVENT = """
import os, sys
from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtGui import QFileOpenEvent
from blr_gui.ui import app, launching
QStandardPaths.writableLocation = lambda _: sys.argv[1]
application, timer = launching.Application([]), QTimer(interval=10)
application.postEvent(application, QFileOpenEvent(sys.argv[2]))
def watch():
    window = next(each for each in application.topLevelWidgets() if isinstance(each, launching.Window))
    if window.session.fit and window.session.fit.posterior.count:
        print(window.files.title, window.session.fit.posterior.count, flush=True)
        os._exit(0)
timer.timeout.connect(watch)
timer.start()
app.main([])
"""


def test_a_project_that_the_system_names_in_an_event_is_opened(blr, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.csv").write_text("x,y\n1,1\n2,3\n3,2\n", encoding="utf-8")
    blr("fit d.csv --out three.blr")
    command = [sys.executable, "-c", NAMED_BY_EVENT, tmp_path, tmp_path / "three.blr"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, cwd=Path(__file__).parents[2])
    assert done.stdout.split() == ["three.blr", "3"], done.stderr


@contextmanager
def held(path, sharing):
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, sharing, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@windows
def test_a_file_that_is_held_open_is_said_to_be(tmp_path):
    (path := tmp_path / "held.csv").write_text("x,y\n1,2\n3,4\n", encoding="utf-8")
    with held(path, sharing=1), pytest.raises(blr_gui.InputError, match="csv: it is open in another program"):
        blr_gui.fit([1, 2, 3], [1, 3, 2]).export(path)
    with held(path, sharing=0), pytest.raises(blr_gui.InputError, match="csv: it is open in another program"):
        blr_gui.read_table(path)
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_cannot_be_replaced_may_be_held_open(tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError(13, "Permission denied", str(source), None, str(target))

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(blr_gui.InputError, match="open in another program, such as Excel"):
        blr_gui.fit([1, 2, 3], [1, 3, 2]).export(tmp_path / "held.xlsx")
