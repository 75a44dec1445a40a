"""What a report says: the answer and the figure, the user's own questions, the checks, and the methods."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from blr_gui.analysis.accuracy import FEWEST_POINTS
from blr_gui.analysis.fit import Fit
from blr_gui.analysis.residuals import ResidualRows, find_residuals
from blr_gui.core.errors import InputError
from blr_gui.core.gravity import Gravity
from blr_gui.core.levels import level_name
from blr_gui.figure.checks import of_agreement, of_residuals
from blr_gui.figure.picture import render
from blr_gui.figure.theme import theme_of
from blr_gui.io.answers.columns import Answer, Column
from blr_gui.io.answers.findings import Findings
from blr_gui.io.answers.findings.telling import MOST_NAMED
from blr_gui.io.answers.measures import (
    coefficient_columns,
    effects_table,
)
from blr_gui.io.answers.methods import methods
from blr_gui.io.answers.trust import Trust, trust_in
from blr_gui.io.export import facts
from blr_gui.io.export.as_picture import sketch_of
from blr_gui.io.export.equation import equation
from blr_gui.io.export.report.markup import MOST_FOLDED, MOST_PRINTED, Html, text
from blr_gui.io.export.subject import Subject
from blr_gui.posterior.pin import Pin
from blr_gui.project import Picture

FIGURE, SMALL_FIGURE, FONT_SIZE = (174.0, 84.0), (86.0, 42.0), 8.0  # mm and points
MOST_EFFECTS, MOST_OUTLIERS = 12, 20


def title_of(subject: Subject) -> str:
    posterior, fit = subject.posterior, subject.fit
    count = len(posterior.x_axes)
    title = posterior.title if count <= MOST_NAMED else f"{posterior.y_axis.name} from {count} predictors"
    return subject.picture.title or title + (
        f", for {fit.whole.names[fit.code]}" if fit and fit.whole else ""
    )


def report(subject: Subject, markup: Html) -> str:
    return markup.page(title_of(subject), _parts(subject, markup))


def _parts(subject: Subject, markup: Html) -> Iterator[str]:
    fit, findings = subject.fit, Findings(subject.section, subject.display, subject.fit)
    trust = trust_in(fit) if fit else Trust(None, "The checks need the data, which a posterior lacks.", [])
    yield from (markup.paragraph(sentence, "answer") for sentence in findings.sentences)
    yield from (markup.caution(*each) for each in trust.cautions if each.gravity == Gravity.GRAVE)
    yield _figure(subject, findings.pins, markup)
    yield markup.paragraph(f"{_caption(subject)} {findings.key}", "quiet")
    yield from _asked("Predictions", lambda: [markup.answer(subject.predictions())], markup)
    yield from _asked("Readings", lambda: [markup.answer(subject.readings())], markup)
    yield from _asked("Forecast", lambda: _forecast(subject, markup), markup)
    yield from _asked("Slope, area and peak", lambda: [markup.answer(subject.measures())], markup)
    yield from _groups(subject, markup)
    yield from _effects(subject, markup)
    yield markup.heading("Checks")
    yield markup.paragraph(trust.words)
    yield from (markup.caution(*each) for each in trust.cautions if each.gravity < Gravity.GRAVE)
    said = {each.text for each in trust.cautions} if fit else set()
    notes = [each for each in subject.all_notices if each not in said]
    yield from () if fit else map(markup.paragraph, notes)
    yield from _residuals(subject, fit, trust, markup) if fit and fit.posterior.count >= FEWEST_POINTS else ()
    yield from () if markup.paper else _details(subject, notes if fit else [], markup)
    yield markup.heading("Methods")
    yield markup.paragraph(methods(subject.posterior, fit, subject.level, trust.accuracy))
    yield markup.paragraph(fit.project.source.credit if fit else "", "quiet")


def _look(subject: Subject) -> Picture:
    """The user's labels, ranges and colours, at the page's size and on its white."""
    picture = subject.picture
    picture = replace(picture, palette="colour") if picture.palette == "dark" else picture
    return replace(picture, title="", size=FIGURE, font_size=FONT_SIZE)


def _figure(subject: Subject, pins: Sequence[Pin], markup: Html) -> str:
    if fit := subject.fit:
        project = fit.project.with_display(hidden=subject.display.hidden | {"samples", "basis"})
        subject = replace(subject, fit=replace(fit, project=project))
    look = _look(subject)
    return markup.pictures(
        {"The fit": render(".png", sketch_of(replace(subject, pins=tuple(pins)), look), look)}, FIGURE
    )


def _caption(subject: Subject) -> str:
    fit, level = subject.fit, level_name(subject.level)
    caption = f"The {subject.posterior.centre_name}, with {level} bands."
    if fit and fit.follows_drivers:
        return f"{caption} The dashed line has {facts.held_values(subject, 4)} throughout."
    if held := facts.held_values(subject, 4):
        caption += (
            f" The other predictors are held, at {held}{', and the points are adjusted to that' * bool(fit)}."
        )
    return caption


def _asked(title: str, answers: Callable[[], Iterable[str]], markup: Html) -> Iterator[str]:
    """A question that can't be answered says why."""
    try:
        parts = list(filter(None, answers()))
    except InputError as error:
        parts = [markup.paragraph(str(error))]
    yield from [markup.heading(title), *parts] if parts else ()


