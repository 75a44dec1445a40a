"""The plot as a picture. Qt is imported only when one is asked for."""

from typing import BinaryIO

from blr_gui.core.errors import InputError
from blr_gui.io.export.subject import Subject


def picture(subject: Subject, suffix: str) -> bytes:
    try:
        from blr_gui.figure.picture import render
    except ImportError as error:
        raise InputError(f"Pictures need Qt, which could not be loaded: {error}.") from error
    return render(suffix, subject.posterior, subject.fit, subject.view)


def write_png(subject: Subject, file: BinaryIO) -> None:
    file.write(picture(subject, ".png"))


def write_svg(subject: Subject, file: BinaryIO) -> None:
    file.write(picture(subject, ".svg"))


def write_pdf(subject: Subject, file: BinaryIO) -> None:
    file.write(picture(subject, ".pdf"))
