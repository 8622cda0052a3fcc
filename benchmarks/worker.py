"""Work that `processes.Worker` times in another process. It uses only names that every release has."""

import json
import sys
import time

from measure import Work

from eights.agents import load
from eights.engine import Batch

SECONDS_A_TURN = 0.1


def batch_play(size: int = 4096, warm_up: int = 100, **table: object) -> Work:
    batch, agent = Batch(size=size, seed=0, **table), load("random", seed=0)

    def work() -> int:
        batch.step(agent.act_batch(batch))
        return size

    for _ in range(warm_up):  # Until the tables are at every stage of a game.
        work()
    return work


def champion_moves(size: int = 4096, **table: object) -> Work:
    batch, champion = Batch(size=size, seed=0, **table), load("champion")
    for _ in range(40):
        batch.step(champion.act_batch(batch))
    return lambda: len(champion.act_batch(batch))


if __name__ == "__main__":
    job = {"batch": batch_play, "champion": champion_moves}[sys.argv[1]](**json.loads(sys.argv[2]))
    print("ready", flush=True)
    for _ in sys.stdin:
        done, started = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - started) < SECONDS_A_TURN:
            done += job()
        print(done / elapsed, flush=True)
