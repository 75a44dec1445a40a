"""The projects of the Examples menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from blr_gui.core.arrays import Array
from blr_gui.core.levels import LEVELS
from blr_gui.data.axis import Axis
from blr_gui.data.table import Table
from blr_gui.figure.truths import TRUTHS
from blr_gui.io.resources import RESOURCES
from blr_gui.model.equation import Equation
from blr_gui.model.polynomials import Polynomial
from blr_gui.project import Display, Project, Range, Settings, Source, View

Example = tuple[Project, View | None]


def _simulated(
    name: str, span: Range, noise: float, seed: int, settings: Settings, display: Display
) -> Project:
    random = np.random.default_rng(seed)
    x = random.uniform(*span, 20)
    table = Table.of([Axis("x"), Axis("y")], [x, TRUTHS[name](x) + random.normal(0, noise, len(x))])
    source = Source(name.title(), credit=f"Simulated, with noise of sd {noise}.", truth=name)
    return Project(table, settings=settings, display=display, source=source)


def quadratic() -> Example:
    settings = Settings(((Polynomial(2),),), alpha=0.1, beta=25, standardize=False)
    return _simulated("quadratic", (-3, 3), 0.2, 3, settings, Display(samples=0)), View((-4, 4), (-1, 9))


def quadratic_learning() -> Example:
    project, view = quadratic()
    hidden = frozenset({"basis", "band", "curve_band", "mean"})
    return project.with_display(lessons=(3, 5, 10, 20), hidden=hidden), view


def sine() -> Example:
    settings = Settings(((Polynomial(3),),), alpha=0.001, beta=5, standardize=False)
    display = Display(level=LEVELS["1σ"], samples=5)
    return _simulated("sine", (0, 1), 0.3, 4, settings, display), View((-0.1, 1.1), (-2, 2))


def _assay(
    name: str, formula: str, columns: tuple[str, str], x: Array, curves: dict[str, Array], noise: float
) -> Project:
    """From the parameters of each group's true curve."""
    equation, count = Equation(formula), len(curves)
    y = equation.curves(x, np.array(list(curves.values()))).ravel()
    y = (y + np.random.default_rng(1).normal(0, noise, len(y))).round(3)
    axes = [*map(Axis, columns), Axis("treatment", "text", tuple(curves))]
    values = [np.tile(x, count), y, np.repeat(np.arange(float(count)), len(x))]
    source, width = Source(name, credit=f"Simulated, with noise of sd {noise}."), 2 + (count > 1)
    project = Project(Table.of(axes[:width], values[:width]), source=source).with_equation(equation)
    return project.with_groups(2 if count > 1 else None)


def dose_response() -> Example:
    doses, truth = np.repeat([0, 0.1, 0.3, 1, 3, 10, 30, 100, 300], 3), np.array([0.08, 2.1, 6.0, 1.15])
    project = _assay("Dose-response", "dose-response", ("dose (nM)", "absorbance"), doses, {"": truth}, 0.04)
    return project.with_logs(True, False), None


def kinetics() -> Example:
    """A competitive inhibitor raises Km, and leaves Vmax as it is."""
    substrate = np.repeat([0.25, 0.5, 1, 2, 4, 8, 12, 16], 2)
    truths = {"control": np.array([120, 1.2]), "inhibitor": np.array([120, 4.5])}
    columns = "substrate (mM)", "rate (µM/min)"
    return _assay("Enzyme kinetics", "michaelis-menten", columns, substrate, truths, 3.5), None


def _published(file: str, name: str, credit: str) -> Example:
    from blr_gui.io.opening.loading import project_from
    from blr_gui.io.tables.options import ReadOptions
    from blr_gui.io.tables.reader import read

    path = RESOURCES / "examples" / file
    project = project_from(read(path), path, ReadOptions()).with_groups(None).with_columns((0,), 1)
    return replace(project, source=Source(name, credit=f"{credit} Public domain.")), None


def firms() -> Example:
    credit = "In 1947 dollars. Grunfeld's data, as restored by Kleiber and Zeileis (2008)."
    project, view = _published("grunfeld.csv", "Investment of eleven firms", credit)
    return project.with_groups(project.table.find("firm")).with_logs(False, True).with_display(
        layout="panels"
    ), view


EXAMPLES: dict[str, Callable[[], Example]] = {
    "Quadratic": quadratic,
    "Quadratic, learnt from 3, 5, 10 and 20 points": quadratic_learning,
    "Sine": sine,
    "Dose-response": dose_response,
    "Enzyme kinetics, with and without an inhibitor": kinetics,
    "Mauna Loa CO₂": partial(
        _published,
        "co2.csv",
        "Mauna Loa CO₂",
        "Weekly CO₂ in ppm. Keeling and Whorf (2004), Carbon Dioxide Information Analysis Center.",
    ),
    "Flow of the Nile": partial(
        _published, "nile.csv", "Flow of the Nile", "Yearly volume at Aswan. Cobb (1978), Biometrika 65."
    ),
    "Engel's food budgets": partial(
        _published,
        "engel.csv",
        "Engel's food budgets",
        "Ernst Engel's Belgian households of 1857. Koenker and Bassett (1982), Econometrica 50.",
    ),
    "Investment of eleven firms": firms,
}
