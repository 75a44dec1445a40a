"""The command line: `blr fit`, `blr predict` and `blr read`. Heavy imports wait for a command to run."""

import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from blr_gui import __version__
from blr_gui.core.arrays import Array
from blr_gui.core.errors import InputError
from blr_gui.core.wording import SHOWN, listed
from blr_gui.io.export.formats import CONTENTS, SUFFIXES, export, find_format
from blr_gui.io.export.subject import Subject
from blr_gui.io.opening.arguments import (
    Parser,
    add_file_options,
    add_model_options,
    add_shaping_options,
    apply_model_options,
    apply_to_table,
    read_options,
    with_chosen_columns,
    with_shaping,
)
from blr_gui.io.tables.options import ReadOptions
from blr_gui.project import PROJECT_SUFFIX, Layout, Picture, Project, View, adjusted, is_project_file
from blr_gui.project.picture import parse_size
from blr_gui.project.shaping import with_filters

if TYPE_CHECKING:
    import pandas as pd

    from blr_gui.analysis.fit import Fit
    from blr_gui.io.frames import Column
    from blr_gui.io.tables.reader import Reading
    from blr_gui.posterior.posterior import Posterior


def main(argv: Sequence[str] | None = None) -> int:
    """The exit code: 0, 2 for bad input, or 1 for a fault of the program's own."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(argv)
    except InputError as error:
        return _fail(str(error), 2)
    except BrokenPipeError:  # the reader has all that it wants
        _discard_output()
    except OSError as error:
        _discard_output()
        return _fail(f"Can't write the output: {error.strerror or error}.", 2)
    except MemoryError:
        return _fail("There is not enough memory for this.", 2)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        return _fail(f"An unexpected {type(error).__name__} stopped the program: {error}", 1)
    return 0


def _run(argv: Sequence[str] | None) -> None:
    with suppress(SystemExit), np.errstate(all="ignore"):  # --help and --version end by raising SystemExit
        args = _parser().parse_args(argv)
        args.command(args)
    print(end="", flush=True)


def _fail(message: str, code: int) -> int:
    _tell(f"blr: {message}")
    return code


def _print(pieces: Iterator[str]) -> None:
    for piece in pieces:
        print(piece, end="")


def _tell(message: str) -> None:
    if sys.stderr:  # where it is closed, print would turn to standard output
        with suppress(OSError):
            print(*message.splitlines(), file=sys.stderr)


def _discard_output() -> None:
    """Or Python would try the failed write again as it exits, and complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser() -> ArgumentParser:
    parser = Parser(prog="blr", description="Bayesian linear regression. For the window, run blr-gui.")
    parser.add_argument("--version", action="version", version=f"blr {__version__}")
    commands = parser.add_subparsers(required=True, metavar="{fit,predict,read}")

    def add_command(name: str, command: Any, purpose: str) -> ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        added.set_defaults(command=command)
        return added

    fit = add_command("fit", _fit, "fit a table, print a summary and write exports")
    fit.add_argument("file", type=Path, metavar="FILE", help="a text table, a workbook or a .blr project")
    again = "fit the project's model to this table, keeping the exclusions and edits of rows that match"
    fit.add_argument("--data", type=Path, metavar="FILE", help=again)
    outputs = f"write a file, by its extension: {' '.join(SUFFIXES)} {PROJECT_SUFFIX}; may be repeated"
    fit.add_argument("--out", type=Path, action="append", default=[], metavar="PATH", help=outputs)
    contents = "what a .csv holds: once, or once for each .csv (default: curve)"
    fit.add_argument("--content", action="append", choices=CONTENTS, help=contents)
    report = "write the report, as .html or .pdf"
    fit.add_argument("--report", type=Path, action="append", default=[], metavar="PATH", help=report)
    fit.add_argument("--title", metavar="TEXT", help="of a picture, and of the report")
    fit.add_argument("--size", metavar="WxH", help="of a picture, such as 85x60mm (default: 8x5in)")
    ahead = "forecast this many steps in the summary and the exports"
    fit.add_argument("--steps", type=int, metavar="N", help=ahead)
    add_model_options(fit)
    _add_group_questions(fit)

    predict = add_command("predict", _predict, "print predictions from an exported posterior, as CSV")
    predict.add_argument("posterior", type=Path, metavar="POSTERIOR.json", help="from blr fit --out")
    table = predict.add_argument("file", type=Path, metavar="FILE", help="a table with the predictors")
    table.required = False  # with nargs="?", argparse would miss a FILE that follows an option
    predict.usage = "%(prog)s POSTERIOR.json (--at X [X ...] | FILE | --steps N [FILE]) [options]"
    values = "numbers or dates; with several predictors, each X is their values with commas between"
    predict.add_argument(
        "--y-error", type=float, metavar="SD", help="the new points' own error (default: typical)"
    )
    predict.add_argument("--at", nargs="+", action="extend", metavar="X", help=values)
    ahead = "forecast this many of the data's own steps; FILE then holds the other predictors' future values"
    predict.add_argument("--steps", type=int, metavar="N", help=ahead)

    whose = "this group's (default: each row's own, every group's forecast, or else the typical group's)"
    predict.add_argument("--group", metavar="LABEL", help=whose)

    read = add_command("read", _read, "print a table as it is understood, as clean CSV")
    read.add_argument("file", type=Path, metavar="FILE", help="a text table or a workbook")

    for each in (fit, predict):
        each.add_argument("--level", type=_level, metavar="P", help="of the intervals (default: 2σ, 0.9545)")
    for each in (fit, read):
        add_shaping_options(each)
    for each in (fit, predict, read):
        add_file_options(each)
    return parser


