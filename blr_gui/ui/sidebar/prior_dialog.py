"""An editor for the prior mean and sd of each coefficient of a polynomial."""

import numpy as np
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from blr_gui.core.errors import InputError
from blr_gui.data.axis import Axis
from blr_gui.model.polynomials import Polynomial
from blr_gui.project import GivenPrior
from blr_gui.ui.controls.dialog import Dialog
from blr_gui.ui.controls.fields import read_value
from blr_gui.ui.controls.labels import Label, explain
from blr_gui.ui.controls.style import ALERT
from blr_gui.ui.state.session import Session


class PriorDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        fit = session.fit
        if not fit or not all(isinstance(term.basis, Polynomial) for term in fit.posterior.design.terms):
            raise InputError(
                "Prior means and sds are for a polynomial's coefficients. Choose Polynomial first."
            )
        super().__init__(parent, "Prior on the coefficients", "Use this prior")
        self.session, self.posterior = session, fit.posterior
        prior, now = fit.project.settings.prior, fit.posterior.coefficients()
        mean, sd = (
            np.zeros(fit.posterior.design.size),
            10 ** np.ceil(np.log10(np.abs(now["estimate"]) + now["sigma"]) + 1),
        )
        if isinstance(prior, GivenPrior):
            mean, sd = prior.mean, np.sqrt(prior.covariance.diagonal())
        grid, self.fields = QGridLayout(), []
        for place, title in enumerate(("Coefficient", "Mean", "Standard deviation")):
            grid.addWidget(Label(title, bold=True), 0, place)
        for line, (name, *values) in enumerate(zip(fit.posterior.labels(), mean, sd, strict=True), 1):
            grid.addWidget(Label(name), line, 0)
            self.fields.append([QLineEdit(f"{value:.15g}") for value in values])
            for place, (field, what) in enumerate(zip(self.fields[-1], ("mean", "sd"), strict=True), 1):
                explain(
                    field,
                    f"Prior {what} of {name}",
                    f"The prior {what} of this coefficient, in your own units.",
                )
                grid.addWidget(field, line, place)
        self.message = Label(
            "What you believed before seeing the data. An sd of 0 fixes a coefficient.", True, True
        )
        self.arrange(grid, self.message)

    def accept(self) -> None:
        try:
            mean, sd = np.array(
                [[read_value(f.text(), Axis("the prior")) for f in pair] for pair in self.fields]
            ).T
            if (sd < 0).any() or sd.max() > 1e100:
                raise InputError("A standard deviation must be from 0 to 1e100.")
        except InputError as error:
            self.message.setForegroundRole(ALERT)
            self.message.setText(str(error))
            return
        terms = self.posterior.design.terms
        columns = range(len(self.posterior.x_axes))
        bases = tuple(tuple(Polynomial(t.basis.size) for t in terms if t.column == c) for c in columns)
        project = self.session.project.with_settings(bases=bases, prior=GivenPrior(mean, np.diag(sd**2)))
        self.session.edit(project, "Edit prior")
        super().accept()
