"""The options of a model, as the command line and the API both give them."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from blr_gui.core.errors import InputError
from blr_gui.core.numerals import read_number
from blr_gui.io.questions.predictors import on_axes
from blr_gui.model.equation import Equation
from blr_gui.model.features import Shift, Turn
from blr_gui.model.spec import parse_spec
from blr_gui.posterior.posterior import Posterior
from blr_gui.project import GivenPrior, NoiseMode, Project, ResponseKind


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """They are as users gave them, and are checked here. What is left out stays as it is in the project."""

    basis: Any = ()
    equation: Any = None
    fixed: Any = None
    bounds: Any = None
    priors: Any = None
    shared: Any = ()
    categories: Any = ()
    logged: Any = ()
    interactions: Any = ()
    step_at: Any = ()
    turn_at: Any = ()
    prior: GivenPrior | Posterior | None = None
    response: ResponseKind | None = None
    alpha: Any = None
    beta: Any = None
    noise: NoiseMode | None = None
    switches: Mapping[str, Any] = field(default_factory=dict)  # the settings that are on or off

    def applied(self, project: Project) -> Project:
        project = _with_roles(project, self.categories, self.logged, self.interactions)
        if specs := _specs(self.basis):
            project = _with_specs(project, specs).with_settings(prior=None)
            if self.equation is not None and any(project.settings.bases):
                raise InputError("Give either a basis or an equation, not both.")
        project = _with_formula(project, self.equation, self.fixed, self.bounds, self.priors, self.shared)
        if isinstance(self.prior, Posterior):
            project = project.with_earlier(self.prior)
        elif self.prior:
            project = project.with_settings(prior=self.prior)
        if self.response is not None:
            project = project.with_response(self.response)
        if specs or (self.beta is not None and project.settings.beta is None):  # they mean the textbook's
            project = replace(project, chosen=None)
        given = {name: _switch(value, name) for name, value in self.switches.items() if value is not None}
        precisions = {"alpha": self.alpha, "beta": self.beta}
        numbers = {name: number(value, name) for name, value in precisions.items() if value is not None}
        project = project.with_settings(**given, **numbers, noise=self.noise or project.settings.noise)
        return _with_changes(project, self.step_at, self.turn_at)


def number(value: Any, name: str) -> float:
    """Given as one, or typed."""
    with suppress(TypeError, ValueError):
        if not isinstance(value, str):
            return float(value)
        if not math.isnan(typed := read_number(value)):
            return typed
    raise InputError(f"{name} must be a number, not {value!r}.")


def _switch(value: Any, name: str) -> bool:
    if value not in (True, False):
        raise InputError(f"{name} must be True, False or None, not {value!r}.")
    return bool(value)


def _specs(basis: Any) -> list[str]:
    specs = list(basis) if isinstance(basis, list | tuple) else [basis]
    if not all(isinstance(spec, str) for spec in specs):
        raise InputError(f"basis must be text such as 'auto' or 'polynomial:2', not {basis!r}.")
    return specs


def _with_specs(project: Project, specs: Sequence[str]) -> Project:
    """The basis as one spec for all the predictors, or one for each, which commas may separate."""
    axes, specs = project.x_axes, [part for spec in specs for part in re.split(r",(?!\d)", spec)]
    if len(specs) not in (1, len(axes)):
        raise InputError(f"Give one basis, or one for each of the {len(axes)} predictors, not {len(specs)}.")
    every = zip(list(specs) * len(axes), axes, strict=False)
    return project.with_settings(bases=tuple(parse_spec(spec, axis.dates) for spec, axis in every))


def _with_formula(
    project: Project, formula: Any, fixed: Any, bounds: Any, priors: Any, shared: Any
) -> Project:
    """With any equation that is given, and more constraints on its parameters, each by name."""
    if not isinstance(formula, str | None):
        raise InputError(f"The equation must be text such as 'dose-response' or 'a * x^b', not {formula!r}.")
    try:
        said: list[tuple[str, dict[str, Any]]] = [
            *(
                (name, {"low": _end(low), "high": _end(high)})
                for name, (low, high) in dict(bounds or {}).items()
            ),
            *((name, {"fixed": number(value, name)}) for name, value in dict(fixed or {}).items()),
            *(
                (name, {"prior": (number(mean, name), number(sd, name))})
                for name, (mean, sd) in dict(priors or {}).items()
            ),
            *((name, {"shared": True}) for name in ([shared] if isinstance(shared, str) else shared)),
        ]
    except (TypeError, ValueError):
        raise InputError(
            "By its name, a parameter is fixed at a number, bounded by a lowest and a highest, "
            "or given a prior's mean and sd."
        ) from None
    if formula is None and not said:
        return project
    if not (equation := project.settings.equation if formula is None else Equation(formula.strip())):
        raise InputError("Only an equation has parameters to fix, bound, share or give a prior.")
    for name, changes in said:
        equation = equation.constraining(str(name), **changes)
    return project.with_equation(equation)


def _end(value: Any) -> float | None:
    return None if value is None or math.isinf(end := number(value, "A bound")) else end


def _with_roles(project: Project, categories: Any, logged: Any, interactions: Any) -> Project:
    """With more predictors that are categories, on a log scale, or in interactions. Each is given by name."""
    variables = project.variables

    def columns(names: Any) -> list[int]:
        found = [project.table.find(str(name)) for name in np.array(names, object, ndmin=1)]
        if others := [column for column in found if column not in variables.x]:
            raise InputError(f"“{project.table.columns[others[0]].name}” is not among the predictors.")
        return found

    if any(len({*pair}) != 2 or len(pair) != 2 for pair in map(columns, interactions)):
        raise InputError("An interaction is a pair of different predictors, as in [('a', 'b')].")
    project = project.with_categories([*variables.categories, *columns(categories)])
    if logs := columns(logged):
        project = project.with_logs(
            tuple(c for c in variables.x if c in logs or variables.logged(c)), variables.log_y
        )
    return project.with_interactions([*project.settings.interactions, *map(columns, interactions)])


def _with_changes(project: Project, steps: Any, turns: Any) -> Project:
    """With more changes of level and of slope. Each is given as one place along the time, or several."""
    axis, changes = project.x_axes[project.time], list(project.settings.changes)
    for kind, places in ((Shift, steps), (Turn, turns)):
        if np.size(places):
            changes += map(kind, on_axes(places, [axis])[:, 0].tolist())
    return project.with_changes(changes)
