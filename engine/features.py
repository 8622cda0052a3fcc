"""What one seat knows, as the numbers that a network reads.

Every exported opponent depends on this layout: a change to it needs a new `FEATURE_VERSION`.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .bits import bit, count, has
from .cards import CALLS, CARDS, DRAW, END, JOKER_1, JOKERS, OF_SUIT, PACK, RANK, SUIT_MOVES
from .jit import rule
from .structs import Real, dtype_of
from .table import MAX_CARDS, MAX_SEATS, Seat, Table, seat_after

FEATURE_VERSION = 1

# The bits of `Table.missing`. "scores" stands for `scores` and `target` together.
OPTIONAL_KEYS = ("discards", "history", "stock", "scores", "debt", "direction", "calls")
NO_DISCARDS, NO_HISTORY, NO_STOCK, NO_SCORES, NO_DEBT, NO_DIRECTION, NO_CALLS = range(len(OPTIONAL_KEYS))

ByCard = Annotated[list[float], (np.float32, MAX_CARDS)]  # The pack by id, then the two Jokers.
BySuit = Annotated[list[float], (np.float32, 4)]
BySeat = Annotated[list[float], (np.float32, MAX_SEATS)]  # This seat, then the others in order of play.
ByRivalAndSuit = Annotated[list[float], (np.float32, 4 * (MAX_SEATS - 1))]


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


@rule
def observe(table: Table, seat: int, out: Observation) -> None:
    me = table.seats[seat]
    pile = bit(table.top) | (0 if has(table.missing, NO_DISCARDS) else table.discards)
    _write_cards(out.hand, me.hand)
    _write_cards(out.pile, pile)
    _write_one_hot(out.top_rank, 0, 14, RANK[table.top])
    _write_one_hot(out.suit, 0, 4, table.suit)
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
    for key in range(len(OPTIONAL_KEYS)):
        out.missing[key] = has(table.missing, key)


@rule
def _observe_seats(table: Table, seat: int, unseen: int, out: Observation) -> None:
    _clear(out.seated, MAX_SEATS)
    _clear(out.hand_sizes, MAX_SEATS)
    _clear(out.scores, MAX_SEATS)
    _clear(out.suit_lengths, 4 * (MAX_SEATS - 1))
    _clear(out.named_suits, 4 * (MAX_SEATS - 1))
    _clear(out.left_suits, 4 * (MAX_SEATS - 1))

    direction = 1 if has(table.missing, NO_DIRECTION) else table.direction
    for place in range(table.players):
        player = table.seats[seat_after(table, seat, place, direction)]
        out.seated[place] = 1.0
        out.hand_sizes[place] = player.held / 10
        if table.is_match and not has(table.missing, NO_SCORES):
            out.scores[place] = player.score / table.target
        if place:
            _observe_rival(table, player, place, unseen, out)
        if place == 1:
            for slot in range(MAX_CARDS):
                out.next_holds[slot] = out.previous_holds[slot]


@rule
def _observe_rival(table: Table, rival: Seat, place: int, unseen: int, out: Observation) -> None:
    """Write one rival's features. Each leaves its chances in `previous_holds`, where the last one's stay.

    Were the groups dealt oldest first, each would take an even share of the cards that it allows and
    the older ones left. A card's chance therefore depends only on the oldest group that allows it.
    """
    remembers = not has(table.missing, NO_HISTORY)
    first = 4 * (place - 1)
    if remembers:
        _write_one_hot(out.named_suits, first, 4, rival.named_suit)
        _write_one_hot(out.left_suits, first, 4, rival.left_suit)

    _clear(out.previous_holds, MAX_CARDS)
    older, escapes = rival.held + 0, 1.0
    for group in range((rival.groups if remembers else 1) - 1, -1, -1):
        size = rival.group_size[group] if remembers else rival.held
        allowed = unseen & ~rival.group_lacks[group] if remembers else unseen
        older -= size
        escapes *= 1 - size / max(count(allowed) - older, size, 1)
        _paint_cards(out.previous_holds, allowed, np.float32(1 - escapes))

        only_here = allowed & rival.group_lacks[group - 1] if remembers and group else allowed
        for suit in range(4):
            cards = count(only_here & OF_SUIT[suit] & ~table.wilds)
            out.suit_lengths[first + suit] += np.float32(cards * (1 - escapes) / 10)


@rule
def _write_cards(out: list[float], cards: int) -> None:
    _clear(out, MAX_CARDS)
    _paint_cards(out, cards, np.float32(1))


@rule
def _paint_cards(out: list[float], cards: int, value: Any) -> None:
    slots = cards & PACK | (cards & JOKERS) >> (JOKER_1 - 52)
    for slot in range(MAX_CARDS):
        out[slot] = value if has(slots, slot) else out[slot]


@rule
def _write_one_hot(out: list[float], first: int, size: int, hot: int) -> None:
    for index in range(size):
        out[first + index] = index == hot


@rule
def _clear(out: list[float], size: int) -> None:
    for index in range(size):
        out[index] = 0.0
