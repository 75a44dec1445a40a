"""Pairs of predictors that interact: those that were found, and those that the user adds."""

from blr_gui.core.wording import listed
from blr_gui.ui.controls.buttons import Removables, icon_button
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import row
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.state.session import Session


class InteractionGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Interactions")
        self.sides = [
            Choice(f"{which} predictor", "One of two predictors that interact.", lambda _: self._enable())
            for which in ("First", "Second")
        ]
        self.join = icon_button(
            "add", "Add this interaction", "Let each one's effect depend on the other.", self._add
        )
        self.asked, self.found = Removables("interaction", self._remove), Label(muted=True, wrap=True)
        for part in (self.found, row(self.sides[0], "×", self.sides[1], self.join), self.asked):
            self.form.addRow(part)

    def refresh(self) -> None:
        project, fit = self.project, self.session.focus
        x, columns = project.variables.x, project.table.columns
        self.setVisible(len(x) > 1)
        pair = [side.value for side in self.sides]
        for side, chosen in zip(self.sides, pair if {*pair} <= {*x} else x, strict=False):
            side.offer((columns[column].name, column) for column in x)
            side.show_value(chosen)
        asked = [sorted(pair, key=x.index) for pair in project.settings.interactions]
        names = [" × ".join(columns[column].name for column in pair) for pair in asked]
        self.asked.show_value(names)
        every = map(fit.posterior.pair_name, fit.model.design.pairs) if fit else ()
        self.found.setText(f"Found: {listed([name for name in every if name not in names]) or 'none'}")
        self._enable()

    def _enable(self) -> None:
        self.join.setEnabled(self.sides[0].value != self.sides[1].value and not self.project.settings.prior)

    def _add(self) -> None:
        pairs = *self.project.settings.interactions, [side.value for side in self.sides]
        self.session.edit(self.project.with_interactions(pairs), "Add interaction")

    def _remove(self, place: int) -> None:
        pairs = self.project.settings.interactions
        self.session.edit(
            self.project.with_interactions(pairs[:place] + pairs[place + 1 :]), "Remove interaction"
        )
