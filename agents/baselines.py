"""`random` and `greedy`. Every published win rate is measured against them, so they never change."""

import numpy as np
from numpy.typing import NDArray

from ..engine import Batch
from ..engine.compiling.bits import bit, count, has, lowest, pick, substream
from ..engine.compiling.jit import kernel, rule
from ..engine.rules.cards import (
    CALL_CARDS,
    CALL_LAST_CARD,
    CARDS,
    FIRST_SUIT_MOVE,
    OF_RANK,
    OF_SUIT,
    POINTS,
    RANK,
    SUIT_MOVES,
    is_card,
)
from ..engine.rules.house import CRAZY_EIGHTS
from ..engine.rules.table import Table, TableArray
from ..engine.tables import Actions, Rows, Tables
from .base import BuiltInAgent


class RandomAgent(BuiltInAgent):
    name = "random"

    def choose(self, tables: Tables, rows: Rows) -> Actions:
        return _random_actions(tables.legal, rows, self._salt())

    def act_batch(self, batch: Batch) -> Actions:
        # Reading the tables themselves would pull them out of the other cores' caches.
        return _random_actions(batch.legal_sets(), np.arange(batch.size), self._salt())


class GreedyAgent(BuiltInAgent):
    name = "greedy"

    def choose(self, tables: Tables, rows: Rows) -> Actions:
        return greedy_actions(tables.array, rows, self._salt())


@rule
def greedy_move(table: Table, noise: np.uint64) -> int:
    candidates = _greedy_candidates(table)
    best, best_worth = 0, -1
    while candidates:
        move = lowest(candidates)
        candidates ^= bit(move)
        worth = _greedy_worth(table, move)
        if worth > best_worth:
            best, best_worth = 0, worth
        if worth == best_worth:
            best |= bit(move)
    return pick(best, noise)


@rule
def _greedy_candidates(table: Table) -> int:
    legal = table.legal
    if legal & CARDS & ~table.rules.wild:
        return legal & CARDS & ~table.rules.wild
    if legal & CARDS:
        return legal & CARDS
    if legal & SUIT_MOVES:
        return legal & SUIT_MOVES
    if has(legal, CALL_LAST_CARD):
        return bit(CALL_LAST_CARD)
    return legal if legal == bit(CALL_CARDS) else legal & ~bit(CALL_CARDS)


@rule
def _greedy_worth(table: Table, move: int) -> int:
    hand = table.seats[table.turn].hand
    if has(SUIT_MOVES, move):
        return count(hand & OF_SUIT[move - FIRST_SUIT_MOVE] & ~table.rules.wild)
    if not is_card(move):
        return 0
    return POINTS[move] if table.rules.game == CRAZY_EIGHTS else count(hand & OF_RANK[RANK[move]])


@kernel
def _random_actions(legal: NDArray[np.int64], rows: Rows, salt: np.uint64) -> Actions:
    actions = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        actions[index] = pick(legal[row], substream(salt, row)) if legal[row] else 0
    return actions


@kernel
def greedy_actions(tables: TableArray, rows: Rows, salt: np.uint64) -> Actions:
    actions = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        actions[index] = greedy_move(tables[row], substream(salt, row))
    return actions
