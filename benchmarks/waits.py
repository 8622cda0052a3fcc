"""The waits that users meet, in this install and in an earlier one, which take turns.

The earlier one is the Python given as the argument, or else the release below, taken from git.
"""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from measure import (
    Figure,
    print_figures,
    print_table,
    report,
    scaled,
    win_rate,
    with_interval,
    with_unit,
)
from processes import EIGHTS, FIRST_MOVE, Install, Worker
from safetensors import safe_open

from eights.agents import load
from eights.arena.duels.tally import interval
from eights.engine import Game
from eights.engine.rules.house import PRESETS

RELEASE = "d26018f"
EARLIER, NOW = SIDES = range(2)
NAMES = ("earlier", "now")
DECISIONS, HANDS_FOR_A_WIN_RATE = scaled(2_000_000), scaled(40_000)
MAU_MAU = {key: value for key, value in PRESETS["mau_mau"].items() if key != "points"}  # As both have it.
TABLES = {
    "Crazy Eights": ({"game": "crazy_eights"}, 1),
    "Black Jack": ({"game": "black_jack"}, 1),
    "`mau_mau`": ({"rules": MAU_MAU}, 1.3),
}
"""Each with its target."""


class Wait(NamedTuple):
    what: str
    unit: str
    times: Sequence[float]
    """Of each side."""
    target: float | None = None

    def cells(self) -> list[str]:
        ratio = self.times[EARLIER] / self.times[NOW]
        verdict = f"{self.target}×: {'met' if ratio >= self.target else 'MISSED'}" if self.target else ""
        times = (with_unit(time, self.unit) for time in self.times)
        return [self.what, *times, f"{ratio:.2f}×", verdict]


def in_order(repeat: int) -> Sequence[int]:
    """The sides alternate in going first, so that a drift favours neither."""
    return SIDES[::-1] if repeat % 2 else SIDES


def turns(repeats: int) -> Iterator[tuple[int, int]]:
    """Each repeat and side."""
    return ((repeat, side) for repeat in range(scaled(repeats)) for side in in_order(repeat))


def from_a_new_install(installs: Sequence[Install]) -> Iterator[Wait]:
    """The best of the repeats, each with nothing compiled."""
    for what, arguments, repeats, target in (
        ("the champion's first move", ("-c", FIRST_MOVE), 2, 5),
        ("a first `eights eval`", (*EIGHTS, "eval", "champion", "--games", "100", "--seed", "1"), 1, None),
    ):
        seconds: list[list[float]] = [[], []]
        for _, side in turns(repeats):
            seconds[side].append(installs[side].seconds_for(*arguments, as_new=True))
        yield Wait(f"From a new install to {what}", "s", [min(each) for each in seconds], target)


class Training(NamedTuple):
    microseconds: float
    """For each decision, by the run's own clock, which leaves out its start and its export."""
    whole_seconds: float
    win_rate: str


def trained(
    install: Install, threads: int, seed: int, rules: dict[str, Any] | None, decisions: int
) -> Training:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--single-hand", "--decisions", str(decisions), "--seed", str(seed), "--out", folder]
        flags += [f"--rule={key}={json.dumps(value)}" for key, value in (rules or {}).items()]
        seconds = install.seconds_for(*EIGHTS, "train", *flags, threads=threads)
        with safe_open(Path(folder, "checkpoint.safetensors"), "numpy") as checkpoint:
            counters = json.loads(checkpoint.metadata()["eights"])["counters"]
        opponent = Path(folder, "opponent.onnx")
        wins = win_rate(opponent, "greedy", HANDS_FOR_A_WIN_RATE, 1, match=False, rules=rules)
    return Training(1e6 * counters["seconds"] / counters["decisions"], seconds, wins)


def training(installs: Sequence[Install]) -> Iterator[Wait]:
    """The median of five seeds."""
    setups = {"one thread": (1, None), "two threads": (2, None), "`mau_mau`, two threads": (2, MAU_MAU)}
    for rules in (None, MAU_MAU):
        with ThreadPoolExecutor() as both:  # To compile.
            list(both.map(partial(trained, threads=1, seed=0, rules=rules, decisions=1), installs))
    runs: dict[str, list[list[Training]]] = {name: [[], []] for name in setups}
    rows = []
    for seed, (name, (threads, rules)) in itertools.product(range(scaled(5)), setups.items()):
        for side in in_order(seed):  # One straight after the other, since a shared machine's speed drifts.
            runs[name][side].append(run := trained(installs[side], threads, seed, rules, DECISIONS))
            rows.append([name, NAMES[side], seed, f"{run.microseconds:.2f} µs", run.win_rate])
    title = f"Training for {DECISIONS:,} decisions, and then {HANDS_FOR_A_WIN_RATE:,} hands against greedy"
    print_table(title, ["Run", "Install", "Seed", "A decision", "Wins"], sorted(rows))

    def medians(name: str, figure: str = "microseconds") -> list[float]:
        return [statistics.median(getattr(run, figure) for run in side) for side in runs[name]]

    one, two = medians("one thread"), medians("two threads")
    print()
    report("Training on two threads against one, earlier", one[EARLIER] / two[EARLIER], "×")
    report("Training on two threads against one, now", one[NOW] / two[NOW], "×", at_least=1.6)
    for name, target in zip(setups, (None, 1, 1.2), strict=True):
        yield Wait(f"A decision of `eights train`, {name}", "µs", medians(name), target)
    whole = medians("two threads", "whole_seconds")
    yield Wait(f"All of `eights train --decisions {DECISIONS}`, two threads", "s", whole)


