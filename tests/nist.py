"""NIST's Statistical Reference Datasets, and how many of their digits a fit gets right."""

import re

import numpy as np

import blr_gui

ONE_PREDICTOR = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", *(f"Wampler{k}" for k in range(1, 6))]


def right_digits(actual, certified):
    """The fewest, as NIST counts them: of the error relative to the value, or absolute where that is 0."""
    scale = np.where(certified == 0, 1, np.abs(certified))
    return float(-np.log10(max(np.max(np.abs(np.asarray(actual) - certified) / scale), 1e-15)))


def nonlinear_problems(folder):
    """Each one's name and formula."""
    return dict(line.split("\t") for line in (folder / "EQUATIONS.tsv").read_text().splitlines()[1:])


def nonlinear_problem(path):
    """x, y, the certified sum of squares, and the certified estimates and errors by name."""
    text = path.read_text()
    y, x = np.loadtxt(text.splitlines()[60:]).T
    rows = re.findall(r"^\s+(b\d) =\s+\S+\s+\S+\s+(\S+)\s+(\S+)\s*$", text, re.MULTILINE)
    squares = float(re.search(r"Squares:\s+(\S+)", text)[1])
    return x, y, squares, {name: (float(value), float(error)) for name, value, error in rows}


def nonlinear_digits(fit, x, y, squares, certified):
    """Of the sum of squares, the estimates and their errors. Sorted by size, they ignore any symmetry."""
    found, expected = fit.parameters(), np.sort(np.abs(list(certified.values())), axis=0).T
    estimates, errors = np.sort(np.abs(found[["estimate", "sigma"]]), axis=0).T
    own = np.sum((y - fit.predict(x)["mean"].to_numpy()) ** 2)
    return tuple(map(right_digits, (own, estimates, errors), (np.array(squares), *expected)))


def nist_digits(path):
    """The right digits of the coefficients, and of their standard errors."""
    text = path.read_text()
    certified = np.array(re.findall(r"^\s+B(\d+)\s+(\S+)\s+(\S+)\s*$", text, re.MULTILINE), float)
    y, *x = np.loadtxt(text.splitlines()[60:]).T
    basis = f"polynomial:{int(certified[-1, 0]) if len(x) == 1 else 1}"
    fit = blr_gui.fit(np.transpose(x), y, basis=basis, alpha=0, intercept=certified[0, 0] == 0)
    found = fit.coefficients()
    return right_digits(found["estimate"], certified[:, 1]), right_digits(found["sigma"], certified[:, 2])
