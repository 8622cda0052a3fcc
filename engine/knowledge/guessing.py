"""A guess at the hidden cards: a random deal that fits all that the seat to move has seen."""

import numpy as np

from ..compiling.bits import bit, count, has, lowest, pick
from ..compiling.jit import rule
from ..rules.dealer import fill_stock, restock
from ..rules.evidence import MAX_GROUPS, forget
from ..rules.table import MAX_CARDS, NOBODY, Table, noise


@rule
def guess_hidden_cards(table: Table, seed: np.uint64) -> bool:
    """Overwrite all that is hidden from the seat to move, without reading any of it. Return whether it fits.

    Any table made from a checked view comes out whole: each card in one place, each hand of its size.
    """
    table.seed = table.rng = seed
    held_by_others = 0
    for seat in range(table.players):
        player = table.seats[seat]
        grouped = 0
        for group in range(player.known.groups):
            grouped += player.known.sizes[group]
        if grouped != player.held:
            forget(player.known, player.held)
        if seat != table.turn:
            player.hand = 0
            held_by_others += player.held

    unseen = table.deck & ~(table.seats[table.turn].hand | bit(table.top))
    fits = count(unseen & ~table.discards) >= held_by_others
    if not fits:
        table.discards = 0  # The view lists more discards than there can be.
    unseen &= ~table.discards

    rest, dealt = unseen, 0
    while True:
        seat, group = _most_constrained(table, unseen, dealt)
        if seat == NOBODY:
            break
        dealt |= bit(seat * MAX_GROUPS + group)
        for _ in range(table.seats[seat].known.sizes[group]):
            card, is_allowed = _deal_one(table, seat, group, unseen, rest)
            rest ^= bit(card)
            fits &= is_allowed

    while count(rest) > table.stock_size:  # Discards that the view left out.
        card = pick(rest, noise(table))
        rest ^= bit(card)
        table.discards |= bit(card)
    fill_stock(table, rest)
    restock(table)
    return fits


@rule
def _most_constrained(table: Table, unseen: int, dealt: int) -> tuple[int, int]:
    """Of the groups still to be dealt, the one that allows fewest cards: it goes while it has a choice."""
    found, fewest = (NOBODY, 0), MAX_CARDS + 1
    for seat in range(table.players):
        hand = table.seats[seat].known
        for group in range(0 if seat == table.turn else hand.groups):
            allowed = count(unseen & ~hand.lacks[group])
            if allowed < fewest and not has(dealt, seat * MAX_GROUPS + group):
                found, fewest = (seat, group), allowed
    return found


@rule
def _deal_one(table: Table, seat: int, group: int, unseen: int, rest: int) -> tuple[int, bool]:
    """Give a group one more card. Return the one that left `rest`, and whether all are still allowed.

    A group that finds none in `rest` takes one from another group, which then looks in its turn. If that
    cannot help, the history is impossible, and the deal bends to fit.
    """
    owners = table.stock  # By card. The stock is filled afterwards.
    while not rest & ~table.seats[seat].known.lacks[group]:
        spared = _soonest_spared(table, unseen & ~table.seats[seat].known.lacks[group], unseen, rest)
        if not spared:
            break
        card, taker = pick(spared, noise(table)), seat * MAX_GROUPS + group
        seat, group = divmod(owners[card], MAX_GROUPS)
        table.seats[seat].hand ^= bit(card)
        table.seats[taker // MAX_GROUPS].hand |= bit(card)
        owners[card] = taker

    allowed = rest & ~table.seats[seat].known.lacks[group]
    card = pick(allowed if allowed else rest, noise(table))
    table.seats[seat].hand |= bit(card)
    owners[card] = seat * MAX_GROUPS + group
    return card, allowed != 0


@rule
def _soonest_spared(table: Table, wanted: int, unseen: int, rest: int) -> int:
    """The `wanted` cards whose groups can replace them from `rest` in the fewest swaps, if any can."""
    owners, within_reach, before = table.stock, rest, 0
    while not wanted & within_reach and within_reach != before:
        before, others = within_reach, unseen & ~within_reach
        while others:
            card, others = lowest(others), others & others - 1
            seat, group = divmod(owners[card], MAX_GROUPS)
            if before & ~table.seats[seat].known.lacks[group]:
                within_reach |= bit(card)
    return wanted & within_reach