def _forecast(subject: Subject, markup: Html) -> Iterator[str]:
    """The totals that were chosen and the steps; and folded, the other totals."""
    if not (forecasts := subject.forecasts()):
        return
    chosen = subject.questions.period
    if chosen in forecasts.periods:
        yield markup.answer(forecasts.totals(chosen)._replace(remarks=()))
    yield markup.answer(forecasts.steps()._replace(remarks=forecasts.doubts))
    for period in (each for each in forecasts.periods[::-1] if each != chosen and not markup.paper):
        yield markup.folded(f"Totals by {period}", markup.answer(forecasts.totals(period)))


def _groups(subject: Subject, markup: Html) -> Iterator[str]:
    """A series' groups are told by their forecasts, unless more was asked of them."""
    groups, questions = subject.posterior.groups, subject.questions
    most = MOST_PRINTED if markup.paper else MOST_FOLDED // 10
    asked = questions.group_at or questions.group_y or subject.display.limits or subject.display.pair
    if not groups or (subject.fit and not asked and subject.posterior.is_series):
        return
    yield markup.heading("Groups")
    try:
        yield from (
            markup.table(rows)
            for rows in (facts.group_rows(subject, most), facts.contrast_rows(subject))
            if rows
        )
        yield markup.paragraph(" ".join(facts.group_remarks(subject, most)), "quiet")
    except InputError as error:
        yield markup.paragraph(str(error))


def _effects(subject: Subject, markup: Html) -> Iterator[str]:
    posterior, level = subject.posterior, subject.level
    if posterior.design.tabular and posterior.count and len(posterior.x_axes) > 2:
        title, answer = effects_table(posterior, level)
        yield markup.heading(title)
        yield markup.answer(answer, MOST_EFFECTS)
    elif posterior.design.equation and not posterior.groups:
        yield markup.heading("Parameters")
        yield markup.answer(Answer(coefficient_columns(posterior, level)))


def _residuals(subject: Subject, fit: Fit, trust: Trust, markup: Html) -> Iterator[str]:
    residuals = find_residuals(fit)
    look = Picture(size=SMALL_FIGURE, font_size=7.0, palette=_look(subject).palette)
    sketches = {"Residuals": of_residuals(fit, residuals, theme_of(look))}
    if accuracy := trust.accuracy:
        sketches["Agreement"] = of_agreement(
            fit.posterior.y_axis, accuracy.rows.mean, accuracy.rows.y, theme_of(look)
        )
    yield markup.pictures({name: render(".png", each, look) for name, each in sketches.items()}, SMALL_FIGURE)
    hidden = " Beside them, the hidden rows against their predictions." * bool(accuracy)
    yield markup.paragraph(f"The residuals, in which a sound model leaves no pattern.{hidden}", "quiet")
    if len(residuals.outliers.row):
        yield markup.folded("The furthest outliers", markup.answer(_outliers(subject, residuals.outliers)))


def _outliers(subject: Subject, outliers: ResidualRows) -> Answer:
    worst = outliers.only(np.argsort(-np.abs(outliers.score))[:MOST_OUTLIERS])
    section, y_axis = subject.section, subject.posterior.y_axis
    columns = [
        Column.of_figures("Row", worst.row + 1),
        Column.of_inputs(section.axis, section.axis.untransform(worst.x[:, section.column]), 6),
        Column.of_figures(y_axis.name, y_axis.untransform(worst.fitted + worst.residual), 6),
        Column.of_figures("Fitted", y_axis.untransform(worst.fitted), 4),
        Column.of_figures("Sigmas off", worst.score),
    ]
    return Answer(columns)


def _details(subject: Subject, notes: Sequence[str], markup: Html) -> Iterator[str]:
    posterior, whose = subject.posterior, " of the typical group" * bool(subject.posterior.groups)
    header, *weights = facts.weight_rows(subject)
    read = subject.fit.project.source.report if subject.fit else ()
    yield markup.heading("Details")
    yield markup.folded(
        "The model", markup.facts(facts.model_facts(subject)) + "".join(map(markup.paragraph, notes))
    )
    yield markup.folded(f"The {posterior.noun}s{whose}", markup.table([header, *weights]))
    yield markup.folded("The equation, at full precision", f"<pre>{text(equation(posterior))}</pre>")
    yield markup.folded(
        "The data", markup.facts(facts.origin_facts(subject)) + "".join(map(markup.paragraph, read))
    )
