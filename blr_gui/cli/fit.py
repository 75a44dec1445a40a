"""`blr fit`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from blr_gui.analysis.fit import Fit, analyse, analyse_rows
from blr_gui.analysis.forecast import next_x
from blr_gui.cli.read import read_aloud
from blr_gui.cli.summary import checks, summary
from blr_gui.cli.terminal import tell
from blr_gui.core.errors import InputError
from blr_gui.io.export.formats import export, find_format
from blr_gui.io.export.subject import Subject
from blr_gui.io.opening.arguments import (
    apply_model_options,
    apply_to_table,
    read_options,
    with_chosen_columns,
)
from blr_gui.io.opening.loading import project_from
from blr_gui.io.opening.reloading import carry, options_for
from blr_gui.io.questions.forecasting import shown_forecast
from blr_gui.io.questions.typed import typed_value
from blr_gui.io.stored.project_file import load_project, save_project
from blr_gui.io.tables.options import ReadOptions
from blr_gui.project import Picture, Project, View, adjusted, is_project_file
from blr_gui.project.picture import parse_size
from blr_gui.project.shaping import with_filters


def run(args: Namespace) -> None:
    outputs = list(_outputs(args.out, args.content or [None]))
    outputs += [(path, find_format(path, "report").content) for path in args.report]
    look = {} if args.title is None else {"title": args.title}
    look |= {} if args.size is None else {"size": Picture(size=parse_size(args.size)).size}
    project, view = _open(args)
    fit = analyse_rows(project.with_picture(**look).with_display(level=args.level or project.display.level))
    if args.steps is not None:
        fit, view = _forecasting(fit, args.steps), None
    fit = _asking(fit, args)
    subject = Subject(fit.posterior, fit, view)
    asked = any((args.at, args.reading, args.area, args.totals))
    sections = [
        *summary(subject.focus, asked),
        *checks(fit.focus, args.accuracy, args.compare, args.backtest),
    ]
    for path, content in outputs:
        if is_project_file(path):
            save_project(fit.keeping, view, path)
        else:
            export(subject, path, content)
    print("\n\n".join(filter(None, sections)))


def _forecasting(fit: Fit, steps: int) -> Fit:
    horizon = float(next_x(fit.posterior, steps)[-1])
    fit = analyse(fit.project.with_display(predictor=fit.project.time, horizon=horizon), fit)
    for each in fit.parts:
        shown_forecast(each)  # it refuses if the drivers run short
    return fit


def _asking(fit: Fit, args: Namespace) -> Fit:
    """With the questions that were given, as if they had been typed into the window."""
    groups, labels = fit.posterior.groups, fit.data.labels
    shown = {"layout": args.layout}
    shown["limits"] = args.area and tuple(sorted(typed_value(x, fit.section().axis) for x in args.area))
    if groups:
        shown["group"] = args.show and labels[groups.find(args.show)]
        shown["pair"] = args.difference and tuple(labels[groups.find(label)] for label in args.difference)
    elif args.show or args.difference or args.layout:
        raise InputError("There are no groups to ask about: give --group, or --y more than once.")
    if groups and not args.show:
        asked = {"group_at": args.at, "group_y": args.reading}
    else:
        slope_at = args.at if len(fit.posterior.x_axes) == 1 and not fit.section().axis.levels else None
        asked = {"predict": args.at, "slope_at": slope_at, "readings": args.reading}
    asked["period"] = args.totals
    asked, shown = ({key: value for key, value in each.items() if value} for each in (asked, shown))
    return replace(fit, project=fit.project.with_questions(**asked).with_display(**shown))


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

    project, view = load_project(args.file)
    if args.data:
        new = _project_of(args.data, read_options(args, options_for(project.source, args.data)))
        strict = not (args.x or args.y)
        with suppress(InputError):  # a computed column is chosen below, once it is there
            new = with_chosen_columns(new, args)
        project = with_filters(project, []) if args.where else project
        project, view, news, losses = carry(project, view, new, strict)
        tell(news)
        if losses:
            tell(f"Warning: {losses}")
    return adjusted(project, view, lambda project: apply_model_options(project, args))


def _project_of(path: Path, options: ReadOptions) -> Project:

    return project_from(read_aloud(path, options), path, options)
