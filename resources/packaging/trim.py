"""What the bundle leaves out."""

import re
import sys
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]  # PyInstaller's: the place in the bundle, the source, and the kind

# Our libraries import these only in functions that we never call. The build fails if we import one.
UNUSED = {
    "": "_curses _hashlib _ssl curses pkg_resources readline setuptools sqlite3 ssl tkinter",
    "PySide6.": "QtDBus QtNetwork QtPrintSupport QtTest QtUiTools",
    "pyqtgraph.": "examples jupyter opengl",
    "scipy.": "cluster integrate interpolate io signal stats",
}
EXCLUDED_MODULES = [package + name for package, names in UNUSED.items() for name in names.split()]

USED_PLUGINS = re.compile(
    r"""iconengines/
    | imageformats/(lib)?q(svg|jpeg)\.
    | platforminputcontexts/lib(compose|ibus)
    | platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.
    | platformthemes/libqxdgdesktopportal
    | wayland-decoration-client/
    | wayland-shell-integration/libxdg-shell""",
    re.VERBOSE,
)
UNUSED_FILES = re.compile(r"PySide6/(Qt/)?translations/|PySide6/opengl32sw|pyqtgraph/examples/")
# Every Linux desktop has these, and its own fit its fonts, its settings and its graphics drivers.
FROM_THE_DESKTOP = re.compile(
    r"lib(X11|fontconfig|freetype|gcc_s|glib-2.0|gthread-2.0|stdc\+\+"
    r"|dbus-1|systemd|gcrypt|gpg-error|cap|lz4)\.so"  # D-Bus, and what only it links to
)


def trim(entries: list[Entry]) -> list[Entry]:
    entries = [entry for entry in entries if _wanted(PurePath(entry[0]).as_posix())]
    if sys.platform != "linux":
        return entries
    # The libraries find each other without PyInstaller's links, which a plain copy would turn into 130 MB.
    return _without_orphans([entry for entry in entries if entry[2] != "SYMLINK"])


def _wanted(place: str) -> bool:
    if plugin := re.match(r"PySide6/(?:Qt/)?plugins/(.*)", place):
        return bool(USED_PLUGINS.match(plugin[1]))
    return not (UNUSED_FILES.match(place) or FROM_THE_DESKTOP.match(place))


def _without_orphans(entries: list[Entry]) -> list[Entry]:
    """Drop the libraries that only dropped files link to, such as GTK and Qt Quick."""
    libraries = {Path(place).name: source for place, source, kind in entries if kind == "BINARY"}
    waiting = [
        source
        for place, source, kind in entries
        if kind == "EXTENSION" or (kind == "BINARY" and re.search(r"/plugins/|^libpython", place))
    ]
    reached = set(waiting)
    while waiting:
        linked = {libraries.get(Path(name).name) for name, _ in get_imports(waiting.pop())}
        new = {source for source in linked if source} - reached
        reached |= new
        waiting += new
    orphans = {name for name, source in libraries.items() if source not in reached}
    return [entry for entry in entries if Path(entry[0]).name not in orphans]
