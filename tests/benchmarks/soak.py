"""Ten thousand random edits in the window. Any exception ends the run."""

import ctypes
import gc
import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from blr_gui.model.equation import Equation
from blr_gui.model.gallery import GALLERY
from blr_gui.project import Source
from blr_gui.project.shaping import with_filters, with_formula_at
from blr_gui.ui.drawer.drawer import PANELS
from blr_gui.ui.state import edits
from tests.benchmarks.desk import curve, desk
from tests.benchmarks.harness import compare
from tests.projects import project_of
from tests.ui.robot import LEFT, RIGHT

EDITS = 10_000


def random_edit(robot, random):
    session, sidebar, view = robot.session, robot.sidebar, robot.canvas.view
    place = view.at(random.uniform(0, view.width), random.uniform(0, view.height))
    rows = np.flatnonzero(random.random(len(session.project.table)) < 0.03)
    point = robot.points[rows[0]] if len(rows) else place
    slider = (sidebar.precisions.alpha.slider, sidebar.precisions.beta.slider, sidebar.basis.slider)[
        random.integers(3)
    ]
    switches = (
        *(
            sidebar.precisions.alpha.auto,
            sidebar.precisions.beta.auto,
            sidebar.data.log_x,
            sidebar.data.log_y,
        ),
        *(sidebar.advanced.standardize, sidebar.advanced.intercept, sidebar.advanced.flat),
        *sidebar.assumptions.switches.values(),
        *sidebar.display.layers.values(),
    )
    combo = (sidebar.basis.kind, sidebar.assumptions.response, sidebar.display.level)[random.integers(3)]
    choosable = [k for k in range(combo.count()) if combo.model().item(k).isEnabled()]
    equation, boxes = Equation(random.choice(list(GALLERY))), list(sidebar.parameters.boxes.values())
    if boxes and random.random() < 0.5:
        slider = boxes[random.integers(len(boxes))].value.slider
    choices = (
        lambda: robot.click(*place, LEFT),
        lambda: robot.click(*place, LEFT),
        lambda: robot.drag(point, place),
        lambda: robot.click(*point, RIGHT) or robot.window.commands.context.close(),
        lambda: edits.exclude(session, rows, random.random() < 0.5),
        lambda: slider.setValue(random.integers(slider.minimum(), slider.maximum() + 1)),
        lambda: switches[random.integers(len(switches))].click(),
        lambda: combo.setCurrentIndex(
            random.choice(choosable[: -1 if combo is sidebar.basis.kind else None])
        ),
        lambda: random.random() < 0.1 and session.edit(session.project.with_equation(equation), "Equation"),
        lambda: robot.window.drawer.open(random.choice([*PANELS, *[None] * 20])),
        lambda: robot.wheel(robot.pixel(*place), int(random.integers(-3, 4))),
        robot.canvas.fit_view,
        lambda: random.random() < 0.3 and reshape(session, random),
        session.history.undo,
        session.history.redo,
    )
    choices[random.integers(len(choices))]()
    robot.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def reshape(session, random):
    project, name = session.project, f"z{len(session.project.table.columns)}"
    changed = (
        lambda: with_filters(project, [f"x > {random.uniform(-1, 0.5):.2f}"] * random.integers(2)),
        lambda: with_formula_at(project, name, "abs(y) + row()").with_columns(
            (0,), int(random.integers(1, 3))
        ),
        lambda: project.with_display(order=(1, bool(random.integers(2)))),
    )
    session.edit(changed[random.integers(len(changed))](), "Shape")


class HeapInfo(ctypes.Structure):
    """glibc's mallinfo2."""

    _fields_ = (("counts", ctypes.c_size_t * 10),)


def megabytes(robot):
    """With the history emptied: the heap in use, and all that is resident, freed or not. Linux only."""
    x, y = curve(40)
    robot.load(replace(project_of(x, (y + 1.5) ** 2), source=Source("squares.csv")))
    gc.collect()
    info = ctypes.CDLL(None).mallinfo2
    info.restype = HeapInfo
    counts, pages = info().counts, int(Path("/proc/self/statm").read_text().split()[1])
    mapped, allocated = counts[4], counts[7]
    return (mapped + allocated) / 1e6, pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def run(count=EDITS):
    faults, random, sizes = [], np.random.default_rng(0), []
    sys.excepthook = lambda *fault: (faults.append(fault), sys.__excepthook__(*fault))
    with desk() as robot:
        for done in range(count + 1):
            if done % 100 == 0:  # a fresh start, or the settings would wander to where nothing can be fitted
                sizes.append(megabytes(robot))
            random_edit(robot, random)
            assert not faults
    late, early = sizes[-1], sizes[len(sizes) // 10]
    compare(f"Heap in use after {count:,} edits, beside a tenth of them", late[0], early[0], 1.1, "MB")
    compare("Resident memory, likewise", late[1], early[1], unit="MB")
