"""The command-line options that the window and `blr` share. Importing this module is cheap."""

import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NoReturn

from blr_gui.core.errors import InputError
from blr_gui.io.tables.options import AUTOMATIC, DELIMITERS, KINDS, ReadOptions
from blr_gui.model.gallery import GALLERY
from blr_gui.project import NOISE_MODES, RESPONSE_KINDS, SWITCHES, Project
from blr_gui.project.shaping import lone_group, with_filters, with_formula_at

DEFINITION = re.compile(r"\s*(?:`(?P<quoted>[^`]+)`\s*|(?P<plain>[^=`<>!]+))=(?!=)(?P<formula>.*)", re.DOTALL)


class Parser(ArgumentParser):
    """A mistake raises InputError, in one line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # argparse's own takes -1e3 for an option

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def add_file_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file", "Each is decided from the file unless given.")
    add = group.add_argument
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252, gb18030 or koi8-r")
    add("--delimiter", type=_delimiter, choices=DELIMITERS, help="what lies between the cells")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--member", metavar="NAME", help="the file within a zip archive")
    add("--turn", action=BooleanOptionalAction, help="whether x runs along the header")
    add("--table", type=int, metavar="N", help="which of a file's several tables, from 1")
    add("--header-line", type=int, metavar="N", help="the line with the column names; 0 for none")
    add("--first-line", type=int, metavar="N", help="the first line of data")
    add("--last-line", type=int, metavar="N", help="the last line of data")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    order = group.add_mutually_exclusive_group().add_argument
    order("--day-first", action="store_const", const=True, help="01/02 is 1 February")
    order("--month-first", action="store_const", const=False, dest="day_first", help="01/02 is 2 January")
    add("--hidden-rows", action=BooleanOptionalAction, help="whether a sheet's hidden rows are read")
    add("--keep-codes", action="store_const", const=True, help="keep codes such as -99.99 as numbers")
    add("--missing", action="append", metavar="MARK", help="one more mark of a missing value")
    add(
        "--kind",
        action="append",
        type=_kind,
        dest="kinds",
        metavar="POSITION=KIND",
        help=f"read a column, counted from 1, as one of: {', '.join(KINDS)}",
    )


def add_shaping_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("shaping the table", "A name with spaces goes in backticks.").add_argument
    computed = "a computed column, such as 'price = revenue / units'; may be repeated"
    add("--column", action="append", default=[], metavar="NAME=FORMULA", help=computed)
    only = (
        "only the rows of which this is true, such as 'city == \"Waco\" and year >= 2005'; "
        "may be repeated, and replaces a project's filters"
    )
    add("--where", action="append", default=[], metavar="FORMULA", help=only)


CONSTRAINTS = {
    "--fix": (("NAME", "VALUE"), "hold a parameter of the equation at this value"),
    "--bound": (("NAME", "LOW", "HIGH"), "keep a parameter within these; 'none' leaves a side open"),
    "--parameter-prior": (("NAME", "MEAN", "SD"), "give a parameter a normal prior"),
    "--share": (("NAME",), "let a parameter be the same in every group"),
}


def add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "the model", "A column is its header, or its position from 1."
    ).add_argument
    add("--x", action="append", metavar="COLUMN", help="a predictor; repeat it for several")
    add("--y", action="append", metavar="COLUMN", help="the response; repeated, each column is a group")
    add("--group", metavar="COLUMN", help="fit a curve for each of this column's values")
    named = "a predictor whose numbers are only names; may be repeated"
    add("--category", action="append", default=[], metavar="COLUMN", help=named)
    pair = "two predictors that interact; may be repeated"
    add("--interaction", action="append", default=[], nargs=2, metavar="COLUMN", help=pair)
    add("--y-error", metavar="COLUMN", help="the known standard deviation of each y")
    relative = "the errors are right only up to a common factor"
    add("--relative-errors", action="store_const", const=True, help=relative)
    add(
        "--basis",
        action="append",
        metavar="SPEC",
        help="once, or once for each --x: auto (the default), polynomial:DEGREE, gaussian:COUNT[:WIDTH], "
        "sigmoid:COUNT[:WIDTH], fourier:HARMONICS[:PERIOD], spline:COUNT, drift, "
        "or a sum such as polynomial:2+fourier:3:1y+drift",
    )
    formula = f"in place of a basis: a formula such as 'a * exp(-k * x)', or one of {', '.join(GALLERY)}"
    add("--equation", metavar="FORMULA", help=formula)
    for option, (parts, purpose) in CONSTRAINTS.items():
        add(option, action="append", default=[], nargs=len(parts), metavar=parts, help=purpose)
    add("--alpha", metavar="A", help="the prior's precision; 0 is least squares (default: learnt)")
    add("--beta", metavar="B", help="the noise's precision, 1 / variance (default: learnt)")
    for name, purpose in (
        ("standardize", "put the prior on raw x and y, as the textbook does"),
        ("intercept", "drop the constant"),
    ):
        add(f"--no-{name}", action="store_const", const=False, dest=name, help=purpose)
    add("--noise", choices=NOISE_MODES, help="whether the noise may vary with x")
    add("--response", choices=RESPONSE_KINDS, help="what kind of thing y is")
    for name, purpose in (
        ("robust", "whether outliers are set aside"),
        ("correlated", "whether neighbouring errors are alike"),
        ("warp", "whether bunched x is stretched"),
        ("features", "whether steps and narrow peaks are sought"),
        ("apart", "whether each group is fitted on its own"),
        ("interact", "whether interactions of two predictors are sought"),
    ):
        add(f"--{name}", action=BooleanOptionalAction, help=f"{purpose} (default: by evidence)")
    for name, change in (("step", "level"), ("turn", "slope")):
        placed = f"a change of {change} at this x or date; may be repeated"
        add(f"--{name}-at", action="append", default=[], metavar="X", help=placed)
    add("--prior", type=Path, metavar="POSTERIOR.json", help="an earlier fit, to be updated with this data")
    add("--log-x", action="store_true", help="fit against ln x")
    add("--log", action="append", default=[], metavar="COLUMN", help="fit against ln of this predictor alone")
    add("--log-y", action="store_true", help="fit ln y; the centre line is then the median")


def read_options(args: Namespace, usual: ReadOptions = AUTOMATIC) -> ReadOptions:
    """Only what was given changes."""
    given = {each.name: getattr(args, each.name, None) for each in fields(ReadOptions)}
    given |= {"missing": tuple(args.missing or ()) or None, "kinds": tuple(args.kinds or ()) or None}
    return replace(usual, **{name: value for name, value in given.items() if value is not None})


def apply_model_options(project: Project, args: Namespace) -> Project:
    """Only what was given changes."""
    from blr_gui.io.opening.options import ModelOptions
    from blr_gui.io.stored.posterior_file import read_posterior

    project = with_chosen_columns(with_shaping(project, args), args)
    project = project.with_logs(args.log_x or project.variables.log_x, args.log_y or project.variables.log_y)
    switches = *SWITCHES, "apart", "standardize", "intercept", "relative_errors"
    return ModelOptions(
        basis=args.basis or (),
        equation=args.equation,
        fixed=dict(args.fix),
        bounds={name: [None if end == "none" else end for end in ends] for name, *ends in args.bound},
        priors={name: prior for name, *prior in args.parameter_prior},
        shared=[name for [name] in args.share],
        categories=args.category,
        logged=args.log,
        interactions=args.interaction,
        step_at=args.step_at,
        turn_at=args.turn_at,
        prior=args.prior and read_posterior(args.prior)[0],
        response=args.response,
        alpha=args.alpha,
        beta=args.beta,
        noise=args.noise,
        switches={name: getattr(args, name) for name in switches},
    ).applied(project)


def apply_to_table(project: Project, args: Namespace) -> Project:
    """As `apply_model_options`. The reader's groups stand only if the columns and the model are left open."""
    given = args.x, args.y, args.basis, args.alpha, args.beta, args.prior, args.standardize
    automatic = all(each is None for each in given) and args.y_error is None
    project = apply_model_options(project if automatic else project.with_groups(None), args)
    return project.with_groups(None) if args.group is None and lone_group(project) else project