def warm_up(workers: Sequence[Worker], job: str, **options: Any) -> None:
    for worker in [worker.start(job, **options) for worker in workers]:
        worker.finish()


def stepping(workers: Sequence[Worker], steps: int = 15, size: int = 4096) -> Iterator[Wait]:
    """The median of the turns. Both sides play the same random games, which their digests confirm."""
    for title, (table, target) in TABLES.items():
        warm_up(workers, "step", steps=100, size=size, **table)  # Until the games are at every stage.
        nanoseconds: list[list[float]] = [[], []]
        digests = [0, 0]
        for _, side in turns(101):
            seconds, digests[side] = workers[side].start("step", steps=steps, size=size, **table).finish()
            nanoseconds[side].append(1e9 * seconds / steps / size)
        if digests[EARLIER] != digests[NOW]:
            raise RuntimeError(f"{title}: the two installs played different games")
        medians = [statistics.median(each) for each in nanoseconds]
        yield Wait(f"A decision in a `Batch`, one core, {title}", "ns", medians, target)


def master(workers: Sequence[Worker], hands: int = scaled(32)) -> Iterator[Wait]:
    """The mean over the same deals. Each turn has new ones, so that the win rates rest on them all."""
    warm_up(workers, "duel", agent="master", games=1, seed=0)
    seconds, wins, played = [0.0, 0.0], [0, 0], [0, 0]
    for repeat, side in turns(2):
        taken, won = workers[side].start("duel", agent="master", games=hands, seed=1 + repeat).finish()
        seconds[side] += taken
        wins[side] += won
        played[side] += hands
    for name, won, games in zip(NAMES, wins, played, strict=True):
        rate = with_interval(won / games, interval({(1, 1): won, (1, 0): games - won}))
        print(f"master, {name}, wins {rate} of {games} hands against greedy")
    means = [1000 * taken / games for taken, games in zip(seconds, played, strict=True)]
    yield Wait("A hand of `eights eval master`, one core", "ms", means)


def greedy_hand(seed: int) -> dict[str, Any]:
    """A record. The seeds take turns at the two games and at a table where drawing is a choice."""
    tables = [{"match": False}, {"game": "black_jack"}, {"rules": "draw_one", "match": False}]
    game, greedy = Game(**tables[seed % len(tables)], seed=seed), load("greedy", seed)
    while not game.over:
        game.play(greedy.act(game.view(game.turn)))
    return game.record()


def reviews(workers: Sequence[Worker]) -> Iterator[Wait]:
    """The mean over the same records, with both seats reviewed."""
    for seed in range(3):  # Each kind of table has kernels of its own.
        warm_up(workers, "losses", record=greedy_hand(seed))
    seconds: list[list[float]] = [[], []]
    losses: list[list[float]] = [[], []]
    for seed, side in turns(6):
        taken, lost = workers[side].start("losses", record=greedy_hand(seed)).finish()
        seconds[side].append(taken)
        losses[side] += lost
    for name, lost in zip(NAMES, losses, strict=True):
        mean = 100 * statistics.mean(lost)
        print(f"Reviews, {name}, find {mean:.2f} points lost in each of {len(lost)} decisions")
    yield Wait("A review of a hand, one core", "s", [statistics.mean(each) for each in seconds])


def main(earlier: Install) -> None:
    installs, waits = (earlier, Install()), []
    try:
        with Worker(earlier) as theirs, Worker(Install()) as ours:
            for measured in (stepping, master, reviews):
                waits += measured((theirs, ours))
        for measured in (training, from_a_new_install):
            waits += measured(installs)
    finally:  # What was measured before a failure is still worth having.
        head = ["Wait", "Earlier", "Now", "Quicker by", "Target"]
        print_table("Beside the earlier install", head, [wait.cells() for wait in waits])
        print_figures("Waits", (Figure(wait.what, wait.times[NOW], wait.unit) for wait in waits))


if __name__ == "__main__":
    try:
        other = Install(os.path.abspath(sys.argv[1])) if sys.argv[1:] else Install.of_commit(RELEASE)
    except (OSError, subprocess.CalledProcessError):
        print(f"Not measured: git has no {RELEASE} here. Name an install: make bench EARLIER=path/to/python")
    else:
        main(other)
