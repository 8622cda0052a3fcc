"""`ismcts`: Monte Carlo search from the mover's information set.

Each simulation guesses the hidden cards, plays one candidate move, and finishes the hand with quick moves in
every seat. The tree is one move deep. All candidates meet the same guesses and the same luck, so that their
differences are the moves' own, and the worse half drops out after each stage (sequential halving).
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..engine.compiling.bits import bit, count, has, lowest, pick, substream
from ..engine.compiling.jit import kernel, rule
from ..engine.knowledge.guessing import guess_hidden_cards
from ..engine.rules.cards import CARDS, FIRST_SUIT_MOVE, OF_SUIT, SUIT_MOVES
from ..engine.rules.names import MOVES
from ..engine.rules.table import NOBODY, OVER, Table, TableArray
from ..engine.rules.turn import play
from ..engine.tables import Actions, Rows, Tables
from ..engine.validation import whole_number
from .base import BuiltInAgent
from .tips import sensible_moves, tips_move

DEFAULT_SIMULATIONS = 600
MAX_SIMULATIONS = 1_000_000
_LONGEST_SIMULATION = 300  # Moves. Fixed strategies can cycle for ever.
_WORTH_OF_A_LEAD = 2.0  # In log odds of winning a match, for a lead of the whole target.
_HEAD_START = 1.5  # In wins, for the move of `tips`: it stands unless the search finds a better one.
_ACTIONS = len(MOVES)

Totals = NDArray[np.float64]


class IsmctsAgent(BuiltInAgent):
    name = "ismcts"

    def __init__(self, seed: int | None = None, simulations: int = DEFAULT_SIMULATIONS) -> None:
        super().__init__(seed)
        self.simulations = whole_number("simulations", simulations, 1, MAX_SIMULATIONS)

    def choose(self, tables: Tables, rows: Rows) -> Actions:
        salt = self._salt()
        scratch, totals = np.zeros(2, tables.array.dtype), np.empty(_ACTIONS)
        # A call for each row, so that Ctrl-C is heard between searches.
        return np.array(
            [_search(tables.array, row, salt, self.simulations, scratch, totals) for row in rows], np.int64
        )


@kernel
def _search(
    tables: TableArray, row: int, salt: np.uint64, simulations: int, scratch: TableArray, totals: Totals
) -> int:
    stream = substream(salt, row)
    candidates = sensible_moves(tables[row])
    advised = tips_move(tables[row], stream)
    for move in range(_ACTIONS):
        totals[move] = 0
    totals[advised] = _HEAD_START

    guesses = 0
    while count(candidates) > 1 and simulations >= count(candidates):
        stages = math.ceil(math.log2(count(candidates)))
        for _ in range(max(simulations // (stages * count(candidates)), 1)):
            scratch[0] = tables[row]
            guess_hidden_cards(scratch[0], substream(stream, guesses))
            guesses += 1
            for move in range(_ACTIONS):
                if has(candidates, move):
                    scratch[1] = scratch[0]
                    totals[move] += _simulate(scratch[1], move)
                    simulations -= 1
        candidates = _best(candidates, totals, (count(candidates) + 1) // 2)
    return lowest(_best(candidates, totals, 1))


@rule
def _best(moves: int, totals: Totals, how_many: int) -> int:
    while count(moves) > how_many:
        worst = lowest(moves)
        for move in range(_ACTIONS):
            if has(moves, move) and totals[move] < totals[worst]:
                worst = move
        moves ^= bit(worst)
    return moves


@rule
def _simulate(table: Table, move: int) -> float:
    """Play `move` and the rest of this hand. Return the mover's chance of winning the game."""
    seat, is_match, choices = table.turn, table.is_match, table.seed
    table.is_match = table.manual_calls = False  # Nobody is expected to forget a call.
    table.moves, table.max_moves = 0, _LONGEST_SIMULATION
    while True:
        play(table, move)
        if table.phase == OVER:
            break
        move = _quick_move(table, choices)

    winner = table.winner
    if is_match and (winner == NOBODY or table.seats[winner].score < table.target):
        return _chance_in_match(table, seat)
    return 1 / table.players if winner == NOBODY else 1.0 if winner == seat else 0.0


@rule
def _quick_move(table: Table, choices: np.uint64) -> int:
    """Lay any card, a wild one last, and name the longest suit."""
    legal = table.legal
    if count(legal) == 1:
        return lowest(legal)
    if legal & CARDS:
        plain = legal & CARDS & ~table.rules.wild
        return pick(plain if plain else legal & CARDS, substream(choices, table.moves))
    if legal & SUIT_MOVES:
        hand, longest = table.seats[table.turn].hand & ~table.rules.wild, 0
        for suit in range(1, 4):
            if count(hand & OF_SUIT[suit]) > count(hand & OF_SUIT[longest]):
                longest = suit
        return FIRST_SUIT_MOVE + longest
    return lowest(legal)


@rule
def _chance_in_match(table: Table, seat: int) -> float:
    own = everyone = 0.0
    for other in range(table.players):
        progress = min(max(table.seats[other].score / table.target, -1.0), 1.0)
        odds = math.exp(_WORTH_OF_A_LEAD * progress)
        everyone += odds
        if other == seat:
            own = odds
    return own / everyone
