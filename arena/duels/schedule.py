"""Sharing rounds out between threads, so that their number changes no result."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from threading import Event

from ...agents.stopping import run_stoppable
from ...engine.compiling.threads import thread_count
from ...engine.validation import whole_number
from ..failure import AgentFailure
from .duel import Duel
from .rounds import Round
from .tally import totals

MAX_WORKERS = 1024

_log = logging.getLogger("eights.arena")

Progress = Callable[[int, int], None]
"""Is told the games played and the games planned."""


def worker_count(workers: int | None) -> int:
    return whole_number("workers", thread_count() if workers is None else workers, 1, MAX_WORKERS)


def play_duels(
    duels: Sequence[Duel],
    workers: int,
    progress: Progress | None,
    abreast: Callable[[Round], None] | None = None,
) -> list[AgentFailure]:
    """Fill in each duel's tally. An agent that fails plays no more, and the others go on.

    With `abreast`, duels of one length take turns, a round each. It is told of each round as it ends, and a
    failure stops them all.

    Compiled code and networks release the GIL, so threads are enough. A user's own object is only ever
    called from this thread, so it needs no lock.
    """
    failures: list[AgentFailure] = []
    have_forfeited: set[str] = set()
    played, planned = 0, sum(duel.games for duel in duels)
    stop = Event()

    def goes_on(duel: Duel) -> bool:
        return all(
            not abreast and failure.agent not in (duel.agent.name, duel.vs.name) for failure in failures
        )

    def start(round_: Round) -> Future[None] | None:
        return (
            pool.submit(run_stoppable, stop, round_.play) if workers > 1 and round_.duel.is_built_in else None
        )

    def rounds() -> Iterator[Round]:
        for together in [duels] if abreast else [[duel] for duel in duels]:
            for first_game in together[0].rounds():
                if not goes_on(together[0]):
                    break
                yield from (Round(duel, first_game) for duel in together)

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
                    round_.play()
                round_.keep_records()
                round_.duel.tally.add(round_.tally)
                played += totals(round_.tally.deals)[0]
                if abreast:
                    abreast(round_)
                for name, forfeit in round_.first_forfeits.items():
                    if name not in have_forfeited:  # A count alone would not tell a wrong key from poor play.
                        have_forfeited.add(name)
                        _log.warning("%s forfeited its first game: it %s", name, forfeit.problem)
                if round_.failure:
                    failures.append(round_.failure)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
