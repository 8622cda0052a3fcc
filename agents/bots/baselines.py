"""`random` and `greedy`. Every published win rate is measured against them, so they never change."""

from abc import abstractmethod

import numpy as np

from ...engine import MOVES, Batch
from ...engine.batch import legal_sets_of
from ...engine.compiling.bits import bit, has, lowest, pick, substream
from ...engine.compiling.jit import rule
from ...engine.compiling.lone import lone_kernel
from ...engine.rules.bags import size_in
from ...engine.rules.cards import (
    CALL_CARDS,
    CALL_LAST_CARD,
    CARDS,
    FIRST_SUIT_MOVE,
    OF_RANK,
    OF_SUIT,
    RANK,
    SUIT_MOVES,
    is_card,
)
from ...engine.rules.table import Table, TableArray
from ...engine.tables import Actions, Rows, Tables, masks_of
from ..base import KnownPolicyAgent, MoveSets, Probabilities


class Bot(KnownPolicyAgent):
    """An agent that narrows the legal moves to its favourites, and plays any one of those."""

    @abstractmethod
    def _favourites(self, tables: Tables, rows: Rows) -> MoveSets:
        """For each of these rows, the set of moves that it likes best."""

    def _choose(self, tables: Tables, rows: Rows) -> Actions:
        return one_of_each(self._favourites(tables, rows), rows, self._salt())

    def _policy(self, tables: Tables, rows: Rows) -> Probabilities:
        return evenly_among(self._favourites(tables, rows))


class RandomAgent(Bot):
    name = "random"

    def _favourites(self, tables: Tables, rows: Rows) -> MoveSets:
        return tables.legal[rows]

    def act_batch(self, batch: Batch) -> Actions:
        # Reading the tables themselves would pull them out of the other cores' caches.
        return one_of_each(legal_sets_of(batch), np.arange(batch.size), self._salt())


class GreedyAgent(Bot):
    name = "greedy"

    def _favourites(self, tables: Tables, rows: Rows) -> MoveSets:
        return greedy_favourites(tables.array, rows)


def evenly_among(moves: MoveSets) -> Probabilities:
    masks = masks_of(moves, len(MOVES))
    return masks / masks.sum(axis=1, keepdims=True)


@lone_kernel
def one_of_each(moves: MoveSets, rows: Rows, salt: np.uint64) -> Actions:
    """A random member of each row's set, or 0 if it is empty."""
    actions = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        actions[index] = pick(moves[index], substream(salt, row)) if moves[index] else 0
    return actions


@lone_kernel
def greedy_favourites(tables: TableArray, rows: Rows) -> MoveSets:
    moves = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        moves[index] = _greedy_moves(tables[row])
    return moves


@rule
def _greedy_moves(table: Table) -> int:
    candidates = _greedy_candidates(table)
    best, best_value = 0, -1
    while candidates:
        move = lowest(candidates)
        candidates ^= bit(move)
        value = _greedy_value(table, move)
        if value > best_value:
            best, best_value = 0, value
        if value == best_value:
            best |= bit(move)
    return best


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
def _greedy_value(table: Table, move: int) -> int:
    hand = table.seats[table.turn].hand
    if has(SUIT_MOVES, move):
        return size_in(hand, OF_SUIT[move - FIRST_SUIT_MOVE] & ~table.rules.wild)
    if not is_card(move):
        return 0
    return table.rules.points[move] if table.is_scored else size_in(hand, OF_RANK[RANK[move]])
