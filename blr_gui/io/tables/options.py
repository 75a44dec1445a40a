"""The decisions of the reader that a user can take over. Importing this module is cheap."""

from dataclasses import dataclass
from typing import Any

ENCODINGS: dict[str, str] = {  # those that are detected; any other can be given
    "utf-8": "Unicode",
    "utf-8-sig": "Unicode, marked",
    "utf-16": "Unicode",
    "utf-16-le": "Unicode",
    "utf-16-be": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
DELIMITERS: dict[str, str] = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "pipe": "|"}
KINDS: tuple[str, ...] = ("number", "date", "text")


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard."""

    text: str


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. None means "decide from the file". Lines count from 1."""

    encoding: str | None = None
    delimiter: str | None = None  # a name in DELIMITERS
    sheet: str | None = None
    header_line: int | None = None  # 0 for no header
    first_line: int | None = None
    last_line: int | None = None  # inclusive
    decimal: str | None = None  # "." or ","
    day_first: bool | None = None
    keep_codes: bool = False  # keep codes such as −99.99 as numbers
    missing: tuple[str, ...] = ()  # further marks of a missing value
    kinds: tuple[tuple[int, str], ...] = ()  # (column counted from 0, a name in KINDS)
    hidden_rows: bool | None = None  # whether a sheet's hidden and filtered rows are read
    member: str | None = None  # the file within a zip archive
    table: int | None = None  # which of several, from 1
    turn: bool | None = None  # whether x runs along the header, so that lines become columns


AUTOMATIC = ReadOptions()
NO_LINES: dict[str, Any] = dict.fromkeys(("header_line", "first_line", "last_line"))
