"""A fit and its checks, as text for a terminal."""

from collections.abc import Iterator

from blr_gui.analysis.backtest import HeldOut, backtest
from blr_gui.analysis.comparison import compare_bases, suggestions
from blr_gui.analysis.fit import Fit
from blr_gui.core.errors import InputError
from blr_gui.core.numerals import read_number
from blr_gui.core.threads import one_blas_thread
from blr_gui.core.wording import printable
from blr_gui.data.units import parse_length
from blr_gui.io.answers.columns import Answer
from blr_gui.io.answers.findings import Findings
from blr_gui.io.answers.measures import effects_table
from blr_gui.io.answers.rivals import rival_columns
from blr_gui.io.answers.trust import trust_in
from blr_gui.io.export import facts
from blr_gui.io.export.subject import Subject
from blr_gui.model.features import Change, Feature
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.tabular import Blank, Category, Slope
from blr_gui.posterior.posterior import Posterior
from blr_gui.posterior.words import estimate_in_words

MOST_PRINTED = 25  # weights, or groups
MOST_ROWS = 200  # of any other table


PLAIN = Polynomial, Category, Slope, Blank, Feature, Change


def summary(subject: Subject, strict: bool) -> Iterator[str]:
    """Its sections, some of them empty.

    A question that can't be answered is refused if `strict`. Otherwise its section says why.
    """
    posterior = subject.posterior
    about = facts.source_facts(subject) | facts.model_facts(subject) | _forecast(subject)
    yield _lines(list(map(list, about.items())), "<")
    findings = Findings(subject.section, subject.display, subject.fit)
    yield "\n".join(map(printable, filter(None, [*findings.sentences, findings.key])))
    groups = _lines(facts.group_rows(subject, MOST_PRINTED))
    yield "\n".join([groups, *facts.group_remarks(subject, MOST_PRINTED)])
    yield _lines(facts.contrast_rows(subject))
    if posterior.design.tabular and posterior.count:
        yield _table(*effects_table(posterior, subject.level))
    yield _weights(subject)
    yield from _answers(subject, strict)
    hints = [each.text for each in suggestions(subject.fit)] if subject.fit else []
    yield "\n".join(f"Notice: {text}" for text in (*subject.all_notices, *hints))


def checks(fit: Fit, accuracy: bool, compare: bool, hidden: str | None) -> Iterator[str]:
    """`hidden` is the end of the data that a back-test forecasts."""
    if accuracy:
        trust = one_blas_thread(trust_in)(fit)
        said = {notice.text for notice in fit.notices}
        yield "\n".join(["Accuracy", trust.words, *(c.text for c in trust.cautions if c.text not in said)])
    if compare:
        yield _table("Other models", Answer(rival_columns(compare_bases(fit), fit.section().axis.dates)))
    if hidden is not None:
        dates = fit.posterior.x_axes[fit.posterior.time].dates
        share = hidden.endswith("%")
        end = (
            HeldOut(read_number(hidden[:-1]) / 100) if share else HeldOut(length=parse_length(hidden, dates))
        )
        yield f"Back-test\n{backtest(fit, end).verdict(fit.project.display.level)}"


def _weights(subject: Subject) -> str:
    (header, *rows), shown = facts.weight_rows(subject), _quotable(subject.posterior)
    lines = [_lines([header, *(rows[k] for k in shown)])] if shown else []
    if (more := len(rows) - len(shown)) and not subject.posterior.design.equation:
        lines.append(f"{more:,} more are not shown; --out NAME.csv --content weights writes them all.")
    return "\n".join(lines)


def _answers(subject: Subject, strict: bool) -> Iterator[str]:
    def totals() -> Answer | None:
        forecasts = subject.forecasts() if (period := subject.questions.period) else None
        if period and not (forecasts and period in forecasts.periods):
            raise InputError(f"Totals need a forecast of dates, with several steps in each {period}.")
        return forecasts and forecasts.totals(period)

    for title, question in {
        "Predictions": subject.predictions,
        "Readings": subject.readings,
        "Slope, area and peak": subject.measures,
        "Totals": totals,
    }.items():
        try:
            yield _table(title, answer) if (answer := question()) else ""
        except InputError as error:
            if strict:
                raise
            yield f"{title}\n{error}"


def _table(title: str, answer: Answer) -> str:
    rows = range(min(answer.length, MOST_ROWS))
    cells = [[each.title, *map(each.text, rows)] for each in answer.columns]
    filled = [column for column in cells if any(column[1:])]
    cut = [f"These are the first {MOST_ROWS} of {answer.length:,} rows."] * (answer.length > MOST_ROWS)
    return "\n".join([title, _lines(list(map(list, zip(*filled, strict=True)))), *cut, *answer.remarks])


def _quotable(posterior: Posterior) -> list[int]:
    """The coefficients to show first: all of a few, else those that mean something one by one."""
    if equation := posterior.design.equation:  # groups have theirs in their own table
        return [] if posterior.groups else list(range(len(equation.form.quantities)))
    if posterior.design.size <= MOST_PRINTED and not posterior.groups:
        return list(range(posterior.design.size))
    plain = (
        block
        for term, block in posterior.design.blocks()
        if all(isinstance(each.basis, PLAIN) for each in term.factors)
    )
    return ([0] if posterior.design.intercept else []) + [
        k for block in plain for k in range(block.start, block.stop)
    ]


def _lines(rows: list[list[str]], side: str = ">") -> str:
    """The first column to the left, the others to `side`."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{side if place else '<'}{width}" for place, width in enumerate(widths)]
    return "\n".join("  ".join(map(format, row, formats)).rstrip() for row in rows)


def _forecast(subject: Subject) -> dict[str, str]:
    """Groups' are in their table."""
    try:
        forecasts = None if subject.posterior.groups else subject.forecasts()
    except InputError as error:
        return {"Forecast": str(error)}
    if not forecasts:
        return {}
    [forecast] = forecasts.each
    mean, lower, upper = (forecast.predicted[key][-1] for key in ("mean", "lower", "upper"))
    last, where = (
        estimate_in_words(mean, lower, upper, subject.level),
        forecast.axis.format(forecast.x[-1], 10),
    )
    return {"Forecast": " ".join([f"{last} at {where}.", *forecasts.remarks])}
