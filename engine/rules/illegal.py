"""Why a move cannot be played."""

import numpy as np

from ..compiling.bits import has
from .cards import CARDS, DRAW, DRAW_OR_PASS, RANK, SUIT, SUIT_MOVES
from .names import Naming
from .notation import written_cards
from .public import answers_to_debt, before_last_resort
from .table import BETWEEN_HANDS, CALL, GO_ON, OVER, Table, TableArray
from .variants import VARIANTS


class IllegalMove(ValueError):
    """A move that the rules do not allow now. Raising it has changed nothing."""


def refusal(tables: TableArray, row: int, move: int) -> str:
    table: Table = tables.view(np.recarray)[row]
    naming = VARIANTS[table.rules.game].naming
    if table.phase in (BETWEEN_HANDS, OVER):
        return f"cannot play {naming.moves[move]}: the {'game' if table.phase == OVER else 'hand'} is over"
    legal = " ".join(naming.names_in(table.legal))
    return f"cannot play {naming.moves[move]}: {_reason(table, move, naming)} (legal: {legal})"


def _reason(table: Table, move: int, naming: Naming) -> str:
    player, is_card = table.seats[table.turn], has(CARDS, move)
    if is_card and not has(player.hand.kinds, move):
        return f"seat {table.turn} does not hold it"
    if table.legal == SUIT_MOVES:
        return f"a {naming.suit_noun} must be named first"
    if table.phase == CALL:
        return "the turn must end with a call that fits the hand"
    if is_card and player.held == 1 and has(table.rules.cannot_finish, move):
        return "a player cannot finish on it"
    if table.phase == GO_ON:
        return f"it cannot {'follow' if is_card else 'close a turn on'} {naming.moves[table.top]}"
    if is_card and table.debt:
        answers = " or ".join(written_cards(int(answers_to_debt(table)), naming))
        return f"{f'only {answers}' if answers else 'no card'} answers a pick-up of {table.debt}"
    if is_card:
        return _why_it_cannot_open(table, move, naming)
    if not has(DRAW_OR_PASS, move):
        return "a turn cannot open with it"
    if not table.legal & DRAW_OR_PASS:
        return "a player who can lay a card must"
    if move != DRAW:
        return "there are still cards to draw"
    return "no more cards may be drawn in this turn" if table.stock_size else "there is nothing to draw"


def _why_it_cannot_open(table: Table, card: int, naming: Naming) -> str:
    is_wild, suit = has(table.rules.wild, card), naming.suit_words[table.suit]
    if is_wild and has(table.rules.wild, table.top) and not table.rules.wild_on_wild:
        return "a wild card cannot open on a wild card"
    if not (is_wild or SUIT[card] == table.suit or RANK[card] == RANK[table.top]):
        return f"it matches neither {suit} nor the rank of {naming.moves[table.top]}"
    if has(table.rules.last_resort, card) and table.seats[table.turn].hand.kinds & before_last_resort(table):
        return f"it is a last resort, and the hand has a card of the {naming.suit_noun} in force, {suit}"
    return "after a draw, only the card just drawn may be laid"
