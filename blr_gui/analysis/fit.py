"""The one pure step from a Project to a Fit."""

from dataclasses import dataclass, replace

import numpy as np

from blr_gui.analysis.choice import choose_model, hold_model
from blr_gui.analysis.conditioning import build_posterior
from blr_gui.analysis.course import Course, blank_rows
from blr_gui.analysis.equation_groups import build_equation_groups, choose_members
from blr_gui.analysis.gathering import Data, gather
from blr_gui.analysis.grouping import build_groups, choose_grouping, hold_grouping, refuse_with_groups
from blr_gui.analysis.notices import Notice, find_notices
from blr_gui.analysis.parting import Grouping
from blr_gui.analysis.responses import admits
from blr_gui.analysis.scoping import FEWEST_TO_LEARN, scope_of
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.threads import one_blas_thread
from blr_gui.model.model import Model
from blr_gui.model.response import Scaled
from blr_gui.posterior.effects import importances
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
    provisional: bool = False  # made during a drag, with the last fit's model
    grouping: Grouping | None = None
    whole: "Fit | None" = None  # if it is one group's, the fit of them all
    code: int = 0  # and its place among them

    @property
    def model(self) -> Model:
        return self.posterior.model

    @cached_property
    def outliers(self) -> Array:
        """The rows that are set aside."""
        return np.unique(self.data.rows(self.model.noise.outliers.places))

    @property
    def keeping(self) -> Project:
        """The project with this fit's choices."""
        return self.project.keeping(self.model, self.grouping.members if self.grouping else None)

    def member(self, code: int) -> "Fit":
        """One group's."""
        assert self.posterior.groups
        project, data = self.data.of_group(self.project, code), self.data.member(code)
        return Fit(
            project, data, self.posterior.groups[code], provisional=self.provisional, whole=self, code=code
        )

    @property
    def parts(self) -> "list[Fit]":
        """Each group's, or else itself."""
        return list(map(self.member, range(len(self.data.labels)))) if self.grouping else [self]

    @property
    def label(self) -> str | None:
        """Of its group, if it is one's."""
        return self.whole.data.labels[self.code] if self.whole else None

    @property
    def names(self) -> list[str]:
        """Of its groups, as they are shown."""
        return self.posterior.groups.names if self.posterior.groups else []

    @property
    def borrowed(self) -> bool:
        """Whether it is one group's, and leans on the others."""
        return bool(self.whole and (groups := self.whole.posterior.groups) and self.code not in groups.apart)

    @cached_property
    def singled(self) -> int | None:
        """The group that the display singles out, if it does."""
        label, labels = self.project.display.group, self.data.labels
        return labels.index(label) if label in labels else None

    @property
    def focus(self) -> "Fit":
        return self if self.singled is None else self.member(self.singled)

    @cached_property
    def suspicious(self) -> bool:
        """Whether outliers may be among the fitted points, since the search was not to look for them."""
        return isinstance(self.model.response, Scaled) and scope_of(self.project, self.data).robust is False

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """The gravest first."""
        found = find_notices(self.project, self.data, self.posterior)
        return tuple(sorted(found, key=lambda notice: -notice.gravity))

    def require_points(self, count: int) -> None:
        if self.posterior.count < count:
            raise InputError(f"This needs at least {count} points.")

    def section(self, posterior: Posterior | None = None) -> Section:
        """This model, or a like one, along the predictor that is shown."""
        display, held = self.project.display, (self.whole or self).posterior.extent.centre.copy()
        for predictor, value in display.held:
            axis = self.posterior.x_axes[predictor]
            [value] = axis.transform(
                axis.recode(np.array([value]), self.project.x_axes[predictor], strict=False)
            )
            held[predictor] = held[predictor] if np.isnan(value) else value
        return Section(posterior or self.posterior, display.predictor, held)

    @property
    def follows_drivers(self) -> bool:
        """Whether the plot is of a series at its drivers' own values, so that its points are the data."""
        posterior, sample = self.posterior, self.data.sample
        driven = posterior.design.level and sample.predictors > 1 and sample.count and sample.small
        return (
            bool(driven)
            and self.project.display.predictor == posterior.time
            and not (self.grouping or self.whole)
        )

    @cached_property
    def drawn(self) -> Section:
        """What the plot shows."""
        section, posterior = self.section(), self.posterior
        if not self.follows_drivers:
            return section
        rows = np.vstack([self.data.sample.whole.x, posterior.transform(blank_rows(self.project, posterior))])
        rows = rows[~np.isnan(rows[:, section.column])]
        return Course(
            posterior, section.column, section.held, known=rows[np.argsort(rows[:, section.column])]
        )

    @property
    def leading(self) -> "Fit":
        """Showing the time of a series, or else the predictor that matters most, unless one was chosen."""
        if not self.project.display.undecided:
            return self
        own = self.parts[0].posterior
        predictor = own.time if own.design.level else int(importances(self.posterior).argmax())
        return replace(self, project=self.project.with_display(predictor=predictor).following(self.project))


