"""The rows of a project that are fitted, in the model's units."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import compress

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.lazy import cached_property
from blr_gui.core.progress import tracked
from blr_gui.data.axis import BLANK, Axis
from blr_gui.data.block import MOST_NAMES, Block
from blr_gui.data.cadence import Cadence
from blr_gui.inference.hierarchy import MOST_KEPT
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import Sample
from blr_gui.posterior.posterior import Extent
from blr_gui.project import LARGEST, Project

MOST_CATEGORIES = 500
QUANTILES = 24
RECENT = 1000  # values of x, which show the step of a forecast


@dataclass(frozen=True, eq=False)
class Data:
    project: Project  # its table and variables are what count
    x_axes: tuple[Axis, ...]
    y_axis: Axis
    points: dict[Block, Points]
    sample: Sample
    groups: Axis | None = None  # with a level for each
    among: tuple[Project, int] | None = None  # of one group: the project whose `points` these are, its code
    _members: dict[int, "Data"] = field(default_factory=dict, init=False, repr=False)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.groups.levels if self.groups else ()

    @cached_property
    def incomplete(self) -> int:
        """How many rows were left out for a missing value."""
        project, layers = self.project, self.project.layers
        if self.sample.count == len(project.table) * len(layers):
            return 0
        lacking = (
            ~np.any([each.complete(b) for each in layers], axis=0) & project.in_group(b) & b.passes
            for b in project.table.blocks
        )
        return int(sum(map(np.count_nonzero, lacking)))

    @cached_property
    def extent(self) -> Extent:
        sample, size = self.sample, len(self.x_axes)
        low, high = np.array(sample.x_low), np.array(sample.x_high)
        if size == 1 or not sample.count:
            return Extent(low, high, (low + high) / 2, np.zeros((size, size)))
        sums = np.sum([np.nansum(batch.x, axis=0) for batch in sample.batches], axis=0)
        centre = sums / np.maximum(sample.count - self.blanks, 1)
        products = [(centred := _zeroed(batch.x - centre)).T @ centred for batch in sample.batches]
        quantiles = np.tile(centre, (QUANTILES, 1))
        for column, (axis, x) in enumerate(zip(self.x_axes, sample.pilot.whole.x.T, strict=True)):
            if len(x := np.sort(x[~np.isnan(x)])):
                quantiles[:, column] = x[(2 * np.arange(QUANTILES) + 1) * len(x) // (2 * QUANTILES)]
                values, counts = np.unique(x, return_counts=True)
                centre[column] = values[counts.argmax()] if axis.levels or len(values) < 3 else centre[column]
        return Extent(low, high, centre, np.sum(products, axis=0) / sample.count, quantiles)

    @property
    def lacks_a_predictor(self) -> bool:
        """As a group may, in every row."""
        return bool(np.isnan(self.sample.x_low).any())

    @cached_property
    def blanks(self) -> Array:
        """How many fitted rows lack each predictor's number."""
        batches = self.sample.batches if self.sample.predictors > 1 else ()
        return sum((np.isnan(batch.x).sum(axis=0) for batch in batches), np.zeros(len(self.x_axes), int))

    @cached_property
    def cadence(self) -> Cadence | None:
        """From the last of the time's values. Those of many rows are sought only if they are dates."""
        sample, time = self.sample, self.project.time
        axis = self.x_axes[time]
        if axis.levels or not (sample.small or axis.dates) or not sample.x_low[time] < sample.x_high[time]:
            return None

        def latest(x: Array) -> Array:
            return np.unique(x)[-RECENT:]

        last = [each.memory("latest", time, partial(latest, each.x[:, time])) for each in sample.batches]
        return Cadence.of(axis.untransform(latest(np.concatenate(last))), axis)

    def log_jacobian(self, sample: Sample) -> float:
        """From a density of these points' y, which may be logarithms, to one in y's own units."""

        def total(y: Array) -> float:
            return -float(np.log(self.y_axis.stretch(y)).sum())

        batches = sample.batches if self.y_axis.log else ()
        return sum(batch.memory("jacobian", (), partial(total, batch.y)) for batch in batches)

    def rows(self, places: Array) -> Array:
        """The rows in the table of the points at these places in the sample."""
        if not len(places) or (
            self.sample.count == len(self.project.table) and not self.project.variables.beside
        ):
            return places
        return np.asarray(np.concatenate([numbers for numbers, _ in self.numbered()])[places])

    def numbered(self) -> Iterator[tuple[Array, Points]]:
        """The points of each block, with their rows in the table."""
        for start, block in tracked(list(self.project.table.numbered())):
            (whole, code), points = self.among or (self.project, None), self.points[block]
            if code is None:
                yield start + _rows(whole, block), points
            elif (own := points.by_group.get(code)) is not None:
                yield start + _rows(whole, block)[own], _of_group(points, own)

    def member(self, code: int) -> "Data":
        """One group's."""
        if code not in self._members:
            project = self.of_group(self.project, code)
            y_axis = replace(self.y_axis, name=project.y_axis.name)
            sample = Sample(self._batches(code), len(self.x_axes))
            self._members[code] = Data(
                project, self.x_axes, y_axis, self.points, sample, among=(self.project, code)
            )
        return self._members[code]

    def of_group(self, project: Project, code: int) -> Project:
        label, variables = self.labels[code], project.variables
        return project.of_group(label, project.table.find(label) if variables.beside else variables.y)

    def places(self, code: int) -> Array:
        """Of one group's points in the sample."""
        batches = zip(self.sample.starts, self.sample.batches, strict=True)
        return np.concatenate(
            [start + each.by_group[code].astype(np.intp) for start, each in batches if code in each.by_group]
        )

    def _batches(self, code: int) -> list[Points]:
        """Few groups keep theirs, and their summaries, through an edit. Scraps of many would be slow."""
        picks = [(each, each.by_group[code]) for each in self.sample.batches if code in each.by_group]
        if len(self.labels) > MOST_KEPT:
            return [Points.joined([_of_group(*pick) for pick in picks])]
        return [each.memory(f"group {code}", (), partial(_of_group, each, own)) for each, own in picks]


