"""The posterior file, as an export."""

from typing import BinaryIO

from blr_gui.io.export.subject import Subject
from blr_gui.io.stored.posterior_file import write_posterior


def write(subject: Subject, file: BinaryIO) -> None:
    write_posterior(subject.posterior, subject.all_notices, file)
