"""Regenerate the pictures in docs/images from the real window: `make screenshots`."""

from pathlib import Path

import numpy as np

from blr_gui.io.examples import EXAMPLES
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
        robot.window.choose_theme("Dark")
        example("Mauna Loa CO₂")
        robot.panel("forecast")
        robot.press("+ 10 years")
        shoot("forecast")


if __name__ == "__main__":
    main()
