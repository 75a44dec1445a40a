"""statsforecast's AutoETS as a service: a series on each line in, its forecast and the seconds out.

It needs an older pandas than ours, so it runs in an environment of its own.
"""

import json
import sys
import time
import warnings

import numpy as np
from statsforecast.models import AutoETS

warnings.simplefilter("ignore")
for line in sys.stdin:
    y, period, steps = json.loads(line)
    start = time.perf_counter()
    found = AutoETS(season_length=period).forecast(np.array(y), steps, level=[95])
    seconds = time.perf_counter() - start
    print(json.dumps([[found[key].tolist() for key in ("mean", "lo-95", "hi-95")], seconds]), flush=True)
