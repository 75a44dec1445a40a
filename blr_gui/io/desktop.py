"""Telling the desktop that this program opens projects, for this user alone. macOS learns it from the app."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from blr_gui import NAME
from blr_gui.core.errors import InputError
from blr_gui.io.resources import RESOURCES
from blr_gui.project import PROJECT_SUFFIX

CAN_REGISTER = sys.platform in ("linux", "win32")
PROJECT_TYPE = "BLRExplorer.Project"
ASSOCIATIONS_CHANGED = 0x08000000  # SHCNE_ASSOCCHANGED


def register() -> str:
    """What it has done, in words. It names this copy of the program, so a move calls for it again."""
    if not CAN_REGISTER:
        raise InputError(
            "There is nothing to register here: projects open with the app once it has been run."
        )
    try:
        if sys.platform == "win32":
            _register_with_windows()
        else:
            _register_with_freedesktop()
    except OSError as error:
        raise InputError(f"Can't register {NAME}: {error.strerror or error}.") from error
    menu = f", and {NAME} is in the application menu" * (sys.platform == "linux")
    return f"A double click now opens {PROJECT_SUFFIX} files with this program{menu}."


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable]
    python = Path(sys.executable)
    return [str(python.with_name("pythonw.exe") if sys.platform == "win32" else python), "-m", "blr_gui.ui"]


def _register_with_windows() -> None:
    program, *options = _command()
    values = {
        PROJECT_SUFFIX: PROJECT_TYPE,
        PROJECT_TYPE: f"{NAME} project",
        rf"{PROJECT_TYPE}\DefaultIcon": f'"{program}",0',
        rf"{PROJECT_TYPE}\shell\open\command": " ".join([f'"{program}"', *options, '"%1"']),
    }
    if sys.platform == "win32":  # which tells the type checker that these modules exist
        import ctypes
        import winreg

        for key, value in values.items():
            winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{key}", winreg.REG_SZ, value)
        ctypes.windll.shell32.SHChangeNotify(ASSOCIATIONS_CHANGED, 0, None, None)


def _register_with_freedesktop() -> None:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    menu, types, icons = (
        data / "applications",
        data / "mime" / "packages",
        data / "icons/hicolor/scalable/apps",
    )
    for folder in (menu, types, icons):
        folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(RESOURCES / "desktop" / "blr-explorer.xml", types / "blr-explorer.xml")
    shutil.copyfile(RESOURCES / "icons" / "blr-explorer.svg", icons / "blr-explorer.svg")
    entry = (RESOURCES / "desktop" / "blr-explorer.desktop").read_text(encoding="utf-8")
    entry = entry.replace("Exec=blr-explorer", f"Exec={' '.join(map(_quoted, _command()))}")
    (menu / "blr-explorer.desktop").write_text(entry, encoding="utf-8")
    # The bundle's own libraries must not be lent to the desktop's tools.
    environment = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
    for tool, folder in (("update-mime-database", types.parent), ("update-desktop-database", menu)):
        if shutil.which(tool):
            subprocess.run([tool, folder], env=environment, capture_output=True, check=False)


def _quoted(word: str) -> str:
    """Escaped twice, as an argument and as a string. A % would start a field code."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("\\", "\\\\").replace("%", "%%") + '"'
