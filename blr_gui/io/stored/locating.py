"""Finding a project's data file again after their folder has been moved or copied."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from blr_gui.project import Source

_is_file = os.path.isfile  # Path.is_file raises in a folder that can't be read


def relative_path(source: Source, project: Path) -> str | None:
    """From the names alone: saving never looks at the source."""
    with suppress(ValueError):  # there is none, or it is on another drive
        return Path(os.path.relpath(source.path or "", project.resolve().parent)).as_posix()
    return None


def located(source: Source, relative: str | None, project: Path) -> Source:
    """The file that lies as it did beside the project comes first; the other is still never written over.

    Without a `relative` path, as in version 1, a file whose path ends alike only stands in for a missing one.
    """
    if not source.path:
        return source
    folder, parts = project.resolve().parent, PureWindowsPath(source.path).parts[1:]
    guesses = (
        base.joinpath(*parts[start:]) for base in (folder, folder.parent) for start in range(len(parts))
    )
    near = [str(each.resolve()) for each in ([folder / relative] if relative else guesses) if _is_file(each)]
    moved = near and (relative or not _is_file(source.path))
    path, *others = dict.fromkeys([*near, source.path] if moved else [source.path, *near])
    return replace(source, path=path, former=tuple(others))
