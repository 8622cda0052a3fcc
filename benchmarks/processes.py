"""Other processes beside a benchmark: the `eights` command, and timed workers."""

import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def running(*arguments: str) -> Iterator[Any]:
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "eights.cli", *arguments], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving() -> Iterator[str]:
    """The champion on a free port of the loopback interface. Yields the address."""
    with running("serve", "champion", "--port", "0") as server:
        yield next(found for line in server.stderr for found in re.findall(r"at http://(\S+),", line))


def environment(threads: int) -> dict[str, str]:
    return os.environ | dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"), str(threads))


class Worker:
    """A job of `worker.py` in a process of its own: on so many threads, and perhaps of another install."""

    def __init__(self, job: str, threads: int = 1, python: str = sys.executable, **options: object) -> None:
        command = [python, Path(__file__).with_name("worker.py"), job, json.dumps(options)]
        pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
        self.process: Any = subprocess.Popen(command, env=environment(threads), text=True, **pipes)
        assert self.process.stdout.readline() == "ready\n"


def median_rates_of(teams: Mapping[str, Sequence[Worker]], rounds: int = 21) -> dict[str, float]:
    """Units a second for each team, whose workers run at once. The teams take turns, and are then closed."""
    rates: dict[str, list[float]] = {name: [] for name in teams}
    for _ in range(rounds):
        for name, workers in teams.items():
            for worker in workers:
                print(file=worker.process.stdin, flush=True)
            rates[name].append(sum(float(worker.process.stdout.readline()) for worker in workers))
    for workers in teams.values():
        for worker in workers:
            worker.process.communicate()
    return {name: statistics.median(each) for name, each in rates.items()}
