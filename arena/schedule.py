"""Sharing rounds out between threads, so that their number changes no result."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from threading import Event

import numba

from ..engine.validation import whole_number
from .duel import Duel
from .failure import AgentFailure
from .rounds import Round
from .tally import totals

MAX_WORKERS = 1024

Progress = Callable[[int, int], None]
"""Is told the games played and the games planned."""


def worker_count(workers: int | None) -> int:
    every_core = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return whole_number("workers", every_core if workers is None else workers, 1, MAX_WORKERS)


def play_duels(duels: Sequence[Duel], workers: int, progress: Progress | None) -> list[AgentFailure]:
    """Fill in each duel's tally. An agent that fails plays no more, and the others go on.

    Compiled code and networks release the GIL, so threads are enough. A user's own object is only ever
    called from this thread, game after game, so it may keep state.
    """
    failures: list[AgentFailure] = []
    played, planned = 0, sum(duel.games for duel in duels)
    stop = Event()

    def goes_on(duel: Duel) -> bool:
        return all(failure.agent not in (duel.agent.name, duel.vs.name) for failure in failures)

    def start(round_: Round) -> Future[None] | None:
        return pool.submit(round_.play, stop) if workers > 1 and round_.duel.is_batched else None

    def rounds() -> Iterator[Round]:
        for duel in duels:
            for first_game in duel.rounds():
                if not goes_on(duel):
                    break
                yield Round(duel, first_game)

    waiting = rounds()
    started: deque[tuple[Round, Future[None] | None]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        while True:
            if progress:
                progress(played, planned)
            started.extend((new, start(new)) for new in islice(waiting, 2 * workers - len(started)))
            if not started:
                return failures
            round_, future = started.popleft()
            if goes_on(round_.duel):
                if future:
                    future.result()
                else:
                    round_.play(stop)
                round_.keep_records()
                round_.duel.tally.add(round_.tally)
                played += totals(round_.tally.deals)[0]
                if round_.failure:
                    failures.append(round_.failure)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