def _of_group(points: Points, places: Array) -> Points:
    return replace(points[places], group=None)


def _rows(project: Project, block: Block) -> Array:
    """Of the block's points, one column of y after another."""

    def find() -> Array:
        return np.concatenate([np.flatnonzero(_used(each, block)) for each in project.layers])

    return block.memory("rows", _use(project), find, 1) if project.variables.grouped else find()


def _use(project: Project) -> Hashable:
    """What settles which of a block's rows are fitted."""
    return project.variables, project.keeps_blanks


def gather(project: Project, previous: Data | None = None) -> Data:
    """Blocks that `previous` has seen keep their points, and with them their summaries."""
    before = previous.project if previous else None
    if before and (before.variables, before.keeps_blanks) != (project.variables, project.keeps_blanks):
        before = None
    if (
        previous
        and before
        and before.table is project.table
        and before.settings.earlier is project.settings.earlier
    ):
        return previous
    if len(table := project.table) and not table.count_shown:
        raise InputError(f"No row passes the filter: {'; '.join(table.shaping.filters)[:200]}.")
    (x_axes, y_axis), groups = _axes(project), _groups(project)
    known = (
        previous.points
        if previous
        and before
        and (previous.x_axes, previous.y_axis, previous.groups) == (x_axes, y_axis, groups)
        else {}
    )
    points = {
        block: known[block] if block in known else _grouped(project, x_axes, y_axis, groups, block, start)
        for start, block in tracked(list(project.table.numbered()))
    }
    sample = Sample(points.values(), len(x_axes))
    ranges = zip(
        [*x_axes, y_axis], [*sample.x_low, sample.y_low], [*sample.x_high, sample.y_high], strict=True
    )
    for axis, low, high in ranges:
        if np.isnan(low):
            raise InputError(f"“{axis.name}” is blank in every row that is fitted.")
        if 0 < high - low < 1 / LARGEST:
            raise InputError(f"“{axis.name}” varies by less than {1 / LARGEST:g}: use smaller units.")
    return Data(project, x_axes, y_axis, points, sample, groups)


def _groups(project: Project) -> Axis | None:
    """Those that have any points."""
    variables, table = project.variables, project.table
    if not variables.grouped:
        return None
    if variables.group is None:
        for layer in project.layers:
            if (axis := table.columns[layer.variables.y]).kind != "number":
                raise InputError(f"Columns of y side by side must hold numbers, and “{axis.name}” doesn't.")
        filled = (each for each in project.layers if any(_used(each, block).any() for block in table.blocks))
        axis = Axis("column", "text", tuple(table.columns[each.variables.y].name for each in filled))
    else:
        axis = table.as_categories(variables.group)
        if len(axis.levels) > MOST_NAMES:
            raise InputError(f"“{axis.name}” has more than {MOST_NAMES:,} groups, which is the limit.")
        if len(table) and not axis.levels:
            raise InputError(f"“{axis.name}” is blank in every row, so it makes no groups.")
        axis = _occurring(project, axis, variables.group)
    return axis


def _grouped(
    project: Project, x_axes: tuple[Axis, ...], y_axis: Axis, groups: Axis | None, block: Block, start: int
) -> Points:
    if not groups:
        return _points(project, x_axes, y_axis, block, start)
    parts, column, columns = [], project.variables.group, project.table.columns
    for layer in project.layers:
        name = columns[layer.variables.y].name
        points = _points(layer, x_axes, replace(y_axis, name=name), block, start)
        if column is None:
            codes = np.full(len(points), groups.levels.index(name) if len(points) else 0)
        else:
            codes = groups.recode(block.values[column][_used(layer, block)], columns[column])
        parts.append(replace(points, group=codes.astype(np.int16)))
    return Points.joined(parts) if parts[1:] else parts[0]


