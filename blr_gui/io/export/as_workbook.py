"""An Excel workbook whose formulas give the mean and both bands at any x, and x from y."""

import io
import re
from dataclasses import replace
from typing import BinaryIO

from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.progress import tracked
from blr_gui.core.wording import printable
from blr_gui.io.answers.findings import Findings
from blr_gui.io.export.facts import model_facts, origin_facts
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.workbook.chart import write_chart
from blr_gui.io.export.workbook.own import OwnSheets
from blr_gui.io.export.workbook.parameters import write_parameters
from blr_gui.io.export.workbook.prediction import HEADER, LEVEL, write_prediction
from blr_gui.io.export.workbook.sheet import Book, Formula, Sheet
from blr_gui.posterior.groups import FEW_GROUPS
from blr_gui.posterior.parameters import estimates
from blr_gui.posterior.posterior import Posterior

MOST_WEIGHTS = 1000  # two matrices of a million cells each
NO_FORMULAS = "For a series' formulas, show its group alone and export that."
FORBIDDEN, LONGEST_NAME = re.compile(r"[][:*?/\\'{}]"), 31  # in a sheet's name
PRINTED = 29, 11  # the last row and column
TOP = 3  # the row of a table's header


def write(subject: Subject, file: BinaryIO) -> None:
    live = _live_subjects(subject)
    if (size := max((each.posterior.design.size for each in live), default=0)) > MOST_WEIGHTS:
        raise InputError(
            f"A workbook holds at most {MOST_WEIGHTS:,} weights, and this has {size:,}: "
            "export it as .json or .py."
        )
    packed = io.BytesIO()  # XlsxWriter would wrap a full disk in an error of its own
    book = Book(packed, subject.most_rows)
    labels = subject.posterior.groups.names if subject.posterior.groups and live[1:] else [""] * len(live)
    first = [] if subject.posterior.groups else [Sheet(book, "Predict")]  # groups' own answers matter more
    own = OwnSheets(book, subject)
    fronts = first or _sheets(book, "Predict", labels)
    weights = _sheets(book, f"{subject.posterior.noun.capitalize()}s", labels)
    covariances, about = _sheets(book, "Covariance", labels), Sheet(book, "About")
    behind = [_sheets(book, name, labels) for name in ("Curve", "Working", "Model")]
    own.finish([*fronts, about][0])
    for each, label, *sheets in tracked(
        list(zip(live, labels, fronts, weights, covariances, *behind, strict=True))
    ):
        _write_model(each, label, *sheets)
    _write_about(about, subject, own.refusals + [NO_FORMULAS] * (not live))
    for_reading = [sheet.cells for sheet in (*fronts, *own.sheets, *weights, about)]
    for cells in book.worksheets():
        cells.set_landscape()
        cells.fit_to_pages(1, 0)
        if cells not in for_reading:  # in full, the matrices would run to thousands of pages
            cells.print_area(0, 0, *PRINTED)
    book.close()
    file.write(packed.getbuffer())


def _live_subjects(subject: Subject) -> list[Subject]:
    """Those that get formulas. A few groups say little of a typical one, and so do any number of series."""
    groups, fit = subject.posterior.groups, subject.fit
    if groups and 1 < len(groups) < FEW_GROUPS:
        return [
            replace(subject, posterior=own, fit=fit and fit.member(code)) for code, own in enumerate(groups)
        ]
    return [] if groups and subject.posterior.is_series else [subject]


def _sheets(book: Book, name: str, labels: list[str]) -> list[Sheet]:
    """One for each group, by its name or, where a sheet's can't tell those apart, by its number."""
    names = [f"{name} {FORBIDDEN.sub(' ', printable(label))}"[:LONGEST_NAME].strip() for label in labels]
    if len({each.lower() for each in names}) < len(names):
        names = [f"{name} {place + 1}" for place in range(len(labels))]
    return [Sheet(book, each) for each in names]


def _write_model(subject: Subject, label: str, *sheets: Sheet) -> None:
    posterior, (front, weights, covariance, curve, working, numbers) = subject.posterior, sheets
    linearised = replace(subject, posterior=posterior.linearised) if posterior.design.equation else subject
    parameters = write_parameters(numbers, posterior, Formula(front.address(*LEVEL), subject.level))
    write_prediction(front, working, linearised, parameters, label)
    chart = write_chart(curve, linearised, parameters)
    front.cells.insert_chart(HEADER, len(posterior.x_axes) + 7, chart, {"x_offset": 20})
    _write_weights(weights, subject, parameters.multiplier)
    _write_covariance(covariance, posterior)


def _write_weights(sheet: Sheet, subject: Subject, multiplier: str) -> None:
    labels, columns = estimates(subject.posterior, subject.level)
    _label_rows(sheet, subject.posterior.noun, labels, list(columns))
    if subject.posterior.design.equation:
        sheet.heading(
            "Parameters", f"These are values at the {level_name(subject.level)} level, not linearised."
        )
        for row, values in enumerate(zip(*columns.values(), strict=True), TOP + 1):
            sheet.put_row(row, 1, values)
        return
    sheet.heading("Weights", "In the units of the data. The bounds follow the level on the Predict sheet.")
    for row, (estimate, sigma, lower, upper) in enumerate(zip(*columns.values(), strict=True), TOP + 1):
        bound = f"=B{row + 1}{{}}{multiplier}*C{row + 1}"
        sheet.put_row(
            row, 1, [estimate, sigma, Formula(bound.format("-"), lower), Formula(bound.format("+"), upper)]
        )


def _write_covariance(sheet: Sheet, posterior: Posterior) -> None:
    sheet.heading(
        "Covariance",
        f"Of the {posterior.noun}s. With finite degrees of freedom, it is a Student-t's scale matrix.",
    )
    _label_rows(sheet, posterior.noun, posterior.labels(), posterior.labels())
    covariance = posterior.covariance()
    for row in tracked(range(len(covariance))):
        sheet.put_row(TOP + 1 + row, 1, covariance[row].tolist())


def _label_rows(sheet: Sheet, noun: str, labels: list[str], header: list[str]) -> None:
    sheet.put(TOP, 0, noun, "header left")
    sheet.put_row(TOP, 1, header, "header")
    for row, label in enumerate(labels, TOP + 1):
        sheet.put(row, 0, label)
    sheet.cells.set_column(0, 0, min(max(14, *map(len, labels)) + 2, 60))
    sheet.cells.set_column(1, len(header), min(max(14, *map(len, header)) + 2, 40))
    sheet.keep_header(TOP, 1)


def _write_about(sheet: Sheet, subject: Subject, refusals: list[str]) -> None:
    sheet.heading("About this fit")
    sheet.cells.hide_gridlines(2)
    sheet.cells.set_column(0, 0, 22)
    sheet.cells.set_column(1, 1, 110)
    notices = [("Notice", text) for text in (*subject.all_notices, *refusals)]
    findings = Findings(subject.section, subject.display, subject.fit)
    lines = [
        ("Found", " ".join([*findings.sentences, findings.key])),
        *model_facts(subject).items(),
        *notices,
        *origin_facts(subject).items(),
    ]
    for row, (label, text) in enumerate(lines, 2):
        sheet.put(row, 0, label, "label top")
        sheet.put(row, 1, text, "wrapped top")
