import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import blr_gui
from blr_gui import InputError
from blr_gui.io.stored import posterior_file
from blr_gui.posterior.words import facts

SAMPLES = Path(__file__).parent / "samples"


def document_of(fit, path):
    fit.export(path)
    return json.loads(path.read_bytes(), parse_constant=pytest.fail)


def test_a_loaded_posterior_is_the_same_posterior(case, tmp_path):
    document_of(case.fit, path := tmp_path / "fit.json")
    loaded = blr_gui.load(path)
    np.testing.assert_allclose(loaded.predict(case.x), case.fit.predict(case.x), rtol=1e-13)
    assert (loaded.basis, loaded.notices, loaded.dof) == (case.fit.basis, case.fit.notices, case.fit.dof)
    assert (loaded.posterior.x_axes, loaded.posterior.y_axis) == (
        case.fit.posterior.x_axes,
        case.fit.posterior.y_axis,
    )
    assert (loaded.far_from_data(case.x) == case.fit.far_from_data(case.x)).all()


def test_the_weights_are_in_the_users_units(line, tmp_path):
    document = document_of(line, tmp_path / "fit.json")
    design = np.vander([1, 2, 3, 4, 5], 2, increasing=True)
    assert document["mean"] == pytest.approx([0.04, 1])
    np.testing.assert_allclose(document["covariance"], 0.024 * np.linalg.inv(design.T @ design))
    assert (document["dof"], document["alpha"], document["log_evidence"]) == (3, 0, None)


def test_dates_keep_their_origin_and_unit(tmp_path):
    fit = blr_gui.fit(
        pd.date_range("2001-01-01", periods=3), [0, 1, 2], basis="polynomial:1", alpha=0, beta=1
    )
    document = document_of(fit, tmp_path / "fit.json")
    assert document["dates"] == {"origin": "1970-01-01", "unit": "day"}
    assert (document["terms"][0]["origin_date"], document["dof"]) == ("2001-01-01", None)
    assert document["mean"] == pytest.approx([0, 1])


@pytest.mark.parametrize("degree", [12, 20])
def test_coefficients_beyond_floating_point_do_not_spoil_the_file(degree, tmp_path):
    x = np.linspace(1, 2, 40) * 1e-20
    fit = blr_gui.fit(x, np.cos(x * 1e21), basis=f"polynomial:{degree}")
    path = tmp_path / "fit.json"
    assert None in document_of(fit, path)["covariance"][-1]
    np.testing.assert_allclose(blr_gui.load(path).predict(x), fit.predict(x))


def test_a_loaded_posterior_serves_as_a_prior(tmp_path):
    x, y = np.arange(8.0), np.array([1, 3, 2, 5, 4, 7, 9, 8.0])
    first = blr_gui.fit(x[:4], y[:4], basis="polynomial:1", alpha=2, beta=3, standardize=False)
    first.export(path := tmp_path / "first.json")
    design = np.vander(x, 2, increasing=True)
    textbook = np.linalg.solve(2 * np.eye(2) + 3 * design.T @ design, 3 * design.T @ y)
    updated = blr_gui.fit(x[4:], y[4:], beta=3, prior=blr_gui.load(path))
    np.testing.assert_allclose(updated.coefficients()["estimate"], textbook)


def test_version_1_is_still_read():
    at_3 = blr_gui.load(SAMPLES / "version-1.json").predict(3, level=0.95).iloc[0]
    bounds = at_3[["curve_lower", "curve_upper", "lower", "upper"]]
    assert list(bounds) == pytest.approx([2.8195, 3.2605, 2.4999, 3.5801], abs=1e-4)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("version", 3, "newer"),
        ("version", "1", "no version"),
        ("format", "other", "not a posterior"),
        ("mean.1", 2.0, "mean disagrees"),
        ("mean", [1.0], "mean disagrees"),
        ("covariance.0.1", 5.0, "covariance disagrees"),
        ("weights.mean.0", float("nan"), "weights.mean.0"),
        ("weights.root", [[1.0], [1.0, 1.0]], "not 2 by 2"),
        ("weights.root.0.1", 1.0, "triangular"),
        ("noise.sd", -1, "noise.sd"),
        ("noise.shape", {"domain": {"low": 0, "high": 1}, "weights": [1]}, "noise"),
        ("dof", 0, "dof"),
        ("x.0.kind", "text", "levels"),
        ("terms", [], "terms"),
        ("terms.0.predictor", 3, "predictors"),
        ("terms.0.basis.name", "wavelet", "not a known"),
        ("terms.0.basis.degree", 10**9, "degree"),
        ("terms.0.basis.degree", 2, "belong to its polynomial"),
        ("terms.0.basis", {"name": "gaussian", "count": 1, "width": -1}, "width"),
        ("terms.0.domain.high", 1.0, "no width"),
        ("terms.0.constants.radius", 9, "radius"),
        ("extent.low", [], "extent"),
    ],
)
def test_a_changed_file_is_refused_in_one_line(line, tmp_path, place, value, message):
    part = document = document_of(line, path := tmp_path / "fit.json")
    *outer, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in outer:
        part = part[key]
    part[last] = value
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match=rf"^fit\.json .*{message}[^\n]*$"):
        blr_gui.load(path)


@pytest.mark.parametrize("content", [b"", b"x,y\n1,2", b"[1]", b"\x80\x04\x95\xff", b"[" * 10**5], ids=len)
def test_other_files_are_refused(tmp_path, content):
    (path := tmp_path / "other.json").write_bytes(content)
    with pytest.raises(InputError, match="not a posterior file"):
        blr_gui.load(path)


def test_missing_cut_and_oversized_files_are_refused(line, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="does not exist"):
        blr_gui.load(path := tmp_path / "fit.json")
    line.export(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="cut short"):
        blr_gui.load(path)
    monkeypatch.setattr(posterior_file, "MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        blr_gui.load(path)


@pytest.mark.parametrize(
    ("name", "label", "words"),
    [
        ("warped", "Stretched x", "asinh"),
        ("positive", "y is taken as", "sqrt"),
        ("floored", "y is taken as", "stopped at zero"),
        ("percent", "y is taken as", "y / 100"),
        ("count", "Noise", "negative binomial"),
        ("binary", "y", "probability of yes"),
        ("wild", "Outliers", "1 set aside"),
        ("correlated", "Noise", "correlated"),
        ("sharp", "Basis", "Peak"),
        ("sharp", "Basis", "Step"),
    ],
)
def test_each_automatic_choice_is_still_named_after_loading(cases, tmp_path, name, label, words):
    cases[name].fit.export(tmp_path / "fit.json")
    assert words in facts(blr_gui.load(tmp_path / "fit.json").posterior)[label]


def test_a_posterior_with_no_cadence_is_forecast_at_even_steps(tmp_path):
    months = pd.date_range("2020", periods=33, freq="ME")
    blr_gui.fit(months[:30], np.arange(30) % 4, basis="polynomial:1").export(path := tmp_path / "fit.json")
    path.write_text(json.dumps(json.loads(path.read_text(encoding="utf-8")) | {"cadence": None}))
    assert blr_gui.load(path).forecast(3).index.tolist() == months[30:].tolist()
