"""Either game, behind the few functions that drive a table."""

import numpy as np

from . import black_jack, crazy_eights
from .bits import count, lowest
from .jit import hot_rule, rule
from .table import CRAZY_EIGHTS, NO_PENALTY, NOBODY, OVER, Table, roll


@rule
def start(table: Table, seed: np.uint64) -> None:
    """Begin a new game at a table whose options are set."""
    table.seed = table.rng = seed
    table.lead = roll(table, table.players)
    table.hands_played = 0
    table.winner = NOBODY
    for seat in range(table.players):
        table.seats[seat].score = table.seats[seat].net_points = 0
    if table.game == CRAZY_EIGHTS:
        crazy_eights.deal_hand(table)
    else:
        black_jack.deal_hand(table)
    table.legal = legal_moves(table)


@hot_rule
def legal_moves(table: Table) -> int:
    if table.phase == OVER:
        return 0
    if table.game == CRAZY_EIGHTS:
        return crazy_eights.legal_moves(table)
    return black_jack.legal_moves(table)


@hot_rule
def play(table: Table, move: int) -> None:
    """Play a move from `table.legal`."""
    table.moves += 1
    table.penalty = NO_PENALTY
    if table.game == CRAZY_EIGHTS:
        crazy_eights.play(table, move)
    else:
        black_jack.play(table, move)
    table.legal = legal_moves(table)


@hot_rule
def play_on(table: Table, move: int) -> None:
    """Play `move`, and on until someone has a choice or the game is over."""
    while True:
        play(table, move)
        if count(table.legal) != 1:
            return
        move = lowest(table.legal)


@rule
def play_forced(table: Table) -> None:
    if count(table.legal) == 1:
        play_on(table, lowest(table.legal))


@hot_rule
def earned(table: Table, seat: int) -> np.float32:
    """The sum of a seat's rewards in this game so far."""
    if table.rewards_points:
        return np.float32(table.seats[seat].net_points / table.target)
    if table.winner == NOBODY:
        return np.float32(0)
    return np.float32(1 if seat == table.winner else -1 / (table.players - 1))
