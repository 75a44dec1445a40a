"""Set up .venv and the system's libraries: `run` for the window, `dev` for the tests and tools too."""

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path

import debian

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VENV = ROOT / ".venv"
CONSTRAINTS = HERE / "constraints.txt"

NO_DISPLAY = """There is no display to open the window on. To fit without one, run:

    make dev
    .venv/bin/blr fit FILE --x COLUMN --y COLUMN
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("purpose", choices=["run", "dev"])
    purpose = parser.parse_args().purpose
    check_python()
    if sys.platform == "linux":
        if purpose == "run" and not any(
            map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
        ):
            sys.exit(NO_DISPLAY)
        needs_x11 = purpose == "run" and os.environ.get("DISPLAY")
        if not debian.install(debian.missing(debian.OFFSCREEN | (debian.X11 if needs_x11 else {}))):
            sys.exit(1)
    update_environment(purpose)


def check_python() -> None:
    if sys.hexversion < 0x030B0000:
        sys.exit("BLR Explorer needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.11")


def update_environment(purpose: str) -> None:
    """It does nothing until the requirements change or the checkout moves."""
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    digest = hashlib.sha256(inputs).hexdigest()
    python = python_of(VENV)
    if python.exists() and any((VENV / f".{each}-{digest}").exists() for each in (purpose, "dev")):
        return
    print("Installing the Python packages into .venv.", flush=True)
    for stamp in [*VENV.glob(".run-*"), *VENV.glob(".dev-*")]:
        stamp.unlink()
    if not (python.exists() and any(python.parent.glob("pip*"))):
        run(sys.executable, "-m", "venv", VENV)
    pip_install(python, "--editable", ".[dev]" if purpose == "dev" else ".")
    (VENV / f".{purpose}-{digest}").touch()


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def pip_install(python: Path, *arguments: str) -> None:
    options = ["--quiet", "--disable-pip-version-check", "--constraint", str(CONSTRAINTS)]
    run(python, "-m", "pip", "install", *options, *arguments)


def run(*command: str | Path, folder: Path = ROOT) -> None:
    if subprocess.run(command, cwd=folder).returncode:
        sys.exit(f"This failed: {' '.join(map(str, command))}")


if __name__ == "__main__":
    main()
