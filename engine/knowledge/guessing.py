"""A guess at the hidden cards: a random deal that fits all that the seat to move has seen."""

import numpy as np

from ..compiling.bits import bit, has, pick
from ..compiling.jit import rule
from ..rules.bags import Bag, add, loaded, minus, one_each, pick_copy, size, size_in, store, without_one
from ..rules.cards import CARDS
from ..rules.dealer import fill_stock, restock
from ..rules.evidence import MAX_GROUPS, forget
from ..rules.table import MAX_CARDS, NOBODY, Table, noise

_EMPTY = -1

# The rivals' cards have *places*, seat by seat and group by group. Until the stock is filled, its array has
# the card at each place.


@rule
def guess_hidden_cards(table: Table, seed: np.uint64) -> bool:
    """Overwrite all that is hidden from the seat to move, without reading any of it. Return whether it fits.

    Any table made from a checked view comes out whole: each card in one place, each hand of its size.
    """
    table.seed = table.rng = seed
    table.last_taken = 0
    places = 0
    for seat in range(table.players):
        player = table.seats[seat]
        grouped = 0
        for group in range(player.known.groups):
            grouped += player.known.sizes[group]
        if grouped != player.held:
            forget(player.known, player.held)
        places += 0 if seat == table.turn else player.held
    for place in range(places):
        table.stock[place] = _EMPTY

    unseen = without_one(minus(loaded(table.deck), loaded(table.seats[table.turn].hand)), bit(table.top))
    fits = size(minus(unseen, loaded(table.discards))) >= places
    if not fits:
        store(table.discards, one_each(0))  # The view lists more discards than there can be.
    unseen = minus(unseen, loaded(table.discards))

    rest, dealt = unseen, 0
    while True:
        seat, group, first = _most_constrained(table, unseen, dealt)
        if seat == NOBODY:
            break
        dealt |= bit(seat * MAX_GROUPS + group)
        known = table.seats[seat].known
        for place in range(first, first + known.sizes[group]):
            card, is_allowed = _deal_one(table, place, known.lacks[group], rest)
            rest = without_one(rest, bit(card))
            fits &= is_allowed
    _hand_out(table)

    while size(rest) > table.stock_size:  # Discards that the view left out.
        card = pick_copy(rest, CARDS, noise(table))
        rest = without_one(rest, bit(card))
        add(table.discards, card)
    fill_stock(table, rest)
    restock(table)
    return fits


@rule
def _groups_hidden(table: Table, seat: int) -> int:
    return 0 if seat == table.turn else table.seats[seat].known.groups


@rule
def _most_constrained(table: Table, unseen: Bag, dealt: int) -> tuple[int, int, int]:
    """Of the groups still to be dealt, the one that allows fewest cards: it goes while it has a choice.

    Return its seat, its number and its first place.
    """
    found, fewest, place = (NOBODY, 0, 0), MAX_CARDS + 1, 0
    for seat in range(table.players):
        hand = table.seats[seat].known
        for group in range(_groups_hidden(table, seat)):
            allowed = size_in(unseen, ~hand.lacks[group])
            if allowed < fewest and not has(dealt, seat * MAX_GROUPS + group):
                found, fewest = (seat, group, place), allowed
            place += hand.sizes[group]
    return found


@rule
def _deal_one(table: Table, place: int, lacks: int, rest: Bag) -> tuple[int, bool]:
    """Fill a place that `lacks` some cards. Return the card that left `rest`, and whether all are allowed.

    A place that finds none in `rest` takes the card of another, which then looks in its turn. If that
    cannot help, the history is impossible, and the deal bends to fit.
    """
    while not rest.kinds & ~lacks:
        spared, replacements = _soonest_spared(table, ~lacks, rest.kinds)
        if not spared:
            break
        card = pick(spared, noise(table))
        _, giver, lacks = _replaceable(table, bit(card), replacements)
        table.stock[place], table.stock[giver], place = card, _EMPTY, giver

    is_allowed = rest.kinds & ~lacks != 0
    card = pick_copy(rest, ~lacks if is_allowed else CARDS, noise(table))
    table.stock[place] = card
    return card, is_allowed


@rule
def _soonest_spared(table: Table, wanted: int, free: int) -> tuple[int, int]:
    """The `wanted` cards that can be replaced from the `free` ones in the fewest swaps, and by which."""
    within_reach, before = free, 0
    while not wanted & within_reach and within_reach != before:
        before = within_reach
        within_reach |= _replaceable(table, CARDS, before)[0]
    return wanted & within_reach, before


@rule
def _replaceable(table: Table, cards: int, replacements: int) -> tuple[int, int, int]:
    """Those of `cards` at places that allow one of the `replacements`; the last such place; and its lacks."""
    found, place = (0, 0, 0), 0
    for seat in range(table.players):
        hand = table.seats[seat].known
        for group in range(_groups_hidden(table, seat)):
            for _ in range(hand.sizes[group]):
                card = table.stock[place]
                if card != _EMPTY and has(cards, card) and replacements & ~hand.lacks[group]:
                    found = found[0] | bit(card), place, hand.lacks[group]
                place += 1
    return found


@rule
def _hand_out(table: Table) -> None:
    place = 0
    for seat in range(table.players):
        if seat != table.turn:
            store(table.seats[seat].hand, one_each(0))
            for _ in range(table.seats[seat].held):
                add(table.seats[seat].hand, table.stock[place])
                place += 1
