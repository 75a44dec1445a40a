"""Gather the licences of all that the bundle carries into one text."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions, version
from pathlib import Path

LICENCES = Path(__file__).parent / "licences"
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
# PyInstaller is not among these, since its bootloader is in the executables.
NOT_CARRIED = {"altgraph", "blr-gui", "macholib", "pefile", "pip", "setuptools"}

QT = """This program uses Qt and Qt for Python (PySide6 and Shiboken6), copyright The Qt Company Ltd. and
other contributors, unmodified and under the GNU Lesser General Public License, version 3. That licence
and the GNU General Public License, which it extends, follow. The libraries are separate files in the
bundle's PySide6 and shiboken6 folders, and you may replace them with compatible builds of your own.

Their source: https://download.qt.io/official_releases/"""
CRATES = """These Rust crates are compiled into it. Those that offer the Apache License 2.0 are used under it.
Its text, and the other crates' own, are under “Rust crates”."""


def notices(binaries: Iterable[str]) -> str:
    """`binaries` are the source paths of the bundle's shared libraries."""
    sections = [
        (f"Qt for Python {version('PySide6-Essentials')}", _join([QT, *map(_read, _gnu_licences())])),
        ("Code within Qt, on any of its platforms", _read(LICENCES / "Qt-third-parties.txt")),
        ("ICU, which comes with Qt on Linux", _read(LICENCES / "ICU.txt")),
        ("Rust crates", _join(_read(LICENCES / name) for name in ("Apache-2.0.txt", "crates.txt"))),
        (f"Python {platform.python_version()}", _python_licence()),
        *sorted(_distribution(each) for each in distributions() if each.name.lower() not in NOT_CARRIED),
        *_system_packages(binaries),
    ]
    rule = "=" * 100
    return _join(
        ["BLR Explorer carries the following software, each under its own licence."]
        + [f"{rule}\n{title}\n{rule}\n\n{text}" for title, text in sections]
    )


def _gnu_licences() -> list[Path]:
    return [LICENCES / "LGPL-3.0.txt", LICENCES / "GPL-3.0.txt"]


def _python_licence() -> str:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    return _read(next(path for folder in folders for path in Path(folder).glob("LICENSE*.txt")))


def _distribution(package: Distribution) -> tuple[str, str]:
    paths = [Path(file.locate()) for file in package.files or [] if LICENCE_FILE.search(file.name)]
    declared = package.metadata.get("License-Expression") or package.metadata.get("License")
    texts = dict.fromkeys(_read(path) for path in paths if path.is_file())
    return f"{package.name} {package.version}", _join(
        [*(texts or [f"Licence: {declared}"]), *_crates(package)]
    )


def _crates(package: Distribution) -> Iterator[str]:
    """From the wheel's own bill of materials. The build stops if a crate's text is not at hand."""
    known = ", ".join(re.findall(r"^Crates: (.*)", _read(LICENCES / "crates.txt"), re.MULTILINE)).split(", ")
    for file in (file for file in package.files or [] if file.name.endswith(".cyclonedx.json")):
        lines = []
        for crate in json.loads(file.read_text(encoding="utf-8"))["components"]:
            if crate.get("scope") != "excluded" and crate.get("purl", "").startswith("pkg:cargo"):
                terms = " AND ".join(each["expression"] for each in crate["licenses"])
                if crate["name"] not in known and ("Apache-2.0" not in terms or "AND" in terms):
                    sys.exit(f"Add the licence of {crate['name']}, from {package.name}, to crates.txt.")
                lines.append(
                    f"{crate['name']} {crate['version']} ({terms}) {crate.get('author', '')}".strip()
                )
        yield from [CRATES, "\n".join(lines)] if lines else ()


def _system_packages(binaries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The libraries that came from the system. Only Debian and its kin say under what terms."""
    ours = (Path(sys.prefix).resolve(), Path(sysconfig.get_path("stdlib")).resolve())
    paths = {Path(binary).resolve() for binary in binaries}
    owned: dict[str, list[str]] = {}
    for path in sorted(paths):
        if not any(map(path.is_relative_to, ours)) and "python" not in path.name.lower():
            owned.setdefault(_owner(path), []).append(path.name)
    if unknown := owned.pop("", None):
        yield "Other libraries from the system that built this", "\n".join(unknown)
    cited: set[str] = set()
    for package, names in sorted(owned.items()):
        file = Path("/usr/share/doc", package, "copyright")
        text = _read(file) if file.is_file() else f"See the copyright file of the package {package}."
        cited.update(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text))
        yield f"{package} ({', '.join(names)})", text
    yield from ((name, _read(Path(name))) for name in sorted(cited) if Path(name).is_file())


def _owner(library: Path) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    pattern = f"*/{library.parent.name}/{library.name}"  # dpkg may know /usr/lib as /lib
    found = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True)
    return found.stdout.partition(":")[0]


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _join(texts: Iterable[str]) -> str:
    return "\n\n".join(texts)
