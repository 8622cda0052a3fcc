"""`ismcts`: flat Monte Carlo search. Despite its name it grows no tree, and it has learned nothing.

Each simulation guesses the hidden cards, plays one candidate move, and finishes the hand with quick moves in
every seat. All candidates meet the same guesses and the same luck, so that their differences are the moves'
own, and the worse half drops out after each stage (sequential halving).
Where the rules allow a draw by choice it is a candidate too, but the quick moves never make one.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...engine.compiling.bits import count, has, lowest, members, pick, substream
from ...engine.compiling.jit import kernel, rule
from ...engine.knowledge.guessing import guess_hidden_cards
from ...engine.rules.bags import size_in
from ...engine.rules.cards import CARDS, DRAW, FIRST_SUIT_MOVE, OF_SUIT, PASS, SUIT_MOVES
from ...engine.rules.names import MOVES
from ...engine.rules.table import NOBODY, OPEN, OVER, Table, TableArray
from ...engine.rules.turn import play
from ...engine.tables import Actions, Rows, Tables
from ...engine.validation import whole_number
from ..base import BuiltInAgent
from ..bots.tips import keeping_a_finisher, naming_the_packs_suits, sensible_moves, tips_moves
from ..stopping import stop_if_asked

DEFAULT_SIMULATIONS = 600
MAX_SIMULATIONS = 1_000_000
_LONGEST_SIMULATION = 300  # Moves. Fixed strategies can cycle for ever.
_VALUE_OF_A_LEAD = 2.0  # In log odds of winning a match, for a lead of the whole target.
_HEAD_START = 1.5  # In wins, for the move of `tips`: it stands unless the search finds a better one.
_DOUBT_OF_A_DRAW = 5.0  # In wins. A draw changes all the later luck, so it often looks best by chance.
_GUESSES_AT_ONCE = 200  # Compiled code cannot hear Ctrl-C, so it is called for a few milliseconds at a time.

Totals = NDArray[np.float64]


class IsmctsAgent(BuiltInAgent):
    """Plays out up to `simulations` guessed hands for each decision, and makes the move that won most."""

    name = "ismcts"

    def __init__(self, seed: int | None = None, simulations: int = DEFAULT_SIMULATIONS) -> None:
        super().__init__(seed)
        self.simulations = whole_number("simulations", simulations, 1, MAX_SIMULATIONS)

    def _choose(self, tables: Tables, rows: Rows) -> Actions:
        salt, scratch = self._salt(), np.zeros(2, tables.array.dtype)
        return np.array([self._search(tables.array, row, salt, scratch) for row in rows], np.int64)

    def _search(self, tables: TableArray, row: int, salt: np.uint64, scratch: TableArray) -> int:
        totals = np.zeros(len(MOVES))
        candidates = np.array(members(_begin_search(tables, row, salt, totals)))
        guessed, budget = 0, self.simulations
        while 1 < len(candidates) <= budget:
            stages = math.ceil(math.log2(len(candidates)))
            guesses = max(budget // (stages * len(candidates)), 1)
            for first in range(guessed, guessed + guesses, _GUESSES_AT_ONCE):
                stop_if_asked()
                stop = min(first + _GUESSES_AT_ONCE, guessed + guesses)
                _try_moves(tables, row, salt, candidates, first, stop, scratch, totals)
            guessed, budget = guessed + guesses, budget - guesses * len(candidates)
            candidates = _worst_first(candidates, totals)[len(candidates) // 2 :]
        return _worst_first(candidates, totals)[-1]


def _worst_first(moves: Actions, totals: Totals) -> Actions:
    return moves[np.lexsort((moves, totals[moves]))]


@kernel
def _begin_search(tables: TableArray, row: int, salt: np.uint64, totals: Totals) -> int:
    """Give the moves their head starts, and return the set of those to weigh."""
    if tables[row].phase == OPEN:
        totals[DRAW] = totals[PASS] = -_DOUBT_OF_A_DRAW
    totals[pick(tips_moves(tables[row]), substream(salt, row))] = _HEAD_START
    return sensible_moves(tables[row])


@kernel
def _try_moves(
    tables: TableArray,
    row: int,
    salt: np.uint64,
    moves: Actions,
    first: int,
    stop: int,
    scratch: TableArray,
    totals: Totals,
) -> None:
    """Add to each move's total its outcomes in the guesses numbered from `first` up to `stop`."""
    for guess in range(first, stop):
        scratch[0] = tables[row]
        guess_hidden_cards(scratch[0], substream(substream(salt, row), guess))
        for move in moves:
            scratch[1] = scratch[0]
            totals[move] += _simulate(scratch[1], move)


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
    legal = keeping_a_finisher(table, table.legal)
    if count(legal) == 1:
        return lowest(legal)
    if legal & CARDS:
        plain = legal & CARDS & ~table.rules.wild
        return pick(plain if plain else legal & CARDS, substream(choices, table.moves))
    if legal & SUIT_MOVES:
        return _longest_suit(table)
    return lowest(legal)


@rule
def _longest_suit(table: Table) -> int:
    hand, moves = table.seats[table.turn].hand, naming_the_packs_suits(table, SUIT_MOVES)
    longest, most = 0, -1
    for suit in range(4):
        held = size_in(hand, OF_SUIT[suit] & ~table.rules.wild)
        if held > most and has(moves, FIRST_SUIT_MOVE + suit):
            longest, most = suit, held
    return FIRST_SUIT_MOVE + longest


@rule
def _chance_in_match(table: Table, seat: int) -> float:
    own = everyone = 0.0
    for other in range(table.players):
        progress = min(max(table.seats[other].score / table.target, -1.0), 1.0)
        odds = math.exp(_VALUE_OF_A_LEAD * progress)
        everyone += odds
        if other == seat:
            own = odds
    return own / everyone