def _axes(project: Project) -> tuple[tuple[Axis, ...], Axis]:
    x_axes, y_axis, errors = project.x_axes, project.y_axis, project.variables.y_error
    for role, kinds, axis in (
        ("y", "numbers, or text of two values", y_axis),
        ("the errors", "numbers", y_axis if errors is None else project.table.columns[errors]),
    ):
        if axis.kind != "number":
            holds = f"text, such as “{axis.levels[0]}”" if axis.levels else f"{axis.kind}s"
            raise InputError(f"“{axis.name}” holds {holds}, but {role} must be {kinds}.")
    variables, earlier = project.variables, project.settings.earlier
    asked = [axis for axis, column in zip(x_axes, variables.x, strict=True) if variables.logged(column)]
    if asked and not any(axis.log for axis in asked):
        raise InputError(f"Log x needs plain numbers, and “{asked[0].name}” holds none.")
    if project.table.shaping.filters and not earlier:  # the limits are on the categories that are left
        x_axes = tuple(map(partial(_occurring, project), x_axes, variables.x))
    for axis in x_axes:
        if len(axis.levels) > MOST_CATEGORIES:
            raise InputError(
                f"“{axis.name}” has more than {MOST_CATEGORIES} categories, the limit for a predictor."
            )
        if len(axis.levels) == len(project.table) > 1 and not earlier:
            raise InputError(
                f"“{axis.name}” holds text, with {len(axis.levels):,} different values: "
                "x must be numbers, dates, or categories that repeat."
            )
    if earlier:
        scales = [[(axis.kind, axis.log) for axis in axes] for axes in (x_axes, earlier.x_axes)]
        if scales[0] != scales[1] or y_axis.log != earlier.y_axis.log:
            raise InputError("The prior is from a fit with other kinds of predictor, or other log scales.")
        x_axes = tuple(
            replace(new, levels=old.levels) for new, old in zip(x_axes, earlier.x_axes, strict=True)
        )
        return x_axes, replace(
            y_axis, levels=earlier.y_axis.levels or y_axis.levels
        ) if y_axis.levels else y_axis
    return tuple(map(partial(_occurring, project), x_axes, project.variables.x)), y_axis


def _occurring(project: Project, axis: Axis, column: int) -> Axis:
    """With only the categories that have fitted rows: of the others the model knows nothing."""
    if not axis.levels:
        return axis

    def fitted(block: Block) -> Array:
        return np.unique(block.values[column][_rows(project, block)])

    every = replace(axis, levels=tuple(dict.fromkeys([*axis.levels, BLANK])))
    seen = np.zeros(len(every.levels), bool)
    for block in tracked(project.table.blocks):
        values = block.memory(f"fitted of {column}", _use(project), partial(fitted, block), 1)
        seen[every.recode(values, project.table.columns[column]).astype(np.intp)] = True
    return replace(axis, levels=tuple(compress(every.levels, seen))) if seen.any() else axis


def _zeroed(values: Array) -> Array:
    values[np.isnan(values)] = 0
    return values


def _used(project: Project, block: Block) -> Array:
    used: Array = project.complete(block) & project.wanted(block)
    return used


def _points(project: Project, x_axes: tuple[Axis, ...], y_axis: Axis, block: Block, start: int) -> Points:
    used, variables = _used(project, block), project.variables
    whole = bool(used.all())

    def values(column: int, axis: Axis, positive: str = "") -> Array:
        chosen: Array = block.values[column] if whole else block.values[column][used]
        if len(chosen):
            low, high = np.fmin.reduce(chosen), np.fmax.reduce(chosen)
            if max(-low, high) > LARGEST:
                _refuse(axis, chosen, np.abs(chosen) > LARGEST, used, start, f"must stay within ±{LARGEST:g}")
            if low <= 0 and positive:
                _refuse(axis, chosen, chosen <= 0, used, start, positive)
            if low <= 0 and axis.log and (unplaced := axis.unplaced(chosen)).any():
                rule = "must be 0 or above" if low < 0 else "must be above 0, as the prior's were,"
                _refuse(axis, chosen, unplaced, used, start, f"{rule} on a log scale")
        return axis.recode(chosen, project.table.columns[column]) if axis.levels else chosen

    x = [axis.transform(values(column, axis)) for column, axis in zip(variables.x, x_axes, strict=True)]
    y, weight = values(variables.y, y_axis), None
    if variables.y_error is not None:
        axis = project.table.columns[variables.y_error]
        errors = values(variables.y_error, axis, "must be above 0 to be errors")
        unit = np.maximum(y, y_axis.knee) if variables.log_y else 1
        if (extreme := (errors < unit / LARGEST) | (errors > unit * LARGEST)).any():
            rule = f"must be from {1 / LARGEST:g} to {LARGEST:g}{' times y' * variables.log_y} to be errors"
            _refuse(axis, errors, extreme, used, start, rule)
        weight = unit / errors
    return Points(x[0][:, None] if len(x) == 1 else np.array(x).T, y_axis.transform(y), weight)


def _refuse(axis: Axis, values: Array, bad: Array, used: Array, start: int, rule: str) -> None:
    rows = start + 1 + np.flatnonzero(used)[bad]
    named = ", ".join(f"row {row} is {value:g}" for row, value in zip(rows[:5], values[bad], strict=False))
    raise InputError(
        f"Values of “{axis.name}” {rule}, but {named}{', and there are more' * (len(rows) > 5)}."
    )
