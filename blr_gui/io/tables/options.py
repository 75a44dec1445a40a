"""The decisions of the reader that a user can take over. Importing this module is cheap."""

from dataclasses import dataclass

ENCODINGS: tuple[str, ...] = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp932")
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


AUTOMATIC = ReadOptions()
