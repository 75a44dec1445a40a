"""What every benchmark shares: a stopwatch, and a line of the report."""

import statistics
import time
from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared" / "data"


def seconds(work, repeats=3):
    """The median time of `work()`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(name, ours, peer, at_most=None, unit="ms"):
    """Print our figure beside a peer's from the same run, their ratio, and whether it meets the target."""
    factor = 1e3 if unit == "ms" else 1
    verdict = "" if at_most is None else f"≤ {at_most:g} {'met' if ours <= at_most * peer else 'MISSED'}"
    figures = f"{ours * factor:10.4g} {peer * factor:10.4g} {unit:3} {ours / peer:7.3f}"
    print(f"{name:66} {figures}  {verdict}", flush=True)
