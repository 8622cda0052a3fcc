"""Work that `processes.Worker` times in another process. It uses only names that every release has."""

import functools
import json
import sys
import time
import zlib
from typing import Any

from eights.agents import BuiltInAgent, load
from eights.arena import evaluate, review
from eights.engine import Batch


@functools.cache
def _in_play(size: int, table: str) -> tuple[Batch, BuiltInAgent]:
    return Batch(size=size, seed=0, **json.loads(table)), load("random", seed=0)


def step(steps: int, size: int = 4096, **table: Any) -> int:
    """Random play, going on from the last call. Returns a digest of where the games stand."""
    batch, agent = _in_play(size, json.dumps(table))
    for _ in range(steps):
        batch.step(agent.act_batch(batch))
    return zlib.crc32(batch.action_mask.tobytes())


def duel(agent: str, games: int, seed: int) -> int:
    """Returns its wins in single hands against `greedy`."""
    return evaluate(agent, "greedy", games, match=False, seed=seed, workers=1).wins


def losses(record: dict[str, Any]) -> list[float]:
    """What a review says that each decision lost."""
    return [decision.loss for decision in review(record).decisions]


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (step, duel, losses)}
    for line in sys.stdin:
        name, options = json.loads(line)
        started = time.perf_counter()
        found = jobs[name](**options)
        print(json.dumps([time.perf_counter() - started, found]), flush=True)
