"""Changes of level or of slope that the user knows of, and the size of each."""

from PySide6.QtCore import Signal

from blr_gui.model.features import Shift, Turn
from blr_gui.ui.controls.buttons import Removables
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Entry, read_value
from blr_gui.ui.controls.layout import row
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.state.edits import place_change
from blr_gui.ui.state.session import Session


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
        self.sizes = Removables("change", self._remove)
        self.form.addRow(self.sizes)

    def refresh(self) -> None:
        project, fit = self.project, self.session.focus
        axis, changes = project.x_axes[project.time], project.settings.changes
        self.place.setPlaceholderText("at this date" if axis.dates else "at this x")
        self.place.setEnabled(not (axis.levels or project.settings.equation))
        texts = [f"{each.title} at {axis.format(each.at or 0)}" for each in changes]
        if changes and fit and fit.project.settings.changes == changes:
            from blr_gui.posterior.words import changes_in_words  # the fit has brought scipy by now

            texts = changes_in_words(fit.posterior, project.display.level, placed=True)
        if len(changes) > self.sizes.count:
            self.header.setChecked(True)
            self.grown.emit()
        self.sizes.show_value(texts)

    def _type(self, text: str) -> None:
        if text:
            place_change(
                self.session, self.kind.value, read_value(text, self.project.x_axes[self.project.time])
            )
            self.place.clear()

    def _remove(self, place: int) -> None:
        changes = self.project.settings.changes
        self.session.edit(self.project.with_changes(changes[:place] + changes[place + 1 :]), "Remove change")
