"""One table's whole state: a fixed-size record that compiled code reads and writes in place."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .bits import GOLDEN_STEP, below, scramble
from .jit import hot_rule
from .structs import Flag, Number, Seed, Set, Small, dtype_of

CRAZY_EIGHTS, BLACK_JACK = range(2)
OPENING, GOING_ON, NAMING, CALLING, OVER = range(5)
NOBODY = -1
NO_PENALTY = -1
MAX_SEATS = 6
MAX_CARDS = 54
MAX_GROUPS = 4


class Seat:
    hand: Set  # Hidden from the other seats. All that follows is public.
    # The hand as others know it: groups of `group_size` cards with none from `group_lacks`.
    # Older groups come first, and lack all that the younger ones lack.
    group_lacks: Annotated[list[int], (np.int64, MAX_GROUPS)]
    group_size: Annotated[list[int], (np.int8, MAX_GROUPS)]
    groups: Small
    held: Small
    named_suit: Small  # The suit it last named.
    left_suit: Small  # The suit it last changed away from.
    said_last_card: Flag
    said_cards: Flag
    score: Number
    net_points: Number  # Points won less points paid.
    left_over: Set  # What it held when the last hand ended.


class Table:
    # Options, fixed for the table's life.
    game: Small
    players: Small
    is_match: Flag
    manual_calls: Flag
    rewards_points: Flag
    missing: Small  # The view's optional keys that its observations do without, as bits.
    target: Number
    max_moves: Number
    deck: Set
    wilds: Set

    # Chance, hidden from everyone.
    seed: Seed
    rng: Seed
    stock: Annotated[list[int], (np.int8, MAX_CARDS)]
    stacked: Small  # So many cards at the stock's end are taken in order; the rest at random.

    # The hand in play.
    stock_size: Small
    discards: Set
    legal: Set
    starter: Small
    top: Small
    suit: Small
    turn: Small
    phase: Small
    direction: Small
    skips: Small
    has_laid: Flag  # In this turn.
    laid_by: Small  # Who laid the top card, until a card is taken.
    run: Small  # How many cards of the top rank they laid in a row.
    took: Small  # Cards received by the last draw,
    penalty: Small  # and by the last move's penalty.
    debt: Number
    moves: Number

    # The game so far.
    hands_played: Number
    hand_points: Number
    hand_winner: Small
    winner: Small
    lead: Small

    seats: Annotated[list[Seat], (dtype_of(Seat), MAX_SEATS)]


TABLE = dtype_of(Table)
TableArray = NDArray[Any]


@hot_rule
def noise(table: Table) -> np.uint64:
    table.rng += GOLDEN_STEP
    return scramble(table.rng)


@hot_rule
def roll(table: Table, sides: int) -> int:
    return below(noise(table), sides)


@hot_rule
def seat_after(table: Table, seat: int, steps: int, direction: int) -> int:
    """The seat `steps` places on, for up to one full round."""
    seat += steps * direction
    if seat < 0:
        return seat + table.players
    return seat - table.players if seat >= table.players else seat
