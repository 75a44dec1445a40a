"""The export formats. A new one is a module with a writer, and a line below. Importing this is cheap."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO, Literal

from blr_gui.core.errors import InputError
from blr_gui.io.atomic import replacing
from blr_gui.io.export.subject import Subject


@dataclass(frozen=True)
class Format:
    suffix: str
    content: str | None
    writer: str  # module:function in this package; it takes a Subject and a binary file
    title: str
    help: str
    groups: Literal["shown", "all", "needed"] = "shown"  # a group that is singled out stands for the fit

    def write(self, subject: Subject, file: BinaryIO) -> None:
        resolve_name(f"{__package__}.{self.writer}")(
            subject.focus if self.groups == "shown" else subject, file
        )


# fmt: off
HEADINGS: dict[str, tuple[Format, ...]] = {
    "Picture": (
        Format(".png", None, "as_picture:write_png", "Image (PNG)",
               "The plot as a sharp image, for slides and messages."),
        Format(".svg", None, "as_picture:write_svg", "Drawing (SVG)",
               "The plot as a drawing that can be scaled and edited."),
        Format(".pdf", None, "as_picture:write_pdf", "Drawing (PDF)",
               "The plot as a drawing for print."),
    ),
    "Report": (
        Format(".pdf", "report", "as_report:write_pdf", "Pages (PDF)",
               "The answer and the figure, your own questions, the checks, and a paragraph of methods."),
        Format(".html", "report", "as_report:write_html", "Web page (HTML)",
               "As these pages, in one file, with the model's details and any long tables in folds."),
    ),
    "Workbook": (
        Format(".xlsx", None, "as_workbook:write", "Excel workbook",
               "Your own answers, and live formulas that give y from any x that you type, and x from y."),
    ),
    "Posterior and data": (
        Format(".json", None, "as_json:write", "Posterior (JSON)",
               "The whole fit without the data, to predict from later or to use as a prior.", "all"),
        Format(".npz", None, "as_npz:write", "Posterior (NumPy)",
               "The weights, their covariance and the curve, as arrays for numpy.load."),
        Format(".py", None, "as_python:write", "Python module",
               "A short module that needs only numpy, whose predict(x) gives the mean and both bands."),
        Format(".csv", "curve", "as_csv:write_curve", "Curve (CSV)",
               "The mean and both bands at evenly spaced x."),
        Format(".csv", "weights", "as_csv:write_weights", "Weights (CSV)",
               "Each weight with its sigma and its interval."),
        Format(".csv", "draws", "as_csv:write_draws", "Posterior draws (CSV)",
               "A thousand random sets of weights, to carry the uncertainty into a calculation of your own."),
        Format(".csv", "scored", "as_csv:write_scored", "Scored table (CSV)",
               "Your table with all its columns, and the model's prediction for each row."),
        Format(".csv", "groups", "as_csv:write_groups", "Groups (CSV)",
               "A row for each group, with its value, slope, peak and area, and any x from y or forecast.",
               "needed"),
        Format(".csv", "difference", "as_csv:write_difference", "Two groups' difference (CSV)",
               "The difference that Effects shows under Groups, with its band.", "needed"),
    ),
}
# fmt: on
FORMATS = tuple(each for formats in HEADINGS.values() for each in formats)
CONTENTS = tuple(each.content for each in FORMATS if each.content and each.suffix == ".csv")
SUFFIXES = tuple(dict.fromkeys(each.suffix for each in FORMATS))


def find_format(path: Path, content: str | None = None) -> Format:
    candidates = [each for each in FORMATS if each.suffix == path.suffix.lower()]
    if not candidates:
        raise InputError(
            f"Can't tell what to write to {path}: end its name with one of {', '.join(SUFFIXES)}."
        )
    if chosen := next((each for each in candidates if content in (None, each.content)), None):
        return chosen
    choices = ", ".join(each.content for each in candidates if each.content)
    advice = f"choose from {choices}" if choices else "it has no choice of content"
    raise InputError(f"A {path.suffix} file can't hold “{content}”: {advice}.")


def export(subject: Subject, path: Path, content: str | None = None) -> None:
    """Write the format that the extension names. A failure leaves any old file as it was."""
    chosen = find_format(path, content)
    with replacing(path, *subject.files) as file:
        chosen.write(subject, file)
