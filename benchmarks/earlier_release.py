"""This install beside another, whose Python is the argument. Without one, there is nothing to compare."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import report
from processes import Worker, environment, median_rates_of

from eights.arena import evaluate
from eights.engine.rules.house import GAMES, PRESETS

DECISIONS, GAMES_PLAYED = 3_000_000, 40_000
FIRST_RUN = """
from eights.agents import load
from eights.engine import Batch, Game

game, batch = Game(seed=1), Batch(size=8, seed=1)
game.play(load("champion").act(game.view(game.turn)))
batch.step(load("random").act_batch(batch))
"""


def stepping(other: str) -> None:
    teams = {f"{game}, earlier": [Worker("batch", python=other, game=game)] for game in GAMES}
    teams |= {game: [Worker("batch", game=game)] for game in GAMES}
    teams |= {preset: [Worker("batch", rules=preset)] for preset in PRESETS}
    rates = median_rates_of(teams)
    for name in (*GAMES, *PRESETS):
        earlier = rates[f"{name if name in GAMES else GAMES[0]}, earlier"]
        report(
            f"Batch, {name}, over the earlier",
            rates[name] / earlier,
            "×",
            at_least=0.9 if name in GAMES else 0.75,
        )


def champions(other: str) -> None:
    for game in GAMES:
        teams = {python: [Worker("champion", python=python, game=game)] for python in (sys.executable, other)}
        ours, earlier = median_rates_of(teams).values()
        report(f"The champion in batches, {game}, one core", ours, "moves/s")
        report("  over the earlier", ours / earlier, "×", at_least=3)


def trained(python: str, threads: int, *budget: str) -> tuple[float, float, bytes]:
    """The whole command's seconds, its decisions a second in training, and its opponent."""
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-m", "eights.cli", "train", "--single-hand", "--out", folder, *budget]
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=environment(threads), cwd=folder)
        seconds = time.perf_counter() - started
        stored = Path(folder, "checkpoint.safetensors").read_bytes()
        header = json.loads(stored[8 : 8 + int.from_bytes(stored[:8], "little")])
        counters = json.loads(header["__metadata__"]["eights"])["counters"]
        return (
            seconds,
            counters["decisions"] / counters["seconds"],
            Path(folder, "opponent.onnx").read_bytes(),
        )


def training(other: str, runs: int = 2) -> None:
    sides = {"two threads": (sys.executable, 2), "earlier": (other, 2), "one thread": (sys.executable, 1)}
    rates: dict[str, list[float]] = {name: [] for name in sides}
    for seed in range(runs):
        for name, side in sides.items():
            _, rate, opponent = trained(*side, "--decisions", str(DECISIONS), "--seed", str(seed))
            rates[name].append(rate)
            with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
                Path(file.name).write_bytes(opponent)
                result = evaluate(file.name, "greedy", GAMES_PLAYED, match=False, seed=1, workers=None)
            low, high = result.ci95
            print(f"{name}, seed {seed}: {result.win_rate:.1%} ({low:.1%} to {high:.1%}) against greedy")
    ours, earlier, alone = map(statistics.median, rates.values())
    report("eights train, two threads", ours, "decisions/s")
    report("  over the earlier", ours / earlier, "×", at_least=2)
    report("  over one thread", ours / alone, "×", at_least=1.6)


def waiting(other: str) -> None:
    pythons = (sys.executable, other)
    runs = [[trained(python, 2, "--minutes", str(1 / 60))[0] for python in pythons] for _ in range(3)]
    ours, earlier = map(statistics.median, zip(*runs, strict=True))
    report("The whole command for a one-second budget", ours, "s")
    report("  over the earlier", ours / earlier, "×", under=0.5)
    ours, earlier = map(first_run, pythons)
    report("A first move and a first step, with their compiling", ours, "s")
    report("  over the earlier", ours / earlier, "×", under=1)


def first_run(python: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        started, empty_cache = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([python, "-c", FIRST_RUN], check=True, capture_output=True, env=empty_cache, cwd=cache)
        return time.perf_counter() - started


if __name__ == "__main__":
    if len(sys.argv) < 2:
        print(
            "Not measured: name another install's Python, as in `make bench EARLIER=../old/.venv/bin/python`"
        )
        sys.exit()
    for measurement in (stepping, champions, training, waiting):
        measurement(os.path.abspath(sys.argv[1]))
