"""Projects made of arrays."""

import numpy as np
from scipy import signal

from blr_gui.data.axis import Axis
from blr_gui.data.table import Table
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
