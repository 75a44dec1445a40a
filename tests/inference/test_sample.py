"""The summary that stands for many rows, against a QR of them all."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import blr_gui
from blr_gui.inference.rows import Points
from blr_gui.inference.sample import PILOT, Sample

COUNT = 12_000


def data(kind):
    rng = np.random.default_rng(0)
    x = {
        "skewed": rng.lognormal(0, 1.5, COUNT),
        "clustered": rng.choice([0, 1, 7.0], COUNT) + rng.normal(0, 0.003, COUNT),
        "repeated": rng.integers(0, 7, COUNT).astype(float),
        "timestamps": 1.7e9 + rng.uniform(0, 60, COUNT),
    }.get(kind, rng.uniform(0, 10, COUNT))
    error = rng.lognormal(-2, 1.5, COUNT) if kind == "weighted" else None
    noise = {"nearly exact": 1e-9, "weighted": error, "uneven": 0.01 + 0.05 * x}.get(kind, 0.1)
    t = (x - x.min()) / np.ptp(x)
    y = 100 + 3 * t - 5 * t**3 + noise * rng.normal(size=COUNT)
    x[0] += 1e4 * (kind == "far in x")
    y[0] += 1e9 * (kind == "far in y")
    return x, y, error


KINDS = [
    "skewed",
    "clustered",
    "repeated",
    "timestamps",
    "weighted",
    "nearly exact",
    "uneven",
    "far in x",
    "far in y",
]


def assert_like_the_full_qr(monkeypatch, x, y, **options):
    quick = blr_gui.fit(x, y, **options)
    monkeypatch.setattr(Sample, "cells", lambda *_: None)
    full = blr_gui.fit(x, y, **options)
    at = np.r_[x[:200], np.linspace(x.min(), x.max(), 200)]
    found, expected = quick.predict(at), full.predict(at)
    assert (
        abs(found["mean"] - expected["mean"]) <= 1e-3 * expected["curve_sigma"] + 1e-13 * abs(y).mean()
    ).all()
    assert_allclose(found["curve_sigma"], expected["curve_sigma"], rtol=1e-3)
    assert quick.log_evidence == pytest.approx(full.log_evidence, abs=0.01, nan_ok=True)


@pytest.mark.parametrize("basis", ["polynomial:9", "gaussian:30", "spline:30"])
@pytest.mark.parametrize("kind", KINDS)
def test_the_summary_agrees_with_the_full_qr(monkeypatch, kind, basis):
    x, y, error = data(kind)
    assert_like_the_full_qr(monkeypatch, x, y, basis=basis, y_error=error)


@pytest.mark.parametrize("basis", ["gaussian:30:0.02", "fourier:2:0.3", "drift:70", "sigmoid:20:0.015"])
def test_the_summary_gives_way_where_a_basis_is_too_sharp_for_it(monkeypatch, basis):
    x, y, _ = data("even")
    assert_like_the_full_qr(monkeypatch, x, y + np.sin(x / 0.3 * 2 * np.pi), basis=basis, noise="constant")


def rows_read(monkeypatch):
    """The sizes of the design matrices that are built from rows, as they come."""
    sizes, system = [], Points.system
    monkeypatch.setattr(
        Points, "system", lambda points, *rest: sizes.append(len(points)) or system(points, *rest)
    )
    return sizes


@pytest.mark.parametrize("noise", [0.5, 1e-3])
def test_a_tone_of_many_cycles_is_fitted_from_finer_cells(monkeypatch, noise):
    x = np.linspace(0, 10, 140_000)
    y = np.sin(2 * np.pi * x / 0.05) + np.random.default_rng(0).normal(0, noise, len(x))
    rows = rows_read(monkeypatch)
    assert blr_gui.fit(x, y, basis="fourier:1:0.05").beta == pytest.approx(noise**-2, rel=0.02)
    assert max(rows, default=0) <= PILOT
    assert_like_the_full_qr(monkeypatch, x, y, basis="fourier:1:0.05")


def test_an_ordinary_large_fit_never_builds_the_whole_design_matrix(monkeypatch):
    x, y, _ = data("even")
    rows = rows_read(monkeypatch)
    assert blr_gui.fit(x, y).beta == pytest.approx(100, rel=0.05)
    assert max(rows) <= PILOT


def test_many_rows_give_numpys_least_squares():
    x, y, error = data("weighted")
    expected, covariance = np.polyfit(x, y, 3, w=1 / error, cov="unscaled")
    fit = blr_gui.fit(x, y, basis="polynomial:3", alpha=0, y_error=error)
    assert_allclose(fit.coefficients()["estimate"], expected[::-1], rtol=1e-6)
    assert_allclose(fit.covariance(), covariance[::-1, ::-1], rtol=1e-8)
