"""What the posterior and project files share: a versioned JSON document, and its faults in one line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from blr_gui import __version__
from blr_gui.core.errors import InputError
from blr_gui.io.access import cause_of
from blr_gui.io.tables.limits import check_size

MAX_DOCUMENT_BYTES = 2**29


class Damaged(ValueError):
    """The file is of the right kind, but its contents can't be right."""


def require(condition: Any, fault: str) -> None:
    if not condition:
        raise Damaged(fault)


@dataclass(frozen=True)
class DocumentKind:
    name: str
    version: int
    title: str

    def encode(self, fields: dict[str, Any]) -> bytes:
        header = {"format": self.name, "version": self.version, "program": f"BLR Explorer {__version__}"}
        return (_lay_out(header | fields) + "\n").encode(errors="backslashreplace")

    def decode(self, text: bytes, path: Path) -> dict[str, Any]:
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            require(self.name.encode() not in text[:100], "its JSON is cut short or garbled")
            document = None
        if not isinstance(document, dict) or document.get("format") != self.name:
            raise self.foreign(path)
        version: Any = document.get("version")
        require(type(version) is int and version >= 1, "it has no version")
        if version > self.version:
            raise InputError(
                f"{path.name} is from a newer BLR Explorer: its format is version {version}, "
                f"and this program reads up to version {self.version}."
            )
        return document

    def foreign(self, path: Path) -> InputError:
        return InputError(f"{path.name} is not a {self.title} of BLR Explorer.")


@contextmanager
def reading(path: Path, largest: int) -> Iterator[None]:
    """Whatever goes wrong while the file is read and checked becomes an InputError."""
    try:
        if not path.is_file():
            raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
        check_size(path.stat().st_size, largest, path.name)
        yield
    except OSError as error:
        raise InputError(f"Can't read {path}: {cause_of(error, path)}.") from error
    except MemoryError as error:
        raise InputError(f"There is not enough memory to open {path.name}.") from error
    except (Damaged, ValidationError) as error:
        raise InputError(f"{path.name} is damaged: {_fault(error).rstrip('.')}.") from error


def _fault(error: Damaged | ValidationError) -> str:
    if isinstance(error, Damaged):
        return str(error)
    first = error.errors(include_input=False)[0]
    place, message = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
    return " ".join(f"at {place}, {message[0].lower()}{message[1:]}".split())[:300]


def _lay_out(value: Any, indent: str = "\n") -> str:
    """Strict JSON with a line for each field and for each row of a matrix."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{_lay_out(key)}: {_lay_out(each, inner)}" for key, each in value.items())
        return "{" + ",".join(lines) + indent + "}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict | list | tuple):
        return "[" + ",".join(inner + _lay_out(each, inner) for each in value) + indent + "]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
