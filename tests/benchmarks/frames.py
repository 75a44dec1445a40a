"""From a mouse move to the painted frame: beside the plain way at 50 points, and ourselves at millions."""

import statistics
from itertools import cycle

import numpy as np
import pandas as pd
import pyqtgraph as pg
from sklearn.linear_model import BayesianRidge

from blr_gui.io.frames import to_table
from blr_gui.io.opening.examples import EXAMPLES
from blr_gui.model.bases import Gaussian, Spline
from blr_gui.project import Project
from tests.benchmarks.desk import FRAMES, curve, desk, frame_time, painted, slider_frame
from tests.benchmarks.harness import compare, seconds
from tests.projects import project_of

SAMPLES = 10


def plain_frame(size):
    """Stock pyqtgraph items, antialiased as ours are, refitted with scikit-learn: the same picture."""
    x, y = curve(50)
    plot, grid = pg.PlotWidget(background="w"), np.linspace(-0.4, 10.4, 200)
    plot.resize(size)
    plot.setLabels(left="y", bottom="x")
    plot.showGrid(True, True)
    plot.setRange(xRange=(0, 10), yRange=(-1.3, 2.4))
    edges = [pg.PlotCurveItem(pen=None) for _ in range(4)]
    samples = [plot.plot(pen=pg.mkPen("orange"), antialias=True) for _ in range(SAMPLES)]
    mean, points = plot.plot(pen=pg.mkPen("b", width=2), antialias=True), pg.ScatterPlotItem(size=7)
    for item in (*(pg.FillBetweenItem(*edges[k : k + 2], brush=(0, 114, 178, 50)) for k in (0, 2)), points):
        plot.addItem(item)
    legend = plot.addLegend()
    for item, name in ((mean, "Mean"), (points, "Data"), (samples[0], "Samples")):
        legend.addItem(item, name)
    plot.setAntialiasing(True)
    plot.show()
    draws, shifts = np.random.default_rng(0).normal(size=(SAMPLES, 9)), cycle(np.linspace(0, 0.2, 10))

    def bumps(x):
        return np.exp(-0.5 * ((x[:, None] - np.linspace(0, 10, 9)) / 1.25) ** 2)

    def frame():
        moved = y + next(shifts) * (np.arange(50) == 0)
        posterior, matrix = BayesianRidge().fit(bumps(x), moved), bumps(grid)
        centre, sd = posterior.predict(matrix, return_std=True)
        inner = np.sqrt(sd**2 - 1 / posterior.alpha_)
        for edge, margin in zip(edges, (-2 * sd, 2 * sd, -2 * inner, 2 * inner), strict=True):
            edge.setData(grid, centre + margin)
        for line, weights in zip(samples, draws @ np.linalg.cholesky(posterior.sigma_).T, strict=True):
            line.setData(grid, centre + matrix @ weights)
        mean.setData(grid, centre)
        points.setData(x, moved)
        painted()

    spent = seconds(frame, FRAMES)
    plot.close()
    return spent


def wheel_frame(robot):
    notches = cycle([1] * 5 + [-1] * 5)

    def frame():
        robot.wheel(robot.canvas.rect().center(), next(notches))
        painted()

    return seconds(frame, FRAMES)


def sliders(robot):
    sidebar = robot.sidebar
    return {
        "α": sidebar.precisions.alpha.slider,
        "β": sidebar.precisions.beta.slider,
        "size": sidebar.basis.slider,
    }


def run():
    with desk() as robot:
        own, size, point = [], robot.canvas.size(), lambda: robot.pixel(*robot.points[0])
        moves = {
            "slider": lambda: slider_frame(robot, sliders(robot)["α"]),
            "drag": lambda: frame_time(robot, robot.canvas.viewport(), point()),
        }
        for name, bases in (("automatic basis", ()), ("9 bumps", (Gaussian(9),))):
            robot.load(project_of(*curve(50)).with_bases(0, bases).with_display(samples=SAMPLES))
            for move, frames in moves.items():
                ours, plain = np.median([(frames(), plain_frame(size)) for _ in range(5)], axis=0)
                compare(f"50 points, {name}: {move}, beside the plain way", ours, plain, 0.4)
                own.append(ours)
        frame = statistics.median(own)
        for count in (1_000_000, 10_000_000):
            robot.load(project_of(*curve(count)).with_bases(0, (Spline(20),)).with_display(samples=SAMPLES))
            for name, slider in sliders(robot).items():
                compare(
                    f"{count:,} rows: {name} slider, beside our 50 points",
                    slider_frame(robot, slider),
                    frame,
                    2,
                )
        drag = moves["drag"]()
        compare("10,000,000 rows: dragging a point, beside our 50 points", drag, frame, 3)
        robot.canvas.use("pan")
        pan = frame_time(robot, robot.canvas.viewport(), robot.canvas.rect().center())
        compare("10,000,000 rows: pan, beside our 50 points", pan, frame, 2)
        compare("10,000,000 rows: zoom, beside our 50 points", wheel_frame(robot), frame, 2)
        for name in ("α", "β"):
            robot.load(EXAMPLES["Mauna Loa CO₂"]()[0])
            compare(
                f"The CO₂ example: {name} slider, beside 16 ms",
                slider_frame(robot, sliders(robot)[name]),
                0.016,
                1,
            )
        random = np.random.default_rng(0)
        table = pd.DataFrame(random.random((100_000, 10))).assign(y=lambda t: np.sin(3 * t).sum(axis=1))
        table["y"] += random.normal(0, 0.3, len(table))
        project = Project(to_table(table)).with_columns(tuple(range(10)), 10)
        robot.load(project.with_settings(bases=((Spline(7),),) * 10))
        compare(
            "10 predictors, 100,000 rows: α slider, beside our 50 points",
            slider_frame(robot, sliders(robot)["α"]),
            frame,
            2,
        )
