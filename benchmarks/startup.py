"""How long a new process takes to answer, once compiled code is cached."""

import statistics
import subprocess
import sys
import time

from measure import report

FIRST_MOVE = """
from eights.agents import load
from eights.engine import Game

game = Game("crazy_eights", seed=1)
game.play(load("champion").act(game.view(game.turn)))
"""


def seconds_for(*arguments: str, runs: int = 5) -> float:
    seconds = []
    for _ in range(1 + runs):  # The first may compile.
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds[1:])


if __name__ == "__main__":
    report("eights --help", seconds_for("-m", "eights.cli", "--help"), "s", under=0.5)
    report("From process start to the champion's first move", seconds_for("-c", FIRST_MOVE), "s", under=2)
