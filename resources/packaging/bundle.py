"""Build dist/blr-explorer/ and an archive of it, in an environment that holds no development tools."""

import platform
import re
import shutil
import sys
from pathlib import Path

import debian
from prepare import HERE, ROOT, check_python, pip_install, python_of, run

NAME = "blr-explorer"
WORK = ROOT / "build" / "app"
DIST = ROOT / "dist"


def main() -> None:
    check_python()
    if sys.platform == "linux" and not debian.install(debian.missing_for_bundle()):
        sys.exit(1)
    print(f"Installing the program and PyInstaller into {WORK}.", flush=True)
    shutil.rmtree(WORK, ignore_errors=True)
    run(sys.executable, "-m", "venv", WORK / "environment")
    python = python_of(WORK / "environment")
    pip_install(python, "--no-compile", ".[app]")
    freeze(python)
    if sys.platform == "linux":
        finish_for_linux(DIST / NAME)
    size = sum(path.lstat().st_size for path in (DIST / NAME).rglob("*") if not path.is_dir())
    print("Packing the archive.", flush=True)
    print(f"Built {DIST / NAME} ({size / 1e6:.0f} MB) and {archive()}")


def freeze(python: Path) -> None:
    """From WORK, so that PyInstaller finds the installed package, resources and all, not the checkout."""
    print("Building the bundle.", flush=True)
    run(python, HERE / "icons.py", ROOT / "resources" / "icons" / f"{NAME}.svg", WORK / NAME)
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK}"]
    run(python, "-m", "PyInstaller", *options, HERE / f"{NAME}.spec", folder=WORK)
    warnings = (WORK / NAME / f"warn-{NAME}.txt").read_text(encoding="utf-8")
    if needed := re.findall(r"^excluded module named (\S+) - .*\bblr_gui\b", warnings, re.MULTILINE):
        sys.exit(f"The program imports {', '.join(needed)}, which trim.py leaves out.")
    shutil.copy(WORK / NAME / "THIRD-PARTY-NOTICES.txt", DIST / NAME)


def finish_for_linux(folder: Path) -> None:
    (folder / "blr").symlink_to(NAME)
    shutil.copy(HERE / "add-to-menu.sh", folder)
    # Only these have much to strip, and strip can damage the libraries that wheels have patched.
    for pattern in ("libpython*", "python3*/lib-dynload/*.so", "chardet/*.so"):
        for library in (folder / "_internal").glob(pattern):
            run("strip", "--strip-unneeded", library)


def archive() -> str:
    import tomllib  # after the check that Python is new enough to have it

    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    stem = DIST / f"{NAME}-{version}-{system}-{platform.machine().lower()}"
    content = "BLR Explorer.app" if system == "macos" else NAME
    return shutil.make_archive(str(stem), "zip" if system == "windows" else "gztar", DIST, content)


if __name__ == "__main__":
    main()
