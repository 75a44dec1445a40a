"""The export formats. A new one is a module with a writer, and a line in FORMATS. Importing this is cheap."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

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


# fmt: off
FORMATS: tuple[Format, ...] = (
    Format(".png", None, "as_picture:write_png", "Picture (PNG)",
           "The plot as a sharp image, for slides and messages."),
    Format(".svg", None, "as_picture:write_svg", "Picture (SVG)",
           "The plot as a drawing that can be scaled and edited."),
    Format(".pdf", None, "as_picture:write_pdf", "Picture (PDF)",
           "The plot as a drawing for print."),
    Format(".html", None, "as_report:write", "Report (HTML)",
           "One page with the plot, the model, its weights and diagnostics, and where the data came from."),
    Format(".xlsx", None, "as_workbook:write", "Excel workbook",
           "Live formulas that give the mean and both bands at any x you type, with a chart."),
    Format(".csv", "curve", "as_csv:write_curve", "Curve (CSV)",
           "The mean and both bands at evenly spaced x."),
    Format(".csv", "weights", "as_csv:write_weights", "Weights (CSV)",
           "Each weight with its sigma and its interval."),
    Format(".csv", "draws", "as_csv:write_draws", "Posterior draws (CSV)",
           "A thousand random sets of weights, to carry the uncertainty into a calculation of your own."),
    Format(".py", None, "as_python:write", "Python module",
           "A short module that needs only numpy, whose predict(x) gives the mean and both bands."),
    Format(".json", None, "as_json:write", "Posterior (JSON)",
           "The whole fit without the data, to predict from later or to use as a prior.", "all"),
    Format(".npz", None, "as_npz:write", "Posterior (NumPy)",
           "The weights, their covariance and the curve, as arrays for numpy.load."),
    Format(".csv", "groups", "as_csv:write_groups", "Groups (CSV)",
           "A row for each group, with its value, slope, peak and area, and any x from y or forecast.",
           "needed"),
    Format(".csv", "difference", "as_csv:write_difference", "Difference of two groups (CSV)",
           "The difference that the Groups tab shows, with its band.", "needed"),
)
# fmt: on

CONTENTS: tuple[str, ...] = tuple(each.content for each in FORMATS if each.content)
SUFFIXES: tuple[str, ...] = tuple(dict.fromkeys(each.suffix for each in FORMATS))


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
    write = resolve_name(f"{__package__}.{chosen.writer}")
    with replacing(path, *subject.files) as file:
        write(subject.focus if chosen.groups == "shown" else subject, file)
