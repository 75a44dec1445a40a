"""y at the x that were typed, pasted or imported, and for the table's own rows."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from blr_gui.analysis.fit import Fit
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.wording import counted
from blr_gui.data.axis import Axis
from blr_gui.figure.ticks import ticks
from blr_gui.io.answers.columns import Answer, Column, estimates, interval_titles
from blr_gui.io.questions.labels import codes_in
from blr_gui.io.questions.scoring import Asked, for_scoring, identifiers
from blr_gui.io.questions.typed import (
    headed_table,
    lines_of,
    typed_error,
    typed_rows,
    typed_value,
    with_groups,
)
from blr_gui.io.tables.options import AUTOMATIC
from blr_gui.io.tables.reader import Reading, read
from blr_gui.posterior.pin import Pin
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.predictive import Columns, unknown

MOST_PINS = 60
NEW_POINT = "Where a new observation will fall: the prediction interval."
CURVE = "Where the true curve lies: the credible interval of the mean."
NOTES = Axis("", "text", ("", "far from data", "new category or blank"))


class Imported(NamedTuple):
    path: Path
    reading: Reading
    identifiers: dict[int, tuple[Axis, Array]]

    @classmethod
    def of(cls, path: Path, predictors: int) -> "Imported":
        reading = read(path, options := for_scoring(AUTOMATIC, predictors))
        return cls(path.resolve(), reading, identifiers(path, options, reading))


def asked_of(fit: Fit, imported: Imported | None = None) -> Asked:
    """The imported table, or else the typed text, which may have no rows."""
    posterior, text = fit.posterior, fit.project.questions.predict
    frame = imported.reading.frame if imported else headed_table(text, posterior.x_axes[0])
    if frame is None:
        return _typed(fit, text, fit.project.questions.decimal)
    whole = (fit.whole or fit).posterior
    fitted = posterior if codes_in(frame, whole) is None else whole
    return Asked.of(frame, fitted, imported.identifiers if imported else {})


def _typed(fit: Fit, text: str, decimal: str) -> Asked:
    """A line that begins with a group's name is that group's. Any other is the fit's own."""
    whole, axes = (fit.whole or fit).posterior, fit.posterior.x_axes
    try:
        return Asked.at(typed_rows(text, axes, decimal), fit.posterior)
    except InputError:  # only now, since a group's name may look like an x
        if not whole.groups:
            raise
    lines = with_groups(lines_of(text), whole.groups)
    parts, own = [typed_rows(rest, axes, decimal) for _, rest in lines], fit.code if fit.whole else np.nan
    codes = np.repeat([float(own if code is None else code) for code, _ in lines], list(map(len, parts)))
    asked = Asked.at(np.vstack(parts), whole)
    return asked._replace(inputs=[(whole.groups.axis, codes), *asked.inputs], codes=codes)


def across_the_data(fit: Fit) -> Asked:
    """Something to see before anything is typed: round x over the data, or over the forecast."""
    section, extent = fit.section(), fit.posterior.extent
    domain = fit.posterior.domain(section.column)
    low, high = extent.low[section.column], extent.high[section.column]
    if (horizon := fit.project.display.horizon) is not None:
        low, high = sorted([high, section.axis.transform(np.array([horizon])).item()])
    along = [x for x, _ in ticks(section.axis, (low, high) if high > low else (domain.low, domain.high), 12)]
    asked = Asked.at(section.user_rows(section.axis.untransform(np.array(along))), fit.posterior)
    asked.inputs.append(asked.inputs.pop(section.column))  # the one that varies stands beside the answers
    return asked


