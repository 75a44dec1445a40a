"""Regenerate the pictures in docs/images from the real window: `make screenshots`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter, QPen
from PySide6.QtTest import QTest

from blr_gui.io.opening.examples import EXAMPLES
from blr_gui.project import Source
from tests.benchmarks.desk import desk
from tests.projects import project_of
from tests.ui.robot import LEFT, PLAIN

IMAGES = Path(__file__).parents[1] / "docs" / "images"
ARROW = (0, 0), (0, 20), (5, 16), (8, 23), (12, 21), (9, 14), (15, 14)
CLICKS = [(0.12, 0.62), (0.86, 0.4), (0.45, 0.5), (0.27, 0.27), (0.64, 0.76)]  # parts of the canvas
CLICKS += [(0.19, 0.36), (0.36, 0.33), (0.55, 0.72), (0.76, 0.66), (0.81, 0.5)]


def animate(robot):
    """Ten clicks, and then α and β. The pointer is drawn in, since a grab has none."""
    frames, window, pointer = [], robot.window, QPoint(600, 480)

    def frame(milliseconds):
        picture = window.grab()
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(Qt.GlobalColor.white, 1.5))
            painter.setBrush(Qt.GlobalColor.black)
            painter.drawPolygon([pointer + QPoint(*corner) for corner in ARROW])
        image = picture.toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        pixels = Image.frombytes("RGBX", image.size().toTuple(), bytes(image.constBits()))
        frames.append((pixels.convert("RGB"), milliseconds))

    frame(700)
    view = robot.canvas.view
    for across, down in CLICKS:
        place = view.at(across * view.width, down * view.height)
        robot.click(*place)
        pointer = robot.canvas.viewport().mapTo(window, robot.pixel(*place))
        frame(450)
    for precision, pixels in ((robot.sidebar.precisions.alpha, 24), (robot.sidebar.precisions.beta, -12)):
        slider = precision.slider
        start = robot.handle(slider)
        QTest.mousePress(slider, LEFT, PLAIN, start)
        way = np.linspace(0, pixels, 12).astype(int).tolist()
        for offset in way + way[::-1]:
            QTest.mouseMove(slider, start + QPoint(offset, 0))
            robot.wait(lambda: robot.session.settled)
            QTest.qWait(120)  # for the sidebar, which follows a drag at its own pace
            pointer = slider.mapTo(window, start + QPoint(offset, 0))
            frame(70)
        QTest.mouseRelease(slider, LEFT, PLAIN, start)
        robot.settle()
        frame(500)
    pictures, durations = zip(*frames, strict=True)
    palette = pictures[-1].quantize(128, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(IMAGES / "drawing.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def main():
    IMAGES.mkdir(exist_ok=True)
    with desk() as robot:

        def example(name):
            robot.window.files.begin(*EXAMPLES[name]())
            robot.settle()

        def shoot(name):
            robot.settle().window.grab().save(str(IMAGES / f"{name}.png"))

        robot.window.choose_theme("Light")
        animate(robot)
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
