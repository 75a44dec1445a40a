"""`blr invert`."""

from argparse import Namespace
from dataclasses import replace

from blr_gui.cli.terminal import show
from blr_gui.data.axis import Axis
from blr_gui.io.answers.readings import naming_columns, solve, typed_samples
from blr_gui.io.csv_text import csv_text
from blr_gui.io.questions.typed import typed_error
from blr_gui.io.stored.posterior_file import read_posterior
from blr_gui.posterior.calibration import NOTES
from blr_gui.posterior.section import Section
from blr_gui.project import Questions


def run(args: Namespace) -> None:
    posterior = read_posterior(args.posterior)[0]
    section = Section.of_curve(posterior, "Reading x from y")
    samples = typed_samples(posterior, Questions(readings="\n".join(args.readings)))
    found = solve(section, samples, args.level, typed_error(args.y_error))
    names = naming_columns(posterior, [samples[row] for row in found.pop("row")])
    axes = {name: replace(section.axis, name=name) for name in ("x", "lower", "upper")}
    axes["note"] = Axis("note", "text", NOTES)
    answers = [(axes.get(name, Axis(name)), values.astype(float)) for name, values in found.items()]
    show(csv_text([*((each.titled, each.values) for each in names), *answers]))
