"""NIST's Statistical Reference Datasets, and how many of their digits a fit gets right."""

import re

import numpy as np

import blr_gui

ONE_PREDICTOR = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", *(f"Wampler{k}" for k in range(1, 6))]


def right_digits(actual, certified):
    """The fewest, as NIST counts them: of the error relative to the value, or absolute where that is 0."""
    scale = np.where(certified == 0, 1, np.abs(certified))
    return float(-np.log10(max(np.max(np.abs(np.asarray(actual) - certified) / scale), 1e-15)))


def nist_digits(path):
    """The right digits of the coefficients, and of their standard errors."""
    text = path.read_text()
    certified = np.array(re.findall(r"^\s+B(\d+)\s+(\S+)\s+(\S+)\s*$", text, re.MULTILINE), float)
    y, *x = np.loadtxt(text.splitlines()[60:]).T
    basis = f"polynomial:{int(certified[-1, 0]) if len(x) == 1 else 1}"
    fit = blr_gui.fit(np.transpose(x), y, basis=basis, alpha=0, intercept=certified[0, 0] == 0)
    found = fit.coefficients()
    return right_digits(found["estimate"], certified[:, 1]), right_digits(found["sigma"], certified[:, 2])
