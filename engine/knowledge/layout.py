"""Where each number of an observation lies.

Every exported opponent depends on this: a change needs a new feature version. Version 1 is an `Observation`.
Version 2 has a `HouseObservation` after it, and version 3 a `FurtherObservation` after that.
"""

from itertools import accumulate
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..compiling.structs import Real, dtype_of, layout_of
from ..rules.cards import CARD_SLOTS
from ..rules.options import SEATS_SHOWN
from ..rules.table import MAX_SEATS

# The bits of `Table.missing`. "scores" stands for `scores` and `target` together.
OPTIONAL_KEYS = ("discards", "history", "stock", "scores", "debt", "direction", "calls")
NO_DISCARDS, NO_HISTORY, NO_STOCK, NO_SCORES, NO_DEBT, NO_DIRECTION, NO_CALLS = range(len(OPTIONAL_KEYS))

ByCard = Annotated[NDArray[np.float32], (np.float32, CARD_SLOTS)]  # The pack by id, then the two Jokers.
BySuit = Annotated[list[float], (np.float32, 4)]
BySeat = Annotated[list[float], (np.float32, SEATS_SHOWN)]  # This seat, then the others in order of play.
ByFarSeat = Annotated[
    list[float], (np.float32, MAX_SEATS - SEATS_SHOWN)
]  # The sixth, up to the last but one.
ByRivalAndSuit = Annotated[list[Any], (np.float32, 4 * (SEATS_SHOWN - 1))]


class Observation:
    hand: ByCard  # In copies.
    pile: ByCard  # The top card and the discards.
    next_holds: ByCard  # The copies that the next seat is expected to hold,
    previous_holds: ByCard  # and those of the previous seat.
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


class HouseObservation:
    in_pack: ByCard
    wild: ByCard
    names_suit: ByCard
    pick_up: ByCard  # In tens.
    cancels: ByCard
    skip: ByCard
    reverse: ByCard
    cover: ByCard
    next_suspected: ByCard  # What `next_holds` would be if nobody had drawn by choice.
    black_jack: Real
    deal: Real  # In tens.
    draw_limit: Real  # Its inverse, so 0 for no limit.
    draw_by_choice: Real
    lay_after_draw: Real
    reshuffles: Real
    pass_ends_hand: Real
    sets: Real
    stacking: Real
    # The rest is 0 for a seat that is not to move.
    going_on: Real
    drawn: Real  # In tens.
    draws_left: Real  # In tens, up to ten.
    skips: Real  # In fives.
    passes: Real  # As a fraction of the players.


class FurtherObservation:
    cannot_finish: ByCard
    last_resort: ByCard
    points: ByCard  # In fifties.
    far_seated: ByFarSeat
    far_hand_sizes: ByFarSeat
    far_scores: ByFarSeat
    uno: Real
    starter_acts: Real
    turn_after_pick_up: Real
    wild_on_wild: Real
    only_drawn: Real
    stacks_same_rank: Real
    stacks_matching: Real
    reverse_skips: Real
    target: Real  # In five hundreds.


_PARTS = OBSERVATION, HOUSE_OBSERVATION, FURTHER_OBSERVATION = tuple(
    map(dtype_of, (Observation, HouseObservation, FurtherObservation))
)
OBSERVATION_SIZES = dict(enumerate(accumulate(part.itemsize // 4 for part in _PARTS), 1))
"""By feature version."""
OBSERVATION_SIZE = OBSERVATION_SIZES[1]
"""How many numbers an observation has at a standard table: 330."""
HOUSE_OBSERVATION_SIZE = OBSERVATION_SIZES[2]
FEATURES = layout_of(OBSERVATION)
"""For each part of an observation, by name, the slice where it lies."""
HOUSE_FEATURES = layout_of(HOUSE_OBSERVATION, OBSERVATION_SIZE)
"""The same as `FEATURES`, for the 500 numbers that follow those in versions 2 and 3."""
FURTHER_FEATURES = layout_of(FURTHER_OBSERVATION, HOUSE_OBSERVATION_SIZE)
"""The same as `FEATURES`, for the last 183 numbers of version 3."""
