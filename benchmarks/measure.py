"""What the benchmarks share: interleaved timing, peak memory, win rates, and the lines that they print."""

import os
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from eights.arena import evaluate
from eights.arena.duels.result import share_cut_short
from eights.engine.compiling import lone

lone.PLAIN_SECONDS = 0  # Or a lone table would be timed while it still waits for the compiler.

SCALE = float(os.environ.get("BENCH_SCALE", 1))
TITLES = {"crazy_eights": "Crazy Eights", "black_jack": "Black Jack"}
HANDS: dict[str, dict[str, Any]] = {"crazy_eights": {"match": False}, "black_jack": {}}
"""For each game, the options that make it a single hand."""

Work = Callable[[], int]
"""Does a little work, and returns how many units it did."""


class Figure(NamedTuple):
    """A row of the manual's speed page, and its target if it has one."""

    what: str
    value: float
    unit: str
    at_least: float | None = None
    under: float | None = None


def scaled(count: int) -> int:
    """The amount of work to do: `count`, unless BENCH_SCALE asks for less or more."""
    return max(round(count * SCALE), 1)


def rate(work: Work, seconds: float) -> float:
    done, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        done += work()
    return done / elapsed


def median_rates(contenders: Mapping[str, Work], rounds: int = 7, seconds: float = 0.25) -> dict[str, float]:
    """Units a second for each. They take turns, so that a busy spell falls on all alike."""
    for work in contenders.values():
        work()
    rates = [{name: rate(work, seconds) for name, work in contenders.items()} for _ in range(scaled(rounds))]
    return {name: statistics.median(round_[name] for round_ in rates) for name in contenders}


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def with_unit(value: float, unit: str) -> str:
    """To three digits: 3,420,000 decisions/s, or 23.1×."""
    return f"{float(f'{value:.3g}'):,.10g}{'' if unit in ('×', '%') else ' '}{unit}"


def with_interval(share: float, ci95: Sequence[float]) -> str:
    """As the manual spells it: 61.1% (60.4–61.8)."""
    return f"{share:.1%} ({100 * ci95[0]:.1f}–{100 * ci95[1]:.1f})"


def win_rate(agent: Any, rival: Any, games: int, seed: int, **table: Any) -> str:
    """With its 95% interval."""
    result = evaluate(agent, rival, games, seed=seed, workers=None, **table)
    return with_interval(result.win_rate, result.ci95)


def against_itself(agent: str, games: int, seed: int, **table: Any) -> list[str]:
    """The mean moves of its hands, and the share of them in which nobody goes out."""
    hands = evaluate(agent, agent, games, seed=seed, workers=None, **table).hands
    return [f"{hands.mean_moves:.0f}", f"{share_cut_short(hands):.1%}"]


def report(
    what: str, value: float, unit: str = "", *, at_least: float | None = None, under: float | None = None
) -> None:
    """Print one figure and, if it has a target, whether that is met."""
    line = f"{what:<76} {value:>12,.{0 if value >= 1000 else 2}f} {unit:<12}"
    if at_least is not None:
        line += f" at least {at_least:,g}: {'met' if value >= at_least else 'MISSED'}"
    if under is not None:
        line += f" under {under:,g}: {'met' if value < under else 'MISSED'}"
    print(line.rstrip(), flush=True)


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, ready for the manual."""
    lines = [head, ["---"] * len(head), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}\n")
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|", flush=True)


def print_figures(title: str, *groups: Iterable[Figure]) -> None:
    """The table that has this title on the speed page, and then whether each target is met."""
    figures = [figure for group in groups for figure in group]
    print_table(
        title, ["What", "Figure"], [[each.what, with_unit(each.value, each.unit)] for each in figures]
    )
    print()
    for what, value, unit, at_least, under in figures:
        if at_least or under:
            report(what, value, unit, at_least=at_least, under=under)
