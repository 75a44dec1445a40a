"""A report: one HTML file, which loads nothing from anywhere else, or a PDF."""

from typing import TYPE_CHECKING, BinaryIO

from blr_gui.io.export.as_picture import needing_qt
from blr_gui.io.export.report.markup import Html
from blr_gui.io.export.subject import Subject

if TYPE_CHECKING:
    from blr_gui.figure.pages import Pages


def write_html(subject: Subject, file: BinaryIO) -> None:
    with needing_qt():
        from blr_gui.io.export.report.content import report

        file.write(report(subject, Html(paper=False)).encode(errors="replace"))


def pages_of(subject: Subject) -> "Pages":
    from blr_gui.figure.pages import Pages
    from blr_gui.io.export.report.content import report

    return Pages(report(subject, Html(paper=True)))


def write_pdf(subject: Subject, file: BinaryIO) -> None:
    with needing_qt():
        from blr_gui.io.export.report.content import title_of

        file.write(pages_of(subject).pdf(title_of(subject)))
