"""How well a model predicts rows that it has not seen."""

from collections.abc import Callable, Hashable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from blr_gui.analysis.backtest import repetitions, up_to
from blr_gui.analysis.fit import Fit, analyse
from blr_gui.analysis.forecast import cadence_of, season_steps
from blr_gui.analysis.residuals import find_residuals
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.progress import tracked
from blr_gui.inference.rows import Points
from blr_gui.posterior.parameters import unpinned_by_group
from blr_gui.project import Project

FEWEST_POINTS = 5
FOLDS, RUNS = 5, 20  # where neighbouring errors are alike, each fold hides every fifth run of the points
ENOUGH = 5000  # predicted rows, after which no more folds are fitted

Manner = Literal["each", "folds", "runs", "end"]
Hidden = Callable[[Array, Array], Array]  # which points, from their rows and their x


class Predicted(NamedTuple):
    """In the plot's units, and without the outliers that the fit sets aside."""

    x: Array  # (n, predictors)
    y: Array
    mean: Array
    covered: Array  # whether the band held each
    group: Array


class Accuracy(NamedTuple):
    manner: Manner  # what was hidden: each row in turn, a fifth of them, runs of them, or the end of a series
    rows: Predicted  # of a large table, an even selection
    naive: tuple[str, float] | None = None  # the best thing to repeat in place of a forecast, and its error

    @property
    def errors(self) -> Array:
        return np.asarray(self.rows.y - self.rows.mean)

    @property
    def error(self) -> float:
        """The root mean square."""
        return float(np.sqrt(np.mean(self.errors**2)))

    @property
    def r2(self) -> float:
        """Within the groups, whose mere levels are no feat to predict."""
        y, group = self.rows.y - self.rows.y[0], np.unique(self.rows.group, return_inverse=True)[1]
        variance = np.mean((y - (np.bincount(group, y) / np.bincount(group))[group]) ** 2)
        return 1 - self.error**2 / float(variance) if variance else np.nan

    @property
    def coverage(self) -> float:
        return float(self.rows.covered.mean())


def accuracy_of(fit: Fit) -> Accuracy:
    """Leaving out one point at a time is quick, and serves unless it would flatter the model.

    It does where neighbours give a point away, and where the search has shaped many terms to few rows.
    """
    if fit.posterior.count < FEWEST_POINTS:
        raise InputError(f"It takes at least {FEWEST_POINTS} points to say.")
    models, sample = [each.model for each in fit.parts], fit.data.sample
    if fit.project.settings.first_rows is None:
        if fit.posterior.is_series:
            return _of_the_end(fit)
        if any(model.noise.correlation for model in models):
            edges = np.quantile(sample.pilot.whole.x[:, 0], np.arange(1, RUNS) / RUNS)
            return _of_folds(fit, "runs", lambda _, x: np.searchsorted(edges, x[:, 0]) + 2)
        if needs_folds(fit):
            shuffled = np.random.default_rng(0).permutation(len(fit.project.table))
            return _of_folds(fit, "folds", lambda rows, _: shuffled[rows])
    rows = find_residuals(fit, thinned=True).kept
    rows = rows.only(~rows.aside)
    if (
        fit.grouping
        and fit.model.design.equation
        and len(loose := unpinned_by_group(fit.posterior)) < len(models)
    ):
        rows = rows.only(~np.isin(rows.group, list(loose)))
    y = rows.fitted + rows.residual
    return Accuracy("each", Predicted(rows.x, y, y - rows.left_out, rows.covered, rows.group))


def needs_folds(fit: Fit) -> bool:
    """Whether it is a table whose terms were shaped to few rows."""
    return (
        fit.data.sample.predictors > 1 and fit.data.sample.small and fit.project.settings.first_rows is None
    )


