"""A report in one HTML file, which loads nothing from anywhere else."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import BinaryIO

import numpy as np

from blr_gui.analysis.forecast import Forecast
from blr_gui.analysis.residuals import Rows, find_residuals, outliers_in_words
from blr_gui.core.arrays import Array
from blr_gui.core.levels import level_name
from blr_gui.io.export.as_picture import picture
from blr_gui.io.export.equation import equation
from blr_gui.io.export.facts import (
    contrast_rows,
    effect_rows,
    group_remarks,
    group_rows,
    held_values,
    model_facts,
    origin_facts,
    quotable,
    weight_rows,
)
from blr_gui.io.export.residual_plot import residual_plot
from blr_gui.io.export.subject import Subject

MOST_OUTLIERS = 20
MOST_STEPS = 1000
MOST_GROUPS = 100
MOST_OPEN_LINES = 16
FEWEST_FOR_DIAGNOSTICS = 3

STYLE = """
body { font: 15px/1.5 system-ui, "Segoe UI", sans-serif; color: #1f2933; background: #fff;
       max-width: 54rem; margin: 2.5rem auto; padding: 0 1.25rem; overflow-wrap: anywhere }
h1 { font-size: 1.7rem; line-height: 1.25; margin-bottom: 0.2rem }
h2 { font-size: 1.15rem; color: #0072b2; margin-top: 2.2rem; border-bottom: 1px solid #d5dde4 }
figure { margin: 1.25rem 0; break-inside: avoid }
img, svg { width: 100%; height: auto }
figcaption, .quiet, summary { color: #52606d; font-size: 0.92rem }
summary { cursor: pointer; margin: 0.6rem 0 }
table { border-collapse: collapse; margin: 0.6rem 0 }
th, td { padding: 0.22rem 1.4rem 0.22rem 0; text-align: left; vertical-align: top }
th { font-weight: 600; white-space: nowrap }
.numbers { width: 100%; font-variant-numeric: tabular-nums }
.numbers tr { border-bottom: 1px solid #e8edf1 }
.numbers th + th, .numbers td + td { text-align: right; padding-inline: 1.4rem 0; white-space: nowrap }
.wide { overflow-x: auto; font-size: 0.85rem }
.notice { background: #fff6e0; border-left: 4px solid #e69f00; padding: 0.5rem 0.8rem; margin: 0.5rem 0 }
pre { background: #f4f6f8; padding: 0.8rem; font-size: 0.85rem; white-space: pre-wrap }
@media print { body { margin: 0 auto } h2 { break-after: avoid } }
"""


def write(subject: Subject, file: BinaryIO) -> None:
    file.write("\n".join(_page(subject)).encode(errors="replace"))


def _page(subject: Subject) -> Iterator[str]:
    title = _text(subject.posterior.title)
    yield '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{title}</title>\n<style>{STYLE}</style>\n</head>\n<body>"
    yield f'<h1>{title}</h1>\n<div class="quiet">Bayesian linear regression</div>'
    yield _figure(subject)
    yield from (f'<p class="notice">{_text(notice)}</p>' for notice in subject.all_notices)
    if subject.forecast:
        yield from _forecast(subject.forecast)
    if groups := group_rows(subject, MOST_GROUPS):
        yield f'<h2>Groups</h2>\n<div class="wide">{_numbers(groups[0], groups[1:])}</div>'
        yield from (f'<p class="quiet">{_text(text)}</p>' for text in group_remarks(subject, MOST_GROUPS))
    if contrasts := contrast_rows(subject):
        yield _numbers(contrasts[0], contrasts[1:])
    if effects := effect_rows(subject):
        yield "<h2>Effects</h2>"
        yield _numbers(effects[0], effects[1:])
    yield "<h2>Model</h2>"
    yield _facts(model_facts(subject))
    yield from _weights(subject)
    yield from _diagnostics(subject)
    yield "<h2>Data</h2>"
    yield _facts(origin_facts(subject))
    if subject.fit and (lines := subject.fit.project.source.report):
        yield _folded("How the file was read", f"<ul>{''.join(f'<li>{_text(x)}</li>' for x in lines)}</ul>")
    yield "</body>\n</html>\n"


def _figure(subject: Subject) -> str:
    level, held = level_name(subject.level), held_values(subject)
    bands = (
        f"At the {level} level, the outer band is for a new observation and the inner for the curve itself."
    )
    caption = f"The posterior's {subject.posterior.centre_name} curve"
    caption += "s. The legend names the bands." if subject.posterior.groups else f". {bands}"
    caption += f" The other predictors are held at {held}." if held else ""
    source = "data:image/png;base64," + b64encode(picture(subject, ".png")).decode()
    return f'<figure><img alt="The fit" src="{source}"><figcaption>{_text(caption)}</figcaption></figure>'


def _forecast(forecast: Forecast) -> Iterator[str]:
    posterior, bounds = forecast.posterior, [f"From ({level_name(forecast.level)})", "To"]
    yield f"<h2>Forecast</h2>\n<p>{_text(forecast.in_words())}</p>"

    def cells(columns: Iterable[Array]) -> list[list[str]]:
        return [[f"{value:.7g}" for value in each[:MOST_STEPS]] for each in columns]

    for period in forecast.periods[::-1]:
        names, columns = forecast.totals(period)
        rows = list(zip(names, *cells(columns.values()), strict=False))
        table = _numbers([period.capitalize(), "Total", *bounds, "Already observed"], rows)
        yield _folded(f"Totals by {period}", table, period != "month" and len(rows) < MOST_OPEN_LINES)
    inputs = [
        [a.format(x, 10) for x in each]
        for a, each in zip(posterior.x_axes, forecast.rows[:MOST_STEPS].T, strict=True)
    ]
    rows = list(
        zip(*inputs, *cells(forecast.predicted[key] for key in ("mean", "lower", "upper")), strict=True)
    )
    header = [*(axis.name for axis in posterior.x_axes), posterior.centre_name.capitalize(), *bounds]
    title = "Each step" if len(rows) == len(forecast.x) else f"The first {MOST_STEPS:,} steps"
    yield _folded(title, _numbers(header, rows), len(rows) < MOST_OPEN_LINES)


def _weights(subject: Subject) -> Iterator[str]:
    (header, *rows), first = weight_rows(subject), quotable(subject.posterior)
    noun, whose = subject.posterior.noun, " of the typical group" * bool(subject.posterior.groups)
    yield f"<h2>{noun.capitalize()}s</h2>"
    if first:
        yield _numbers(header, [rows[k] for k in first])
    if len(first) < len(rows):
        yield _folded(f"All {len(rows):,} {noun}s{whose}", _numbers(header, rows))
    text = equation(subject.posterior)
    yield _folded(
        "The equation, at full precision", f"<pre>{_text(text)}</pre>", text.count("\n") < MOST_OPEN_LINES
    )


def _diagnostics(subject: Subject) -> Iterator[str]:
    posterior = subject.posterior
    yield "<h2>Diagnostics</h2>"
    if not subject.fit or posterior.count < FEWEST_FOR_DIAGNOSTICS:
        yield f'<p class="quiet">These need the data, with at least {FEWEST_FOR_DIAGNOSTICS} points.</p>'
        return
    residuals = find_residuals(subject.fit)
    unit = f" in ln({posterior.y_axis.name})" if posterior.y_axis.log else ""
    coverage = f"{residuals.loo_coverage:.1%} of the points, where {subject.level:.1%} is expected"
    yield _facts(
        {
            "Error of the fit (RMS)": f"{residuals.rmse:.4g}{unit}",
            "Leave-one-out error (RMS)": "; ".join(
                filter(None, [f"{residuals.loo_rmse:.4g}{unit}", residuals.gap_in_words()])
            ),
            "Leave-one-out coverage": coverage,
            "Leave-one-out log density": f"{residuals.loo_log_density:.3f} per point",
            "Outliers": outliers_in_words(residuals, subject.fit),
        }
    )
    bound = (posterior.groups[0] if posterior.groups else posterior).weights.multiplier(subject.level)
    yield f"<figure>{residual_plot(residuals, subject.section, bound)}"
    yield "<figcaption>How far each point lies from a fit to all the others, in sigmas. A sound model leaves"
    yield "no pattern, and few points beyond the dashed lines.</figcaption></figure>"
    if len(residuals.outliers.row):
        yield _outliers(subject, residuals.outliers)


def _outliers(subject: Subject, outliers: Rows) -> str:
    """The worst few."""
    worst = outliers.only(np.argsort(-np.abs(outliers.score))[:MOST_OUTLIERS])
    section, y_axis = subject.section, subject.posterior.y_axis
    columns = (
        [f"{row + 1:,}" for row in worst.row],
        map(section.axis.format, section.axis.untransform(worst.x[:, section.column])),
        map(y_axis.format, y_axis.untransform(worst.fitted + worst.residual)),
        map(y_axis.format, y_axis.untransform(worst.fitted)),
        [f"{score:+.1f}" for score in worst.score],
    )
    header = ["Outlier's row", section.axis.name, y_axis.name, "Fitted", "Sigmas off"]
    return _numbers(header, list(zip(*columns, strict=True)))


def _text(text: str) -> str:
    return escape(text, quote=False)


def _facts(facts: Mapping[str, str]) -> str:
    rows = (f"<tr><th>{_text(label)}</th><td>{_text(text)}</td></tr>\n" for label, text in facts.items())
    return f"<table>\n{''.join(rows)}</table>"


def _numbers(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>\n"

    return f'<table class="numbers">\n{line("th", header)}{"".join(line("td", row) for row in rows)}</table>'


def _folded(summary: str, html: str, opened: bool = False) -> str:
    return f"<details{' open' * opened}><summary>{summary}</summary>\n{html}\n</details>"