def with_shaping(project: Project, args: Namespace) -> Project:
    """A computed column takes the place of one of that name, and --where that of all the filters."""
    for definition in args.column:
        if not (found := DEFINITION.fullmatch(definition)):
            raise InputError(f"--column takes NAME = FORMULA, as in 'rate = 1 / T', not “{definition}”.")
        name, table = (found["quoted"] or found["plain"]).strip(), project.table
        place = table.names.index(name) if name in table.names[table.columns_read :] else None
        try:
            project = with_formula_at(project, name, found["formula"].strip(), place)
        except InputError as error:
            raise InputError(f"In --column “{name}”: {error}") from error
    try:
        return with_filters(project, args.where) if args.where else project
    except InputError as error:
        raise InputError(f"In --where: {error}") from error


def with_chosen_columns(project: Project, args: Namespace) -> Project:
    """Where the one that was given takes the other's column, the other takes the column left free."""
    before, find = project.variables, project.table.find
    x = tuple(dict.fromkeys(map(find, args.x))) if args.x else before.x
    y, *beside = dict.fromkeys(map(find, args.y)) if args.y else before.ys
    if y in x and not args.x:
        x = tuple(column for column in x if column != y) or (before.y,)
    elif y in x and not args.y:
        numbers = [column for column, axis in enumerate(project.table.columns) if axis.kind == "number"]
        y = next((column for column in reversed(numbers) if column not in x), y)
    if y in x and args.x:
        raise InputError(f"“{project.table.columns[y].name}” can't be both x and y.")
    group = None if args.group is None else find(args.group)
    if asked := ((beside if args.y else []) if group is None else [group]):
        x = x if args.x else _unclaimed(project, x, [y, *asked])
        if twice := [column for column in asked if column in (*x, y)]:
            raise InputError(f"“{project.table.columns[twice[0]].name}” can't be both a group and x or y.")
    project = project.with_columns(x, y)
    if group is not None or (args.y and (beside or before.beside)):
        project = project.with_groups(group, tuple(beside) if args.y else ())
    return project if args.y_error is None else project.with_variables(y_error=find(args.y_error))


def _unclaimed(project: Project, x: tuple[int, ...], taken: list[int]) -> tuple[int, ...]:
    """The predictors less those columns or, if none is left, the first other one of numbers or dates."""
    columns = enumerate(project.table.columns)
    others = tuple(column for column, axis in columns if axis.kind != "text" and column not in taken)
    return tuple(column for column in x if column not in taken) or others[:1] or x


def _delimiter(text: str) -> str:
    """Its name, which the character itself may stand for."""
    return {character: name for name, character in DELIMITERS.items()}.get(text.replace("\\t", "\t"), text)


def _kind(text: str) -> tuple[int, str]:
    position, _, kind = text.partition("=")
    if not position.isdecimal() or int(position) < 1 or kind not in KINDS:
        raise ArgumentTypeError(f"“{text}” should be a position from 1, =, and one of {', '.join(KINDS)}")
    return int(position) - 1, kind
