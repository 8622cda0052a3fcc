"""Why a move cannot be played."""

import numpy as np

from .cards import CARDS, DRAW, PASS
from .names import MOVES, SUIT_WORDS, names_in
from .table import CALLING, GOING_ON, NAMING, OVER, Table, TableArray


class IllegalMove(ValueError):
    """A move that the rules do not allow now. Raising it has changed nothing."""


def refusal(tables: TableArray, row: int, move: int) -> str:
    table: Table = tables.view(np.recarray)[row]
    if table.phase == OVER:
        return f"cannot play {MOVES[move]}: the game is over"
    hand = int(tables["seats"]["hand"][row, table.turn])
    return (
        f"cannot play {MOVES[move]}: {_reason(table, hand, move)} (legal: {' '.join(names_in(table.legal))})"
    )


def _reason(table: Table, hand: int, move: int) -> str:
    is_card = CARDS >> move & 1
    if is_card and not hand >> move & 1:
        return f"seat {table.turn} does not hold it"
    if table.phase == NAMING:
        return "a suit must be named first"
    if table.phase == CALLING:
        return "the turn must end with a call that fits the hand"
    if table.phase == GOING_ON:
        return f"it cannot {'follow' if is_card else 'close a turn on'} {MOVES[table.top]}"
    if is_card and table.debt:
        return f"only a Two or a Jack answers a pick-up of {table.debt}"
    if is_card:
        return f"it matches neither {SUIT_WORDS[table.suit]} nor the rank of {MOVES[table.top]}"
    if move not in (DRAW, PASS):
        return "a turn cannot open with it"
    if table.legal & CARDS:
        return "a player who can lay a card must"
    return "there is nothing to draw" if move == DRAW else "there are still cards to draw"
