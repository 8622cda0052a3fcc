"""A learned opponent's levels. The lower ones are weaker as people are, and make no absurd move.

On some moves such a player has forgotten the history and the pile. On some it does not think at all, and
makes the obvious move.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiling.bits import bit, has, lowest
from ...engine.compiling.jit import rule
from ...engine.compiling.lone import lone_kernel
from ...engine.knowledge.features import seen_pile
from ...engine.knowledge.layout import NO_DISCARDS, NO_HISTORY
from ...engine.rules.bags import size_in
from ...engine.rules.cards import (
    CALL_LAST_CARD,
    CALL_NONE,
    CARDS,
    END,
    FIRST_SUIT_MOVE,
    OF_RANK,
    OF_SUIT,
    RANK,
    SUIT,
    SUIT_MOVES,
)
from ...engine.rules.notation import plain_word
from ...engine.rules.options import Options
from ...engine.rules.table import GO_ON, Table, TableArray
from ...engine.tables import Rows, Tables
from ...engine.validation import one_of
from ..bots.tips import keeping_a_finisher, naming_the_packs_suits
from .learned import LearnedAgent, Network, Prediction

LEVELS = ("easy", "medium", "hard")
"""The names of a learned opponent's levels, which `load` takes."""

_APPEAL_OF_CLOSING = 1000


class Frailty(NamedTuple):
    """Shares of a level's moves. One roll decides both, so a lapse is also forgetful."""

    forgets: float
    lapses: float


FRAILTIES = {"easy": Frailty(forgets=1.0, lapses=0.95), "medium": Frailty(forgets=0.5, lapses=0.2)}


class AtLevel(LearnedAgent):
    """The network of `agent`, played at one of `LEVELS`. Without a `seed`, it shares that agent's chance."""

    def __init__(self, agent: LearnedAgent, level: str, seed: int | None = None) -> None:
        super().__init__(agent.name, agent._network, seed)
        self.level, self._agent = one_of("level", plain_word(level), LEVELS), agent
        if seed is None:
            self._rng = agent._rng

    @property
    def probabilities(self) -> Any:
        """A lower level rolls dice before it thinks, so it has no such method, and `hasattr` says so."""
        if self.level in FRAILTIES:
            raise AttributeError(f"the level {self.level} cannot give its moves' probabilities")
        return super().probabilities

    def _network_for(self, options: Options) -> Network:
        return self._agent._network_for(options)

    def _predict(self, tables: Tables, rows: Rows) -> Prediction:
        if self.level not in FRAILTIES:
            return super()._predict(tables, rows)
        frailty, rolls = FRAILTIES[self.level], self._rng.random(len(rows))
        recalled = tables.take(rows)
        recalled.missing[rolls < frailty.forgets] |= 1 << NO_HISTORY | 1 << NO_DISCARDS
        thought = super()._predict(recalled, np.arange(len(rows)))
        lapses, is_shipped = rolls < frailty.lapses, self._network is None
        return thought.among(_narrowed(tables.array, rows, thought.moves, lapses, is_shipped))


@lone_kernel
def _narrowed(
    tables: TableArray,
    rows: Rows,
    considered: NDArray[np.int64],
    lapses: NDArray[np.bool_],
    keeps_to_the_pack: bool,
) -> NDArray[np.int64]:
    """For each row, the reasonable moves among those `considered`; in a lapse, the obvious one."""
    moves = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        reasonable = _reasonable_moves(tables[row])
        if keeps_to_the_pack:
            reasonable = naming_the_packs_suits(tables[row], reasonable)
        moves[index] = reasonable & considered[index]
        if lapses[index] or not moves[index]:
            moves[index] = bit(_obvious_move(tables[row], reasonable))
    return moves


@rule
def _reasonable_moves(table: Table) -> int:
    legal = keeping_a_finisher(table, table.legal)
    hand, wild = table.seats[table.turn].hand.kinds, table.rules.wild
    can_go_out = table.phase == GO_ON and hand != 0 and hand & ~OF_RANK[RANK[lowest(hand)]] == 0
    ordinary = CARDS & ~wild | bit(END) | bit(CALL_LAST_CARD)
    for suit in range(4):
        if hand & ~wild & OF_SUIT[suit]:
            ordinary |= bit(FIRST_SUIT_MOVE + suit)
    for moves in (hand if can_go_out else 0, ordinary, SUIT_MOVES, wild | bit(CALL_NONE)):
        if legal & moves:
            return legal & moves
    return legal


@rule
def _obvious_move(table: Table, moves: int) -> int:
    best = lowest(moves)
    for move in range(best, CALL_NONE + 1):
        if has(moves, move) and _appeal(table, move) > _appeal(table, best):
            best = move
    return best


@rule
def _appeal(table: Table, move: int) -> int:
    """A beginner lays one card a turn, of a suit that is little in sight, and names their longest suit."""
    hand, plain = table.seats[table.turn].hand, CARDS & ~table.rules.wild
    if has(SUIT_MOVES, move):
        return _APPEAL_OF_CLOSING + size_in(hand, plain & OF_SUIT[move - FIRST_SUIT_MOVE])
    if not has(plain, move):  # It is `end`, or else all the moves are wild cards.
        return _APPEAL_OF_CLOSING
    suit, points = OF_SUIT[SUIT[move]], table.rules.points[move] if table.is_match else 0
    return points - size_in(hand, plain & suit) - size_in(seen_pile(table), suit)
