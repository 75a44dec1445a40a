"""Run the benchmarks that are named, or all. Each has a process of its own, so that none warms another."""

import subprocess
import sys

ALL = (
    "frames",
    "fitting",
    "answers",
    "scaling",
    "stalls",
    "reading",
    "shaping",
    "starting",
    "features",
    "soak",
)
ALL += ("accuracy", "curves", "departures", "forecasting", "tables", "groups", "equations")

for name in sys.argv[1:] or ALL:
    print(f"\n{name.upper():66} {'ours':>10} {'peer':>10} {'':3} {'ratio':>7}  target", flush=True)
    subprocess.run([sys.executable, "-c", f"from tests.benchmarks.{name} import run; run()"], check=True)
