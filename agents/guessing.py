"""A guess at the hidden cards: a random deal that fits all that the seat to move has seen."""

import numpy as np

from ..engine.bits import bit, count, pick
from ..engine.dealer import fill_stock, restock
from ..engine.jit import rule
from ..engine.knowledge import forget
from ..engine.table import MAX_GROUPS, Table, noise

_ATTEMPTS = 8  # At a deal that fits. The history may be impossible, so the last one bends to fit.


@rule
def guess_hidden_cards(table: Table, seed: np.uint64) -> None:
    """Overwrite all that is hidden from the seat to move, without reading any of it.

    Any table made from a checked view comes out whole: each card in one place, each hand of its size.
    """
    table.seed = table.rng = seed
    held_by_others = 0
    for seat in range(table.players):
        player = table.seats[seat]
        grouped = 0
        for group in range(player.groups):
            grouped += player.group_size[group]
        if grouped != player.held:
            forget(player)
        if seat != table.turn:
            held_by_others += player.held

    unseen = table.deck & ~(table.seats[table.turn].hand | bit(table.top))
    if count(unseen & ~table.discards) < held_by_others:
        table.discards = 0  # The view lists more discards than there can be.
    unseen &= ~table.discards

    for _ in range(_ATTEMPTS):
        rest, fits = _deal_hands(table, unseen)
        if fits:
            break
    while count(rest) > table.stock_size:  # Discards that the view left out.
        card = bit(pick(rest, noise(table)))
        rest ^= card
        table.discards |= card
    fill_stock(table, rest)
    restock(table)


@rule
def _deal_hands(table: Table, unseen: int) -> tuple[int, bool]:
    """Deal the other hands. Return the cards left, and whether each group got only cards it may hold."""
    fits = True
    for seat in range(table.players):
        if seat != table.turn:
            table.seats[seat].hand = 0
    # The groups that most is known about go first, while they still have a choice.
    for groups_to_come in range(MAX_GROUPS, 0, -1):
        for seat in range(table.players):
            player = table.seats[seat]
            group = player.groups - groups_to_come
            if seat == table.turn or group < 0:
                continue
            for _ in range(player.group_size[group]):
                allowed = unseen & ~player.group_lacks[group]
                fits &= allowed != 0
                card = bit(pick(allowed if allowed else unseen, noise(table)))
                unseen ^= card
                player.hand |= card
    return unseen, fits
