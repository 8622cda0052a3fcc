"""What the benchmarks share: interleaved timing, peak memory and the lines they print."""

import resource
import statistics
import sys
import time
from collections.abc import Callable, Mapping

Work = Callable[[], int]
"""Does a little work, and returns how many units it did."""


def rate(work: Work, seconds: float) -> float:
    done, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        done += work()
    return done / elapsed


def median_rates(contenders: Mapping[str, Work], rounds: int = 7, seconds: float = 0.25) -> dict[str, float]:
    """Units a second for each. They take turns, so that a busy spell falls on all alike."""
    for work in contenders.values():
        work()
    rates = [{name: rate(work, seconds) for name, work in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(round_[name] for round_ in rates) for name in contenders}


def peak_megabytes(who: int = resource.RUSAGE_SELF) -> float:
    """The most memory that this process has held or, with `RUSAGE_CHILDREN`, any child."""
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(
    what: str, value: float, unit: str = "", *, at_least: float | None = None, under: float | None = None
) -> None:
    """Print one figure and, if it has a target, whether that is met."""
    line = f"{what:<68} {value:>12,.{0 if value >= 1000 else 2}f} {unit:<12}"
    if at_least is not None:
        line += f" at least {at_least:,g}: {'met' if value >= at_least else 'MISSED'}"
    if under is not None:
        line += f" under {under:,g}: {'met' if value < under else 'MISSED'}"
    print(line.rstrip(), flush=True)
