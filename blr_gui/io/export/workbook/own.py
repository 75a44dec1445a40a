"""Which sheets hold the user's own answers, and which of them the workbook opens on."""

import math

from blr_gui.core.errors import InputError
from blr_gui.io.answers.groups import of_contrasts, of_groups
from blr_gui.io.answers.readings import samples_of
from blr_gui.io.export.subject import Subject
from blr_gui.io.export.workbook.answers import write_answer, write_forecasts
from blr_gui.io.export.workbook.prediction import typed_rows
from blr_gui.io.export.workbook.reading import Calibration
from blr_gui.io.export.workbook.sheet import Book, Sheet


class OwnSheets:
    """It opens on the first there is of: typed readings, typed predictions, a forecast, the groups."""

    def __init__(self, book: Book, subject: Subject) -> None:
        self.book, self.subject = book, subject
        self.opening: Sheet | None = None  # or else the one that predicts
        self.sheets: list[Sheet] = []
        self.refusals: list[str] = []
        self._calibration: tuple[Calibration, Sheet] | None = None
        for write in (self._forecast, self._groups, self._predictions, self._readings):
            try:
                write()
            except InputError as error:
                self.refusals.append(str(error))

    def finish(self, front: Sheet) -> None:
        """Its tables go behind the other sheets."""
        if self._calibration:
            self._calibration[0].write(self._calibration[1], Sheet(self.book, "Lookup"))
        (self.opening or front).cells.activate()

    def _sheet(self, name: str, opening: bool = True) -> Sheet:
        self.sheets.append(sheet := Sheet(self.book, name))
        self.opening = sheet if opening else self.opening
        return sheet

    def _forecast(self) -> None:
        if forecasts := self.subject.forecasts():
            write_forecasts(self._sheet("Forecast"), forecasts)

    def _groups(self) -> None:
        if self.subject.posterior.groups:
            table = self.subject.group_table
            answer = of_groups(table, list(table.measures()))
            contrast = (
                of_contrasts(table) if table.paired and self.subject.posterior.design.equation else None
            )
            write_answer(self._sheet("Groups", opening=not self.sheets), "Groups", answer, contrast)

    def _predictions(self) -> None:
        """Where the live sheet can't show them all, or the columns that came with them."""
        subject = self.subject
        live = (
            subject.asked
            and len(typed_rows(subject))
            and not (subject.asked.others or subject.questions.threshold)
        )
        if live:
            self.opening = None
        elif answer := subject.predictions():
            write_answer(self._sheet("Predictions"), f"Predicted {subject.posterior.y_axis.name}", answer)

    def _readings(self) -> None:
        """Likewise, where the live sheet would miss a sample or a solution."""
        subject, samples = self.subject, []
        try:
            samples = samples_of(subject.fit) if subject.fit else []
        except InputError as error:
            self.refusals.append(str(error))
        if calibration := Calibration.of(subject, samples):
            self._calibration = calibration, self._sheet("Read x", opening=bool(samples))
        answer = subject.readings() if samples else None
        solved = sum(math.isfinite(pin.x) for pin in answer.pins) if answer else 0
        if answer and not (
            calibration and (len(calibration.samples), calibration.solved) == (len(samples), solved)
        ):
            write_answer(self._sheet("Readings"), f"Readings of {subject.section.axis.name}", answer)
