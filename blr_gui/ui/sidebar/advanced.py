"""Settings that most fits never need."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog

from blr_gui.core.errors import InputError
from blr_gui.project import GivenPrior, Range
from blr_gui.project.picture import Ends
from blr_gui.ui.controls.buttons import button
from blr_gui.ui.controls.fields import Switch
from blr_gui.ui.controls.labels import Label
from blr_gui.ui.controls.layout import row
from blr_gui.ui.controls.messages import warn
from blr_gui.ui.controls.ranges import RangeEntry
from blr_gui.ui.sidebar.group import Group
from blr_gui.ui.state.preferences import last_folder
from blr_gui.ui.state.session import Session


class AdvancedGroup(Group):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Advanced", folded=True)
        self._alpha: float | None = None  # to go back to from the flat prior
        self.standardize = Switch(
            "Standardize",
            "Let the prior act on scaled x and y, so that units never matter. Off is the textbook model.",
            lambda on: self._set("Standardize", standardize=on),
        )
        self.intercept = Switch(
            "Intercept",
            "Include a constant. Without one, a polynomial passes through the origin.",
            lambda on: self._set("Intercept", intercept=on, prior=None),
        )
        self.flat = Switch(
            "Flat prior (least squares)",
            "No prior at all: the estimates and intervals that a spreadsheet gives.",
            self._flatten,
        )
        self.edit_prior = button(
            "Edit…", "Give each coefficient of a polynomial a prior mean and sd.", self._edit_prior
        )
        self.load_prior = button("From file…", "Use an exported posterior as the prior.", self._load_prior)
        self.prior = Label(muted=True, wrap=True)
        self.reset = button(
            "Reset", "Go back to the standard prior.", lambda: self._set("Reset prior", prior=None)
        )
        self._prior_row = row(self.prior, self.reset, stretches=(1, 0))
        self.form.addRow(row(self.standardize, self.intercept, None))
        self.form.addRow(self.flat)
        self.add("Prior", row(self.edit_prior, self.load_prior))
        self.form.addRow(self._prior_row)
        self.x_range = RangeEntry(
            "Fit x", "Fit only the points whose x is in this range.", self._fit_range, self._range_of_x
        )
        self.domain = RangeEntry(
            "Domain",
            "Where the basis is laid out. By default, over the data.",
            self._lay_out,
            self._range_of_x,
        )
        self.add("Fit x", self.x_range)
        self.add("Domain", self.domain)

    def refresh(self) -> None:
        settings = self.project.settings
        self.standardize.show_value(settings.standardize)
        self.intercept.show_value(settings.intercept)
        self.flat.show_value(settings.flat)
        for control in (self.standardize, self.intercept, self.edit_prior, self.load_prior):
            control.setEnabled(not settings.equation)
        self.prior.setText(
            "Your means and sds" if isinstance(settings.prior, GivenPrior) else "An earlier posterior"
        )
        self.reveal(self._prior_row, settings.prior is not None)
        self.x_range.show_value(self.project.variables.x_range, axis := self.project.x_axes[0])
        self.domain.show_value(settings.domain, axis)

    def _range_of_x(self) -> Range:
        x = self.project.table.column(self.project.variables.x[0])
        return float(np.fmin.reduce(x, initial=np.inf)), float(np.fmax.reduce(x, initial=-np.inf))

    def _fit_range(self, ends: Ends) -> None:
        self.session.edit(self.project.with_variables(x_range=self.x_range.filled(ends)), "Fit a range of x")

    def _lay_out(self, ends: Ends) -> None:
        self._set("Change domain", domain=self.domain.filled(ends))

    def _set(self, text: str, **changes: object) -> None:
        self.session.edit(self.project.with_settings(**changes), text)

    def _flatten(self, flat: bool) -> None:
        self._alpha = self.project.settings.alpha if flat else self._alpha
        self._set("Flat prior", alpha=0.0 if flat else self._alpha or None, prior=None)

    def _edit_prior(self) -> None:
        from blr_gui.ui.sidebar.prior_dialog import PriorDialog

        try:
            PriorDialog(self.session, self).open()
        except InputError as error:
            warn(self, error)

    def _load_prior(self) -> None:
        from blr_gui.io.stored.posterior_file import read_posterior

        name, _ = QFileDialog.getOpenFileName(
            self, "Use a posterior as the prior", last_folder(), "Posterior (*.json)"
        )
        try:
            if name:
                self.session.edit(
                    self.project.with_earlier(read_posterior(Path(name))[0]), "Use posterior as prior"
                )
        except InputError as error:
            warn(self, error)
