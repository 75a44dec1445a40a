"""Writing a file so that it is either wholly the old one or wholly the new."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from blr_gui.core.errors import InputError
from blr_gui.io.access import cause_of


@contextmanager
def replacing(path: Path, *sources: Path | str) -> Iterator[BinaryIO]:
    """A file beside `path`, which takes its place if the block ends well and is removed if not.

    `sources` are the resolved paths of the files that the data came from, which are never replaced.
    """
    try:
        target = Path(os.path.realpath(path))
        _check_target(path, target)
        if any(_is_same(target, Path(each)) for each in sources):
            raise InputError(f"{path} is the file that the data came from: choose another name.")
        temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
        file = temporary.open("xb")
        try:
            with file:
                with suppress(OSError):  # there may be no old file, and some file systems have no permissions
                    shutil.copymode(target, temporary)
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()
    except OSError as error:
        raise InputError(f"Can't write {path}: {cause_of(error, path)}.") from error


def _is_same(target: Path, source: Path) -> bool:
    """Only a namesake is looked at, so a source in a forbidden folder or on a dead share stops no save."""
    with suppress(OSError):
        return source.name.casefold() == target.name.casefold() and target.samefile(source)
    return False


def _check_target(path: Path, target: Path) -> None:
    if not target.parent.is_dir():
        raise InputError(f"Can't write {path}: the folder {target.parent} does not exist.")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"Can't write {path}: it is {'a folder' if target.is_dir() else 'not a file'}.")
    # A rename would succeed in spite of the file's own permissions.
    if not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise InputError(f"Can't write {path}: the file is read-only.")


def stamp(path: Path) -> tuple[int, ...] | None:
    """It differs once the file has been written or replaced. A file that isn't there has none."""
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None
