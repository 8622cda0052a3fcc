"""One agent against another."""

import os

from ..engine.rules.options import DEFAULT_MAX_MOVES, Options
from ..engine.validation import seed_or_fresh, whole_number
from .duel import MAX_GAMES, Duel
from .entrants import AgentLike, entrant
from .records import folder_for_records
from .result import Result
from .schedule import Progress, play_duels, worker_count


def evaluate(
    agent: AgentLike,
    vs: AgentLike = "greedy",
    games: int = 10_000,
    *,
    game: str = "crazy_eights",
    players: int = 2,
    seed: int | None = None,
    match: bool | None = None,
    calls: str | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
    record: str | os.PathLike[str] | None = None,
    workers: int | None = 1,
    progress: Progress | None = None,
) -> Result:
    """Play `agent` against `vs` in all the other seats. Each deal is played with `agent` in each seat.

    An agent is a name, an `.onnx` path or any object with `act(view)`. The table's options are `Game`'s.
    `record` is a folder to keep the games in. `workers=None` uses every core, for the same result.
    An agent that raises or plays an illegal move raises `AgentFailure`, which holds the result so far.
    """
    options = Options(game, players, match, calls, max_moves)
    games, seed = whole_number("games", games, 1, MAX_GAMES), seed_or_fresh(seed)
    workers = worker_count(workers)
    duel = Duel(entrant(agent, game), entrant(vs, game), options, games, seed)
    if record is not None:
        duel.record = folder_for_records(record)
    return _played(duel, workers, progress)


def spot_check(agent: AgentLike, vs: AgentLike, games: int, options: Options, seed: int) -> Result:
    """A trainer's evaluation. A network's time goes by the call, so it gets the largest batches."""
    sides = entrant(agent, options.game), entrant(vs, options.game)
    return _played(Duel(*sides, options, games, seed, rounds_wanted=1), workers=1, progress=None)


def _played(duel: Duel, workers: int, progress: Progress | None) -> Result:
    for failure in play_duels([duel], workers, progress):
        failure.so_far = duel.result()
        raise failure
    return duel.result()
