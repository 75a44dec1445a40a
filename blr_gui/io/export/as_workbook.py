"""An Excel workbook whose formulas give the mean and both bands at any x, and x from y."""

import io
from dataclasses import replace
from typing import BinaryIO

from blr_gui.core.errors import InputError
from blr_gui.core.levels import level_name
from blr_gui.core.progress import tracked
from blr_gui.io.answers.findings import Findings
from blr_gui.io.export.facts import model_facts, origin_facts
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.workbook.chart import write_chart
from blr_gui.io.export.workbook.own import OwnSheets
from blr_gui.io.export.workbook.parameters import write_parameters
from blr_gui.io.export.workbook.prediction import HEADER, LEVEL, write_prediction
from blr_gui.io.export.workbook.sheet import Book, Formula, Sheet
from blr_gui.posterior.parameters import estimates
from blr_gui.posterior.posterior import Posterior

MOST_WEIGHTS = 1000  # two matrices of a million cells each
SHEETS = ("Covariance", "About", "Curve", "Working", "Model")
TOP = 3  # the row of a table's header


def write(subject: Subject, file: BinaryIO) -> None:
    posterior = subject.posterior
    if posterior.design.size > MOST_WEIGHTS:
        raise InputError(
            f"A workbook holds at most {MOST_WEIGHTS:,} weights, and this has {posterior.design.size:,}: "
            "export it as .json or .py."
        )
    packed = io.BytesIO()  # XlsxWriter would wrap a full disk in an error of its own
    book = Book(packed, subject.most_rows)
    first = None if posterior.groups else Sheet(book, "Predict")  # the groups' own answers matter more
    own = OwnSheets(book, subject)
    front = first or Sheet(book, "Predict")
    weights = Sheet(book, f"{posterior.noun.capitalize()}s")
    covariance, about, curve, working, numbers = (Sheet(book, name) for name in SHEETS)
    own.finish(front)
    linearised = replace(subject, posterior=posterior.linearised) if posterior.design.equation else subject
    parameters = write_parameters(numbers, posterior, Formula(front.address(*LEVEL), subject.level))
    write_prediction(front, working, linearised, parameters)
    chart = write_chart(curve, linearised, parameters)
    front.cells.insert_chart(HEADER, len(posterior.x_axes) + 7, chart, {"x_offset": 20})
    _write_weights(weights, subject, parameters.multiplier)
    _write_covariance(covariance, posterior)
    _write_about(about, subject, own.refusals)
    for sheet in (front, *own.sheets, weights, about):
        sheet.cells.set_landscape()
        sheet.cells.fit_to_pages(1, 0)
    book.close()
    file.write(packed.getbuffer())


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
    sheet.cells.freeze_panes(TOP + 1, 1)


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
