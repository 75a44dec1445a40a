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


def side_by_side(ours, peer, repeats=7):
    """Their median times, taken in turns so that a busy moment slows both."""
    times = [(seconds(ours, 1), seconds(peer, 1)) for _ in range(repeats)]
    return tuple(map(statistics.median, zip(*times, strict=True)))


def compare(name, ours, peer, at_most=None, unit="ms"):
    """Print our figure beside a peer's from the same run, their ratio, and whether it meets the target."""
    factor = 1e3 if unit == "ms" else 1
    verdict = "" if at_most is None else f"≤ {at_most:g} {'met' if ours <= at_most * peer else 'MISSED'}"
    figures = f"{ours * factor:10.4g} {peer * factor:10.4g} {unit:3} {ours / peer:7.3f}"
    print(f"{name:66} {figures}  {verdict}", flush=True)


def verdict(name, figure, target, met):
    print(f"{name:66} {figure:>33}  {target} {'met' if met else 'MISSED'}", flush=True)
