"""What the model takes the data to be. Each switch shows what was chosen, and overrules it when clicked."""

from functools import partial

from blr_gui.model.response import RESPONSES, Discrete
from blr_gui.project import ResponseKind
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.choice import Choice
from blr_gui.ui.controls.fields import Switch
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.layout import row
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.state.session import Session

SWITCHES = {
    "warp": (
        "Stretch x where it is bunched",
        "Let the curve bend quickly where x crowds together. The axis stays.",
    ),
    "features": ("Fit steps and narrow peaks", "Give a sudden change or a sharp peak a term of its own."),
    "interact": ("Predictors interact", "Let one predictor's effect depend on another."),
    "robust": (
        "Set outliers aside",
        "Leave wild points out of the fit. They are ringed, and stay in the data.",
    ),
    "varying": ("Noise varies along x", "Let the scatter grow or shrink with any predictor."),
    "correlated": ("Neighbouring errors are alike", "Widen the curve's band for errors that linger along x."),
}


class AssumptionGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Assumptions")
        kinds = [("Automatic", "auto"), *((kind.title, name) for name, kind in RESPONSES.items())]
        self.response = Choice(
            "Kind of y",
            "What y can be. The mean and the bands then stay possible.",
            self._choose_response,
            kinds,
        )
        self.chosen = Label(muted=True, wrap=True)
        self.switches = {
            key: Switch(title, f"{help} The evidence decides, until you click.", partial(self._switch, key))
            for key, (title, help) in SWITCHES.items()
        }
        self.reset = button("Automatic", "Leave all of these to the evidence again.", self._reset)
        self._reset_row = row(Label("Some are set by you", muted=True), self.reset, stretches=(1, 0))
        self.add("y is", self.response)
        for part in (self.chosen, *self.switches.values()):
            self.form.addRow(part)
        self.form.addRow(self._reset_row)

    def refresh(self) -> None:
        project, fit = self.project, self.session.focus
        settings, asked = project.settings, project.settings.assumptions
        found = fit.model.departures if fit else {}
        self.response.show_value(settings.response)
        worded = fit is not None and settings.response == "auto" and fit.model.response.name != "number"
        if fit and worded:
            from blr_gui.posterior.words import response_in_words  # the fit has brought scipy by now

            self.chosen.setText(f"Chosen: {fit.model.response.title.lower()}")
            explain(self.chosen, "Kind of y that was chosen", f"y is {response_in_words(fit.posterior)}.")
        self.reveal(self.chosen, worded)
        curve = len(project.variables.x) == 1 and project.x_axes[0].kind != "text"
        several = len(project.variables.x) > 1
        series = bool(fit and fit.model.design.level)
        noisy = not (fit and isinstance(fit.model.response, Discrete))
        usable = {
            "warp": (curve or (several and not all(settings.bases))) and not settings.earlier,
            "interact": several and not (settings.earlier or settings.flat) and settings.intercept,
            "features": (curve or series) and not settings.bases[project.time] and not settings.earlier,
            "robust": noisy,
            "varying": noisy and not project.known_errors,
            "correlated": noisy and curve and not project.known_errors,
        }
        for key in ("warp", "features"):
            self.reveal(self.switches[key], not settings.equation or bool(asked[key]))
        for key, switch in self.switches.items():
            on = bool(found.get(key)) if asked[key] is None else bool(asked[key])
            counted = on and key in ("robust", "features", "interact") and key in found
            switch.setText(SWITCHES[key][0] + (f" ({found[key]:,})" if counted else ""))
            switch.show_value(on)
            switch.setEnabled(usable[key] or bool(asked[key]))
        self.reveal(self.switches["interact"], several)
        self.reveal(self.switches["correlated"], not several or bool(asked["correlated"]))
        self.reveal(self._reset_row, any(each is not None for each in asked.values()))

    def _choose_response(self, kind: ResponseKind) -> None:
        self.session.edit(self.project.with_response(kind), "Choose kind of y")

    def _switch(self, key: str, on: bool) -> None:
        self.session.edit(self.project.assuming(**{key: on}), SWITCHES[key][0])

    def _reset(self) -> None:
        self.session.edit(self.project.assuming(**dict.fromkeys(SWITCHES)), "Automatic assumptions")