def own_rows(fit: Fit, most: int) -> Asked:
    """Those that pass the filters, with all their columns. Several columns of y give a row each."""
    table, variables, whole = fit.project.table, fit.project.variables, fit.whole or fit
    rows = np.arange(len(table)) if table.rows_shown is None else table.rows_shown
    if fit.whole:
        rows = rows[np.concatenate([fit.project.in_group(block) for block in table.blocks])[rows]]
    rows = rows[:most]

    def values(column: int, axis: Axis) -> Array:
        return axis.recode(table.take(rows, column), table.columns[column], strict=False)

    x = np.column_stack([values(*each) for each in zip(variables.x, fit.posterior.x_axes, strict=True)])
    for column, axis in enumerate(fit.posterior.x_axes):
        x[axis.log & axis.unplaced(x[:, column]) | np.isinf(x[:, column]), column] = np.nan
    given = [(axis, table.take(rows, column)) for column, axis in enumerate(table.columns)]
    if not (groups := fit.posterior.groups):
        return Asked(fit.posterior, x, [], given)
    if variables.group is not None:
        return Asked(whole.posterior, x, [], given, codes=values(variables.group, groups.axis))
    codes = np.repeat(np.arange(float(len(groups))), len(rows))
    given = [(axis, np.tile(each, len(groups))) for axis, each in given]
    return Asked(whole.posterior, np.tile(x, (len(groups), 1)), [(groups.axis, codes)], given, codes=codes)


def predictions(fit: Fit, asked: Asked) -> Answer:
    """What was given comes first, and any columns that were only carried along before that."""
    posterior, questions, level = asked.posterior, fit.project.questions, fit.project.display.level
    error = typed_error(questions.predict_error, questions.decimal)
    predicted, far = asked.predict(level, error), asked.far
    new = unknown(posterior.design, asked.rows).any(axis=1)
    new |= asked.codes is not None and np.isnan(asked.codes)
    of_curve = [predicted[key] for key in ("mean", "curve_lower", "curve_upper")]
    binary = posterior.centre_name == "probability"
    columns = [
        *(Column(axis.name, values, axis, 10) for axis, values in asked.others),
        *(Column.of_inputs(*each) for each in asked.inputs),
        *predicted_columns(posterior, predicted, level, "Predicted"),
        *estimates(("", "Curve from", "Curve to"), of_curve, help=CURVE, alike=True)[1:] * (not binary),
    ]
    if questions.threshold:
        threshold = typed_value(questions.threshold, posterior.y_axis, questions.decimal)
        columns.append(_chances(asked, threshold, error))
    score, beyond = asked.score(predicted), int(np.sum(far & ~new))
    remarks = [
        score.in_words(level) if score else "",
        f"{counted(beyond, 'row')} far from the data: the model's assumptions decide there." * bool(beyond),
        *asked.doubts,
    ]
    marked = dict(zip(("mean", "lower", "upper"), of_curve, strict=True)) if binary else predicted
    pins = pins_of(asked.rows[:, 0], marked, asked.codes) if asked.rows.shape[1] == 1 else []
    return Answer([*columns, Column("Note", np.where(new, 2.0, far), NOTES)], [*filter(None, remarks)], pins)


def predicted_columns(posterior: Posterior, predicted: Columns, level: float, title: str) -> list[Column]:
    """A new yes or no is only ever 0 or 1, so its bounds are those of the probability."""
    if posterior.centre_name == "probability":
        titled = zip(
            interval_titles("Probability", level), ("mean", "curve_lower", "curve_upper"), strict=True
        )
        centre, *bounds = (Column.of_shares(name, predicted[key], CURVE) for name, key in titled)
    else:
        values = [predicted[key] for key in ("mean", "lower", "upper")]
        centre, *bounds = estimates(interval_titles(title, level), values, help=NEW_POINT, alike=True)
    return [centre._replace(help=f"The {posterior.centre_name} of {posterior.y_axis.name}."), *bounds]


def pins_of(x: Array, predicted: Columns, codes: Array | None = None) -> list[Pin]:
    """None, if they would bury the plot."""
    if len(x) > MOST_PINS:
        return []
    y, lower, upper = (predicted[key].tolist() for key in ("mean", "lower", "upper"))
    groups = [None] * len(x) if codes is None else [None if np.isnan(code) else int(code) for code in codes]
    return [Pin(at, y[k], upright=(lower[k], upper[k]), group=groups[k]) for k, at in enumerate(x.tolist())]


def _chances(asked: Asked, threshold: float, error: float | None) -> Column:
    def chance(own: Posterior, x: Array) -> Columns:
        return {"above": own.exceedance(x, threshold, np.full(len(x), error) if error else None)}

    title = f"Chance above {asked.posterior.y_axis.in_words(threshold)}"
    return Column.of_shares(title, asked.answer(chance)["above"], "That a new observation exceeds it.")
