import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage

import blr_gui

SCRIPT = "import sys, blr_gui; blr_gui.fit(range(11), range(11), beta=100).export(sys.argv[1])"


def test_the_tick_marks_of_a_picture_meet_its_grid(tmp_path):
    """In a process of its own, since the resolution that Qt assumes depends on what ran before."""
    subprocess.run([sys.executable, "-c", SCRIPT, str(tmp_path / "fit.png")], check=True)
    image = QImage(str(tmp_path / "fit.png")).convertToFormat(QImage.Format.Format_Grayscale8)
    inked = np.array(image.constBits()).reshape(image.height(), -1)[:, 500:2100] < 250
    axis = np.flatnonzero(inked.all(axis=1))[-1]
    grid, ticks = np.flatnonzero(inked[axis - 12]), np.flatnonzero(inked[axis + 5])
    assert len(grid) > 6
    assert np.abs(ticks[:, None] - grid).min(axis=1).max() <= 3


def test_the_legend_of_an_svg_is_not_clipped_away_with_the_marks(qapp, tmp_path):
    blr_gui.fit(range(11), range(11), beta=100).export(tmp_path / "fit.svg")
    groups = ElementTree.parse(tmp_path / "fit.svg").findall(".//*[@clip-path]")
    legend = {group.get("clip-path") for group in groups if "Mean" in "".join(group.itertext())}
    dots = max(groups, key=lambda group: len(group.findall(".//{*}circle")))
    assert len(legend) == 1
    assert dots.get("clip-path") not in legend


THREADS = """
import sys, blr_gui
from concurrent.futures import ThreadPoolExecutor
fit = blr_gui.fit(range(11), range(11), beta=100)
def export(name):
    fit.export(f"{sys.argv[1]}/{name}")
def elsewhere(*names):
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(export, names))
%s
"""


@pytest.mark.parametrize(
    "order",
    [
        'elsewhere("a.png", "a.pdf"); export("b.png"); elsewhere("c.png", "c.svg", "c.html")',
        'export("a.png"); elsewhere("b.png", "b.pdf", "c.png", "c.svg")',
    ],
    ids=["first on a worker", "first on the main thread"],
)
def test_pictures_are_exported_from_any_thread_in_any_order(tmp_path, order):
    subprocess.run([sys.executable, "-c", THREADS % order, str(tmp_path)], check=True, timeout=100)
    assert len({(tmp_path / f"{name}.png").read_bytes() for name in "abc"}) == 1


def test_a_control_character_in_a_name_leaves_the_xml_valid(qapp, tmp_path):
    kinds = pd.Series(["a\x01", "b\x1b", "c\uffff"] * 3, name="kind\x0b")
    fit = blr_gui.fit(kinds, pd.Series(range(9), name="y\x00z"))
    fit.export(tmp_path / "fit.svg")
    assert "y z" in "".join(ElementTree.parse(tmp_path / "fit.svg").getroot().itertext())
    fit.export(tmp_path / "fit.xlsx")
    with zipfile.ZipFile(tmp_path / "fit.xlsx") as book:
        assert all(len(ElementTree.XML(book.read(name))) for name in book.namelist())
