"""Which groups are shown, and whether they borrow strength."""

from blr_gui.project import Layout
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Switch
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import row
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.state.session import Session

LAYOUTS: dict[Layout, str] = {
    "overlaid": "All, overlaid",
    "panels": "All, side by side",
    "typical": "The typical group",
}


class GroupingGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Groups")
        self.shown = Choice(
            "Groups shown", "All the groups, or one alone, which a drawn point then joins.", self._show
        )
        self.apart = Switch(
            "Fit apart",
            "Give each group a model of its own, so that it borrows no strength from the others. "
            "The evidence decides, until you click.",
            self._fit_apart,
        )
        self.reset = button("Automatic", "Leave this to the evidence again.", lambda: self._fit_apart(None))
        self.add("Show", self.shown)
        self._apart_row = row(self.apart, None, self.reset)
        self.add("", self._apart_row)
        self.whose = Label(
            "Show one group to see its model. The settings below apply to every group.", muted=True, wrap=True
        )
        self.form.addRow(self.whose)

    def refresh(self) -> None:
        project, fit = self.project, self.session.fit
        display, asked, labels = project.display, project.settings.apart, fit.data.labels if fit else ()
        self.setVisible(project.variables.grouped)
        layouts = [(title, (layout, None)) for layout, title in LAYOUTS.items()]
        named = zip(fit.names if fit else (), labels, strict=True)
        self.shown.offer([*layouts, *((f"Only {name}", (None, label)) for name, label in named)])
        self.shown.show_value((None, display.group) if display.group in labels else (display.layout, None))
        apart = bool(fit and fit.posterior.groups and fit.posterior.groups.mostly_apart)
        self.apart.show_value(apart if asked is None else asked)
        self.reveal(self.whose, apart and display.group not in labels and not project.settings.equation)
        self.reveal(self._apart_row, not project.settings.equation)
        self.reset.setVisible(asked is not None)

    def _show(self, chosen: tuple[Layout | None, str | None]) -> None:
        project, (layout, label) = self.project, chosen
        self.session.edit(
            project.with_display(layout=layout or project.display.layout, group=label), "Show groups"
        )

    def _fit_apart(self, apart: bool | None) -> None:
        self.session.edit(self.project.with_settings(apart=apart), "Fit apart")
