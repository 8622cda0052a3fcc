"""The numbers that the encoder gives our network: one row for a position, and one for each legal move.

Stored weights depend on these fields and their order. *Plain* cards are those that are not wild, and *they*
are the next seat. A *kind* is a sort of special card, in this order: wild, names a suit, small pick-up, skip,
cover, reverse, large pick-up, cancels. Every copy of a card counts.
"""

from typing import Annotated, Any, get_type_hints

import numpy as np

from ...engine.compiling.structs import Real, dtype_of
from ...engine.knowledge.layout import FEATURES, HOUSE_FEATURES, BySeat
from ...engine.rules.cards import CALL_CARDS, CALL_LAST_CARD, CALL_NONE, DRAW, END

KINDS = 8
SMALL_PICK_UP = 3
KEY_SEATS = 3  # The mover, the next seat, and the rival with the fewest cards.
SMALL_HANDS = (1, 2, 3, 5)
SMALL_STOCKS = (0, 1, 2, 5)
SORTED_SUIT_FEATURES = 8
PLAIN_MOVES = (DRAW, END, CALL_LAST_CARD, CALL_CARDS, CALL_NONE)
SCALARS = slice(FEATURES["stock"].start, FEATURES["missing"].stop)
HOUSE_SCALARS = slice(HOUSE_FEATURES["black_jack"].start, HOUSE_FEATURES["passes"].stop)

ByKind = Annotated[Any, (np.float32, KINDS), "as many as the network reads"]


class Suit:
    """Its plain cards."""

    mine: Real  # In threes.
    have_any: Real
    unseen: Real  # In eights.
    theirs: Real  # Expected, in twos.
    they_lack: Real  # The chance.
    ways_out: Real  # My cards whose rank I hold more than once.
    in_force: Real
    my_weight: Real
    their_weight: Real
    answerable: Real  # Their cards that I could answer by rank.
    previous_seats: Real  # Expected, in twos,
    third_seats: Real  # as are those of the seat after the next.
    named: Annotated[Any, (np.float32, 2)]  # Whether it is what each of the next two seats last named,
    left: Annotated[Any, (np.float32, 2)]  # and last changed away from.


class Rank:
    """Its plain cards."""

    mine: Real  # In twos.
    have_pair: Real
    unseen: Real  # In twos.
    theirs: Real
    leads_to: Real  # How long the suits are that my cards of it lead to,
    hurts: Real  # and how likely they are to lack those.
    ways_in: Real  # Their ways into suits that I lack.


ABOUT_SUIT, ABOUT_RANK = dtype_of(Suit), dtype_of(Rank)


class Position:
    scalars: Annotated[Any, (np.float32, SCALARS.stop - SCALARS.start)]  # As in the observation.
    seated: Annotated[Any, (np.float32, 4)]  # The third seat and those after it.
    hand_sizes: BySeat
    log_sizes: Annotated[Any, (np.float32, KEY_SEATS)]
    small_hands: Annotated[Any, (np.float32, (len(SMALL_HANDS), KEY_SEATS))]
    scores: Annotated[Any, (np.float32, 4)]
    top_rank_has: ByKind
    mine: ByKind
    have_any: ByKind
    unseen: ByKind  # In twos.
    they_lack: ByKind  # The chance.
    ranks: Real  # Those of my plain cards, in fours,
    pairs: Real  # and those that I hold twice or more.
    weight: Real
    suit: Annotated[Suit, ABOUT_SUIT]  # The one in force,
    mine_in_suit: ByKind  # and my special cards of it.
    longest_first: Annotated[Any, (np.float32, (SORTED_SUIT_FEATURES, 4))]  # Every suit's first fields.


class Move:
    lays: ByKind
    weight: Real
    is_suit: Real
    is_plain_move: Annotated[Any, (np.float32, len(PLAIN_MOVES))]
    suit: Annotated[Suit, ABOUT_SUIT]  # The one that it leaves in force,
    mine_in_suit: ByKind  # and my special cards of it.
    rank: Annotated[Rank, ABOUT_RANK]  # The one that it leaves on top.
    stuck: Real  # The chance that they cannot reply.
    replies: Real  # Unseen cards that could, in tens.
    log_draws: Real  # About how long it takes to draw one.
    stuck_draws: Real


class HousePosition:
    """Follows a `Position`, for a network that reads house rules.

    What is *suspected* would be known if nobody had drawn by choice.
    """

    scalars: Annotated[Any, (np.float32, HOUSE_SCALARS.stop - HOUSE_SCALARS.start)]  # As in the observation.
    in_pack: ByKind  # In fours.
    small_stock: Annotated[Any, (np.float32, len(SMALL_STOCKS))]
    more_points: Real  # Mine less theirs, as a share of both. The lower count wins a blocked hand.
    my_pick_ups: Real
    their_pick_ups: Real
    pack_size: Real
    in_debt: Real
    silent_wilds: Real  # Those that name no suit, in fours.
    log_legal_cards: Real
    suspected: Real  # Their cards of the suit in force, in twos,
    suspected_lack: Real  # and the chance of none.
    suspected_lack_wild: Real


class HouseMove:
    """Follows a `Move` in the same way."""

    pick_up: Real  # In fives.
    names_suit: Real
    is_pass: Real
    suspected: Real  # Their cards of the suit that it leaves, in twos,
    suspected_lack: Real  # and the chance of none.
    suspected_lack_rank: Real
    suspected_stuck: Real
    mine_of_rank: Real  # Wild ones too, in twos.


class FurtherPosition:
    """Follows a `HousePosition`, for a network that reads version 3.

    A *barred* card is one in `cannot_finish`.
    """

    uno: Real  # These eight are as in the observation.
    starter_acts: Real
    turn_after_pick_up: Real
    wild_on_wild: Real
    only_drawn: Real
    stacks_same_rank: Real
    stacks_matching: Real
    reverse_skips: Real
    far_seats: Real  # In fours.
    far_threat: Real  # The inverse of their smallest hand's size.
    far_score: Real  # Their highest.
    my_barred: Real  # In twos, up to four.
    none_finishes: Real  # Whether all my cards are barred.
    their_barred: Real  # As a share of their hand.
    my_last_resorts: Real  # Up to two.
    my_stake: Real  # In a match, what my hand counts as a share of the target, up to twice.
    their_stake: Real


class FurtherMove:
    """Follows a `HouseMove` in the same way. All are 0 for a move that lays no card."""

    is_barred: Real
    is_last_resort: Real
    points: Real  # In fifties.
    spare_copies: Real
    shuts_out_wilds: Real  # Whether no wild card may open on it.
    leaves_no_finisher: Real  # The inverse of the number of cards left, if all are barred.


HOUSE_POSITION, HOUSE_MOVE = dtype_of(HousePosition), dtype_of(HouseMove)
FURTHER_POSITION, FURTHER_MOVE = dtype_of(FurtherPosition), dtype_of(FurtherMove)


def layout_with(kinds: int, struct: type) -> np.dtype[Any]:
    """The record of `Position` or `Move` for a network that reads only the first so many kinds."""
    fields = get_type_hints(struct, include_extras=True).items()
    return np.dtype(
        [(name, (np.float32, (kinds,)) if hint is ByKind else hint.__metadata__[0]) for name, hint in fields],
        align=True,
    )


def widths_in(layout: np.dtype[Any]) -> list[int]:
    """How many numbers each field has."""
    return [layout[name].itemsize // 4 for name in layout.names or ()]
