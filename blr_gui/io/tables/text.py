"""A file or a paste as lines of text: samples of its two ends, and the whole of it in chunks."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import chardet

from blr_gui.core.errors import InputError
from blr_gui.io.tables.options import ENCODINGS

CHUNK_BYTES = 2**21
SAMPLE_BYTES = 2**19  # a file up to this size is its own sample
TAIL_BYTES = 2**15
HEAD_LINES = 5000
TAIL_LINES = 300
SKELETON = re.compile(r"[-+.\d ]+")
CELL_LINES = 20  # the most lines that one quoted cell may run over
PADDING = b"\0\x1a"  # what loggers and old systems leave at the end of a file
HEAD_START = 0.01  # of Western European, the commonest: “µm” or “Montréal” alone would pass for Chinese
SHIFTS = b"1,\n+A-~{\x1b$B"  # ASCII, unless the encoding shifts into other scripts with it


@dataclass(frozen=True)
class Excerpt:
    """The first lines and the last. `tail` is empty where `head` is the whole text."""

    head: list[str]
    tail: list[str]
    whole: bool
    estimated_lines: float


@dataclass(frozen=True)
class Text:
    content: Path | bytes
    encoding: str = "utf-8"

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> BinaryIO:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    def sample(self, from_line: int = 1) -> Excerpt:
        """The head reaches well past `from_line`."""
        if self.size <= SAMPLE_BYTES:
            lines = split_lines(b"".join(chunk for chunk, _ in self.chunks()))
            return Excerpt(lines, [], True, len(lines))
        head: list[str] = []
        tail, tail_lines = self._tail()
        skeletons = {SKELETON.sub("", line) for line in tail}
        for chunk, done in self.chunks(size=TAIL_BYTES // 4):
            head += split_lines(chunk)
            count, read = len(head) - from_line, done * self.size
            # Once the lines look like the last ones, the data has been reached.
            is_in_data = count > 200 and all(SKELETON.sub("", line) in skeletons for line in head[-200::50])
            is_enough = is_in_data or count > HEAD_LINES or (count > 100 and read > 2 * SAMPLE_BYTES)
            if is_enough and read < self.size - 2 * TAIL_BYTES:
                return Excerpt(head, tail, False, min(len(head) / done, tail_lines * self.size / TAIL_BYTES))
        return Excerpt(head, [], True, len(head))

    def count_lines(self) -> int:
        return sum(len(chunk.splitlines()) for chunk, _ in self.chunks())

    def _tail(self) -> tuple[list[str], int]:
        """The last lines, and how many fit into the last TAIL_BYTES."""
        with self.open() as file:
            mark = file.read({"utf-16": 2, "utf-32": 4}.get(codecs.lookup(self.encoding).name, 0))
            file.seek((self.size - TAIL_BYTES) // 4 * 4)
            ending = (mark + file.read()).decode(self.encoding, "replace").encode()
        lines = split_lines(ending.rstrip(PADDING))[1:]
        return lines[-TAIL_LINES:], len(lines)

    def chunks(self, skip: int = 0, footer: int = 0, size: int = 0) -> Iterator[tuple[bytes, float]]:
        """Whole lines as UTF-8, without the first `skip` and the last `footer`, and the fraction done."""
        rest = b""
        for block, done in self._blocks(size or CHUNK_BYTES):
            chunk = rest + block
            if done < 1:
                cut = last_row_end(chunk)
                chunk, rest = chunk[:cut], chunk[cut:]
                if len(rest) > 2 * CHUNK_BYTES + SAMPLE_BYTES:
                    raise InputError("The file holds no table: it has a line of several megabytes.")
            else:
                chunk = without_last_lines(chunk.rstrip(PADDING), footer)
            if skip:
                chunk, skip = without_first_lines(chunk, skip)
            if chunk:
                yield chunk, done

    def _blocks(self, size: int) -> Iterator[tuple[bytes, float]]:
        """The last block is never short, so that it holds the whole footer."""
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        extends_ascii = SHIFTS.decode(self.encoding, "replace") == SHIFTS.decode()
        total = left = self.size
        with self.open() as file:
            while left > 0 and (block := file.read(size if left > 2 * size else left)):
                left -= len(block)
                if not (extends_ascii and block.isascii()) or decoder.getstate()[0]:
                    block = decoder.decode(block, left == 0).replace("\ufeff", "").encode()
                yield block, 1 - left / total


def split_lines(chunk: bytes) -> list[str]:
    return [line.decode() for line in chunk.splitlines()]


def last_row_end(chunk: bytes) -> int:
    """Where the last whole line ends, outside quotes if that is near."""
    end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
    cut, quotes = end, chunk.count(b'"', 0, end) if b'"' in chunk else 0
    for _ in range(CELL_LINES):
        if quotes % 2 == 0:
            return cut or end
        earlier = chunk.rfind(b"\n", 0, cut - 1) + 1
        cut, quotes = earlier, quotes - chunk.count(b'"', earlier, cut)
    return end


def without_first_lines(chunk: bytes, count: int) -> tuple[bytes, int]:
    """The rest of the chunk, and how many lines are still to be dropped."""
    lines = chunk[:TAIL_BYTES].splitlines(keepends=True)
    if len(lines) <= count:
        lines = chunk.splitlines(keepends=True)
    return chunk[sum(map(len, lines[:count])) :], max(count - len(lines), 0)


def without_last_lines(chunk: bytes, count: int) -> bytes:
    lines = chunk[-2 * TAIL_BYTES :].splitlines(keepends=True)[-count:] if count else []
    return chunk[: len(chunk) - sum(map(len, lines))]


def detect_encoding(path: Path) -> str:
    """The detector sees only the lines that aren't plain ASCII: thousands of digits would drown them."""
    with path.open("rb") as file:
        head = file.read(SAMPLE_BYTES)
        file.seek(max(file.tell(), path.stat().st_size - SAMPLE_BYTES))
        tail = file.read().partition(b"\n")[2]
    if b"\0" in head.rstrip(PADDING):  # its lines can't be told apart as bytes
        evidence = head
    else:
        ends = (end for end in (head, tail) if not end.isascii())
        evidence = b"\n".join(line for end in ends for line in end.splitlines() if not line.isascii())
    ranked = chardet.detect_all(
        evidence, ignore_threshold=True, max_bytes=TAIL_BYTES, include_encodings=ENCODINGS, compat_names=False
    )
    found = max(ranked, key=lambda each: each["confidence"] + HEAD_START * (each["encoding"] == "cp1252"))
    if found["encoding"] is None:
        raise InputError(f"{path.name} is neither text nor a workbook.")
    return found["encoding"]
