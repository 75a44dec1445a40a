"""What a file is: a compressed one is unpacked, and a format that isn't read is refused by its name."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from blr_gui.core.errors import InputError
from blr_gui.core.progress import report
from blr_gui.core.wording import listed
from blr_gui.io.tables import limits
from blr_gui.io.tables.findings import quoted

OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError)
FORMATS = {  # by how they begin
    "a Parquet file": rb"PAR1[\x00-\x1f]",
    "an Arrow or Feather file": rb"ARROW1\0|FEA1\0",
    "an HDF5 or NetCDF file": rb"\x89HDF|CDF[\x01\x02\x05]",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "a NumPy file": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an R data file": rb"RD[XA]\d\n|X\n\0\0\0",
    "an SPSS file": rb"\$FL[23]@",
    "a Stata file": rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0",
    "a SAS file": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}",
    "an SQLite database": rb"SQLite format 3\0",
    "an Access database": rb"\0\x01\0\0Standard (?:Jet|ACE)",
    "a TDMS file": rb"TDSm[\x00-\xff]\0",
    "a PDF document": rb"%PDF-\d",
    "an RTF document": rb"\{\\rtf",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a tar archive": rb"[\x00-\xff]{257}ustar[\0 ]",
}
MARKUP = {  # by how their text begins and ends
    "an HTML page": r"(?is)\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|meta|table)\b.*>\s*",
    "an XML file": r"(?s)\s*<[?!\w].*</[^<>]+>\s*",
    "a JSON file": r"""(?s)\s*(?:\{\s*"|\[\s*[{\["\d-]).*[}\]]\s*""",
}
DOCUMENTS = {"word/": "a Word document", "ppt/": "a PowerPoint file", "Index/": "a Numbers or Pages file"}
WORKBOOK_PART = re.compile(r"(?:.*/)?workbook\.(?:xml|bin)|content\.xml", re.IGNORECASE)
PIECE = 2**22


class Unpacked(NamedTuple):
    path: Path
    member: str | None = None
    members: tuple[str, ...] = ()


@contextmanager
def unpacked(path: Path, member: str | None) -> Iterator[Unpacked]:
    """The file itself, or a copy of its content that lasts as long as the context."""
    with ExitStack() as stack:
        try:
            found = _unpack(path, member, stack)
        except DAMAGE as error:
            cause = "it is locked with a password" if "encrypted" in str(error) else error
            raise InputError(f"{path.name} is damaged, or can't be unpacked: {cause}.") from error
        if kind := _format_of(_start(found.path)):
            raise not_read(found.path.name, kind)
        yield found


def markup_of(first_lines: list[str], last_lines: list[str]) -> str | None:
    ends = "\n".join(first_lines[:20])[:2000] + "\n".join(last_lines[-20:])[-2000:]
    return next((kind for kind, form in MARKUP.items() if re.fullmatch(form, ends)), None)


def not_read(name: str, kind: str) -> InputError:
    return InputError(f"{name} is {kind}, which is not read. Save or export its table as CSV or .xlsx.")


def _unpack(path: Path, member: str | None, stack: ExitStack) -> Unpacked:
    start, file = _start(path), stack.enter_context(path.open("rb"))
    if opener := next((each for mark, each in OPENERS.items() if re.match(mark, start)), None):
        name = path.stem if path.suffix.lower() in (".gz", ".bz2", ".xz") else path.name
        return Unpacked(_copied(opener(file), name, lambda: file.tell() / path.stat().st_size, stack))
    archive = zipfile.ZipFile(file) if start.startswith(b"PK\x03\x04") else None
    if not archive or any(map(WORKBOOK_PART.fullmatch, archive.namelist())):
        if member is not None:
            raise InputError(f"{path.name} is not a zip archive, so it has no file {quoted(member)}.")
        return Unpacked(path)
    names = archive.namelist()
    for part, kind in DOCUMENTS.items():
        if any(name.startswith(part) for name in names):
            raise not_read(path.name, kind)
    sizes = {each.filename: each.file_size for each in archive.infolist() if _is_users(each)}
    if not sizes or member not in (None, *sizes):
        known = listed([quoted(each) for each in sizes]) or "none"
        raise InputError(f"{path.name} has no file {quoted(member or '')}; it has {known}.")
    member = member or max(sizes, key=lambda each: (_may_be_table(archive, each), sizes[each]))
    limits.check_size(sizes[member], limits.MAX_BYTES, f"Unpacked, {path.name}")
    inner, name = archive.open(member), re.sub(r"[^\w. ()-]", "_", PurePosixPath(member).name)[-100:]
    return Unpacked(
        _copied(inner, name, lambda: inner.tell() / (sizes[member] + 1), stack), member, (*sizes,)
    )


def _copied(packed: Any, name: str, done: Callable[[], float], stack: ExitStack) -> Path:
    copy = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)), name)
    with packed, copy.open("wb") as file:
        while piece := packed.read(PIECE):
            report(done())
            file.write(piece)
            # From how far it has come, so that a file which would swell without end is refused at once.
            likely = file.tell() / max(done(), 1e-9) / 2 if file.tell() > 16 * PIECE else 0
            limits.check_size(max(file.tell(), int(likely)), limits.MAX_BYTES, f"Unpacked, {name}")
    return copy


def _is_users(member: zipfile.ZipInfo) -> bool:
    """Not a folder, or what a system has put beside the files."""
    parts = PurePosixPath(member.filename).parts
    return not (member.is_dir() or parts[-1].startswith(".") or "__MACOSX" in parts)


def _may_be_table(archive: zipfile.ZipFile, member: str) -> bool:
    with archive.open(member) as file:
        start = file.read(300)
    return not (_format_of(start) or start.lstrip()[:1] in b"<{")


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(300)


def _format_of(start: bytes) -> str | None:
    return next((kind for kind, mark in FORMATS.items() if re.match(mark, start)), None)
