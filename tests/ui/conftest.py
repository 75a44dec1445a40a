import gc

import numpy as np
import pytest
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog

from tests.projects import project_of
from tests.ui.robot import Robot


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Settings and autosaves stay out of the user's own."""
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "data"))
    return tmp_path / "data" / "blr-explorer"


@pytest.fixture
def robot(qtbot, own_folder):
    gc.disable()  # as in the program: a worker must never finalise a Qt object
    robot = Robot()
    yield robot
    robot.close()
    gc.collect(1)
    gc.enable()


@pytest.fixture
def wave(robot):
    """The window on 40 noisy points of a sine."""
    random = np.random.default_rng(1)
    x = np.sort(random.uniform(0, 10, 40))
    return robot.load(project_of(x, 3 * np.sin(x) + random.normal(0, 0.3, 40)))


@pytest.fixture
def naming(monkeypatch):
    """Answer the next file dialogs with this path."""

    def name(path):
        for dialog in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))
        return path

    return name