def _of_the_end(fit: Fit) -> Accuracy:
    """A season or a dozen steps, and at most a fifth of the time, hidden from the whole search."""
    posterior, time = fit.posterior, fit.posterior.time
    axis, step = posterior.x_axes[time], cadence_of(posterior).step
    first = axis.untransform(posterior.extent.low[time]).item()
    steps = min(season_steps(fit.parts[0].posterior), max(round((posterior.last - first) / step / 5), 1))
    cutoff = posterior.last - (steps - 0.5) * step
    project = up_to(_whole(fit).project, cutoff)
    parts = _predicted(fit, project, lambda _, x: axis.untransform(x[:, time]) > cutoff, "end")
    accuracy = _joined("end", parts)
    return accuracy._replace(naive=_naive(fit, accuracy.rows, cutoff))


def _naive(fit: Fit, hidden: Predicted, cutoff: float) -> tuple[str, float]:
    """Each group repeats its own past."""
    time, errors = fit.posterior.time, list[dict[str, Array]]()
    axis, parts = fit.posterior.x_axes[time], fit.parts
    for part in (part for part in parts if part.code in hidden.group):
        points, own = part.data.sample.whole, hidden.group == part.code
        x, later = axis.untransform(points.x[:, time]), axis.untransform(hidden.x[own, time])
        guesses = repetitions(parts[0].posterior, x[x <= cutoff], points.y[x <= cutoff], later)
        errors.append({name: hidden.y[own] - guess for name, guess in guesses.items()})
    names = (name for name in errors[0] if all(name in each for each in errors))
    sizes = {name: np.sqrt(np.mean(np.concatenate([each[name] for each in errors]) ** 2)) for name in names}
    return (best := min(sizes, key=sizes.__getitem__)), float(sizes[best])


def _of_folds(fit: Fit, manner: Manner, numbers: Hidden) -> Accuracy:
    """The points whose numbers leave the same remainder make a fold."""
    parts: list[Predicted] = []
    for fold in tracked(range(FOLDS)):

        def hidden(rows: Array, x: Array, fold: int = fold) -> Array:
            return np.asarray(numbers(rows, x) % FOLDS == fold)

        if sum(len(part.y) for part in parts) < ENOUGH:
            parts += _predicted(fit, _whole(fit).project, hidden, fold)
    return _joined(manner, parts)


def _whole(fit: Fit) -> Fit:
    return fit.whole if fit.whole and fit.borrowed else fit


def _predicted(fit: Fit, project: Project, hidden: Hidden, name: Hashable) -> list[Predicted]:
    """Each group's hidden points, from a whole search without them. The result is remembered by its name."""
    whole, level = _whole(fit), project.display.level

    def work() -> Iterator[Predicted]:
        rows = np.concatenate([r[hidden(r, p.x)] for part in whole.parts for r, p in part.data.numbered()])
        without = project.with_table(project.table.excluding(np.unique(rows))).with_display(lessons=())
        refitted = {each.label: each.posterior for each in analyse(without, whole).parts}
        for part in fit.parts:
            tame = (p[hidden(r, p.x) & ~np.isin(r, part.outliers)] for r, p in part.data.numbered())
            points, own = Points.joined(list(tame)), refitted.get(part.label if whole.grouping else None)
            if own and len(points := points[:: 1 + len(points) // ENOUGH]):
                axes = zip(part.posterior.x_axes, own.x_axes, points.x.T, strict=True)
                x = np.column_stack(
                    [new.recode(old.untransform(each), old, False) for old, new, each in axes]
                )
                here = own.predictive(own.transform(x), None if points.weight is None else 1 / points.weight)
                (lower, upper), y = here.band(level), points.y
                yield Predicted(
                    points.x, y, here.mean, (lower <= y) & (y <= upper), np.full(len(y), part.code)
                )

    return fit.data.sample.remember(
        "hidden", (name, project.settings, fit.model, level), lambda: [*work()], FOLDS
    )


def _joined(manner: Manner, parts: list[Predicted]) -> Accuracy:
    every = Predicted(*map(np.concatenate, zip(*parts, strict=True))) if parts else None
    if not (every and (known := np.isfinite(every.mean)).any()):
        raise InputError("There are too few points to hide some.")
    return Accuracy(manner, Predicted(*(each[known] for each in every)))
