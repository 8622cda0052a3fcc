"""One agent against another, or two against the same one."""

import os
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.rules.options import Options
from ...engine.validation import seed_or_fresh, whole_number
from ..entrants import AgentLike, Entrant, entrant, entrants_and_table
from ..records import folder_for_records
from .comparison import Comparison, difference_interval
from .duel import MAX_GAMES, Duel
from .result import Result
from .rounds import Round
from .schedule import Progress, play_duels, worker_count
from .tally import Tally


def evaluate(
    agent: AgentLike,
    vs: AgentLike = "greedy",
    games: int = 10_000,
    *,
    seed: int | None = None,
    record: str | os.PathLike[str] | None = None,
    workers: int | None = 1,
    progress: Progress | None = None,
    on_error: str = "raise",
    **table: Any,
) -> Result:
    """Play `games` games with `agent` in one seat and `vs` in all the others, and return a `Result`.

    Each deal is played once with `agent` in each seat. An agent is a name, the path of an `.onnx` file, or
    any object with `act(view)`. If the object has `act_many(views)`, it is asked for many games' moves at
    once. `table` takes the options of `Game`: `game`, `players`, `match`, `calls`, `max_moves` and `rules`.
    Where it names no game or no rules, a file brings those that it was trained on; `rules="standard"` says
    that there are no house rules.

    `seed` repeats a run. `record` is a folder to keep the games in. `workers` is the number of threads, or
    None for every core; it never changes the result. `progress` is called with the numbers of games played
    and planned.

    An agent that raises or plays an illegal move raises `AgentFailure`, which holds the result so far. With
    `on_error="forfeit"`, your own agent loses that game instead, and the run goes on.
    """
    (one, other), options = entrants_and_table([(None, agent), (None, vs)], table)
    duel, workers = _duel(one, other, games, options, seed, on_error), worker_count(workers)
    if record is not None:
        duel.record = folder_for_records(record)
    return _played(duel, workers, progress)


def spot_check(agent: AgentLike, vs: AgentLike, games: int, options: Options, seed: int) -> Result:
    """A trainer's evaluation. A network's time goes by the call, so it gets the largest batches."""
    duel = _duel(entrant(agent, options), entrant(vs, options), games, options, seed)
    return _played(replace(duel, rounds_wanted=1), workers=1, progress=None)


def compare(
    a: AgentLike,
    b: AgentLike,
    vs: AgentLike = "greedy",
    games: int = 10_000,
    *,
    seed: int | None = None,
    workers: int | None = 1,
    progress: Progress | None = None,
    on_error: str = "raise",
    **table: Any,
) -> Comparison:
    """Play `a` and `b` against `vs` on the same deals, and return a `Comparison` of their win rates.

    Each plays `games` games. The other arguments are those of `evaluate`.
    """
    (one, other, third), options = entrants_and_table([(None, a), (None, b), (None, vs)], table)
    first = _duel(one, third, games, options, seed, on_error)
    second = replace(first, agent=other, tally=Tally())
    pairs = _Pairs(first)
    failures = play_duels([first, second], worker_count(workers), progress, abreast=pairs.add)
    # After a failure, one of them may have played further than the other.
    of_a = replace(first, tally=pairs.tallies[0]).result()
    of_b = replace(second, tally=pairs.tallies[1]).result()
    difference = (of_a.wins - of_b.wins) / max(of_a.games, 1)
    comparison = Comparison(of_a, of_b, difference, difference_interval(pairs.leads))
    for failure in failures:
        failure.so_far = comparison
        raise failure
    return comparison


class _Pairs:
    """Sets each round of the `first` duel beside the second's round of the same deals, which follows it."""

    def __init__(self, first: Duel) -> None:
        self._first = first
        self.tallies = Tally(), Tally()
        self.leads: Counter[tuple[int, int]] = Counter()

    def add(self, round_: Round) -> None:
        if round_.duel is self._first:
            self._waiting = round_
        elif not round_.failure:
            deals = np.arange(0, round_.size, round_.duel.options.players)
            games = np.diff(deals, append=round_.size)
            leads = np.add.reduceat(self._waiting.won.astype(int) - round_.won, deals)
            self.leads.update(zip(games.tolist(), leads.tolist(), strict=True))
            for tally, each in zip(self.tallies, (self._waiting, round_), strict=True):
                tally.add(each.tally)


def _duel(
    agent: Entrant, vs: Entrant, games: int, options: Options, seed: int | None, on_error: str = "raise"
) -> Duel:
    games, seed = whole_number("games", games, 1, MAX_GAMES), seed_or_fresh(seed)
    return Duel(agent, vs, options, games, seed, on_error)


def _played(duel: Duel, workers: int, progress: Progress | None) -> Result:
    for failure in play_duels([duel], workers, progress):
        failure.so_far = duel.result()
        raise failure
    return duel.result()
