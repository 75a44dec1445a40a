"""Small plots that check a fit: its residuals, its rivals, a back-test, and how it learns."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from blr_gui.analysis.backtest import Backtest
from blr_gui.analysis.comparison import Rival
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import Residuals
from blr_gui.core.arrays import Array
from blr_gui.data.axis import Axis
from blr_gui.figure.curves import grid, trace
from blr_gui.figure.marks import Band, Box, Dots, Lines, Mark
from blr_gui.figure.sketches import Sketch
from blr_gui.figure.theme import Theme, tint
from blr_gui.figure.viewport import padded
from blr_gui.model.equation import Equation
from blr_gui.model.spec import BASES
from blr_gui.posterior.section import Section

MOST_RINGS, MOST_POINTS = 500, 1500
DEEPEST = 60  # nats below the best that the chart of rivals shows at least


def of_residuals(fit: Fit, residuals: Residuals, theme: Theme) -> Sketch:
    column, kept = fit.project.display.predictor, residuals.kept
    ringed = residuals.outliers.only(slice(MOST_RINGS))
    x = kept.x[:, column]
    marks = [
        Lines(np.array(padded(x, margin=0)), np.zeros(2), colour=tint(theme.curve)),
        _dots(x, kept.residual, theme),
        Dots(ringed.x[:, column], ringed.residual, 11, hollow=True, colour=tint(theme.alert)),
    ]
    y_axis = Axis("Residual" + " of log y" * fit.posterior.y_axis.log)
    return Sketch.around(fit.section().axis, y_axis, marks, x, kept.residual, ringed.residual, margin=0.07)


def of_quantiles(residuals: Residuals, theme: Theme) -> Sketch:
    scores = np.sort(residuals.kept.score)
    expected = special.ndtri((np.arange(len(scores)) + 0.5) / len(scores))
    marks = [Lines(expected, expected, colour=tint(theme.curve)), _dots(expected, scores, theme)]
    return Sketch.around(Axis("If normal"), Axis("Residual in sigmas"), marks, expected, scores, expected)


def of_agreement(y_axis: Axis, predicted: Array, observed: Array, theme: Theme) -> Sketch:
    ends = np.array(padded(observed, predicted, margin=0))
    marks = [Lines(ends, ends, colour=tint(theme.curve)), _dots(predicted, observed, theme)]
    axes = (Axis(name, log=y_axis.log, knee=y_axis.knee) for name in ("Predicted", "Observed"))
    return Sketch.around(next(axes), next(axes), marks, ends, ends)


def _dots(x: Array, y: Array, theme: Theme) -> Mark:
    return (
        Dots(x, y, 5, colour=tint(theme.ink, 0.8))
        if len(x) < 400
        else Dots(x, y, 3, colour=tint(theme.ink, 0.5))
    )


def of_rivals(rivals: Sequence[Rival], theme: Theme) -> Sketch:
    behind = np.array([each.log_evidence - rivals[0].log_evidence for each in rivals])
    size, own = np.log([max(each.size, 1) for each in rivals]), [each.current for each in rivals]
    family = np.array(["+".join(basis.name for basis in each.bases) or "automatic" for each in rivals])
    marks: list[Mark] = []
    for name, hue in {"polynomial": theme.sample, "spline": theme.truth, "bumps": theme.curve}.items():
        order = np.flatnonzero(family == name)[np.argsort(size[family == name], kind="stable")]
        if len(order):
            marks.append(Lines(size[order], behind[order], colour=tint(hue, 0.5)))
            marks.append(Dots(size[order], behind[order], 6, colour=tint(hue), label=BASES[name].title))
    for name, hue in {Equation.name: theme.ghost, "automatic": theme.curve}.items():
        if (found := family == name).any():
            marks.append(Dots(size[found], behind[found], 6, colour=tint(hue), label=name.capitalize()))
    marks.append(Dots(size[own], behind[own], 12, hollow=True, colour=tint(theme.ink), label="In use"))
    deepest = min(-DEEPEST, 3 * behind[:6].min())
    return Sketch.around(
        Axis("Weights", log=True), Axis("Behind the best"), marks, size, np.maximum(behind, deepest)
    )


def of_backtest(fit: Fit, test: Backtest, theme: Theme) -> Sketch:
    level, sample = fit.project.display.level, fit.data.sample
    section = Section(test.posterior, time := test.posterior.time)
    cutoff, end = section.axis.transform(np.array([test.cutoff])).item(), sample.x_high[time]
    start = max(sample.x_low[time], cutoff - 2 * (end - cutoff))
    recent = [batch[batch.x[:, time] >= start] for batch in sample.batches]
    stride = 1 + sum(map(len, recent)) // MOST_POINTS
    across = np.concatenate([each.x[::stride, time] for each in recent])
    up = np.concatenate([each.y[::stride] for each in recent])
    if sample.predictors == 1:
        mean, band = trace(section, x := grid(section, (start, end)), level)
    else:  # at the drivers' own values
        rows = test.posterior.transform(test.rows[np.argsort(test.rows[:, time])][::stride])
        predictive, x = test.posterior.predictive(rows), rows[:, time]
        mean, band = predictive.mean, np.array(predictive.telling_band(level))
    marks = [
        Box((cutoff, np.inf), colour=tint(theme.muted, 0.1)),
        Band(x, *band, colour=tint(theme.curve, 0.2)),
        Lines(x, mean, colour=tint(theme.curve)),
        Dots(across, up, 3.5, colour=tint(theme.ink, 0.8)),
    ]
    return Sketch.around(section.axis, fit.posterior.y_axis, marks, np.array([start, end]), up, *band)


def of_learning(widths: Array, theme: Theme) -> Sketch:
    count, width = np.log(widths)
    marks = [Lines(count, width, colour=tint(theme.curve)), Dots(count, width, 5, colour=tint(theme.curve))]
    return Sketch.around(Axis("Points", log=True), Axis("Uncertainty", log=True), marks, count, width)
