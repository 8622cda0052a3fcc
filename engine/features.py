"""What one seat knows, as the numbers that a network reads.

Every exported opponent depends on this layout: a change to it needs a new `FEATURE_VERSION`.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .bits import bit, count, has
from .cards import CALLS, CARDS, DRAW, END, JOKER_1, JOKERS, OF_SUIT, PACK, RANK, SUIT_MOVES
from .jit import hot_rule, rule
from .spread import raise_bits, write_bits
from .structs import Real, dtype_of
from .table import MAX_CARDS, MAX_SEATS, Seat, Table, seat_after

FEATURE_VERSION = 1

# The bits of `Table.missing`. "scores" stands for `scores` and `target` together.
OPTIONAL_KEYS = ("discards", "history", "stock", "scores", "debt", "direction", "calls")
NO_DISCARDS, NO_HISTORY, NO_STOCK, NO_SCORES, NO_DEBT, NO_DIRECTION, NO_CALLS = range(len(OPTIONAL_KEYS))

ByCard = Annotated[list[float], (np.float32, MAX_CARDS)]  # The pack by id, then the two Jokers.
BySuit = Annotated[list[float], (np.float32, 4)]
BySeat = Annotated[list[float], (np.float32, MAX_SEATS)]  # This seat, then the others in order of play.
ByRivalAndSuit = Annotated[list[Any], (np.float32, 4 * (MAX_SEATS - 1))]


class Observation:
    hand: ByCard
    pile: ByCard  # The top card and the discards.
    next_holds: ByCard  # The chance that the next seat holds each card,
    previous_holds: ByCard  # and that the previous seat does.
    top_rank: Annotated[list[float], (np.float32, 14)]
    suit: BySuit
    seated: BySeat
    hand_sizes: BySeat  # In tens.
    scores: BySeat  # As fractions of the target.
    suit_lengths: ByRivalAndSuit  # Expected cards of each suit, wild ones apart, in tens.
    named_suits: ByRivalAndSuit
    left_suits: ByRivalAndSuit
    stock: Real  # As a fraction of 54 cards.
    debt: Real  # In tens.
    run: Real  # Cards of the top rank that this seat has just laid, in fours.
    is_match: Real
    manual_calls: Real
    said_last_card: Real
    said_cards: Real
    to_move: Real
    may_name: Real
    may_go_on: Real
    may_call: Real
    missing: Annotated[list[float], (np.float32, len(OPTIONAL_KEYS))]


OBSERVATION = dtype_of(Observation)
OBSERVATION_SIZE = OBSERVATION.itemsize // 4
FEATURES = {
    name: slice(offset // 4, (offset + field.itemsize) // 4)
    for name, (field, offset, *_) in (OBSERVATION.fields or {}).items()
}
"""Where each part of an observation lies."""


def as_records(observations: NDArray[np.float32]) -> NDArray[Any]:
    """The same memory, one `Observation` a row."""
    return observations.reshape(-1).view(OBSERVATION)


@hot_rule
def observe(table: Table, seat: int, out: Observation) -> None:
    me = table.seats[seat]
    pile = bit(table.top) | (0 if has(table.missing, NO_DISCARDS) else table.discards)
    write_bits(out.hand, _slots(me.hand))
    write_bits(out.pile, _slots(pile))
    write_bits(out.top_rank, bit(RANK[table.top]))
    write_bits(out.suit, bit(table.suit))
    _observe_seats(table, seat, table.deck & ~me.hand & ~pile, out)

    remembers = not has(table.missing, NO_HISTORY)
    out.stock = 0.0 if has(table.missing, NO_STOCK) else table.stock_size / MAX_CARDS
    out.debt = 0.0 if has(table.missing, NO_DEBT) else table.debt / 10
    out.run = table.run / 4 if remembers and table.laid_by == seat else 0.0
    out.is_match = table.is_match and not has(table.missing, NO_SCORES)
    out.manual_calls = table.manual_calls and not has(table.missing, NO_CALLS)
    out.said_last_card = remembers and me.said_last_card
    out.said_cards = remembers and me.said_cards

    legal = table.legal if seat == table.turn else 0
    out.to_move = legal != 0
    out.may_name = legal & SUIT_MOVES != 0
    out.may_go_on = legal & CARDS != 0 and legal & (SUIT_MOVES | bit(END) | bit(DRAW)) != 0
    out.may_call = legal & CALLS != 0
    write_bits(out.missing, table.missing)


@hot_rule
def _observe_seats(table: Table, seat: int, unseen: int, out: Observation) -> None:
    write_bits(out.seated, bit(table.players) - 1)
    write_bits(out.next_holds, 0)
    write_bits(out.previous_holds, 0)
    write_bits(out.hand_sizes, 0)
    write_bits(out.scores, 0)
    write_bits(out.suit_lengths, 0)
    named_suits = left_suits = 0

    direction = 1 if has(table.missing, NO_DIRECTION) else table.direction
    for place in range(table.players):
        player = table.seats[seat_after(table, seat, place, direction)]
        out.hand_sizes[place] = player.held / 10
        if table.is_match and not has(table.missing, NO_SCORES):
            out.scores[place] = player.score / table.target
        if place:
            _observe_hand(table, player, place, unseen, out)
            named_suits |= _one_of_four(player.named_suit) << 4 * (place - 1)
            left_suits |= _one_of_four(player.left_suit) << 4 * (place - 1)

    remembers = not has(table.missing, NO_HISTORY)
    write_bits(out.named_suits, named_suits if remembers else 0)
    write_bits(out.left_suits, left_suits if remembers else 0)


@hot_rule
def _observe_hand(table: Table, rival: Seat, place: int, unseen: int, out: Observation) -> None:
    """Write what a rival may hold.

    Were the groups dealt oldest first, each would take an even share of the cards that it allows and
    the older ones left. A card's chance therefore depends only on the oldest group that allows it.
    """
    remembers = not has(table.missing, NO_HISTORY)
    older, escapes = rival.held + 0, 1.0
    for group in range((rival.groups if remembers else 1) - 1, -1, -1):
        size = rival.group_size[group] if remembers else rival.held
        allowed = unseen & ~rival.group_lacks[group] if remembers else unseen
        older -= size
        escapes *= 1 - size / max(count(allowed) - older, size, 1)
        if place == 1:
            raise_bits(out.next_holds, _slots(allowed), np.float32(1 - escapes))
        if place == table.players - 1:
            raise_bits(out.previous_holds, _slots(allowed), np.float32(1 - escapes))

        only_here = allowed & rival.group_lacks[group - 1] if remembers and group else allowed
        for suit in range(4):
            cards = count(only_here & OF_SUIT[suit] & ~table.wilds)
            out.suit_lengths[4 * (place - 1) + suit] += np.float32(cards * (1 - escapes) / 10)


@rule
def _slots(cards: int) -> int:
    """The same cards, with the Jokers straight after the pack."""
    return cards & PACK | (cards & JOKERS) >> (JOKER_1 - 52)


@rule
def _one_of_four(suit: int) -> int:
    """A suit as a set, which is empty for `NO_SUIT`."""
    return bit(suit + 1) >> 1
