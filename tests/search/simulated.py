"""Simulated points, and what the search makes of them."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import blr_gui


def noise(seed, count, memory=0.0):
    """Of sd 1, where each has the correlation `memory` with the last."""
    shocks = np.random.default_rng([seed, 0]).normal(size=count + 50)
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], shocks)[50:]


def walk(seed, count):
    return np.cumsum(np.random.default_rng([seed, 1]).normal(size=count))


def uniform(seed, count):
    return np.sort(np.random.default_rng([seed, 2]).uniform(0, 1, count))


def predictors(seed, count, columns):
    return pd.DataFrame(np.random.default_rng([seed, 3]).normal(size=(count, columns))).add_prefix("x")


def months(count):
    return pd.date_range("2001", periods=count, freq="MS")


def days(count):
    return pd.date_range("2001", periods=count)


def wave(count, period):
    return np.sin(2 * np.pi * np.arange(count) / period)


def chosen(x, y, **options):
    return blr_gui.fit(x, y, **options).posterior.model


def terms(x, y, **options):
    return [basis.name for basis in chosen(x, y, **options).design.bases]


def error(x, y, at, truth, **options):
    """The largest, of the mean."""
    return np.abs(blr_gui.fit(x, y, **options).predict(at)["mean"].to_numpy() - truth).max()
