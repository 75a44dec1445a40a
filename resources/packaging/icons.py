"""Draw an SVG as the icons of Windows and macOS: python icons.py SOURCE.svg FOLDER"""

import struct
import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ICO_SIZES = (16, 24, 32, 48, 64, 128, 256)
ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def png(source: Path, size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(source)).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def ico(source: Path) -> bytes:
    """A directory, in which a size of 0 means 256, and then a PNG for each size."""
    directory, images = struct.pack("<3H", 0, 1, len(ICO_SIZES)), b""
    for size in ICO_SIZES:
        image, offset = png(source, size), 6 + 16 * len(ICO_SIZES) + len(images)
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        images += image
    return directory + images


def icns(source: Path) -> bytes:
    return _chunk(b"icns", b"".join(_chunk(kind, png(source, size)) for kind, size in ICNS_SIZES.items()))


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + struct.pack(">I", 8 + len(content)) + content


def main(source: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, content in {".ico": ico(source), ".icns": icns(source)}.items():
        (folder / source.name).with_suffix(suffix).write_bytes(content)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
