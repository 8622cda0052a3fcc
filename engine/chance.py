"""Chance as a step of its own: the caller chooses the cards that are dealt and taken.

The turn itself stays the engine's. To learn what a move leaves to chance, play it on a copy and see what it
took. Then stack the chosen cards, and play it again.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiling.bits import bit, count
from .compiling.jit import kernel, rule
from .rules.bags import loaded, minus, one_each, store, without_one
from .rules.dealer import fill_stock, stack, start_play
from .rules.options import Options
from .rules.public import see_deal
from .rules.table import NOBODY, Table, TableArray
from .rules.turn import legal_moves
from .tables import Rows, Tables

Sets = NDArray[np.int64]


def dealt(options: Options, lead: int, hands: Sets, starters: Sets) -> Tables:
    """A table for each row of `hands`, which has a set of cards for each seat."""
    tables = Tables.blank(options, len(hands))
    _lay_out(tables.array, lead, np.ascontiguousarray(hands), np.ascontiguousarray(starters))
    return tables


def stack_cards(tables: Tables, rows: Rows, cards: Sets) -> None:
    """Choose the set of cards that the next move takes at each of these rows."""
    _stack(tables.array, rows, cards)


def lot_of(before: Tables, after: Tables) -> tuple[int, int, int]:
    """`lot_between` two single tables."""
    return _lot_of(before.array, after.array)


@rule
def lay_out(table: Table, lead: int, hands: Any, starter: int) -> None:
    """Deal these cards at a blank table."""
    stock = without_one(loaded(table.deck), bit(starter))
    for seat in range(table.players):
        stock = without_one(stock, hands[seat])
        store(table.seats[seat].hand, one_each(hands[seat]))
        see_deal(table.seats[seat], table.cards_each)
    fill_stock(table, stock)
    table.lead, table.winner = lead, NOBODY
    start_play(table, starter)
    table.legal = legal_moves(table)


@rule
def lot_between(before: Table, after: Table) -> tuple[int, int, int]:
    """What the move between two tables might have taken: a sure set, then any so many cards of a pool.

    The sure cards are the last of a stock that ran out on the way. The pool is then the reshuffled pile.
    """
    taken = minus(after.seats[before.turn].hand, before.seats[before.turn].hand).kinds
    if not taken:
        return 0, 0, 0
    stock = _stock(before)
    if count(taken) <= before.stock_size:
        return 0, stock, count(taken)
    return stock, (taken | _stock(after)) & ~stock, count(taken & ~stock)


@rule
def _stock(table: Table) -> int:
    cards = 0
    for place in range(table.stock_size):
        cards |= bit(table.stock[place])
    return cards


@kernel
def _lay_out(tables: TableArray, lead: int, hands: Sets, starters: Sets) -> None:
    for row in range(len(tables)):
        lay_out(tables[row], lead, hands[row], starters[row])


@kernel
def _stack(tables: TableArray, rows: Rows, cards: Sets) -> None:
    for index, row in enumerate(rows):
        stack(tables[row], one_each(cards[index]))


@kernel
def _lot_of(before: TableArray, after: TableArray) -> tuple[int, int, int]:
    return lot_between(before[0], after[0])
