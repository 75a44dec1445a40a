"""A fit, as the Python API gives it."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blr_gui.analysis.comparison import suggestions
from blr_gui.analysis.fit import Fit
from blr_gui.api import checks
from blr_gui.api.inputs import Index, errors, for_each, numbers
from blr_gui.api.outputs import as_frame, as_typed, with_index
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.levels import TWO_SIGMA, tail_of
from blr_gui.core.wording import SHOWN, listed
from blr_gui.io.atomic import stamp
from blr_gui.io.frames import aligned, index_of
from blr_gui.io.questions.labels import ByLabel, code_of, codes_in
from blr_gui.io.questions.predictors import as_rows, on_axes, to_predictors
from blr_gui.io.questions.scoring import Asked, score, true_y
from blr_gui.model.features import Turn
from blr_gui.posterior.calibration import NOTES, Unknown, detection_limit, read_unknowns
from blr_gui.posterior.changes import sizes
from blr_gui.posterior.contrasts import contrast
from blr_gui.posterior.effects import effects
from blr_gui.posterior.groups import Groups
from blr_gui.posterior.inversion import invert
from blr_gui.posterior.parameters import parameters, quantity_names
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns
from blr_gui.posterior.section import Section
from blr_gui.posterior.totals import total
from blr_gui.project import Display, Picture, Questions
from blr_gui.project.picture import parse_size

# An array doesn't say which file it is from, so a result replaces none that was read before it was made.
TABLES_READ: set[str] = set()
EXPORTS: set[object] = set()  # by their stamps; reading one back doesn't make it a source


class Result:
    """A posterior, and the questions that it answers. `level` is a probability; by default that of 2σ."""

    def __init__(
        self,
        posterior: Posterior,
        fit: Fit | None = None,
        notices: Sequence[str] = (),
        index: Index = None,
        labels: Any = None,
    ) -> None:
        self.posterior, self._fit, self._notices = posterior, fit, notices
        labels = np.ravel(labels) if np.ndim(labels) > 1 else labels
        self._labels = None if labels is None else pd.Series(labels).drop_duplicates()
        self._index, self._sources = index, tuple(TABLES_READ)

    def __repr__(self) -> str:
        return f"<fit of {self.posterior.y_axis.name} to {self.posterior.count:,} points: {self.basis}>"

    @property
    def basis(self) -> str:
        """The spec of the basis that was used; with several predictors, theirs with commas between."""
        return ", ".join(map(self.posterior.spec, range(len(self.posterior.x_axes))))

    @property
    def alpha(self) -> float:
        return self.posterior.alpha

    @property
    def beta(self) -> float:
        return self.posterior.beta

    @property
    def dof(self) -> float:
        return self.posterior.weights.dof

    @property
    def log_evidence(self) -> float:
        """Of y in its own units. NaN under the flat prior, where it is undefined."""
        return self.posterior.weights.log_evidence

    @property
    def response(self) -> str:
        """The kind of thing that y was taken to be."""
        return self.posterior.model.response.name

    @property
    def interactions(self) -> list[tuple[str, ...]]:
        """The pairs of predictors that interact, whether asked for or found."""
        axes = self.posterior.x_axes
        return [tuple(axes[column].name for column in pair) for pair in self.posterior.design.pairs]

    @property
    def outliers(self) -> "pd.Series[Any]":
        """For each row that was given, whether it was set aside."""
        fit = self._with_rows("Finding outliers")
        aside = np.zeros(len(fit.project.table), bool)
        aside[fit.outliers] = True
        project, every = fit.project, pd.Series(aside, self._index, name="outlier")
        if project.variables.only is None:
            return every
        return every[np.concatenate([project.in_group(block) for block in project.table.blocks])]

    @cached_property
    def groups(self) -> Mapping[Any, "Result"]:
        """From each label to that group's fit. It is empty if there are no groups."""
        return ByLabel(self.posterior.groups, self._labels, self._member) if self.posterior.groups else {}

    def difference(self, a: Any, b: Any, x: Any, level: float | None = None) -> pd.DataFrame:
        """Group a's curve less group b's."""
        groups, (rows, index) = self._groups(), self._rows(x)
        return as_frame(groups.difference(code_of(groups, a), code_of(groups, b), rows, level), index)

    def group_table(
        self, at: Any = None, y: Any = None, area: Any = None, horizon: Any = None, level: float | None = None
    ) -> pd.DataFrame:
        """A row for each group: its value and slope `at` an x, its peak, its area between two x and, if they
        are given, the x of a `y` and the forecast at a `horizon`."""
        from blr_gui.io.answers.group_table import GroupTable

        section = Section(self.posterior)
        at, area, horizon = (
            () if x is None else on_axes(x, [section.axis])[:, 0].tolist() for x in (at, area, horizon)
        )
        y = () if y is None else numbers(y, "y").tolist()
        if max(map(len, (at, y, horizon))) > 1 or len(area) not in (0, 2):
            raise InputError("at, y and horizon are each one value, and area is a pair.")
        shown = Display(
            level=level or TWO_SIGMA, limits=tuple(area) or None, horizon=next(iter(horizon), None)
        )
        asked = Questions(group_at="".join(section.axis.words(np.array(at))), group_y="".join(map(repr, y)))
        _, *columns = GroupTable(section, shown, asked).columns()
        index = pd.Index(list(self.groups), name=self._groups().axis.name)
        return pd.DataFrame({axis.name: as_typed(axis, values) for axis, values in columns}, index)

    def _groups(self) -> Groups:
        if not self.posterior.groups:
            raise InputError("This fit has no groups.")
        return self.posterior.groups

    def _member(self, code: int) -> "Result":
        member = Result(self._groups()[code], self._fit and self._fit.member(code), index=self._index)
        member._sources = self._sources
        return member

    @property
    def notices(self) -> list[str]:
        found = (*self._fit.notices, *suggestions(self._fit)) if self._fit else ()
        return [*self._notices, *(notice.text for notice in found)]

    def predict(self, x: Any, level: float | None = None, y_error: Any = None) -> pd.DataFrame:
        """The mean, with intervals for the curve and for a new point, whose sd is `y_error` if given."""
        rows, index = self._rows(x)
        return as_frame(self.posterior.predict(rows, level, errors(y_error, len(rows), index)), index)

    def forecast(self, steps: int, level: float | None = None, drivers: Any = None) -> pd.DataFrame:
        """As `predict`, at the next x. Any other predictors come from `drivers`, or from rows with no y."""
        from blr_gui.io.questions.forecasting import forecast

        if not isinstance(steps, int | np.integer):
            raise InputError("The steps must be a whole number.")
        found = forecast(self.posterior, self._fit, int(steps), level, drivers)
        return as_frame(found.predicted, pd.Index(as_typed(found.axis, found.x), name=found.axis.name))

    def total(self, x: Any, level: float | None = None) -> pd.DataFrame:
        """The sum of new observations at these x."""
        return as_frame(total(self.posterior, self._rows(x)[0], level))

    def changes(self, level: float | None = None) -> pd.DataFrame:
        """A row for each step or change of slope, placed or found, with its size."""
        section = Section(self.posterior, self.posterior.time)
        found = list(sizes(section, level))
        at, estimate, lower, upper = np.reshape([each[1:] for each in found], (-1, 4)).T
        kinds = ["slope" if isinstance(each.basis, Turn) else "level" for each in found]
        return pd.DataFrame(
            {
                "at": as_typed(section.axis, at),
                "kind": kinds,
                "estimate": estimate,
                "lower": lower,
                "upper": upper,
            }
        )

    def effects(self, level: float | None = None) -> pd.DataFrame:
        """For each predictor, the change in y as it goes from one value to another."""
        axes, rows = self.posterior.x_axes, []
        for axis, each in zip(axes, effects(self.posterior, level), strict=True):
            rows.append([*pd.Series(as_typed(axis, np.array(each.start + each.stop))), *each.change])
        return pd.DataFrame(rows, [axis.name for axis in axes], ["from", "to", "estimate", "lower", "upper"])

    def score(self, x: Any, y: Any, level: float | None = None) -> "pd.Series[Any]":
        """`rmse`, `mae`, `r2` and the band's `coverage`, over the rows that have a y.

        If x has the column of the groups, each row is predicted by its own.
        """
        rows, index = self._rows(x)
        if len(values := true_y(aligned(y, index, "y"), self.posterior)) != len(rows):
            raise InputError(f"x has {len(rows):,} rows, but y has {len(values):,} values.")
        codes = codes_in(x, self.posterior) if isinstance(x, pd.DataFrame) else None
        predicted = Asked.at(rows, self.posterior)._replace(codes=codes).predict(level, None)
        return pd.Series(score(predicted, values)._asdict()).drop("rows")

    def exceedance(self, x: Any, threshold: Any) -> "Array | pd.Series[Any]":
        """The probability that a new observation at each x lies above the threshold, or above its own."""
        rows, index = self._rows(x)
        thresholds = for_each(threshold, len(rows), index, "threshold")
        return with_index(self.posterior.exceedance(rows, thresholds), index)

    def far_from_data(self, x: Any) -> "Array | pd.Series[Any]":
        """Whether each x lies where the data don't."""
        rows, index = self._rows(x)
        return with_index(self.posterior.far_from_data(rows), index)

    def sample(self, x: Any, count: int, seed: int = 0) -> Array:
        """(count, len(x)): posterior sample functions."""
        if not all(isinstance(each, int | np.integer) for each in (count, seed)):
            raise InputError("The count and the seed must be whole numbers.")
        return self.posterior.sample(to_predictors(x, self.posterior), count, seed)

    def coefficients(self, level: float | None = None) -> pd.DataFrame:
        return pd.DataFrame(self.posterior.coefficients(level), index=self.posterior.labels())

    def parameters(self, level: float | None = None) -> pd.DataFrame:
        """An equation's, and then any that are derived from them, such as a half-life."""
        return pd.DataFrame(parameters(self.posterior, level), quantity_names(self.posterior))

    def contrast(self, a: Any, b: Any, level: float | None = None, ratio: bool = False) -> pd.DataFrame:
        """Group a's parameters less group b's or, as a `ratio`, over them."""
        names, groups = quantity_names(self.posterior), self._groups()
        return pd.DataFrame(contrast(groups, code_of(groups, a), code_of(groups, b), ratio, level), names)

    def covariance(self) -> Array:
        """Of the coefficients; the scale matrix where `dof` is finite."""
        return self.posterior.covariance()

    def invert(self, y: Any, level: float | None = None, y_error: Any = None) -> pd.DataFrame:
        """A row for each x at which the curve equals a y. For a pandas y, each has that y's label."""
        section, values, index = self._section("Reading x from y"), numbers(y, "y"), index_of(y)
        found = invert(section, values, level, errors(y_error, len(values), index))
        rows = found.pop("row")
        if len(unsolved := np.delete(values, rows)):
            some = listed([f"{each:g}" for each in unsolved[:SHOWN]], len(unsolved))
            warnings.warn(f"No x gives y = {some}. read_samples keeps a row for such a y.", stacklevel=2)
        return self._placed(found, None if index is None else index[rows])

    def read_samples(
        self, samples: Any, level: float | None = None, y_error: float | None = None
    ) -> pd.DataFrame:
        """x for each name in a dict of replicates, or in a Series' index. `y_error` is one reading's."""
        section, readings = self._section("Reading x from y"), pd.Series(samples, dtype=object).explode()
        y = pd.Series(numbers(readings.infer_objects(), "Each reading"), readings.index)
        named = list(y.groupby(level=0, sort=False, dropna=False))
        unknowns = [Unknown(str(name), tuple(each)) for name, each in named]
        error = errors(y_error, 1, None)
        found = read_unknowns(section, unknowns, level, None if error is None else error.item())
        names = pd.Index([named[row][0] for row in found.pop("row")], name=y.index.name)
        return self._placed(found | {"note": np.array(NOTES)[found["note"]]}, names)

    def detection_limit(self) -> float:
        """The least x that one reading tells from a blank, at 5% risk each way. NaN if there is none."""
        return detection_limit(self._section("A detection limit"))

    def slope(self, x: Any, level: float | None = None) -> pd.DataFrame:
        section, (rows, index) = self._section("A slope"), self._rows(x)
        return as_frame(section.slope(rows[:, 0], level), index)

    def area(self, start: Any, stop: Any, level: float | None = None) -> pd.DataFrame:
        section = self._section("An area")
        low, high = (to_predictors(end, self.posterior) for end in (start, stop))
        if low.size != 1 or high.size != 1:
            raise InputError("An area needs one start and one stop.")
        return as_frame(section.area(low.item(), high.item(), level))

    def peak(self, level: float | None = None, lowest: bool = False) -> pd.DataFrame:
        """Where the curve is highest, or lowest, within the data."""
        return self._placed(self._section("A peak").peak(level, lowest))

    def findings(self, level: float | None = None) -> list[str]:
        """What was found, in the sentences of the window's Summary."""
        from blr_gui.io.answers.findings import Findings

        tail_of(level)
        section = self._fit.section() if self._fit else Section(self.posterior)
        return Findings(section, Display(level=level or TWO_SIGMA), self._fit).sentences

    def accuracy(self, level: float | None = None) -> "pd.Series[Any]":
        """How well it predicts rows that were hidden from it."""
        return checks.accuracy(self._with_rows("Accuracy", level))

    def compare(self) -> pd.DataFrame:
        """Other bases and equations beside this model, the likeliest first."""
        return checks.comparison(self._with_rows("A comparison"))

    def backtest(
        self, share: float = 0.2, length: Any = None, level: float | None = None
    ) -> "pd.Series[Any]":
        """How well the last `share` of the points, or the last `length` of x, would have been forecast."""
        return checks.back_test(self._with_rows("A back-test", level), share, length)

    def export(
        self, path: str | PathLike[str], content: str | None = None, title: str = "", size: str | None = None
    ) -> None:
        """Write the format that the extension names. `content` chooses what a .csv holds."""
        from blr_gui.io.export.formats import export
        from blr_gui.io.export.subject import Subject

        picture = Picture(str(title), size=Picture().size if size is None else parse_size(str(size)))
        subject = Subject(self.posterior, self._fit, notices=tuple(self.notices), sources=self._sources)
        export(replace(subject, look=picture), Path(path), content)
        EXPORTS.add(stamp(Path(path)))

    def _with_rows(self, question: str, level: float | None = None) -> Fit:
        if not self._fit:
            raise InputError(f"{question} needs the data, and a saved posterior holds no rows.")
        tail_of(level)  # which refuses one that is no probability
        return replace(self._fit, project=self._fit.project.with_display(level=level or TWO_SIGMA))

    def _section(self, question: str) -> Section:
        return Section.of_curve(self.posterior, question)

    def _rows(self, x: Any) -> tuple[Array, Index]:
        x = as_rows(x, self.posterior)
        # A frame's own integer index would pass for the numbers of the rows.
        own = isinstance(x, pd.Index) and x.dtype.kind in "iu"
        return to_predictors(x, self.posterior), x if own else index_of(x)

    def _placed(self, columns: Columns, index: Index = None) -> pd.DataFrame:
        axis = self.posterior.x_axes[0]
        places = {name: as_typed(axis, columns[name]) for name in ("x", "lower", "upper")}
        return pd.DataFrame(columns | places, index)
