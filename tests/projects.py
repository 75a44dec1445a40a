"""Projects made of arrays."""

import numpy as np
import pandas as pd
from scipy import signal

from blr_gui.data.axis import Axis
from blr_gui.data.table import Table
from blr_gui.io.frames import to_table
from blr_gui.model.spec import parse_spec
from blr_gui.project import Project, Settings, Variables


def project_of(x, y, basis="auto", y_error=None, **settings):
    """`x` has a column for each predictor."""
    predictors = list(np.array(x, float, ndmin=2).T if np.ndim(x) == 2 else [np.array(x, float)])
    count = len(predictors)
    values = [*predictors, np.array(y, float), *([] if y_error is None else [np.array(y_error, float)])]
    names = [*"xuvw"[:count], "y", "error"][: len(values)]
    return Project(
        Table.of([Axis(name) for name in names], values),
        Variables(tuple(range(count)), count, None if y_error is None else count + 1),
        Settings((parse_spec(basis),) * count, **settings),
    )


def wave(count, seed=0):
    """sin 2πx with noise of sd 0.3, at x uniform on [0, 1]."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 1, count)
    return x, np.sin(2 * np.pi * x) + rng.normal(0, 0.3, count)


def trend(count, memory, rng):
    """A rise of 3 over even steps, with errors of sd 1 whose neighbours have the correlation `memory`."""
    errors = signal.lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=count + 100))[100:]
    return np.arange(float(count)), 3 * np.arange(count) / count + errors


def grouped_project(x, y, group, basis="auto", **settings):
    table = to_table(pd.DataFrame({"x": x, "y": y, "group": group}))
    return Project(table, Variables(group=2), Settings((parse_spec(basis),), **settings))


DEVIATIONS = {
    "levels": lambda x, a, b, c: a + 0 * x,
    "slopes": lambda x, a, b, c: a + 0.15 * b * (x - 5),
    "fans": lambda x, a, b, c: 0.2 * b * x,
    "bends": lambda x, a, b, c: a + 0.1 * b * (x - 5) + 0.5 * c * np.sin(x / 2),
}


def subjects(count, deviation, seed):
    """Ten points of each, with noise of sd 0.3; and the true curves, with the "typical" and a "new" one."""
    rng, x = np.random.default_rng([seed, count]), np.linspace(0, 10, 10)

    def curve(own):
        return lambda x: (3 * np.sin(x / 3) if seed % 2 else 0.4 * x) + DEVIATIONS[deviation](x, *own)

    curves = {key: curve(rng.normal(size=3)) for key in (*range(count), "new")} | {
        "typical": curve(np.zeros(3))
    }
    y = np.concatenate([curves[code](x) for code in range(count)]) + rng.normal(0, 0.3, 10 * count)
    return np.tile(x, count), y, np.arange(count).repeat(10), curves
