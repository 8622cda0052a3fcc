"""All against all."""

import os
from collections.abc import Iterable, Mapping
from itertools import combinations, permutations
from typing import Any

import numpy as np

from ...engine.rules.options import Options
from ...engine.validation import seed_or_fresh, whole_number
from ..duels.duel import MAX_GAMES, Duel
from ..duels.schedule import Progress, play_duels, worker_count
from ..entrants import AgentLike, Entrant, entrants_and_table
from .bradley_terry import ratings
from .standings import Standings

MAX_AGENTS = 64


def tournament(
    agents: Iterable[AgentLike] | Mapping[str, AgentLike],
    games: int = 1000,
    *,
    seed: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    on_error: str = "raise",
    **table: Any,
) -> Standings:
    """Play `games` games for each pairing of `agents`, rate them, and return the `Standings`.

    `agents` is a list of what `evaluate` takes, or a mapping from names to those. The other arguments are
    those of `evaluate`, but `workers` is every core by default.

    An agent that raises or plays an illegal move drops out, and the others finish. Then its `AgentFailure`
    is raised, with the standings as `so_far`. With `on_error="forfeit"` it loses only that game.
    """
    games, seed = whole_number("games", games, 1, MAX_GAMES), seed_or_fresh(seed)
    workers = worker_count(workers)
    field, options = _field(agents, table)
    # With two players, one set of games tells both sides' stories.
    pairs = list(combinations(field, 2) if options.players == 2 else permutations(field, 2))
    seeds = np.random.default_rng(seed).integers(2**53, size=len(pairs)).tolist()
    duels = [
        Duel(agent, vs, options, games, own, on_error) for (agent, vs), own in zip(pairs, seeds, strict=True)
    ]
    failures = play_duels(duels, workers, progress)

    rated = ratings([(duel.agent.name, duel.vs.name, duel.tally.decided) for duel in duels], options.players)
    order = list(dict.fromkeys([*(rating.agent for rating in rated), *(each.name for each in field)]))
    played = [duel for duel in duels if duel.tally.deals]
    if options.players == 2:
        played += [duel.mirrored() for duel in played]
    played.sort(key=lambda duel: (order.index(duel.agent.name), order.index(duel.vs.name)))
    standings = Standings(
        order, options.for_game(), seed, rated, [duel.result() for duel in played], failures
    )
    for failure in failures:
        failure.so_far = standings
    if failures:
        raise failures[0]
    return standings


def _field(
    agents: Iterable[AgentLike] | Mapping[str, AgentLike], table: Mapping[str, Any]
) -> tuple[list[Entrant], Options]:
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Iterable):
        raise ValueError("a tournament takes a list of agents")
    given = list(agents.items()) if isinstance(agents, Mapping) else [(None, agent) for agent in agents]
    if not 2 <= len(given) <= MAX_AGENTS:
        raise ValueError(f"a tournament takes 2 to {MAX_AGENTS} agents, not {len(given)}")
    field: dict[str, Entrant] = {}
    sides, options = entrants_and_table(given, table)
    for new in sides:
        unique, number = new.name, 1
        while unique in field:
            number += 1
            unique = f"{new.name} #{number}"
        field[unique] = Entrant(unique, new.agent)
    return list(field.values()), options
