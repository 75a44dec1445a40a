"""AutoETS and Prophet as a service: a series on each line in, its forecast and the seconds out.

They need an older pandas than ours, so they run in an environment of their own.
"""

import json
import logging
import sys
import time
import warnings

import numpy as np
import pandas as pd
from prophet import Prophet
from statsforecast.models import AutoETS


def autoets(y, period, frequency, steps):
    found = AutoETS(season_length=period).forecast(np.array(y), steps, level=[95])
    return [found[key].tolist() for key in ("mean", "lo-95", "hi-95")]


def prophet(y, period, frequency, steps):
    dates = pd.date_range("1950", periods=len(y) + steps, freq=frequency)
    model = Prophet(interval_width=0.95, yearly_seasonality="auto" if period > 1 else False)
    model.fit(pd.DataFrame({"ds": dates[: len(y)], "y": y}))
    found = model.predict(pd.DataFrame({"ds": dates[len(y) :]}))
    return [found[key].tolist() for key in ("yhat", "yhat_lower", "yhat_upper")]


warnings.simplefilter("ignore")
logging.disable()
for line in sys.stdin:
    name, *series = json.loads(line)
    start = time.perf_counter()
    band = {"AutoETS": autoets, "Prophet": prophet}[name](*series)
    print(json.dumps([band, time.perf_counter() - start]), flush=True)
