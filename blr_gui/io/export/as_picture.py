"""The plot as a picture. Qt is imported only when one is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

from blr_gui.core.errors import InputError
from blr_gui.io.answers.pins import standing_pins
from blr_gui.io.export.subject import Subject
from blr_gui.project import Picture

if TYPE_CHECKING:
    from blr_gui.figure.sketches import Sketch


@contextmanager
def needing_qt() -> Iterator[None]:
    try:
        from blr_gui.figure.application import application

        application()  # before any other Qt object, whose thread Qt would take for the main one
        yield
    except ImportError as error:
        raise InputError(f"Pictures need Qt, which could not be loaded: {error}.") from error


def sketch_of(subject: Subject, picture: Picture) -> "Sketch":
    """With the user's own answers marked."""
    from blr_gui.figure.portrait import of_fit, of_posterior

    if not (fit := subject.fit):
        return of_posterior(subject.posterior, picture)
    return of_fit(fit, subject.view, [*subject.pins, *standing_pins(fit)], picture)


def _write(suffix: str, subject: Subject, file: BinaryIO) -> None:
    with needing_qt():
        from blr_gui.figure.picture import render

        file.write(render(suffix, sketch_of(subject, subject.picture), subject.picture))


def write_png(subject: Subject, file: BinaryIO) -> None:
    _write(".png", subject, file)


def write_svg(subject: Subject, file: BinaryIO) -> None:
    _write(".svg", subject, file)


def write_pdf(subject: Subject, file: BinaryIO) -> None:
    _write(".pdf", subject, file)
