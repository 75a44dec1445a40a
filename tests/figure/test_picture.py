import re
import subprocess
import sys
import zipfile
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage

import blr_gui
from blr_gui.analysis.fit import analyse
from blr_gui.core.errors import InputError
from blr_gui.figure.marks import Lines
from blr_gui.figure.picture import frame_of, render
from blr_gui.figure.portrait import of_fit
from blr_gui.figure.spots import some_positions
from blr_gui.io.stored.project_file import load_project
from blr_gui.model.equation import Equation
from blr_gui.project.picture import LegendPlace, Picture
from tests.jobs import opened
from tests.projects import grouped_project, project_of, wave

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


def test_a_picture_has_its_title_and_states_its_size(qapp, blr, tmp_path):
    (data := tmp_path / "d.csv").write_text("x,y\n1,1\n2,3\n3,2\n4,5\n")
    outputs = " ".join(f"--out {tmp_path}/f.{suffix}" for suffix in ("svg", "png", "pdf", "blr"))
    blr(f"fit {data} --title 'A & <B>' --size 85x60mm {outputs}")
    svg, png = ElementTree.parse(tmp_path / "f.svg").getroot(), QImage(str(tmp_path / "f.png"))
    assert (svg.get("width"), svg.get("height")) == ("85mm", "60mm")
    assert "A & <B>" in [text.text for text in svg.findall(".//{*}text")]
    assert png.dotsPerMeterX() * 0.0254 >= 300
    assert 1000 * png.width() / png.dotsPerMeterX() == pytest.approx(85, abs=0.1)
    box = re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", (tmp_path / "f.pdf").read_bytes())
    assert [float(side) * 25.4 / 72 for side in box.groups()] == pytest.approx([85, 60], abs=0.2)
    assert load_project(tmp_path / "f.blr")[0].picture == Picture(title="A & <B>", size=(85, 60))


@pytest.mark.parametrize(
    ("size", "cause"), [("85", "not a size"), ("5x5mm", "from 20"), ("20x20", "no room")]
)
def test_an_impossible_size_is_refused(qapp, blr, tmp_path, size, cause):
    (data := tmp_path / "d.csv").write_text("x,y\n1,1\n2,3\n3,2\n4,5\n")
    assert cause in blr(f"fit {data} --size {size} --out {tmp_path}/f.svg", code=2).err


@pytest.mark.parametrize("place", get_args(LegendPlace)[:-1])
def test_the_legend_stands_where_it_is_put(qapp, place):
    picture, fit = Picture(legend=place, title="Title"), analyse(project_of(*wave(20)))
    frame = frame_of(of_fit(fit, None, (), picture), picture)
    area, boxes = frame.area.translated(frame.origin), [box for box, _ in frame._legend]
    assert all(frame.whole.translated(frame.origin).contains(box) for box in boxes)
    assert all(area.contains(box) if " " in place else not area.intersects(box) for box in boxes)
    assert (boxes[-1].left() > area.center().x()) == place.endswith("right") or place == "above"
    assert (boxes[0].top() > area.center().y()) == place.startswith("bottom")


@pytest.mark.parametrize(("size", "points"), [((40, 127), 18), ((85, 20), 72), ((20, 20), 10)])
def test_a_font_too_large_for_the_picture_is_refused(qapp, size, points):
    picture, x = Picture(size=size, font_size=points), np.arange(8.0)
    with pytest.raises(InputError, match="no room"):
        render(".svg", of_fit(analyse(project_of(x, x**2)), None, [], picture), picture)


def test_groups_in_greys_differ_in_the_shape_of_their_dots(qapp):
    x, y = wave(40)
    picture, fit = Picture(palette="grey"), analyse(grouped_project(x, y, np.arange(40) % 2, "polynomial:1"))
    svg = ElementTree.fromstring(render(".svg", of_fit(fit, None, (), picture), picture))
    assert len(svg.findall(".//{*}circle")) == 20 + 1  # one group's points, and its key


def test_each_groups_equation_is_drawn_to_the_origin_when_the_axis_begins_there(qapp, tmp_path):
    fit = analyse(opened(tmp_path, "Puromycin").with_equation(Equation("michaelis-menten")))
    marks = of_fit(fit, None, (), Picture(x_range=(0, None))).marks
    starts = [(each.x[0], each.y[0]) for each in marks if isinstance(each, Lines) and each.width == 2]
    assert starts == [(0, 0), (0, 0)]


def test_a_point_adjusted_for_the_other_predictors_is_never_negative_if_y_never_is(qapp):
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, (200, 2))
    y = (1 + x[:, 0] + 20 * x[:, 1] ** 3 + random.normal(0, 0.3, 200)) ** 2
    y[x[:, 1].argmax()] /= 2
    fit = analyse(project_of(x, y, response="positive", robust=False))
    assert some_positions(fit.project, fit)[1].min() >= 0
