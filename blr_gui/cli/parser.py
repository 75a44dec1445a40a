"""The commands and their own options. Those that the window shares are in `io.opening.arguments`."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import get_args

from blr_gui import __version__
from blr_gui.core.numerals import read_number
from blr_gui.data.cadence import PERIODS
from blr_gui.io.export.formats import CONTENTS, SUFFIXES
from blr_gui.io.opening.arguments import Parser, add_file_options, add_model_options, add_shaping_options
from blr_gui.project import PROJECT_SUFFIX, Layout


def parser() -> ArgumentParser:
    whole = Parser(prog="blr", description="Bayesian linear regression. For the window, run blr-gui.")
    whole.add_argument("--version", action="version", version=f"blr {__version__}")
    commands = whole.add_subparsers(required=True, metavar="{fit,predict,invert,read}")
    for name, add_options, purpose in (
        ("fit", _fit, "fit a table, print a summary and write exports"),
        ("predict", _predict, "print predictions from an exported posterior, as CSV"),
        ("invert", _invert, "print the x of each measured y, from an exported posterior, as CSV"),
        ("read", _read, "print a table as it is understood, as clean CSV"),
    ):
        command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        command.set_defaults(command=name)
        add_options(command)
    return whole


def _fit(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help="a text table, a workbook or a .blr project")
    again = "fit the project's model to this table, keeping the exclusions and edits of rows that match"
    add("--data", type=Path, metavar="FILE", help=again)
    outputs = f"write a file, by its extension: {' '.join(SUFFIXES)} {PROJECT_SUFFIX}; may be repeated"
    add("--out", type=Path, action="append", default=[], metavar="PATH", help=outputs)
    contents = "what a .csv holds: once, or once for each .csv (default: curve)"
    add("--content", action="append", choices=CONTENTS, help=contents)
    report = "write the report, as .html or .pdf"
    add("--report", type=Path, action="append", default=[], metavar="PATH", help=report)
    add("--title", metavar="TEXT", help="of a picture, and of the report")
    add("--size", metavar="WxH", help="of a picture, such as 85x60mm (default: 8x5in)")
    _add_level(command)
    add_model_options(command)
    _add_questions(command)
    add_shaping_options(command)
    add_file_options(command)


def _add_questions(command: ArgumentParser) -> None:
    add = command.add_argument_group("questions", "With groups, each group is asked.").add_argument
    add("--at", metavar="X", help="give the value and the slope at this x")
    add("--reading", metavar="Y", help="give the x at which the curve has this y")
    add("--area", nargs=2, metavar="X", help="give the area between these x")
    add("--steps", type=int, metavar="N", help="forecast this many steps in the summary and the exports")
    add("--totals", choices=PERIODS, help="total the forecast by this period")
    add("--difference", nargs=2, metavar="LABEL", help="compare the first group with the second")
    add("--show", metavar="LABEL", help="summarise, plot and export this group alone")
    add("--layout", choices=get_args(Layout), help="of the groups in a picture (default: overlaid)")
    add = command.add_argument_group("checks", "Each fits more models, and prints a section.").add_argument
    add("--accuracy", action="store_true", help="say how well it predicts rows that are hidden from it")
    add("--compare", action="store_true", help="rank other bases and equations by their evidence")
    hidden = "hide the end of the data and forecast it: a share such as 20%%, or a length of x such as 1y"
    add("--backtest", metavar="END", help=hidden)


def _predict(command: ArgumentParser) -> None:
    add = command.add_argument
    command.usage = "%(prog)s POSTERIOR.json (--at X [X ...] | FILE | --steps N [FILE]) [options]"
    _add_posterior(command, "the new points' own error")
    table = add("file", type=Path, metavar="FILE", help="a table with the predictors")
    table.required = False  # with nargs="?", argparse would miss a FILE that follows an option
    values = "numbers or dates; with several predictors, each X is their values with commas between"
    add("--at", nargs="+", action="extend", metavar="X", help=values)
    ahead = "forecast this many of the data's own steps; FILE then holds the other predictors' future values"
    add("--steps", type=int, metavar="N", help=ahead)
    whose = "this group's (default: each row's own, every group's forecast, or else the typical group's)"
    add("--group", metavar="LABEL", help=whose)
    add_file_options(command)


def _invert(command: ArgumentParser) -> None:
    command.usage = "%(prog)s POSTERIOR.json Y [Y ...] [options]"
    _add_posterior(command, "the error of one reading")
    samples = "a measured y, or a sample's name and its replicates, as in 'serum A: 0.61 0.65'"
    command.add_argument("readings", nargs="+", metavar="Y", help=samples)


def _read(command: ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE", help="a text table or a workbook")
    add_shaping_options(command)
    add_file_options(command)


def _add_posterior(command: ArgumentParser, error: str) -> None:
    command.add_argument("posterior", type=Path, metavar="POSTERIOR.json", help="from blr fit --out")
    command.add_argument("--y-error", default="", metavar="SD", help=f"{error} (default: typical)")
    _add_level(command)


def _add_level(command: ArgumentParser) -> None:
    command.add_argument("--level", type=_level, metavar="P", help="of the intervals (default: 2σ, 0.9545)")


def _level(text: str) -> float:
    if not 0 < (level := read_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) < 1:
        raise ArgumentTypeError(f"“{text}” is not a probability between 0 and 1, such as 0.95")
    return level