@one_blas_thread
def analyse(project: Project, previous: Fit | None = None, hold: bool = False) -> Fit:
    """Stages whose inputs are as in `previous` are reused. With `hold`, so are its automatic choices."""
    data = gather(project, previous.data if previous else None)
    unchanged = previous and data is previous.data and project.settings == previous.project.settings
    if previous and unchanged and (hold or not previous.provisional):
        fit = replace(previous, project=project)
        if project.display.lessons == previous.project.display.lessons:
            return fit
    else:
        last = previous if previous and hold and _alike(project, data, previous) else None
        fit = (_fit_groups if data.groups else _fit)(project, data, last)
    lessons = (project.display.lessons or fit.lessons) and not data.groups
    return replace(fit, lessons=_lessons(fit)) if lessons else fit


def analyse_rows(project: Project) -> Fit:
    """For a program, which might not notice the prior standing in for rows that were all left out."""
    fit = analyse(project)
    if len(project.table) and not fit.posterior.count:
        raise InputError("No row has a finite value in every column that is fitted.")
    return fit


def _fit(project: Project, data: Data, last: Fit | None) -> Fit:
    model = hold_model(project, data, last.project, last.model) if last else choose_model(project, data)
    posterior = build_posterior(project, data, model, project.settings.first_rows, checked=not last)
    return Fit(project, data, posterior, provisional=bool(last))


def _fit_groups(project: Project, data: Data, last: Fit | None) -> Fit:
    if not last:
        refuse_with_groups(project, data)
    if project.settings.equation:
        return _fit_equation_groups(project, data, last)
    if last and last.grouping:
        grouping = hold_grouping(project, data, last.project, last.grouping)
    else:
        grouping = choose_grouping(project, data)
    posterior = build_groups(project, data, grouping, not last)
    return Fit(project, data, posterior, provisional=bool(last), grouping=grouping)


def _fit_equation_groups(project: Project, data: Data, last: Fit | None) -> Fit:
    if last and last.grouping:
        before = last.model, *last.grouping.by_code(data).values()
        typical, *models = (hold_model(project, data, last.project, each) for each in before)
    else:
        typical, models = choose_members(project, data)
    posterior = build_equation_groups(project, data, typical, models, bool(last))
    members = {label: own.model for label, own in zip(data.labels, posterior.groups or (), strict=True)}
    return Fit(project, data, posterior, provisional=bool(last), grouping=Grouping(None, members))


def _alike(project: Project, data: Data, previous: Fit) -> bool:
    """Whether the previous model can stand in for this project's."""
    before, members = previous.project, previous.grouping.by_code(data) if previous.grouping else {}
    return (
        (project.variables, data.x_axes, data.y_axis, data.groups)
        == (before.variables, previous.data.x_axes, previous.data.y_axis, previous.data.groups)
        and (project.settings.intercept, project.settings.earlier)
        == (before.settings.intercept, before.settings.earlier)
        and (project.settings.bases == before.settings.bases or all(project.settings.bases))
        and len({each.equation and each.equation.formula for each in (project.settings, before.settings)})
        == 1
        and admits(data, previous.model.response)
        and all(admits(data.member(code), own.response) for code, own in members.items())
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
