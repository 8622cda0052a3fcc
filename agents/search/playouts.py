"""Playouts: a network plays a few turns in every seat, to tell how well a position stands.

A network is quick only when it is given many rows. So a search does not play its own playouts. It is a
generator that yields the ones it wants and is sent their outcomes, and many searches share each round.
"""

from collections import deque
from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...engine.compiling.bits import GOLDEN_STEP, substream
from ...engine.compiling.jit import kernel
from ...engine.rules.bags import loaded
from ...engine.rules.table import KEPT_EVENTS, OPEN, TableArray
from ...engine.tables import Actions, Rows, Seeds, Tables
from ..networks.learned import Floats, LearnedAgent, predict
from ..stopping import stop_if_asked

# A playout averages the network's win chance over so many of the searcher's turns.
_TURNS_AGAINST_ONE, _TURNS_AGAINST_MORE = 6, 2
_DECISIONS_A_SEAT = 5  # After so many, the searcher's next turn is the last, and stands for those left.
_LONGEST_PLAYOUT = 40  # Decisions. Fixed strategies can cycle for ever.
_DECISIONS_ALIKE = 5  # Later ones hardly ever look the same in two playouts.
_PLAYOUTS_A_ROUND = 2048

Outcomes = NDArray[np.float64]
T = TypeVar("T")


class Playouts(NamedTuple):
    """Each of `moves` in each of `deals`, which are guesses at one position, as they turn out for `seat`."""

    deals: Tables
    moves: Actions
    seat: int


Searching = Generator[Playouts, Outcomes, T]


def run_batched(searches: Iterable[Searching[T]], model: LearnedAgent) -> list[T]:
    """What each search returns, with `model` playing their playouts. None depends on its company."""
    queue: deque[tuple[int, Searching[T], Outcomes | None]]
    queue = deque((number, search, None) for number, search in enumerate(searches))
    results: dict[int, T] = {}
    while queue:
        asking, asked, size = [], [], 0
        while queue and size < _PLAYOUTS_A_ROUND:
            number, search, outcomes = queue.popleft()
            try:
                playouts = next(search) if outcomes is None else search.send(outcomes)
            except StopIteration as finished:
                results[number] = finished.value
            else:
                asking.append((number, search))
                asked.append(playouts)
                size += len(playouts.moves) * len(playouts.deals)
        # Searches that have begun go first, so that few hold memory at once.
        for (number, search), outcomes in zip(asking, _outcomes_of(asked, model), strict=True):
            queue.appendleft((number, search, outcomes))
    return [results[number] for number in sorted(results)]


def _outcomes_of(asked: list[Playouts], model: LearnedAgent) -> list[Outcomes]:
    """For each that was asked, moves × deals."""
    if not asked:
        return []
    origins = np.repeat(range(len(asked)), [len(each.deals) for each in asked])
    copies = np.array([len(each.moves) for each in asked])[origins]
    tables = Tables.joined([each.deals for each in asked]).take(np.arange(len(origins)).repeat(copies))
    moves = np.concatenate([np.tile(each.moves, len(each.deals)) for each in asked])
    tables.play(np.arange(len(tables)), moves)

    origins = origins.repeat(copies)
    chances = _played_on(tables, np.array([each.seat for each in asked])[origins], origins, model)
    return [chances[origins == number].reshape(len(each.deals), -1).T for number, each in enumerate(asked)]


def _played_on(tables: Tables, seats: Rows, origins: Rows, model: LearnedAgent) -> Outcomes:
    """The chance that each table's seat wins the game, which in a match is the whole match."""
    legal, turn, phase, players = tables.legal, tables.turn, tables.phase, tables.players
    ahead = np.where(players == 2, _TURNS_AGAINST_ONE, _TURNS_AGAINST_MORE)
    totals, turns, latest = np.zeros(len(tables)), np.zeros_like(ahead), 1 / players
    rows = tables.in_play()
    for decisions in range(_LONGEST_PLAYOUT):
        stop_if_asked()
        if not len(rows):
            break
        if decisions < _DECISIONS_ALIKE:
            actions, win_chances = _best_moves_shared(model, tables, rows, origins)
        else:
            actions, win_chances = _best_moves(model, tables, rows)
        opens = (turn[rows] == seats[rows]) & (phase[rows] == OPEN)
        opening = rows[opens]
        latest[opening] = win_chances[opens]
        totals[opening] += win_chances[opens]
        turns[opening] += 1
        is_last_turn = (turns[rows] == ahead[rows]) | (decisions >= _DECISIONS_A_SEAT * players[rows])
        goes_on = ~(opens & is_last_turn)
        rows = rows[goes_on]
        tables.play(rows, actions[goes_on])
        rows = rows[legal[rows] != 0]
    in_the_end = np.where(legal == 0, tables.winner == seats, latest)
    return (totals + (ahead - turns) * in_the_end) / ahead


def _best_moves(model: LearnedAgent, tables: Tables, rows: Rows) -> tuple[Actions, Floats]:
    """Each row's move and win chance."""
    prediction = predict(model, tables, rows)
    assert prediction.win_chances is not None
    return prediction.best(), prediction.win_chances


def _best_moves_shared(
    model: LearnedAgent, tables: Tables, rows: Rows, origins: Rows
) -> tuple[Actions, Floats]:
    """The same, but rows that look alike to their mover share one answer. That saves a tenth of the work."""
    knowledge = _knowledge_digests(tables.array, rows, origins)
    _, distinct, alike = np.unique(knowledge, return_index=True, return_inverse=True)
    actions, win_chances = _best_moves(model, tables, rows[distinct])
    return actions[alike], win_chances[alike]


@kernel
def _knowledge_digests(tables: TableArray, rows: Rows, origins: Rows) -> Seeds:
    """For each row, a hash of where its playout began and of all that its mover has seen since."""
    digests = np.empty(len(rows), np.uint64)
    for index, row in enumerate(rows):
        table, digest = tables[row], np.uint64(origins[row])
        for bag in (loaded(table.seats[table.turn].hand), loaded(table.discards)):
            for cards in bag:
                digest = substream(digest, cards)
        digest = substream(substream(digest, table.legal), 64 * table.turn + table.top)
        for seat in range(table.players):
            digest = substream(digest, table.seats[seat].score)
        for number in range(max(table.events - KEPT_EVENTS, 0), table.events):
            event = table.history[number % KEPT_EVENTS]
            digest = digest * GOLDEN_STEP + np.uint64(event.seat << 16 | event.move << 8 | event.took)
        digests[index] = digest
    return digests
