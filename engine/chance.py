"""Chance as a step of its own: the caller chooses the cards that are dealt and taken.

The turn itself stays the engine's. To learn what a move leaves to chance, play it on a copy and see what it
took. Then stack the chosen cards, and play it again.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiling.bits import bit
from .compiling.jit import kernel, rule
from .rules.bags import BAG, Bag, loaded, minus, one_each, with_one, without_one
from .rules.dealer import fill_stock, stack, start_play
from .rules.options import Options
from .rules.public import see_deal
from .rules.table import NOBODY, Table, TableArray
from .rules.turn import legal_moves
from .tables import Rows, Tables

Bags = NDArray[Any]
"""Of the dtype `BAG`."""


def bags_of(sets: NDArray[np.int64]) -> Bags:
    """With one copy of each card."""
    bags = np.zeros(sets.shape, BAG)
    bags["kinds"] = sets
    return bags


def dealt(options: Options, lead: int, hands: Bags, starters: NDArray[np.int64]) -> Tables:
    """A table for each row of `hands`, which has a bag for each seat."""
    tables = Tables.blank(options, len(hands))
    tables.array["seats"]["hand"][:, : options.players] = hands
    _start_with_hands(tables.array, lead, np.ascontiguousarray(starters))
    return tables


def stack_cards(tables: Tables, rows: Rows, cards: Bags) -> None:
    """Choose the cards that the next move takes at each of these rows."""
    _stack(tables.array, rows, cards)


def left_to_chance(before: Tables, after: Tables) -> tuple[Bag, Bag, int]:
    """`chance_between` two single tables."""
    return _chance_between(before.array, after.array)


@rule
def start_with_hands(table: Table, lead: int, starter: int) -> None:
    """Finish the deal at a table that is blank but for its hands."""
    stock = without_one(loaded(table.deck), bit(starter))
    for seat in range(table.players):
        stock = minus(stock, loaded(table.seats[seat].hand))
        see_deal(table.seats[seat], table.cards_each)
    fill_stock(table, stock)
    table.lead, table.winner = lead, NOBODY
    start_play(table, starter)
    table.legal = legal_moves(table)


@rule
def chance_between(before: Table, after: Table) -> tuple[Bag, Bag, int]:
    """What the move between two tables might have taken: some sure cards, then any so many of a pool.

    The sure cards are the last of a stock that ran out on the way. The pool is then the reshuffled pile.
    """
    taken = after.took + max(after.penalty, 0)
    if taken <= before.stock_size:
        return one_each(0), _stock(before) if taken else one_each(0), taken
    has_laid = after.seats[before.turn].held < before.seats[before.turn].held + taken
    pile = with_one(loaded(before.discards), bit(before.top) if has_laid else 0)
    return _stock(before), pile, taken - before.stock_size


@rule
def _stock(table: Table) -> Bag:
    cards = one_each(0)
    for place in range(table.stock_size):
        cards = with_one(cards, bit(table.stock[place]))
    return cards


@kernel
def _start_with_hands(tables: TableArray, lead: int, starters: NDArray[np.int64]) -> None:
    for row in range(len(tables)):
        start_with_hands(tables[row], lead, starters[row])


@kernel
def _stack(tables: TableArray, rows: Rows, cards: Bags) -> None:
    for index, row in enumerate(rows):
        stack(tables[row], loaded(cards[index]))


@kernel
def _chance_between(before: TableArray, after: TableArray) -> tuple[Bag, Bag, int]:
    return chance_between(before[0], after[0])
