"""The one pure step from a Project to a Fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from blr_gui.analysis.choice import choose_model, hold_model
from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.gathering import Data, gather
from blr_gui.analysis.notices import Notice, find_notices
from blr_gui.analysis.responses import admits
from blr_gui.analysis.scoping import FEWEST_TO_LEARN, scope_of
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.threads import one_blas_thread
from blr_gui.model.model import Model
from blr_gui.model.response import Scaled
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.section import Section
from blr_gui.project import Project


@dataclass(frozen=True, eq=False)
class Fit:
    """It carries its project, so that nothing can mix new settings with an old posterior."""

    project: Project
    data: Data
    posterior: Posterior
    lessons: tuple[Posterior, ...] = ()  # the fits to the first few points
    held: bool = False  # made during a drag, with the earlier fit's model

    @property
    def model(self) -> Model:
        return self.posterior.model

    @cached_property
    def outliers(self) -> Array:
        """The rows that are set aside."""
        return self.data.rows(self.model.noise.outliers.places)

    @cached_property
    def suspicious(self) -> bool:
        """Whether outliers may be among the fitted points, since the search was not to look for them."""
        return isinstance(self.model.response, Scaled) and scope_of(self.project, self.data).robust is False

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(find_notices(self.project, self.data, self.posterior))

    def section(self, posterior: Posterior | None = None) -> Section:
        """This model, or a like one, along the predictor that is shown."""
        display, held = self.project.display, self.posterior.extent.centre.copy()
        for predictor, value in display.held:
            axis = self.posterior.x_axes[predictor]
            [value] = axis.transform(
                axis.recode(np.array([value]), self.project.x_axes[predictor], strict=False)
            )
            held[predictor] = held[predictor] if np.isnan(value) else value
        return Section(posterior or self.posterior, display.predictor, held)


@one_blas_thread
def analyse(project: Project, previous: Fit | None = None, hold: bool = False) -> Fit:
    """Stages whose inputs are as in `previous` are reused. With `hold`, so are its automatic choices."""
    data = gather(project, previous.data if previous else None)
    unchanged = previous and data is previous.data and project.settings == previous.project.settings
    if previous and unchanged and (hold or not previous.held):
        fit = replace(previous, project=project)
        if project.display.lessons == previous.project.display.lessons:
            return fit
    else:
        if previous and (hold := hold and _alike(project, data, previous)):
            model = hold_model(project, data, previous.project, previous.model)
        else:
            model = choose_model(project, data)
        posterior = build_posterior(project, data, model, project.settings.first_rows, checked=not hold)
        fit = Fit(project, data, posterior, held=hold)
    return replace(fit, lessons=_lessons(fit)) if project.display.lessons or fit.lessons else fit


def _alike(project: Project, data: Data, previous: Fit) -> bool:
    """Whether the previous model can stand in for this project's."""
    before = previous.project
    return (
        (project.variables, data.x_axes, data.y_axis)
        == (before.variables, previous.data.x_axes, previous.data.y_axis)
        and (project.settings.intercept, project.settings.earlier)
        == (before.settings.intercept, before.settings.earlier)
        and (project.settings.bases == before.settings.bases or all(project.settings.bases))
        and admits(data, previous.model.response)
        and (data.sample.count >= previous.data.sample.count or not previous.model.noise.outliers)
        and (data.sample.count < FEWEST_TO_LEARN) == (previous.data.sample.count < FEWEST_TO_LEARN)
    )


def _lessons(fit: Fit) -> tuple[Posterior, ...]:
    """Those that can be fitted: the flat prior can't be, to fewer points than weights."""
    lessons = []
    for count in sorted({min(count, fit.data.sample.count) for count in fit.project.display.lessons}):
        try:
            lessons.append(build_posterior(fit.project, fit.data, fit.model, count))
        except InputError:
            continue
    return tuple(lessons)
