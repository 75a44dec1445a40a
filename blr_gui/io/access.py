"""Why a file can't be read or written, in words."""

import sys
from contextlib import suppress
from pathlib import Path

SHARING_VIOLATIONS = 32, 33  # Windows's codes for a file, or a part of one, that another program holds
HELD = "it is open in another program, such as Excel. Close it there, and try again"


def cause_of(error: OSError, path: Path) -> str:
    if isinstance(error, PermissionError) and (_is_violation(error) or _is_held(path)):
        return HELD
    if isinstance(error, PermissionError) and error.filename2:  # as when a share's file is held elsewhere
        return f"either you may not replace it, or {HELD}"
    return str(error.strerror or error)


def is_readable(path: Path) -> bool:
    """Whether it is a file with something in it."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(file.read(1))
    return False


def _is_held(path: Path) -> bool:
    """Opening or replacing such a file only says that access is denied. Giving it its own name says why."""
    try:
        if sys.platform == "win32":
            path.rename(path)
    except OSError as error:
        return _is_violation(error)
    return False


def _is_violation(error: OSError) -> bool:
    return getattr(error, "winerror", None) in SHARING_VIOLATIONS
