"""Regenerate the pictures in docs/images from the real window: `make screenshots`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from blr_gui.io.opening.examples import EXAMPLES
from blr_gui.project import Source
from tests.benchmarks.desk import desk
from tests.projects import project_of

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def main():
    IMAGES.mkdir(exist_ok=True)
    with desk() as robot:

        def example(name):
            robot.window.files.begin(*EXAMPLES[name]())
            robot.settle()

        def shoot(name):
            robot.settle().window.grab().save(str(IMAGES / f"{name}.png"))

        robot.window.choose_theme("Light")
        random = np.random.default_rng(2)
        x = np.r_[random.uniform(0, 5.5, 55), random.uniform(7.5, 10, 20)]
        robot.load(project_of(x, np.sin(1.5 * x) * np.exp(-x / 9) + x / 8 + random.normal(0, 0.12, len(x))))
        shoot("window")
        x = np.repeat(np.geomspace(0.1, 100, 11), 4)
        y = (0.5 + 6 / (1 + 4 / x) + random.normal(0, 0.14, len(x))) ** 2 - 22 * (np.arange(len(x)) == 33)
        robot.load(replace(project_of(x, y), source=Source("assay.csv")))
        shoot("assumptions")
        example("Investment of eleven firms")
        robot.panel("groups")
        shoot("groups")
        example("Enzyme kinetics, with and without an inhibitor")
        robot.press("Export")
        form = (dialog := robot.choose_format("Drawing (SVG)")).form
        robot.type(form.title, "The inhibitor raises Km")
        robot.choose(form.preset, "Journal column")
        robot.choose(form.legend, "Bottom right")
        robot.press("Outer band", dialog)
        dialog.grab().save(str(IMAGES / "export.png"))
        robot.press("Close", dialog)
        example("Dose-response")
        robot.panel("invert").input.setPlainText("serum A: 0.61 0.65\nserum B: 1.52 1.49 1.55\nbuffer: 0.11")
        shoot("equation")
        robot.window.choose_theme("Dark")
        example("Mauna Loa CO₂")
        robot.panel("forecast")
        robot.press("+ 10 years")
        shoot("forecast")


if __name__ == "__main__":
    main()
