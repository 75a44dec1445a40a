import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline
from scipy.special import expit

from blr_gui import InputError
from blr_gui.model.bases import Fourier, Gaussian, Sigmoid, Spline
from blr_gui.model.basis import Domain
from blr_gui.model.polynomials import Polynomial
from blr_gui.model.spec import BASES, format_spec, parse_spec

DOMAIN = Domain(2.0, 12.0)
X = np.linspace(-3, 17, 81)


@pytest.mark.parametrize("basis", [*(kind() for kind in BASES.values()), Polynomial().without_constant()])
def test_the_quick_values_equal_the_function_that_exports_trace(basis):
    values = basis.values(X, DOMAIN)
    assert values.shape == (basis.size, len(X))
    assert_allclose(values, basis.function(X[:, None], **basis.constants(DOMAIN)).T, atol=1e-12)
    assert len(basis.labels("x")) == np.linalg.matrix_rank(basis.penalty()) == basis.size


def test_splines_are_scipys_within_the_domain():
    x = np.linspace(2, 12, 51)
    expected = BSpline.design_matrix(x, 2 + 2.0 * np.arange(-3, 9), 3).toarray()
    assert_allclose(Spline(8).values(x, DOMAIN).T, expected, atol=1e-14)


def test_bumps_and_sigmoids_are_the_textbooks():
    distance = (X - np.array([[2], [7], [12]])) / 1.5
    assert_allclose(Gaussian(3, 1.5).values(X, DOMAIN), np.exp(-(distance**2) / 2), atol=1e-14)
    assert_allclose(Sigmoid(3, 1.5).values(X, DOMAIN), expit(distance), atol=1e-14)


@pytest.mark.parametrize(("name", "power"), [("drift", 1), ("bend", 3)])
def test_a_random_walk_goes_on_spreading_beyond_the_data(name, power):
    distance = np.array([0.5, 1, 2, 4])
    basis = BASES[name](120)
    variance = np.sum(basis.values(12 + 10 * distance, DOMAIN)[120:] ** 2, axis=0)
    growth = np.polyfit(np.log(distance), np.log(variance), 1)[0]
    assert growth == pytest.approx(power, abs=0.05)


def test_a_spec_reads_periods_in_calendar_units():
    bases = parse_spec("polynomial:2+fourier:3:1y+drift", dates=True)
    assert bases[:2] == (Polynomial(2), Fourier(3, 365.25))
    assert parse_spec(format_spec(bases, dates=True), dates=True) == bases


@pytest.mark.parametrize(
    "spec",
    [
        "",
        "wavelet",
        "polynomial:-1",
        "polynomial:2.5",
        "spline:3",
        "gaussian:3:0",
        "fourier:2:1y",
        "auto+drift",
    ],
)
def test_a_bad_spec_is_refused(spec):
    with pytest.raises(InputError):
        parse_spec(spec)


def test_what_the_window_opens_with_needs_neither_scipy_nor_pandas():
    modules = ", ".join(f"blr_gui.model.{name}" for name in ("bases", "spec", "model", "response"))
    check = f"import sys, {modules}; assert not {{'scipy', 'pandas'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
