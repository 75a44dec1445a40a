"""A file, a sheet, a file within an archive or a paste, opened as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from blr_gui.core.errors import InputError
from blr_gui.core.wording import listed
from blr_gui.io.tables import limits
from blr_gui.io.tables.findings import ImportLog, quoted
from blr_gui.io.tables.options import Pasted, ReadOptions
from blr_gui.io.tables.text import Text, detect_encoding
from blr_gui.io.tables.unpacking import unpacked
from blr_gui.io.tables.workbook import is_workbook, read_sheet


@dataclass(frozen=True)
class Opened:
    name: str
    text: Text
    options: ReadOptions  # with what the source has settled
    sheets: tuple[str, ...] = ()
    hidden: Sequence[int] = ()  # the lines of a sheet's hidden rows
    members: tuple[str, ...] = ()


@contextmanager
def opened(
    source: Path | Pasted, options: ReadOptions, preview: bool, findings: ImportLog
) -> Iterator[Opened]:
    if isinstance(source, Pasted):
        text = Text(source.text.encode(errors="replace"))
        yield Opened("The pasted text", text, replace(options, encoding=None, sheet=None, member=None))
        return
    check_file(source)
    with unpacked(source, options.member) as (path, member, members):
        if member:
            findings.notes.append(f"File in the archive: {member}.")
        if members[1:] and not options.member:
            others = listed([quoted(each) for each in members if each != member])
            findings.doubts.append(
                f"{quoted(member or '')} was read, as the largest; the archive also holds {others}."
            )
        options = replace(options, member=member)
        found = (
            _sheet(path, options, preview, findings) if is_workbook(path) else _text(path, options, findings)
        )
        yield replace(found, members=members)


def check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_file():
        raise InputError(f"{path} is {'a folder, not a' if path.is_dir() else 'not an ordinary'} file.")
    limits.check_size(path.stat().st_size, limits.MAX_BYTES, path.name)


def _text(path: Path, options: ReadOptions, findings: ImportLog) -> Opened:
    if options.sheet is not None:
        raise InputError(f"{path.name} is not a workbook, so it has no sheet {quoted(options.sheet)}.")
    encoding = options.encoding or detect_encoding(path)
    findings.notes.append(f"Encoding: {encoding}.")
    return Opened(path.name, Text(path, encoding), replace(options, encoding=encoding))


def _sheet(path: Path, options: ReadOptions, preview: bool, findings: ImportLog) -> Opened:
    sheet = read_sheet(path, options, preview)
    findings.notes.append(f"Sheet: {sheet.name}.")
    if sheet.rival:
        findings.doubts.append(
            f"The sheet {quoted(sheet.name)} was read; {quoted(sheet.rival)} also holds a table."
        )
    settled = replace(options, encoding=None, delimiter="tab", sheet=sheet.name)
    return Opened(path.name, Text(sheet.text), settled, sheet.names, sheet.hidden)
