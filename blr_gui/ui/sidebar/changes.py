"""Changes of level or of slope that the user knows of, and the size of each."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from blr_gui.model.features import Shift, Turn
from blr_gui.ui.edits import place_change
from blr_gui.ui.session import Session
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.values import read_value
from blr_gui.ui.widgets import Choice, Entry, Label, column, holding, icon_button, row


class ChangeGroup(Group):
    grown = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Known changes", folded=True)
        self.kind = Choice(
            "Kind of change", "What changed.", lambda _: None, [("Level", Shift), ("Slope", Turn)]
        )
        self.place = Entry(
            "Place of a change",
            "Type the first x or date that it affects, and press Enter. Or right-click the plot there.",
            self._type,
        )
        self.add("Add", row(self.kind, self.place, stretches=(2, 3)))
        self.sizes: list[Label] = []
        self._rows: list[QWidget] = []
        self._list = column()
        self.form.addRow(self._list)

    def refresh(self) -> None:
        project, fit = self.project, self.session.fit
        axis, changes = project.x_axes[project.time], project.settings.changes
        self.place.setPlaceholderText("at this date" if axis.dates else "at this x")
        self.place.setEnabled(not axis.levels)
        texts = [f"{each.title} at {axis.format(each.at or 0)}" for each in changes]
        if changes and fit and fit.project.settings.changes == changes:
            from blr_gui.posterior.words import changes_in_words  # the fit has brought scipy by now

            texts = changes_in_words(fit.posterior, project.display.level, placed=True)
        if len(changes) > sum(not each.isHidden() for each in self._rows):
            self.header.setChecked(True)
            self.grown.emit()
        while len(self._rows) < len(changes):
            self._add_row()
        for place, (holder, size) in enumerate(zip(self._rows, self.sizes, strict=True)):
            holder.setHidden(place >= len(changes))
            size.setText(texts[place] if place < len(texts) else "")

    def _add_row(self) -> None:
        remove = icon_button(
            "remove",
            "Remove this change",
            "Take it out of the model.",
            partial(self._remove, len(self._rows)),
        )
        self.sizes.append(Label(wrap=True))
        self._rows.append(holding(row(self.sizes[-1], remove, stretches=(1, 0))))
        self._list.addWidget(self._rows[-1])

    def _type(self, text: str) -> None:
        if text:
            place_change(
                self.session, self.kind.value, read_value(text, self.project.x_axes[self.project.time])
            )
            self.place.clear()

    def _remove(self, place: int) -> None:
        changes = self.project.settings.changes
        self.session.edit(self.project.with_changes(changes[:place] + changes[place + 1 :]), "Remove change")
