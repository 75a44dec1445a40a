"""Default fits to the first 80% of real seasonal series, beside statsmodels' exponential smoothing."""

import warnings

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.datasets import co2, elec_equip, elnino
from statsmodels.tsa.holtwinters import ExponentialSmoothing

import blr_gui
from tests.benchmarks.harness import SHARED, compare


def series():
    """Name, x, y and the steps in a season, which only the peer is told."""
    weekly = co2.load_pandas().data["co2"]
    yield "CO₂, weekly dates", weekly.index.to_numpy(), weekly.to_numpy(), 52
    quarterly = weekly.resample("QS").mean()
    yield "CO₂, quarterly dates", quarterly.index.to_numpy(), quarterly.to_numpy(), 4
    sea = elnino.load_pandas().data.drop(columns="YEAR").to_numpy().ravel()
    yield "Pacific temperature, monthly index", np.arange(len(sea)), sea, 12
    orders = elec_equip.load_pandas().data.iloc[:, 0]
    yield "Electrical equipment, monthly dates", orders.index.to_numpy(), orders.to_numpy(), 12
    if SHARED.is_dir():
        for name, file, steps in (
            ("CO₂, monthly decimal years", "co2_mauna_loa", 12),
            ("Air passengers, monthly decimal years", "airpassengers", 12),
            ("Sunspots, years", "sunspots", 11),
        ):
            yield name, *pd.read_csv(SHARED / "curves" / f"{file}.csv").iloc[:, -2:].to_numpy().T, steps
        pressure = np.loadtxt(SHARED / "nist" / "ENSO.dat", skiprows=60)
        yield "ENSO pressure, monthly index", pressure[:, 1], pressure[:, 0], 12


def smoothing(y, steps, ahead):
    """Holt–Winters with an additive trend, and whichever kind of season has the lower AIC."""
    y = pd.Series(y).interpolate().to_numpy()
    kinds = ["add", "mul"] if y.min() > 0 else ["add"]
    with warnings.catch_warnings(action="ignore"):
        fits = [ExponentialSmoothing(y, "add", seasonal=kind, seasonal_periods=steps).fit() for kind in kinds]
    return min(fits, key=lambda fit: fit.aic).forecast(ahead)


def run():
    coverages, errors = [], []
    for name, x, y, steps in series():
        cut = int(0.8 * len(y))
        band, later = blr_gui.fit(x[:cut], y[:cut]).predict(x[cut:], 0.95), y[cut:]
        guesses = band["mean"].to_numpy(), y[cut - 1], smoothing(y[:cut], steps, len(later))
        errors.append([np.sqrt(np.mean((later - guess) ** 2)) for guess in guesses])
        coverages.append(100 * np.mean((band["lower"] <= later) & (later <= band["upper"])))
        compare(f"{name}: beside smoothing (covers {coverages[-1]:.0f}%)", *errors[-1][::2], unit="")
    ours, last_value, smoothed = stats.gmean(errors)
    compare("Geometric mean of RMSE, beside the last value carried forward", ours, last_value, 0.7, unit="")
    compare("Geometric mean of RMSE, beside exponential smoothing", ours, smoothed, 1, unit="")
    compare("Percent outside the 95% band, beside the nominal 5", 100 - np.mean(coverages), 5, 3, unit="")


if __name__ == "__main__":
    run()
