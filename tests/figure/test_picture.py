import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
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
