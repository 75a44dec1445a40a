"""The system packages that Qt and the build need on Linux, by their names in Debian and Ubuntu."""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

# What Qt's libraries and its offscreen plugin link to, and the package that brings each.
OFFSCREEN = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
# What the xcb plugin adds. A Wayland desktop has the Wayland plugin's libraries already.
X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
PYTHON = f"python3.{sys.version_info.minor}"


def missing(libraries: Mapping[str, str]) -> list[str]:
    """The packages to install for these libraries, a font and virtual environments."""
    packages = [package for library, package in libraries.items() if not _loads(library)]
    if not any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in FONT_FOLDERS):
        packages.append("fonts-dejavu-core")
    if not find_spec("ensurepip"):
        packages.append(f"{PYTHON}-venv")
    return packages


def missing_for_bundle() -> list[str]:
    libraries = OFFSCREEN | X11
    if sys.base_prefix == "/usr":  # Debian's Python comes without the library that PyInstaller embeds
        libraries[f"lib{PYTHON}.so.1.0"] = f"lib{PYTHON}"
    return missing(libraries) + ([] if shutil.which("objdump") else ["binutils"])


def install(packages: list[str]) -> bool:
    """Install them where that needs no password. Otherwise say how, and return False."""
    if not packages:
        return True
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        print(f"Install your system's equivalents of these Debian packages: {names}", file=sys.stderr)
        return False
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if not sudo or (shutil.which("sudo") and _succeeds([*sudo, "true"])):
        print(f"Installing system packages: {names}", flush=True)
        _succeeds([*sudo, *apt, "update"])  # one unreachable source need not stop the install
        if _succeeds([*sudo, *apt, "install", "-y", "--no-install-recommends", *packages]):
            return True
    command = f"sudo apt-get update && sudo apt-get install -y {names}"
    print(f"Some system packages are missing. To install them, run:\n\n    {command}\n", file=sys.stderr)
    return False


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _succeeds(command: Iterable[str]) -> bool:
    return subprocess.run(list(command), stdin=subprocess.DEVNULL).returncode == 0