def _add_group_questions(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("asking about groups").add_argument
    add("--at", metavar="X", help="where the table of groups gives values and slopes (default: the middle)")
    add("--reading", metavar="Y", help="add to that table the x at which each curve has this y")
    add(
        "--area", nargs=2, metavar="X", help="the limits of its areas (default: the x that most groups cover)"
    )
    add("--difference", nargs=2, metavar="LABEL", help="compare the first group with the second")
    add("--show", metavar="LABEL", help="summarise, plot and export this group alone")
    add("--layout", choices=get_args(Layout), help="of the groups in a picture (default: overlaid)")


def _asking(fit: "Fit", args: Namespace) -> "Fit":
    """With the questions about groups that were given."""
    from blr_gui.io.questions.typed import typed_value

    asked = {"group_at": args.at, "group_y": args.reading}
    shown = {"group": args.show, "layout": args.layout, "pair": args.difference}
    shown["limits"] = args.area and tuple(sorted(typed_value(x, fit.section().axis) for x in args.area))
    asked, shown = ({key: value for key, value in each.items() if value} for each in (asked, shown))
    if not (asked or shown):
        return fit
    if not (groups := fit.posterior.groups):
        raise InputError("There are no groups to ask about: give --group, or --y more than once.")
    if args.show:
        shown["group"] = fit.data.labels[groups.find(args.show)]
    if args.difference:
        shown["pair"] = tuple(fit.data.labels[groups.find(label)] for label in args.difference)
    return replace(fit, project=fit.project.with_questions(**asked).with_display(**shown))


def _level(text: str) -> float:
    with suppress(ValueError):
        if 0 < (level := float(text[:-1]) / 100 if text.endswith("%") else float(text)) < 1:
            return level
    raise ArgumentTypeError(f"“{text}” is not a probability between 0 and 1, such as 0.95")


def _fit(args: Namespace) -> None:
    outputs = list(_outputs(args.out, args.content or [None]))
    outputs += [(path, find_format(path, "report").content) for path in args.report]
    look = {
        "title": args.title,
        "size": None if args.size is None else Picture(size=parse_size(args.size)).size,
    }
    project, view = _open(args)
    project = project.with_picture(**{name: value for name, value in look.items() if value is not None})

    from blr_gui.analysis.fit import analyse
    from blr_gui.io.export.facts import summary

    fit = analyse(project.with_display(level=args.level or project.display.level))
    if len(project.table) and not fit.posterior.count:
        raise InputError("No row has a finite value in every column that is fitted.")
    if args.steps is not None:
        from blr_gui.analysis.forecast import next_x
        from blr_gui.io.questions.forecasting import shown_forecast

        horizon = float(next_x(fit.posterior, args.steps)[-1])
        fit, view = analyse(fit.project.with_display(predictor=project.time, horizon=horizon), fit), None
        for each in fit.parts:
            shown_forecast(each)  # it refuses if the drivers run short
    fit = _asking(fit, args)
    subject = Subject(fit.posterior, fit, view)
    words = summary(subject.focus)
    for path, content in outputs:
        if is_project_file(path):
            from blr_gui.io.stored.project_file import save_project

            save_project(fit.keeping, view, path)
        else:
            export(subject, path, content)
    print(words)


def _outputs(paths: list[Path], contents: list[str | None]) -> Iterator[tuple[Path, str | None]]:
    """Each path with its content, checked before any long work."""
    tables = [path for path in paths if not is_project_file(path) and find_format(path).suffix == ".csv"]
    if contents != [None] and (not tables or len(contents) not in (1, len(tables))):
        raise InputError("--content goes with --out NAME.csv: give it once, or once for each .csv.")
    remaining = iter(contents * len(tables))
    for path in paths:
        yield path, next(remaining) if path in tables else None


def _open(args: Namespace) -> tuple[Project, View | None]:
    if not is_project_file(args.file):
        if args.data:
            raise InputError("--data goes with a .blr project, whose model it fits to that file.")
        return apply_to_table(_project_of(args.file, read_options(args)), args), None
    from blr_gui.io.opening.reloading import carry, options_for
    from blr_gui.io.stored.project_file import load_project

    project, view = load_project(args.file)
    if args.data:
        new = _project_of(args.data, read_options(args, options_for(project.source, args.data)))
        strict = not (args.x or args.y)
        with suppress(InputError):  # a computed column is chosen below, once it is there
            new = with_chosen_columns(new, args)
        project = with_filters(project, []) if args.where else project
        project, view, news, losses = carry(project, view, new, strict)
        _tell(news)
        if losses:
            _tell(f"Warning: {losses}")
    return adjusted(project, view, lambda project: apply_model_options(project, args))


def _project_of(path: Path, options: ReadOptions) -> Project:
    from blr_gui.io.opening.loading import project_from

    return project_from(_reading(path, options), path, options)


def _reading(path: Path, options: ReadOptions) -> "Reading":
    from blr_gui.io.tables.reader import read

    reading = read(path, options)
    for doubt in reading.doubts:
        _tell(f"Warning: {doubt}")
    return reading


def _predict(args: Namespace) -> None:
    if (args.at is None) == (args.file is None and args.steps is None):
        raise InputError("Say where to predict, with either --at X or a FILE, or with --steps N.")

    from blr_gui.io.csv_text import csv_text
    from blr_gui.io.questions.scoring import for_scoring
    from blr_gui.io.stored.posterior_file import read_posterior

    posterior = read_posterior(args.posterior)[0]
    if args.group is not None:
        if not posterior.groups:
            raise InputError(f"{args.posterior.name} has no groups.")
        posterior = posterior.groups[posterior.groups.find(args.group)]
    options = for_scoring(read_options(args), len(posterior.x_axes))
    reading = _reading(args.file, options) if args.file else None
    if args.steps is None:
        _print(csv_text(_predictions(args, posterior, reading, options)))
    else:
        _print(csv_text(_forecasts(args, posterior, reading.frame if reading else None)))


def _predictions(
    args: Namespace, posterior: "Posterior", reading: "Reading | None", options: ReadOptions
) -> list["Column"]:
    from blr_gui.io.csv_text import named
    from blr_gui.io.questions.scoring import Asked, identifiers

    if reading is None:
        asked = Asked.at(_typed_rows(args.at, posterior), posterior)
    else:
        spare = reading.frame.shape[1] > len(posterior.x_axes)
        asked = Asked.of(reading.frame, posterior, identifiers(args.file, options, reading) if spare else {})
    predicted = asked.predict(args.level, args.y_error)
    if len(far := np.flatnonzero(asked.far)):
        numbers = listed((far[:SHOWN] + 1).tolist(), len(far))
        subject = f"Row {numbers} lies" if len(far) == 1 else f"Rows {numbers} lie"
        _tell(f"Warning: {subject} beyond the data, where a prediction rests on the model's form.")
    for doubt in asked.doubts:
        _tell(f"Warning: {doubt}")
    if score := asked.score(predicted):
        _tell(score.in_words(args.level))
    return [*asked.inputs, *named(predicted), *asked.others]


def _forecasts(args: Namespace, posterior: "Posterior", frame: "pd.DataFrame | None") -> list["Column"]:
    """Of each group, from the rows of the drivers that name it, or from them all."""
    from blr_gui.io.csv_text import named
    from blr_gui.io.questions.forecasting import forecast
    from blr_gui.io.questions.labels import codes_in, stacked
    from blr_gui.io.questions.scoring import Asked

    codes = None if frame is None else codes_in(frame, posterior)

    def table(own: "Posterior", code: int) -> list["Column"]:
        drivers = frame if frame is None or codes is None else frame[codes == code]
        asked = Asked.at(forecast(own, None, args.steps, args.level, drivers).rows, own)
        return [*asked.inputs, *named(asked.predict(args.level, args.y_error))]

    return stacked(posterior, table)


def _typed_rows(texts: Sequence[str], posterior: "Posterior") -> Array:
    from blr_gui.io.questions.predictors import parse_cell

    axes = posterior.x_axes
    rows = [text.split(",") if len(axes) > 1 else [text] for text in texts]
    if any(len(row) != len(axes) for row in rows):
        raise InputError(f"Each X needs {len(axes)} values, as in {','.join(axis.name for axis in axes)}.")
    return np.array([list(map(parse_cell, row, axes)) for row in rows])


def _read(args: Namespace) -> None:
    from blr_gui.io.csv_text import csv_text
    from blr_gui.io.frames import to_table

    reading = _reading(args.file, read_options(args))
    for line in reading.report:
        _tell(line)
    table = with_shaping(Project(to_table(reading.frame)), args).table
    rows = slice(None) if table.rows_shown is None else table.rows_shown
    _print(csv_text([(axis, table.column(column)[rows]) for column, axis in enumerate(table.columns)]))


if __name__ == "__main__":
    sys.exit(main())
